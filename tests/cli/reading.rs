//! Every kind of PNG, and names as people type them.

use image::Rgba;
use png::{BitDepth, ColorType};
use serde_json::json;

use crate::support::{Project, items, keys, noise, png};

/// A PNG of one pixel.
fn dot(kind: ColorType, depth: BitDepth, samples: &[u8], transparency: Option<&[u8]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(kind);
    encoder.set_depth(depth);
    encoder.set_source_gamma(png::ScaledFloat::new(0.3));
    if kind == ColorType::Indexed {
        encoder.set_palette(vec![1, 2, 3, 4, 5, 6]);
    }
    if let Some(chunk) = transparency {
        encoder.set_trns(chunk.to_vec());
    }
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

#[test]
fn every_kind_of_png_gives_its_stored_values() {
    let kinds = [
        (dot(ColorType::Grayscale, BitDepth::Two, &[0b0100_0000], None), [85, 85, 85, 255]),
        (dot(ColorType::Grayscale, BitDepth::Sixteen, &[0x01, 0xff], None), [2, 2, 2, 255]),
        (dot(ColorType::GrayscaleAlpha, BitDepth::Eight, &[106, 7], None), [106, 106, 106, 7]),
        (dot(ColorType::Indexed, BitDepth::One, &[0x80], Some(&[255, 9])), [4, 5, 6, 9]),
        (dot(ColorType::Indexed, BitDepth::Four, &[0x1f], Some(&[255, 9, 9])), [4, 5, 6, 9]),
        (dot(ColorType::Indexed, BitDepth::Eight, &[2], Some(&[255, 255, 0])), [0; 4]),
        (dot(ColorType::Rgb, BitDepth::Eight, &[1, 2, 3], Some(&[0, 1, 0, 2, 0, 3])), [0; 4]),
        (dot(ColorType::Rgba, BitDepth::Eight, &[9, 9, 9, 0], None), [0; 4]),
        (dot(ColorType::Rgba, BitDepth::Sixteen, &[0, 128, 0, 129, 255, 0, 255, 255], None), [0, 1, 254, 255]),
    ];
    let project = Project::with_spec(json!({"cell": 1}));
    for (index, (file, _)) in kinds.iter().enumerate() {
        project.write(&format!("source/{index}.png"), file);
    }
    project.pack();
    for (index, (_, expected)) in kinds.iter().enumerate() {
        assert_eq!(project.frame(&index.to_string(), None)[(0, 0)], Rgba(*expected), "kind {index}");
    }
}

#[test]
fn a_png_cut_or_changed_anywhere_in_its_pixels_is_an_error() {
    let good = png(&noise(1, 2, 2));
    let project = Project::with_spec(json!({"cell": 2}));
    // The file ends with the checksum of its pixels' chunk, and an end mark of 12 bytes.
    let (end_mark, checksum) = (good.len() - 12, good.len() - 16);
    for at in 0..checksum {
        project.write(&format!("source/cut{at}.png"), &good[..at]);
    }
    for at in 0..end_mark {
        let mut changed = good.clone();
        changed[at] ^= 0x10;
        project.write(&format!("source/changed{at}.png"), changed);
    }
    let answer = project.json("pack", 2);
    let errors = items(&answer["diagnostics"]).iter().filter(|found| found["level"] == "error");
    assert_eq!(errors.map(|found| &found["code"]).collect::<Vec<_>>(), vec!["bad-image"; checksum + end_mark]);
}

#[test]
fn files_are_found_despite_dots_spaces_case_and_accents() {
    let files = ["a.b.png", "two words.PNG", "Nest.png", "sub/x.png", "e\u{301}pe\u{301}e.png", "{odd}.png"];
    let project =
        Project::with_spec(json!({"frames": ["a.b", "two words", "nest", "sub/x", "épée", {"files": "*.png"}]}));
    for (file, seed) in files.iter().zip(0..) {
        project.art(file, &noise(seed, 16, 16));
    }
    project.write_each(&["source/.DS_Store", "source/._a.b.png", "source/.cache/b.png", "source/Thumbs.db"], "junk");
    assert_eq!(project.codes("pack", 0), ["name-case"]);
    let atlas = project.atlas();
    assert_eq!(keys(&atlas["frames"]), ["a.b", "two words", "nest", "sub/x", "épée", "{odd}"]);
    for (name, seed) in keys(&atlas["frames"]).iter().zip(0..) {
        assert_eq!(project.frame(name, None), noise(seed, 16, 16));
    }
}

#[test]
fn the_default_folder_and_palette_are_found_in_any_case() {
    let project = Project::with_spec(json!({"frames": ["a"]}));
    project.write("Source/a.png", png(&noise(1, 16, 16)));
    project.write("Palette.JSON", r##"{"teams": {"red": "#f00"}}"##);
    assert_eq!(project.codes("pack", 0), ["name-case"; 2]);
    assert_eq!(project.frame("a", Some("red")), noise(1, 16, 16));
    if cfg!(target_os = "linux") {
        project.write("Palette.JSON", r#"{"another": "tool"}"#);
        assert_eq!(project.codes("pack", 0), ["name-case"]);
        project.write("SOURCE/a.png", png(&noise(2, 16, 16)));
        project.refuses("pack", &["SOURCE and Source"]);
        project.art("a.png", &noise(3, 16, 16));
        project.pack();
        assert_eq!(project.frame("a", None), noise(3, 16, 16));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn files_that_differ_only_in_case_are_refused() {
    let project = Project::with_spec(json!({}));
    project.art("Hero.png", &noise(1, 16, 16));
    project.art("HERO.png", &noise(2, 16, 16));
    project.refuses("pack", &["HERO.png", "Hero", "case"]);
    project.spec(json!({"frames": ["hero"]}));
    project.refuses("pack", &["HERO.png", "Hero.png"]);
    project.spec(json!({"frames": ["Hero"]}));
    assert_eq!(project.codes("pack", 0), ["unused-source"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_broken_ones_are_errors() {
    let project = Project::with_spec(json!({"frames": ["a", "b"]}));
    project.art("a.png", &noise(1, 16, 16));
    std::os::unix::fs::symlink("../elsewhere.png", project.path("source/b.png")).unwrap();
    project.refuses("pack", &["source/b.png", "leads nowhere"]);
    project.write("elsewhere.png", png(&noise(2, 16, 16)));
    project.pack();
    assert_eq!(project.frame("b", None), noise(2, 16, 16));
    project.refuses("pack --name elsewhere", &["elsewhere.png", "input"]);
}
