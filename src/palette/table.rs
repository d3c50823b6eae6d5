//! The colour table that `"indexed": FILE` gives a sheet.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files;
use crate::diagnostic::{Code, Diagnostic, Span, words};
use crate::fs::Files;
use crate::raster::recolor::changes;
use crate::raster::{Rgba, Sprite};

/// How many entries an indexed PNG holds.
pub const MOST_ENTRIES: usize = 256;

#[derive(Debug)]
pub struct GivenTable {
    pub path: PathBuf,
    /// As in the file: some may repeat, or be invisible. At least one is visible.
    pub entries: Vec<Rgba>,
}

impl GivenTable {
    /// `span` is where the spec names the file.
    pub fn read(
        path: &Path,
        span: &Span,
        files: &dyn Files,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let bytes = files.read_text_bytes(path).map_err(|error| error.at(span))?;
        let entries = files::parse_table(path, &bytes, warnings)?;
        if entries.len() > MOST_ENTRIES {
            let (file, count) = (words::path(path), words::number(entries.len()));
            let message = format!("{file} has {count} colours, but an indexed PNG holds {MOST_ENTRIES}");
            let help = "remove some colours from it, or name another palette file in `indexed`";
            return Err(Diagnostic::error(Code::TooManyColors, message).in_file(path).with_help(help));
        }
        Ok(Self { path: path.to_owned(), entries })
    }

    /// The closest visible entry, or the first of several. Clear stays clear.
    pub fn nearest(&self, color: Rgba) -> Rgba {
        let distance =
            |entry: &Rgba| entry.squared_distance(color) + 3 * u32::from(entry.alpha().abs_diff(color.alpha())).pow(2);
        let visible = self.entries.iter().copied().filter(|entry| entry.is_visible() && color.is_visible());
        visible.min_by_key(distance).unwrap_or(color)
    }

    pub fn in_nearest_entries(&self, sprite: &Sprite) -> Arc<Sprite> {
        Sprite::new(sprite.image.recolored(&changes(sprite.colors(), |color| self.nearest(color))))
    }
}
