//! Limits, interruptions and a hostile file system: whole files, a clear message, and nothing left behind.

use std::process::Stdio;

use serde_json::json;

use crate::compare::{assert_contains, assert_same_files};
use crate::support::{BINARY, Output, Project, noise, output_of, png};

#[test]
fn every_limit_is_refused_with_its_place() {
    let specs = [
        (json!({"frames": ["f{0..999999999}"]}), "1,000,000"),
        (json!({"frames": ["f{0..250000}"]}), "250,000"),
        (json!({"frames": ["f{0..1999}"], "anims": {"a{0..1999}": {"frames": "*"}}}), "1,000,000"),
        (json!({"frames": ["f{0..64}"], "cell": 4096}), "1,073,741,824"),
        (json!({"frames": ["f{0..9}"], "max_size": 16384, "extrude": 8000}), "1,073,741,824"),
        (json!({"frames": ["a"], "cell": 16385}), "16,384"),
        (json!({"frames": ["{".repeat(100)]}), "64"),
        (json!({"frames": [{"name": "a", "size": 5000}]}), "max_size"),
        (json!({"frames": ["a"], "columns": 300}), "256 do"),
        (json!({"frames": ["a"], "name": "con"}), "Windows"),
    ];
    for (spec, word) in specs {
        Project::with_spec(spec).refuses("pack", &["bakesheet.json:", word]);
    }
    let project = Project::with_spec(json!({"frames": ["a"]}));
    project.palette(json!({"variants": {"v{0..1024}": []}}));
    project.refuses("pack", &["palette.json:", "1,024"]);
    project.palette(json!({"variants": {"v{1..1024}": []}}));
    project.spec(json!({"frames": ["f{0..9999}"], "cell": 1, "exports": "pixi"}));
    project.refuses("pack", &["bakesheet.json:", "10,000 frames for each of 1,024 variants", "1,024 MiB"]);
    let long = json!({"name": "f{0..99}", "data": {"text": "x".repeat(20_000)}});
    project.spec(json!({"frames": [long], "cell": 1, "exports": "pixi"}));
    project.refuses("pack", &["100 frames", "1,024 MiB"]);
    project.write("palette.json", format!("{}{}", "[".repeat(65), "]".repeat(65)));
    project.refuses("pack", &["palette.json:", "64"]);
    std::fs::File::create(project.path("palette.json")).unwrap().set_len((64 << 20) + 1).unwrap();
    project.refuses("pack", &["palette.json", "64 MiB"]);
}

#[test]
fn too_many_source_pixels_are_refused_from_the_headers() {
    let project = Project::with_spec(json!({}));
    let mut header = png(&noise(1, 1, 1));
    header[16..24].copy_from_slice(&[0, 0, 64, 0, 0, 0, 64, 0]);
    for index in 0..5 {
        project.write(&format!("source/{index}.png"), &header);
    }
    assert_eq!(project.codes("pack", 2), ["limit"]);

    let pages: Vec<_> = (0..5).map(|index| json!({"image": format!("{index}.png"), "w": 1, "h": 1})).collect();
    project.write("source/a.json", json!({"frames": {}, "meta": {"version": 1, "pages": pages}}).to_string());
    assert_eq!(project.codes("diff source/a.json source/a.json", 2), ["limit"]);
}

fn large() -> Project {
    let project = Project::with_two_teams(json!({"cell": 64, "layout": "stable", "out": "out", "exports": "css"}));
    project.numbered_art((0..32).map(|seed| noise(seed, 64, 64)));
    project.run("pack", 0);
    project
}

