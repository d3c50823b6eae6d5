//! Any kind of image file that can be art.

use std::path::Path;

use anyhow::Result;

pub use super::aseprite::{Document, LayerInfo};
use super::reel::Reel;
use super::{Size, apng, aseprite, gif, webp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Png,
    Aseprite,
    Gif,
    WebP,
}

/// Of files that differ only in extension, the first kind here is used.
pub const EXTENSIONS: [(&str, FileKind); 5] = [
    ("png", FileKind::Png),
    ("aseprite", FileKind::Aseprite),
    ("ase", FileKind::Aseprite),
    ("gif", FileKind::Gif),
    ("webp", FileKind::WebP),
];

/// The index of the file's extension in [`EXTENSIONS`].
pub fn rank_of(path: &Path) -> Option<usize> {
    let extension = path.extension()?;
    EXTENSIONS.iter().position(|known| extension.eq_ignore_ascii_case(known.0))
}

pub enum Decoded {
    Flat(Reel),
    Layered(Document),
}

impl FileKind {
    /// The canvas and the number of frames, from the headers alone. Those lie all through an animated file.
    pub fn measure(self, bytes: &[u8]) -> Result<(Size, usize)> {
        match self {
            Self::Png => apng::measure(bytes),
            Self::Aseprite => aseprite::measure(bytes),
            Self::Gif => gif::measure(bytes),
            Self::WebP => webp::measure(bytes),
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Result<Decoded> {
        match self {
            Self::Png => apng::decode(bytes).map(Decoded::Flat),
            Self::Aseprite => Document::decode(bytes).map(Decoded::Layered),
            Self::Gif => gif::decode(bytes).map(Decoded::Flat),
            Self::WebP => webp::decode(bytes).map(Decoded::Flat),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLINKS: [(FileKind, &[u8]); 3] = [
        (FileKind::Gif, include_bytes!("../../fixtures/images/blink.gif")),
        (FileKind::Png, include_bytes!("../../fixtures/images/blink.png")),
        (FileKind::WebP, include_bytes!("../../fixtures/images/blink.webp")),
    ];
    const SLIME: (FileKind, &[u8]) =
        (FileKind::Aseprite, include_bytes!("../../examples/aseprite/source/slime.aseprite"));

    fn read(kind: FileKind, bytes: &[u8]) -> Result<Reel> {
        match kind.decode(bytes)? {
            Decoded::Flat(reel) => Ok(reel),
            Decoded::Layered(document) => document.render(&vec![true; document.layers.len()]),
        }
    }

    #[test]
    fn one_animation_reads_alike_in_three_formats() {
        let still = super::super::png::decode(BLINKS[1].1).unwrap();
        let frames = read(BLINKS[0].0, BLINKS[0].1).unwrap().frames;
        assert!(frames[0] == still && frames[1] != still && frames[2] != frames[1]);
        for (kind, bytes) in BLINKS {
            assert_eq!(kind.measure(bytes).unwrap(), (Size::square(8), 3));
            let reel = read(kind, bytes).unwrap();
            assert_eq!(reel.frames, frames, "{kind:?}");
            assert_eq!((reel.notes.durations, reel.notes.plays_once), (vec![100, 200, 100], false), "{kind:?}");
        }
    }

    #[test]
    fn a_file_cut_short_anywhere_is_an_error() {
        for (kind, bytes) in BLINKS.into_iter().chain([SLIME]) {
            for length in 0..bytes.len() {
                assert!(read(kind, &bytes[..length]).is_err(), "{kind:?} cut to {length} bytes");
            }
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_is_as_large_as_measured() {
        for (kind, bytes) in BLINKS.into_iter().chain([SLIME]) {
            for at in 0..bytes.len() {
                let mut damaged = bytes.to_vec();
                damaged[at] ^= 1 << (at % 8);
                if let Ok(reel) = read(kind, &damaged) {
                    assert_eq!(kind.measure(&damaged).unwrap(), (reel.frames[0].size(), reel.frames.len()));
                }
            }
        }
    }

    #[test]
    fn a_file_of_another_kind_is_named() {
        let cause = |kind: FileKind, bytes| kind.measure(bytes).unwrap_err().to_string();
        assert_eq!(cause(FileKind::Gif, BLINKS[2].1), "it is a WebP, not a GIF");
        assert_eq!(cause(FileKind::Png, SLIME.1), "it is an Aseprite file, not a PNG");
        assert_eq!(cause(FileKind::Aseprite, BLINKS[1].1), "it is a PNG, not an Aseprite file");
        assert_eq!(cause(FileKind::WebP, b"version https://git-lfs"), "it is a Git LFS pointer, not the image");
    }
}
