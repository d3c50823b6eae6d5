//! Finds states of a PixelRoot32 row that look the same on an ESP32's TFT display.

use rustc_hash::FxHashMap;

use super::{Linter, finding};
use crate::diagnostic::{Diagnostic, Lint, words};
use crate::export::{rgb332, row_states};
use crate::frames::Variant;
use crate::ids::FrameId;
use crate::raster::Rgba;

impl Linter<'_> {
    pub(super) fn similar_states(&self) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        for (row, span, references) in self.exports.iter().flat_map(|export| &export.options.rows) {
            let states = row_states(&self.art.frames, references);
            let mut variants = [None].into_iter().chain(self.art.variants.iter().map(Some));
            let found = variants.find_map(|variant| Some((variant, self.merged_pair(&states, variant)?)));
            let Some((variant, pair)) = found else { continue };
            let [first, second] = pair.map(|frame| &self.art.frames[frame]);
            let Some(level) = self.level(Lint::SimilarStates, Some(second)) else { continue };
            let message = format!(
                "the states {} and {} of the row {} look the same{} on an ESP32's TFT display, which keeps only RGB332",
                words::quoted(&first.name),
                words::quoted(&second.name),
                words::quoted(row),
                variant.map(|variant| format!(" in {}", words::quoted(&variant.name))).unwrap_or_default(),
            );
            let help = "use colours that are further apart, or allow this lint if the game has another display";
            findings
                .push(finding(Lint::SimilarStates, level, message).at(span).for_frame(&second.name).with_help(help));
        }
        findings
    }

    /// Two states that differ in this variant, but not in RGB332.
    fn merged_pair(&self, states: &[FrameId], variant: Option<&Variant>) -> Option<[FrameId; 2]> {
        let size = |state: usize| self.art.frames[states[state]].sprite.image.size();
        let shown = |color: &Rgba| color.is_visible().then(|| rgb332(*color));
        let pixels: Vec<Vec<Rgba>> = states.iter().map(|&frame| self.pixels_in(frame, variant)).collect();
        for (second, later) in pixels.iter().enumerate() {
            for (first, earlier) in pixels[..second].iter().enumerate() {
                if size(first) == size(second)
                    && earlier != later
                    && earlier.iter().map(shown).eq(later.iter().map(shown))
                {
                    return Some([states[first], states[second]]);
                }
            }
        }
        None
    }

    fn pixels_in(&self, index: FrameId, variant: Option<&Variant>) -> Vec<Rgba> {
        let frame = &self.art.frames[index];
        let changes = variant.map(|variant| variant.changes(index, frame, frame.sprite.colors()));
        let changes: FxHashMap<Rgba, Rgba> = changes.into_iter().flatten().collect();
        frame.sprite.image.pixels().iter().map(|color| *changes.get(color).unwrap_or(color)).collect()
    }
}
