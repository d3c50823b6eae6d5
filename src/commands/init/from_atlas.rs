//! The spec for a game's flat atlas. The draft is laid out for real, and compared with the original.

use std::path::{Component, Path, PathBuf};

use indexmap::{IndexMap, IndexSet};

use super::fold::{escape, fold, patterns};
use super::frame_sets::{anim_lines, autotile_lines};
use super::grid::{FoundGrid, most_common, write_max_size};
use super::import_entries::{GUIDES, kept_geometry, options_for};
use super::spec_text::{self, SpecText, VarTable, can_be_data, can_be_label, quoted};
use super::{TextAndWarnings, cannot_describe, differences, read_faultless_draft};
use crate::atlas::{Atlas, AtlasAnim, AtlasFrame};
use crate::codec::png;
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, damaged, words};
use crate::fs::Files;
use crate::ids::ItemId;
use crate::import::art_files::guides_of;
use crate::import::{ImportedFrame, companions_left_out};
use crate::layout::{self, ItemSet, LayoutItem, LayoutRequest};
use crate::raster::{AlphaMode, Size};
use crate::syntax::{JsonNode, json, name};

/// What is to be reproduced, and where.
struct OldSheet<'a> {
    atlas: Atlas,
    cell: Size,
    grid: Option<FoundGrid>,
    out: String,
    name: String,
    spec_path: &'a Path,
    files: &'a dyn Files,
}

/// A draft, and what packing it will give.
struct LaidOutDraft {
    text: String,
    frames: IndexMap<String, AtlasFrame>,
    pages: Vec<Size>,
    moved: usize,
}

/// With no warnings, the draft reproduces the atlas exactly.
pub fn draft(
    path: &Path,
    spec_path: &Path,
    files: &dyn Files,
    report: &mut Report,
) -> Result<TextAndWarnings, Stopped> {
    let root = json::parse(&report.require(files.read_text(path))?, report)?;
    let atlas = keep_what_a_spec_can_say(report.require(read_flat(&root, path))?, &root, report);
    let name = name::nfc(name::stem_of_file(path));
    report.take(name::check_file_name_part(&name, "a sheet").map_err(|error| error.in_file(path)));
    let image = report.take(image_size(&path.with_file_name(&atlas.pages[0].image), files)).flatten();
    report.stop_if_errors_since(0)?;

    let cell = atlas.cell.unwrap_or_else(|| most_common(atlas.frames.values().map(|frame| frame.whole().size())));
    let out = report.require(relative_folder(spec_path, path, files))?;
    let original = OldSheet { grid: FoundGrid::of(&atlas, cell, image), atlas, cell, out, name, spec_path, files };
    let best = report.require(original.best_attempt().map_err(|cause| cannot_describe(path, &cause)))?;
    let packed = Atlas { cell: Some(cell), frames: best.frames, ..original.atlas.clone() };
    let mut found = differences::of_frames(&original.atlas, &packed, original.grid.is_some());
    found.extend(differences::of_files(path, image, &best.pages));
    found.extend(differences::of_data(&root, &packed));
    found.extend(companions_left_out(packed.pages[0].companions.keys(), path));
    Ok((best.text, found))
}

fn read_flat(root: &JsonNode, path: &Path) -> Result<Atlas, Diagnostic> {
    let help = "`--from` takes any atlas that `unpack` reads; in a flat one, each frame is `{x, y, w, h}`";
    let atlas = Atlas::from_json(root, path).map_err(|error| error.with_help(help))?;
    if atlas.frames.is_empty() {
        return Err(Diagnostic::error(Code::NoFrames, format!("{} lists no frames", words::path(path))).in_file(path));
    }
    Ok(atlas)
}

fn image_size(path: &Path, files: &dyn Files) -> Result<Option<Size>, Diagnostic> {
    if !files.has(path) {
        return Ok(None);
    }
    let bytes = files.read_bytes(path)?;
    png::size(&bytes).map(Some).map_err(|cause| damaged(path, &bytes, &cause))
}

