//! A frame's boxes, points and data.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::aseprite_writer::Aseprite;
use crate::support::{Project, color, keys, noise, placed};

/// A painted rectangle on a clear 16x16 canvas.
pub fn patch(rgb: u32, [x, y, w, h]: [u32; 4]) -> RgbaImage {
    placed(&RgbaImage::from_pixel(w, h, color(rgb)), [16, 16], [x.into(), y.into()])
}

pub fn blank() -> RgbaImage {
    RgbaImage::new(16, 16)
}

pub fn mirrored() -> Value {
    json!({"e": {"frames": "e_*"}, "w": {"copy": "e", "flip": "x"}})
}

#[test]
fn a_copy_replaces_what_it_inherits_name_by_name() {
    let project = Project::with_spec(json!({"frames": [
        {"name": "a", "boxes": {"hit": [-2, 1, 30, 4], "hurt": [1, 1, 2, 2], "body": "art"}, "points": {"hand": [1, 2]},
         "data": {"hp": 3, "tags": ["x"]}},
        {"name": "b", "copy": "a", "flip": "y", "boxes": {"hit": null, "hurt": [0, 0, 1, 1], "all": "art"}, "data": {"hp": 4.5}},
        {"name": "c", "copy": "b", "points": {"hand": null}, "data": null}]}));
    project.art("a.png", &patch(0xff0000, [2, 4, 6, 3]));
    let frames = &project.pack()["frames"];
    assert_eq!(frames["a"]["boxes"], json!({"hit": [-2, 1, 30, 4], "hurt": [1, 1, 2, 2], "body": [2, 4, 6, 3]}));
    assert_eq!(frames["b"]["boxes"], json!({"hurt": [0, 15, 1, 1], "body": [2, 9, 6, 3], "all": [2, 9, 6, 3]}));
    assert_eq!(
        [&frames["b"]["points"], &frames["b"]["data"]],
        [&json!({"hand": [1, 13]}), &json!({"hp": 4.5, "tags": ["x"]})]
    );
    assert_eq!(keys(&frames["c"]), ["x", "y", "w", "h", "boxes"]);
}

#[test]
fn art_is_measured_after_transparent_and_before_effects_and_a_placeholder_keeps_only_numbers() {
    let boxes = json!({"body": "art", "hit": [1, 2, 3, 4], "drawn": null});
    let project = Project::with_spec(json!({"frames": [
        {"name": ["a", "todo", "blank"], "transparent": "#f0f", "flip": "x", "effects": [{"outline": "#000"}], "boxes": boxes},
        {"name": "later", "copy": "todo", "boxes": {"all": "art"}}]}));
    let mut art = patch(0xff00ff, [0, 0, 16, 16]);
    art.put_pixel(3, 5, color(0xffffff));
    project.art("a.png", &art);
    project.art("blank.png", &blank());
    let frames = &project.pack()["frames"];
    assert_eq!(frames["a"]["boxes"], json!({"body": [12, 5, 1, 1], "hit": [12, 2, 3, 4]}));
    for name in ["todo", "blank", "later"] {
        assert_eq!(frames[name]["boxes"], json!({"hit": [12, 2, 3, 4]}), "{name}");
    }
}

#[test]
fn a_replacing_file_keeps_the_geometry_but_is_measured_for_art() {
    let marks = |mut entry: Value| {
        entry["boxes"] = json!({"body": "art", "hit": [1, 2, 3, 4]});
        entry["points"] = json!({"hand": [0, 0]});
        entry
    };
    // The file of a mirrored frame may be found by its name, by a glob, or by its original's own entry.
    for entry in [json!({"name": "e_0"}), json!({"files": "*"}), json!({"name": "{e,w}_0"})] {
        let project = Project::with_spec(json!({"frames": [marks(entry)], "anims": mirrored()}));
        project.art("e_0.png", &patch(0xff0000, [2, 4, 6, 8]));
        project.art("w_0.png", &patch(0xff0000, [5, 5, 2, 1]));
        let frame = &project.pack()["frames"]["w_0"];
        assert_eq!(frame["boxes"], json!({"body": [5, 5, 2, 1], "hit": [12, 2, 3, 4]}));
        assert_eq!(frame["points"], json!({"hand": [15, 0]}));
    }

    let entry =
        json!({"name": "a_{0..1}", "from": "a.png", "slice": {"size": 8}, "flip": "y", "align": "bottom-right"});
    let project = Project::with_spec(json!({"frames": [marks(entry)]}));
    project.art("a.png", &noise(1, 16, 8));
    project.art("a_1.png", &noise(2, 3, 2));
    assert_eq!(project.pack()["frames"]["a_1"]["boxes"], json!({"body": [13, 14, 3, 2], "hit": [9, 10, 3, 4]}));
}

