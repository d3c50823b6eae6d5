//! Pivots in pixels, and from slices and layers.

use serde_json::json;

use crate::aseprite_writer::Aseprite;
use crate::boxes::{blank, mirrored, patch};
use crate::support::{Project, color, noise};

#[test]
fn a_pivot_in_pixels_stays_on_its_corner_of_the_art() {
    let entry = |name: &str, more: serde_json::Value| {
        let mut entry = json!({"name": name, "from": "art.png", "pivot": {"px": [5, 50]}});
        entry.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        entry
    };
    let project = Project::with_spec(json!({"layout": "tight", "trim": true, "anims": mirrored(), "frames": [
        entry("e_0", json!({"size": 64, "align": "top-left"})),
        entry("turned", json!({"rotate": 90, "effects": [{"pad": [15, 15, 0, 0]}, {"scale": 2}]})),
        {"name": "none", "copy": "e_0", "pivot": null}]}));
    project.art("art.png", &noise(1, 49, 49));
    let frames = &project.pack()["frames"];
    let pixels = |name: &str| [0, 1].map(|axis| frames[name]["pivot"][axis].as_f64().unwrap() * 64.0);
    assert_eq!(["e_0", "w_0", "turned"].map(pixels), [[5.0, 50.0], [59.0, 50.0], [14.0, 20.0]]);
    assert_eq!([frames["none"].get("pivot"), frames["e_0"].get("boxes")], [None; 2]);
}

#[test]
fn a_slice_or_a_layer_gives_each_frames_pivot_and_is_not_drawn() {
    let art = [noise(1, 16, 16), noise(2, 16, 16)];
    let file = Aseprite::default()
        .layer("art", true, &art)
        .layer("feet", true, &[patch(0xff0000, [4, 12, 2, 2]), blank()])
        .moving_slice("hand", &[[0, 1, 1, 4, 4, 1, 3], [1, 8, 8, 4, 4, 0, 12]]);
    let project = Project::with_spec(json!({"frames": [
        {"name": "a{0,1}", "from": "hero.aseprite", "pivot": {"layer": "feet"}},
        {"name": "b{0,1}", "from": "hero.aseprite", "pivot": {"slice": "hand"}}]}));
    project.write("source/hero.aseprite", file.bytes());
    let frames = &project.pack()["frames"];
    assert_eq!(
        json!(["a0", "a1", "b0", "b1"].map(|name| &frames[name]["pivot"])),
        json!([[0.25, 0.75], null, [0.125, 0.25], [0.5, 1.25]])
    );
    assert_eq!([project.frame("a0", None), project.frame("b1", None)], art);

    for (pivot, word) in [
        (json!({"layer": "foot"}), "no layer called `foot`"),
        (json!({"px": [0.5, 1]}), "whole pixels"),
        (json!({"px": [1, 1], "slice": "hand"}), "one of"),
        (json!({"layer": "feet", "separate": true}), "unknown key `separate`"),
        (json!([8, 16]), "px"),
    ] {
        project.spec(json!({"frames": [{"from": "hero.aseprite", "pivot": pivot}]}));
        project.refuses("pack", &[word]);
    }
}

#[test]
fn a_header_holds_a_pivot_outside_its_frame() {
    let project =
        Project::with_spec(json!({"exports": ["pixelroot32"], "frames": [{"name": "a", "pivot": {"px": [-3, 300]}}]}));
    project.art("a.png", &patch(0xffffff, [0, 0, 4, 4]));
    project.pack();
    assert!(project.read("sheet.h").contains("{-3, 300}"));
}

#[test]
fn adopted_paint_leaves_a_pivot_where_it_was() {
    let project = Project::with_spec(json!({"frames": [{"name": "a", "align": "center", "pivot": {"px": [4, 8]}}]}));
    project.art("a.png", &noise(1, 8, 8));
    project.pack();
    project.paint("sheet.png", [5, 5, 1, 1], color(0x123456));
    project.run("adopt", 0);
    assert_eq!(project.atlas()["frames"]["a"]["pivot"], json!([0.5, 0.75]));
}
