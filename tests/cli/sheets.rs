//! Several sheets in one spec.

use serde_json::{Value, json};

use crate::compare::{assert_contains, assert_same_files};
use crate::support::{Project, crop, items, keys, noise, output_of, solid};

fn with_art(spec: Value, files: &[&str]) -> Project {
    let project = Project::with_spec(spec);
    for (seed, file) in files.iter().enumerate() {
        project.art(file, &noise(seed as u64, 16, 16));
    }
    project
}

fn per_folder() -> Project {
    with_art(json!({"out": "out", "sheets": {"{*x}": {"source": "source/{*x}"}}}), &["boots/b.png", "hats/h.png"])
}

#[test]
fn sheets_take_defaults_and_merge_vars_and_lints() {
    let spec = json!({
        "out": "out", "margin": 1, "vars": {"side": ["l", "r"], "n": ["1"]},
        "lints": {"placeholder": "deny", "unused-source": "allow"}, "frames": ["f_{side}{n}"],
        "sheets": {"a": {"lints": {"placeholder": "allow"}}, "b": {"margin": 3, "vars": {"n": ["2"]}, "lints": {"placeholder": "warn"}}},
    });
    let project = with_art(spec, &["spare.png"]);
    let found = project.json("pack", 0)["diagnostics"].take();
    assert_eq!((items(&found).len(), &found[0]["code"], &found[0]["sheet"]), (1, &json!("placeholder"), &json!("b")));
    let (a, b) = (project.read_json("out/a.json"), project.read_json("out/b.json"));
    assert_eq!((keys(&a["frames"]), keys(&b["frames"])), (vec!["f_l1", "f_r1"], vec!["f_l2", "f_r2"]));
    assert_eq!([&a["frames"]["f_l1"]["x"], &b["frames"]["f_l2"]["x"]], [1, 3]);
    assert!(!project.path("out/sheet.json").exists());

    project.run("pack --margin 5", 0);
    assert_eq!(project.read_json("out/b.json")["frames"]["f_l2"]["x"], 5);
    project.refuses("pack --name other", &["--name", "--sheet"]);
}

#[test]
fn vars_and_captures_reach_settings_and_locks() {
    let sheets = json!({
        "{map}": {"source": "source/maps", "out": "out/{map}", "frames": [{"name": "tile", "from": "{map}.png"}]},
        "item_{*x}": {"source": "source/items/{*x}", "out": "items", "atlas": "{*x}.data.json", "layout": "stable"},
    });
    let spec = json!({"vars": {"map": ["city", "snow"]}, "sheets": sheets});
    let project = with_art(spec, &["maps/city.png", "maps/snow.png", "items/hat/a.png"]);
    project.run("pack --deny warnings", 0);
    assert_eq!(crop(&project.image("out/snow/snow.png"), [0, 0, 16, 16]), noise(1, 16, 16));
    assert_eq!(keys(&project.read_json("items/hat.data.json")["frames"]), ["a"]);
    assert!(project.path("bakesheet.item_hat.lock").exists());
    assert!(bakesheet::check(project.path("")).unwrap().stale.is_empty());
}

#[test]
fn the_flag_picks_sheets() {
    let project = per_folder();
    assert_eq!(project.json("pack --sheet h*", 0)["written"], json!(["out/hats.png", "out/hats.json"]));
    project.run("check --sheet hats", 0);
    assert_eq!(
        project.json("check --sheet hats --sheet boots", 1)["stale"],
        json!(["out/boots.png", "out/boots.json"])
    );
    project.refuses("pack --sheet hats --sheet bots", &["`bots`", "did you mean `boots`?"]);

    let single = Project::with_spec(json!({"name": "units", "frames": ["a"]}));
    single.refuses("pack --sheet sheet", &["`units`"]);
    single.run("pack --sheet units", 0);
}