/// Removes what no spec can say; the comparison later warns of it. A frame that no spec can name is an error.
fn keep_what_a_spec_can_say(mut atlas: Atlas, root: &JsonNode, report: &mut Report) -> Atlas {
    let places = root.get("frames").and_then(|frames| frames.members().ok()).unwrap_or_default();
    let mut seen = IndexMap::new();
    for (frame, (place, _)) in atlas.frames.keys().zip(places) {
        let fault = match seen.insert(name::folded(frame), frame) {
            Some(other) => Some(format!("it differs only in case from {}", words::quoted(other))),
            None => (name::nfc(frame.clone()) != *frame).then(|| "its accents are not in the composed form".to_owned()),
        };
        let fault = fault.map(|fault| name::invalid(frame, "a frame", &fault).with_help("rename it in the atlas"));
        report.extend(name::check_frame(frame).err().or(fault).map(|error| error.at(place).for_frame(frame)));
    }
    let can_play = |anim: &AtlasAnim| {
        let is_timed = |steps: &Vec<u32>| steps.len() == anim.frames.len();
        let has_frames = !anim.frames.is_empty() && anim.frames.iter().all(|frame| atlas.frames.contains_key(frame));
        has_frames && anim.fps > 0.0 && anim.durations.as_ref().is_none_or(is_timed)
    };
    atlas.anims.retain(|name, anim| can_be_label(name) && can_play(anim));
    atlas.autotiles.retain(|name, tiles| can_be_label(name) && tiles.keys().all(|key| can_be_label(key)));
    for anim in atlas.anims.values_mut() {
        anim.data.take_if(|data| !can_be_data(data));
        anim.events.retain(|event| event.step < anim.frames.len() && can_be_label(&event.name));
        // A spec lists each name once, so two names have the same order at every step.
        anim.events.sort_by_key(|event| event.step);
        let names: IndexSet<String> = anim.events.iter().map(|event| event.name.clone()).collect();
        anim.events.sort_by_key(|event| (event.step, names.get_index_of(&event.name)));
        anim.events.dedup();
    }
    for frame in atlas.frames.values_mut() {
        frame.geometry = kept_geometry(frame.geometry.clone(), frame.whole().size());
    }
    atlas
}

/// The relative path from the spec's folder to the atlas's. On Windows, two drives have none.
pub fn relative_folder(spec: &Path, atlas: &Path, files: &dyn Files) -> Result<String, Diagnostic> {
    let [from, to] = [spec, atlas].map(|file| files.real_path(file.parent().unwrap_or(file)));
    let shared = from.components().zip(to.components()).take_while(|(one, other)| one == other).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(to.components().skip(shared)).collect();
    (shared > 0 && way.to_str().is_some()).then(|| words::slashed(&way)).ok_or_else(|| {
        let message = format!("no path in a spec can lead to the folder of {}", words::path(atlas));
        let help = "move the atlas to the spec's drive, in a folder whose name is valid Unicode";
        Diagnostic::error(Code::InvalidValue, message).in_file(atlas).with_help(help)
    })
}

