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
    /// The error says what is wrong with the ring, or that it has no marks.
    pub fn read(image: &Image) -> Result<Self, String> {
        Self::read_if_marked(image)?.ok_or_else(|| "it has no black mark".to_owned())
    }

    /// As libGDX reads it: only the first opaque run on each side counts. `None` if no side has one.
    pub fn read_if_marked(image: &Image) -> Result<Option<Self>, String> {
        let Size { w, h } = image.size();
        if w < 3 || h < 3 {
            return Err(format!("it is {}, which leaves nothing inside a ring", image.size()));
        }
        let stretch = Borders { across: run(image, w, 0, |x| (x, 0))?, down: run(image, h, 0, |y| (0, y))? };
        let content = Borders { across: run(image, w, 1, |x| (x, h - 1))?, down: run(image, h, 1, |y| (w - 1, y))? };
        let unmarked = Borders { across: None, down: None };
        if stretch == unmarked && content == unmarked {
            return Ok(None);
        }
        let nine_slice = if stretch == unmarked { Borders::new([0; 4]) } else { stretch };
        Ok(Some(Self { nine_slice, content: (content != unmarked && content != stretch).then_some(content) }))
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

/// The borders before and after the first opaque run on one side of the ring. `pixel` gives each place along that side.
/// libGDX lets the first `unchecked` pixels of the run have any colour.
fn run(
    image: &Image,
    length: u32,
    unchecked: u32,
    pixel: impl Fn(u32) -> (u32, u32),
) -> Result<Option<[u32; 2]>, String> {
    let color_at = |place: u32| {
        let (x, y) = pixel(place);
        image.get(x, y)
    };
    let corner = length - 1;
    let Some(start) = (1..corner).find(|&place| color_at(place).alpha() == 255) else { return Ok(None) };
    let end = (start..corner).find(|&place| !color_at(place).is_visible()).unwrap_or(corner);
    // A run of another colour is the edge of a drawing that has no ring.
    if let Some(place) = (start + unchecked..end).find(|&place| color_at(place) != BLACK) {
        let (x, y) = pixel(place);
        return Err(format!("its pixel at ({x}, {y}) is {}, in a mark that must be black", color_at(place)));
    }
    Ok(Some([start - 1, corner - end]))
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
    fn only_the_first_opaque_run_of_a_side_counts() {
        let guides = Guides { nine_slice: Borders::new([2, 1, 4, 1]), content: None };
        let with = |x, y, color| {
            let mut image = guides.draw_around(&Image::new(Size::square(8)));
            image.set(x, y, color);
            Guides::read(&image)
        };
        let red = Rgba::hex(0xff0000);
        let faint = BLACK.with_alpha(9);
        for (x, y, color) in [(7, 0, BLACK), (7, 0, red), (2, 0, faint), (9, 4, faint), (0, 9, BLACK), (0, 0, red)] {
            assert_eq!(with(x, y, color), Ok(guides), "({x}, {y})");
        }
        assert!(with(5, 0, red).unwrap_err().contains("(5, 0) is #ff0000"));
    }

    #[test]
    fn a_ring_may_mark_only_the_content_or_nothing() {
        let mut image = Image::new(Size::square(8));
        assert_eq!(Guides::read_if_marked(&image), Ok(None));
        image.set(2, 7, BLACK);
        let content = Some(Borders { across: Some([1, 4]), down: None });
        assert_eq!(Guides::read(&image), Ok(Guides { nine_slice: Borders::new([0; 4]), content }));
    }

    #[test]
    fn only_a_last_nine_is_a_suffix() {
        let names = ["a.9", "a.9.png", "a.9.b", "a9", "ui/.9"].map(without_suffix);
        assert_eq!(names, [Some("a".to_owned()), Some("a.png".to_owned()), None, None, None]);
    }
}
