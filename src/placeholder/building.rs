//! A house, a tower or a dome, with a door and its initial.

use super::canvas::Canvas;
use super::paint::Paint;
use super::plan::GlyphPlan;
use super::words::Form;
use crate::raster::{Rgba, font};

pub fn draw(canvas: &mut Canvas, plan: &GlyphPlan<'_>, paint: &Paint) {
    let form = plan.form.unwrap_or([Form::House, Form::Dome, Form::Tower][plan.style.index % 3]);
    let edge = canvas.pick(0, 1, 1);
    let (middle, top, floor) = (canvas.grid / 2, edge, canvas.height - edge);
    let (reach, eaves) = (middle - edge, top + canvas.pick(4, 5, 8));
    for y in top..floor {
        let down = y - top;
        let half = match form {
            Form::Tower => reach - i32::from(y >= eaves) - i32::from(reach > 5),
            Form::Dome => ((reach + 1).pow(2) - (reach - down).max(0).pow(2)).isqrt().min(reach),
            _ if y < eaves => (down + 2).min(reach),
            _ => reach - 1,
        };
        let color = if y < eaves { paint.mid } else { paint.light };
        canvas.fill(middle - half, y, half * 2, 1, if y == eaves && edge > 0 { paint.dark } else { color });
        if y != eaves {
            canvas.set(middle - half, y, if y < eaves { paint.light } else { paint.bright });
            canvas.set(middle + half - 1, y, paint.mid);
        }
        if form == Form::Tower && down == 0 {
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
        canvas.write(&initial, x, top + 2, paint.ink_on(paint.mid));
    } else {
        canvas.fill(middle - 1, top + 2, 2, canvas.pick(1, 2, 2), paint.trim[0]);
    }
    canvas.outline(paint.dark);
}
