//! The `strips` and `gif` exports. GIFs are read back with the `gif` crate's own reader.

use gif::{ColorOutput, DecodeOptions, DisposalMethod, Encoder, Frame, Repeat};
use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::support::{Project, color, crop, noise, placed, png, solid};

const GIF: &str = "sheet/base/walk.gif";

/// Each step's delay in hundredths of a second, and its pixels.
type Steps = Vec<(u16, RgbaImage)>;

fn block(rgb: u32, [w, h]: [u32; 2]) -> RgbaImage {
    RgbaImage::from_pixel(w, h, color(rgb))
}

fn walker(step: i64, rgb: u32) -> RgbaImage {
    placed(&block(rgb, [6, 8]), [16, 16], [2 + step, 4])
}

fn walk_spec(export: Value, anim: Value) -> Value {
    json!({"layout": "tight", "trim": true, "anims": {"walk": anim}, "exports": [export]})
}

fn walking(export: Value) -> Project {
    let project = Project::with_two_teams(walk_spec(export, json!({"frames": "a_*", "durations": [104, 125, 5]})));
    for step in 0..3 {
        project.art(&format!("a_{step}.png"), &walker(step, 0x6a6a6a));
    }
    project
}

/// The frames play in order, as the animation `walk`.
fn playing(export: Value, art: &[RgbaImage]) -> Project {
    let project = Project::with_spec(walk_spec(export, json!({"frames": "a_*"})));
    for (step, image) in art.iter().enumerate() {
        project.art(&format!("a_{step}.png"), image);
    }
    project
}

/// Opaque pixels of `count` colours, which differ for each `blue`.
fn colorful(count: u32, blue: u8) -> RgbaImage {
    RgbaImage::from_fn(20, 20, |x, y| {
        let [red, green, ..] = ((y * 20 + x) % count).to_le_bytes();
        Rgba([red, green, blue, 255])
    })
}

fn read_gif(project: &Project, file: &str) -> (Steps, Repeat) {
    let bytes = std::fs::read(project.path(file)).unwrap();
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::RGBA);
    let (mut decoder, mut steps) = (options.read_info(&bytes[..]).unwrap(), Steps::new());
    let (w, h) = (decoder.width().into(), decoder.height().into());
    let mut canvas = RgbaImage::new(w, h);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        image::imageops::overlay(&mut canvas, &RgbaImage::from_raw(w, h, frame.buffer.to_vec()).unwrap(), 0, 0);
        steps.push((frame.delay, canvas.clone()));
        if frame.dispose == DisposalMethod::Background {
            canvas = RgbaImage::new(w, h);
        }
    }
    (steps, decoder.repeat())
}

/// As another program would write steps of one colour: other indexes, a palette for each step, and no comment.
fn other_gif(steps: &[(u16, RgbaImage)], repeat: Repeat) -> Vec<u8> {
    let mut encoder = Encoder::new(Vec::new(), 16, 16, &[]).unwrap();
    encoder.set_repeat(repeat).unwrap();
    for (delay, image) in steps {
        let Rgba([red, green, blue, _]) = *image.pixels().find(|pixel| pixel[3] > 0).unwrap();
        let indexes: Vec<u8> = image.pixels().map(|pixel| u8::from(pixel[3] == 0)).collect();
        let frame = Frame::from_palette_pixels(16, 16, indexes, [red, green, blue, 9, 9, 9], Some(1));
        encoder.write_frame(&Frame { delay: *delay, dispose: DisposalMethod::Background, ..frame }).unwrap();
    }
    encoder.into_inner().unwrap()
}

