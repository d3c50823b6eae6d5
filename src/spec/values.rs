//! Reads the kinds of value that several keys take.

use crate::diagnostic::{Diagnostic, Report};
use crate::effect::Effect;
use crate::limits::IMAGE_SIDE;
use crate::palette::files::PaletteLoader;
use crate::palette::{Palette, PaletteReadContext};
use crate::raster::{Rgba, Size};
use crate::syntax::json_schema::{either, list_of, pixels};
use crate::syntax::{BoundVars, JsonNode, JsonObject, NamePatternReader};

/// What every part of a spec is read with.
pub(super) struct SpecReadContext<'a> {
    pub reader: NamePatternReader<'a>,
    pub palette: &'a Palette,
    pub palette_loader: PaletteLoader<'a>,
    pub report: &'a mut Report,
    /// As in [`super::Spec::are_frames_known`].
    pub are_frames_known: bool,
}

impl SpecReadContext<'_> {
    /// Like [`Report::take`], for a value that decides which frames there are.
    pub fn take_essential<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        self.are_frames_known &= result.is_ok();
        self.report.take(result)
    }
}

pub(super) fn read_size(node: &JsonNode) -> Result<Size, Diagnostic> {
    node.per_axis(1..=IMAGE_SIDE).map(|[w, h]| Size::new(w, h))
}

/// A size that may be zero.
pub(super) fn read_gap(node: &JsonNode) -> Result<Size, Diagnostic> {
    node.per_axis(0..=IMAGE_SIDE).map(|[w, h]| Size::new(w, h))
}

pub(super) fn read_column_and_row(node: &JsonNode) -> Result<[u32; 2], Diagnostic> {
    node.pair("`[column, row]`", |part| part.whole_number(0..=IMAGE_SIDE))
}

pub(super) fn read_offset(node: &JsonNode) -> Result<i32, Diagnostic> {
    let offset = node.number(-f64::from(IMAGE_SIDE)..=f64::from(IMAGE_SIDE))?;
    if offset.fract() == 0.0 { Ok(offset as i32) } else { Err(node.must_be("whole pixels")) }
}

/// `[x, y]`, each as [`read_offset`] reads it.
pub(super) fn offset_schema() -> serde_json::Value {
    list_of(2, pixels(-i64::from(IMAGE_SIDE)))
}

pub(super) fn sides_schema() -> serde_json::Value {
    either([pixels(0), list_of(4, pixels(0))])
}

/// One number for all four sides, or `[left, top, right, bottom]`.
pub(super) fn read_sides(node: &JsonNode) -> Result<[u32; 4], Diagnostic> {
    let side = |node: &JsonNode| node.whole_number(0..=IMAGE_SIDE);
    match node.list() {
        Ok([left, top, right, bottom]) => Ok([side(left)?, side(top)?, side(right)?, side(bottom)?]),
        Ok(_) => Err(node.must_be("a number, or `[left, top, right, bottom]`")),
        Err(_) => Ok([side(node)?; 4]),
    }
}

pub(super) fn read_swap(fields: &JsonObject<'_>, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Option<Effect> {
    let reader = NamePatternReader { vars: cx.reader.vars, budget: cx.reader.budget };
    let swap_cx = PaletteReadContext { reader, loader: &mut cx.palette_loader, report: cx.report };
    cx.palette.read_swap(fields.get("swap")?, bound, swap_cx).map(Effect::Swap)
}

/// A colour, which keeps the alpha that it is written with.
pub(super) fn read_color(node: &JsonNode, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Option<Rgba> {
    cx.report.take(cx.palette.colors.read_color(node, bound, &mut cx.reader)).map(|(color, _)| color)
}
