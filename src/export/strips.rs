//! Each animation as one row of whole frames, which GameMaker imports as a sprite.

use std::sync::Arc;

use super::aligned_steps::AlignedSteps;
use super::image_path::ImagePath;
use super::images::{ImageFile, Png, VariantChoice};
use super::loose_images::{FrameOrAnim, LooseImages};
use super::{ExportContext, ExportFormat, Exporter, OptionReader};
use crate::bake::ArrangedSheet;
use crate::diagnostic::{Diagnostic, words};
use crate::frames::{Anim, Variant};
use crate::limits;
use crate::raster::{Image, Size};
use crate::syntax::json_schema::{KeyWithSchema, text};

pub(super) const FORMAT: ExportFormat =
    ExportFormat { options, has_main_file: false, ..ExportFormat::new("strips", read) };

const DEFAULT_PATH: &str = "{sheet}/{variant}/{name}_strip{count}.png";

struct Strips {
    images: LooseImages,
}

fn options() -> Vec<KeyWithSchema> {
    let about = "Where each strip goes, inside `out`. Default: {sheet}/{variant}/{name}_strip{count}.png.";
    vec![("path", about, text()), VariantChoice::key()]
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let variants = VariantChoice::read(options);
    let path = ImagePath::read(options, DEFAULT_PATH, &["sheet", "variant", "name", "count"])?;
    Some(Box::new(Strips { images: LooseImages { subject: FrameOrAnim::Animation, path, variants } }))
}

impl Exporter for Strips {
    fn loose_images(&self) -> Option<&LooseImages> {
        Some(&self.images)
    }

    fn images(&self, cx: &ExportContext<'_>) -> Result<Vec<ImageFile>, Diagnostic> {
        let aligned = cx.sheet.art.anims.iter().map(|anim| align(cx, anim)).collect::<Result<Vec<_>, _>>()?;
        self.images.list(cx, |index, (_, variant)| {
            let (steps, variant) = (Arc::clone(&aligned[index]), variant.cloned());
            Ok(Box::new(Png(move |sheet: &ArrangedSheet| draw(sheet, &steps, variant.as_deref()))))
        })
    }
}

fn align(cx: &ExportContext<'_>, anim: &Anim) -> Result<Arc<AlignedSteps>, Diagnostic> {
    let steps = AlignedSteps::new(cx, anim);
    let (w, h) = (u64::from(steps.cell.w) * steps.count() as u64, u64::from(steps.cell.h));
    if w.max(h) > limits::IMAGE_SIDE.into() {
        let (name, limit) = (words::quoted(&anim.name), words::number(limits::IMAGE_SIDE));
        let cause = format!("cannot write the animation {name}: it is {w}x{h}, and the limit is {limit} px a side");
        return Err(cx.refuse(&cause, "split the animation in two, or use the `frames` export"));
    }
    Ok(Arc::new(steps))
}

fn draw(sheet: &ArrangedSheet, steps: &AlignedSteps, variant: Option<&Variant>) -> Image {
    let Size { w, h } = steps.cell;
    let mut strip = Image::new(Size::new(w * steps.count() as u32, h));
    for step in 0..steps.count() {
        strip.paste(&steps.draw(sheet, step, variant), i64::from(w) * step as i64, 0);
    }
    strip
}
