//! What each colour of a base becomes in a copy, and the shortest `map` that says so.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::PairCounts;
use super::ramps::OklchColor;
use crate::raster::Rgba;

pub struct LearnedSwap {
    /// Each colour, with the one that it most often becomes.
    usual: FxHashMap<Rgba, Rgba>,
    /// How many pixels become another one.
    pub strays: u64,
}

/// A key of a `map`, and its value.
pub type MapEntry = (String, String);

/// The value of a `map`.
#[derive(Clone, Copy)]
struct MapValue {
    color: Rgba,
    sets_alpha: bool,
}

impl LearnedSwap {
    pub fn new(counts: &PairCounts) -> Self {
        let mut pairs: Vec<_> = counts.0.iter().collect();
        // In a tie, a colour stays as it is.
        pairs.sort_by_key(|&(&(from, to), &count)| (Reverse(count), from != to, to));
        let mut swap = Self { usual: FxHashMap::default(), strays: 0 };
        for (&(from, to), count) in pairs {
            if *swap.usual.entry(from).or_insert(to) != to {
                swap.strays += count;
            }
        }
        swap
    }

    pub fn of(&self, color: Rgba) -> Rgba {
        self.usual.get(&color).copied().unwrap_or(color)
    }

    /// The colours that change: ramp by ramp, and then those in no ramp, each from dark to light.
    pub fn map(&self, ramps: &[Vec<Rgba>]) -> Vec<MapEntry> {
        let mut by_rgb: BTreeMap<Rgba, Vec<Rgba>> = BTreeMap::new();
        for &color in self.usual.keys().filter(|color| color.is_visible()) {
            by_rgb.entry(color.opaque()).or_default().push(color);
        }
        let mut groups: Vec<Vec<Rgba>> = ramps.iter().flatten().filter_map(|color| by_rgb.remove(color)).collect();
        let mut rest: Vec<_> =
            by_rgb.into_iter().map(|(rgb, alphas)| (OklchColor::of(rgb).lightness, alphas)).collect();
        rest.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        groups.extend(rest.into_iter().map(|(_, alphas)| alphas));

        let mut map: Vec<MapEntry> = groups.into_iter().flat_map(|alphas| self.entries_for(alphas)).collect();
        if self.of(Rgba::CLEAR).is_visible() {
            map.push(self.exact_entry(Rgba::CLEAR));
        }
        map
    }

    /// For one colour at each of its `alphas`. The most opaque sets the rule, and the others are its exceptions.
    fn entries_for(&self, mut alphas: Vec<Rgba>) -> Vec<MapEntry> {
        alphas.sort_by_key(|color| Reverse(color.alpha()));
        let (first, result) = (alphas[0], self.of(alphas[0]));
        let all_become_one = alphas.len() > 1 && alphas.iter().all(|&color| self.of(color) == result);
        let rule = MapValue { color: result, sets_alpha: all_become_one || result.alpha() != first.alpha() };
        let mut entries = Vec::new();
        if rule.sets_alpha || result != first {
            entries.push((first.opaque().to_string(), rule.text()));
        }
        let exceptions = alphas.into_iter().filter(|&color| rule.applied_to(color) != self.of(color));
        entries.extend(exceptions.map(|color| self.exact_entry(color)));
        entries
    }

    fn exact_entry(&self, color: Rgba) -> MapEntry {
        let result = self.of(color);
        (text_with_alpha(color), MapValue { color: result, sets_alpha: result.alpha() != color.alpha() }.text())
    }
}

impl MapValue {
    fn applied_to(self, color: Rgba) -> Rgba {
        if self.sets_alpha { self.color } else { self.color.with_alpha(color.alpha()) }
    }

    fn text(self) -> String {
        if self.sets_alpha { text_with_alpha(self.color) } else { self.color.opaque().to_string() }
    }
}

fn text_with_alpha(color: Rgba) -> String {
    format!("{}{:02x}", color.opaque(), color.alpha())
}
