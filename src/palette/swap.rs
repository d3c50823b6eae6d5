//! A recolouring, ready to apply.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::raster::Rgba;
use crate::syntax::Wildcard;

/// A colour as it was written: with an alpha of its own, or standing for any.
pub(super) type Written = (Rgba, bool);

/// One pass over the pixels: A to B and B to C never chain.
#[derive(Debug, Default)]
pub struct ColorMap {
    exact: FxHashMap<Written, Written>,
    /// With `"match": "nearest"`, every pair in the order written.
    nearest: Vec<(Written, Written)>,
    /// Has the [`hint`] of every colour that may change. Most do not, and so are spared the lookups.
    hints: u64,
}

impl ColorMap {
    pub(super) fn new(pairs: Vec<(Written, Written)>, by_nearest: bool) -> Self {
        let hints = if by_nearest { u64::MAX } else { pairs.iter().fold(0, |all, ((key, _), _)| all | hint(*key)) };
        Self { exact: pairs.iter().copied().collect(), nearest: if by_nearest { pairs } else { Vec::new() }, hints }
    }

    #[inline]
    pub fn apply(&self, color: Rgba) -> Rgba {
        if self.hints & hint(color) == 0 { color } else { self.look_up(color) }
    }

    fn look_up(&self, color: Rgba) -> Rgba {
        let by_rgb = || self.exact.get(&(color.opaque(), false));
        let by_distance = || {
            let eligible =
                self.nearest.iter().filter(|((key, has_alpha), _)| !has_alpha || key.alpha() == color.alpha());
            eligible.min_by_key(|(key, _)| key.0.squared_distance(color)).map(|pair| &pair.1)
        };
        let found =
            self.exact.get(&(color, true)).or_else(|| by_rgb().or_else(by_distance).filter(|_| color.is_visible()));
        found.map_or(color, |&(to, sets_alpha)| to.with_alpha(if sets_alpha { to.alpha() } else { color.alpha() }))
    }
}

/// One bit, chosen by a colour's RGB.
fn hint(color: Rgba) -> u64 {
    1 << (color.opaque().bits().wrapping_mul(0x9e37_79b1) >> 26)
}

/// Which frames a step is for.
#[derive(Debug)]
pub struct Filter {
    pub frames: Vec<Wildcard>,
    /// `only`, as opposed to `except`.
    pub is_only: bool,
    /// Equal for filters that say the same in the same place.
    pub fingerprint: u128,
}

#[derive(Clone, Debug)]
pub struct SwapStep {
    pub map: Arc<ColorMap>,
    /// In a baked variant, a team's step spares frames with `"team": false`.
    pub is_team: bool,
    /// A frame must pass them all.
    pub filters: Vec<Arc<Filter>>,
}

/// Steps that are applied in turn.
#[derive(Clone, Debug, Default)]
pub struct Swap {
    pub steps: Vec<SwapStep>,
}

impl Swap {
    pub(super) fn for_team(neutral: &[Rgba], team: &[Rgba]) -> Self {
        let pairs = neutral.iter().zip(team).map(|(&from, &to)| ((from, false), (to, false)));
        Self::of(ColorMap::new(pairs.collect(), false), true)
    }

    pub(super) fn of(map: ColorMap, is_team: bool) -> Self {
        Self { steps: vec![SwapStep { map: Arc::new(map), is_team, filters: Vec::new() }] }
    }

    /// The maps that apply to the frame of this name, in turn.
    pub fn maps_for(&self, frame: &str) -> Vec<&ColorMap> {
        let passes = |filter: &Arc<Filter>| filter.frames.iter().any(|one| one.matches(frame)) == filter.is_only;
        self.steps.iter().filter(|step| step.filters.iter().all(passes)).map(|step| &*step.map).collect()
    }
}
