//! Names a ramp after its hue.

use super::ramps::{FAINT, OklchColor};
use crate::raster::Rgba;

/// Each name, with the OKLCH hue at which it ends.
const HUES: [(&str, f64); 8] = [
    ("pink", 10.0),
    ("red", 40.0),
    ("orange", 80.0),
    ("yellow", 115.0),
    ("green", 175.0),
    ("teal", 220.0),
    ("blue", 285.0),
    ("purple", 340.0),
];

/// A plain word such as `blue`.
pub fn word_for(ramp: &[Rgba]) -> &'static str {
    let OklchColor { lightness, chroma, hue, .. } = OklchColor::of(ramp[ramp.len() / 2]);
    match HUES.iter().find(|&&(_, end)| hue < end).map_or("pink", |&(word, _)| word) {
        _ if chroma < FAINT => "grey",
        "orange" | "yellow" if lightness < 0.65 => "brown",
        "orange" | "yellow" if chroma < 0.11 => "tan",
        word => word,
    }
}
