//! Companion sheets, such as normal maps.

use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use crate::aseprite_writer::Aseprite;
use crate::boxes::{blank, mirrored, patch};
use crate::compare::assert_contains;
use crate::support::{Project, Watching, color, crop, keys, noise, placed, png, rect, solid};

pub const FLAT: u32 = 0x8080ff;

/// A frame's rectangle on a companion's page.
pub fn companion(project: &Project, frame: &str, name: &str) -> RgbaImage {
    let atlas = project.atlas();
    let frame = &atlas["frames"][frame];
    let page = &atlas["meta"]["pages"][frame["page"].as_u64().unwrap_or(0) as usize];
    crop(&project.image(page["companions"][name].as_str().unwrap()), rect(frame))
}

fn with_companions(mut spec: Value) -> Project {
    spec["companions"] = json!({"normal": {"suffix": "_n"}, "glow": {"suffix": "_g", "layer": "glow"}});
    spec["lints"] = json!({"empty-companion": "allow"});
    Project::with_spec(spec)
}

#[test]
fn a_companion_file_is_no_frame_and_only_the_normal_map_is_corrected() {
    let project = with_companions(json!({"anims": mirrored()}));
    project.art_each(&["e_0.png", "e_1.png"], &patch(0x6a6a6a, [2, 4, 6, 8]));
    project.art_each(&["e_0_n.png", "e_0_g.png"], &patch(0xc86ae0, [0, 0, 4, 16]));
    project.run("pack --deny warnings", 0);
    assert_eq!(keys(&project.atlas()["frames"]), ["e_0", "e_1", "w_0", "w_1"]);
    assert_eq!(companion(&project, "w_0", "normal"), patch(0x376ae0, [12, 0, 4, 16]));
    assert_eq!(companion(&project, "w_0", "glow"), patch(0xc86ae0, [12, 0, 4, 16]));
    assert_eq!(companion(&project, "w_1", "normal"), patch(FLAT, [8, 4, 6, 8]));
    assert_eq!(companion(&project, "w_1", "glow"), blank());
}

#[test]
fn it_is_cut_like_the_art_but_never_recoloured_and_a_replacing_file_has_its_own() {
    let entry = json!({"name": "a_{{0..2},n}", "from": "a.png", "slice": {"size": 8}, "align": "right",
        "transparent": "#f0f", "swap": {"map": {"#fff": "#000"}}});
    let project = with_companions(json!({"frames": [entry]}));
    let mut normals = noise(2, 32, 8);
    normals.put_pixel(0, 0, color(0xff00ff));
    normals.put_pixel(1, 0, color(0xffffff));
    project.art("a.png", &noise(1, 32, 8));
    project.art("a_n.png", &normals);
    project.art_each(&["a_1.png", "a_2.png"], &noise(3, 4, 4));
    project.art("a_1_n.png", &noise(4, 4, 4));
    project.run("pack --deny warnings", 0);
    assert_eq!(companion(&project, "a_0", "normal"), placed(&crop(&normals, [0, 0, 8, 8]), [16, 16], [8, 4]));
    assert_eq!(companion(&project, "a_1", "normal"), placed(&noise(4, 4, 4), [16, 16], [12, 6]));
    assert_eq!(companion(&project, "a_2", "normal"), patch(FLAT, [12, 6, 4, 4]));
    // The companion of `a.png` does not replace the frame that happens to have its name.
    assert_eq!(project.frame("a_n", None), placed(&crop(&noise(1, 32, 8), [24, 0, 8, 8]), [16, 16], [8, 4]));
}

#[test]
fn it_follows_a_ring_of_guides_an_autotile_template_and_a_bmp() {
    let template = json!({"from": "wall.png", "layout": "minitiles"});
    let project = with_companions(json!({"layout": "tight",
        "frames": [{"files": "panel*", "nine_slice": "guides"}, {"from": "old.bmp"}],
        "autotiles": {"walls": {"kind": "edge16", "frames": "wall_{mask}", "template": template}}}));
    let mut panel = placed(&noise(1, 4, 4), [6, 6], [1, 1]);
    panel.put_pixel(2, 0, color(0));
    project.art_each(&["panel.9.png", "panel_g.9.png"], &panel);
    project.art_each(&["wall.png", "wall_g.png"], &noise(2, 80, 16));
    // One blue pixel, 24 bits deep.
    let header = [58, 0, 54, 40, 1, 1, 24 << 16 | 1, 0, 4, 0, 0, 0, 0, 255u32].map(u32::to_le_bytes);
    project.write_each(&["source/old.bmp", "source/old_g.bmp"], [b"BM", header.as_flattened()].concat());
    project.run("pack --deny warnings", 0);
    for frame in ["panel", "wall_0", "wall_6", "old"] {
        assert_eq!(companion(&project, frame, "glow"), project.frame(frame, None), "{frame}");
    }
}

