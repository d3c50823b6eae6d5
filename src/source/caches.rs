//! The work on art that one build can spare the next. Files are always read; only their decoding is remembered.

use std::sync::Arc;

use super::loader::{Content, Footage};
use crate::cache::Memo;
use crate::raster::{Image, Sprite};

/// The default one remembers nothing.
#[derive(Default)]
pub struct ArtMemory {
    pub files: Memo<Arc<Content>>,
    pub merges: Memo<Arc<Footage>>,
    pub derived: Memo<Arc<Sprite>>,
    pub stand_ins: Memo<Vec<Image>>,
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
