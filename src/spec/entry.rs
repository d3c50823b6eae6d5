//! The entries of `frames`: which frames there are.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::origin::ORIGIN_KEYS;
use super::{Context, FrameOptions, options};
use crate::cache::key_of;
use crate::diagnostic::{Code, Diagnostic, Span, words};
use crate::limits;
use crate::syntax::{Bindings, Fields, Globs, Node, name};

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
        options: Arc<FrameOptions>,
    },
    /// `from` with no `name`: all that the file holds, for each value of the vars in its path.
    Whole(Vec<Arc<FrameOptions>>),
}

#[derive(Debug)]
pub struct NamedFrame {
    pub name: String,
    pub options: Arc<FrameOptions>,
    pub piece: PieceIndex,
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
        Self { name, options: Arc::clone(options), piece: PieceIndex::ONLY }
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

    pub(super) fn every_image(span: Span) -> Self {
        let selection = Selection::Files { globs: None, exclude: Globs::default(), options: Arc::default() };
        Self { label: "every image".to_owned(), span, selection }
    }
}

pub fn too_many_frames(span: &Span) -> Diagnostic {
    let message = format!("there are more than the limit of {} frames", words::number(limits::FRAMES));
    Diagnostic::error(Code::Limit, message).at(span).with_help("check the ranges, or split the sheet in two")
}

pub(super) fn read_all(node: &Node, cx: &mut Context<'_>) -> Vec<Entry> {
    let (mut entries, mut frames) = (Vec::new(), 0);
    for item in node.one_or_many() {
        let Some(entry) = read(item, cx) else {
            cx.are_frames_known = false;
            if cx.reader.budget.is_spent() { break } else { continue }
        };
        frames += entry.named().len();
        if frames > limits::FRAMES {
            cx.vital::<()>(Err(too_many_frames(&entry.span)));
            break;
        }
        entries.push(entry);
    }
    entries
}

fn read(node: &Node, cx: &mut Context<'_>) -> Option<Entry> {
    let entry = |shown: &Node, selection| {
        let parts: Vec<&str> = shown.one_or_many().iter().filter_map(Node::as_text).collect();
        Some(Entry { label: parts.join(", "), span: shown.span.clone(), selection })
    };
    if node.as_text().is_some() {
        let options = Arc::<FrameOptions>::default();
        let names = read_names(node, cx)?.into_iter().map(|(name, _)| NamedFrame::plain(name, &options));
        return entry(node, Selection::Names(names.collect()));
    }
    if !node.is_object() {
        return cx.vital(Err(node.must_be("a list of names and of objects such as `{\"name\": \"hero\"}`")));
    }
    let fields = Fields::new(node, options::KEYS, cx.report)?;
    if let Some(files) = fields.get("files") {
        fields.forbid(&["name"], "with `files`, which names frames after their files", cx.report);
        let unbound = Bindings::new();
        let globs = cx.report.take(cx.reader.globs(files, &unbound));
        let exclude = fields.get("exclude").map_or(Ok(Globs::default()), |node| cx.reader.globs(node, &unbound));
        let exclude = cx.report.take(exclude);
        let options = read_nameless(node, &unbound, cx);
        return entry(files, Selection::Files { globs: Some(globs?), exclude: exclude?, options: options? });
    }
    fields.forbid(&["exclude"], "without `files`", cx.report);
    if let (None, Some(from)) = (fields.get("name"), fields.get("from")) {
        let bindings = cx.report.take(cx.reader.bindings(from))?;
        let by_binding = bindings.iter().map(|bound| read_nameless(node, bound, cx));
        return entry(from, Selection::Whole(by_binding.collect::<Option<_>>()?));
    }
    let help = "give `name`, a pattern such as `hero_{0..3}`, or `files`, a glob such as `props/*.png`";
    let pattern = cx.vital(fields.require("name").map_err(|error| error.with_help(help)))?;
    let names = read_names(pattern, cx)?;
    entry(pattern, Selection::Names(with_options(names, &fields, cx)?))
}

fn read_nameless(entry: &Node, bound: &Bindings, cx: &mut Context<'_>) -> Option<Arc<FrameOptions>> {
    let options = FrameOptions::read(entry, bound, cx)?;
    let written = entry
        .members()
        .unwrap_or_default()
        .iter()
        .filter(|(_, option)| !["from", "files", "exclude"].contains(&&*option.key));
    let hashed = written.map(|(_, option)| {
        let mut used = Vec::new();
        cx.reader.vars.add_mentioned(option, &mut used);
        let values: Vec<_> = bound.iter().filter(|(var, _)| used.contains(var)).collect();
        (option.key.to_string(), key_of(&(option, values)))
    });
    Some(Arc::new(FrameOptions { fingerprints: hashed.collect(), ..options }))
}

fn read_names(node: &Node, cx: &mut Context<'_>) -> Option<Vec<(String, Bindings)>> {
    let mut all = Vec::new();
    for item in node.one_or_many() {
        let names = cx.report.take(cx.reader.names(item, &Bindings::new()))?;
        cx.report.take(
            names.iter().try_for_each(|(name, _)| name::check_frame(name)).map_err(|error| error.at(&item.span)),
        )?;
        all.extend(names);
    }
    Some(all)
}

/// Reads the entry's options once for each value of the vars that they use.
fn with_options(names: Vec<(String, Bindings)>, fields: &Fields<'_>, cx: &mut Context<'_>) -> Option<Vec<NamedFrame>> {
    let (mut in_options, mut in_origin) = (Vec::new(), Vec::new());
    for (_, option) in fields.node.members().unwrap_or_default().iter().filter(|(_, option)| &*option.key != "name") {
        cx.reader.vars.add_mentioned(option, &mut in_options);
        if ORIGIN_KEYS.contains(&&*option.key) {
            cx.reader.vars.add_mentioned(option, &mut in_origin);
        }
    }
    let mut by_binding: FxHashMap<Bindings, Arc<FrameOptions>> = FxHashMap::default();
    let mut counts: IndexMap<Bindings, usize> = IndexMap::new();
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
        let (series, count) = (origin.index(), origin.or_default());
        all.push((name, options, series, *count));
        *count += 1;
    }
    Some(
        all.into_iter()
            .map(|(name, options, series, index)| NamedFrame {
                name,
                options,
                piece: PieceIndex { series, index, count: counts[series] },
            })
            .collect(),
    )
}
