//! Files that hold several frames: Aseprite, GIF, APNG and WebP.

use serde_json::json;

use crate::support::{Project, keys, noise, repo};

fn with_slime(frames: serde_json::Value) -> Project {
    let project = Project::with_spec(json!({"frames": frames}));
    project.write("source/slime.aseprite", std::fs::read(repo("examples/aseprite/source/slime.aseprite")).unwrap());
    project
}

#[test]
fn every_format_gives_the_same_frames_and_timing() {
    let project = Project::with_spec(json!({"cell": 8}));
    for kind in ["gif", "png", "webp"] {
        project.write(
            &format!("source/{kind}/blink.{kind}"),
            std::fs::read(repo(&format!("fixtures/images/blink.{kind}"))).unwrap(),
        );
    }
    let atlas = project.pack();
    assert_eq!(keys(&atlas["anims"]), ["gif/blink", "png/blink", "webp/blink"]);
    assert_ne!(project.frame("png/blink_0", None), project.frame("png/blink_1", None));
    for kind in ["gif", "png", "webp"] {
        assert_eq!(atlas["anims"][format!("{kind}/blink")]["durations"], json!([100, 200, 100]));
        (0..3).for_each(|step| {
            assert_eq!(
                project.frame(&format!("{kind}/blink_{step}"), None),
                project.frame(&format!("png/blink_{step}"), None)
            )
        });
    }
}

#[test]
fn tags_become_animations_and_a_file_replaces_one_frame() {
    for frames in [
        json!([{"from": "slime.aseprite", "slice": "feet"}]),
        json!([{"files": "*"}]),
        json!([{"from": "slime.aseprite"}, {"files": "*"}]),
    ] {
        let project = with_slime(frames.clone());
        project.art("slime_1.png", &noise(1, 16, 16));
        let atlas = project.pack();
        assert_eq!(keys(&atlas["frames"]).len(), 8);
        assert_eq!(
            atlas["anims"]["slime_idle"],
            json!({"frames": ["slime_0", "slime_1", "slime_2", "slime_1"], "fps": 1000.0 / 180.0})
        );
        assert_eq!(atlas["anims"]["slime_hop"]["loop"], false);
        assert_eq!(
            atlas["frames"]["slime_0"]["pivot"],
            if frames[0]["slice"].is_null() { json!(null) } else { json!([0.5, 1]) }
        );
        assert_eq!(project.frame("slime_1", None), noise(1, 16, 16));
    }
}

#[test]
fn layers_are_chosen_by_name_group_or_glob() {
    let entry = |name: &str, key: &str, layers: &[&str]| json!({"name": name, "from": "slime.aseprite", key: layers});
    let project = with_slime(json!([
        entry("usual", "except_layers", &[]),
        entry("listed", "only_layers", &["shadow", "slime/*"]),
        entry("afloat", "except_layers", &["shadow"]),
        entry("group", "only_layers", &["slime"]),
        entry("king", "only_layers", &["slime", "crown"]),
    ]));
    project.pack();
    let [usual, listed, afloat, group, king] =
        ["usual", "listed", "afloat", "group", "king"].map(|name| project.frame(name, None));
    assert!(usual == listed && afloat == group && usual != afloat && king != group);
    project.spec(json!({"frames": [{"name": "x", "from": "flat.png", "only_layers": "crown"}]}));
    project.refuses("pack", &["only an Aseprite file"]);
    project.spec(json!({"frames": [entry("x", "only_layers", &["crwon"])]}));
    project.refuses("pack", &["slime.aseprite", "crwon", "did you mean `crown`"]);
}

#[test]
fn frames_that_are_hidden_or_skipped_are_pointed_out() {
    let project = with_slime(json!(["slime"]));
    assert_eq!(project.codes("pack", 0), ["skipped-frames"]);
    project.art("slime.png", &noise(1, 16, 16));
    assert_eq!(project.codes("pack", 0), ["shadowed-source"]);
    assert_eq!(project.frame("slime", None), noise(1, 16, 16));
}

#[test]
fn a_damaged_file_brings_no_false_alarm_about_its_frames() {
    let project =
        Project::with_spec(json!({"anims": {"a": {"frames": "slime_0"}, "b": {"copy": "slime_hop", "flip": "x"}}}));
    project.write("source/slime.aseprite", "not an image");
    assert_eq!(project.codes("pack", 2), ["bad-image"]);
}

#[test]
fn a_step_that_is_also_a_frame_of_its_name_unpacks_once() {
    let project = Project::with_spec(json!({"cell": 8, "exports": "libgdx"}));
    project.write("source/blink.gif", std::fs::read(repo("fixtures/images/blink.gif")).unwrap());
    project.pack();
    assert_eq!(project.json("unpack sheet.atlas --out back", 0)["written"].as_array().unwrap().len(), 3);
    assert_eq!(project.image("back/blink_2.png"), project.frame("blink_2", None));
}
