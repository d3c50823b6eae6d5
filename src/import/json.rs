//! JSON atlases: ours, Adobe Animate's spritemaps, and TexturePacker's hash, array and multi-page forms.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::entry::{Entry, FoundFrame};
use super::json_values::{entries, given, read_flag, read_pair};
use super::{
    AtlasFormat, Importer, PREMULTIPLIED_KEYS, Rounding, aseprite, images, json_extras, json_plain, not_an_atlas,
    read_text, upright_from_clockwise,
};
use crate::atlas::Atlas;
use crate::atlas::read::read_size;
use crate::diagnostic::{Code, Diagnostic, Report, SourceText, Span, Stopped, words};
use crate::raster::Size;
use crate::syntax::json::{self, RepeatedKey};
use crate::syntax::{JsonNode, Value};

pub(super) fn read(first: &Arc<SourceText>, importer: &mut Importer<'_>) -> Result<(), Stopped> {
    let files = importer.files;
    let identity = |path: &Path| if images::exists(path, files) { files.real_path(path) } else { path.to_owned() };
    // Each page of a linked atlas lists all the others.
    let mut seen = FxHashSet::from_iter([identity(&first.path)]);
    let mut waiting = VecDeque::from(read_file(first, importer)?);
    while let Some(path) = waiting.pop_front() {
        if seen.insert(identity(&path))
            && let Some(source) = read_text(&path, files, importer.report)
        {
            importer.imported.atlas_files.push(path);
            waiting.extend(read_file(&source, importer)?);
        }
    }
    Ok(())
}

/// Returns the files that this one links to.
fn read_file(source: &Arc<SourceText>, importer: &mut Importer<'_>) -> Result<Vec<PathBuf>, Stopped> {
    let root = json::parse_with(source, RepeatedKey::LastCounts, importer.report)?;
    let path = source.path.as_path();
    match (root.get("textures"), root.get("frames")) {
        (_, Some(frames)) if is_ours(frames) => read_ours(&root, frames, path, importer)?,
        (_, Some(frames)) => {
            if importer.imported.pages.is_empty() {
                importer.imported.format = json_extras::format_of(&root, frames);
            }
            read_page(frames, given(&root, "meta").unwrap_or(&root), &root, path, importer)?;
            match importer.imported.format {
                AtlasFormat::Aseprite { .. } => aseprite::read_tags_and_slices(&root, frames, &mut importer.imported),
                _ => json_extras::read_animations(&root, frames, &mut importer.imported.atlas.anims),
            }
        }
        (Some(pages), None) => {
            importer.imported.format = AtlasFormat::Phaser;
            for page in importer.report.require(pages.list())? {
                read_page(importer.report.require(page.require("frames"))?, page, &root, path, importer)?;
            }
        }
        (None, None) => read_spritemap(&root, path, importer)?,
    }
    if !matches!(importer.imported.format, AtlasFormat::Flat | AtlasFormat::Spritemap) {
        json_plain::add_packed(&root, &mut importer.imported.plain);
    }
    let links =
        root.get("meta").and_then(|meta| given(meta, "related_multi_packs")).map_or(&[][..], JsonNode::one_or_many);
    let links = links.iter().filter_map(|link| importer.report.take(link.text()));
    Ok(links.map(|link| images::find(path, link, importer.files)).collect())
}

pub(super) fn is_flat(source: &Arc<SourceText>) -> bool {
    let Ok(root) = json::parse_with(source, RepeatedKey::LastCounts, &mut Report::default()) else { return true };
    match root.get("frames") {
        Some(frames) => is_ours(frames) || entries(frames).all(|frame| frame.get("frame").is_none()),
        None => root.get("textures").or(root.get("ATLAS")).is_none(),
    }
}

fn is_ours(frames: &JsonNode) -> bool {
    frames.members().is_ok_and(|frames| frames.iter().any(|(_, frame)| frame.get("x").is_some()))
}

