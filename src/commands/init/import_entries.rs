//! The entries that give each unpacked file the name, pivot and nine-slice that it had in another tool's atlas.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::fold::{escape, fold, patterns};
use super::spec_text::{VarTable, can_be_data, can_be_label, name_entries, option, quoted};
use crate::diagnostic::{Level, Report, words};
use crate::geometry::FrameGeometry;
use crate::geometry::guides::without_suffix;
use crate::import::art_files::{ending, guides_of, name_files};
use crate::import::{ImportedAtlas, ImportedFrame};
use crate::limits::IMAGE_SIDE;
use crate::raster::Size;
use crate::syntax::name;

pub const GUIDES: &str = r#", "nine_slice": "guides""#;

pub struct DraftFrame<'a> {
    pub old: &'a ImportedFrame,
    /// Its page in the old atlas.
    pub page: usize,
    /// The old name, unless no spec can give that.
    pub name: String,
    /// The path of its file, without `.png` or `.9.png`.
    stem: String,
    has_guides: bool,
    /// From [`options_for`].
    options: String,
}

impl DraftFrame<'_> {
    /// `guides` drops a `.9` from a name, also if the old name really has one.
    fn would_lose_suffix(&self) -> bool {
        self.has_guides && without_suffix(&self.name).is_some()
    }

    /// The `name` of an entry for this frame alone.
    fn own_pattern(&self) -> String {
        let suffix = if self.would_lose_suffix() { ".9" } else { "" };
        escape(&format!("{}{suffix}{}", ImportedFrame::stem_of(&self.name), extension_of(&self.name)))
    }
}

/// Adds to `unkept` what no entry can say.
pub fn draft_frames<'a>(
    imported: &'a ImportedAtlas,
    unkept: &mut Vec<String>,
    report: &mut Report,
) -> Vec<DraftFrame<'a>> {
    let mut faults = Report::default();
    let files = name_files(imported, &mut faults);
    // The warnings are about files, so they are left to `unpack`.
    report.extend(faults.into_diagnostics().into_iter().filter(|fault| fault.level() == Level::Error));
    let stems: FxHashSet<String> = files.iter().map(|(file, _)| name::folded(ImportedFrame::stem_of(file))).collect();
    let pages = imported.pages.iter().enumerate().flat_map(|(index, page)| page.frames.iter().map(move |_| index));
    let (mut frames, mut taken) = (Vec::new(), FxHashSet::default());
    for ((file, old), page) in
        files.into_iter().zip(pages).filter(|((_, old), _)| !imported.repeats.contains(&old.name))
    {
        let has_guides = guides_of(&old.geometry, old.size).is_some();
        let stem = file[..file.len() - ending(has_guides).len()].to_owned();
        let (folded, shown) = (name::folded(&old.name), words::quoted(&old.name));
        let fault = if name::check_frame(&old.name).is_err() || name::nfc(old.name.clone()) != old.name {
            Some("which a spec cannot spell")
        } else if taken.contains(&folded) || stem != old.name && stems.contains(&folded) {
            // A file with a frame's name would replace that frame.
            Some("which is too like another")
        } else {
            None
        };
        let mut name = old.name.clone();
        if let Some(fault) = fault {
            name = format!("{stem}{}", extension_of(&old.name));
            unkept.push(format!("the name {shown} ({fault}, so it becomes {})", words::quoted(&name)));
        }
        if stem.split('/').any(name::is_hidden) {
            let error = name::invalid(&old.name, "a frame", "`pack` ignores a file or folder that starts with a dot");
            report.push(error.at(&old.span).for_frame(&old.name).with_help("rename the frame in the atlas"));
        }
        taken.insert(name::folded(&name));
        let kept = kept_geometry(old.geometry.clone(), old.size);
        for (is_lost, what) in [
            (kept.pivot != old.geometry.pivot, "the pivot outside"),
            (kept.nine_slice != old.geometry.nine_slice, "the overlapping borders of"),
            (kept.content != old.geometry.content, "the `pad` of"),
        ] {
            if is_lost {
                unkept.push(format!("{what} {shown}"));
            }
        }
        frames.push(DraftFrame { old, page, name, stem, has_guides, options: options_for(&kept, old.size) });
    }
    frames
}

fn extension_of(name: &str) -> &str {
    &name[ImportedFrame::stem_of(name).len()..]
}

/// Removes what no entry can say.
pub fn kept_geometry(mut geometry: FrameGeometry, size: Size) -> FrameGeometry {
    geometry.pivot.take_if(|pivot| !pivot.iter().all(|part| (0.0..=1.0).contains(part)));
    geometry.nine_slice.take_if(|borders| !borders.fits_in(size));
    geometry.content = guides_of(&geometry, size).and_then(|guides| guides.content);
    let is_in_range = |numbers: &[i64]| numbers.iter().all(|number| number.abs() <= IMAGE_SIDE.into());
    geometry.boxes.retain(|name, &mut [x, y, w, h]| can_be_label(name) && is_in_range(&[x, y, w, h]) && w > 0 && h > 0);
    geometry.points.retain(|name, point| can_be_label(name) && is_in_range(point));
    geometry.data.take_if(|data| !can_be_data(data));
    geometry
}

