//! Gives the art its places.

use super::BuildContext;
use crate::atlas::Atlas;
use crate::cache::key_of;
use crate::codec::png;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::frames::{Dedupe, DrawnImage, ItemsToPack, SheetArt};
use crate::fs::Files;
use crate::ids::FrameId;
use crate::layout::{self, ItemSet, Layout, LayoutItem, LayoutRequest, Lock, Place};
use crate::project::ProjectSheet;
use crate::raster::{Rect, Size};
use crate::spec::{Packing, Settings};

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

/// For `"image": "source"`. The settings get the image's own margin and spacing.
pub(super) fn as_drawn(
    art: &SheetArt,
    image: &DrawnImage,
    settings: &mut Settings,
) -> Result<ItemsAndLayout, Diagnostic> {
    let refuse = |settings: &Settings, key, cause: &str, help| {
        let message = format!("`\"image\": \"source\"` keeps the image as it is, but {cause}");
        settings.blame(Diagnostic::error(Code::Conflict, message).with_help(help), &[key])
    };
    let Packing { margin, padding, .. } = settings.packing;
    for (key, wanted, drawn) in [("margin", margin, image.margin), ("padding", padding, image.spacing)] {
        if wanted != Size::default() && wanted != drawn {
            let help = "remove it: the slice's `margin` and `spacing` say how the image is drawn";
            return Err(refuse(settings, key, &format!("`{key}` would move the frames"), help));
        }
    }
    (settings.packing.margin, settings.packing.padding) = (image.margin, image.spacing);

    let items = ItemsToPack::new(art, false, Dedupe::Always);
    let rects: Vec<Rect> = items.items.iter().map(|item| image.rects[item.frame]).collect();
    if !(art.export_variants.is_empty() && art.companions.is_empty())
        && let Some(item) = first_overlap(&rects, image.size)
    {
        let frame = &art.frames[items.items[item].frame].name;
        let cause = format!("{} overlaps another frame there, so it cannot be recoloured", words::quoted(frame));
        let help = "move the frames apart, remove `image`, or do without variants and companions";
        return Err(refuse(settings, "image", &cause, help).for_frame(frame));
    }
    let layout = layout::as_drawn(&request(art, &items, settings), image.size, &rects)?;
    Ok(ItemsAndLayout { items, layout, old_lock: None })
}

fn first_overlap(rects: &[Rect], page: Size) -> Option<usize> {
    let mut is_taken = vec![false; page.area() as usize];
    rects.iter().position(|rect| {
        let mut rows = is_taken.chunks_mut(page.w as usize).skip(rect.y as usize).take(rect.h as usize);
        rows.any(|row| {
            row[rect.x as usize..rect.right() as usize].iter_mut().any(|pixel| std::mem::replace(pixel, true))
        })
    })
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
        0 => files.read_bytes(&input.paths().path(&page.image)).ok().and_then(|file| Some(png::size(&file).ok()?.w)),
        width => Some(width),
    };
    let frames = sides.iter().flat_map(|atlas| &atlas.frames);
    let places: Vec<_> = frames.map(|(name, at)| (name.as_str(), Place { page: at.page, rect: at.rect })).collect();
    layout::lock_from_places(request, width, &places)
}
