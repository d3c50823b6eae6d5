//! Any kind of image file that can be art.

use std::path::Path;

use anyhow::Result;

use super::decoded::{DecodedImage, Flaw, FullPalette, SparseFrames};
use super::editors::EDITORS;
use super::layered::Document;
use super::layered::stack::Stack;
use super::png::animated;
pub use super::signature::FileKind;
use super::{aseprite, bitmap, gif, jpeg, signature, webp};
use crate::raster::{Image, Size};

/// Of files that differ only in extension, the first kind here is used. The editors' working files come last.
pub const EXTENSIONS: [(&str, FileKind); OWN_EXTENSIONS.len() + EDITORS.len()] = {
    let mut all = [OWN_EXTENSIONS[0]; _];
    let mut rank = 0;
    while rank < all.len() {
        all[rank] = match rank.checked_sub(OWN_EXTENSIONS.len()) {
            Some(index) => (EDITORS[index].extension, FileKind::Editor(index)),
            None => OWN_EXTENSIONS[rank],
        };
        rank += 1;
    }
    all
};

const OWN_EXTENSIONS: [(&str, FileKind); 9] = [
    ("png", FileKind::Png),
    ("aseprite", FileKind::Aseprite),
    ("ase", FileKind::Aseprite),
    ("gif", FileKind::Gif),
    ("webp", FileKind::WebP),
    ("bmp", FileKind::Bmp),
    ("tga", FileKind::Tga),
    ("jpg", FileKind::Jpeg),
    ("jpeg", FileKind::Jpeg),
];

/// The index of the file's extension in [`EXTENSIONS`].
pub fn any_rank_of(path: &Path) -> Option<usize> {
    let extension = path.extension()?;
    EXTENSIONS.iter().position(|(known, _)| extension.eq_ignore_ascii_case(known))
}

/// Whether it is of a kind that is read without being asked for.
pub fn is_image(path: &Path) -> bool {
    file_kind(path).is_some_and(|kind| !kind.is_opt_in())
}

/// Whether it is of an editor whose users keep an export beside it.
pub fn is_working_file(path: &Path) -> bool {
    matches!(file_kind(path), Some(FileKind::Editor(_)))
}

pub fn file_kind(path: &Path) -> Option<FileKind> {
    let (_, kind) = EXTENSIONS[any_rank_of(path)?];
    Some(kind)
}

pub enum Decoded {
    Flat(SparseFrames),
    Layered(Box<Document>),
}

impl FileKind {
    /// Whether it is read only on request. Such files are often sketches and photos, or lie beside their exports.
    pub fn is_opt_in(self) -> bool {
        matches!(self, Self::Bmp | Self::Tga | Self::Jpeg | Self::Editor(_))
    }

    pub fn has_layers(self) -> bool {
        matches!(self, Self::Aseprite | Self::Editor(_))
    }

