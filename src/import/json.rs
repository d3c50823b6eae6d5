//! JSON atlases: ours, Adobe Animate's spritemaps, and TexturePacker's hash, array and multi-page forms.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{
    AtlasFormat, ImportedFrame, Importer, PREMULTIPLIED_KEYS, Rounding, aseprite, images, is_true, json_extras,
    not_an_atlas, read_text, upright_from_clockwise,
};
use crate::atlas::Atlas;
use crate::atlas::read::read_size;
use crate::diagnostic::{Code, Diagnostic, Report, SourceText, Span, Stopped, words};
use crate::raster::{Orientation, Size};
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
            importer.atlas.other_files.push(path);
            waiting.extend(read_file(&source, importer)?);
        }
    }
    Ok(())
}

/// Returns the files that this one links to.
fn read_file(source: &Arc<SourceText>, importer: &mut Importer<'_>) -> Result<Vec<PathBuf>, Stopped> {
    let (root, path) = (json::parse_with(source, RepeatedKey::LastCounts, importer.report)?, source.path.as_path());
    match (root.get("textures"), root.get("frames")) {
        (_, Some(frames)) if is_ours(frames) => read_ours(&root, frames, path, importer)?,
        (_, Some(frames)) => {
            if importer.atlas.pages.is_empty() {
                importer.atlas.format = json_extras::format_of(&root, frames);
            }
            read_page(frames, given(&root, "meta").unwrap_or(&root), &root, path, importer)?;
            match importer.atlas.format {
                AtlasFormat::Aseprite { .. } => aseprite::read_tags_and_slices(&root, frames, &mut importer.atlas),
                _ => json_extras::read_animations(&root, frames, &mut importer.atlas),
            }
        }
        (Some(pages), None) => {
            importer.atlas.format = AtlasFormat::Phaser;
            for page in importer.report.require(pages.list())? {
                read_page(importer.report.require(page.require("frames"))?, page, &root, path, importer)?;
            }
        }
        (None, None) => read_spritemap(&root, path, importer)?,
    }
    if !matches!(importer.atlas.format, AtlasFormat::Flat | AtlasFormat::Spritemap) {
        json_extras::note_unkept(&root, &mut importer.atlas);
    }
    let links =
        root.get("meta").and_then(|meta| given(meta, "related_multi_packs")).map_or(&[][..], JsonNode::one_or_many);
    let links = links.iter().filter_map(|link| importer.report.take(link.text()));
    Ok(links.map(|link| images::find(path, link, importer.files)).collect())
}

pub(super) fn is_flat(source: &Arc<SourceText>) -> bool {
    let Ok(root) = json::parse_with(source, RepeatedKey::LastCounts, &mut Report::default()) else { return true };
    match root.get("frames") {
        Some(frames) => is_ours(frames) || json_extras::entries(frames).all(|frame| frame.get("frame").is_none()),
        None => root.get("textures").or(root.get("ATLAS")).is_none(),
    }
}

fn is_ours(frames: &JsonNode) -> bool {
    frames.members().is_ok_and(|frames| frames.iter().any(|(_, frame)| frame.get("x").is_some()))
}

fn read_ours(root: &JsonNode, frames: &JsonNode, path: &Path, importer: &mut Importer<'_>) -> Result<(), Stopped> {
    let atlas = importer.report.require(Atlas::from_json(root, path))?;
    let (first, is_premultiplied) = (importer.atlas.pages.len(), root.get("meta").is_some_and(says_premultiplied));
    for page in &atlas.pages {
        let size = Some(page.size).filter(|size| size.area() > 0);
        let index = importer.add_page(path, Some(&page.image), size, is_premultiplied);
        let variants = page.variants.iter().map(|(name, file)| (name.clone(), path.with_file_name(file)));
        importer.atlas.pages[index].variants.extend(variants);
        importer.atlas.other_files.extend(page.files().skip(1).map(|file| path.with_file_name(file)));
        importer.atlas.companions.extend(page.companions.keys().cloned());
    }
    for ((name, frame), (span, _)) in atlas.frames.into_iter().zip(importer.report.require(frames.members())?) {
        let mut imported = ImportedFrame::new(&name, span, frame.rect, Orientation::turned(0));
        let whole = frame.whole();
        imported.offset = [whole.x.cast_signed(), whole.y.cast_signed()];
        imported.size = whole.size();
        imported.geometry = frame.geometry;
        importer.add_frame(first + frame.page, Ok(imported))?;
    }
    importer.atlas.anims.extend(atlas.anims);
    Ok(())
}

/// Adobe Animate's `spritemap1.json` holds the parts from which `Animation.json` builds each picture.
fn read_spritemap(root: &JsonNode, path: &Path, importer: &mut Importer<'_>) -> Result<(), Stopped> {
    let Some(sprites) = root.get("ATLAS").and_then(|atlas| atlas.get("SPRITES")) else {
        return Err(importer.report.stop(not_an_atlas(path)));
    };
    importer.atlas.format = AtlasFormat::Spritemap;
    let meta = given(root, "meta").unwrap_or(root);
    let image = importer.report.require(given(meta, "image").map(JsonNode::text).transpose())?;
    let page = importer.add_page(path, image, meta.get("size").and_then(|size| read_size(size).ok()), false);
    let read = |item: &JsonNode| {
        let (sprite, rounding) = (item.require("SPRITE")?, &mut Rounding::default());
        let name = sprite.require("name")?;
        // These are the sides as they lie on the page.
        let ([x, y], [w, h]) = (read_pair(sprite, ["x", "y"], rounding)?, read_pair(sprite, ["w", "h"], rounding)?);
        let to_upright = upright_from_clockwise(read_flag(sprite, "rotated")? == Some(true));
        let frame = ImportedFrame::new(name.text()?, &name.span, Size::new(w, h).at(x, y), to_upright);
        Ok(ImportedFrame { is_rounded: rounding.was_needed, ..frame })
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

fn read_frame(name: &str, span: &Span, node: &JsonNode, is_aseprite: bool) -> Result<ImportedFrame, Diagnostic> {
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
    let (is_rounded, geometry) = (rounding.was_needed, json_extras::read_geometry(node, size));
    Ok(ImportedFrame { offset, size, is_rounded, geometry, ..ImportedFrame::new(name, span, stored, to_upright) })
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

// Engines read these files in JavaScript, where `null` counts as no key, `"8"` as 8, and 1 as `true`.

pub(super) fn given<'a>(node: &'a JsonNode, key: &str) -> Option<&'a JsonNode> {
    node.get(key).filter(|value| !value.is_null())
}

fn read_flag(node: &JsonNode, key: &str) -> Result<Option<bool>, Diagnostic> {
    let Some(flag) = given(node, key) else { return Ok(None) };
    match &flag.value {
        Value::Number(number) => Ok(Some(*number != 0.0)),
        Value::Text(text) if is_true(text) => Ok(Some(true)),
        Value::Text(text) if text == "0" || text.eq_ignore_ascii_case("false") => Ok(Some(false)),
        _ => flag.boolean().map(Some),
    }
}

pub(super) fn read_pair<T: TryFrom<i32>>(
    node: &JsonNode,
    keys: [&str; 2],
    rounding: &mut Rounding,
) -> Result<[T; 2], Diagnostic> {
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
