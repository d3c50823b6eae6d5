//! Changes that are not a plain repaint: what `diff` calls them, and what its picture shows of them.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::compare::assert_contains;
use crate::diff::changes;
use crate::diff_picture::{count, extent, with_pixel};
use crate::support::{Project, color, noise, placed, png, solid};

const BOTH: &str = "diff old/sheet.json sheet.json";
const CHANGED: u32 = 0xff2d95;
const FIRST_SHAPE: u32 = 0x00e5ff;
const GREY: u32 = 0x6a6a6a;
const RED: u32 = 0xc80000;
const GREEN: u32 = 0x00c800;
const BLUE: u32 = 0x0000c8;

/// Packs `a.png` into `old`, and then with the second spec and art beside it.
fn packed_twice(states: [(Value, &RgbaImage); 2]) -> Project {
    let project = Project::new();
    for ((spec, art), command) in states.into_iter().zip(["pack --out old", "pack"]) {
        project.spec(spec);
        project.art("a.png", art);
        project.run(command, 0);
    }
    project
}

fn picture(project: &Project) -> RgbaImage {
    project.run(&format!("{BOTH} --image diff.png"), 1);
    project.image("diff.png")
}

fn block(width: u32, height: u32, rgb: u32) -> RgbaImage {
    RgbaImage::from_pixel(width, height, color(rgb))
}

fn standing() -> Value {
    json!({"layout": "tight", "frames": [{"name": "a", "size": "auto", "pivot": [0.5, 1]}]})
}

#[test]
fn boxes_points_and_data_are_described_and_drawn() {
    let spec = |width, damage, points| {
        let boxes = json!({"hit": [-2, 2, width, 4], "body": [0, 0, 16, 16]});
        json!({"frames": [{"name": "a", "boxes": boxes, "points": points, "data": {"damage": damage, "kind": "cut"}}]})
    };
    let art = solid(BLUE);
    let project = packed_twice([(spec(3, 1, json!({})), &art), (spec(5, 2, json!({"hand": [9, 9]})), &art)]);
    assert_eq!(changes(&project, BOTH), json!({"geometry": ["a"]}));
    let detail = "box hit [-2, 2, 3, 4] → [-2, 2, 5, 4]; point hand none → [9, 9]; data.damage 1 → 2";
    for flag in ["", " --markdown"] {
        assert_contains(&project.run(&format!("{BOTH}{flag}"), 1).stdout, &["1 frame with new geometry", detail]);
    }
    let picture = picture(&project);
    let [x, y, _, side] = extent(&picture, BLUE);
    let at =
        |column: i32, row: u32| *picture.get_pixel(x.strict_add_signed(column * side as i32 / 16), y + row * side / 16);
    assert_eq!([at(-2, 4), at(1, 4), at(3, 4)], [FIRST_SHAPE, FIRST_SHAPE, BLUE].map(color));
}

