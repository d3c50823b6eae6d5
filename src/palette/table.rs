//! The colour table that `"indexed": FILE` gives a sheet.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::files;
use crate::codec::decoded::FullPalette;
use crate::diagnostic::{Code, Diagnostic, Span, words};
use crate::fs::Files;
use crate::raster::recolor::changes;
use crate::raster::{Image, Rgba, Size, SparseImage, Sprite};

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
            let file = words::path(path);
            let count = words::number(entries.len());
            let message = format!("{file} has {count} colours, but an indexed PNG holds {MOST_ENTRIES}");
            let help = "remove some colours from it, or name another palette file in `indexed`";
            return Err(Diagnostic::error(Code::TooManyColors, message).in_file(path).with_help(help));
        }
        Ok(Self { path: path.to_owned(), entries })
    }

    /// The palette in which indexed art shows its indexes. `None` if no colour comes twice: a colour then tells its index.
    pub fn palette_of_indexes(&self) -> Option<FullPalette> {
        self.repeats().iter().any(Option::is_some).then(|| {
            let mut palette: FullPalette = std::array::from_fn(|index| Rgba::of_index(index as u8));
            // Clear pixels take this entry anyway, and so they take no memory.
            if let Some(clear) = self.entries.iter().position(|entry| !entry.is_visible()) {
                palette[clear] = Rgba::CLEAR;
            }
            palette
        })
    }

    /// For each entry, its colour if an earlier entry has that too.
    fn repeats(&self) -> Vec<Option<Rgba>> {
        let mut seen = FxHashSet::default();
        let colors = self.entries.iter().map(|entry| entry.with_alpha(entry.alpha()));
        colors.map(|color| (!seen.insert(color)).then_some(color)).collect()
    }

    /// Keeps only the indexes that make a difference: the entry has the pixel's colour, and is not the first that has.
    pub fn with_repeated_indexes(&self, sprite: &Arc<Sprite>) -> Arc<Sprite> {
        let Some(indexes) = &sprite.indexes else { return Arc::clone(sprite) };
        let repeats = self.repeats();
        let mut kept = Image::new(indexes.size());
        let area = indexes.visible_bounds().unwrap_or(Size::default().at(0, 0));
        for y in area.y..area.bottom() {
            for x in area.x..area.right() {
                let Some(index) = indexes.get(x, y).as_index() else { continue };
                if repeats.get(usize::from(index)) == Some(&Some(sprite.image.get(x, y))) {
                    kept.set(x, y, Rgba::of_index(index));
                }
            }
        }
        let kept = Some(SparseImage::new(kept)).filter(|kept| kept.visible_bounds().is_some());
        Sprite::with_indexes(sprite.image.clone(), kept)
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
