//! `unpack`: every format gives the same frames, and nothing lands where it should not.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::kit::{Project, files_in, noise, png, repo};

const ATLASES: [&str; 7] =
    ["hash.json", "array.json", "linked-1.json", "phaser.json", "starling.xml", "gdx-old.atlas", "gdx-new.atlas"];

fn samples() -> Project {
    Project::copy_of(&repo("fixtures/atlases"))
}

#[track_caller]
fn assert_unpacks(project: &Project, atlas: &str) {
    let answer = project.json(&format!("unpack {atlas} --out out"), 0);
    assert_eq!((answer["written"].as_array().unwrap().len(), &answer["diagnostics"]), (4, &json!([])), "{atlas}");
    for frame in ["plain", "walk/step_0", "walk/step_1"] {
        assert!(project.image(&format!("out/{frame}.png")) == project.image("whole.png"), "{atlas}: {frame}");
    }
    assert!(project.image("out/blank.png") == RgbaImage::new(8, 9), "{atlas}");
}

/// `t.json` names no image, so it means `t.png`.
fn with_frames(frames: impl IntoIterator<Item = Value>) -> Project {
    let project = Project::new();
    project.write("t.png", png(&noise(1, 4, 4)));
    project.write("t.json", format!("{:#}", json!({"frames": Value::from_iter(frames)})));
    project
}

fn with_names(names: &[&str]) -> Project {
    with_frames(names.iter().map(|name| json!({"filename": name, "frame": {"x": 0, "y": 0, "w": 2, "h": 2}})))
}

