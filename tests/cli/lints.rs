//! Lint levels, and that real art is not buried in warnings. The wording is in `fixtures/cases/lint-*`.

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::aseprite_writer::Aseprite;
use crate::compare::assert_contains;
use crate::support::{Project, color, items, noise, placed, solid};

#[test]
fn an_entrys_level_wins_over_a_flag_and_a_flag_over_the_spec() {
    let project =
        Project::with_two_teams(json!({"lints": {"no-ramp": "deny"}, "frames": [{"name": "unit", "team": true}]}));
    project.art("unit.png", &solid(0x102030));
    assert_eq!(project.codes("pack", 1), ["no-ramp"]);
    assert!(!project.path("sheet.png").exists());
    assert!(project.codes("pack --allow no-ramp", 0).is_empty());
    project.spec(json!({"frames": [{"name": "unit", "team": true, "lints": {"no-ramp": "allow"}}]}));
    assert!(project.codes("check --deny no-ramp", 0).is_empty());
}

#[test]
fn each_cause_is_reported_once() {
    let project = Project::with_two_teams(json!({"frames": [{"files": "*", "team": true}]}));
    let mut near_miss = solid(0x6a6a6a);
    near_miss[(3, 5)] = color(0x6b6a6a);
    project.numbered_art(vec![near_miss; 50]);
    assert_eq!(project.codes("pack", 0), ["near-ramp"]);
    project.art("photo.png", &noise(1, 16, 16));
    assert_eq!(project.codes("pack --deny off-palette --allow warnings", 1), ["off-palette"; 6]);
}

#[test]
fn a_seam_is_found_on_a_clear_background_and_on_a_painted_one() {
    for background in [Rgba([0; 4]), color(0x102010)] {
        let wall = |mask: u32, shift: u32| {
            RgbaImage::from_fn(16, 16, |x, y| {
                let (column, row) = ((6..10).contains(&x), (6..10).contains(&y));
                let arms =
                    [column && y < 8, x >= 8 && (6 + shift..10 + shift).contains(&y), column && y >= 8, row && x < 8];
                if column && row || (0..4).any(|bit| mask >> bit & 1 == 1 && arms[bit]) {
                    color(0xb08050 + (x * y) % 16)
                } else {
                    background
                }
            })
        };
        let project = Project::with_spec(json!({"autotiles": {"walls": {"kind": "edge16", "frames": "w{mask}"}}}));
        for mask in 0..16 {
            project.art(&format!("w{mask}.png"), &wall(mask, 0));
        }
        project.run("pack --deny seam", 0);
        project.art("w3.png", &wall(3, 1));
        let found = &project.json("pack --deny seam", 1)["diagnostics"];
        assert_eq!(items(found).len(), 1, "{found}");
        let start = "source/w3.png does not meet its neighbours on the right: 2 pixels, the first at (15, 6)";
        assert!(found[0]["message"].as_str().unwrap().starts_with(start), "{found}");
    }
}

#[test]
fn a_placeholder_with_a_file_of_an_unread_kind_is_reported() {
    for file in ["hero.clip", "Hero.SVG", "hero.tiff", "hero.apng"] {
        let project = Project::with_spec(json!({"frames": ["units/hero"]}));
        project.write(&format!("source/units/{file}"), "art");
        let found = &project.json("pack", 0)["diagnostics"];
        assert_eq!(items(found).len(), 1, "{found}");
        assert_eq!(found[0]["code"], "unread-source");
        assert_eq!(found[0]["file"], format!("source/units/{file}"));
        assert_eq!(found[0]["frame"], "units/hero");
    }
}

#[test]
fn an_unread_file_is_no_fault_if_it_is_exported_ignored_or_not_an_image() {
    let project = Project::with_spec(json!({"frames": ["hero", "coin", "key"], "ignore": "coin.*"}));
    project.art("hero.png", &solid(0x102030));
    let files = ["source/hero.psd", "source/coin.psd", "source/key.txt", "source/.key.psd", "source/sketch.psd"];
    project.write_each(&files, "art");
    project.run("pack --deny warnings", 0);
}

/// A sheet of two pages and two teams, written among its own art.
fn with_an_earlier_sheet() -> Project {
    let project = Project::with_two_teams(json!({"out": "source/old", "max_size": 16}));
    project.art("a.png", &solid(0x102030));
    project.art("old/sheet.green.png", &solid(0x302010));
    project.run("pack", 0);
    project
}

#[test]
fn every_image_of_an_earlier_sheet_is_reported() {
    let project = with_an_earlier_sheet();
    let reported = |spec| {
        project.spec(spec);
        let answer = project.json("pack --allow unused-source", 0);
        let found = items(&answer["diagnostics"]);
        assert!(found.iter().all(|found| found["code"] == "packed-sheet"), "{answer}");
        found.iter().map(|found| found["file"].as_str().unwrap().replace("source/old/", "")).collect::<Vec<_>>()
    };
    let all = ["", ".blue", ".page1", ".page1.blue", ".page1.red", ".red"].map(|middle| format!("sheet{middle}.png"));
    assert_eq!(reported(json!({})), all);
    assert_eq!(reported(json!({"ignore": "**/*.json"})), all);
    assert_eq!(reported(json!({"frames": ["old/sheet", {"name": "twin", "copy": "old/sheet"}]})), ["sheet.png"]);
    project.write("source/old/sheet.json", format!("<<<<<<< ours\n{}", project.read("source/old/sheet.json")));
    assert_eq!(reported(json!({})), all);
}

