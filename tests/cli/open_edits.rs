//! What an edit on the page writes: the smallest change that a person would type.

use serde_json::{Value, json};

use crate::compare::{assert_contains, assert_same_files};
use crate::open_guards::assert_refused;
use crate::opened::{Opened, anim, mark, team, upload};
use crate::support::{Project, color, crop, keys, noise, png, repo};

const HERO: [&str; 3] = ["hero_0", "hero_1", "hero_2"];

fn cut(file: &str, side: u32) -> Value {
    let grid = json!({"size": [side, side], "margin": 0, "spacing": 0, "skip_blank": false});
    json!({"edit": {"image": {"file": file, "is_upload": false, "cut": {"grid": grid}}}})
}

/// The text of `file` after the actions, which starts as `before`.
#[track_caller]
fn edited(file: &str, before: &str, actions: &[Value]) -> String {
    let project = Project::with_spec(json!({"frames": ["hero_{0..2}"]}));
    project.write(file, before);
    let opened = Opened::start(&project);
    for action in actions {
        opened.saves(None, action.clone(), b"");
    }
    project.read(file)
}

#[test]
fn marks_go_into_the_key_that_a_person_would_use() {
    let spec =
        |overrides: &str| format!("{{\n  \"frames\": [\"hero_{{0..2}}\"],\n  \"overrides\": {{\n{overrides}\n  }}\n}}");
    let feet = |frames: &[&str]| mark(frames, "pivot", "", json!([0.5, 1]));
    let hit = |frames: &[&str], area| mark(frames, "boxes", "hit", area);
    for (before, actions, after) in [
        (r#"    "hero_*": { "pivot": [0, 0] }"#, vec![feet(&HERO)], r#"    "hero_*": { "pivot": [0.5, 1] }"#),
        (
            r#"    "hero_1": { "pivot": [0, 0], "team": true }"#,
            vec![feet(&HERO), hit(&["hero_1"], json!([1, 2, 3, 4]))],
            r#"    "hero_{0..2}": { "pivot": [0.5, 1] },
    "hero_1": { "team": true, "boxes": { "hit": [1, 2, 3, 4] } }"#,
        ),
        (
            r#"    "hero_*": { "boxes": { "hit": [1, 1, 1, 1] } }"#,
            vec![feet(&["hero_0"]), mark(&["hero_0"], "pivot", "", json!(null)), hit(&["hero_2"], json!(null))],
            r#"    "hero_*": { "boxes": { "hit": [1, 1, 1, 1] } },
    "hero_2": { "boxes": { "hit": null } }"#,
        ),
        (
            "    \"hero_0\": { \"team\": true },\n    \"*\": { \"pivot\": [0, 0] }",
            vec![feet(&["hero_0"]), mark(&["hero_0"], "pivot", "", json!([1, 1]))],
            r#"    "hero_0": { "team": true },
    "*": { "pivot": [0, 0] },
    "{hero_0,hero_0}": { "pivot": [1, 1] }"#,
        ),
    ] {
        assert_eq!(edited("bakesheet.json", &spec(before), &actions), spec(after));
    }
}

#[test]
fn an_animation_is_changed_where_it_is_written() {
    let spec = |anims: &str| format!("{{\n  \"frames\": [\"hero_{{0..2}}\"],\n  \"anims\": {{\n{anims}\n  }}\n}}");
    let event = |position: usize, fires| json!({"event": {"name": "hit", "position": position, "fires": fires}});
    let before = r#"    "run": { "frames": "hero_*", "durations": [1, 2, 3], "direction": "reverse" }, // fast
    "walk_{n,s}": { "frames": "hero_*", "events": { "step": 0 } }"#;
    let actions = [
        anim("run", json!({"fps": 12})),
        anim("run", event(0, true)),
        anim("run", event(2, true)),
        anim("run", event(0, false)),
        anim("walk_s", event(1, true)),
        anim("walk_s", json!({"duration": {"position": 2, "milliseconds": 300}})),
        anim("back", json!({"new": ["hero_2", "hero_1", "hero_0"]})),
        anim("kcab", json!({"mirror": {"original": "back", "flip": "x"}})),
    ];
    let after = r#"    "run": { "frames": "hero_*", "direction": "reverse", "fps": 12, "events": { "hit": 2 } }, // fast
    "walk_{n,s}": { "frames": "hero_*", "events": { "step": 0 } },
    "walk_s": { "events": { "step": 0, "hit": 1 }, "durations": [125, 125, 300] },
    "back": { "frames": "hero_{2..0}" },
    "kcab": { "copy": "back", "flip": "x" }"#;
    assert_eq!(edited("bakesheet.json", &spec(before), &actions), spec(after));
}

#[test]
fn teams_keep_their_look_when_other_colours_are_picked() {
    let before = r##"{
  "neutral": ["#404040", "#808080"],
  "teams": { "red": ["#400000", "#800000"], "blue": { "1": "#000080" }, "green": "#00ff00" }
}"##;
    let after = r##"{
  "neutral": { "0": "#102030", "1": "#808080", "shade": "#ffffff" },
  "teams": { "red": { "0": "#400000", "1": "#800000", "shade": "#ffffff" }, "blue": { "1": "#000080", "shade": "#ffffff" }, "green": "#00ff00" }
}"##;
    let picks = [json!(["#102030", "#808080"]), json!(["#102030", "#808080", "#ffffff"])];
    assert_eq!(edited("palette.json", before, &picks.map(|colors| json!({"edit": {"neutral": colors}}))), after);
}

