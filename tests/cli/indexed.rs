//! Palette PNGs.

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::support::{Project, color, items, noise, png, solid};

fn depth_and_color_type(file: &[u8]) -> (u8, u8) {
    (file[24], file[25])
}

fn compressed(file: &[u8]) -> &[u8] {
    let [start, end] = [b"IDAT", b"tEXt"].map(|chunk| file.windows(4).position(|tag| tag == chunk).unwrap());
    &file[start..end]
}

#[test]
fn the_depth_is_the_least_that_holds_the_colours() {
    for (count, depth) in [(1, 1), (2, 1), (3, 2), (4, 2), (5, 4), (16, 4), (17, 8), (256, 8)] {
        let art = RgbaImage::from_fn(19, 15, |x, y| {
            Rgba([((y * 19 + x) % count) as u8, 9, 9, if (y * 19 + x) % count == 1 { 90 } else { 255 }])
        });
        let project = Project::with_spec(json!({"cell": [19, 15], "columns": 1, "indexed": true}));
        project.art("a.png", &art);
        assert_eq!(project.pack()["meta"]["indexed"], true);
        assert_eq!(depth_and_color_type(&project.files()["sheet.png"]), (depth, 3), "{count} colours");
        assert_eq!(project.image("sheet.png"), art);
        project.run("check", 0);
    }
}

#[test]
fn variants_hold_the_same_pixels_and_share_what_they_can() {
    let project = Project::with_spec(json!({}));
    project.palette(json!({"teams": {"red": "#f00"}, "variants": {
        "split": {"use": "red", "only": "a"},
        "flat": {"match": "nearest", "map": {"#000": "#fff"}},
    }}));
    project.art("a.png", &solid(0x6a6a6a));
    project.art("b.png", &RgbaImage::from_fn(16, 16, |x, _| color([0x6a6a6a, 0x3a3a3a, 0x123456][x as usize % 3])));
    project.pack();
    let names = ["sheet.png", "sheet.red.png", "sheet.split.png", "sheet.flat.png"];
    let plain = names.map(|name| project.image(name));

    project.spec(json!({"indexed": true}));
    assert_eq!(items(&project.json("check", 1)["stale"]).len(), 5);
    project.pack();
    let files = project.files();
    assert_eq!(names.map(|name| project.image(name)), plain);
    assert_eq!(names.map(|name| depth_and_color_type(&files[name])), [(2, 3), (2, 3), (4, 3), (1, 3)]);
    assert_eq!(compressed(&files["sheet.red.png"]), compressed(&files["sheet.png"]));

    project.write("sheet.png", png(&plain[0]));
    project.run("check", 0);
    project.spec(json!({}));
    project.pack();
    assert_eq!(depth_and_color_type(&project.files()["sheet.red.png"]), (8, 6));
}

#[test]
fn too_many_colours_are_counted_and_their_frame_is_named() {
    let project = Project::with_spec(json!({"indexed": true}));
    project.art("flat.png", &solid(0x123456));
    project.art("photo.png", &noise(1, 16, 16));
    project.refuses("pack", &["258 colours", "`photo` (256 colours"]);
}
