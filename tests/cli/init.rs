//! `init`: its spec packs with no warning. One made from an atlas reproduces that atlas, or says what will differ.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::compare::{assert_contains, assert_same_image};
use crate::support::{Output, Project, crop, keys, noise, png, rect, repo, seeded};

/// Runs `init` and `pack`, which must report nothing, and gives the atlas.
#[track_caller]
fn adopt_art(project: &Project, out: &str) -> Value {
    for command in ["init --force", "pack"] {
        assert_eq!(project.json(command, 0)["diagnostics"], json!([]), "{}", project.read("bakesheet.json"));
    }
    project.read_json(&format!("{out}/sheet.json"))
}

fn with_game_sheet(atlas: &Value, width: u32, height: u32) -> Project {
    let project = Project::new();
    project.write("sheet.json", format!("{atlas:#}"));
    let mut image = image::RgbaImage::new(width, height);
    for [x, y, w, h] in atlas["frames"].as_object().into_iter().flatten().map(|(_, frame)| rect(frame)) {
        image::imageops::replace(&mut image, &crop(&noise(1, width, height), [x, y, w, h]), x.into(), y.into());
    }
    project.write("sheet.png", png(&image));
    project
}

/// Follows the steps that `init --from` gives, and returns its warnings and the new atlas without `meta`.
#[track_caller]
fn migrate(project: &Project) -> (String, Value) {
    let Output { stdout, stderr, .. } = project.run("init --from sheet.json", 0);
    assert!(stdout.contains("reproduces") && !stderr.contains("differs"), "{stdout}{stderr}");
    for step in stdout.lines().filter_map(|line| line.strip_prefix("  bakesheet ")) {
        project.run(step, 0);
    }
    let mut atlas = project.atlas();
    atlas.as_object_mut().unwrap().shift_remove("meta");
    (stderr, atlas)
}

/// Runs `init --from` and `pack`, which must not touch the old files, and returns the warnings.
#[track_caller]
fn left_alone(project: &Project) -> String {
    let old = (project.read("sheet.json"), project.image("sheet.png"));
    let warnings = project.run("init --from sheet.json", 0).stderr;
    project.run("pack", 0);
    assert_eq!((project.read("sheet.json"), project.image("sheet.png")), old);
    warnings
}

fn at(x: u32, y: u32) -> Value {
    json!({"x": x, "y": y, "w": 8, "h": 8})
}

#[test]
fn an_empty_folder_gets_a_starter_project() {
    let project = Project::new();
    assert_eq!(project.json("init game", 0)["written"], json!(["game/bakesheet.json", "game/palette.json"]));
    assert!(project.path("game/source").is_dir());
    assert_eq!(project.json("pack game", 0)["diagnostics"], json!([]));
    assert!(project.read("game/sheets/sheet.json").contains("hero_walk_s"));
    project.refuses("init game", &["game/bakesheet.json", "--force"]);
    assert_eq!(project.json("init game --force", 0)["written"], json!(["game/bakesheet.json"]));
}

#[test]
fn the_output_folder_avoids_art_beside_the_spec() {
    let project = Project::new();
    project.write_each(&["sheet.png", "sheets/sheet.png", "node_modules/a.png"], png(&noise(1, 8, 8)));
    for _ in 0..2 {
        assert_eq!(keys(&adopt_art(&project, "sheets2")["frames"]), ["sheet", "sheets/sheet"]);
    }
    assert_eq!([project.image("sheet.png"), project.image("sheets/sheet.png")], [noise(1, 8, 8), noise(1, 8, 8)]);
}

#[test]
fn the_sheet_of_a_plain_folder_is_not_taken_for_art() {
    let project = Project::new();
    project.write("a.png", png(&noise(1, 8, 8)));
    project.run("pack .", 0);
    assert_eq!(keys(&adopt_art(&project, "sheets")["frames"]), ["a"]);
}

#[cfg(unix)]
#[test]
fn odd_names_stay_names_in_patterns_globs_and_animations() {
    for extra in [0, 20] {
        let project = Project::new();
        let odd = ["{a,b}*[?]/\"x*/\u{2028}_0", "{a,b}*[?]/\"x*/\u{2028}_1", "{0..3}"].map(str::to_owned);
        let names: Vec<String> = odd.into_iter().chain((1..=extra).map(|length| "z".repeat(length))).collect();
        for name in names.iter() {
            project.art(&format!("{name}.png"), &noise(1, 8, 8));
        }
        let atlas = adopt_art(&project, "sheets");
        assert!(names.iter().all(|name| atlas["frames"].get(name).is_some()));

        let draft = project.read("bakesheet.json");
        assert_eq!(draft.contains("\"files\""), extra > 0);
        assert_eq!(atlas["anims"]["{a,b}*[?]/\"x*/\u{2028}"]["frames"], json!(names[..2]));
    }
}