/// An entry's keys for all that guides cannot mark, each after a comma.
pub fn options_for(kept: &FrameGeometry, size: Size) -> String {
    // With no `..` here, a new fact does not compile until a draft keeps it.
    let FrameGeometry { pivot, nine_slice, content: _, boxes, points, data } = kept;
    let borders = nine_slice.filter(|_| guides_of(kept, size).is_none());
    let options = [
        pivot.map(|pivot| option("pivot", pivot)),
        borders.map(|borders| option("nine_slice", borders.sides(size))),
        (!boxes.is_empty()).then(|| option("boxes", boxes)),
        (!points.is_empty()).then(|| option("points", points)),
        data.as_ref().map(|data| option("data", data)),
    ];
    options.into_iter().flatten().collect()
}

/// One entry for every file, which takes new art too, and then the frames that have other options.
pub fn glob_lines(frames: &[DraftFrame<'_>], keeps_order: bool, vars: &mut VarTable) -> Option<Vec<String>> {
    let extension = extension_of(&frames.first()?.name);
    let has_guides = frames.iter().any(|frame| frame.has_guides);
    let fits = |frame: &DraftFrame<'_>| {
        frame.name.strip_suffix(extension) == Some(&frame.stem)
            && !(has_guides && without_suffix(&frame.stem).is_some())
    };
    if !frames.iter().all(fits) || has_guides && !matches!(extension, "" | ".png") {
        return None;
    }
    let mut by_options: IndexMap<&str, Vec<&DraftFrame<'_>>> = IndexMap::new();
    for frame in frames {
        by_options.entry(&frame.options).or_default().push(frame);
    }
    // An option of the glob's entry would be wrong for most new art, unless every frame has it.
    let shared =
        if by_options.len() == 1 && !frames[0].options.contains("nine_slice") { &frames[0].options } else { "" };
    by_options.shift_remove(shared);
    let file = |frame: &DraftFrame<'_>| format!("{}{}", frame.stem, ending(frame.has_guides));
    let is_sorted = frames.is_sorted_by(|one, next| name::natural_order(&file(one), &file(next)).is_le());
    let listed: usize = by_options.values().map(Vec::len).sum();
    if listed == frames.len() || keeps_order && (!is_sorted || listed > 0) {
        return None;
    }
    let guides = if has_guides { GUIDES } else { "" };
    let mut lines = vec![match extension {
        "" => format!(r#"{{ "files": "**/*.png"{guides}{shared} }},"#),
        _ => format!(r#"{{ "files": "{{**x}}.png", "name": "{{**x}}{extension}"{guides}{shared} }},"#),
    }];
    let mut others: Vec<&DraftFrame<'_>> = by_options.into_values().flatten().collect();
    others.sort_by_key(|frame| (frame.options.as_str(), frame.has_guides));
    lines.extend(listed_lines(others, vars));
    Some(lines)
}

/// Each frame by name, in order. Neighbours share an entry if they differ only in their stems.
pub fn listed_lines<'a>(frames: impl IntoIterator<Item = &'a DraftFrame<'a>>, vars: &mut VarTable) -> Vec<String> {
    let frames: Vec<&DraftFrame<'_>> = frames.into_iter().collect();
    let kind = |frame: &'a DraftFrame<'a>| {
        (frame.name.strip_prefix(&frame.stem).filter(|_| !frame.would_lose_suffix()), frame.has_guides, &frame.options)
    };
    let mut lines = Vec::new();
    for run in frames.chunk_by(|one, next| kind(one).0.is_some() && kind(one) == kind(next)) {
        let (extension, has_guides, options) = kind(run[0]);
        let options = if has_guides { format!("{GUIDES}{options}") } else { options.clone() };
        let stems = run.iter().map(|frame| frame.stem.as_str());
        if extension == Some("") {
            let suffix = if has_guides { ".9" } else { "" };
            let names = vars.patterns(&fold(stems)).into_iter().map(|pattern| quoted(&format!("{pattern}{suffix}")));
            lines.extend(name_entries(names, &options));
            continue;
        }
        let stem = match run {
            [only] => escape(&only.stem),
            _ => vars.add(patterns(stems), "file"),
        };
        let name = extension.map_or_else(|| run[0].own_pattern(), |extension| format!("{stem}{}", escape(extension)));
        let (name, from) = (quoted(&name), quoted(&format!("{stem}{}", ending(has_guides))));
        lines.push(format!("{{ \"name\": {name}, \"from\": {from}{options} }},"));
    }
    lines
}
