//! Reads text as editors save it: UTF-8, or UTF-16 with a byte-order mark, and any line ends.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

pub use crate::codec::signature::is_lfs_pointer;
pub use crate::diagnostic::LFS_HELP;
use crate::diagnostic::{Code, Diagnostic, SourceText, words};

pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Arc<SourceText>, Diagnostic> {
    decode(bytes).map(|text| SourceText::new(path, text)).map_err(|cause| {
        let help = if is_lfs_pointer(bytes) { LFS_HELP } else { "save it as UTF-8 text" };
        Diagnostic::error(Code::Encoding, format!("cannot read {}: {cause}", words::path(path)))
            .in_file(path)
            .with_help(help)
    })
}

/// The text, with every line ending in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String> {
    ensure!(!is_lfs_pointer(bytes), "it is a Git LFS pointer, not the file itself");
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => bail!("it is UTF-32"),
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes)?,
        [1..=0x7f, 0, 1..=0x7f, 0, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => {
            bail!("it is UTF-16 with no byte-order mark")
        }
        _ if bytes.contains(&0) => bail!("it is a binary file, not text"),
        _ => from_utf8(bytes)?,
    };
    Ok(with_plain_line_ends(text.trim_start_matches('\u{feff}')))
}

pub fn with_plain_line_ends(text: &str) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}

fn from_utf8(bytes: &[u8]) -> Result<String> {
    str::from_utf8(bytes).map(str::to_owned).or_else(|error| {
        let (before, wrong) = bytes.split_at(error.valid_up_to());
        let line = before.split(|&byte| byte == b'\n').count();
        bail!("line {line} is not UTF-8 (byte 0x{:02x}), so it was probably saved as ANSI or Latin-1", wrong[0])
    })
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, rest) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect::<Result<String, _>>();
    text.ok().filter(|_| rest.is_empty()).context("it is marked as UTF-16, but is not valid UTF-16")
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
    }
}
