//! What `init` drafts for a folder of art.

use image::RgbaImage;
use serde_json::json;

use crate::aseprite_writer::Aseprite;
use crate::compare::{assert_contains, assert_same_image};
use crate::support::{Project, color, crop, keys, noise, placed, png, rect};

/// Runs `init` and `pack`, which must report nothing, and gives the draft.
#[track_caller]
fn draft(project: &Project) -> String {
    for command in ["init", "pack"] {
        assert_eq!(project.json(command, 0)["diagnostics"], json!([]), "{}", project.read("bakesheet.json"));
    }
    let text = project.read("bakesheet.json");
    assert!(text.lines().count() < 40, "{text}");
    text
}

fn with_art(names: impl IntoIterator<Item = String>) -> Project {
    let project = Project::new();
    for name in names {
        project.art(&format!("{name}.png"), &noise(1, 8, 8));
    }
    project
}

fn ringed() -> RgbaImage {
    let mut image = placed(&noise(1, 8, 8), [10, 10], [1, 1]);
    image.put_pixel(4, 0, color(0));
    image.put_pixel(0, 3, color(0));
    image
}

#[test]
fn many_runs_become_one_capture() {
    let runs = (b'a'..=b'z').flat_map(|who| ["idle", "run"].map(|act| format!("{}_{act}", char::from(who))));
    let frames = runs.flat_map(|run| (0..11).map(move |step| format!("{run}_anim_f{step}")));
    let project = with_art(frames.chain(["wall_left".to_owned()]));
    let text = draft(&project);
    assert_eq!(text.matches("\"fps\"").count(), 1, "{text}");
    let anims = &project.read_json("sheets/sheet.json")["anims"];
    assert_eq!((keys(anims).len(), &anims["z_run"]["frames"][10]), (52, &json!("z_run_anim_f10")));
}

#[test]
fn no_capture_takes_a_frame_that_is_not_in_its_run() {
    let names =
        "hero_0 hero_1 hero_run_0 hero_run_1 hero_dead orc_run_0 orc_run_1 fx/walk1 fx/walk2 fx/b/0 fx/b/1 lone_7";
    let project = with_art(names.split(' ').map(str::to_owned).chain((0..99).map(|tile| format!("tile_{tile}"))));
    assert!(draft(&project).contains("{*x}_run_*"));
    let anims = &project.read_json("sheets/sheet.json")["anims"];
    let mut found = keys(anims);
    found.sort_unstable();
    assert_eq!(found, ["fx/b", "fx/walk", "hero", "hero_run", "orc_run"]);
    assert_eq!(anims["hero"]["frames"], json!(["hero_0", "hero_1"]));
}

#[test]
fn files_with_a_ring_get_guides() {
    let project = with_art(["icon", "version.9"].map(str::to_owned));
    project.art("ui/panel.9.png", &ringed());
    project.write("source/bar.9.still.ase", Aseprite::default().layer("a", true, &[ringed()]).bytes());
    draft(&project);
    let frames = &project.read_json("sheets/sheet.json")["frames"];
    assert_eq!(keys(frames), ["bar", "ui/panel", "icon", "version.9"]);
    assert_eq!(
        json!([frames["bar"]["nine_slice"], frames["ui/panel"]["nine_slice"]]),
        json!([[3, 2, 4, 5], [3, 2, 4, 5]])
    );
}

#[test]
fn folders_that_plainly_differ_are_sheets() {
    for (face, is_split) in [(8, false), (24, true)] {
        let project = Project::new();
        for (folder, size) in [("art/tiles", 8), ("art/faces", face), ("art", 5)] {
            for name in ["a", "b", "c"] {
                project.write(&format!("{folder}/{name}.png"), png(&noise(1, size, size)));
            }
        }
        assert_eq!(draft(&project).contains("\"sheets\": {"), is_split);
        if is_split {
            let cells = ["tiles", "faces", "sheet"]
                .map(|name| project.read_json(&format!("sheets/{name}.json"))["cell"].clone());
            assert_eq!(json!(cells), json!([8, 24, 5]));
        }
    }
}

fn animated(seed: u64, size: u32) -> Aseprite {
    Aseprite::default().layer("art", true, &[noise(seed, size, size), noise(seed + 1, size, size)])
}

#[test]
fn numbered_variations_are_no_animations() {
    let names =
        "ship1 ship2 ship3 rune1 rune2 tile_0 tile_1 tile_2 gun_1 gun_2 key_0 key_2 coin_0 coin_1 orcWalk1 orcWalk2";
    let project = with_art(names.split(' ').map(str::to_owned));
    draft(&project);
    assert_eq!(keys(&project.read_json("sheets/sheet.json")["anims"]), ["coin", "orcWalk"]);
}

