//! JSON atlases: ours, and TexturePacker's hash, array and multi-page forms, which Aseprite also writes.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{
    ImportedAtlas, ImportedFrame, PREMULTIPLIED_KEYS, Rounding, images, is_true, not_an_atlas, read_text, repeated_keys,
};
use crate::atlas::Atlas;
use crate::atlas::read::read_size;
use crate::diagnostic::{Code, Diagnostic, Report, SourceText, Span, Stopped, words};
use crate::raster::{Orientation, Size};
use crate::syntax::{Node, Value};

pub(super) fn read(first: &Arc<SourceText>, imported: &mut ImportedAtlas, report: &mut Report) -> Result<(), Stopped> {
    let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    // Each page of a linked atlas lists all the others.
    let mut seen = FxHashSet::from_iter([identity(&first.path)]);
    let mut waiting = VecDeque::from(read_file(first, imported, report)?);
    while let Some(path) = waiting.pop_front() {
        if seen.insert(identity(&path))
            && let Some(source) = read_text(&path, report)
        {
            imported.other_files.push(path);
            waiting.extend(read_file(&source, imported, report)?);
        }
    }
    Ok(())
}

/// Returns the files that this one links to.
fn read_file(
    source: &Arc<SourceText>,
    imported: &mut ImportedAtlas,
    report: &mut Report,
) -> Result<Vec<PathBuf>, Stopped> {
    let (root, path) = (repeated_keys::parse(source, report)?, source.path.as_path());
    match (root.get("textures"), root.get("frames")) {
        (_, Some(frames)) if is_ours(frames) => read_ours(&root, frames, path, imported, report)?,
        (_, Some(frames)) => read_page(frames, given(&root, "meta").unwrap_or(&root), &root, path, imported, report)?,
        (Some(pages), None) => {
            for page in report.require(pages.list())? {
                read_page(report.require(page.require("frames"))?, page, &root, path, imported, report)?;
            }
        }
        (None, None) => return Err(report.stop(not_an_atlas(path))),
    }
    let links = root.get("meta").and_then(|meta| given(meta, "related_multi_packs")).map_or(&[][..], Node::one_or_many);
    Ok(links.iter().filter_map(|link| report.take(link.text())).map(|link| images::find(path, link)).collect())
}

fn is_ours(frames: &Node) -> bool {
    frames.members().is_ok_and(|frames| frames.iter().any(|frame| frame.1.get("x").is_some()))
}

fn read_ours(
    root: &Node,
    frames: &Node,
    path: &Path,
    imported: &mut ImportedAtlas,
    report: &mut Report,
) -> Result<(), Stopped> {
    let atlas = report.require(Atlas::from_json(root, path))?;
    let (first, is_premultiplied) = (imported.pages.len(), root.get("meta").is_some_and(says_premultiplied));
    for page in &atlas.pages {
        imported.add_page(path, Some(&page.image), Some(page.size).filter(|size| size.area() > 0), is_premultiplied);
        imported.other_files.extend(page.variants.values().map(|file| path.with_file_name(file)));
    }
    for ((name, region), (span, _)) in atlas.frames.into_iter().zip(report.require(frames.members())?) {
        let whole = region.whole();
        let (offset, size) = ([whole.x.cast_signed(), whole.y.cast_signed()], whole.size());
        let piece = ImportedFrame {
            name,
            span: span.clone(),
            stored: region.rect,
            righting: Orientation::turned(0),
            offset,
            size,
            is_rounded: false,
        };
        imported.add(first + region.page, Ok(piece), report)?;
    }
    Ok(())
}

