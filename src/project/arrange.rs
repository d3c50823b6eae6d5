//! Gives the art its places.

use super::Project;
use crate::art::Art;
use crate::diagnostic::Diagnostic;
use crate::layout::{self, Item, Layout, Lock, Request, Set};
use crate::spec::LayoutKind;
use crate::syntax::text;

impl Project {
    /// With `compact`, a stable layout forgets its lock.
    pub(super) fn arrange(&self, art: &Art, compact: bool) -> Result<Layout, Diagnostic> {
        let request = Request {
            items: art.frames.iter().map(|frame| Item { name: &frame.name, size: frame.sprite.image.size() }).collect(),
            anims: art.anims.iter().map(|anim| Set { name: &anim.name, items: anim.frames.clone() }).collect(),
            maps: art
                .maps
                .iter()
                .map(|map| Set { name: &map.name, items: map.tiles.iter().map(|tile| tile.1).collect() })
                .collect(),
            cell: art.cell,
            settings: &self.spec.settings,
        };
        layout::arrange(&request, self.read_lock(compact)?.as_ref())
    }

    fn read_lock(&self, compact: bool) -> Result<Option<Lock>, Diagnostic> {
        let path = self.lock_path();
        if self.spec.settings.packing.kind != LayoutKind::Stable || path.symlink_metadata().is_err() {
            return Ok(None);
        }
        let source = text::read(&path)?;
        if compact && Lock::is_ours(&source.text) { Ok(None) } else { Lock::parse(&source).map(Some) }
    }
}
