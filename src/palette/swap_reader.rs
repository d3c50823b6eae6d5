//! Reads swaps and variants, which may name each other in any order.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;

use super::swap::Written;
use super::{ColorMap, Colors, Filter, Swap, VariantSpec, read_members};
use crate::cache::key_of;
use crate::diagnostic::{Code, Diagnostic, Report, Span, Stopped, suggest, words};
use crate::limits;
use crate::syntax::{Bindings, Fields, Node, Reader, Value};

pub const KEYS: &[&str] = &["map", "match", "use", "only", "except"];
/// Whether a `match` is by the nearest key.
pub const MATCHES: [(&str, bool); 2] = [("exact", false), ("nearest", true)];

/// Lists of lists can double the steps at every level.
const MOST_STEPS: usize = 256;

type Named = IndexMap<String, Option<Swap>>;

pub(super) struct Resolver<'a> {
    known: Cow<'a, Named>,
    pending: IndexMap<String, (&'a Node, Bindings)>,
    /// The names that are being resolved, outermost first.
    stack: Vec<String>,
    colors: &'a Colors,
    reader: Reader<'a>,
    report: &'a mut Report,
}

/// Adds the palette's variants to its teams, and returns all that has a name.
pub(super) fn read(
    fields: &Fields<'_>,
    colors: &Colors,
    baked: &mut Vec<VariantSpec>,
    mut reader: Reader<'_>,
    report: &mut Report,
) -> Result<Named, Stopped> {
    let swaps = read_members(fields.get("swaps"), "a swap", limits::VARIANTS, &mut reader, report)?;
    let variants =
        read_members(fields.get("variants"), "a variant", limits::VARIANTS - baked.len(), &mut reader, report)?;
    let teams: Named = baked.iter().map(|team| (team.name.clone(), Some(team.swap.clone()))).collect();
    for (name, span, _) in swaps.iter().filter(|swap| teams.contains_key(&swap.0)) {
        let message = format!("there is already a team called {}", words::quoted(name));
        report.push(Diagnostic::error(Code::Duplicate, message).at(span).with_help("rename the swap"));
    }

    let mut resolver = Resolver::over(&teams, colors, Reader { vars: reader.vars, budget: reader.budget }, report);
    // A variant may bake the swap of its own name, so there the name means the swap.
    resolver
        .pending
        .extend(variants.iter().chain(&swaps).map(|(name, _, definition)| (name.clone(), definition.clone())));
    for (name, span, _) in &swaps {
        resolver.named(name, span);
    }
    for (name, span, (node, bound)) in variants {
        let swap = if swaps.iter().any(|swap| swap.0 == name) {
            resolver.swap(node, &bound)
        } else {
            resolver.named(&name, &span)
        };
        baked.push(VariantSpec { name, span, swap: swap.unwrap_or_default() });
    }
    Ok(resolver.known.into_owned())
}

impl<'a> Resolver<'a> {
    pub fn over(known: &'a Named, colors: &'a Colors, reader: Reader<'a>, report: &'a mut Report) -> Self {
        Self { known: Cow::Borrowed(known), pending: IndexMap::new(), stack: Vec::new(), colors, reader, report }
    }

    pub fn swap(&mut self, node: &Node, bound: &Bindings) -> Option<Swap> {
        let filled = self.reader.vars.fill(node, bound);
        self.filled_swap(&filled, bound)
    }

    fn filled_swap(&mut self, node: &Node, bound: &Bindings) -> Option<Swap> {
        match &node.value {
            Value::Text(_) => {
                let name = self.report.take(self.reader.text(node, bound))?;
                self.named(&name, &node.span)
            }
            Value::List(items) => {
                let mut steps = Some(Vec::new());
                for item in items {
                    steps = steps.zip(self.filled_swap(item, bound)).map(|(steps, more)| [steps, more.steps].concat());
                    if steps.as_ref().is_some_and(|steps| steps.len() > MOST_STEPS) {
                        let error =
                            Diagnostic::error(Code::Limit, format!("this swap has more than {MOST_STEPS} steps"));
                        return self.report.take(Err(error.at(&node.span).with_help("merge some into one `map`")));
                    }
                }
                steps.map(|steps| Swap { steps })
            }
            Value::Object(_) => self.object(node, bound),
            _ => self.report.take(Err(node.must_be("a name, a list, or an object with `map` or `use`"))),
        }
    }

