//! Packs frames of any size closely, never rotated. The same sizes always give the same places.

mod max_rects;
mod room;
mod search;
mod skyline;

use std::cmp::Reverse;

use self::search::PageSizeSearch;
use self::skyline::{ItemQueue, ORDERS, Skyline};
use super::{Layout, LayoutRequest, Place};
use crate::diagnostic::Diagnostic;
use crate::parallel;
use crate::raster::Size;

/// Padded items, each with its corner in the usable part of one page.
#[derive(Clone, Default)]
struct Arrangement {
    corners: Vec<(usize, [u32; 2])>,
    used: Size,
}

impl Arrangement {
    fn put(&mut self, item: usize, size: Size, [x, y]: [u32; 2]) {
        self.corners.push((item, [x, y]));
        self.used = self.used.covering(Size::new(x + size.w, y + size.h));
    }
}

pub(super) fn arrange(request: &LayoutRequest<'_>) -> Result<Layout, Diagnostic> {
    let sizes: Vec<Size> = request.items.iter().map(|item| request.padded(item.size)).collect();
    request.check_pixels(sizes.iter().map(|size| size.area()).sum::<u64>())?;
    let search = PageSizeSearch { request, sizes: &sizes };
    let all: Vec<usize> = (0..sizes.len()).collect();
    let pages = match search.best(&all, None, 1) {
        Some(only) => vec![only],
        None => {
            let filled = fill_pages(&search)?;
            let tighten = |page: &Arrangement| {
                let mut items: Vec<usize> = page.corners.iter().map(|&(item, _)| item).collect();
                items.sort_unstable();
                search.best(&items, Some(page.clone()), filled.len())
            };
            parallel::map(&filled, tighten).into_iter().flatten().collect()
        }
    };
    let mut places = vec![Place::default(); sizes.len()];
    for (page, arrangement) in pages.iter().enumerate() {
        for &(item, [x, y]) in &arrangement.corners {
            places[item] = request.place(item, page, x, y);
        }
    }
    let pages = pages.iter().map(|page| request.page_around(page.used)).collect();
    Ok(Layout { pages, places, grid: None, lock: None })
}

/// For a sheet of several pages. Each takes as many whole animations as fit, and then single frames.
fn fill_pages(search: &PageSizeSearch<'_>) -> Result<Vec<Arrangement>, Diagnostic> {
    // The number of pages is not known yet, so each search gets the effort of one page in this many.
    const ASSUMED_PAGES: usize = 8;
    let thorough = |items: &[usize]| search.best(items, None, ASSUMED_PAGES);
    let page_groups = search.request.page_groups(|items| search.any(items).is_some() || thorough(items).is_some())?;
    let (singles, mut page_groups): (Vec<_>, Vec<_>) = page_groups.into_iter().partition(|group| group.len() == 1);
    page_groups.sort_by_cached_key(|group| Reverse(search.area(group)));
    let mut singles = ItemQueue::new(&singles.concat(), search.sizes, ORDERS[0]);

    let (mut pages, mut waiting) = (Vec::new(), page_groups.as_slice());
    while !waiting.is_empty() || !singles.is_empty() {
        // The largest first, and then the smallest to fill the rest of the page.
        let (large, skyline) = most_that_fit(waiting.len(), |count| search.any(&waiting[..count].concat()));
        if large == 0 && !waiting.is_empty() {
            pages.extend(thorough(&waiting[0]));
            waiting = &waiting[1..];
            continue;
        }
        let (taken, rest) = waiting.split_at(large);
        let (small, fuller) = most_that_fit(rest.len(), |count| {
            search.any(&[taken.concat(), rest[rest.len() - count..].concat()].concat())
        });
        waiting = &rest[..rest.len() - small];
        let mut skyline = fuller.or(skyline).unwrap_or_else(|| Skyline::new(search.request.usable()));
        skyline.fill(&mut singles);
        pages.push(skyline.placed);
    }
    Ok(pages)
}

/// A count up to `most` for which `fit` succeeds, and its result. Doubling first keeps the cost to that of one page.
fn most_that_fit(most: usize, fit: impl Fn(usize) -> Option<Skyline>) -> (usize, Option<Skyline>) {
    let (mut good, mut found, mut bad) = (0, None, most + 1);
    while bad - good > 1 {
        let count = (good * 2).clamp(good + 1, good.midpoint(bad));
        match fit(count) {
            Some(skyline) => (good, found) = (count, Some(skyline)),
            None => bad = count,
        }
    }
    (good, found)
}
