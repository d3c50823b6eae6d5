//! Shares out the items of a sheet that is too large for one page.

use std::cmp::Reverse;

use super::Arrangement;
use super::search::Search;
use super::skyline::{ORDERS, Queue, Skyline};
use crate::diagnostic::Diagnostic;
use crate::layout::page_groups::PageGroup;

/// Each page takes as many whole animations as fit, and then single frames in the room that is left.
pub(super) fn fill(search: &Search<'_>) -> Result<Vec<Arrangement>, Diagnostic> {
    const THOROUGH: usize = 8;
    let squeezed = |items: &[usize]| search.best(items, None, THOROUGH);
    let page_groups = search.request.page_groups(|items| search.any(items).is_some() || squeezed(items).is_some())?;
    let (singles, mut page_groups): (Vec<PageGroup>, Vec<PageGroup>) =
        page_groups.into_iter().partition(|group| group.len() == 1);
    page_groups.sort_by_cached_key(|group| Reverse(search.area(group)));
    let mut singles = Queue::new(&singles.concat(), search.sizes, ORDERS[0]);

    let (mut pages, mut waiting) = (Vec::new(), page_groups.as_slice());
    while !waiting.is_empty() || !singles.is_empty() {
        // The largest first, and then the smallest to top the page up.
        let (large, skyline) = most_that_fit(waiting.len(), |count| search.any(&waiting[..count].concat()));
        if large == 0 && !waiting.is_empty() {
            pages.extend(squeezed(&waiting[0]));
            waiting = &waiting[1..];
            continue;
        }
        let (taken, rest) = waiting.split_at(large);
        let (small, fuller) = most_that_fit(rest.len(), |count| {
            search.any(&[taken.concat(), rest[rest.len() - count..].concat()].concat())
        });
        waiting = &rest[..rest.len() - small];
        let mut skyline = fuller.or(skyline).unwrap_or_else(|| Skyline::new(search.request.room()));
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
