//! A sheet for each file: its name, its cell, its outputs beside it, and what becomes of them when the file goes.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::aseprite_writer::Aseprite;
use crate::compare::assert_contains;
use crate::support::{Project, Watching, color, crop, keys, noise, rect, solid};

fn animation(frames: u64, side: u32) -> Vec<u8> {
    let frames: Vec<RgbaImage> = (0..frames).map(|seed| noise(seed, side, side)).collect();
    Aseprite::default().layer("art", true, &frames).bytes()
}

/// A sheet beside each file that `each` matches.
fn beside(each: &str, mut more: Value) -> Value {
    (more["out"], more["layout"]) = (json!("source"), json!("rows"));
    more["sheets"] = json!({"{**x}": {"each": each}});
    more
}

fn names(project: &Project) -> Vec<String> {
    project.files().into_keys().filter_map(|name| Some(name.strip_prefix("source/")?.to_owned())).collect()
}

#[test]
fn each_file_gets_a_sheet_with_the_cell_of_its_frames() {
    let project = Project::with_two_teams(beside("{**x}.aseprite", json!({"exports": ["godot"], "variants": "red"})));
    project.write("source/foes/Bat's (v1.2)+@2x.aseprite", animation(3, 24));
    project.write("source/rock.aseprite", animation(1, 5));
    project.run("pack --deny warnings", 0);
    project.run("check --deny warnings", 0);

    let bat = project.read_json("source/foes/Bat's (v1.2)+@2x.json");
    assert_eq!((&bat["cell"], &bat["meta"]["pages"][0]["image"]), (&json!(24), &json!("Bat's (v1.2)+@2x.png")));
    assert_eq!(project.image("source/foes/Bat's (v1.2)+@2x.red.png").dimensions(), (72, 24));
    assert_contains(
        &project.read("source/foes/Bat's (v1.2)+@2x.red.frames.tres"),
        &["path=\"Bat's (v1.2)+@2x.red.png"],
    );

    // The sheet has the name of its only frame, and must not take that frame's place.
    project.write("source/rock.aseprite", animation(1, 7));
    project.run("pack --deny warnings", 0);
    assert_eq!(project.image("source/rock.png"), noise(0, 7, 7));
}

#[test]
fn the_cell_follows_slices_and_effects_unless_the_spec_gives_one() {
    let entry = json!({"from": "{*x}.png", "slice": {"size": [4, 6]}, "effects": [{"scale": 2}]});
    let mut spec = json!({"sheets": {"{*x}": {"each": "{*x}.png", "frames": [entry]}}});
    let project = Project::with_spec(spec.clone());
    project.art("sheet.png", &noise(1, 12, 6));
    assert_eq!(project.pack()["cell"], json!([8, 12]));
    spec["cell"] = json!(16);
    project.spec(spec);
    project.refuses("pack", &["8x12", "16x16"]);
}

#[test]
fn neither_another_sheet_nor_its_file_replaces_a_frame() {
    let project = Project::with_spec(beside("{**x}.aseprite", json!({})));
    project.write("source/fire.aseprite", animation(3, 8));
    project.write("source/fire_2.aseprite", animation(1, 8));
    project.run("pack --deny warnings", 0);
    project.run("check --deny warnings", 0);
    assert_eq!(crop(&project.image("source/fire.png"), [16, 0, 8, 8]), noise(2, 8, 8));
}

#[test]
fn an_old_export_is_replaced_only_with_force_and_a_drawing_never() {
    let project = Project::with_spec(beside("{**x}.aseprite", json!({})));
    project.write("source/bat.aseprite", animation(1, 8));
    project.art("bat.png", &noise(9, 8, 8));
    project.refuses("pack", &["bat.png", "--force"]);
    project.run("pack --force", 0);
    assert_eq!(project.image("source/bat.png"), noise(0, 8, 8));

    let project = Project::with_spec(beside("{**x}.png", json!({})));
    project.art("bat.png", &noise(9, 8, 8));
    project.refuses("pack --force", &["bat.png", "inputs"]);
}

#[test]
fn outputs_and_companions_get_no_sheet() {
    let mut spec = beside("{**x}.png", json!({"companions": {"normal": {"suffix": "_n"}}, "image": "source"}));
    spec["layout"] = json!("grid");
    let project = Project::with_two_teams(spec);
    project.art_each(&["a/bat.png", "a/bat_n.png"], &solid(0x6a6a6a));
    project.run("pack --deny warnings", 0);
    let written = names(&project);
    assert_eq!(
        written,
        ["a/bat.blue.png", "a/bat.json", "a/bat.normal.png", "a/bat.png", "a/bat.red.png", "a/bat_n.png"]
    );

    // An optimiser drops the fingerprint in the image, and a killed run has written no atlas.
    project.art("a/bat.red.png", &project.image("source/a/bat.red.png"));
    project.run("check --deny warnings", 0);
    project.run("pack --force", 0);
    project.remove("source/a/bat.json");
    project.run("pack --deny warnings", 0);
    assert_eq!(names(&project), written);
}

#[test]
fn the_outputs_go_with_their_file_but_paint_stays() {
    let project = Project::with_spec(beside("{**x}.aseprite", json!({"exports": ["godot", "frames"]})));
    project.write("source/rock.aseprite", animation(1, 8));
    project.run("pack", 0);
    let of_rock = names(&project);
    project.write_each(&["source/bat/bat.aseprite", "source/cat.aseprite"], animation(2, 8));
    project.run("pack", 0);
    project.paint("source/cat.png", [0, 0, 1, 1], color(0xff00ff));
    project.remove("source/bat/bat.aseprite");
    project.remove("source/cat.aseprite");

    project.run("pack --sheet rock", 0);
    assert_contains(&project.run("check", 1).stdout, &["left over", "source/bat/bat.frames.tres"]);
    assert_contains(&project.run("pack --deny warnings", 0).stdout, &["left", "source/cat.png"]);
    assert_eq!(names(&project), [&["cat.json".to_owned(), "cat.png".to_owned()], &of_rock[..]].concat());
    assert!(!project.path("source/bat").exists());
    project.run("check --deny warnings", 0);
    project.remove("source/cat.png");
    project.run("pack", 0);
    assert_eq!(names(&project), of_rock);
}

