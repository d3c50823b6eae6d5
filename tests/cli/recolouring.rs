//! Swaps, variants and derived ramps.

use image::{Rgba, RgbaImage};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::properties::sprite;
use crate::support::{Project, color, keys, png, seeded, solid};

/// A grey, with an alpha if it states one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Shade {
    grey: u8,
    alpha: Option<u8>,
}

/// Every form that a swap can take.
#[derive(Clone, Debug)]
enum Swap {
    Map {
        pairs: Vec<(Shade, Shade)>,
        nearest: bool,
    },
    Team,
    /// Defined under `swaps`, and referred to by name.
    Named(Box<Swap>),
    /// `only` or `except` one frame.
    Scoped(Box<Swap>, bool, usize),
    Chain(Vec<Swap>),
}

/// The team turns grey 1 into 2, and 2 into 3. Frame 2 has `"team": false`.
impl Swap {
    fn json(&self, swaps: &mut serde_json::Map<String, Value>) -> Value {
        let written = |&Shade { grey, alpha }: &Shade| match (grey, alpha) {
            (1, None) => "dark".to_owned(),
            (5, None) => "five".to_owned(),
            (_, None) => format!("#{grey:02x}{grey:02x}{grey:02x}"),
            (_, Some(alpha)) => format!("#{grey:02x}{grey:02x}{grey:02x}{alpha:02X}"),
        };
        match self {
            Self::Map { pairs, nearest } => {
                let map: Value = pairs.iter().map(|(from, to)| (written(from), written(to))).collect();
                json!({"map": map, "match": if *nearest { "nearest" } else { "exact" }})
            }
            Self::Team => json!("red"),
            Self::Named(inner) => {
                let inner = inner.json(swaps);
                let name = format!("s{}", swaps.len());
                swaps.insert(name.clone(), inner);
                json!(name)
            }
            Self::Scoped(inner, only, frame) => {
                json!({"use": inner.json(swaps), if *only { "only" } else { "except" }: format!("*{frame}")})
            }
            Self::Chain(steps) => steps.iter().map(|step| step.json(swaps)).collect(),
        }
    }

    fn apply(&self, (grey, alpha): (u8, u8), frame: usize) -> (u8, u8) {
        match self {
            _ if alpha == 0 => (0, 0),
            Self::Map { pairs, nearest } => {
                let eligible = pairs.iter().filter(|(from, _)| from.alpha.is_none_or(|wanted| wanted == alpha));
                let with_key = |alpha| pairs.iter().find(|(from, _)| *from == Shade { grey, alpha });
                let closest = eligible.min_by_key(|(from, _)| from.grey.abs_diff(grey)).filter(|_| *nearest);
                match with_key(Some(alpha)).or(with_key(None)).or(closest) {
                    Some((_, to)) if to.alpha == Some(0) => (0, 0),
                    Some((_, to)) => (to.grey, to.alpha.unwrap_or(alpha)),
                    None => (grey, alpha),
                }
            }
            Self::Team if frame != 2 && matches!(grey, 1 | 2) => (grey + 1, alpha),
            Self::Named(inner) => inner.apply((grey, alpha), frame),
            Self::Scoped(inner, only, listed) if (*listed == frame) == *only => inner.apply((grey, alpha), frame),
            Self::Chain(steps) => steps.iter().fold((grey, alpha), |pixel, step| step.apply(pixel, frame)),
            _ => (grey, alpha),
        }
    }
}

