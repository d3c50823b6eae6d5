//! Named ramps, `from` and `to` swaps, and binary palette files.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::support::{Project, color, keys, png, repo, solid};

fn ramps() -> Value {
    json!({
        "cloth": {"dove": ["#eeeeee", "#6a6a6a"], "red": ["#c03028", "#601810"], "navy": "navy.hex", "old": {"a": ["#111"]}},
        "skin": {"tan": ["#edc5a8"], "umber": ["#7f4c31"]},
    })
}

/// The frame `a` is the second colour of `cloth/dove`, and `b` is `skin/tan`.
fn project_with(mut palette: Value) -> Project {
    let project = Project::with_spec(json!({}));
    palette["ramps"] = ramps();
    project.palette(palette);
    project.write("navy.hex", "304880\n182040\n");
    project.art("a.png", &solid(0x6a6a6a));
    project.art("b.png", &solid(0xedc5a8));
    project
}

fn color_of(project: &Project, frame: &str, variant: Option<&str>) -> Rgba<u8> {
    *project.frame(frame, variant).get_pixel(0, 0)
}

#[test]
fn captures_take_one_part_of_the_names_in_the_order_written() {
    let steps = json!([{"from": "skin/tan", "to": "skin/{*s}"}, {"from": "cloth/dove", "to": "cloth/{*c}"}]);
    let project = project_with(json!({"variants": {"{*c}_{*s}": steps, "red_tan": []}}));
    let atlas = project.pack();
    let names = ["dove_tan", "dove_umber", "red_tan", "red_umber", "navy_tan", "navy_umber"];
    assert_eq!(keys(&atlas["meta"]["pages"][0]["variants"]), names);
    assert_eq!(color_of(&project, "a", Some("navy_umber")), color(0x182040));
    assert_eq!(color_of(&project, "b", Some("navy_umber")), color(0x7f4c31));
    assert_eq!(color_of(&project, "a", Some("red_tan")), color(0x6a6a6a));
}

#[test]
fn neutral_teams_and_swaps_name_ramps() {
    let project = project_with(json!({
        "neutral": "cloth/dove",
        "teams": {"{*x}": "cloth/{*x}"},
        "swaps": {"skin_{*x}": {"from": "skin/tan", "to": "skin/{*x}", "except": "a"}},
        "variants": {"{team}_dark": ["{team}", "skin_umber"]},
    }));
    project.pack();
    assert_eq!(color_of(&project, "a", Some("red")), color(0x601810));
    assert_eq!(color_of(&project, "b", Some("red_dark")), color(0x7f4c31));
}

#[test]
fn a_ramp_wins_over_hex_digits_and_a_colour_over_a_binary_file() {
    let project = project_with(json!({}));
    project.palette(json!({
        "ramps": {"bad": ["gold.act"]}, "shared": {"gold.act": "#e8c14a"}, "neutral": ["#6a6a6a"],
        "teams": {"one": "bad", "two": "gold.act"},
    }));
    project.pack();
    assert_eq!([Some("one"), Some("two")].map(|team| color_of(&project, "a", team)), [color(0xe8c14a); 2]);
}

#[test]
fn a_frames_swap_reads_files_beside_the_spec() {
    let project = project_with(json!({}));
    let layer = json!({"from": "a.png", "swap": {"from": ["#6a6a6a"], "to": "to.hex"}});
    let frame = json!({"name": "b", "swap": {"from": "skin/tan", "to": "skin/umber"}});
    project.write("game/bakesheet.json", json!({
        "source": "../source", "palette": "../palette.json", "out": "..", "frames": [{"name": "c", "layers": [layer]}, frame],
    }).to_string());
    project.write("game/to.hex", "123456");
    project.run("pack game", 0);
    assert_eq!(["c", "b"].map(|name| color_of(&project, name, None)), [color(0x123456), color(0x7f4c31)]);
}

