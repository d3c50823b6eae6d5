//! A six-legged walker seen from above. Each family has its own head and markings.

use super::canvas::Canvas;
use super::name::Hint;
use super::paint::GlyphColors;
use super::plan::GlyphPlan;
use crate::raster::Rgba;

/// To the bug's right and ahead of it, in 32nds of the grid from its middle.
type BugPoint = (i32, i32);

/// A canvas that takes the bug's own coordinates, whichever way it faces.
struct BugCanvas<'a> {
    canvas: &'a mut Canvas,
    /// The facing, as a vector of length 256.
    ahead: (i32, i32),
}

pub fn draw(canvas: &mut Canvas, plan: &GlyphPlan<'_>, paint: &GlyphColors) {
    let (east, south) = plan.facing();
    let length = if east != 0 && south != 0 { 181 } else { 256 };
    let detailed = canvas.grid > 8;
    let mut bug = BugCanvas { canvas, ahead: (east * length, south * length) };
    let style = plan.style.index;
    let heavy = style % 2 == 1;
    let stride = if plan.name.has(Hint::Still) { 0 } else { plan.swing(0) };
    let sway = if plan.cycle.is_some() { plan.swing(2) } else { 0 };

    for side in [-1, 1] {
        // An insect moves three legs at a time: two on one side, and the middle one on the other.
        let (step, lag) = (stride * side, sway * side);
        let legs: &[[BugPoint; 3]] = if detailed {
            &[
                [(3, 3), (7, 3), (13, 7 + step)],
                [(3, 1), (7, -1), (13, -1 - step - lag)],
                [(3, -1), (9, -5), (11, -11 + step)],
            ]
        } else {
            // Six legs would run together on the smallest grid.
            &[[(6, 2), (10, 6), (14, 7 + step + lag)], [(6, -2), (10, -2), (14, -7 - step + lag)]]
        };
        for [hip, knee, foot] in legs.iter().map(|leg| leg.map(|(x, y)| (x * side, y))) {
            bug.line(hip, knee, paint.mid);
            bug.line(knee, foot, paint.mid);
        }
        let twitch = 2 * i32::from(sway * side > 0);
        if heavy {
            bug.line((5 * side, 11), (5 * side, 13), paint.trim[0]);
            bug.line((5 * side, 13), ((3 + twitch) * side, 15), paint.trim[0]);
        } else {
            bug.line((3 * side, 11), ((5 + twitch) * side, 15), paint.light);
        }
    }
    let abdomen_width = if detailed { 6 + i32::from(style % 4 >= 2) } else { 8 };
    let head_width = if heavy { 7 } else { 5 };
    if detailed {
        // A dark rim separates the body from the legs.
        bug.oval(-9, (abdomen_width + 1, 8), |_, _| paint.dark);
        bug.oval(8, (head_width + 1, 6), |_, _| paint.dark);
    }
    bug.oval(0, (3, 5), |_, _| paint.light);
    bug.oval(-10, (abdomen_width, 6), |x, y| {
        let marked = match style / 2 {
            0 => y < -2,
            1 => (-2..0).contains(&y) || (2..4).contains(&y),
            2 => x.abs() <= 2 && y < 4,
            _ => (-2..=1).contains(&y),
        };
        let plain = if x.abs() < 4 && y > -4 { paint.light } else { paint.mid };
        if marked { paint.trim[usize::from(x.abs() > 3)] } else { plain }
    });
    bug.oval(8, (head_width, 4), |x, y| if x.abs() < 2 && y.abs() < 2 { paint.bright } else { paint.light });
    if detailed {
        for eye in [-1, 1].map(|side| (side * if heavy { 5 } else { 3 }, 9)) {
            bug.line(eye, eye, paint.black);
        }
    }
    if plan.name.has(Hint::Carrying) {
        bug.oval(11, (7, 6), |x, y| paint.load[if y < -3 { 0 } else { 1 + usize::from(x.abs() < 3 && y.abs() < 2) }]);
    }
}

impl BugCanvas<'_> {
    /// An oval on the spine, `along` ahead of the middle. `color` is given points relative to its centre.
    fn oval(&mut self, along: i32, (wide, long): BugPoint, color: impl Fn(i32, i32) -> Rgba) {
        let ((east, south), grid) = (self.ahead, self.canvas.grid);
        self.canvas.shade(|x, y| {
            // In quarters of a unit.
            let (right, ahead) = ((y * east - x * south) / (4 * grid), (x * east + y * south) / (4 * grid) - along * 4);
            let inside = (right * long).pow(2) + (ahead * wide).pow(2) <= (wide * long * 4).pow(2);
            inside.then(|| color(right / 4, ahead / 4))
        });
    }

    fn line(&mut self, from: BugPoint, to: BugPoint, color: Rgba) {
        let ((x, y), (end_x, end_y)) = (self.pixel(from), self.pixel(to));
        let steps = (end_x - x).abs().max((end_y - y).abs()).max(1);
        for step in 0..=steps {
            // Rounds alike on both sides of zero, which keeps the bug symmetrical.
            let part = |whole: i32| (2 * whole * step + whole.signum() * steps) / (2 * steps);
            self.canvas.set(x + part(end_x - x), y + part(end_y - y), color);
        }
    }

    fn pixel(&self, (right, ahead): BugPoint) -> (i32, i32) {
        let ((east, south), Canvas { grid, height, .. }) = (self.ahead, &*self.canvas);
        let snap = |at: i32, side: i32| (side / 2 + (at * grid).div_euclid(256 * 32)).clamp(0, side - 1);
        (snap(ahead * east - right * south, *grid), snap(ahead * south + right * east, *height))
    }
}
