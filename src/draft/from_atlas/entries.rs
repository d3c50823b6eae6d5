//! The entries that give each file the name, the position and the geometry that it has in the old atlas.

use serde_json::json;

use super::Facts;
use super::art::DraftFrame;
use crate::draft::fold::{escape, fold, patterns};
use crate::draft::spec_text::{self, VarTable, can_be_data, can_be_label, escape_glob, quoted, wrapped};
use crate::geometry::FrameGeometry;
use crate::geometry::guides::without_suffix;
use crate::import::plain::Keys;
use crate::import::stem_of;
use crate::limits::IMAGE_SIDE;
use crate::raster::Size;
use crate::syntax::name;

/// The text around the part that a frame's name shares with its file's path.
#[derive(Clone, Copy, Default, PartialEq)]
struct Naming<'a> {
    folder: &'a str,
    ending: &'a str,
    name_start: &'a str,
    name_end: &'a str,
}

struct Described<'a> {
    frame: &'a DraftFrame,
    /// With the shared part. `None` if there is none, or no file.
    naming: Option<(Naming<'a>, &'a str)>,
    options: Keys,
}

/// `cell` is that of the grid, if the sheet has one.
pub fn lines(facts: &Facts<'_>, cell: Option<Size>, uses_globs: bool, vars: &mut VarTable) -> Vec<String> {
    let describe = |frame| Described { frame, naming: naming_of(frame), options: options_of(frame, cell, facts) };
    let frames: Vec<Described<'_>> = facts.art.frames.iter().map(describe).collect();
    let runs: Vec<_> = frames.chunk_by(Described::shares_entry_with).collect();
    let mut lines = Vec::new();
    if cell.is_some() {
        lines.push("// Add new frames at the end, and the others keep their places.".to_owned());
    }
    for run in &runs {
        match glob_entry(run, &facts.art.images).filter(|_| uses_globs) {
            Some(entry) if runs.len() == 1 => return vec![entry],
            Some(entry) => lines.push(entry),
            None => lines.extend(listed_entries(run, vars)),
        }
    }
    if uses_globs && let Some(entry) = entry_for_new_art(&frames, &facts.art.images) {
        lines.insert(0, "// In the old atlas's order, which the game may rely on.".to_owned());
        lines.extend(["// New files come last.".to_owned(), entry]);
    }
    lines
}

impl Described<'_> {
    fn shares_entry_with(&self, next: &Self) -> bool {
        let is_next_piece = self.frame.file == next.frame.file && next.frame.piece.is_some_and(|piece| piece > 0);
        let is_named_alike = self.naming.zip(next.naming).is_some_and(|((own, _), (next, _))| own == next);
        let have_no_file = self.frame.file.is_none() && next.frame.file.is_none();
        is_next_piece || self.options == next.options && (is_named_alike || have_no_file)
    }
}

fn naming_of(frame: &DraftFrame) -> Option<(Naming<'_>, &str)> {
    let file = frame.file.as_deref().filter(|_| frame.piece.is_none() && !would_lose_suffix(frame))?;
    let stem = stem_of(file).strip_suffix(if frame.has_guides { ".9" } else { "" })?;
    let (name, name_end) = frame.name.split_at(stem_of(&frame.name).len());
    let mut starts = [0].into_iter().chain(stem.match_indices('/').map(|(slash, _)| slash + 1));
    let (folder, shared) = stem.split_at(starts.find(|&start| name.ends_with(&stem[start..]))?);
    let name_start = &name[..name.len() - shared.len()];
    Some((Naming { folder, ending: &file[stem.len()..], name_start, name_end }, shared))
}

/// `guides` drops a `.9` from a name, also if the old name really has one.
fn would_lose_suffix(frame: &DraftFrame) -> bool {
    frame.has_guides && without_suffix(&frame.name).is_some()
}