#[test]
fn a_mirrored_frames_own_entry_comes_first() {
    let project = Project::with_spec(json!({"anims": mirrored(), "frames": [
        {"name": "e_0", "boxes": {"a": [0, 0, 1, 1], "b": "art", "c": [0, 0, 2, 2]}, "data": 1},
        {"name": "w_0", "boxes": {"b": [3, 3, 3, 3], "c": null}, "data": null}]}));
    project.art_each(&["e_0.png", "w_0.png"], &noise(1, 16, 16));
    let frame = &project.pack()["frames"]["w_0"];
    assert_eq!((&frame["boxes"], frame.get("data")), (&json!({"b": [3, 3, 3, 3], "a": [15, 0, 1, 1]}), None));
}

#[test]
fn a_var_of_records_gives_each_frame_its_own() {
    let poses = json!({"idle": {"hit": null, "sound": "{pose}"}, "jab": {"hit": [9, 3, 5, 4], "sound": 7}, "spin": {"hit": "art", "sound": {"id": 9007199254740993u64}}});
    let data = json!({"pose": "{pose}", "sound": ["{pose.sound}"], "{pose}": "a {pose} {0..2} {", "free": "{other}"});
    let entry = json!({"name": "{pose}", "boxes": {"hit": "{pose.hit}"}, "data": data});
    let project = Project::with_spec(json!({"vars": {"pose": poses, "other": [1]}, "frames": [entry]}));
    project.art_each(&["idle.png", "jab.png", "spin.png"], &patch(0xff0000, [1, 1, 2, 2]));
    let frames = &project.pack()["frames"];
    let hits = ["idle", "jab", "spin"].map(|name| frames[name].get("boxes").cloned());
    assert_eq!(hits, [None, Some(json!({"hit": [9, 3, 5, 4]})), Some(json!({"hit": [1, 1, 2, 2]}))]);
    for name in ["idle", "jab", "spin"] {
        let expected =
            json!({"pose": name, "sound": [poses[name]["sound"]], "{pose}": "a {pose} {0..2} {", "free": "{other}"});
        assert_eq!(frames[name]["data"], expected);
    }
}

fn fighter() -> Vec<u8> {
    let art = Aseprite::default().layer("art", true, &[noise(0, 16, 16), noise(1, 16, 16)]);
    let hit = art.layer("hitbox", true, &[blank(), patch(0xff0000, [9, 3, 5, 4])]);
    hit.layer("hand", false, &[patch(0x00ff00, [7, 6, 2, 2]), blank()]).slice("feet", [4, 12, 8, 4], None).bytes()
}

#[test]
fn slices_and_layers_give_boxes_and_points_and_the_layers_leave_the_picture() {
    let boxes = json!({"hit": {"layer": "hitbox"}, "feet": {"slice": "feet"}});
    let points = json!({"hand": {"layer": "hand"}, "corner": {"slice": "feet"}});
    let project = Project::with_spec(json!({"layout": "tight", "frames": [
        {"name": "a_{0..1}", "from": "f.ase", "boxes": boxes, "points": points},
        {"name": "cut_{0..1}", "from": "f.ase", "slice": "feet", "boxes": boxes},
        {"from": "f.ase", "split": "layers", "boxes": boxes},
        {"name": "plain_{0..1}", "from": "f.ase"},
        {"name": "twin", "copy": "a_0"}]}));
    project.write("source/f.ase", fighter());
    let twin = Aseprite::default().layer("art", true, &[noise(5, 16, 16)]).layer("hitbox", true, &[noise(6, 16, 16)]);
    project.write("source/twin.ase", twin.bytes());
    let frames = &project.pack()["frames"];
    assert_eq!(frames["a_0"]["boxes"], json!({"feet": [4, 12, 8, 4]}));
    assert_eq!(frames["a_0"]["points"], json!({"hand": [7, 6], "corner": [4, 12]}));
    assert_eq!(frames["a_1"]["boxes"], json!({"hit": [9, 3, 5, 4], "feet": [4, 12, 8, 4]}));
    assert_eq!(frames["a_1"]["points"], json!({"corner": [4, 12]}));
    assert_eq!(frames["cut_1"]["boxes"], json!({"feet": [0, 0, 8, 4]}));
    assert_eq!((&frames["f_art_1"]["boxes"], frames.get("f_hitbox_1")), (&frames["a_1"]["boxes"], None));
    assert_eq!([project.frame("a_1", None), project.frame("twin", None)], [noise(1, 16, 16), noise(5, 16, 16)]);
    assert_eq!(*project.frame("plain_1", None).get_pixel(9, 3), color(0xff0000));
}

#[test]
fn a_slice_changes_from_frame_to_frame_and_its_pivot_is_the_point() {
    let hit = json!({"hit": {"slice": "hit"}});
    let project = Project::with_spec(json!({"frames": [{"from": "a.ase", "boxes": hit, "points": hit}]}));
    let file = Aseprite::default().layer("art", true, &vec![noise(0, 16, 16); 6]);
    let keys = [[1, 2, 3, 4, 5, 1, 2], [3, 0, 0, 0, 0, 0, 0], [5, 15, 0, 9, 1, 0, 0]];
    project.write("source/a.ase", file.moving_slice("hit", &keys).bytes());
    let atlas = project.pack();
    let frames = atlas["frames"].as_object().unwrap().values();
    let found: Value = frames.map(|frame| json!([frame["boxes"]["hit"], frame["points"]["hit"]])).collect();
    let (none, first) = (json!([null, null]), json!([[2, 3, 4, 5], [3, 5]]));
    assert_eq!(found, json!([none, first, first, none, none, [[15, 0, 9, 1], [15, 0]]]));
}

