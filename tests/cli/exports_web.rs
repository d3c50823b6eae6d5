//! The pixi, phaser, babylon, aseprite, libgdx and css exports. tests/engines runs their engines.

use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use crate::compare::assert_contains;
use crate::support::{Project, color, items, keys, noise, repo};

const ALL: [&str; 6] = ["pixi", "phaser", "babylon", "aseprite", "libgdx", "css"];

fn packed(spec: Value) -> Project {
    let project = Project::with_two_teams(spec);
    project.pack();
    project
}

#[test]
fn the_sample_exports_to_all_six() {
    let project = Project::copy_of(&repo("source"));
    project.write("palette.json", std::fs::read(repo("palette.json")).unwrap());
    let spec = std::fs::read_to_string(repo("bakesheet.json")).unwrap();
    project.write("bakesheet.json", spec.replacen("\"cell\"", "\"source\": \".\", \"cell\"", 1));
    let flags = ALL.map(|format| format!("--export {format}")).join(" ");
    project.run(&format!("pack {flags}"), 0);
    project.run(&format!("check {flags}"), 0);
    let atlas = project.read_json("sheets/sheet.json");
    let files = items(&atlas["meta"]["files"]).iter().map(|file| file.as_str().unwrap());
    let exported: Vec<&str> = files.filter(|file| !file.ends_with(".png") && !file.contains("blue")).collect();
    assert_eq!(
        exported.join(" ").replace("sheet.", ""),
        "pixi.json red.pixi.json phaser.json phaser-anims.json red.phaser.json red.phaser-anims.json babylon.json \
         aseprite.json red.aseprite.json atlas red.atlas css"
    );
}

#[test]
fn unpacking_an_export_gives_the_art_back() {
    let names = ["7", "0", "ui/full heart", "é", "a.b", "c", "d"];
    let art = |index: usize, team: u32| {
        let (mut image, step) = (RgbaImage::new(20, 14), index as u32);
        imageops::replace(&mut image, &noise(index as u64, 17 - step, 9), step.into(), 1);
        image.put_pixel(9, 2, color(team));
        image
    };
    for (format, ending) in
        [("pixi", "pixi.json"), ("phaser", "phaser.json"), ("aseprite", "aseprite.json"), ("libgdx", "atlas")]
    {
        let anims = json!({"walk": {"frames": ["d", "c", "d"], "durations": [50, 60, 70]}});
        let spec =
            json!({"layout": "tight", "trim": true, "extrude": 1, "max_size": 32, "anims": anims, "exports": [format]});
        let project = Project::with_two_teams(spec);
        for (index, name) in names.iter().enumerate() {
            project.art(&format!("{name}.png"), &art(index, 0x6a6a6a));
        }
        let atlas = project.pack();
        assert!(atlas["meta"]["pages"][1].is_object());
        for (index, name) in names.iter().enumerate() {
            let page = atlas["frames"][name].get("page").filter(|_| format == "aseprite");
            let page = page.map(|page| format!(".page{page}")).unwrap_or_default();
            project.run(&format!("unpack sheet{page}.red.{ending} --out cut{index}"), 0);
            assert_eq!(project.image(&format!("cut{index}/{name}.png")), art(index, 0xa83228), "{format}: {name}");
        }
    }
}

#[test]
fn a_pixi_frame_at_a_second_speed_gets_a_name_that_no_frame_has() {
    let anims =
        json!({"x": {"frames": ["a", "a"], "fps": 6}, "y": {"frames": "a", "fps": 4}, "z": {"frames": "a", "fps": 4}});
    let project = packed(json!({"frames": ["a", "A@250ms"], "anims": anims, "exports": ["pixi"]}));
    let pixi = project.read_json("sheet.pixi.json");
    assert_eq!(pixi["animations"], json!({"x": ["a", "a"], "y": ["a@@250ms"], "z": ["a@@250ms"]}));
    assert_eq!(keys(&pixi["frames"]), ["a", "A@250ms", "a@@250ms"]);
    assert_eq!(json!([pixi["frames"]["a"]["duration"], pixi["frames"]["a@@250ms"]["duration"]]), json!([166.667, 250]));
}