#[test]
fn a_fault_names_its_sheet_and_no_sheet_is_written() {
    let project = per_folder();
    project.write("source/hats/h.png", "damaged");
    project.refuses("pack", &["in the sheet `hats`", "h.png"]);
    assert_eq!(project.json("check", 2)["diagnostics"][0]["sheet"], "hats");
    let annotated = output_of(project.bakesheet("pack").env("GITHUB_ACTIONS", "true"));
    assert_contains(&annotated.stderr, &["::in the sheet `hats`: "]);
    assert_eq!(bakesheet::pack(project.path("")).unwrap_err().diagnostics[0].sheet(), Some("hats"));
}

#[test]
fn two_sheets_cannot_write_one_file_even_if_only_one_is_picked() {
    let project = Project::with_spec(json!({"frames": ["f"], "atlas": "all.json", "sheets": {"a": {}, "b": {}}}));
    for command in ["pack", "pack --force --sheet b"] {
        project.refuses(command, &["the sheets `a` and `b` would both write all.json"]);
    }
}

#[test]
fn an_output_is_no_art_for_another_sheet() {
    let project = with_art(json!({"out": "source", "sheets": {"a": {}, "b": {}}}), &["f.png"]);
    project.run("pack", 0);
    project.run("check --deny warnings", 0);
    project.run("check --deny warnings --sheet b", 0);
    project
        .spec(json!({"out": "source", "sheets": {"a": {}, "b": {"layout": "tight", "frames": [{"from": "a.png"}]}}}));
    project.refuses("pack", &["a.png would replace one of the project's inputs"]);
}

#[test]
fn the_art_of_a_sheet_that_is_not_picked_is_still_protected() {
    let sheets = json!({"a": {"source": "source/a", "out": "source/b"}, "b": {"source": "source/b"}});
    let project = with_art(json!({"sheets": sheets}), &["a/f.png", "b/a.png"]);
    project.refuses("pack --force --sheet a", &["source/b/a.png", "among the art"]);
}

#[test]
fn a_file_is_unused_only_if_no_sheet_uses_it() {
    let sheets = json!({"a": {"frames": ["a"]}, "b": {"frames": ["b"]}, "c": {"source": "source/in", "frames": ["c"]}});
    let project = with_art(json!({"sheets": sheets}), &["a.png", "b.png", "in/c.png", "in/spare.png"]);
    let found = project.json("pack", 0)["diagnostics"].take();
    assert_eq!((items(&found).len(), &found[0]["file"]), (1, &json!("source/in/spare.png")));
    project.run("check --deny warnings --sheet a", 0);
}

#[test]
fn a_packed_sheet_is_known_by_an_atlas_of_any_name() {
    let project = Project::with_spec(json!({"out": "source", "name": "old", "atlas": "data.json", "frames": ["f"]}));
    project.run("pack", 0);
    project.spec(json!({"layout": "tight"}));
    assert_eq!(project.codes("pack", 0), ["packed-sheet"]);
}

#[test]
fn status_has_totals_and_each_sheet() {
    let project = with_art(json!({"sheets": {"a": {"frames": ["f", "g"]}, "b": {"frames": ["h"]}}}), &["f.png"]);
    let status = project.json("status", 0);
    assert_eq!((&status["frames"], &status["placeholders"]), (&json!(3), &json!(["g", "h"])));
    assert_eq!(status["sheets"]["a"], json!({"frames": 2, "placeholders": ["g"]}));
}

#[test]
fn diff_follows_sheets_that_change_come_and_go() {
    let project = per_folder();
    project.run("pack", 0);
    project.commit();
    project.run("diff", 0);
    std::fs::remove_dir_all(project.path("source/boots")).unwrap();
    project.art("hats/h.png", &solid(0));
    project.art("capes/c.png", &solid(1));
    project.run("check --report report", 1);
    assert!(project.path("report/hats-diff.md").exists() && project.path("report/capes-diff.png").exists());
    project.run("pack", 0);
    assert!(project.path("out/boots.png").exists());

    let diff = project.json("diff --html diff.html --image diff.png", 1);
    assert_eq!(keys(&diff["sheets"]), ["capes", "hats", "boots"]);
    assert_eq!((&diff["added"], &diff["removed"]), (&json!(["c"]), &json!(["b"])));
    assert_eq!(diff["sheets"]["hats"]["changed"][0]["name"], "h");
    assert_eq!(keys(&project.json("diff --sheet boots", 1)["sheets"]), ["boots"]);
}

