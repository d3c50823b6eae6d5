//! What `preview` writes. tests/browser looks at the page itself.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::compare::assert_contains;
use crate::support::{Project, noise, output_of, solid};

fn with_lints() -> Project {
    let project = Project::with_spec(json!({"frames": ["ant", "bee"], "lints": {"placeholder": "warn"}}));
    project.palette(json!({"teams": {"red": "#a83228", "rust": "#a93329"}}));
    project.art("ant.png", &solid(0x6a6a6a));
    project.art("spare.png", &noise(1, 16, 16));
    project
}

#[test]
fn it_writes_only_the_page_which_holds_the_packed_pngs() {
    let project = with_lints();
    let before = project.files().len();
    assert_eq!(project.json("preview --html new/page.html --padding 2", 0)["written"], json!(["new/page.html"]));
    assert_eq!(project.files().len(), before + 1);
    project.run("pack --padding 2", 0);
    for file in ["sheet.png", "sheet.red.png", "sheet.rust.png"] {
        assert!(project.read("new/page.html").contains(&BASE64_STANDARD.encode(&project.files()[file])), "{file}");
    }
}

#[test]
fn the_page_is_the_same_from_any_folder() {
    let (project, elsewhere) = (with_lints(), Project::new());
    project.run("preview --html page.html", 0);
    let page = project.read("page.html");
    assert_contains(&page, &["no frame uses source/spare.png", "\"palette.json:"]);
    assert_eq!(output_of(elsewhere.bakesheet("preview --html page.html -j1").arg(project.path(""))).code, 0);
    assert_eq!(elsewhere.read("page.html"), page);
    assert_eq!(output_of(project.bakesheet("preview --html ../b.html").current_dir(project.path("source"))).code, 0);
    assert_eq!(project.read("b.html"), page);
}

#[test]
fn absolute_paths_in_flags_and_plain_folders_stay_out_of_the_page() {
    let (project, elsewhere) = (with_lints(), Project::new());
    let paths = [project.path("palette.json"), project.path("source")];
    assert_eq!(output_of(elsewhere.bakesheet("preview --html page.html --palette").args(paths)).code, 0);
    let (page, folder) = (elsewhere.read("page.html"), project.path(""));
    assert!(page.contains("similar-teams") && !page.contains(folder.file_name().unwrap().to_str().unwrap()));
}

#[test]
fn it_replaces_none_of_the_projects_files() {
    let project = with_lints();
    project.pack();
    for file in ["bakesheet.json", "palette.json", "source/ant.png", "sheet.json", "sheet.red.png"] {
        project.refuses(&format!("preview --html {file}"), &[file, "would replace"]);
    }
}

#[test]
fn an_error_or_a_denied_lint_writes_nothing() {
    let project = with_lints();
    project.run("preview --html page.html --deny unused-source", 1);
    assert!(!project.path("page.html").exists());
    project.write("source/ant.png", "half a save");
    project.refuses("preview --html page.html", &["ant.png"]);
}
