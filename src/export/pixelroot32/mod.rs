//! PixelRoot32: one C++17 header. The engine has no sheets, so each frame is an array of its own.

mod colors;
mod header;
mod rows;
mod sprites;

use serde_json::json;

use super::code::{self, Case};
use super::{ExportContext, ExportFormat, Exporter, OptionReader, TextFile};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::quoted;
use crate::frames::SheetArt;
use crate::ids::FrameId;
use crate::syntax::json_schema::{KeyWithSchema, map, patterns, text};
use colors::ColorTable;
use rows::RowSpec;

pub(super) const FORMAT: ExportFormat = ExportFormat { options, ..ExportFormat::new("pixelroot32", read) };

const BIT_DEPTHS: [u32; 3] = [1, 2, 4];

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
    let (rows, namespace) = (rows::read(options), options.text("namespace"));
    let bpp = options.read("bpp", |node| {
        node.whole_number(1..=4).ok().filter(|bpp| BIT_DEPTHS.contains(bpp)).ok_or_else(|| node.must_be("1, 2 or 4"))
    });
    Some(Box::new(PixelRoot32 { namespace, bpp, rows }))
}

impl Exporter for PixelRoot32 {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<TextFile>, Diagnostic> {
        let namespace = namespace(cx, self.namespace.as_deref())?;
        let rows = self.rows.iter().map(|row| row.resolve(cx)).collect::<Result<Vec<_>, _>>()?;
        let table = ColorTable::of(cx)?;
        let sprites = sprites::pack(cx, self.bpp, &table, &rows)?;
        for row in &rows {
            row.check_states_differ(cx, &sprites)?;
        }
        Ok(vec![cx.file(0, None, "h", header::write(cx, &namespace, &table, &sprites, &rows)?)])
    }

    fn lint(&self, art: &SheetArt) -> Vec<(FrameId, Diagnostic)> {
        self.rows.iter().filter_map(|row| row.similar_states(art)).collect()
    }
}

fn namespace(cx: &ExportContext<'_>, given: Option<&str>) -> Result<String, Diagnostic> {
    let is_taken = |word: &str| code::is_keyword(word) || matches!(word, "main" | "std");
    let Some(given) = given else {
        let made = code::identifier(&cx.sheet.name, Case::Snake);
        return Ok(if is_taken(&made) { made + "_" } else { made });
    };
    let is_usable = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !is_taken(word)
    };
    if given.split("::").all(is_usable) {
        return Ok(given.to_owned());
    }
    let cause = format!("cannot use {} as its `namespace`", quoted(given));
    Err(cx.refuse(&cause, "use identifiers that are no keywords, such as `game::art`"))
}
