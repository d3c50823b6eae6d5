//! A picture of each ramp's swatches, and of where it lies in the art.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ArtColors, NamedSprite, Ramp};
use crate::diagnostic::words;
use crate::diff::Tone;
use crate::diff::picture::layout::{self, Block};
use crate::diff::picture::style;
use crate::parallel;
use crate::raster::{Image, Rect, Rgba, Size, blend};

const MOST_RAMPS: usize = 48;
const MOST_FRAMES: usize = 5;
const MOST_OTHERS: usize = 60;
const SWATCH: Size = Size::new(72, 36);
/// The side of the square in which a frame is shown. Of a larger frame, only a part is shown.
const PANEL: u32 = 192;
const PADDING: u32 = 4;
/// The alpha of the pixels that are not in the ramp.
const FADED: u8 = 48;

pub fn picture(found: &ArtColors, frames: &[NamedSprite<'_>]) -> Image {
    let mut blocks = vec![Block::Title(found.headline())];
    for ramp in found.ramps.iter().take(MOST_RAMPS) {
        blocks.push(Block::Heading(format!("{}: {}", ramp.name, ramp.usage()), Tone::Changed));
        blocks.extend([swatches(&ramp.colors), examples(ramp, frames)]);
    }
    if found.ramps.len() > MOST_RAMPS {
        let left_out = words::count(found.ramps.len() - MOST_RAMPS, "smaller ramp");
        blocks.push(Block::Heading(format!("not shown: {left_out}"), Tone::Aside));
    }
    if !found.others.is_empty() {
        let shown = &found.others[..found.others.len().min(MOST_OTHERS)];
        let note = if shown.len() < found.others.len() { "; these are the most used" } else { "" };
        let heading = format!("in no ramp: {}{note}", words::count(found.others.len(), "colour"));
        blocks.extend([Block::Heading(heading, Tone::Changed), swatches(shown)]);
    }
    layout::compose(&blocks, layout::MOST_WIDTH)
}

fn swatches(colors: &[Rgba]) -> Block {
    let swatch = |&color: &Rgba| card(&Image::from_fn(SWATCH, |_, _| color), &color.to_string());
    Block::Cards(colors.iter().map(swatch).collect())
}

/// The frames that have the most of the ramp.
fn examples(ramp: &Ramp, frames: &[NamedSprite<'_>]) -> Block {
    let colors: FxHashSet<Rgba> = ramp.colors.iter().copied().collect();
    let is_in_ramp = |pixel: Rgba| pixel.is_visible() && colors.contains(&pixel.opaque());
    let mut seen = FxHashSet::default();
    let mut users: Vec<&NamedSprite<'_>> = frames.iter().collect();
    users.retain(|frame| seen.insert(frame.sprite.fingerprint) && frame.sprite.colors().iter().any(|&c| is_in_ramp(c)));
    let mut parts = parallel::map(users, |frame| (frame, best_part(&frame.sprite.image.whole(), is_in_ramp)));
    parts.sort_by_key(|&(_, (_, pixels))| Reverse(pixels));
    let cards = parts
        .iter()
        .take(MOST_FRAMES)
        .map(|&(frame, (part, _))| card(&panel(&frame.sprite.image.cropped(part), is_in_ramp), &frame.name));
    Block::Cards(cards.collect())
}

/// The part of the image, no larger than a panel, that has the most pixels of the ramp; and how many it has.
fn best_part(image: &Image, is_in_ramp: impl Fn(Rgba) -> bool) -> (Rect, u32) {
    let Size { w, h } = image.size();
    // A part of a sheet is shown at twice its size.
    let most = if w.max(h) <= PANEL { PANEL } else { PANEL / 2 };
    let mut counts: FxHashMap<(u32, u32), u32> = FxHashMap::default();
    for y in 0..h {
        for (left, pixels) in (0..w).step_by(most as usize).zip(image.row(y).chunks(most as usize)) {
            *counts.entry((y - y % most, left)).or_default() +=
                pixels.iter().filter(|&&p| is_in_ramp(p)).count() as u32;
        }
    }
    let best = counts.into_iter().max_by_key(|&(corner, pixels)| (pixels, Reverse(corner)));
    let ((y, x), pixels) = best.unwrap_or_default();
    let size = Size::new(w.min(most), h.min(most));
    (size.at(x.min(w - size.w), y.min(h - size.h)), pixels)
}

/// The art, enlarged and centred, with all but the ramp faded.
fn panel(art: &Image, is_in_ramp: impl Fn(Rgba) -> bool) -> Image {
    let Size { w, h } = art.size();
    let scale = PANEL / w.max(h);
    let enlarged = Image::from_fn(Size::new(w * scale, h * scale), |x, y| match art.get(x / scale, y / scale) {
        pixel if is_in_ramp(pixel) => pixel,
        pixel => Rgba::hex(0).with_alpha(pixel.alpha().min(FADED)),
    });
    let mut panel = Image::from_fn(Size::square(PANEL), |_, _| style::CHECKER[0]);
    panel.combine(&enlarged, ((PANEL - w * scale) / 2).into(), ((PANEL - h * scale) / 2).into(), blend::row_over);
    panel
}

fn card(content: &Image, label: &str) -> Image {
    let Size { w, h } = content.size();
    let size = Size::new(w + 2 * PADDING, h + 2 * PADDING + style::LINE_HEIGHT);
    let mut card = Image::from_fn(size, |_, _| style::CARD);
    card.paste(content, PADDING.into(), PADDING.into());
    style::write(&mut card, &style::wrap(label, w, 1).concat(), PADDING, h + 3 * PADDING, style::TEXT);
    card
}
