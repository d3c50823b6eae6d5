//! An animation's events and data.

use serde_json::{Value, json};

use crate::support::{Project, items};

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
        "quiet": {"copy": "east", "events": {}},
        "plain": {"frames": ["a_1", "a_1"]},
    }))
    .pack();
    let found = ["west", "back", "late", "quiet"].map(|anim| events(&atlas, anim));
    assert_eq!(found, ["1:hit 3:hit", "0:hit 2:hit", "0:end", ""]);
    let data = ["east", "back", "late"].map(|anim| &atlas["anims"][anim]["data"]);
    assert_eq!(json!(data), json!([{"hp": [3, null]}, {"hp": [3, null]}, "{slow}"]));
    assert_eq!(atlas["anims"]["plain"], json!({"frames": ["a_1", "a_1"], "fps": 8}));
}

#[test]
fn positions_and_data_can_come_from_records() {
    let vars = json!({"arm": {"axe": {"hit": [0, 2], "cost": 3}, "shield": {"hit": null, "cost": 1}}});
    let anim = json!({"frames": "a_*", "events": {"hit": "{arm.hit}"}, "data": ["{arm.cost}", "an {arm}"]});
    let atlas = Project::with_spec(json!({"vars": vars, "frames": ["a_{0..2}"], "anims": {"{arm}": anim}})).pack();
    assert_eq!(["axe", "shield"].map(|anim| events(&atlas, anim)), ["0:hit 2:hit", ""]);
    assert_eq!(atlas["anims"]["axe"]["data"], json!([3, "an {arm}"]));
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
