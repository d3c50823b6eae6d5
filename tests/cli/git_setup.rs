//! `git-setup` shares a clone with other tools, and `git diff` names frames.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::git_merge::{conflicts, diverge, git, on_branch, plain, save, settles, tileset};
use crate::support::{Project, color, files_in, noise, output_of, repo, solid};

fn add_hook(project: &Project, path: &str, text: &str, mode: u32) {
    project.write(path, text);
    std::fs::set_permissions(project.path(path), PermissionsExt::from_mode(mode)).unwrap();
}

/// The first word of each line that `git diff` adds or removes, with its sign.
fn changed(project: &Project, arguments: &str) -> Vec<String> {
    let shown = git(project, arguments);
    assert_eq!((shown.code, &*shown.stderr), (0, ""));
    let lines = shown.stdout.lines().filter(|line| line.starts_with("+ ") || line.starts_with("- "));
    lines
        .filter(|line| !line.contains("(the whole file)"))
        .map(|line| line.split("  ").next().unwrap().into())
        .collect()
}

#[test]
fn hooks_of_every_kind_still_run_and_come_back_as_they_were() {
    for folder in [".git/hooks", ".git/own hooks"] {
        let project = plain();
        project.run("git-setup --remove", 0);
        assert!(output_of(project.command("git").args(["config", "core.hooksPath", folder])).code == 0);
        let hook = |name: &str| format!("{folder}/{name}");
        add_hook(
            &project,
            &hook("post-rewrite"),
            "#!/usr/bin/env sh\ncat >.git/$(basename \"$0\").ran\nexit 0\n",
            0o755,
        );
        add_hook(&project, &hook("post-checkout"), "touch .git/post-checkout.ran", 0o755);
        add_hook(&project, &hook("prepare-commit-msg"), "#!/bin/sh\nexit 1\n", 0o644);
        project.write(".git/info/attributes", "*.txt merge=union\n");
        let settings =
            || (files_in(&project.path(folder)), project.read(".git/config"), project.read(".git/info/attributes"));
        let before = settings();

        project.run("git-setup", 0);
        let once = settings();
        project.run("git-setup", 0);
        assert_eq!(settings(), once);
        diverge(&project);
        settles(&project, "rebase x");
        assert!(project.path(".git/post-checkout.ran").exists());
        assert_eq!(project.read(".git/post-rewrite.ran").split_whitespace().count(), 2);
        project.run("git-setup --remove", 0);
        assert_eq!(settings(), before);
        assert!(!project.path(".git/bakesheet").exists());
    }
}

#[test]
fn a_driver_of_the_users_own_is_kept() {
    let project = plain();
    project.run("git-setup --remove", 0);
    project.write(".gitattributes", "*.png diff=size\n");
    assert!(project.git("config diff.size.textconv wc"));
    assert!(project.run("git-setup", 0).stdout.contains("diff=size"));
    let attributes = git(&project, "check-attr diff merge -- source/coin.png").stdout;
    assert_eq!(attributes, "source/coin.png: diff: size\nsource/coin.png: merge: bakesheet\n");
}

