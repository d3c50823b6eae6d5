//! An animation's events and data.

use serde_json::{Value, json};

use crate::aseprite_writer::Aseprite;
use crate::compare::assert_contains;
use crate::support::{Project, items, noise};

/// An animation's events as `step:name`, with spaces between them.
fn events(atlas: &Value, anim: &str) -> String {
    assert!(atlas["anims"][anim].is_object(), "there is no animation {anim}");
    let listed = atlas["anims"][anim].get("events").map_or(&[][..], items);
    let texts = listed.iter().map(|event| format!("{}:{}", event["step"], event["name"].as_str().unwrap()));
    texts.collect::<Vec<_>>().join(" ")
}

fn with_anims(anims: Value) -> Project {
    Project::with_spec(json!({"frames": ["a_{0..2}"], "anims": anims}))
}

#[test]
fn an_event_fires_each_time_that_its_step_plays() {
    let anim = json!({"frames": "a_*", "direction": "{way}", "events": {"top": 2, "step": [1, 0, 1], "dust": 1}});
    let vars = json!({"way": ["forward", "reverse", "pingpong"]});
    let atlas = Project::with_spec(json!({"vars": vars, "frames": ["a_{0..2}"], "anims": {"{way}": anim}})).pack();
    assert_eq!(events(&atlas, "forward"), "0:step 1:step 1:dust 2:top");
    assert_eq!(events(&atlas, "reverse"), "0:top 1:step 1:dust 2:step");
    assert_eq!(events(&atlas, "pingpong"), "0:step 1:step 1:dust 2:top 3:step 3:dust");
}

#[test]
fn a_copy_takes_events_and_data_unless_it_has_its_own() {
    let atlas = with_anims(json!({
        "east": {"frames": "a_*", "direction": "pingpong", "events": {"hit": 1}, "data": {"hp": [3, null]}},
        "west": {"copy": "east", "flip": "x"},
        "back": {"copy": "west", "direction": "reverse"},
        "late": {"copy": "east", "direction": "reverse", "events": {"end": 3}, "data": "{slow}"},
        "quiet": {"copy": "east", "events": {}, "data": null},
        "plain": {"frames": ["a_1", "a_1"]},
    }))
    .pack();
    let found = ["west", "back", "late", "quiet"].map(|anim| events(&atlas, anim));
    assert_eq!(found, ["1:hit 3:hit", "0:hit 2:hit", "0:end", ""]);
    let data = ["east", "back", "late"].map(|anim| &atlas["anims"][anim]["data"]);
    assert_eq!(json!(data), json!([{"hp": [3, null]}, {"hp": [3, null]}, "{slow}"]));
    assert_eq!(atlas["anims"]["quiet"].get("data"), None);
    assert_eq!(atlas["anims"]["plain"], json!({"frames": ["a_1", "a_1"], "fps": 8}));
}

#[test]
fn positions_and_data_can_come_from_records() {
    let vars = json!({"arm": {"axe": {"hit": [0, 2], "cost": 3}, "shield": {"hit": null, "cost": 1}}});
    let anim = json!({"frames": "a_*", "events": {"hit": "{arm.hit}"}, "data": ["{arm.cost}", "{arm}", "an {arm}"]});
    let atlas = Project::with_spec(json!({"vars": vars, "frames": ["a_{0..2}"], "anims": {"{arm}": anim}})).pack();
    assert_eq!(["axe", "shield"].map(|anim| events(&atlas, anim)), ["0:hit 2:hit", ""]);
    assert_eq!(atlas["anims"]["axe"]["data"], json!([3, "axe", "an {arm}"]));
}

#[test]
fn a_wrong_event_is_refused_with_its_place_and_a_fix() {
    let cases: [(Value, &[&str]); 6] = [
        (json!({"hit": [0, 3]}), &["bakesheet.json:", "`hit` is at position 3", "`walk` has 3 steps", "the last is 2"]),
        (json!({"hit": -1}), &["bakesheet.json:", "not `-1`", "0 is the first"]),
        (json!({"hit": "a_1"}), &["must be a position"]),
        (json!({"": 1}), &["an event", "it is empty"]),
        (json!(["hit"]), &["must be an object", "events look like"]),
        (json!(true), &["on its entry"]),
    ];
    for (events, words) in cases {
        with_anims(json!({"walk": {"frames": "a_*", "direction": "pingpong", "events": events}}))
            .refuses("pack", words);
    }
    let anims =
        json!({"walk": {"frames": "a_*", "direction": "pingpong"}, "b": {"copy": "walk", "events": {"hit": 4}}});
    with_anims(anims).refuses("pack", &["`b` copies 4 steps", "the last is 3"]);
}

/// Three frames, with events on two visible layers and a hidden one.
fn hero() -> Aseprite {
    let frames = [0, 1, 2].map(|seed| noise(seed, 16, 16));
    Aseprite::default()
        .layer("body", true, &frames)
        .cel_text(0, "event:step")
        .cel_text(2, "redraw this event:later")
        .layer("sword", true, &frames)
        .cel_text(1, " Event: hit \r\nevent:sound,\"clang\"")
        .layer("notes", false, &frames)
        .cel_text(0, "event:step")
        .cel_text(2, "event:end")
}

const HERO_EVENTS: &str = "0:step 1:hit 1:sound,\"clang\" 2:end";

fn with_file(file: &Aseprite, spec: Value) -> Project {
    let project = Project::with_spec(spec);
    project.write("source/hero.aseprite", file.bytes());
    project
}

