//! Which existing files are replaced without `--force`, with it, and never.

use serde_json::json;

use crate::compare::assert_contains;
use crate::support::{Project, color, noise, png, solid};

const FLAT_ATLAS: &str =
    r#"{"frames": {"a": {"x": 0, "y": 0, "w": 16, "h": 16}, "b": {"x": 16, "y": 0, "w": 16, "h": 16}}}"#;

fn packed() -> Project {
    let project = Project::with_two_teams(json!({"exports": "css"}));
    project.art("unit.png", &solid(0x6a6a6a));
    project.pack();
    project
}

/// Gives the images other bytes and the same pixels, as a PNG optimiser does.
fn optimise(project: &Project, images: &[&str]) {
    for image in images {
        project.write(image, png(&project.image(image)));
    }
}

#[test]
fn every_file_in_the_way_is_named_and_needs_force() {
    let project = Project::with_two_teams(json!({"frames": ["a"], "exports": "css"}));
    project.write("other.json", r#"{"frames": ["a"], "name": "package"}"#);
    project.write("package.json", r#"{"name": "game"}"#);
    project.write("sheet.json", "{com.badlogic.gdx.graphics.Color: {}}");
    project.write("sheet.css", "body { color: red }");
    project.write("sheet.png", png(&noise(1, 8, 8)));
    project.write("sheet.red.png", "not even an image");
    let in_the_way = ["sheet.json", "sheet.css", "sheet.png", "sheet.red.png", "package.json", "--force"];
    project.refuses("pack . other.json", &in_the_way);
    assert_eq!(project.codes("pack", 2), ["overwrite"]);

    let output = project.run("check . other.json", 1).stdout;
    assert_contains(output.lines().last().unwrap(), &in_the_way);
    project.run("pack . other.json --force", 0);
    project.run("check . other.json", 0);
}

#[test]
fn a_new_team_does_not_replace_an_image_that_the_user_painted() {
    let project = packed();
    project.write("sheet.green.png", png(&solid(0x2a8a2a)));
    project.palette(json!({"teams": {"green": "#2a8a2a"}}));
    project.refuses("pack", &["sheet.green.png", "--force"]);
}

#[test]
fn a_file_that_is_empty_or_already_right_needs_no_force() {
    let project = packed();
    optimise(&project, &["sheet.png", "sheet.red.png"]);
    project.write("sheet.blue.png", "");
    project.remove("sheet.json");
    assert_eq!(project.json("pack", 0)["written"], json!(["sheet.blue.png", "sheet.json"]));
}

#[test]
fn our_own_outputs_never_need_force() {
    let accidents: [fn(&Project); 8] = [
        |project| {
            project.remove("sheet.json");
            project.remove("sheet.css");
        },
        |project| {
            project.write("sheet.json", &project.read("sheet.json")[..40]);
            project.remove("sheet.css");
        },
        |project| {
            optimise(project, &["sheet.png", "sheet.red.png"]);
            let mut sorted = project.atlas();
            sorted.sort_all_objects();
            project.write("sheet.json", sorted.to_string());
        },
        |project| {
            // Only one side of the conflict lists each team.
            optimise(project, &["sheet.png", "sheet.red.png", "sheet.blue.png"]);
            let [ours, theirs] = ["red", "blue"].map(|team| project.read("sheet.json").replace(team, "gone"));
            project.write("sheet.json", format!("<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n"));
        },
        |project| project.write("sheet.json", project.read("sheet.json").replace("red", "gone")),
        |project| {
            for file in ["sheet.json", "sheet.png", "sheet.css"] {
                project.remove(file);
            }
        },
        |project| project.write("sheet.png", "damaged"),
        |project| {
            let files = ["sheet.json", "sheet.png", "sheet.red.png", "sheet.css"];
            project.write_each(&files, "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n");
        },
    ];
    for (index, accident) in accidents.into_iter().enumerate() {
        let project = packed();
        accident(&project);
        project.art("new.png", &noise(1, 16, 16));
        let output = project.try_run("pack");
        assert_eq!(output.code, 0, "accident {index}: {}", output.stderr);
        project.run("check", 0);
    }
}

#[test]
fn force_replaces_no_input_and_no_drawing() {
    let project = packed();
    project.refuses("pack --force --name palette", &["palette.json", "input"]);
    project.art("other.png", &noise(1, 16, 16));
    project.refuses("pack --force --name unit --out source", &["source/unit.png", "among the art"]);
    project.refuses("preview --force --html bakesheet.json", &["bakesheet.json"]);
    project.refuses("preview --force --html source/unit.png", &["among the art"]);
    project.refuses("diff --force sheet.png sheet.red.png --image sheet.blue.png", &["sheet.blue.png"]);
}

fn migrating() -> Project {
    let project = Project::new();
    project.write("public/units.png", png(&noise(1, 32, 16)));
    project.write("public/units.json", FLAT_ATLAS);
    project.run("init --from public/units.json", 0);
    project
}

#[test]
fn a_games_sheet_is_replaced_only_while_every_frame_is_the_same() {
    let project = migrating();
    let words = ["public/units.png", "public/units.json", "`a` would have other pixels", "bakesheet unpack", "--force"];
    project.remove("source/a.png");
    project.refuses("pack", &words);
    project.art("a.png", &noise(2, 16, 16));
    project.refuses("pack", &words);
    project.refuses("pack source --name units --out public", &["bakesheet.json"]);
    project.run("unpack public/units.json --out source --force", 0);
    project.run("pack", 0);
}

#[test]
fn an_unpacked_frame_is_not_taken_for_a_sheet() {
    let project = migrating();
    project.run("unpack public/units.json --out source", 0);
    project.refuses("pack source --name a --out source", &["source/a.png"]);
}

#[test]
fn another_tools_atlas_is_replaced_only_by_one_of_its_format_and_frames() {
    let export = json!({"format": "libgdx", "compact": true, "steps": false});
    let project = Project::with_spec(json!({"exports": [export], "anims": {"walk": {"frames": "walk_0"}}}));
    project.art("walk_0.png", &noise(2, 16, 16));
    project.write("sheet.png", png(&noise(2, 16, 16)));
    let frame = json!({"frame": {"x": 0, "y": 0, "w": 16, "h": 16}});
    project.write("sheet.json", json!({"frames": {"walk_0": frame}, "meta": {"image": "sheet.png"}}).to_string());
    project.refuses("pack", &["sheet.json", "sheet.png"]);

    project.remove("sheet.json");
    let gdx = |name: &str| format!("sheet.png\nsize: 16, 16\n{name}\n  bounds: 0, 0, 16, 16\n  index: 0\n");
    project.write("sheet.atlas", gdx("run"));
    project.refuses("pack", &["sheet.atlas", "sheet.png"]);
    project.write("sheet.atlas", gdx("walk"));
    project.run("pack", 0);
}

#[test]
fn a_saved_file_replaces_only_one_of_ours_that_nobody_changed() {
    let project = packed();
    let kinds = [
        ("preview --html", "preview.html", 0),
        ("diff sheet.png sheet.red.png --html", "diff.html", 1),
        ("diff sheet.png sheet.red.png --image", "diff.png", 1),
    ];
    project.write("ui.json", "{}");
    for (command, file, code) in kinds {
        project.run(&format!("{command} {file}"), code);
    }
    project.write("preview.html", project.read("preview.html").replace('\n', "\r\n"));
    project.art("unit.png", &solid(0x3a3a3a));
    project.palette(json!({"teams": {"red": "#c03028"}}));
    project.pack();
    for (command, own, code) in kinds {
        project.refuses(&format!("{command} ui.json"), &["ui.json", "--force"]);
        project.run(&format!("{command} {own}"), code);
    }

    project.write("diff.html", project.read("diff.html").replace("<body>", "<body><p>my notes</p>"));
    project.refuses("diff sheet.png sheet.red.png --html diff.html", &["diff.html", "someone changed", "--force"]);
    let mut drawn_on = project.image("diff.png");
    drawn_on.put_pixel(100, 100, color(0xff0000));
    project.write("diff.png", png(&drawn_on));
    project.refuses("diff sheet.png sheet.red.png --image diff.png", &["--force"]);
    project.run("diff sheet.png sheet.red.png --image diff.png --force", 1);
    project.run("preview --html ui.json --force", 0);
}

#[test]
fn a_report_replaces_an_earlier_one_but_no_notes() {
    let project = packed();
    for seed in 0..3 {
        project.art("unit.png", &noise(seed, 16, 16));
        project.run("check --report report", 1);
    }
    project.write("report/sheet-diff.md", project.read("report/sheet-diff.md") + "My notes\n");
    project.refuses("check --report report", &["sheet-diff.md", "--force"]);
}

#[test]
fn the_summary_tells_of_lost_art_and_skipped_kinds() {
    let project = Project::with_spec(json!({"frames": ["hero", "coin"]}));
    project.art("hero.png", &noise(1, 16, 16));
    project.pack();
    project.remove("source/hero.png");
    project.write_each(&["source/a.psd", "source/b.PSD", "source/c.jpg"], "art");
    let output = project.run("pack", 0).stdout;
    assert_contains(&output, &["placeholders replace the art of 1 frame: hero\n"]);
    assert_contains(&output, &["skipped 1 .jpg file and 2 .psd files"]);
}
