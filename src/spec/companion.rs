//! The `companions` of a spec: further sheets with the same layout, such as a normal map.

use rustc_hash::FxHashMap;

use super::values::SpecReadContext;
use super::{FilePart, LayerOrSlice};
use crate::codec::file::is_image;
use crate::diagnostic::{Code, Diagnostic, Span, words};
use crate::geometry::guides;
use crate::limits;
use crate::syntax::json_schema::{Key, pattern, record, requiring_any, text};
use crate::syntax::{JsonNode, JsonObject, NamePatternReader, UNBOUND, name};

/// The name of the companion whose colours are directions.
pub const NORMAL_MAP: &str = "normal";

#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    Key::new("suffix", "With _normal, hero_normal.png goes with hero.png, and is no frame itself.", text),
    Key::new("layer", "The layer that it is painted on, which is then left out of the picture.", pattern),
];

const WHAT: &str = "a companion";

/// It has a suffix, a layer or both.
#[derive(Debug)]
pub struct CompanionSpec {
    pub name: String,
    pub span: Span,
    /// What the name of its file adds to that of the art's file.
    pub suffix: Option<String>,
    /// For art that has no such file.
    pub layer: Option<FilePart>,
}

impl CompanionSpec {
    /// Whether its colours are directions, which change when the art is flipped or turned.
    pub fn is_normal_map(&self) -> bool {
        self.name == NORMAL_MAP
    }

    /// The stems that its file for the art called `stem` may have. For `a.9`, they are `a.9_n` and `a_n.9`.
    pub fn stems_for(&self, stem: &str) -> Vec<String> {
        let Some(suffix) = &self.suffix else { return Vec::new() };
        let before_guides = guides::without_suffix(stem).map(|bare| format!("{bare}{suffix}.9"));
        [format!("{stem}{suffix}")].into_iter().chain(before_guides).collect()
    }

    /// If a file called `stem` is one of its own: the stem of the art that it goes with, with its case folded.
    pub fn art_stem(&self, stem: &str) -> Option<String> {
        without_suffix(stem, self.suffix.as_ref()?)
    }
}

/// As in [`CompanionSpec::art_stem`].
pub(super) fn without_suffix(stem: &str, suffix: &str) -> Option<String> {
    let suffix = name::folded(suffix);
    let stem = name::folded(stem);
    let bare = |stem: &str| {
        stem.strip_suffix(&suffix).filter(|bare| !bare.is_empty() && !bare.ends_with('/')).map(str::to_owned)
    };
    bare(&stem).or_else(|| Some(bare(stem.strip_suffix(".9")?)? + ".9"))
}

/// The suffixes of `companions`. What is wrong with them is reported by [`read_all`].
pub(super) fn suffixes_in(node: Option<&JsonNode>, reader: &mut NamePatternReader<'_>) -> Vec<String> {
    let members = node.and_then(|node| node.members().ok()).unwrap_or_default();
    let suffixes = members.iter().filter_map(|(_, companion)| reader.text(companion.get("suffix")?, UNBOUND).ok());
    suffixes.filter(|suffix| !suffix.is_empty()).collect()
}

pub(super) fn schema() -> serde_json::Value {
    requiring_any(&["suffix", "layer"], record(KEYS))
}

pub(super) fn read_all(node: &JsonNode, cx: &mut SpecReadContext<'_>) -> Vec<CompanionSpec> {
    let help = r#"write `{"normal": {"suffix": "_normal"}}`, or `{"glow": {"layer": "glow"}}`"#;
    let members = cx.take_essential(node.members().map_err(|error| error.with_help(help))).unwrap_or_default();
    if members.len() > limits::COMPANIONS {
        let message = format!("there are more than the limit of {} companions", limits::COMPANIONS);
        cx.take_essential::<()>(Err(Diagnostic::error(Code::Limit, message).at(&node.span).with_help("remove some")));
        return Vec::new();
    }
    let palette = cx.palette;
    let variant = |name: &'_ str| (name::folded(name), format!("the team or variant {}", words::quoted(name)));
    let mut taken: FxHashMap<String, String> = palette.variants.iter().map(|spec| variant(&spec.name)).collect();
    let mut all = Vec::new();
    for (key_span, value) in members {
        cx.report.take(check_name(&value.key, &mut taken).map_err(|error| error.at(key_span)));
        let before = cx.report.error_count();
        all.extend(read(value, key_span, help, cx));
        // Its files would be taken for frames.
        cx.are_frames_known &= cx.report.error_count() == before;
    }
    all
}

/// `taken` says who has each name, with its case folded.
fn check_name(companion: &str, taken: &mut FxHashMap<String, String>) -> Result<(), Diagnostic> {
    name::check_page_image(companion, WHAT)?;
    let folded = name::folded(companion);
    if ["lut", "index"].contains(&folded.as_str()) {
        return Err(name::invalid(companion, WHAT, "the files of the `lut` export use that name"));
    }
    let own = format!("the companion {}", words::quoted(companion));
    match taken.insert(folded, own.clone()) {
        Some(other) => {
            let message = format!("{other} and {own} would be written to the same file");
            Err(Diagnostic::error(Code::Duplicate, message).with_help("rename one"))
        }
        None => Ok(()),
    }
}

fn read(node: &JsonNode, key_span: &Span, help: &str, cx: &mut SpecReadContext<'_>) -> Option<CompanionSpec> {
    if cx.report.take(node.members().map_err(|error| error.with_help(help)))?.is_empty() {
        let message = format!("the companion {} needs a `suffix` or a `layer`", words::quoted(&node.key));
        return cx.report.take(Err(Diagnostic::error(Code::MissingKey, message).at(&node.span).with_help(help)));
    }
    let fields = JsonObject::with_keys(node, KEYS, cx.report)?;
    let suffix = fields.read("suffix", cx.report, |node| {
        let suffix = cx.reader.text(node, UNBOUND)?;
        if suffix.is_empty() || suffix.contains(['/', '\\']) || is_image(format!("a{suffix}").as_ref()) {
            let help = "for `hero_normal.png` beside `hero.png`, it is `_normal`";
            return Err(node.must_be("the end of a file's name, without its extension").with_help(help));
        }
        Ok(suffix)
    });
    let layer = fields.read("layer", cx.report, |node| {
        Ok(FilePart {
            kind: LayerOrSlice::Layer,
            name: cx.reader.text(node, UNBOUND)?,
            is_separate: false,
            span: node.span.clone(),
        })
    });
    Some(CompanionSpec { name: node.key.to_string(), span: key_span.clone(), suffix, layer })
}
