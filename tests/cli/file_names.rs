//! The spec's `atlas`, and an export's `file`.

use serde_json::{Value, json};

use crate::compare::assert_contains;
use crate::support::{Project, keys, noise, png};

fn names_in_out(project: &Project) -> Vec<String> {
    project.files().keys().filter_map(|file| file.strip_prefix("out/")).map(str::to_owned).collect()
}

fn spec(atlas: &str, exports: Value) -> Value {
    json!({"out": "out", "name": "cave", "atlas": atlas, "variants": [], "frames": ["a"], "exports": exports})
}

#[test]
fn pages_and_variants_go_before_the_extension_and_refer_to_each_other() {
    let exports = json!([{"format": "pixi", "file": "game.v2.json"}, {"format": "phaser", "file": "p.json"}]);
    let project = Project::with_two_teams(json!({"max_size": 16, "frames": ["a", "b"], "exports": exports}));
    project.pack();
    assert_eq!(project.read_json("game.v2.red.json")["meta"]["related_multi_packs"], json!(["game.v2.page1.red.json"]));
    for file in ["game.v2.page1.red.json", "p.red.json", "sheet.red.phaser-anims.json"] {
        assert!(project.path(file).is_file(), "{file}");
    }
}

#[test]
fn names_can_change_and_trade_places_without_force() {
    let project = Project::new();
    project.write("out/notes.json", "{}");
    let pixi = |file: &str| json!([{"format": "pixi", "file": file}]);
    for (atlas, exports, export) in [
        ("cave.json", json!(["pixi"]), "cave.pixi.json"),
        ("ours.json", pixi("cave.json"), "cave.json"),
        ("cave.json", pixi("ours.json"), "ours.json"),
        ("one.txt", pixi("game"), "game"),
        ("two.txt", json!(["css"]), "cave.css"),
    ] {
        project.spec(spec(atlas, exports));
        project.run("check", 1);
        project.run("pack", 0);
        project.run("check", 0);
        let mut expected = [atlas, export, "cave.png", "notes.json"];
        expected.sort_unstable();
        assert_eq!(names_in_out(&project), expected);
    }
}

#[test]
fn other_files_are_neither_replaced_nor_removed() {
    let project = Project::with_spec(spec("cave.json", json!([])));
    project.art("a.png", &noise(1, 16, 16));
    project.run("pack", 0);
    project.write("out/backup.json", project.read("out/cave.json"));
    project.write("out/mine.txt", "my notes");
    for wrong in [spec("mine.txt", json!([])), spec("cave.json", json!([{"format": "css", "file": "mine.txt"}]))] {
        project.spec(wrong);
        project.refuses("pack", &["mine.txt", "--force"]);
    }
    project.write("out/cave.json", project.read("out/cave.json").replace("\"files\": [", "\"files\": [\"mine.txt\","));
    project.spec(spec("new.json", json!([])));
    project.run("pack", 0);
    assert_eq!(names_in_out(&project), ["backup.json", "cave.png", "mine.txt", "new.json"]);
}

#[test]
fn a_name_stays_in_the_project_and_is_used_once() {
    for (file, word) in [("Cave.json", "one file"), ("cave.png", "one file"), ("../../a.json", "leads out")] {
        Project::with_spec(spec("cave.json", json!([{"format": "pixi", "file": file}]))).refuses("pack", &[word]);
    }
}

#[test]
fn diff_reads_the_sheets_own_image_and_not_one_named_like_its_atlas() {
    let project = Project::with_spec(json!({"frames": ["a"], "atlas": "game.json"}));
    project.write("game.png", png(&noise(1, 256, 16)));
    project.run("pack", 0);
    project.commit();
    project.run("diff", 0);
    project.art("a.png", &noise(2, 16, 16));
    assert!(project.run("check", 1).stdout.contains("repainted"));
    project.run("pack", 0);
    assert_eq!(project.json("diff", 1)["changed"], json!([{"name": "a", "pixels": 256}]));
}

fn with_dotted_art(spec: Value) -> Project {
    let project = Project::with_spec(spec);
    project.art_each(&["ammo/.22lr/a.png", "ammo/.22lr/old/b.png", "ammo/9mm/c.png", ".45.png"], &noise(1, 16, 16));
    project.art_each(&[".git/d.png", ".godot/imported/e.png", "ammo/._c.png", ".github/logo.png"], &noise(2, 16, 16));
    project
}

#[test]
fn images_behind_a_dot_are_skipped_with_a_warning_unless_they_are_a_tools() {
    for spec in [json!({}), json!({"frames": [{"files": "**/*"}]})] {
        let project = with_dotted_art(spec);
        let said = project.run("pack", 0).stderr;
        assert_eq!(keys(&project.atlas()["frames"]), ["ammo/9mm/c"]);
        assert_contains(&said, &["skipped 2 images in source/ammo/.22lr", "ammo/.22lr/**", "skipped source/.45.png"]);
        assert_eq!(project.codes("pack", 0), ["unused-source"; 2]);
    }
    assert_eq!(with_dotted_art(json!({"ignore": ["ammo/.22lr", ".45.png"]})).codes("pack", 0), [""; 0]);
    with_dotted_art(json!({"frames": [{"files": "ammo/*/a.png"}]})).refuses("pack", &["ammo/.22lr/**"]);
}

#[test]
fn a_name_a_path_or_a_glob_that_spells_the_dot_takes_the_file() {
    for (entry, frames) in [
        (json!("ammo/.22lr/a"), vec!["ammo/.22lr/a"]),
        (json!({"from": ".45.png"}), vec![".45"]),
        (json!({"name": "x", "layers": [".github/logo.png"]}), vec!["x"]),
        (json!({"files": "ammo/.22lr/**"}), vec!["ammo/.22lr/a", "ammo/.22lr/old/b"]),
        (json!({"files": ["**/.*/*", "ammo/*/*"]}), vec!["ammo/.22lr/a", "ammo/9mm/c"]),
        (json!({"files": ["ammo/{*x}/*", "ammo/.{*x}/*"], "name": "{*x}"}), vec!["22lr", "9mm"]),
    ] {
        let atlas = with_dotted_art(json!({"frames": [entry]})).pack();
        assert_eq!(keys(&atlas["frames"]), frames);
        assert_eq!(atlas["meta"]["placeholders"], json!([]));
    }
}

#[cfg(unix)]
#[test]
fn a_broken_link_behind_a_dot_is_an_error_only_if_the_spec_names_that_folder() {
    let project = with_dotted_art(json!({}));
    std::os::unix::fs::symlink("nowhere", project.path("source/ammo/.22lr/z.png")).unwrap();
    project.run("pack", 0);
    project.spec(json!({"frames": [{"files": "ammo/.22lr/*"}]}));
    project.refuses("pack", &["z.png", "leads nowhere"]);
}

#[test]
fn a_folder_behind_a_dot_gets_a_sheet_only_if_the_dot_is_spelt() {
    let project = with_dotted_art(json!({"sheets": {"{*x}": {"source": "source/ammo/{*x}"}}}));
    assert_contains(&project.run("pack", 0).stderr, &["source/ammo/.22lr gets no sheet"]);
    project.spec(json!({"sheets": {"{*x}": {"source": "source/ammo/.{*x}"}}}));
    project.run("pack", 0);
    assert_eq!(keys(&project.read_json("22lr.json")["frames"]), ["a", "old/b"]);
}
