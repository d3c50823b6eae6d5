//! `diff --base` with submodules, partial clones, filters, `GIT_DIR` and hooks. A shell script stands in for Git LFS.

use std::fs;

use serde_json::{Value, json};

use crate::compare::assert_contains;
use crate::diff::changes;
use crate::support::{Output, Project, output_of, png, solid};

fn git(project: &Project, steps: &[&str]) {
    for step in steps {
        assert!(project.git(&format!("-c protocol.file.allow=always {step}")), "git {step}");
    }
}

/// Packs the project in `folder`, with one frame of this colour.
fn paint(project: &Project, folder: &str, rgb: u32) {
    project.write(&format!("{folder}/source/a.png"), png(&solid(rgb)));
    project.run(&format!("pack {folder}"), 0);
}

fn repainted() -> Value {
    json!({"changed": [{"name": "a", "pixels": 256}]})
}

/// `game` has the submodule `game/art`, which its last commit moved to a repainted sheet. The spec is in `folder`.
fn with_moved_submodule(folder: &str, spec: &Value) -> Project {
    let project = Project::new();
    git(&project, &["init -b main origin", "-C origin commit --allow-empty -m start", "init -b main game"]);
    git(&project, &["-C game submodule add ../origin art"]);
    project.write(&format!("{folder}/bakesheet.json"), spec.to_string());
    for rgb in [0x111111, 0x222222] {
        paint(&project, folder, rgb);
        git(&project, &["-C game/art add --all", "-C game/art commit -m art"]);
        git(&project, &["-C game add --all", "-C game commit -m art"]);
    }
    git(&project, &["-C game branch before HEAD~1", "-C game/art branch before"]);
    project
}

fn diff_in(project: &Project, folder: &str, arguments: &str) -> Output {
    output_of(project.bakesheet(arguments).current_dir(project.path(folder)))
}

#[test]
fn a_sheet_in_a_submodule_is_compared_with_the_commit_that_the_base_records() {
    let project = with_moved_submodule("game", &json!({"out": "art/sheets"}));
    assert_eq!(changes(&project, "diff --project game --base before"), repainted());
    project.run("diff --project game", 0);

    let project = with_moved_submodule("game/art", &json!({}));
    assert_contains(
        &diff_in(&project, "game", "diff --from-source --project art --base before").stdout,
        &["a: 256 px"],
    );
    assert_contains(&diff_in(&project, "game", "diff --project art --base before").stdout, &["a: 256 px"]);
    assert_eq!(diff_in(&project, "game/art", "diff --base before").code, 0);
}

#[test]
fn a_sheet_that_a_submodule_lost_counts_as_removed() {
    let project = with_moved_submodule("game/art", &json!({"sheets": {"one": {}, "two": {"frames": ["b"]}}}));
    project.write("game/art/bakesheet.json", json!({"sheets": {"one": {}}}).to_string());
    assert_contains(&diff_in(&project, "game", "diff --project art").stdout, &["two.json: 1 frame removed"]);
}

#[test]
fn a_renamed_submodule_is_still_read() {
    let project = with_moved_submodule("game", &json!({"sheets": {"one": {"out": "art"}}}));
    git(&project, &["-C game mv art sprites"]);
    project.write("game/bakesheet.json", json!({"sheets": {"one": {"out": "sprites"}}}).to_string());
    assert_eq!(project.json("diff --project game --base before", 1)["changed"], repainted()["changed"]);
}

#[test]
fn a_submodules_commit_that_is_not_fetched_is_an_error() {
    let project = with_moved_submodule("game", &json!({"out": "art"}));
    git(&project, &["clone --no-local --depth 1 game/art shallow"]);
    fs::remove_dir_all(project.path("game/art")).unwrap();
    fs::rename(project.path("shallow"), project.path("game/art")).unwrap();
    project.refuses("diff --project game --base before", &["submodule art", "not been fetched", "git fetch origin"]);
}

#[test]
fn git_dir_and_git_work_tree_choose_the_repository() {
    let project = Project::new();
    project.write("work/game/bakesheet.json", "{}");
    paint(&project, "work/game", 0x111111);
    git(&project, &["init work", "-C work add --all", "-C work commit -m art"]);
    fs::rename(project.path("work/.git"), project.path("store")).unwrap();
    paint(&project, "work/game", 0x222222);
    // Without the variables, git would find this one.
    project.commit();
    for (folder, arguments, variables) in [
        ("work", "diff --project game", &[("GIT_DIR", "../store")][..]),
        ("work/game", "diff", &[("GIT_DIR", "../../store"), ("GIT_WORK_TREE", "..")]),
        (".", "diff --project work/game", &[("GIT_DIR", "store"), ("GIT_WORK_TREE", "work")]),
    ] {
        let said = output_of(project.bakesheet(arguments).current_dir(project.path(folder)).envs(variables.to_vec()));
        assert_contains(&(said.stdout + &said.stderr), &["a: 256 px"]);
    }
    let wrong = output_of(project.bakesheet("diff --project work/game").env("GIT_DIR", "nowhere"));
    assert_eq!(wrong.code, 2);
    assert_contains(&wrong.stderr, &["GIT_DIR", "nowhere"]);
}