#[test]
fn the_list_of_baked_variants_follows_the_teams() {
    let project = Project::with_two_teams(json!({"frames": ["a"], "variants": ["red", "blue"]}));
    let opened = Opened::start(&project);
    for (name, change) in
        [("red", json!({"rename": "rose"})), ("blue", json!("remove")), ("sun", json!({"new": "#fc0"}))]
    {
        opened.saves(None, team(name, change), b"");
    }
    assert_eq!(project.read_json("bakesheet.json")["variants"], json!(["rose", "sun"]));
    assert_eq!(keys(&project.atlas()["meta"]["pages"][0]["variants"]), ["rose", "sun"]);
}

#[test]
fn one_of_many_sheets_gets_a_key_of_its_own_when_it_must() {
    let frames = json!([{"from": "{**x}.png", "slice": {"size": 16}}]);
    let each = json!({"each": "{**x}.png", "frames": frames, "anims": {"walk": {"frames": "*"}}});
    let project = Project::with_spec(json!({"out": "out", "sheets": {"{**x}": each}}));
    project.art_each(&["air/bat.png", "rat.png"], &noise(0, 32, 16));
    let opened = Opened::start(&project);
    opened.saves(Some("air/bat"), mark(&["air/bat_0"], "pivot", "", json!([0, 1])), b"");
    opened.saves(Some("rat"), mark(&["rat_1"], "pivot", "", json!([1, 1])), b"");
    assert_eq!(keys(&project.read_json("bakesheet.json")["sheets"]), ["{**x}"]);

    let rat = project.read("out/rat.json");
    opened.saves(Some("air/bat"), anim("walk", json!({"fps": 3})), b"");
    opened.saves(Some("air/bat"), mark(&["air/bat_0"], "points", "ear", json!([2, 3])), b"");
    let spec = project.read_json("bakesheet.json");
    assert_eq!(spec["overrides"], json!({"rat_1": {"pivot": [1, 1]}}));
    let own = json!({
        "each": "air/bat.png",
        "frames": [{"from": "air/bat.png", "slice": {"size": 16}}],
        "anims": {"walk": {"frames": "*", "fps": 3}},
        "overrides": {"air/bat_0": {"pivot": [0, 1], "points": {"ear": [2, 3]}}},
    });
    assert_eq!((&spec["sheets"]["air/bat"], project.read("out/rat.json")), (&own, rat));
}

#[test]
fn strips_are_cut_one_by_one_while_their_sheet_has_an_error_and_others_can_be_edited() {
    let project = Project::with_spec(json!({"sheets": {"{*x}": {"source": "source/{*x}"}}}));
    project.art_each(&["fx/fire.png", "fx/smoke.png"], &noise(0, 32, 16));
    project.art_each(&["fx/spark.png", "ui/icon.png"], &noise(1, 16, 16));
    let opened = Opened::start(&project);
    let mends = json!([{"sheet": "fx", "file": "fire.png"}, {"sheet": "fx", "file": "smoke.png"}]);
    assert_eq!(opened.status()["mends"], mends);
    opened.saves(Some("ui"), mark(&["icon"], "pivot", "", json!([0, 1])), b"");
    assert_eq!(project.read_json("ui.json")["frames"]["icon"]["pivot"], json!([0, 1]));
    assert_contains(&opened.act(Some("fx"), cut("fire.png", 12), b"").to_string(), &["refused", "fire.png"]);
    opened.saves(Some("fx"), cut("fire.png", 16), b"");
    opened.saves(Some("fx"), cut("smoke.png", 16), b"");
    assert_eq!(keys(&project.read_json("fx.json")["frames"]), ["spark", "fire_0", "fire_1", "smoke_0", "smoke_1"]);
}

#[test]
fn a_strip_takes_the_place_of_the_frame_that_it_is_named_for() {
    let project = Project::with_spec(json!({"frames": [{"name": "{coin,key,gem}", "team": false}, "door"]}));
    project.art_each(&["coin.png", "door.png"], &noise(0, 32, 16));
    let opened = Opened::start(&project);
    for (file, side) in [("coin.png", 16), ("door.png", 16), ("door.png", 8)] {
        opened.saves(None, cut(file, side), b"");
    }
    let frames = json!([
        {"name": "{key,gem}", "team": false},
        {"from": "door.png", "slice": {"size": 8}, "size": "auto"},
        {"from": "coin.png", "slice": {"size": 16}, "team": false},
    ]);
    assert_eq!(project.read_json("bakesheet.json")["frames"], frames);
}

