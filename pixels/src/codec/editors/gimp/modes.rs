//! GIMP's layer modes. Today's may mix and cover in linear light, and do not clip a result that is too bright or dark.

use crate::codec::layered::blend::{Blend, Overlap};
use crate::codec::layered::modes;

pub const PASS_THROUGH: u32 = 61;

/// Each mode's name, by its number.
const NAMES: &str = "Normal (legacy),Dissolve,Behind (legacy),Multiply (legacy),Screen (legacy),Overlay (legacy),\
    Difference (legacy),Addition (legacy),Subtract (legacy),Darken only (legacy),Lighten only (legacy),\
    HSV Hue (legacy),HSV Saturation (legacy),HSL Color (legacy),HSV Value (legacy),Divide (legacy),Dodge (legacy),\
    Burn (legacy),Hard light (legacy),Soft light (legacy),Grain extract (legacy),Grain merge (legacy),\
    Color erase (legacy),Overlay,LCh Hue,LCh Chroma,LCh Color,LCh Lightness,Normal,Behind,Multiply,Screen,Difference,\
    Addition,Subtract,Darken only,Lighten only,HSV Hue,HSV Saturation,HSL Color,HSV Value,Divide,Dodge,Burn,\
    Hard light,Soft light,Grain extract,Grain merge,Vivid light,Pin light,Linear light,Hard mix,Exclusion,Linear burn,\
    Luma darken only,Luma lighten only,Luminance,Color erase,Erase,Merge,Split,Pass through";

/// A layer's mode, and its three settings. A setting is 0 or negative if it is "auto", and then gives what that means.
#[derive(Default)]
pub struct Mode {
    pub number: u32,
    pub composite_mode: i32,
    pub composite_space: i32,
    pub blend_space: i32,
}

impl Mode {
    pub fn name(&self) -> String {
        NAMES.split(',').nth(self.number as usize).map_or_else(|| self.number.to_string(), str::to_owned)
    }

    pub fn blend(&self) -> Option<Blend> {
        if self.number < 23 {
            return self.legacy();
        }
        let (mix, mixes_light): (fn(f64, f64) -> f64, bool) = match self.number {
            28 | PASS_THROUGH => return self.with_settings(Blend::default()),
            58 if self.composite_mode <= 0 => return Some(Blend::default().with(Overlap::Erase)),
            23 => (modes::overlay, false),
            30 => (modes::multiply, true),
            31 => (modes::screen, false),
            32 => (modes::difference, false),
            33 => (|below, above| below + above, true),
            34 => (|below, above| below - above, true),
            35 => (f64::min, true),
            36 => (f64::max, true),
            41 => (ratio, true),
            42 => (|below, above| ratio(below, 1.0 - above), false),
            43 => (|below, above| 1.0 - ratio(1.0 - below, above), false),
            44 => (|below, above| modes::hard_light(below, above).min(1.0), false),
            45 => (soft_light, false),
            46 => (|below, above| below - above + 0.5, false),
            47 => (|below, above| below + above - 0.5, false),
            52 => (modes::exclusion, false),
            53 => (|below, above| below + above - 1.0, false),
            _ => return None,
        };
        let mixes_light = is_light(self.blend_space, mixes_light)?;
        self.with_settings(Blend { mixes_light, ..Blend::channels(mix).with(Overlap::Atop) })
    }

    fn with_settings(&self, usual: Blend) -> Option<Blend> {
        let overlap = match self.composite_mode.unsigned_abs() {
            0 => usual.overlap,
            1 => Overlap::Union,
            2 => Overlap::Atop,
            _ => return None,
        };
        Some(Blend { overlap, covers_light: is_light(self.composite_space, true)?, ..usual })
    }

    fn legacy(&self) -> Option<Blend> {
        let mix: fn(f64, f64) -> f64 = match self.number {
            0 => return Some(Blend::default()),
            3 => modes::multiply,
            4 => modes::screen,
            5 | 19 => soft_light,
            6 => modes::difference,
            7 => modes::add,
            8 => modes::subtract,
            9 => f64::min,
            10 => f64::max,
            15 => modes::divide,
            16 => modes::dodge,
            17 => modes::burn,
            18 => modes::hard_light,
            20 => |below, above| (below - above + 128.0 / 255.0).clamp(0.0, 1.0),
            21 => |below, above| (below + above - 128.0 / 255.0).clamp(0.0, 1.0),
            _ => return None,
        };
        Some(Blend::channels(mix).with(Overlap::LegacyAtop))
    }
}

/// `None` for a space that is not RGB.
fn is_light(space: i32, usual: bool) -> Option<bool> {
    match space.unsigned_abs() {
        0 => Some(usual),
        1 => Some(true),
        2 | 4 => Some(false),
        _ => None,
    }
}

fn soft_light(below: f64, above: f64) -> f64 {
    (1.0 - below) * modes::multiply(below, above) + below * modes::screen(below, above)
}

/// A division that stays finite.
fn ratio(part: f64, whole: f64) -> f64 {
    if part.abs() > 1e-6 { (part / whole).clamp(-1e6, 1e6) } else { 0.0 }
}
