//! The animations of files: naming them with `tags`, and changing them in `anims`.

use serde_json::{Value, json};

use crate::aseprite_writer::Aseprite;
use crate::support::{Project, keys, noise};

fn frames(count: u64) -> Aseprite {
    Aseprite::default().layer("art", true, &Vec::from_iter((0..count).map(|seed| noise(seed, 16, 16))))
}

fn hero(spec: Value) -> Project {
    let project = Project::with_spec(spec);
    let tags = [("idle", 0, 1, 0), ("_jump", 2, 4, 0), ("sway", 2, 4, 2), ("wip/kick", 5, 5, 0)];
    project.write("source/hero.aseprite", frames(6).tags(&tags).bytes());
    project
}

#[test]
fn tags_are_chosen_and_named() {
    let with = |tags: Value| hero(json!({"frames": [{"files": "{*x}.aseprite", "tags": tags}]})).pack();
    let atlas = with(json!({"name": "{tag}", "once": "_", "except": ["wip", "absent*"]}));
    assert_eq!(keys(&atlas["anims"]), ["idle", "jump", "sway"]);
    assert_eq!(atlas["anims"]["jump"], json!({"frames": ["hero_2", "hero_3", "hero_4"], "fps": 10, "loop": false}));
    assert_eq!(keys(&atlas["frames"]).len(), 6);
    assert_eq!(keys(&with(json!({"once": "_", "only": ["jump", "i*"]}))["anims"]), ["hero_idle", "hero_jump"]);
    assert_eq!(keys(&with(json!({"name": "{tag}-{file}-{*x}", "only": "_*"}))["anims"]), ["_jump-hero-hero"]);
    assert_eq!(with(json!({"only": "absent", "untagged": "default"}))["anims"], json!({}));
}

#[test]
fn untagged_names_any_file_that_has_steps_or_a_time() {
    let tags = json!({"untagged": "{file}.all"});
    let project = Project::with_spec(json!({"frames": [
        {"from": "strip.png", "slice": {}, "tags": tags}, {"files": "*", "tags": tags}]}));
    project.write("source/one.aseprite", frames(1).bytes());
    project.write("source/two.aseprite", frames(2).bytes());
    project.art("still.png", &noise(1, 16, 16));
    project.art("strip.png", &noise(1, 32, 16));
    assert_eq!(
        project.pack()["anims"],
        json!({"strip.all": {"frames": ["strip_0", "strip_1"], "fps": 8}, "one.all": {"frames": ["one"], "fps": 10},
               "two.all": {"frames": ["two_0", "two_1"], "fps": 10}})
    );
}

#[test]
fn wrong_tags_are_refused() {
    for (entry, words) in [
        (json!({"files": "*", "tags": {"name": "{tag}"}}), &["hero.aseprite", "orc.aseprite", "`idle`", "{file}"][..]),
        (json!({"name": "a", "from": "hero.aseprite", "tags": {}}), &["`tags`", "no `name`"]),
        (json!({"files": "*", "tags": {"name": "{*x}"}}), &["nothing captures"]),
        (json!({"files": "*", "tags": {"once": ""}}), &["`once`"]),
        (json!({"from": "orc.aseprite", "tags": {"name": "{tag}", "once": "idle"}}), &["empty"]),
        (json!({"files": "*", "tags": "{tag}"}), &["`tags`", r#"{"name": "{tag}"}"#]),
    ] {
        let project = hero(json!({"frames": [entry]}));
        project.write("source/orc.aseprite", frames(1).tags(&[("idle", 0, 0, 0)]).bytes());
        project.refuses("pack", words);
    }
}

#[test]
fn a_change_keeps_the_rest_of_a_files_animation_and_copies_follow() {
    let anims = json!({
        "left": {"copy": "hero_idle", "flip": "x"},
        "hero_*": {"fps": 4},
        "hero_idle": {"durations": [50, 70], "loop": false, "events": {"step": 1}, "data": 3},
        "hero_sway": {"direction": "reverse"},
    });
    let anims = &hero(json!({"anims": anims})).pack()["anims"];
    assert_eq!(
        anims["left"],
        json!({"frames": ["left_0", "left_1"], "fps": 4, "durations": [50, 70], "loop": false,
               "events": [{"step": 1, "name": "step"}], "data": 3})
    );
    assert_eq!(anims["hero_sway"], json!({"frames": ["hero_4", "hero_3", "hero_2"], "fps": 4}));
}

#[test]
fn a_change_takes_the_place_of_a_patterns_keys() {
    let project = Project::with_spec(json!({"vars": {"d": ["n", "s"]}, "frames": "{d}{0..2}", "anims": {
        "walk_n": {"direction": "forward", "fps": 5, "events": {}, "data": null},
        "walk_{d}": {"frames": "{d}*", "direction": "pingpong", "durations": [1, 2, 3], "events": {"a": 0}, "data": 1},
        "walk_s": {"events": {"top": 2}},
        "run_e": {"frames": "n*"}, "run_w": {"copy": "run_e"}, "run_*": {"direction": "reverse"},
    }}));
    let anims = &project.pack()["anims"];
    assert_eq!(anims["walk_n"], json!({"frames": ["n0", "n1", "n2"], "fps": 5}));
    assert_eq!(
        anims["walk_s"],
        json!({"frames": ["s0", "s1", "s2", "s1"], "fps": 8, "durations": [1, 2, 3, 2],
               "events": [{"step": 2, "name": "top"}], "data": 1})
    );
    assert_eq!([&anims["run_e"]["frames"], &anims["run_w"]["frames"]], [&json!(["n2", "n1", "n0"]); 2]);
}

#[test]
fn a_wrong_change_is_refused() {
    for (anims, words) in [
        (json!({"hero_idel": {"loop": false}}), &["hero_idel", "did you mean `hero_idle`"][..]),
        (json!({"walk": {"fps": 4}}), &["`walk`", "`frames`"]),
        (json!({"hero_idle": {"durations": [1]}}), &["2 frames", "1 duration"]),
        (json!({"hero_idle": {"events": {"hit": 2}}}), &["`hit`", "2 steps"]),
        (json!({"hero_idle": {"flip": "x"}}), &["`flip`", "`copy`"]),
    ] {
        hero(json!({"anims": anims})).refuses("pack", words);
    }
}
