//! The fingerprint that an image, a page or a report carries itself, in a comment that readers ignore.
//!
//! An image's comment ends in a *seal*: a hash of all the bytes before the comment. While the seal is right, the file
//! is just as bakesheet wrote it, and nothing need be decoded to know its fingerprint.

use std::io::{self, Write};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::Fingerprint;
use crate::codec::gif;
use crate::codec::png::banded::{self, EncodedPng};

const WORD: &str = "bakesheet ";
const DIGITS: usize = 16;

pub fn write_png(png: &EncodedPng, fingerprint: Fingerprint, out: &mut dyn Write) -> io::Result<()> {
    let mut seal = Xxh3::new();
    let mut result = Ok(());
    png.emit_body(|bytes| {
        seal.update(bytes);
        if result.is_ok() {
            result = out.write_all(bytes);
        }
    });
    result.and_then(|()| out.write_all(&png_ending(&comment(fingerprint, seal.digest()))))
}

pub fn write_gif(body: &[u8], fingerprint: Fingerprint, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(body)?;
    out.write_all(&gif::ending(&comment(fingerprint, xxh3_64(body))))
}

/// For HTML and Markdown. The comment must follow a line end.
pub fn text_ending(fingerprint: Fingerprint) -> String {
    format!("<!-- {WORD}{fingerprint} -->\n")
}

pub(super) fn png_ending(comment: &str) -> Vec<u8> {
    banded::ending(Some(comment))
}

fn comment(fingerprint: Fingerprint, seal: u64) -> String {
    format!("{WORD}{fingerprint} {seal:016x}")
}

/// The fingerprint that a file claims to have. An editor may have kept the comment, and an optimiser may have moved it.
pub(super) fn find(file: &[u8]) -> Option<Fingerprint> {
    let stamp = file.windows(WORD.len() + DIGITS).rfind(|bytes| bytes.starts_with(WORD.as_bytes()))?;
    Fingerprint::parse(str::from_utf8(&stamp[WORD.len()..]).ok()?)
}

/// `ending` is that of the file's format.
pub(super) fn is_sealed(file: &[u8], stamp: Fingerprint, ending: fn(&str) -> Vec<u8>) -> bool {
    let (body, end) = file.split_at(file.len().saturating_sub(ending(&comment(stamp, 0)).len()));
    end == ending(&comment(stamp, xxh3_64(body)))
}

/// Whether a PNG is just as bakesheet wrote it.
pub fn is_sealed_png(file: &[u8]) -> bool {
    find(file).is_some_and(|stamp| is_sealed(file, stamp, png_ending))
}
