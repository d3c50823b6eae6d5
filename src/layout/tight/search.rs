//! Tries widths, orders and rules for one page, and keeps the smallest result.
//!
//! How much is tried depends only on the number of items, never on the clock or the thread count.

use super::Arrangement;
use super::max_rects::{MaxRects, RULES};
use super::room::RoomNeeded;
use super::skyline::{ItemQueue, ORDERS, Skyline, sorted};
use crate::layout::LayoutRequest;
use crate::parallel;
use crate::raster::Size;

/// Items times widths for the skyline, and squared items times widths for MaxRects.
const SKYLINE_EFFORT: usize = 50_000;
const MAXRECTS_EFFORT: usize = 1_500_000;
const MOST_WIDTHS: usize = 160;
/// Widths are tried in rounds of this many, each round bounded by the best of those before it.
const ROUND: usize = 8;
const MOST_ASPECT_RATIO: u32 = 4;

pub(super) struct PageSizeSearch<'a> {
    pub request: &'a LayoutRequest<'a>,
    /// Padded.
    pub sizes: &'a [Size],
}

/// Less is better, field by field. Of equal pages, the first one tried stays.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PageScore {
    is_too_thin: bool,
    area: u64,
    long_side: u32,
    height: u32,
}

impl PageSizeSearch<'_> {
    pub fn area(&self, items: &[usize]) -> u64 {
        items.iter().map(|&item| self.sizes[item].area()).sum()
    }

    /// The best arrangement of `items` on one page, or `known` if that is better. `pages` share the effort.
    pub fn best(&self, items: &[usize], known: Option<Arrangement>, pages: usize) -> Option<Arrangement> {
        let usable = self.request.usable();
        if self.area(items) > usable.area() {
            return known;
        }
        let mut orders: Vec<Vec<usize>> = Vec::new();
        for order in ORDERS.map(|order| sorted(items, self.sizes, order)) {
            if !orders.contains(&order) {
                orders.push(order);
            }
        }
        let queues: Vec<ItemQueue> =
            orders.iter().map(|order| ItemQueue::of_sorted(order.clone(), self.sizes)).collect();
        let widths = self.widths(items, (SKYLINE_EFFORT / pages / items.len()).clamp(2, MOST_WIDTHS));
        let tries: Vec<(u32, &ItemQueue)> =
            widths.iter().flat_map(|&width| queues.iter().map(move |queue| (width, queue))).collect();
        let found = parallel::map(&tries, |&(width, queue)| {
            let mut skyline = Skyline::new(Size::new(width, usable.h));
            skyline.fill(&mut queue.clone()).then_some(skyline.placed)
        });
        let mut best = found.into_iter().fold(known, |a, b| self.better(a, b));

        let widths = self.widths(items, (MAXRECTS_EFFORT / pages / items.len().pow(2)).min(MOST_WIDTHS));
        if widths.is_empty() {
            return best;
        }
        let room = RoomNeeded::new(items.iter().map(|&item| self.sizes[item]));
        // Orders often start alike, as when most frames are whole tiles. That part is placed once for all of them.
        let shared = (0..items.len()).take_while(|&at| orders.iter().all(|order| order[at] == orders[0][at])).count();
        for round in widths.chunks(ROUND) {
            let bins = round.iter().map(|&width| Size::new(width, self.height_to_beat(best.as_ref(), width)));
            let bins: Vec<Size> = bins.filter(|&bin| room.may_be_in(bin)).collect();
            let start = |&bin: &Size| -> Vec<Option<MaxRects>> {
                parallel::map(&RULES, |&rule| MaxRects::new(bin, rule).with(&orders[0][..shared], self.sizes))
            };
            let mut tries = Vec::new();
            let starts = parallel::map(&bins, start);
            for of_bin in &starts {
                for order in &orders {
                    tries.extend(of_bin.iter().flatten().map(|start| (start, &order[shared..])));
                }
            }
            let found = parallel::map(&tries, |&(start, rest)| Some(start.clone().with(rest, self.sizes)?.placed));
            best = found.into_iter().fold(best, |a, b| self.better(a, b));
        }
        best
    }

    /// Any arrangement of `items` on one page, found quickly.
    pub fn any(&self, items: &[usize]) -> Option<Skyline> {
        let usable = self.request.usable();
        let attempt = |order| {
            let mut skyline = Skyline::new(usable);
            skyline.fill(&mut ItemQueue::new(items, self.sizes, order)).then_some(skyline)
        };
        if self.area(items) > usable.area() { None } else { ORDERS.into_iter().find_map(attempt) }
    }

    fn score(&self, arrangement: &Arrangement) -> PageScore {
        let page = self.request.rounded(self.request.page_around(arrangement.used));
        let (long, short) = (page.w.max(page.h), page.w.min(page.h));
        PageScore { is_too_thin: long > short * MOST_ASPECT_RATIO, area: page.area(), long_side: long, height: page.h }
    }

    fn better(&self, first: Option<Arrangement>, second: Option<Arrangement>) -> Option<Arrangement> {
        first.into_iter().chain(second).min_by_key(|arrangement| self.score(arrangement))
    }

    /// Up to `count` widths, from a page four times as tall as wide to one four times as wide as tall.
    fn widths(&self, items: &[usize], count: usize) -> Vec<u32> {
        let (usable, area) = (self.request.usable(), self.area(items));
        let widest = items.iter().map(|&item| self.sizes[item].w).max().unwrap_or(1);
        let side = area.isqrt() as u32;
        let least = (side / 2).max(area.div_ceil(usable.h.into()) as u32).max(widest).min(usable.w);
        let most = (side * 2 + widest).clamp(least, usable.w);
        let span = u64::from(most - least);
        let spread = (0..count as u64).rev().map(|step| most - (span * step / (count as u64 - 1).max(1)) as u32);
        let mut widths: Vec<u32> = spread.map(|width| self.widened(width).min(usable.w)).collect();
        // The full width comes last: it may be the only width that fits.
        widths.extend((count > 0).then_some(usable.w));
        widths.dedup();
        widths
    }

    /// With `power_of_two`, the width up to the next power of two costs nothing.
    fn widened(&self, width: u32) -> u32 {
        let page = self.request.page_around(Size::new(width, self.request.usable().h));
        width + self.request.rounded_side(page.w) - page.w
    }

    /// MaxRects packs best into a bin that is barely large enough, so it gets just less than the best so far.
    fn height_to_beat(&self, best: Option<&Arrangement>, width: u32) -> u32 {
        let usable = self.request.usable();
        let score = best.map(|best| self.score(best));
        let Some(PageScore { is_too_thin: false, area, .. }) = score else { return usable.h };
        let whole = self.request.page_around(Size::new(width, usable.h));
        let most = ((area - 1) / u64::from(whole.w)).min(whole.h.into()) as u32;
        let most =
            if self.request.packing().power_of_two { most.checked_ilog2().map_or(0, |power| 1 << power) } else { most };
        (most + usable.h).saturating_sub(whole.h)
    }
}