#[test]
fn forge_walls_name_each_blob_tile_once_and_take_no_prefix() {
    let project = packed(json!({
        "frames": ["floor"],
        "autotiles": {"walls": {"kind": "blob47", "frames": "wall_{mask}"}},
        "exports": [{"format": "pixi", "forge_walls": "walls", "prefix_variants": true}],
    }));
    let (frames, atlas) = (&project.read_json("sheet.red.pixi.json")["frames"], project.atlas());
    let walls = keys(frames).into_iter().filter(|name| name.starts_with("wat_"));
    let places: std::collections::BTreeSet<String> = walls.map(|name| frames[name]["frame"].to_string()).collect();
    assert_eq!((places.len(), keys(frames).len()), (47, 48 + 47));
    for (name, mask) in [("wat_0_3", 0), ("wat_0_0", 16), ("wat_9_2", 255), ("wat_11_1", 245), ("wat_8_3", 7)] {
        assert_eq!(frames[name]["frame"], atlas["frames"][format!("wall_{mask}")]);
    }
    assert_eq!(frames["red/floor"]["frame"], atlas["frames"]["floor"]);
}

#[test]
fn options_rename_phaser_textures_and_css_classes() {
    let exports = json!([{"format": "phaser", "texture": "ants"}, {"format": "css", "prefix": "icon"}]);
    let project = packed(json!({"frames": ["a"], "anims": {"x": {"frames": "a"}}, "exports": exports}));
    assert_eq!(
        project.read_json("sheet.red.phaser-anims.json")["anims"],
        json!([{"key": "ants.red/x", "frameRate": 8, "repeat": -1, "frames": [{"key": "ants.red", "frame": "a"}]}])
    );
    assert_contains(&project.read("sheet.css"), &[".icon {", ".icon--red {", ".icon-a {", ".icon-anim-x {"]);
}

#[test]
fn babylon_repeats_only_steps_that_are_out_of_order() {
    let anims =
        json!({"up": {"frames": ["a", "b"]}, "down": {"frames": ["b", "a"], "durations": [50, 100], "loop": false}});
    let project = packed(json!({"frames": ["a", "b", "3"], "anims": anims, "exports": ["babylon"]}));
    let babylon = project.read_json("sheet.babylon.json");
    let names: Value = items(&babylon["frames"]).iter().map(|cell| cell["filename"].clone()).collect();
    assert_eq!(names, json!(["3", "a", "b", "b@down#0", "a@down#1"]));
    let down = json!({"from": 3, "to": 4, "loop": false, "delay": 75, "durations": [50, 100]});
    assert_eq!(babylon["animations"], json!({"up": {"from": 1, "to": 2, "loop": true, "delay": 125}, "down": down}));
}

#[test]
fn aseprite_tags_avoid_numbered_frames_and_pivots_become_a_slice() {
    let frames = json!(["b", {"name": "a", "pivot": [0.25, 1]}, "9", "1"]);
    let anims = json!({"x": {"frames": ["a", "b"], "fps": 6, "loop": false}});
    let project = packed(json!({"frames": frames, "anims": anims, "exports": ["aseprite"]}));
    let file = project.read_json("sheet.aseprite.json");
    assert_eq!(keys(&file["frames"]), ["0", "1", "2", "3", "9", "b", "a"]);
    assert_eq!(file["frames"]["1"]["frame"], project.atlas()["frames"]["1"]);
    assert_eq!(file["frames"]["2"]["duration"], 167);
    let expected = json!([{"name": "x", "from": 2, "to": 3, "direction": "forward", "repeat": "1"}]);
    assert_eq!(file["meta"]["frameTags"], expected);
    let slice = items(&file["meta"]["slices"][0]["keys"]);
    let slice: Value = slice.iter().map(|key| json!([key["frame"], key["bounds"]["w"], key["pivot"]["x"]])).collect();
    assert_eq!(slice, json!([[0, 16, 4], [1, 0, 0], [2, 16, 4], [3, 0, 0], [6, 16, 4]]));
}

#[test]
fn libgdx_counts_from_the_bottom_and_keeps_timing() {
    let project = Project::with_spec(json!({
        "layout": "tight", "trim": true, "exports": ["libgdx"],
        "frames": [{"name": "a", "pivot": [0.5, 0.75]}],
        "anims": {"a": {"frames": "a", "fps": 4, "loop": false}},
    }));
    let mut art = RgbaImage::new(8, 8);
    imageops::replace(&mut art, &noise(1, 5, 3), 1, 4);
    project.art("a.png", &art);
    project.pack();
    assert_eq!(
        project.read("sheet.atlas"),
        "sheet.png\nsize: 5, 3\nformat: RGBA8888\nfilter: Nearest, Nearest\nrepeat: none\na\n  rotate: false\n  \
         xy: 0, 0\n  size: 5, 3\n  orig: 8, 8\n  offset: 1, 1\n  index: 0\n  pivot: 4, 2\n  duration: 250\n  loop: 0\n"
    );
}

