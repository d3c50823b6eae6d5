//! Reads only a file's palette, which it has in every colour mode.

use anyhow::Result;

use super::container::{self, ColorMode};
use super::metadata::IndexedColors;
use super::{LAYER, OLD_PALETTE, OLD_SIX_BIT_PALETTE, PALETTE};
use crate::codec::swatches::Swatches;

/// The flags of a layer that is visible and is the background.
const VISIBLE_BACKGROUND: u16 = 1 | 8;

/// The palette as it is in the first frame.
pub fn read_palette(bytes: &[u8]) -> Result<Swatches> {
    let (header, mut frames) = container::split(bytes)?;
    let (mut palette, mut has_background) = (IndexedColors::of_any_length(), false);
    if let Some(frame) = frames.first_mut() {
        while let Some((kind, mut chunk)) = frame.next_chunk()? {
            match kind {
                OLD_PALETTE => palette.read_old(chunk, false)?,
                OLD_SIX_BIT_PALETTE => palette.read_old(chunk, true)?,
                PALETTE => palette.read(chunk)?,
                LAYER => has_background |= chunk.u16()? & VISIBLE_BACKGROUND == VISIBLE_BACKGROUND,
                _ => {}
            }
        }
    }
    let has_clear_index = header.color_mode == ColorMode::Indexed && !has_background;
    let clear_index = has_clear_index.then_some(header.transparent_index.into());
    Ok(Swatches { colors: palette.entries(), clear_index, may_be_padded: false })
}
