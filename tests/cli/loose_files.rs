//! The `frames` export, and what holds for the images of any export.

use serde_json::{Value, json};

use crate::support::{Project, color, noise, placed, png, solid};

fn with_export(export: Value, frames: &[&str]) -> Project {
    Project::with_two_teams(json!({"out": "out", "variants": [], "frames": frames, "exports": [export]}))
}

fn images_in(project: &Project, folder: &str) -> Vec<String> {
    project.files().keys().filter_map(|file| file.strip_prefix(folder)).map(str::to_owned).collect()
}

#[test]
fn frames_are_whole_and_in_variants_that_the_sheet_does_not_bake() {
    let exports = json!([{"format": "frames", "variants": ["dark *"]}]);
    let project = Project::with_spec(json!({"layout": "tight", "trim": true, "variants": [], "exports": exports}));
    project.palette(json!({"neutral": ["808080"], "teams": {"dark red": ["800000"], "blue": ["0000ff"]}}));
    let small = placed(&noise(1, 5, 3), [16, 16], [4, 7]);
    project.art("fx/a [1].png", &small);
    project.art("grey.png", &solid(0x808080));
    let files = ["base/fx/a [1].png", "base/grey.png", "dark red/fx/a [1].png", "dark red/grey.png"];
    let atlas = project.pack();
    assert_eq!(images_in(&project, "sheet/"), files);
    assert_eq!(atlas["meta"]["files"][4], "sheet/dark red/grey.png");
    assert_eq!(atlas["meta"]["pages"][0]["variants"], json!({}));
    assert_eq!(project.image("sheet/dark red/fx/a [1].png"), small);
    assert_eq!(*project.image("sheet/dark red/grey.png").get_pixel(3, 3), color(0x800000));

    project.write("sheet/base/fx/a [1].png", png(&small));
    project.run("check", 0);
    project.write("sheet/base/fx/a [1].png", "");
    project.remove("sheet/dark red/grey.png");
    let stale = json!(["sheet/base/fx/a [1].png", "sheet/dark red/grey.png"]);
    assert_eq!(project.json("check", 1)["stale"], stale);
    assert_eq!(project.json("pack", 0)["written"], stale);
}

#[test]
fn a_name_that_ends_in_png_keeps_it_only_to_stay_apart() {
    let project = with_export(json!("frames"), &["a.png", "b", "b.png"]);
    project.run("pack", 0);
    assert_eq!(images_in(&project, "out/sheet/base/"), ["a.png", "b.png", "b.png.png"]);
}

#[test]
fn clean_up_removes_our_images_and_their_folders_and_names_the_rest() {
    let project = with_export(json!({"format": "frames", "variants": "*"}), &["x/a", "y/b"]);
    project.run("pack", 0);
    project.write("out/sheet/red/x/a.png", png(&solid(1)));
    project.write("out/sheet/red/x/.bakesheet-staged-1-1/half.png", "left by a killed run");
    project.spec(json!({"out": "out", "variants": [], "frames": ["x/a", "y/b"]}));
    project.run("check", 1);
    let summary = project.run("pack", 0).stdout;
    assert!(summary.contains("left 1 old file") && summary.contains("out/sheet/red/x/a.png"), "{summary}");
    assert_eq!(images_in(&project, "out/sheet/"), ["red/x/a.png"]);
    assert!(!project.path("out/sheet/base").exists() && !project.path("out/sheet/red/y").exists());
    project.run("check", 0);
}

#[test]
fn an_image_can_pass_from_one_sheet_to_another() {
    let spec = |one: &[&str], two: &[&str]| {
        let exports = json!([{"format": "frames", "path": "all/{name}.png"}]);
        json!({"exports": exports, "sheets": {"one": {"frames": one}, "two": {"frames": two}}})
    };
    let project = Project::with_spec(spec(&["a", "b"], &["c"]));
    project.run("pack", 0);
    project.spec(spec(&["a"], &["b", "c"]));
    project.run("pack", 0);
    assert_eq!(images_in(&project, "all/"), ["a.png", "b.png", "c.png"]);
    project.run("check", 0);
}

