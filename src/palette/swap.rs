//! A recolouring, ready to apply.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::pixels::Rgba;

/// One pass over the pixels: A to B and B to C never chain.
#[derive(Debug, Default)]
pub struct ColorMap {
    by_rgb: FxHashMap<Rgba, Rgba>,
}

impl ColorMap {
    pub fn between(from: &[Rgba], to: &[Rgba]) -> Self {
        Self { by_rgb: from.iter().copied().zip(to.iter().copied()).collect() }
    }

    pub fn apply(&self, color: Rgba) -> Rgba {
        self.by_rgb.get(&color.opaque()).map_or(color, |to| to.with_alpha(color.alpha()))
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    pub map: Arc<ColorMap>,
    /// A team's step spares frames with `"team": false`.
    pub is_team: bool,
}

/// Steps that are applied in turn.
#[derive(Clone, Debug, Default)]
pub struct Swap(pub Vec<Step>);

impl Swap {
    pub(super) fn for_team(map: ColorMap) -> Self {
        Self(vec![Step { map: Arc::new(map), is_team: true }])
    }
}
