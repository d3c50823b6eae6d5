//! Proves that some items cannot fit in a bin, so that no packer needs to try.
//!
//! Measure every width in whole units, rounded down, and the bin's too: items that fitted side by side still do. The
//! same goes for heights. So whatever the units, the items' area in them must not be more than the bin's.

use crate::raster::Size;

/// More would prove little more.
const MOST_UNITS: usize = 12;

/// Pairs of units, each with the items' area in those units.
pub(super) struct RoomNeeded(Vec<(Size, u64)>);

impl RoomNeeded {
    pub fn new(sizes: impl Iterator<Item = Size> + Clone) -> Self {
        let [across, down] = [units(sizes.clone().map(|size| size.w)), units(sizes.clone().map(|size| size.h))];
        let pairs = across.iter().flat_map(|&w| down.iter().map(move |&h| Size::new(w, h)));
        Self(pairs.map(|unit| (unit, sizes.clone().map(|size| area_in(unit, size)).sum())).collect())
    }

    pub fn may_be_in(&self, bin: Size) -> bool {
        self.0.iter().all(|&(unit, needed)| needed <= area_in(unit, bin))
    }
}

fn area_in(unit: Size, size: Size) -> u64 {
    Size::new(size.w / unit.w, size.h / unit.h).area()
}

/// A pixel, and the commonest lengths with their halves, thirds and quarters: those lose little to the rounding.
fn units(lengths: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut lengths: Vec<u32> = lengths.collect();
    lengths.sort_unstable();
    let mut runs: Vec<&[u32]> = lengths.chunk_by(u32::eq).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    let mut units = vec![1];
    for unit in runs.iter().flat_map(|run| [1, 2, 3, 4].map(|parts| run[0] / parts)) {
        if unit > 0 && units.len() < MOST_UNITS && !units.contains(&unit) {
            units.push(unit);
        }
    }
    units
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bin_is_too_small_if_its_spare_strips_hold_no_item() {
        let room = RoomNeeded::new([Size::square(16); 9].into_iter());
        assert_eq!([Size::square(48), Size::new(47, 63)].map(|bin| room.may_be_in(bin)), [true, false]);
    }
}
