//! Groups colours into likely ramps.
//!
//! The shades of one material lie side by side in the art, and their hue changes little from one to the next. So each
//! colour starts as a ramp of its own, and ramps whose colours touch are joined for as long as the result stays smooth.
//! The numbers here were chosen by eye.

use rustc_hash::FxHashMap;

use crate::raster::Rgba;
use crate::raster::vision::{PerceivedColor, VISIONS};

/// How often each [`pair`] of colours lies side by side.
pub type NeighbourCounts = FxHashMap<(Rgba, Rgba), u64>;

const LONGEST_RAMP: usize = 64;
/// Two colours join their ramps only if one of them has this share of its outline on the other.
const LEAST_CONTACT: f64 = 0.08;
/// Below this chroma, a colour is a plain grey.
const GREY: f64 = 0.012;
/// Below this chroma, a colour's hue is hard to see.
pub const FAINT: f64 = 0.025;
/// Above this chroma, nobody would take a colour for a grey.
const COLORFUL: f64 = 0.035;
/// From this lightness on, a grey can be the highlight of any hue.
const WHITE: f64 = 0.93;
/// The most [`OklchColor::roughness`] at which two shades that never touch still count as one tint.
const SAME_TINT: f64 = 0.6;
const MOST_LIGHTNESS_STEP: f64 = 0.3;
/// In degrees.
const MOST_HUE_STEP: f64 = 45.0;
const MOST_HUE_SPAN: f64 = 90.0;

pub fn pair(a: Rgba, b: Rgba) -> (Rgba, Rgba) {
    (a.min(b), a.max(b))
}

/// A colour in OKLCH.
#[derive(Clone, Copy)]
pub struct OklchColor {
    color: Rgba,
    pub lightness: f64,
    pub chroma: f64,
    /// From 0 to 360 degrees.
    pub hue: f64,
}

impl OklchColor {
    pub fn of(color: Rgba) -> Self {
        let [(_, typical), ..] = VISIONS;
        let [lightness, a, b] = PerceivedColor::new(color, &typical).lab();
        Self { color, lightness, chroma: libm::hypot(a, b), hue: libm::atan2(b, a).to_degrees().rem_euclid(360.0) }
    }

    /// In degrees. 0 if either has no clear hue.
    fn hue_step(self, other: Self) -> f64 {
        let turn = (self.hue - other.hue).abs();
        if self.chroma.min(other.chroma) < FAINT { 0.0 } else { turn.min(360.0 - turn) }
    }

    /// How much the tint changes, for the change in lightness. Up to 1, it can be a step of a ramp.
    fn roughness(self, other: Self) -> f64 {
        let half_turn = (self.hue - other.hue).to_radians() / 2.0;
        let sideways = 2.0 * (self.chroma * other.chroma).sqrt() * libm::sin(half_turn);
        let tint = libm::hypot(sideways, (self.chroma - other.chroma) / 3.0);
        tint / (0.025 + 0.3 * (self.lightness - other.lightness).abs())
    }

    fn can_lead_to(self, lighter: Self) -> bool {
        // A black outline or a grey buckle touches many materials, and belongs to none.
        let is_grey_on_color = |grey: Self, other: Self| grey.chroma < GREY && other.chroma > COLORFUL;
        let leaves_its_hue =
            is_grey_on_color(self, lighter) || is_grey_on_color(lighter, self) && lighter.lightness < WHITE;
        !leaves_its_hue
            && lighter.lightness - self.lightness <= MOST_LIGHTNESS_STEP
            && self.hue_step(lighter) <= MOST_HUE_STEP
            && self.roughness(lighter) <= 1.0
    }
}

