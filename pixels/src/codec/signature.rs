//! Tells what a file is from its first bytes, whatever its extension says.

use anyhow::{Result, bail};

use super::editors::EDITORS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Png,
    Aseprite,
    Gif,
    WebP,
    Bmp,
    Tga,
    Jpeg,
    /// The working file of another editor, by its index in the list of those.
    Editor(usize),
}

pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs")
}

pub fn kind_of(bytes: &[u8]) -> Option<FileKind> {
    match bytes {
        [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1a, b'\n', ..] => Some(FileKind::Png),
        [b'G', b'I', b'F', b'8', ..] => Some(FileKind::Gif),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(FileKind::WebP),
        // It starts with its length, which may look like one of the short signatures below.
        [_, _, _, _, 0xe0, 0xa5, ..] => Some(FileKind::Aseprite),
        [0xff, 0xd8, 0xff, ..] => Some(FileKind::Jpeg),
        [b'B', b'M', ..] => Some(FileKind::Bmp),
        _ => None,
    }
}

/// Unless the file starts as `wanted` does, says what it holds instead.
pub fn expect(bytes: &[u8], wanted: FileKind) -> Result<()> {
    if let FileKind::Editor(index) = wanted
        && EDITORS[index].signatures.iter().any(|start| bytes.starts_with(start))
    {
        return Ok(());
    }
    let found = match (kind_of(bytes), bytes) {
        (Some(kind), _) if kind == wanted => return Ok(()),
        (Some(kind), _) => described(kind),
        (_, [b'8', b'B', b'P', b'S', ..]) => "a Photoshop file",
        (_, [b'A', b'S', b'E', b'F', ..]) => "an Adobe swatch file",
        (_, []) => bail!("the file is empty"),
        _ if is_lfs_pointer(bytes) => bail!("it is a Git LFS pointer, not the image"),
        (_, [_, b'P', b'N', b'G', ..]) => bail!("its signature is damaged, as happens when a PNG is copied as text"),
        // A TGA has no signature.
        _ if wanted == FileKind::Tga => return Ok(()),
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
        FileKind::Bmp => "a BMP",
        FileKind::Tga => "a TGA",
        FileKind::Jpeg => "a JPEG",
        FileKind::Editor(index) => EDITORS[index].described,
    }
}
