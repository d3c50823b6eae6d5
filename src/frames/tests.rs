//! The three stages together, on files in memory.

use std::path::Path;

use super::*;
use crate::codec::png::banded;
use crate::fs::MemoryFiles;
use crate::ids::FileId;
use crate::raster::{Image, Rgba, Size};
use crate::source::NoOutputs;
use crate::spec::Overrides;

/// Each pixel has a colour of its own.
pub fn drawing(w: u32, h: u32) -> Image {
    Image::from_fn(Size::new(w, h), |x, y| Rgba([x as u8, y as u8, 9, 255]))
}

/// The first sheet of the `bakesheet.json` among `files`.
pub fn spec_in(files: &MemoryFiles, report: &mut Report) -> Result<Spec, Stopped> {
    Ok(Spec::read(Path::new("bakesheet.json"), &Overrides::default(), files, report)?.remove(0))
}

/// The art of `spec`, or the codes of its errors. Each image is given by its path under `source`.
pub fn art_of(spec: &str, images: &[(&str, Image)]) -> Result<(Spec, SheetArt), Vec<String>> {
    art_with(&FrameCaches::default(), spec, images)
}

fn art_with(caches: &FrameCaches, spec: &str, images: &[(&str, Image)]) -> Result<(Spec, SheetArt), Vec<String>> {
    let mut files = MemoryFiles::default().with("bakesheet.json", spec);
    for (path, image) in images {
        files = files.with(format!("source/{path}"), banded::encode(image));
    }
    let mut report = Report::default();
    let progress = Progress::default();
    let mut build = || {
        let spec = spec_in(&files, &mut report)?;
        let sources = SourceIndex::scan(&spec, &NoOutputs, &files, &mut report)?.into();
        let (art, _) = SheetArt::build(&spec, sources, &files, caches, &progress, &mut report)?;
        Ok((spec, art))
    };
    build().map_err(|Stopped| report.iter().map(|found| found.code().to_owned()).collect())
}

fn names(art: &SheetArt) -> Vec<&str> {
    art.frames.iter().map(|frame| frame.name.as_str()).collect()
}

#[test]
fn a_glob_leaves_a_named_file_to_its_entry_and_usage_is_recorded() {
    let spec = r#"{"cell": 2, "frames": [{"files": "f*"}, "F2", "todo"]}"#;
    let images = ["f10.png", "f2.png", "f1.png", "stray.png"].map(|path| (path, drawing(2, 2)));
    let (_, art) = art_of(spec, &images).unwrap();
    assert_eq!(names(&art), ["f1", "f10", "F2", "todo"]);
    assert_eq!(art.usage.used().collect::<Vec<_>>(), [0, 1, 2].map(FileId::new));
    assert_eq!(art.usage[FileId::new(1)].found_as.as_deref(), Some("F2"));
    assert_eq!(art.status()[2].wanted, ["todo.png"]);
}

#[test]
fn a_copy_inherits_through_its_own_effects() {
    let spec = r#"{"layout": "tight", "frames": [
        {"name": "turned", "copy": "a", "rotate": 90},
        {"name": "a", "pivot": [0.25, 0], "team": true, "lints": {"seam": "deny"}}
    ], "anims": {"east": {"frames": "a"}, "west": {"copy": "east", "flip": "x"}}}"#;
    let (_, art) = art_of(spec, &[("a.png", drawing(4, 2))]).unwrap();
    let [turned, _, mirrored] = &art.frames[..] else { panic!("{:?}", names(&art)) };
    assert_eq!((turned.sprite.image.size(), turned.geometry.pivot), (Size::new(2, 4), Some([1.0, 0.25])));
    assert_eq!((mirrored.sprite.image.get(0, 0), mirrored.geometry.pivot), (Rgba([3, 0, 9, 255]), Some([0.75, 0.0])));
    assert_eq!([turned.team, mirrored.team], [Some(true); 2]);
    assert_eq!([turned.lints.len(), mirrored.lints.len()], [0, 1]);
}

#[test]
fn faults_of_all_three_stages_come_in_one_run() {
    let spec = r#"{"frames": [{"name": "a", "from": "gone.png"}, "small"], "anims": {"walk": {"frames": "nobody"}}}"#;
    let codes = art_of(spec, &[("small.png", drawing(2, 2))]).unwrap_err();
    assert_eq!(codes, ["missing-file", "unknown-frame", "wrong-size"]);
}

#[test]
fn a_replacing_file_gets_no_effects_though_its_pixels_were_painted_with_them_before() {
    let spec = r#"{"cell": 2, "frames": [{"name": "a", "from": "base.png", "flip": "x"}]}"#;
    let images = ["base.png", "a.png"].map(|path| (path, drawing(2, 2)));
    let caches = FrameCaches::persistent();
    let corner = |images| art_with(&caches, spec, images).unwrap().1.frames[0].sprite.image.get(0, 0);
    assert_eq!([corner(&images[..1]), corner(&images)], [Rgba([1, 0, 9, 255]), Rgba([0, 0, 9, 255])]);
}
