//! Chooses the file that each frame is unpacked to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ImportedAtlas, ImportedFrame};
use crate::diagnostic::{Code, Diagnostic, Report, words};
use crate::geometry::guides::Guides;
use crate::geometry::{Borders, FrameGeometry};
use crate::raster::Size;
use crate::syntax::name;

/// The longest file name that common file systems take.
const FILE_NAME_BYTES: usize = 255;

/// The ring that a frame's file gets. `None` unless the frame is a nine-slice that a ring can describe.
pub fn guides_of(geometry: &FrameGeometry, size: Size) -> Option<Guides> {
    // A mark needs a pixel between the two borders.
    let has_room = |axis: Option<[u32; 2]>, length| axis.is_none_or(|[near, far]| near + far < length);
    let can_draw = |borders: &Borders| {
        borders.across.or(borders.down).is_some() && has_room(borders.across, size.w) && has_room(borders.down, size.h)
    };
    let nine_slice = geometry.nine_slice.filter(|borders| size.area() > 0 && can_draw(borders))?;
    Some(Guides { nine_slice, content: geometry.content.filter(can_draw) })
}

/// Each frame's path under the output folder. A frame whose name cannot be used is reported and left out.
pub fn name_files<'a>(imported: &'a ImportedAtlas, report: &mut Report) -> Vec<(String, &'a ImportedFrame)> {
    let mut files = Vec::new();
    for frame in imported.frames() {
        match file_of(&frame.name, guides_of(&frame.geometry, frame.size).is_some()) {
            Ok(file) => files.push((file, frame)),
            Err(error) => report.push(error.at(&frame.span).for_frame(&frame.name)),
        }
    }
    number_repeats(&mut files, report);
    let owners: FxHashMap<String, &ImportedFrame> =
        files.iter().map(|(file, frame)| (name::folded(file), *frame)).collect();
    for (file, frame) in &files {
        let file = name::folded(file);
        if let Some(other) = file.match_indices('/').find_map(|(end, _)| owners.get(&file[..end])) {
            let (first, second) = (words::quoted(&other.name), words::quoted(&frame.name));
            let message = format!("the frames {first} and {second} need a file and a folder of one name");
            let error = Diagnostic::error(Code::Duplicate, message).at(&frame.span).for_frame(&frame.name);
            report.push(error.with_help("rename one in the atlas; case does not tell files apart on every system"));
        }
    }
    files
}

/// Of frames that would be one file on some system, the first keeps the name. The others get `_2`, `_3` and so on.
fn number_repeats(files: &mut [(String, &ImportedFrame)], report: &mut Report) {
    let ending_of = |frame: &ImportedFrame| ending(guides_of(&frame.geometry, frame.size).is_some());
    // `pack` takes `a.9.png` for the frame `a`, so that file claims `a.png` too.
    let claims = |file: &str, ending: &str| {
        [name::folded(file), name::folded(&format!("{}.png", &file[..file.len() - ending.len()]))]
    };
    let mut taken: FxHashSet<String> = files.iter().flat_map(|(file, frame)| claims(file, ending_of(frame))).collect();
    // For each name, the frame that keeps it and the last number that was tried.
    let mut firsts: FxHashMap<String, (&ImportedFrame, usize)> = FxHashMap::default();
    for (file, frame) in files {
        let ending = ending_of(frame);
        let wanted = claims(file, ending);
        let clash = wanted.iter().find(|&claim| firsts.contains_key(claim));
        let Some((first, number)) = clash.and_then(|claim| firsts.get_mut(claim)) else {
            firsts.extend(wanted.map(|claim| (claim, (*frame, 1))));
            continue;
        };
        let stem = file[..file.len() - ending.len()].to_owned();
        while claims(file, ending).iter().any(|claim| taken.contains(claim)) {
            *number += 1;
            *file = format!("{stem}_{number}{ending}");
        }
        taken.extend(claims(file, ending));
        let (first, second) = (words::quoted(&first.name), words::quoted(&frame.name));
        let message =
            format!("the frames {first} and {second} would be one file, so the second is {}", words::quoted(file));
        let warning = Diagnostic::warning(Code::Duplicate, message).at(&frame.span);
        report.push(warning.for_frame(&frame.name).with_help("rename that file, or one of the frames in the atlas"));
    }
}

fn file_of(frame: &str, has_guides: bool) -> Result<String, Diagnostic> {
    name::check_label(frame, "a file")?;
    let slashed = name::nfc(frame.replace('\\', "/"));
    let stem = ImportedFrame::stem_of(slashed.trim_start_matches("./"));
    let file = format!("{stem}{}", ending(has_guides));
    let has_drive = matches!(stem.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let fault = if has_drive || stem.starts_with('/') || stem.split('/').any(|part| part == "..") {
        "it leads out of the folder"
    } else if stem.split('/').any(|part| matches!(part, "" | ".")) {
        "a part of it is empty or `.`"
    } else if file.split('/').any(name::is_windows_device) {
        "Windows keeps that name for a device"
    } else if file.split('/').any(|part| part.ends_with(['.', ' '])) {
        "Windows drops a dot or a space from the end of a folder's name"
    } else if cfg!(windows) && file.contains([':', '*', '?', '"', '<', '>', '|']) {
        "it holds a character that Windows forbids"
    } else if file.split('/').any(|part| part.len() > FILE_NAME_BYTES) {
        "a part of it is longer than 255 bytes"
    } else {
        return Ok(file);
    };
    Err(name::invalid(frame, "a file", fault).with_help("rename the frame in the atlas"))
}

pub fn ending(has_guides: bool) -> &'static str {
    if has_guides { ".9.png" } else { ".png" }
}
