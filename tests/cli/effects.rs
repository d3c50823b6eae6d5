//! An entry's `effects`.

use image::{RgbaImage, imageops};
use serde_json::json;

use crate::aseprite_writer::Aseprite;
use crate::support::{Project, color, noise, placed};

fn dot(rgb: u32) -> RgbaImage {
    RgbaImage::from_pixel(1, 1, color(rgb))
}

#[test]
fn effects_apply_in_order_and_an_outline_takes_the_teams_colour() {
    let effects = json!(["crop", {"pad": [1, 1, 2, 1]}, {"shadow": "#00f", "offset": [1, 0]}, {"outline": "body_mid"}, {"scale": 3}]);
    let project = Project::with_two_teams(json!({"layout": "tight", "frames": [{"name": "dot", "effects": effects}]}));
    project.art("dot.png", &placed(&dot(0xffffff), [16, 16], [4, 11]));
    project.run("pack --deny warnings", 0);
    let rows = [".rr.", "rwbr", ".rr."];
    let expected = RgbaImage::from_fn(12, 9, |x, y| match rows[y as usize / 3].as_bytes()[x as usize / 3] {
        b'r' => color(0xa83228),
        b'w' => color(0xffffff),
        b'b' => color(0x0000ff),
        _ => image::Rgba([0; 4]),
    });
    assert_eq!(project.frame("dot", Some("red")), expected);
}

#[test]
fn the_frames_of_a_file_share_one_crop_and_a_blank_frame_is_one_pixel() {
    let project = Project::with_spec(json!({"layout": "tight", "frames": [{"files": "*", "effects": ["crop"]}]}));
    let steps = [[2, 3], [6, 5]].map(|corner| placed(&dot(0xff0000), [16, 16], corner));
    project.write("source/fly.ase", Aseprite::default().layer("a", true, &steps).bytes());
    project.art("blank.png", &RgbaImage::new(16, 16));
    project.pack();
    assert_eq!(project.frame("fly_0", None), placed(&dot(0xff0000), [5, 3], [0, 0]));
    assert_eq!(project.frame("fly_1", None), placed(&dot(0xff0000), [5, 3], [4, 2]));
    assert_eq!(project.frame("blank", None), RgbaImage::new(1, 1));
}

#[test]
fn the_size_is_checked_after_effects_and_a_replacement_gets_none() {
    let entry = json!({"name": "coin_{0..1}", "from": "coin.png", "slice": {"size": 8}, "effects": [{"scale": 2}]});
    let project = Project::with_spec(json!({"frames": [entry]}));
    project.art("coin.png", &noise(1, 16, 8));
    project.art("coin_1.png", &noise(2, 16, 16));
    project.pack();
    assert_eq!(project.frame("coin_0", None), imageops::resize(&noise(1, 8, 8), 16, 16, imageops::Nearest));
    assert_eq!(project.frame("coin_1", None), noise(2, 16, 16));
    project.spec(json!({"frames": [{"name": "coin_1", "effects": [{"pad": 1}]}]}));
    project.refuses("pack", &["coin_1", "18x18"]);
}

#[test]
fn a_cut_off_outline_is_a_lint() {
    let project = Project::with_spec(json!({"frames": [{"name": "a", "effects": [{"outline": "#000"}]}]}));
    project.art("a.png", &placed(&dot(0xffffff), [16, 16], [1, 1]));
    assert_eq!(project.codes("pack", 0), [""; 0]);
    project.art("a.png", &placed(&dot(0xffffff), [16, 16], [0, 1]));
    assert_eq!(project.codes("pack", 0), ["clipped-effect"]);
}

#[test]
fn faulty_and_huge_effects_are_refused() {
    let huge = json!([{"scale": 16384}, {"scale": 16384}, {"scale": 16384}]);
    for (effects, words) in
        [(json!([{"outlin": "#000"}]), "`outline`"), (json!([{"scale": 0}]), "scale"), (huge, "16,384")]
    {
        let project = Project::with_spec(json!({"layout": "tight", "frames": [{"name": "a", "effects": effects}]}));
        project.art("a.png", &noise(1, 16, 16));
        project.refuses("pack", &[words]);
    }
}

#[test]
fn a_shadow_shows_through_translucent_art() {
    let effects = json!([{"shadow": "#0000ff", "offset": [1, 0]}]);
    let project = Project::with_spec(json!({"cell": [4, 1], "frames": [{"name": "a", "effects": effects}]}));
    let (white, glass, clear) = (color(0xffffff), image::Rgba([255, 0, 0, 51]), image::Rgba([0; 4]));
    let row = |pixels: [image::Rgba<u8>; 4]| RgbaImage::from_fn(4, 1, |x, _| pixels[x as usize]);
    project.art("a.png", &row([glass, white, glass, clear]));
    project.pack();
    assert_eq!(project.frame("a", None), row([glass, white, color(0x3300cc), color(0x0000ff)]));
}
