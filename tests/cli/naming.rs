//! Names from files: captures in globs, and Aseprite files split by layers or slices.

use serde_json::json;

use crate::aseprite_writer::Aseprite;
use crate::support::{Project, crop, keys, noise};

#[test]
fn captures_rename_a_file() {
    let cases = [
        ("**/{*x}.png", "{*x}", "Boom"),
        ("{**x}.png", "{**x}.png", "fx/big/Boom.png"),
        ("fx/{*size}/{*x}.png", "{*x}_{*size}", "Boom_big"),
        ("fx/{**x}m.*", "{**x}", "big/Boo"),
        ("{kind}/*/{*x}.png", "{kind}-{*x}", "fx-Boom"),
    ];
    for (files, name, expected) in cases {
        let project = Project::with_spec(json!({"vars": {"kind": "fx"}, "frames": [{"files": files, "name": name}]}));
        project.art("fx/big/Boom.PNG", &noise(1, 16, 16));
        assert_eq!(keys(&project.pack()["frames"]), [expected]);
        assert_eq!(project.frame(expected, None), noise(1, 16, 16));
    }
}

#[test]
fn a_single_star_capture_stays_in_its_folder_and_a_repeated_one_must_agree() {
    let project = Project::with_spec(json!({"frames": [{"files": "{**a}/{*x}/{*x}.png", "name": "{**a}:{*x}"}]}));
    for file in ["a/b/é/é.png", "a/c/d.png", "a/e/f/e/f.png"] {
        project.art(file, &noise(1, 16, 16));
    }
    assert_eq!(keys(&project.pack()["frames"]), ["a/b:é"]);
}

#[test]
fn the_new_name_reaches_numbered_frames_animations_and_other_entries() {
    let frames = json!([{"files": "fx/{**x}.{anim,still}.ase", "name": "{**x}"}, {"name": "rock", "flip": "x"}]);
    let project = Project::with_spec(json!({"frames": frames}));
    let steps = [noise(1, 16, 16), noise(2, 16, 16)];
    project.write("source/fx/big/boom.anim.ase", Aseprite::default().layer("a", true, &steps).bytes());
    project.write("source/fx/rock.still.ase", Aseprite::default().layer("a", true, &steps[..1]).bytes());
    let atlas = project.pack();
    assert_eq!(atlas["anims"]["big/boom"], json!({"frames": ["big/boom_0", "big/boom_1"], "fps": 10}));
    assert_eq!(project.frame("rock", None), image::imageops::flip_horizontal(&steps[0]));
}

#[test]
fn faulty_names_are_refused() {
    let project = Project::with_spec(json!({"frames": [{"files": "**/{*x}.png", "name": "{*x}"}]}));
    project.art("trees/big.png", &noise(1, 16, 16));
    project.art("rocks/Big.png", &noise(2, 16, 16));
    project.refuses("pack", &["trees/big.png", "rocks/Big.png"]);
    project.spec(json!({"frames": [{"files": "trees/{*x}.png", "name": "{*y}"}]}));
    project.refuses("pack", &["`{*y}`", "`{*x}`"]);
    project.spec(json!({"frames": [{"files": "trees/{*x}.png", "name": "../{*x}"}]}));
    project.refuses("pack", &["../big", "trees/big.png"]);
}

#[test]
fn each_visible_layer_is_a_file_of_its_own() {
    let steps = |seed| [noise(seed, 16, 16), noise(seed + 1, 16, 16)];
    let file = Aseprite::default().layer("body", true, &steps(0)).layer("hat", true, &steps(2));
    let project = Project::with_spec(json!({"frames": [{"from": "a.ase", "split": "layers"}]}));
    project.write("source/a.ase", file.layer("sketch", false, &steps(4)).bytes());
    assert_eq!(keys(&project.pack()["anims"]), ["a_body", "a_hat"]);
    assert_eq!([project.frame("a_body_0", None), project.frame("a_hat_1", None)], [noise(0, 16, 16), noise(3, 16, 16)]);

    let entry = json!({"files": "{*x}.ase", "split": "layers", "name": "{layer}/{*x}", "except_layers": "body"});
    project.spec(json!({"vars": {"layer": ["x", "y"]}, "frames": [entry]}));
    assert_eq!(keys(&project.pack()["frames"]), ["hat/a_0", "hat/a_1"]);
}

#[test]
fn each_slice_is_a_file_of_its_own_and_keeps_its_centre() {
    let art = noise(1, 16, 16);
    let file = Aseprite::default().layer("a", true, std::slice::from_ref(&art));
    let file = file.slice("ok", [0, 0, 4, 5], None).slice("panel", [6, 2, 10, 12], Some([1, 2, 6, 6]));
    let project = Project::with_spec(json!({"layout": "tight", "frames": [{"from": "ui.ase", "split": "slices"}]}));
    project.write("source/ui.ase", file.bytes());
    let frames = &project.pack()["frames"];
    assert_eq!(keys(frames), ["ui_ok", "ui_panel"]);
    assert_eq!(
        [&frames["ui_ok"]["nine_slice"], &frames["ui_panel"]["nine_slice"]],
        [&json!(null), &json!([1, 2, 3, 4])]
    );
    assert_eq!(project.frame("ui_panel", None), crop(&art, [6, 2, 10, 12]));

    project.write("source/ui.ase", file.slice("ok", [0, 0, 1, 1], None).bytes());
    project.refuses("pack", &["ui.ase", "two slices called `ok`"]);
    project.write("source/ui.ase", Aseprite::default().layer("a", true, &[art]).bytes());
    project.refuses("pack", &["ui.ase", "no slices"]);
}