/// Leaves out what no entry can say.
fn options_of(frame: &DraftFrame, cell: Option<Size>, facts: &Facts<'_>) -> Keys {
    let old = &facts.old.imported.atlas.frames[&frame.old_name];
    let size = old.whole().size();
    // With no `..` here, a new fact does not compile until a draft keeps it.
    let FrameGeometry { pivot, nine_slice, content: _, mut boxes, mut points, data } = old.geometry.clone();
    let is_in_range = |numbers: &[i64]| numbers.iter().all(|number| number.abs() <= IMAGE_SIDE.into());
    boxes.retain(|name, &mut [x, y, w, h]| can_be_label(name) && is_in_range(&[x, y, w, h]) && w > 0 && h > 0);
    points.retain(|name, point| can_be_label(name) && is_in_range(point));
    let borders = nine_slice.filter(|borders| borders.fits_in(size)).map(|borders| json!(borders.sides(size)));
    let needs_size = cell.map_or(frame.file.is_none(), |cell| cell != size);
    let options = [
        ("size", needs_size.then(|| json!([size.w, size.h]))),
        ("team", facts.teams.unchanged.contains(&frame.old_name).then_some(json!(false))),
        ("pivot", pivot.filter(|pivot| pivot.iter().all(|part| (0.0..=1.0).contains(part))).map(|pivot| json!(pivot))),
        ("nine_slice", if frame.has_guides { Some(json!("guides")) } else { borders }),
        ("boxes", (!boxes.is_empty()).then(|| json!(boxes))),
        ("points", (!points.is_empty()).then(|| json!(points))),
        ("data", data.filter(|data| can_be_data(data)).map(|data| *data)),
    ];
    options.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

fn entry(keys: &[(&str, &str)], options: &Keys) -> String {
    let keys = keys.iter().map(|&(key, text)| (key.to_owned(), text.into()));
    format!("{},", spec_text::json(keys.chain(options.clone()).collect::<Keys>()))
}

/// `None` unless a glob takes exactly the files of the run, in their order.
fn glob_entry(run: &[Described<'_>], images: &[String]) -> Option<String> {
    let (naming, _) = run[0].naming?;
    // An option would be wrong for most new art, unless several frames have it.
    if run.len() == 1 && !run[0].options.is_empty() {
        return None;
    }
    let takes_run = |is_deep: bool| {
        let matches = |image: &&String| {
            let shared = image.strip_prefix(naming.folder).and_then(|rest| rest.strip_suffix(naming.ending));
            shared.is_some_and(|shared| is_deep || !shared.contains('/'))
        };
        images.iter().filter(matches).map(Some).eq(run.iter().map(|described| described.frame.file.as_ref()))
    };
    let is_deep = [true, false].into_iter().find(|&is_deep| takes_run(is_deep))?;
    Some(naming.glob_entry(is_deep, &run[0].options))
}

impl Naming<'_> {
    fn glob_entry(self, is_deep: bool, options: &Keys) -> String {
        let [folder, ending] = [self.folder, self.ending].map(escape_glob);
        if self.name_start == self.folder && self.name_end.is_empty() {
            let any = if is_deep { "**/*" } else { "*" };
            return entry(&[("files", &format!("{folder}{any}{ending}"))], options);
        }
        let capture = if is_deep { "{**x}" } else { "{*x}" };
        let name = format!("{}{capture}{}", escape(self.name_start), escape(self.name_end));
        entry(&[("files", &format!("{folder}{capture}{ending}")), ("name", &name)], options)
    }
}

/// A glob that names each file as the other entries do, so that it adds only files that come later.
fn entry_for_new_art(frames: &[Described<'_>], images: &[String]) -> Option<String> {
    let has_guides = frames.iter().any(|described| described.frame.has_guides);
    let common = Naming { ending: ".png", name_end: frames[0].naming?.0.name_end, ..Naming::default() };
    let fits = |described: &Described<'_>| {
        described.naming.is_some_and(|(naming, shared)| {
            Naming { ending: ".png", ..naming } == common
                && naming.ending.ends_with(".png")
                && !(has_guides && without_suffix(shared).is_some())
        })
    };
    if frames.len() != images.len() || !frames.iter().all(fits) || has_guides && !matches!(common.name_end, "" | ".png")
    {
        return None;
    }
    let options = has_guides.then(|| ("nine_slice".to_owned(), json!("guides")));
    Some(common.glob_entry(true, &options.into_iter().collect()))
}

/// Each frame of the run by its name.
fn listed_entries(run: &[Described<'_>], vars: &mut VarTable) -> Vec<String> {
    let Described { frame, naming, options } = &run[0];
    let names = || run.iter().map(|described| described.frame.name.as_str());
    let shared = || run.iter().filter_map(|described| Some(described.naming?.1));
    // `pack` finds such a file by the frame's name.
    let is_found = |naming: &Naming<'_>| {
        Naming { ending: "", ..*naming } == Naming::default()
            && matches!(naming.ending, ".png" | ".9.png")
            && !shared().flat_map(|stem| stem.split('/')).any(name::is_hidden)
    };
    match (&frame.file, naming) {
        (None, _) => named_entries(vars.patterns(&fold(names())), "", options),
        (_, Some((naming, _))) if is_found(naming) => {
            named_entries(vars.patterns(&fold(names())), if frame.has_guides { ".9" } else { "" }, options)
        }
        (_, Some((naming, only))) => {
            let shared = if run.len() == 1 { escape(only) } else { vars.add(patterns(shared()), "file") };
            let name = format!("{}{shared}{}", escape(naming.name_start), escape(naming.name_end));
            let from = format!("{}{shared}{}", escape(naming.folder), escape(naming.ending));
            vec![entry(&[("name", &name), ("from", &from)], options)]
        }
        (Some(file), None) => {
            let (stem, extension) = frame.name.split_at(stem_of(&frame.name).len());
            let name = match patterns(names()).as_slice() {
                _ if would_lose_suffix(frame) && run.len() == 1 => escape(&format!("{stem}.9{extension}")),
                [only] => only.clone(),
                several => format!("{{{}}}", several.join(",")),
            };
            vec![entry(&[("name", &name), ("from", &escape(file))], options)]
        }
    }
}

fn named_entries(patterns: Vec<String>, suffix: &str, options: &Keys) -> Vec<String> {
    let names = patterns.into_iter().map(|pattern| pattern + suffix);
    if options.is_empty() {
        wrapped(names.map(|name| quoted(&name)))
    } else {
        names.map(|name| entry(&[("name", &name)], options)).collect()
    }
}