#[test]
fn mistakes_are_named() {
    let variant = |key: &str, swap: Value| json!({"variants": {key: swap}});
    let cases: [(Value, &[&str]); 9] = [
        (variant("v", json!({"from": "cloth/dove", "to": "skin/tan"})), &["`cloth/dove` has 2", "`skin/tan` has 1"]),
        (variant("v", json!({"from": ["#111", "#111"], "to": "cloth/red"})), &["#111111", "`cloth/red`"]),
        (variant("v", json!({"from": "cloth/dove", "to": "cloth/nevy"})), &["did you mean `cloth/navy`"]),
        (variant("v", json!({"from": "cloth/dove", "to": "cloth"})), &["family"]),
        (variant("v", json!({"from": "cloth/dove"})), &["`to`"]),
        (variant("{*x}", json!({"from": "cloth/dove", "to": "hair/{*x}"})), &["no ramp matches `hair/{*x}`"]),
        (variant("{*x}", json!({"from": "cloth/dove", "to": "cloth/red"})), &["`{*x}`", "captures"]),
        (json!({"shared": {"skin/tan": "#123"}}), &["already a shared colour called `skin/tan`"]),
        (json!({"neutral": {"skin/tan": "#123"}}), &["already a slot called `skin/tan`"]),
    ];
    for (palette, words) in cases {
        project_with(palette).refuses("pack", words);
    }
}

/// An indexed Aseprite file with no layers. Its first colour is the transparent one.
pub fn aseprite_palette(colors: &[[u8; 4]]) -> Vec<u8> {
    let count = colors.len() as u32;
    let mut chunk = [count, 0, count - 1, 0, 0].map(u32::to_le_bytes).concat();
    chunk.extend(colors.iter().flat_map(|&[red, green, blue, alpha]| [0, 0, red, green, blue, alpha]));
    let mut file = [0, 0, 0xa5e0, 1, 1, 1, 8].map(u16::to_le_bytes).concat();
    file.resize(128, 0);
    let length = chunk.len() as u16 + 6;
    file.extend([length + 16, 0, 0xf1fa, 1, 100, 0, 0, 0, length, 0, 0x2019].map(u16::to_le_bytes).concat());
    [file, chunk].concat()
}

#[test]
fn binary_palettes_are_read_whole_or_refused() {
    let seed = |name: &str| std::fs::read(repo(&format!("fuzz/seeds/palette/{name}"))).unwrap();
    let aseprite = aseprite_palette(&[[90, 20, 16, 255], [9, 9, 9, 0], [1, 2, 3, 255]]);
    for (file, bytes, second) in [
        ("red.act", seed("act"), 0xa83228),
        ("red.pal", seed("riff"), 0xa83228),
        ("red.ase", seed("adobe"), 0x666666),
        ("red.ase", aseprite.clone(), 0x010203),
        ("red.aseprite", aseprite, 0x010203),
    ] {
        let project = project_with(json!({"neutral": ["#edc5a8", "#6a6a6a"], "teams": {"red": file}}));
        project.write(file, &bytes);
        project.pack();
        assert_eq!(["b", "a"].map(|name| color_of(&project, name, Some("red"))), [color(0x5a1410), color(second)]);
        project.write(file, &bytes[..bytes.len() - 1]);
        project.refuses("pack", &["cannot read", file]);
    }
}

#[test]
fn a_file_that_does_not_state_its_length_is_read_to_that_of_the_ramp() {
    let padded = |colors: &[u8]| [colors, &[0; 768][colors.len()..]].concat();
    let swatches = |colors: [u32; 3]| png(&RgbaImage::from_fn(6, 2, |x, _| color(colors[x as usize / 2])));
    let project = Project::with_spec(json!({}));
    project.art("a.png", &solid(0x9a9a9a));
    project.art("b.png", &solid(0));
    project.write("grey.act", padded(&[0x3a, 0x3a, 0x3a, 0x6a, 0x6a, 0x6a, 0x9a, 0x9a, 0x9a]));
    project.write("red.pal", padded(&[1, 0, 0, 2, 0, 0, 3, 0, 0]));
    project.write("dark.act", padded(&[0, 0, 1, 0, 0, 2]));
    project.write("twice.png", swatches([0x000100, 0x000200, 0x000100]));
    project.palette(json!({
        "ramps": {"twice": "twice.png"},
        "neutral": "grey.act",
        "teams": {"red": "red.pal", "dark": "dark.act", "file": "twice.png", "ramp": "twice"},
        "variants": {"swap": {"from": "grey.act", "to": "twice"}},
    }));
    project.pack();
    let variants = ["red", "dark", "file", "ramp", "swap"];
    assert_eq!(variants.map(|name| color_of(&project, "a", Some(name))), [0x030000, 0, 0x100, 0x100, 0x100].map(color));
    assert_eq!(variants.map(|name| color_of(&project, "b", Some(name))), [color(0); 5]);
}
