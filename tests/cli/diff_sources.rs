//! `diff` with sides that it builds: specs, folders, the sources of a commit, and art files.

use serde_json::{Value, json};

use crate::aseprite_writer::Aseprite;
use crate::compare::assert_contains;
use crate::diff::changes;
use crate::support::{Project, color, noise, output_of, png, repo, solid};

fn repainted(name: &str, pixels: u32) -> Value {
    json!({"changed": [{"name": name, "pixels": pixels}]})
}

#[test]
fn sources_are_compared_with_no_sheet_and_nothing_is_written() {
    let project = Project::with_two_teams(
        json!({"frames": ["a", "b"], "anims": {"idle": {"frames": ["a", "b"]}}, "lints": {"unused-source": "deny"}}),
    );
    project.art_each(&["a.png", "b.png", "unused.png"], &solid(0x6a6a6a));
    project.commit();
    project.run("diff --from-source", 0);
    project.refuses("diff", &["has not been written", "--from-source"]);

    project.paint("source/b.png", [0, 0, 2, 2], color(0));
    project.palette(json!({"teams": {"red": {"body_mid": "#a83228"}, "blue": {"body_mid": "#2a5aa9"}}}));
    let before = project.files();
    let expected = json!({"changed": [{"name": "b", "pixels": 4}], "variants": ["blue"]});
    assert_eq!(changes(&project, "diff --from-source"), expected);
    assert!(project.files() == before);

    project.commit();
    let below = output_of(project.bakesheet("diff --from-source --base HEAD~1").current_dir(project.path("source")));
    assert_contains(&below.stdout, &["b: 4 px", "shown in   idle"]);
    assert_eq!(changes(&project, "diff --from-source --base HEAD~1^{tree} --image d.png --html d.html"), expected);
    project.refuses("diff --from-source --image source/a.png --force", &["source/a.png"]);
}

#[test]
fn sheets_and_projects_that_come_and_go_count_as_added_and_removed() {
    let project = Project::with_spec(json!({"sheets": {"{*x}": {"source": "source/{*x}"}}}));
    project.art_each(&["kept/a.png", "gone/b.png"], &solid(1));
    project.write("empty/bakesheet.json", "{}");
    project.commit();
    std::fs::remove_dir_all(project.path("source/gone")).unwrap();
    project.art("new/c.png", &solid(2));
    let sheets = &project.json("diff --from-source", 1)["sheets"];
    assert_eq!([&sheets["new"]["added"], &sheets["gone"]["removed"]], [&json!(["c"]), &json!(["b"])]);
    project.run("diff --from-source --sheet kept", 0);
    project.run("diff --from-source --sheet gone", 1);
    project.refuses("diff --from-source --sheet gnoe", &["no sheet matches", "gone"]);

    project.write_each(&["empty/source/d.png", "plain/d.png"], png(&solid(3)));
    assert_eq!(changes(&project, "diff --from-source --project empty --project plain"), json!({"added": ["d", "d"]}));
}

#[test]
fn a_fault_in_the_old_sources_names_the_revision() {
    let project = Project::with_spec(json!({}));
    project.write("source/a.png", "not an image");
    project.commit();
    project.art("a.png", &solid(1));
    project.refuses("diff --from-source", &["in the revision `HEAD`", "source/a.png"]);
}

