//! A recolouring, ready to apply.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::nearest::NearestColors;
use crate::raster::Rgba;
use crate::raster::recolor::ChangeableColors;
use crate::syntax::NamePattern;

/// A colour, and whether it was written with an alpha. Without one, it matches any alpha and keeps a pixel's alpha.
pub(super) type WrittenColor = (Rgba, bool);

/// Each colour, with what it becomes.
pub(super) type ColorPairs = Vec<(WrittenColor, WrittenColor)>;

/// Replaces each colour once: with A to B and B to C, A becomes B and not C.
#[derive(Debug, Default)]
pub struct ColorMap {
    exact: FxHashMap<WrittenColor, WrittenColor>,
    /// With `"match": "nearest"`, the keys by their alpha. `None` is for those that match any alpha.
    keys: FxHashMap<Option<u8>, NearestColors>,
    /// What those keys become, in the order written.
    values: Vec<WrittenColor>,
    pub changeable: ChangeableColors,
}

impl ColorMap {
    pub(super) fn new(pairs: ColorPairs, by_nearest: bool) -> Self {
        let exact = pairs.iter().copied().collect();
        if !by_nearest {
            let changeable = ChangeableColors::of(pairs.iter().map(|((from, _), _)| *from));
            return Self { exact, changeable, ..Self::default() };
        }
        let mut by_alpha: FxHashMap<Option<u8>, Vec<_>> = FxHashMap::default();
        for (position, &((from, has_alpha), _)) in pairs.iter().enumerate() {
            by_alpha.entry(has_alpha.then_some(from.alpha())).or_default().push((from, position));
        }
        let keys = by_alpha.into_iter().map(|(alpha, keys)| (alpha, NearestColors::new(keys))).collect();
        Self { exact, keys, values: pairs.iter().map(|&(_, to)| to).collect(), changeable: ChangeableColors::ALL }
    }

    #[inline]
    pub fn apply(&self, color: Rgba) -> Rgba {
        if self.changeable.contains(color) { self.look_up(color) } else { color }
    }

    /// A listed colour that becomes `color`, or else `color` itself.
    pub fn source_of(&self, color: Rgba) -> Rgba {
        let listed =
            self.exact.keys().map(|&(from, has_alpha)| if has_alpha { from } else { from.with_alpha(color.alpha()) });
        listed.filter(|&from| self.apply(from) == color).min_by_key(|from| from.bits()).unwrap_or(color)
    }

    fn look_up(&self, color: Rgba) -> Rgba {
        let mut found = self.exact.get(&(color, true));
        if found.is_none() && color.is_visible() {
            found = self.exact.get(&(color.opaque(), false)).or_else(|| self.look_up_nearest(color));
        }
        found.map_or(color, |&(to, has_alpha)| to.with_alpha(if has_alpha { to.alpha() } else { color.alpha() }))
    }

    /// The colours that it gives, all opaque.
    pub fn results(&self) -> impl Iterator<Item = Rgba> {
        self.exact.values().map(|(to, _)| to.opaque())
    }

    fn look_up_nearest(&self, color: Rgba) -> Option<&WrittenColor> {
        let found = [None, Some(color.alpha())].into_iter().filter_map(|alpha| self.keys.get(&alpha)?.find(color));
        found.min().map(|(_, position)| &self.values[position])
    }
}

/// Which frames a step is for.
#[derive(Debug)]
pub struct SwapFilter {
    pub frames: Vec<NamePattern>,
    /// `only`, as opposed to `except`.
    pub is_only: bool,
    /// Equal for filters that were read from the same text in a file, and name the same frames.
    pub fingerprint: u128,
}

#[derive(Clone, Debug)]
pub struct SwapStep {
    pub map: Arc<ColorMap>,
    /// In a baked variant, a team's step skips frames with `"team": false`.
    pub is_team: bool,
    /// A frame must pass them all.
    pub filters: Vec<Arc<SwapFilter>>,
}

/// Steps that are applied in turn.
#[derive(Clone, Debug, Default)]
pub struct Swap {
    pub steps: Vec<SwapStep>,
}

impl Swap {
    pub(super) fn for_team(neutral: &[Rgba], team: &[Rgba]) -> Self {
        let pairs = neutral.iter().zip(team).map(|(&from, &to)| ((from, false), (to, false)));
        Self::from_map(ColorMap::new(pairs.collect(), false), true)
    }

    pub(super) fn from_map(map: ColorMap, is_team: bool) -> Self {
        Self { steps: vec![SwapStep { map: Arc::new(map), is_team, filters: Vec::new() }] }
    }

    pub fn apply(&self, frame: &str, color: Rgba) -> Rgba {
        self.maps_for(frame).iter().fold(color, |color, map| map.apply(color))
    }

    /// The maps that apply to the frame of this name, in turn.
    pub fn maps_for(&self, frame: &str) -> Vec<&ColorMap> {
        let passes = |filter: &Arc<SwapFilter>| filter.frames.iter().any(|one| one.matches(frame)) == filter.is_only;
        self.steps.iter().filter(|step| step.filters.iter().all(passes)).map(|step| &*step.map).collect()
    }
}
