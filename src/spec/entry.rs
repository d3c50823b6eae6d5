//! The entries of `frames`: which frames there are.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::origin::ORIGIN_KEYS;
use super::values::SpecReadContext;
use super::{FrameOptions, NineSliceSource, Split, TagRule, options};
use crate::cache::key_of;
use crate::diagnostic::{Code, Diagnostic, Span, words};
use crate::geometry::guides;
use crate::limits;
use crate::syntax::json_schema::{either, record, requiring_any, text, with_vars};
use crate::syntax::{BoundVars, Globs, JsonNode, JsonObject, NamePattern, NamePatternReader, UNBOUND, Value, name};

#[derive(Debug)]
pub struct Entry {
    /// The pattern or glob as it was written, to show in summaries.
    pub label: String,
    pub span: Span,
    pub selection: Selection,
}

#[derive(Debug)]
pub enum Selection {
    Names(Vec<NamedFrame>),
    /// The files that match; with no globs, every image.
    Files {
        globs: Option<Globs>,
        exclude: Globs,
        /// One for each glob if the entry can use captures, and otherwise one for all.
        rules: Vec<FileRule>,
    },
    /// `from` with no `name`, or with `split`: all that the file holds, for each value of the vars in its path.
    Whole(Vec<FileRule>),
}

/// What an entry does with a file that it takes whole.
#[derive(Clone, Debug, Default)]
pub struct FileRule {
    pub options: Arc<FrameOptions>,
    /// What takes the place of the file's stem. Its stars are the glob's captures, and that of a `split`.
    pub name: Option<NamePattern>,
    pub tags: Arc<TagRule>,
    /// Whether it is the rule of just one glob, and can use what that captures.
    pub takes_captures: bool,
}

#[derive(Debug)]
pub struct NamedFrame {
    pub name: String,
    pub options: Arc<FrameOptions>,
    pub piece: PieceIndex,
    /// Its name was written with `.9`, in an entry that reads guides.
    pub has_guides: bool,
}

/// A name's place among those of its entry that take pieces from the same origin.
#[derive(Clone, Copy, Debug)]
pub struct PieceIndex {
    /// Which origin that is. An entry has one for each value of the vars in its origin.
    pub series: usize,
    pub index: usize,
    pub count: usize,
}

impl PieceIndex {
    pub const ONLY: Self = Self { series: 0, index: 0, count: 1 };
}

impl NamedFrame {
    pub(super) fn plain(name: String, options: &Arc<FrameOptions>) -> Self {
        Self { name, options: Arc::clone(options), piece: PieceIndex::ONLY, has_guides: false }
    }

    /// Whether the two were read with the same values of the vars that their options use.
    pub fn shares_options(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.options, &other.options)
    }
}

impl Entry {
    /// The frames that it names itself.
    pub fn named(&self) -> &[NamedFrame] {
        if let Selection::Names(names) = &self.selection { names } else { &[] }
    }

    pub fn is_glob(&self) -> bool {
        matches!(self.selection, Selection::Files { .. })
    }

    /// Whether it takes the file at this path under `source`, without naming it.
    pub fn has_glob_for(&self, path: &str) -> bool {
        let Selection::Files { globs, exclude, .. } = &self.selection else { return false };
        globs.as_ref().is_none_or(|globs| !globs.matching(path).is_empty()) && !exclude.covers(path)
    }

    pub(super) fn every_image(span: Span) -> Self {
        let selection = Selection::Files { globs: None, exclude: Globs::default(), rules: vec![FileRule::default()] };
        Self { label: "every image".to_owned(), span, selection }
    }
}

pub fn too_many_frames(span: &Span) -> Diagnostic {
    let message = format!("there are more than the limit of {} frames", words::number(limits::FRAMES));
    Diagnostic::error(Code::Limit, message).at(span).with_help("check the ranges, or split the sheet in two")
}

pub(super) fn schema() -> serde_json::Value {
    either([text(), with_vars(requiring_any(&["name", "files", "from"], record(options::KEYS)))])
}

pub(super) fn read_all(node: &JsonNode, cx: &mut SpecReadContext<'_>) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut frames = 0;
    for item in node.one_or_many() {
        let Some(entry) = read(item, cx) else {
            cx.are_frames_known = false;
            if cx.reader.budget.is_spent() { break } else { continue }
        };
        frames += entry.named().len();
        if frames > limits::FRAMES {
            cx.take_essential::<()>(Err(too_many_frames(&entry.span)));
            break;
        }
        entries.push(entry);
    }
    entries
}

