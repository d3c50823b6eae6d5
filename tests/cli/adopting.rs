//! `adopt`: paint on a sheet becomes art.

use image::{Rgba, RgbaImage, imageops};
use serde_json::{Value, json};

use crate::compare::{assert_contains, assert_same_image};
use crate::support::{Project, color, crop, noise, placed, png, rect, solid};

const PAINT: Rgba<u8> = Rgba([200, 10, 10, 255]);

/// `a` is drawn, and `b` and `c` are placeholders.
fn game(settings: Value) -> Project {
    let mut spec = json!({"frames": ["a", "b", "c"]});
    spec.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    let project = Project::with_two_teams(spec);
    project.art("a.png", &noise(1, 16, 16));
    project.pack();
    project
}

/// Paints one pixel of a frame's stored rectangle.
fn dot(project: &Project, file: &str, frame: &str, [x, y]: [u32; 2], with: Rgba<u8>) {
    let [left, top, ..] = rect(&project.atlas()["frames"][frame]);
    project.paint(file, [left + x, top + y, 1, 1], with);
}

fn with_dot(mut image: RgbaImage, [x, y]: [u32; 2], with: Rgba<u8>) -> RgbaImage {
    image.put_pixel(x, y, with);
    image
}

#[track_caller]
fn adopts(project: &Project, flags: &str, frames: &[&str]) {
    assert_eq!(project.json(&format!("adopt {flags}"), 0)["adopted"], json!(frames));
    project.run("check", 0);
}

#[test]
fn a_sheet_that_was_open_during_a_pack_does_not_bring_old_art_back() {
    let project = game(json!({}));
    let written = std::fs::read(project.path("sheet.png")).unwrap();
    let comment = &written[written.windows(4).rposition(|kind| kind == b"tEXt").unwrap() - 4..];
    let save_with_comment = |image: &RgbaImage| {
        let plain = png(image);
        project.write("sheet.png", [&plain[..plain.len() - 12], comment].concat());
    };
    let open = with_dot(project.image("sheet.png"), [17, 1], PAINT);
    project.art("a.png", &noise(2, 16, 16));
    project.pack();
    save_with_comment(&open);
    project.refuses("adopt", &["older drawing", "`a`", "--frame"]);
    adopts(&project, "--frame b", &["b"]);
    assert_eq!(project.frame("a", None), noise(2, 16, 16));

    // The comment is as old as before, but only `adopt` has come between.
    for (x, frame) in [(18, "b"), (34, "c")] {
        save_with_comment(&with_dot(project.image("sheet.png"), [x, 2], PAINT));
        adopts(&project, "", &[frame]);
    }
}

#[test]
fn a_sheet_from_before_frames_moved_is_not_taken_for_paint() {
    for (painted, last) in [(1, 2), (17, 1)] {
        let project = Project::with_spec(json!({}));
        (0..=last).for_each(|index| project.art(&format!("f{index}.png"), &noise(index, 16, 16)));
        project.pack();
        let open = with_dot(project.image("sheet.png"), [painted, 1], PAINT);
        project.art("f0b.png", &noise(9, 16, 16));
        project.pack();
        project.write("sheet.png", png(&open));
        project.refuses("adopt", &["older drawing"]);
    }
}

#[test]
fn a_new_file_does_not_replace_other_art_of_that_name_in_another_sheet() {
    let frames = json!([{"name": "walk_{0..1}", "from": "{who}.png", "slice": {}}]);
    let project =
        Project::with_spec(json!({"vars": {"who": ["hero", "orc"]}, "sheets": {"{who}": {"frames": frames}}}));
    project.art("hero.png", &noise(1, 32, 16));
    project.art("orc.png", &noise(2, 32, 16));
    project.run("pack", 0);
    project.paint("hero.png", [0, 0, 1, 1], PAINT);
    project.refuses("adopt", &["source/walk_0.png would also replace", "orc"]);
}

#[test]
fn a_tileset_that_is_drawn_over_the_placeholders_becomes_files() {
    let project = game(json!({"extrude": 1, "padding": 2}));
    let drawn = project.files()["source/a.png"].clone();
    let mut sheet = project.image("sheet.png");
    for (seed, frame) in [(2, "b"), (3, "c")] {
        let [x, y, ..] = rect(&project.atlas()["frames"][frame]);
        imageops::replace(&mut sheet, &noise(seed, 16, 16), x.into(), y.into());
    }
    project.write("sheet.png", png(&sheet));
    project.refuses("pack", &["sheet.png", "painted on", "bakesheet adopt"]);

    adopts(&project, "--deny placeholder", &["b", "c"]);
    assert_same_image(&project.image("source/b.png"), &noise(2, 16, 16), "b");
    assert_same_image(&project.frame("c", None), &noise(3, 16, 16), "c");
    assert_eq!(project.files()["source/a.png"], drawn);
    adopts(&project, "", &[]);
}

