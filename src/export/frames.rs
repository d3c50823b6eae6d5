//! Each frame as a PNG of its own, for engines and asset packs that load loose files.

use rustc_hash::FxHashSet;

use super::image_path::{ImagePath, TakenPaths};
use super::images::{ImageFile, Png, VariantChoice, draw_frame};
use super::{ExportContext, Exporter, Format, OptionReader};
use crate::bake::ArrangedSheet;
use crate::diagnostic::Diagnostic;
use crate::frames::Frame;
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
    fn variants(&self) -> &[NamePattern] {
        self.variants.patterns()
    }

    fn image_path_start(&self, sheet: &str) -> Option<String> {
        Some(self.path.start(sheet))
    }

    fn image_count(&self, cx: &ExportContext<'_>) -> usize {
        self.variants.count(cx) * cx.sheet.art.frames.len()
    }

    fn images(&self, cx: &ExportContext<'_>) -> Result<Vec<ImageFile>, Diagnostic> {
        let (frames, mut images, mut taken) = (&cx.sheet.art.frames, Vec::new(), TakenPaths::new("frame"));
        let stems = stems(frames);
        for (variant_name, variant) in self.variants.base_and_variants(cx)? {
            for (id, stem) in cx.sheet.art.frame_ids().zip(&stems) {
                let (frame, path) = (&*frames[id].name, self.path.fill(&[&cx.sheet.name, variant_name, stem]));
                taken.add(cx, &path, frame, variant_name).map_err(|error| error.for_frame(frame))?;
                let variant = variant.cloned();
                let content = Box::new(Png(move |sheet: &ArrangedSheet| draw_frame(sheet, id, variant.as_deref())));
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
