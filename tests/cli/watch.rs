//! `watch`: one build for each save, and the bytes of a fresh `pack`.

use serde_json::json;

use crate::compare::assert_same_files;
use crate::support::{Project, Watching, noise, png, solid};

/// Saves as most editors do: writes a temporary file, and renames it.
pub fn save(project: &Project, name: &str, bytes: impl AsRef<[u8]>) {
    project.write(&format!("{name}~"), bytes);
    std::fs::rename(project.path(&format!("{name}~")), project.path(name)).unwrap();
}

#[test]
fn each_save_starts_one_build_and_outputs_start_none() {
    for flags in [&[][..], &["--poll"]] {
        let project = Project::with_spec(json!({"out": "source/built", "layout": "stable"}));
        project.art("a.png", &noise(0, 16, 16));
        let watching = Watching::start(&project, flags);
        watching.build();
        for seed in 1..4 {
            project.write("source/notes.txt", seed.to_string());
            watching.assert_no_build(&project);
            save(&project, &format!("source/new{seed}/deep/f.png"), png(&noise(seed, 16, 16)));
            let expected = json!(["source/built/sheet.png", "bakesheet.lock", "source/built/sheet.json"]);
            assert_eq!(watching.build()["written"], expected, "{flags:?}");
        }
    }
}

#[test]
fn after_a_broken_save_of_any_input_the_next_gives_the_bytes_of_a_fresh_pack() {
    let spec = |flip: &str| json!({"palette": "colours/p.json", "frames": ["todo", {"name": "f{0..1}", "from": "strip.png", "slice": {}, "flip": flip, "swap": "red"}]});
    let project = Project::with_spec(spec("x"));
    let watching = Watching::start(&project, &[]);
    assert_eq!(watching.build()["diagnostics"][0]["code"], "io");

    let mut strip = noise(1, 32, 16);
    image::imageops::replace(&mut strip, &solid(0x6a6a6a), 0, 0);
    save(&project, "source/strip.png", png(&strip));
    save(&project, "colours/p.json", r#"{"neutral": ["6a6a6a"], "teams": {"red": "../ramps/red.hex"}}"#);
    save(&project, "ramps/red.hex", "ff0000");
    watching.written();
    for (file, bytes) in [
        ("ramps/red.hex", b"ee0000".to_vec()),
        ("bakesheet.json", spec("y").to_string().into_bytes()),
        ("source/strip.png", png(&noise(2, 32, 16))),
    ] {
        let good = project.image("sheet.png");
        save(&project, file, &bytes[..4]);
        while watching.build()["diagnostics"] == json!([]) {}
        assert_eq!(project.image("sheet.png"), good);
        save(&project, file, bytes);
        watching.written();
        assert_ne!(project.image("sheet.png"), good, "{file}");
        let watched = project.files();
        project.run("pack --force", 0);
        assert_same_files(&project.files(), &watched);
    }
}

/// `watch` keeps the bytes of old files, and the sums of frames that stay in their places.
#[test]
fn a_save_that_keeps_an_old_files_time_gives_the_bytes_of_a_fresh_pack() {
    let project = Project::with_two_teams(json!({"extrude": 1}));
    let save_as_old = |index: u32, image: &image::RgbaImage| {
        let name = format!("source/f{index}.png");
        project.write(&name, png(image));
        let file = std::fs::File::options().write(true).open(project.path(&name)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)).unwrap();
    };
    (0..300).for_each(|index| save_as_old(index, &noise(index.into(), 16, 16)));
    let watching = Watching::start(&project, &[]);
    watching.build();
    for (index, image) in [(7, noise(900, 16, 16)), (299, solid(0x6a6a6a)), (7, solid(0x3a3a3a))] {
        save_as_old(index, &image);
        watching.catch_up(&project);
        assert_eq!(project.frame(&format!("f{index}"), None), image);
        let watched = project.files();
        project.run("pack --force", 0);
        assert_same_files(&project.files(), &watched);
    }
}

