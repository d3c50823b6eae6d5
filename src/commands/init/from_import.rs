//! The spec for another tool's atlas. It has an export that takes the place of the old files, if one can.

use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::differences::warning;
use super::frame_sets::anim_lines;
use super::from_atlas::relative_folder;
use super::import_entries::{DraftFrame, draft_frames, glob_lines, listed_lines};
use super::spec_text::{SpecText, VarTable, can_be_label, quoted};
use super::{TextAndWarnings, cannot_describe, read_faultless_draft};
use crate::atlas::{AtlasAnim, names};
use crate::diagnostic::{Diagnostic, Report, Stopped, words};
use crate::fs::Files;
use crate::import::{AtlasFormat, ImportedAtlas, ImportedFrame};
use crate::layout::{self, LayoutItem, LayoutRequest};
use crate::limits::IMAGE_SIDE;
use crate::raster::{Rect, Size};
use crate::spec::Packing;
use crate::syntax::name;

/// What is to be taken over, and how.
struct ImportDraft<'a> {
    imported: &'a ImportedAtlas,
    frames: Vec<DraftFrame<'a>>,
    anims: IndexMap<String, AtlasAnim>,
    /// The sizes of the old images.
    pages: Vec<Size>,
    out: String,
    name: String,
    /// Our atlas's file name, if its usual one is taken.
    atlas: Option<String>,
    /// The old atlas's file name, if the export replaces it.
    file: Option<String>,
}

/// With no warnings, the game runs unchanged with the draft's sheet.
pub fn draft(
    path: &Path,
    spec_path: &Path,
    files: &dyn Files,
    report: &mut Report,
) -> Result<TextAndWarnings, Stopped> {
    let imported = ImportedAtlas::read(path, files, report)?;
    let mut changes: Vec<String> = imported.reworded.iter().cloned().collect();
    let pages = check_pages(&imported, &mut changes, files, report);
    let mut unkept: Vec<String> = imported.unkept.iter().cloned().chain(unkept_format(&imported)).collect();
    let frames = draft_frames(&imported, &mut unkept, report);
    report.stop_if_errors_since(0)?;
    let anims = playable_anims(&imported, &frames, &mut unkept);
    let out = report.require(relative_folder(spec_path, path, files))?;

    let file = name::of_file(path);
    if name::check_file(&file).is_err() {
        unkept.push(format!("the file name {}", words::quoted(&file)));
    }
    let kept_name = name_of_image(&imported, path, files);
    let image = words::path(&imported.pages[0].image);
    // The other formats tell the engine which image to load.
    if kept_name.is_none()
        && !matches!(imported.format, AtlasFormat::Pixi | AtlasFormat::Phaser | AtlasFormat::Libgdx { .. })
    {
        unkept.push(format!("the image's name, {image}"));
    }
    let replaces = unkept.is_empty();
    let name = kept_name.filter(|_| replaces).unwrap_or_else(|| free_name(path, files));
    let mut warnings = Vec::new();
    if replaces {
        changes.extend(left_over(&imported, path, &name));
    } else {
        let message = format!("no export can keep {}", words::list(&unkept, 5));
        let help = format!("the old files are left alone, and the new sheet is called `{name}`: load that in the game");
        warnings.push(warning(message, &help));
    }
    let help = "check that the game does not rely on this";
    warnings.extend(changes.into_iter().map(|change| warning(change, help)));

    // A libGDX skin has a `.json` of its own beside the atlas.
    let atlas = files.has(&path.with_file_name(names::atlas(&name))).then(|| format!("{name}.bakesheet.json"));
    let draft =
        ImportDraft { imported: &imported, frames, anims, pages, out, name, atlas, file: replaces.then_some(file) };
    let text = report.require(draft.fitting_text(spec_path, files).map_err(|cause| cannot_describe(path, &cause)))?;
    Ok((text, warnings))
}

/// Reports whatever would stop `unpack`, and returns the sizes of the images.
fn check_pages(
    imported: &ImportedAtlas,
    changes: &mut Vec<String>,
    files: &dyn Files,
    report: &mut Report,
) -> Vec<Size> {
    let (mut sizes, mut pixels, mut newly_trimmed) = (Vec::new(), 0, Vec::new());
    // `trim` is for the whole sheet, and a libGDX `TextureRegion` is drawn without what was trimmed.
    let shows_trim =
        matches!(imported.format, AtlasFormat::Libgdx { .. }) && imported.frames().any(ImportedFrame::is_trimmed);
    for page in imported.pages.iter().filter(|page| !page.frames.is_empty()) {
        let loaded = page.load(&mut pixels, files, report);
        if let Some(image) = report.take(loaded) {
            page.check_frames(&image, report);
            sizes.push(image.size());
            for frame in page.frames.iter().filter(|frame| shows_trim && !frame.is_trimmed()) {
                let has_margin =
                    || image.cropped(frame.stored).visible_bounds().map(Rect::size) != Some(frame.stored.size());
                if frame.geometry.nine_slice.is_none() && frame.stored.is_inside(image.size()) && has_margin() {
                    newly_trimmed.push(words::quoted(&frame.name));
                }
            }
        }
    }
    if !newly_trimmed.is_empty() {
        changes.push(format!("{} will be trimmed like the other frames", words::list(&newly_trimmed, 5)));
    }
    sizes
}

