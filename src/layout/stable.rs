//! A grid whose frames keep their cells from run to run, so that the tile ids in saved maps stay valid.

use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::{CellMap, CellPlace};
use super::lock::Claim;
use super::{Grid, Layout, LayoutRequest, Lock, Place};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::raster::Size;
use crate::syntax::name;

const REFLOW: &str = "undo that change, or run `bakesheet pack --compact` to lay the sheet out anew";

pub(super) fn arrange(request: &LayoutRequest<'_>, lock: Option<&Lock>) -> Result<Layout, Diagnostic> {
    let wanted = request.packing().columns;
    if let Some((lock, wanted)) = lock.zip(wanted).filter(|(lock, wanted)| lock.columns != *wanted) {
        let message = format!("`columns` is {wanted}, but the lock has {}: every frame would move", lock.columns);
        return Err(request.settings.blame(Diagnostic::error(Code::Lock, message).with_help(REFLOW), &["columns"]));
    }
    let grid = Grid::new(request, lock.map(|lock| lock.columns).or(wanted))?;
    let Kept { cell_places, mut claims } = match lock {
        Some(lock) => keep(grid, request, lock)?,
        None => Kept { cell_places: grid.flow(request)?, claims: Vec::new() },
    };
    for (item, &(page, block)) in request.items.iter().zip(&cell_places) {
        claims.push(Claim { name: item.name.to_owned(), page, block });
    }
    Ok(Layout { lock: Some(Lock::new(grid.cells.w, claims)), ..grid.finish(request, &cell_places) })
}

/// The lock that gives frames these places, for a sheet whose own lock is lost. `None` if they are not on this grid.
pub fn lock_from_places(request: &LayoutRequest<'_>, page_width: u32, places: &[(&str, Place)]) -> Option<Lock> {
    let (packing, pitch) = (request.packing(), request.padded(request.cell));
    let cell = |pixel: u32, margin: u32, pitch: u32| {
        let from_first = pixel.checked_sub(margin + packing.extrude)?;
        from_first.is_multiple_of(pitch).then_some(from_first / pitch)
    };
    let mut claims = Vec::new();
    for &(name, Place { page, rect }) in places {
        let (column, row) = (cell(rect.x, packing.margin.w, pitch.w)?, cell(rect.y, packing.margin.h, pitch.h)?);
        let padded = request.padded(rect.size());
        let block = Size::new(padded.w.div_ceil(pitch.w), padded.h.div_ceil(pitch.h)).at(column, row);
        claims.push(Claim { name: name.to_owned(), page, block });
    }

    // With `power_of_two`, several numbers of columns give one width. Those that `columns` defaults to come first.
    let (least, most) = (claims.iter().map(|claim| claim.block.right()).max()?, request.room().w / pitch.w);
    let choices: Vec<u32> = match packing.columns {
        Some(columns) => vec![columns],
        None => (4..15).map(|power| 1 << power).chain((least..=most).rev()).collect(),
    };
    let width_of = |columns: u32| request.rounded(request.page_around(Size::new(columns * pitch.w, pitch.h))).w;
    let columns = choices.into_iter().find(|&n| (least..=most).contains(&n) && width_of(n) == page_width)?;
    let rows = request.room().h / pitch.h;
    claims.iter().all(|claim| claim.block.bottom() <= rows).then(|| Lock::new(columns, claims))
}

struct Kept {
    cell_places: Vec<CellPlace>,
    /// Those of the frames that are gone, which get their cells back if they return.
    claims: Vec<Claim>,
}

fn keep(grid: Grid, request: &LayoutRequest<'_>, lock: &Lock) -> Result<Kept, Diagnostic> {
    let pages = lock.claims.iter().map(|claim| claim.page + 1).max().unwrap_or(1);
    let mut rows = vec![0; pages];
    lock.claims
        .iter()
        .for_each(|claim| rows[claim.page] = u64::from(claim.block.bottom().min(grid.cells.h)).max(rows[claim.page]));
    request.check_pixels(rows.iter().sum::<u64>() * u64::from(grid.cells.w) * grid.pitch.area())?;
    let mut cell_maps: Vec<CellMap> = (0..pages).map(|_| CellMap::new(grid.cells)).collect();
    let by_name: FxHashMap<String, usize> =
        request.items.iter().enumerate().map(|(index, item)| (name::folded(item.name), index)).collect();
    let (mut claims, mut absent) = (Vec::new(), Vec::new());
    for claim in &lock.claims {
        // A frame that is gone leaves a hole, even at the end.
        cell_maps[claim.page].close_through(claim.block);
        let Some(&item) = by_name.get(&name::folded(&claim.name)) else {
            absent.push(claim);
            continue;
        };
        if claim.block.bottom() > grid.cells.h {
            let message = format!("the lock has {} in a row that no longer fits on a page", words::quoted(&claim.name));
            return Err(request
                .settings
                .blame(Diagnostic::error(Code::Lock, message).with_help(REFLOW), &["max_size", "cell"]));
        }
        claims.push((item, claim));
    }

    // After a merge two names may claim a cell. The first name wins it, but a frame that is gone never moves one
    // that is here. A frame that has grown pushes nobody out.
    let (fitting, grown): (Vec<_>, Vec<_>) =
        claims.into_iter().partition(|&(item, claim)| grid.block(request, item).fits_in(claim.block.size()));
    let mut cell_places = vec![CellPlace::default(); request.items.len()];
    let mut is_placed = vec![false; request.items.len()];
    let mut place = |claims: Vec<(usize, &Claim)>, cell_maps: &mut [CellMap]| {
        for (item, claim) in claims {
            let block = grid.block(request, item).at(claim.block.x, claim.block.y);
            if !is_placed[item] && cell_maps[claim.page].claim(block) {
                (cell_places[item], is_placed[item]) = ((claim.page, block), true);
            }
        }
    };
    place(fitting, &mut cell_maps);
    let (mut reserved, mut names) = (Vec::new(), FxHashSet::default());
    for claim in absent {
        let is_off_page = claim.block.bottom() > grid.cells.h;
        if !names.contains(&name::folded(&claim.name)) && (is_off_page || cell_maps[claim.page].claim(claim.block)) {
            names.insert(name::folded(&claim.name));
            reserved.push(claim.clone());
        }
    }
    place(grown, &mut cell_maps);

    let new: Vec<usize> = (0..cell_places.len()).filter(|&item| !is_placed[item]).collect();
    if let Some(blocks) = grid.place_on(&mut cell_maps[pages - 1], request, &new) {
        new.into_iter().zip(blocks).for_each(|(item, block)| cell_places[item] = (pages - 1, block));
        return Ok(Kept { cell_places, claims: reserved });
    }
    for group in request.page_groups(|items| grid.on_new_page(request, items).is_some())? {
        let new: Vec<usize> = group.iter().copied().filter(|&item| !is_placed[item]).collect();
        let last = cell_maps.len() - 1;
        grid.settle(&group, &new, &mut cell_maps, last, request, &mut cell_places);
    }
    Ok(Kept { cell_places, claims: reserved })
}