#[test]
fn a_strip_has_each_step_whole_and_its_count_in_its_name() {
    let project = walking(json!(null));
    let export = json!({"format": "strips", "variants": "red"});
    project.spec(walk_spec(export, json!({"frames": "a_*", "direction": "pingpong"})));
    let files = project.pack()["meta"]["files"].to_string();
    assert!(files.ends_with(r#""sheet/base/walk_strip4.png","sheet/red/walk_strip4.png"]"#), "{files}");
    let strip = project.image("sheet/red/walk_strip4.png");
    assert_eq!(strip.dimensions(), (64, 16));
    for (step, frame) in (0..).zip([0, 1, 2, 1]) {
        assert_eq!(crop(&strip, [16 * step, 0, 16, 16]), walker(frame, 0xa83228));
    }

    project.spec(walk_spec(json!("strips"), json!({"frames": "a_*"})));
    project.run("check", 1);
    project.run("pack", 0);
    assert!(project.path("sheet/blue/walk_strip3.png").exists() && !project.path("sheet/red/walk_strip4.png").exists());
}

#[test]
fn steps_meet_at_their_pivots_or_else_their_centres() {
    let art = [block(0xff0000, [4, 6]), block(0x00ff00, [10, 2]), block(0x0000ff, [3, 3])];
    for (pivots, cell, corners) in [
        (json!([]), [10, 6], [[3, 0], [0, 2], [3, 1]]),
        (json!([[0.5, 1], [0.1, 1], [0.3333, 0]]), [11, 9], [[0, 0], [1, 4], [1, 6]]),
        (json!([[0, 0]]), [10, 7], [[5, 1], [0, 0], [3, 0]]),
    ] {
        let project = playing(json!("strips"), &art);
        let mut spec = walk_spec(json!("strips"), json!({"frames": "a_*"}));
        spec["exports"] = json!(["strips", "gif"]);
        spec["frames"] = (0..3).map(|step| json!({"name": format!("a_{step}"), "size": "auto"})).collect();
        for (step, pivot) in pivots.as_array().unwrap().iter().enumerate() {
            spec["frames"][step]["pivot"] = pivot.clone();
        }
        project.spec(spec);
        project.run("pack", 0);
        let (strip, (steps, _)) = (project.image("sheet/base/walk_strip3.png"), read_gif(&project, GIF));
        assert_eq!(strip.dimensions(), (3 * cell[0], cell[1]), "{pivots}");
        for step in 0..3 {
            let expected = placed(&art[step], cell, corners[step]);
            assert_eq!(crop(&strip, [step as u32 * cell[0], 0, cell[0], cell[1]]), expected, "{pivots} {step}");
            assert_eq!(steps[step].1, expected, "{pivots} {step}");
        }
    }
}

#[test]
fn a_gif_is_scaled_and_keeps_its_timing_and_loop() {
    let project = walking(json!({"format": "gif", "scale": 3}));
    project.run("pack", 0);
    let step = |step| resize(&walker(step, 0xa83228), 48, 48, FilterType::Nearest);
    let expected = vec![(10, step(0)), (13, step(1)), (2, step(2))];
    assert_eq!(read_gif(&project, "sheet/red/walk.gif"), (expected, Repeat::Infinite));

    project.spec(walk_spec(json!("gif"), json!({"frames": ["a_1"], "fps": 3, "loop": false})));
    project.run("pack", 0);
    assert_eq!(read_gif(&project, GIF), (vec![(33, walker(1, 0x6a6a6a))], Repeat::Finite(0)));
}

#[test]
fn partial_alpha_needs_a_background() {
    let glass = placed(&RgbaImage::from_pixel(4, 4, Rgba([0, 0, 255, 51])), [16, 16], [0, 0]);
    let project = playing(json!("gif"), &[solid(1), glass]);
    project.refuses("pack", &["`walk`", "source/a_1.png", "partly transparent", "`background`"]);

    project.palette(json!({"shared": {"fire": "#ff0000"}}));
    project.spec(walk_spec(json!({"format": "gif", "background": "fire"}), json!({"frames": "a_*"})));
    project.run("pack", 0);
    let (_, step) = &read_gif(&project, GIF).0[1];
    assert_eq!([step[(0, 0)], step[(9, 9)]], [color(0xcc0033), color(0xff0000)]);

    let project = walking(json!("gif"));
    project.palette(json!({"variants": {"ghost": {"map": {"#6a6a6a": "#ffffff80"}}}}));
    project.refuses("pack", &["`ghost`", "`background`"]);
}

#[test]
fn strips_and_gifs_have_straight_alpha_and_no_bleed() {
    let glass = placed(&RgbaImage::from_pixel(4, 4, Rgba([0, 0, 255, 51])), [16, 16], [2, 2]);
    for key in ["bleed", "premultiply"] {
        let project = playing(json!(null), std::slice::from_ref(&glass));
        let exports = json!(["strips", {"format": "gif", "background": "f00"}]);
        project.spec(json!({key: true, "anims": {"walk": {"frames": "a_*"}}, "exports": exports}));
        project.run("pack", 0);
        assert_eq!(project.image("sheet/base/walk_strip1.png"), glass, "{key}");
        assert_eq!(read_gif(&project, GIF).0[0].1[(2, 2)], color(0xcc0033), "{key}");
    }
}

#[test]
fn each_step_may_have_256_colours_of_its_own() {
    let mut holed = colorful(255, 2);
    holed[(19, 19)] = Rgba([0; 4]);
    let art = [colorful(256, 1), holed, colorful(3, 3)];
    let project = playing(json!("gif"), &art);
    project.run("pack", 0);
    assert_eq!(Vec::from_iter(read_gif(&project, GIF).0.into_iter().map(|(_, image)| image)), art);
    project.run("check", 0);

    playing(json!("gif"), &[colorful(257, 1)]).refuses("pack", &["`a_0`", "257 colours"]);
    // The room around the smaller frame is clear, which is one colour more.
    playing(json!("gif"), &[colorful(256, 1), block(1, [30, 30])]).refuses("pack", &["257 colours", "`background`"]);
}

#[test]
fn a_gif_is_compared_by_pixels_delays_and_loop() {
    let project = walking(json!(null));
    let spec = |durations| walk_spec(json!("gif"), json!({"frames": ["a_0", "a_1", "a_1"], "durations": durations}));
    project.spec(spec([100, 200, 50]));
    project.run("pack", 0);
    let [a, b, c] = [0, 1, 2].map(|step| move |delay| (delay, walker(step, 0x6a6a6a)));
    for (steps, repeat, is_fresh) in [
        (vec![a(10), b(20), b(5)], Repeat::Infinite, true),
        (vec![a(10), b(25)], Repeat::Infinite, true),
        (vec![a(10), b(20)], Repeat::Infinite, false),
        (vec![a(10), b(20), b(6)], Repeat::Infinite, false),
        (vec![a(2), b(20), b(5)], Repeat::Infinite, false),
        (vec![a(10), b(20), c(5)], Repeat::Infinite, false),
        (vec![a(10), b(20), b(5)], Repeat::Finite(0), false),
        (vec![a(10), b(20), b(5)], Repeat::Finite(2), false),
    ] {
        project.write(GIF, other_gif(&steps, repeat));
        let stale = if is_fresh { json!([]) } else { json!([GIF]) };
        assert_eq!(project.json("check", i32::from(!is_fresh))["stale"], stale);
        if is_fresh {
            assert_eq!(project.json("pack", 0)["written"], stale);
        } else {
            project.refuses("pack", &[GIF, "someone changed"]);
        }
    }
    project.write(GIF, png(&solid(1)));
    project.refuses("pack", &[GIF, "someone changed"]);
    project.run("pack --force", 0);
    let whole = std::fs::read(project.path(GIF)).unwrap();
    for damaged in [&whole[..whole.len() / 2], &whole[..whole.len() - 1], b""] {
        project.write(GIF, damaged);
        assert_eq!(project.json("pack", 0)["written"], json!([GIF]));
    }
    assert_eq!(std::fs::read(project.path(GIF)).unwrap(), whole);

    project.spec(walk_spec(
        json!("gif"),
        json!({"frames": ["a_0", "a_1", "a_1", "a_1"], "durations": [100, 100, 100, 50]}),
    ));
    project.run("pack", 0);
    assert_eq!(read_gif(&project, GIF).0.len(), 4);
}

#[test]
fn clean_up_removes_only_the_gifs_that_nobody_changed() {
    let project = walking(json!("gif"));
    project.run("pack", 0);
    // An editor changes a colour, and keeps the comment.
    let mut edited = std::fs::read(project.path("sheet/red/walk.gif")).unwrap();
    edited[16] ^= 1;
    project.write("sheet/red/walk.gif", &edited);
    project.spec(json!({}));
    project.run("check", 1);
    let summary = project.run("pack", 0).stdout;
    assert!(summary.contains("left 1 old file") && summary.contains("sheet/red/walk.gif"), "{summary}");
    assert_eq!(std::fs::read(project.path("sheet/red/walk.gif")).unwrap(), edited);
    assert!(!project.path("sheet/base").exists() && !project.path("sheet/blue").exists());

    let project = walking(json!({"format": "gif", "path": "{sheet}.{variant}.gif"}));
    project.run("pack", 0);
    project.write("sheet.red.gif", &edited);
    project.spec(json!({}));
    project.run("pack", 0);
    assert_eq!(["red", "blue"].map(|team| project.path(&format!("sheet.{team}.gif")).exists()), [true, false]);
}

#[test]
fn a_gif_replaces_no_drawing_and_is_not_art() {
    let drawing = other_gif(&[(10, walker(0, 0x123456))], Repeat::Infinite);
    let project = walking(json!("gif"));
    project.write(GIF, &drawing);
    project.refuses("pack", &[GIF, "--force"]);
    project.run("pack --force", 0);

    let project = walking(json!({"format": "gif", "path": "source/{name}.gif", "variants": []}));
    let atlas = project.pack();
    assert_eq!(project.pack(), atlas);
    project.remove("sheet.json");
    assert_eq!(project.pack(), atlas);

    let project = walking(json!({"format": "gif", "path": "source/{name}.gif", "variants": []}));
    project.write("source/walk.gif", &drawing);
    project.refuses("pack --force", &["source/walk.gif"]);
}

#[test]
fn bad_options_and_animations_that_do_not_fit_are_refused() {
    for (export, word) in [
        (json!({"format": "gif", "scale": 0}), "scale"),
        (json!({"format": "gif", "scale": 16384}), "lower the export's `scale`"),
        (json!({"format": "gif", "background": "#ffffff80"}), "opaque"),
        (json!({"format": "gif", "background": "skyy"}), "skyy"),
        (json!({"format": "gif", "path": "{name}.png"}), "`.gif`"),
        (json!({"format": "gif", "path": "{name}.gif"}), "{variant}"),
        (json!({"format": "strips", "path": "../{name}.png"}), "inside `out`"),
    ] {
        walking(export).refuses("pack", &[word]);
    }
    for format in ["strips", "gif"] {
        let spec = json!({"frames": ["a"], "anims": {"../up": {"frames": "a"}}, "exports": [format]});
        Project::with_spec(spec).refuses("pack", &["rename the animation"]);
    }
    let project = playing(json!(null), &[noise(1, 16, 16)]);
    project.spec(walk_spec(json!("strips"), json!({"frames": vec!["a_0"; 1025]})));
    project.refuses("pack", &["`walk`", "16400x16"]);
    let project = playing(json!(null), &[solid(1)]);
    project.spec(walk_spec(json!("gif"), json!({"frames": "a_0", "durations": [655_400]})));
    project.refuses("pack", &["655 seconds"]);
}