fn unkept_format(imported: &ImportedAtlas) -> Option<String> {
    let what = match imported.format {
        AtlasFormat::Plist => "the format of a Cocos plist",
        AtlasFormat::GenericXml => "the format of TexturePacker's generic XML",
        AtlasFormat::Spritemap => "the format of an Adobe Animate spritemap",
        AtlasFormat::TexturePacker { .. } if !imported.anims.is_empty() => "`animations` in this form of JSON",
        AtlasFormat::TexturePacker { .. } | AtlasFormat::Aseprite { .. } | AtlasFormat::Starling
            if imported.pages.len() > 1 =>
        {
            "several pages in this format"
        }
        _ if imported.pages.iter().any(|page| page.is_premultiplied) => "premultiplied alpha",
        _ => return None,
    };
    Some(what.to_owned())
}

/// The animations, with the draft's names for their frames.
fn playable_anims(
    imported: &ImportedAtlas,
    frames: &[DraftFrame<'_>],
    unkept: &mut Vec<String>,
) -> IndexMap<String, AtlasAnim> {
    let new_names: IndexMap<&String, &String> =
        frames.iter().rev().map(|frame| (&frame.old.name, &frame.name)).collect();
    let mut anims = IndexMap::new();
    for (name, anim) in &imported.anims {
        let steps: Option<Vec<String>> =
            anim.frames.iter().map(|step| new_names.get(step).map(|&new| new.clone())).collect();
        match steps.filter(|steps| !steps.is_empty() && can_be_label(name)) {
            Some(frames) => drop(anims.insert(name.clone(), AtlasAnim { frames, ..anim.clone() })),
            None => unkept.push(format!("the animation {}", words::quoted(name))),
        }
    }
    anims
}

/// The sheet's name that gives its first page the name of the old image.
fn name_of_image(imported: &ImportedAtlas, atlas: &Path, files: &dyn Files) -> Option<String> {
    let image = &imported.pages[0].image;
    let stem = image.file_name()?.to_str()?.strip_suffix(".png")?;
    let is_beside = files.real_path(image.parent()?) == files.real_path(atlas.parent()?);
    (is_beside && can_be_label(stem) && name::check_file_name_part(stem, "").is_ok()).then(|| stem.to_owned())
}

/// A name like the atlas's, which no file beside it starts with.
fn free_name(atlas: &Path, files: &dyn Files) -> String {
    const MOST_LETTERS: usize = 20;
    let stem = name::nfc(name::stem_of_file(atlas));
    let stem: String =
        stem.chars().take(MOST_LETTERS).map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect();
    let neighbours = files.names_in(atlas.parent().unwrap_or(Path::new("")));
    let taken: FxHashSet<String> =
        neighbours.iter().map(|file| name::folded(file.split('.').next().unwrap_or_default())).collect();
    name::first_free(&format!("{stem}-new"), "", |name| !taken.contains(&name::folded(name)))
}

/// Tells of the old files that the new sheet does not replace.
fn left_over(imported: &ImportedAtlas, atlas: &Path, sheet: &str) -> Option<String> {
    let image = names::file(sheet, 0, None, "png");
    let old = imported.pages.iter().map(|page| &page.image).chain(&imported.other_files);
    let is_replaced = |path: &Path| path == atlas || path.file_name().is_some_and(|file| *file == *image);
    let shown: Vec<String> = old.filter(|path| !is_replaced(path)).map(|path| words::path(path)).collect();
    (!shown.is_empty())
        .then(|| format!("the new atlas names its own pages, and will not use {}", words::list(&shown, 5)))
}

impl ImportDraft<'_> {
    /// Raises `max_size` until what was one page stays one. The draft is laid out for real, to find that.
    fn fitting_text(&self, spec_path: &Path, files: &dyn Files) -> Result<String, Diagnostic> {
        let item = |frame: &ImportedFrame| {
            let is_whole = frame.geometry.nine_slice.is_some();
            if is_whole { frame.size } else { frame.to_upright.size(frame.stored.size()) }.covering(Size::square(1))
        };
        let largest = self.frames.iter().map(|frame| item(frame.old)).chain(self.pages.iter().copied());
        let largest = largest.fold(Packing::default().max_size, Size::covering);
        let mut side = largest.w.max(largest.h).next_power_of_two().min(IMAGE_SIDE);
        loop {
            let text = self.write(side);
            let spec = read_faultless_draft(&text, spec_path, files)?;
            let mut places = FxHashSet::default();
            let stored =
                self.frames.iter().filter(|frame| !self.dedupes() || places.insert((frame.page, frame.old.stored)));
            let items = stored.map(|frame| LayoutItem { name: &frame.name, size: item(frame.old) }).collect();
            let request = LayoutRequest {
                items,
                anims: Vec::new(),
                autotiles: Vec::new(),
                cell: Size::square(1),
                settings: &spec.settings,
            };
            if self.pages.len() > 1 || side == IMAGE_SIDE || layout::arrange(&request, None)?.pages.len() == 1 {
                return Ok(text);
            }
            side *= 2;
        }
    }

    fn write(&self, max_size: u32) -> String {
        let mut spec = SpecText::default();
        spec.comment("Art goes in source/, one PNG for each frame.");
        spec.set_output(&self.out, &self.name);
        if let Some(atlas) = &self.atlas {
            spec.set("atlas", quoted(atlas));
        }
        spec.set("exports", format!("[{}]", self.export()));
        spec.set("layout", quoted("tight"));
        let padding = self.padding();
        if padding > 0 {
            spec.set("padding", padding);
        }
        let places: FxHashSet<_> = self.frames.iter().map(|frame| (frame.page, frame.old.stored)).collect();
        let is_power_of_two = |page: &Size| page.w.is_power_of_two() && page.h.is_power_of_two();
        for (key, is_on) in [
            ("trim", self.frames.iter().any(|frame| frame.old.is_trimmed())),
            ("dedupe", self.dedupes() && places.len() < self.frames.len()),
            ("power_of_two", self.pages.iter().all(is_power_of_two)),
        ] {
            if is_on {
                spec.set(key, true);
            }
        }
        if Size::square(max_size) != Packing::default().max_size {
            spec.set("max_size", max_size);
        }
        let mut vars = VarTable::default();
        let anims = anim_lines(&self.anims, &mut vars);
        // A glob would also take the files that `unpack` writes for repeated frames.
        let glob = self.imported.repeats.is_empty().then(|| glob_lines(&self.frames, self.keeps_order(), &mut vars));
        let entries = glob.flatten().unwrap_or_else(|| listed_lines(&self.frames, &mut vars));
        vars.write(&mut spec);
        spec.block("frames", ['[', ']'], &entries);
        if self.anims.values().any(|anim| anim.durations.is_none())
            && !matches!(self.imported.format, AtlasFormat::Aseprite { .. })
        {
            spec.comment("Where the old atlas gave no speed, `fps` is the default.");
        }
        spec.block("anims", ['{', '}'], &anims);
        spec.finish()
    }

    fn export(&self) -> String {
        let (format, mut options) = match self.imported.format {
            AtlasFormat::TexturePacker { is_array: true } => ("texturepacker", r#", "array": true"#.to_owned()),
            AtlasFormat::Aseprite { is_array: true } => ("aseprite", r#", "array": true"#.to_owned()),
            AtlasFormat::Aseprite { .. } => ("aseprite", String::new()),
            AtlasFormat::Pixi => ("pixi", String::new()),
            AtlasFormat::Phaser => ("phaser", String::new()),
            AtlasFormat::Starling | AtlasFormat::GenericXml => ("sparrow", String::new()),
            AtlasFormat::Libgdx { is_linear: true } => ("libgdx", r#", "filter": "linear""#.to_owned()),
            AtlasFormat::Libgdx { .. } => ("libgdx", String::new()),
            _ => ("texturepacker", String::new()),
        };
        let usual = match format {
            "libgdx" => format!("{}.atlas", self.name),
            "sparrow" => format!("{}.xml", self.name),
            _ => format!("{}.{format}.json", self.name),
        };
        if let Some(file) = self.file.as_ref().filter(|&file| *file != usual) {
            options += &format!(r#", "file": {}"#, quoted(file));
        }
        if options.is_empty() { quoted(format) } else { format!(r#"{{ "format": "{format}"{options} }}"#) }
    }

    /// Whether a game may take frames by their position in the atlas.
    fn keeps_order(&self) -> bool {
        matches!(
            self.imported.format,
            AtlasFormat::TexturePacker { is_array: true } | AtlasFormat::Aseprite { .. } | AtlasFormat::Phaser
        )
    }

    /// In Aseprite's JSON, only its place tells which frame a step shows. So `diff` needs each to have its own.
    fn dedupes(&self) -> bool {
        !matches!(self.imported.format, AtlasFormat::Aseprite { .. })
    }

    /// The least gap between neighbours in a row or a column, up to the two pixels that most packers leave.
    fn padding(&self) -> u32 {
        const USUAL: u32 = 2;
        let places = || {
            self.frames.iter().map(|frame| (frame.page, frame.old.stored)).filter(|(_, rect)| rect.size().area() > 0)
        };
        let corners: FxHashSet<_> = places().map(|(page, rect)| (page, rect.x, rect.y)).collect();
        let is_used = |gap: &u32| {
            places().any(|(page, rect)| {
                corners.contains(&(page, rect.right() + gap, rect.y))
                    || corners.contains(&(page, rect.x, rect.bottom() + gap))
            })
        };
        (0..USUAL).find(is_used).unwrap_or(USUAL)
    }
}