#[test]
fn a_large_folder_gets_a_short_draft() {
    let word =
        |number: u32| String::from_iter([number / 26, number % 26].map(|letter| char::from(b'a' + letter as u8)));
    for folders in [1, 12] {
        let project = Project::new();
        for number in 0..120 {
            let folder = number % folders;
            let runs = (0..2).map(|step| format!("{}{}run{step}", word(number), ["", "-", " "][number as usize % 3]));
            for name in runs.chain([format!("t{}", number * 7), format!("{}_walk_{}_0", word(number), word(number))]) {
                project.art(&format!("d{folder}/{name}.png"), &noise(1, 4 + folder, 4));
            }
        }
        let text = draft(&project);
        assert!(text.len() < 6000, "{text}");
        assert_eq!(project.json("status", 0)["placeholders"], json!([]));
    }
}

#[test]
fn an_aseprite_file_is_packed_in_place_of_its_export() {
    let project = with_art(["hero", "hero-Sheet", "coin", "sign"].map(str::to_owned));
    project.write("source/sign.ase", Aseprite::default().layer("art", true, &[noise(7, 8, 8)]).bytes());
    project.write("source/hero.aseprite", animated(5, 8).bytes());
    assert_contains(&project.run("init", 0).stdout, &["source/hero.png", "source/hero-Sheet.png"]);
    project.remove("bakesheet.json");
    draft(&project);
    assert_eq!(keys(&project.read_json("sheets/sheet.json")["frames"]), ["coin", "hero_0", "hero_1", "sign"]);
    assert_same_image(&crop(&project.image("sheets/sheet.png"), [24, 0, 8, 8]), &noise(7, 8, 8), "sign");
}

#[test]
fn slices_that_hold_the_art_are_frames_and_hitboxes_are_not() {
    let project = Project::new();
    let icons = |width| {
        let page = Aseprite::default().layer("art", true, &[noise(1, width, 4)]);
        (0..50).fold(page, |page, at| page.slice(&format!("i{at}"), [at * 4, 0, 4, 4], None)).bytes()
    };
    project.write("source/icons.aseprite", icons(200));
    project.write(
        "source/hero.aseprite",
        animated(1, 8).slice("hit", [0, 0, 8, 3], None).slice("body", [0, 3, 8, 4], None).bytes(),
    );
    assert_contains(&draft(&project), &["{ \"slice\": \"hit\" }"]);
    let atlas = project.read_json("sheets/sheet.json");
    assert_eq!((keys(&atlas["frames"]).len(), &atlas["frames"]["hero_1"]["h"]), (52, &json!(8)));
    let last = crop(&project.image("sheets/sheet.png"), rect(&atlas["frames"]["icons_i49"]));
    assert_same_image(&last, &crop(&noise(1, 200, 4), [196, 0, 4, 4]), "the last icon");

    project.write("source/icons.aseprite", icons(203));
    assert_contains(&project.run("init --force", 0).stderr, &["icons.aseprite", "12 visible pixels"]);
}

#[test]
fn a_strip_is_cut_and_plays() {
    let project = with_art(["odd_strip3", "comic_strip", "coin"].map(str::to_owned));
    project.art("hero/run_strip6.png", &noise(1, 48, 8));
    project.art("ship_strip2.png", &noise(2, 16, 8));
    draft(&project);
    let atlas = project.read_json("sheets/sheet.json");
    assert_eq!((keys(&atlas["frames"]).len(), &atlas["cell"]), (11, &json!(8)));
    assert_eq!(keys(&atlas["anims"]), ["hero/run", "ship"]);
    assert_eq!(atlas["anims"]["hero/run"]["frames"][5], "hero/run_5");
}

#[test]
fn normal_maps_are_companions_but_other_art_with_their_suffix_is_not() {
    let normals = RgbaImage::from_fn(8, 8, |x, _| color([0x80_80ff, 0xc8_80e8][x as usize % 2]));
    for is_listed in [true, false] {
        let project = with_art(["wall", "hero_n", "hero_s", "ghost", "ghost_normal"].map(str::to_owned));
        project.art("wall_n.png", &normals);
        if !is_listed {
            project.write("source/bat.aseprite", animated(1, 8).bytes());
        }
        draft(&project);
        let frames = &project.read_json("sheets/sheet.json")["frames"];
        assert_eq!(["wall_n", "hero_n", "ghost_normal"].map(|name| frames.get(name).is_some()), [false, true, true]);
        assert_same_image(&crop(&project.image("sheets/sheet.normal.png"), rect(&frames["wall"])), &normals, "wall");
    }
}

