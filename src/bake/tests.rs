//! Encodes a page of two frames, with no disk.

use super::*;
use crate::codec::png::banded;
use crate::frames::tests::drawing;
use crate::fs::MemoryFiles;
use crate::progress::Progress;
use crate::raster::Rgba;

/// Two copies of a 2x2 drawing. The team `red` changes the top left pixel, but only in the first.
fn sheet(indexed: bool) -> ArrangedSheet {
    let frames = r#"["a", {"name": "b", "copy": "a", "team": false}]"#;
    let files = &MemoryFiles::default()
        .with("bakesheet.json", format!(r#"{{"cell": 2, "columns": 2, "indexed": {indexed}, "frames": {frames}}}"#))
        .with("palette.json", r#"{"neutral": ["000009"], "teams": {"red": ["ff0000"]}}"#)
        .with("source/a.png", banded::encode(&drawing(2, 2)));
    splice_check::sheet_of(files)
}

/// The result for the base image, and then for `red`.
fn each_image<T: Send>(sheet: &ArrangedSheet, work: impl Fn(&encoder::PageImage<'_>) -> T + Sync) -> Vec<T> {
    let encoder = PageEncoder { sheet, cache: &BandCache::default(), progress: &Progress::default() };
    encoder.each_image("", |image| Ok(work(image))).unwrap()
}

#[test]
fn a_page_decodes_to_its_frames_in_each_variant() {
    let base = Image::from_fn(Size::new(4, 2), |x, y| drawing(2, 2).get(x % 2, y));
    let mut red = base.clone();
    red.set(0, 0, Rgba::hex(0xff0000));
    for indexed in [false, true] {
        let files = each_image(&sheet(indexed), |image| image.encode(None).unwrap().to_vec());
        let found: Vec<_> = files.iter().map(|file| (png::decode(file).unwrap(), png::is_indexed(file))).collect();
        assert_eq!(found, [(base.clone(), indexed), (red.clone(), indexed)]);
    }
}

#[test]
fn an_old_file_with_the_same_pixels_is_kept_even_if_it_was_encoded_again() {
    let sheet = sheet(false);
    let base = each_image(&sheet, |image| image.encode(None).unwrap().to_vec()).remove(0);
    for old in [banded::encode_art(&png::decode(&base).unwrap()), base] {
        assert_eq!(each_image(&sheet, |image| image.is_held_by(&old)), [true, false]);
        assert_eq!(each_image(&sheet, |image| image.encode(Some(&old)).is_none()), [true, false]);
    }
}