#[test]
fn a_copy_and_another_specs_sheet_are_not_left_over() {
    let project = Project::new();
    for (folder, file) in [("a", "ant"), ("b", "bee")] {
        let spec = json!({"out": "../assets", "sheets": {"{**x}": {"each": "{**x}.aseprite"}}});
        project.write(&format!("{folder}/bakesheet.json"), spec.to_string());
        project.write(&format!("{folder}/source/{file}.aseprite"), animation(2, 8));
        project.run(&format!("pack {folder}"), 0);
    }
    project.write("assets/old/ant.json", project.read("assets/ant.json"));
    project.write("assets/old/ant.png", std::fs::read(project.path("assets/ant.png")).unwrap());
    assert_eq!(project.json("pack a", 0)["removed"], json!([]));
}

#[test]
fn captures_may_come_from_folders_too_and_a_folder_with_no_art_gives_no_sheet() {
    let of_files = json!({"source": "art/{*kind}", "layout": "stable"});
    let sheets = json!({"{*kind}/{*x}": of_files, "{*kind}": {"source": "art/{*kind}", "cell": 8, "each": []}});
    let project = Project::with_spec(json!({"out": "out", "each": "{*x}.aseprite", "sheets": sheets}));
    project.write("art/foes/bat.aseprite", animation(2, 8));
    project.write("art/notes/todo.txt", "");
    let written = ["out/foes/bat.png", "bakesheet.foes~bat.lock", "out/foes/bat.json", "out/foes.png", "out/foes.json"];
    assert_eq!(project.json("pack", 0)["written"], json!(written));
}

#[test]
fn a_wrong_each_is_explained() {
    for (spec, words) in [
        (json!({"each": "*.aseprite"}), ["`each`", "without `sheets`"]),
        (json!({"sheets": {"{*x}": {"each": "{*x}.gif"}}}), ["no image in source", "{*x}.gif"]),
        (json!({"sheets": {"{*x}": {"each": "{**x}.aseprite"}}}), ["{*x}", "does not capture"]),
        (json!({"sheets": {"{*x}": {"each": "*/{*x}.aseprite"}}}), ["a/bat.aseprite", "b/bat.aseprite"]),
        (json!({"sheets": {"{*x}": {"each": "{*x}.aseprite"}}}), ["a&b.aseprite", "rename that file"]),
    ] {
        let project = Project::with_spec(spec);
        project.write_each(&["source/a/bat.aseprite", "source/b/bat.aseprite", "source/a&b.aseprite"], animation(1, 8));
        project.refuses("pack", &words);
    }
}

#[test]
fn paint_on_a_sheet_is_adopted_beside_its_file() {
    let project = Project::with_spec(beside("{**x}.aseprite", json!({})));
    project.write("source/bat/bat.aseprite", animation(2, 8));
    project.run("pack", 0);
    project.paint("source/bat/bat.png", [8, 0, 2, 2], color(0xff00ff));
    let painted = project.image("source/bat/bat.png");
    assert_eq!(project.json("adopt", 0)["adopted"], json!(["bat/bat_1"]));
    project.run("check --deny warnings", 0);
    let atlas = project.read_json("source/bat/bat.json");
    assert_eq!(keys(&atlas["frames"]), ["bat/bat_0", "bat/bat_1"]);
    assert_eq!(project.image("source/bat/bat_1.png"), crop(&painted, rect(&atlas["frames"]["bat/bat_1"])));
}

#[test]
fn watch_follows_files_that_come_and_go() {
    let project = Project::with_spec(beside("{**x}.aseprite", json!({})));
    project.write("source/empty/.keep", "");
    let watching = Watching::start(&project, &[]);
    assert_eq!(watching.build()["diagnostics"][0]["code"], "missing-file");
    project.write("source/empty/bat.aseprite", animation(2, 8));
    assert_eq!(watching.written(), json!(["source/empty/bat.png", "source/empty/bat.json"]));
    project.write("source/new/cat.aseprite", animation(2, 8));
    assert_eq!(watching.written(), json!(["source/new/cat.png", "source/new/cat.json"]));
    project.remove("source/empty/bat.aseprite");
    watching.catch_up(&project);
    assert_eq!(names(&project), ["empty/.keep", "new/cat.aseprite", "new/cat.json", "new/cat.png"]);
}

#[test]
fn diff_shows_changed_new_and_removed_sheets() {
    let project = Project::with_spec(beside("{**x}.aseprite", json!({})));
    project.write_each(&["source/a/bat.aseprite", "source/b/cat.aseprite"], animation(2, 8));
    project.run("pack", 0);
    project.commit();
    project.write_each(&["source/a/bat.aseprite", "source/c/dog.v2.aseprite"], animation(3, 8));
    project.remove("source/b/cat.aseprite");
    let from_source = project.run("diff --from-source", 1).stdout;
    project.run("check --report report", 1);
    assert!(project.path("report/a-bat-diff.png").exists());
    project.run("pack", 0);
    assert_contains(&from_source, &["a/bat_2", "b/cat_0", "c/dog.v2_0"]);
    assert_eq!(project.run("diff", 1).stdout, from_source);
    assert_contains(&project.run("diff /dev/null source/c/dog.v2.png", 1).stdout, &["c/dog.v2_0"]);
}
