//! Gives the art its places.

use super::Project;
use crate::art::{Art, Cutouts, Sharing};
use crate::diagnostic::Diagnostic;
use crate::layout::{self, Item, Layout, Lock, Request, Set};
use crate::memo::{Memo, key_of};
use crate::spec::{LayoutKind, Settings};
use crate::syntax::text;

impl Project {
    /// With `compact`, a stable layout forgets its lock.
    pub(super) fn arrange(
        &self,
        art: &Art,
        settings: &Settings,
        compact: bool,
        memo: &Memo<Layout>,
    ) -> Result<(Cutouts, Layout), Diagnostic> {
        let lock = self.read_lock(compact)?;
        let attempt = |sharing| {
            let cutouts = Cutouts::new(art, settings.packing.trim, sharing);
            let items = cutouts
                .items
                .iter()
                .map(|cutout| Item { name: &art.frames[cutout.frame].name, size: cutout.sprite.image.size() });
            let set = |name, frames: &mut dyn Iterator<Item = usize>| Set {
                name,
                items: frames.map(|frame| cutouts.of_frame[frame].0).collect(),
            };
            let request = Request {
                items: items.collect(),
                anims: art.anims.iter().map(|anim| set(&anim.name, &mut anim.frames.iter().copied())).collect(),
                maps: art.maps.iter().map(|map| set(&map.name, &mut map.tiles.iter().map(|tile| tile.1))).collect(),
                cell: art.cell,
                settings,
            };
            let key = || key_of(&(&request.items, &request.anims, &request.maps, art.cell, &settings.packing, &lock));
            memo.get_or_try(key, || layout::arrange(&request, lock.as_ref())).map(|layout| (cutouts, layout))
        };
        if !settings.packing.dedupe {
            return attempt(Sharing::Never);
        }
        // One blank frame in every animation would otherwise tie them all to one page.
        attempt(Sharing::Always).or_else(|_| attempt(Sharing::WithinAnims))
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