#[test]
fn paint_on_several_teams_is_turned_back_and_joined() {
    let project = game(json!({}));
    project.art("a.png", &solid(0x3a3a3a));
    project.art("b.png", &solid(0x6a6a6a));
    project.pack();
    let red = *project.frame("b", Some("red")).get_pixel(0, 0);
    assert_ne!(red, color(0x6a6a6a));
    dot(&project, "sheet.red.png", "a", [1, 2], red);
    dot(&project, "sheet.blue.png", "a", [3, 4], PAINT);
    adopts(&project, "", &["a"]);
    let wanted = with_dot(with_dot(solid(0x3a3a3a), [1, 2], color(0x6a6a6a)), [3, 4], PAINT);
    assert_same_image(&project.image("source/a.png"), &wanted, "a");

    // The red sheet can never show a neutral grey.
    dot(&project, "sheet.red.png", "a", [5, 6], color(0x6a6a6a));
    project.refuses("adopt", &["`a`", "#6a6a6a", "(5, 6) of sheet.red.png"]);
    dot(&project, "sheet.red.png", "a", [5, 6], PAINT);
    dot(&project, "sheet.png", "a", [5, 6], color(0x00ff00));
    project.refuses("adopt", &["other paint", "(5, 6)"]);
}

#[test]
fn trim_pages_and_premultiplied_alpha_are_undone_and_a_strip_is_left_alone() {
    let frames = json!([{"name": "s_{0..1}", "from": "strip.png", "slice": {"size": 16}}]);
    let spec = json!({"layout": "tight", "trim": true, "premultiply": true, "max_size": 12, "frames": frames});
    let project = Project::with_spec(spec);
    let faint = Rgba([200, 101, 7, 3]);
    let piece = with_dot(noise(1, 9, 10), [0, 0], faint);
    let mut strip = placed(&piece, [32, 16], [20, 5]);
    imageops::replace(&mut strip, &noise(2, 10, 10), 2, 2);
    project.art("strip.png", &strip);
    let atlas = project.pack();
    let page = atlas["frames"]["s_1"]["page"].as_u64().unwrap_or(0) as usize;
    assert!(atlas["meta"]["pages"][1].is_object());
    let file = atlas["meta"]["pages"][page]["image"].as_str().unwrap();

    dot(&project, file, "s_1", [1, 1], Rgba([200, 0, 0, 100]));
    project.refuses("adopt", &["premultiply"]);
    dot(&project, file, "s_1", [1, 1], Rgba([51, 0, 0, 51]));
    adopts(&project, "", &["s_1"]);
    let wanted = placed(&with_dot(piece, [1, 1], Rgba([255, 0, 0, 51])), [16, 16], [4, 5]);
    assert_same_image(&project.image("source/s_1.png"), &wanted, "s_1");
    assert_same_image(&project.image("source/strip.png"), &strip, "strip");
}

#[test]
fn a_frames_own_file_keeps_its_guides_and_its_effects() {
    let turned = json!({"name": "turned", "rotate": 90, "effects": [{"scale": 2}]});
    let panel = json!({"name": "panel", "nine_slice": "guides"});
    let project = Project::with_spec(json!({"frames": [turned, panel, {"name": "small", "align": "bottom"}]}));
    let mut guided = placed(&noise(2, 16, 16), [18, 18], [1, 1]);
    guided.put_pixel(5, 0, color(0));
    guided.put_pixel(0, 7, color(0));
    project.art("turned.png", &noise(1, 8, 8));
    project.art("panel.9.png", &guided);
    project.art("small.png", &noise(3, 4, 4));
    let before = project.pack();

    dot(&project, "sheet.png", "turned", [0, 0], PAINT);
    project.refuses("adopt", &["`turned`", "no file would give"]);
    project.paint("sheet.png", [0, 0, 2, 2], PAINT);
    dot(&project, "sheet.png", "panel", [2, 3], PAINT);
    dot(&project, "sheet.png", "small", [0, 0], PAINT);
    adopts(&project, "", &["turned", "panel", "small"]);
    assert_same_image(&project.image("source/turned.png"), &with_dot(noise(1, 8, 8), [0, 7], PAINT), "turned");
    assert_same_image(&project.image("source/panel.9.png"), &with_dot(guided, [3, 4], PAINT), "panel");
    let grown = with_dot(placed(&noise(3, 4, 4), [16, 16], [6, 12]), [0, 0], PAINT);
    assert_same_image(&project.image("source/small.png"), &grown, "small");
    assert_eq!(project.atlas()["frames"], before["frames"]);
}

#[test]
fn paint_on_a_companion_goes_to_its_file_and_a_new_file_keeps_its_companions() {
    let frames = json!(["a", "wanted", {"name": "s_{0..1}", "from": "strip.png", "slice": {}}]);
    let project = Project::with_spec(json!({"companions": {"glow": {"suffix": "_glow"}}, "frames": frames}));
    project.art("a.png", &noise(1, 16, 16));
    project.art("strip.png", &noise(2, 32, 16));
    project.art("strip_glow.png", &noise(3, 32, 16));
    project.pack();
    let drawn = project.files()["source/a.png"].clone();
    dot(&project, "sheet.glow.png", "a", [1, 2], PAINT);
    dot(&project, "sheet.png", "s_1", [1, 2], PAINT);
    adopts(&project, "", &["a", "s_1"]);
    assert_eq!(project.files()["source/a.png"], drawn);
    assert_same_image(&project.image("source/a_glow.png"), &with_dot(RgbaImage::new(16, 16), [1, 2], PAINT), "a");
    assert_same_image(&project.image("source/s_1_glow.png"), &crop(&noise(3, 32, 16), [16, 0, 16, 16]), "s_1");

    dot(&project, "sheet.glow.png", "wanted", [1, 2], PAINT);
    project.refuses("adopt", &["`wanted`", "placeholder"]);
}

