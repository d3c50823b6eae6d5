//! Finds the closest of many colours without trying them all.

use crate::raster::Rgba;

/// A k-d tree in a list. The middle of each run splits it: by red, then by green, then by blue, and so on.
#[derive(Debug)]
pub(super) struct NearestColors {
    /// Each colour, with its position in the list that it came from.
    tree: Vec<(Rgba, usize)>,
}

/// A squared distance and a position. So of two colours that are as close, the earlier one is less.
pub(super) type Closeness = (u32, usize);

impl NearestColors {
    pub fn new(mut tree: Vec<(Rgba, usize)>) -> Self {
        arrange(&mut tree, 0);
        Self { tree }
    }

    pub fn find(&self, color: Rgba) -> Option<Closeness> {
        let mut best = None;
        search(&self.tree, 0, color, &mut best);
        best
    }
}

fn arrange(run: &mut [(Rgba, usize)], channel: usize) {
    if run.len() > 1 {
        let (below, _, above) = run.select_nth_unstable_by_key(run.len() / 2, |(color, _)| color.0[channel]);
        arrange(below, (channel + 1) % 3);
        arrange(above, (channel + 1) % 3);
    }
}

fn search(run: &[(Rgba, usize)], channel: usize, color: Rgba, best: &mut Option<Closeness>) {
    let (below, [(middle, position), above @ ..]) = run.split_at(run.len() / 2) else { return };
    let found = (middle.squared_distance(color), *position);
    *best = Some(best.map_or(found, |best| best.min(found)));
    let (near, far) = if color.0[channel] < middle.0[channel] { (below, above) } else { (above, below) };
    search(near, (channel + 1) % 3, color, best);
    let gap = u32::from(color.0[channel].abs_diff(middle.0[channel])).pow(2);
    if best.is_some_and(|(distance, _)| gap <= distance) {
        search(far, (channel + 1) % 3, color, best);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_trying_them_all_finds() {
        // Few values in each channel, so that there are ties.
        let color = |seed: u32, mask: u32| Rgba::hex(seed.wrapping_mul(0x9e37_79b1) >> 8 & mask);
        for count in [0, 1, 2, 7, 500] {
            let keys: Vec<(Rgba, usize)> = (0..count).map(|seed| color(seed, 0xe0e0e0)).zip(0..).collect();
            let tree = NearestColors::new(keys.clone());
            for wanted in (0..1000).map(|seed| color(seed, 0xf0f0f0)) {
                let closest = keys.iter().map(|&(key, position)| (key.squared_distance(wanted), position)).min();
                assert_eq!(tree.find(wanted), closest, "{wanted} among {count}");
            }
        }
    }
}
