//! What the Tiled, Godot, PixelRoot32 and template exports refuse. tests/engines loads what they write.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::compare::assert_contains;
use crate::support::{Project, color, noise, solid};

fn exporting(export: Value, mut spec: Value) -> Project {
    spec["exports"] = json!([export]);
    Project::with_spec(spec)
}

fn stripes(width: u32, colors: &[u32]) -> RgbaImage {
    RgbaImage::from_fn(width, 2, |x, _| color(colors[x as usize % colors.len()]))
}

fn pixelroot32(mut options: Value, art: &[(&str, RgbaImage)]) -> Project {
    options["format"] = json!("pixelroot32");
    let project = Project::with_two_teams(json!({"layout": "tight", "exports": [options]}));
    for (name, image) in art {
        project.art(&format!("{name}.png"), image);
    }
    project
}

fn template(text: &str) -> Project {
    let export = json!({"format": "template", "template": "t.jinja", "ext": "html"});
    let project = exporting(export, json!({"frames": ["b<1", "b_1"]}));
    project.write("t.jinja", text);
    project
}

#[test]
fn tiled_and_godot_exports_refuse_what_the_editor_would_misread() {
    let walls = json!({"walls": {"kind": "edge16", "frames": "w{mask}"}});
    let big = json!({"name": "big", "size": 32});
    let large_walls = json!({"frames": [{"name": "w{0..15}", "size": 32}], "autotiles": walls});
    let crowded = json!({"x": {"frames": "{a,b}"}, "y": {"frames": "{b,a}"}, "z": {"frames": "{a,a,b}"}});
    let cases = [
        ("tiled", json!({"frames": ["a"], "layout": "tight"}), "needs a grid"),
        ("tiled", json!({"frames": ["a"], "margin": [1, 2]}), "`margin` is 1x2"),
        ("tiled", json!({"frames": [big], "padding": 1}), "`big` would lose the pixels"),
        ("tiled", json!({"frames": [{"name": "a", "size": 8}], "extrude": 1}), "`a` would show its extrusion"),
        ("tiled", json!({"frames": ["a", big], "anims": {"x": {"frames": "*"}}}), "different numbers of cells"),
        ("tiled", json!({"frames": ["a", "b"], "anims": crowded}), "every tile of `z` is taken"),
        ("tiled", json!({"frames": ["a"], "max_size": 48, "autotiles": walls}), "`walls` is on several pages"),
        ("tiled", large_walls.clone(), "`w0` of the autotile map `walls` takes several"),
        ("tiled", json!({"frames": ["a\u{ffff}"]}), "cannot hold \\u{ffff}"),
        ("godot", json!({"frames": ["a"], "layout": "tight", "autotiles": walls}), "terrain of `walls`"),
        ("godot", large_walls, "`w0` is 32x32"),
        ("godot", json!({"frames": ["a", "b"], "anims": {"a": {"frames": "b"}}}), "`a` names one of each"),
    ];
    for (format, spec, cause) in cases {
        exporting(json!(format), spec).refuses("pack", &[format, cause, "bakesheet.json:"]);
    }
    let deduped = exporting(json!("tiled"), json!({"dedupe": true, "autotiles": walls}));
    for name in ["w1.png", "w2.png"] {
        deduped.art(name, &solid(0x123456));
    }
    deduped.refuses("pack", &["`w1` and `w2`", "dedupe"]);
}

