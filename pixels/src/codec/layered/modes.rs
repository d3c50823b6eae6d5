//! The formulas of the blend modes: the colour that two opaque pixels give. Each takes the lower value first.
//!
//! Those that the W3C's "Compositing and Blending" has follow it. Aseprite uses some too, so keep the order of the
//! operations: another order rounds differently from Aseprite.

/// Red, green and blue from 0 to 1.
pub type UnitRgb = [f64; 3];

pub fn multiply(below: f64, above: f64) -> f64 {
    below * above
}

pub fn screen(below: f64, above: f64) -> f64 {
    below + above - below * above
}

pub fn overlay(below: f64, above: f64) -> f64 {
    hard_light(above, below)
}

pub fn hard_light(below: f64, above: f64) -> f64 {
    if above <= 0.5 { multiply(below, 2.0 * above) } else { screen(below, 2.0 * above - 1.0) }
}

pub fn soft_light(below: f64, above: f64) -> f64 {
    if above <= 0.5 || below > 0.25 {
        return photoshop_soft_light(below, above);
    }
    below + (2.0 * above - 1.0) * (((16.0 * below - 12.0) * below + 4.0) * below - below)
}

pub fn photoshop_soft_light(below: f64, above: f64) -> f64 {
    if above <= 0.5 {
        below - (1.0 - 2.0 * above) * below * (1.0 - below)
    } else {
        below + (2.0 * above - 1.0) * (libm::sqrt(below) - below)
    }
}

pub fn divide(below: f64, above: f64) -> f64 {
    if below <= 0.0 { 0.0 } else { below / above.max(below) }
}

pub fn dodge(below: f64, above: f64) -> f64 {
    divide(below, 1.0 - above)
}

pub fn burn(below: f64, above: f64) -> f64 {
    1.0 - divide(1.0 - below, above)
}

pub fn linear_burn(below: f64, above: f64) -> f64 {
    (below + above - 1.0).max(0.0)
}

pub fn add(below: f64, above: f64) -> f64 {
    (below + above).min(1.0)
}

pub fn subtract(below: f64, above: f64) -> f64 {
    (below - above).max(0.0)
}

pub fn difference(below: f64, above: f64) -> f64 {
    (below - above).abs()
}

pub fn exclusion(below: f64, above: f64) -> f64 {
    below + above - 2.0 * below * above
}

pub fn hue(below: UnitRgb, above: UnitRgb) -> UnitRgb {
    with_luma(with_saturation_of(above, below), luma(below))
}

pub fn saturation(below: UnitRgb, above: UnitRgb) -> UnitRgb {
    with_luma(with_saturation_of(below, above), luma(below))
}

pub fn color(below: UnitRgb, above: UnitRgb) -> UnitRgb {
    with_luma(above, luma(below))
}

pub fn luminosity(below: UnitRgb, above: UnitRgb) -> UnitRgb {
    with_luma(below, luma(above))
}

fn luma([red, green, blue]: UnitRgb) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn extremes([red, green, blue]: UnitRgb) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn with_luma(color: UnitRgb, wanted: f64) -> UnitRgb {
    let shift = wanted - luma(color);
    let mut color = color.map(|value| value + shift);
    let (grey, (least, most)) = (luma(color), extremes(color));
    if least < 0.0 {
        color = color.map(|value| grey + (value - grey) * grey / (grey - least));
    }
    if most > 1.0 {
        color = color.map(|value| grey + (value - grey) * (1.0 - grey) / (most - grey));
    }
    color
}

fn with_saturation_of(color: UnitRgb, model: UnitRgb) -> UnitRgb {
    let (least, most) = extremes(model);
    let saturation = most - least;
    let (least, most) = extremes(color);
    color.map(|value| if most > least { (value - least) * saturation / (most - least) } else { 0.0 })
}
