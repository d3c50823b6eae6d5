//! Each animation as a GIF, for sharing. No colour is ever changed to make it fit.

use std::io::{self, Write};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde_json::json;

use super::aligned_steps::AlignedSteps;
use super::context::step_times;
use super::image_path::ImagePath;
use super::images::{ImageContent, NamedVariant, VariantChoice};
use super::loose_images::{FrameOrAnim, LooseImages};
use super::{ExportContext, ExportFile, ExportFormat, Exporter, OptionReader};
use crate::bake::Sheet;
use crate::codec::decoded::DecodedImage;
use crate::codec::gif::{Animation, MOST_COLORS};
use crate::diagnostic::{Diagnostic, words};
use crate::fingerprint::{Fingerprint, Format, stamp};
use crate::frames::{Anim, Variant};
use crate::ids::FrameId;
use crate::limits;
use crate::raster::recolor::recolor;
use crate::raster::{Image, Rgba, Size, blend};
use crate::syntax::UNBOUND;
use crate::syntax::json_schema::{KeyWithSchema, text};

pub(super) const FORMAT: ExportFormat =
    ExportFormat { options, has_main_file: false, ..ExportFormat::new("gif", read) };

const DEFAULT_PATH: &str = "{sheet}/{variant}/{name}.gif";
/// In hundredths of a second. Browsers show a shorter step for a tenth of a second.
const LEAST_DELAY: f64 = 2.0;

type GifColors = IndexSet<Rgba, FxBuildHasher>;

struct Gifs {
    images: LooseImages,
    scale: u32,
    /// Opaque, or clear if there is none.
    background: Rgba,
}

/// What an animation's GIFs share, in all variants.
struct GifPlan {
    steps: AlignedSteps,
    /// Each of the animation's frames once.
    frames: IndexSet<FrameId>,
    /// In hundredths of a second.
    delays: Vec<u16>,
    looping: bool,
    scale: u32,
    background: Rgba,
}

struct Gif {
    plan: Arc<GifPlan>,
    variant: Option<Arc<Variant>>,
}

fn options() -> Vec<KeyWithSchema> {
    let scale = json!({"type": "integer", "minimum": 1, "maximum": limits::IMAGE_SIDE});
    vec![
        ("path", "Where each GIF goes, inside `out`. Default: {sheet}/{variant}/{name}.gif.", text()),
        VariantChoice::key(),
        VariantChoice::base_key(),
        ("scale", "Makes each pixel a block of this size. Default: 1.", scale),
        ("background", "An opaque colour behind the art. Partly transparent art needs one. Default: none.", text()),
    ]
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let variants = VariantChoice::read(options);
    let scale = options.read("scale", |node| node.whole_number(1..=limits::IMAGE_SIDE)).unwrap_or(1);
    let background = read_background(options).unwrap_or(Rgba::CLEAR);
    let path = ImagePath::read(options, DEFAULT_PATH, &["sheet", "variant", "name", "count"])?;
    Some(Box::new(Gifs { images: LooseImages { subject: FrameOrAnim::Animation, path, variants }, scale, background }))
}

fn read_background(options: &mut OptionReader<'_>) -> Option<Rgba> {
    let node = options.get("background")?;
    let read = options.palette.colors.read_color(node, UNBOUND, &mut options.reader);
    let (color, _) = options.report.take(read)?;
    options.report.take(if color.alpha() == 255 { Ok(color) } else { Err(node.must_be("an opaque colour")) })
}

impl Exporter for Gifs {
    fn loose_images(&self) -> Option<&LooseImages> {
        Some(&self.images)
    }

    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        let anims = cx.sheet.anims();
        let plans = anims.iter().map(|anim| self.plan(cx, anim)).collect::<Result<Vec<_>, _>>()?;
        self.images.list(cx, |index, named @ (_, variant)| {
            let gif = Gif { plan: Arc::clone(&plans[index]), variant: variant.cloned() };
            check_colors(cx, &gif, &anims[index], named)?;
            Ok(Box::new(gif))
        })
    }
}

impl Gifs {
    fn plan(&self, cx: &ExportContext<'_>, anim: &Anim) -> Result<Arc<GifPlan>, Diagnostic> {
        let refuse = |cause: String, help| {
            cx.refuse(&format!("cannot write the animation {}: {cause}", words::quoted(&anim.name)), help)
        };
        let steps = AlignedSteps::new(cx, anim);
        let frames = anim.frames.iter().copied().collect();
        let delays = step_times(anim).into_iter().map(|ms| u16::try_from((ms / 10.0).round().max(LEAST_DELAY) as u64));
        let delays = delays.collect::<Result<_, _>>().map_err(|_| {
            refuse("a step of a GIF lasts at most 655 seconds".into(), "shorten the step, or list its frame twice")
        })?;
        let Self { scale, background, .. } = *self;
        let plan = GifPlan { steps, frames, delays, looping: anim.looping, scale, background };
        // It must be possible to read the GIF back, to compare it.
        DecodedImage::check_size(plan.size(), anim.frames.len())
            .map_err(|cause| refuse(cause.to_string(), "lower the export's `scale`, or split the animation in two"))?;
        Ok(Arc::new(plan))
    }
}

