//! Describes another tool's atlas as one of ours, so that a diff can compare it.
//!
//! Our atlas has no rotated frames. So those lie on a further page, which is their own page turned upright.

use std::path::Path;

use indexmap::IndexMap;

use super::stored::StoredSheet;
use crate::atlas::{Atlas, AtlasFrame, AtlasPage};
use crate::codec::png::banded;
use crate::diagnostic::{Report, Stopped};
use crate::fs::Files;
use crate::import::{ImportedAtlas, ImportedFrame};
use crate::raster::{Rect, Size};
use crate::syntax::name;

impl StoredSheet<'_> {
    pub(super) fn open_imported(path: &Path, files: &dyn Files, report: &mut Report) -> Result<Self, Stopped> {
        let errors = report.error_count();
        let mut imported = ImportedAtlas::read(path, files, report)?;
        follow_renaming(&mut imported, path, files);
        imported.pages.retain(|page| !page.frames.is_empty());
        let mut atlas = Atlas { anims: imported.anims, ..Atlas::default() };
        let (mut encoded, mut pixels): (IndexMap<String, Vec<u8>>, _) = (IndexMap::new(), 0);
        for page in &imported.pages {
            let loaded = page.load(&mut pixels, files, report);
            let image = report.require(loaded)?;
            page.check_frames(&image, report);
            report.stop_if_errors_since(errors)?;
            let mut page_of_turn = [None; 4];
            for frame in page.frames.iter().filter(|frame| !imported.repeats.contains(&frame.name)) {
                let turn = frame.to_upright;
                let index = *page_of_turn[usize::from(turn.quarter_turns)].get_or_insert_with(|| {
                    let mut file = name::of_file(&page.image);
                    if encoded.contains_key(&file) {
                        file = format!("{file} ({})", encoded.len());
                    }
                    encoded.insert(file.clone(), banded::encode(&turn.apply(&image)));
                    atlas.pages.push(AtlasPage { image: file, size: turn.size(image.size()), ..AtlasPage::default() });
                    atlas.pages.len() - 1
                });
                // Two frames of one name are both compared.
                let (mut name, mut count) = (frame.name.clone(), 1);
                while atlas.frames.contains_key(&name) {
                    count += 1;
                    name = format!("{} ({count})", frame.name);
                }
                atlas.frames.insert(name, upright(frame, index, image.size()));
            }
        }
        let mut stored = Self::in_memory(atlas, path, encoded);
        let mut frames = imported.pages.iter().flat_map(|page| &page.frames);
        stored.has_turned_pages = frames.any(|frame| frame.to_upright.quarter_turns != 0);
        stored.imported_images =
            imported.pages.into_iter().map(|page| page.image).chain(imported.other_files).collect();
        Ok(stored)
    }
}

/// A copy kept as `old.xml` and `old.png` beside `game.xml` still says `game.png`, which by now is the new image.
fn follow_renaming(imported: &mut ImportedAtlas, path: &Path, files: &dyn Files) {
    let own = path.with_extension("png");
    if let [page] = imported.pages.as_mut_slice()
        && files.has(&own)
        && files.has(&page.image.with_extension(path.extension().unwrap_or_default()))
    {
        page.image = own;
    }
}

/// The frame on its page of the size `image`, after that page is turned so that the frame is upright.
fn upright(frame: &ImportedFrame, page: usize, image: Size) -> AtlasFrame {
    let (mut rect, mut image) = (frame.stored, image);
    for _ in 0..frame.to_upright.quarter_turns {
        rect = Size::new(rect.h, rect.w).at(image.h.saturating_sub(rect.bottom()), rect.x);
        image = Size::new(image.h, image.w);
    }
    // What reaches outside the whole frame is cut off.
    let size = frame.size.covering(Size::square(1));
    let cut = |start: u32, length: u32, offset: i32, whole: u32| {
        let (hidden, corner) = (offset.min(0).unsigned_abs(), offset.max(0).unsigned_abs());
        (start + hidden, length.saturating_sub(hidden).min(whole.saturating_sub(corner)), corner)
    };
    let (x, w, left) = cut(rect.x, rect.w, frame.offset[0], frame.size.w);
    let (y, h, top) = cut(rect.y, rect.h, frame.offset[1], frame.size.h);
    let (rect, whole): (Rect, Rect) = if w == 0 || h == 0 {
        (Size::default().at(0, 0), size.at(0, 0))
    } else {
        (Size::new(w, h).at(x, y), size.at(left, top))
    };
    AtlasFrame { page, rect, trim: (rect.size() != size).then_some(whole), geometry: frame.geometry.clone() }
}
