//! Nine-slices, from the spec and from guides to the atlas.

use image::{RgbaImage, imageops};
use serde_json::json;

use crate::support::{Project, color, keys, noise, placed};

/// `art` in a ring. Each mark is x, y, w and h.
fn ringed(art: &RgbaImage, marks: &[[u32; 4]]) -> RgbaImage {
    let mut image = placed(art, [art.width() + 2, art.height() + 2], [1, 1]);
    for &[x, y, w, h] in marks {
        imageops::replace(&mut image, &RgbaImage::from_pixel(w, h, color(0)), x.into(), y.into());
    }
    image
}

#[test]
fn borders_move_with_the_art_and_the_frame_is_never_trimmed() {
    let frames = json!([
        {"name": "panel", "nine_slice": [1, 2, 3, 4]},
        {"name": "turned", "copy": "panel", "rotate": 90},
        {"name": "large", "copy": "panel", "size": "auto", "effects": [{"pad": [1, 0, 0, 0]}, {"scale": 2}]},
        {"name": "later", "nine_slice": 5},
    ]);
    let anims = json!({"east": {"frames": "panel"}, "west": {"copy": "east", "flip": "x"}});
    let project = Project::with_spec(json!({"layout": "tight", "trim": true, "frames": frames, "anims": anims}));
    project.art("panel.png", &placed(&noise(1, 10, 10), [12, 12], [1, 1]));
    let frames = &project.pack()["frames"];
    let borders = ["panel", "turned", "large", "later", "west_0"].map(|name| &frames[name]["nine_slice"]);
    assert_eq!(json!(borders), json!([[1, 2, 3, 4], [4, 1, 2, 3], [4, 4, 6, 8], [5, 5, 5, 5], [3, 2, 1, 4]]));
    assert_eq!(frames["panel"].get("trim"), None);

    project.spec(json!({"layout": "tight", "frames": [{"name": "panel", "nine_slice": 7}]}));
    project.refuses("pack", &["panel", "12x12"]);
}

#[test]
fn guides_give_the_borders_and_the_content_and_are_dropped() {
    let project = Project::with_spec(json!({"frames": [{"files": "*", "nine_slice": "guides"}]}));
    let art = noise(1, 16, 16);
    project.art("bar.9.png", &ringed(&art, &[[3, 0, 4, 1]]));
    project.art("panel.9.png", &ringed(&art, &[[3, 0, 4, 1], [0, 2, 1, 14], [2, 17, 13, 1]]));
    project.art("plain.png", &art);
    let frames = &project.pack()["frames"];
    assert_eq!(keys(frames), ["bar", "panel", "plain"]);
    assert_eq!(
        json!([frames["panel"]["nine_slice"], frames["panel"]["content"]]),
        json!([[2, 1, 10, 1], [1, -1, 2, -1]])
    );
    assert_eq!(json!([frames["bar"]["nine_slice"], frames["plain"]["nine_slice"]]), json!([[2, 0, 10, 16], null]));
    assert_eq!(project.frame("panel", None), art);

    project.spec(json!({"frames": [{"name": "bar", "nine_slice": "guides", "rotate": 90}]}));
    assert_eq!(project.pack()["frames"]["bar"]["nine_slice"], json!([0, 2, 16, 10]));
    project.art("bar.9.png", &ringed(&art, &[[3, 0, 4, 1], [9, 0, 1, 1]]));
    assert_eq!(project.pack()["frames"]["bar"]["nine_slice"], json!([0, 2, 16, 10]));
    project.art("bar.9.png", &noise(1, 18, 18));
    project.refuses("pack", &["bar.9.png", "(1, 0)"]);
}

#[test]
fn a_file_with_guides_comes_before_its_plain_twin() {
    for frames in [
        json!([{"files": "*", "nine_slice": "guides"}]),
        json!([{"files": "bar.png"}, {"files": "*.9.png", "nine_slice": "guides"}]),
        json!([{"name": "bar", "nine_slice": "guides"}]),
        json!([{"name": "bar", "from": "bar.9.png", "nine_slice": "guides"}]),
        json!([{"from": "bar.9.png", "nine_slice": "guides"}]),
    ] {
        let project = Project::with_spec(json!({"frames": frames}));
        project.art("bar.9.png", &ringed(&noise(1, 16, 16), &[[3, 0, 4, 1]]));
        project.art("bar.png", &noise(2, 16, 16));
        let packed = &project.pack()["frames"];
        assert_eq!(keys(packed), ["bar"], "{frames}");
        assert_eq!(packed["bar"]["nine_slice"], json!([2, 0, 10, 16]), "{frames}");
        assert!(project.frame("bar", None) == noise(1, 16, 16), "{frames}");
    }
}

#[test]
fn a_ring_with_no_marks_is_dropped_with_a_warning() {
    let project = Project::with_spec(json!({"frames": [{"files": "*", "nine_slice": "guides"}]}));
    project.art("bar.9.png", &ringed(&noise(1, 16, 16), &[]));
    assert_eq!(project.codes("pack", 0), ["nine-patch"]);
    assert_eq!(project.atlas()["frames"]["bar"].get("nine_slice"), None);
    assert_eq!(project.frame("bar", None), noise(1, 16, 16));
}

#[test]
fn guides_that_are_packed_as_art_are_a_lint() {
    let project = Project::with_spec(json!({"layout": "tight"}));
    project.art("version.9.png", &noise(1, 16, 16));
    assert_eq!(project.codes("pack", 0), [""; 0]);
    project.art("panel.9.png", &ringed(&noise(1, 16, 16), &[[3, 0, 4, 1]]));
    assert_eq!(project.codes("pack", 0), ["nine-patch"]);
}
