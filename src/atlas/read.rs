//! Reads our atlas, and the flat ones with no `meta` that games already have. Unknown keys are ignored.

use std::path::Path;

use indexmap::IndexMap;

use super::{Atlas, AtlasAnim, AtlasFrame, AtlasPage, VERSION};
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::frames::Event;
use crate::geometry::{Borders, ByName, FrameGeometry};
use crate::limits::{self, IMAGE_SIDE};
use crate::raster::{AlphaMode, Rect, Size};
use crate::spec::{ATLAS_KEYS, DEFAULT_FPS, SheetImage};
use crate::syntax::{JsonNode, json, text};

impl Atlas {
    /// `path` names the file in messages, and a flat atlas's image is the PNG of its stem.
    pub fn read(path: &Path, bytes: &[u8], report: &mut Report) -> Result<Self, Stopped> {
        let root = json::parse(&report.require(text::from_bytes(path, bytes))?, report)?;
        report.require(Self::from_json(&root, path))
    }

    pub fn from_json(root: &JsonNode, path: &Path) -> Result<Self, Diagnostic> {
        let frames = root.require("frames").map_err(|error| error.with_help("this does not look like an atlas"))?;
        let mut atlas = Self {
            cell: root.get("cell").map(|cell| cell.per_axis(1..=IMAGE_SIDE)).transpose()?.map(|[w, h]| Size::new(w, h)),
            frames: each_member(frames, read_frame)?,
            anims: root.get("anims").map(|anims| each_member(anims, read_anim)).transpose()?.unwrap_or_default(),
            ..Self::default()
        };
        for (_, node) in root.members()?.iter().filter(|(_, node)| !ATLAS_KEYS.contains(&&*node.key)) {
            let Some(tiles) = read_tiles(node) else { continue };
            if tiles.values().all(|frame| atlas.frames.contains_key(frame)) {
                atlas.autotiles.insert(node.key.to_string(), tiles);
            }
        }
        if let Some(meta) = root.get("meta").filter(|meta| meta.get("pages").is_some()) {
            atlas.read_meta(meta)?;
        } else {
            let image = format!("{}.png", path.file_stem().unwrap_or_default().to_string_lossy());
            atlas.pages.push(AtlasPage { image, ..AtlasPage::default() });
        }
        atlas.check_frames(frames)?;
        Ok(atlas)
    }

    /// For one that was read from `path`, before its frames are cut from its pages.
    pub fn require_images(&self, path: &Path) -> Result<(), Diagnostic> {
        if self.image != SheetImage::Absent {
            return Ok(());
        }
        let message = format!("{} has no images, since its `image` is `false`", words::path(path));
        Err(Diagnostic::error(Code::MissingFile, message)
            .in_file(path)
            .with_help("use its loose files; for `diff`, name its spec in its place"))
    }

    fn read_meta(&mut self, meta: &JsonNode) -> Result<(), Diagnostic> {
        let version = meta.require("version")?;
        if version.whole_number(1..=u32::MAX)? > VERSION {
            let error = Diagnostic::error(Code::Version, "this atlas was written by a newer bakesheet");
            return Err(error.at(&version.span).with_help("upgrade bakesheet"));
        }
        let pages = meta.require("pages")?.list()?;
        self.sheet = meta.get("sheet").map(JsonNode::text).transpose()?.map(str::to_owned);
        self.image = match self.sheet {
            None => SheetImage::Written,
            Some(_) if pages.iter().any(|page| page.get("image").is_some()) => SheetImage::Source,
            Some(_) => SheetImage::Absent,
        };
        let has_images = self.image != SheetImage::Absent;
        self.pages = pages.iter().map(|page| read_page(page, has_images)).collect::<Result<_, _>>()?;
        self.placeholders = meta.get("placeholders").map(read_strings).transpose()?.unwrap_or_default();
        self.files = meta.get("files").map(read_strings).transpose()?.unwrap_or_default();
        self.lut = meta.get("lut").map(read_strings).transpose()?.unwrap_or_default();
        self.indexed = meta.get("indexed").map_or(Ok(false), JsonNode::boolean)?;
        for (key, mode) in [("bleed", AlphaMode::Bleed), ("premultiplied", AlphaMode::Premultiplied)] {
            if meta.get(key).map_or(Ok(false), JsonNode::boolean)? {
                self.alpha = mode;
            }
        }
        self.atlas_file = meta.get("atlas_file").map(JsonNode::text).transpose()?.map(str::to_owned);
        self.export_files = meta.get("export_files").map(read_strings).transpose()?.unwrap_or_default();
        Ok(())
    }

    fn check_frames(&self, frames: &JsonNode) -> Result<(), Diagnostic> {
        let mut pixels = 0;
        for ((name, frame), (span, _)) in self.frames.iter().zip(frames.members()?) {
            pixels += frame.whole().size().area();
            let fault = if frame.page >= self.pages.len() {
                "is on a page that the atlas does not list"
            } else if frame.trim.is_some_and(|trim| !frame.rect.size().at(trim.x, trim.y).is_inside(trim.size())) {
                "is larger than its `trim` allows"
            } else if pixels > limits::PIXELS {
                "takes the atlas past the limit of 2^30 pixels"
            } else {
                continue;
            };
            let error = Diagnostic::error(Code::InvalidValue, format!("the frame {} {fault}", words::quoted(name)));
            return Err(error.at(span).for_frame(name).with_help("pack the sheet again"));
        }
        Ok(())
    }
}