#[cfg(unix)]
#[test]
fn a_hook_may_run_diff_from_any_folder() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new();
    project.write("main/game/bakesheet.json", "{}");
    paint(&project, "main/game", 0x111111);
    git(&project, &["init main", "-C main add --all", "-C main commit -m art", "-C main worktree add ../linked"]);
    let binary = crate::support::BINARY;
    let hook = format!("#!/bin/sh\n('{binary}' diff --project game; cd game; '{binary}' diff) > said 2>&1\nexit 0\n");
    project.write("main/.git/hooks/pre-commit", hook);
    fs::set_permissions(project.path("main/.git/hooks/pre-commit"), fs::Permissions::from_mode(0o755)).unwrap();
    for tree in ["main", "linked"] {
        paint(&project, &format!("{tree}/game"), 0x222222);
        git(&project, &[&format!("-C {tree} commit --all -m repaint")]);
        let said = project.read(&format!("{tree}/said"));
        assert_eq!(said.matches("a: 256 px").count(), 2, "{said}");
    }
}

#[cfg(unix)]
#[test]
fn a_sheet_in_lfs_is_downloaded_or_the_cause_is_told() {
    let project = Project::with_spec(json!({}));
    paint(&project, ".", 0x111111);
    fs::rename(project.path("sheet.png"), project.path("stored")).unwrap();
    project.write("sheet.png", crate::reports::LFS_POINTER);
    project.write(".gitattributes", "sheet.png filter=lfs\n");
    project.commit();
    paint(&project, ".", 0x222222);
    project.refuses("diff", &["cannot download sheet.png", "only its pointer", "git lfs install"]);

    project.write(".git/config", project.read(".git/config") + "[filter \"lfs\"]\nsmudge = sh smudge\n");
    project.write("smudge", "echo 'Downloading sheet.png (1 KB)' >&2; cat stored");
    assert_eq!(changes(&project, "diff"), repainted());

    project
        .write("smudge", "printf 'Downloading sheet.png (1 KB)\\nError downloading object: over quota\\n' >&2; exit 2");
    for is_required in [false, true] {
        git(&project, &[&format!("config filter.lfs.required {is_required}")]);
        project.refuses("diff", &["cannot download sheet.png", "over quota", "git lfs fetch origin"]);
    }
}

#[cfg(unix)]
#[test]
fn any_filter_is_run_and_one_that_fails_or_is_missing_is_named() {
    let project = Project::with_spec(json!({}));
    project.write(".gitattributes", "*.png filter=wrap\n");
    git(&project, &["init"]);
    project
        .write(".git/config", project.read(".git/config") + "[filter \"wrap\"]\nclean = base64\nsmudge = base64 -d\n");
    paint(&project, ".", 0x111111);
    project.commit();
    paint(&project, ".", 0x222222);
    for arguments in ["diff", "diff --from-source"] {
        git(&project, &["config filter.wrap.smudge ./none"]);
        project.refuses(arguments, &["filter fails on", ".png", "none"]);
        git(&project, &["config --unset filter.wrap.smudge"]);
        project.refuses(arguments, &["filter `wrap`", "install or unlock"]);
        project.write(".git/config", project.read(".git/config") + "[filter \"wrap\"]\nsmudge = base64 -d\n");
        assert_eq!(changes(&project, arguments), repainted());
    }
}

#[test]
fn a_partial_clone_fetches_what_it_lacks_or_says_that_it_cannot() {
    let project = Project::new();
    project.write("origin/bakesheet.json", "{}");
    git(&project, &["init origin", "-C origin config uploadpack.allowFilter true"]);
    for rgb in [0x111111, 0x222222] {
        paint(&project, "origin", rgb);
        git(&project, &["-C origin add --all", "-C origin commit -m art"]);
    }
    for (clone, filter) in [("treeless", "tree:0"), ("blobless", "blob:none")] {
        git(&project, &[&format!("clone --no-local --filter={filter} origin {clone}")]);
        let commands = ["", " --from-source"].map(|flag| format!("diff --project {clone} --base HEAD~1{flag}"));
        fs::rename(project.path("origin"), project.path("away")).unwrap();
        for command in &commands {
            project.refuses(command, &["git cannot read", "--filter"]);
        }
        fs::rename(project.path("away"), project.path("origin")).unwrap();
        for command in &commands {
            assert_eq!(changes(&project, command), repainted());
        }
    }
}

#[test]
fn one_git_process_reads_all_files_of_all_sheets() {
    let project = Project::with_spec(json!({"sheets": {"{*x}": {"source": "source/{*x}", "out": "out/{*x}"}}}));
    project.art_each(&["a/1.png", "a/2.png", "b/3.png", "c/4.png"], &solid(1));
    project.run("pack", 0);
    project.commit();
    for arguments in ["diff", "diff --from-source"] {
        project.write("trace", "");
        assert_eq!(output_of(project.bakesheet(arguments).env("GIT_TRACE", project.path("trace"))).code, 0);
        let trace = project.read("trace");
        assert_eq!(
            [trace.matches("git cat-file").count(), trace.matches("--show-toplevel").count()],
            [1, 1],
            "{trace}"
        );
    }
}
