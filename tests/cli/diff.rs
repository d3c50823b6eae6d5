//! What `diff` finds, and where it finds the two sides.

use serde_json::{Value, json};

use crate::compare::assert_contains;
use crate::support::{Project, color, items, noise, output_of, solid};

fn packed() -> Project {
    let spec = json!({"anims": {"idle": {"frames": ["b", "c"]}}, "autotiles": {"t": {"tiles": {"k": "b"}}}});
    let project = Project::with_two_teams(spec);
    project.art("b.png", &solid(0x6a6a6a));
    project.art("c.png", &solid(0x241a12));
    project.art("d.png", &noise(1, 16, 16));
    project.pack();
    project
}

fn repaint_c(project: &Project) {
    let mut touched = solid(0x241a12);
    touched[(3, 5)] = color(0x241a13);
    project.art("c.png", &touched);
    project.pack();
}

/// The keys of the answer that list something.
pub fn changes(project: &Project, arguments: &str) -> Value {
    let mut answer = project.json(arguments, 1);
    answer.as_object_mut().unwrap().retain(|_, list| *list != json!([]));
    answer
}

#[test]
fn repainted_and_moved_frames_are_listed_apart() {
    let project = packed();
    project.run("pack --out old", 0);
    project.run("diff old/sheet.json sheet.png", 0);
    project.art("a.png", &noise(2, 16, 16));
    project.remove("source/d.png");
    repaint_c(&project);
    let expected = json!({"added": ["a"], "removed": ["d"], "moved": ["b"], "changed": [{"name": "c", "pixels": 1}]});
    assert_eq!(changes(&project, "diff old/sheet.json sheet.json"), expected);
    assert!(project.run("diff old/sheet.png sheet.png", 1).stdout.contains("shown in   idle"));
}

#[test]
fn changes_of_timing_autotiles_and_team_colours_are_found_against_git() {
    let project = packed();
    project.commit();
    project.run("diff", 0);
    project
        .spec(json!({"anims": {"idle": {"frames": ["b", "c"], "fps": 12}}, "autotiles": {"t": {"tiles": {"k": "c"}}}}));
    project.palette(json!({"teams": {"red": {"body_mid": "#a83228"}, "blue": {"body_mid": "#2a5aa9"}}}));
    project.pack();
    assert_eq!(changes(&project, "diff"), json!({"anims": ["idle"], "autotiles": ["t"], "variants": ["blue"]}));
    project.commit();
    let text = project.run("diff --base HEAD~1 --markdown", 1).stdout;
    assert_contains(&text, &["`idle`: 8 → 12 fps", "k: b → c", "#2a5aa8 → #2a5aa9 in 1 frame"]);
}

#[test]
fn a_missing_git_repository_or_revision_is_explained() {
    let project = packed();
    project.refuses("diff", &["not in a git repository"]);
    let without_git = output_of(project.bakesheet("diff").env("PATH", ""));
    assert_eq!(without_git.code, 2);
    assert_contains(&without_git.stderr, &["not installed"]);
    assert!(project.git("init --quiet"));
    assert_eq!(changes(&project, "diff")["added"], json!(["b", "c", "d"]));
    project.commit();
    project.refuses("diff --base mian", &["mian"]);

    project.write("more.json", r#"{"name": "extra", "frames": ["x"], "variants": [], "ignore": "*"}"#);
    project.run("pack more.json", 0);
    assert_eq!(changes(&project, "diff --project more.json --project ."), json!({"added": ["x"]}));
    project.commit();
    assert!(project.git("clone --quiet --no-local --depth 1 . shallow"));
    project.refuses("diff --project shallow --base HEAD~1", &["shallow clone", "fetch-depth"]);
}

#[test]
fn reads_a_flat_atlas_and_the_team_copies_beside_it() {
    let project = packed();
    project.run("pack --name flat", 0);
    let mut flat = project.read_json("flat.json");
    flat.as_object_mut().unwrap().remove("meta");
    project.write("flat.json", flat.to_string());
    project.run("diff flat.json sheet.json", 0);
}

#[test]
fn a_copy_under_another_name_keeps_its_own_image() {
    let project = packed();
    for ending in ["json", "png", "red.png", "blue.png"] {
        std::fs::copy(project.path(&format!("sheet.{ending}")), project.path(&format!("before.{ending}"))).unwrap();
    }
    repaint_c(&project);
    assert_eq!(changes(&project, "diff before.json sheet.json"), json!({"changed": [{"name": "c", "pixels": 1}]}));
    assert_eq!(changes(&project, "diff sheet.png sheet.red.png"), json!({"changed": [{"name": "b", "pixels": 256}]}));
}

#[test]
fn bare_images_compare_by_cell() {
    let (project, mut image) = (Project::new(), noise(1, 20, 16));
    project.art("old.png", &image);
    image[(19, 9)] = color(0);
    project.art("new.png", &image);
    let expected = json!({"changed": [{"name": "column 2 row 1", "pixels": 1}]});
    assert_eq!(changes(&project, "diff source/old.png source/new.png --cell 8"), expected);
}

#[test]
fn the_picture_never_replaces_a_sheet_or_art() {
    let project = packed();
    project.commit();
    for target in ["sheet.red.png", "source/b.png", "palette.json"] {
        project.refuses(&format!("diff --image {target}"), &[target]);
    }
}

#[test]
fn check_names_the_team_that_changed_though_another_copy_is_lost() {
    let project = packed();
    project.remove("sheet.red.png");
    project.palette(json!({"teams": {"red": {"body_mid": "#a83228"}, "blue": {"body_mid": "#2a5aa9"}}}));
    assert!(project.run("check", 1).stdout.contains("blue: #2a5aa8 → #2a5aa9"));
}

#[test]
fn an_atlas_that_was_copied_without_its_image_is_warned_of() {
    let project = packed();
    project.write("old.json", project.read("sheet.json"));
    assert_eq!(project.codes("diff old.json sheet.json", 0), ["mismatch"]);
    assert_eq!(project.codes("diff sheet.json sheet.png", 0), [""; 0]);
}

#[test]
fn a_png_beside_another_tools_json_is_compared_by_cell() {
    let project = Project::new();
    for (folder, seed) in [("old", 1), ("new", 2)] {
        project.art(&format!("{folder}/hero.png"), &noise(seed, 32, 16));
        let exported =
            json!({"frames": {"hero 0": {"frame": {"x": 0, "y": 0, "w": 16, "h": 16}}}, "meta": {"version": "1.3"}});
        project.write(&format!("source/{folder}/hero.json"), exported.to_string());
    }
    let answer = project.json("diff source/old/hero.png source/new/hero.png", 1);
    assert_eq!(items(&answer["changed"]).len(), 2);
}