fn each_member<T>(
    node: &JsonNode,
    read: impl Fn(&JsonNode) -> Result<T, Diagnostic>,
) -> Result<IndexMap<String, T>, Diagnostic> {
    node.members()?.iter().map(|(_, value)| Ok((value.key.to_string(), read(value)?))).collect()
}

fn read_strings(node: &JsonNode) -> Result<Vec<String>, Diagnostic> {
    node.list()?.iter().map(|item| item.text().map(str::to_owned)).collect()
}

/// An autotile map is an object of frame names, or a list of them by mask.
fn read_tiles(node: &JsonNode) -> Option<IndexMap<String, String>> {
    if node.is_object() {
        return each_member(node, |frame| frame.text().map(str::to_owned)).ok();
    }
    let frames = read_strings(node).ok().filter(|frames| !frames.is_empty())?;
    Some(frames.into_iter().enumerate().map(|(mask, frame)| (mask.to_string(), frame)).collect())
}

pub fn read_size(node: &JsonNode) -> Result<Size, Diagnostic> {
    Ok(Size::new(node.require("w")?.whole_number(1..=IMAGE_SIDE)?, node.require("h")?.whole_number(1..=IMAGE_SIDE)?))
}

fn read_rect(node: &JsonNode) -> Result<Rect, Diagnostic> {
    let (x, y) = (node.require("x")?.whole_number(0..=IMAGE_SIDE)?, node.require("y")?.whole_number(0..=IMAGE_SIDE)?);
    Ok(read_size(node)?.at(x, y))
}

fn read_frame(node: &JsonNode) -> Result<AtlasFrame, Diagnostic> {
    let mut frame = AtlasFrame {
        page: node.get("page").map_or(Ok(0), |page| page.whole_number(0..=u32::MAX))? as usize,
        rect: read_rect(node)?,
        trim: node.get("trim").map(read_rect).transpose()?,
        ..AtlasFrame::default()
    };
    let size = frame.whole().size();
    frame.geometry = FrameGeometry {
        pivot: node.get("pivot").map(|pivot| pivot.pair("`[x, y]`", |part| part.number(-1e6..=1e6))).transpose()?,
        nine_slice: read_sides(node, "nine_slice", 0)
            .map(|sides| Borders::from_sides(sides.map(i32::cast_unsigned), size)),
        content: read_sides(node, "content", -1).map(Borders::from_content_sides),
        boxes: read_named_numbers(node, "boxes"),
        points: read_named_numbers(node, "points"),
        data: node.get("data").map(|data| Box::new(data.to_plain())),
    };
    Ok(frame)
}

/// `None` for any other form, because a game's own flat atlas may use the key for something else.
fn read_sides(frame: &JsonNode, key: &str, least: i32) -> Option<[i32; 4]> {
    let side = |side: &JsonNode| Some(side.number(least.into()..=IMAGE_SIDE.into()).ok()? as i32);
    let [left, top, right, bottom] = frame.get(key)?.list().ok()? else { return None };
    Some([side(left)?, side(top)?, side(right)?, side(bottom)?])
}

/// Leaves out what has another form, like [`read_sides`].
fn read_named_numbers<const N: usize>(frame: &JsonNode, key: &str) -> ByName<[i64; N]> {
    let read = |node: &JsonNode| {
        let numbers = node.list().ok()?.iter().map(|number| Some(number.number(-1e15..=1e15).ok()? as i64));
        Some((node.key.to_string(), numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?))
    };
    let members = frame.get(key).and_then(|node| node.members().ok()).unwrap_or_default();
    members.iter().filter_map(|(_, node)| read(node)).collect()
}

/// Leaves out what has another form, like [`read_sides`].
fn read_events(anim: &JsonNode) -> Vec<Event> {
    let read = |node: &JsonNode| {
        let step = node.get("step")?.whole_number(0..=u32::MAX).ok()? as usize;
        Some(Event { step, name: node.get("name")?.as_text()?.to_owned() })
    };
    anim.get("events").and_then(|list| list.list().ok()).unwrap_or_default().iter().filter_map(read).collect()
}

fn read_anim(node: &JsonNode) -> Result<AtlasAnim, Diagnostic> {
    let durations =
        node.get("durations").map(|list| list.list()?.iter().map(|step| step.whole_number(1..=u32::MAX)).collect());
    Ok(AtlasAnim {
        frames: read_strings(if node.is_object() { node.require("frames")? } else { node })?,
        fps: node.get("fps").map_or(Ok(DEFAULT_FPS), |fps| fps.number(0.0..=1e6))?,
        durations: durations.transpose()?,
        looping: node.get("loop").map_or(Ok(true), JsonNode::boolean)?,
        events: read_events(node),
        data: node.get("data").map(JsonNode::to_plain),
    })
}

fn read_page(node: &JsonNode, is_written: bool) -> Result<AtlasPage, Diagnostic> {
    let file = |node: &JsonNode| match node.text()? {
        name if name.is_empty() || name.starts_with('/') || name.contains(['\\', ':']) => {
            Err(node.must_be("the path of a file from the atlas's folder"))
        }
        name => Ok(name.to_owned()),
    };
    let files = |key| node.get(key).map(|files| each_member(files, file)).transpose();
    Ok(AtlasPage {
        image: if is_written { file(node.require("image")?)? } else { String::new() },
        size: read_size(node)?,
        variants: files("variants")?.unwrap_or_default(),
        companions: files("companions")?.unwrap_or_default(),
    })
}
