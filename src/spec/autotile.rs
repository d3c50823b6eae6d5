//! The entries of `autotiles`.

use std::sync::Arc;

use super::values::{SpecReadContext, read_column_and_row};
use super::{FileRef, NamedFrame};
use crate::diagnostic::{Diagnostic, Span};
use crate::raster::Size;
use crate::syntax::json_schema::{
    Key, choice, list_of, map, pattern, patterns, pixels, record, requiring, requiring_any, text,
};
use crate::syntax::{BoundVars, JsonNode, JsonObject, NamePattern, NamePatternReader, UNBOUND, name};

#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    Key::new("kind", "Which neighbours make up the mask.", || choice(&TileKind::NAMES)),
    Key::new("frames", "The tiles' names, with {mask} in them.", pattern),
    Key::new("template", "A drawing to assemble the tiles from.", || requiring(&["from", "layout"], record(TEMPLATE_KEYS))),
    Key::new("tiles", "In place of `kind`: a frame for each key.", || map(patterns())),
];

#[rustfmt::skip]
pub(super) const TEMPLATE_KEYS: &[Key] = &[
    Key::new("from", "The template's file under `source`.", text),
    Key::new("layout", "minitiles: a row of five. rpgmaker: a 2x3 A2 block.", || choice(&TemplateLayout::NAMES)),
    Key::new("at", "[column, row] of the template in a larger image, counted in templates from 0.", || list_of(2, pixels(0))),
];

/// Each map is a top-level key of the atlas, beside these.
pub const ATLAS_KEYS: [&str; 4] = ["cell", "frames", "anims", "meta"];

#[derive(Debug)]
pub struct AutotileSpec {
    pub name: String,
    pub span: Span,
    pub tiles: Tiles,
}

#[derive(Debug)]
pub enum Tiles {
    Named(Vec<(String, NamePattern)>),
    /// A frame for each of [`TileKind::tiles`], and the pattern that named them.
    Masked {
        kind: TileKind,
        label: String,
        frames: Vec<NamedFrame>,
        template: Option<Template>,
    },
}

/// The kinds of map, and what the bits of their masks mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TileKind {
    /// N=1 E=2 S=4 W=8.
    Edge16,
    /// N=1 NE=2 E=4 SE=8 S=16 SW=32 W=64 NW=128.
    Blob47,
    /// NE=1 SE=2 SW=4 NW=8.
    Corner16,
}

