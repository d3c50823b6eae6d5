//! One pixel over another.

use super::Rgba;

/// Ordinary alpha blending of straight colours, rounded to the nearest.
#[inline]
pub fn over(top: Rgba, bottom: Rgba) -> Rgba {
    if top.alpha() == 255 || !bottom.is_visible() {
        return top;
    }
    if !top.is_visible() {
        return bottom;
    }
    let above = u32::from(top.alpha()) * 255;
    let below = u32::from(bottom.alpha()) * (255 - u32::from(top.alpha()));
    let mixed = |at: usize| {
        ((u32::from(top.0[at]) * above + u32::from(bottom.0[at]) * below + (above + below) / 2) / (above + below)) as u8
    };
    Rgba([mixed(0), mixed(1), mixed(2), ((above + below + 127) / 255) as u8])
}

/// Blends a row over another of the same length.
pub fn row_over(bottom: &mut [Rgba], top: &[Rgba]) {
    // Layers are mostly clear, so runs of clear pixels are skipped.
    for (bottom, top) in bottom.chunks_mut(16).zip(top.chunks(16)) {
        if top.iter().fold(0, |any, pixel| any | pixel.bits()) != 0 {
            for (bottom, &top) in bottom.iter_mut().zip(top) {
                *bottom = over(top, *bottom);
            }
        }
    }
}