fn read(node: &JsonNode, cx: &mut SpecReadContext<'_>) -> Option<Entry> {
    let entry = |shown: &JsonNode, selection| {
        let parts: Vec<&str> = shown.one_or_many().iter().filter_map(JsonNode::as_text).collect();
        Some(Entry { label: parts.join(", "), span: shown.span.clone(), selection })
    };
    if node.as_text().is_some() {
        let options = Arc::<FrameOptions>::default();
        let names = read_names(node, cx)?.into_iter().map(|(name, _)| NamedFrame::plain(name, &options));
        return entry(node, Selection::Names(names.collect()));
    }
    if !node.is_object() {
        return cx.take_essential(Err(node.must_be("a list of names and of objects such as `{\"name\": \"hero\"}`")));
    }
    let fields = JsonObject::with_keys(node, options::KEYS, cx.report)?;
    if let Some(files) = fields.get("files") {
        let count = fields.get("slice").and_then(|slice| slice.get("count"));
        let takes_captures = fields.get("name").or(fields.get("tags")).or(count).is_some();
        let globs = cx.report.take(cx.reader.globs_with_bindings(files, UNBOUND, takes_captures));
        let exclude = fields.get("exclude").map_or(Ok(Globs::default()), |node| cx.reader.globs(node, UNBOUND));
        let exclude = cx.report.take(exclude);
        let rules = match &globs {
            _ if !takes_captures => read_rule(&fields, UNBOUND, &[], cx).map(|rule| vec![rule]),
            Some((globs, bindings)) => {
                let rule = |(glob, bound)| {
                    Some(FileRule { takes_captures, ..read_rule(&fields, bound, &globs.capture_names(glob), cx)? })
                };
                bindings.iter().enumerate().map(rule).collect()
            }
            None => None,
        };
        let ((globs, _), rules) = (globs?, rules?);
        // An empty list of globs matches no file, but there is always a rule.
        let rules = if rules.is_empty() { vec![FileRule::default()] } else { rules };
        return entry(files, Selection::Files { globs: Some(globs), exclude: exclude?, rules });
    }
    fields.forbid(&["exclude"], "without `files`", cx.report);
    if let Some(from) = fields.get("from").filter(|_| fields.get("name").is_none() || fields.get("split").is_some()) {
        let bindings = cx.report.take(cx.reader.bindings(from))?;
        let rules = bindings.iter().map(|bound| read_rule(&fields, bound, &[], cx));
        return entry(from, Selection::Whole(rules.collect::<Option<_>>()?));
    }
    fields.forbid(&["split"], "without `from` or `files`", cx.report);
    fields.forbid(
        &["tags"],
        "here: a file gives animations only with `files`, or with `from` and no `name`",
        cx.report,
    );
    let help = "give `name`, a pattern such as `hero_{0..3}`, or `files`, a glob such as `props/*.png`";
    let pattern = fields.require("name", help, cx.report)?;
    let names = read_names(pattern, cx)?;
    entry(pattern, Selection::Names(with_options(names, &fields, cx)?))
}

/// `captures` are those of the glob that the rule is for.
fn read_rule(
    fields: &JsonObject<'_>,
    bound: &BoundVars,
    captures: &[&str],
    cx: &mut SpecReadContext<'_>,
) -> Option<FileRule> {
    let options = read_nameless(fields.node, bound, cx)?;
    let mut words = Vec::from_iter(options.split.map(Split::word));
    if options.split == Some(Split::Layers) && !cx.reader.vars.has("group") {
        words.push("group");
    }
    let name = fields.get("name").map(|node| read_new_name(node, bound, captures, &words, &mut cx.reader));
    let name = cx.report.take(name.transpose());
    let tags =
        fields.get("tags").map_or(Some(TagRule::default()), |node| TagRule::read(node, bound, captures, &words, cx));
    Some(FileRule { options, name: name?, tags: Arc::new(tags?), takes_captures: false })
}

/// The capture that a word such as `{layer}` is read as. The space keeps it apart from a glob's.
pub fn capture_of(word: &str) -> String {
    format!("{word} name")
}

/// A pattern that gives one name for each file, from the glob's `captures` and from `words` such as `layer`.
pub(super) fn read_new_name(
    node: &JsonNode,
    bound: &BoundVars,
    captures: &[&str],
    words: &[&str],
    reader: &mut NamePatternReader<'_>,
) -> Result<NamePattern, Diagnostic> {
    let mut pattern = node.text()?.to_owned();
    for word in words {
        pattern = pattern.replace(&format!("{{{word}}}"), &format!("{{*{}}}", capture_of(word)));
    }
    let mut names = reader.references(&JsonNode { value: Value::Text(pattern), ..node.clone() }, bound)?;
    let fault = match &names[..] {
        [name] => unknown_capture(name, &node.key, captures, words),
        _ => Some((
            format!("`{}` must give one name for each file, but this pattern gives {}", node.key, names.len()),
            "use a capture, or a var that the file's path also uses".to_owned(),
        )),
    };
    match fault {
        Some((message, help)) => Err(Diagnostic::error(Code::Pattern, message).at(&node.span).with_help(help)),
        None => Ok(names.remove(0)),
    }
}

