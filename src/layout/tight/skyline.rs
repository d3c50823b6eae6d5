//! Fills the lowest gap with the first waiting item that fits it, again and again.
//!
//! This is near-linear where MaxRects is cubic, and with thousands of items to choose from it is as tight.

use std::cmp::Reverse;

use super::Arrangement;
use crate::raster::Size;

/// The key by which larger items come first.
pub(super) type SizeOrder = fn(Size) -> (u64, u32);

pub(super) const ORDERS: [SizeOrder; 4] = [
    |size| (size.h.into(), size.w),
    |size| (size.w.into(), size.h),
    |size| (size.area(), size.h),
    |size| (size.w.max(size.h).into(), size.w.min(size.h)),
];

pub(super) fn sorted(items: &[usize], sizes: &[Size], order: SizeOrder) -> Vec<usize> {
    let mut items = items.to_vec();
    items.sort_unstable_by_key(|&item| (Reverse(order(sizes[item])), item));
    items
}

const TAKEN: Size = Size::square(u32::MAX);

/// Items that wait in order. `least` is a binary tree of the least width and height in each half, quarter and so on.
#[derive(Clone)]
pub(super) struct ItemQueue {
    items: Vec<usize>,
    least: Vec<Size>,
}

impl ItemQueue {
    pub fn new(items: &[usize], sizes: &[Size], order: SizeOrder) -> Self {
        Self::of_sorted(sorted(items, sizes, order), sizes)
    }

    pub fn of_sorted(items: Vec<usize>, sizes: &[Size]) -> Self {
        let leaves = items.len().next_power_of_two();
        let mut queue = Self { least: vec![TAKEN; 2 * leaves], items };
        for (&item, leaf) in queue.items.iter().zip(&mut queue.least[leaves..]) {
            *leaf = sizes[item];
        }
        for node in (1..leaves).rev() {
            queue.refresh(node);
        }
        queue
    }

    fn refresh(&mut self, node: usize) {
        let (left, right) = (self.least[2 * node], self.least[2 * node + 1]);
        self.least[node] = Size::new(left.w.min(right.w), left.h.min(right.h));
    }

    pub fn is_empty(&self) -> bool {
        self.least[1] == TAKEN
    }

    fn take_first_that_fits(&mut self, node: usize, gap: Size) -> Option<(usize, Size)> {
        if !self.least[node].fits_in(gap) {
            return None;
        }
        if let Some(leaf) = node.checked_sub(self.least.len() / 2) {
            return Some((self.items[leaf], std::mem::replace(&mut self.least[node], TAKEN)));
        }
        let taken =
            self.take_first_that_fits(2 * node, gap).or_else(|| self.take_first_that_fits(2 * node + 1, gap))?;
        self.refresh(node);
        Some(taken)
    }
}

/// A level part of the skyline.
#[derive(Clone, Copy)]
struct Segment {
    x: u32,
    width: u32,
    /// How much of the page's height is used up here.
    level: u32,
}

#[derive(Clone)]
pub(super) struct Skyline {
    height: u32,
    /// From left to right; neighbours differ in level.
    segments: Vec<Segment>,
    pub placed: Arrangement,
}

impl Skyline {
    pub fn new(usable: Size) -> Self {
        Self {
            height: usable.h,
            segments: vec![Segment { x: 0, width: usable.w, level: 0 }],
            placed: Arrangement::default(),
        }
    }

    /// Places items until none waits, and then returns true, or until none fits.
    pub fn fill(&mut self, queue: &mut ItemQueue) -> bool {
        while !queue.is_empty() {
            let lowest = self.segments.iter().enumerate().min_by_key(|(_, segment)| segment.level);
            let Some((at, &Segment { x, width, level })) = lowest else { break };
            let beside = [at.checked_sub(1), Some(at + 1)].map(|side| Some(self.segments.get(side?)?.level));
            match queue.take_first_that_fits(1, Size::new(width, self.height - level)) {
                Some((item, size)) => {
                    // The item goes against the taller neighbour, so the rest of the gap may merge with the lower one.
                    let goes_right = beside[0].is_some_and(|left| beside[1].is_some_and(|right| right > left));
                    let spare = width - size.w;
                    let (top_x, rest_x) = if goes_right { (x + spare, x) } else { (x, x + size.w) };
                    let top = Segment { x: top_x, width: size.w, level: level + size.h };
                    let rest = Segment { x: rest_x, width: spare, level };
                    self.placed.put(item, size, [top_x, level]);
                    let both = if goes_right { [rest, top] } else { [top, rest] };
                    self.segments.splice(at..=at, both.into_iter().filter(|segment| segment.width > 0));
                }
                None => match beside.into_iter().flatten().min() {
                    Some(level) => self.segments[at].level = level,
                    None => return false,
                },
            }
            self.merge_around(at);
        }
        true
    }

    fn merge_around(&mut self, at: usize) {
        for right in (at.max(1)..self.segments.len().min(at + 3)).rev() {
            if self.segments[right - 1].level == self.segments[right].level {
                self.segments[right - 1].width += self.segments.remove(right).width;
            }
        }
    }
}
