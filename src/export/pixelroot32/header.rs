//! Writes the header: a namespace for each kind of thing, with a constant for each name.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Row;
use super::colors::{ENTRIES, Inks};
use super::sprites::Sprite;
use crate::diagnostic::Diagnostic;
use crate::export::code::{Case, Scope};
use crate::export::{Job, step_times};
use crate::ids::FrameId;

struct Header<'a> {
    job: &'a Job<'a>,
    sprites: &'a [Sprite],
    /// Each frame's constant.
    frames: Vec<String>,
    /// The definitions in each inner namespace.
    spaces: IndexMap<&'static str, String>,
}

pub(super) fn write(
    job: &Job<'_>,
    namespace: &str,
    inks: &Inks,
    sprites: &[Sprite],
    rows: &[Row<'_>],
) -> Result<String, Diagnostic> {
    let spaces = ["palettes", "data", "frames", "tints", "pivots", "steps", "anims", "autotiles", "rows"];
    let frames = constants(job, "frames", job.sheet.atlas.frames.keys())?;
    let mut header = Header { job, sprites, frames, spaces: spaces.map(|space| (space, String::new())).into() };
    for (look, name) in constants(job, "variants", job.sheet.atlas.variants())?.iter().enumerate() {
        header.define("palettes", &format!("uint16_t {name}[{ENTRIES}]"), &table(inks, look + 1));
    }
    header.add_frames();
    header.add_anims()?;
    header.add_maps()?;
    header.add_rows(rows)?;

    let mut text = "// Written by bakesheet. Change the art or the spec, not this file.\n".to_owned();
    for bpp in [2, 4].into_iter().filter(|&bpp| sprites.iter().any(|sprite| sprite.bpp == bpp)) {
        text +=
            &format!("// Build the engine with PIXELROOT32_ENABLE_{bpp}BPP_SPRITES, or some sprites draw nothing.\n");
    }
    text += "#pragma once\n\n#include <stdint.h>\n#include <type_traits>\n\n#include <graphics/Renderer.h>\n\n";
    text += &format!("namespace {namespace} {{\n\n{}\n", include_str!("types.h").replace('\r', ""));
    text += &format!("// RGB565, as drawn.\ninline constexpr uint16_t kPalette[{ENTRIES}] = {};\n\n", table(inks, 0));
    for (space, body) in header.spaces.iter().filter(|(_, body)| !body.is_empty()) {
        text += &format!("namespace {space} {{\n{body}}}  // namespace {space}\n\n");
    }
    Ok(text + &format!("}}  // namespace {namespace}\n"))
}

impl Header<'_> {
    fn define(&mut self, space: &str, what: &str, value: &str) {
        self.spaces[space] += &format!("inline constexpr {what} = {value};\n");
    }

    fn add_frames(&mut self) {
        let (mut arrays, mut palettes) = (FxHashMap::default(), FxHashMap::default());
        for (index, sprite) in self.sprites.iter().enumerate() {
            let (name, size) = (self.frames[index].clone(), sprite.size);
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
            if let Some([x, y]) = self.job.sheet.art.frames[index].geometry.pivot {
                let pixels = [(x, size.w), (y, size.h)].map(|(share, side)| (share * f64::from(side)).round());
                self.define("pivots", &format!("Pivot {name}"), &braces(pixels.map(|at| (at as u8).to_string())));
            }
        }
    }

    fn add_pixels(&mut self, name: &str, sprite: &Sprite) {
        let (kind, digits) = if sprite.bpp == 1 { ("uint16_t", 4) } else { ("uint8_t", 2) };
        let line = |row: &Vec<u16>| row.iter().map(|unit| format!(" 0x{unit:0digits$X},")).collect::<String>();
        let lines: String = sprite.rows.iter().map(|row| format!(" {}\n", line(row))).collect();
        if sprite.bpp == 2 {
            // The engine reads these a word at a time.
            self.spaces["data"] += "alignas(2) ";
        }
        self.define("data", &format!("{kind} {name}[]"), &format!("{{\n{lines}}}"));
    }

    fn pointer(&self, frame: FrameId) -> String {
        format!("&frames::{}", self.frames[frame])
    }

    fn add_anims(&mut self) -> Result<(), Diagnostic> {
        let (anims, clips) = (&self.job.sheet.art.anims, &self.job.sheet.atlas.anims);
        for ((anim, clip), name) in
            anims.iter().zip(clips.values()).zip(constants(self.job, "animations", clips.keys())?)
        {
            let kind = self.sprites[anim.frames[0]].type_name();
            let times: Vec<u64> = step_times(clip).iter().map(|ms| ms.round() as u64).collect();
            let steps = anim.frames.iter().zip(&times).map(|(&frame, ms)| format!("{{{}, {ms}}}", self.pointer(frame)));
            self.define("steps", &format!("Step<{kind}> {name}[]"), &braces(steps));
            let fields = format!("{{steps::{name}, {}, {}, {}}}", times.len(), times.iter().sum::<u64>(), anim.looping);
            self.define("anims", &format!("Animation<{kind}> {name}"), &fields);
        }
        Ok(())
    }

    /// An array by mask for a map with a kind, and otherwise a reference for each key.
    fn add_maps(&mut self) -> Result<(), Diagnostic> {
        let mut members = Vec::new();
        for map in &self.job.sheet.art.autotiles {
            if map.kind.is_some() {
                let kind = format!("const {}*", self.sprites[map.tiles[0].1].type_name());
                members.push((map.name.clone(), kind, "[]", braces(map.tiles.iter().map(|tile| self.pointer(tile.1)))));
            } else {
                members.extend(map.tiles.iter().map(|(key, frame)| {
                    let kind = format!("const {}&", self.sprites[*frame].type_name());
                    (format!("{}[{key}]", map.name), kind, "", format!("frames::{}", self.frames[*frame]))
                }));
            }
        }
        let names = constants(self.job, "autotiles", members.iter().map(|member| &member.0))?;
        for (name, (_, kind, suffix, value)) in names.iter().zip(&members) {
            self.define("autotiles", &format!("{kind} {name}{suffix}"), value);
        }
        Ok(())
    }

    fn add_rows(&mut self, rows: &[Row<'_>]) -> Result<(), Diagnostic> {
        for (row, name) in rows.iter().zip(constants(self.job, "rows", rows.iter().map(|row| row.name))?) {
            let first = &self.sprites[row.frames[0]];
            let states = braces(row.frames.iter().map(|&frame| self.pointer(frame)));
            let fields = format!("{{{states}, {}, {}}}", row.frames.len() - 1, tint(first));
            self.define("rows", &format!("Row<{}> {name}", first.type_name()), &fields);
        }
        Ok(())
    }
}

fn constants(
    job: &Job<'_>,
    what: &str,
    names: impl Iterator<Item = impl AsRef<str>>,
) -> Result<Vec<String>, Diagnostic> {
    let mut scope = Scope::default();
    let made: Result<_, String> = names.map(|name| scope.identifier(name.as_ref(), Case::Constant)).collect();
    made.map_err(|clash| job.refuse(&format!("cannot tell two {what} apart: {clash}"), "rename one of them"))
}

fn table(inks: &Inks, look: usize) -> String {
    braces(inks.table.iter().map(|ink| format!("0x{:04X}", ink[look])))
}

fn tint(sprite: &Sprite) -> String {
    color(sprite.palette.first().copied().unwrap_or(0))
}

fn color(entry: u8) -> String {
    format!("gfx::Color({entry})")
}

fn braces(items: impl IntoIterator<Item = String>) -> String {
    format!("{{{}}}", items.into_iter().collect::<Vec<_>>().join(", "))
}
