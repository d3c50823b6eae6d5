//! PixelRoot32: one C++17 header. The engine has no sheets, so each frame is an array of its own.

mod colors;
mod header;
mod rows;
mod sprites;

use serde_json::json;

use super::code::{self, Case};
use super::{ExportContext, ExportFile, ExportFormat, Exporter, OptionReader};
use crate::bake::Sheet;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::quoted;
use crate::ids::FrameId;
use crate::syntax::json_schema::{KeyWithSchema, map, patterns, text};
use colors::ColorTable;
use rows::RowSpec;

pub(super) const FORMAT: ExportFormat = ExportFormat { options, ..ExportFormat::new("pixelroot32", read) };

const BIT_DEPTHS: [u32; 3] = [1, 2, 4];

/// Words that the C library or an Arduino sketch declares outside any namespace, and that a sheet may well be called.
const GLOBAL_NAMES: &str = "abort abs acos asin atan atan2 basename ceil clock clock_t clone cos daylight div exit exp \
    finite floor free gamma index j0 j1 key_t labs log log10 log2 malloc mode_t nan pow printf ptrdiff_t puts rand \
    random remainder remove rename rewind round select setup sin size_t sqrt stderr stdin stdout system tan time \
    time_t timezone tm trunc y0 y1";

struct PixelRoot32 {
    namespace: Option<String>,
    bpp: Option<u32>,
    rows: Vec<RowSpec>,
}

fn options() -> Vec<KeyWithSchema> {
    vec![
        ("namespace", "The C++ namespace, such as game::art. Default: the sheet's name.", text()),
        ("bpp", "Bits a pixel. Default: the least that loses nothing.", json!({"enum": BIT_DEPTHS})),
        ("rows", "For UISpriteRow: each row's 2 to 5 frames, from empty to full.", map(patterns())),
    ]
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let rows = rows::read(options);
    let namespace = options.text("namespace");
    let bpp = options.read("bpp", |node| {
        node.whole_number(1..=4).ok().filter(|bpp| BIT_DEPTHS.contains(bpp)).ok_or_else(|| node.must_be("1, 2 or 4"))
    });
    Some(Box::new(PixelRoot32 { namespace, bpp, rows }))
}

impl Exporter for PixelRoot32 {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        let namespace = namespace(cx, self.namespace.as_deref())?;
        let rows = self.rows.iter().map(|row| row.resolve(cx)).collect::<Result<Vec<_>, _>>()?;
        let table = ColorTable::of(cx)?;
        let row_frames: Vec<&[FrameId]> = rows.iter().map(|row| &row.frames[..]).collect();
        let sprites = sprites::pack(cx, self.bpp, &table, &row_frames)?;
        for row in &rows {
            row.check_states_differ(cx, &sprites)?;
        }
        Ok(vec![cx.file(0, None, "h", header::write(cx, &namespace, &table, &sprites, &rows)?)])
    }

    fn lint(&self, sheet: Sheet<'_>) -> Vec<(FrameId, Diagnostic)> {
        self.rows.iter().filter_map(|row| row.similar_states(sheet)).collect()
    }
}

fn namespace(cx: &ExportContext<'_>, given: Option<&str>) -> Result<String, Diagnostic> {
    let Some(given) = given else {
        let made = code::identifier(cx.sheet.name, Case::Snake);
        return Ok(if is_reserved(&made) || is_global(&made) { made + "_" } else { made });
    };
    let is_usable = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !is_reserved(word)
    };
    if given.split("::").all(is_usable) && !given.split("::").next().is_some_and(is_global) {
        return Ok(given.to_owned());
    }
    let cause = format!("cannot use {} as its `namespace`", quoted(given));
    Err(cx.refuse(&cause, "use identifiers that C++ and its library do not have, such as `game::art`"))
}

/// Whether no namespace can have this name: a keyword, a macro, or a type that the header uses.
fn is_reserved(word: &str) -> bool {
    let is_integer = word.strip_prefix('u').unwrap_or(word).strip_prefix("int").is_some_and(|rest| {
        let bits = rest.trim_start_matches("_fast").trim_start_matches("_least");
        matches!(bits, "8_t" | "16_t" | "32_t" | "64_t" | "max_t" | "ptr_t")
    });
    is_integer || code::is_keyword(word) || matches!(word, "main" | "std" | "errno" | "linux" | "unix")
}

fn is_global(word: &str) -> bool {
    GLOBAL_NAMES.split(' ').any(|name| name == word)
}
