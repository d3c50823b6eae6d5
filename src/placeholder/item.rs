//! Things to pick up: a simple shape, lit from the top left.

use super::canvas::Canvas;
use super::paint::Paint;
use super::plan::{GlyphPlan, LOOKS};
use super::words::{Form, Hint};

/// For items that the name does not describe: shapes that could be anything.
const PLAIN: [Form; LOOKS] =
    [Form::Gem, Form::Drop, Form::Egg, Form::Coin, Form::Gem, Form::Drop, Form::Egg, Form::Star];

pub fn draw(canvas: &mut Canvas, plan: &GlyphPlan<'_>, paint: &Paint) {
    let form = plan.form.unwrap_or(PLAIN[plan.style.index]);
    let intricate = !matches!(form, Form::Egg | Form::Drop | Form::Gem | Form::Coin);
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
    let spent = plan.name.has(Hint::Spent);
    let gleam = if plan.swing(2) < 0 { 30 } else { -30 };
    canvas.shade(|x, y| {
        let (lit, shaded) = (!inside(x - 2, y) || !inside(x, y - 2), !inside(x + 2, y) || !inside(x, y + 2));
        let (u, v) = scaled(x, y);
        let detail = match form {
            Form::Chest if u.abs() < 25 && v.abs() < 30 => Some(paint.load[2]),
            Form::Chest if (-150 / width..50 / width).contains(&v) => Some(paint.dark),
            Form::Flask if v < -20 => Some(if v < -70 { paint.load[0] } else { paint.bright }),
            Form::Coin if u.abs() <= 100 / width && v.abs() < 45 && width > 6 => Some(paint.grain[0]),
            _ => None,
        };
        inside(x, y).then_some(match detail {
            _ if spent && !lit && !shaded => paint.dark,
            Some(color) => color,
            _ if shaded && !lit => paint.grain[usize::from(plan.request.team)],
            _ if (u - gleam).abs() < 20 && (v + 20).abs() < 25 => paint.bright,
            _ if lit && !shaded => paint.light,
            _ => paint.mid,
        })
    });
    canvas.outline(paint.dark);
}

fn holds(form: Form, (x, y): (i32, i32)) -> bool {
    let disc = |cx: i32, cy: i32, radius: i32| (x - cx).pow(2) + (y - cy).pow(2) <= radius * radius;
    let off = x.abs();
    let in_form = || match form {
        Form::Gem => off + y.abs() <= 105,
        Form::Drop => disc(0, 25, 82) || y < 25 && off * 3 <= (y + 110) * 2 && off < 75,
        Form::Egg => (x + y).pow(2) * 5 / 2 + (x - y).pow(2) <= 25_000,
        Form::Heart => disc(-47, -35, 54) || disc(47, -35, 54) || y > -25 && off + y <= 102,
        Form::Key => disc(-48, 0, 54) && !disc(-50, 0, 22) || x > -20 && y.abs() < 18 || (0..55).contains(&y) && x > 50,
        Form::Flask => disc(0, 35, 72) || off < 30 && y < 0,
        Form::Chest => y.abs() < 80 && off - y < 160,
        Form::Star => (off + 22) * (y.abs() + 22) < 4100,
        _ => disc(0, 0, 100),
    };
    off <= 100 && y.abs() <= 100 && in_form()
}
