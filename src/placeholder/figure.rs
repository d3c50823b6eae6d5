//! A two-legged walker. Each family has its own hat and belt.

use super::canvas::Canvas;
use super::name::Hint;
use super::paint::GlyphColors;
use super::plan::{GlyphPlan, STYLES};

/// The left half of each hat, in rows from three above the head: `#` is the trim colour and `+` its shade.
const LARGE_HATS: [&str; STYLES] = [
    ".#.... .#.... .##... ..#+..",
    "...... ...... ...### ..#### .+++++",
    ".....# ....## ...### .+++++",
    "...... .###.. .#+#.. .###..",
    "...... ..#..# ..#### ..++++",
    "..##.. ..##.. ...+.. ...+..",
    "...### ...### ...+++ .#####",
    ".....# .....# ....+# .....# .....+",
];
/// From two rows above the head.
const SMALL_HATS: [&str; STYLES] = [
    "#... #... +#..",
    ".... ..## ++++",
    "...# ..## .+++",
    "##.. #+.. ....",
    ".#.# .### ....",
    ".#.. ..+. ....",
    "..## ..++ ####",
    "...# ...# ...+",
];

/// A rectangle on the canvas.
#[derive(Clone, Copy)]
struct BodyPart {
    x: i32,
    y: i32,
    w: i32,
    h: i32,
}

/// A figure that faces west is drawn facing east, and then mirrored.
pub fn draw(canvas: &mut Canvas, plan: &GlyphPlan<'_>, paint: &GlyphColors) {
    let (east, south) = plan.facing();
    let (turned, side_on) = (east != 0, south == 0);
    let still = plan.name.has(Hint::Still);
    let stride = if still { 0 } else { plan.swing(0) };
    let sway = if plan.cycle.is_some() { plan.swing(2) } else { 0 };
    let bob = i32::from(if still { plan.swing(0) > 0 || sway == -2 } else { stride.abs() == 2 && canvas.grid > 8 });

    let spare = canvas.height - canvas.grid;
    let floor = canvas.height - canvas.pick(0, 1, 1);
    let hips = floor - canvas.pick(1, 2, 2) - spare / 3;
    let centred = |w: i32, h: i32, bottom: i32| BodyPart { x: (canvas.grid - w) / 2, y: bottom - h, w, h };
    let body = centred(canvas.pick(4, 4, 6), canvas.pick(2, 3, 4) + spare / 2 - bob, hips);
    let head = centred(canvas.pick(6, 6, 8), canvas.pick(3, 4, 6), body.y);
    let limb = canvas.pick(1, 1, 2);

    canvas.fill(body.x, body.y, body.w, body.h, paint.mid);
    if canvas.grid > 8 {
        canvas.fill(body.x, hips - 1, body.w, 1, paint.trim[1]);
    }
    for (side, color) in [(-1, paint.mid), (1, paint.light)] {
        let swing = stride * side;
        if side_on {
            let ahead = if stride == 0 { side } else { swing.signum() } > 0;
            let spread = swing.abs() * canvas.pick(1, 1, 2) / 2;
            let x = canvas.grid / 2 + if ahead { spread } else { -limb - spread };
            let lift = i32::from(!still && sway * side < 0 && stride.abs() < 2);
            canvas.fill(x, hips, limb, floor - hips - lift, color);
            canvas.fill(x, floor - 1 - lift, limb + i32::from(canvas.grid > 8 && stride != 0), 1, color);
        } else {
            let x = if side < 0 { body.x } else { body.x + body.w - limb };
            canvas.fill(x, hips, limb, floor - hips - i32::from(swing > 0), paint.light);
            let x = if side < 0 { body.x - limb } else { body.x + body.w };
            let reach = canvas.pick(1, 2, 2) + spare / 4 + i32::from(sway * side > 0);
            canvas.fill(x, body.y, limb, reach, paint.light);
            canvas.fill(x, body.y + reach - 1, limb, 1, paint.bright);
        }
    }
    if side_on {
        let x = (canvas.grid - limb) / 2 - stride - i32::from(still && sway > 0);
        canvas.fill(x, body.y + i32::from(body.h > 3), limb, canvas.pick(1, 2, 2), paint.bright);
    }
    draw_head(canvas, head, turned, south, paint);
    draw_hat(canvas, head, plan.style.index, paint);
    if plan.name.has(Hint::Carrying) {
        let holder = BodyPart { x: body.x + stride / 2, y: body.y + i32::from(sway < -1), ..body };
        draw_load(canvas, holder, side_on, south, paint);
    }
    canvas.outline(paint.dark);
    if east < 0 {
        canvas.mirror();
    }
}

