//! Fills the lowest gap with the first waiting item that fits it, again and again.
//!
//! This is near-linear where MaxRects is cubic, and with thousands of items to choose from it is as tight.

use std::cmp::Reverse;

use super::Arrangement;
use crate::raster::Size;

/// The key by which larger items come first.
pub(super) type Order = fn(Size) -> (u64, u32);

pub(super) const ORDERS: [Order; 4] = [
    |size| (size.h.into(), size.w),
    |size| (size.w.into(), size.h),
    |size| (size.area(), size.h),
    |size| (size.w.max(size.h).into(), size.w.min(size.h)),
];

pub(super) fn sorted(items: &[usize], sizes: &[Size], order: Order) -> Vec<usize> {
    let mut items = items.to_vec();
    items.sort_unstable_by_key(|&item| (Reverse(order(sizes[item])), item));
    items
}

const GONE: Size = Size::square(u32::MAX);

/// Items that wait in order, under a tree of the least width and height in each half, quarter and so on.
#[derive(Clone)]
pub(super) struct Queue {
    items: Vec<usize>,
    least: Vec<Size>,
}

impl Queue {
    pub fn new(items: &[usize], sizes: &[Size], order: Order) -> Self {
        let (items, leaves) = (sorted(items, sizes, order), items.len().next_power_of_two());
        let mut queue = Self { least: vec![GONE; 2 * leaves], items };
        queue.items.iter().zip(&mut queue.least[leaves..]).for_each(|(&item, leaf)| *leaf = sizes[item]);
        (1..leaves).rev().for_each(|node| queue.refresh(node));
        queue
    }

    fn refresh(&mut self, node: usize) {
        let (left, right) = (self.least[2 * node], self.least[2 * node + 1]);
        self.least[node] = Size::new(left.w.min(right.w), left.h.min(right.h));
    }

    pub fn is_empty(&self) -> bool {
        self.least[1] == GONE
    }

    fn take_first_that_fits(&mut self, node: usize, gap: Size) -> Option<(usize, Size)> {
        if !self.least[node].fits_in(gap) {
            return None;
        }
        if let Some(leaf) = node.checked_sub(self.least.len() / 2) {
            return Some((self.items[leaf], std::mem::replace(&mut self.least[node], GONE)));
        }
        let taken =
            self.take_first_that_fits(2 * node, gap).or_else(|| self.take_first_that_fits(2 * node + 1, gap))?;
        self.refresh(node);
        Some(taken)
    }
}

#[derive(Clone, Copy)]
struct Ledge {
    x: u32,
    width: u32,
    /// How much of the page's height is used up here.
    level: u32,
}

#[derive(Clone)]
pub(super) struct Skyline {
    height: u32,
    /// From left to right; neighbours differ in level.
    ledges: Vec<Ledge>,
    pub placed: Arrangement,
}

impl Skyline {
    pub fn new(room: Size) -> Self {
        Self { height: room.h, ledges: vec![Ledge { x: 0, width: room.w, level: 0 }], placed: Arrangement::default() }
    }

    /// Places items until none waits, and then returns true, or until none fits.
    pub fn fill(&mut self, queue: &mut Queue) -> bool {
        while !queue.is_empty() {
            let Some((at, ledge)) = self.ledges.iter().copied().enumerate().min_by_key(|(_, ledge)| ledge.level) else {
                break;
            };
            let beside = [at.checked_sub(1), Some(at + 1)].map(|side| Some(self.ledges.get(side?)?.level));
            match queue.take_first_that_fits(1, Size::new(ledge.width, self.height - ledge.level)) {
                Some((item, size)) => {
                    // Against the taller side, which leaves the rest of the gap beside the lower one to merge with.
                    let goes_right = beside[0].is_some_and(|left| beside[1].is_some_and(|right| right > left));
                    let spare = ledge.width - size.w;
                    let top = Ledge {
                        x: ledge.x + if goes_right { spare } else { 0 },
                        width: size.w,
                        level: ledge.level + size.h,
                    };
                    let rest =
                        Ledge { x: ledge.x + if goes_right { 0 } else { size.w }, width: spare, level: ledge.level };
                    self.placed.put(item, size, [top.x, ledge.level]);
                    let both = if goes_right { [rest, top] } else { [top, rest] };
                    self.ledges.splice(at..=at, both.into_iter().filter(|ledge| ledge.width > 0));
                }
                None => match beside.into_iter().flatten().min() {
                    Some(level) => self.ledges[at].level = level,
                    None => return false,
                },
            }
            self.merge_around(at);
        }
        true
    }

    fn merge_around(&mut self, at: usize) {
        for right in (at.max(1)..self.ledges.len().min(at + 3)).rev() {
            if self.ledges[right - 1].level == self.ledges[right].level {
                self.ledges[right - 1].width += self.ledges.remove(right).width;
            }
        }
    }
}
