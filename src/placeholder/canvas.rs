//! The coarse grid that sprites are drawn on, and its enlargement to the frame.

use super::paint::GlyphColors;
use super::plan::GlyphPlan;
use crate::raster::{Image, Rgba, Size, font};
use crate::spec::Glyph;

pub struct Canvas {
    image: Image,
    /// The width: 8, 12 or 16.
    pub grid: i32,
    /// Equal to `grid`, or up to 1.5 times that in a tall frame.
    pub height: i32,
    scale: u32,
}

impl Canvas {
    /// The grid that fills most of `size` at a whole-number scale.
    pub fn for_sprite(size: Size) -> Self {
        let side = size.w.min(size.h).max(8);
        let grids: &[u32] = if side < 12 { &[8] } else { &[12, 16] };
        let grid = grids.iter().copied().max_by_key(|grid| side / grid * grid).unwrap_or(8);
        let scale = side / grid;
        let height = (size.h / scale).clamp(grid, grid * 3 / 2);
        Self { image: Image::new(Size::new(grid, height)), grid: grid as i32, height: height as i32, scale }
    }

    /// The one of three values that is meant for this grid.
    pub fn pick<T>(&self, for_8: T, for_12: T, for_16: T) -> T {
        match self.grid {
            8 => for_8,
            12 => for_12,
            _ => for_16,
        }
    }

    // A negative coordinate wraps to one far outside the image, where it reads as clear and is not written.
    pub fn get(&self, x: i32, y: i32) -> Rgba {
        self.image.get(x as u32, y as u32)
    }

    pub fn set(&mut self, x: i32, y: i32, color: Rgba) {
        self.image.set(x as u32, y as u32, color);
    }

    pub fn fill(&mut self, x: i32, y: i32, w: i32, h: i32, color: Rgba) {
        for y in y..y + h {
            for x in x..x + w {
                self.set(x, y, color);
            }
        }
    }

    /// A rectangle without its corner pixels.
    pub fn fill_rounded(&mut self, x: i32, y: i32, w: i32, h: i32, color: Rgba) {
        self.fill(x + 1, y, w - 2, h, color);
        self.fill(x, y + 1, w, h - 2, color);
    }

    /// Paints the pixels for which `color` gives a colour. It gets a pixel's centre, in half pixels from the middle.
    pub fn shade(&mut self, color: impl Fn(i32, i32) -> Option<Rgba>) {
        for y in 0..self.height {
            for x in 0..self.grid {
                if let Some(color) = color(2 * x + 1 - self.grid, 2 * y + 1 - self.height) {
                    self.set(x, y, color);
                }
            }
        }
    }

    /// Surrounds what is drawn, except on the smallest grid, which has no space.
    pub fn outline(&mut self, color: Rgba) {
        if self.grid == 8 {
            return;
        }
        self.image = Image::from_fn(self.image.size(), |x, y| {
            let (x, y) = (x as i32, y as i32);
            let touches =
                || [(1, 0), (-1, 0), (0, 1), (0, -1)].iter().any(|(dx, dy)| self.get(x + dx, y + dy).is_visible());
            if !self.get(x, y).is_visible() && touches() { color } else { self.get(x, y) }
        });
    }

    pub fn mirror(&mut self) {
        for y in 0..self.height {
            self.image.row_mut(y as u32).reverse();
        }
    }

    pub fn write(&mut self, text: &str, x: i32, y: i32, color: Rgba) {
        font::draw(&mut self.image, text, x.into(), y.into(), color, 1);
    }

    /// Adds what the drawing itself cannot show: an action or a number, and the place in a long cycle.
    pub fn annotate(&mut self, plan: &GlyphPlan<'_>, paint: &GlyphColors) {
        let walks = matches!(plan.glyph, Glyph::Figure | Glyph::Bug);
        let tag = match (&plan.name.action, plan.name.number) {
            (Some(action), _) => action[..1].to_uppercase(),
            (_, Some(number)) if !walks && plan.cycle.is_none() => (number % 100).to_string(),
            _ => String::new(),
        };
        if !tag.is_empty() && self.grid > 8 {
            let y = self.height - font::HEIGHT as i32;
            self.fill(0, y, font::measure(&tag, 1).w as i32 + 1, font::HEIGHT as i32, paint.black);
            self.write(&tag, 0, y + 1, paint.white);
        }
        let poses = if walks { 8 } else { 4 };
        if let Some((index, count)) = plan.cycle.filter(|&(_, count)| count > poses) {
            let x = index * self.grid as usize / count;
            self.set(x as i32, self.height - 1, paint.white);
        }
    }

    /// The drawing in the middle of a frame, or shrunk into one that is under 8 px.
    pub fn enlarged(self, size: Size) -> Image {
        let from = self.image.size();
        if from == size {
            return self.image;
        }
        let shown = Size::new((from.w * self.scale).min(size.w), (from.h * self.scale).min(size.h));
        let sample = |at: u32, from: u32, to: u32| (2 * at + 1) * from / (2 * to);
        let sprite =
            Image::from_fn(shown, |x, y| self.image.get(sample(x, from.w, shown.w), sample(y, from.h, shown.h)));
        let mut frame = Image::new(size);
        frame.paste(&sprite, ((size.w - shown.w) / 2).into(), ((size.h - shown.h) / 2).into());
        frame
    }
}
