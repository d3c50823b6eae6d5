//! A placeholder's `background`.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::support::{Project, color};

fn packed(entry: Value) -> Project {
    let project = Project::with_spec(json!({"frames": [entry]}));
    project.palette(json!({"shared": {"soil": "#1b1410"}, "teams": {"red": {"body_mid": "#a83228"}}}));
    project.pack();
    project
}

#[test]
fn a_background_fills_the_clear_pixels_and_no_others() {
    let backgrounds = [("soil", color(0x1b1410)), ("#10203080", Rgba([16, 32, 48, 128])), ("#ff000000", Rgba([0; 4]))];
    for glyph in ["figure", "bug", "wall", "bar", "ground", "item", "building", "label"] {
        // These two names give equal drawings, so the second gets dots.
        let sheet = |placeholder| packed(json!({"name": ["a", "a_"], "placeholder": placeholder}));
        let plain = sheet(json!(glyph));
        for (background, fill) in backgrounds {
            let filled = sheet(json!({"glyph": glyph, "background": background}));
            for name in ["a", "a_"] {
                let mut expected = plain.frame(name, None);
                for pixel in expected.pixels_mut().filter(|pixel| pixel[3] == 0) {
                    *pixel = fill;
                }
                assert_eq!(filled.frame(name, None), expected, "{glyph} on {background}");
            }
        }
    }
}

#[test]
fn only_a_team_frames_background_takes_the_teams_colour() {
    let corner = |team: Value| {
        let mut entry = json!({"name": "wall", "placeholder": {"glyph": "item", "background": "body_mid"}});
        entry.as_object_mut().unwrap().extend(team.as_object().unwrap().clone());
        let project = packed(entry);
        [None, Some("red")].map(|variant| project.frame("wall", variant)[(0, 15)])
    };
    assert_eq!(corner(json!({"team": true})), [color(0x6a6a6a), color(0xa83228)]);
    let [base, red] = corner(json!({}));
    assert_eq!((base[3], base), (255, red));
}

#[test]
fn art_gets_no_background() {
    let project = packed(json!({"name": "wall", "placeholder": {"background": "soil"}}));
    let mut art = RgbaImage::new(16, 16);
    art[(3, 5)] = color(0xffffff);
    project.art("wall.png", &art);
    project.pack();
    assert_eq!(project.frame("wall", None), art);
}
