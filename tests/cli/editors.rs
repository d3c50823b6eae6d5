//! The working files of other editors than Aseprite: when they are read, and the options that work on them.

#[allow(dead_code)]
#[path = "../../pixels/src/codec/editors/test_files.rs"]
mod test_files;

use image::RgbaImage;
use serde_json::json;

use self::test_files::{Drawing, EXTENSIONS, Layer};
use crate::compare::assert_contains;
use crate::support::{Project, color, items, keys, noise, placed, solid};

fn drawing(layers: &[(&str, &RgbaImage)]) -> Drawing {
    Drawing::new([16, 16], layers.iter().map(|(name, image)| Layer::new(name, &[image])).collect())
}

fn dot(rgb: u32, place: [i64; 2]) -> RgbaImage {
    placed(&RgbaImage::from_pixel(2, 3, color(rgb)), [16, 16], place)
}

#[test]
fn each_option_that_takes_a_layer_works_on_each_editors_file() {
    let (body, hat, hit, glow) =
        (dot(0x102030, [0, 8]), dot(0x405060, [4, 0]), dot(0xff0000, [9, 5]), dot(0xffff00, [0, 8]));
    let file = drawing(&[("body", &body), ("hat", &hat), ("hit", &hit), ("glow", &glow)]);
    for extension in EXTENSIONS {
        let from = format!("hero.{extension}");
        let frames = json!([
            {"name": "bare", "from": from, "except_layers": "hat", "boxes": {"hit": {"layer": "hit"}}},
            {"from": from, "split": "layers", "only_layers": ["body", "hat"]},
        ]);
        let project = Project::with_spec(json!({"frames": frames, "companions": {"glow": {"layer": "glow"}}}));
        project.write(&format!("source/{from}"), file.file(extension));
        let atlas = project.pack();
        assert_eq!(keys(&atlas["frames"]), ["bare", "hero_body", "hero_hat"], "{extension}");
        assert_eq!(atlas["frames"]["bare"]["boxes"]["hit"], json!([9, 5, 2, 3]), "{extension}");
        assert!(project.frame("bare", None) == body && project.frame("hero_hat", None) == hat, "{extension}");
    }
}

#[test]
fn a_working_file_is_read_if_it_is_spelled_out_or_is_all_that_a_named_frame_has() {
    let (drawn, exported) = (solid(0x102030), solid(0x405060));
    let project = Project::with_spec(json!({"frames": ["hero", "coin"]}));
    project.write_each(
        &["source/hero.kra", "source/coin.kra", "source/sketch.kra"],
        drawing(&[("a", &drawn)]).file("kra"),
    );
    project.art("coin.png", &exported);
    assert_contains(&project.run("pack --deny warnings", 0).stdout, &["skipped 2 .kra files"]);
    assert!(project.frame("hero", None) == drawn && project.frame("coin", None) == exported);

    project.spec(json!({}));
    assert_eq!(keys(&project.pack()["frames"]), ["coin"]);
    // The export beside it may be stale, and is not a file that nothing uses.
    for entry in [json!({"files": "*.kra"}), json!({"from": "coin.kra"}), json!({"name": "coin", "from": "coin.kra"})] {
        project.spec(json!({"frames": [entry]}));
        project.run("pack --deny warnings", 0);
        assert_eq!(project.frame("coin", None), drawn);
    }
}

#[test]
fn a_file_that_nothing_asks_for_replaces_no_frame_but_may_be_a_companion() {
    let frames = json!(["hero", {"name": "twin", "copy": "hero"}]);
    let project = Project::with_spec(json!({"frames": frames, "companions": {"glow": {"suffix": "_glow"}}}));
    for (file, rgb) in [("hero", 0x102030), ("twin", 0x405060), ("hero_glow", 0x708090)] {
        project.write(&format!("source/{file}.xcf"), drawing(&[("a", &solid(rgb))]).file("xcf"));
    }
    project.run("pack --deny warnings", 0);
    assert_eq!(project.frame("twin", None), solid(0x102030));
    assert_eq!(project.image("sheet.glow.png")[(0, 0)], color(0x708090));
}