fn read_ours(root: &JsonNode, frames: &JsonNode, path: &Path, importer: &mut Importer<'_>) -> Result<(), Stopped> {
    let mut atlas = importer.report.require(Atlas::from_json(root, path))?;
    importer.report.require(atlas.require_images(path))?;
    let first = importer.imported.pages.len();
    let is_premultiplied = root.get("meta").is_some_and(says_premultiplied);
    for page in std::mem::take(&mut atlas.pages) {
        let index = importer.add_page(path, Some(&page.image), Some(page.size), is_premultiplied);
        let beside = |(name, file): (String, String)| (name, path.with_file_name(file));
        let files = &mut importer.imported.pages[index];
        files.variants.extend(page.variants.into_iter().map(beside));
        files.companions.extend(page.companions.into_iter().map(beside));
    }
    let spans = importer.report.require(frames.members())?.iter().map(|(span, _)| span.clone());
    for ((name, frame), span) in std::mem::take(&mut atlas.frames).into_iter().zip(spans) {
        let whole = frame.whole();
        let offset = [whole.x.cast_signed(), whole.y.cast_signed()];
        let entry = Entry { name, span, offset, size: whole.size(), is_rounded: false };
        importer.add_frame(first + frame.page, Ok((entry, frame)))?;
    }
    let Atlas { frames, pages, .. } = std::mem::take(&mut importer.imported.atlas);
    importer.imported.atlas = Atlas { frames, pages, ..atlas };
    json_plain::add_flat(root, &mut importer.imported.plain);
    Ok(())
}

/// Adobe Animate's `spritemap1.json` holds the parts from which `Animation.json` builds each picture.
fn read_spritemap(root: &JsonNode, path: &Path, importer: &mut Importer<'_>) -> Result<(), Stopped> {
    let Some(sprites) = root.get("ATLAS").and_then(|atlas| atlas.get("SPRITES")) else {
        return Err(importer.report.stop(not_an_atlas(path)));
    };
    importer.imported.format = AtlasFormat::Spritemap;
    let meta = given(root, "meta").unwrap_or(root);
    let image = importer.report.require(given(meta, "image").map(JsonNode::text).transpose())?;
    let page = importer.add_page(path, image, meta.get("size").and_then(|size| read_size(size).ok()), false);
    let read = |item: &JsonNode| {
        let sprite = item.require("SPRITE")?;
        let rounding = &mut Rounding::default();
        let name = sprite.require("name")?;
        // These are the sides as they lie on the page.
        let [x, y] = read_pair(sprite, ["x", "y"], rounding)?;
        let [w, h] = read_pair(sprite, ["w", "h"], rounding)?;
        let to_upright = upright_from_clockwise(read_flag(sprite, "rotated")? == Some(true));
        let (entry, frame) = Entry::whole(name.text()?, &name.span, Size::new(w, h).at(x, y), to_upright);
        Ok((Entry { is_rounded: rounding.was_needed, ..entry }, frame))
    };
    importer.report.require(sprites.list())?.iter().try_for_each(|item| importer.add_frame(page, read(item)))
}

