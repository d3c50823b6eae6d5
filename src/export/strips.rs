//! Each animation as one row of whole frames, which GameMaker imports as a sprite.

use super::aligned_steps::AlignedSteps;
use super::image_path::ImagePath;
use super::images::{ShownFrames, VariantChoice};
use super::loose_images::{FrameOrAnim, LooseImages};
use super::{ExportContext, ExportFile, ExportFormat, Exporter, OptionReader};
use crate::diagnostic::{Diagnostic, words};
use crate::frames::Anim;
use crate::limits;
use crate::raster::Size;
use crate::syntax::json_schema::{KeyWithSchema, text};

pub(super) const FORMAT: ExportFormat =
    ExportFormat { options, has_main_file: false, ..ExportFormat::new("strips", read) };

const DEFAULT_PATH: &str = "{sheet}/{variant}/{name}_strip{count}.png";

struct Strips {
    images: LooseImages,
}

fn options() -> Vec<KeyWithSchema> {
    let about = "Where each strip goes, inside `out`. Default: {sheet}/{variant}/{name}_strip{count}.png.";
    vec![("path", about, text()), VariantChoice::key(), VariantChoice::base_key()]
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

    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        let aligned = cx.sheet.anims().iter().map(|anim| align(cx, anim)).collect::<Result<Vec<_>, _>>()?;
        self.images.list(cx, |index, (_, variant)| {
            let AlignedSteps { cell, steps } = &aligned[index];
            let frames =
                steps.iter().zip(0..).map(|(&(frame, [x, y]), step)| (frame, [step * cell.w + x, y])).collect();
            let size = Size::new(cell.w * steps.len() as u32, cell.h);
            Ok(Box::new(ShownFrames { size, variant: variant.cloned(), frames }))
        })
    }
}

fn align(cx: &ExportContext<'_>, anim: &Anim) -> Result<AlignedSteps, Diagnostic> {
    let steps = AlignedSteps::new(cx, anim);
    let (w, h) = (u64::from(steps.cell.w) * steps.count() as u64, u64::from(steps.cell.h));
    if w.max(h) > limits::IMAGE_SIDE.into() {
        let name = words::quoted(&anim.name);
        let limit = words::number(limits::IMAGE_SIDE);
        let cause = format!("cannot write the animation {name}: it is {w}x{h}, and the limit is {limit} px a side");
        return Err(cx.refuse(&cause, "split the animation in two, or use the `frames` export"));
    }
    Ok(steps)
}