#[test]
fn a_killed_pack_leaves_each_file_old_or_new_and_the_next_needs_no_force() {
    let project = large();
    let outputs = || {
        let mut files = project.files();
        files.retain(|name, _| !name.starts_with("source/"));
        files
    };
    let old = outputs();
    // Every output changes, and a team and an export are new.
    project.spec(json!({"cell": 64, "layout": "stable", "out": "out", "exports": ["css", "libgdx"]}));
    project.palette(json!({"teams": {"red": "#a83228", "blue": "#2a5aa8", "green": "#2a8a2a"}}));
    project.art("new.png", &noise(99, 64, 64));
    project.run("pack", 0);
    let new = outputs();
    let is_output = |name: &&String| name.starts_with("out/") || name.ends_with(".lock");
    let is_staged = |name: &String| name.contains(".bakesheet-staged");
    let is_staging = || {
        let mut entries = std::fs::read_dir(project.path("out")).unwrap().flatten();
        entries.any(|entry| is_staged(&entry.file_name().to_string_lossy().into_owned()))
    };

    let mut kills = 0;
    for attempt in 0..200 {
        for name in new.keys().filter(is_output) {
            project.remove(name);
        }
        for name in old.keys().filter(is_output) {
            project.write(name, &old[name]);
        }
        let mut child = project.bakesheet("pack").stdout(Stdio::null()).spawn().unwrap();
        while !is_staging() && child.try_wait().unwrap().is_none() {}
        std::thread::sleep(std::time::Duration::from_micros((attempt % 12u64).pow(2) * 100));
        child.kill().unwrap();
        child.wait().unwrap();
        let left = outputs();
        kills += usize::from(left.keys().any(is_staged));
        for (name, bytes) in left.iter().filter(|(name, _)| !is_staged(name)) {
            assert!(old.get(name) == Some(bytes) || new[name] == *bytes, "{name} is neither old nor new");
        }
        assert!(old.keys().all(|name| left.contains_key(name)), "a file is gone");
        project.run("pack", 0);
        assert_same_files(&outputs(), &new);
        if kills == 12 {
            return;
        }
    }
    panic!("only {kills} runs were killed while they had files staged");
}