#[test]
fn a_layer_leaves_the_picture_and_a_file_comes_before_it() {
    let project = with_companions(json!({}));
    let glow = patch(0xffff00, [1, 1, 2, 2]);
    let art = Aseprite::default().layer("art", true, &[noise(0, 16, 16), noise(1, 16, 16)]);
    project.write_each(&["source/a.ase", "source/b.ase"], art.layer("glow", true, &[glow.clone(), blank()]).bytes());
    project.write("source/b_g.ase", Aseprite::default().layer("glow", false, &[solid(1), solid(2)]).bytes());
    project.run("pack --deny warnings", 0);
    assert_eq!([project.frame("a_0", None), project.frame("b_0", None)], [noise(0, 16, 16), noise(0, 16, 16)]);
    assert_eq!(["a_0", "a_1", "b_1"].map(|frame| companion(&project, frame, "glow")), [glow, blank(), solid(2)]);
}

#[test]
fn each_part_of_a_split_file_takes_the_layer_of_its_name() {
    let project = with_companions(json!({"frames": [{"from": "a.ase", "split": "layers"}]}));
    let file =
        |[under, over]: [&str; 2]| Aseprite::default().layer(under, true, &[solid(1)]).layer(over, true, &[solid(2)]);
    project.write("source/a.ase", file(["body", "hat"]).bytes());
    project.write("source/a_n.ase", file(["hat", "body"]).bytes());
    project.pack();
    assert_eq!(["a_body", "a_hat"].map(|frame| companion(&project, frame, "normal")), [solid(2), solid(1)]);
}

#[test]
fn a_layer_of_a_stack_with_no_file_is_flat_or_clear() {
    let project = with_companions(json!({"frames": [{"name": "a", "layers": ["body.png", "hat.png"], "flip": "x"}]}));
    project.art_each(&["body.png", "body_n.png", "body_g.png"], &solid(FLAT));
    project.art("hat.png", &patch(0xff0000, [0, 0, 4, 4]));
    project.pack();
    let mut expected = solid(0x7f80ff);
    imageops::overlay(&mut expected, &patch(FLAT, [12, 0, 4, 4]), 0, 0);
    assert_eq!([companion(&project, "a", "normal"), companion(&project, "a", "glow")], [expected, solid(FLAT)]);
}

#[test]
fn the_background_of_a_layers_companion_hides_no_layer_below() {
    let project = with_companions(json!({"frames": [{"name": "a", "layers": ["body.png", "hat.png"]}]}));
    project.art("body.png", &patch(0x00ff00, [0, 2, 16, 14]));
    project.art_each(&["body_n.png", "body_g.png"], &solid(0x4080c0));
    project.art("hat.png", &patch(0xff0000, [0, 0, 4, 4]));
    project.art("hat_n.png", &solid(0xc08040));
    // It has no background, so all of it is meant.
    project.art("hat_g.png", &patch(0xc08040, [0, 0, 6, 6]));
    project.pack();
    let [mut normal, mut glow] = [solid(0x4080c0), solid(0x4080c0)];
    imageops::overlay(&mut normal, &patch(0xc08040, [0, 0, 16, 2]), 0, 0);
    imageops::overlay(&mut normal, &patch(0xc08040, [0, 0, 4, 4]), 0, 0);
    imageops::overlay(&mut glow, &patch(0xc08040, [0, 0, 6, 6]), 0, 0);
    assert_eq!([companion(&project, "a", "normal"), companion(&project, "a", "glow")], [normal, glow]);
}

#[test]
fn a_companion_with_no_art_and_a_file_with_no_frame_are_warned_of() {
    let project = Project::with_spec(json!({"companions": {"normal": {"suffix": "_n"}, "glow": {"layer": "glow"}}}));
    project.art_each(&["hero.png", "hreo_n.png"], &solid(1));
    assert_eq!(project.codes("pack", 0), ["unused-source", "empty-companion", "empty-companion"]);
    assert_contains(&project.run("pack", 0).stderr, &["no image `hreo`", "`hero_n.png`", "layer called `glow`"]);
    assert_eq!(keys(&project.atlas()["frames"]), ["hero"]);
}

