//! Tells what a file is from its first bytes, whatever its extension says.

use anyhow::{Result, bail};

use crate::syntax::text::is_lfs_pointer;

pub const PNG: &str = "a PNG";
pub const GIF: &str = "a GIF";
pub const WEBP: &str = "a WebP";
pub const ASEPRITE: &str = "an Aseprite file";

/// Unless the file starts as `wanted` does, says what it holds instead.
pub fn expect(bytes: &[u8], wanted: &str) -> Result<()> {
    match (kind_of(bytes), bytes) {
        (Some(found), _) if found == wanted => Ok(()),
        (Some(found), _) => bail!("it is {found}, not {wanted}"),
        (None, []) => bail!("the file is empty"),
        (None, _) if is_lfs_pointer(bytes) => bail!("it is a Git LFS pointer, not the image"),
        (None, [_, b'P', b'N', b'G', ..]) => bail!("its signature is damaged, as happens when a PNG is copied as text"),
        (None, _) => bail!("it does not start as {wanted} does"),
    }
}

pub fn kind_of(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1a, b'\n', ..] => PNG,
        [b'G', b'I', b'F', b'8', ..] => GIF,
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => WEBP,
        // It starts with its length, which may spell one of the short signatures below.
        [_, _, _, _, 0xe0, 0xa5, ..] => ASEPRITE,
        [0xff, 0xd8, 0xff, ..] => "a JPEG",
        [b'B', b'M', ..] => "a BMP",
        [b'8', b'B', b'P', b'S', ..] => "a Photoshop file",
        [b'A', b'S', b'E', b'F', ..] => "an Adobe swatch file",
        _ => return None,
    })
}
