//! `split` by groups, and by layers that are in groups.

use serde_json::{Value, json};

use crate::aseprite_writer::Aseprite;
use crate::boxes::patch;
use crate::support::{Project, color, keys, solid};

fn project(paths: &[&str], entry: Value) -> Project {
    let file =
        paths.iter().zip(1..).fold(Aseprite::default(), |file, (path, rgb)| file.layer(path, true, &[solid(rgb)]));
    let project = Project::with_spec(json!({"frames": [entry]}));
    project.write("source/a.aseprite", file.bytes());
    project
}

#[test]
fn a_part_is_named_with_as_many_groups_as_tell_it_apart() {
    let paths = ["shadow", "left/upper/arm", "left/hand", "right/upper/arm", "right/Hand", "right/ring"];
    for (split, name, wanted) in [
        ("groups", None, "a_shadow a_left a_right"),
        ("groups", Some("x/{group}"), "x/shadow x/left x/right"),
        ("layers", None, "a_shadow a_left_upper_arm a_left_hand a_right_upper_arm a_right_Hand a_ring"),
        ("layers", Some("{layer}"), "shadow left_upper_arm left_hand right_upper_arm right_Hand ring"),
        ("layers", Some("{group}/{layer}"), "shadow left_upper/arm left/hand right_upper/arm right/Hand right/ring"),
    ] {
        let mut entry = json!({"from": "a.aseprite", "split": split});
        if let Some(name) = name {
            entry["name"] = name.into();
        }
        assert_eq!(keys(&project(&paths, entry).pack()["frames"]).join(" "), wanted);
    }
    let twice = project(&["left/a", "b", "left/c"], json!({"from": "a.aseprite", "split": "groups"}));
    twice.refuses("pack", &["a.aseprite", "two groups called `left`"]);
}

#[test]
fn a_var_called_group_keeps_its_meaning() {
    let project = project(&["left/arm"], json!("x"));
    project.spec(json!({"vars": {"group": "ui"}, "frames": [{"from": "a.aseprite", "split": "layers", "name": "{group}_{layer}"}]}));
    assert_eq!(keys(&project.pack()["frames"]), ["ui_arm"]);
}

#[test]
fn each_group_has_its_own_boxes_companions_and_events() {
    let twice = |image: image::RgbaImage| [image.clone(), image];
    let file = Aseprite::default()
        .layer("hit", true, &twice(patch(1, [9, 9, 1, 1])))
        .layer("orc/body", true, &twice(solid(2)))
        .layer("orc/hit", false, &twice(patch(1, [1, 1, 2, 2])))
        .cel_text(1, "event:roar")
        .layer("orc/glow", true, &twice(solid(3)))
        .layer("elf/body", true, &twice(solid(4)))
        .layer("elf/hat", true, &twice(patch(5, [0, 0, 1, 1])))
        .layer("elf/glow", true, &twice(solid(6)))
        .tags(&[("idle", 0, 1, 0)]);
    let project = Project::with_spec(json!({"columns": 4, "companions": {"glow": {"layer": "glow"}}, "frames": [
        {"from": "a.aseprite", "split": "groups", "events": true, "boxes": {"hit": {"layer": "hit"}}, "tags": {"name": "{tag}_{group}"}}]}));
    project.write("source/a.aseprite", file.bytes());
    let atlas = project.pack();
    assert_eq!(keys(&atlas["frames"]), ["a_orc_0", "a_orc_1", "a_elf_0", "a_elf_1"]);
    assert_eq!(
        json!(["a_orc_0", "a_elf_0"].map(|name| &atlas["frames"][name]["boxes"]["hit"])),
        json!([[1, 1, 2, 2], [9, 9, 1, 1]])
    );
    assert_eq!(
        json!(["idle_orc", "idle_elf"].map(|name| &atlas["anims"][name]["events"])),
        json!([[{"step": 1, "name": "roar"}], null])
    );
    let row = |file: &str| [0, 32, 33].map(|x| *project.image(file).get_pixel(x, 0));
    assert_eq!([row("sheet.png"), row("sheet.glow.png")], [[2, 5, 4].map(color), [3, 6, 6].map(color)]);
}