#[test]
fn each_fault_names_its_place_and_its_fix() {
    let project = Project::with_two_teams(json!({}));
    project.art("a.png", &solid(1));
    project.art("a_small.png", &noise(1, 8, 16));
    project.write("source/b.ase", Aseprite::default().layer("glow", true, &[solid(1), solid(2)]).bytes());
    project.art("b_still.png", &solid(1));
    let file = json!({"suffix": "_x"});
    let faults: [(Value, &[&str]); 11] = [
        (json!({"x": {"suffix": "_small"}}), &["a_small.png is 8x16", "a.png, which is 16x16", "resize"]),
        (json!({"x": {"suffix": "_still"}}), &["b_still.png has 1 frame", "b.ase, which has 2"]),
        (json!({"x": {"layer": "glwo"}}), &["b.ase has no layer", "did you mean `glow`"]),
        (json!({"Red": file}), &["the team or variant `red`", "same file"]),
        (json!({"x": file, "X": file}), &["the companion `x`", "same file"]),
        (json!({"page1": file}), &["pages use that name"]),
        (json!({"lut": file, "index": file}), &["`lut`", "`index`"]),
        (json!({"../x": file}), &["a companion"]),
        (json!({"x": {}}), &["needs a `suffix` or a `layer`"]),
        (json!({"x": "_x"}), &[r#"{"suffix": "_normal"}"#]),
        (json!({"x": {"suffix": "_x.png"}}), &["without its extension"]),
    ];
    for (companions, words) in faults {
        project.spec(json!({"frames": ["a", {"from": "b.ase"}], "companions": companions}));
        project.refuses("pack", words);
    }
}

#[test]
fn a_companion_is_an_input_and_its_page_is_not() {
    let project = with_companions(json!({"source": "art", "out": "art"}));
    for name in ["art/a.png", "art/a_n.png"] {
        project.write(name, png(&solid(1)));
    }
    project.run("pack", 0);
    project.remove("art/sheet.json");
    project.run("pack --force --deny warnings", 0);
    assert_eq!(keys(&project.read_json("art/sheet.json")["frames"]), ["a"]);
    project.refuses("preview --html art/a_n.png", &["a_n.png"]);
}

#[test]
fn watch_follows_a_companion_as_it_comes_changes_and_goes() {
    let project = with_companions(json!({"sheets": {"sheet": {"frames": ["a"]}, "other": {"frames": ["b"]}}}));
    project.art_each(&["a.png", "b.png"], &solid(1));
    let watching = Watching::start(&project, &[]);
    watching.written();
    for rgb in [0x102030, 0x405060] {
        project.art("a_n.png", &solid(rgb));
        watching.written();
        assert_eq!(companion(&project, "a", "normal"), solid(rgb));
    }
    project.remove("source/a_n.png");
    watching.written();
    assert_eq!(companion(&project, "a", "normal"), solid(FLAT));
}

#[test]
fn trim_and_crop_keep_a_glow_that_is_larger_than_its_art() {
    let companions = json!({"glow": {"suffix": "_glow"}, "normal": {"suffix": "_normal"}});
    let crop_copy = json!(["a", {"name": "b", "copy": "a", "flip": "x", "effects": ["crop"]}]);
    let glow = noise(2, 10, 6);
    for (mut spec, frame, expected) in [
        (json!({"trim": true}), "a", glow.clone()),
        (json!({"frames": [{"name": "a", "effects": ["crop"]}]}), "a", glow.clone()),
        (json!({"frames": crop_copy}), "b", imageops::flip_horizontal(&glow)),
    ] {
        spec["layout"] = "tight".into();
        spec["companions"] = companions.clone();
        let project = Project::with_spec(spec);
        project.art("a.png", &patch(0xff0000, [6, 6, 2, 2]));
        project.art("a_glow.png", &placed(&glow, [16, 16], [1, 4]));
        project.art("a_normal.png", &solid(0x8080ff));
        let place = rect(&project.pack()["frames"][frame]);
        assert_eq!(crop(&project.image("sheet.glow.png"), place), expected);
    }
}
