//! Compares the pixels of frames that both sheets have, and finds where in a frame the changes are.

use rayon::iter::Either;
use rayon::prelude::*;

use super::Snapshot;
use crate::atlas::{Atlas, AtlasFrame};
use crate::diagnostic::{Diagnostic, words};
use crate::raster::{Image, Rect, Rgba, Size};

/// A frame in the old atlas and in the new one.
#[derive(Clone, Copy)]
pub(super) struct FramePair<'a> {
    pub name: &'a str,
    pub old: &'a AtlasFrame,
    pub new: &'a AtlasFrame,
}

/// A frame whose pixels differ.
#[derive(Debug)]
pub struct Repaint {
    pub name: String,
    /// How many differ. Where the size changed, a pixel that only one side has counts.
    pub pixels: u64,
    /// Before and after.
    pub sizes: [Size; 2],
    /// The first few changes of colour, each from and to.
    pub colors: Vec<(Rgba, Rgba)>,
}

impl Repaint {
    const MOST_COLORS: usize = 5;

    fn between(name: &str, before: &Image, after: &Image) -> Option<Self> {
        let mut found =
            Self { name: name.to_owned(), pixels: 0, sizes: [before.size(), after.size()], colors: Vec::new() };
        for (x, y) in differing(before, after) {
            found.pixels += 1;
            let pair = (before.get(x, y), after.get(x, y));
            if found.colors.len() < Self::MOST_COLORS && !found.colors.contains(&pair) {
                found.colors.push(pair);
            }
        }
        (found.pixels > 0).then_some(found)
    }

    /// `3 px`, with the sizes if they differ.
    pub fn detail(&self) -> String {
        let [before, after] = self.sizes;
        let resized = if before == after { String::new() } else { format!(", {before} → {after}") };
        format!("{} px{resized}", words::number(self.pixels))
    }
}

pub(super) fn pairs<'a>(old: &'a Atlas, new: &'a Atlas) -> Vec<FramePair<'a>> {
    new.frames.iter().filter_map(|(name, new)| Some(FramePair { name, old: old.frames.get(name)?, new })).collect()
}

/// Splits `pairs` into those that differ in a variant, or on the base sheet for `None`, and the rest.
pub(super) fn compare<'a>(
    pairs: &[FramePair<'a>],
    old: &Snapshot<'_>,
    new: &Snapshot<'_>,
    variant: Option<&str>,
) -> Result<(Vec<Repaint>, Vec<FramePair<'a>>), Diagnostic> {
    let (old_pages, new_pages) = rayon::join(|| old.pages(variant), || new.pages(variant));
    let (old_pages, new_pages) = (old_pages?, new_pages?);
    Ok(pairs.par_iter().partition_map(|&pair| {
        let (old_page, new_page) = (&old_pages[pair.old.page], &new_pages[pair.new.page]);
        if pair.is_stored_alike(old_page, new_page) {
            return Either::Right(pair);
        }
        let (before, after) = (pair.old.cut_from(old_page), pair.new.cut_from(new_page));
        Repaint::between(pair.name, &before, &after).map_or(Either::Right(pair), Either::Left)
    }))
}

/// The place of each pixel that differs, or that only one image has.
fn differing<'a>(before: &'a Image, after: &'a Image) -> impl Iterator<Item = (u32, u32)> + 'a {
    let at = |image: &Image, x, y| (x < image.size().w && y < image.size().h).then(|| image.get(x, y));
    let sizes = [before.size(), after.size()];
    let width = move |y: u32| sizes.iter().filter(|size| y < size.h).map(|size| size.w).max().unwrap_or(0);
    (0..sizes[0].h.max(sizes[1].h))
        .flat_map(move |y| (0..width(y)).map(move |x| (x, y)))
        .filter(move |&(x, y)| at(before, x, y) != at(after, x, y))
}

impl FramePair<'_> {
    pub fn has_moved(&self) -> bool {
        (self.old.page, self.old.rect) != (self.new.page, self.new.rect)
    }

    /// Compares the stored rows without copying them. This settles nearly every frame.
    fn is_stored_alike(&self, old_page: &Image, new_page: &Image) -> bool {
        fn row<'a>(page: &'a Image, frame: &AtlasFrame, y: u32) -> &'a [u8] {
            bytemuck::cast_slice::<Rgba, u8>(
                &page.row(frame.rect.y + y)[frame.rect.x as usize..frame.rect.right() as usize],
            )
        }
        (self.old.rect.size(), self.old.trim) == (self.new.rect.size(), self.new.trim)
            && (0..self.new.rect.h).all(|y| row(old_page, self.old, y) == row(new_page, self.new, y))
    }
}

/// With more clusters than this, none gets a ring: the rings would hide the art.
const MOST_CLUSTERS: usize = 12;
/// Of a large frame with a small change, at least this many pixels across are shown.
const LEAST_CROP: u32 = 32;

pub(super) struct ChangedPixels {
    /// Large enough for both images.
    pub size: Size,
    /// Changed pixels that follow each other in a row, in reading order.
    pub runs: Vec<Rect>,
}

impl ChangedPixels {
    pub fn between(before: &Image, after: &Image) -> Self {
        let mut runs: Vec<Rect> = Vec::new();
        for (x, y) in differing(before, after) {
            match runs.last_mut() {
                Some(run) if (run.right(), run.y) == (x, y) => run.w += 1,
                _ => runs.push(Size::square(1).at(x, y)),
            }
        }
        Self { size: before.size().covering(after.size()), runs }
    }

    pub fn bounds(&self) -> Rect {
        self.runs.iter().copied().reduce(union).unwrap_or_default()
    }

    /// The part to show: the whole frame if no side is over `whole_up_to`, or else the area around its changes.
    pub fn crop(&self, whole_up_to: u32) -> Rect {
        if self.size.fits_in(Size::square(whole_up_to)) {
            return self.size.at(0, 0);
        }
        let around = |start: u32, length: u32, whole: u32| {
            let shown = (length + 16 + length / 16).max(LEAST_CROP).min(whole);
            ((start + length / 2).saturating_sub(shown / 2).min(whole - shown), shown)
        };
        let bounds = self.bounds();
        let ((x, w), (y, h)) = (around(bounds.x, bounds.w, self.size.w), around(bounds.y, bounds.h, self.size.h));
        Rect { x, y, w, h }
    }

    /// Clusters of changes that are easy to miss in a view `side` pixels across.
    pub fn clusters(&self, side: u32) -> Vec<Rect> {
        let gap = (side / 24).max(2);
        let is_near = |a: Rect, b: Rect| {
            a.x < b.right() + gap && b.x < a.right() + gap && a.y < b.bottom() + gap && b.y < a.bottom() + gap
        };
        let mut clusters: Vec<Rect> = Vec::new();
        for mut cluster in self.runs.iter().copied() {
            while let Some(near) = clusters.iter().position(|&other| is_near(cluster, other)) {
                cluster = union(cluster, clusters.remove(near));
            }
            clusters.push(cluster);
            if clusters.len() > MOST_CLUSTERS {
                return Vec::new();
            }
        }
        clusters.retain(|cluster| cluster.w.max(cluster.h) * 6 <= side);
        clusters
    }
}

fn union(a: Rect, b: Rect) -> Rect {
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    Size::new(a.right().max(b.right()) - x, a.bottom().max(b.bottom()) - y).at(x, y)
}
