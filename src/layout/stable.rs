//! A grid whose frames keep their cells from run to run, so that the tile ids in saved maps stay valid.

use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::{CellPlace, GridPages};
use super::lock::LockEntry;
use super::{Grid, Layout, LayoutRequest, Lock, Place};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::raster::Size;
use crate::syntax::name;

const COMPACT_HELP: &str = "undo that change, or run `bakesheet pack --compact` to lay the sheet out anew";

pub(super) fn arrange(request: &LayoutRequest<'_>, lock: Option<&Lock>) -> Result<Layout, Diagnostic> {
    let wanted = request.packing().columns;
    if let (Some(lock), Some(wanted)) = (lock, wanted)
        && lock.columns != wanted
    {
        let message = format!("`columns` is {wanted}, but the lock has {}: every frame would move", lock.columns);
        return Err(request
            .settings
            .blame(Diagnostic::error(Code::Lock, message).with_help(COMPACT_HELP), &["columns"]));
    }
    let grid = Grid::new(request, lock.map(|lock| lock.columns).or(wanted))?;
    let mut pages = GridPages::new(grid, request, lock.map_or(0, Lock::page_count));
    let mut entries = Vec::new();
    match lock {
        Some(lock) => entries = place_as_locked(&mut pages, lock)?,
        None => pages.place_in_order()?,
    }
    for (item, &CellPlace { page, block }) in request.items.iter().zip(&pages.places) {
        entries.push(LockEntry { name: item.name.to_owned(), page, block });
    }
    Ok(Layout { lock: Some(Lock::new(grid.cells.w, entries)), ..pages.layout() })
}

/// The lock that gives frames these places, for a sheet whose own lock is lost. `None` if they are not on this grid.
pub fn lock_from_places(
    request: &LayoutRequest<'_>,
    page_width: Option<u32>,
    places: &[(&str, Place)],
) -> Option<Lock> {
    let (packing, pitch) = (request.packing(), request.padded(request.cell));
    let cell = |pixel: u32, margin: u32, pitch: u32| {
        let from_first = pixel.checked_sub(margin + packing.extrude)?;
        from_first.is_multiple_of(pitch).then_some(from_first / pitch)
    };
    let mut entries = Vec::new();
    for &(name, Place { page, rect }) in places {
        let (column, row) = (cell(rect.x, packing.margin.w, pitch.w)?, cell(rect.y, packing.margin.h, pitch.h)?);
        let padded = request.padded(rect.size());
        let block = Size::new(padded.w.div_ceil(pitch.w), padded.h.div_ceil(pitch.h)).at(column, row);
        entries.push(LockEntry { name: name.to_owned(), page, block });
    }

    // With `power_of_two`, several numbers of columns give one width. Those that `columns` defaults to come first.
    let (least, most) = (entries.iter().map(|entry| entry.block.right()).max()?, request.usable().w / pitch.w);
    let choices: Vec<u32> = match packing.columns {
        Some(columns) => vec![columns],
        None => (4..15).map(|power| 1 << power).chain((least..=most).rev()).collect(),
    };
    let width_of = |columns: u32| request.rounded(request.page_around(Size::new(columns * pitch.w, pitch.h))).w;
    let has_width = |columns: u32| page_width.is_none_or(|width| width_of(columns) == width);
    let columns = choices.into_iter().find(|&n| (least..=most).contains(&n) && has_width(n))?;
    let rows = request.usable().h / pitch.h;
    entries.iter().all(|entry| entry.block.bottom() <= rows).then(|| Lock::new(columns, entries))
}

/// Returns the entries of the frames that are gone. Those frames get their cells back if they return.
fn place_as_locked(pages: &mut GridPages<'_>, lock: &Lock) -> Result<Vec<LockEntry>, Diagnostic> {
    let (grid, request) = (pages.grid, pages.request);
    let mut rows = vec![0; lock.page_count()];
    for entry in &lock.entries {
        rows[entry.page] = u64::from(entry.block.bottom().min(grid.cells.h)).max(rows[entry.page]);
    }
    request.check_pixels(rows.iter().sum::<u64>() * u64::from(grid.cells.w) * grid.pitch.area())?;
    let by_name: FxHashMap<String, usize> =
        request.items.iter().enumerate().map(|(index, item)| (name::folded(item.name), index)).collect();
    let (mut entries, mut absent) = (Vec::new(), Vec::new());
    for entry in &lock.entries {
        // A frame that is gone leaves a hole, even at the end.
        pages.cell_maps[entry.page].close_through(entry.block);
        let Some(&item) = by_name.get(&name::folded(&entry.name)) else {
            absent.push(entry);
            continue;
        };
        if entry.block.bottom() > grid.cells.h {
            let message = format!("the lock has {} in a row that no longer fits on a page", words::quoted(&entry.name));
            let error = Diagnostic::error(Code::Lock, message).with_help(COMPACT_HELP);
            return Err(request.settings.blame(error, &["max_size", "cell"]));
        }
        entries.push((item, entry));
    }

    // After a git merge, two names may have one cell. Frames that still fit their cells choose first, in name order.
    // Then come the frames that are gone, and last the frames that have grown.
    let (fitting, grown): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|&(item, entry)| grid.block(request, item).fits_in(entry.block.size()));
    let mut is_placed = vec![false; request.items.len()];
    let mut place = |entries: Vec<(usize, &LockEntry)>, pages: &mut GridPages<'_>| {
        for (item, entry) in entries {
            let block = grid.block(request, item).at(entry.block.x, entry.block.y);
            if !is_placed[item] && pages.cell_maps[entry.page].claim(block) {
                (pages.places[item], is_placed[item]) = (CellPlace { page: entry.page, block }, true);
            }
        }
    };
    place(fitting, pages);
    let (mut reserved, mut names) = (Vec::new(), FxHashSet::default());
    for entry in absent {
        let (name, is_off_page) = (name::folded(&entry.name), entry.block.bottom() > grid.cells.h);
        if !names.contains(&name) && (is_off_page || pages.cell_maps[entry.page].claim(entry.block)) {
            names.insert(name);
            reserved.push(entry.clone());
        }
    }
    place(grown, pages);

    let new: Vec<usize> = (0..is_placed.len()).filter(|&item| !is_placed[item]).collect();
    if !pages.place_on(lock.page_count() - 1, &new) {
        for group in pages.page_groups()? {
            let new: Vec<usize> = group.iter().copied().filter(|&item| !is_placed[item]).collect();
            pages.place_group(&group, &new, pages.cell_maps.len() - 1);
        }
    }
    Ok(reserved)
}
