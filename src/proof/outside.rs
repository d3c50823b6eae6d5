//! What an old image shows outside its frames.

use crate::atlas::Atlas;
use crate::raster::{Image, Rect, Size};

/// Packers repeat a frame's edge for a pixel or two. A wider band is taken for art.
const MOST_EXTRUSION: u32 = 8;

/// How many visible pixels are in no frame and in no frame's extrusion, and the first of them.
pub(super) fn stray_pixels(atlas: &Atlas, page: usize, image: &Image) -> Option<(usize, [u32; 2])> {
    let frames = Coverage::of(atlas, page, image);
    let mut covered = frames.is_in_frame.clone();
    for rect in rects(atlas, page) {
        for (x, y) in (1..=frames.extrusion_of(rect)).flat_map(|by| ring(rect, by, image.size())) {
            covered[frames.index(x, y)] = true;
        }
    }
    let mut strays = (0..covered.len()).filter(|&index| !covered[index] && image.pixels()[index].is_visible());
    let first = strays.next()?;
    let width = image.size().w as usize;
    Some((1 + strays.count(), [(first % width) as u32, (first / width) as u32]))
}

/// How far the edges of the page's frames are repeated around them.
pub fn extrusion(atlas: &Atlas, page: usize, image: &Image) -> u32 {
    let frames = Coverage::of(atlas, page, image);
    rects(atlas, page).map(|rect| frames.extrusion_of(rect)).max().unwrap_or(0)
}

struct Coverage<'a> {
    image: &'a Image,
    /// For each pixel.
    is_in_frame: Vec<bool>,
}

impl<'a> Coverage<'a> {
    fn of(atlas: &Atlas, page: usize, image: &'a Image) -> Self {
        let mut coverage = Self { image, is_in_frame: vec![false; image.pixels().len()] };
        for frame in atlas.frames.values().filter(|frame| frame.page == page && frame.rect.is_inside(image.size())) {
            let rect = frame.rect;
            let mask = frame.polygon.as_ref().map(|polygon| polygon.mask(rect));
            for y in 0..rect.h {
                for x in 0..rect.w {
                    let index = coverage.index(rect.x + x, rect.y + y);
                    coverage.is_in_frame[index] |= mask.as_ref().is_none_or(|mask| mask[(y * rect.w + x) as usize]);
                }
            }
        }
        coverage
    }

    fn index(&self, x: u32, y: u32) -> usize {
        y as usize * self.image.size().w as usize + x as usize
    }

    /// How many rings around `rect` repeat its edge on every side, and show something. Some tools leave corners clear.
    fn extrusion_of(&self, rect: Rect) -> u32 {
        let is_extrusion = |by: u32| {
            let mut is_visible = false;
            for (x, y) in ring(rect, by, self.image.size()) {
                let edge_x = x.clamp(rect.x, rect.right() - 1);
                let edge_y = y.clamp(rect.y, rect.bottom() - 1);
                let color = self.image.get(x, y);
                let is_clear_corner = edge_x != x && edge_y != y && !color.is_visible();
                let is_repeated = color == self.image.get(edge_x, edge_y) && !self.is_in_frame[self.index(x, y)];
                if !is_repeated && !is_clear_corner {
                    return false;
                }
                is_visible |= color.is_visible();
            }
            is_visible
        };
        (1..=MOST_EXTRUSION).take_while(|&by| is_extrusion(by)).count() as u32
    }
}

fn rects(atlas: &Atlas, page: usize) -> impl Iterator<Item = Rect> {
    let frames = atlas.frames.values().filter(move |frame| frame.page == page && frame.polygon.is_none());
    frames.map(|frame| frame.rect).filter(|rect| rect.size().area() > 0)
}

/// The pixels of an image that are exactly this far outside `rect`.
fn ring(rect: Rect, by: u32, image: Size) -> impl Iterator<Item = (u32, u32)> {
    let [left, top] = [rect.x, rect.y].map(|start| i64::from(start) - i64::from(by));
    let [right, bottom] = [rect.right(), rect.bottom()].map(|end| i64::from(end + by) - 1);
    let across = (left..=right).flat_map(move |x| [(x, top), (x, bottom)]);
    let down = (top + 1..bottom).flat_map(move |y| [(left, y), (right, y)]);
    let inside = across.chain(down).filter_map(|(x, y)| Some((u32::try_from(x).ok()?, u32::try_from(y).ok()?)));
    inside.filter(move |&(x, y)| x < image.w && y < image.h)
}
