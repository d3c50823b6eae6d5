//! `watch` on a spec with `sheets`: only what changed is built, and the files are those of a fresh `pack`.

use serde_json::{Value, json};

use crate::compare::assert_same_files;
use crate::support::{Project, Watching, color, items, noise, png};
use crate::watch::save;

fn draw(project: &Project, name: &str, seed: u64) {
    save(project, name, png(&noise(seed, 16, 16)));
}

/// The atlases of the sheets that a build covered, written or not.
fn covered(build: &Value) -> Vec<&str> {
    let files = items(&build["written"]).iter().chain(items(&build["unchanged"])).filter_map(Value::as_str);
    let mut atlases: Vec<&str> = files.filter(|file| file.ends_with(".json")).collect();
    atlases.sort_unstable();
    atlases
}

fn codes(build: &Value) -> Vec<&str> {
    items(&build["diagnostics"]).iter().filter_map(|found| found["code"].as_str()).collect()
}

fn assert_is_fresh(project: &Project) {
    let watched = project.files();
    project.run("pack --force", 0);
    assert_same_files(&project.files(), &watched);
}

fn hats_and_tools(source: &str) -> Project {
    let project = Project::with_spec(json!({"out": "out", "layout": "stable", "sheets": {"{*x}": {"source": source}}}));
    for (seed, sheet) in [(0, "hats"), (1, "tools")] {
        draw(&project, &format!("{}/a.png", source.replace("{*x}", sheet)), seed);
    }
    project
}

