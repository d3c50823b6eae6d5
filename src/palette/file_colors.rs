//! The colours of a palette file, as a ramp. Some files do not say how long their ramp is.

use indexmap::IndexSet;

use super::MOST_ENTRIES;
use crate::codec::swatches::Swatches;
use crate::raster::{Image, Rgba, Size};

/// All opaque. Invisible colours are left out.
#[derive(Clone, Debug, Default, Hash)]
pub struct FileColors {
    /// The ramp, where nothing asks for a length.
    pub colors: Vec<Rgba>,
    /// The colours that fill up a table of fixed length. The first few may belong to the ramp, as a real black does.
    padding: Vec<Rgba>,
    /// For an image: its swatches with their repeats, for each size that a swatch may have.
    swatches: Vec<Vec<Rgba>>,
}

impl FileColors {
    pub(super) fn of_list(list: &Swatches) -> Self {
        let mut colors = visible(&list.colors);
        let repeats = colors.iter().rev().take_while(|&color| Some(color) == colors.last()).count();
        let length = if list.may_be_padded && repeats > 1 { (colors.len() - repeats).max(1) } else { colors.len() };
        let padding = colors.split_off(length);
        Self { colors, padding, swatches: Vec::new() }
    }

    pub(super) fn of_image(image: &Image) -> Self {
        let largest = largest_swatch(image);
        // Two equal squares side by side look like one wide swatch.
        let square = Size::square(common_divisor(largest.w, largest.h));
        let swatches = [largest, square].into_iter().filter_map(|size| swatches(image, size));
        Self {
            colors: Vec::from_iter(IndexSet::<Rgba>::from_iter(visible(&image.colors()))),
            padding: Vec::new(),
            swatches: swatches.map(|all| visible(&all)).collect(),
        }
    }

    /// The ramp of this length if the file can be read so, and otherwise [`FileColors::colors`].
    pub fn fitted(&self, length: usize) -> Vec<Rgba> {
        if let Some(more) = length.checked_sub(self.colors.len()).and_then(|more| self.padding.get(..more)) {
            return [&self.colors, more].concat();
        }
        self.swatches.iter().find(|all| all.len() == length).unwrap_or(&self.colors).clone()
    }

    /// The ramp with every repeat that it seems to have.
    pub fn length_with_repeats(&self) -> usize {
        self.swatches.first().unwrap_or(&self.colors).len()
    }
}

/// Each swatch of an even grid. If there are too many for a table, the image is a picture: then each of its colours.
pub(super) fn table_of(image: &Image) -> Vec<Rgba> {
    swatches(image, largest_swatch(image)).unwrap_or_else(|| image.colors())
}

fn visible(colors: &[Rgba]) -> Vec<Rgba> {
    colors.iter().filter(|color| color.is_visible()).map(|color| color.opaque()).collect()
}

/// The largest size that cuts the image into pieces of one colour each.
fn largest_swatch(image: &Image) -> Size {
    let mut swatch = image.size();
    for y in 0..image.size().h {
        let row = image.row(y);
        if y > 0 && row != image.row(y - 1) {
            swatch.h = common_divisor(swatch.h, y);
        }
        for x in (1..image.size().w).filter(|&x| row[x as usize] != row[x as usize - 1]) {
            swatch.w = common_divisor(swatch.w, x);
        }
    }
    swatch
}

/// `None` if there are more than a table holds.
fn swatches(image: &Image, swatch: Size) -> Option<Vec<Rgba>> {
    let columns = image.size().w / swatch.w;
    let count = columns * (image.size().h / swatch.h);
    let color = |index| image.get(index % columns * swatch.w, index / columns * swatch.h);
    (count as usize <= MOST_ENTRIES).then(|| (0..count).map(color).collect())
}

/// The greatest one.
fn common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: Rgba = Rgba::hex(0xff0000);
    const BLUE: Rgba = Rgba::hex(0x0000ff);
    const BLACK: Rgba = Rgba::hex(0);

    #[test]
    fn padding_counts_only_where_the_ramp_needs_it() {
        let colors = [vec![RED, BLUE], vec![BLACK; 254]].concat();
        let file = FileColors::of_list(&Swatches { colors, clear_index: None, may_be_padded: true });
        assert_eq!(file.colors, [RED, BLUE]);
        assert_eq!(file.fitted(3), [RED, BLUE, BLACK]);
        assert_eq!([file.fitted(1).len(), file.fitted(256).len(), file.fitted(257).len()], [2, 256, 2]);
    }

    #[test]
    fn equal_swatches_count_only_where_the_ramp_needs_them() {
        let strip = |colors: &[Rgba]| {
            FileColors::of_image(&Image::from_fn(Size::new(4 * colors.len() as u32, 4), |x, _| colors[x as usize / 4]))
        };
        assert_eq!(strip(&[RED, BLUE, RED]).fitted(2), [RED, BLUE]);
        assert_eq!(strip(&[RED, BLUE, RED]).fitted(3), [RED, BLUE, RED]);
        assert_eq!(strip(&[RED, RED, BLUE, BLUE]).fitted(4), [RED, RED, BLUE, BLUE]);
        assert_eq!(strip(&[RED, BLUE]).fitted(4), [RED, BLUE]);
    }
}
