//! Files that hold several frames: Aseprite, GIF, APNG and WebP.

use serde_json::json;

use crate::support::{Project, items, keys, noise, repo};

fn with_slime(frames: serde_json::Value) -> Project {
    let project = Project::with_spec(json!({"frames": frames}));
    project.write("source/slime.aseprite", std::fs::read(repo("examples/aseprite/source/slime.aseprite")).unwrap());
    project
}

#[test]
fn every_format_gives_the_same_frames_and_timing() {
    let project = Project::with_spec(json!({"cell": 8}));
    for kind in ["gif", "png", "webp"] {
        let blink = std::fs::read(repo(&format!("pixels/fixtures/blink.{kind}"))).unwrap();
        project.write(&format!("source/{kind}/blink.{kind}"), blink);
    }
    let atlas = project.pack();
    assert_eq!(keys(&atlas["anims"]), ["gif/blink", "png/blink", "webp/blink"]);
    assert_ne!(project.frame("png/blink_0", None), project.frame("png/blink_1", None));
    for kind in ["gif", "png", "webp"] {
        assert_eq!(atlas["anims"][format!("{kind}/blink")]["durations"], json!([100, 200, 100]));
        for step in 0..3 {
            let [own, from_png] = [kind, "png"].map(|kind| project.frame(&format!("{kind}/blink_{step}"), None));
            assert_eq!(own, from_png);
        }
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
        let expected = json!({"frames": ["slime_0", "slime_1", "slime_2", "slime_1"], "fps": 1000.0 / 180.0});
        assert_eq!(atlas["anims"]["slime_idle"], expected);
        assert_eq!(atlas["anims"]["slime_hop"]["loop"], false);
        let pivot = if frames[0]["slice"].is_null() { json!(null) } else { json!([0.5, 1]) };
        assert_eq!(atlas["frames"]["slime_0"]["pivot"], pivot);
        assert_eq!(project.frame("slime_1", None), noise(1, 16, 16));
    }
}

#[test]
fn layers_are_chosen_by_name_group_or_glob() {
    let entry = |name: &str, key: &str, layers: &[&str]| json!({"name": name, "from": "slime.aseprite", key: layers});
    let project = with_slime(json!([
        entry("default", "except_layers", &[]),
        entry("listed", "only_layers", &["shadow", "slime/*"]),
        entry("no_shadow", "except_layers", &["shadow"]),
        entry("group", "only_layers", &["slime"]),
        entry("crowned", "only_layers", &["slime", "crown"]),
    ]));
    project.pack();
    let [default, listed, no_shadow, group, crowned] =
        ["default", "listed", "no_shadow", "group", "crowned"].map(|name| project.frame(name, None));
    assert_eq!((&default, &no_shadow), (&listed, &group));
    assert_ne!(default, no_shadow);
    assert_ne!(crowned, group);
    project.spec(json!({"frames": [{"name": "x", "from": "flat.png", "only_layers": "crown"}]}));
    project.refuses("pack", &["only an editor's own file"]);
    project.spec(json!({"frames": [entry("x", "only_layers", &["crwon"])]}));
    project.refuses("pack", &["slime.aseprite", "crwon", "did you mean `crown`"]);
}

#[test]
fn hidden_files_and_skipped_frames_are_reported() {
    let project = with_slime(json!(["slime"]));
    assert_eq!(project.codes("pack", 0), ["skipped-frames"]);
    project.art("slime.png", &noise(1, 16, 16));
    assert_eq!(project.codes("pack", 0), ["shadowed-source"]);
    assert_eq!(project.frame("slime", None), noise(1, 16, 16));
}

#[test]
fn a_damaged_file_causes_no_errors_about_its_frames() {
    let project =
        Project::with_spec(json!({"anims": {"a": {"frames": "slime_0"}, "b": {"copy": "slime_hop", "flip": "x"}}}));
    project.write("source/slime.aseprite", "not an image");
    assert_eq!(project.codes("pack", 2), ["bad-image"]);
}

#[test]
fn a_libgdx_step_that_is_also_a_frame_is_unpacked_once() {
    let project = Project::with_spec(json!({"cell": 8, "exports": "libgdx"}));
    project.write("source/blink.gif", std::fs::read(repo("pixels/fixtures/blink.gif")).unwrap());
    project.pack();
    assert_eq!(items(&project.json("unpack sheet.atlas --out back", 0)["written"]).len(), 3);
    assert_eq!(project.image("back/blink_2.png"), project.frame("blink_2", None));
}
