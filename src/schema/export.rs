//! The schema of an entry in a spec's `exports`.

use serde_json::{Value, json};

use crate::export::{BIT_DEPTHS, Format};
use crate::syntax::shape::{Row, boolean, choice, either, map, patterns, record, requiring, text};

pub fn export() -> Value {
    let objects = Format::NAMES.iter().map(|&(name, format)| {
        let rows = options(format).into_iter().chain([("format", "The format to write.", json!({"const": name}))]);
        requiring(if format == Format::Template { format.keys() } else { &["format"] }, record(format.keys(), rows))
    });
    let mut bare = Format::NAMES.to_vec();
    bare.retain(|row| row.1 != Format::Template);
    either([choice(&bare)].into_iter().chain(objects))
}

fn options(format: Format) -> Vec<Row> {
    match format {
        Format::Pixi => vec![
            ("prefix_variants", "In a variant's file, names look like red/walk_0.", boolean()),
            ("forge_walls", "A blob47 map whose tiles also get the names that forge's autotiler wants.", text()),
        ],
        Format::Phaser => vec![("texture", "The key that the game loads the sheet under. Default: its name.", text())],
        Format::Css => vec![("prefix", "What each class name starts with. Default: the sheet's name.", text())],
        Format::PixelRoot32 => vec![
            ("namespace", "The C++ namespace, such as game::art. Default: the sheet's name.", text()),
            ("bpp", "Bits a pixel. Default: the least that loses nothing.", json!({"enum": BIT_DEPTHS})),
            ("rows", "For UISpriteRow: each row's 2 to 5 frames, from empty to full.", map(patterns())),
        ],
        Format::Template => vec![
            ("template", "The path of a Jinja template.", text()),
            ("ext", "The extension of the file to write.", text()),
        ],
        _ => Vec::new(),
    }
}
