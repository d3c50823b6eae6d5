//! How exports write boxes, points, events, data, companions and premultiplied alpha. tests/engines loads them.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::compare::{assert_contains, assert_same_image};
use crate::support::{Project, noise, placed, solid};

/// `a` is 16 by 16, and is trimmed in the tight layout.
fn hero(export: Value) -> Project {
    let a = json!({"name": "a", "boxes": {"hit": [1, 2, 3, 4]}, "points": {"hand": [12, 5]}, "data": {"hp": 3}});
    let anims = json!({"go": {"frames": ["b", "a"], "events": {"swing": 1}, "data": [true]}, "idle": {"frames": "b"}});
    let spec = json!({"layout": "tight", "trim": true, "frames": [a, "b"], "anims": anims, "exports": [export]});
    let project = Project::with_two_teams(spec);
    project.art("a.png", &placed(&noise(1, 6, 8), [16, 16], [2, 4]));
    project
}

#[test]
fn libgdx_counts_boxes_and_points_from_the_bottom_of_the_whole_frame() {
    let project = hero(json!("libgdx"));
    project.pack();
    let geometry = "  box_hit: 1, 10, 3, 4\n  point_hand: 12, 10\n";
    let parts = [format!("index: -1\n{geometry}"), format!("index: 1\n{geometry}  duration: 125\n  event_swing: 1\n")];
    let atlas = project.read("sheet.red.atlas");
    assert_contains(&atlas, &[&parts[0], &parts[1]]);
    assert_eq!(atlas.matches("event_").count(), 1);
}

#[test]
fn libgdx_refuses_a_name_that_would_end_its_key() {
    for (kind, frame, events) in [
        ("box", json!({"name": "a", "boxes": {"x:y": [0, 0, 1, 1]}}), json!({})),
        ("point", json!({"name": "a", "points": {"x:y": [0, 0]}}), json!({})),
        ("event", json!("a"), json!({"x:y": 0})),
    ] {
        let anims = json!({"go": {"frames": "a", "events": events}});
        let project = Project::with_spec(json!({"frames": [frame], "anims": anims, "exports": ["libgdx"]}));
        project.refuses("pack", &[&format!("the {kind} `x:y`"), "bakesheet.json", "rename"]);
    }
}

#[test]
fn events_are_listed_under_the_name_that_the_engine_plays() {
    let go = json!({"events": [{"step": 1, "name": "swing"}], "data": [true]});
    let project = hero(json!({"format": "pixi", "prefix_variants": true}));
    project.pack();
    assert_eq!(project.read_json("sheet.red.pixi.json")["meta"]["anims"], json!({"red/go": go}));
    let project = hero(json!({"format": "phaser", "texture": "hero"}));
    project.pack();
    assert_eq!(project.read_json("sheet.red.phaser.json")["textures"][0]["anims"], json!({"hero.red/go": go}));
}

#[test]
fn unpack_reads_exports_that_have_them() {
    for (export, file) in [("pixi", "sheet.pixi.json"), ("phaser", "sheet.phaser.json"), ("libgdx", "sheet.atlas")] {
        let project = hero(json!(export));
        project.pack();
        project.run(&format!("unpack {file} --out loose"), 0);
        assert_same_image(&project.image("loose/a.png"), &project.image("source/a.png"), export);
    }
}

#[test]
fn tiled_refuses_one_tile_for_frames_whose_boxes_differ() {
    let spec = |hit: [u32; 4]| {
        let frames = json!([{"name": "a", "boxes": {"hit": hit}}, {"name": "b", "copy": "a", "flip": "x"}]);
        json!({"dedupe": true, "frames": frames, "exports": ["tiled"]})
    };
    let project = Project::with_spec(spec([1, 2, 3, 4]));
    project.art("a.png", &solid(0xc80000));
    project.refuses("pack", &["`a` and `b` share a tile", "turn `dedupe` off"]);
    project.spec(spec([6, 2, 4, 4]));
    project.pack();
    assert_eq!(project.read("sheet.tsx").matches("<object ").count(), 1);
}