#[test]
fn a_shared_tile_lists_all_its_frame_names_and_autotile_keys() {
    let project = exporting(json!("tiled"), json!({"dedupe": true, "autotiles": {"m": {"tiles": {"top": "b"}}}}));
    project.art_each(&["a.png", "b.png"], &solid(0x123456));
    project.pack();
    let text = project.read("sheet.tsx");
    assert_eq!(text.matches("<tile ").count(), 1);
    assert_contains(&text, &[r#"name="frame" value="a""#, r#"name="frame_2" value="b""#]);
    assert_contains(&text, &[r#"name="map" value="m""#, r#"name="map_key" value="top""#]);
}

#[test]
fn a_stable_sheet_keeps_its_tiles_around_a_hole() {
    let spec = |frames: &str| json!({"layout": "stable", "frames": [frames], "exports": ["tiled", "godot"]});
    let project = Project::with_spec(spec("{a,b,c}"));
    project.pack();
    project.spec(spec("{a,c}"));
    project.pack();
    let (tiled, godot) = (project.read("sheet.tsx"), project.read("sheet.tileset.tres"));
    assert!(tiled.contains("<tile id=\"2\">") && !tiled.contains("<tile id=\"1\">"));
    assert!(godot.contains("2:0/0/custom_data_0 = \"c\"") && !godot.contains("1:0/0"));
}

#[test]
fn pixelroot32_refuses_art_that_its_formats_cannot_hold() {
    let greys = |from: u32| stripes(9, &Vec::from_iter((from..from + 9).map(|step| step * 0x0c0c0c)));
    let (red, green) = (stripes(8, &[0xff0000]), stripes(8, &[0x00ff00]));
    let cases = [
        (json!({}), vec![("a", noise(1, 8, 8))], "holds 15 colours in a sprite, but `a`"),
        (json!({}), vec![("a", greys(1)), ("b", greys(10))], "`b` brings the sheet to 18"),
        (json!({}), vec![("a", RgbaImage::from_pixel(2, 2, Rgba([1, 2, 3, 128])))], "#01020380 at 0,0"),
        (json!({}), vec![("a", stripes(256, &[0]))], "`a` is 256x2"),
        (json!({}), vec![("a-b", red.clone()), ("a_b", red.clone())], "both become `kAB`"),
        (json!({"bpp": 1}), vec![("a", stripes(8, &[0, 0xffffff]))], "it has 2 colours"),
        (json!({"bpp": 1}), vec![("a", stripes(17, &[0]))], "17 pixels wide"),
        (json!({"bpp": 1}), vec![("a", stripes(8, &[0x6a6a6a]))], "recolours it"),
        (json!({"bpp": 1}), vec![("a", red.clone()), ("b", green)], "has another colour"),
        (json!({"bpp": 2}), vec![("a", stripes(12, &[0]))], "odd number of bytes"),
        (json!({"namespace": "art::class"}), vec![("a", red.clone())], "`art::class`"),
        (json!({"rows": {"hp": "a"}}), vec![("a", red.clone())], "`hp` has 1 state"),
        (json!({"rows": {"hp": ["heart", "haert"]}}), vec![("heart", red.clone())], "did you mean `heart`"),
        (json!({"rows": {"hp": "*"}}), vec![("a", red.clone()), ("b", stripes(8, &[0xfe0000]))], "identical"),
    ];
    for (options, art, cause) in cases {
        pixelroot32(options, &art).refuses("pack", &[cause]);
    }
    let project = pixelroot32(json!({}), &[("a", red)]);
    project.palette(json!({"variants": {"ghost": {"map": {"#ff0000": "#ff000080"}}}}));
    project.refuses("pack", &["`ghost` turns #ff0000"]);
}

#[test]
fn a_template_is_plain_text_with_unix_line_ends() {
    let project =
        template("{% for n, f in frames | items %}{{ n }} {{ not f.trim }}\r\n{% endfor %}{{ meta.files }}\r\n");
    project.pack();
    assert_eq!(project.read("sheet.html"), "b<1 true\nb_1 true\n['sheet.png', 'sheet.html']\n");
}

#[test]
fn a_template_error_names_the_line() {
    let cases = [
        ("{{ frmaes }}", "did you mean `frames`"),
        ("{{ frmaes | tojson }}", "undefined"),
        ("{{ frames.b_1.pivot }}", "default"),
        ("{% for %}", "syntax error"),
        ("{% include 'bakesheet.json' %}", "no other file"),
        ("{% for name in frames %}{{ name | ident }}{% endfor %}", "`b<1` and `b_1` both become `b_1`"),
        ("{{ 'a' | ident('pascl') }}", "did you mean `pascal`"),
        ("{{ fail('too tall') }}", "too tall"),
        ("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "limit"),
        ("{% macro m(s) %}{{ m(s ~ s ~ s ~ s) }}{% endmacro %}{{ m('x') }}", "limit"),
        ("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "recursion"),
        ("{% set n = namespace() %}{% set n.s = n %}{{ n ~ '' }}", "namespace is unknown"),
    ];
    for (text, cause) in cases {
        template(&format!("fine\n{text}")).refuses("pack", &["t.jinja:2:", cause]);
    }
    let endless = "{% for a in range(70) %}{% for b in range(100) %}TEXT{% endfor %}{% endfor %}";
    template(&endless.replace("TEXT", &"x".repeat(10_000))).refuses("pack", &["t.jinja", "64 MiB"]);
    template(&"x".repeat(70_000)).refuses("pack", &["t.jinja", "64 KiB"]);
}

#[test]
fn no_step_is_shorter_than_godot_allows() {
    let cases = [
        (json!({"durations": [16, 16, 20000], "fps": 0.15}), "62.5", ["1.0", "1.0", "1250.0"]),
        (json!({"durations": [50, 5, 100], "fps": 1}), "200.0", ["10.0", "1.0", "20.0"]),
        (json!({"durations": [50, 10, 100], "fps": 1}), "1.0", ["0.05", "0.01", "0.1"]),
    ];
    for (mut anim, speed, lengths) in cases {
        anim["frames"] = json!("*");
        let project = exporting(json!("godot"), json!({"frames": ["{a,b,c}"], "anims": {"blink": anim}}));
        project.pack();
        let text = project.read("sheet.frames.tres");
        let values = |key: &str| -> Vec<&str> {
            text.split(key).skip(1).map(|rest| rest.split([',', '}']).next().unwrap()).collect()
        };
        assert_eq!(values("\"speed\": "), [speed]);
        assert_eq!(values("\"duration\": "), lengths);
    }
}

#[test]
fn row_states_that_are_equal_in_rgb332_are_reported() {
    let row = |off: u32, on: u32| {
        pixelroot32(json!({"rows": {"hp": ["off", "on"]}}), &[("off", stripes(8, &[off])), ("on", stripes(8, &[on]))])
    };
    for (off, on) in [(0xff0000, 0xe80000), (0x00ff00, 0x00e400), (0x0000ff, 0x0000c8)] {
        assert_eq!(row(off, on).codes("pack", 0), ["similar-states"]);
        assert!(row(off, on).codes("pack --allow similar-states", 0).is_empty());
    }
    for (off, on) in [(0xff0000, 0xd80000), (0x00ff00, 0x00dc00), (0x0000ff, 0x0000b8), (0xff0000, 0xff0000)] {
        row(off, on).run("pack --deny warnings", 0);
    }

    let project = row(0xff0000, 0x00ff00);
    project.palette(json!({"variants": {"flash": {"map": {"#00ff00": "#ff0000"}}}}));
    project.run("pack --deny warnings", 0);
    project.palette(json!({"variants": {"dusk": {"map": {"#00ff00": "#e80000"}}}}));
    let output = project.run("pack --deny warnings", 1).stderr;
    assert_contains(&output, &["`off` and `on` of the row `hp` look the same in `dusk`"]);
}

#[test]
fn a_template_prints_a_pivot_as_the_atlas_does() {
    let pivots =
        (1..60).map(|index| json!({"name": format!("f{index}"), "pivot": [f64::from(index) / 61.0, 1], "flip": "x"}));
    let project = template("{% for name, frame in frames | items %}{{ frame.pivot[0] }}\n{% endfor %}");
    let mut spec = project.read_json("bakesheet.json");
    spec["frames"] = pivots.collect();
    project.spec(spec);
    project.pack();
    let atlas = project.read("sheet.json");
    let written: Vec<&str> = atlas.split(r#""pivot": ["#).skip(1).map(|rest| rest.split(',').next().unwrap()).collect();
    assert_eq!(written.len(), 59);
    assert_eq!(project.read("sheet.html").lines().collect::<Vec<_>>(), written);
}

#[test]
fn a_namespace_is_no_name_that_cpp_has() {
    for (sheet, namespace) in
        [("int8_t", "int8_t_"), ("uint_fast16_t", "uint_fast16_t_"), ("floor", "floor_"), ("tile_t", "tile_t")]
    {
        let project = Project::with_spec(json!({"name": sheet, "exports": ["pixelroot32"]}));
        project.art("a.png", &solid(0xff0000));
        project.run("pack", 0);
        assert_contains(&project.read(&format!("{sheet}.h")), &[&format!("namespace {namespace} {{")]);
    }
    let art = [("a", solid(0xff0000))];
    pixelroot32(json!({"namespace": "game::uint8_t"}), &art).refuses("pack", &["game::uint8_t"]);
    pixelroot32(json!({"namespace": "game::floor"}), &art).run("pack", 0);
}