impl OldSheet<'_> {
    /// Tries the atlas's own order, then the sheet's, then the sheet's with its empty cells filled.
    fn best_attempt(&self) -> Result<LaidOutDraft, Diagnostic> {
        let mut best = self.attempt(&(0..self.atlas.frames.len()).map(Some).collect::<Vec<_>>())?;
        if let Some(FoundGrid { order, .. }) = &self.grid {
            for order in [&order.iter().copied().filter(Option::is_some).collect(), order] {
                if best.moved > 0 {
                    best = std::cmp::min_by_key(best, self.attempt(order)?, |attempt| attempt.moved);
                }
            }
        }
        Ok(best)
    }

    fn attempt(&self, order: &[Option<usize>]) -> Result<LaidOutDraft, Diagnostic> {
        let mut frames = self.frames_in(order);
        let text = self.write(&frames);
        let spec = read_faultless_draft(&text, self.spec_path, self.files)?;
        let set = |name, members: &mut dyn Iterator<Item = &String>| ItemSet {
            name,
            items: members.filter_map(|frame| frames.get_index_of(frame)).map(ItemId::new).collect(),
        };
        let request = LayoutRequest {
            items: frames.iter().map(|(name, frame)| LayoutItem { name, size: frame.rect.size() }).collect(),
            anims: self.atlas.anims.iter().map(|(name, anim)| set(name, &mut anim.frames.iter())).collect(),
            autotiles: self.atlas.autotiles.iter().map(|(name, tiles)| set(name, &mut tiles.values())).collect(),
            cell: self.cell,
            settings: &spec.settings,
        };
        let layout = layout::arrange(&request, None)?;
        for (frame, place) in frames.values_mut().zip(&layout.places) {
            (frame.page, frame.rect) = (place.page, place.rect);
        }
        let moved = self.atlas.frames.iter().filter(|(name, frame)| frames[*name] != **frame).count();
        Ok(LaidOutDraft { text, frames, pages: layout.pages, moved })
    }

    /// The frames in this order, with a new one for each empty cell.
    fn frames_in(&self, order: &[Option<usize>]) -> IndexMap<String, AtlasFrame> {
        let mut prefix = "unused_".to_owned();
        while self.atlas.frames.keys().any(|frame| name::folded(frame).starts_with(&prefix)) {
            prefix.push('_');
        }
        let mut fillers = (0..).map(|index| format!("{prefix}{index}"));
        let frames = order.iter().filter_map(|index| match index {
            Some(index) => self.atlas.frames.get_index(*index).map(|(name, frame)| (name.clone(), frame.clone())),
            None => Some((fillers.next()?, AtlasFrame { rect: self.cell.at(0, 0), ..AtlasFrame::default() })),
        });
        frames.collect()
    }

    fn write(&self, frames: &IndexMap<String, AtlasFrame>) -> String {
        let mut spec = SpecText::default();
        spec.comment("Art goes in source/, one PNG for each frame. A frame with no file gets a placeholder.");
        spec.set_output(&self.out, &self.name);
        let far_corner = |frame: &AtlasFrame| Size::new(frame.rect.right(), frame.rect.bottom());
        let extent = self.atlas.frames.values().map(far_corner).fold(Size::default(), Size::covering);
        if let Some(grid) = &self.grid {
            grid.write(extent, &mut spec);
        } else {
            spec.set("cell", spec_text::size(self.cell));
            spec.comment("The frames were not on one grid, so they are packed anew.");
            spec.set("layout", quoted("tight"));
            if frames.values().any(|frame| frame.trim.is_some()) {
                spec.set("trim", true);
            }
            write_max_size(extent, &mut spec);
        }
        match self.atlas.alpha {
            AlphaMode::Straight => {}
            AlphaMode::Bleed => spec.set("bleed", true),
            AlphaMode::Premultiplied => spec.set("premultiply", true),
        }
        let mut vars = VarTable::default();
        let anims = anim_lines(&self.atlas.anims, &mut vars);
        let entries = self.entries(frames, &mut vars);
        vars.write(&mut spec);
        spec.block("frames", ['[', ']'], &entries);
        spec.block("anims", ['{', '}'], &anims);
        spec.block("autotiles", ['{', '}'], &autotile_lines(&self.atlas.autotiles));
        spec.finish()
    }

    fn entries(&self, frames: &IndexMap<String, AtlasFrame>, vars: &mut VarTable) -> Vec<String> {
        let mut lines = Vec::new();
        if self.grid.is_some() {
            lines.push("// In the sheet's order: add new frames at the end, and the others keep their places.".into());
        }
        // Neighbours can share an entry if they differ only in their stems.
        let mut described = Vec::new();
        for (name, frame) in frames {
            let (stem, extension) = name.split_at(ImportedFrame::stem_of(name).len());
            described.push((stem, (extension, self.options(frame), self.atlas.frames.contains_key(name))));
        }
        for run in described.chunk_by(|(_, one), (_, other)| one == other) {
            let (_, (extension, options, is_original)) = &run[0];
            let stems = run.iter().map(|&(stem, _)| stem);
            let suffix = if options.ends_with(GUIDES) { ".9" } else { "" };
            if !extension.is_empty() {
                // `unpack` writes the frame `a.png` as `a.png`, but `pack` would look for `a.png.png`.
                let stem = vars.add(patterns(stems), "file");
                let name = quoted(&format!("{stem}{}", escape(extension)));
                lines.push(format!("{{ \"name\": {name}, \"from\": \"{stem}{suffix}.png\"{options} }},"));
                continue;
            }
            let names = vars.patterns(&fold(stems)).into_iter().map(|pattern| quoted(&(pattern + suffix)));
            if *is_original {
                lines.extend(spec_text::name_entries(names, options));
            } else {
                let note = "// Empty in the old sheet; keeps later frames in place.";
                lines.extend(names.map(|name| format!("{name}, {note}")));
            }
        }
        lines
    }

    fn options(&self, frame: &AtlasFrame) -> String {
        let (mut options, size) = (String::new(), frame.whole().size());
        if size != self.cell && self.grid.is_some() {
            options += &format!(", \"size\": {}", spec_text::size(size));
        }
        options += &options_for(&frame.geometry, size);
        if guides_of(&frame.geometry, size).is_some() {
            options += GUIDES;
        }
        options
    }
}
