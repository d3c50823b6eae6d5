//! How each export writes a nine-slice. tests/engines draws them.

use image::{Rgba, RgbaImage, imageops};
use serde_json::{Value, json};

use crate::compare::assert_contains;
use crate::support::{Project, color, noise, placed};

/// `panel` has the borders 1, 2, 3 and 4. `bar` has guides that mark only its columns, and its content's.
fn packed(export: Value) -> Project {
    let frames = json!([{"name": "panel", "nine_slice": [1, 2, 3, 4]}, {"files": "bar*", "nine_slice": "guides"}]);
    let project = Project::with_two_teams(json!({"layout": "tight", "frames": frames, "exports": [export]}));
    let mut panel = noise(1, 12, 10);
    panel.put_pixel(5, 5, color(0x6a6a6a));
    project.art("panel.png", &panel);
    let mut bar = placed(&noise(2, 8, 5), [10, 7], [1, 1]);
    imageops::replace(&mut bar, &RgbaImage::from_pixel(3, 1, color(0)), 3, 0);
    imageops::replace(&mut bar, &RgbaImage::from_pixel(5, 1, color(0)), 2, 6);
    project.art("bar.9.png", &bar);
    project.write("sides.jinja", "{{ frames.panel.nine_slice }} {{ frames.bar.content }}");
    project.pack();
    project
}

#[test]
fn libgdx_has_split_and_pad_before_orig() {
    let parts = ["size: 12, 10\n  split: 1, 3, 2, 4\n  orig", "split: 2, 3, 0, 5\n  pad: 1, 2, -1, -1\n  orig"];
    assert_contains(&packed(json!("libgdx")).read("sheet.red.atlas"), &parts);
}

#[test]
fn json_exports_give_an_unmarked_axis_no_borders() {
    let borders =
        json!([{"left": 1, "top": 2, "right": 3, "bottom": 4}, {"left": 2, "top": 0, "right": 3, "bottom": 0}]);
    let centres = json!([{"x": 1, "y": 2, "w": 8, "h": 4}, {"x": 2, "y": 0, "w": 3, "h": 5}]);
    let both = |frames: &Value, key: &str| json!([frames["panel"][key], frames["bar"][key]]);
    assert_eq!(both(&packed(json!("pixi")).read_json("sheet.pixi.json")["frames"], "borders"), borders);
    let frames = &packed(json!("texturepacker")).read_json("sheet.texturepacker.json")["frames"];
    assert_eq!([both(frames, "borders"), both(frames, "scale9Borders")], [borders, centres.clone()]);
    let frames = &packed(json!("phaser")).read_json("sheet.phaser.json")["textures"][0]["frames"];
    assert_eq!(json!([frames[0]["scale9Borders"], frames[1]["scale9Borders"]]), centres);
}

#[test]
fn an_aseprite_slice_shows_only_with_its_frame() {
    let frames = json!([{"name": "panel", "nine_slice": [1, 2, 3, 4]}, "plain"]);
    let anims = json!({"go": {"frames": ["plain", "panel", "plain"]}});
    let project = Project::with_spec(json!({"frames": frames, "anims": anims, "exports": ["aseprite"]}));
    project.pack();
    let (bounds, center) = (json!({"x": 0, "y": 0, "w": 16, "h": 16}), json!({"x": 1, "y": 2, "w": 12, "h": 10}));
    let shown = |frame: u32| json!({"frame": frame, "bounds": bounds, "center": center});
    let hidden = |frame: u32| json!({"frame": frame, "bounds": {"x": 0, "y": 0, "w": 0, "h": 0}});
    let slice = json!({"name": "panel", "color": "#0000ffff", "keys": [shown(1), hidden(2), shown(3), hidden(4)]});
    assert_eq!(project.read_json("sheet.aseprite.json")["meta"]["slices"], json!([slice]));
}

