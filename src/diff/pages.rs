//! Compares what no frame shows: the sizes of the images, and the pixels outside the frames.

use super::scene::ChangedPixels;
use super::{BothPages, ImageSet, Snapshot};
use crate::atlas::AtlasFrame;
use crate::diagnostic::words;
use crate::raster::{Image, Rect, Rgba, Size};

/// Stray pixels that are further apart than this are shown only around the first.
const MOST_WINDOW: Size = Size::square(128);

#[derive(Debug)]
pub struct PageChange {
    /// The name of the new image.
    pub image: String,
    pub page: usize,
    pub detail: String,
    pub(super) stray: Option<StrayPixels>,
}

/// Changed pixels that are outside every frame.
#[derive(Debug)]
pub(super) struct StrayPixels {
    /// The part of the page to show.
    pub window: AtlasFrame,
    /// Those in the window.
    pub changed: ChangedPixels,
}

/// For the pages that both sides have.
pub(super) fn compare(sides: [&Snapshot<'_>; 2], set: ImageSet<'_>, [old, new]: &BothPages) -> Vec<PageChange> {
    let mut changes = Vec::new();
    for (page, (before, after)) in old.iter().zip(new).enumerate().filter(|(_, (before, after))| before != after) {
        let rects = sides.map(|side| {
            let on_page = side.atlas.frames.values().filter(|frame| frame.page == page);
            on_page.map(|frame| frame.rect).filter(|rect| rect.size().area() > 0).collect()
        });
        let changed = changed_outside([before, after], &rects);
        let mut details = Vec::new();
        if before.size() != after.size() {
            details.push(format!("{} → {}", before.size(), after.size()));
        }
        let stray = changed.runs.first().map(|first| {
            let count: u64 = changed.runs.iter().map(|run| u64::from(run.w)).sum();
            let place = format!("{} {},{}", if count == 1 { "at" } else { "from" }, first.x, first.y);
            details.push(format!("{} px outside every frame, {place}", words::number(count)));
            let all = Some(changed.bounds()).filter(|bounds| bounds.size().fits_in(MOST_WINDOW));
            let rect = changed.around(all.unwrap_or(Size::square(1).at(first.x, first.y)));
            StrayPixels { window: AtlasFrame { page, rect, ..AtlasFrame::default() }, changed: changed.cropped(rect) }
        });
        if !details.is_empty() {
            let image = set.image_of(&sides[1].atlas.pages[page]).unwrap_or_default().to_owned();
            changes.push(PageChange { image, page, detail: details.join("; "), stray });
        }
    }
    changes
}

/// The pixels that differ, and that no frame or extrusion covers on either side.
fn changed_outside(pages: [&Image; 2], rects: &[Vec<Rect>; 2]) -> ChangedPixels {
    let [old, new] = [0, 1].map(|side| {
        let mut rest = pages[side].clone();
        let extrusion = extrusion(pages[side], &rects[side]);
        let own = rects[side].iter().filter_map(|&rect| grown(rect, extrusion));
        for rect in own.chain(rects[1 - side].iter().copied()) {
            rest.fill(rect, Rgba::CLEAR);
        }
        rest
    });
    let size = old.size().covering(new.size());
    let (old, new) = (&old, &new);
    let places = (0..size.h).filter(|&y| !is_same_row(old, new, y)).flat_map(|y| (0..size.w).map(move |x| (x, y)));
    let differs = |[old, new]: [&Image; 2], (x, y): (u32, u32)| old.get(x, y) != new.get(x, y);
    ChangedPixels::new(size, places.filter(|&place| differs([old, new], place) && differs(pages, place)))
}

/// What lies beyond an image counts as clear.
fn is_same_row(old: &Image, new: &Image, y: u32) -> bool {
    let [old, new] =
        [old, new].map(|image| bytemuck::cast_slice::<Rgba, u8>(if y < image.size().h { image.row(y) } else { &[] }));
    let shared = old.len().min(new.len());
    old[..shared] == new[..shared] && old[shared..].iter().chain(&new[shared..]).all(|&byte| byte == 0)
}

/// How far the edges of all frames are repeated around them. An atlas does not say.
fn extrusion(page: &Image, rects: &[Rect]) -> u32 {
    let is_repeated = |rect: Rect, by: u32| {
        let Some(ring) = grown(rect, by).filter(|ring| ring.is_inside(page.size())) else { return false };
        let across = (ring.x..ring.right()).flat_map(|x| [(x, ring.y), (x, ring.bottom() - 1)]);
        let down = (ring.y..ring.bottom()).flat_map(|y| [(ring.x, y), (ring.right() - 1, y)]);
        let edge = |x: u32, y: u32| page.get(x.clamp(rect.x, rect.right() - 1), y.clamp(rect.y, rect.bottom() - 1));
        across.chain(down).all(|(x, y)| page.get(x, y) == edge(x, y))
    };
    (1..page.size().w).take_while(|&by| rects.iter().all(|&rect| is_repeated(rect, by))).last().unwrap_or(0)
}

fn grown(rect: Rect, by: u32) -> Option<Rect> {
    Some(Size::new(rect.w + 2 * by, rect.h + 2 * by).at(rect.x.checked_sub(by)?, rect.y.checked_sub(by)?))
}
