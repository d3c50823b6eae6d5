//! Frames that are cut, layered, copied or assembled, and files that replace them.

use image::imageops::{self, flip_horizontal, flip_vertical, rotate90, rotate180, rotate270};
use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::support::{Project, color, crop, items, keys, noise, solid};

#[test]
fn a_block_is_cut_through_margin_and_spacing() {
    let slice = json!({"size": [4, 3], "margin": 2, "spacing": 1, "at": [1, 1], "columns": 2});
    let spec = json!({"cell": [4, 3], "frames": [{"name": "t{0..3}", "from": "Sub\\map.png", "slice": slice}]});
    let project = Project::with_spec(spec);
    let sheet = noise(1, 23, 15);
    project.art("Sub/map.png", &sheet);
    project.pack();
    for (name, x, y) in [("t0", 7, 6), ("t1", 12, 6), ("t2", 7, 10), ("t3", 12, 10)] {
        assert_eq!(project.frame(name, None), crop(&sheet, [x, y, 4, 3]), "{name}");
    }
}

#[test]
fn piece_numbers_restart_for_each_value_of_a_var_in_from_or_slice() {
    let project = Project::with_spec(json!({
        "vars": {"who": ["a", "b"], "row": {"top": {"at": [0, 0]}, "low": {"at": [0, 1]}}},
        "frames": [{"name": "{who}_{row}_{0..1}", "from": "{who}.png", "slice": {"at": "{row.at}"}}],
    }));
    project.art("a.png", &noise(1, 48, 32));
    project.art("b.png", &noise(2, 48, 32));
    project.pack();
    assert_eq!(project.frame("b_low_1", None), crop(&noise(2, 48, 32), [16, 16, 16, 16]));
}

#[test]
fn layers_are_centred_offset_swapped_and_blended() {
    let layers = json!(["body.png", {"from": "hat.png", "offset": [1, -2], "swap": "red"}, "tint.png"]);
    let project =
        Project::with_two_teams(json!({"frames": [{"name": "body", "layers": layers, "transparent": "#f0f"}]}));
    let mut tint = solid(0xff00ff);
    tint[(0, 0)] = Rgba([255, 255, 255, 128]);
    project.art("body.png", &solid(0x000000));
    project.art("hat.png", &RgbaImage::from_pixel(4, 2, color(0x6a6a6a)));
    project.art("tint.png", &tint);
    assert!(project.codes("pack", 0).is_empty());
    let mut expected = solid(0x000000);
    imageops::replace(&mut expected, &RgbaImage::from_pixel(4, 2, color(0xa83228)), 7, 5);
    expected[(0, 0)] = color(0x808080);
    assert_eq!(project.frame("body", None), expected);
}

#[test]
fn an_oversize_layer_is_never_cut_off_in_silence() {
    let project = Project::with_spec(json!({"frames": [{"name": "x", "layers": ["body.png", "sword.png"]}]}));
    project.art("body.png", &noise(1, 16, 16));
    let mut sword = RgbaImage::new(48, 48);
    sword[(47, 20)] = color(0xffffff);
    project.art("sword.png", &sword);
    project.refuses("pack", &["sword.png", "48x48", "auto"]);
    project.spec(json!({"frames": [{"name": "x", "layers": ["body.png", "sword.png"], "size": "auto"}]}));
    project.pack();
    imageops::replace(&mut sword, &noise(1, 16, 16), 16, 16);
    assert_eq!(project.frame("x", None), sword);
}

#[test]
fn copies_flip_then_rotate_and_carry_the_pivot() {
    let art = noise(1, 5, 3);
    let cases = [
        (json!({"flip": "x"}), flip_horizontal(&art), [0.7, 1.0]),
        (json!({"flip": "y"}), flip_vertical(&art), [0.3, 0.0]),
        (json!({"flip": "xy"}), rotate180(&art), [0.7, 0.0]),
        (json!({"rotate": 270}), rotate270(&art), [1.0, 0.7]),
        (json!({"flip": "x", "rotate": 90}), rotate90(&flip_horizontal(&art)), [0.0, 0.7]),
    ];
    for (mut entry, expected, pivot) in cases {
        (entry["name"], entry["copy"]) = (json!("b"), json!("a"));
        let original = json!({"name": "a", "size": "auto", "pivot": [0.3, 1]});
        let project = Project::with_spec(json!({"frames": [{"name": "c", "copy": "b"}, entry, original]}));
        project.art("a.png", &art);
        let found = &project.pack()["frames"]["c"]["pivot"];
        assert_eq!([0, 1].map(|axis| found[axis].as_f64().unwrap()), pivot);
        assert_eq!(project.frame("c", None), expected);
    }
}

