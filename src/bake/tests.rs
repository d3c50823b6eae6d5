//! Encodes a page of two frames, with no disk.

use super::*;
use crate::codec::png::banded;
use crate::fingerprint::Fingerprint;
use crate::frames::tests::drawing;
use crate::fs::MemoryFiles;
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

#[test]
fn a_page_decodes_to_its_frames_and_has_their_fingerprint_in_each_variant() {
    let base = Image::from_fn(Size::new(4, 2), |x, y| drawing(2, 2).get(x % 2, y));
    let mut red = base.clone();
    red.set(0, 0, Rgba::hex(0xff0000));
    for indexed in [false, true] {
        let sheet = sheet(indexed);
        let images = sheet.page_images().unwrap();
        assert_eq!([images[0].fingerprint, images[1].fingerprint], [&base, &red].map(Fingerprint::of_image));
        let files: Vec<_> = images.iter().map(|image| image.to_vec(&BandCache::default())).collect();
        let found: Vec<_> = files.iter().map(|file| (png::decode(file).unwrap(), png::is_indexed(file))).collect();
        assert_eq!(found, [(base.clone(), indexed), (red.clone(), indexed)]);
    }
}
