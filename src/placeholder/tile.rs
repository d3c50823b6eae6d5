//! The glyphs that join their neighbours without a seam: walls, bars and ground.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::name::GlyphForm;
use super::paint::GlyphColors;
use super::plan::GlyphPlan;
use crate::raster::{Image, Rgba, Size};
use crate::spec::TileKind;

/// A tile cut into three by three zones, each solid or empty. The outer zones continue past its edges, as the
/// neighbouring tiles do, so shading that looks at them leaves no seam.
struct TileZones {
    solid: [[bool; 3]; 3],
    w: i32,
    h: i32,
    margin_x: i32,
    margin_y: i32,
    /// The width of a drawn line.
    unit: i32,
}

impl TileZones {
    /// `margin` is the size of an outer zone, in 16ths of the shorter side.
    fn new(plan: &GlyphPlan<'_>, margin: i32) -> Self {
        let (kind, mask) = plan.joins;
        let (w, h) = (plan.request.size.w as i32, plan.request.size.h as i32);
        let unit = (w.min(h) / 16).max(1);
        let [n, ne, e, se, s, sw, west, nw] = kind.compass(mask);
        let (solid, (x, y)) = if kind == TileKind::Corner16 {
            // With no corner set, a dot in the middle keeps the tile visible.
            ([[nw, nw && ne, ne], [nw && sw, matches!(mask, 0 | 15), ne && se], [sw, sw && se, se]], (w, h))
        } else {
            let margin = (w.min(h) * margin / 16).max(1);
            ([[nw, n, ne], [west, true, e], [sw, s, se]], (margin, margin))
        };
        // The middle of a side is always in a middle zone.
        Self { solid, w, h, margin_x: x.min((w - 1) / 2), margin_y: y.min((h - 1) / 2), unit }
    }

    fn holds(&self, x: i32, y: i32) -> bool {
        let zone = |at: i32, margin: i32, size: i32| usize::from(at >= margin) + usize::from(at >= size - margin);
        self.solid[zone(y, self.margin_y, self.h)][zone(x, self.margin_x, self.w)]
    }

    fn paint(&self, color: impl Fn(i32, i32) -> Rgba) -> Image {
        let pixel = |x: i32, y: i32| if self.holds(x, y) { color(x, y) } else { Rgba::CLEAR };
        Image::from_fn(Size::new(self.w as u32, self.h as u32), |x, y| pixel(x as i32, y as i32))
    }
}

/// Bricks, seen from above and a little from the south.
pub fn wall(plan: &GlyphPlan<'_>, paint: &GlyphColors) -> Image {
    let zones = TileZones::new(plan, 2);
    let TileZones { unit, w, h, .. } = zones;
    let face = (w.min(h) * 3 / 16).max(1);
    // An even number of rows, and whole bricks, so that the pattern continues in the next tile.
    let rows = (h / unit / 8).max(1) * 2;
    let bricks = (w / unit / if plan.style.round.is_multiple_of(2) { 8 } else { 4 }).max(1);
    let shift = plan.name.number.filter(|_| plan.request.tile.is_none()).unwrap_or(0) as i32 * unit;
    zones.paint(|x, y| {
        let open = |dx: i32, dy: i32| !zones.holds(x + dx, y + dy);
        let row = y * rows / h;
        let joint = (x + shift + w / bricks / 4 + row % 2 * w / bricks / 2) * bricks % w < unit * bricks;
        if open(0, face) {
            paint.dark
        } else if open(0, -unit) || open(-unit, 0) || open(unit, 0) || open(0, face + unit) && face > 1 {
            paint.light
        } else if joint || y * rows % h < unit * rows {
            paint.grain[0]
        } else {
            paint.mid
        }
    })
}

/// A rounded rail, with a bright cap on each end that joins nothing.
pub fn bar(plan: &GlyphPlan<'_>, paint: &GlyphColors) -> Image {
    let Size { w, h } = plan.request.size;
    let (kind, mask) = plan.joins;
    let [north, _, east, _, south, _, west, _] = kind.compass(mask);
    let upright = if north || south || east || west { north || south } else { h > w };
    let (rail, cap) = (TileZones::new(plan, 4), TileZones::new(plan, 2));
    let (unit, inset) = (rail.unit, (w.min(h) as i32 / 4).max(2));
    let (length, open_ends) = if upright { (h as i32, [!north, !south]) } else { (w as i32, [!west, !east]) };
    let straight = !(upright && (east || west));
    cap.paint(|x, y| {
        let along = if upright { y } else { x };
        let from_end = |open: bool, distance: i32| open && straight && distance < cap.margin_x + inset;
        let capped = |along: i32| from_end(open_ends[0], along) || from_end(open_ends[1], length - 1 - along);
        let holds =
            |x: i32, y: i32| if capped(if upright { y } else { x }) { cap.holds(x, y) } else { rail.holds(x, y) };
        let (lit, shaded) = (!holds(x - unit, y) || !holds(x, y - unit), !holds(x + unit, y) || !holds(x, y + unit));
        let is_mark = (along + length / 4) * 2 % length < unit * 2;
        match (capped(along), lit, shaded) {
            _ if !holds(x, y) => Rgba::CLEAR,
            (true, _, true) => paint.mid,
            (true, true, _) => paint.bright,
            (true, ..) | (false, true, _) => paint.light,
            (false, _, true) => paint.dark,
            _ if is_mark => paint.grain[0],
            _ => paint.mid,
        }
    })
}

/// One mark falls in each square of this side.
const SPACING: u32 = 5;

/// Flat colour with a few faint marks. It tiles with itself.
pub fn ground(plan: &GlyphPlan<'_>, paint: &GlyphColors) -> Image {
    let size = plan.request.size;
    let unit = (size.w.min(size.h) / 16).max(1);
    let coarse = Size::new(size.w.div_ceil(unit), size.h.div_ceil(unit));
    let mark: &[(u32, u32)] = match plan.form {
        Some(GlyphForm::Grass) => &[(0, 0), (1, 1), (2, 0)],
        Some(GlyphForm::Water) => &[(0, 1), (1, 0), (2, 0), (3, 1)],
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