#[test]
fn what_an_engine_would_misread_is_refused() {
    let walls = json!({"walls": {"kind": "blob47", "frames": "wall_{mask}"}});
    let forge = json!({"format": "pixi", "forge_walls": "walls"});
    let play = |name: &str, frames: Value| json!({"frames": ["a", "b"], "anims": {name: {"frames": frames}}});
    let mixed = json!({"frames": ["a", {"name": "b", "size": 8}], "anims": {"x": {"frames": ["a", "b"]}}});
    let cases = [
        (json!("pixi"), json!({"frames": ["__proto__"]}), "a frame called `__proto__`"),
        (json!("pixi"), play("__proto__", json!("a")), "an animation called `__proto__`"),
        (json!({"format": "pixi", "prefix_variants": true}), json!({"frames": ["a", "red/a"]}), "frame `red/a`"),
        (
            json!({"format": "pixi", "forge_walls": "wals"}),
            json!({"frames": ["a"], "autotiles": walls}),
            "mean `walls`",
        ),
        (forge.clone(), json!({"frames": ["wat_0_0"], "autotiles": walls}), "`wat_0_0` for `wall_16`"),
        (forge, json!({"frames": ["a"], "autotiles": walls, "max_size": 64}), "forge reads only one"),
        (json!("phaser"), json!({"frames": ["__BASE"]}), "`__BASE`"),
        (json!({"format": "phaser", "texture": "__WHITE"}), json!({"frames": ["a"]}), "texture key `__WHITE`"),
        (json!("aseprite"), json!({"frames": ["hasOwnProperty"]}), "`hasOwnProperty`"),
        (
            json!("aseprite"),
            json!({"cell": 1, "frames": ["{1..300}000"], "anims": {"x": {"frames": vec!["1000"; 1001]}}}),
            "no room for `x`",
        ),
        (json!("babylon"), json!({"frames": ["dot"], "layout": "tight", "trim": true}), "trimmed frame `dot`"),
        (json!("babylon"), mixed, "8x8 frame to 16x16"),
        (json!("libgdx"), json!({"frames": ["a:b"]}), "frame `a:b`"),
        (json!("libgdx"), play("x ", json!("a")), "animation `x `"),
        (json!("libgdx"), play("a", json!(["b", "a"])), "frame `a` from the animation"),
        (json!("css"), json!({"frames": ["a b", "a-b"]}), "frame `a b` and the frame `a-b`"),
        (json!("css"), json!({"frames": ["-red"]}), "variant `red` and the frame `-red`"),
        (json!({"format": "css", "prefix": "a b"}), json!({"frames": ["a"]}), "prefix `a b`"),
    ];
    let mut dot = RgbaImage::new(16, 16);
    dot.put_pixel(3, 5, color(0xffffff));
    for (export, mut spec, cause) in cases {
        spec["exports"] = json!([export]);
        let project = Project::with_two_teams(spec);
        project.art("dot.png", &dot);
        project.refuses("pack", &[cause, "bakesheet.json:"]);
    }
}

#[test]
fn an_animation_on_two_pages_is_refused_only_where_it_cannot_play() {
    let spec = |last: &str| {
        let anims = json!({"walk": {"frames": "walk_*"}});
        json!({"layout": "stable", "max_size": 32, "frames": ["walk_0", "still_{0..2}", last], "anims": anims})
    };
    let project = packed(spec("other"));
    project.spec(spec("walk_1"));
    for format in ["pixi", "babylon", "aseprite"] {
        project.refuses(&format!("pack --export {format}"), &["`walk`", "several pages"]);
    }
    project.run("pack --export phaser --export libgdx --export css", 0);
    assert!(project.read("sheet.css").lines().any(|line| line.contains("50%, 100%") && line.contains("--sheet-page1")));
}

#[test]
fn pixi_pages_link_to_each_other_up_to_a_limit() {
    let spec =
        |pages: usize| json!({"cell": 1, "max_size": 1, "frames": [format!("f{{1..{pages}}}")], "exports": ["pixi"]});
    let project = packed(spec(3));
    let expected = json!(["sheet.red.pixi.json", "sheet.page2.red.pixi.json"]);
    assert_eq!(project.read_json("sheet.page1.red.pixi.json")["meta"]["related_multi_packs"], expected);
    project.spec(spec(1156));
    project.refuses("pack", &["1,156 pages", "4,005,540 links", "4,000,000", "bakesheet.json:"]);
}

#[test]
fn a_space_in_the_sheet_s_name_is_a_hyphen_in_css() {
    let project = Project::with_spec(json!({"name": "main menu", "frames": ["a"], "exports": ["css"]}));
    project.run("pack", 0);
    assert_contains(&project.read("main menu.css"), &[".main-menu-a {", "url(\"main%20menu.png\")"]);
}
