//! What `pack` writes, leaves alone and cleans up, and what `check` says of it.

use serde_json::json;

use crate::compare::assert_same_files;
use crate::support::{Project, noise, output_of, png, solid};

fn packed() -> Project {
    let project = Project::with_two_teams(json!({}));
    project.art("unit.png", &solid(0x6a6a6a));
    project.art("floor.png", &noise(1, 16, 16));
    project.pack();
    project
}

#[test]
fn check_names_stale_files_and_frames_and_writes_nothing() {
    let project = packed();
    project.run("check", 0);
    project.art("floor.png", &noise(2, 16, 16));
    let before = project.files();
    assert!(project.run("check", 1).stdout.contains("floor"));
    assert_eq!(project.json("check", 1)["stale"], json!(["sheet.png", "sheet.red.png", "sheet.blue.png"]));
    assert_same_files(&project.files(), &before);
}

#[test]
fn re_encoded_outputs_are_left_alone_until_forced() {
    let project = packed();
    let fresh = project.files();
    project.write("sheet.red.png", png(&project.image("sheet.red.png")));
    project.write("sheet.json", project.read("sheet.json").replace('\n', "\r\n"));
    project.run("check", 0);
    assert_eq!(project.json("pack", 0)["written"], json!([]));
    assert!(project.files() != fresh, "the re-encoded files were replaced");
    project.run("pack --force", 0);
    assert_same_files(&project.files(), &fresh);
}

#[test]
fn damaged_outputs_are_stale_and_are_replaced() {
    let project = packed();
    let fresh = project.files();
    let mut bad_checksum = fresh["sheet.png"].clone();
    let in_last_idat = bad_checksum.len() - 14;
    bad_checksum[in_last_idat] ^= 1;
    project.write("sheet.png", bad_checksum);
    project.write("sheet.red.png", &fresh["sheet.red.png"][..200]);
    project.write("sheet.json", format!("<<<<<<< ours\n{}", project.read("sheet.json")));
    assert_eq!(project.json("check", 1)["stale"], json!(["sheet.png", "sheet.red.png", "sheet.json"]));
    project.pack();
    assert_same_files(&project.files(), &fresh);
}

#[test]
fn an_edit_gives_the_bytes_of_a_fresh_pack_on_any_thread_count() {
    let project = Project::with_two_teams(json!({"cell": 64}));
    project.numbered_art((0..64).map(|seed| noise(seed, 64, 64)));
    project.run("pack --jobs 1", 0);
    project.art("f20.png", &noise(99, 64, 64));
    project.run("pack --jobs 3", 0);
    let edited = project.files();
    project.run("pack --force --jobs 1", 0);
    assert_same_files(&project.files(), &edited);
}

