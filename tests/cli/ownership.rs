//! A file is bakesheet's own only while it has a recorded fingerprint.

use std::process::Stdio;

use serde_json::json;

use crate::compare::{assert_contains, assert_same_image};
use crate::support::{Project, Watching, color, keys, noise, png, solid};

fn packed() -> Project {
    let project = Project::with_two_teams(json!({"exports": ["tiled", "frames"]}));
    project.art("unit.png", &solid(0x6a6a6a));
    project.pack();
    project
}

/// Starts `pack`, and kills it once it has begun to write and `spins` more looks at the folder have passed.
/// Tells whether that left a staged file.
pub fn kill_pack(project: &Project, spins: usize) -> bool {
    let has_staged = || {
        let mut names = std::fs::read_dir(project.path("")).unwrap().flatten().map(|entry| entry.file_name());
        names.any(|name| name.to_string_lossy().starts_with(".bakesheet-staged-"))
    };
    let mut child = project.bakesheet("pack").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut seen = 0;
    while seen <= spins && child.try_wait().unwrap().is_none() {
        seen += usize::from(has_staged());
    }
    child.kill().unwrap();
    child.wait().unwrap();
    has_staged()
}

#[test]
fn the_atlas_has_a_fingerprint_for_each_file() {
    let meta = &packed().atlas()["meta"];
    assert_eq!(json!(keys(&meta["fingerprints"])), meta["files"]);
}

#[test]
fn an_output_that_someone_changed_is_neither_replaced_nor_removed() {
    for file in ["sheet.png", "sheet.red.png", "sheet/red/unit.png", "sheet.tsx"] {
        let project = packed();
        if file.ends_with(".png") {
            project.paint(file, [3, 4, 1, 1], color(0xff00ff));
        } else {
            project.write(file, project.read(file).replace("</tileset>", "<tile id=\"0\" type=\"wall\"/></tileset>"));
        }
        let changed = project.files()[file].clone();
        let cause = if file.ends_with(".png") { "someone painted on" } else { "someone changed" };
        project.refuses("pack", &[file, cause]);
        assert_eq!(project.json("check", 1)["stale"], json!([file]));

        project.palette(json!({"teams": {"blue": "#2a5aa8"}}));
        project.spec(json!({"name": if file == "sheet.png" { "other" } else { "sheet" }, "atlas": "sheet.json"}));
        let output = project.run("pack", 0).stdout;
        assert!(file == "sheet.png" || output.contains(&format!("may hold someone's work: {file}")), "{output}");
        assert_eq!(project.files()[file], changed);
        project.run("check", 0);
    }
}

#[test]
fn no_file_vouches_for_another() {
    let project = Project::with_spec(json!({"frames": ["a"], "name": "player", "exports": "love"}));
    project.run("pack", 0);
    project.write("player.lua", "return { speed = 3 }\n");
    project.remove("player.json");
    project.refuses("pack", &["player.lua", "did not write"]);

    // The very bytes of an image that bakesheet made, but as art.
    project.run("pack --force", 0);
    project.run("unpack player.json --out cut", 0);
    project.write("player.png", &project.files()["cut/a.png"]);
    project.remove("player.json");
    project.refuses("pack", &["player.png", "did not write"]);
}

#[test]
fn loose_frames_that_become_the_source_are_kept() {
    let project = Project::with_spec(json!({"exports": [{"format": "frames", "path": "cut/{name}.png"}]}));
    project.art("a.png", &noise(1, 16, 16));
    project.art("b.png", &noise(2, 16, 16));
    project.pack();
    project.spec(json!({"source": "cut"}));
    for _ in 0..2 {
        assert_eq!(keys(&project.pack()["frames"]), ["a", "b"]);
        assert_same_image(&project.image("cut/b.png"), &noise(2, 16, 16), "b");
    }
}

#[test]
fn an_output_that_the_next_run_would_read_is_refused_at_once() {
    let project =
        Project::with_spec(json!({"frames": ["a"], "exports": [{"format": "frames", "path": "source/{name}.png"}]}));
    project.refuses("pack --force", &["source/a.png"]);
}

#[test]
fn a_loose_image_that_was_left_never_becomes_a_frame() {
    let project = Project::new();
    project.write("a.png", png(&noise(1, 16, 16)));
    project.run("pack . --export frames", 0);
    project.paint("sheet/base/a.png", [0, 0, 1, 1], color(0xff00ff));
    for _ in 0..3 {
        project.run("pack .", 0);
        assert_eq!(keys(&project.atlas()["frames"]), ["a"]);
        assert!(project.path("sheet/base/a.png").exists());
    }
}

#[test]
fn a_kill_while_an_export_is_removed_leaves_nothing_for_good() {
    let frames = json!(["f{0..199}"]);
    let was_killed_midway = (0..50).any(|attempt| {
        let project = Project::with_spec(json!({"frames": frames, "exports": "frames"}));
        project.pack();
        project.spec(json!({"frames": frames}));
        let was_midway = kill_pack(&project, 40 >> (attempt % 7));
        project.pack();
        assert_eq!(Vec::from_iter(project.files().into_keys()), ["bakesheet.json", "sheet.json", "sheet.png"]);
        was_midway
    });
    assert!(was_killed_midway);
}

#[test]
fn check_shows_the_paint_and_names_adopt() {
    let project = packed();
    project.paint("sheet.png", [3, 4, 2, 1], color(0xff00ff));
    let output = project.run("check --report report", 1).stdout;
    assert_contains(&output, &["sheet.png was painted on", "unit", "Run `bakesheet adopt`"]);
    assert_contains(&project.read("report/sheet-diff.md"), &["was painted on", "bakesheet adopt"]);
    assert!(project.image("report/sheet-diff.png").pixels().any(|&pixel| pixel == color(0xff00ff)));
}

#[test]
fn watch_tells_of_paint_at_once_and_never_undoes_it() {
    let project = packed();
    let watching = Watching::start(&project, &[]);
    watching.build();
    let mut sheet = project.image("sheet.png");
    sheet.put_pixel(3, 4, color(0xff00ff));
    crate::watch::save(&project, "sheet.png", png(&sheet));
    let refusal = &watching.build()["diagnostics"][0];
    assert_contains(&refusal.to_string(), &["overwrite", "painted on", "bakesheet adopt"]);

    crate::watch::save(&project, "source/other.png", png(&noise(1, 16, 16)));
    assert_eq!(watching.build()["diagnostics"][0]["code"], "overwrite");
    assert_same_image(&project.image("sheet.png"), &sheet, "sheet");
}
