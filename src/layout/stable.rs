//! A grid whose frames keep their cells from run to run, so that the tile ids in saved maps stay valid.

use rustc_hash::FxHashMap;

use super::board::Board;
use super::grid::Spot;
use super::lock::Claim;
use super::{Grid, Layout, Lock, Request};
use crate::diagnostic::{Diagnostic, words};
use crate::syntax::name;

const REFLOW: &str = "undo that change, or run `bakesheet pack --compact` to lay the sheet out anew";

pub(super) fn arrange(request: &Request<'_>, lock: Option<&Lock>) -> Result<Layout, Diagnostic> {
    let wanted = request.packing().columns;
    if let Some((lock, wanted)) = lock.zip(wanted).filter(|(lock, wanted)| lock.columns != *wanted) {
        let message = format!("`columns` is {wanted}, but the lock has {}: every frame would move", lock.columns);
        return Err(Diagnostic::error("lock", message).at(&request.settings.place_of(&["columns"])).with_help(REFLOW));
    }
    let grid = Grid::new(request, lock.map(|lock| lock.columns).or(wanted))?;
    let spots = match lock {
        Some(lock) => keep(grid, request, lock)?,
        None => grid.flow(request)?,
    };
    let claims = request.items.iter().zip(&spots).map(|(item, &(page, block))| Claim {
        name: item.name.to_owned(),
        page,
        block,
    });
    Ok(Layout { lock: Some(Lock::new(grid.cells.w, claims.collect())), ..grid.finish(request, &spots) })
}

fn keep(grid: Grid, request: &Request<'_>, lock: &Lock) -> Result<Vec<Spot>, Diagnostic> {
    let pages = lock.claims.iter().map(|claim| claim.page + 1).max().unwrap_or(1);
    let mut rows = vec![0; pages];
    lock.claims
        .iter()
        .for_each(|claim| rows[claim.page] = u64::from(claim.block.bottom().min(grid.cells.h)).max(rows[claim.page]));
    request.check_pixels(rows.iter().sum::<u64>() * u64::from(grid.cells.w) * grid.pitch.area())?;
    let mut boards: Vec<Board> = (0..pages).map(|_| Board::new(grid.cells)).collect();
    let by_name: FxHashMap<String, usize> =
        request.items.iter().enumerate().map(|(index, item)| (name::folded(item.name), index)).collect();
    let mut claims = Vec::new();
    for claim in &lock.claims {
        // A frame that is gone leaves a hole, even at the end.
        boards[claim.page].close_through(claim.block);
        let Some(&item) = by_name.get(&name::folded(&claim.name)) else { continue };
        if claim.block.bottom() > grid.cells.h {
            let message = format!("the lock has {} in a row that no longer fits on a page", words::quoted(&claim.name));
            return Err(Diagnostic::error("lock", message)
                .at(&request.settings.place_of(&["max_size", "cell"]))
                .with_help(REFLOW));
        }
        claims.push((item, claim));
    }
    // A frame that has grown must not push a neighbour out. Otherwise the first name wins a cell.
    claims.sort_by_key(|&(item, claim)| !grid.block(request, item).fits_in(claim.block.size()));

    let mut spots = vec![Spot::default(); request.items.len()];
    let mut is_placed = vec![false; request.items.len()];
    for (item, claim) in claims {
        let block = grid.block(request, item).at(claim.block.x, claim.block.y);
        if !is_placed[item] && boards[claim.page].claim(block) {
            (spots[item], is_placed[item]) = ((claim.page, block), true);
        }
    }

    let new: Vec<usize> = (0..spots.len()).filter(|&item| !is_placed[item]).collect();
    if let Some(blocks) = grid.place_on(&mut boards[pages - 1], request, &new) {
        new.into_iter().zip(blocks).for_each(|(item, block)| spots[item] = (pages - 1, block));
        return Ok(spots);
    }
    for mut bundle in request.bundles(|items| grid.on_new_page(request, items).is_some())? {
        bundle.retain(|&item| !is_placed[item]);
        let last = boards.len() - 1;
        grid.settle(&bundle, &mut boards, last, request, &mut spots);
    }
    Ok(spots)
}
