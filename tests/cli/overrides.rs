//! `overrides`: changes to frames that exist.

use serde_json::{Value, json};

use crate::boxes::{mirrored, patch};
use crate::support::{Project, Watching, color, keys, noise, solid};

#[test]
fn an_override_counts_on_the_finished_frame_and_later_keys_win() {
    let project = Project::with_spec(json!({
        "layout": "tight", "trim": true,
        "frames": [{"name": "a{0..2}", "from": "a.png", "slice": {"size": 8}, "flip": "x", "effects": [{"scale": 2}],
                    "pivot": [0, 0], "boxes": {"hit": [0, 0, 1, 1], "body": "art"}, "points": {"hand": [0, 0]},
                    "nine_slice": 1, "data": {"hp": 1, "mp": 2}}],
        "overrides": {
            "a1": {"pivot": [1, 1], "boxes": {"hit": null}},
            "a{0,1}": {"pivot": {"px": [4, -8]}, "points": {"eye": [1, 2]}, "nine_slice": [1, 2, 3, 4], "data": {"hp": 5}},
            "a2": {"pivot": null, "boxes": null, "points": {"hand": null}, "nine_slice": null, "data": null},
        },
    }));
    project.art("a.png", &noise(1, 24, 8));
    let frames = &project.pack()["frames"];
    assert_eq!(
        ["pivot", "boxes", "points", "nine_slice", "data"].map(|key| frames["a1"][key].clone()),
        [
            json!([0.25, -0.5]),
            json!({"body": [0, 0, 16, 16]}),
            json!({"hand": [14, 0], "eye": [1, 2]}),
            json!([1, 2, 3, 4]),
            json!({"hp": 5, "mp": 2})
        ]
    );
    assert_eq!(keys(&frames["a0"]["boxes"]), ["hit", "body"]);
    assert_eq!(keys(&frames["a2"]), ["x", "y", "w", "h"]);
}

#[test]
fn copies_and_mirrors_follow_unless_they_are_named() {
    let project = Project::with_spec(json!({
        "frames": ["e_{0..2}", {"name": "copy", "copy": "e_0", "flip": "y"}, {"name": "own", "copy": "e_0", "pivot": [1, 1]}],
        "anims": mirrored(),
        "overrides": {"w_0": {"pivot": [0, 0]}, "*": {"pivot": [0.25, 0]}, "e_*": {"boxes": {"hit": [1, 2, 3, 4]}},
                      "w_1": {"boxes": {"hit": [1, 2, 3, 4]}}, "w_2": {"boxes": {"hit": null}}},
    }));
    let frames = &project.pack()["frames"];
    assert_eq!(
        json!(["e_0", "w_0", "copy", "own"].map(|name| &frames[name]["pivot"])),
        json!([[0.25, 0], [0.75, 0], [0.25, 1], [0.25, 0]])
    );
    assert_eq!(
        json!(["w_0", "w_1", "w_2", "copy"].map(|name| &frames[name]["boxes"]["hit"])),
        json!([[12, 2, 3, 4], [1, 2, 3, 4], null, [1, 10, 3, 4]])
    );
}

#[test]
fn a_drawn_mirror_follows_too_and_a_removed_box_stays_away() {
    let project = Project::with_spec(json!({
        "frames": [{"files": "*", "boxes": {"hit": [1, 1, 1, 1], "body": "art", "all": "art"}}], "anims": mirrored(),
        "overrides": {"e_0": {"boxes": {"hit": null, "all": null, "body": [0, 0, 2, 2]}}},
    }));
    project.art_each(&["e_0.png", "w_0.png"], &patch(0xff0000, [5, 5, 3, 3]));
    assert_eq!(project.pack()["frames"]["w_0"]["boxes"], json!({"body": [14, 0, 2, 2]}));
}

#[test]
fn team_is_overridden_for_art_copies_and_placeholders() {
    let project = Project::with_two_teams(json!({
        "frames": ["a", "b", {"name": "c", "copy": "a"}, "todo"], "overrides": {"a": {"team": false}, "todo": {"team": true}}}));
    project.art_each(&["a.png", "b.png"], &solid(0x6a6a6a));
    project.pack();
    let in_red = |name| *project.frame(name, Some("red")).get_pixel(0, 0);
    assert_eq!(["a", "b", "c"].map(in_red), [0x6a6a6a, 0xa83228, 0x6a6a6a].map(color));
    assert_ne!(project.frame("todo", Some("red")), project.frame("todo", None));
}

#[test]
fn wrong_overrides_are_refused() {
    for (overrides, words) in [
        (json!({"hreo_*": {"pivot": [0, 0]}}), &["hreo_*", "did you mean `hero_*`"][..]),
        (json!({"hero_{0,1}": {}}), &["hero_1"]),
        (json!({"hero_0": {"flip": "x"}}), &["unknown key `flip`"]),
        (json!({"hero_0": {"boxes": {"hit": "art"}}}), &["only numbers"]),
        (json!({"hero_0": {"pivot": {"slice": "feet"}}}), &["only numbers"]),
        (json!({"hero_0": {"nine_slice": 9}}), &["too small", "hero_0"]),
    ] {
        let project = Project::with_spec(json!({"overrides": overrides}));
        project.art("hero_0.png", &solid(0));
        project.refuses("pack", words);
    }
}

#[test]
fn a_key_that_sheets_share_must_match_in_one_of_them() {
    let spec = |frame: &str, anim: &str| {
        json!({"overrides": {frame: {"pivot": [0, 1]}}, "anims": {"{*x}": {"frames": "{*x}_0"}, anim: {"loop": false}},
               "sheets": {"a": {"frames": "ant_0"}, "b": {"frames": "bee_0"}}})
    };
    let project = Project::with_spec(spec("ant_0", "bee"));
    project.run("pack", 0);
    project.run("check --sheet b", 0);
    assert_eq!(project.read_json("a.json")["frames"]["ant_0"]["pivot"], json!([0, 1]));
    assert_eq!(project.read_json("b.json")["anims"]["bee"]["loop"], false);
    for (wrong, word) in [(spec("cat_0", "bee"), "cat_0"), (spec("ant_0", "cat"), "cat")] {
        project.spec(wrong);
        project.refuses("pack", &[word]);
    }
}

#[test]
fn watch_follows_an_override() {
    let spec = |overrides: Value| json!({"frames": "a", "overrides": {"a": overrides}});
    let project = Project::with_two_teams(spec(json!({"team": false})));
    let watching = Watching::start(&project, &[]);
    watching.written();
    project.spec(spec(json!({"team": true, "points": {"eye": [1, 2]}})));
    watching.written();
    assert_eq!(project.atlas()["frames"]["a"]["points"], json!({"eye": [1, 2]}));
    project.run("check", 0);
}
