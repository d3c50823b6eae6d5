//! Sparrow's XML, which Starling and HaxeFlixel read, for each page and variant.
//!
//! The format has no animations. A game asks for all names with a prefix, so steps are listed again as `walk@0000`.

use quick_xml::escape::escape;

use super::keys::{self, Changes, ChosenKeys, TextKeys};
use super::packer_json;
use super::{ExportContext, ExportFile, ExportFormat, Exporter, OptionReader, SheetFrame};
use crate::diagnostic::{Diagnostic, words};
use crate::syntax::JsonNode;
use crate::syntax::json_schema::boolean;

pub(super) const FORMAT: ExportFormat = ExportFormat {
    options: || vec![("size", "Write the page's width and height.", boolean()), keys::option(PARTS)],
    repeats_for_variants: true,
    ..ExportFormat::new("sparrow", read)
};

const PARTS: &[&str] = &["page", "frames"];

const LEAST_DIGITS: usize = 4;

struct Sparrow {
    has_size: bool,
    keys: ChosenKeys,
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let has_size = options.read("size", JsonNode::boolean).unwrap_or(false);
    Some(Box::new(Sparrow { has_size, keys: ChosenKeys::read(options, PARTS) }))
}

impl Exporter for Sparrow {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        cx.refuse_premultiplied("Starling and HaxeFlixel")?;
        self.keys.check_text(cx, can_be_attribute)?;
        for frame in cx.sheet.frames() {
            check_name(cx, "frame", frame.name).map_err(|error| error.for_frame(frame.name))?;
        }
        let anims = packer_json::anims_by_page(cx)?;
        let mut files = Vec::new();
        for (page, frames) in packer_json::frames_by_page(cx).iter().enumerate() {
            let mut body: String = frames.iter().map(|named| self.sub_texture(&named.name, named.frame)).collect();
            for anim in &anims[page] {
                check_name(cx, "animation", &anim.name)?;
                // Starling sorts the names as text, so all numbers have one length.
                let digits = (anim.frames.len() - 1).to_string().len().max(LEAST_DIGITS);
                for (step, frame) in cx.sheet.steps(anim).into_iter().enumerate() {
                    body += &self.sub_texture(&format!("{}@{step:0digits$}", anim.name), frame);
                }
            }
            for variant in cx.sheet.atlas.base_and_variants() {
                let mut keys = TextKeys::default();
                keys.set("imagePath", cx.image(page, variant));
                if self.has_size {
                    keys.set("width", cx.sheet.atlas.pages[page].size.w);
                    keys.set("height", cx.sheet.atlas.pages[page].size.h);
                }
                let about = attributes(keys, self.keys.of_page(page, variant));
                let text = format!(
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
                     <TextureAtlas{about}>\n{body}</TextureAtlas>\n"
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

impl Sparrow {
    fn sub_texture(&self, name: &str, frame: SheetFrame<'_>) -> String {
        let rect = frame.place.rect;
        let mut keys = TextKeys::default();
        keys.set("name", name);
        for (key, pixels) in [("x", rect.x), ("y", rect.y), ("width", rect.w), ("height", rect.h)] {
            keys.set(key, pixels);
        }
        if let Some(whole) = frame.place.trim {
            keys.set("frameX", -i64::from(whole.x));
            keys.set("frameY", -i64::from(whole.y));
            keys.set("frameWidth", whole.w);
            keys.set("frameHeight", whole.h);
        }
        if let Some(pivot) = frame.place.pivot_pixels() {
            let [x, y] = pivot.map(|pixels| (pixels * 1e4).round() / 1e4);
            keys.set("pivotX", x);
            keys.set("pivotY", y);
        }
        format!("  <SubTexture{}/>\n", attributes(keys, self.keys.of_frame(frame.name)))
    }
}

fn attributes(keys: TextKeys, changes: Changes<'_>) -> String {
    keys.write(changes, |key, value| format!(r#" {key}="{}""#, escape(value)))
}

fn can_be_attribute(key: &str, value: &str) -> bool {
    key.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && key.chars().all(|c| c.is_alphanumeric() || "_-.:".contains(c))
        && !value.contains(char::is_control)
}
