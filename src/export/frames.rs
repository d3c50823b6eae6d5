//! Each frame as a PNG of its own, for engines and asset packs that load loose files.

use super::image_path::ImagePath;
use super::images::{ShownFrames, VariantChoice};
use super::loose_images::{FrameOrAnim, LooseImages};
use super::{ExportContext, ExportFile, ExportFormat, Exporter, OptionReader};
use crate::diagnostic::Diagnostic;
use crate::ids::FrameId;
use crate::syntax::json_schema::{KeyWithSchema, text};

pub(super) const FORMAT: ExportFormat =
    ExportFormat { options, has_main_file: false, ..ExportFormat::new("frames", read) };

const DEFAULT_PATH: &str = "{sheet}/{variant}/{name}.png";

struct Frames {
    images: LooseImages,
}

fn options() -> Vec<KeyWithSchema> {
    let about = "Where each image goes, inside `out`. Default: {sheet}/{variant}/{name}.png.";
    vec![("path", about, text()), VariantChoice::key(), VariantChoice::base_key()]
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let variants = VariantChoice::read(options);
    let path = ImagePath::read(options, DEFAULT_PATH, &["sheet", "variant", "name"])?;
    Some(Box::new(Frames { images: LooseImages { subject: FrameOrAnim::Frame, path, variants } }))
}

impl Exporter for Frames {
    fn loose_images(&self) -> Option<&LooseImages> {
        Some(&self.images)
    }

    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        self.images.list(cx, |index, (_, variant)| {
            let id = FrameId::new(index);
            let size = cx.sheet.frame(id).place.whole().size();
            Ok(Box::new(ShownFrames { size, variant: variant.cloned(), frames: vec![(id, [0, 0])] }))
        })
    }
}