#[test]
fn the_engine_gets_its_export_in_the_folder_that_it_loads() {
    let cases = [
        ("project.godot", "", "sheets/sheet.frames.tres"),
        ("game.project", "", "sheets/sheet.tilesource"),
        ("Cargo.toml", "[dependencies]\nbevy = \"0.19\"", "assets/sheets/sheet.rs"),
        ("package.json", "\u{feff}{\"dependencies\": {\"phaser\": \"4\"}}", "public/sheets/sheet.phaser.json"),
        ("package.json", r#"{"devDependencies": {"typescript": "5"}}"#, "sheets/sheet.ts"),
        ("Cargo.toml", "[package]\nname = \"no-bevy\" # bevy", ""),
    ];
    for (file, text, export) in cases {
        for has_art in [true, false] {
            let project = Project::new();
            project.write_each(&[file, "public/index.html", "assets/a.ogg"], text);
            if has_art {
                project.write_each(&["assets/art/walk_0.png", "assets/art/walk_1.png"], png(&noise(1, 8, 8)));
            }
            assert_eq!(draft(&project).contains("\"exports\""), !export.is_empty());
            assert!(project.path(export).exists(), "{export}");
        }
    }
}

#[test]
fn an_export_that_cannot_hold_the_art_is_left_out_and_named() {
    let project = with_art(["a-b", "a_b"].map(str::to_owned));
    project.write("Cargo.toml", "[dependencies.bevy]");
    assert_contains(&project.run("init", 0).stderr, &["has no export", "`a-b` and `a_b`"]);
    project.run("pack", 0);
}

#[test]
fn a_game_with_a_sheet_beside_each_file_gets_a_sheet_for_each() {
    for engine in ["project.godot", "game.project", "notes.txt"] {
        let project = Project::new();
        project.write(engine, "");
        for (file, size) in [("actors/bat/bat.aseprite", 8), ("actors/ogre@2x.ase", 12), ("actors/a,b.aseprite", 8)] {
            project.write(file, animated(1, size).bytes());
        }
        let exports = ["actors/bat/bat.png", "actors/ogre@2x.png", "actors/shadow.png", "icon.png"];
        project.write_each(&exports, png(&noise(9, 16, 8)));
        let text = draft(&project);
        assert_eq!(keys(&project.read_json("sheets/actors/bat/bat.json")["anims"]), ["default"]);
        assert_eq!(project.image("sheets/actors/ogre@2x.png").dimensions(), (24, 12));
        let mut rest = project.read_json("sheets/sheet.json");
        rest["frames"].as_object_mut().unwrap().sort_keys();
        assert_eq!(keys(&rest["frames"]), ["actors/a,b_0", "actors/a,b_1", "actors/shadow", "icon"]);
        project.run("init --force", 0);
        assert_eq!(project.read("bakesheet.json"), text);
    }
}

#[test]
fn many_exports_are_ignored_and_no_other_art_is() {
    let project = Project::new();
    for who in ["ant", "bat", "cat", "dog", "e{l,f}", "fox"] {
        project.write(&format!("source/actors/{who}/a.aseprite"), animated(1, 8).bytes());
        project.art(&format!("actors/{who}/a.png"), &noise(1, 16, 8));
    }
    project.write("source/b.aseprite", animated(1, 8).bytes());
    project.art_each(&["b.png", "actors/fox/tail.png", "tiles/a.png", "tiles/b.png", "tiles/c.png"], &noise(2, 8, 8));
    project.art_each(&["faces/a.png", "faces/b.png", "faces/c.png"], &noise(2, 24, 24));
    assert_contains(&draft(&project), &["{ant,bat,cat,dog,"]);
    assert_eq!(project.json("status", 0)["placeholders"], json!([]));
    assert_eq!(keys(&project.read_json("sheets/tiles.json")["frames"]), ["a", "b", "c"]);
    assert!(project.read_json("sheets/actors.json")["frames"].get("fox/tail").is_some());
}

#[test]
fn a_guess_that_does_not_build_is_given_up_and_named() {
    let project = with_art(["ui_a"].map(str::to_owned));
    let page = Aseprite::default().layer("art", true, &[noise(1, 16, 8)]);
    project.write("source/ui.aseprite", page.slice("a", [0, 0, 8, 8], None).slice("b/..", [8, 0, 8, 8], None).bytes());
    assert_contains(&project.run("init", 0).stderr, &["packs every image whole", "b/.."]);
    project.run("pack", 0);
    assert_eq!(keys(&project.read_json("sheets/sheet.json")["frames"]), ["ui", "ui_a"]);
}
