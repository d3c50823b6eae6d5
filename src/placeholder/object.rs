//! The glyphs for objects: items and buildings.

use super::canvas::Canvas;
use super::name::{GlyphForm, Hint};
use super::paint::GlyphColors;
use super::plan::{GlyphPlan, STYLES};
use crate::raster::{Rgba, font};

/// For items that the name does not describe: shapes that could be anything.
const PLAIN: [GlyphForm; STYLES] = [
    GlyphForm::Gem,
    GlyphForm::Drop,
    GlyphForm::Egg,
    GlyphForm::Coin,
    GlyphForm::Gem,
    GlyphForm::Drop,
    GlyphForm::Egg,
    GlyphForm::Star,
];

/// A thing to pick up: a simple shape, lit from the top left.
pub fn item(canvas: &mut Canvas, plan: &GlyphPlan<'_>, paint: &GlyphColors) {
    let form = plan.form.unwrap_or(PLAIN[plan.style.index]);
    let intricate = !matches!(form, GlyphForm::Egg | GlyphForm::Drop | GlyphForm::Gem | GlyphForm::Coin);
    let width = match (plan.name.has(Hint::Large), plan.name.has(Hint::Small)) {
        (true, _) => canvas.pick(8, 10, 14),
        (_, true) => canvas.pick(4, 6, 6) + 2 * i32::from(intricate),
        _ if intricate => canvas.pick(8, 10, 12),
        _ => canvas.pick(6, 8, 10),
    };
    let bob = plan.swing(0) / 2 * 2;
    // Shapes span -100 to 100.
    let scaled = |x: i32, y: i32| (x * 100 / width, (y + bob) * 100 / width);
    let inside = |x: i32, y: i32| holds(form, scaled(x, y));
    let is_empty = plan.name.has(Hint::Empty);
    let gleam = if plan.swing(2) < 0 { 30 } else { -30 };
    canvas.shade(|x, y| {
        let (lit, shaded) = (!inside(x - 2, y) || !inside(x, y - 2), !inside(x + 2, y) || !inside(x, y + 2));
        let (u, v) = scaled(x, y);
        let detail = match form {
            GlyphForm::Chest if u.abs() < 25 && v.abs() < 30 => Some(paint.load[2]),
            GlyphForm::Chest if (-150 / width..50 / width).contains(&v) => Some(paint.dark),
            GlyphForm::Flask if v < -20 => Some(if v < -70 { paint.load[0] } else { paint.bright }),
            GlyphForm::Coin if u.abs() <= 100 / width && v.abs() < 45 && width > 6 => Some(paint.grain[0]),
            _ => None,
        };
        inside(x, y).then_some(match detail {
            _ if is_empty && !lit && !shaded => paint.dark,
            Some(color) => color,
            _ if shaded && !lit => paint.grain[usize::from(plan.request.team)],
            _ if (u - gleam).abs() < 20 && (v + 20).abs() < 25 => paint.bright,
            _ if lit && !shaded => paint.light,
            _ => paint.mid,
        })
    });
    canvas.outline(paint.dark);
}

fn holds(form: GlyphForm, (x, y): (i32, i32)) -> bool {
    let disc = |cx: i32, cy: i32, radius: i32| (x - cx).pow(2) + (y - cy).pow(2) <= radius * radius;
    let off = x.abs();
    let in_form = || match form {
        GlyphForm::Gem => off + y.abs() <= 105,
        GlyphForm::Drop => disc(0, 25, 82) || y < 25 && off * 3 <= (y + 110) * 2 && off < 75,
        GlyphForm::Egg => (x + y).pow(2) * 5 / 2 + (x - y).pow(2) <= 25_000,
        GlyphForm::Heart => disc(-47, -35, 54) || disc(47, -35, 54) || y > -25 && off + y <= 102,
        GlyphForm::Key => {
            disc(-48, 0, 54) && !disc(-50, 0, 22) || x > -20 && y.abs() < 18 || (0..55).contains(&y) && x > 50
        }
        GlyphForm::Flask => disc(0, 35, 72) || off < 30 && y < 0,
        GlyphForm::Chest => y.abs() < 80 && off - y < 160,
        GlyphForm::Star => (off + 22) * (y.abs() + 22) < 4100,
        _ => disc(0, 0, 100),
    };
    off <= 100 && y.abs() <= 100 && in_form()
}

/// A house, a tower or a dome, with a door and the first letter of its name.
pub fn building(canvas: &mut Canvas, plan: &GlyphPlan<'_>, paint: &GlyphColors) {
    let form = plan.form.unwrap_or([GlyphForm::House, GlyphForm::Dome, GlyphForm::Tower][plan.style.index % 3]);
    let edge = canvas.pick(0, 1, 1);
    let (middle, top, floor) = (canvas.grid / 2, edge, canvas.height - edge);
    let (reach, eaves) = (middle - edge, top + canvas.pick(4, 5, 8));
    for y in top..floor {
        let down = y - top;
        let half = match form {
            GlyphForm::Tower => reach - i32::from(y >= eaves) - i32::from(reach > 5),
            GlyphForm::Dome => ((reach + 1).pow(2) - (reach - down).max(0).pow(2)).isqrt().min(reach),
            _ if y < eaves => (down + 2).min(reach),
            _ => reach - 1,
        };
        let color = if y < eaves { paint.mid } else { paint.light };
        canvas.fill(middle - half, y, half * 2, 1, if y == eaves && edge > 0 { paint.dark } else { color });
        if y != eaves {
            canvas.set(middle - half, y, if y < eaves { paint.light } else { paint.bright });
            canvas.set(middle + half - 1, y, paint.mid);
        }
        if form == GlyphForm::Tower && down == 0 {
            let gap = canvas.pick(1, 1, 2);
            for x in [middle - 1 - gap, middle + 1] {
                canvas.fill(x, y, gap, 1, Rgba::CLEAR);
            }
        }
    }
    let (wide, high) = canvas.pick((2, 3), (2, 3), (4, 4));
    canvas.fill(middle - wide / 2, floor - high + 1, wide, high - 1, paint.black);
    canvas.fill(middle - 1, floor - high, 2, 1, paint.black);
    if canvas.grid > 8 {
        for x in [middle - reach + 2, middle + reach - 3] {
            canvas.fill(x, floor - high, 1, high / 2, paint.load[if plan.swing(1) < 0 { 0 } else { 2 }]);
        }
    }
    let initial = plan.name.stem.last().and_then(|word| word.chars().next()).filter(|_| canvas.grid == 16);
    if let Some(initial) = initial.map(|letter| letter.to_uppercase().to_string()) {
        let x = middle - (font::measure(&initial, 1).w as i32 + 1) / 2;
        canvas.write(&initial, x, top + 2, paint.text_color_on(paint.mid));
    } else {
        canvas.fill(middle - 1, top + 2, 2, canvas.pick(1, 2, 2), paint.trim[0]);
    }
    canvas.outline(paint.dark);
}
