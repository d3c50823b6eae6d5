//! Each frame as a PNG of its own, for engines and asset packs that load loose files.

use rustc_hash::{FxHashMap, FxHashSet};

use super::image_path::ImagePath;
use super::images::{ImageFile, Png, VariantChoice};
use super::{ExportContext, Exporter, File, Format, OptionReader};
use crate::bake::ArrangedSheet;
use crate::diagnostic::{Diagnostic, words};
use crate::frames::{Frame, Variant};
use crate::ids::FrameId;
use crate::raster::Image;
use crate::raster::recolor::recolor;
use crate::syntax::json_schema::{KeyWithSchema, text};
use crate::syntax::{NamePattern, name};

pub(super) const FORMAT: Format = Format { options, has_main_file: false, ..Format::new("frames", read) };

const DEFAULT_PATH: &str = "{sheet}/{variant}/{name}.png";

struct Frames {
    path: ImagePath,
    variants: VariantChoice,
}

fn options() -> Vec<KeyWithSchema> {
    let about = "Where each image goes, inside `out`. Default: {sheet}/{variant}/{name}.png.";
    vec![("path", about, text()), VariantChoice::key()]
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let variants = VariantChoice::read(options);
    let path = ImagePath::read(options, DEFAULT_PATH, &["sheet", "variant", "name"])?;
    Some(Box::new(Frames { path, variants }))
}

impl Exporter for Frames {
    fn files(&self, _: &ExportContext<'_>) -> Result<Vec<File>, Diagnostic> {
        Ok(Vec::new())
    }

    fn variants(&self) -> &[NamePattern] {
        self.variants.patterns()
    }

    fn image_path_start(&self, sheet: &str) -> Option<String> {
        Some(self.path.start(sheet))
    }

    fn image_count(&self, cx: &ExportContext<'_>) -> usize {
        self.variants.base_and_variants(cx).map_or(0, |variants| variants.len()) * cx.sheet.art.frames.len()
    }

    fn images(&self, cx: &ExportContext<'_>) -> Result<Vec<ImageFile>, Diagnostic> {
        let (frames, mut images, mut taken) = (&cx.sheet.art.frames, Vec::new(), FxHashMap::default());
        let stems = stems(frames);
        for (variant_name, variant) in self.variants.base_and_variants(cx)? {
            for (id, stem) in cx.sheet.art.frame_ids().zip(&stems) {
                let (frame, path) = (&*frames[id].name, self.path.fill(&[&cx.sheet.name, variant_name, stem]));
                if let Some(fault) = name::path_fault(&path) {
                    let cause = format!("cannot write {} to {}: {fault}", words::quoted(frame), words::quoted(&path));
                    return Err(cx
                        .refuse(&cause, "rename the frame or the variant, or change `path`")
                        .for_frame(frame));
                }
                if let Some(first) = taken.insert(name::folded(&path), (frame, variant_name)) {
                    return Err(one_path(cx, &path, first, (frame, variant_name)));
                }
                let variant = variant.cloned();
                let content = Box::new(Png(move |sheet: &ArrangedSheet| draw(sheet, id, variant.as_deref())));
                images.push(ImageFile { name: path, content });
            }
        }
        Ok(images)
    }
}

/// What `{name}` stands for. A frame `a.png` gives `a`, unless there is a frame `a` too.
fn stems(frames: &[Frame]) -> Vec<&str> {
    let names: FxHashSet<String> = frames.iter().map(|frame| name::folded(&frame.name)).collect();
    let is_free = |stem: &&str| !stem.is_empty() && !stem.ends_with('/') && !names.contains(&name::folded(stem));
    frames.iter().map(|frame| frame.name.strip_suffix(".png").filter(is_free).unwrap_or(&frame.name)).collect()
}

fn draw(sheet: &ArrangedSheet, id: FrameId, variant: Option<&Variant>) -> Image {
    let frame = &sheet.art.frames[id];
    let mut image = frame.sprite.image.clone();
    if let Some(variant) = variant {
        recolor(frame.sprite.image.pixels(), &variant.changes(id, frame, frame.sprite.colors()), image.pixels_mut());
    }
    image
}

/// Each of the two images is a frame's name and a variant's.
fn one_path(cx: &ExportContext<'_>, path: &str, one: (&str, &str), other: (&str, &str)) -> Diagnostic {
    let shown = |(frame, variant)| format!("{} in {}", words::quoted(frame), words::quoted(variant));
    let cause = format!("would write both {} and {} to {}", shown(one), shown(other), words::quoted(path));
    let help = if one.0 == other.0 {
        "put `{variant}` in `path`, or set the export's `variants` to `[]`"
    } else if name::folded(one.0) == name::folded(other.0) {
        "rename one: on Windows and macOS, names that differ only in case are one file"
    } else {
        "put `{name}` in `path`, with a `/` between it and `{variant}`"
    };
    cx.refuse(&cause, help).for_frame(other.0)
}
