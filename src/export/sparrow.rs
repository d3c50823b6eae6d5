//! Sparrow's XML, which Starling and HaxeFlixel read, for each page and variant.
//!
//! The format has no animations. A game asks for all names with a prefix, so steps are listed again as `walk@0000`.

use quick_xml::escape::escape;
use rustc_hash::FxHashSet;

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
            let mut entries = Vec::from_iter(frames.iter().map(|named| (named.name.to_string(), named.frame)));
            for anim in &anims[page] {
                check_name(cx, "animation", &anim.name)?;
                // Starling sorts the names as text, so all numbers have one length.
                let digits = (anim.frames.len() - 1).to_string().len().max(LEAST_DIGITS);
                for (step, frame) in cx.sheet.steps(anim).into_iter().enumerate() {
                    entries.push((format!("{}@{step:0digits$}", anim.name), frame));
                }
            }
            let with_pivots = entries.iter().zip(pivots(&entries));
            let body: String =
                with_pivots.map(|((name, frame), pivot)| self.sub_texture(name, *frame, pivot)).collect();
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

/// Starling takes 0,0 for no pivot. It gives the pivot of `run_1` to each entry that has none, and starts with `run_`.
/// Such an entry gets a pivot that is too near to its corner to be seen.
fn pivots(entries: &[(String, SheetFrame<'_>)]) -> Vec<Option<[f64; 2]>> {
    let rounded = |frame: &SheetFrame<'_>| Some(frame.place.pivot_pixels()?.map(|at| (at * 1e4).round() / 1e4));
    let has_own = |frame: &SheetFrame<'_>| rounded(frame).is_some_and(|pivot| pivot != [0.0; 2]);
    let mut stems = FxHashSet::default();
    for (name, _) in entries.iter().filter(|(_, frame)| has_own(frame)) {
        // A stem has at least one character, even if that is a digit.
        let length = name.trim_end_matches(|c: char| c.is_ascii_digit()).len().max(1);
        stems.extend(name.get(..length).filter(|_| length < name.len()));
    }
    let has_stem = |name: &str| (1..=name.len()).any(|end| name.get(..end).is_some_and(|start| stems.contains(start)));
    let mut pivots = Vec::new();
    for (name, frame) in entries {
        let would_get_another = !stems.is_empty() && !has_own(frame) && has_stem(name);
        pivots.push(if would_get_another { Some([1e-4, 0.0]) } else { rounded(frame) });
    }
    pivots
}

impl Sparrow {
    fn sub_texture(&self, name: &str, frame: SheetFrame<'_>, pivot: Option<[f64; 2]>) -> String {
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
        if let Some([x, y]) = pivot {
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
