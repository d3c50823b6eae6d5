//! Moving a game over from another tool's atlas: `init --from`, `unpack`, `pack`, and `diff` as the proof.

use serde_json::{Value, json};

use crate::compare::assert_contains;
use crate::support::{Project, crop, files_in, items, keys, noise, png, repo};
use crate::unpack::ATLASES;

/// A game whose files are in `game`, with a copy in `old`. Its image is `ui.png`.
fn game(atlas: &str, text: impl AsRef<[u8]>) -> Project {
    let project = Project::new();
    for folder in ["game", "old"] {
        project.write(&format!("{folder}/ui.png"), png(&noise(1, 96, 8)));
        project.write(&format!("{folder}/{atlas}"), &text);
    }
    project
}

/// Returns the warnings of `init`.
#[track_caller]
fn migrate(project: &Project, atlas: &str) -> String {
    let warnings = project.run(&format!("init --from game/{atlas}"), 0).stderr;
    project.run(&format!("unpack game/{atlas} --out source"), 0);
    let packed = project.try_run("pack");
    assert_eq!(packed.code, 0, "{}{}", packed.stderr, project.read("bakesheet.json"));
    project.run("check", 0);
    warnings
}

/// The atlas was replaced, and only the places of its frames differ.
#[track_caller]
fn assert_taken_over(project: &Project, atlas: &str) {
    let [old, new] = ["old", "game"].map(|folder| std::fs::read(project.path(&format!("{folder}/{atlas}"))).unwrap());
    assert_ne!(old, new, "{atlas}");
    let found: Value =
        serde_json::from_str(&project.try_run(&format!("diff old/{atlas} game/{atlas} --json")).stdout).unwrap();
    for key in ["added", "removed", "changed", "pivots", "anims", "diagnostics"] {
        assert_eq!(found[key], json!([]), "{key} of {atlas}: {}", project.read("bakesheet.json"));
    }
}

/// The frame in this column of `ui.png`, with further keys.
fn cell(column: usize, more: Value) -> Value {
    let mut frame = json!({"frame": {"x": column * 8, "y": 0, "w": 8, "h": 8}});
    frame.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    frame
}

fn hash(names: &[&str], more: Value) -> Value {
    let frames = names.iter().enumerate().map(|(column, name)| (name.to_string(), cell(column, more.clone())));
    json!({"frames": Value::Object(frames.collect()), "meta": {"image": "ui.png"}})
}

#[test]
fn every_format_is_taken_over_or_left_alone() {
    for atlas in ATLASES {
        let project = Project::new();
        let samples = files_in(&repo("fixtures/atlases"));
        for (file, bytes) in &samples {
            project.write_each(&[&format!("game/{file}"), &format!("old/{file}")], bytes);
        }
        let warnings = migrate(&project, atlas);
        if atlas.ends_with(".plist") || atlas == "generic.xml" {
            assert_contains(&warnings, &["warning[differs]", "no export can keep the format", "-new"]);
            let now = files_in(&project.path("game"));
            assert!(samples.iter().all(|(file, bytes)| now[file] == *bytes), "{atlas}");
            let stem = atlas.split('.').next().unwrap();
            let found = project.json(&format!("diff old/{atlas} game/{stem}-new.json"), 1);
            assert!(
                ["added", "removed", "changed", "pivots"].iter().all(|key| items(&found[key]).is_empty()),
                "{found}"
            );
        } else {
            assert_taken_over(&project, atlas);
        }
    }
}

#[test]
fn diff_sees_a_repaint_in_a_rotated_frame() {
    let (old, new) = (Project::copy_of(&repo("fixtures/atlases")), Project::copy_of(&repo("fixtures/atlases")));
    let mut page = new.image("page.png");
    page.put_pixel(16, 2, image::Rgba([1, 2, 3, 255]));
    new.write("page.png", png(&page));
    for file in ["hash.json", "page.png"] {
        old.write(&format!("new/{file}"), std::fs::read(new.path(file)).unwrap());
    }
    assert_eq!(
        old.json("diff cocos-3.plist new/hash.json", 1)["changed"],
        json!([{"name": "walk/step_1.png", "pixels": 1}])
    );
}

#[test]
fn a_spritemap_is_unpacked_in_every_encoding() {
    let project = Project::copy_of(&repo("fixtures/atlases"));
    let text = format!("\u{feff}{}", project.read("spritemap.json"));
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        project.write("spritemap.json", bytes);
        project.run("unpack spritemap.json --out out --force", 0);
        let patch = crop(&project.image("whole.png"), [1, 4, 5, 3]);
        assert_eq!([project.image("out/0000.png"), project.image("out/0001.png")], [patch.clone(), patch]);
    }
}