impl TileKind {
    pub const NAMES: [(&'static str, Self); 3] =
        [("edge16", Self::Edge16), ("blob47", Self::Blob47), ("corner16", Self::Corner16)];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// Every mask that a game may look up.
    pub fn keys(self) -> std::ops::RangeInclusive<u8> {
        if self == Self::Blob47 { 0..=255 } else { 0..=15 }
    }

    /// The mask whose tile is drawn for `key`: a blob's corner counts only with both its sides.
    pub fn tile_for(self, key: u8) -> u8 {
        const SIDES: u8 = 0b0101_0101;
        let sides = key & SIDES;
        if self == Self::Blob47 { sides | key & sides.rotate_left(1) & sides.rotate_right(1) } else { key }
    }

    /// The masks that have a tile of their own, in rising order.
    pub fn tiles(self) -> impl Iterator<Item = u8> {
        self.keys().filter(move |&key| self.tile_for(key) == key)
    }

    /// The bits that `mask` sets among N, NE, E, SE, S, SW, W and NW.
    pub fn compass(self, mask: u8) -> [bool; 8] {
        std::array::from_fn(|point| match self {
            Self::Blob47 => mask >> point & 1 == 1,
            Self::Edge16 => point % 2 == 0 && mask >> (point / 2) & 1 == 1,
            Self::Corner16 => point % 2 == 1 && mask >> (point / 2) & 1 == 1,
        })
    }
}

/// A few drawings from whose quarters every tile is assembled.
#[derive(Debug)]
pub struct Template {
    pub file: FileRef,
    pub place: TemplatePlace,
}

/// How a template lies in its image.
#[derive(Clone, Copy, Debug)]
pub struct TemplatePlace {
    pub layout: TemplateLayout,
    /// Its column and row, if the image holds several.
    pub at: Option<[u32; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateLayout {
    /// A row of five: island, vertical, horizontal, inner corners, fill.
    MiniTiles,
    /// The 2x3 block of an RPG Maker A2 sheet.
    RpgMaker,
}

impl TemplateLayout {
    pub const NAMES: [(&'static str, Self); 2] = [("minitiles", Self::MiniTiles), ("rpgmaker", Self::RpgMaker)];

    /// How many tiles it has, across and down.
    pub fn tiles(self) -> Size {
        match self {
            Self::MiniTiles => Size::new(5, 1),
            Self::RpgMaker => Size::new(2, 3),
        }
    }
}

pub(super) fn schema() -> serde_json::Value {
    requiring_any(&["kind", "tiles"], record(KEYS))
}

pub(super) fn read_all(node: &JsonNode, cx: &mut SpecReadContext<'_>) -> Vec<AutotileSpec> {
    let mut maps = Vec::new();
    let before = cx.report.error_count();
    let entries = cx.reader.map(node, UNBOUND, "an autotile map", cx.report).into_entries();
    cx.are_frames_known &= cx.report.error_count() == before;
    for (name, span, (node, bound)) in entries {
        if ATLAS_KEYS.contains(&name.as_str()) {
            let fault = name::invalid(&name, "an autotile map", "the atlas already has a key of that name");
            cx.report.push(fault.at(&span).with_help(format!("call it `{name}_tiles`, for example")));
        }
        match read_tiles(&cx.reader.vars.fill(node, &bound), &bound, cx) {
            Some(tiles) => maps.push(AutotileSpec { name, span, tiles }),
            None => cx.are_frames_known = false,
        }
        if cx.reader.budget.is_spent() {
            break;
        }
    }
    maps
}

fn read_tiles(node: &JsonNode, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Option<Tiles> {
    let fields = JsonObject::with_keys(node, KEYS, cx.report)?;
    if let Some(tiles) = fields.get("tiles") {
        fields.forbid(&["kind", "frames", "template"], "with `tiles`", cx.report);
        let entries = cx.reader.map(tiles, bound, "a tile", cx.report).into_entries();
        let tiles = entries.filter_map(|(key, _, (node, bound))| {
            Some((key, cx.report.take(cx.reader.reference(node, &bound, "one frame"))?))
        });
        return Some(Tiles::Named(tiles.collect()));
    }
    let help = "a map is `{\"kind\": \"edge16\", \"frames\": \"wall_{mask}\"}` or `{\"tiles\": {\"key\": \"frame\"}}`";
    let [kind, pattern] = ["kind", "frames"].map(|key| fields.require(key, help, cx.report));
    let kind = cx.report.take(cx.reader.choice(kind?, bound, &TileKind::NAMES))?;
    let names = name_tiles(kind, pattern?, bound, &mut cx.reader);
    let frames = cx.report.take(names)?.into_iter().map(|name| NamedFrame::plain(name, &Arc::default())).collect();
    let template = match fields.get("template") {
        Some(_) if kind == TileKind::Corner16 => {
            fields.forbid(&["template"], "with `corner16`, whose tiles no template holds", cx.report);
            None
        }
        Some(node) => Some(read_template(node, bound, cx)?),
        None => None,
    };
    Some(Tiles::Masked { kind, label: pattern?.as_text()?.to_owned(), frames, template })
}

fn read_template(node: &JsonNode, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Option<Template> {
    let fields = JsonObject::with_keys(node, TEMPLATE_KEYS, cx.report)?;
    let help =
        "a template looks like `{\"from\": \"grass.png\", \"layout\": \"minitiles\"}`; the other layout is `rpgmaker`";
    let [from, layout] = ["from", "layout"].map(|key| fields.require(key, help, cx.report));
    let layout = cx.report.take(cx.reader.choice(layout?, bound, &TemplateLayout::NAMES));
    let at = cx.report.take(fields.get("at").map(read_column_and_row).transpose());
    Some(Template { file: FileRef::read(from?, bound, cx)?, place: TemplatePlace { layout: layout?, at: at? } })
}

fn name_tiles(
    kind: TileKind,
    pattern: &JsonNode,
    bound: &BoundVars,
    reader: &mut NamePatternReader<'_>,
) -> Result<Vec<String>, Diagnostic> {
    if !pattern.text()?.contains("{mask}") {
        return Err(pattern.must_be("a name with `{mask}` in it").with_help("write `wall_{mask}`, for example"));
    }
    let mut vars = reader.vars.clone();
    let mask = vars.provide("mask", kind.tiles().map(|mask| mask.to_string()));
    let mut reader = NamePatternReader { vars: &vars, budget: reader.budget };
    let names = (0..kind.tiles().count()).map(|index| {
        let bound = [(mask, index)].iter().chain(bound).copied().collect();
        let frame = reader.text(pattern, &bound)?;
        name::check_frame(&frame).map_err(|error| error.at(&pattern.span))?;
        Ok(frame)
    });
    names.collect()
}

#[cfg(test)]
mod tests {
    use super::TileKind;

    #[test]
    fn a_blob_has_47_tiles_and_drops_lone_corners() {
        assert_eq!(TileKind::Blob47.tiles().count(), 47);
        assert_eq!([130, 7, 3, 193, 255].map(|key| TileKind::Blob47.tile_for(key)), [0, 7, 1, 193, 255]);
    }
}