/// The message and the help for a star in `name` that nothing gives a value.
fn unknown_capture(name: &NamePattern, key: &str, captures: &[&str], words: &[&str]) -> Option<(String, String)> {
    let is_known = |used: &str| captures.contains(&used) || words.iter().any(|word| capture_of(word) == used);
    let unknown = name.capture_names().find(|used| !used.is_some_and(is_known))?;
    let star = unknown.map_or("*".to_owned(), |unknown| format!("{{*{unknown}}}"));
    let known: Vec<String> = captures.iter().map(|known| words::quoted(&format!("{{*{known}}}"))).collect();
    let help = if known.is_empty() {
        r#"capture it in the glob, as in `{"files": "ui/{*x}.png", "name": "{*x}"}`"#.to_owned()
    } else {
        format!("the glob captures {}", words::list(&known, 6))
    };
    Some((format!("`{key}` has {}, which nothing captures", words::quoted(&star)), help))
}

fn read_nameless(entry: &JsonNode, bound: &BoundVars, cx: &mut SpecReadContext<'_>) -> Option<Arc<FrameOptions>> {
    let options = FrameOptions::read(entry, bound, cx)?;
    let members = entry.members().unwrap_or_default();
    let written = members.iter().filter(|(_, option)| !["from", "files", "exclude", "name"].contains(&&*option.key));
    let hashed = written.map(|(_, option)| {
        let mut used = Vec::new();
        cx.reader.vars.add_mentioned(option, &mut used);
        let values: Vec<_> = bound.iter().filter(|(var, _)| used.contains(var)).collect();
        (option.key.to_string(), key_of(&(option, values)))
    });
    Some(Arc::new(FrameOptions { fingerprints: hashed.collect(), ..options }))
}

fn read_names(node: &JsonNode, cx: &mut SpecReadContext<'_>) -> Option<Vec<(String, BoundVars)>> {
    let mut all = Vec::new();
    for item in node.one_or_many() {
        let names = cx.report.take(cx.reader.names(item, UNBOUND))?;
        for (name, _) in &names {
            cx.report.take(name::check_frame(name).map_err(|error| error.at(&item.span)))?;
        }
        all.extend(names);
    }
    Some(all)
}

/// Reads the entry's options once for each value of the vars that they use.
fn with_options(
    names: Vec<(String, BoundVars)>,
    fields: &JsonObject<'_>,
    cx: &mut SpecReadContext<'_>,
) -> Option<Vec<NamedFrame>> {
    let mut in_options = Vec::new();
    let mut in_origin = Vec::new();
    for (_, option) in fields.node.members().unwrap_or_default().iter().filter(|(_, option)| &*option.key != "name") {
        cx.reader.vars.add_mentioned(option, &mut in_options);
        if ORIGIN_KEYS.contains(&&*option.key) {
            cx.reader.vars.add_mentioned(option, &mut in_origin);
        }
    }
    let mut by_binding: FxHashMap<BoundVars, Arc<FrameOptions>> = FxHashMap::default();
    let mut counts: IndexMap<BoundVars, usize> = IndexMap::new();
    let mut all = Vec::with_capacity(names.len());
    for (name, mut bound) in names {
        bound.retain(|(var, _)| in_options.contains(var));
        bound.sort_unstable();
        if !by_binding.contains_key(&bound) {
            by_binding.insert(bound.clone(), Arc::new(FrameOptions::read(fields.node, &bound, cx)?));
        }
        let options = Arc::clone(&by_binding[&bound]);
        bound.retain(|(var, _)| in_origin.contains(var));
        let origin = counts.entry(bound);
        let series = origin.index();
        let count = origin.or_default();
        let piece = PieceIndex { series, index: *count, count: 0 };
        *count += 1;
        let bare = guides::without_suffix(&name).filter(|_| options.nine_slice == Some(NineSliceSource::Guides));
        all.push(NamedFrame { has_guides: bare.is_some(), name: bare.unwrap_or(name), options, piece });
    }
    for frame in &mut all {
        frame.piece.count = counts[frame.piece.series];
    }
    Some(all)
}