#[test]
fn a_mirrored_animation_keeps_timing_and_team_and_takes_a_dropped_in_file() {
    let anims = json!({
        "{*x}_e": {"frames": "{*x}_step*", "durations": [50, 60, 70], "direction": "pingpong"},
        "{*x}_w": {"copy": "{*x}_e", "flip": "x"},
    });
    for frames in [json!([{"name": "ant_step{0..2}", "team": false}]), json!([{"files": "*", "team": false}])] {
        let project = Project::with_two_teams(json!({"frames": frames, "anims": anims}));
        project.art("ant_step0.png", &solid(0x6a6a6a));
        for step in 1..3 {
            project.art(&format!("ant_step{step}.png"), &noise(step, 16, 16));
        }
        project.art("ant_w_2.png", &noise(9, 16, 16));
        let expected =
            json!({"frames": ["ant_w_0", "ant_w_1", "ant_w_2", "ant_w_1"], "fps": 8, "durations": [50, 60, 70, 60]});
        assert_eq!(project.pack()["anims"]["ant_w"], expected);
        assert_eq!(project.frame("ant_w_0", Some("red")), solid(0x6a6a6a));
        assert_eq!(project.frame("ant_w_1", None), flip_horizontal(&noise(1, 16, 16)));
        assert_eq!(project.frame("ant_w_2", None), noise(9, 16, 16));
    }
}

#[test]
fn a_replacement_file_is_not_flipped_and_later_frames_keep_their_pieces() {
    let project =
        Project::with_spec(json!({"frames": [{"name": "f{0..2}", "from": "strip.png", "slice": {}, "flip": "y"}]}));
    project.art("strip.png", &noise(1, 48, 16));
    project.art("f1.png", &noise(2, 16, 16));
    project.pack();
    assert_eq!(project.frame("f1", None), noise(2, 16, 16));
    assert_eq!(project.frame("f2", None), flip_vertical(&crop(&noise(1, 48, 16), [32, 0, 16, 16])));
}

#[test]
fn larger_frames_take_blocks_and_smaller_ones_are_aligned() {
    let frames = json!(["a", {"name": "ogre", "size": "auto"}, {"name": "coin", "align": "bottom-right"}, "b", "c"]);
    let project = Project::with_spec(json!({"columns": 4, "frames": frames}));
    project.art("ogre.png", &noise(1, 32, 20));
    project.art("coin.png", &noise(2, 8, 6));
    assert_eq!(project.pack()["frames"]["ogre"], json!({"x": 16, "y": 0, "w": 32, "h": 20}));
    assert_eq!(project.places(), json!({"a": [0, 0], "ogre": [16, 0], "coin": [48, 0], "b": [0, 16], "c": [48, 16]}));
    assert_eq!(crop(&project.frame("coin", None), [8, 10, 8, 6]), noise(2, 8, 6));
}

#[test]
fn a_template_gives_each_quarter_and_a_file_replaces_a_tile() {
    let autotile = |kind: &str, layout: &str| json!({"kind": kind, "frames": format!("{layout}{{mask}}"), "template": {"from": format!("{layout}.png"), "layout": layout}});
    let spec =
        json!({"cell": 2, "autotiles": {"a": autotile("blob47", "minitiles"), "b": autotile("edge16", "rpgmaker")}});
    let project = Project::with_spec(spec);
    let (mini, block) = (noise(1, 10, 2), noise(2, 4, 6));
    project.art("minitiles.png", &mini);
    project.art("rpgmaker.png", &block);
    project.art("minitiles255.png", &noise(3, 2, 2));
    assert_eq!(keys(&project.pack()["frames"]).len(), 47 + 16);
    let quarters = |name: &str| project.frame(name, None).pixels().copied().collect::<Vec<_>>();
    // North, north-east, east and south: vertical, fill, vertical, inner corner.
    assert_eq!(quarters("minitiles23"), [(2, 0), (9, 0), (2, 1), (7, 1)].map(|at| mini[at]));
    assert_eq!(quarters("minitiles4"), [(0, 0), (5, 0), (0, 1), (5, 1)].map(|at| mini[at]));
    assert_eq!(quarters("rpgmaker15"), [(2, 4), (1, 4), (2, 3), (1, 3)].map(|at| block[at]));
    assert_eq!(project.frame("rpgmaker6", None), crop(&block, [0, 2, 2, 2]));
    assert_eq!(project.frame("minitiles255", None), noise(3, 2, 2));
}

#[test]
fn a_mirrored_animation_may_play_autotile_frames() {
    let pack = |steps: &str| {
        let anims = json!({"a": {"frames": steps}, "same": {"copy": "a"}, "b": {"copy": "same", "flip": "x"}});
        let autotiles = json!({"walls": {"kind": "edge16", "frames": "w_{mask}"}});
        Project::with_spec(json!({"frames": ["w_0"], "anims": anims, "autotiles": autotiles})).pack()
    };
    for (steps, count) in [("w_*", 16), ("w_{0..1}", 2)] {
        let atlas = pack(steps);
        assert_eq!(["a", "b"].map(|anim| items(&atlas["anims"][anim]["frames"]).len()), [count; 2]);
    }
    // Tiles stay last when no mirror needs them.
    assert_eq!(keys(&pack("w_0")["frames"])[..3], ["w_0", "b_0", "w_1"]);
}