#[test]
fn bad_paths_are_refused() {
    for (path, frames, word) in [
        ("../{name}.png", &["a"][..], "inside `out`"),
        ("/{name}.png", &["a"], "inside `out`"),
        ("{name}", &["a"], "`.png`"),
        ("{nme}.png", &["a"], "name"),
        ("one.png", &["a", "b"], "{name}"),
        ("{name}.png", &["sheet"], "one file"),
        ("{name}.png", &["a", "a.png/b"], "both a file and a folder"),
        ("{name}.png", &["UI/a", "ui/b"], "one folder"),
        ("{name}.png", &["aux/a"], "Windows"),
        ("{name}.png", &["a:b"], "Windows"),
    ] {
        let project = with_export(json!({"format": "frames", "path": path}), frames);
        project.refuses("pack", &[word]);
        assert!(!project.path("out").exists(), "{path}");
    }
    with_export(json!({"format": "frames", "path": "{name}.png", "variants": "*"}), &["a"])
        .refuses("pack", &["{variant}"]);
    with_export(json!({"format": "frames", "variants": "rde"}), &["a"]).refuses("pack", &["rde"]);
}

#[test]
fn a_variant_called_base_and_too_many_images_are_refused() {
    let project = with_export(json!({"format": "frames", "variants": "*"}), &["f{0..999}"]);
    project.palette(json!({"neutral": ["808080"], "teams": {"base": ["800000"]}}));
    project.refuses("pack", &["`base`"]);
    let teams: Value = (0..1000).map(|team| (format!("t{team}"), json!(["800000"]))).collect();
    project.palette(json!({"neutral": ["808080"], "teams": teams}));
    project.refuses("pack", &["1,001,000 images"]);
}

#[test]
fn a_failed_run_leaves_no_folder_and_replaces_no_drawing() {
    let project = with_export(json!("frames"), &["x/a"]);
    std::fs::create_dir_all(project.path("out/sheet.json")).unwrap();
    project.refuses("pack", &["sheet.json"]);
    assert_eq!(std::fs::read_dir(project.path("out")).unwrap().count(), 1);

    let project = with_export(json!("frames"), &["x/a"]);
    project.write("out/sheet/base/x/a.png", png(&solid(1)));
    project.refuses("pack", &["out/sheet/base/x/a.png", "--force"]);

    let project = Project::with_spec(json!({"exports": [{"format": "frames", "path": "source/{name}.png"}]}));
    project.art("a.png", &solid(1));
    project.refuses("pack --force", &["source/a.png", "inputs"]);
}

#[test]
fn loose_files_among_the_art_are_not_art_even_with_the_atlas_gone() {
    let project = Project::with_spec(json!({"source": ".", "exports": ["frames"]}));
    project.write("a.png", png(&solid(1)));
    let atlas = project.pack();
    assert_eq!(project.pack(), atlas);
    project.remove("sheet.json");
    assert_eq!(project.pack(), atlas);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_or_removed_through_a_link_out_of_out() {
    let project = with_export(json!("frames"), &["a"]);
    project.run("pack", 0);
    std::fs::rename(project.path("out/sheet"), project.path("elsewhere")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", project.path("out/sheet")).unwrap();
    project.refuses("pack --force", &["through a link"]);
    project.spec(json!({"out": "out", "frames": ["a"]}));
    project.run("pack", 0);
    assert!(project.path("elsewhere/base/a.png").exists());
}

#[test]
fn a_drawing_that_an_edited_atlas_lists_stays_art() {
    let project = Project::with_spec(json!({}));
    project.art("a.png", &noise(1, 16, 16));
    let mut atlas = project.pack();
    atlas["meta"]["files"] = json!(["sheet.png", "source/a.png"]);
    project.write("sheet.json", atlas.to_string());
    assert_eq!(project.pack()["meta"]["placeholders"], json!([]));
    assert_eq!(project.image("source/a.png"), noise(1, 16, 16));
}
