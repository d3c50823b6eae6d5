//! The `rows` option: the states of an icon, from empty to full, for a `UISpriteRow`.

use super::colors::rgb332;
use super::sprites::PackedSprite;
use crate::bake::{Channel, Sheet};
use crate::diagnostic::words::{count, quoted};
use crate::diagnostic::{Code, Diagnostic, Lint, Span, suggest};
use crate::export::{ExportContext, OptionReader};
use crate::frames::Variant;
use crate::ids::FrameId;
use crate::raster::{Image, Rgba};
use crate::syntax::{NamePattern, UNBOUND};

/// How many states a row can have.
const STATES: std::ops::RangeInclusive<usize> = 2..=5;

pub(super) struct RowSpec {
    pub name: String,
    span: Span,
    states: Vec<NamePattern>,
}

pub(super) struct SpriteRow<'a> {
    pub spec: &'a RowSpec,
    pub frames: Vec<FrameId>,
}

pub(super) fn read(options: &mut OptionReader<'_>) -> Vec<RowSpec> {
    let mut rows = Vec::new();
    let Some(node) = options.get("rows") else { return rows };
    let named = options.reader.map(node, UNBOUND, "a row", options.report);
    for (name, span, (states, bound)) in named.into_entries() {
        if let Some(states) = options.report.take(options.reader.references(states, &bound)) {
            rows.push(RowSpec { name, span, states });
        }
    }
    rows
}

impl RowSpec {
    pub fn resolve(&self, cx: &ExportContext<'_>) -> Result<SpriteRow<'_>, Diagnostic> {
        let mut frames = Vec::new();
        for state in &self.states {
            let found: Vec<FrameId> = match state.exact() {
                Some(name) => cx.sheet.frame_named(name).into_iter().collect(),
                None => matching(cx.sheet, state).collect(),
            };
            if found.is_empty() {
                let written = state.to_string();
                let help = suggest::one_of(&written, cx.sheet.frames().map(|frame| frame.name));
                let error = Diagnostic::error(Code::UnknownName, format!("no frame matches {}", quoted(&written)));
                return Err(error.at(&state.span).with_help(help));
            }
            frames.extend(found);
            if frames.len() > *STATES.end() {
                break;
            }
        }
        if !STATES.contains(&frames.len()) {
            let found = if frames.len() > *STATES.end() { "more".to_owned() } else { count(frames.len(), "state") };
            let cause = format!("needs 2 to 5 states in a row, but {} has {found}", quoted(&self.name));
            return Err(cx.refuse(&cause, "list the icon's frames from empty to full").at(&self.span));
        }
        Ok(SpriteRow { spec: self, frames })
    }

    /// The lint `similar-states`: two states that look the same on an ESP32's TFT display.
    pub fn similar_states(&self, sheet: Sheet<'_>) -> Option<(FrameId, Diagnostic)> {
        let states: Vec<FrameId> = self.states.iter().flat_map(|state| matching(sheet, state)).collect();
        let mut variants = [None].into_iter().chain(sheet.variants().iter().map(Some));
        let (variant, [first, second]) =
            variants.find_map(|variant| Some((variant, merged_pair(sheet, &states, variant)?)))?;
        let message = format!(
            "the states {} and {} of the row {} look the same{} on an ESP32's TFT display, which keeps only RGB332",
            quoted(sheet.frame(first).name),
            quoted(sheet.frame(second).name),
            quoted(&self.name),
            variant.map(|variant| format!(" in {}", quoted(&variant.name))).unwrap_or_default(),
        );
        let help = "use colours that are further apart, or allow this lint if the game has another display";
        Some((second, Diagnostic::warning(Code::Lint(Lint::SimilarStates), message).at(&self.span).with_help(help)))
    }
}

impl SpriteRow<'_> {
    /// Rounding to the display's colours may leave nothing to tell two states apart.
    pub fn check_states_differ(&self, cx: &ExportContext<'_>, sprites: &[PackedSprite]) -> Result<(), Diagnostic> {
        let as_drawn = |frame| cx.sheet.frame_pixels(frame, Channel::Art(None));
        for &a in &self.frames {
            for &b in &self.frames {
                let [first, second] = [a, b].map(|frame| cx.sheet.frame(frame).name);
                if sprites[a] == sprites[b] && as_drawn(a) != as_drawn(b) {
                    let both = format!("{} and {}", quoted(first), quoted(second));
                    let cause = format!("rounds colours to RGB565, which makes {both} identical");
                    let error = cx.refuse(&cause, "draw them in colours that are further apart");
                    return Err(error.at(&self.spec.span).for_frame(second));
                }
            }
        }
        Ok(())
    }
}

fn matching(sheet: Sheet<'_>, state: &NamePattern) -> impl Iterator<Item = FrameId> {
    sheet.frames().filter(|frame| state.matches(frame.name)).map(|frame| frame.id)
}

/// Two states that differ in this variant, but not in RGB332.
fn merged_pair(sheet: Sheet<'_>, states: &[FrameId], variant: Option<&Variant>) -> Option<[FrameId; 2]> {
    let shown = |color: &Rgba| color.is_visible().then(|| rgb332(*color));
    let look_alike =
        |a: &Image, b: &Image| a.size() == b.size() && a.pixels().iter().map(shown).eq(b.pixels().iter().map(shown));
    let images: Vec<Image> = states.iter().map(|&frame| sheet.frame_pixels(frame, Channel::Art(variant))).collect();
    for (second, later) in images.iter().enumerate() {
        for (first, earlier) in images[..second].iter().enumerate() {
            if earlier != later && look_alike(earlier, later) {
                return Some([states[first], states[second]]);
            }
        }
    }
    None
}
