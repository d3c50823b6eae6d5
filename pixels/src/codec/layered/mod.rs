//! The document that each editor's file is read into: layers in groups, frames, timing, tags, slices and texts.
//!
//! Aseprite has rules of its own for merging layers. The files of all other editors are merged as a [`stack::Stack`].

pub(super) mod blend;
pub(super) mod modes;
mod paint;
mod plan;
pub(super) mod stack;
mod texts;
mod tree;

use anyhow::Result;

pub use self::stack::Undrawable;
pub use self::texts::{CelText, UserText, UserTexts};
pub use self::tree::{LayerGroup, LayerInfo};
pub(super) use self::tree::{Node, Tree};
use super::decoded::{FullPalette, Metadata, SparseFrames};
use crate::raster::SparseImage;

/// A file whose layers are not yet merged.
pub struct Document {
    /// Bottom first. Groups are not listed.
    pub layers: Vec<LayerInfo>,
    pub texts: UserTexts,
    metadata: Metadata,
    tree: Tree,
    merger: Box<dyn Merger>,
}

/// Holds a document's pixels, and merges them as its editor does.
pub(super) trait Merger: Send + Sync {
    /// Each frame. `shown` has an entry for each node of the tree, which is false for a group.
    /// A `palette` takes the place of the file's own, and is given only if [`Merger::is_indexed`].
    fn frames(&self, tree: &Tree, shown: &[bool], palette: Option<&FullPalette>) -> Result<Vec<SparseImage>>;

    fn is_indexed(&self) -> bool {
        false
    }
}

impl Document {
    pub(super) fn new(nodes: Vec<Node>, metadata: Metadata, merger: Box<dyn Merger>) -> Result<Self> {
        let (tree, layers) = Tree::new(nodes)?;
        Ok(Self { layers, texts: UserTexts::default(), metadata, tree, merger })
    }

    /// Merges the layers for which `shown` is true, whatever their own visibility.
    pub fn render(&self, shown: &[bool]) -> Result<SparseFrames> {
        self.render_in(shown, None)
    }

    /// Merges the layers that the editor shows.
    pub fn render_visible(&self) -> Result<SparseFrames> {
        self.render(&self.layers.iter().map(LayerInfo::is_shown).collect::<Vec<_>>())
    }

    /// As [`Document::render`], with `palette` in place of its own. `None` if it is not indexed.
    pub fn render_with_palette(&self, shown: &[bool], palette: &FullPalette) -> Result<Option<SparseFrames>> {
        self.merger.is_indexed().then(|| self.render_in(shown, Some(palette))).transpose()
    }

    fn render_in(&self, shown: &[bool], palette: Option<&FullPalette>) -> Result<SparseFrames> {
        let mut shown_nodes = vec![false; self.tree.nodes.len()];
        for (&node, &is_shown) in self.tree.layers.iter().zip(shown) {
            shown_nodes[node] = is_shown;
        }
        let frames = self.merger.frames(&self.tree, &shown_nodes, palette)?;
        Ok(SparseFrames { frames, metadata: self.metadata.clone() })
    }
}
