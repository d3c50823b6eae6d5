//! Quiet ground that tiles with itself: flat colour and a few faint marks.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::paint::Paint;
use super::plan::GlyphPlan;
use super::words::Form;
use crate::raster::{Image, Size};

/// One mark falls in each square of this side.
const SPACING: u32 = 5;

pub fn draw(plan: &GlyphPlan<'_>, paint: &Paint) -> Image {
    let size = plan.request.size;
    let unit = (size.w.min(size.h) / 16).max(1);
    let coarse = Size::new(size.w.div_ceil(unit), size.h.div_ceil(unit));
    let mark: &[(u32, u32)] = match plan.form {
        Some(Form::Grass) => &[(0, 0), (1, 1), (2, 0)],
        Some(Form::Water) => &[(0, 1), (1, 0), (2, 0), (3, 1)],
        _ => &[(0, 0), (1, 0)],
    };
    // The steps of a cycle share their marks, which drift once across the tile.
    let (seed, drift) = match (plan.request.step, plan.cycle) {
        (Some(step), Some((index, count))) => (step.anim, (index as u64 * u64::from(coarse.w) / count as u64) as u32),
        _ => (plan.request.name, 0),
    };
    let mut marks = Image::from_fn(coarse, |_, _| paint.mid);
    let (columns, rows) = ((coarse.w / SPACING).max(2), (coarse.h / SPACING).max(2));
    for square in 0..columns * rows {
        let [across, down, shade, skip, ..] =
            xxh3_64_with_seed(seed.as_bytes(), square.into()).to_le_bytes().map(u32::from);
        let x = square % columns * coarse.w / columns + across % 4 + drift;
        let y = square / columns * coarse.h / rows + down % 4;
        let dots = if skip % 3 == 0 || coarse.w < 12 && square % 3 != 0 { &mark[..1] } else { mark };
        for (dx, dy) in dots {
            marks.set((x + dx) % coarse.w, (y + dy) % coarse.h, paint.grain[usize::from(shade % 3 != 0)]);
        }
    }
    Image::from_fn(size, |x, y| marks.get(x / unit, y / unit))
}
