//! Reads the working files of other editors than Aseprite. Each reader describes its file as a [`Stack`].
//!
//! Whatever a reader does not know is an obstacle of that layer, so no merge gives a wrong picture.

mod gimp;
mod json;
mod krita;
mod openraster;
mod photoshop;
mod piskel;
mod pixelorama;
mod pyxel;
#[cfg(test)]
mod test_files;
#[cfg(test)]
mod tests;
mod xml;
mod zip;

use std::cell::RefCell;

use anyhow::{Result, ensure};
use zlib_rs::{Inflate, InflateFlush};

use super::layered::stack::Stack;
use super::png::MOST_EXPANSION;
use crate::raster::image::zeroed;
use crate::words;

pub(super) struct Editor {
    pub extension: &'static str,
    /// How a message calls its files.
    pub described: &'static str,
    /// The ways in which they start.
    pub signatures: &'static [&'static [u8]],
    pub read: fn(&[u8]) -> Result<Stack>,
}

const ZIP: &[u8] = b"PK\x03\x04";

#[rustfmt::skip]
pub(super) const EDITORS: [Editor; 7] = [
    Editor { extension: "pxo", described: "a Pixelorama file", signatures: &[ZIP, b"GCPF", b"{"], read: pixelorama::read },
    Editor { extension: "piskel", described: "a Piskel file", signatures: &[b"{", BYTE_ORDER_MARK], read: piskel::read },
    Editor { extension: "pyxel", described: "a Pyxel Edit file", signatures: &[ZIP], read: pyxel::read },
    Editor { extension: "kra", described: "a Krita file", signatures: &[ZIP], read: krita::read },
    Editor { extension: "xcf", described: "a GIMP file", signatures: &[b"gimp xcf "], read: gimp::read },
    Editor { extension: "psd", described: "a Photoshop file", signatures: &[b"8BPS"], read: photoshop::read },
    Editor { extension: "ora", described: "an OpenRaster file", signatures: &[ZIP], read: openraster::read },
];

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const DAMAGED_PIXELS: &str = "its compressed pixels are damaged";

/// For a frame whose file gives it no time.
const DEFAULT_MS: u32 = 100;

/// Values in one JSON or XML text. Each takes far more memory than its few bytes, which compress to nothing.
const MOST_VALUES: usize = 1 << 20;

thread_local! {
    /// A new one for each small part would double the memory of a sheet with a thousand files.
    static STREAM: RefCell<Inflate> = RefCell::new(Inflate::new(true, 15));
}

/// The time of this many ticks, at `rate` ticks a second.
fn milliseconds(ticks: f64, rate: f64) -> u32 {
    if ticks > 0.0 && rate > 0.0 { ((ticks * 1000.0 / rate + 0.5) as u32).max(1) } else { DEFAULT_MS }
}

/// A text without its byte-order mark. Each of its values has one of `marks`.
fn checked_text(text: &[u8], marks: [u8; 3]) -> Result<&[u8]> {
    let fits = text.len() <= MOST_VALUES || text.iter().filter(|byte| marks.contains(byte)).count() <= MOST_VALUES;
    ensure!(fits, "its list of layers has more than {} values", words::number(MOST_VALUES));
    Ok(text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text))
}

/// The first `length` bytes of a zlib stream, or of a bare deflate stream. It never inflates more than those.
fn inflate(compressed: &[u8], is_zlib: bool, length: u64) -> Result<Vec<u8>> {
    ensure!(length <= compressed.len() as u64 * MOST_EXPANSION, DAMAGED_PIXELS);
    let mut bytes = zeroed(length)?;
    let written = STREAM.with_borrow_mut(|stream| {
        stream.reset(is_zlib);
        stream.decompress(compressed, &mut bytes, InflateFlush::Finish).map(|_| stream.total_out())
    });
    ensure!(written.is_ok_and(|written| written == length), DAMAGED_PIXELS);
    Ok(bytes)
}
