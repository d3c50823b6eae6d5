//! The palette for an old sheet's team copies, where each is an exact recolour.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::colors::{LearnedSwap, MapEntry, PairCounts};
use crate::fs::Files;
use crate::import::plain::Keys;
use crate::proof::OldSheet;
use crate::syntax::json_lines::{Spacing, to_text};
use crate::syntax::name;

/// A copy that changes more colours was painted or filtered, and nobody could edit its palette.
const MOST_COLORS: usize = 1024;

#[derive(Default)]
pub struct Teams {
    maps: IndexMap<String, Vec<MapEntry>>,
    /// The frames that a team leaves as they are, though they have colours that it changes elsewhere.
    pub unchanged: FxHashSet<String>,
}

impl Teams {
    pub fn learn(old: &OldSheet, files: &dyn Files) -> Self {
        let mut teams = Self::default();
        let copies = old.further_images.iter().filter(|images| !images.is_companion);
        for images in copies.filter(|images| name::check_page_image(&images.name, "").is_ok()) {
            let Some(pages) = old.load(images, files) else { continue };
            let mut counts = PairCounts::default();
            let mut unchanged = Vec::new();
            for (name, frame) in &old.imported.atlas.frames {
                let [drawn, copy] = [&old.pages, &pages].map(|pages| frame.stored_on(&pages[frame.page]));
                if drawn == copy {
                    unchanged.push((name, drawn.colors()));
                } else {
                    counts.count(drawn.pixels(), copy.pixels());
                }
            }
            let swap = LearnedSwap::new(&counts);
            let map = swap.map(&[]);
            if swap.strays == 0 && map.len() <= MOST_COLORS {
                unchanged.retain(|(_, colors)| colors.iter().any(|&color| swap.of(color) != color));
                teams.unchanged.extend(unchanged.into_iter().map(|(name, _)| name.clone()));
                teams.maps.insert(images.name.clone(), map);
            }
        }
        teams
    }

    pub fn is_empty(&self) -> bool {
        self.maps.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.maps.contains_key(name)
    }

    /// A team keeps each pixel's alpha. If a copy does not, they are all variants.
    pub fn palette_text(&self) -> String {
        let entries = || self.maps.values().flatten();
        let neutral: IndexSet<&String> = entries().map(|(from, _)| from).collect();
        let has_no_alpha = |color: &String| color.len() == "#rrggbb".len();
        let each = |describe: &dyn Fn(&[MapEntry]) -> Value| -> Keys {
            self.maps.iter().map(|(name, map)| (name.clone(), describe(map))).collect()
        };
        let palette = if !neutral.is_empty() && entries().all(|(from, to)| has_no_alpha(from) && has_no_alpha(to)) {
            let ramp = |map: &[MapEntry]| {
                let recolored =
                    |&color: &&String| map.iter().find(|(from, _)| from == color).map_or(color, |(_, to)| to).clone();
                neutral.iter().map(recolored).collect()
            };
            json!({"neutral": neutral, "teams": each(&ramp)})
        } else {
            let swap = |map: &[MapEntry]| match map {
                [] => json!([]),
                _ => json!({"map": map.iter().cloned().collect::<IndexMap<_, _>>()}),
            };
            json!({"variants": each(&swap)})
        };
        to_text(&palette, |path| match path {
            [] | ["teams" | "variants"] => Spacing::Lines,
            _ => Spacing::Spaced,
        })
    }
}