#[test]
fn a_change_at_the_end_of_a_long_value_is_shown() {
    let spec = |end| json!({"frames": [{"name": "a", "data": [format!("{}{end}", "long ".repeat(50))]}]});
    let project = packed_twice([(spec("red"), &solid(BLUE)), (spec("green"), &solid(BLUE))]);
    assert_contains(&project.run(BOTH, 1).stdout, &[r#"data[0] ...long long red" → ...long long green""#]);
}

#[test]
fn events_and_an_animations_data_are_described_and_its_steps_drawn() {
    let spec = |hit, data| json!({"anims": {"cut": {"frames": ["a", "a", "a"], "events": {"hit": hit}, "data": data}}});
    let project = packed_twice([(spec(json!(1), 1), &solid(BLUE)), (spec(json!([0, 2]), 2), &solid(BLUE))]);
    assert_eq!(changes(&project, BOTH), json!({"anims": ["cut"]}));
    assert_contains(&project.run(BOTH, 1).stdout, &["cut: event hit step 1 → steps 0 and 2; data 1 → 2"]);
    assert_eq!(count(&picture(&project), BLUE), 6 * 96 * 96);
}

#[test]
fn a_companion_is_added_repainted_and_removed() {
    let project = Project::with_spec(json!({"frames": ["a"]}));
    project.art("a.png", &solid(BLUE));
    project.run("pack --out old", 0);
    project.spec(json!({"frames": ["a"], "companions": {"glow": {"suffix": "_glow"}}}));
    project.art("a_glow.png", &solid(RED));
    project.pack();
    assert_eq!(changes(&project, BOTH), json!({"companions": ["glow"]}));
    assert_eq!(count(&picture(&project), RED), 256 * 256);
    assert_contains(&project.run("diff sheet.json old/sheet.json", 1).stdout, &["companions glow: removed"]);
    project.refuses(&format!("{BOTH} --image sheet.glow.png --force"), &["sheet.glow.png"]);

    project.run("pack --out old", 0);
    project.art("a_glow.png", &with_pixel(&solid(RED), 3, 4, GREEN));
    assert_contains(&project.run("check", 1).stdout, &["companions glow: 1 frame repainted: a"]);
    project.pack();
    assert_eq!(changes(&project, BOTH), json!({"companions": ["glow"]}));
    assert_eq!([GREEN, CHANGED].map(|rgb| count(&picture(&project), rgb)), [16 * 16; 2]);
}

#[test]
fn bleed_is_no_difference_and_premultiply_is_only_a_setting() {
    let mist = RgbaImage::from_fn(16, 16, |x, y| Rgba([203, 102, x as u8 * 7, (y * 16 + x) as u8]));
    let project = packed_twice([(json!({}), &mist), (json!({"bleed": true}), &mist)]);
    project.run(BOTH, 0);
    project.spec(json!({"premultiply": true}));
    assert!(!project.run("check", 1).stdout.contains("repainted"));
    project.pack();
    for sides in [BOTH, "diff sheet.json old/sheet.json"] {
        assert_eq!(changes(&project, sides), json!({"settings": ["premultiply"]}));
    }
    project.art("a.png", &with_pixel(&mist, 3, 4, GREEN));
    assert_contains(&project.run("check", 1).stdout, &["a: 1 px\n"]);
}

#[test]
fn a_new_team_colour_does_not_hide_behind_a_repaint() {
    let project = Project::with_two_teams(json!({}));
    project.art("a.png", &placed(&block(4, 4, GREY), [16, 16], [0, 0]));
    project.run("pack --out old", 0);
    project.art("a.png", &placed(&block(4, 4, GREY), [16, 16], [8, 8]));
    project.palette(json!({"teams": {"red": {"body_mid": "#28a832"}, "blue": {"body_mid": "#2a5aa8"}}}));
    project.pack();
    assert_eq!(changes(&project, BOTH), json!({"changed": [{"name": "a", "pixels": 32}], "variants": ["red"]}));
    assert_contains(&project.run(BOTH, 1).stdout, &["red: #a83228 → #28a832 in 1 frame"]);
}

#[test]
fn a_new_team_is_drawn() {
    let project = Project::with_spec(json!({}));
    project.art("a.png", &solid(GREY));
    project.run("pack --out old", 0);
    project.palette(json!({"teams": {"green": {"body_mid": "#00c800"}}}));
    project.pack();
    assert_eq!(count(&picture(&project), GREEN), 256 * 256);
}

#[test]
fn a_page_of_another_size_is_a_difference_in_every_team() {
    let project = Project::with_two_teams(json!({"columns": 3}));
    project.art("a.png", &solid(GREY));
    project.run("pack --out old", 0);
    project.spec(json!({"columns": 3, "power_of_two": true}));
    project.pack();
    assert_eq!(changes(&project, BOTH), json!({"pages": ["sheet.png", "sheet.red.png", "sheet.blue.png"]}));
    assert_contains(&project.run(BOTH, 1).stdout, &["sheet.png: 48x16 → 64x16, as in 2 other images"]);
}

#[test]
fn paint_outside_the_frames_is_a_difference_but_a_new_extrusion_is_not() {
    let spec = json!({"extrude": 2, "padding": 1});
    let project = packed_twice([(spec.clone(), &noise(1, 16, 16)), (spec, &solid(BLUE))]);
    assert_eq!(project.json(BOTH, 1)["pages"], json!([]));

    // Beside a clear edge, which looks the same as its own extrusion.
    let (spec, dot) = (json!({"margin": 4}), placed(&block(2, 2, BLUE), [16, 16], [7, 7]));
    let project = packed_twice([(spec.clone(), &dot), (spec, &dot)]);
    project.write("sheet.png", png(&with_pixel(&project.image("sheet.png"), 20, 5, GREEN)));
    assert_eq!(changes(&project, BOTH), json!({"pages": ["sheet.png"]}));
    assert_contains(&project.run(BOTH, 1).stdout, &["sheet.png: 1 px outside every frame, at 20,5"]);
    assert_eq!([GREEN, CHANGED].map(|rgb| count(&picture(&project), rgb)), [8 * 8; 2]);
}

#[test]
fn a_change_of_canvas_alone_is_called_that() {
    let art = noise(1, 8, 8);
    let project = packed_twice([(standing(), &art), (standing(), &placed(&art, [16, 12], [4, 4]))]);
    let said = project.run(BOTH, 1).stdout;
    assert_contains(&said, &["1 frame with a new canvas", "canvas     a: 8x8 → 16x12, same art\n"]);
    assert!(!said.contains("repainted"), "{said}");
    assert_eq!(count(&picture(&project), CHANGED), 0);

    project.art("a.png", &placed(&art, [16, 12], [0, 0]));
    project.pack();
    assert_contains(&project.run(BOTH, 1).stdout, &["same art, shifted by -4,-4"]);
    assert_eq!(project.json(BOTH, 1)["changed"], json!([{"name": "a", "pixels": 16 * 12 - 8 * 8}]));
}

#[test]
fn a_squashed_frame_stands_on_its_pivot() {
    let project = packed_twice([(standing(), &block(16, 16, RED)), (standing(), &block(16, 8, GREEN))]);
    let picture = picture(&project);
    let ([_, top, _, tall], [_, lower, _, short]) = (extent(&picture, RED), extent(&picture, GREEN));
    assert_eq!((lower + short, 2 * short), (top + tall, tall));
}

#[test]
fn a_changed_pivot_moves_the_art_under_a_cross() {
    let spec = |pivot| json!({"frames": [{"name": "a", "pivot": pivot}]});
    let project = packed_twice([(spec([0.5, 0.5]), &solid(BLUE)), (spec([0.5, 1.0]), &solid(BLUE))]);
    let picture = picture(&project);
    let [x, y, _, height] = extent(&picture, BLUE);
    let side = height * 2 / 3;
    assert_ne!(*picture.get_pixel(x, y), color(BLUE));
    assert_eq!(*picture.get_pixel(x + side / 2, y + side), color(FIRST_SHAPE));
}

/// The tile for a mask, with ground where its kind has it.
fn tile(kind: &str, mask: u32, rgb: u32) -> RgbaImage {
    let areas = match kind {
        "edge16" => [(4..12, 0..12), (4..16, 4..12), (4..12, 4..16), (0..12, 4..12)],
        _ => [(8..16, 0..8), (8..16, 8..16), (0..8, 8..16), (0..8, 0..8)],
    };
    RgbaImage::from_fn(16, 16, |x, y| {
        let is_ground =
            (0..4).any(|bit| mask >> bit & 1 == 1 && areas[bit].0.contains(&x) && areas[bit].1.contains(&y));
        color(if is_ground { rgb } else { GREY })
    })
}

#[test]
fn a_repainted_tile_is_drawn_among_the_neighbours_of_its_kind() {
    // Tile 1 has the end of a wall above it, or four quarters of ground around its corner.
    for (kind, own_ground, neighbours_ground) in [("edge16", 96, 128), ("corner16", 64, 512)] {
        let project = Project::with_spec(json!({"autotiles": {"wall": {"kind": kind, "frames": "wall_{mask}"}}}));
        for mask in 0..16 {
            project.art(&format!("wall_{mask}.png"), &tile(kind, mask, if mask == 1 { RED } else { BLUE }));
        }
        project.run("pack --out old", 0);
        project.art("wall_1.png", &tile(kind, 1, GREEN));
        project.pack();
        let picture = picture(&project);
        let zoom = if kind == "edge16" { 8 } else { 5 };
        assert_eq!(count(&picture, GREEN), own_ground * (16 * 16 + zoom * zoom), "{kind}");
        assert_eq!(count(&picture, BLUE), 2 * neighbours_ground * zoom * zoom, "{kind}");
    }
}

#[test]
fn the_page_grows_with_the_change_and_not_with_the_sheet() {
    let project = Project::with_two_teams(json!({"cell": 64}));
    project.numbered_art((0..60).map(|seed| with_pixel(&noise(seed, 64, 64), 0, 0, GREY)));
    project.run("pack --out old", 0);
    project.art("z.png", &noise(99, 64, 64));
    project.pack();
    project.run(&format!("{BOTH} --html page.html"), 1);
    let size = |file| std::fs::metadata(project.path(file)).unwrap().len();
    assert!(size("page.html") < size("sheet.png") / 4);
}