    /// The canvas and the number of frames, without decoding. An animation needs all its bytes for that.
    pub fn measure(self, bytes: &[u8]) -> Result<(Size, usize)> {
        match self.by_content(bytes) {
            Self::Png => animated::measure(bytes),
            Self::Aseprite => aseprite::measure(bytes),
            Self::Gif => gif::measure(bytes),
            Self::WebP => webp::measure(bytes),
            kind @ (Self::Bmp | Self::Tga) => Ok((bitmap::measure(bytes, kind)?, 1)),
            Self::Jpeg => Ok((jpeg::measure(bytes)?, 1)),
            Self::Editor(index) => read_stack(index, bytes).map(|stack| (stack.canvas, stack.frames)),
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Result<Decoded> {
        match self.by_content(bytes) {
            Self::Png => animated::decode(bytes).map(Decoded::Flat),
            Self::Aseprite => aseprite::read(bytes).map(Box::new).map(Decoded::Layered),
            Self::Gif => gif::decode(bytes).map(Decoded::Flat),
            Self::WebP => webp::decode(bytes).map(Decoded::Flat),
            kind @ (Self::Bmp | Self::Tga) => bitmap::decode(bytes, kind).map(Decoded::Flat),
            Self::Jpeg => jpeg::decode(bytes).map(Decoded::Flat),
            Self::Editor(index) => read_stack(index, bytes)?.into_document().map(Box::new).map(Decoded::Layered),
        }
    }

    /// A flat file's frames, with `palette` in place of its own. `None` if it is not indexed.
    pub fn decode_with_palette(self, bytes: &[u8], palette: &FullPalette) -> Result<Option<SparseFrames>> {
        match self.by_content(bytes) {
            Self::Png => animated::decode_with_palette(bytes, palette),
            Self::Gif => gif::decode_with_palette(bytes, palette).map(Some),
            kind @ (Self::Bmp | Self::Tga) => bitmap::decode_with_palette(bytes, kind, palette),
            Self::Aseprite | Self::WebP | Self::Jpeg | Self::Editor(_) => Ok(None),
        }
    }

    /// Like [`FileKind::decode`], with the visible layers merged, and each frame whole.
    pub fn decode_visible(self, bytes: &[u8]) -> Result<DecodedImage> {
        let frames = match self.decode(bytes)? {
            Decoded::Flat(frames) => frames,
            Decoded::Layered(document) => document.render_visible()?,
        };
        Ok(frames.into_whole())
    }

    /// Browsers show a PNG, a GIF or a WebP under any image's extension.
    fn by_content(self, bytes: &[u8]) -> Self {
        match signature::kind_of(bytes) {
            Some(found @ (Self::Png | Self::Gif | Self::WebP)) if self != Self::Aseprite => found,
            _ => self,
        }
    }
}

fn read_stack(editor: usize, bytes: &[u8]) -> Result<Stack> {
    signature::expect(bytes, FileKind::Editor(editor))?;
    (EDITORS[editor].read)(bytes)
}

/// A flat file as one image, such as an atlas's page. An animation gives its still image or first frame.
pub fn decode_still(bytes: &[u8]) -> Result<(Image, Option<Flaw>)> {
    let SparseFrames { mut frames, metadata } = match signature::kind_of(bytes) {
        Some(FileKind::Gif) => gif::decode(bytes)?,
        Some(FileKind::WebP) => webp::decode(bytes)?,
        Some(FileKind::Bmp) => bitmap::decode(bytes, FileKind::Bmp)?,
        Some(FileKind::Jpeg) => jpeg::decode(bytes)?,
        _ => animated::decode_still(bytes)?,
    };
    Ok((frames.swap_remove(0).into_whole(), metadata.flaw))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GIF: &[u8] = include_bytes!("../../fixtures/blink.gif");
    const PNG: &[u8] = include_bytes!("../../fixtures/blink.png");
    const WEBP: &[u8] = include_bytes!("../../fixtures/blink.webp");
    const SLIME: &[u8] = include_bytes!("../../fixtures/slime.aseprite");
    const BLINKS: [(FileKind, &[u8]); 3] = [(FileKind::Gif, GIF), (FileKind::Png, PNG), (FileKind::WebP, WEBP)];

    fn read(kind: FileKind, bytes: &[u8]) -> Result<SparseFrames> {
        match kind.decode(bytes)? {
            Decoded::Flat(decoded) => Ok(decoded),
            Decoded::Layered(document) => document.render(&vec![true; document.layers.len()]),
        }
    }

    #[test]
    fn one_animation_reads_alike_in_three_formats() {
        let still = crate::codec::png::decode(PNG).unwrap();
        let frames = read(FileKind::Gif, GIF).unwrap().frames;
        assert_eq!(*frames[0].whole(), still);
        assert!(frames[1] != frames[0] && frames[2] != frames[1]);
        for (kind, bytes) in BLINKS {
            assert_eq!(kind.measure(bytes).unwrap(), (Size::square(8), 3));
            let decoded = read(kind, bytes).unwrap();
            assert_eq!(decoded.frames, frames, "{kind:?}");
            assert_eq!(decoded.metadata.durations, [100, 200, 100], "{kind:?}");
            assert!(!decoded.metadata.plays_once, "{kind:?}");
        }
    }

    #[test]
    fn a_file_cut_short_anywhere_is_an_error_or_has_a_flaw_and_whole_frames() {
        for (kind, bytes) in BLINKS.into_iter().chain([(FileKind::Aseprite, SLIME)]) {
            let whole = read(kind, bytes).unwrap();
            assert_eq!(whole.metadata.flaw, None);
            // The last four bytes of a PNG are the checksum of its end mark.
            for length in 0..bytes.len() - if kind == FileKind::Png { 4 } else { 0 } {
                let Ok(decoded) = read(kind, &bytes[..length]) else { continue };
                assert_eq!(decoded.metadata.flaw, Some(Flaw::NoEnd), "{kind:?} cut to {length} bytes");
                // Only a GIF does not state how many frames it has.
                let count = if kind == FileKind::Gif { decoded.frames.len() } else { whole.frames.len() };
                assert_eq!(decoded.frames, whole.frames[..count], "{kind:?} cut to {length} bytes");
            }
        }
    }

    #[test]
    fn a_browsers_formats_are_read_under_each_others_extensions() {
        for (named, _) in BLINKS {
            for (kind, bytes) in BLINKS {
                assert_eq!(named.measure(bytes).unwrap(), (Size::square(8), 3));
                assert_eq!(read(named, bytes).unwrap().frames, read(kind, bytes).unwrap().frames);
            }
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_is_as_large_as_measured() {
        for (kind, bytes) in BLINKS.into_iter().chain([(FileKind::Aseprite, SLIME)]) {
            for at in 0..bytes.len() {
                let mut damaged = bytes.to_vec();
                damaged[at] ^= 1 << (at % 8);
                if let Ok(decoded) = read(kind, &damaged) {
                    assert_eq!(kind.measure(&damaged).unwrap(), (decoded.frames[0].size(), decoded.frames.len()));
                }
            }
        }
    }

    #[test]
    fn a_file_of_another_kind_is_named() {
        let cause = |kind: FileKind, bytes| kind.measure(bytes).unwrap_err().to_string();
        assert_eq!(cause(FileKind::Gif, b"\xff\xd8\xff\xe0"), "it is a JPEG, not a GIF");
        assert_eq!(cause(FileKind::Png, SLIME), "it is an Aseprite file, not a PNG");
        assert_eq!(cause(FileKind::Aseprite, PNG), "it is a PNG, not an Aseprite file");
        assert_eq!(cause(FileKind::WebP, b"version https://git-lfs"), "it is a Git LFS pointer, not the image");
    }
}
