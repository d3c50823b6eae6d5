//! Gives the art its places.

use super::BuildContext;
use crate::atlas::Atlas;
use crate::cache::key_of;
use crate::codec::png;
use crate::diagnostic::Diagnostic;
use crate::frames::{Dedupe, ItemsToPack, SheetArt};
use crate::fs::Files;
use crate::ids::FrameId;
use crate::layout::{self, ItemSet, Layout, LayoutItem, LayoutRequest, Lock, Place};
use crate::project::ProjectSheet;
use crate::spec::Settings;

pub(super) struct ItemsAndLayout {
    pub items: ItemsToPack,
    pub layout: Layout,
    /// What a stable layout's lock said before.
    pub old_lock: Option<Lock>,
}

pub(super) fn arrange(
    input: &ProjectSheet,
    art: &SheetArt,
    settings: &Settings,
    cx: &BuildContext<'_>,
) -> Result<ItemsAndLayout, Diagnostic> {
    let old_lock = read_lock(input, cx)?;
    let attempt = |dedupe| {
        let items = ItemsToPack::new(art, settings.packing.trim, dedupe);
        let request = request(art, &items, settings);
        let mut lock = None;
        if input.is_stable() && !cx.compact {
            lock = old_lock.clone().or_else(|| lock_from_atlas(input, &request, cx.files));
        }
        let key =
            || key_of(&(&request.items, &request.anims, &request.autotiles, request.cell, &settings.packing, &lock));
        let layout = cx.caches.layouts.get_or_try(key, || layout::arrange(&request, lock.as_ref()))?;
        Ok(ItemsAndLayout { items, layout, old_lock: old_lock.clone() })
    };
    if !settings.packing.dedupe {
        return attempt(Dedupe::Never);
    }
    // One blank frame in every animation would otherwise tie them all to one page.
    attempt(Dedupe::Always).or_else(|_| attempt(Dedupe::WithinAnims))
}

fn request<'a>(art: &'a SheetArt, packed: &ItemsToPack, settings: &'a Settings) -> LayoutRequest<'a> {
    let item_of = |frame: FrameId| packed.of_frame[frame].item;
    let items = packed
        .items
        .iter()
        .map(|item| LayoutItem { name: &art.frames[item.frame].name, size: item.sprite.image.size() });
    let anims = art
        .anims
        .iter()
        .map(|anim| ItemSet { name: &anim.name, items: anim.frames.iter().copied().map(item_of).collect() });
    let autotiles = art.autotiles.iter().map(|autotile| ItemSet {
        name: &autotile.name,
        items: autotile.tiles.iter().map(|&(_, frame)| item_of(frame)).collect(),
    });
    let cell = art.default_size.cell;
    LayoutRequest { items: items.collect(), anims: anims.collect(), autotiles: autotiles.collect(), cell, settings }
}

fn read_lock(input: &ProjectSheet, cx: &BuildContext<'_>) -> Result<Option<Lock>, Diagnostic> {
    let path = input.lock_path();
    if !input.is_stable() || !cx.files.has(&path) {
        return Ok(None);
    }
    let source = cx.files.read_text(&path)?;
    // A crash can leave it empty, and `--compact` needs nothing from a damaged one.
    let may_be_damaged = source.text.trim().is_empty() || cx.compact && Lock::is_ours(&source.text);
    if may_be_damaged { Ok(Lock::parse(&source).ok()) } else { Lock::parse(&source).map(Some) }
}

/// The places that the sheet was last written with.
fn lock_from_atlas(input: &ProjectSheet, request: &LayoutRequest<'_>, files: &dyn Files) -> Option<Lock> {
    let sides = Atlas::read_sides(&input.atlas_path(), files);
    let page = sides.first()?.pages.first()?;
    let width = match page.size.w {
        // A flat atlas does not say, and its image may not be drawn yet.
        0 => files.read_bytes(&input.out().join(&page.image)).ok().and_then(|file| Some(png::size(&file).ok()?.w)),
        width => Some(width),
    };
    let frames = sides.iter().flat_map(|atlas| &atlas.frames);
    let places: Vec<_> = frames.map(|(name, at)| (name.as_str(), Place { page: at.page, rect: at.rect })).collect();
    layout::lock_from_places(request, width, &places)
}