#[test]
fn every_format_gives_whole_upright_frames_in_every_encoding() {
    for atlas in ATLASES {
        let text = samples().read(atlas);
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for bytes in [text.into(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into_bytes()] {
            let project = samples();
            project.write(atlas, bytes);
            assert_unpacks(&project, atlas);
        }
    }
}

#[test]
fn an_image_may_be_in_another_folder() {
    let project = samples();
    project.write("data/a.json", project.read("hash.json").replace("page.png", r"..\\page.png"));
    assert_unpacks(&project, "data/a.json");
}

#[test]
fn our_own_pages_unpack_to_their_art() {
    let project = Project::with_spec(json!({"max_size": 32}));
    (0..6).for_each(|index| project.art(&format!("a/f{index}.png"), &noise(index, 16, 16)));
    assert_eq!(project.pack()["meta"]["pages"].as_array().unwrap().len(), 2);
    project.run("unpack sheet.json --out one --jobs 1", 0);
    assert_eq!(project.run("unpack sheet.json --out many --jobs 4 --quiet", 0).stdout, "");
    assert!((0..6).all(|index| project.image(&format!("one/a/f{index}.png")) == noise(index, 16, 16)));
    assert!(files_in(&project.path("one")) == files_in(&project.path("many")));
}

#[test]
fn one_run_names_every_unusable_name() {
    let long = "x".repeat(252);
    let project = with_names(&[
        "fine", "../up", "..\\back", "/root", "C:drive", "a//b", "dir/NUL", "dot./a", "Twin", "twin.png", "f",
        "F.png/a", &long,
    ]);
    let said = ["../up", "back", "/root", "C:drive", "a//b", "device", "dot./a", "one file", "a folder of", "255"];
    project.refuses("unpack t.json --out out --force", &said);
    assert!(!project.path("out").exists());
}

#[test]
fn only_force_replaces_a_file_and_nothing_replaces_the_atlas() {
    let project = with_names(&["a"]);
    project.write("out/a.png", "mine");
    project.refuses("unpack t.json --out out", &["out/a.png", "--force"]);
    project.run("unpack t.json --out out --force", 0);
    assert_eq!(project.image("out/a.png").dimensions(), (2, 2));
    with_names(&["a", "t"]).refuses("unpack t.json --out . --force", &["t.png", "part of the atlas"]);
}

#[cfg(unix)]
#[test]
fn links_lead_nothing_out_of_the_folder() {
    let project = with_names(&["link/deep/a"]);
    project.write("elsewhere/b.png", "mine");
    project.write("out/notes.txt", "");
    std::os::unix::fs::symlink("../elsewhere", project.path("out/link")).unwrap();
    project.refuses("unpack t.json --out out --force", &["out/link", "through a link"]);
    assert!(!project.path("elsewhere/deep").exists());

    std::os::unix::fs::symlink("../elsewhere/b.png", project.path("out/b.png")).unwrap();
    project.write("t.json", with_names(&["b"]).read("t.json"));
    project.run("unpack t.json --out out --force", 0);
    assert_eq!(project.read("elsewhere/b.png"), "mine");
}

#[test]
fn a_fault_on_a_later_page_leaves_nothing() {
    let project = samples();
    project.write("phaser.json", project.read("phaser.json").replace("plain", "deep/er/plain"));
    project.write("page.png", "version https://git-lfs");
    project.refuses("unpack phaser.json --out out", &["page.png", "LFS"]);
    assert!(!project.path("out").exists());
}

#[test]
fn impossible_frames_are_errors_and_empty_ones_warnings() {
    let frame =
        |name: &str, x: u32, side: u32| json!({"filename": name, "frame": {"x": x, "y": 0, "w": side, "h": side}});
    with_frames([frame("out", 3, 2), frame("vast", 0, 99_999)])
        .refuses("unpack t.json --out out", &["t.json", "`out` reaches outside t.png", "99999"]);
    with_frames((0..5).map(|index| frame(&format!("f{index}"), 0, 16_384)))
        .refuses("unpack t.json --out out", &["t.json", "limit"]);
    let project = with_frames([frame("none", 0, 0)]);
    assert_eq!(project.codes("unpack t.json --out out", 0), ["wrong-size"]);
    assert!(project.image("out/none.png") == RgbaImage::new(1, 1));
}

#[test]
fn a_damaged_atlas_is_named_and_never_crashes_it() {
    for atlas in ATLASES {
        let (project, mut refused) = (samples(), 0);
        let bytes = project.read(atlas).into_bytes();
        for at in (0..bytes.len()).step_by(37) {
            for damaged in [bytes[..at].to_vec(), [&bytes[..at], b"-9", &bytes[at + 1..]].concat()] {
                project.write(atlas, damaged);
                let said = project.attempt(&format!("unpack {atlas} --out out --force"));
                let is_named = said.code == 2 && (said.stderr.contains(atlas) || said.stderr.contains("cannot read"));
                assert!(said.code == 0 || is_named, "{atlas} at {at}: {}", said.stderr);
                refused += usize::from(is_named);
            }
        }
        assert!(refused > 0, "{atlas}");
    }
}

#[test]
fn what_a_killed_unpack_staged_is_cleared_from_every_folder() {
    let project = Project::with_spec(json!({"frames": ["a", "deep/down/b"]}));
    project.pack();
    for folder in ["out", "out/deep/down"] {
        project.write(&format!("{folder}/.bakesheet-staged-1-1"), "half");
    }
    project.run("unpack sheet.json --out out", 0);
    assert!(crate::kit::files_in(&project.path("out")).into_keys().eq(["a.png", "deep/down/b.png"]));
}

#[test]
fn an_endless_or_network_path_stands_for_the_file_beside_the_atlas() {
    let project = Project::new();
    project.write("u.png", png(&noise(1, 4, 4)));
    let page = |name: &str, meta| json!({"frames": {name: {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}}, "meta": meta});
    let meta =
        json!({"image": "a/".repeat(100_000) + "u.png", "related_multi_packs": ["//server.invalid/share/v.json"]});
    project.write("u.json", page("a", meta).to_string());
    project.write("v.json", page("b", json!({"image": "u.png"})).to_string());
    assert_eq!(project.json("unpack u.json --out out", 0)["written"], json!(["out/a.png", "out/b.png"]));
}