#[test]
fn godot_has_a_physics_layer_for_each_chosen_box() {
    let boxes: Value = (0..33).map(|at| (format!("box{at}"), json!([at, 0, 1, 16]))).collect();
    let spec = |export: Value| json!({"frames": [{"name": "a", "boxes": boxes}], "exports": [export]});
    let project = Project::with_spec(spec(json!("godot")));
    project.refuses("pack", &["33 collision layers", "\"physics\""]);
    project.spec(spec(json!({"format": "godot", "physics": "bxo12"})));
    project.refuses("pack", &["`bxo12` in `physics`", "`box12`"]);
    project.spec(spec(json!({"format": "godot", "physics": ["box9", "box0"]})));
    project.pack();
    let tileset = project.read("sheet.tileset.tres");
    let polygon = "0:0/0/physics_layer_1/polygon_0/points = PackedVector2Array(-8, -8, -7, -8, -7, 8, -8, 8)\n";
    assert_contains(&tileset, &[polygon, "physics_layer_1/collision_layer = 2\n", "[\"box9\", \"box0\"]"]);
    assert_eq!(tileset.matches("polygon_0").count(), 2);
}

#[test]
fn godot_has_metadata_for_frames_and_animations() {
    let project = hero(json!("godot"));
    project.pack();
    let parts = [
        "metadata/boxes = {\"hit\": Rect2(1, 2, 3, 4)}\nmetadata/points = {\"hand\": Vector2(12, 5)}\n",
        "metadata/data = {\"hp\": 3}\n",
        "metadata/events = {\"go\": [{\"step\": 1, \"name\": \"swing\"}]}\nmetadata/data = {\"go\": [true]}\n",
    ];
    assert_contains(&project.read("sheet.frames.tres"), &parts);
}

#[test]
fn every_team_s_files_name_the_one_normal_map() {
    let companions = json!({"normal": {"suffix": "_n"}, "glow": {"suffix": "_glow"}});
    let (frames, exports) = (json!([{"name": "a", "nine_slice": 2}]), ["pixi", "phaser", "godot"]);
    let project = Project::with_two_teams(json!({"frames": frames, "companions": companions, "exports": exports}));
    project.art_each(&["a.png", "a_n.png", "a_glow.png"], &noise(1, 16, 16));
    project.pack();
    let both = json!({"normal": "sheet.normal.png", "glow": "sheet.glow.png"});
    assert_eq!(project.read_json("sheet.red.pixi.json")["meta"]["companions"], both);
    assert_eq!(project.read_json("sheet.red.phaser.json")["textures"][0]["normalMap"], "sheet.normal.png");
    for file in ["frames", "tileset", "a.stylebox"] {
        let resource = project.read(&format!("sheet.red.{file}.tres"));
        assert_contains(&resource, &["\"sheet.normal.png\"", "normal_texture = ", " = SubResource(\"lit0\")"]);
        assert!(!resource.contains("glow"));
    }
}

#[test]
fn an_export_says_that_its_image_is_premultiplied() {
    let exports = ["pixi", "babylon", "aseprite", "texturepacker", "libgdx"];
    let project = Project::with_spec(json!({"premultiply": true, "exports": exports}));
    // These channels lose nothing when they are multiplied by a fifth.
    let art = RgbaImage::from_pixel(16, 16, Rgba([200, 100, 50, 51]));
    project.art("a.png", &art);
    project.pack();
    assert_contains(&project.read("sheet.atlas"), &["repeat: none\npma: true\n"]);
    for export in exports {
        let file = if export == "libgdx" { "sheet.atlas".to_owned() } else { format!("sheet.{export}.json") };
        project.run(&format!("unpack {file} --out {export}"), 0);
        assert_same_image(&project.image(&format!("{export}/a.png")), &art, export);
    }
}

#[test]
fn premultiply_is_refused_where_the_game_cannot_undo_it() {
    for export in ["phaser", "sparrow", "css", "tiled"] {
        let project = Project::with_spec(json!({"frames": ["a"], "premultiply": true, "exports": [export]}));
        project.refuses("pack", &[export, "`premultiply`", "too dark", "`bleed`"]);
    }
}

#[test]
fn exports_with_pixels_of_their_own_keep_straight_alpha() {
    for (export, file, alpha) in [("css", "sheet.css", 51), ("pixelroot32", "sheet.h", 255)] {
        let written = |key: &str| {
            let frames = json!([{"name": "a", "nine_slice": 2}]);
            let project = Project::with_two_teams(json!({key: true, "frames": frames, "exports": [export]}));
            project.art("a.png", &placed(&RgbaImage::from_pixel(8, 8, Rgba([106, 106, 106, alpha])), [16, 16], [4, 4]));
            project.pack();
            project.read(file)
        };
        let plain = written("dedupe");
        assert_eq!(written("bleed"), plain);
        assert!(export == "css" || written("premultiply") == plain);
    }
}
