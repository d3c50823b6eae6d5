//! TexturePacker's generic JSON, as a hash or an array, for each page and variant.

use serde::Serialize;

use super::keys::{self, Changed, ChosenKeys};
use super::packer_json::{self, NamedFrame, PackerFrame, PackerImage, PageDocument};
use super::{ExportContext, ExportFile, ExportFormat, Exporter, OptionReader, phaser};
use crate::diagnostic::Diagnostic;
use crate::syntax::JsonNode;
use crate::syntax::json_lines::{Spacing, to_text};
use crate::syntax::json_schema::boolean;

pub(super) const FORMAT: ExportFormat = ExportFormat {
    options: || {
        vec![
            ("array", "Write `frames` as a list, in which each frame has a `filename`.", boolean()),
            keys::option(PARTS),
        ]
    },
    repeats_for_variants: true,
    ..ExportFormat::new("texturepacker", read)
};

const PARTS: &[&str] = &["file", "page", "frames"];

struct TexturePacker {
    array: bool,
    keys: ChosenKeys,
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let array = options.read("array", JsonNode::boolean).unwrap_or(false);
    Some(Box::new(TexturePacker { array, keys: ChosenKeys::read(options, PARTS) }))
}

#[derive(Serialize)]
struct Meta<'a> {
    app: &'a str,
    version: &'a str,
    #[serde(flatten)]
    image: PackerImage<'a>,
}

fn spacing(path: &[&str]) -> Spacing {
    match path {
        [] | [_] => Spacing::Lines,
        ["frames", _] => Spacing::Spaced,
        _ => Spacing::Compact,
    }
}

impl Exporter for TexturePacker {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        packer_json::refuse_reserved_frames(cx, phaser::RESERVED_FRAMES)?;
        self.keys.check(cx, &["frames", "meta"])?;
        let mut files = Vec::new();
        for (page, frames) in packer_json::frames_by_page(cx).iter().enumerate() {
            let items = frames.iter().map(|named| Changed(item(named), self.keys.of_frame(named.frame.name)));
            let frames = &packer_json::write_frames(items.collect(), self.array, spacing);
            for variant in cx.sheet.atlas.base_and_variants() {
                let meta = Meta { app: "bakesheet", version: "1", image: PackerImage::new(cx, page, variant) };
                let meta = Changed(meta, self.keys.of_page(page, variant));
                let text = to_text(&PageDocument::new(frames, meta, &self.keys), spacing);
                files.push(cx.file(page, variant, "texturepacker.json", text));
            }
        }
        Ok(files)
    }
}

/// The format has no key of its own for a nine-slice, so it gets both PixiJS's and Phaser's.
fn item<'a>(named: &'a NamedFrame<'_>) -> PackerFrame<'a> {
    PackerFrame { borders: named.borders(), scale9_borders: named.centre(), ..named.as_item() }
}
