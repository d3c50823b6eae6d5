//! User data: the text that an artist types into the properties of a cel, a layer, a tag or a slice.

use anyhow::Result;

use super::{CEL_BOUNDS, LAYER, OLD_PALETTE, OLD_SIX_BIT_PALETTE, PALETTE, SLICE, TAGS, TILESET, Timeline, USER_DATA};
use crate::codec::cursor::Cursor;
use crate::codec::layered::{CelText, UserText};

const HAS_TEXT: u32 = 1;

/// What a chunk of user data belongs to: the thing that was read before it.
#[derive(Clone, Copy)]
pub(super) enum UserDataOwner {
    /// This frame's cel on the layer with this index.
    Cel(usize),
    Other(&'static str),
}

impl UserDataOwner {
    pub const SPRITE: Self = Self::Other("the sprite");

    /// The owner after a chunk of this kind, unless that is a cel.
    pub fn after(self, kind: u16) -> Self {
        match kind {
            // A cel's bounds come before its data. Tags and tiles have one chunk of data each, in a row.
            CEL_BOUNDS | USER_DATA => self,
            LAYER => Self::Other("a layer"),
            TAGS => Self::Other("a tag"),
            SLICE => Self::Other("a slice"),
            TILESET => Self::Other("a tileset"),
            PALETTE | OLD_PALETTE | OLD_SIX_BIT_PALETTE => Self::SPRITE,
            _ => Self::Other("something that is not a cel"),
        }
    }
}

/// The text comes first, so the colour and the properties after it are never read.
pub(super) fn read_text(mut chunk: Cursor) -> Option<UserText> {
    let mut read = || -> Result<_> { (chunk.u32()? & HAS_TEXT != 0).then(|| chunk.text()).transpose() };
    match read() {
        Ok(text) => text.map(|text| UserText::Text(text.into())),
        Err(_) => Some(UserText::Damaged),
    }
}

pub(super) fn of_cels(timeline: &Timeline) -> Vec<CelText> {
    let listed: Vec<usize> = (0..timeline.layers.len()).filter(|&index| !timeline.layers[index].is_group()).collect();
    let mut texts = Vec::new();
    for (frame, content) in timeline.frames.iter().enumerate() {
        for (index, cel) in &content.cels {
            if let Some(text) = &cel.text
                && let Ok(layer) = listed.binary_search(index)
            {
                texts.push(CelText { frame, layer, text: text.clone() });
            }
        }
    }
    texts
}