#[test]
fn art_that_is_read_only_on_request_is_drafted_unless_it_has_an_export() {
    let project = Project::new();
    project.art("hero.png", &noise(1, 8, 8));
    for (file, seed) in [("hero.bmp", 2), ("coin_0.bmp", 3), ("coin_1.bmp", 4), ("wall.tga", 5)] {
        noise(seed, 8, 8).save(project.path(&format!("source/{file}"))).unwrap();
    }
    let atlas = adopt_art(&project, "sheets");
    assert_eq!(keys(&atlas["frames"]), ["hero", "coin_0", "coin_1", "wall"]);
    assert_eq!(atlas["anims"]["coin"]["frames"], json!(["coin_0", "coin_1"]));
    assert_eq!(crop(&project.image("sheets/sheet.png"), rect(&atlas["frames"]["hero"])), noise(1, 8, 8));
}

#[test]
fn damaged_art_is_named_and_nothing_is_written() {
    let project = Project::new();
    project.write("source/a.png", "version https://git-lfs");
    project.write("source/b.png", &png(&noise(1, 8, 8))[..60]);
    project.refuses("init", &["source/a.png", "LFS", "source/b.png"]);
}

#[test]
fn mixed_sizes_get_a_layout_that_holds_them() {
    for (odd, setting) in [(16, "\"auto\""), (11, "\"tight\""), (5000, "\"max_size\"")] {
        let project = Project::new();
        for (file, width) in [("a.png", 8), ("b.png", 8), ("c.png", odd)] {
            project.art(file, &noise(1, width, 8));
        }
        assert_eq!(adopt_art(&project, "sheets")["frames"]["c"]["w"], odd);
        assert!(project.read("bakesheet.json").contains(setting));
    }
}

#[test]
fn the_sample_sheet_is_reproduced_pixel_for_pixel() {
    let project = Project::copy_of(&repo("sheets"));
    let (mut old, image) = (project.atlas(), project.image("sheet.png"));
    old.as_object_mut().unwrap().shift_remove("meta");
    project.write("sheet.json", old.to_string());
    let (warnings, new) = migrate(&project);
    assert_eq!((warnings.as_str(), new.to_string()), ("", old.to_string()));
    assert_same_image(&project.image("sheet.png"), &image, "sheet.png");
    assert!(project.read("bakesheet.json").lines().count() < 30);
}

