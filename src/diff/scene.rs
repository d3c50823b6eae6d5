//! Frames on a common canvas, and where two such scenes differ.

use crate::atlas::AtlasFrame;
use crate::raster::{Image, Rect, Rgba, Size};

/// A pivot or a box that is further outside its frame than this, in pixels, is not followed.
pub(super) const MOST_REACH: i64 = 256;
/// With more clusters than this, none gets a ring: the rings would hide the art.
const MOST_CLUSTERS: usize = 12;
/// Of a large frame with a small change, at least this many pixels across are shown.
const LEAST_CROP: u32 = 32;

/// Where a frame's corner is, if its pivot, or else its centre, is at 0,0.
pub(super) fn corner_from_pivot(frame: &AtlasFrame) -> [i64; 2] {
    let size = frame.whole().size();
    let [x, y] = frame.pivot_or_centre();
    let pixels = |at: f64, length: u32| (at.round() as i64).clamp(-MOST_REACH, i64::from(length) + MOST_REACH);
    [-pixels(x, size.w), -pixels(y, size.h)]
}

/// Where a frame lies before and after. The two cover each other if they have one size, and else meet at their pivots.
pub(super) fn aligned(frames: [&AtlasFrame; 2]) -> [[u32; 2]; 2] {
    if frames[0].whole().size() == frames[1].whole().size() {
        return [[0; 2]; 2];
    }
    let [old, new] = frames.map(corner_from_pivot);
    [old, new].map(|corner| [0, 1].map(|axis| (corner[axis] - old[axis].min(new[axis])) as u32))
}

/// Images with their places. The canvas is never built: a wide frame against a tall one would make it huge.
pub(super) struct PlacedImages {
    parts: Vec<(Rect, Image)>,
    bounds: Rect,
}

impl PlacedImages {
    /// Each image has its corner with it.
    pub fn new(parts: impl IntoIterator<Item = (Image, [u32; 2])>) -> Self {
        let parts: Vec<_> = parts.into_iter().map(|(image, [x, y])| (image.size().at(x, y), image)).collect();
        Self { bounds: bounds_of(parts.iter().map(|&(area, _)| area)), parts }
    }

    /// `None` outside the rectangle around the images.
    pub fn get(&self, x: u32, y: u32) -> Option<Rgba> {
        let holds = |area: Rect| (area.x..area.right()).contains(&x) && (area.y..area.bottom()).contains(&y);
        match self.parts.iter().find(|&&(area, _)| holds(area)) {
            Some((area, image)) => Some(image.get(x - area.x, y - area.y)),
            None => holds(self.bounds).then_some(Rgba::CLEAR),
        }
    }

    pub fn color(&self, x: u32, y: u32) -> Rgba {
        self.get(x, y).unwrap_or(Rgba::CLEAR)
    }

    /// The place of each pixel whose colour differs, in reading order.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (u32, u32)> + 'a {
        let both = [self.bounds, other.bounds];
        let columns = move |y: u32| {
            let span = bounds_of(both.into_iter().filter(|area| (area.y..area.bottom()).contains(&y)));
            span.x..span.right()
        };
        (0..bounds_of(both).bottom())
            .flat_map(move |y| columns(y).map(move |x| (x, y)))
            .filter(move |&(x, y)| self.color(x, y) != other.color(x, y))
    }
}

#[derive(Clone, Debug)]
pub(super) struct ChangedPixels {
    /// Of the canvas.
    pub size: Size,
    /// Changed pixels that follow each other in a row, in reading order.
    pub runs: Vec<Rect>,
}

impl ChangedPixels {
    pub fn new(size: Size, places: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut runs: Vec<Rect> = Vec::new();
        for (x, y) in places {
            match runs.last_mut() {
                Some(run) if (run.right(), run.y) == (x, y) => run.w += 1,
                _ => runs.push(Size::square(1).at(x, y)),
            }
        }
        Self { size, runs }
    }

    pub fn bounds(&self) -> Rect {
        bounds_of(self.runs.iter().copied())
    }

    /// The part to show: the whole canvas if no side is over `whole_up_to`, or else the area around its changes.
    pub fn crop(&self, whole_up_to: u32) -> Rect {
        if self.size.fits_in(Size::square(whole_up_to)) || self.runs.is_empty() {
            return self.size.at(0, 0);
        }
        self.around(self.bounds())
    }

    /// `area` with a margin, inside the canvas.
    pub fn around(&self, area: Rect) -> Rect {
        let widened = |start: u32, length: u32, whole: u32| {
            let shown = (length + 16 + length / 16).max(LEAST_CROP).min(whole);
            ((start + length / 2).saturating_sub(shown / 2).min(whole - shown), shown)
        };
        let (x, w) = widened(area.x, area.w, self.size.w);
        let (y, h) = widened(area.y, area.h, self.size.h);
        Rect { x, y, w, h }
    }

    /// The changes in `area`, with that as their canvas.
    pub fn cropped(&self, area: Rect) -> Self {
        let rows = self.runs.iter().filter(|run| (area.y..area.bottom()).contains(&run.y));
        let places = rows.flat_map(|run| (run.x.max(area.x)..run.right().min(area.right())).map(|x| (x, run.y)));
        Self::new(area.size(), places.map(|(x, y)| (x - area.x, y - area.y)))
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
                cluster = bounds_of([cluster, clusters.remove(near)]);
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

/// The least rectangle around them all.
pub(super) fn bounds_of(areas: impl IntoIterator<Item = Rect>) -> Rect {
    let union = |a: Rect, b: Rect| {
        let (x, y) = (a.x.min(b.x), a.y.min(b.y));
        Size::new(a.right().max(b.right()) - x, a.bottom().max(b.bottom()) - y).at(x, y)
    };
    areas.into_iter().reduce(union).unwrap_or_default()
}
