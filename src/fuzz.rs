//! What the targets in `fuzz/` do with their bytes. A panic is a finding.

use std::path::Path;

use crate::atlas::{Atlas, AtlasRecord};
use crate::bake::splice_check;
use crate::codec::decoded::SparseFrames;
use crate::codec::file::{Decoded, FileKind, file_kind};
use crate::codec::layered::Document;
use crate::codec::png::banded::{Band, PngFormat};
use crate::diagnostic::{Diagnostic, Report, SourceText, Span};
use crate::fs::MemoryFiles;
use crate::ids::ItemId;
use crate::import::{ImportedAtlas, art_files};
use crate::layout::{self, ItemSet, LayoutItem, LayoutRequest, Lock};
use crate::limits;
use crate::palette::{self, Palette};
use crate::project::ProjectSheet;
use crate::raster::{Image, Rgba, Size};
use crate::spec::{Overrides, Spec};
use crate::syntax::{JsonNode, NameBudget, NamePatternReader, UNBOUND, Value, Vars, json, text};
use crate::watch::server::request;

/// Larger pictures are allowed, but are slow and reach no other code.
const MOST_PIXELS: u64 = 1 << 16;

/// A `bakesheet.json`.
pub fn spec(bytes: &[u8]) {
    reporting(|report| spec_of(bytes, report));
}

fn spec_of(bytes: &[u8], report: &mut Report) -> Option<Spec> {
    let files = MemoryFiles::default().with("bakesheet.json", bytes);
    let spec =
        Spec::read(Path::new("bakesheet.json"), &Overrides::default(), &files, report).ok()?.into_iter().next()?;
    ProjectSheet::new(spec, &files, report).ok().map(|sheet| sheet.spec)
}

/// A pattern on the first line, and names to match with it on the others.
pub fn pattern(bytes: &[u8]) {
    const VARS: &[u8] = br#"{"side": ["l", "r"], "n": "{0..2}", "unit": {"ant": {"w": 1, "file": "a\\b"}, "bee": {}}}"#;
    let Ok(text) = str::from_utf8(bytes) else { return };
    let (pattern, names) = text.split_once('\n').unwrap_or((text, ""));
    let span = Span::new(&SourceText::new(Path::new("pattern"), text.to_owned()), 0..pattern.len());
    let node = JsonNode { value: Value::Text(pattern.to_owned()), span, key: "frames".into() };
    reporting(|report| {
        let mut budget = NameBudget::default();
        let vars = Vars::read(json_of(VARS, report).as_ref(), &mut budget, report);
        assert_eq!(report.error_count(), 0);
        // With little left to spend, the limit is soon reached.
        budget.spend(limits::REFERENCES - 500, &node.span).unwrap();
        let reader = &mut NamePatternReader { vars: &vars, budget: &mut budget };
        let (patterns, _) = report.take(reader.key(&node, UNBOUND))?;
        for (pattern, bound) in patterns.iter().take(4) {
            assert!(pattern.exact().is_none_or(|name| pattern.matches(name)));
            for (name, captures) in names.lines().filter_map(|name| Some((name, pattern.captures(name)?))) {
                assert!(pattern.bind(&captures).matches(name), "{pattern} loses {name} once it is bound");
            }
            report.take(reader.path(&node, bound));
        }
        report.take(reader.names(&node, UNBOUND));
        report.take(reader.bindings(&node));
        let globs = report.take(reader.globs(&node, UNBOUND))?;
        for name in names.lines() {
            assert!(globs.matching(name).is_empty() || globs.covers(name));
        }
        Some(())
    });
}

/// A `palette.json`, or a list of colours in any format.
pub fn palette(bytes: &[u8]) {
    let files = MemoryFiles::default().with("palette.json", bytes);
    reporting(|report| Palette::read(Path::new("palette.json"), &files, report).ok());
    if FileKind::Png.measure(bytes).is_ok_and(|(size, _)| size.area() > MOST_PIXELS) {
        return;
    }
    for path in ["colors.hex", "colors.txt", "colors.act", "colors.pal"].map(Path::new) {
        let colors = reporting(|report| report.take(palette::files::parse(path, bytes, &mut Vec::new())));
        let colors = colors.map(|file| file.colors);
        assert!(colors.is_none_or(|colors| !colors.is_empty() && colors.iter().all(|&color| color == color.opaque())));
        let table = reporting(|report| report.take(palette::files::parse_table(path, bytes, &mut Vec::new())));
        assert!(table.is_none_or(|entries| entries.iter().any(|entry| entry.is_visible())));
    }
}