#[test]
fn an_art_folder_that_is_replaced_is_still_watched() {
    let project = Project::with_spec(json!({}));
    project.art("a.png", &noise(0, 16, 16));
    let watching = Watching::start(&project, &[]);
    watching.build();
    std::fs::remove_dir_all(project.path("source")).unwrap();
    for seed in 1..3 {
        project.art("a.png", &noise(seed, 16, 16));
        watching.written();
        assert_eq!(project.frame("a", None), noise(seed, 16, 16));
    }
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_followed_and_an_interrupt_leaves_nothing_behind() {
    let project = Project::with_spec(json!({}));
    project.write("elsewhere/a.png", png(&noise(0, 16, 16)));
    project.write("source/.keep", "");
    std::os::unix::fs::symlink("../elsewhere/a.png", project.path("source/a.png")).unwrap();
    let mut watching = Watching::start(&project, &[]);
    watching.build();
    save(&project, "elsewhere/a.png", png(&noise(1, 16, 16)));
    assert_eq!(watching.written(), json!(["sheet.png", "sheet.json"]));
    let before = project.files();
    let interrupt = format!("kill -INT {}", watching.child.id());
    assert!(project.command("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert_eq!(watching.child.wait().unwrap().code(), Some(0));
    assert_same_files(&project.files(), &before);
}

#[test]
fn a_path_that_is_not_there_is_an_error() {
    Project::new().refuses("watch nowhere", &["nowhere"]);
}

#[test]
fn a_folder_whose_spec_goes_missing_is_not_packed_as_a_plain_one() {
    let project = Project::new();
    project.write("game/bakesheet.json", "{}");
    project.write("game/source/a.png", png(&noise(0, 16, 16)));
    let watching = Watching::start(&project, &["game"]);
    watching.written();
    project.remove("game/bakesheet.json");
    assert_eq!(watching.build()["diagnostics"][0]["file"], "game/bakesheet.json");
    save(&project, "game/bakesheet.json", r#"{"exports": "css"}"#);
    assert_eq!(watching.written(), json!(["game/sheet.css", "game/sheet.json"]));
    assert!(!project.path("sheet.png").exists());
}

#[test]
fn removing_an_image_that_is_in_an_outputs_way_brings_a_build() {
    let project = Project::with_spec(json!({"source": "."}));
    project.write("a.png", png(&noise(0, 16, 16)));
    project.write("sheet.png", png(&noise(1, 16, 16)));
    let watching = Watching::start(&project, &[]);
    assert_eq!(watching.build()["diagnostics"][0]["code"], "overwrite");
    project.remove("sheet.png");
    assert_eq!(watching.written(), json!(["sheet.png", "sheet.json"]));
}

#[test]
fn a_file_that_is_removed_and_put_back_keeps_its_cell() {
    let project = Project::with_spec(json!({"layout": "stable"}));
    project.art("a.png", &noise(0, 16, 16));
    project.art("b.png", &noise(1, 16, 16));
    let watching = Watching::start(&project, &[]);
    watching.written();
    let before = project.files();
    project.remove("source/a.png");
    watching.written();
    save(&project, "source/a.png", png(&noise(0, 16, 16)));
    watching.written();
    assert_same_files(&project.files(), &before);
}

#[cfg(unix)]
#[test]
fn a_slow_checkout_ends_with_the_commits_lock() {
    // Git writes the art and the spec well before the lock.
    let project = Project::new();
    let spec = |frames: &str| json!({"layout": "stable", "source": "art", "frames": [frames, {"files": "*"}]});
    project.write(".gitattributes", "*.png filter=slow\nunits.json filter=slow\n");
    for (branch, tiles) in [("main", "abc"), ("other", "zyx")] {
        assert!(branch == "main" || project.git("checkout -b other"));
        project.write("units.json", spec(&format!("only_on_{branch}")).to_string());
        for tile in tiles.chars() {
            project.write(&format!("art/{tile}.png"), png(&noise(tile.into(), 16, 16)));
            project.run(if branch == "main" { "pack units.json" } else { "pack units.json --compact" }, 0);
        }
        project.commit();
    }
    let slow = ["config", "filter.slow.smudge", "sleep 0.2; cat"];
    assert!(project.command("git").args(slow).status().unwrap().success());

    let watching = Watching::start(&project, &["units.json"]);
    watching.build();
    for branch in ["main", "other"] {
        assert!(project.git(&format!("checkout {branch}")));
        // Git has written the sheet too, so the one build that follows has nothing to do.
        assert_eq!(watching.build()["written"], json!([]));
        assert!(project.git("diff --exit-code HEAD -- units.lock"));
    }
}