#[test]
fn odd_names_are_kept_exactly_and_in_order() {
    let odd = ["z.png", "a b/{c,d}.png", "x.png", "x.jpg", "plain", "{0..2}", "walk.9", "é[1].gif", "b.9.png"];
    let borders = json!({"scale9Borders": {"x": 1, "y": 2, "w": 3, "h": 4}, "pivot": {"x": 0.25, "y": 1}});
    for (names, more) in
        [(&odd[..], json!({})), (&odd[..], borders.clone()), (&odd[..3], borders), (&odd[4..7], json!({}))]
    {
        for is_array in [false, true] {
            let mut old = hash(names, more.clone());
            if is_array {
                let frames = old["frames"].as_object().unwrap().clone().into_iter().map(|(name, mut frame)| {
                    frame["filename"] = name.into();
                    frame
                });
                old["frames"] = frames.collect();
            }
            let project = game("ui.json", old.to_string());
            assert_eq!(migrate(&project, "ui.json"), "");
            assert_taken_over(&project, "ui.json");
            let new = project.read_json("game/ui.json");
            if is_array {
                assert_eq!(items(&new["frames"]).iter().map(|frame| &frame["filename"]).collect::<Vec<_>>(), names);
                assert!(items(&new["frames"]).iter().all(|frame| frame["scale9Borders"] == more["scale9Borders"]));
            }
        }
    }
}

#[test]
fn a_libgdx_skin_keeps_its_patches_indexes_and_filter() {
    let regions = "button\nbounds: 0,0,8,8\nsplit: 1,2,3,4\npad: 2,1,-1,-1\nbar\nbounds: 8,0,8,8\nsplit: 4,4,0,0\n\
                   run\nbounds: 24,0,8,8\nindex: 1\nrun\nbounds: 16,0,8,8\nindex: 0\n";
    let project = game("ui.atlas", format!("ui.png\nfilter: Linear,Linear\n{regions}"));
    project.write("game/ui.json", "{ the skin }");
    assert_eq!(migrate(&project, "ui.atlas"), "");
    assert_taken_over(&project, "ui.atlas");
    let kept = ["filter: Linear, Linear", "split: 1, 2, 3, 4", "pad: 2, 1, -1, -1", "split: 4, 4, 0, 0", "index: 1"];
    assert_contains(&project.read("game/ui.atlas"), &kept);
    assert_eq!(project.read("game/ui.json"), "{ the skin }");
    assert_eq!(crop(&project.image("source/button.9.png"), [1, 1, 8, 8]), crop(&noise(1, 96, 8), [0, 0, 8, 8]));
}

#[test]
fn a_libgdx_region_that_will_be_trimmed_is_named() {
    let project = Project::new();
    project.write("page.png", std::fs::read(repo("fixtures/atlases/page.png")).unwrap());
    project.write("a.atlas", std::fs::read(repo("fixtures/atlases/gdx-old.atlas")).unwrap());
    assert_contains(&project.run("init --from a.atlas", 0).stderr, &["`plain` will be trimmed"]);
}

#[test]
fn pixi_keeps_its_animations_anchors_and_borders() {
    let mut old = hash(&["a_1.png", "a_2.png", "box.png", "dot.png"], json!({}));
    old["frames"]["a_1.png"]["anchor"] = json!({"x": 0.5, "y": 1.0});
    old["frames"]["box.png"]["anchor"] = json!({"x": 0.5, "y": 0.5});
    old["frames"]["box.png"]["borders"] = json!({"left": 1, "top": 2, "right": 3, "bottom": 4});
    old["animations"] = json!({"a": ["a_2.png", "a_1.png", "a_2.png"]});
    let project = game("hud.json", old.to_string());
    assert_eq!(migrate(&project, "hud.json"), "");
    assert_taken_over(&project, "hud.json");
    let new = project.read_json("game/hud.json");
    assert_eq!((&new["animations"], &new["meta"]["image"]), (&old["animations"], &old["meta"]["image"]));
    assert_eq!(new["frames"]["box.png"]["borders"], old["frames"]["box.png"]["borders"]);
}

#[test]
fn aseprite_keeps_its_tags_timing_and_slices() {
    for names in [["ui 0.ase", "ui 1.ase", "ui 2.ase"], ["0", "1", "2"]] {
        let mut old = hash(&names, json!({"duration": 70}));
        old["frames"][names[1]]["duration"] = json!(200);
        old["meta"]["frameTags"] = json!([{"name": "swing", "from": 0, "to": 2, "direction": "pingpong"}]);
        let (bounds, center) = (json!({"x": 0, "y": 0, "w": 8, "h": 8}), json!({"x": 1, "y": 2, "w": 3, "h": 4}));
        let key = json!({"frame": 1, "bounds": bounds, "center": center, "pivot": {"x": 2, "y": 8}});
        old["meta"]["slices"] = json!([{"name": "panel", "keys": [key]}]);
        let project = game("ui.json", old.to_string());
        assert_contains(&migrate(&project, "ui.json"), &["`panel` will have another name"]);
        assert_taken_over(&project, "ui.json");
        let ours = project.read_json("game/ui.bakesheet.json");
        assert_eq!(ours["anims"]["swing"]["durations"], json!([70, 200, 70, 200]));
        assert_eq!(keys(&ours["frames"]), names);
        assert_eq!(names.map(|name| ours["frames"][name]["nine_slice"] == json!([1, 2, 4, 2])), [false, true, true]);
    }
}

