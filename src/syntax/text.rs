//! Reads text as editors save it: UTF-8, or UTF-16 with a byte-order mark, and any line ends.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

pub use crate::codec::signature::is_lfs_pointer;
pub use crate::diagnostic::LFS_HELP;
use crate::diagnostic::{Code, Diagnostic, SourceText, words};

/// Takes the place of bytes that cannot be decoded.
pub const LOST: char = char::REPLACEMENT_CHARACTER;

pub const SAVE_AS_UTF8: &str = "save it as UTF-8 text, not as ANSI or Latin-1";

/// Gives the offset of the first [`LOST`] that changes what a text says. One in a comment does not.
pub type FindLoss = fn(&str) -> Option<usize>;

pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Arc<SourceText>, Diagnostic> {
    from_bytes_with(path, bytes, |text| text.find(LOST))
}

pub fn from_bytes_with(path: &Path, bytes: &[u8], find_loss: FindLoss) -> Result<Arc<SourceText>, Diagnostic> {
    decode_with(bytes, find_loss).map(|text| SourceText::new(path, text)).map_err(|cause| {
        let help = if is_lfs_pointer(bytes) { LFS_HELP } else { SAVE_AS_UTF8 };
        Diagnostic::error(Code::Encoding, format!("cannot read {}: {cause}", words::path(path)))
            .in_file(path)
            .with_help(help)
    })
}

/// The text, with every line ending in `\n`. Binary data is an error.
pub fn decode(bytes: &[u8]) -> Result<String> {
    decode_with(bytes, |text| text.find(LOST))
}

pub fn decode_with(bytes: &[u8], find_loss: FindLoss) -> Result<String> {
    ensure!(!is_lfs_pointer(bytes), "it is a Git LFS pointer, not the file itself");
    let (text, encoding, has_losses) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!text.contains('\0'), "it is a binary file, or UTF-32, or UTF-16 with no byte-order mark");
    // A tool may have put its mark in front of the one that the file had.
    let text = with_plain_line_ends(text.trim_start_matches('\u{feff}'));
    if has_losses && let Some(loss) = find_loss(&text) {
        bail!("line {} is not {}", text[..loss].split('\n').count(), encoding.name());
    }
    Ok(text)
}

pub fn with_plain_line_ends(text: &str) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 = |unit: fn(u16) -> [u8; 2]| "\u{feff}é\r\nb\rc".encode_utf16().flat_map(unit).collect::<Vec<u8>>();
        for bytes in ["é\nb\nc".into(), "\u{feff}é\r\nb\r\nc".into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
        {
            assert_eq!(decode(&bytes).unwrap(), "é\nb\nc");
        }
    }

    #[test]
    fn other_encodings_are_named() {
        let cause = |bytes: &[u8]| decode(bytes).unwrap_err().to_string();
        assert!(cause(b"{\n\xe9").contains("line 2 is not UTF-8"));
        assert!(cause(b"{\0}\0").contains("UTF-16"));
        assert!(cause(b"RIFF\0\0").contains("binary"));
        assert!(cause(b"\xff\xfe\0\0{\0\0\0").contains("UTF-32"));
        assert_eq!(cause(b"\xff\xfea\0\r\0b"), "line 2 is not UTF-16LE");
        assert_eq!(decode("\u{fffd}".as_bytes()).unwrap(), "\u{fffd}");
    }
}