#[test]
fn cels_give_events_only_on_request() {
    for (mut entry, wanted) in [
        (json!({"from": "hero.aseprite"}), HERO_EVENTS),
        (json!({"files": "*"}), HERO_EVENTS),
        (json!({"from": "hero.aseprite", "except_layers": "sword"}), "0:step 2:end"),
        (json!({"from": "hero.aseprite", "only_layers": "body"}), "0:step"),
        (json!({"from": "hero.aseprite", "only_layers": "body", "boxes": {"a": {"layer": "notes"}}}), "0:step 2:end"),
    ] {
        let project = with_file(&hero(), json!({"frames": [entry]}));
        assert_eq!(events(&project.pack(), "hero"), "");
        entry["events"] = true.into();
        project.spec(json!({"frames": [entry]}));
        assert_eq!(project.codes("pack", 0), [""; 0]);
        assert_eq!(events(&project.atlas(), "hero"), wanted);
    }
}

#[test]
fn a_cels_event_fires_wherever_its_frame_or_a_copy_plays() {
    let frames = json!([
        {"from": "hero.aseprite", "events": true},
        {"name": "ghost", "copy": "hero_2"},
        {"name": "mute", "copy": "ghost", "events": false},
        {"name": "plain_{0..2}", "from": "hero.aseprite"},
        {"name": "loud", "copy": "plain_0", "events": true},
    ]);
    let anims = json!({
        "sway": {"frames": ["hero_2", "hero_0", "mute"], "direction": "pingpong", "events": {"dust": 1, "end": 0}},
        "west": {"copy": "hero", "flip": "x"},
        "back": {"copy": "sway", "direction": "reverse", "events": {}},
        "copies": {"frames": ["ghost", "plain_0", "loud", "west_2"]},
    });
    let project = with_file(&hero(), json!({"frames": frames, "anims": anims}));
    project.art_each(&["hero_2.png", "west_0.png"], &noise(9, 16, 16));
    let atlas = project.pack();
    assert_eq!(events(&atlas, "sway"), "0:end 1:step 1:dust 3:step 3:dust");
    assert_eq!(events(&atlas, "west"), HERO_EVENTS);
    assert_eq!(events(&atlas, "back"), "0:step 2:step 3:end");
    assert_eq!(events(&atlas, "copies"), "0:end 2:step 3:end");
}

#[test]
fn parts_and_stacks_keep_their_events() {
    let frames = json!([
        {"from": "hero.aseprite", "split": "layers", "events": true},
        {"from": "hero.aseprite", "name": "bare_{layer}", "split": "layers", "except_layers": "notes", "events": true},
        {"from": "hero.aseprite", "split": "slices", "size": "auto", "events": true},
        {"name": "stack_{0..2}", "layers": ["cape.aseprite", "hat.png", "hero.aseprite"], "events": true},
    ]);
    let spec = json!({"layout": "tight", "frames": frames, "anims": {"stack": {"frames": "stack_*"}}});
    let project = with_file(&hero().slice("head", [0, 0, 8, 8], None), spec);
    let cape = Aseprite::default().layer("cape", true, &[3, 4, 5].map(|seed| noise(seed, 16, 16)));
    project.write("source/cape.aseprite", cape.cel_text(0, "event:flap").bytes());
    project.art("hat.png", &noise(6, 16, 16));
    let atlas = project.pack();
    let found = ["hero_body", "bare_body", "hero_sword", "hero_head"].map(|anim| events(&atlas, anim));
    assert_eq!(found, ["0:step 2:end", "0:step", HERO_EVENTS, HERO_EVENTS]);
    assert_eq!(events(&atlas, "stack"), format!("0:flap {HERO_EVENTS}"));
}

#[test]
fn an_event_that_never_fires_is_a_warning() {
    let mut entry = json!({"name": "a_{0..2}", "from": "hero.aseprite", "events": true});
    let file = hero().slice("head", [0, 0, 8, 8], None).slice_text("event:nod");
    let anims = json!({"a": {"frames": "a_{0,1}"}});
    let project = with_file(&file, json!({"frames": [entry], "anims": anims}));
    assert_eq!(project.codes("pack", 0), ["unused-event"; 2]);
    let words = ["`end` in source/hero.aseprite", "plays its frame 3", "`a_2`", "`nod`", "it is on a slice"];
    assert_contains(&project.run("pack", 0).stderr, &words);
    entry["lints"] = json!({"unused-event": "allow"});
    project.spec(json!({"frames": [entry], "anims": anims}));
    assert_eq!(project.codes("pack", 0), [""; 0]);
}

#[test]
fn bad_cel_text_is_an_error_only_if_it_is_needed() {
    for (file, cause) in [(hero().damaged_cel_text(1), "is damaged"), (hero().cel_text(1, "event: "), "it is empty")] {
        let project = with_file(&file, json!({"frames": [{"from": "hero.aseprite"}]}));
        project.pack();
        project.spec(json!({"frames": [{"from": "hero.aseprite", "events": true, "except_layers": "notes"}]}));
        project.pack();
        project.spec(json!({"frames": [{"from": "hero.aseprite", "events": true}]}));
        project.refuses("pack", &[cause, "layer `notes`, frame 2 of source/hero.aseprite"]);
    }
    let project = with_file(&hero(), json!({"frames": [{"from": "hero.aseprite", "events": {"hit": 1}}]}));
    project.refuses("pack", &["`true` or `false`", "`anims`"]);
}

#[test]
fn too_many_events_are_refused() {
    let file = hero().cel_text(0, &"event:a\n".repeat(5000));
    let anims = json!({"copy_{0..299}": {"copy": "hero"}});
    let project = with_file(&file, json!({"frames": [{"from": "hero.aseprite", "events": true}], "anims": anims}));
    project.refuses("pack", &["more than 1,000,000 events"]);
}
