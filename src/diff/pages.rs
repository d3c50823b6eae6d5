//! Compares what no frame shows: the sizes of the images, and the pixels outside the frames.

use std::cell::LazyCell;
use std::sync::OnceLock;

use super::bands::{PagesToCompare, RowSet};
use super::scene::ChangedPixels;
use super::{ImageSet, Snapshot};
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

/// Compares the pages that both sides have, in one set after another.
pub(super) struct PageComparer<'a, 'sheet> {
    sides: [&'a Snapshot<'sheet>; 2],
    pages: Vec<PageFrames>,
}

/// The frames of one page.
struct PageFrames {
    /// Before and after.
    rects: [Vec<Rect>; 2],
    /// By those of either side. All sets share it.
    covered: OnceLock<Coverage>,
}

/// Which pixels some rectangles cover.
struct Coverage {
    width: usize,
    /// Row by row, 1 for each that is covered.
    pixels: Vec<u8>,
}

impl<'a, 'sheet> PageComparer<'a, 'sheet> {
    pub fn new(sides: [&'a Snapshot<'sheet>; 2]) -> Self {
        let count = sides.map(|side| if side.has_places { side.atlas.pages.len() } else { 0 });
        let no_frames = || PageFrames { rects: Default::default(), covered: OnceLock::new() };
        let mut pages: Vec<_> = std::iter::repeat_with(no_frames).take(count[0].min(count[1])).collect();
        for (side, snapshot) in sides.iter().enumerate() {
            for frame in snapshot.atlas.frames.values().filter(|frame| frame.rect.size().area() > 0) {
                if let Some(page) = pages.get_mut(frame.page) {
                    page.rects[side].push(frame.rect);
                }
            }
        }
        Self { sides, pages }
    }

    pub fn compare(&self, set: ImageSet<'_>, loaded: &PagesToCompare<'_>) -> Vec<PageChange> {
        let [old, new] = &loaded.pages;
        let mut changes = Vec::new();
        for (page, ((before, after), frames)) in old.iter().zip(new).zip(&self.pages).enumerate() {
            let changed = frames.changed_outside([before, after], &loaded.rows[page]);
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
                StrayPixels {
                    window: AtlasFrame { page, rect, ..AtlasFrame::default() },
                    changed: changed.cropped(rect),
                }
            });
            if !details.is_empty() {
                let image = set.image_of(&self.sides[1].atlas.pages[page]).unwrap_or_default().to_owned();
                changes.push(PageChange { image, page, detail: details.join("; "), stray });
            }
        }
        changes
    }
}

impl PageFrames {
    /// The pixels that differ, and that no frame or extrusion covers on either side.
    fn changed_outside(&self, [old, new]: [&Image; 2], rows: &RowSet) -> ChangedPixels {
        let size = old.size().covering(new.size());
        let covered = || self.covered.get_or_init(|| Coverage::of(self.rects.iter().flatten().copied()));
        let extruded = LazyCell::new(|| {
            [(old, &self.rects[0]), (new, &self.rects[1])].map(|(page, rects)| {
                let loaded: Vec<Rect> =
                    rects.iter().copied().filter(|rect| (rect.y..rect.bottom()).all(|y| rows.has(y))).collect();
                let extrusion = extrusion(page, rows, &loaded);
                Coverage::of(loaded.iter().filter_map(|&rect| grown(rect, extrusion)))
            })
        });
        let is_stray = |&(x, y): &(u32, u32)| {
            let bare = |side: usize, page: &Image| if extruded[side].has(x, y) { Rgba::CLEAR } else { page.get(x, y) };
            old.get(x, y) != new.get(x, y) && bare(0, old) != bare(1, new)
        };
        let unlike_rows = (0..size.h).filter(|&y| rows.has(y) && !is_same_row(old, new, y));
        let uncovered = unlike_rows.flat_map(|y| covered().gaps(y, size.w).map(move |x| (x, y)));
        ChangedPixels::new(size, uncovered.filter(is_stray))
    }
}

impl Coverage {
    fn of(rects: impl Iterator<Item = Rect> + Clone) -> Self {
        let size =
            rects.clone().fold(Size::default(), |size, rect| size.covering(Size::new(rect.right(), rect.bottom())));
        let width = size.w as usize;
        let mut pixels = vec![0; size.area() as usize];
        for rect in rects {
            for y in rect.y..rect.bottom() {
                pixels[y as usize * width..][rect.x as usize..rect.right() as usize].fill(1);
            }
        }
        Self { width, pixels }
    }

    fn row(&self, y: u32) -> &[u8] {
        self.pixels.get(y as usize * self.width..(y as usize + 1) * self.width).unwrap_or_default()
    }

    fn has(&self, x: u32, y: u32) -> bool {
        self.row(y).get(x as usize) == Some(&1)
    }

    /// The columns of a row that are not covered.
    fn gaps(&self, y: u32, width: u32) -> impl Iterator<Item = u32> {
        let row = self.row(y);
        let first = if row.contains(&0) { 0 } else { row.len() as u32 };
        (first..width).filter(move |&x| row.get(x as usize) != Some(&1))
    }
}

/// What lies beyond an image counts as clear.
fn is_same_row(old: &Image, new: &Image, y: u32) -> bool {
    let [old, new] =
        [old, new].map(|image| bytemuck::cast_slice::<Rgba, u8>(if y < image.size().h { image.row(y) } else { &[] }));
    let shared = old.len().min(new.len());
    old[..shared] == new[..shared] && old[shared..].iter().chain(&new[shared..]).all(|&byte| byte == 0)
}

/// How far the edges of all frames are repeated around them. An atlas does not say. Only `rows` are known.
fn extrusion(page: &Image, rows: &RowSet, rects: &[Rect]) -> u32 {
    let is_repeated = |rect: Rect, by: u32| {
        let Some(ring) = grown(rect, by).filter(|ring| ring.is_inside(page.size())) else { return false };
        let across = (ring.x..ring.right()).flat_map(|x| [(x, ring.y), (x, ring.bottom() - 1)]);
        let down = (ring.y..ring.bottom()).flat_map(|y| [(ring.x, y), (ring.right() - 1, y)]);
        let edge = |x: u32, y: u32| page.get(x.clamp(rect.x, rect.right() - 1), y.clamp(rect.y, rect.bottom() - 1));
        across.chain(down).all(|(x, y)| !rows.has(y) || page.get(x, y) == edge(x, y))
    };
    (1..page.size().w).take_while(|&by| rects.iter().all(|&rect| is_repeated(rect, by))).last().unwrap_or(0)
}

fn grown(rect: Rect, by: u32) -> Option<Rect> {
    Some(Size::new(rect.w + 2 * by, rect.h + 2 * by).at(rect.x.checked_sub(by)?, rect.y.checked_sub(by)?))
}