#[test]
fn diff_finds_an_atlas_under_its_former_name_and_a_changed_nine_slice() {
    let project = with_art(json!({"frames": [{"name": "panel", "nine_slice": 2}]}), &["panel.png"]);
    project.run("pack", 0);
    project.commit();
    project.spec(json!({"atlas": "data.json", "frames": [{"name": "panel", "nine_slice": 3}]}));
    project.run("pack", 0);
    let diff = project.json("diff", 1);
    assert_eq!((&diff["geometry"], &diff["added"]), (&json!(["panel"]), &json!([])));
    let change = "nine-slice [2, 2, 2, 2] → [3, 3, 3, 3]";
    for command in ["diff --html diff.html", "diff --markdown"] {
        assert_contains(&project.run(command, 1).stdout, &[change]);
    }
    assert_contains(&project.read("diff.html"), &["[3, 3, 3, 3]"]);
}

#[test]
fn many_sheets_have_a_short_summary_and_the_same_bytes_on_any_threads() {
    let [one, many] = ["1", "8"].map(|jobs| {
        let project = Project::with_spec(json!({"out": "out", "sheets": {"{*x}": {"source": "source/{*x}"}}}));
        for index in 0..40 {
            project.art(&format!("s{index}/f.png"), &noise(index % 3, 16, 16));
        }
        let summary = project.run(&format!("pack --jobs {jobs}"), 0).stdout;
        assert!(summary.lines().count() < 25, "{summary}");
        assert_contains(&summary, &["40 sheets", "80 files"]);
        project
    });
    assert_same_files(&one.files(), &many.files());
    one.art("s33/f.png", &solid(0));
    for (command, code) in [("check", 1), ("pack", 0)] {
        let summary = one.run(command, code).stdout;
        assert!(summary.contains("s33.png") && !summary.contains("s32"), "{summary}");
    }
}

#[test]
fn too_many_sheets_are_refused() {
    let project = Project::with_spec(json!({"sheets": {"s{0..4096}": {"frames": ["f"]}}}));
    project.refuses("pack", &["limit of 4,096 sheets"]);
}

#[test]
fn a_folder_of_outputs_is_no_sheet() {
    for out in ["source/built/web", "source/{*x}_out", "source/built/{*x}", "source/{*x}"] {
        let project = with_art(json!({"sheets": {"{*x}": {"source": "source/{*x}", "out": out}}}), &[]);
        project.art("hats/a.png", &noise(1, 16, 16));
        project.run("pack", 0);
        assert_eq!(keys(&project.json("status", 0)["sheets"]), ["hats"], "{out}");
    }
}

#[test]
fn every_sheet_that_fails_is_named() {
    let spec = |step: &str| json!({"vars": {"s": "s{0..6}"}, "sheets": {"{s}": {"frames": ["a"], "anims": {"x": {"frames": step}}}}});
    let project = Project::with_spec(spec("{s}_0"));
    project.refuses("pack", &["stopped by 7 errors in 7 sheets", "in the sheet `s6`"]);
    project.spec(spec("b"));
    project.refuses("pack", &["in the sheets `s0`, `s1`, `s2`, `s3`, `s4`, `s5` and `s6`"]);
    assert_eq!(items(&project.json("pack", 2)["diagnostics"][0]["sheets"]).len(), 7);
    project.spec(json!({"frames": ["a"], "anims": {"x": {"frames": "b{0..6}"}}}));
    project.refuses("pack", &["stopped by at least 3 errors"]);
}
