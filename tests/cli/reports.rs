//! What `check` and its reports say about stale files, and the size of Markdown.

use serde_json::json;

use crate::compare::assert_contains;
use crate::support::{Project, color, files_in, noise, output_of, png, solid};

pub const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n";
const CHECK: &str = "check --report report";

fn packed() -> Project {
    let project = Project::with_two_teams(json!({"layout": "stable", "exports": ["css"]}));
    project.art("a.png", &solid(0x6a6a6a));
    project.pack();
    project
}

fn report_files(project: &Project) -> Vec<String> {
    files_in(&project.path("report")).into_keys().collect()
}

/// The Markdown, and the data of the page.
fn texts(project: &Project, name: &str) -> [String; 2] {
    let page = project.read(&format!("report/{name}-diff.html"));
    let data = page.lines().find(|line| line.contains(r#"id="data""#)).unwrap();
    [project.read(&format!("report/{name}-diff.md")), data.to_owned()]
}

#[test]
fn each_kind_of_stale_file_is_named_with_its_reason_and_is_no_new_art() {
    let conflict = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n";
    let mut pictures = Vec::new();
    for (file, contents, reason) in [
        ("sheet.css", None, "is missing"),
        ("bakesheet.lock", None, "is missing"),
        ("sheet.png", None, "is missing"),
        ("sheet.red.png", None, "is missing"),
        ("sheet.json", None, "is missing"),
        ("sheet.css", Some("a {}"), "was changed after pack wrote it"),
        ("sheet.json", Some(conflict), "has git conflict markers"),
        ("sheet.png", Some(LFS_POINTER), "is a Git LFS pointer"),
        ("sheet.red.png", Some(LFS_POINTER), "is a Git LFS pointer"),
        ("sheet.png", Some("no image"), "is damaged"),
        ("sheet.red.png", Some("no image"), "is damaged"),
        ("sheet.json", Some("{"), "is damaged"),
    ] {
        let project = packed();
        match contents {
            Some(contents) => project.write(file, contents),
            None => project.remove(file),
        }
        let said = project.run(CHECK, 1).stdout;
        let line = if contents.is_some() { format!("{file} {reason}\n") } else { format!("missing    {file}\n") };
        assert_contains(&said, &[&line]);
        let [markdown, page] = texts(&project, "sheet");
        assert_contains(&markdown, &[": 1 stale file\n", &format!("`{file}`: {reason}\n")]);
        assert_contains(&page, &[&json!({"name": file, "detail": reason}).to_string()]);
        for text in [said, markdown, page] {
            assert!(text.contains("bakesheet pack") && !text.contains("no difference"), "{text}");
            assert!(!text.contains("added") && !text.contains("recolour changed"), "{text}");
            assert_eq!(text.contains("git lfs pull"), contents == Some(LFS_POINTER), "{text}");
        }
        let picture = project.image("report/sheet-diff.png");
        assert!(!pictures.contains(&picture), "the picture does not tell that {file} {reason}");
        assert!(!picture.pixels().any(|&pixel| pixel == color(0x6a6a6a)), "the picture shows art that did not change");
        pictures.push(picture);
    }
}

#[test]
fn a_left_over_file_and_a_repaint_are_in_one_report() {
    let project = packed();
    project.spec(json!({"layout": "stable"}));
    project.art("a.png", &noise(1, 16, 16));
    project.remove("sheet.red.png");
    project.run(CHECK, 1);
    for text in texts(&project, "sheet") {
        assert_contains(&text, &["5 stale files; 1 frame repainted", "sheet.css", "is left over", "256 px"]);
    }
}

#[cfg(unix)]
#[test]
fn the_advised_command_can_be_pasted_and_mends_the_sheet() {
    let project = Project::new();
    let spec = json!({"lints": {"placeholder": "deny"}, "sheets": {"ui": {"frames": ["a"]}, "map": {"frames": ["b"]}}});
    project.write("-it's $HOME/bakesheet.json", spec.to_string());
    project.write("my colours.json", json!({"teams": {"red": "#a83228"}}).to_string());
    let shell = |line: &str| {
        let script = format!("bakesheet() {{ \"$0\" \"$@\"; }}; {line}");
        output_of(project.command("sh").args(["-c", &script, crate::support::BINARY]))
    };
    let flags = "--sheet 'u*' --out=-built --palette 'my colours.json' --layout tight --trim --padding 1x2 --export css \
                 --allow placeholder";
    let check = format!(r#"bakesheet check -j 1 --report report --no-trim {flags} --deny warnings -- "-it's \$HOME""#);
    let command = format!(r"bakesheet pack './-it'\''s $HOME' {flags}");
    let said = shell(&format!("export GITHUB_ACTIONS=true; {check}"));
    assert_contains(&said.stdout, &[&format!("Run `{command}` to")]);
    assert_contains(&said.stderr, &[&format!("run `{command}`, and commit")]);
    let [markdown, page] = texts(&project, "ui");
    assert_contains(&markdown, &[&format!("\n```sh\n{command}\n```\n")]);
    assert_contains(&page, &[&json!(command).to_string()]);
    assert_eq!((shell(&command).code, shell(&check).code), (0, 0));
}

#[test]
fn the_picture_has_all_of_a_long_command() {
    let project = packed();
    project.remove("sheet.css");
    let padding = "--allow placeholder ".repeat(30);
    let [one, other] = ["--no-trim", "--no-dedupe"].map(|flag| {
        project.run(&format!("{CHECK} {padding} {flag} {padding}"), 1);
        project.image("report/sheet-diff.png")
    });
    assert!(one != other);
}

#[test]
fn a_foreign_file_of_any_sheet_puts_force_in_every_report() {
    let project = Project::with_spec(json!({"sheets": {"hats": {"frames": ["a"]}, "ui": {"frames": ["b"]}}}));
    project.write("ui.png", png(&noise(1, 8, 8)));
    assert_contains(&project.run(CHECK, 1).stdout, &["and bakesheet did not write it", "`bakesheet pack --force`"]);
    for text in texts(&project, "hats") {
        assert_contains(&text, &["bakesheet pack --force", "ui.png", "bakesheet did not write"]);
    }
}

#[test]
fn a_passing_run_removes_only_its_own_old_report() {
    let project = packed();
    project.run(CHECK, 0);
    assert!(!project.path("report").exists());
    let fail_and_mend = || {
        project.remove("sheet.css");
        project.run(CHECK, 1);
        project.pack();
    };
    fail_and_mend();
    project.write("other/bakesheet.json", r#"{"frames": ["b"]}"#);
    project.run("pack other", 0);
    project.run("check other --report report", 0);
    assert_eq!(report_files(&project).len(), 3);
    assert_contains(&project.run(CHECK, 0).stdout, &["removed", "sheet-diff.md"]);
    assert_eq!(report_files(&project), [""; 0]);

    fail_and_mend();
    let mut picture = project.image("report/sheet-diff.png");
    picture[(30, 30)] = color(0xff0000);
    project.write("report/sheet-diff.png", png(&picture));
    project.write("report/sheet-diff.md", "### My notes");
    project.run("check --report report --force", 0);
    assert_eq!(report_files(&project), ["sheet-diff.md", "sheet-diff.png"]);
}

#[test]
fn a_failed_check_removes_its_old_report_and_no_other() {
    for (broken, again) in [("source/a.png", "check --report report --export pixi"), ("bakesheet.json", CHECK)] {
        let project = packed();
        project.write("other/bakesheet.json", r#"{"name": "other", "frames": ["b"]}"#);
        project.run("pack other", 0);
        project.remove("other/other.png");
        project.run("check other --report report", 1);
        project.remove("sheet.css");
        project.run(CHECK, 1);
        assert_eq!(report_files(&project).len(), 6);
        project.write(broken, "half a save");
        project.run(again, 2);
        assert_eq!(report_files(&project), ["other-diff.html", "other-diff.md", "other-diff.png"], "{broken}");
    }
}

#[test]
fn a_failed_diff_removes_its_old_views_and_nothing_else() {
    let project = packed();
    project.run("preview --html preview.html", 0);
    let before = project.files();
    let views = "--html d.html --image d.png --pictures report";
    project.run(&format!("diff sheet.png sheet.png {views}"), 0);
    assert_eq!(project.files().len(), before.len() + 3);
    project.run(&format!("diff gone.png sheet.png {views}"), 2);
    assert_eq!(project.files(), before);

    project.write("bakesheet.json", "half a save");
    let before = project.files();
    project.run("diff gone.png gone.png --html preview.html --image sheet.png", 2);
    assert_eq!(project.files(), before);
}

#[test]
fn of_two_sheets_with_one_name_only_the_stale_one_keeps_a_report() {
    let project = Project::new();
    project.write_each(&["a/bakesheet.json", "b/bakesheet.json"], r#"{"frames": ["x"]}"#);
    project.run("check a b --report report", 1);
    project.run("pack a", 0);
    project.run("check a b --report report", 1);
    assert_eq!(report_files(&project), ["sheet-diff.html", "sheet-diff.md", "sheet-diff.png"]);
    assert_contains(&project.read("report/sheet-diff.md"), &["b/sheet.json"]);
}

/// The Markdown for new sheets whose frames have long names.
fn markdown_of_new_sheets(sheets: usize, frames: usize, out: &str) -> String {
    let frames: Vec<String> = (0..frames).map(|index| format!("{}{index}", "f".repeat(120))).collect();
    let sheet = |index| (format!("s{index}"), json!({"frames": frames}));
    let sheets: serde_json::Map<_, _> = (0..sheets).map(sheet).collect();
    let project = Project::with_spec(json!({"cell": 2, "out": out, "sheets": sheets}));
    project.run("pack", 0);
    assert!(project.git("init --quiet"));
    let text = project.run("diff --markdown", 1).stdout;
    assert!(text.len() < 65_536, "{} bytes", text.len());
    text
}

#[test]
fn markdown_fits_in_a_comment_and_says_what_it_left_out() {
    assert!(!markdown_of_new_sheets(2, 40, "out").contains("shortened"));

    let text = markdown_of_new_sheets(16, 40, "out");
    assert_eq!((text.matches("### ").count(), text.matches(" more\n").count()), (16, 16));
    assert_contains(&text, &["shortened"]);

    let text = markdown_of_new_sheets(400, 1, &"o".repeat(150));
    assert_contains(&text, &[&format!("and {} more sheets", 400 - text.matches("### ").count())]);
}
