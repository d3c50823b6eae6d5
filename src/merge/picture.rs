//! Draws the three versions of each piece that is in conflict.

use super::Versions;
use crate::raster::blend::over;
use crate::raster::{Image, Rgba, Size, font};

/// A picture shows no more than these.
pub const MOST_ROWS: usize = 12;
const BACKGROUND: Rgba = Rgba::hex(0x14161c);
const TEXT: Rgba = Rgba::hex(0xeef0f5);
const CHECKER: [Rgba; 2] = [Rgba::hex(0xa9bcd0), Rgba::hex(0x98adc4)];
const TEXT_SCALE: u32 = 2;
const LINE: u32 = (font::HEIGHT + 4) * TEXT_SCALE;
const GAP: u32 = 16;
/// Art is enlarged up to the first side, and reduced beyond the second.
const PANEL_SIDES: [u32; 2] = [192, 1024];

/// Each row is a piece's name, and its pixels.
pub fn draw(rows: &[(String, Versions<Image>)]) -> Image {
    let mut canvas = Size::square(1);
    let mut name_width = 0;
    for (name, images) in rows {
        canvas = canvas.covering(images.base.size()).covering(images.ours.size()).covering(images.theirs.size());
        name_width = name_width.max(font::measure(name, TEXT_SCALE).w);
    }
    let side = canvas.w.max(canvas.h);
    let enlarge = (PANEL_SIDES[0] / side).max(1);
    let reduce = side.div_ceil(PANEL_SIDES[1]);
    let zoomed = |length: u32| (length * enlarge).div_ceil(reduce);
    let column = zoomed(canvas.w).max(font::measure("theirs", TEXT_SCALE).w) + GAP;
    let row = 2 * LINE + zoomed(canvas.h) + GAP;

    let size = Size::new(GAP + (3 * column).max(name_width + GAP), GAP + row * rows.len() as u32);
    let mut picture = Image::from_fn(size, |_, _| BACKGROUND);
    for (top, (name, images)) in (GAP..).step_by(row as usize).zip(rows) {
        font::draw(&mut picture, name, GAP.into(), top.into(), TEXT, TEXT_SCALE);
        let panels = [("base", &images.base), ("ours", &images.ours), ("theirs", &images.theirs)];
        for (left, (label, art)) in (GAP..).step_by(column as usize).zip(panels) {
            font::draw(&mut picture, label, left.into(), (top + LINE).into(), CHECKER[0], TEXT_SCALE);
            let panel = Image::from_fn(Size::new(zoomed(art.size().w), zoomed(art.size().h)), |x, y| {
                over(art.get(x * reduce / enlarge, y * reduce / enlarge), CHECKER[((x / 8 + y / 8) % 2) as usize])
            });
            picture.paste(&panel, left.into(), (top + 2 * LINE).into());
        }
    }
    picture
}
