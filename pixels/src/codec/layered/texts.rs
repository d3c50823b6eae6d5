//! The texts that an artist types into the properties of a cel, a layer, a tag or a slice.

use std::sync::Arc;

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
    /// An index in [`super::Document::layers`].
    pub layer: usize,
    pub text: UserText,
}

impl UserTexts {
    pub fn in_frame(&self, frame: usize) -> &[CelText] {
        let from = &self.of_cels[self.of_cels.partition_point(|cel| cel.frame < frame)..];
        &from[..from.partition_point(|cel| cel.frame == frame)]
    }
}
