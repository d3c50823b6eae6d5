//! How a layer's pixel changes the one below it. The sums are IEEE arithmetic and `libm`, so every machine agrees.

use std::array;

use super::modes::UnitRgb;

/// Red, green, blue and straight alpha, from 0 to 1. It is rounded to 8 bits only after the last layer.
pub type Color = [f32; 4];

#[derive(Clone, Copy, Default)]
pub struct Blend {
    pub mix: Mix,
    pub overlap: Overlap,
    /// Whether `mix` works on linear light, and not on the stored sRGB values.
    pub mixes_light: bool,
    /// The same for the step that applies alpha.
    pub covers_light: bool,
}

/// The colour that two opaque pixels give.
#[derive(Clone, Copy, Default)]
pub enum Mix {
    #[default]
    Normal,
    Channels(fn(f64, f64) -> f64),
    Colors(fn(UnitRgb, UnitRgb) -> UnitRgb),
}

/// What the two alphas do.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Overlap {
    /// Each pixel shows where the other is clear.
    #[default]
    Union,
    /// The lower alpha stays.
    Atop,
    /// The same, with the weights of GIMP's legacy modes.
    LegacyAtop,
    /// The upper alpha is cut out of the lower.
    Erase,
    /// The upper pixel takes the place of the lower, even if it is clear.
    Replace,
}

impl Blend {
    pub fn of(mix: Mix) -> Self {
        Self { mix, ..Self::default() }
    }

    pub fn channels(mix: fn(f64, f64) -> f64) -> Self {
        Self::of(Mix::Channels(mix))
    }

    pub fn with(self, overlap: Overlap) -> Self {
        Self { overlap, ..self }
    }

    pub fn is_normal(&self) -> bool {
        matches!(self.mix, Mix::Normal) && self.overlap == Overlap::Union
    }

    /// `cover` is the layer's opacity, times its mask.
    pub(super) fn apply(&self, below: Color, above: Color, cover: f32) -> Color {
        let (lower, own, cover) = (f64::from(below[3]), f64::from(above[3]), f64::from(cover));
        let upper = own * cover;
        // The result's alpha, and how far its colour moves from the lower one.
        let (alpha, share) = match self.overlap {
            Overlap::Erase => return [below[0], below[1], below[2], (lower * (1.0 - upper)) as f32],
            Overlap::Atop | Overlap::LegacyAtop if lower == 0.0 => return below,
            Overlap::Atop => (lower, upper),
            Overlap::LegacyAtop => {
                let least = lower.min(own) * cover;
                (lower, least / (lower + (1.0 - lower) * least))
            }
            Overlap::Union | Overlap::Replace => {
                let alpha = upper + lower * (1.0 - if self.overlap == Overlap::Union { upper } else { cover });
                (alpha, if alpha > 0.0 { upper / alpha } else { 0.0 })
            }
        };
        let [below, above] = [below, above].map(|color| [color[0], color[1], color[2]].map(f64::from));
        let from = decoded(below, self.covers_light);
        let plain = decoded(above, self.covers_light);
        let mixed = self.mixed(below, above).map_or(plain, |mixed| decoded(mixed, self.covers_light));
        let weight = if self.overlap == Overlap::Union { lower } else { 1.0 };
        let color = array::from_fn(|i| from[i] + share * (plain[i] + weight * (mixed[i] - plain[i]) - from[i]));
        let [red, green, blue] = encoded(color, self.covers_light);
        [red as f32, green as f32, blue as f32, alpha as f32]
    }

    fn mixed(&self, below: UnitRgb, above: UnitRgb) -> Option<UnitRgb> {
        let both = || (decoded(below, self.mixes_light), decoded(above, self.mixes_light));
        let mixed = match self.mix {
            Mix::Normal => return None,
            Mix::Channels(mix) => {
                let (below, above) = both();
                array::from_fn(|i| mix(below[i], above[i]))
            }
            Mix::Colors(mix) => {
                let (below, above) = both();
                mix(below, above)
            }
        };
        Some(encoded(mixed, self.mixes_light))
    }
}

/// With `to_light`, the linear light of sRGB values.
fn decoded(color: UnitRgb, to_light: bool) -> UnitRgb {
    let light = |value: f64| if value <= 0.04045 { value / 12.92 } else { libm::pow((value + 0.055) / 1.055, 2.4) };
    if to_light { color.map(light) } else { color }
}

fn encoded(color: UnitRgb, from_light: bool) -> UnitRgb {
    let value = |light: f64| {
        if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * libm::pow(light, 1.0 / 2.4) - 0.055 }
    };
    if from_light { color.map(value) } else { color }
}