#[test]
fn a_glob_needs_a_layer_in_only_one_of_its_files() {
    let project = Project::with_spec(json!({"frames": [{"files": "*", "boxes": {"hit": {"layer": "hitbox"}}}]}));
    project.write("source/f.ase", fighter());
    project.art("a.png", &noise(1, 16, 16));
    let frames = &project.pack()["frames"];
    assert_eq!((frames["a"].get("boxes"), &frames["f_1"]["boxes"]["hit"]), (None, &json!([9, 3, 5, 4])));
}

#[test]
fn each_fault_names_its_place_and_its_fix() {
    let project = Project::new();
    project.write("source/f.ase", fighter());
    project.art("a.png", &noise(1, 16, 16));
    let faults: [(Value, &[&str]); 12] = [
        (
            json!({"from": "f.ase", "boxes": {"a": {"layer": "hitbx"}}}),
            &["f.ase has no layer", "did you mean `hitbox`"],
        ),
        (json!({"files": "*", "points": {"a": {"slice": "fet"}}}), &["f.ase has no slice", "did you mean `feet`"]),
        (json!({"name": "a", "boxes": {"a": {"layer": "hit"}}}), &["a.png has no layer", "in the editor"]),
        (json!({"name": "b", "copy": "b", "boxes": {"a": {"slice": "feet"}}}), &["the original's entry"]),
        (json!({"name": "a", "boxes": {"hit": [1, 2, 3]}}), &["`hit` must be `[x, y, w, h]`", "bakesheet.json"]),
        (json!({"name": "a", "boxes": {"hit": [1, 2, -3, 4]}}), &["the width and the height"]),
        (json!({"name": "a", "boxes": {"hit": [1.5, 2, 3, 4]}}), &["whole pixels"]),
        (json!({"name": "a", "boxes": {"hit": {"layr": "x"}}}), &["did you mean `layer`"]),
        (json!({"name": "a", "boxes": {"hit": {"x": 1, "y": 2}}}), &["write a list"]),
        (json!({"name": "a", "boxes": [1, 2, 3, 4]}), &["give each a name"]),
        (json!({"name": "a", "points": {"hand": "art"}}), &["`hand` must be `[x, y]`"]),
        (json!({"name": "a{0..99999}", "data": "x".repeat(1000)}), &["limit of 64 MB"]),
    ];
    for (entry, words) in faults {
        project.spec(json!({"frames": [entry]}));
        project.refuses("pack", words);
    }
}

#[test]
fn slices_of_one_name_each_give_a_box_and_a_point() {
    let wall = json!({"slice": "wall"});
    let entry = json!({"from": "a.ase", "flip": "x", "boxes": {"solid": wall, "solid_2": [0, 0, 1, 1]}, "points": {"at": wall}});
    let project = Project::with_spec(json!({"frames": [entry]}));
    let file = Aseprite::default().layer("art", true, &[noise(1, 16, 16)]);
    project.write("source/a.ase", file.slice("wall", [1, 1, 3, 3], None).slice("wall", [9, 9, 4, 4], None).bytes());
    let frame = &project.pack()["frames"]["a"];
    assert_eq!(frame["boxes"], json!({"solid": [12, 1, 3, 3], "solid_2": [15, 0, 1, 1], "solid_3": [3, 9, 4, 4]}));
    assert_eq!(frame["points"], json!({"at": [14, 1], "at_2": [6, 9]}));

    project.spec(json!({"cell": 3, "frames": [{"from": "a.ase", "slice": "wall"}]}));
    assert_eq!(project.codes("pack", 0), ["shadowed-source"]);
}

#[test]
fn each_painted_patch_gives_a_box_row_by_row() {
    let mut marks = patch(0xff0000, [12, 1, 3, 9]);
    for [x, y] in [[2, 3], [1, 4], [0, 5], [15, 15]] {
        marks.put_pixel(x, y, color(0x00ff00));
    }
    let file = Aseprite::default().layer("art", true, &[blank(), blank()]).layer("hit", true, &[marks, blank()]);
    let separate = json!({"layer": "hit", "separate": true});
    let project = Project::with_spec(json!({"frames": [
        {"from": "a.aseprite", "boxes": {"hit": separate, "all": {"layer": "hit"}}, "points": {"at": separate}}]}));
    project.write("source/a.aseprite", file.bytes());
    let frames = &project.pack()["frames"];
    assert_eq!(
        frames["a_0"]["boxes"],
        json!({"hit": [12, 1, 3, 9], "hit_2": [0, 3, 3, 3], "hit_3": [15, 15, 1, 1], "all": [0, 1, 16, 15]})
    );
    assert_eq!(frames["a_0"]["points"], json!({"at": [12, 1], "at_2": [2, 3], "at_3": [15, 15]}));
    assert_eq!(keys(&frames["a_1"]), ["x", "y", "w", "h"]);
}