/// `about` holds the page's `image` and `size`.
fn read_page(
    frames: &Node,
    about: &Node,
    root: &Node,
    path: &Path,
    imported: &mut ImportedAtlas,
    report: &mut Report,
) -> Result<(), Stopped> {
    let image = report.require(given(about, "image").map(Node::text).transpose())?;
    let size = about.get("size").and_then(|size| read_size(size).ok());
    let is_premultiplied = says_premultiplied(about) || root.get("meta").is_some_and(says_premultiplied);
    let sheet = imported.add_page(path, image, size, is_premultiplied);
    let app = root.get("meta").and_then(|meta| meta.get("app")?.as_text()).map(str::to_ascii_lowercase);

    let mut add = |name: &str, span: &Span, node: &Node, report: &mut Report| {
        if given(node, "frame").is_none() {
            let message = format!("{} has no `frame`, so it is left out", words::quoted(name));
            let warning = Diagnostic::warning(Code::MissingKey, message);
            report.push(warning.at(span).for_frame(name).with_help("if it is a frame, export the atlas again"));
            return Ok(());
        }
        let is_aseprite = match &app {
            Some(app) => app.contains("aseprite") || app.contains("libresprite"),
            None => node.get("duration").is_some(),
        };
        imported.add(sheet, read_piece(name, span, node, is_aseprite).map_err(|error| error.for_frame(name)), report)
    };
    if let Ok(by_name) = frames.members() {
        return by_name.iter().try_for_each(|(span, frame)| add(&frame.key, span, frame, report));
    }
    for (index, frame) in report.require(frames.list())?.iter().enumerate() {
        let Some(name) = given(frame, "filename").or_else(|| given(frame, "name")) else {
            // PixiJS calls such a frame by its position.
            add(&index.to_string(), &frame.span, frame, report)?;
            continue;
        };
        if let Value::Number(number) = name.value {
            add(&number.to_string(), &name.span, frame, report)?;
        } else if let Some(text) = report.take(name.text()) {
            add(text, &name.span, frame, report)?;
        }
    }
    Ok(())
}

fn read_piece(name: &str, span: &Span, node: &Node, is_aseprite: bool) -> Result<ImportedFrame, Diagnostic> {
    let rounding = &mut Rounding::default();
    let frame = node.require("frame")?;
    // `w` and `h` are those of the upright patch.
    let [w, h] = read_pair(frame, ["w", "h"], rounding)?;
    let [x, y]: [u32; 2] = read_pair(frame, ["x", "y"], rounding)?;
    let art = given(node, "spriteSourceSize");
    let padding = art.filter(|_| is_aseprite).and_then(|art| inner_padding(Size::new(w, h), art)).unwrap_or(0);
    let patch = Size::new(w - 2 * padding, h - 2 * padding);

    let is_turned = read_flag(node, "rotated")? == Some(true);
    let righting = if is_turned { Orientation::turned(3) } else { Orientation::turned(0) };
    let stored = righting.size(patch).at(x + padding, y + padding);
    let may_be_trimmed = read_flag(node, "trimmed")? != Some(false) || patch.area() == 0;
    let (offset, size) = match given(node, "sourceSize").filter(|_| may_be_trimmed) {
        Some(whole) => {
            let offset = art.map_or(Ok([0, 0]), |art| read_pair(art, ["x", "y"], rounding))?;
            let [w, h] = read_pair(whole, ["w", "h"], rounding)?;
            (offset, Size::new(w, h))
        }
        None => ([0, 0], patch),
    };
    let is_rounded = rounding.was_needed;
    Ok(ImportedFrame { name: name.to_owned(), span: span.clone(), stored, righting, offset, size, is_rounded })
}

/// Aseprite counts its inner padding in `frame`, but not in `spriteSourceSize`, and states it nowhere.
fn inner_padding(frame: Size, art: &Node) -> Option<u32> {
    let art = read_size(art).ok()?;
    let (across, down) = (frame.w.checked_sub(art.w)?, frame.h.checked_sub(art.h)?);
    (across == down && across.is_multiple_of(2)).then_some(across / 2)
}

fn says_premultiplied(about: &Node) -> bool {
    PREMULTIPLIED_KEYS.iter().any(|key| read_flag(about, key) == Ok(Some(true)))
}

// Engines read these files in JavaScript, where `null` is as good as no key, `"8"` as 8, and 1 as `true`.

fn given<'a>(node: &'a Node, key: &str) -> Option<&'a Node> {
    node.get(key).filter(|value| !matches!(value.value, Value::Null))
}

fn read_flag(node: &Node, key: &str) -> Result<Option<bool>, Diagnostic> {
    let Some(flag) = given(node, key) else { return Ok(None) };
    match &flag.value {
        Value::Number(number) => Ok(Some(*number != 0.0)),
        Value::Text(text) if is_true(text) => Ok(Some(true)),
        Value::Text(text) if text == "0" || text.eq_ignore_ascii_case("false") => Ok(Some(false)),
        _ => flag.boolean().map(Some),
    }
}

fn read_pair<T: TryFrom<i32>>(node: &Node, keys: [&str; 2], rounding: &mut Rounding) -> Result<[T; 2], Diagnostic> {
    let mut read = |key: &str| {
        let node = node.require(key)?;
        let pixels = match &node.value {
            Value::Number(number) => rounding.pixels(*number),
            Value::Text(text) => rounding.parse(text),
            _ => None,
        };
        pixels.ok_or_else(|| node.must_be("a number of pixels within an image"))
    };
    Ok([read(keys[0])?, read(keys[1])?])
}