fn check_colors(
    cx: &ExportContext<'_>,
    gif: &Gif,
    anim: &Anim,
    (variant_name, variant): NamedVariant<'_>,
) -> Result<(), Diagnostic> {
    for &id in &gif.plan.frames {
        let colors = gif.colors_of(cx.sheet, id);
        let (fault, help) = if colors.iter().any(|color| color.is_visible() && color.alpha() < 255) {
            let help =
                r##"give the export a `background` to blend with, as in `{"format": "gif", "background": "#202020"}`"##;
            ("has partly transparent pixels, which a GIF cannot hold".to_owned(), help)
        } else if colors.len() > MOST_COLORS {
            let help = "use fewer colours, or the `strips` export; clear counts as a colour, unless `background` is \
                        one that the frame has";
            (format!("has {} colours, and a step of a GIF holds {MOST_COLORS}", words::number(colors.len())), help)
        } else {
            continue;
        };
        let frame = cx.sheet.frame(id);
        let mut shown = words::quoted(frame.name);
        shown.extend(cx.sheet.files_of(id).next().map(|file| format!(" (from {})", words::path(&file.path))));
        shown.extend(variant.map(|_| format!(" in {}", words::quoted(variant_name))));
        let cause = format!("cannot write the animation {}: the frame {shown} {fault}", words::quoted(&anim.name));
        return Err(cx.refuse(&cause, help).for_frame(frame.name));
    }
    Ok(())
}

impl GifPlan {
    fn size(&self) -> Size {
        Size::new(self.steps.cell.w.saturating_mul(self.scale), self.steps.cell.h.saturating_mul(self.scale))
    }
}

impl Gif {
    /// The colours of a step that shows this frame, found without drawing it.
    fn colors_of(&self, sheet: Sheet<'_>, id: FrameId) -> GifColors {
        let as_drawn = sheet.colors(id);
        let mut colors = as_drawn.to_vec();
        if let Some(variant) = &self.variant {
            recolor(as_drawn, &sheet.changes(id, Some(variant)), &mut colors);
        }
        if sheet.frame(id).place.whole().size() != self.plan.steps.cell {
            colors.push(Rgba::CLEAR);
        }
        colors.into_iter().map(|color| blend::over(color, self.plan.background)).collect()
    }

    fn draw(&self, sheet: Sheet<'_>, step: usize) -> Image {
        let GifPlan { steps, scale, background, .. } = &*self.plan;
        let mut cell = steps.draw(sheet, step, self.variant.as_deref());
        for pixel in cell.pixels_mut() {
            *pixel = blend::over(*pixel, *background);
        }
        if *scale == 1 { cell } else { Image::from_fn(self.plan.size(), |x, y| cell.get(x / scale, y / scale)) }
    }

    fn animation<'a>(&'a self, sheet: Sheet<'a>) -> Animation<'a, impl Fn(usize) -> Image> {
        let size = self.plan.size();
        let delays = &self.plan.delays[..];
        let looping = self.plan.looping;
        Animation { size, delays, looping, draw: move |step| self.draw(sheet, step) }
    }
}

impl ImageContent for Gif {
    fn format(&self) -> Format {
        Format::Gif
    }

    fn fingerprint(&self, sheet: Sheet<'_>) -> Fingerprint {
        let images = (0..self.plan.steps.count()).map(|step| Fingerprint::of_image(&self.draw(sheet, step)));
        Fingerprint::of_animation(images.zip(self.animation(sheet).milliseconds()), self.plan.looping)
    }

    fn encode(&self, sheet: Sheet<'_>, fingerprint: Fingerprint, out: &mut dyn Write) -> io::Result<()> {
        let colors: GifColors = self.plan.frames.iter().flat_map(|&id| self.colors_of(sheet, id)).collect();
        stamp::write_gif(&self.animation(sheet).encode_body(&Vec::from_iter(colors)), fingerprint, out)
    }

    /// An optimiser may join steps that look the same. bakesheet never does.
    fn is_stored_in(&self, sheet: Sheet<'_>, file: &[u8]) -> bool {
        self.animation(sheet).is_timed_like(file)
    }
}