#[test]
fn a_save_builds_only_its_own_sheet_and_the_spec_builds_all() {
    for flags in [&[][..], &["--poll"]] {
        let project = hats_and_tools("art/{*x}");
        let watching = Watching::start(&project, flags);
        assert_eq!(covered(&watching.build()), ["out/hats.json", "out/tools.json"]);
        for (seed, sheet) in [(2, "tools"), (3, "hats"), (4, "tools")] {
            watching.assert_no_build(&project);
            draw(&project, &format!("art/{sheet}/f{seed}.png"), seed);
            assert_eq!(covered(&watching.build()), [format!("out/{sheet}.json")], "{flags:?}");
        }
        save(&project, "bakesheet.json", project.read("bakesheet.json").replacen('{', r#"{"exports": "css","#, 1));
        assert_eq!(covered(&watching.build()), ["out/hats.json", "out/tools.json"]);
        assert_is_fresh(&project);
    }
}

#[test]
fn a_new_folder_becomes_a_sheet_and_a_removed_one_leaves_its_outputs() {
    for flags in [&[][..], &["--poll"]] {
        let project = hats_and_tools("art/{*x}/sprites");
        let watching = Watching::start(&project, flags);
        watching.build();
        std::fs::create_dir(project.path("art/capes")).unwrap();
        watching.assert_no_build(&project);
        draw(&project, "new/c.png", 2);
        std::fs::rename(project.path("new"), project.path("art/capes/sprites")).unwrap();
        assert_eq!(covered(&watching.build()), ["out/capes.json"], "{flags:?}");

        std::fs::rename(project.path("art/hats"), project.path("old")).unwrap();
        let build = watching.build();
        assert_eq!((covered(&build), codes(&build)), (vec![], vec![]));
        assert!(project.path("out/hats.png").exists());
        draw(&project, "art/capes/sprites/c.png", 3);
        assert_eq!(watching.written(), json!(["out/capes.png", "out/capes.json"]));
        assert_is_fresh(&project);
    }
}

#[test]
fn the_first_folder_ends_the_error_that_there_is_none() {
    let project = Project::with_spec(json!({"sheets": {"{*x}": {"source": "art/items/{*x}"}}}));
    let watching = Watching::start(&project, &[]);
    assert_eq!(codes(&watching.build()), ["missing-file"]);
    std::fs::create_dir(project.path("art")).unwrap();
    watching.catch_up(&project);
    draw(&project, "new/hats/a.png", 0);
    std::fs::rename(project.path("new"), project.path("art/items")).unwrap();
    assert_eq!(watching.written(), json!(["hats.png", "hats.json"]));
}

#[test]
fn an_error_in_one_sheet_holds_back_only_that_sheet() {
    type Break = fn(&Project);
    let breaks: [Break; 3] = [
        |project| save(project, "art/hats/b.png", "half a save"),
        |project| project.paint("out/hats.png", [0, 0, 2, 2], color(0x123456)),
        |project| {
            let sheets = json!({"{*x}": {"source": "art/{*x}"}, "hats": {"source": "art/hats", "frames": 5}});
            save(project, "bakesheet.json", json!({"out": "out", "layout": "stable", "sheets": sheets}).to_string());
        },
    ];
    for break_hats in breaks {
        let project = hats_and_tools("art/{*x}");
        project.run("pack", 0);
        break_hats(&project);
        draw(&project, "art/hats/c.png", 3);
        let before = project.files();
        let watching = Watching::start(&project, &[]);
        assert_eq!(watching.build()["diagnostics"][0]["sheet"], "hats");
        draw(&project, "art/tools/a.png", 2);
        let build = watching.build();
        assert_eq!(build["written"], json!(["out/tools.png", "out/tools.json"]));
        assert_eq!(build["diagnostics"][0]["sheet"], "hats");
        assert_eq!(project.files()["out/hats.png"], before["out/hats.png"]);
    }
}

#[test]
fn an_override_that_matches_in_no_sheet_holds_them_all_back() {
    let project = hats_and_tools("art/{*x}");
    project.spec(json!({"overrides": {"typo": {"team": false}}, "sheets": {"{*x}": {"source": "art/{*x}"}}}));
    let watching = Watching::start(&project, &[]);
    for seed in 2..4 {
        let build = watching.build();
        assert_eq!((covered(&build), codes(&build)), (vec![], vec!["unknown-frame"]));
        draw(&project, "art/tools/a.png", seed);
    }
}

#[test]
fn a_sheet_that_was_held_back_catches_up() {
    let project = hats_and_tools("art/{*x}");
    save(&project, "art/hats/b.png", "half a save");
    let watching = Watching::start(&project, &[]);
    assert_eq!(covered(&watching.build()), ["out/tools.json"]);
    project.remove("art/hats/b.png");
    assert_eq!(covered(&watching.build()), ["out/hats.json"]);
    assert_is_fresh(&project);
}

#[test]
fn sheets_that_share_a_source_follow_their_own_files_and_share_the_unused_lint() {
    let project = Project::with_spec(json!({"sheets": {"one": {"frames": ["a"]}, "two": {"frames": ["b"]}}}));
    for (seed, name) in [(0, "a"), (1, "b"), (2, "spare")] {
        draw(&project, &format!("source/{name}.png"), seed);
    }
    let watching = Watching::start(&project, &[]);
    let first = watching.build();
    assert_eq!(codes(&first), ["unused-source"]);
    draw(&project, "source/b.png", 3);
    let second = watching.build();
    assert_eq!((covered(&second), &second["diagnostics"]), (vec!["two.json"], &first["diagnostics"]));
}

#[test]
fn the_next_build_mends_the_outputs_of_other_sheets() {
    let project = hats_and_tools("art/{*x}");
    let watching = Watching::start(&project, &[]);
    watching.build();
    project.remove("out/hats.png");
    draw(&project, "art/tools/a.png", 2);
    assert_eq!(watching.written(), json!(["out/hats.png", "out/tools.png", "out/tools.json"]));
}

#[test]
fn only_the_chosen_sheets_are_watched() {
    let project = hats_and_tools("art/{*x}");
    let watching = Watching::start(&project, &["--sheet", "t*"]);
    assert_eq!(covered(&watching.build()), ["out/tools.json"]);
    save(&project, "art/hats/a.png", "half a save");
    watching.assert_no_build(&project);
    draw(&project, "new/a.png", 2);
    std::fs::rename(project.path("new"), project.path("art/toys")).unwrap();
    assert_eq!(covered(&watching.build()), ["out/toys.json"]);
    assert!(!project.path("out/hats.json").exists());
}

#[test]
fn outputs_and_loose_files_among_the_art_start_no_build() {
    let sheets = json!({"one": {"frames": ["a"]}, "two": {"frames": [{"files": "**"}]}});
    let project = Project::with_spec(json!({"out": "source/built", "exports": ["frames"], "sheets": sheets}));
    draw(&project, "source/a.png", 0);
    let watching = Watching::start(&project, &[]);
    watching.build();
    for seed in 1..3 {
        watching.assert_no_build(&project);
        draw(&project, "source/a.png", seed);
        let loose = ["source/built/one/base/a.png", "source/built/two/base/a.png"].map(Value::from);
        let build = watching.build();
        assert!(loose.iter().all(|file| items(&build["written"]).contains(file)), "{build}");
    }
    assert_is_fresh(&project);
}