#[cfg(unix)]
#[test]
fn links_lead_where_they_did_in_the_commit() {
    use std::os::unix::fs::symlink;

    let project = Project::new();
    project.write("repo/game/bakesheet.json", "{}");
    project.write_each(&["repo/art/one/a.png", "repo/art/b.png", "outside/c.png"], png(&solid(1)));
    project.write("repo/art/two/a.png", png(&solid(2)));
    let link = |target: &str, path: &str| {
        let _ = std::fs::remove_file(project.path(path));
        symlink(target, project.path(path)).unwrap();
    };
    let commit = || ["init repo", "-C repo add --all", "-C repo commit -m art"].map(|step| assert!(project.git(step)));
    link("../art/one", "repo/game/source");
    for folder in ["one", "two"] {
        link("../b.png", &format!("repo/art/{folder}/b.png"));
        link("../../../outside", &format!("repo/art/{folder}/far"));
    }
    commit();
    project.run("diff --from-source --project repo/game", 0);
    link("../art/two", "repo/game/source");
    assert_eq!(changes(&project, "diff --from-source --project repo/game"), repainted("a", 256));

    for (target, fault) in [(".", "a folder that it is itself in"), ("bad", "leads nowhere"), ("lost", "leads nowhere")]
    {
        link(target, "repo/art/two/bad");
        commit();
        project.remove("repo/art/two/bad");
        project.refuses("diff --from-source --project repo/game", &["in the revision", "source/bad", fault]);
    }
}