#[test]
fn a_blob_autotile_is_recognised() {
    let autotiles = json!({"cave": {"kind": "blob47", "frames": "c255_{mask}_x"}});
    let project = Project::with_spec(json!({"frames": [], "autotiles": autotiles}));
    let old = project.pack();
    project.remove("bakesheet.json");
    let (_, new) = migrate(&project);
    assert_eq!(new["cave"], old["cave"]);
    assert!(project.read("bakesheet.json").contains(r#""kind": "blob47", "frames": "c255_{mask}_x""#));
}

#[test]
fn places_survive_another_order_and_empty_cells() {
    let old = json!({"cell": 8, "frames": {"c": at(8, 8), "a": at(0, 0), "b": at(16, 0)}, "anims": {}});
    let (warnings, new) = migrate(&with_game_sheet(&old, 24, 32));
    assert_eq!(new.to_string(), old.to_string());
    assert_contains(&warnings, &["warning[moved]", "24x32, and will be 24x16"]);
}

#[test]
fn data_that_a_spec_cannot_hold_is_named() {
    let anims = json!({"lost": {"frames": ["b"]}, "kept": {"frames": ["a"], "fps": 2, "sound": "tap"}});
    let project = with_game_sheet(&json!({"frames": {"a": at(0, 0)}, "anims": anims, "build": 7}), 8, 8);
    assert_contains(&left_alone(&project), &["lose `anims.lost`", "lose `anims.kept.sound`", "lose `build`"]);
}

#[test]
fn gaps_larger_frames_pivots_and_extensions_are_reproduced() {
    let big = json!({"x": 12, "y": 2, "w": 18, "h": 12, "pivot": [0.5, 1]});
    let old =
        json!({"cell": 8, "frames": {"a": at(2, 2), "big": big, "b.png": at(2, 12), "c.png": at(2, 22)}, "anims": {}});
    let project = with_game_sheet(&old, 32, 32);
    assert_eq!(migrate(&project), (String::new(), old));
    assert_eq!(project.atlas()["meta"]["placeholders"], json!([]));
}

#[test]
fn boxes_points_events_and_data_are_reproduced() {
    let marked = json!({
        "x": 0, "y": 0, "w": 8, "h": 8, "nine_slice": [1, 1, 1, 1],
        "boxes": {"hit": [-1, 2, 3, 4], "{a,b}": [0, 0, 1, 1]}, "points": {"hand": [9, -2]},
        "data": {"text": "{x}", "list": [1.5, null, {"nine_slice": "guides"}], "id": 9_007_199_254_740_993_u64},
    });
    let plain = json!({"x": 8, "y": 0, "w": 8, "h": 8, "data": {"a": 1, "nine_slice": "guides"}});
    let events = json!([{"step": 0, "name": "step"}, {"step": 1, "name": "step"}, {"step": 1, "name": "hit"}]);
    let anim = json!({"frames": ["a", "b"], "fps": 4, "events": events, "data": "loud"});
    let anims = json!({"go_n": anim, "go_s": anim, "go_w": {"frames": ["a", "b"], "fps": 4}});
    let old = json!({"cell": 8, "frames": {"a": marked, "b": plain}, "anims": anims});
    assert_eq!(migrate(&with_game_sheet(&old, 16, 8)), (String::new(), old));
}

#[test]
fn marks_that_a_spec_cannot_hold_are_named() {
    let frame = json!({
        "x": 0, "y": 0, "w": 8, "h": 8, "boxes": {"flat": [0, 0, 0, 1]}, "points": {"far": [0, 99999]}, "uv": [0, 0],
    });
    let anim = json!({"frames": ["a"], "events": [{"step": 1, "name": "late"}], "data": ["{kind}"]});
    let project = with_game_sheet(&json!({"frames": {"a": frame}, "anims": {"go": anim}}), 8, 8);
    assert_contains(&left_alone(&project), &["`boxes`", "`anims.go.events`", "`anims.go.data`", "1 more difference"]);
    assert_eq!(project.read_json("sheet-new.json")["frames"]["a"], at(0, 0));
}

#[test]
fn bleed_and_premultiplied_alpha_are_kept() {
    for (key, in_meta) in [("bleed", "bleed"), ("premultiply", "premultiplied")] {
        let project = Project::with_spec(json!({"frames": ["a"], "columns": 1, key: true}));
        project.pack();
        project.remove("bakesheet.json");
        assert_eq!(migrate(&project).0, "");
        assert_eq!(project.atlas()["meta"][in_meta], true);
    }
}

#[test]
fn unpack_says_that_it_leaves_companion_sheets_out() {
    let page = json!({"image": "sheet.png", "w": 8, "h": 8, "companions": {"normal": "sheet.normal.png"}});
    let old = json!({"frames": {"sheet.normal": at(0, 0)}, "meta": {"version": 1, "pages": [page]}});
    let project = with_game_sheet(&old, 8, 8);
    project.write("sheet.normal.png", png(&noise(2, 8, 8)));
    assert_contains(&project.run("unpack sheet.json --out source", 0).stderr, &["differs", "companion", "`normal`"]);
    project.refuses("unpack sheet.json --out . --force", &["sheet.normal.png"]);
}

#[test]
fn an_atlas_off_any_grid_is_packed_anew() {
    let old = json!({"frames": {"a": at(0, 0), "b": at(3, 1), "c": at(5, 2), "d": at(6, 7)}});
    let (warnings, new) = migrate(&with_game_sheet(&old, 16, 16));
    assert_contains(&warnings, &["warning[moved]", "will move"]);
    assert_eq!(keys(&new["frames"]), keys(&old["frames"]));
}

#[test]
fn what_cannot_be_adopted_is_refused() {
    let names = json!({"frames": {"../a": at(0, 0), "b": at(8, 0), "B": at(16, 0)}});
    with_game_sheet(&names, 24, 8).refuses("init --from sheet.json", &["sheet.json:", "../a"]);
    with_game_sheet(&json!({"tiles": []}), 8, 8)
        .refuses("init --from sheet.json", &["sheet.json", "not look like an atlas"]);
    Project::with_spec(json!({"frames": {"a": at(0, 0)}})).refuses("init --force --from bakesheet.json", &["both"]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_full_grid_is_reproduced(
        // Windows has no file with a `*` in its name.
        heads in prop::collection::btree_set(if cfg!(windows) { "[ab{},]{1,2}" } else { "[ab{},*]{1,2}" }, 1..4),
        sides in prop::collection::btree_set("[ab0-2]", 1..4),
        steps in prop::collection::vec(0..3usize, 1..6),
        (columns, fps) in (1..6u32, 1..3u32),
    ) {
        let mut old = json!({"cell": 8, "frames": {}, "anims": {}, "map{}": {}});
        let mut count = 0;
        for (index, name) in heads.iter().flat_map(|head| sides.iter().map(move |side| format!("{head}_{side}"))).enumerate() {
            for step in 0..3 {
                old["frames"][format!("{name}_{step}")] = at(count % columns * 8, count / columns * 8);
                count += 1;
            }
            let frames: Vec<String> = steps.iter().map(|step| format!("{name}_{step}")).collect();
            old["map{}"][&name] = json!(frames[0]);
            old["anims"][&name] = json!({"frames": frames, "fps": f64::from(fps) + 0.5});
            if index % 4 == 3 {
                old["anims"][&name]["durations"] = (1..=steps.len()).collect();
                old["anims"][&name]["loop"] = json!(false);
            }
        }
        let (warnings, new) = migrate(&with_game_sheet(&old, columns * 8, count.div_ceil(columns) * 8));
        prop_assert_eq!((warnings, new.to_string()), (String::new(), old.to_string()));
    }
}

#[test]
fn the_starter_keeps_out_of_a_folder_with_someone_elses_atlas() {
    let project = Project::new();
    project.write("sheets/sheet.json", "mine");
    project.run("init", 0);
    project.run("pack", 0);
    assert_eq!(project.read("sheets/sheet.json"), "mine");
    assert!(project.path("sheets2/sheet.json").is_file());
}
