//! Gives the art its places.

use super::Project;
use super::stored::read_file;
use crate::atlas::Atlas;
use crate::cache::{Cache, key_of};
use crate::codec::png;
use crate::diagnostic::Diagnostic;
use crate::frames::{Art, Dedupe, PackedItems};
use crate::layout::{self, ItemSet, Layout, LayoutItem, LayoutRequest, Lock, Place};
use crate::spec::{LayoutKind, Settings};
use crate::syntax::text;

pub(super) struct Arranged {
    pub items: PackedItems,
    pub layout: Layout,
    /// What a stable layout's lock said before.
    pub old_lock: Option<Lock>,
}

impl Project {
    /// With `compact`, a stable layout forgets its lock.
    pub(super) fn arrange(
        &self,
        art: &Art,
        settings: &Settings,
        compact: bool,
        cache: &Cache<Layout>,
    ) -> Result<Arranged, Diagnostic> {
        let old_lock = self.read_lock(compact)?;
        let attempt = |dedupe| {
            let items = PackedItems::new(art, settings.packing.trim, dedupe);
            let layout_items = items
                .items
                .iter()
                .map(|stored| LayoutItem { name: &art.frames[stored.frame].name, size: stored.sprite.image.size() });
            let set = |name, frames: &mut dyn Iterator<Item = usize>| ItemSet {
                name,
                items: frames.map(|frame| items.of_frame[frame].0).collect(),
            };
            let request = LayoutRequest {
                items: layout_items.collect(),
                anims: art.anims.iter().map(|anim| set(&anim.name, &mut anim.frames.iter().copied())).collect(),
                autotiles: art
                    .autotiles
                    .iter()
                    .map(|map| set(&map.name, &mut map.tiles.iter().map(|tile| tile.1)))
                    .collect(),
                cell: art.cell,
                settings,
            };
            let lock = match settings.packing.kind {
                LayoutKind::Stable if !compact => old_lock.clone().or_else(|| self.lock_from_atlas(&request)),
                _ => None,
            };
            let key =
                || key_of(&(&request.items, &request.anims, &request.autotiles, art.cell, &settings.packing, &lock));
            let layout = cache.get_or_try(key, || layout::arrange(&request, lock.as_ref()))?;
            Ok(Arranged { items, layout, old_lock: old_lock.clone() })
        };
        if !settings.packing.dedupe {
            return attempt(Dedupe::Never);
        }
        // One blank frame in every animation would otherwise tie them all to one page.
        attempt(Dedupe::Always).or_else(|_| attempt(Dedupe::WithinAnims))
    }

    fn read_lock(&self, compact: bool) -> Result<Option<Lock>, Diagnostic> {
        let path = self.lock_path();
        if self.spec.settings.packing.kind != LayoutKind::Stable || path.symlink_metadata().is_err() {
            return Ok(None);
        }
        let source = text::read(&path)?;
        // A crash can leave it empty, and `--compact` needs nothing from a damaged one.
        let may_be_damaged = source.text.trim().is_empty() || compact && Lock::is_ours(&source.text);
        if may_be_damaged { Ok(Lock::parse(&source).ok()) } else { Lock::parse(&source).map(Some) }
    }

    /// The places that the sheet was last written with.
    fn lock_from_atlas(&self, request: &LayoutRequest<'_>) -> Option<Lock> {
        let sides = Atlas::read_sides(&self.atlas_path());
        let page = sides.first()?.pages.first()?;
        let width = match page.size.w {
            // A flat atlas does not say.
            0 => png::size(&read_file(&self.out().join(&page.image)).ok()?).ok()?.w,
            width => width,
        };
        let frames = sides.iter().flat_map(|atlas| &atlas.frames);
        let places: Vec<_> = frames.map(|(name, at)| (name.as_str(), Place { page: at.page, rect: at.rect })).collect();
        layout::lock_from_places(request, width, &places)
    }
}
