//! The picture and the GIFs of `diff --pictures`.

use std::fs::File;

use image::RgbaImage;
use serde_json::{Value, json};

use crate::diff_picture::{count, extent};
use crate::support::{Project, files_in, noise, png, solid};

const RED: u32 = 0xc80000;
const GREEN: u32 = 0x00c800;
const BLUE: u32 = 0x0000c8;
const DIFF: &str = "diff --pictures shown";

/// The frames `a` and `b` are red and green. The sheet is committed with `old`, and then packed with `new`.
fn changed(old: Value, new: Value) -> Project {
    let project = Project::with_spec(json!({"anims": old}));
    project.art("a.png", &solid(RED));
    project.art("b.png", &solid(GREEN));
    project.pack();
    project.commit();
    project.spec(json!({"anims": new}));
    project.pack();
    project
}

/// Each step of the first GIF, with its delay.
fn steps(project: &Project) -> Vec<(RgbaImage, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(File::open(project.path("shown/animation-01.gif")).unwrap()).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let step = |frame: gif::Frame<'_>| {
        (RgbaImage::from_raw(frame.width.into(), frame.height.into(), frame.buffer.to_vec()).unwrap(), frame.delay)
    };
    decoder.into_iter().map(|frame| step(frame.unwrap())).collect()
}

/// The frames on the left and on the right of each step, and its delay, such as `ab 10`.
fn played(project: &Project) -> Vec<String> {
    let describe = |(image, delay): (RgbaImage, u16)| {
        let frames = [1, 3].map(|quarter| match image.get_pixel(image.width() * quarter / 4, image.height() / 2).0 {
            [200, 0, 0, 255] => "a",
            [0, 200, 0, 255] => "b",
            _ => "?",
        });
        format!("{} {delay}", frames.concat())
    };
    steps(project).into_iter().map(describe).collect()
}

#[test]
fn each_side_plays_at_its_own_speed() {
    let walk = |fps: u32, looping: bool| json!({"walk": {"frames": ["a", "b"], "fps": fps, "loop": looping}});
    let cases = [
        (walk(5, true), walk(10, true), &["aa 10", "ab 10", "ba 10", "bb 10"][..]),
        (walk(5, false), walk(10, false), &["aa 10", "ab 10", "bb 20", "bb 100"]),
        (walk(6, true), walk(4, true), &["aa 17", "ba 8", "bb 8", "ab 17", "ba 16", "aa 9", "ab 8", "bb 16", "ab 2"]),
        (json!({}), walk(12, true), &["aa 8", "bb 9"]),
        (walk(500, true), json!({}), &["aa 2", "bb 2"]),
    ];
    for (old, new, expected) in cases {
        let project = changed(old, new);
        project.run(DIFF, 1);
        assert_eq!(played(&project), expected);
    }
}

#[test]
fn a_repaint_is_enlarged_in_the_picture_and_in_its_animation() {
    let anims = json!({"../walk": {"frames": ["a", "b"]}, "stand": {"frames": ["a"]}});
    let project = changed(anims.clone(), anims);
    project.art("b.png", &solid(BLUE));
    project.pack();
    project.run(DIFF, 1);
    assert_eq!(Vec::from_iter(files_in(&project.path("shown")).into_keys()), ["animation-01.gif", "frames.png"]);
    for (image, side) in [(project.image("shown/frames.png"), 256), (steps(&project).remove(1).0, 192)] {
        let [before, after] = [GREEN, BLUE].map(|color| extent(&image, color));
        assert_eq!([&before[2..], &after[2..]], [[side, side]; 2]);
        assert!(before[0] < after[0] && count(&image, RED) == 0);
    }
}

#[test]
fn painted_art_with_too_many_colours_still_plays() {
    let project = changed(json!({}), json!({"walk": {"frames": ["a", "b"]}}));
    project.art("b.png", &noise(1, 16, 16));
    project.pack();
    project.run(DIFF, 1);
    let steps = steps(&project);
    assert_eq!((steps.len(), count(&steps[0].0, RED)), (2, 192 * 192));
}

#[test]
fn a_large_change_fits_in_a_comment_and_only_unchanged_old_gifs_are_removed() {
    let many = Value::from_iter((0..14).map(|index| (format!("walk{index}"), json!({"frames": ["a"]}))));
    let project = changed(json!({}), many);
    project.numbered_art((0..300).map(|seed| noise(seed, 16, 16)));
    project.pack();
    project.run(DIFF, 1);
    let (width, height) = project.image("shown/frames.png").dimensions();
    assert!(width <= 920 && height < 2000, "{width}x{height}");
    assert_eq!(files_in(&project.path("shown")).len(), 13);

    project.write("shown/animation-07.gif", png(&solid(BLUE)));
    project.refuses(DIFF, &["animation-07.gif"]);
    project.commit();
    project.run(DIFF, 0);
    assert_eq!(Vec::from_iter(files_in(&project.path("shown")).into_keys()), ["animation-07.gif", "frames.png"]);
}