#[test]
fn a_normal_map_that_nobody_drew_follows_the_painted_shape() {
    let project = Project::with_spec(json!({"companions": {"normal": {"suffix": "_n"}}, "frames": ["a", "wanted"]}));
    project.art("a.png", &placed(&noise(1, 4, 4), [16, 16], [6, 6]));
    project.pack();
    project.paint("sheet.png", [0, 0, 32, 16], PAINT);
    adopts(&project, "", &["a", "wanted"]);
    let art: Vec<String> = project.files().into_keys().filter(|file| file.starts_with("source/")).collect();
    assert_eq!(art, ["source/a.png", "source/wanted.png"]);
    assert_same_image(&crop(&project.image("sheet.normal.png"), [16, 0, 16, 16]), &solid(0x8080ff), "normal");
}

#[test]
fn paint_in_a_loose_frame_or_a_strip_is_taken() {
    let project = game(json!({"anims": {"walk": {"frames": ["b", "a"]}}, "exports": ["frames", "strips"]}));
    project.paint("sheet/red/b.png", [0, 0, 16, 16], PAINT);
    project.paint("sheet/base/walk_strip2.png", [17, 2, 1, 1], PAINT);
    assert_contains(&project.run("check --report report", 1).stdout, &["sheet/red/b.png was painted on", "adopt"]);
    assert_contains(&project.read("report/sheet-diff.md"), &["the loose files", "walk_strip2.png"]);
    adopts(&project, "", &["a", "b"]);
    assert_same_image(&project.image("source/a.png"), &with_dot(noise(1, 16, 16), [1, 2], PAINT), "a");
    assert_same_image(&project.image("sheet/blue/b.png"), &solid(0xc80a0a), "b");
}

#[test]
fn a_copy_that_shares_its_place_stays_a_copy() {
    let project = game(json!({"dedupe": true, "frames": ["a", {"name": "twin", "copy": "a"}]}));
    dot(&project, "sheet.png", "twin", [1, 2], PAINT);
    adopts(&project, "", &["a", "twin"]);
    assert!(!project.path("source/twin.png").exists());
    assert_same_image(&project.frame("twin", None), &with_dot(noise(1, 16, 16), [1, 2], PAINT), "twin");
}

#[test]
fn paint_outside_the_frames_is_an_error_until_it_is_given_up() {
    let project = game(json!({}));
    dot(&project, "sheet.png", "b", [1, 2], PAINT);
    project.paint("sheet.png", [70, 3, 2, 2], PAINT);
    project.refuses("adopt", &["sheet.png", "(70, 3)", "--force"]);
    adopts(&project, "--force", &["b"]);

    project.write("sheet.png", png(&placed(&project.image("sheet.png"), [256, 32], [0, 0])));
    project.refuses("adopt", &["256x32", "256x16"]);
}

#[test]
fn a_newer_drawing_is_never_undone() {
    let project = game(json!({}));
    project.paint("sheet.png", [16, 0, 32, 16], PAINT);
    project.art("a.png", &noise(9, 16, 16));
    // The frames have other places now.
    project.spec(json!({"frames": ["a", "b", "c"], "padding": 2}));
    project.refuses("adopt", &["`a`, `b` and `c`", "--frame"]);
    project.refuses("adopt --force", &["--frame"]);
    project.refuses("adopt --frame b", &["`a` and `c`", "--force"]);
    project.refuses("adopt --frame b --frame c --frame d", &["`d`"]);
    adopts(&project, "--frame b --frame c*", &["b", "c"]);
    assert_same_image(&project.frame("a", None), &noise(9, 16, 16), "a");
    assert_same_image(&project.frame("c", None), &solid(0xc80a0a), "c");
}

#[test]
fn paint_on_a_sheet_with_no_fingerprints_is_not_packed_over() {
    let project = game(json!({}));
    let mut atlas = project.atlas();
    atlas["meta"].as_object_mut().unwrap().remove("fingerprints");
    project.write("sheet.json", atlas.to_string());
    project.paint("sheet.png", [16, 0, 16, 16], PAINT);
    project.refuses("adopt", &["`b`", "--frame"]);
    adopts(&project, "--frame b", &["b"]);
}

#[test]
fn no_file_but_the_frames_own_is_written_to() {
    let project = Project::with_spec(json!({"frames": [{"name": "{walk,run}", "from": "walk.png", "slice": {}}]}));
    project.art("walk.png", &noise(1, 32, 16));
    project.pack();
    dot(&project, "sheet.png", "walk", [1, 2], PAINT);
    project.refuses("adopt --force", &["source/walk.png", "not this frame's own"]);
}