#[test]
fn packs_that_run_at_once_wait_for_each_other() {
    let project = large();
    let clean = project.files();
    // With this many folders, one lock is taken for all of them.
    let elsewhere = Project::new();
    let others: Vec<_> = (0..40).map(|index| elsewhere.path(&format!("p{index}"))).collect();
    for index in 0..40 {
        elsewhere.write(&format!("p{index}/bakesheet.json"), r#"{"frames": ["a"]}"#);
    }
    let launch = |others: &[std::path::PathBuf]| {
        project.bakesheet("pack --force .").args(others).stdout(Stdio::null()).spawn().unwrap()
    };
    let racers = [launch(&[]), launch(&others), launch(&[]), launch(&others)];
    assert!(racers.into_iter().all(|mut racer| racer.wait().unwrap().success()));
    assert_same_files(&project.files(), &clean);
}

#[test]
fn a_closed_pipe_does_not_change_the_exit_code() {
    let project = Project::with_spec(json!({"frames": ["f{0..300}"], "cell": 4}));
    for (command, code) in [("status", 0), ("check", 1), ("pack", 0), ("--help", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = project.bakesheet(command).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(code), "{command}");
    }
}

#[test]
fn a_folder_or_a_file_in_an_outputs_way_changes_nothing() {
    let project = large();
    project.refuses("pack --out palette.json/sub", &["palette.json", "in its place"]);
    project.remove("out/sheet.red.png");
    project.write("out/sheet.red.png/kept", "mine");
    project.art("f0.png", &noise(99, 64, 64));
    project.refuses("pack", &["out/sheet.red.png", "folder"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;

    use super::*;

    fn in_shell(project: &Project, before: &str) -> Output {
        output_of(project.command("sh").args(["-c", &format!("{before}; exec \"$0\" pack"), BINARY]))
    }

    /// A limit on file size fails a write part of the way through, as a full disk does.
    #[test]
    fn a_write_that_fails_midway_changes_nothing() {
        let project = large();
        project.art("f0.png", &noise(99, 64, 64));
        let before = project.files();
        let output = in_shell(&project, "trap '' XFSZ; ulimit -f 64");
        assert_eq!(output.code, 2);
        assert_contains(&output.stderr, &["cannot write out/sheet.png"]);
        assert_same_files(&project.files(), &before);
    }

    #[test]
    fn more_projects_than_the_open_file_limit_are_packed_and_cleaned_up() {
        let project = Project::new();
        for index in 0..100 {
            project.write(&format!("p{index}/bakesheet.json"), r#"{"frames": ["a"]}"#);
        }
        project.write("p99/.bakesheet-staged-1-1", "left by a killed run");
        let script = r#"ulimit -n 64; "$0" pack p* && exec "$0" check p*"#;
        assert_eq!(output_of(project.command("sh").args(["-c", script, BINARY])).code, 0);
        assert_eq!(project.files().len(), 300);
    }

    #[test]
    fn a_read_only_folder_is_named() {
        let project = large();
        project.art("f0.png", &noise(99, 64, 64));
        let set_mode =
            |name: &str, mode| std::fs::set_permissions(project.path(name), PermissionsExt::from_mode(mode)).unwrap();
        // Root may write anywhere, so for root a copy of the program runs as `nobody`. `cp` makes the copy. If we
        // wrote it, another test's child could inherit our open handle, and the system would refuse to run it.
        assert!(project.command("cp").args([BINARY, "program"]).status().unwrap().success());
        assert!(project.command("chmod").args(["-R", "a+rX", "."]).status().unwrap().success());
        set_mode("out", 0o555);
        let mut command = project.command(project.path("program").to_str().unwrap());
        if project.path("out").metadata().unwrap().uid() == 0 {
            command.uid(65534).gid(65534);
        }
        let (before, output) = (project.files(), output_of(command.arg("pack")));
        set_mode("out", 0o755);
        assert_eq!(output.code, 2);
        assert_contains(&output.stderr, &["out/sheet.png: permission denied"]);
        assert_same_files(&project.files(), &before);
    }

    #[test]
    fn outputs_get_ordinary_permissions() {
        let project = Project::with_spec(json!({"frames": ["a"]}));
        assert_eq!(in_shell(&project, "umask 002").code, 0);
        let modes = ["sheet.png", "sheet.json"].map(|name| project.path(name).metadata().unwrap().mode() & 0o777);
        assert_eq!(modes, [0o664; 2]);
    }

    #[test]
    fn link_loops_and_pipes_are_errors_and_never_hang() {
        let project = Project::with_spec(json!({}));
        project.art("sub/a.png", &noise(1, 16, 16));
        symlink("..", project.path("source/sub/up")).unwrap();
        symlink("self.png", project.path("source/self.png")).unwrap();
        assert!(project.command("mkfifo").arg("source/pipe.png").status().unwrap().success());
        project.refuses("pack", &["source/sub/up", "source/self.png", "source/pipe.png"]);
        project.spec(json!({"ignore": ["sub/up", "{self,pipe}.png"]}));
        project.pack();
    }

    #[test]
    fn a_pack_does_not_wait_for_itself_at_a_folder_with_two_names() {
        let project = Project::new();
        symlink("build", project.path("public")).unwrap();
        project.write("a.json", r#"{"frames": ["a"], "out": "build", "name": "a"}"#);
        project.write("b.json", r#"{"frames": ["b"], "out": "public", "name": "b"}"#);
        project.run("pack a.json b.json", 0);
        assert!(project.path("build/b.png").is_file());
    }

    #[test]
    fn a_link_is_followed_only_for_a_saved_file_that_the_user_named() {
        let project = Project::with_spec(json!({"frames": ["a"]}));
        project.write("site/page.html", "");
        symlink("site/page.html", project.path("link.html")).unwrap();
        project.run("preview --html link.html", 0);
        assert!(project.path("link.html").is_symlink() && project.read("site/page.html").contains("<html"));
        // The user did not name the report's files, so a link there is replaced, not followed.
        symlink("../bakesheet.notes", project.path("site/sheet-diff.md")).unwrap();
        project.write("bakesheet.notes", "mine");
        project.refuses("check --report site", &["sheet-diff.md", "--force"]);
        project.run("check --report site --force", 1);
        assert_eq!(project.read("bakesheet.notes"), "mine");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_name_that_is_not_utf8_is_an_error_only_for_art() {
        use std::os::unix::ffi::OsStrExt;
        let project = Project::with_spec(json!({"frames": ["a"]}));
        project.art("a.png", &noise(1, 16, 16));
        let odd = |name: &[u8]| project.path("source").join(std::ffi::OsStr::from_bytes(name));
        std::fs::write(odd(b"caf\xe9.txt"), "notes").unwrap();
        assert_eq!(output_of(project.bakesheet("pack --json --out").arg(odd(b"../\xe9"))).code, 0);
        std::fs::write(odd(b"caf\xe9.png"), png(&noise(2, 16, 16))).unwrap();
        project.refuses("pack", &["caf\u{fffd}.png", "not valid Unicode"]);
    }
}
