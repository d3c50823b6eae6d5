//! Moving a game over from its old atlas: `init --from` and `pack`, checked with `diff`.

use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use crate::compare::{assert_contains, assert_same_files};
use crate::support::{Project, color, crop, files_in, items, keys, noise, placed, png, repo, solid};
use crate::unpack::ATLASES;

/// A game whose files are in `game`, with a copy in `old`. Its image, `ui.png`, is a row of frames of 8x8.
fn game(atlas: &str, frames: usize, text: impl AsRef<[u8]>) -> Project {
    let project = Project::new();
    for folder in ["game", "old"] {
        project.write(&format!("{folder}/ui.png"), png(&noise(1, 8 * frames as u32, 8)));
        project.write(&format!("{folder}/{atlas}"), &text);
    }
    project
}

/// Returns the warnings of `init`.
#[track_caller]
fn migrate(project: &Project, atlas: &str) -> String {
    let warnings = project.run(&format!("init --from game/{atlas}"), 0).stderr;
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
    for key in ["added", "removed", "changed", "pivots", "geometry", "anims", "settings", "diagnostics"] {
        assert_eq!(found[key], json!([]), "{key} of {atlas}: {}", project.read("bakesheet.json"));
    }
}

/// `init` names the cause, and `pack` writes a whole sheet of another name.
#[track_caller]
fn assert_left_alone(project: &Project, atlas: &str, cause: &str) {
    let old = files_in(&project.path("game"));
    assert_contains(&migrate(project, atlas), &["warning[differs]", cause, "-new`"]);
    let mut now = files_in(&project.path("game"));
    let own_atlas = format!("game/{}-new.json", atlas.split('.').next().unwrap());
    assert_eq!(project.read_json(&own_atlas)["meta"]["placeholders"], json!([]));
    now.retain(|file, _| old.contains_key(file));
    assert_same_files(&now, &old);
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

/// A game with one of `fixtures/atlases`. They share `page.png`, so the art that this one does not list is erased.
fn sample_game(atlas: &str) -> Project {
    let project = Project::new();
    for (file, bytes) in files_in(&repo("fixtures/atlases")) {
        if file == atlas || file.ends_with(".png") || file.starts_with("linked") && atlas.starts_with("linked") {
            project.write_each(&[&format!("game/{file}"), &format!("old/{file}")], bytes);
        }
    }
    let mut page = project.image("old/page.png");
    for (x, width) in [(0, 8), (9, 5), (15, 3), (19, 3), (23, 5)] {
        let mut erased = page.clone();
        imageops::replace(&mut erased, &RgbaImage::new(width, page.height()), x, 0);
        project.write("game/page.png", png(&erased));
        let found = project.try_run(&format!("diff old/{atlas} game/{atlas} --json")).stdout;
        if items(&serde_json::from_str::<Value>(&found).unwrap()["changed"]).is_empty() {
            page = erased;
        }
    }
    project.write("game/page.png", png(&page));
    project
}

#[test]
fn every_format_is_taken_over_or_left_alone() {
    for atlas in ATLASES {
        let project = sample_game(atlas);
        if atlas.ends_with(".plist") || atlas == "generic.xml" || atlas.starts_with("linked") {
            assert_left_alone(
                &project,
                atlas,
                if atlas.starts_with("linked") { "linked-0.json" } else { "in its format" },
            );
            let stem = atlas.split('.').next().unwrap();
            let found = project.json(&format!("diff old/{atlas} game/{stem}-new.json"), 1);
            assert!(
                ["added", "removed", "changed", "pivots"].iter().all(|key| items(&found[key]).is_empty()),
                "{found}"
            );
        } else {
            assert!(!migrate(&project, atlas).contains("differs"), "{atlas}");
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
            let project = game("ui.json", names.len(), old.to_string());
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
    let project = game("ui.atlas", 4, format!("ui.png\nfilter: Linear,Linear\n{regions}"));
    project.write("game/ui.json", "{ the skin }");
    assert_eq!(migrate(&project, "ui.atlas"), "");
    assert_taken_over(&project, "ui.atlas");
    let kept = ["filter: Linear, Linear", "split: 1, 2, 3, 4", "pad: 2, 1, -1, -1", "split: 4, 4, 0, 0", "index: 1"];
    assert_contains(&project.read("game/ui.atlas"), &kept);
    assert_eq!(project.read("game/ui.json"), "{ the skin }");
    assert_eq!(crop(&project.image("source/button.9.png"), [1, 1, 8, 8]), crop(&noise(1, 96, 8), [0, 0, 8, 8]));
}

#[test]
fn a_libgdx_region_keeps_its_clear_margin() {
    let project = sample_game("gdx-old.atlas");
    assert_eq!(migrate(&project, "gdx-old.atlas"), "");
    let plain = project.read("game/gdx-old.atlas").split("walk").next().unwrap().to_owned();
    assert_contains(&plain, &["size: 8, 9\n  orig: 8, 9\n"]);
}

#[test]
fn a_libgdx_atlas_keeps_its_lines_and_its_indexes() {
    let region = |name: &str, x: u32, index: i32| {
        format!("{name}\n  rotate: false\n  xy: {x}, 0\n  size: 8, 8\n  orig: 8, 8\n  offset: 0, 0\n  index: {index}\n")
    };
    let regions = [region("run", 0, 3), region("tile_1", 8, -1), region("run", 16, 1)].concat();
    let old = format!("ui.png\nformat: RGBA4444\nfilter: MipMap, Linear\nrepeat: x\n{regions}");
    let project = game("ui.atlas", 3, &old);
    assert_eq!(migrate(&project, "ui.atlas"), "");
    let without_places =
        |text: &str| Vec::from_iter(text.lines().filter(|line| !line.contains("xy")).map(str::to_owned));
    assert_eq!(without_places(&project.read("game/ui.atlas")), without_places(&old));
    assert_eq!(project.read_json("game/ui.json")["anims"]["run"]["frames"], json!(["run_1", "run_3"]));
}

#[test]
fn a_libgdx_pad_that_only_repeats_its_split_keeps_its_line() {
    let marks = "  split: 2, 2, 3, 3\n  pad: 2, 2, 3, 3\n  orig: 8, 8\n";
    let old = format!("ui.png\nbox\n  rotate: false\n  xy: 0, 0\n  size: 8, 8\n{marks}  offset: 0, 0\n  index: -1\n");
    let project = game("ui.atlas", 1, old);
    assert_eq!(migrate(&project, "ui.atlas"), "");
    assert_contains(&project.read("game/ui.atlas"), &[marks]);
}

#[test]
fn our_own_pages_stay_apart() {
    let project = Project::with_spec(json!({"out": "game", "cell": 8, "columns": 2, "max_size": 16}));
    for seed in 0..6 {
        project.art(&format!("{seed}.png"), &noise(seed, 8, 8));
    }
    project.run("pack", 0);
    let old = project.read_json("game/sheet.json");
    assert_eq!(items(&old["meta"]["pages"]).len(), 2);
    project.remove("bakesheet.json");
    assert_eq!(migrate(&project, "sheet.json"), "");
    assert_eq!(project.read_json("game/sheet.json"), old);
}

#[test]
fn frames_in_a_folder_that_starts_with_a_dot_are_kept() {
    let project = game("ui.json", 2, hash(&["ammo/.22lr/a.png", "b.png"], json!({})).to_string());
    assert_eq!(migrate(&project, "ui.json"), "");
    assert_taken_over(&project, "ui.json");
}

#[test]
fn an_animated_image_is_left_alone() {
    let project = Project::new();
    project.write("game/ui.png", std::fs::read(repo("pixels/fixtures/blink.png")).unwrap());
    let (w, h) = project.image("game/ui.png").dimensions();
    project.write("game/ui.json", json!({"frames": {"a": {"frame": {"x": 0, "y": 0, "w": w, "h": h}}}}).to_string());
    assert_left_alone(&project, "ui.json", "game/ui.png would no longer be animated");
}

#[test]
fn several_pages_may_become_one() {
    let project =
        game("ui.atlas", 1, "ui.png\nsize: 8,8\nb\nbounds: 0,0,8,8\n\nui2.png\nsize: 8,8\na\nbounds: 0,0,8,8\n");
    project.write_each(&["game/ui2.png", "old/ui2.png"], png(&noise(2, 8, 8)));
    assert_contains(&migrate(&project, "ui.atlas"), &["warning[moved]", "game/ui2.png"]);
    assert_taken_over(&project, "ui.atlas");
}

#[test]
fn pixi_keeps_its_animations_anchors_and_borders() {
    let mut old = hash(&["a_1.png", "a_2.png", "box.png", "dot.png"], json!({}));
    old["frames"]["a_1.png"]["anchor"] = json!({"x": 0.5, "y": 1.0});
    old["frames"]["box.png"]["anchor"] = json!({"x": 0.5, "y": 0.5});
    old["frames"]["box.png"]["borders"] = json!({"left": 1, "top": 2, "right": 3, "bottom": 4});
    old["animations"] = json!({"a": ["a_2.png", "a_1.png", "a_2.png"]});
    let project = game("hud.json", 4, old.to_string());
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
        let project = game("ui.json", 3, old.to_string());
        assert_eq!(migrate(&project, "ui.json"), "");
        let new = project.read_json("game/ui.json");
        assert_eq!(keys(&new["frames"]), names);
        assert!(["frameTags", "slices"].iter().all(|key| new["meta"][key] == old["meta"][key]), "{new}");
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
    let project = game("ui.json", 3, old.to_string());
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
fn a_tag_plays_as_often_as_its_repeat_says() {
    let mut old = hash(&["a", "b", "c"], json!({"duration": 100}));
    let tag = |name: &str, direction: &str, repeat: &str| json!({"name": name, "from": 0, "to": 2, "direction": direction, "repeat": repeat});
    old["meta"]["frameTags"] =
        json!([tag("once", "pingpong", "1"), tag("back", "pingpong", "2"), tag("once", "reverse", "2")]);
    let project = game("ui.json", 3, old.to_string());
    assert_eq!(migrate(&project, "ui.json"), "");
    assert_eq!(project.read_json("game/ui.json")["meta"]["frameTags"], old["meta"]["frameTags"]);
    let anims = &project.read_json("game/ui.bakesheet.json")["anims"];
    let played =
        |name: &str| items(&anims[name]["frames"]).iter().map(|step| step.as_str().unwrap()).collect::<String>();
    assert_eq!(["once", "back", "once_2"].map(played), ["abc", "abcba", "cbacba"]);

    // No tag plays a, b, c, b and then stops.
    let anims = json!({"swing": {"frames": "*", "direction": "pingpong", "loop": false}});
    let spec = |steps| json!({"frames": "{a,b,c}", "anims": anims, "exports": [{"format": "aseprite", "array": true, "steps": steps}]});
    let project = Project::with_spec(spec(true));
    project.pack();
    let tags = json!([{"name": "swing", "from": 3, "to": 6, "direction": "forward", "repeat": "1"}]);
    assert_eq!(project.read_json("sheet.aseprite.json")["meta"]["frameTags"], tags);
    project.spec(spec(false));
    project.refuses("pack", &["no tag can play `swing`"]);
}

#[test]
fn keys_that_only_the_old_file_has_are_kept() {
    let mut old = hash(&["b", "a"], json!({"duration": 70}));
    old["frames"]["a"]["duration"] = json!(300);
    old["frames"]["a"]["pivot"] = json!({"x": 2, "y": 0});
    old["meta"]["layers"] = json!([{"name": "body.png", "cels": [{"frame": 1, "data": "step"}]}]);
    old["meta"]["scale"] = json!("0.5");
    old["meta"]["image"] = json!("art/ui.png");
    let project = game("ui.json", 2, old.to_string());
    assert_eq!(migrate(&project, "ui.json"), "");
    let new = project.read_json("game/ui.json");
    assert_eq!(keys(&new["meta"]), ["app", "version", "image", "size", "scale", "layers"]);
    assert!(["layers", "scale", "image"].iter().all(|key| new["meta"][key] == old["meta"][key]), "{new}");
    assert_eq!(["b", "a"].map(|name| &new["frames"][name]["duration"]), [70, 300]);
    assert_eq!(new["frames"]["a"]["pivot"], old["frames"]["a"]["pivot"]);

    project.art("0.png", &noise(1, 3, 5));
    project.run("pack", 0);
    assert_eq!(keys(&project.read_json("game/ui.json")["frames"]), ["b", "a", "0"]);
}

#[test]
fn keys_that_an_export_cannot_write_are_refused() {
    for (format, keys, cause) in [
        ("pixi", json!({"frames": {"hreo": {"k": 1}}}), "did you mean `hero`"),
        ("aseprite", json!({"tags": {"run": {"k": 1}}}), "`run`"),
        ("texturepacker", json!({"file": {"frames": 1}}), "`frames` itself"),
        ("sparrow", json!({"page": {"a b": 1}}), "`a b`"),
        ("libgdx", json!({"frames": {"*": {"k": "two\nlines"}}}), "`k`"),
        ("libgdx", json!({"file": {}}), "`file`"),
    ] {
        let project = Project::with_spec(json!({"frames": ["hero"], "exports": [{"format": format, "keys": keys}]}));
        project.refuses("pack", &[cause]);
    }
}

#[test]
fn what_differs_is_named_and_the_old_files_are_left_alone() {
    let mut marked = hash(&["a", "b"], json!({}));
    marked["frames"]["b"]["uv"] = json!([0.5, 0]);
    let sparrow =
        |more: &str| format!(r#"<TextureAtlas><SubTexture name="a" width="16" height="8" {more}/></TextureAtlas>"#);
    for (text, cause) in [
        (hash(&["a"], json!({})).to_string(), "in no frame: 64 pixels, from 8,0"),
        (hash(&["a", "A"], json!({})).to_string(), "lose `A`, and gain `A_2`"),
        (hash(&["a.png", "a"], json!({})).to_string(), "gain `a_2`"),
        (hash(&["a\\b", "c"], json!({})).to_string(), "gain `a/b`"),
        (marked.to_string(), "`b` would lose `uv`"),
        (sparrow(r#"flipX="true""#), "lose `flipX`"),
        (sparrow(r#"frameX="1" frameWidth="16" frameHeight="8""#), "`a` would grow"),
        (sparrow("/><Sound"), "<Sound>"),
        ("ui.png\na\nsize: 16,8\nxy: 0,0\n".to_owned(), "lines in another order"),
    ] {
        assert_left_alone(&game("ui.txt", 2, &text), "ui.txt", cause);
    }
}

#[test]
fn an_image_that_cannot_keep_its_name_is_left_alone() {
    let frame = cell(0, json!({"filename": "a"}));
    let project = Project::new();
    project.write("game/ui=2.png", png(&noise(1, 8, 8)));
    project.write("game/ui.json", json!({"textures": [{"image": "ui=2.png", "frames": [frame]}]}).to_string());
    assert_left_alone(&project, "ui.json", "cannot be game/ui=2.png");
}

#[test]
fn frames_that_take_their_pivot_from_the_first_in_starling_still_do() {
    let entry =
        |at: usize, more| format!(r#"<SubTexture name="run{at}" x="{}" y="0" width="8" height="8"{more}/>"#, 8 * at);
    let entries = entry(0, r#" pivotX="4" pivotY="8""#) + &entry(1, "");
    let project = game("ui.xml", 2, format!(r#"<TextureAtlas imagePath="ui.png">{entries}</TextureAtlas>"#));
    assert_eq!(migrate(&project, "ui.xml"), "");
    assert_taken_over(&project, "ui.xml");
    assert_eq!(project.read("game/ui.xml").matches("pivotX").count(), 1);
}

#[test]
fn an_image_keeps_any_name_that_a_sheet_may_have() {
    let project = Project::new();
    let atlas = json!({"frames": {"a": cell(0, json!({}))}, "meta": {"image": "ui@2x.png"}});
    for folder in ["game", "old"] {
        project.write(&format!("{folder}/ui@2x.png"), png(&noise(1, 8, 8)));
        project.write(&format!("{folder}/ui@2x.json"), atlas.to_string());
    }
    assert_eq!(migrate(&project, "ui@2x.json"), "");
    assert_taken_over(&project, "ui@2x.json");
}

#[test]
fn frames_do_not_move_under_another_file_that_uses_their_image() {
    let scattered = json!({"frames": {"a": {"frame": {"x": 9, "y": 1, "w": 3, "h": 5}}, "b": cell(0, json!({}))}});
    let mut image = placed(&noise(1, 8, 8), [16, 8], [0, 0]);
    imageops::replace(&mut image, &noise(2, 3, 5), 9, 1);
    for (file, bytes) in [
        ("more.atlas", b"ui.png\nc\nbounds: 0,0,4,4\n".to_vec()),
        ("level.tsx", br#"<tileset><image source="ui.png"/></tileset>"#.to_vec()),
        ("ui_n.png", png(&noise(3, 16, 8))),
        ("ui.red.png", png(&imageops::flip_horizontal(&noise(3, 16, 8)))),
    ] {
        let project = game("ui.json", 2, scattered.to_string());
        // With one colour, no other image can pass for a recolour.
        let plain =
            RgbaImage::from_fn(16, 8, |x, y| if image[(x, y)][3] > 0 { color(0x6a6a6a) } else { image[(x, y)] });
        project.write("game/ui.png", png(&plain));
        project.write(&format!("game/{file}"), bytes);
        assert_left_alone(&project, "ui.json", &format!("game/{file} would still go by their old places"));
    }

    // On a grid they can stay where they are.
    let project = game("ui.json", 2, hash(&["b", "a"], json!({})).to_string());
    project.write("game/more.atlas", "ui.png\nc\nbounds: 0,0,4,4\n");
    assert_eq!(migrate(&project, "ui.json"), "");
    assert_eq!(project.image("game/ui.png"), noise(1, 16, 8));
}

#[test]
fn extrusion_bleed_and_premultiplied_alpha_are_kept() {
    for (key, value) in [("extrude", json!(2)), ("bleed", json!(true)), ("premultiply", json!(true))] {
        let project = Project::with_spec(
            json!({"out": "game", "layout": "tight", "padding": 1, key: value, "exports": "libgdx"}),
        );
        project.art("a.png", &noise(1, 5, 7));
        project.art("b.png", &RgbaImage::from_pixel(4, 3, image::Rgba([201, 99, 50, 77])));
        project.pack_to_game_and_forget();
        project.remove("game/sheet.json");
        assert_eq!(migrate(&project, "sheet.atlas"), "", "{key}");
        assert_contains(&project.read("bakesheet.json"), &[&format!("\"{key}\": {value}")]);
    }
}

impl Project {
    /// Leaves only the outputs.
    fn pack_to_game_and_forget(&self) {
        self.run("pack", 0);
        for file in self.files().keys().filter(|file| !file.starts_with("game/")) {
            self.remove(file);
        }
    }
}

fn sheet_with_teams() -> Project {
    let frames = json!(["a", "a_normal", {"name": "rock", "team": false}]);
    let companions = json!({"normal": {"suffix": "_n"}, "glow": {"suffix": "_g"}});
    let project =
        Project::with_two_teams(json!({"out": "game", "frames": frames, "companions": companions, "exports": "pixi"}));
    project.art_each(&["a.png", "rock.png"], &solid(0x6a6a6a));
    project.art_each(&["a_normal.png", "a_n.png", "rock_g.png"], &noise(1, 16, 16));
    project.pack_to_game_and_forget();
    project
}

#[test]
fn our_own_sheet_keeps_its_teams_companions_and_exports() {
    let project = sheet_with_teams();
    let old = files_in(&project.path("game"));
    assert_eq!(migrate(&project, "sheet.json"), "");
    assert_same_files(&files_in(&project.path("game")), &old);
    assert_eq!(keys(&project.read_json("palette.json")["teams"]), ["red", "blue"]);

    let project = Project::with_spec(json!({"out": "game", "frames": ["a"], "indexed": true}));
    project.pack_to_game_and_forget();
    assert_eq!(migrate(&project, "sheet.json"), "");
    assert_eq!(project.read_json("game/sheet.json")["meta"]["indexed"], true);
}

#[test]
fn a_teams_own_atlas_is_taken_over_with_it() {
    let project = game("ui.json", 2, hash(&["b", "a"], json!({})).to_string());
    let mut red = project.image("game/ui.png");
    red.pixels_mut().for_each(|pixel| pixel.0.swap(0, 2));
    let mut of_red = hash(&["b", "a"], json!({}));
    of_red["meta"]["image"] = json!("ui.red.png");
    project.write_each(&["game/ui.red.png", "old/ui.red.png"], png(&red));
    project.write_each(&["game/ui.red.json", "old/ui.red.json"], of_red.to_string());
    assert_eq!(migrate(&project, "ui.json"), "");
    assert_taken_over(&project, "ui.red.json");
}

#[test]
fn the_art_may_be_in_the_specs_own_folder() {
    let project = game("ui.json", 1, hash(&["a"], json!({})).to_string());
    std::fs::remove_dir_all(project.path("old")).unwrap();
    project.write("art/a.png", png(&project.image("game/ui.png")));
    assert_eq!(migrate(&project, "ui.json --source ."), "");
    assert_eq!(project.read_json("game/ui.bakesheet.json")["meta"]["placeholders"], json!([]));
    assert!(!project.path("source").exists());
}

#[test]
fn a_team_that_is_no_exact_recolour_stays() {
    let project = sheet_with_teams();
    let mut red = project.image("game/sheet.red.png");
    red.put_pixel(1, 1, color(0xffffff));
    project.write("game/sheet.red.png", png(&red));
    assert_left_alone(&project, "sheet.json", "`pages`");
    assert_eq!(keys(&project.read_json("palette.json")["teams"]), ["blue"]);
}

#[test]
fn init_replaces_no_art_and_unpack_finds_its_frames_right() {
    let project = game("ui.json", 2, hash(&["a", "b"], json!({})).to_string());
    assert_eq!(
        project.json("init --from game/ui.json", 0)["written"],
        json!(["bakesheet.json", "source/a.png", "source/b.png"])
    );
    project.run("unpack game/ui.json --out source", 0);

    project.art("a.png", &noise(9, 8, 8));
    project.refuses("pack", &["game/ui.json", "game/ui.png", "`a` would have other pixels", "--force"]);
    assert_contains(&project.run("init --force --from game/ui.json", 0).stderr, &["`a` would have other pixels"]);
    assert_eq!(project.image("source/a.png"), noise(9, 8, 8));
}

#[test]
fn art_that_is_there_gets_the_atlass_names() {
    let names = ["a.png", "b.png", "c.png", "blink 0.ase", "blink 1.ase", "old name"];
    let art = |column: u32| crop(&noise(1, 48, 8), [8 * column, 0, 8, 8]);
    let with_art = || {
        let project = game("ui.json", 6, hash(&names, json!({})).to_string());
        for (file, column) in [("units/a", 0), ("units/b", 1), ("items/c", 2), ("renamed", 5)] {
            project.write(&format!("raw/{file}.png"), png(&art(column)));
        }
        let mut file = Vec::new();
        let mut encoder = ::png::Encoder::new(&mut file, 8, 8);
        encoder.set_color(::png::ColorType::Rgba);
        encoder.set_animated(2, 0).unwrap();
        let mut writer = encoder.write_header().unwrap();
        for column in [3, 4] {
            writer.write_image_data(&art(column)).unwrap();
        }
        writer.finish().unwrap();
        project.write("raw/blink.png", file);
        project
    };
    let project = with_art();
    let answer = project.json("init --from game/ui.json --source raw", 0);
    assert_eq!((&answer["written"], &answer["diagnostics"]), (&json!(["bakesheet.json"]), &json!([])));
    assert_contains(&project.read("bakesheet.json"), &[r#"{ "files": "units/{**x}.png", "name": "{**x}.png" }"#]);
    project.run("pack", 0);
    assert_taken_over(&project, "ui.json");

    let project = with_art();
    project.remove("raw/items/c.png");
    project.write("raw/units/b.png", png(&noise(7, 8, 8)));
    let warnings = project.run("init --from game/ui.json --source raw", 0).stderr;
    assert_contains(&warnings, &["no file for `c.png`", "other pixels for `b.png` (raw/units/b.png)", "`ui-new`"]);
    project.run("pack", 0);
    assert_eq!(project.image("game/ui.png"), noise(1, 48, 8));
}

#[test]
fn diff_sees_a_filter_change_between_libgdxs_two_forms() {
    let project = game("ui.atlas", 1, "ui.png\nfilter: Nearest,Nearest\na\n  xy: 0, 0\n  size: 8, 8\n");
    project.write("game/ui.atlas", "ui.png\na\nbounds:0,0,8,8\n");
    project.run("diff old/ui.atlas game/ui.atlas", 0);
    project.write("game/ui.atlas", "ui.png\nfilter:Linear,Linear\na\nbounds:0,0,8,8\n");
    assert_eq!(project.json("diff old/ui.atlas game/ui.atlas", 1)["settings"], json!(["filter"]));
}

#[test]
fn diff_sees_every_key_and_the_order() {
    let project = game("a.atlas", 2, "ui.png\nfilter: Nearest,Nearest\na\nbounds: 0,0,8,8\nb\nbounds: 8,0,8,8\n");
    project.write("game/a.atlas", "ui.png\nfilter: Linear,Linear\nb\nbounds: 8,0,8,8\nhp: 3\na\nbounds: 0,0,8,8\n");
    assert_eq!(project.json("diff old/a.atlas game/a.atlas", 1)["settings"], json!(["filter", "b: hp", "frames"]));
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