#[test]
fn clean_up_removes_only_what_an_earlier_run_wrote() {
    let project = packed();
    project.write_each(&["sheet.notes.png", "notes.txt", "sub/sheet.blue.png"], "mine");
    let edited =
        r#""files": ["notes.txt", "palette.json", "source/unit.png", "sheet./../notes.txt", "sub/sheet.blue.png","#;
    project.write("sheet.json", project.read("sheet.json").replace(r#""files": ["#, edited));
    project.spec(json!({"variants": ["red"]}));
    assert!(project.run("check", 1).stdout.contains("left over"));
    assert_eq!(project.json("pack", 0)["removed"], json!(["sheet.blue.png"]));
}

#[test]
fn an_output_never_replaces_an_input() {
    let project = packed();
    project.refuses("pack --name palette", &["palette.json", "input"]);
    project.refuses("pack --name BakeSheet", &["BakeSheet.json", "input"]);
    project.refuses("pack --name unit --out source", &["source/unit.png"]);
}

#[test]
fn outputs_among_the_art_are_not_art_even_with_the_atlas_gone() {
    let project = packed();
    project.run("pack --out source/built", 0);
    assert_eq!(project.json("pack --out source/built", 0)["written"], json!([]));
    project.remove("source/built/sheet.json");
    assert_eq!(project.json("pack --out source/built", 0)["written"], json!(["source/built/sheet.json"]));
}

#[test]
fn one_bad_project_among_several_changes_none() {
    let project = Project::new();
    project.write("a/bakesheet.json", r#"{"frames": ["a"], "out": "../out", "name": "a"}"#);
    project.write("b.json", r#"{"frames": ["b"], "out": "out", "name": "b", "cell": 0}"#);
    project.refuses("pack a b.json", &["b.json:1"]);
    assert!(!project.path("out").exists());
    project.write("b.json", r#"{"frames": ["b"], "out": "out", "name": "b"}"#);
    project.refuses("pack a b.json --name same", &["would both write"]);
    let written = json!(["a/../out/a.png", "a/../out/a.json", "out/b.png", "out/b.json"]);
    assert_eq!(project.json("pack a b.json a", 0)["written"], written);
}

#[test]
fn a_plain_folder_does_not_replace_a_specs_sheet() {
    let project = packed();
    project.refuses("pack source", &["bakesheet.json", "--name"]);
    project.run("pack source --name other", 0);
}

#[test]
fn the_spec_is_found_from_a_folder_below_it() {
    let project = packed();
    let output = output_of(project.bakesheet("check").current_dir(project.path("source")));
    assert_eq!((output.code, output.stdout.starts_with("../sheet.json")), (0, true));
}

#[test]
fn a_usage_error_is_json_too() {
    assert_eq!(Project::new().codes("pack --cell 0", 2), ["usage"]);
    assert!(Project::new().json("unpack a.json", 2)["diagnostics"][0]["message"].as_str().unwrap().contains("--out"));
}

#[test]
fn an_output_never_goes_where_another_project_or_a_later_run_reads() {
    let project = Project::with_spec(json!({}));
    project.art("a.png", &noise(1, 16, 16));
    project.refuses("pack source --name bakesheet", &["bakesheet.json", "input"]);
    project.refuses("pack --name palette", &["palette.json", "input"]);
    for _ in 0..2 {
        project.run("pack --name bakesheet --out dist", 0);
    }

    project.write("ui.json", r#"{"source": "ui", "name": "menu"}"#);
    project.write("ui/icons.png", png(&noise(2, 16, 16)));
    project.spec(json!({"name": "ui"}));
    project.refuses("pack . ui.json", &["ui.json", "input"]);
    project.spec(json!({"name": "icons", "out": "ui"}));
    project.refuses("pack . ui.json", &["ui/icons.png", "among the art"]);
}

/// On Windows and macOS, the two names are one file.
#[test]
fn a_team_renamed_only_in_case_renames_its_file() {
    let project = packed();
    for team in ["Green", "green"] {
        project.palette(json!({"teams": {team: "#2a8a2a"}}));
        project.run("check", 1);
        project.pack();
        let images: Vec<String> = project.files().into_keys().filter(|name| name.contains("reen")).collect();
        assert_eq!(images, [format!("sheet.{team}.png")]);
    }
}

#[test]
fn a_saved_diff_or_report_never_replaces_a_file_of_a_project() {
    let project = packed();
    project.spec(json!({"exports": "css"}));
    project.pack();
    project.commit();
    project.refuses("diff --html sheet.css", &["sheet.css", "another name"]);
    project.refuses("diff sheet.json sheet.json --image source/unit.png", &["source/unit.png", "among the art"]);
    project.write("stale.json", r#"{"frames": ["a"], "name": "other", "source": "none", "ignore": "*"}"#);
    project.write("none/notes.txt", "");
    project.art("other-diff.png", &noise(5, 16, 16));
    project.pack();
    project.refuses("check stale.json . --report source", &["source/other-diff.png"]);
}

#[test]
fn a_picture_among_the_art_is_warned_of_and_replaces_only_another_picture() {
    let project = packed();
    project
        .spec(json!({"frames": ["unit", "floor"], "ignore": ["report", "wip"], "lints": {"unused-source": "allow"}}));
    project.art("wip/boss.png", &noise(2, 700, 50));
    for codes in [&["overwrite"][..], &[]] {
        assert_eq!(project.codes("check --report source/new", 1), codes);
        assert_eq!(project.codes("check --report source/report", 1), [""; 0]);
    }
    project.refuses("diff sheet.png sheet.red.png --image source/wip/boss.png", &["source/wip/boss.png", "--force"]);
    project.refuses("diff source/unit.png source/floor.png --image sheet.red.png", &["sheet.red.png"]);
}

#[test]
fn a_picture_is_not_saved_where_a_glob_would_take_it() {
    let project = packed();
    project.commit();
    project.art("unit.png", &noise(7, 16, 16));
    for command in ["colors --image source/a.png", "diff --from-source --image source/a.png", "check --report source"] {
        project.refuses(command, &["source/", "a frame of the sheet", "`ignore`"]);
    }
    project.spec(json!({"frames": [{"files": "{unit,floor}.png"}]}));
    project.run("colors --image source/a.png", 0);
}

#[test]
fn what_one_project_ignores_is_free_for_anothers_outputs() {
    let project =
        Project::with_spec(json!({"source": ".", "ignore": ["ui", "sheets"], "out": "sheets", "frames": ["a"]}));
    project.write("ui/bakesheet.json", r#"{"frames": ["b"]}"#);
    project.write("ui/sheet.png", png(&noise(1, 16, 16)));
    project.run("pack . ui --force", 0);
}

#[test]
fn check_suggests_a_pack_of_the_same_paths() {
    assert!(packed().run("check source --name other", 1).stdout.contains("`bakesheet pack source --name other`"));
}

#[cfg(unix)]
#[test]
fn names_are_never_printed_as_github_workflow_commands() {
    let project = Project::with_spec(json!({"frames": ["##[error]x"], "out": ":::warning::x"}));
    for arguments in ["status", "status --json"] {
        let stdout = output_of(project.bakesheet(arguments).env("GITHUB_ACTIONS", "true")).stdout;
        assert!(stdout.contains("error]x") && !stdout.contains("##[") && !stdout.starts_with("::"), "{stdout}");
    }
    assert_eq!(project.json("status", 0)["placeholders"], json!(["##[error]x"]));
}