fn draw_head(canvas: &mut Canvas, head: BodyPart, turned: bool, south: i32, paint: &GlyphColors) {
    let BodyPart { x, y, w, h } = head;
    canvas.fill_rounded(x, y, w, h, paint.mid);
    canvas.fill(x + 1, y, w - 2, 1, paint.light);
    if canvas.grid > 8 {
        canvas.fill(x + 1, y + h - 1, w - 2, 1, paint.dark);
    }
    let (top, rows) = (y + canvas.pick(1, 1, 2), canvas.pick(2, 3, 4));
    let (eye_y, eye_h) = (top + canvas.pick(0, 1, 1), canvas.pick(1, 1, 2));
    let (left, width, eyes): (i32, i32, &[i32]) = match (turned, south) {
        (false, 1) => (canvas.pick(0, 0, 1), 6, &[1, 4]),
        (true, 1) => (2, w - 2, canvas.pick(&[1, 3], &[1, 3], &[2, 4])),
        (true, 0) => (w / 2, w / 2, canvas.pick(&[1], &[1], &[2])),
        (true, _) => (w - canvas.pick(1, 1, 2), canvas.pick(1, 1, 2), &[]),
        (false, _) => return canvas.fill(x + 1, top, w - 2, rows - 2, paint.light),
    };
    canvas.fill(x + left, top, width, rows, paint.bright);
    for eye in eyes {
        canvas.fill(x + left + eye, eye_y, 1, eye_h, paint.black);
    }
    if south == 0 {
        canvas.set(x + w, eye_y + eye_h - 1, paint.bright);
    }
}

fn draw_hat(canvas: &mut Canvas, head: BodyPart, style: usize, paint: &GlyphColors) {
    let (hat, above) = if canvas.grid == 16 { (LARGE_HATS[style], 3) } else { (SMALL_HATS[style], 2) };
    for (y, row) in (head.y - above..).zip(hat.split(' ')) {
        for (out, dot) in (0..).zip(row.bytes().rev()).filter(|&(_, dot)| dot != b'.') {
            for x in [canvas.grid / 2 - 1 - out, canvas.grid / 2 + out] {
                canvas.set(x, y, paint.trim[usize::from(dot == b'+')]);
            }
        }
    }
}

/// A sack: in its arms when seen from the front, and otherwise on its back.
fn draw_load(canvas: &mut Canvas, body: BodyPart, side_on: bool, south: i32, paint: &GlyphColors) {
    let (long, short) = canvas.pick((4, 2), (6, 4), (8, 5));
    let BodyPart { x, y, w, h } = if side_on {
        BodyPart { x: canvas.pick(0, 1, 1), y: body.y - long / 2, w: short, h: (long - 1).max(short + 1) }
    } else {
        let lift = i32::from(south < 0 || body.h + 1 < short);
        BodyPart { x: body.x + (body.w - long) / 2, y: body.y - lift, w: long, h: short }
    };
    if canvas.grid == 8 {
        return canvas.fill(x, y, w, h, paint.load[1]);
    }
    canvas.fill_rounded(x, y, w, h, paint.load[0]);
    canvas.fill_rounded(x, y, w - 1, h - 1, paint.load[1]);
    canvas.fill(x + 1, y + 1, 2, 1, paint.load[2]);
}
