//! The work on art that one build can spare the next. Files are always read; only their decoding is remembered.

use std::sync::Arc;

use super::Sprite;
use super::library::{Content, Footage};
use crate::memo::Memo;
use crate::pixels::Image;

/// The default one remembers nothing.
#[derive(Default)]
pub struct ArtMemory {
    pub(super) files: Memo<Arc<Content>>,
    pub(super) merges: Memo<Arc<Footage>>,
    pub(super) derived: Memo<Arc<Sprite>>,
    pub(super) stand_ins: Memo<Vec<Image>>,
}

impl ArtMemory {
    pub fn lasting() -> Self {
        Self { files: Memo::lasting(), merges: Memo::lasting(), derived: Memo::lasting(), stand_ins: Memo::lasting() }
    }

    pub fn sweep(&self) {
        self.files.sweep();
        self.merges.sweep();
        self.derived.sweep();
        self.stand_ins.sweep();
    }
}
