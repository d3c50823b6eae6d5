//! One frame as a packer stored it, and how to make it whole and upright again.

use anyhow::Result;

use crate::diagnostic::Span;
use crate::raster::{Image, Orientation, Rect, Size};

#[derive(Debug)]
pub struct ImportedFrame {
    pub name: String,
    pub span: Span,
    /// What it covers on the sheet. Empty if it was trimmed away.
    pub stored: Rect,
    /// The turn that makes what is stored upright.
    pub righting: Orientation,
    /// From the whole frame's top left corner to that of the upright patch.
    pub offset: [i32; 2],
    /// Of the whole frame.
    pub size: Size,
    /// Whether the atlas gave any of these numbers with a fraction.
    pub is_rounded: bool,
}

impl ImportedFrame {
    /// The name without the extension of the image file that the frame was packed from.
    pub fn stem_of(name: &str) -> &str {
        const EXTENSIONS: [&str; 12] =
            ["png", "ase", "aseprite", "gif", "webp", "jpg", "jpeg", "bmp", "tga", "tif", "tiff", "psd"];
        let is_image = |extension: &str| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        name.rsplit_once('.').filter(|parts| is_image(parts.1)).map_or(name, |parts| parts.0)
    }

    /// Whether part of the patch lies outside the whole frame.
    pub fn overhangs(&self) -> bool {
        let (patch, [x, y]) = (self.righting.size(self.stored.size()), self.offset);
        patch.area() > 0 && (x < 0 || y < 0 || !patch.at(x.unsigned_abs(), y.unsigned_abs()).is_inside(self.size))
    }

    /// A frame of no size is one clear pixel, the least that a PNG can be.
    pub fn cut_from(&self, sheet: &Image) -> Result<Image> {
        if self.size.area() == 0 {
            return Ok(Image::new(Size::square(1)));
        }
        let mut whole = Image::try_new(self.size)?;
        let (Rect { x, y, .. }, patch) = (self.stored, self.righting.size(self.stored.size()));
        for (column, row) in (0..patch.h).flat_map(|row| (0..patch.w).map(move |column| (column, row))) {
            let [across, down] = self.righting.origin(self.stored.size(), column, row);
            if let Some((left, top)) =
                column.checked_add_signed(self.offset[0]).zip(row.checked_add_signed(self.offset[1]))
            {
                whole.set(left, top, sheet.get(x + across, y + down));
            }
        }
        Ok(whole)
    }
}
