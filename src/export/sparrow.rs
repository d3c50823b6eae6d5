//! Sparrow's XML, which Starling and HaxeFlixel read, for each page and variant.
//!
//! The format has no animations. A game asks for all names with a prefix, so steps are listed again as `walk@0000`.

use quick_xml::escape::escape;

use super::packer_json;
use super::{ExportContext, ExportFormat, Exporter, FrameToExport, TextFile};
use crate::diagnostic::{Diagnostic, words};
use crate::raster::Rect;

pub(super) const FORMAT: ExportFormat =
    ExportFormat { repeats_for_variants: true, ..ExportFormat::new("sparrow", |_| Some(Box::new(Sparrow))) };

const LEAST_DIGITS: usize = 4;

struct Sparrow;

impl Exporter for Sparrow {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<TextFile>, Diagnostic> {
        for frame in cx.frames() {
            check_name(cx, "frame", frame.name).map_err(|error| error.for_frame(frame.name))?;
        }
        let anims = packer_json::anims_by_page(cx)?;
        let alpha = if cx.is_premultiplied() { " premultiplied=\"true\"" } else { "" };
        let mut files = Vec::new();
        for (page, frames) in packer_json::frames_by_page(cx).iter().enumerate() {
            let mut body: String = frames.iter().map(|named| sub_texture(&named.name, named.frame)).collect();
            for anim in &anims[page] {
                check_name(cx, "animation", &anim.name)?;
                // Starling sorts the names as text, so all numbers have one length.
                let digits = (anim.frames.len() - 1).to_string().len().max(LEAST_DIGITS);
                for (step, frame) in cx.steps(anim).into_iter().enumerate() {
                    body += &sub_texture(&format!("{}@{step:0digits$}", anim.name), frame);
                }
            }
            for variant in cx.sheet.atlas.base_and_variants() {
                let image = escape(cx.image(page, variant));
                let text = format!(
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
                     <TextureAtlas imagePath=\"{image}\"{alpha}>\n{body}</TextureAtlas>\n"
                );
                files.push(cx.file(page, variant, "xml", text));
            }
        }
        Ok(files)
    }
}

/// Only an animation's steps may start with its name and `@`.
fn check_name(cx: &ExportContext<'_>, kind: &str, name: &str) -> Result<(), Diagnostic> {
    let mut prefixes = name.match_indices('@').map(|(at, _)| &name[..at]);
    let Some(anim) = prefixes.find(|&prefix| cx.sheet.atlas.anims.contains_key(prefix)) else { return Ok(()) };
    let [name, anim] = [name, anim].map(words::quoted);
    Err(cx.refuse(&format!("cannot tell the {kind} {name} from a step of the animation {anim}"), "rename one"))
}

fn sub_texture(name: &str, frame: FrameToExport<'_>) -> String {
    let (Rect { x, y, w, h }, whole) = (frame.place.rect, frame.place.whole());
    let mut text = format!(r#"  <SubTexture name="{}" x="{x}" y="{y}" width="{w}" height="{h}""#, escape(name));
    if frame.place.trim.is_some() {
        let [x, y] = [whole.x, whole.y].map(|offset| -i64::from(offset));
        text += &format!(r#" frameX="{x}" frameY="{y}" frameWidth="{}" frameHeight="{}""#, whole.w, whole.h);
    }
    if let Some(pivot) = frame.place.pivot_pixels() {
        let [x, y] = pivot.map(|pixels| (pixels * 1e4).round() / 1e4);
        text += &format!(r#" pivotX="{x}" pivotY="{y}""#);
    }
    text + "/>\n"
}