#[test]
fn a_project_in_an_odd_folder_merges_in_a_worktree_through_a_filter() {
    let project = Project::new();
    let game = "it's a [game] é";
    project
        .write(&format!("{game}/bakesheet.json"), r#"{"frames": [{"name": "t{0,1}", "from": "t.png", "slice": {}}]}"#);
    project.write(&format!("{game}/source/t.png"), crate::support::png(&noise(1, 32, 16)));
    // As with Git LFS, git stores something other than the image.
    project.write(".gitattributes", "*.png filter=wrapped diff=wrapped merge=wrapped -text\n");
    assert!(project.git("init --initial-branch main"));
    for (key, command) in [("filter.wrapped.clean", "base64"), ("filter.wrapped.smudge", "base64 -d")] {
        assert_eq!(output_of(project.command("git").args(["config", key, command])).code, 0);
    }
    let run_in =
        |tree: &str, arguments| output_of(project.bakesheet(arguments).current_dir(project.path(tree).join(game))).code;
    assert_eq!(run_in(".", "pack"), 0);
    project.commit();
    assert_eq!(run_in(".", "git-setup"), 0);
    for (branch, left) in [("x", 0), ("y", 16)] {
        assert!(project.git(&format!("checkout -b {branch} main")));
        project.paint(&format!("{game}/source/t.png"), [left, 0, 4, 4], color(7));
        assert_eq!(run_in(".", "pack"), 0);
        project.commit();
    }

    assert!(project.git("worktree add -b z tree y") && project.git("-C tree merge x"));
    assert_eq!((git(&project, "-C tree status --porcelain").stdout, run_in("tree", "check")), (String::new(), 0));
    assert_eq!(changed(&project, "diff y z -- *sheet.png"), ["- t0", "+ t0"]);
}

#[test]
fn a_sheet_and_an_export_that_come_later_merge_too() {
    let project = plain();
    project.spec(json!({"out": "later", "name": "units", "ignore": "tiles.png", "exports": ["css"]}));
    save(&project);
    diverge(&project);
    settles(&project, "merge x");
}

#[test]
fn without_bakesheet_git_works_as_before_and_says_what_to_run() {
    let project = plain();
    let script = project.read(".git/bakesheet/run");
    let programs = script.lines().find(|line| line.starts_with("for program in ")).unwrap();
    project.write(".git/bakesheet/run", script.replace(programs, "for program in no-such-bakesheet; do"));
    diverge(&project);
    assert!(git(&project, "diff main").stdout.contains("bakesheet is not installed"));
    let images = ["sheets/sheet.blue.png", "sheets/sheet.json", "sheets/sheet.png", "sheets/sheet.red.png"];
    assert!(conflicts(&project, "merge x", &images).contains("'bakesheet pack'"));
    save(&project);
}

#[test]
fn without_its_hook_the_driver_keeps_no_stale_sheet() {
    let project = plain();
    diverge(&project);
    project.remove(".git/hooks/post-merge");
    let done = git(&project, "merge x");
    assert!(done.code != 0 && done.stderr.contains("Run `bakesheet git-setup` again"), "{}", done.stderr);
}

#[test]
fn it_needs_a_clone_and_a_spec() {
    let project = Project::with_spec(json!({"frames": ["a"]}));
    project.refuses("git-setup", &["not in a git repository", "in a clone"]);
    project.art("a.png", &solid(1));
    project.commit();
    project.remove("bakesheet.json");
    project.refuses("git-setup source", &["source is not a spec", "bakesheet init"]);
}

#[test]
fn git_diff_names_each_frame_by_the_atlas_of_its_own_commit() {
    let project = plain();
    on_branch(&project, "x", || project.art("knight.png", &solid(1)));
    project.art("axe.png", &solid(2));
    save(&project);
    assert_eq!(changed(&project, "diff main x~1 -- sheets/sheet.png"), ["- knight", "+ knight"]);
    assert_eq!(changed(&project, "log -p -1 -- sheets/sheet.red.png"), ["+ axe"]);

    project.art("coin.png", &solid(3));
    project.run("pack", 0);
    assert_eq!(changed(&project, "diff -- sheets/sheet.png"), ["- coin", "+ coin"]);
    assert!(project.git("add --all"));
    assert_eq!(changed(&project, "diff --cached -- sheets/sheet.png"), ["- coin", "+ coin"]);
}

#[test]
fn git_diff_names_the_frames_of_art_files() {
    let project = tileset();
    project.paint("source/tiles.png", [20, 4, 1, 1], color(1));
    project.art("coin.png", &solid(1));
    project.write("source/slime.aseprite", std::fs::read(repo("pixels/fixtures/slime.aseprite")).unwrap());
    project.commit();
    assert_eq!(
        changed(&project, "show -- source/tiles.png source/coin.png"),
        ["- coin", "+ coin", "- tile_1", "+ tile_1"]
    );
    project.write("source/knight.png", "damaged");
    assert!(git(&project, "diff").stdout.contains("cannot be read"));
    let slime = changed(&project, "show -- source/slime.aseprite");
    assert!(slime.contains(&"+ slime_1".into()) && slime.iter().any(|line| line.starts_with("+ tag ")), "{slime:?}");
}