#[test]
fn a_layer_that_cannot_be_drawn_is_an_error_that_says_what_to_do() {
    let project = Project::with_spec(json!({"frames": ["hero"]}));
    let mut file = drawing(&[("body", &solid(0x102030)), ("title", &solid(0x405060))]);
    file.layers[1].extra = "nodetype='shapelayer'".into();
    project.write("source/hero.kra", file.file("kra"));
    project.refuses("pack", &["hero.kra", "its layer `title`", "export a PNG"]);
    project.spec(json!({"frames": [{"name": "hero", "except_layers": "title"}]}));
    project.run("pack --deny warnings", 0);
    assert_eq!(project.frame("hero", None), solid(0x102030));
}

#[test]
fn pyxel_animations_play_the_pieces_that_are_their_tiles() {
    let walk = json!({"name": "walk", "baseTile": 1, "length": 9, "frameDuration": 80, "frameDurationMultipliers": [100, 50, 200]});
    let extra = json!({"tileset": {"tileWidth": 8, "tileHeight": 8}, "animations": {"0": walk}}).to_string().into();
    let project = Project::with_spec(json!({"cell": 8, "frames": [{"from": "hero.pyxel", "slice": {}}]}));
    project.write("source/hero.pyxel", Drawing { extra, ..drawing(&[("a", &noise(1, 16, 16))]) }.file("pyxel"));
    let anim = &project.pack()["anims"]["hero_walk"];
    assert_eq!((&anim["frames"], &anim["durations"]), (&json!(["hero_1", "hero_2", "hero_3"]), &json!([80, 40, 160])));

    let entry = json!({"from": "hero.pyxel", "slice": {"at": [0, 1]}, "tags": {"name": "{tag}"}});
    project.spec(json!({"cell": 8, "frames": [entry]}));
    assert_eq!(project.pack()["anims"]["walk"]["frames"], json!(["hero_0", "hero_1"]));
    project.spec(json!({"frames": [{"from": "hero.pyxel"}]}));
    assert_eq!(keys(&project.pack()["frames"]), ["hero"]);
}

#[test]
fn diff_compares_two_versions_of_a_working_file() {
    let project = Project::new();
    for (file, last) in [("old.pxo", 2), ("hero.pxo", 3)] {
        let layer = Layer::new("a", &[&noise(1, 16, 16), &noise(last, 16, 16)]);
        project.write(file, Drawing::new([16, 16], vec![layer]).file("pxo"));
    }
    let output = project.run("diff old.pxo hero.pxo", 1).stdout;
    assert!(output.contains("hero_1") && !output.contains("hero_0"), "{output}");
}

#[test]
fn init_takes_the_working_files_that_have_no_export() {
    let project = Project::new();
    let still = drawing(&[("a", &solid(0x102030))]);
    project.write_each(&["source/hero.kra", "source/coin.kra", "source/fx/boom.kra"], still.file("kra"));
    project.art("fx/boom_sheet.png", &solid(0x708090));
    project.write("source/mockup.kra", "damaged");
    project.write("source/coin.psd", still.file("psd"));
    project.art("coin.png", &solid(0x405060));
    let layer = Layer::new("a", &[&noise(1, 16, 16), &noise(2, 16, 16)]);
    project.write("source/bat.piskel", Drawing::new([16, 16], vec![layer]).file("piskel"));
    assert_contains(&project.run("init", 0).stderr, &["mockup.kra", "leaves it out"]);
    let answer = project.json("pack --deny warnings --out out", 0);
    assert!(items(&answer["diagnostics"]).is_empty(), "{answer}");
    let atlas = project.read_json("out/sheet.json");
    let mut names = keys(&atlas["frames"]);
    names.sort_unstable();
    assert_eq!((names, keys(&atlas["anims"])), (vec!["bat_0", "bat_1", "coin", "fx/boom_sheet", "hero"], vec!["bat"]));
    assert!(!project.read("bakesheet.json").contains("psd"));
}