#[test]
fn a_file_that_is_cut_keeps_the_options_and_the_name_that_its_glob_gave() {
    let globs = json!([
        {"files": "fx/{**x}.png", "name": "big_{**x}", "pivot": [0, 1], "size": "auto"},
        {"files": "*.png", "flip": "x", "size": "auto"},
    ]);
    let project = Project::with_spec(json!({"frames": globs}));
    let strip = noise(0, 32, 16);
    project.art_each(&["fx/a/fire.png", "fx/smoke.png", "coin.png", "door.png"], &strip);
    let opened = Opened::start(&project);
    for file in ["fx/a/fire.png", "coin.png"] {
        opened.saves(None, cut(file, 16), b"");
    }
    let frames = &project.atlas()["frames"];
    assert_eq!(keys(frames), ["big_smoke", "door", "big_a/fire_0", "big_a/fire_1", "coin_0", "coin_1"]);
    assert_eq!(frames["big_a/fire_1"]["pivot"], json!([0, 1]));
    assert_eq!(project.frame("coin_0", None), image::imageops::flip_horizontal(&crop(&strip, [0, 0, 16, 16])));
}

#[test]
fn a_drop_or_a_cut_that_would_lose_something_is_refused() {
    let frames = json!(["coin", {"name": "fire", "from": "fire.png", "slice": {}}, {"from": "blink.gif", "size": 8}]);
    let project = Project::with_spec(json!({"frames": frames, "ignore": "old_*"}));
    project.art("fire.png", &noise(0, 64, 16));
    project.art("coin.png", &noise(1, 20, 24));
    project.write("source/blink.gif", std::fs::read(repo("pixels/fixtures/blink.gif")).unwrap());
    let opened = Opened::start(&project);
    let drawing = png(&noise(2, 16, 16));
    assert_refused(&opened, &project, upload("new.png", Some("fire")), &drawing, &["has an error"]);
    let answer = opened.act(None, upload("coin.png", None), &drawing);
    assert_eq!(answer["replaced"], json!(["source/coin.png"]));
    assert_refused(&opened, &project, upload("new.png", Some("fire")), &drawing, &["not this frame's own"]);
    assert_refused(&opened, &project, upload("old_a.png", None), &drawing, &["`ignore` covers `old_a.png`"]);
    assert_refused(&opened, &project, cut("blink.gif", 4), b"", &["blink.gif is animated"]);
}

#[test]
fn a_spec_on_one_line_stays_so_and_a_mark_that_is_removed_leaves_nothing() {
    let pivot = |value| mark(&["a"], "pivot", "", value);
    let spec = r#"{ "frames": ["a"] }"#;
    let marked = r#"{ "frames": ["a"], "overrides": { "a": { "pivot": [0, 1] } } }"#;
    assert_eq!(edited("bakesheet.json", spec, &[pivot(json!([0, 1]))]), marked);
    assert_eq!(edited("bakesheet.json", marked, &[pivot(json!(null))]), spec);
    let first = json!({"edit": {"new_frames": {"name": "a", "count": 2}}});
    assert_eq!(edited("bakesheet.json", "{}", &[first]), "{\n  \"frames\": [\"a_{0..1}\"]\n}");
}

#[test]
fn undoing_adopt_gives_the_painted_sheet_back() {
    let project = Project::with_two_teams(json!({"frames": ["a", "b"], "exports": "css"}));
    project.art("b.png", &noise(0, 16, 16));
    let opened = Opened::start(&project);
    opened.status();
    project.paint("sheet.png", [14, 2, 4, 4], color(0x123456));
    let painted = project.files();
    assert_contains(&opened.act(None, team("sun", json!({"new": "#fc0"})), b"").to_string(), &["painted"]);
    opened.saves(None, json!({"adopt": []}), b"");
    assert_eq!(*project.image("source/b.png").get_pixel(0, 2), color(0x123456));
    opened.saves(None, json!({"edit": {"new_frames": {"name": "c", "count": 1}}}), b"");
    for _ in 0..2 {
        opened.saves(None, json!("undo"), b"");
    }
    assert_same_files(&project.files(), &painted);
}

#[test]
fn with_no_spec_nothing_is_written_until_the_draft_is_taken() {
    let project = Project::new();
    project.art_each(&["run_0.png", "run_1.png"], &noise(0, 16, 16));
    let before = project.files();
    let opened = Opened::start(&project);
    let draft = opened.status()["draft"].take();
    assert_same_files(&project.files(), &before);
    opened.saves(None, json!("init"), b"");
    assert_eq!(draft, json!([["bakesheet.json", project.read("bakesheet.json")]]));
    project.run("check", 0);
    opened.saves(None, json!("undo"), b"");
    assert!(!project.path("bakesheet.json").exists() && opened.status()["draft"].is_array());
}
