//! Sizes in, places out. Nothing here sees a pixel.

mod as_drawn;
mod grid;
mod lock;
mod page_groups;
mod rows;
mod stable;
#[cfg(test)]
pub mod tests;
mod tight;

pub use as_drawn::as_drawn;
pub use grid::Grid;
pub use lock::Lock;
pub use page_groups::UnionFind;
pub use stable::lock_from_places;

use crate::diagnostic::{Code, Diagnostic, words};
use crate::ids::ItemId;
use crate::limits;
use crate::raster::{Rect, Size};
use crate::spec::{LayoutKind, Packing, Settings};

/// What is to be arranged.
pub struct LayoutRequest<'a> {
    pub items: Vec<LayoutItem<'a>>,
    /// Items that must share a page.
    pub anims: Vec<ItemSet<'a>>,
    /// Items that should share a page if they can.
    pub autotiles: Vec<ItemSet<'a>>,
    pub cell: Size,
    pub settings: &'a Settings,
}

#[derive(Clone, Copy, Hash)]
pub struct LayoutItem<'a> {
    pub name: &'a str,
    pub size: Size,
}

#[derive(Hash)]
pub struct ItemSet<'a> {
    pub name: &'a str,
    pub items: Vec<ItemId>,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub pages: Vec<Size>,
    /// One for each item.
    pub places: Vec<Place>,
    pub grid: Option<Grid>,
    /// What a stable layout must remember.
    pub lock: Option<Lock>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub page: usize,
    pub rect: Rect,
}

/// `lock` is what a stable layout remembers from the run before.
pub fn arrange(request: &LayoutRequest<'_>, lock: Option<&Lock>) -> Result<Layout, Diagnostic> {
    if let Some(item) = request.items.iter().find(|item| !request.padded(item.size).fits_in(request.usable())) {
        let message = format!("the frame {} is {}, and does not fit on a page", words::quoted(item.name), item.size);
        return Err(request.too_large(&message).for_frame(item.name));
    }
    let mut layout = match request.packing().kind {
        LayoutKind::Grid => grid::arrange(request)?,
        LayoutKind::Stable => stable::arrange(request, lock)?,
        LayoutKind::Tight => tight::arrange(request)?,
        LayoutKind::Rows => rows::arrange(request)?,
    };
    for page in &mut layout.pages {
        if layout.lock.is_some() && request.packing().square && page.h > page.w {
            let message =
                format!("`square` would make a page of {page} wider, which changes a stable layout's tile ids");
            let help = "raise `columns`, and run `pack --compact`; or turn `square` off";
            return Err(request
                .settings
                .blame(Diagnostic::error(Code::Conflict, message).with_help(help), &["square"]));
        }
        *page = request.rounded(*page);
    }
    request.check_pixels(layout.pages.iter().map(|page| page.area()).sum())?;
    Ok(layout)
}

impl LayoutRequest<'_> {
    fn packing(&self) -> &Packing {
        &self.settings.packing
    }

    /// A size with its extrusion, and the gap that follows it. Padded items are packed edge to edge.
    fn padded(&self, size: Size) -> Size {
        let Packing { padding, extrude, .. } = *self.packing();
        Size::new(size.w + 2 * extrude + padding.w, size.h + 2 * extrude + padding.h)
    }

    /// The part of a page that padded items can use. The last gap may hang over the edge.
    fn usable(&self) -> Size {
        let Packing { max_size, margin, padding, power_of_two, square, .. } = *self.packing();
        let max_size = if square { Size::square(max_size.w.min(max_size.h)) } else { max_size };
        let side = |most: u32| if power_of_two { 1 << most.ilog2() } else { most };
        Size::new(
            (side(max_size.w) + padding.w).saturating_sub(2 * margin.w),
            (side(max_size.h) + padding.h).saturating_sub(2 * margin.h),
        )
    }

    /// The page around padded items that fill `used`.
    fn page_around(&self, used: Size) -> Size {
        let Packing { margin, padding, .. } = *self.packing();
        Size::new(used.w + 2 * margin.w - padding.w, used.h + 2 * margin.h - padding.h)
    }

    fn rounded(&self, page: Size) -> Size {
        let page = if self.packing().square { Size::square(page.w.max(page.h)) } else { page };
        Size::new(self.rounded_side(page.w), self.rounded_side(page.h))
    }

    fn rounded_side(&self, length: u32) -> u32 {
        if self.packing().power_of_two { length.next_power_of_two() } else { length }
    }

    /// The place of an item whose padded corner is at `x`, `y` in the usable part.
    fn place(&self, item: usize, page: usize, x: u32, y: u32) -> Place {
        let Packing { margin, extrude, .. } = *self.packing();
        Place { page, rect: self.items[item].size.at(x + margin.w + extrude, y + margin.h + extrude) }
    }

    fn check_pixels(&self, pixels: u64) -> Result<(), Diagnostic> {
        Diagnostic::check_pixels(pixels, || "the pages would be".to_owned()).map_err(|error| {
            let error = error.with_help("check the sizes, or split the sheet in two");
            self.settings.blame(error, &["padding", "extrude", "margin", "cell"])
        })
    }

    fn too_large(&self, message: &str) -> Diagnostic {
        let keys = ["max_size", "columns", "extrude", "padding", "margin", "cell"];
        let (max_size, limit) = (self.packing().max_size, limits::IMAGE_SIDE);
        let help =
            format!("`max_size` is {max_size}, with any margin and extrusion inside it; it may be up to {limit}");
        self.settings.blame(Diagnostic::error(Code::Limit, message).with_help(help), &keys)
    }
}
