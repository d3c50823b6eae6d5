//! Aseprite's blend modes, with its rounding and its quirks.

use std::array;

use crate::codec::layered::modes::{self, UnitRgb};
use crate::raster::Rgba;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlendMode {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
    Addition,
    Subtract,
    Divide,
}

impl BlendMode {
    pub fn from_number(number: u16) -> Option<Self> {
        use BlendMode::*;
        #[rustfmt::skip]
        const IN_FILE_ORDER: [BlendMode; 19] = [
            Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight,
            Difference, Exclusion, Hue, Saturation, Color, Luminosity, Addition, Subtract, Divide,
        ];
        IN_FILE_ORDER.get(usize::from(number)).copied()
    }

    /// The mode that Aseprite really uses when it exports a grey sprite.
    pub fn for_grey(self) -> Self {
        match self {
            Self::Hue | Self::Saturation | Self::Color | Self::Luminosity => Self::Normal,
            Self::Addition => Self::Exclusion,
            other => other,
        }
    }

    pub fn blend(self, below: Rgba, above: Rgba, opacity: u8) -> Rgba {
        let alpha = scale(above.alpha(), opacity);
        if alpha == 0 {
            return below;
        }
        let plain = over(below, above.rgb(), alpha);
        if self == Self::Normal || !below.is_visible() {
            return plain;
        }
        // Aseprite moves from normal blending toward the mode twice: by the lower alpha, and then by both alphas.
        let mixed = over(below, self.mix(below.rgb(), above.rgb()), alpha);
        toward(toward(plain, mixed, below.alpha()), mixed, scale(below.alpha(), alpha))
    }

    /// The colour that two opaque pixels give.
    fn mix(self, below: [u8; 3], above: [u8; 3]) -> [u8; 3] {
        let each = |channel: fn(u8, u8) -> u8| array::from_fn(|i| channel(below[i], above[i]));
        let recolored =
            |color: fn(UnitRgb, UnitRgb) -> UnitRgb| color(below.map(unit), above.map(unit)).map(|v| (255.0 * v) as u8);
        match self {
            Self::Normal => above,
            Self::Multiply => each(scale),
            Self::Screen => each(screen),
            Self::Overlay => each(|below, above| hard_light(above, below)),
            Self::Darken => each(u8::min),
            Self::Lighten => each(u8::max),
            Self::ColorDodge => each(|below, above| divide(below, 255 - above)),
            Self::ColorBurn => each(|below, above| 255 - divide(255 - below, above)),
            Self::HardLight => each(hard_light),
            Self::SoftLight => each(soft_light),
            Self::Difference => each(u8::abs_diff),
            Self::Exclusion => each(|below, above| screen(below, above) - scale(below, above)),
            Self::Hue => recolored(modes::hue),
            Self::Saturation => recolored(modes::saturation),
            Self::Color => recolored(modes::color),
            Self::Luminosity => recolored(modes::luminosity),
            Self::Addition => each(u8::saturating_add),
            Self::Subtract => each(u8::saturating_sub),
            Self::Divide => each(divide),
        }
    }
}

/// `value * part / 255` by shifts, as in Aseprite. A division would round negative values differently.
fn fraction(value: i32, part: u8) -> i32 {
    let biased = value * i32::from(part) + 128;
    (biased + (biased >> 8)) >> 8
}

pub fn scale(value: u8, part: u8) -> u8 {
    fraction(value.into(), part) as u8
}

fn over(below: Rgba, color: [u8; 3], alpha: u8) -> Rgba {
    let total = screen(below.alpha(), alpha);
    let channel = |i: usize| {
        let from = i32::from(below.0[i]);
        (from + (i32::from(color[i]) - from) * i32::from(alpha) / i32::from(total)) as u8
    };
    Rgba([channel(0), channel(1), channel(2), total])
}

fn toward(from: Rgba, to: Rgba, part: u8) -> Rgba {
    let (from, to) = (from.0.map(i32::from), to.0.map(i32::from));
    Rgba(array::from_fn(|i| (from[i] + fraction(to[i] - from[i], part)) as u8))
}

fn screen(below: u8, above: u8) -> u8 {
    below + (above - scale(below, above))
}

fn hard_light(below: u8, above: u8) -> u8 {
    if above < 128 { scale(below, above * 2) } else { screen(below, above - (255 - above)) }
}

fn divide(below: u8, above: u8) -> u8 {
    match (u32::from(below), u32::from(above)) {
        (0, _) => 0,
        (below, above) if below >= above => 255,
        (below, above) => ((below * 255 + above / 2) / above) as u8,
    }
}

fn unit(value: u8) -> f64 {
    f64::from(value) / 255.0
}

fn soft_light(below: u8, above: u8) -> u8 {
    (modes::soft_light(unit(below), unit(above)) * 255.0 + 0.5) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hue_and_saturation_treat_equal_channels_alike() {
        let (red, grey, cyan) = ([200, 60, 60], [128; 3], [40, 180, 180]);
        // Red's luma is 102, which the last bit of the sums may round down.
        for mixed in [BlendMode::Saturation.mix(red, grey), BlendMode::Hue.mix(red, grey)] {
            assert!(mixed == [101; 3] || mixed == [102; 3], "{mixed:?}");
        }
        assert_eq!(BlendMode::Hue.mix([201, 60, 60], cyan), [3, 144, 144]);
        assert_eq!(BlendMode::Saturation.mix([201, 60, 60], [100, 100, 150]), [137, 87, 87]);
    }
}
