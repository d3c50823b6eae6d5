//! Large pages, whose teams are spliced from the art as drawn.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::support::{Project, color, noise, png};

const NEUTRAL: [u32; 2] = [0x303030, 0x505050];

/// A tile of few colours, in short runs.
fn tile(seed: u64) -> RgbaImage {
    let (random, colors) = (noise(seed, 64, 64), [0x303030, 0x505050, 0x305050, 0x123456, 0xffffff]);
    RgbaImage::from_fn(256, 256, |x, y| match usize::from(random[(x / 4, y / 4)][0]) % 6 {
        5 => Rgba([0; 4]),
        index => color(colors[index]),
    })
}

fn palette(teams: &[u32]) -> Value {
    let hex = |rgb: u32| format!("#{rgb:06x}");
    let teams = teams.iter().map(|&rgb| (format!("t{rgb:x}"), json!([hex(rgb), hex(rgb + 1)])));
    json!({"slots": ["a", "b"], "neutral": NEUTRAL.map(hex), "teams": Value::from_iter(teams)})
}

/// 1,024 by 1,024 pixels. No team changes the frame `plain`.
fn project(teams: &[u32]) -> Project {
    let mut frames = vec![json!("f{0..1}"), json!({"name": "plain", "copy": "f0", "team": false})];
    frames.extend((0..13).map(|index| json!({"name": format!("g{index}"), "copy": "f1"})));
    let project = Project::with_spec(json!({"cell": 256, "columns": 4, "frames": frames}));
    project.art("f0.png", &tile(0));
    project.art("f1.png", &tile(1));
    project.palette(palette(teams));
    project
}

fn bytes_of(project: &Project, file: &str) -> Vec<u8> {
    std::fs::read(project.path(file)).unwrap()
}

#[test]
fn a_team_has_the_right_pixels_and_its_bytes_do_not_depend_on_other_teams() {
    let [none, one, many] = [&[][..], &[0xa0], &[0xb0, 0x505050, 0xc0, 0xd0, 0xa0]].map(project);
    for project in [&none, &one, &many] {
        project.pack();
    }
    assert!(bytes_of(&none, "sheet.png") == bytes_of(&many, "sheet.png"));
    assert!(bytes_of(&one, "sheet.ta0.png") == bytes_of(&many, "sheet.ta0.png"));

    let mut wanted = none.image("sheet.png");
    for (x, y, pixel) in wanted.enumerate_pixels_mut() {
        let slot = NEUTRAL.iter().position(|&rgb| color(rgb) == *pixel).filter(|_| (x / 256, y / 256) != (2, 0));
        *pixel = slot.map_or(*pixel, |slot| color(0xa0 + slot as u32));
    }
    assert!(one.image("sheet.ta0.png") == wanted);
}

#[test]
fn check_finds_a_wrong_team_and_an_edit_gives_what_a_fresh_pack_gives() {
    let teams = [0xa0, 0xb0, 0xc0, 0xd0];
    let [edited, fresh] = [&teams; 2].map(|teams| project(teams));
    edited.pack();
    edited.write("sheet.tc0.png", png(&edited.image("sheet.tc0.png")));
    edited.run("check", 0);
    edited.write("sheet.tc0.png", bytes_of(&edited, "sheet.tb0.png"));
    assert_eq!(edited.json("check", 1)["stale"], json!(["sheet.tc0.png"]));

    for project in [&edited, &fresh] {
        project.art("f0.png", &tile(2));
        project.pack();
    }
    assert!(edited.files() == fresh.files());
}
