//! An art file as a sheet: the frames and animations that `pack` takes from it, with its slices.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::built::build;
use crate::codec::decoded::NamedSlice;
use crate::codec::file::{EXTENSIONS, FileKind};
use crate::diagnostic::{Diagnostic, Report, Stopped, damaged, flawed};
use crate::diff::Snapshot;
use crate::fs::{Files, MemoryFiles};
use crate::geometry::FrameGeometry;
use crate::limits;
use crate::project;
use crate::spec::{FILE_NAME, Overrides};
use crate::syntax::name;

/// Against another art file, its frames are named as if it were the file `new`. Against a sheet, there is no such file,
/// and its slices are left out, since a sheet has only those that its spec asks for.
pub fn read(
    path: &Path,
    kind: FileKind,
    new: Option<&Path>,
    files: &dyn Files,
    report: &mut Report,
) -> Result<Snapshot<'static>, Stopped> {
    let bytes = report.require(files.read_bytes(path))?;
    let metadata = report.require(kind.decode_visible(&bytes).map_err(|cause| damaged(path, &bytes, &cause)))?.metadata;
    report.extend(metadata.flaw.map(|flaw| flawed(path, flaw)));

    let stem = name::stem_of_file(new.unwrap_or(path));
    let (extension, _) = EXTENSIONS.into_iter().find(|&(_, of)| of == kind).expect("each kind has an extension");
    let glob = format!("{}*.{extension}", if name::is_hidden(&stem) { "." } else { "" });
    let spec = json!({"layout": "tight", "max_size": limits::IMAGE_SIDE, "frames": {"files": glob}});
    let alone =
        MemoryFiles::default().with(FILE_NAME, spec.to_string()).with(format!("source/{stem}.{extension}"), bytes);
    let mut faults = Report::default();
    let built = project::read(Some(Path::new(FILE_NAME)), &Overrides::default(), &alone, &mut faults)
        .and_then(|sheets| build(&sheets, false, &alone, &mut faults));
    let Ok(mut built) = built else {
        // The spec is not the user's, so no error may point into it.
        report.extend(faults.iter().map(|fault| Diagnostic::error(fault.kind(), fault.message()).in_file(path)));
        return Err(Stopped);
    };

    let mut snapshot = built.swap_remove(0).snapshot;
    snapshot.has_places = false;
    let slices = if new.is_some() { &*metadata.slices } else { &[] };
    for (index, frame) in snapshot.atlas.to_mut().frames.values_mut().enumerate() {
        add_slices(&mut frame.geometry, slices, index);
    }
    Ok(snapshot)
}

/// Each slice is a box, its pivot a point, and its centre a second box.
fn add_slices(geometry: &mut FrameGeometry, slices: &[NamedSlice], frame: usize) {
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    for slice in slices {
        let Some(shape) = slice.in_frame(frame) else { continue };
        let count = *uses.entry(&slice.name).and_modify(|count| *count += 1).or_insert(1);
        let name = if count == 1 { slice.name.clone() } else { format!("{} ({count})", slice.name) };
        let [x, y] = shape.corner.map(i64::from);
        let [w, h] = [shape.size.w, shape.size.h].map(i64::from);
        geometry.boxes.set(&name, Some([x, y, w, h]));
        geometry.points.set(&name, shape.pivot.map(|[across, down]| [x + i64::from(across), y + i64::from(down)]));
        if let Some([left, top, right, bottom]) = shape.borders.map(|borders| borders.map(i64::from)) {
            geometry
                .boxes
                .set(&format!("{name} centre"), Some([x + left, y + top, w - left - right, h - top - bottom]));
        }
    }
}
