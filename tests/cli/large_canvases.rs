//! Frames that are mostly clear. Only the part around their art is kept in memory.

use image::RgbaImage;
use serde_json::json;

use crate::aseprite_writer::Aseprite;
use crate::support::{Project, noise, placed};

#[test]
fn a_little_art_on_a_large_canvas_comes_out_whole() {
    let spark = |seed, at| placed(&noise(seed, 5, 3), [400, 300], at);
    let frames = [spark(1, [0, 0]), spark(1, [395, 297]), spark(2, [7, 80]), RgbaImage::new(400, 300)];
    for trim in [false, true] {
        let project = Project::with_spec(json!({"layout": "tight", "trim": trim, "extrude": 1}));
        project.write("source/a.ase", Aseprite::default().layer("art", true, &frames).bytes());
        project.pack();
        for (index, frame) in frames.iter().enumerate() {
            assert!(project.frame(&format!("a_{index}"), None) == *frame, "frame {index}, trim {trim}");
        }
        project.run("check", 0);
    }
}
