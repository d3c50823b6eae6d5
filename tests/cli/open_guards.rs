//! Only the page of `open` can write, only to the project's own files, and never over a change on disk.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::compare::{assert_contains, assert_same_files};
use crate::opened::{Opened, anim, mark, team, upload};
use crate::support::{Project, color, noise, png, solid};

fn with_hero() -> Project {
    let project = Project::with_two_teams(json!({"frames": ["hero", "coin"], "anims": {"idle": {"frames": "hero"}}}));
    project.art("hero.png", &noise(0, 16, 16));
    project
}

fn pivot() -> Value {
    mark(&["hero"], "pivot", "", json!({"px": [1, 2]}))
}

/// The action is refused with these words, and no file changes.
#[track_caller]
pub fn assert_refused(opened: &Opened, project: &Project, action: Value, bytes: &[u8], words: &[&str]) {
    opened.status();
    let before = project.files();
    assert_contains(&opened.act(None, action, bytes)["refused"].to_string(), words);
    assert_same_files(&project.files(), &before);
}

#[test]
fn a_request_needs_the_secret_the_host_and_the_origin() {
    let project = with_hero();
    let opened = Opened::start(&project);
    let Opened { host, root, .. } = &opened;
    let body = json!({"seen": opened.status()["revision"], "action": pivot()}).to_string();
    let head = opened.post_head(body.len());
    let origin = format!("Origin: http://{host}");
    let before = project.files();
    for (right, wrong) in [
        (&root[..], "/".to_owned()),
        (root, format!("/{}/", "0".repeat(32))),
        (root, format!("{}/", &root[..32])),
        (&origin, "Origin: http://game.example".to_owned()),
        (&origin, "Origin: http://127.0.0.1".to_owned()),
        (&origin, "Origin: null".to_owned()),
        (&origin, "Accept: */*".to_owned()),
        (&origin, format!("Origin: http://game.example\r\n{origin}")),
        (host, "game.example".to_owned()),
    ] {
        assert_eq!(opened.send(&head.replace(right, &wrong), body.as_bytes()).0, 403, "{wrong}");
    }
    assert_eq!(["/", "/latest"].map(|path| opened.get(path).0), [403, 403]);
    assert_eq!(opened.get(&format!("{root}edit")).0, 404);
    assert_same_files(&project.files(), &before);

    assert_eq!(opened.send(&head, body.as_bytes()).0, 200);
    assert_eq!(project.atlas()["frames"]["hero"]["pivot"], json!([0.0625, 0.125]));
    assert_ne!(Opened::start(&project).root, *root);
}

#[test]
fn other_pages_cannot_write_and_have_none_of_the_editor() {
    let project = with_hero();
    let editor = Opened::start(&project);
    assert_contains(str::from_utf8(&editor.get(&editor.root).1).unwrap(), &["class Saver", ".dock"]);
    let live = Opened::with(&mut project.bakesheet("watch --serve --port 0"));
    assert_eq!(live.send(&live.post_head(2), b"{}").0, 405);
    project.run("preview --html saved.html", 0);
    for page in [String::from_utf8(live.get("/").1).unwrap(), project.read("saved.html")] {
        assert!(
            page.contains("class Live") && !["class Saver", ".dock", "POST"].iter().any(|word| page.contains(word))
        );
    }
}

