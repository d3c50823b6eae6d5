//! What the exports of images share: images that are made on demand, and the choice of variants.

use std::sync::Arc;

use super::{ExportContext, OptionReader};
use crate::bake::ArrangedSheet;
use crate::codec::png::{self, banded};
use crate::diagnostic::{Diagnostic, words};
use crate::frames::{SheetArt, Variant};
use crate::ids::FrameId;
use crate::raster::Image;
use crate::syntax::json_schema::{KeyWithSchema, patterns};
use crate::syntax::{NamePattern, UNBOUND, name};

/// What a `path` calls the art as drawn.
const BASE: &str = "base";

/// An image that an export writes. Its pixels exist only while it is written or compared.
pub struct ImageFile {
    /// Its path under `out`, with forward slashes.
    pub name: String,
    pub content: Box<dyn ImageContent>,
}

pub trait ImageContent: Send + Sync {
    fn encode(&self, sheet: &ArrangedSheet) -> Vec<u8>;

    /// Whether a file shows the same, however it is encoded.
    fn is_held_by(&self, sheet: &ArrangedSheet, file: &[u8]) -> bool;
}

/// A PNG of what the function draws.
pub(super) struct Png<F>(pub F);

impl<F: Fn(&ArrangedSheet) -> Image + Send + Sync> ImageContent for Png<F> {
    fn encode(&self, sheet: &ArrangedSheet) -> Vec<u8> {
        banded::encode_loose(&self.0(sheet))
    }

    fn is_held_by(&self, sheet: &ArrangedSheet, file: &[u8]) -> bool {
        let image = self.0(sheet);
        png::size(file).is_ok_and(|size| size == image.size()) && png::decode(file).is_ok_and(|old| old == image)
    }
}

/// A whole frame, with straight alpha.
pub(super) fn draw_frame(art: &SheetArt, id: FrameId, variant: Option<&Variant>) -> Image {
    let frame = &art.frames[id];
    let changes = variant.map(|variant| variant.changes(id, frame, frame.sprite.colors()));
    frame.sprite.image.recolored(&changes.unwrap_or_default())
}

/// The option `variants`. Without it, an export has those that the sheet bakes.
pub(super) struct VariantChoice(Option<Vec<NamePattern>>);

impl VariantChoice {
    pub fn key() -> KeyWithSchema {
        ("variants", "Which teams and variants to write. Default: those that the sheet bakes.", patterns())
    }

    pub fn read(options: &mut OptionReader<'_>) -> Self {
        let read = |node| options.report.take(options.reader.references(node, UNBOUND));
        let node = options.fields.as_ref().and_then(|fields| fields.get("variants"));
        Self(node.and_then(read))
    }

    pub fn patterns(&self) -> &[NamePattern] {
        self.0.as_deref().unwrap_or_default()
    }

    /// The art as drawn, as `None`, and then the chosen variants in the palette's order. Each comes with its name.
    pub fn base_and_variants<'a>(&self, cx: &ExportContext<'a>) -> Result<Vec<NamedVariant<'a>>, Diagnostic> {
        let mut chosen = vec![(BASE, None)];
        for variant in &cx.sheet.art.export_variants {
            let is_chosen = |patterns: &Vec<NamePattern>| patterns.iter().any(|pattern| pattern.matches(&variant.name));
            if !self.0.as_ref().map_or(variant.is_baked, is_chosen) {
                continue;
            }
            if name::folded(&variant.name) == BASE {
                let name = words::quoted(&variant.name);
                let cause = format!("calls the art as drawn `{BASE}`, but the palette has a variant {name} too");
                return Err(
                    cx.refuse(&cause, "rename that team or variant, or leave it out of the export's `variants`")
                );
            }
            chosen.push((&variant.name, Some(variant)));
        }
        Ok(chosen)
    }
}

pub(super) type NamedVariant<'a> = (&'a str, Option<&'a Arc<Variant>>);
