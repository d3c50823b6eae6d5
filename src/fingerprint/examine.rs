//! Finds the fingerprint of a file that exists.

use super::{Fingerprint, stamp};
use crate::codec::decoded::{DecodedImage, Flaw};
use crate::codec::file::FileKind;
use crate::codec::{gif, png, signature};
use crate::syntax::text;

/// The bytes of a PNG up to the end of its size.
const PNG_HEADER_BYTES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Examined {
    Empty,
    LfsPointer,
    /// An image that is cut short or damaged, so that no program can show it.
    Torn,
    /// Of a kind that bakesheet never writes.
    Other,
    Readable(ReadableFile),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReadableFile {
    pub format: Format,
    pub fingerprint: Fingerprint,
    /// The fingerprint that it carries.
    pub stamp: Option<Fingerprint>,
    /// It is an image, and has the very bytes that bakesheet wrote.
    pub is_sealed: bool,
    /// It has a fault that a browser forgives, but a game may not.
    pub is_flawed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Gif,
    Text,
}

impl Examined {
    /// Whether the file carries its own fingerprint. If so, bakesheet wrote it, and nobody has changed it.
    pub fn vouches_for_itself(self) -> bool {
        matches!(self, Self::Readable(file) if file.stamp == Some(file.fingerprint))
    }
}

pub fn examine(bytes: &[u8]) -> Examined {
    // A merge may have put conflict markers around a pointer.
    if bytes.len() < 1024 && bytes.split(|&byte| byte == b'\n').any(text::is_lfs_pointer) {
        return Examined::LfsPointer;
    }
    match signature::kind_of(bytes) {
        Some(FileKind::Png) => examine_image(bytes, Format::Png),
        Some(FileKind::Gif) => examine_image(bytes, Format::Gif),
        _ if let Ok(text) = text::decode(bytes) => examine_text(&text),
        // A power cut can leave a file's length, but not its bytes.
        _ if png::SIGNATURE.starts_with(bytes) || bytes.iter().all(|&byte| byte == 0) => Examined::Torn,
        _ => Examined::Other,
    }
}

fn examine_text(text: &str) -> Examined {
    if text.is_empty() {
        return Examined::Empty;
    }
    let stamp = text.rfind("<!--").and_then(|comment| stamp::find(&text.as_bytes()[comment..]));
    let body = stamp.and_then(|stamp| text.strip_suffix(&stamp::text_ending(stamp)));
    let fingerprint = Fingerprint::of_text(body.unwrap_or(text));
    Examined::Readable(ReadableFile { format: Format::Text, fingerprint, stamp, is_sealed: false, is_flawed: false })
}

fn examine_image(bytes: &[u8], format: Format) -> Examined {
    let is_png = format == Format::Png;
    let stamp = stamp::find(bytes);
    let readable = |fingerprint, is_sealed, is_flawed| {
        Examined::Readable(ReadableFile { format, fingerprint, stamp, is_sealed, is_flawed })
    };
    if let Some(stamp) = stamp
        && stamp::is_sealed(bytes, stamp, if is_png { stamp::png_ending } else { gif::ending })
    {
        return readable(stamp, true, false);
    }
    if is_png && png::size(bytes).is_err() && bytes.len() >= PNG_HEADER_BYTES {
        // It may be sound, and only past our limits.
        return Examined::Other;
    }
    if FileKind::Png.measure(bytes).is_ok_and(|(_, frames)| frames == 1)
        && let Ok(image) = png::decode(bytes)
    {
        return readable(Fingerprint::of_image(&image), false, false);
    }
    match FileKind::Png.decode_visible(bytes) {
        // A GIF does not say how many frames it has lost.
        Ok(image) if is_png || image.metadata.flaw != Some(Flaw::NoEnd) => readable(of_decoded(&image), false, is_png),
        _ => Examined::Torn,
    }
}

fn of_decoded(DecodedImage { frames, metadata }: &DecodedImage) -> Fingerprint {
    if metadata.durations.is_empty() {
        return Fingerprint::of_image(&frames[0]);
    }
    let steps = frames.iter().map(Fingerprint::of_image).zip(metadata.durations.iter().copied());
    Fingerprint::of_animation(steps, !metadata.plays_once)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::png::banded::{EncodedPng, encode};
    use crate::raster::{Image, Rgba, Size};

    fn drawing(seed: u32) -> Image {
        Image::from_fn(Size::new(9, 5), |x, y| Rgba::hex(seed + x * 977 + y * 31))
    }

    fn stamped(image: &Image, fingerprint: Fingerprint) -> Vec<u8> {
        let mut file = Vec::new();
        stamp::write_png(&EncodedPng::of(image), fingerprint, &mut file).unwrap();
        file
    }

    #[test]
    fn an_image_vouches_for_itself_until_its_pixels_change() {
        let file = stamped(&drawing(1), Fingerprint::of_image(&drawing(1)));
        assert!(matches!(examine(&file), Examined::Readable(ReadableFile { is_sealed: true, .. })));
        assert_eq!(png::decode(&file).unwrap(), drawing(1));

        // As a program saves it that keeps the comment.
        let ending = &file[encode(&drawing(1)).len() - 12..];
        let saved_again = |image| {
            let plain = EncodedPng::of_loose(&image).to_vec();
            examine(&[&plain[..plain.len() - 12], ending].concat())
        };
        assert!(saved_again(drawing(1)).vouches_for_itself());
        assert!(!saved_again(drawing(2)).vouches_for_itself());
        assert!(!examine(&encode(&drawing(1))).vouches_for_itself());
    }

    #[test]
    fn an_image_that_is_cut_short_is_torn_or_has_all_its_pixels() {
        let fingerprint = Fingerprint::of_image(&drawing(1));
        let file = stamped(&drawing(1), fingerprint);
        for length in 1..file.len() {
            match examine(&file[..length]) {
                Examined::Readable(found) => assert!(found.is_flawed && found.fingerprint == fingerprint, "{length}"),
                found => assert_eq!(found, Examined::Torn, "{length}"),
            }
        }
    }

    #[test]
    fn a_page_vouches_for_itself_until_its_text_changes() {
        let page = format!("<p>a</p>\n{}", stamp::text_ending(Fingerprint::of_text("<p>a</p>\n")));
        let vouches = |text: &str| examine(text.as_bytes()).vouches_for_itself();
        assert!(vouches(&page) && vouches(&page.replace('\n', "\r\n")));
        assert!(!vouches(&page.replace(">a<", ">b<")) && !vouches(&format!("{page}my notes\n")));
    }
}
