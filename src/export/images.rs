//! What the exports of images share: images that are made on demand, and the choice of variants.

use std::io::{self, Write};
use std::sync::Arc;

use super::{ExportContext, OptionReader};
use crate::bake::{Channel, Sheet};
use crate::codec::png::banded::EncodedPng;
use crate::diagnostic::{Diagnostic, words};
use crate::fingerprint::{Fingerprint, Format, stamp};
use crate::frames::Variant;
use crate::ids::FrameId;
use crate::raster::{Image, Size};
use crate::syntax::json_schema::{KeyWithSchema, boolean, patterns};
use crate::syntax::{JsonNode, NamePattern, UNBOUND, name};

/// What a `path` calls the art as drawn.
const BASE: &str = "base";

/// An image that an export writes.
pub trait ImageContent: Send + Sync {
    fn format(&self) -> Format {
        Format::Png
    }

    fn fingerprint(&self, sheet: Sheet<'_>) -> Fingerprint;

    /// Writes the file, with its `fingerprint` in it.
    fn encode(&self, sheet: Sheet<'_>, fingerprint: Fingerprint, out: &mut dyn Write) -> io::Result<()>;

    /// Where whole frames lie on it, if paint on it can become their art.
    fn shown_frames(&self) -> Option<&ShownFrames> {
        None
    }

    /// For a file of ours that has this image's fingerprint: whether it also has what no fingerprint covers.
    fn is_stored_in(&self, _: Sheet<'_>, _file: &[u8]) -> bool {
        true
    }
}

/// A PNG of whole frames: a loose frame, or a strip.
pub struct ShownFrames {
    pub size: Size,
    pub variant: Option<Arc<Variant>>,
    /// Each frame, with its top left corner.
    pub frames: Vec<(FrameId, [u32; 2])>,
}

impl ShownFrames {
    fn draw(&self, sheet: Sheet<'_>) -> Image {
        let mut image = Image::new(self.size);
        for &(frame, [x, y]) in &self.frames {
            image.paste(&sheet.frame_pixels(frame, Channel::Art(self.variant.as_deref())), x.into(), y.into());
        }
        image
    }
}

impl ImageContent for ShownFrames {
    fn fingerprint(&self, sheet: Sheet<'_>) -> Fingerprint {
        Fingerprint::of_image(&self.draw(sheet))
    }

    fn encode(&self, sheet: Sheet<'_>, fingerprint: Fingerprint, out: &mut dyn Write) -> io::Result<()> {
        stamp::write_png(&EncodedPng::of_loose(&self.draw(sheet)), fingerprint, out)
    }

    fn shown_frames(&self) -> Option<&ShownFrames> {
        Some(self)
    }
}

/// A PNG of what the function draws.
pub(super) struct Png(pub Box<dyn Fn(Sheet<'_>) -> Image + Send + Sync>);

impl ImageContent for Png {
    fn fingerprint(&self, sheet: Sheet<'_>) -> Fingerprint {
        Fingerprint::of_image(&self.0(sheet))
    }

    fn encode(&self, sheet: Sheet<'_>, fingerprint: Fingerprint, out: &mut dyn Write) -> io::Result<()> {
        stamp::write_png(&EncodedPng::of_loose(&self.0(sheet)), fingerprint, out)
    }
}

/// The options `variants` and `base`.
pub(super) struct VariantChoice {
    /// Without it, an export has those that the sheet bakes.
    variants: Option<Vec<NamePattern>>,
    has_base: bool,
}

impl VariantChoice {
    pub fn key() -> KeyWithSchema {
        ("variants", "Which teams and variants to write. Default: those that the sheet bakes.", patterns())
    }

    pub fn base_key() -> KeyWithSchema {
        ("base", "false leaves out the art as drawn.", boolean())
    }

    pub fn read(options: &mut OptionReader<'_>) -> Self {
        let read = |node| options.report.take(options.reader.references(node, UNBOUND));
        let node = options.fields.as_ref().and_then(|fields| fields.get("variants"));
        let chosen: Option<Vec<NamePattern>> = node.and_then(read);
        options.needs.variants.extend(chosen.iter().flatten().cloned());
        Self { variants: chosen, has_base: options.read("base", JsonNode::boolean).unwrap_or(true) }
    }

    /// The art as drawn, as `None`, and then the chosen variants in the palette's order. Each comes with its name.
    pub fn base_and_variants<'a>(&self, cx: &ExportContext<'a>) -> Result<Vec<NamedVariant<'a>>, Diagnostic> {
        let mut chosen = Vec::from_iter(self.has_base.then_some((BASE, None)));
        for variant in cx.sheet.all_variants() {
            let is_chosen = |patterns: &Vec<NamePattern>| patterns.iter().any(|pattern| pattern.matches(&variant.name));
            if !self.variants.as_ref().map_or(variant.is_baked, is_chosen) {
                continue;
            }
            if self.has_base && name::folded(&variant.name) == BASE {
                let name = words::quoted(&variant.name);
                let cause = format!("calls the art as drawn `{BASE}`, but the palette has a variant {name} too");
                return Err(
                    cx.refuse(&cause, "rename that team or variant, or leave it out of the export's `variants`")
                );
            }
            chosen.push((&variant.name, Some(variant)));
        }
        if chosen.is_empty() {
            let help = "add a team or a variant to the palette or to `variants`, or remove `base`";
            return Err(cx.refuse("writes nothing: it leaves out the art as drawn, and has no variant", help));
        }
        Ok(chosen)
    }
}

pub(super) type NamedVariant<'a> = (&'a str, Option<&'a Arc<Variant>>);
