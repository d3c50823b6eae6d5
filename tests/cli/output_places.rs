//! Outputs in other folders than `out`, and sheets that write no base image.

use serde_json::{Value, json};

use crate::compare::assert_contains;
use crate::support::{Project, color, crop, noise, placed, rect, solid};

#[test]
fn every_export_gives_the_images_paths_from_its_own_folder() {
    let formats = "pixi phaser babylon aseprite texturepacker sparrow libgdx css tiled godot tpsheet love";
    let exports: Value =
        formats.split(' ').map(|name| json!({"format": name, "file": format!("../v1.0/{name}")})).collect();
    let sheet = json!({"frames": ["a", "b"], "max_size": 16, "atlas": "data/atlas.json"});
    let project = Project::with_two_teams(json!({"out": "art", "exports": exports, "sheets": {"ui/hud": sheet}}));
    project.run("pack", 0);
    project.run("check", 0);

    for format in formats.split(' ') {
        assert_contains(&project.read(&format!("v1.0/{format}")), &["../art/ui/hud.png"]);
    }
    assert_contains(&project.read("v1.0/babylon"), &["\"../art/ui/hud.red.png"]);
    assert_contains(&project.read("art/ui/hud.tileset.tres"), &["path=\"hud.png\""]);
    assert_eq!(project.read_json("v1.0/pixi.red")["meta"]["related_multi_packs"], json!(["pixi.page1.red"]));
    let meta = &project.read_json("art/data/atlas.json")["meta"];
    assert_eq!(meta["pages"][1]["variants"]["red"], "../ui/hud.page1.red.png");
    for file in meta["files"].as_array().unwrap() {
        assert!(project.path("art/data").join(file.as_str().unwrap()).is_file(), "{file}");
    }
}

#[test]
fn files_that_move_leave_nothing_behind() {
    let project = Project::new();
    for (atlas, css, expected) in [
        ("sheet.json", "a.css", ["out/a.css", "out/sheet.json"]),
        ("../data/one/a.json", "../web/a.css", ["data/one/a.json", "web/a.css"]),
        ("two/a.json", "./x/../../a.css", ["a.css", "out/two/a.json"]),
        ("sheet.json", "a.css", ["out/a.css", "out/sheet.json"]),
    ] {
        project
            .spec(json!({"out": "out", "frames": ["a"], "atlas": atlas, "exports": [{"format": "css", "file": css}]}));
        project.run("pack", 0);
        let mut files = project.files();
        files.retain(|name, _| name != "bakesheet.json" && name != "out/sheet.png");
        assert_eq!(Vec::from_iter(files.keys()), expected);
    }
    assert!(["data", "web", "out/two"].iter().all(|folder| !project.path(folder).exists()));
}

#[test]
fn no_output_leaves_the_project() {
    for file in ["../../a.css", "/tmp/a.css", "..", "../.git/a.css", "a//b.css", "a/", "../bakesheet.json"] {
        let project =
            Project::with_spec(json!({"out": "out", "frames": ["a"], "exports": [{"format": "css", "file": file}]}));
        project.refuses("pack --force", &[file.trim_start_matches("../")]);
    }
}

#[cfg(unix)]
#[test]
fn no_output_leaves_the_project_through_a_link() {
    let elsewhere = Project::new();
    for (link, keys) in [("web", json!({"atlas": "../web/a.json"})), ("out/ui", json!({"sheets": {"ui/hud": {}}}))] {
        let mut spec = keys;
        (spec["out"], spec["frames"]) = (json!("out"), json!(["a"]));
        let project = Project::with_spec(spec);
        project.write("out/.keep", "");
        std::os::unix::fs::symlink(elsewhere.path(""), project.path(link)).unwrap();
        project.refuses("pack --force", &[link, "link"]);
    }
    assert!(elsewhere.files().is_empty());
}

fn drawn_tiles(mut more: Value) -> Project {
    let slice = json!({"margin": 1, "spacing": 2, "skip_blank": true});
    (more["image"], more["cell"], more["out"]) = (json!("source"), json!(16), json!("data"));
    if more["frames"].is_null() {
        more["frames"] = json!([{"name": "t", "from": "tiles.png", "slice": slice}, {"name": "same", "copy": "t"}]);
    }
    let project = Project::with_two_teams(more);
    let mut tile = solid(0x6a6a6a);
    tile.put_pixel(0, 0, color(0x123456));
    project.art("tiles.png", &placed(&tile, [36, 18], [19, 1]));
    project
}