#[test]
fn a_spec_or_a_folder_stands_for_the_sheets_that_it_would_build() {
    let project = Project::with_two_teams(json!({}));
    project.art_each(&["a.png", "b.png"], &solid(0x6a6a6a));
    project.pack();
    project.run("diff sheet.json .", 0);
    project.write("other.json", r#"{"name": "other", "frames": ["a", "b", "c"]}"#);
    assert_eq!(changes(&project, "diff bakesheet.json other.json"), json!({"added": ["c"]}));
    project.paint("source/b.png", [0, 0, 1, 1], color(0));
    let before = project.files();
    for sides in ["sheet.json .", "bakesheet.json sheet.png", "sheet.json source"] {
        assert_eq!(changes(&project, &format!("diff {sides}")), repainted("b", 1));
    }
    assert!(project.files() == before);

    project.write("other.json", r#"{"frames": ["a"], "colums": 3}"#);
    project.refuses("diff sheet.json other.json", &["colums", "columns"]);
    project.refuses("diff sheet.json sheet.json --sheet a", &["neither side"]);
}

#[test]
fn one_sheet_is_compared_with_the_sheet_of_its_name() {
    let project = Project::with_spec(json!({"sheets": {"ui": {"frames": ["a"]}, "map": {"frames": ["b"]}}}));
    project.run("pack", 0);
    project.run("diff ui.json .", 0);
    project.write("old/atlas.json", project.read("ui.json"));
    std::fs::copy(project.path("ui.png"), project.path("old/ui.png")).unwrap();
    project.refuses("diff old/atlas.json .", &["ui", "map", "--sheet"]);
    project.run("diff old/atlas.json . --sheet ui", 0);
    assert_eq!(project.json("diff . old/atlas.json --sheet map", 1)["removed"], json!(["b"]));
}

#[test]
fn shipped_art_is_judged_by_its_frames_and_not_by_its_packers_habits() {
    let project = Project::new();
    let row = noise(1, 40, 16);
    project.write("shipped/hero.png", png(&row));
    let frame = |x: u32| json!({"frame": {"x": x, "y": 0, "w": 16, "h": 16}, "pivot": {"x": 0.5, "y": 0.5}});
    let atlas = json!({"frames": {"b.png": frame(0), "a.png": frame(20)}, "meta": {"image": "hero.png"}});
    project.write("shipped/hero.json", atlas.to_string());
    project.art("b.png", &crate::support::crop(&row, [0, 0, 16, 16]));
    project.art("a.png", &crate::support::crop(&row, [20, 0, 16, 16]));
    project.run("diff shipped/hero.json source", 0);
    project.paint("source/a.png", [3, 3, 2, 1], color(0x010203));
    assert_eq!(changes(&project, "diff shipped/hero.json source --image d.png"), repainted("a", 2));
}

#[test]
fn two_art_files_are_compared_by_frame_animation_and_slice() {
    let project = Project::new();
    let frames = |seeds: &[u64]| Vec::from_iter(seeds.iter().map(|&seed| noise(seed, 8, 8)));
    let old = Aseprite::default().layer("art", true, &frames(&[1, 2])).slice("hit", [1, 1, 4, 4], Some([1, 1, 2, 2]));
    let new =
        Aseprite::default().layer("art", true, &frames(&[1, 7, 3])).slice("hit", [1, 1, 4, 4], Some([1, 1, 1, 2]));
    project.write_each(&["old.ase", "old.bak"], old.bytes());
    project.write("{hero}.aseprite", new.bytes());
    let expected = json!({
        "added": ["{hero}_2"],
        "changed": [{"name": "{hero}_1", "pixels": 64}],
        "geometry": ["{hero}_0", "{hero}_1"],
        "anims": ["{hero}"],
    });
    for old in ["old.ase", "old.bak"] {
        assert_eq!(changes(&project, &format!("diff {old} {{hero}}.aseprite --image d.png --html d.html")), expected);
    }
    assert_contains(
        &project.run("diff old.ase {hero}.aseprite", 1).stdout,
        &["hit centre [2, 2, 2, 2] → [2, 2, 1, 2]"],
    );
    project.refuses("diff old.ase old.bak --html old.ase --force", &["old.ase"]);
    project.write("folder/old.ase", old.bytes());
    project.run("diff old.ase folder", 0);
    project.write("cut.ase", &old.bytes()[..140]);
    project.refuses("diff cut.ase old.ase", &["cannot read cut.ase"]);
    #[cfg(unix)]
    assert_eq!(changes(&project, "diff old.ase /dev/null")["removed"], json!(["old_0", "old_1"]));
}

#[test]
fn art_files_may_be_of_different_kinds() {
    let project = Project::copy_of(&repo("pixels/fixtures"));
    for sides in ["blink.gif blink.png", "blink.png blink.webp", "patch.png patch-interlaced.png"] {
        project.run(&format!("diff {sides}"), 0);
    }
    project.write(".still.png", png(&solid(1)));
    solid(2).save(project.path("still.tga")).unwrap();
    assert_eq!(changes(&project, "diff .still.png still.tga"), repainted("still", 256));
    assert_eq!(changes(&project, "diff still.tga .still.png"), repainted(".still", 256));
}

#[test]
fn a_sheet_is_compared_wherever_its_files_are_and_even_with_no_images() {
    let sliced = json!([{"name": "a", "from": "a.png", "slice": {}}]);
    for (sheet, atlas) in [
        (json!({"atlas": "../data/s.json"}), "data/s.json"),
        (json!({"image": "source", "frames": sliced}), "out/s.json"),
        (json!({"image": false, "exports": ["frames"]}), "out/s.json"),
    ] {
        let project = Project::with_two_teams(json!({"out": "out", "sheets": {"s": sheet, "t": {"frames": ["b"]}}}));
        project.art("a.png", &solid(0x6a6a6a));
        project.run("pack", 0);
        project.commit();
        project.run("diff", 0);
        project.paint("source/a.png", [0, 0, 1, 1], color(0));
        project.run("pack", 0);
        for arguments in ["diff --image d.png", "diff --from-source"] {
            assert_eq!(project.json(arguments, 1)["changed"], repainted("a", 1)["changed"], "{sheet}");
        }
        if sheet["image"] == false {
            project.refuses(&format!("diff {atlas} ."), &["no images", "name its spec"]);
        } else {
            project.run(&format!("diff {atlas} ."), 0);
        }
    }
}

#[test]
fn the_sheet_of_a_file_that_is_gone_counts_as_removed() {
    let project = Project::with_spec(json!({"out": "out", "sheets": {"{**x}": {"each": "{**x}.png"}}}));
    project.art_each(&["bat/bat.png", "orc/orc.png"], &solid(1));
    project.run("pack", 0);
    project.commit();
    project.remove("source/orc/orc.png");
    project.run("pack", 0);
    for arguments in ["diff", "diff --from-source"] {
        assert_eq!(project.json(arguments, 1)["sheets"]["orc/orc"]["removed"].as_array().map(Vec::len), Some(1));
    }
}
