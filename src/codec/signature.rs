//! Tells what a file is from its first bytes, whatever its extension says.

use anyhow::{Result, bail};

use crate::syntax::text::is_lfs_pointer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Png,
    Aseprite,
    Gif,
    WebP,
}

pub fn kind_of(bytes: &[u8]) -> Option<FileKind> {
    match bytes {
        [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1a, b'\n', ..] => Some(FileKind::Png),
        [b'G', b'I', b'F', b'8', ..] => Some(FileKind::Gif),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(FileKind::WebP),
        [_, _, _, _, 0xe0, 0xa5, ..] => Some(FileKind::Aseprite),
        _ => None,
    }
}

/// Unless the file starts as `wanted` does, says what it holds instead.
pub fn expect(bytes: &[u8], wanted: FileKind) -> Result<()> {
    // Our own kinds come first: an Aseprite file starts with its length, which may look like a short signature.
    let found = match (kind_of(bytes), bytes) {
        (Some(kind), _) if kind == wanted => return Ok(()),
        (Some(kind), _) => described(kind),
        (_, [0xff, 0xd8, 0xff, ..]) => "a JPEG",
        (_, [b'B', b'M', ..]) => "a BMP",
        (_, [b'8', b'B', b'P', b'S', ..]) => "a Photoshop file",
        (_, [b'A', b'S', b'E', b'F', ..]) => "an Adobe swatch file",
        (_, []) => bail!("the file is empty"),
        _ if is_lfs_pointer(bytes) => bail!("it is a Git LFS pointer, not the image"),
        (_, [_, b'P', b'N', b'G', ..]) => bail!("its signature is damaged, as happens when a PNG is copied as text"),
        _ => bail!("it does not start as {} does", described(wanted)),
    };
    bail!("it is {found}, not {}", described(wanted))
}

fn described(kind: FileKind) -> &'static str {
    match kind {
        FileKind::Png => "a PNG",
        FileKind::Aseprite => "an Aseprite file",
        FileKind::Gif => "a GIF",
        FileKind::WebP => "a WebP",
    }
}
