//! Each animation as one row of whole frames, which GameMaker imports as a sprite.

use std::sync::Arc;

use super::aligned_steps::AlignedSteps;
use super::image_path::{ImagePath, TakenPaths};
use super::images::{ImageFile, Png, VariantChoice};
use super::{ExportContext, Exporter, Format, OptionReader};
use crate::bake::ArrangedSheet;
use crate::diagnostic::{Diagnostic, words};
use crate::frames::{Anim, Variant};
use crate::limits;
use crate::raster::{Image, Size};
use crate::syntax::NamePattern;
use crate::syntax::json_schema::{KeyWithSchema, text};

pub(super) const FORMAT: Format = Format { options, has_main_file: false, ..Format::new("strips", read) };

const DEFAULT_PATH: &str = "{sheet}/{variant}/{name}_strip{count}.png";

struct Strips {
    path: ImagePath,
    variants: VariantChoice,
}

fn options() -> Vec<KeyWithSchema> {
    let about = "Where each strip goes, inside `out`. Default: {sheet}/{variant}/{name}_strip{count}.png.";
    vec![("path", about, text()), VariantChoice::key()]
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let variants = VariantChoice::read(options);
    let path = ImagePath::read(options, DEFAULT_PATH, &["sheet", "variant", "name", "count"])?;
    Some(Box::new(Strips { path, variants }))
}

impl Exporter for Strips {
    fn variants(&self) -> &[NamePattern] {
        self.variants.patterns()
    }

    fn image_path_start(&self, sheet: &str) -> Option<String> {
        Some(self.path.start(sheet))
    }

    fn image_count(&self, cx: &ExportContext<'_>) -> usize {
        self.variants.count(cx) * cx.sheet.art.anims.len()
    }

    fn images(&self, cx: &ExportContext<'_>) -> Result<Vec<ImageFile>, Diagnostic> {
        let anims = &cx.sheet.art.anims;
        let aligned = anims.iter().map(|anim| align(cx, anim)).collect::<Result<Vec<_>, _>>()?;
        let (mut images, mut taken) = (Vec::new(), TakenPaths::new("animation"));
        for (variant_name, variant) in self.variants.base_and_variants(cx)? {
            for (anim, steps) in anims.iter().zip(&aligned) {
                let path = self.path.fill(&[&cx.sheet.name, variant_name, &anim.name, &steps.count().to_string()]);
                taken.add(cx, &path, &anim.name, variant_name)?;
                let (steps, variant) = (Arc::clone(steps), variant.cloned());
                let content = Box::new(Png(move |sheet: &ArrangedSheet| draw(sheet, &steps, variant.as_deref())));
                images.push(ImageFile { name: path, content });
            }
        }
        Ok(images)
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
