//! How different two colours look, also to people with colour blindness.
//!
//! The simulation is that of Machado, Oliveira and Fernandes, "A Physiologically-based Model for Simulation
//! of Color Vision Deficiency" (2009), at full severity. Distance is in Ottosson's OKLab. `libm` gives the
//! same answers on every system.

use super::Rgba;

pub type Matrix = [[f64; 3]; 3];

/// Each kind of vision, with what it does to linear RGB.
pub const VISIONS: [(&str, Matrix); 4] = [
    ("typical vision", [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]),
    ("protanopia", [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]]),
    (
        "deuteranopia",
        [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
    ),
    ("tritanopia", [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.303900]]),
];

const RGB_TO_CONES: Matrix = [
    [0.4122214708, 0.5363325363, 0.0514459929],
    [0.2119034982, 0.6806995451, 0.1073969566],
    [0.0883024619, 0.2817188376, 0.6299787005],
];
const CONES_TO_LAB: Matrix = [
    [0.2104542553, 0.7936177850, -0.0040720468],
    [1.9779984951, -2.4285922050, 0.4505937099],
    [0.0259040371, 0.7827717662, -0.8086757660],
];

/// A colour in OKLab, as one kind of vision sees it.
#[derive(Clone, Copy)]
pub struct PerceivedColor([f64; 3]);

impl PerceivedColor {
    pub fn new(color: Rgba, vision: &Matrix) -> Self {
        Self(times(&CONES_TO_LAB, times(&RGB_TO_CONES, linear_as_seen(color, vision)).map(libm::cbrt)))
    }

    /// Its lightness, from 0 to 1, and its two axes of tint.
    pub fn lab(self) -> [f64; 3] {
        self.0
    }

    /// 0 for equal colours, and 1 between black and white.
    pub fn distance(self, other: Self) -> f64 {
        self.0.iter().zip(other.0).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
    }
}

/// How `color` looks with `vision`, as a colour to show to someone with typical vision.
pub fn simulated(color: Rgba, vision: &Matrix) -> Rgba {
    let [red, green, blue] = linear_as_seen(color, vision).map(|linear| {
        let value = if linear <= 0.0031308 { linear * 12.92 } else { 1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055 };
        (value * 255.0).round() as u8
    });
    Rgba([red, green, blue, color.alpha()])
}

fn linear_as_seen(color: Rgba, vision: &Matrix) -> [f64; 3] {
    let linear = color.rgb().map(|channel| match f64::from(channel) / 255.0 {
        dark if dark <= 0.04045 => dark / 12.92,
        value => libm::pow((value + 0.055) / 1.055, 2.4),
    });
    times(vision, linear).map(|channel| channel.clamp(0.0, 1.0))
}

fn times(matrix: &Matrix, vector: [f64; 3]) -> [f64; 3] {
    matrix.map(|row| row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typical_vision_changes_no_colour() {
        let [(_, typical), ..] = VISIONS;
        for color in (0..=255).map(|level| Rgba([level, 255 - level, level / 2, 128])) {
            assert_eq!(simulated(color, &typical), color);
        }
    }

    #[test]
    fn rust_and_olive_merge_only_for_red_green_blindness() {
        let apart = |a, b, vision: usize| {
            let (_, matrix) = &VISIONS[vision];
            PerceivedColor::new(Rgba::hex(a), matrix).distance(PerceivedColor::new(Rgba::hex(b), matrix))
        };
        assert!((0..4).all(|vision| (apart(0, 0xffffff, vision) - 1.0).abs() < 1e-3));
        assert!(apart(0xc0502c, 0x6e8424, 2) < 0.01);
        assert!(apart(0xc0502c, 0x6e8424, 0) > 0.15 && apart(0xc0502c, 0x6e8424, 3) > 0.15);
    }
}
