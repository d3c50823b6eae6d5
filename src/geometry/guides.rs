//! The ring of guides around a `.9` image, as Android and libGDX draw it.
//!
//! The ring is one pixel wide. Black runs on its top and left mark what stretches. Those on its bottom and right
//! mark the content.

use super::Borders;
use crate::raster::{Image, Rgba, Size};

const BLACK: Rgba = Rgba::hex(0);

/// What a ring says of the art inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guides {
    pub nine_slice: Borders,
    /// Only if the ring marks it, and differently.
    pub content: Option<Borders>,
}

/// `panel` for `panel.9`, and `panel.png` for `panel.9.png`. `None` for any other name.
pub fn without_suffix(name: &str) -> Option<String> {
    let (stem, extension) = match name.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("png") => name.split_at(stem.len()),
        _ => (name, ""),
    };
    let bare = stem.strip_suffix(".9").filter(|bare| !bare.is_empty() && !bare.ends_with('/'))?;
    Some(format!("{bare}{extension}"))
}

impl Guides {
    /// The error says what is wrong with the ring.
    pub fn read(image: &Image) -> Result<Self, String> {
        let Size { w, h } = image.size();
        if w < 3 || h < 3 {
            return Err(format!("it is {}, which leaves nothing inside a ring", image.size()));
        }
        if let Some((x, y)) =
            [(0, 0), (w - 1, 0), (0, h - 1), (w - 1, h - 1)].into_iter().find(|&(x, y)| image.get(x, y).is_visible())
        {
            return Err(format!("its corner at ({x}, {y}) is not clear"));
        }
        let nine_slice = Borders { across: run(image, w, |x| (x, 0))?, down: run(image, h, |y| (0, y))? };
        let content = Borders { across: run(image, w, |x| (x, h - 1))?, down: run(image, h, |y| (w - 1, y))? };
        let unmarked = Borders { across: None, down: None };
        if nine_slice == unmarked {
            return Err("it has no black mark on its top or left side".to_owned());
        }
        Ok(Self { nine_slice, content: (content != unmarked && content != nine_slice).then_some(content) })
    }

    /// `art` inside a ring. A mark needs a pixel, so an axis whose borders meet is left unmarked.
    pub fn draw_around(self, art: &Image) -> Image {
        let Size { w, h } = art.size();
        let mut image = Image::new(Size::new(w + 2, h + 2));
        image.paste(art, 1, 1);
        for (borders, row, column) in [(Some(self.nine_slice), 0, 0), (self.content, h + 1, w + 1)] {
            let Some(Borders { across, down }) = borders else { continue };
            if let Some([left, right]) = across {
                image.fill(Size::new(w.saturating_sub(left + right), 1).at(1 + left, row), BLACK);
            }
            if let Some([top, bottom]) = down {
                image.fill(Size::new(1, h.saturating_sub(top + bottom)).at(column, 1 + top), BLACK);
            }
        }
        image
    }
}

/// The borders before and after the black run on one side of the ring. `pixel` gives each place along that side.
fn run(image: &Image, length: u32, pixel: impl Fn(u32) -> (u32, u32)) -> Result<Option<[u32; 2]>, String> {
    let mut found: Option<[u32; 2]> = None;
    for place in 1..length - 1 {
        let (x, y) = pixel(place);
        let color = image.get(x, y);
        if !color.is_visible() {
            continue;
        }
        if color != BLACK {
            return Err(format!("its pixel at ({x}, {y}) is {color}, not clear or black"));
        }
        let after = length - 2 - place;
        found = match found {
            None => Some([place - 1, after]),
            Some([before, last_after]) if last_after == after + 1 => Some([before, after]),
            Some(_) => return Err(format!("a second run of black starts at ({x}, {y})")),
        };
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_reads_back_as_it_was_drawn() {
        let art = Image::from_fn(Size::new(8, 6), |_, _| BLACK);
        let (full, across) = (Borders::new([1, 2, 3, 0]), Borders { across: Some([0, 7]), down: None });
        for (nine_slice, content) in [(full, None), (full, Some(across)), (across, Some(full))] {
            let guides = Guides { nine_slice, content };
            assert_eq!(Guides::read(&guides.draw_around(&art)), Ok(guides));
        }
        assert_eq!((across.sides(art.size()), across.content_sides()), ([0, 0, 7, 6], [0, -1, 7, -1]));
    }

    #[test]
    fn a_faulty_ring_is_explained() {
        let ring =
            Guides { nine_slice: Borders::new([1, 1, 5, 1]), content: None }.draw_around(&Image::new(Size::square(8)));
        for (x, y, color, words) in
            [(7, 0, BLACK, "second run"), (9, 4, Rgba::hex(0xff0000), "#ff0000"), (0, 9, BLACK, "corner")]
        {
            let mut image = ring.clone();
            image.set(x, y, color);
            assert!(Guides::read(&image).unwrap_err().contains(words), "{words}");
        }
        assert!(Guides::read(&Image::new(Size::square(8))).unwrap_err().contains("no black mark"));
    }

    #[test]
    fn only_a_last_nine_is_a_suffix() {
        let names = ["a.9", "a.9.png", "a.9.b", "a9", "ui/.9"].map(without_suffix);
        assert_eq!(names, [Some("a".to_owned()), Some("a.png".to_owned()), None, None, None]);
    }
}