/// Ramps of two or more colours, each from dark to light.
pub fn group(touches: &NeighbourCounts) -> Vec<Vec<Rgba>> {
    let links = links(touches);
    let (mut ramps, mut ramp_of) = (Vec::new(), FxHashMap::default());
    for color in links.iter().flat_map(|&(a, b)| [a, b]) {
        ramp_of.entry(color).or_insert_with(|| {
            ramps.push(vec![OklchColor::of(color)]);
            ramps.len() - 1
        });
    }
    // Neighbours that touch are the best evidence, so they go first. A link that skips a shade fails at first, and may
    // hold once that shade has joined.
    for must_touch in [true, false] {
        let mut has_joined = true;
        while std::mem::take(&mut has_joined) {
            for (a, b) in &links {
                let (one, other) = (ramp_of[a], ramp_of[b]);
                if one == other || ramps[one].len() + ramps[other].len() > LONGEST_RAMP {
                    continue;
                }
                let mut joined = [&ramps[one][..], &ramps[other]].concat();
                joined.sort_by(|a, b| a.lightness.total_cmp(&b.lightness).then(a.color.cmp(&b.color)));
                let belong_together = if must_touch {
                    do_neighbours_touch(&joined, touches)
                } else {
                    are_equally_vivid(&ramps[one], &ramps[other]) && is_one_tint(&joined, &ramp_of)
                };
                if belong_together && is_smooth(&joined) {
                    ramp_of.extend(ramps[other].drain(..).map(|shade| (shade.color, one)));
                    ramps[one] = joined;
                    has_joined = true;
                }
            }
        }
    }
    ramps.iter().filter(|ramp| ramp.len() > 1).map(|ramp| ramp.iter().map(|shade| shade.color).collect()).collect()
}

/// The pairs that may be in one ramp, the likeliest first.
fn links(touches: &NeighbourCounts) -> Vec<(Rgba, Rgba)> {
    let mut outlines: FxHashMap<Rgba, u64> = FxHashMap::default();
    for (&(a, b), count) in touches {
        *outlines.entry(a).or_default() += count;
        *outlines.entry(b).or_default() += count;
    }
    let mut links = Vec::new();
    for (&(a, b), &count) in touches {
        let contact = count as f64 / outlines[&a].min(outlines[&b]) as f64;
        if contact >= LEAST_CONTACT {
            links.push(((0.2 + OklchColor::of(a).roughness(OklchColor::of(b))) / contact.sqrt(), (a, b)));
        }
    }
    links.sort_by(|(cost, pair), (other_cost, other_pair)| cost.total_cmp(other_cost).then(pair.cmp(other_pair)));
    links.into_iter().map(|(_, pair)| pair).collect()
}

fn is_smooth(shades: &[OklchColor]) -> bool {
    shades.windows(2).all(|step| step[0].can_lead_to(step[1]))
        && shades.iter().all(|a| shades.iter().all(|&b| a.hue_step(b) <= MOST_HUE_SPAN))
}

/// Skin and leather may share an outline and a hue. But sorted into one list, their neighbours would not touch.
fn do_neighbours_touch(shades: &[OklchColor], touches: &NeighbourCounts) -> bool {
    let reach = 1 + shades.len() / 8;
    (1..shades.len()).all(|index| {
        let darker = &shades[index.saturating_sub(reach)..index];
        darker.iter().any(|other| touches.contains_key(&pair(other.color, shades[index].color)))
    })
}

/// Whether the tint hardly changes wherever `shades` pass from one ramp to the other.
fn is_one_tint(shades: &[OklchColor], ramp_of: &FxHashMap<Rgba, usize>) -> bool {
    let mut seams = shades.windows(2).filter(|step| ramp_of[&step[0].color] != ramp_of[&step[1].color]);
    seams.all(|step| step[0].roughness(step[1]) <= SAME_TINT)
}

/// Keeps a warm grey apart from a sand colour of the same hue.
fn are_equally_vivid(one: &[OklchColor], other: &[OklchColor]) -> bool {
    let [a, b] = [one, other].map(|ramp| ramp.iter().map(|shade| shade.chroma).sum::<f64>() / ramp.len() as f64);
    a.max(b) <= 1.5 * a.min(b) + GREY
}