#[test]
fn a_sheet_is_not_reported_if_the_spec_names_it_or_another_tool_made_it() {
    let project = with_an_earlier_sheet();
    let frames = json!([
        {"from": "old/sheet.png"},
        {"name": "red", "from": "old/sheet.red.png"},
        {"name": "stack", "layers": ["old/sheet.blue.png", "a.png"]},
        {"files": "**", "exclude": "old/sheet.*.png"},
    ]);
    project.spec(json!({"frames": frames}));
    project.run("pack --deny packed-sheet", 0);

    project.spec(json!({}));
    project.run("pack --deny packed-sheet", 1);
    project.write("source/old/sheet.json", r#"{"frames": {}, "meta": {"image": "sheet.png", "files": ["sheet.png"]}}"#);
    project.run("pack --deny warnings", 0);
}

#[test]
fn an_offset_that_cuts_pixels_off_names_the_layer() {
    let spec =
        |x: i32| json!({"frames": [{"name": "a", "layers": ["body.png", {"from": "hat.png", "offset": [x, 0]}]}]});
    let project = Project::with_spec(spec(-4));
    project.art("body.png", &solid(1));
    project.art("hat.png", &placed(&noise(1, 4, 4), [16, 16], [4, 0]));
    assert_eq!(project.codes("pack", 0), [""; 0]);
    project.spec(spec(-5));
    assert_contains(&project.run("pack", 0).stderr, &["clipped-effect", "source/hat.png past the edge of `a`"]);
}

#[test]
fn a_replacement_in_the_colours_before_the_swap_is_reported() {
    let swap = json!({"map": {"#111111": "#222222", "#222222": "#333333"}});
    let layers = json!([{"from": "grey.png", "swap": swap}]);
    for (mut entry, painted, expected) in [
        (json!({"from": "grey.png", "swap": swap}), 0x111111, vec!["unswapped-file"]),
        (json!({"from": "grey.png", "swap": swap}), 0x222222, vec![]),
        (json!({"from": "grey.png", "transparent": "#f0f"}), 0xff00ff, vec!["unswapped-file"]),
        (json!({"layers": layers}), 0x111111, vec!["unswapped-file"]),
        (json!({"layers": [layers[0], "grey.png"]}), 0x111111, vec![]),
    ] {
        entry["name"] = "a".into();
        let project = Project::with_spec(json!({"frames": [entry]}));
        project.art("grey.png", &solid(0x111111));
        project.art("a.png", &solid(painted));
        assert_eq!(project.codes("pack", 0), expected, "{entry}");
    }
}

#[test]
fn an_option_for_aseprite_files_is_reported_if_the_entry_has_none() {
    for (key, value) in [("events", json!(true)), ("except_layers", json!("x")), ("nine_slice", json!("slice"))] {
        let project =
            Project::with_spec(json!({"frames": [{"files": "*", key: value}, {"name": "later", key: value}]}));
        project.art("a.png", &solid(1));
        assert_eq!(project.codes("pack", 0), ["unused-option"], "{key}");
        project.write("source/b.ase", Aseprite::default().layer("art", true, &[solid(2)]).bytes());
        assert_eq!(project.codes("pack", 0), [""; 0], "{key}");
    }
}

#[test]
fn an_export_that_hides_its_aseprite_file_is_described_as_it_is() {
    let frames = [noise(1, 16, 16), noise(2, 16, 16)];
    let project = Project::with_spec(json!({"layout": "tight"}));
    project.write("source/a.ase", Aseprite::default().layer("art", true, &frames).bytes());
    let mut sheet = placed(&frames[0], [32, 32], [0, 0]);
    project.art("a.png", &sheet);
    assert_contains(&project.run("pack", 0).stderr, &["which has 2 frames of 16x16"]);

    image::imageops::replace(&mut sheet, &frames[1], 0, 16);
    project.art("a.png", &sheet);
    let said = project.run("pack", 0).stderr;
    assert_contains(&said, &["has all its frames side by side", "`ignore`"]);
    assert!(!said.contains("delete"), "{said}");
    project.spec(json!({"frames": [{"files": "*.png", "slice": {}}]}));
    assert_eq!(project.codes("pack", 0), [""; 0]);
}

#[test]
fn an_export_of_animations_is_reported_if_the_sheet_has_none() {
    for format in ["gif", "strips"] {
        let project = Project::with_spec(json!({"exports": [format, "frames"]}));
        project.art("a.png", &solid(1));
        assert_eq!(project.codes("pack", 0), ["unused-option"]);
        project.spec(json!({}));
        assert_contains(&project.run(&format!("pack --export {format}"), 0).stderr, &[format, "has no animations"]);
        project.spec(json!({"exports": [format], "anims": {"idle": {"frames": "a"}}}));
        assert_eq!(project.codes("pack", 0), [""; 0]);
    }
}