#[test]
fn an_upload_is_an_image_under_source_within_the_limit() {
    let project = Project::new();
    project.write("game/bakesheet.json", r#"{"out": "source", "ignore": "old.png"}"#);
    project.write_each(&["game/source/hero.png", "game/source/old.png"], png(&noise(0, 16, 16)));
    let opened = Opened::with(project.bakesheet("open game --port 0").env("BROWSER", "no-such-browser"));
    let image = png(&solid(0xff0000));
    let outside = project.path("outside.png");
    for file in ["../up.png", "a/../../../up.png", "..\\up.png", outside.to_str().unwrap(), ".git/a.png", "con.png"] {
        assert_refused(&opened, &project, upload(file, None), &image, &["cannot be saved"]);
    }
    assert_refused(&opened, &project, upload("a.png", Some("../../up")), &image, &["cannot be saved"]);
    for (file, reason) in [("sheet.png", "is not this sheet's art"), ("old.png", "`ignore` covers")] {
        assert_refused(&opened, &project, upload(file, None), &image, &[reason]);
    }
    assert_refused(&opened, &project, upload("run.sh", None), &image, &["is not an image"]);
    assert_refused(&opened, &project, upload("hero.png", None), b"words", &["hero.png"]);
    assert_refused(&opened, &project, json!({"picture": "../../outside.png"}), b"", &["no image"]);
    assert_eq!(opened.send(&opened.post_head((33 << 20) + 1), b"").0, 413);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let project = with_hero();
    project.write("elsewhere/coin.png", png(&noise(1, 16, 16)));
    for file in ["bakesheet.json", "palette.json"] {
        std::fs::rename(project.path(file), project.path(&format!("elsewhere/{file}"))).unwrap();
    }
    std::fs::create_dir(project.path("elsewhere/more")).unwrap();
    for link in ["bakesheet.json", "palette.json", "source/coin.png", "source/more"] {
        let target = format!("elsewhere/{}", link.trim_start_matches("source/"));
        std::os::unix::fs::symlink(project.path(&target), project.path(link)).unwrap();
    }
    let opened = Opened::start(&project);
    let image = png(&solid(0xff0000));
    for action in
        [pivot(), team("green", json!({"new": "#00ff00"})), upload("coin.png", None), upload("more/a.png", None)]
    {
        assert_refused(&opened, &project, action, &image, &["is a link"]);
    }
    project.paint("sheet.png", [17, 1, 2, 2], color(0x123456));
    assert_refused(&opened, &project, json!({"adopt": []}), b"", &["is a link"]);
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten() {
    let project = with_hero();
    let opened = Opened::start(&project);
    let image = png(&solid(0xff0000));
    let spec = format!("// mine\n{}", project.read("bakesheet.json")).into_bytes();
    for (file, bytes, action) in
        [("bakesheet.json", spec, pivot()), ("source/hero.png", png(&solid(0xff)), upload("a.png", Some("hero")))]
    {
        let seen = opened.status()["revision"].take();
        project.write(file, &bytes);
        let answer = opened.post(&json!({"seen": seen, "action": action}), &image);
        assert_contains(&answer.to_string(), &["changed on disk"]);
        assert_eq!(project.files()[file], bytes);
    }
}

#[test]
fn undo_leaves_a_changed_file_alone_and_still_gives_a_drawing_back() {
    let project = with_hero();
    let drawing = project.files()["source/hero.png"].clone();
    let opened = Opened::start(&project);
    opened.saves(None, upload("new.png", Some("hero")), &png(&solid(0xff0000)));
    assert_eq!(project.frame("hero", None), solid(0xff0000));
    opened.saves(None, pivot(), b"");
    project.write("bakesheet.json", format!("// mine\n{}", project.read("bakesheet.json")));
    assert_refused(&opened, &project, json!("undo"), b"", &["bakesheet.json has changed since"]);
    opened.saves(None, json!("undo"), b"");
    assert_eq!(project.files()["source/hero.png"], drawing);
    opened.saves(None, json!("redo"), b"");
    assert_eq!(project.frame("hero", None), solid(0xff0000));
}

#[test]
fn an_edit_that_would_give_an_error_is_not_saved() {
    let project = with_hero();
    project.write("sheet.green.png", png(&noise(5, 8, 8)));
    let opened = Opened::start(&project);
    for (action, reason) in [
        (mark(&["coin"], "nine_slice", "", json!([9, 0, 9, 0])), "overlap"),
        (mark(&["nobody"], "pivot", "", json!([0, 0])), "no frame called"),
        (anim("idle", json!({"fps": 0})), "fps"),
        (anim("idle", json!({"new": ["coin"]})), "already an animation"),
        (anim("idle", json!({"duration": {"position": 1, "milliseconds": 5}})), "no step"),
        (team("red", json!({"rename": "Blue"})), "same file"),
        (team("green", json!({"new": "#00ff00"})), "bakesheet did not write"),
        (upload("big.png", Some("hero")), "32x16"),
        (json!({"edit": {"paint": 1}}), "unknown variant"),
    ] {
        assert_refused(&opened, &project, action, &png(&noise(1, 32, 16)), &[reason]);
    }
}

#[cfg(unix)]
#[test]
fn a_dropped_folder_or_spec_opens_the_browser_on_a_free_port() {
    // If this fails, the port is in use already.
    let _usual = TcpListener::bind("127.0.0.1:7316");
    for dropped in ["my game", "my game/bakesheet.json"] {
        let project = Project::new();
        project.write("my game/bakesheet.json", r#"{"frames": ["a"]}"#);
        assert!(project.command("mkfifo").arg("seen").status().unwrap().success());
        project.write("browser", "echo \"$1\" > seen");
        let opened = Opened::with(project.bakesheet("").arg(dropped).env("BROWSER", "no-such-browser:sh browser %s"));
        let seen = project.read("seen");
        let ticket = seen.trim().strip_prefix(&format!("http://{}", opened.host)).unwrap();
        assert!(!seen.contains(opened.root.trim_matches('/')));
        let head = opened.head_of(ticket);
        assert!(head.starts_with("HTTP/1.1 303") && head.contains(&format!("Location: {}\r\n", opened.root)), "{head}");
        assert_eq!([opened.get(ticket).0, opened.get(&opened.root).0], [403, 200]);
        assert!(opened.host != "127.0.0.1:7316" && opened.status()["draft"].is_null());
        assert!(project.path("my game/sheet.png").exists());
    }
    let project = Project::with_spec(json!({"frames": ["a"]}));
    project.write("pack/note.txt", "");
    project.pack();
    project.refuses("nowhere", &["unrecognized subcommand"]);
}
