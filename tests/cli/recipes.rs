//! Runs the commands that docs/ci.md and docs/review.md tell people to copy.
#![cfg(unix)]

use std::path::Path;

use serde_json::json;

use crate::compare::assert_contains;
use crate::support::{BINARY, Output, Project, noise, output_of, repo};

fn manual() -> String {
    ["docs/ci.md", "docs/review.md"].map(|page| std::fs::read_to_string(repo(page)).unwrap()).concat()
}

/// The text after `key` on each line where that is a bakesheet command.
fn commands(text: &str, key: &str) -> Vec<String> {
    let values = text.lines().filter_map(|line| line.trim_start_matches([' ', '-']).strip_prefix(key));
    values.filter(|command| command.starts_with("bakesheet ")).map(str::to_owned).collect()
}

fn shell(project: &Project, script: &str) -> Output {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let env = [("PATH", &*path), ("GITHUB_ACTIONS", "true"), ("GITHUB_STEP_SUMMARY", "summary.md")];
    output_of(project.command("sh").args(["-ec", script]).envs(env))
}

/// A committed sheet whose art has since changed.
fn edited() -> Project {
    let project = Project::with_spec(json!({}));
    project.art("hero.png", &noise(1, 16, 16));
    project.pack();
    project.commit();
    project.art("hero.png", &noise(2, 16, 16));
    project
}

#[test]
fn the_workflow_fails_on_a_stale_sheet_and_summarises_a_fresh_one() {
    let (project, steps) = (edited(), commands(&manual(), "run: "));
    assert_eq!(steps.len(), 2);
    project.commit();
    let stale = shell(&project, &steps.join("\n"));
    assert_eq!(stale.code, 1);
    assert!(stale.stderr.contains("::error file=sheet.png,title=bakesheet stale::"), "{}", stale.stderr);
    assert!(project.read("report/sheet-diff.md").contains("`hero`: 256 px"));
    assert!(project.path("report/sheet-diff.png").is_file() && project.path("report/sheet-diff.html").is_file());

    project.pack();
    assert_eq!(shell(&project, &steps.join("\n")).code, 0);
    assert!(project.read("summary.md").contains("`hero`: 256 px"));
}

#[test]
fn the_gitlab_jobs_show_unpacked_art_and_push_its_sheet_once() {
    let manual = manual();
    let script = |job: &str| job.lines().take_while(|line| line.starts_with("    ")).collect::<Vec<_>>().join("\n");
    let jobs: Vec<String> = manual.split("  script: |\n").skip(1).map(script).collect();
    let (project, remote) = (edited(), Project::new());
    project.commit();
    assert!(remote.git("init --bare") && project.git(&format!("remote add origin {}", remote.path("").display())));
    let variables = "CI_MERGE_REQUEST_DIFF_BASE_SHA=HEAD^ CI_COMMIT_BRANCH=main GITLAB_USER_EMAIL=a@example.com";
    let run = |job: &str| {
        let output = shell(&project, &format!("{variables}\n{job}"));
        assert_eq!(output.code, 0, "{}", output.stderr);
        output.stdout
    };
    assert_contains(&run(&jobs[0]), &["hero: 256 px", "changes.html"]);
    project.remove("changes.html");
    assert_contains(&run(&jobs[1]), &["Pack the sprite sheets", "2 files changed"]);
    assert!(remote.git("cat-file -e main:sheet.png") && !run(&jobs[1]).contains("Pack the sprite sheets"));
}

#[test]
fn the_hook_refuses_a_stale_sheet() {
    let entries = commands(&(manual() + &std::fs::read_to_string(repo(".pre-commit-hooks.yaml")).unwrap()), "entry: ");
    assert_eq!(entries.len(), 3);
    for entry in entries {
        let project = edited();
        assert_eq!(shell(&project, &entry).code, 1);
        project.pack();
        assert_eq!(shell(&project, &entry).code, 0);
    }
}

#[test]
fn git_difftool_names_the_changed_cell() {
    let project = edited();
    project.pack();
    let manual = manual();
    let output = shell(&project, manual.rsplit("```sh\n").next().unwrap().split("```").next().unwrap());
    assert_eq!(output.code, 0, "{}", output.stderr);
    assert_contains(&output.stdout, &["hero: 256 px"]);
    assert!(project.path("changes/sheet.png").is_file());
}

#[test]
fn names_cannot_issue_workflow_commands() {
    let project = Project::with_spec(json!({"frames": ["::stop-commands::x", "##[error]y"]}));
    project.art("50%,a:b.png", &noise(1, 16, 16));
    let output = shell(&project, "bakesheet status");
    let lines = output.stdout.lines().chain(output.stderr.lines());
    let commands: Vec<&str> = lines.filter(|line| line.trim().starts_with("::") || line.contains("##[")).collect();
    assert_eq!(commands.len(), 1, "{commands:?}");
    assert!(commands[0].starts_with(
        "::warning file=source/50%25%2Ca%3Ab.png,title=bakesheet unused-source::no frame uses source/50%25,a:b.png%0A"
    ));
}
