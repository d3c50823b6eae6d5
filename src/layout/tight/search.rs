//! Tries widths, orders and rules for one page, and keeps the smallest result.
//!
//! How much is tried depends only on the number of items, never on the clock or the thread count.

use binpack2d::Dimension;
use binpack2d::maxrects::{Heuristic, MaxRectsBin};
use rayon::prelude::*;

use super::Arrangement;
use super::skyline::{ORDERS, Queue, Skyline, sorted};
use crate::layout::LayoutRequest;
use crate::raster::Size;

const RULES: [Heuristic; 5] = [
    Heuristic::ContactPointRule,
    Heuristic::BestShortSideFit,
    Heuristic::BestAreaFit,
    Heuristic::BottomLeftRule,
    Heuristic::BestLongSideFit,
];

/// Items times widths for the skyline, and squared items times widths for MaxRects.
const SKYLINE_EFFORT: usize = 50_000;
const MAXRECTS_EFFORT: usize = 1_500_000;
const MOST_WIDTHS: usize = 160;
/// Widths are tried in rounds of this many, each round bounded by the best of those before it.
const ROUND: usize = 8;
const THINNEST: u32 = 4;

pub(super) struct Search<'a> {
    pub request: &'a LayoutRequest<'a>,
    /// Padded.
    pub sizes: &'a [Size],
}

/// Less is better: a thin strip, the area, the longer side, the height. Of equals, the first one tried stays.
type Score = (bool, u64, u32, u32);

impl Search<'_> {
    pub fn area(&self, items: &[usize]) -> u64 {
        items.iter().map(|&item| self.sizes[item].area()).sum()
    }

    /// The best arrangement of `items` on one page, or `known` if that is better. `pages` share the effort.
    pub fn best(&self, items: &[usize], known: Option<Arrangement>, pages: usize) -> Option<Arrangement> {
        let room = self.request.room();
        if self.area(items) > room.area() {
            return known;
        }
        let queues = ORDERS.map(|order| Queue::new(items, self.sizes, order));
        let widths = self.widths(items, (SKYLINE_EFFORT / pages / items.len()).clamp(2, MOST_WIDTHS));
        let tries: Vec<(u32, &Queue)> =
            widths.iter().flat_map(|&width| queues.iter().map(move |queue| (width, queue))).collect();
        let found = tries.par_iter().map(|&(width, queue)| {
            let mut skyline = Skyline::new(Size::new(width, room.h));
            skyline.fill(&mut queue.clone()).then_some(skyline.placed)
        });
        let mut best = self.better(known, found.reduce(|| None, |a, b| self.better(a, b)));

        let orders = ORDERS.map(|order| sorted(items, self.sizes, order));
        let widths = self.widths(items, (MAXRECTS_EFFORT / pages / items.len().pow(2)).min(MOST_WIDTHS));
        for round in widths.chunks(ROUND) {
            let bins = round.iter().map(|&width| Size::new(width, self.height_to_beat(best.as_ref(), width)));
            let bins = bins.filter(|bin| bin.area() >= self.area(items));
            let tries: Vec<_> = bins
                .flat_map(|bin| orders.iter().flat_map(move |order| RULES.map(|rule| (bin, order, rule))))
                .collect();
            let found = tries.par_iter().map(|&(bin, order, rule)| self.max_rects(order, bin, rule));
            best = self.better(best, found.reduce(|| None, |a, b| self.better(a, b)));
        }
        best
    }

    /// Any arrangement of `items` on one page, found quickly.
    pub fn any(&self, items: &[usize]) -> Option<Skyline> {
        let room = self.request.room();
        let attempt = |order| {
            let mut skyline = Skyline::new(room);
            skyline.fill(&mut Queue::new(items, self.sizes, order)).then_some(skyline)
        };
        ORDERS.into_iter().filter(|_| self.area(items) <= room.area()).find_map(attempt)
    }

    fn score(&self, arrangement: &Arrangement) -> Score {
        let page = self.request.rounded(self.request.page_around(arrangement.used));
        let (long, short) = (page.w.max(page.h), page.w.min(page.h));
        (long > short * THINNEST, page.area(), long, page.h)
    }

    fn better(&self, first: Option<Arrangement>, second: Option<Arrangement>) -> Option<Arrangement> {
        first.into_iter().chain(second).min_by_key(|arrangement| self.score(arrangement))
    }

    /// Up to `count` widths, from a page four times as tall as wide to one four times as wide as tall.
    fn widths(&self, items: &[usize], count: usize) -> Vec<u32> {
        let (room, area) = (self.request.room(), self.area(items));
        let widest = items.iter().map(|&item| self.sizes[item].w).max().unwrap_or(1);
        let side = area.isqrt() as u32;
        let least = (side / 2).max(area.div_ceil(room.h.into()) as u32).max(widest).min(room.w);
        let most = (side * 2 + widest).clamp(least, room.w);
        let span = u64::from(most - least);
        let spread = (0..count as u64).rev().map(|step| most - (span * step / (count as u64 - 1).max(1)) as u32);
        let mut widths: Vec<u32> = spread.map(|width| self.widened(width).min(room.w)).collect();
        // The whole room comes last: it may be the only width that fits.
        widths.extend((count > 0).then_some(room.w));
        widths.dedup();
        widths
    }

    /// With `power_of_two`, a page has all the width up to the next one for nothing.
    fn widened(&self, width: u32) -> u32 {
        let page = self.request.page_around(Size::new(width, self.request.room().h));
        width + self.request.rounded(page).w - page.w
    }

    /// MaxRects packs best into a bin that is barely large enough, so it gets just less than the best so far.
    fn height_to_beat(&self, best: Option<&Arrangement>, width: u32) -> u32 {
        let room = self.request.room();
        let Some((false, area, ..)) = best.map(|best| self.score(best)) else { return room.h };
        let whole = self.request.page_around(Size::new(width, room.h));
        let most = ((area - 1) / u64::from(whole.w)).min(whole.h.into()) as u32;
        let most =
            if self.request.packing().power_of_two { most.checked_ilog2().map_or(0, |power| 1 << power) } else { most };
        (most + room.h).saturating_sub(whole.h)
    }

    fn max_rects(&self, order: &[usize], room: Size, rule: Heuristic) -> Option<Arrangement> {
        let (mut bin, mut placed) = (MaxRectsBin::new(room.w as i32, room.h as i32), Arrangement::default());
        for &item in order {
            let size = self.sizes[item];
            let found = bin.insert(&Dimension::with_id(item as isize, size.w as i32, size.h as i32, 0), rule)?;
            placed.put(item, size, [found.x() as u32, found.y() as u32]);
        }
        Some(placed)
    }
}
