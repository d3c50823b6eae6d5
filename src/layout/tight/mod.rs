//! Packs frames of any size closely, never rotated. The same sizes always give the same places.

mod pages;
mod search;
mod skyline;

use rayon::prelude::*;

use super::{Layout, LayoutRequest, Place};
use crate::diagnostic::Diagnostic;
use crate::raster::Size;
use search::Search;

/// Padded items, each with its corner in the room of one page.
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
    let search = Search { request, sizes: &sizes };
    let all: Vec<usize> = (0..sizes.len()).collect();
    let pages = match search.best(&all, None, 1) {
        Some(only) => vec![only],
        None => {
            let filled = pages::fill(&search)?;
            let tighten = |page: &Arrangement| {
                let mut items: Vec<usize> = page.corners.iter().map(|corner| corner.0).collect();
                items.sort_unstable();
                search.best(&items, Some(page.clone()), filled.len())
            };
            filled.par_iter().filter_map(tighten).collect()
        }
    };
    let mut places = vec![Place::default(); sizes.len()];
    for (page, arrangement) in pages.iter().enumerate() {
        arrangement.corners.iter().for_each(|&(item, [x, y])| places[item] = request.place(item, page, x, y));
    }
    Ok(Layout {
        pages: pages.iter().map(|page| request.page_around(page.used)).collect(),
        places,
        grid: None,
        lock: None,
    })
}
