//! The colours of one placeholder. Only a team frame uses the ramp. All other colours are kept away from it.

use super::name::Hint;
use super::plan::{GlyphPlan, STYLES, Style};
use crate::palette::NEAR_RAMP;
use crate::raster::Rgba;
use crate::spec::Glyph;

pub const SHADOW: Rgba = Rgba::hex(0x140c1c);
pub const HIGHLIGHT: Rgba = Rgba::hex(0xfffbe8);
const LOAD: Rgba = Rgba::hex(0xe8c14a);

const BODIES: [u32; STYLES] = [0xc8504a, 0x3f9a58, 0x4a78d0, 0xc87a2c, 0x9058c8, 0x2a98a0, 0xc85898, 0x8a9430];
/// No red or blue, which most games use for teams, and no gold, which is the colour of a load.
const TRIMS: [u32; STYLES] = [0xf4f0e0, 0x68d058, 0xc088f8, 0x48d8d0, 0xf89038, 0xf888c8, 0xc0e050, 0xb8c8d8];
const STONES: [u32; STYLES] = [0x66708c, 0x5c7c64, 0x84687c, 0x94845c, 0x587880, 0x846648, 0x94604c, 0x746c90];
const SOILS: [u32; STYLES] = [0x2c3040, 0x382c28, 0x28382e, 0x382a3a, 0x3c3826, 0x22363e, 0x40282a, 0x2e2a48];

pub struct GlyphColors {
    pub dark: Rgba,
    pub mid: Rgba,
    pub light: Rgba,
    pub bright: Rgba,
    /// Close to `mid`, for textures: darker, then lighter.
    pub grain: [Rgba; 2],
    /// The family's own colour, which no team changes, and its shade.
    pub trim: [Rgba; 2],
    /// What a walker carries: shade, body and highlight.
    pub load: [Rgba; 3],
    pub black: Rgba,
    pub white: Rgba,
}

pub fn mix(plan: &GlyphPlan<'_>, ramp: &[Rgba]) -> GlyphColors {
    let Style { index, round } = plan.style;
    let team = plan.request.team && !ramp.is_empty();
    let default = match plan.glyph {
        Glyph::Wall | Glyph::Bar => STONES[(index + round) % STYLES],
        Glyph::Ground => SOILS[(index + round) % STYLES],
        _ => BODIES[(index + round * 3 + round / STYLES) % STYLES],
    };
    let mut base = plan.color.unwrap_or(Rgba::hex(default));
    if plan.glyph != Glyph::Ground && plan.request.color.is_none() && lightness(base) < 56 {
        // So dark a shared colour would vanish on a dark floor.
        base = Rgba(base.0.map(|channel| channel.saturating_add(channel / 2 + 16)));
    }
    if plan.glyph == Glyph::Item && plan.name.has(Hint::Empty) {
        base = blend(base, Rgba::hex(0x303038), 55);
    }
    let stands_out = |trim: &Rgba| {
        let light = blend(base, HIGHLIGHT, 30);
        team || (0..3).any(|at| light.0[at].abs_diff(trim.0[at]) > 48)
    };
    let mut trims = (index + round..).take(STYLES).map(|at| Rgba::hex(TRIMS[at % STYLES]));
    let trim = plan.request.color.filter(|_| team).map(Rgba::opaque).or(trims.find(stands_out)).unwrap_or(HIGHLIGHT);
    let safe = |color| away_from_ramp(color, ramp);
    let nudged = |by: i8| safe(Rgba(base.0.map(|channel| channel.saturating_add_signed(by))).opaque());
    let contrast = if plan.glyph == Glyph::Ground { 5 + (lightness(base) / 20) as i8 } else { 16 };
    let mut paint = GlyphColors {
        dark: safe(blend(base, SHADOW, 55)),
        mid: safe(base),
        light: safe(blend(base, HIGHLIGHT, 30)),
        bright: safe(blend(base, HIGHLIGHT, 70)),
        grain: [nudged(-contrast), nudged(contrast)],
        trim: [trim, blend(trim, SHADOW, 35)].map(safe),
        load: [blend(LOAD, Rgba::hex(0x70300c), 50), LOAD, blend(LOAD, HIGHLIGHT, 70)].map(safe),
        black: safe(SHADOW),
        white: safe(HIGHLIGHT),
    };
    if team {
        let mut sorted = ramp.to_vec();
        sorted.sort_by_key(|&color| (lightness(color), color));
        [paint.dark, paint.mid, paint.light, paint.bright] = match sorted[..] {
            [only] => [paint.black, only, only, paint.white],
            [mid, light] => [paint.black, mid, light, paint.white],
            [dark, mid, light] => [dark, mid, light, paint.white],
            _ => [1, 3, 5, 7].map(|eighth| sorted[sorted.len() * eighth / 8]),
        };
        paint.grain = [paint.dark, paint.light];
    }
    paint
}

impl GlyphColors {
    /// Black or white, whichever shows on `ground`.
    pub fn text_color_on(&self, ground: Rgba) -> Rgba {
        if lightness(ground) > 150 { self.black } else { self.white }
    }
}

/// From 0 to 255.
pub fn lightness(color: Rgba) -> u32 {
    let [red, green, blue] = color.rgb().map(u32::from);
    (red * 3 + green * 6 + blue) / 10
}

fn blend(from: Rgba, to: Rgba, percent: u32) -> Rgba {
    Rgba(std::array::from_fn(|at| {
        ((u32::from(from.0[at]) * (100 - percent) + u32::from(to.0[at]) * percent) / 100) as u8
    }))
}

/// `color`, or a colour close to it if it could be mistaken for one of the ramp.
pub fn away_from_ramp(color: Rgba, ramp: &[Rgba]) -> Rgba {
    let is_free =
        |color: &Rgba| !ramp.iter().any(|neutral| (0..3).all(|at| neutral.0[at].abs_diff(color.0[at]) <= NEAR_RAMP));
    if is_free(&color) {
        return color;
    }
    let moved = |distance: i32, way: i32| {
        let channel = |at: usize, way: i32| (i32::from(color.0[at]) + (way % 3 - 1) * distance).clamp(0, 255) as u8;
        Rgba([channel(0, way), channel(1, way / 3), channel(2, way / 9), 255])
    };
    (1..64).flat_map(|step| (0..27).map(move |way| moved(step * 4, way))).find(is_free).unwrap_or(color)
}