fn swap() -> impl Strategy<Value = Swap> {
    let key = (0..20u8, prop_oneof![Just(None), Just(None), Just(Some(77)), Just(Some(255))]);
    let value = (0..20u8, prop_oneof![Just(None), Just(None), Just(Some(77)), Just(Some(0))]);
    let shade = |(grey, alpha)| Shade { grey, alpha };
    let pairs = btree_map(key.prop_map(shade), value.prop_map(shade), 0..24).prop_map(Vec::from_iter).prop_shuffle();
    let map = (pairs, any::<bool>()).prop_map(|(pairs, nearest)| Swap::Map { pairs, nearest });
    prop_oneof![3 => map, 1 => Just(Swap::Team)].prop_recursive(3, 8, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(|swap| Swap::Named(Box::new(swap))),
            (inner.clone(), any::<bool>(), 0..3usize).prop_map(|(swap, only, at)| Swap::Scoped(swap.into(), only, at)),
            vec(inner, 0..4).prop_map(Swap::Chain),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn every_form_of_swap_equals_a_plain_reference(swap in swap(), frames in vec(sprite(7, 5), 3)) {
        let project = Project::with_spec(json!({"cell": [7, 5], "frames": ["f0", "f1", {"name": "f2", "team": false}]}));
        let mut swaps = serde_json::Map::new();
        let variant = swap.json(&mut swaps);
        project.palette(json!({
            "neutral": {"dark": "#010101", "mid": "#020202"}, "shared": {"five": "050505"},
            "teams": {"red": ["#020202", "#030303"]}, "swaps": swaps, "variants": {"v": variant},
        }));
        project.numbered_art(frames.clone());
        project.pack();
        for (index, mut expected) in frames.into_iter().enumerate() {
            for pixel in expected.pixels_mut() {
                let (grey, alpha) = swap.apply((pixel[0], pixel[3]), index);
                *pixel = Rgba([grey, grey, grey, alpha]);
            }
            prop_assert_eq!(project.frame(&format!("f{index}"), Some("v")), expected);
        }
    }
}

#[test]
fn a_literal_variant_wins_over_a_pattern_and_the_spec_selects_variants() {
    let project = Project::with_spec(json!({"variants": ["red*", "blue_moon"]}));
    project.art("a.png", &solid(0x6a6a6a));
    project.palette(json!({
        "vars": {"planet": {"egypt": {"tint": "#ff0"}, "moon": {"tint": "#0ff"}}},
        "teams": {"red": "#f00", "blue": "#00f"},
        "variants": {"{team}_{planet}": ["{team}", {"map": {"#f00": "{planet.tint}"}}], "red_moon": "blue"},
    }));
    assert_eq!(keys(&project.pack()["meta"]["pages"][0]["variants"]), ["red", "red_egypt", "red_moon", "blue_moon"]);
    assert_eq!(project.frame("a", Some("red_egypt")), solid(0xffff00));
    assert_eq!(project.frame("a", Some("red_moon")), solid(0x0000ff));
}

#[test]
fn a_gradient_fits_a_ramp_of_any_length_from_a_swatch() {
    let ramp = RgbaImage::from_fn(19, 1, |x, _| color(x * 14 * 0x010101));
    let project = Project::with_spec(json!({"cell": [19, 1]}));
    project.art("ramp.png", &ramp);
    project.write("swatch.png", png(&image::imageops::resize(&ramp, 19 * 4, 4, image::imageops::Nearest)));
    project.palette(json!({"neutral": "swatch.png", "teams": {"x": {"gradient": ["#0a0000", "#091b80", "#ffffff"]}}}));
    project.pack();
    // The anchor is the tenth grey, 126; each channel is the formula in floating point.
    let expected = RgbaImage::from_fn(19, 1, |x, _| {
        let value = f64::from(x * 14);
        let channel = |dark: f64, mid: f64| {
            let (below, above) = (dark + (mid - dark) * value / 126.0, mid + (255.0 - mid) * (value - 126.0) / 129.0);
            (if value <= 126.0 { below } else { above } + 0.5).floor() as u8
        };
        Rgba([channel(10.0, 9.0), channel(0.0, 27.0), channel(0.0, 128.0), 255])
    });
    assert_eq!(project.frame("ramp", Some("x")), expected);
}

#[test]
fn a_colour_name_is_found_in_either_unicode_form() {
    for accent in ["\u{e9}", "e\u{301}"] {
        let project = Project::with_spec(json!({}));
        project.palette(json!({
            "slots": ["slot_e\u{301}"], "neutral": {"slot_e\u{301}": "#666"}, "shared": {"e\u{301}": "#f00"},
            "teams": {"team": {format!("slot_{accent}"): accent}},
            "variants": {"variant": {"map": {format!("slot_{accent}"): accent}}},
        }));
        project.art("a.png", &solid(0x666666));
        project.pack();
        assert_eq!(["team", "variant"].map(|name| project.frame("a", Some(name))), [solid(0xff0000), solid(0xff0000)]);
    }
}

#[test]
fn a_painting_takes_the_nearest_colours_in_all_its_rows() {
    let painting = RgbaImage::from_fn(256, 300, |x, y| image::Rgba([x as u8, y as u8, 0, 255]));
    let project = Project::with_spec(json!({"layout": "tight", "extrude": 2}));
    let map = json!({"#fe0000": "#ffffff", "#000000": "#0000ff", "#7f000080": "#00ff00"});
    project.palette(json!({"variants": {"two": {"map": map, "match": "nearest"}}}));
    project.art("a.png", &painting);
    project.pack();
    // Column 127 is as close to both, and takes the first.
    let expected = RgbaImage::from_fn(256, 300, |x, _| color(if x < 127 { 0x0000ff } else { 0xffffff }));
    assert!(project.frame("a", Some("two")) == expected);
    project.run("check", 0);
}