#[test]
fn an_aseprite_array_keeps_its_positions_and_directions() {
    let names = ["b", "a", "c"];
    let mut old = hash(&names, json!({"duration": 70}));
    let mut frames = names.map(|name| old["frames"][name].clone());
    for (frame, name) in frames.iter_mut().zip(names) {
        frame["filename"] = json!(name);
    }
    old["frames"] = json!(frames);
    old["meta"]["frameTags"] = json!([
        {"name": "swing", "from": 0, "to": 2, "direction": "pingpong"},
        {"name": "back", "from": 1, "to": 2, "direction": "reverse"},
    ]);
    let project = game("ui.json", old.to_string());
    migrate(&project, "ui.json");
    assert_taken_over(&project, "ui.json");
    let new = project.read_json("game/ui.json");
    assert_eq!(new["meta"]["frameTags"], old["meta"]["frameTags"]);
    assert_eq!([0, 1, 2].map(|at| new["frames"][at]["filename"].clone()), names.map(|name| json!(name)));

    let anims = json!({"skip": {"frames": ["a", "c"]}, "run": {"frames": "*"}, "fast": {"frames": "*", "fps": 20}});
    let project = Project::with_spec(
        json!({"frames": "{a,b,c}", "anims": anims, "exports": [{"format": "aseprite", "array": true}]}),
    );
    project.pack();
    let new = project.read_json("sheet.aseprite.json");
    assert_eq!(json!([0, 1, 2].map(|tag| &new["meta"]["frameTags"][tag]["from"])), json!([3, 0, 5]));
    assert_eq!(json!([0, 4, 7].map(|at| &new["frames"][at]["duration"])), json!([125, 125, 50]));
}

#[test]
fn what_no_export_can_keep_leaves_the_old_files_alone() {
    let mut scaled = hash(&["a"], json!({}));
    scaled["meta"]["scale"] = json!("2");
    for (text, cause) in [
        ("ui.png\nrun\nbounds: 0,0,8,8\nindex: 1\n".to_owned(), "do not count from 0"),
        ("ui.png\npma: true\na\nbounds: 0,0,8,8\n".to_owned(), "premultiplied"),
        ("ui.png\nA\nbounds: 0,0,8,8\nsplit: 1,1,1,1\na\nbounds: 8,0,8,8\n".to_owned(), "becomes `a_2`"),
        (scaled.to_string(), "`scale`"),
        (hash(&["a", "A"], json!({})).to_string(), "becomes `A_2`"),
        (hash(&["a.png", "a"], json!({})).to_string(), "becomes `a_2`"),
        (hash(&["a\\b"], json!({})).to_string(), "becomes `a/b`"),
        (hash(&["a"], json!({"hitbox": 1})).to_string(), "`hitbox`"),
        (hash(&["a"], json!({"pivot": {"x": 2, "y": 0}})).to_string(), "pivot outside"),
    ] {
        let project = game("ui.txt", &text);
        assert_contains(&migrate(&project, "ui.txt"), &["warning[differs]", cause, "`ui-new`"]);
        assert_eq!((project.read("game/ui.txt"), project.image("game/ui.png")), (text, noise(1, 96, 8)));
        assert_eq!(project.read_json("game/ui-new.json")["meta"]["placeholders"], json!([]));
    }
}

#[test]
fn our_own_nine_slices_survive_and_a_variant_can_be_unpacked() {
    let frames = json!([{"name": "a", "nine_slice": [1, 2, 3, 4], "team": true}, {"name": "b", "nine_slice": 8}]);
    let project = Project::with_two_teams(json!({"frames": frames}));
    let old = project.pack();
    project.run("unpack sheet.json --variant red --out red", 0);
    assert_eq!(crop(&project.image("red/a.9.png"), [1, 1, 16, 16]), project.frame("a", Some("red")));
    assert_ne!(project.frame("a", Some("red")), project.frame("a", None));
    project.refuses("unpack sheet.json --variant rde --out other", &["`rde`", "red"]);

    project.run("init --force --from sheet.json", 0);
    assert_eq!(project.codes("unpack sheet.json --out source", 0), ["differs"]);
    let new = project.pack();
    assert_eq!((&new["frames"], &new["meta"]["placeholders"]), (&old["frames"], &json!([])));
}