    fn named(&mut self, name: &str, span: &Span) -> Option<Swap> {
        if let Some(known) = self.known.get(name) {
            return known.clone();
        }
        let (node, bound) = self.report.take(self.definition(name).map_err(|error| error.at(span)))?;
        self.stack.push(name.to_owned());
        let swap = self.swap(node, &bound);
        self.stack.pop();
        self.known.to_mut().insert(name.to_owned(), swap.clone());
        swap
    }

    fn definition(&self, name: &str) -> Result<(&'a Node, Bindings), Diagnostic> {
        if let Some(start) = self.stack.iter().position(|outer| outer == name) {
            let circle: Vec<String> =
                self.stack[start..].iter().map(String::as_str).chain([name]).map(words::quoted).collect();
            let error = Diagnostic::error(
                Code::Cycle,
                format!("these swaps use each other in a circle: {}", circle.join(" → ")),
            );
            return Err(error.with_help("give one of them a `map` of its own"));
        }
        if self.stack.len() == limits::NESTING {
            let error =
                Diagnostic::error(Code::Limit, format!("swaps name each other more than {} deep", limits::NESTING));
            return Err(error.with_help("list the steps in one swap"));
        }
        self.pending.get(name).cloned().ok_or_else(|| {
            let others = self.known.keys().chain(self.pending.keys()).filter(|other| !self.stack.contains(other));
            let names: indexmap::IndexSet<&str> = others.map(String::as_str).collect();
            Diagnostic::error(
                Code::UnknownName,
                format!("there is no swap, team or variant called {}", words::quoted(name)),
            )
            .with_help(suggest::or_add(name, names.iter().copied(), "define it in the palette's `swaps`"))
        })
    }

    fn object(&mut self, node: &Node, bound: &Bindings) -> Option<Swap> {
        let help =
            "a swap looks like `{\"map\": {\"#6a6a6a\": \"#a83228\"}}` or `{\"use\": \"red\", \"only\": \"flag*\"}`";
        if !node.members().is_ok_and(|members| {
            members.iter().any(|member| suggest::closest(&member.1.key, KEYS.iter().copied()).is_some())
        }) {
            return self.report.take(Err(node.lacks("map").with_help(help)));
        }
        let fields = Fields::new(node, KEYS, self.report)?;
        let filters = [("only", true), ("except", false)].into_iter().filter_map(|(key, is_only)| {
            let frames = fields.read(key, self.report, |node| self.reader.references(node, bound))?;
            Some(Arc::new(Filter { fingerprint: key_of(&(&frames, is_only)), frames, is_only }))
        });
        let filters: Vec<Arc<Filter>> = filters.collect();
        let mut swap = match fields.get("use") {
            Some(used) => {
                fields.forbid(&["map", "match"], "with `use`", self.report);
                self.filled_swap(used, bound)?
            }
            None => {
                let by_nearest = fields.read("match", self.report, |node| node.choice(&MATCHES));
                let map = self.report.take(fields.require("map").map_err(|error| error.with_help(help)))?;
                let map = ColorMap::new(self.pairs(map, bound)?, by_nearest.unwrap_or(false));
                Swap::of(map, false)
            }
        };
        for step in &mut swap.steps {
            step.filters.extend(filters.iter().cloned());
        }
        Some(swap)
    }

    fn pairs(&mut self, map: &Node, bound: &Bindings) -> Option<Vec<(Written, Written)>> {
        let mut pairs = IndexMap::new();
        for member in self.report.take(map.members())? {
            let [from, to] = [&Node::key_of(member), &member.1]
                .map(|node| self.report.take(self.colors.read_one(node, bound, &mut self.reader)));
            let Some(((from, has_alpha), to)) = from.zip(to) else { continue };
            if pairs.insert((from.with_alpha(from.alpha()), has_alpha), to).is_some_and(|earlier| earlier != to) {
                let error = Diagnostic::error(Code::Duplicate, format!("this map has two values for {from}"));
                self.report.push(error.at(&member.0).with_help("keep one"));
            }
        }
        Some(pairs.into_iter().collect())
    }
}
