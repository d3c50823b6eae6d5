//! `learn --write`: afterwards `pack` makes the copies, and nothing else has changed.

use image::RgbaImage;
use serde_json::json;

use crate::compare::{assert_contains, assert_same_image};
use crate::support::{Project, color, keys, noise, png};

/// Each `seed` is another drawing, and each `tint` another colour for its cloth.
fn shirt(seed: u64, tint: u32) -> RgbaImage {
    let marks = noise(seed, 6 + seed as u32, 5);
    RgbaImage::from_fn(marks.width(), 5, |x, y| {
        color([0x10_1010, tint, tint + 0x20][usize::from(marks[(x, y)][0] % 3)])
    })
}

fn with_shirts(files: &[(&str, u64, u32)]) -> Project {
    let project = Project::new();
    for &(file, seed, tint) in files {
        project.write(file, png(&shirt(seed, tint)));
    }
    project
}

/// No image changes, and `check` passes at once. Then the `copies` are deleted, and `pack` must bring them back.
#[track_caller]
fn learn(project: &Project, arguments: &str, spec: &str, copies: &[&str]) -> String {
    let before = project.files();
    let said = project.run(&format!("learn --write {arguments}"), 0).stdout;
    let after = project.files();
    assert!(before.iter().all(|(file, bytes)| file.ends_with(".json") || after[file] == *bytes));
    project.run(&format!("check {spec}"), 0);
    let images: Vec<RgbaImage> = copies.iter().map(|copy| project.image(copy)).collect();
    copies.iter().for_each(|copy| project.remove(copy));
    assert_eq!(project.json(&format!("pack {spec}"), 0)["diagnostics"], json!([]));
    for (copy, image) in copies.iter().zip(&images) {
        assert_same_image(&project.image(copy), image, copy);
    }
    assert!(project.files().keys().eq(after.keys()));
    said
}

#[test]
fn folders_of_copies_follow_their_drawings() {
    let project = Project::new();
    for (folder, tint) in [("white", 0xc0_c0c0), ("red", 0xc0_0000), ("sky blue", 0x00_80c0)] {
        for (file, seed) in [("walk", 1), ("hurt/a b", 2)] {
            project.write(&format!("shirts/{folder}/{file}.png"), png(&shirt(seed, tint)));
        }
    }
    let mut command = project.bakesheet("learn --write shirts/white shirts/red/");
    assert!(command.arg("shirts/sky blue").output().unwrap().status.success());
    assert_eq!(project.read("bakesheet.json").matches("\"format\"").count(), 1);
    project.write("shirts/white/walk.png", png(&shirt(3, 0xc0_c0c0)));
    assert_eq!(project.json("pack", 0)["written"].as_array().unwrap().len(), 3);
    assert_same_image(&project.image("shirts/sky blue/walk.png"), &shirt(3, 0x00_80c0), "the copy");
    project.run("check", 0);
}

#[test]
fn copies_stay_wherever_they_are() {
    let layouts: [&[&str]; 5] = [
        &["blue.png", "base.png", "normal.png"],
        &["blue.png", "red.png", "green.png"],
        &["art/blue/knight.png", "art/red/knight.png", "other/green/knight.png"],
        &["art/knight.png", "art/knight.red.png", "art/page2.png"],
        &["a/x.png", "a/red/x.png", "a/green/x.png"],
    ];
    for files in layouts {
        let project = with_shirts(&[(files[0], 1, 0xc0), (files[1], 1, 0xc0_0000), (files[2], 1, 0xc000)]);
        let arguments = if files[0] == "a/x.png" { "a a/red a/green".to_owned() } else { files.join(" ") };
        learn(&project, &arguments, "", &files[1..]);
        assert_eq!(project.json(&format!("learn --write {arguments}"), 0)["written"], json!([]));
    }
}

#[test]
fn a_project_keeps_its_comments_and_its_sheets() {
    let project =
        with_shirts(&[("source/blue.png", 1, 0xc0), ("old/red.png", 1, 0xc0_0000), ("old/green.png", 1, 0xc000)]);
    let spec = "{\n  // Ours.\n  \"name\": \"units\",\n  \"cell\": [7, 5],\n  \"out\": \"sheets\",\n  \
                \"anims\": { \"idle\": { \"frames\": \"blue\" } },\n  \"exports\": [\"pixi\"]\n}\n";
    project.write("bakesheet.json", spec);
    let palette = b"\xef\xbb\xbf{\r\n\t// caf\xe9\r\n\t\"teams\": { \"red\": \"#f00\" },\r\n";
    project.write("palette.json", [&palette[..], b"}\r\n"].concat());
    project.run("pack", 0);
    let atlas = project.read("sheets/units.json");
    let said = learn(&project, "source/blue.png old/red.png old/green.png", "", &["old/red.png", "old/green.png"]);
    assert_contains(&said, &["this one is `red_2`", "`variants` now lists"]);
    assert_eq!(project.read("sheets/units.json"), atlas);
    assert!(project.files()["palette.json"].starts_with(palette));
    assert_contains(&project.read("bakesheet.json"), &["// Ours.\n", "\"variants\": [\"red\"]"]);
}

#[test]
fn a_second_drawing_uses_the_variants_that_fit() {
    let project = with_shirts(&[
        ("a/blue.png", 1, 0xc0),
        ("a/red.png", 1, 0xc0_0000),
        ("b/blue.png", 2, 0xc0),
        ("b/red.png", 2, 0xc0_0000),
    ]);
    learn(&project, "a/blue.png a/red.png", "", &["a/red.png"]);
    learn(&project, "b/blue.png b/red.png", "", &["a/red.png", "b/red.png"]);
    assert_eq!(keys(&project.read_json("palette.json")["variants"]), ["red"]);
}

#[test]
fn a_sheet_keeps_copies_that_are_its_frames_and_a_stable_sheet_its_lock() {
    for (spec, copy) in
        [(json!({"layout": "tight"}), "source/red.png"), (json!({"layout": "stable", "cell": [7, 5]}), "red.png")]
    {
        let project = with_shirts(&[("source/blue.png", 1, 0xc0), (copy, 1, 0xc0_0000)]);
        project.spec(spec);
        let atlas = project.pack();
        let said = learn(&project, &format!("source/blue.png {copy}"), "recolors.bakesheet.json", &[copy]);
        assert_contains(&said, &["bakesheet pack recolors.bakesheet.json"]);
        project.run("check", 0);
        assert_eq!(project.pack(), atlas);
        assert_eq!(project.json(&format!("learn --write source/blue.png {copy}"), 0)["written"], json!([]));
    }
}

#[test]
fn nothing_is_saved_unless_every_copy_comes_out_equal() {
    let project = with_shirts(&[("blue.png", 1, 0xc0), ("red.png", 1, 0xc0_0000), ("green.png", 1, 0xc000)]);
    shirt(1, 0xc000).save(project.path("green.bmp")).unwrap();
    project.refuses("learn --write blue.png green.bmp", &["green.bmp", "`.png`"]);

    project.spec(json!({"frames": ["a"], "exports": [{"format": "frames", "variants": "*"}]}));
    project.palette(json!({"teams": {"gold": "#c90"}}));
    project.refuses("learn --write blue.png green.png", &["would change", "sheet.json"]);

    project.paint("red.png", [3, 2, 1, 1], color(0x12_3456));
    let before = project.files();
    assert_eq!(project.json("learn --write blue.png red.png", 1)["written"], json!([]));
    assert_eq!(project.files(), before);
}