/// A lock, and the layout that follows from it.
pub fn lock(bytes: &[u8]) {
    let parse = |text: String| Lock::parse(&SourceText::new(Path::new("bakesheet.lock"), text));
    reporting(|report| {
        let lock = report.take(parse(text::decode(bytes).ok()?))?;
        assert_eq!(parse(lock.to_string()).unwrap(), lock);

        let settings = spec_of(br#"{"layout": "stable"}"#, report).unwrap().settings;
        let items = [("a", 16, 16), ("b", 16, 16), ("c", 32, 32), ("d", 48, 16), ("e", 5, 40)];
        let request = LayoutRequest {
            items: items.map(|(name, w, h)| LayoutItem { name, size: Size::new(w, h) }).into(),
            anims: vec![ItemSet { name: "walk", items: [0, 1].map(ItemId::new).into() }],
            autotiles: vec![ItemSet { name: "wall", items: [1, 3].map(ItemId::new).into() }],
            cell: Size::square(16),
            settings: &settings,
        };
        let layout = report.take(layout::arrange(&request, Some(&lock)))?;
        for (index, place) in layout.places.iter().enumerate() {
            assert!(place.rect.is_inside(layout.pages[place.page]));
            for other in layout.places[..index].iter().filter(|other| other.page == place.page) {
                let (a, b) = (place.rect, other.rect);
                assert!(a.right() <= b.x || b.right() <= a.x || a.bottom() <= b.y || b.bottom() <= a.y);
            }
        }
        let next = parse(layout.lock.unwrap().to_string()).unwrap();
        assert_eq!(layout::arrange(&request, Some(&next)).unwrap().places, layout.places);
        Some(())
    });
}

/// An atlas: ours, or another tool's.
pub fn atlas(bytes: &[u8]) {
    AtlasRecord::salvage(bytes);
    let path = Path::new("sheet.json");
    let page = Image::new(Size::square(64));
    if let Some(atlas) = reporting(|report| Atlas::read(path, bytes, report).ok()) {
        for frame in atlas.frames.values().filter(|frame| frame.whole().size().area() <= MOST_PIXELS) {
            assert_eq!(frame.cut_from(&page).size(), frame.whole().size());
        }
    }
    reporting(|report| {
        let files = MemoryFiles::default().with("sheet.txt", bytes);
        let imported = ImportedAtlas::read(Path::new("sheet.txt"), &files, report).ok()?;
        let pages = vec![page.clone(); imported.pages.len()];
        for file in art_files::name_files(&imported, report) {
            if file.frame.whole().size().area() <= MOST_PIXELS && file.frame.rect.is_inside(page.size()) {
                file.cut_from(&pages);
            }
        }
        Some(())
    });
}

/// An Aseprite file.
pub fn aseprite(bytes: &[u8]) {
    decode(FileKind::Aseprite, bytes);
}

/// A Pixelorama file.
pub fn pixelorama(bytes: &[u8]) {
    decode_as("a.pxo", bytes);
}

/// A Piskel file.
pub fn piskel(bytes: &[u8]) {
    decode_as("a.piskel", bytes);
}

/// A Pyxel Edit file.
pub fn pyxel(bytes: &[u8]) {
    decode_as("a.pyxel", bytes);
}

/// A Krita file.
pub fn krita(bytes: &[u8]) {
    decode_as("a.kra", bytes);
}

/// A GIMP file.
pub fn gimp(bytes: &[u8]) {
    decode_as("a.xcf", bytes);
}

/// A Photoshop file.
pub fn photoshop(bytes: &[u8]) {
    decode_as("a.psd", bytes);
}

/// An OpenRaster file.
pub fn openraster(bytes: &[u8]) {
    decode_as("a.ora", bytes);
}

fn decode_as(file: &str, bytes: &[u8]) {
    decode(file_kind(Path::new(file)).unwrap(), bytes);
}

/// A PNG, GIF or WebP, still or animated.
pub fn image(bytes: &[u8]) {
    for kind in [FileKind::Png, FileKind::Gif, FileKind::WebP] {
        decode(kind, bytes);
    }
}

fn decode(kind: FileKind, bytes: &[u8]) {
    let Ok((size, count)) = kind.measure(bytes) else { return };
    if size.area() * count as u64 > MOST_PIXELS {
        return;
    }
    let decoded = kind.decode(bytes).and_then(|decoded| match decoded {
        Decoded::Flat(decoded) => Ok(decoded),
        Decoded::Layered(document) => {
            check_user_data(&document, count);
            // Only a merge of the visible layers may use the flattened picture.
            let all = document.render(&vec![true; document.layers.len()]);
            document.render_visible().or(all)
        }
    });
    let Ok(SparseFrames { frames, metadata }) = decoded else { return };
    assert!(count > 0 && frames.len() == count && frames.iter().all(|frame| frame.size() == size));
    assert!([0, count].contains(&metadata.durations.len()) && !metadata.durations.contains(&0));
    assert!(metadata.tags.iter().all(|tag| !tag.steps.is_empty() && tag.steps.iter().all(|&step| step < count)));
    assert!(metadata.slices.iter().all(|slice| slice.keys.is_sorted_by_key(|&(first, ..)| first)));
}

/// Each cel's text is found under its frame, once, and is on a layer that exists.
fn check_user_data(document: &Document, frames: usize) {
    let cels = &document.texts.of_cels;
    assert!((0..frames).flat_map(|frame| document.texts.in_frame(frame)).eq(cels));
    assert!(cels.is_sorted_by(|a, b| (a.frame, a.layer) < (b.frame, b.layer)));
    assert!(cels.iter().all(|cel| cel.layer < document.layers.len()));
}

/// A width, and then runs of pixels, for our own compressor. zlib must get the same bytes back.
pub fn deflate(bytes: &[u8]) {
    let Some((&width, runs)) = bytes.split_first_chunk() else { return };
    let size = Size::new(1 + u32::from(u16::from_le_bytes(width)) % limits::IMAGE_SIDE, 1);
    let runs = runs.as_chunks().0.iter().map(|&[count, r, g, b, a]| (count.saturating_sub(127), Rgba([r, g, b, a])));
    let pixels = runs.flat_map(|(more, color)| std::iter::repeat_n(color, 1 + usize::from(more)));
    let mut pixels = pixels.take(MOST_PIXELS as usize);
    let (format, rows) = (PngFormat::rgba(size), 1 + pixels.clone().count() / size.w as usize);
    let scanlines = format.scanlines(rows, |rows| {
        for (to, from) in rows.into_iter().flatten().zip(&mut pixels) {
            *to = from;
        }
    });
    assert!(Band::by_pixel(&scanlines, scanlines.len() / rows, rows % 2 == 0).holds(&scanlines));
}

/// The choices that make a small project. Its teams are spliced, and compared with a plain swap.
pub fn splice(bytes: &[u8]) {
    splice_check::check(bytes);
}

/// The head of a request to the preview server.
pub fn http(bytes: &[u8]) {
    match request::parse(bytes, true) {
        Ok(None) => assert!(bytes.len() < request::MOST_BYTES),
        Ok(Some(found)) => {
            assert!(found.path.starts_with('/') && !found.path.contains(['?', '\r', '\n']));
            let text = String::from_utf8_lossy(bytes).to_ascii_lowercase();
            assert!(["127.0.0.1", "localhost", "[::1]"].iter().any(|own| text.contains(own)));
            // The answer must not depend on how the bytes were cut into packets.
            let early = request::parse(&bytes[..bytes.len() / 2], true).unwrap();
            assert!(early.is_none_or(|early| early == found));
        }
        Err(_) => {}
    }
}

/// Also finds the line of each diagnostic, as showing it would.
fn reporting<T>(read: impl FnOnce(&mut Report) -> Option<T>) -> Option<T> {
    let mut report = Report::default();
    let result = read(&mut report);
    for span in report.iter().filter_map(Diagnostic::span) {
        span.position();
        span.first_line();
    }
    result
}

fn json_of(bytes: &[u8], report: &mut Report) -> Option<JsonNode> {
    json::parse(&json::decode(Path::new("input.json"), bytes).ok()?, report).ok()
}
