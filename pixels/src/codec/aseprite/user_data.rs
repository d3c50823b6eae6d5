//! User data: the text that an artist types into the properties of a cel, a layer, a tag or a slice.

use std::sync::Arc;

use anyhow::Result;

use super::{CEL_BOUNDS, LAYER, OLD_PALETTE, OLD_SIX_BIT_PALETTE, PALETTE, SLICE, TAGS, TILESET, Timeline, USER_DATA};
use crate::codec::cursor::Cursor;

const HAS_TEXT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UserText {
    Text(Arc<str>),
    /// Its chunk is shorter than it claims. The picture is whole, so this is a fault only if the text is needed.
    Damaged,
}

/// The texts of one file.
#[derive(Default)]
pub struct UserTexts {
    /// By frame, and then bottom first. Linked cels each have the text that they share.
    pub of_cels: Vec<CelText>,
    /// Those of other things, each with words for its owner: `a tag`.
    pub of_others: Vec<(&'static str, Arc<str>)>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct CelText {
    pub frame: usize,
    /// An index in [`super::AsepriteFile::layers`].
    pub layer: usize,
    pub text: UserText,
}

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

impl UserText {
    /// The text comes first, so the colour and the properties after it are never read.
    pub(super) fn read(mut chunk: Cursor) -> Option<Self> {
        let mut read = || -> Result<_> { (chunk.u32()? & HAS_TEXT != 0).then(|| chunk.text()).transpose() };
        match read() {
            Ok(text) => text.map(|text| Self::Text(text.into())),
            Err(_) => Some(Self::Damaged),
        }
    }
}

impl UserTexts {
    pub fn in_frame(&self, frame: usize) -> &[CelText] {
        let from = &self.of_cels[self.of_cels.partition_point(|cel| cel.frame < frame)..];
        &from[..from.partition_point(|cel| cel.frame == frame)]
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