#[test]
fn godot_has_a_stylebox_and_metadata() {
    let project = packed(json!("godot"));
    let margins = |kind: &str, [left, top, right, bottom]: [u32; 4]| {
        let sides = [("left", left), ("top", top), ("right", right), ("bottom", bottom)];
        sides.map(|(side, margin)| format!("{kind}_margin_{side} = {margin}.0\n")).concat()
    };
    let (panel, bar) = (project.read("sheet.red.panel.stylebox.tres"), project.read("sheet.bar.stylebox.tres"));
    assert_contains(&panel, &["StyleBoxTexture", "\"sheet.red.png\"", &margins("texture", [1, 2, 3, 4]), ", 12, 10)"]);
    assert!(!panel.contains("content_margin"));
    assert_contains(&bar, &[&margins("texture", [2, 0, 3, 0]), &margins("content", [1, 0, 2, 0])]);
    let metadata = "metadata/nine_slice = Vector4i(2, 0, 3, 0)\nmetadata/content = Vector4i(1, 0, 2, 0)\n";
    assert_contains(&project.read("sheet.frames.tres"), &[metadata]);
}

#[test]
fn each_stylebox_has_a_file_of_its_own_in_any_order() {
    let long = "x".repeat(300);
    let mut names =
        ["ui_box", "ui/box", "UI box", "red.box", "box", "é", "è", &format!("{long}1"), &format!("{long}2")]
            .map(str::to_owned);
    let styleboxes = |names: &[String]| {
        let frames: Vec<_> = names.iter().map(|name| json!({"name": name, "nine_slice": 2})).collect();
        let project = Project::with_two_teams(json!({"frames": frames, "exports": ["godot"]}));
        project.pack();
        let name_in = |file: &str| project.read(file).lines().find(|line| line.contains("_name")).map(str::to_owned);
        let files = project.files().into_keys().filter(|file| file.ends_with(".stylebox.tres"));
        files.map(|file| (name_in(&file).unwrap(), file)).collect::<Vec<_>>()
    };
    let files = styleboxes(&names);
    assert_eq!(files.len(), names.len() * 3);
    assert!(files.contains(&("resource_name = \"ui_box\"".to_owned(), "sheet.ui_box.stylebox.tres".to_owned())));
    names.reverse();
    assert_eq!(styleboxes(&names), files);
}

#[test]
fn css_repeats_a_border_image_only_where_a_team_changes_it() {
    let css = packed(json!("css")).read("sheet.css");
    let panel = "border-width: 2px 3px 4px 1px; border-image: url(\"data:image/png;base64,";
    let slices = ["\") 2 3 4 1 fill / 2px 3px 4px 1px stretch;", "\") 0 3 0 2 fill / 0px 3px 0px 2px stretch;"];
    assert_contains(&css, &[panel, slices[0], slices[1], "border-width: 0px 2px 0px 1px;"]);
    assert_contains(&css, &[".sheet--red.sheet-panel { border-image-source: url("]);
    assert!(!css.contains(".sheet--red.sheet-bar"));
}

#[test]
fn css_border_images_are_compared_by_their_pixels() {
    let frames = json!([{"name": "panel", "nine_slice": 1}]);
    let project = Project::with_spec(json!({"layout": "tight", "frames": frames, "exports": ["css"]}));
    let pixel = |x: u32, y: u32| Rgba([x / 3 % 4 * 60, y / 5 % 3 * 90, 7, 255 - x % 2 * 100].map(|value| value as u8));
    project.art("panel.png", &RgbaImage::from_fn(4, 4, pixel));
    project.pack();
    let ours = project.read("sheet.css");
    let (before, rest) = ours.split_once("base64,").unwrap();
    let (_, after) = rest.split_once('"').unwrap();
    let as_released = "iVBORw0KGgoAAAANSUhEUgAAAAQAAAAECAYAAACp8Z5+AAAAHklEQVR4nGJgYGD/z8DAPhtE24BpkgUAAAAA//8DAN\
        FLDjGP/8DDAAAAAElFTkSuQmCC";
    project.write("sheet.css", format!("{before}base64,{as_released}\"{after}"));
    assert_ne!(project.read("sheet.css"), ours);
    assert_eq!(project.json("pack", 0)["written"], json!([]));
    project.art("panel.png", &noise(1, 4, 4));
    assert_eq!(project.json("pack", 0)["written"], json!(["sheet.png", "sheet.css", "sheet.json"]));
}

#[test]
fn a_template_gets_the_atlas_s_values() {
    let project = packed(json!({"format": "template", "template": "sides.jinja", "ext": "txt"}));
    assert_eq!(project.read("sheet.txt"), "[1, 2, 3, 4] [1, -1, 2, -1]");
}