/// `about` holds the page's `image` and `size`.
fn read_page(
    frames: &JsonNode,
    about: &JsonNode,
    root: &JsonNode,
    path: &Path,
    importer: &mut Importer,
) -> Result<(), Stopped> {
    let image = importer.report.require(given(about, "image").map(JsonNode::text).transpose())?;
    let size = about.get("size").and_then(|size| read_size(size).ok());
    let is_premultiplied = says_premultiplied(about) || root.get("meta").is_some_and(says_premultiplied);
    let page = importer.add_page(path, image, size, is_premultiplied);
    if let Some(file) = about.get("normalMap").and_then(JsonNode::as_text) {
        importer.imported.pages[page].companions.insert("normal".to_owned(), images::find(path, file, importer.files));
    }
    let app = root.get("meta").and_then(|meta| meta.get("app")?.as_text()).map(str::to_ascii_lowercase);

    let add = |name: &str, span: &Span, node: &JsonNode, importer: &mut Importer<'_>| {
        if given(node, "frame").is_none() {
            let message = format!("{} has no `frame`, so it is left out", words::quoted(name));
            let warning = Diagnostic::warning(Code::MissingKey, message).at(span).for_frame(name);
            importer.report.push(warning.with_help("if it is a frame, export the atlas again"));
            return Ok(());
        }
        let is_aseprite = match &app {
            Some(app) => app.contains("aseprite") || app.contains("libresprite"),
            None => node.get("duration").is_some(),
        };
        importer.add_frame(page, read_frame(name, span, node, is_aseprite).map_err(|error| error.for_frame(name)))
    };
    if let Ok(by_name) = frames.members() {
        return by_name.iter().try_for_each(|(span, frame)| add(&frame.key, span, frame, importer));
    }
    for (index, frame) in importer.report.require(frames.list())?.iter().enumerate() {
        let Some(name) = given(frame, "filename").or_else(|| given(frame, "name")) else {
            // PixiJS names such a frame by its position.
            add(&index.to_string(), &frame.span, frame, importer)?;
            continue;
        };
        if let Value::Number(number) = name.value {
            add(&number.to_string(), &name.span, frame, importer)?;
        } else if let Some(text) = importer.report.take(name.text()) {
            add(text, &name.span, frame, importer)?;
        }
    }
    Ok(())
}

fn read_frame(name: &str, span: &Span, node: &JsonNode, is_aseprite: bool) -> Result<FoundFrame, Diagnostic> {
    let rounding = &mut Rounding::default();
    let frame = node.require("frame")?;
    // `w` and `h` are those of the stored part, once it is upright.
    let [w, h] = read_pair(frame, ["w", "h"], rounding)?;
    let [x, y]: [u32; 2] = read_pair(frame, ["x", "y"], rounding)?;
    let art = given(node, "spriteSourceSize");
    let padding = art.filter(|_| is_aseprite).and_then(|art| inner_padding(Size::new(w, h), art)).unwrap_or(0);
    let trimmed = Size::new(w - 2 * padding, h - 2 * padding);

    let to_upright = upright_from_clockwise(read_flag(node, "rotated")? == Some(true));
    let stored = to_upright.size(trimmed).at(x + padding, y + padding);
    let may_be_trimmed = read_flag(node, "trimmed")? != Some(false) || trimmed.area() == 0;
    let (offset, size) = match given(node, "sourceSize").filter(|_| may_be_trimmed) {
        Some(whole) => {
            let offset = art.map_or(Ok([0, 0]), |art| read_pair(art, ["x", "y"], rounding))?;
            let [w, h] = read_pair(whole, ["w", "h"], rounding)?;
            (offset, Size::new(w, h))
        }
        None => ([0, 0], trimmed),
    };
    let (entry, mut frame) = Entry::whole(name, span, stored, to_upright);
    frame.geometry = json_extras::read_geometry(node, size);
    frame.polygon = json_extras::read_polygon(node).map(Box::new);
    Ok((Entry { offset, size, is_rounded: rounding.was_needed, ..entry }, frame))
}

/// Aseprite counts its inner padding in `frame`, but not in `spriteSourceSize`, and states it nowhere.
fn inner_padding(frame: Size, art: &JsonNode) -> Option<u32> {
    let art = read_size(art).ok()?;
    let (across, down) = (frame.w.checked_sub(art.w)?, frame.h.checked_sub(art.h)?);
    (across == down && across.is_multiple_of(2)).then_some(across / 2)
}

fn says_premultiplied(about: &JsonNode) -> bool {
    PREMULTIPLIED_KEYS.iter().any(|key| read_flag(about, key) == Ok(Some(true)))
}
