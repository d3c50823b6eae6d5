//! The work on art that one build can spare the next. Files are always read; only their decoding is remembered.

use std::sync::Arc;

use super::loader::{Content, SourceImage};
use crate::cache::Cache;
use crate::raster::{Image, Sprite};

/// The default one remembers nothing.
#[derive(Default)]
pub struct FrameCaches {
    pub files: Cache<Arc<Content>>,
    pub merges: Cache<Arc<SourceImage>>,
    pub derived: Cache<Arc<Sprite>>,
    pub stand_ins: Cache<Vec<Image>>,
}

impl FrameCaches {
    pub fn persistent() -> Self {
        Self {
            files: Cache::persistent(),
            merges: Cache::persistent(),
            derived: Cache::persistent(),
            stand_ins: Cache::persistent(),
        }
    }

    pub fn sweep(&self) {
        self.files.sweep();
        self.merges.sweep();
        self.derived.sweep();
        self.stand_ins.sweep();
    }
}
