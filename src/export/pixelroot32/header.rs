//! Writes the header: a namespace for each kind of thing, with a constant for each name.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::colors::{ColorTable, ENTRIES};
use super::rows::SpriteRow;
use super::sprites::PackedSprite;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::quoted;
use crate::export::code::{Case, IdentifierScope};
use crate::export::context::{ExportContext, step_times};
use crate::ids::FrameId;

struct Header<'a> {
    cx: &'a ExportContext<'a>,
    sprites: &'a [PackedSprite],
    /// Each frame's constant.
    frames: Vec<String>,
    /// The definitions in each inner namespace.
    namespaces: IndexMap<&'static str, String>,
}

pub(super) fn write(
    cx: &ExportContext<'_>,
    namespace: &str,
    table: &ColorTable,
    sprites: &[PackedSprite],
    rows: &[SpriteRow<'_>],
) -> Result<String, Diagnostic> {
    let namespaces = ["palettes", "data", "frames", "tints", "pivots", "steps", "anims", "autotiles", "rows"];
    let frames = constants(cx, "frames", cx.sheet.frames().map(|frame| frame.name))?;
    let mut header = Header { cx, sprites, frames, namespaces: namespaces.map(|inner| (inner, String::new())).into() };
    for (variant, name) in constants(cx, "variants", cx.sheet.atlas.variants())?.iter().enumerate() {
        header.define("palettes", &format!("uint16_t {name}[{ENTRIES}]"), &palette(table, variant + 1));
    }
    header.add_frames()?;
    header.add_anims()?;
    header.add_autotiles()?;
    header.add_rows(rows)?;

    let mut text = "// Written by bakesheet. Change the art or the spec, not this file.\n".to_owned();
    for bpp in [2, 4].into_iter().filter(|&bpp| sprites.iter().any(|sprite| sprite.bpp == bpp)) {
        text +=
            &format!("// Build the engine with PIXELROOT32_ENABLE_{bpp}BPP_SPRITES, or some sprites draw nothing.\n");
    }
    text += "#pragma once\n\n#include <stdint.h>\n#include <type_traits>\n\n#include <graphics/Renderer.h>\n\n";
    text += &format!("namespace {namespace} {{\n\n{}\n", include_str!("types.h").replace('\r', ""));
    text +=
        &format!("// RGB565, as drawn.\ninline constexpr uint16_t kPalette[{ENTRIES}] = {};\n\n", palette(table, 0));
    for (inner, body) in header.namespaces.iter().filter(|(_, body)| !body.is_empty()) {
        text += &format!("namespace {inner} {{\n{body}}}  // namespace {inner}\n\n");
    }
    Ok(text + &format!("}}  // namespace {namespace}\n"))
}

impl Header<'_> {
    fn define(&mut self, inner: &str, what: &str, value: &str) {
        self.namespaces[inner] += &format!("inline constexpr {what} = {value};\n");
    }

    fn add_frames(&mut self) -> Result<(), Diagnostic> {
        let mut arrays = FxHashMap::default();
        let mut palettes = FxHashMap::default();
        for (frame, sprite) in self.cx.sheet.frames().zip(self.sprites) {
            let name = self.frames[frame.id].clone();
            let size = sprite.size;
            let array = arrays.entry((sprite.bpp, &sprite.rows)).or_insert_with(|| {
                self.add_pixels(&name, sprite);
                format!("data::{name}")
            });
            let fields = if sprite.bpp == 1 {
                self.define("tints", &format!("gfx::Color {name}"), &tint(sprite));
                format!("{{{array}, {}, {}}}", size.w, size.h)
            } else {
                let next = palettes.len();
                let palette = palettes.entry(&sprite.palette).or_insert_with(|| {
                    let colors = ["gfx::Color::Transparent".to_owned()].into_iter();
                    let colors = braces(colors.chain(sprite.palette.iter().map(|&entry| color(entry))));
                    self.define("data", &format!("gfx::Color colors{next}[]"), &colors);
                    format!("data::colors{next}")
                });
                format!("{{{array}, {palette}, {}, {}, {}}}", size.w, size.h, sprite.palette.len() + 1)
            };
            self.define("frames", &format!("{} {name}", sprite.type_name()), &fields);
            if let Some(pivot) = frame.rounded_pivot() {
                if pivot.iter().any(|&at| i16::try_from(at).is_err()) {
                    let cause = format!("cannot hold the pivot of {}, at {pivot:?}", quoted(frame.name));
                    return Err(self.cx.refuse(&cause, "keep it within 32,767 pixels of the frame"));
                }
                self.define("pivots", &format!("Pivot {name}"), &braces(pivot.map(|at| at.to_string())));
            }
        }
        Ok(())
    }

    fn add_pixels(&mut self, name: &str, sprite: &PackedSprite) {
        let (kind, digits) = if sprite.bpp == 1 { ("uint16_t", 4) } else { ("uint8_t", 2) };
        let line = |row: &Vec<u16>| row.iter().map(|unit| format!(" 0x{unit:0digits$X},")).collect::<String>();
        let lines: String = sprite.rows.iter().map(|row| format!(" {}\n", line(row))).collect();
        if sprite.bpp == 2 {
            // The engine reads these a word at a time.
            self.namespaces["data"] += "alignas(2) ";
        }
        self.define("data", &format!("{kind} {name}[]"), &format!("{{\n{lines}}}"));
    }

    fn pointer(&self, frame: FrameId) -> String {
        format!("&frames::{}", self.frames[frame])
    }

    fn add_anims(&mut self) -> Result<(), Diagnostic> {
        let anims = self.cx.sheet.anims();
        for (anim, name) in anims.iter().zip(constants(self.cx, "animations", anims.iter().map(|anim| &*anim.name))?) {
            let kind = self.sprites[anim.frames[0]].type_name();
            let times: Vec<u64> = step_times(anim).iter().map(|ms| ms.round() as u64).collect();
            let steps = anim.frames.iter().zip(&times).map(|(&frame, ms)| format!("{{{}, {ms}}}", self.pointer(frame)));
            self.define("steps", &format!("Step<{kind}> {name}[]"), &braces(steps));
            let fields = format!("{{steps::{name}, {}, {}, {}}}", times.len(), times.iter().sum::<u64>(), anim.looping);
            self.define("anims", &format!("Animation<{kind}> {name}"), &fields);
        }
        Ok(())
    }

    /// An array by mask for an autotile map with a kind, and otherwise a reference for each key.
    fn add_autotiles(&mut self) -> Result<(), Diagnostic> {
        let cx = self.cx;
        let mut scope = IdentifierScope::default();
        for autotile in cx.sheet.autotiles() {
            let frames: Vec<FrameId> = autotile.tiles.iter().map(|&(_, frame)| frame).collect();
            if autotile.kind.is_some() {
                let name = constant(cx, "autotiles", &mut scope, &autotile.name)?;
                let what = format!("const {}* {name}[]", self.sprites[frames[0]].type_name());
                self.define("autotiles", &what, &braces(frames.iter().map(|&frame| self.pointer(frame))));
                continue;
            }
            for (key, frame) in &autotile.tiles {
                let name = constant(cx, "autotiles", &mut scope, &format!("{}[{key}]", autotile.name))?;
                let what = format!("const {}& {name}", self.sprites[*frame].type_name());
                self.define("autotiles", &what, &format!("frames::{}", self.frames[*frame]));
            }
        }
        Ok(())
    }

    fn add_rows(&mut self, rows: &[SpriteRow<'_>]) -> Result<(), Diagnostic> {
        for (row, name) in rows.iter().zip(constants(self.cx, "rows", rows.iter().map(|row| &*row.spec.name))?) {
            let first = &self.sprites[row.frames[0]];
            let states = braces(row.frames.iter().map(|&frame| self.pointer(frame)));
            let fields = format!("{{{states}, {}, {}}}", row.frames.len() - 1, tint(first));
            self.define("rows", &format!("Row<{}> {name}", first.type_name()), &fields);
        }
        Ok(())
    }
}

fn constants<'n>(
    cx: &ExportContext<'_>,
    what: &str,
    names: impl Iterator<Item = &'n str>,
) -> Result<Vec<String>, Diagnostic> {
    let mut scope = IdentifierScope::default();
    names.map(|name| constant(cx, what, &mut scope, name)).collect()
}

fn constant(cx: &ExportContext<'_>, what: &str, scope: &mut IdentifierScope, name: &str) -> Result<String, Diagnostic> {
    let made = scope.identifier(name, Case::Constant);
    made.map_err(|clash| cx.refuse(&format!("cannot tell two {what} apart: {clash}"), "rename one of them"))
}

/// The variant 0 is the art as drawn.
fn palette(table: &ColorTable, variant: usize) -> String {
    braces(table.entries.iter().map(|entry| format!("0x{:04X}", entry[variant])))
}

fn tint(sprite: &PackedSprite) -> String {
    color(sprite.palette.first().copied().unwrap_or(0))
}

fn color(entry: u8) -> String {
    format!("gfx::Color({entry})")
}

fn braces(items: impl IntoIterator<Item = String>) -> String {
    format!("{{{}}}", items.into_iter().collect::<Vec<_>>().join(", "))
}