#[test]
fn the_source_image_is_the_sheet_as_it_is_drawn() {
    let project = drawn_tiles(json!({"exports": ["tiled"], "variants": "red"}));
    let written = ["data/sheet.red.png", "data/sheet.tsx", "data/sheet.red.tsx", "data/sheet.json"];
    assert_eq!(project.json("pack", 0)["written"], json!(written));
    let atlas = project.read_json("data/sheet.json");
    assert_eq!(atlas["meta"]["pages"][0]["image"], "../source/tiles.png");
    assert_eq!(["t", "same"].map(|name| rect(&atlas["frames"][name])), [[19, 1, 16, 16]; 2]);
    assert_contains(&project.read("data/sheet.tsx"), &["../source/tiles.png", "spacing=\"2\"", "margin=\"1\""]);
    let red = project.image("data/sheet.red.png");
    assert_eq!((red.dimensions(), red[(19, 1)], red[(20, 1)]), ((36, 18), color(0x123456), color(0xa83228)));
    // The fingerprint is of those very pixels.
    project.write("data/sheet.red.png", crate::support::png(&red));
    project.run("check", 0);
}

#[test]
fn what_would_change_the_source_image_is_refused() {
    let cut = |name: &str, margin: [u32; 2]| json!({"name": name, "from": "tiles.png", "slice": {"margin": margin}});
    let mut flipped = cut("t", [19, 1]);
    flipped["flip"] = json!("x");
    for (keys, word) in [
        (json!({"frames": [flipped]}), "other pixels"),
        (json!({"frames": ["undrawn"]}), "no piece"),
        (json!({"extrude": 1}), "`extrude`"),
        (json!({"layout": "rows"}), "`layout`"),
        (json!({"padding": 1}), "`padding`"),
        (json!({"columns": 3}), "`columns`"),
        (json!({"square": true}), "`square`"),
    ] {
        drawn_tiles(keys).refuses("pack", &["\"image\": \"source\"", word]);
    }

    let project = drawn_tiles(json!({}));
    project.art("t.png", &noise(1, 16, 16));
    project.refuses("pack", &["t.png"]);
}

#[test]
fn a_sheet_of_only_loose_recolours() {
    let export = json!({"format": "frames", "path": "{variant}/{name}.png", "base": false});
    let mut spec = json!({"out": "source", "image": false, "exports": [export]});
    let project = Project::with_two_teams(spec.clone());
    project.art("a.png", &solid(0x6a6a6a));
    assert_eq!(
        project.json("pack", 0)["written"],
        json!(["source/red/a.png", "source/blue/a.png", "source/sheet.json"])
    );
    assert_eq!(crop(&project.image("source/red/a.png"), [0, 0, 16, 16]), solid(0xa83228));
    project.remove("source/sheet.json");
    assert_eq!(project.json("pack", 0)["written"], json!(["source/sheet.json"]));
    project.run("preview --html page.html", 0);
    project.refuses("unpack source/sheet.json --out again", &["no images"]);

    spec["exports"] = json!([export, "css"]);
    project.spec(spec.clone());
    project.refuses("pack", &["css", "\"image\": false"]);
    (spec["exports"], spec["variants"]) = (json!([export]), json!([]));
    project.spec(spec);
    project.refuses("pack", &["writes nothing"]);
}

#[test]
fn diff_finds_the_pixels_wherever_they_are() {
    let loose = json!({"image": false, "exports": [{"format": "frames", "base": false}]});
    for mut spec in [json!({"atlas": "../data/a.json"}), json!({"image": "source"}), loose] {
        (spec["out"], spec["anims"]) = (json!("out"), json!({"go": {"frames": "t*"}}));
        spec["frames"] = json!([{"name": "t{0,1}", "from": "tiles.png", "slice": {}}]);
        let project = Project::with_two_teams(spec);
        project.art("tiles.png", &placed(&solid(0x6a6a6a), [32, 16], [8, 0]));
        project.run("pack", 0);
        project.commit();
        project.run("diff", 0);
        project.paint("source/tiles.png", [20, 0, 1, 1], color(0xff00ff));
        project.run("check --report report", 1);
        project.run("pack", 0);
        let shown = project.run("diff --image d.png --html d.html", 1).stdout;
        assert_contains(&shown, &["t1"]);
        assert!(!shown.contains("t0"), "{shown}");
        assert_contains(&project.run("diff --from-source", 1).stdout, &["t1"]);
    }
}
