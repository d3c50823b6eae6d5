//! JSON atlases: ours, and TexturePacker's hash, array and multi-page forms, which Aseprite also writes.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Catalog, Piece, not_an_atlas};
use crate::atlas::Atlas;
use crate::atlas::read::read_size;
use crate::diagnostic::{Diagnostic, Report, SourceText, Span, Stopped};
use crate::limits::IMAGE_SIDE;
use crate::pixels::{Orientation, Size};
use crate::syntax::{Node, Value, json, text};

pub(super) fn read(first: &Arc<SourceText>, catalog: &mut Catalog, report: &mut Report) -> Result<(), Stopped> {
    let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    // Each page of a linked atlas lists all the others.
    let mut seen = FxHashSet::from_iter([identity(&first.path)]);
    let mut waiting = VecDeque::from(read_file(first, catalog, report)?);
    while let Some(path) = waiting.pop_front() {
        if seen.insert(identity(&path))
            && let Some(source) = report.take(text::read(&path))
        {
            catalog.other_files.push(path);
            waiting.extend(read_file(&source, catalog, report)?);
        }
    }
    Ok(())
}

/// Returns the files that this one links to.
fn read_file(source: &Arc<SourceText>, catalog: &mut Catalog, report: &mut Report) -> Result<Vec<PathBuf>, Stopped> {
    let (root, path) = (json::parse(source, report)?, source.path.as_path());
    match (root.get("textures"), root.get("frames")) {
        (_, Some(frames)) if is_ours(frames) => read_ours(&root, frames, path, catalog, report)?,
        (_, Some(frames)) => read_page(frames, root.get("meta").unwrap_or(&root), path, catalog, report)?,
        (Some(pages), None) => {
            for page in report.require(pages.list())? {
                read_page(report.require(page.require("frames"))?, page, path, catalog, report)?;
            }
        }
        (None, None) => return Err(report.stop(not_an_atlas(path))),
    }
    let links = root.get("meta").and_then(|meta| meta.get("related_multi_packs")).map_or(&[][..], Node::one_or_many);
    Ok(links.iter().filter_map(|link| report.take(link.text())).map(|link| super::find(path, link)).collect())
}

fn is_ours(frames: &Node) -> bool {
    frames.members().is_ok_and(|frames| frames.iter().any(|frame| frame.1.get("x").is_some()))
}

fn read_ours(
    root: &Node,
    frames: &Node,
    path: &Path,
    catalog: &mut Catalog,
    report: &mut Report,
) -> Result<(), Stopped> {
    let atlas = report.require(Atlas::from_json(root, path))?;
    let first = catalog.sheets.len();
    for page in &atlas.pages {
        catalog.add_sheet(path, Some(&page.image), Some(page.size).filter(|size| size.area() > 0));
        catalog.other_files.extend(page.variants.values().map(|file| path.with_file_name(file)));
    }
    for ((name, region), (span, _)) in atlas.frames.into_iter().zip(report.require(frames.members())?) {
        let whole = region.whole();
        let (offset, size) = ([whole.x.cast_signed(), whole.y.cast_signed()], whole.size());
        let piece =
            Piece { name, span: span.clone(), stored: region.rect, righting: Orientation::turned(0), offset, size };
        catalog.add(first + region.page, Ok(piece), report)?;
    }
    Ok(())
}

/// `about` holds the page's `image` and `size`.
fn read_page(
    frames: &Node,
    about: &Node,
    path: &Path,
    catalog: &mut Catalog,
    report: &mut Report,
) -> Result<(), Stopped> {
    let image = about.get("image").filter(|image| !matches!(image.value, Value::Null));
    let image = report.require(image.map(Node::text).transpose())?;
    let sheet = catalog.add_sheet(path, image, about.get("size").and_then(|size| read_size(size).ok()));
    if let Ok(by_name) = frames.members() {
        return by_name
            .iter()
            .try_for_each(|(span, frame)| catalog.add(sheet, read_piece(&frame.key, span, frame), report));
    }
    report.require(frames.list())?.iter().try_for_each(|frame| {
        let piece = frame.require("filename").and_then(|name| match name.value {
            Value::Number(number) => read_piece(&number.to_string(), &name.span, frame),
            _ => read_piece(name.text()?, &name.span, frame),
        });
        catalog.add(sheet, piece, report)
    })
}

fn read_piece(name: &str, span: &Span, node: &Node) -> Result<Piece, Diagnostic> {
    let length = |node: &Node, key: &str| node.require(key)?.whole(0..=IMAGE_SIDE);
    let size_of = |node: &Node| Ok::<_, Diagnostic>(Size::new(length(node, "w")?, length(node, "h")?));
    let flag = |key: &str| node.get(key).map(Node::boolean).transpose();
    let read = || {
        let frame = node.require("frame")?;
        // `w` and `h` are those of the upright patch.
        let patch = size_of(frame)?;
        let righting = if flag("rotated")? == Some(true) { Orientation::turned(3) } else { Orientation::turned(0) };
        let stored = righting.size(patch).at(length(frame, "x")?, length(frame, "y")?);
        let may_be_trimmed = flag("trimmed")? != Some(false) || patch.area() == 0;
        let (offset, size) = match node.get("sourceSize").filter(|_| may_be_trimmed) {
            Some(whole) => (node.get("spriteSourceSize").map_or(Ok([0, 0]), read_offset)?, size_of(whole)?),
            None => ([0, 0], patch),
        };
        Ok(Piece { name: name.to_owned(), span: span.clone(), stored, righting, offset, size })
    };
    read().map_err(|error: Diagnostic| error.for_frame(name))
}

fn read_offset(node: &Node) -> Result<[i32; 2], Diagnostic> {
    let axis = |key: &str| {
        let node = node.require(key)?;
        let number = node.number(-f64::from(IMAGE_SIDE)..=f64::from(IMAGE_SIDE))?;
        if number.fract() == 0.0 { Ok(number as i32) } else { Err(node.must_be("a whole number")) }
    };
    Ok([axis("x")?, axis("y")?])
}
