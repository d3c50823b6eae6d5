//! The entries of `frames`: which frames there are.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Context, Recipe, recipe};
use crate::diagnostic::{Diagnostic, Span, words};
use crate::limits;
use crate::syntax::{Bindings, Fields, Globs, Node, Value, name};

#[derive(Debug)]
pub struct Entry {
    /// The pattern or glob as it was written, to show in summaries.
    pub label: String,
    pub span: Span,
    pub selection: Selection,
}

#[derive(Debug)]
pub enum Selection {
    Names(Vec<Named>),
    /// The files that match; with no globs, every image.
    Files {
        globs: Option<Globs>,
        exclude: Globs,
        recipe: Arc<Recipe>,
    },
}

#[derive(Debug)]
pub struct Named {
    pub name: String,
    pub recipe: Arc<Recipe>,
}

impl Entry {
    pub(super) fn every_image(span: Span) -> Self {
        let selection = Selection::Files { globs: None, exclude: Globs::default(), recipe: Arc::default() };
        Self { label: "every image".to_owned(), span, selection }
    }
}

pub fn too_many_frames(span: &Span) -> Diagnostic {
    let message = format!("there are more than the limit of {} frames", words::number(limits::FRAMES));
    Diagnostic::error("limit", message).at(span).with_help("check the ranges, or split the sheet in two")
}

pub(super) fn read_all(node: &Node, cx: &mut Context<'_>) -> Vec<Entry> {
    let (mut entries, mut frames) = (Vec::new(), 0);
    for item in node.one_or_many() {
        let Some(entry) = read(item, cx) else {
            cx.sound = false;
            if cx.reader.budget.is_spent() { break } else { continue }
        };
        if let Selection::Names(names) = &entry.selection {
            frames += names.len();
        }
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
        let recipe = Arc::<Recipe>::default();
        let names = read_names(node, cx)?.into_iter().map(|(name, _)| Named { name, recipe: Arc::clone(&recipe) });
        return entry(node, Selection::Names(names.collect()));
    }
    if !node.is_object() {
        return cx.vital(Err(node.must_be("a list of names and of objects such as `{\"name\": \"hero\"}`")));
    }
    let fields = Fields::new(node, recipe::KEYS, cx.report)?;
    if let Some(files) = fields.get("files") {
        fields.forbid(&["name"], "with `files`, which names frames after their files", cx.report);
        let unbound = Bindings::new();
        let globs = cx.report.take(cx.reader.globs(files, &unbound));
        let exclude = fields.get("exclude").map_or(Ok(Globs::default()), |node| cx.reader.globs(node, &unbound));
        let exclude = cx.report.take(exclude);
        let recipe = Recipe::read(node, &unbound, cx);
        return entry(files, Selection::Files { globs: Some(globs?), exclude: exclude?, recipe: Arc::new(recipe?) });
    }
    fields.forbid(&["exclude"], "without `files`", cx.report);
    let help = "give `name`, a pattern such as `hero_{0..3}`, or `files`, a glob such as `props/*.png`";
    let pattern = cx.vital(fields.require("name").map_err(|error| error.with_help(help)))?;
    let names = read_names(pattern, cx)?;
    entry(pattern, Selection::Names(with_recipes(names, &fields, cx)?))
}

fn read_names(node: &Node, cx: &mut Context<'_>) -> Option<Vec<(String, Bindings)>> {
    let mut all = Vec::new();
    for item in node.one_or_many() {
        let names = cx.report.take(cx.reader.names(item, &Bindings::new()))?;
        cx.report
            .take(names.iter().try_for_each(|name| name::check_frame(&name.0)).map_err(|error| error.at(&item.span)))?;
        all.extend(names);
    }
    Some(all)
}

/// Reads the entry's options once for each value of the vars that they use.
fn with_recipes(names: Vec<(String, Bindings)>, fields: &Fields<'_>, cx: &mut Context<'_>) -> Option<Vec<Named>> {
    let mut used = Vec::new();
    if let Value::Object(members) = &fields.node.value {
        let options = members.iter().filter(|member| &*member.1.key != "name");
        options.for_each(|member| cx.reader.vars.mentioned(&member.1, &mut used));
    }
    let mut recipes: FxHashMap<Bindings, Arc<Recipe>> = FxHashMap::default();
    let mut all = Vec::with_capacity(names.len());
    for (name, mut bound) in names {
        bound.retain(|binding| used.contains(&binding.0));
        bound.sort_unstable();
        if !recipes.contains_key(&bound) {
            recipes.insert(bound.clone(), Arc::new(Recipe::read(fields.node, &bound, cx)?));
        }
        all.push(Named { name, recipe: Arc::clone(&recipes[&bound]) });
    }
    Some(all)
}
