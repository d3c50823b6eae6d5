//! Reads JSON values as patterns: names, paths, globs, references and the values of vars.

use std::ops::ControlFlow;

use indexmap::IndexMap;

use super::pattern::{Dialect, Expansion, Pattern};
use super::vars::VarValue;
use super::{BoundVars, Globs, JsonNode, NamePattern, UNBOUND, Value, Vars, name};
use crate::diagnostic::{Code, Diagnostic, Report, Span, words};
use crate::limits;

/// Counts expanded names against [`limits::REFERENCES`].
#[derive(Clone, Debug, Default)]
pub struct NameBudget {
    spent: usize,
}

impl NameBudget {
    pub fn spend(&mut self, count: usize, span: &Span) -> Result<(), Diagnostic> {
        self.spent = self.spent.saturating_add(count);
        if self.is_spent() {
            let message =
                format!("patterns expand to more than the limit of {} names", words::number(limits::REFERENCES));
            let help = "check the ranges, or split the sheet in two";
            return Err(Diagnostic::error(Code::Limit, message).at(span).with_help(help));
        }
        Ok(())
    }

    pub fn spent(&self) -> usize {
        self.spent
    }

    pub fn is_spent(&self) -> bool {
        self.spent > limits::REFERENCES
    }
}

/// In each method, `bound` has the vars that already stand for one value. Any other var gives all of its values.
pub struct NamePatternReader<'a> {
    pub vars: &'a Vars,
    pub budget: &'a mut NameBudget,
}

impl NamePatternReader<'_> {
    fn pattern(&self, node: &JsonNode, dialect: Dialect, bound: &BoundVars) -> Result<Pattern, Diagnostic> {
        let parsed = match node.value {
            Value::Number(number) => Pattern::parse(&number.to_string(), dialect, self.vars, bound),
            _ => Pattern::parse(node.text()?, dialect, self.vars, bound),
        };
        parsed.map_err(|error| error.at(&node.span))
    }

    fn expand(&mut self, node: &JsonNode, dialect: Dialect, bound: &BoundVars) -> Result<Vec<Expansion>, Diagnostic> {
        let pattern = self.pattern(node, dialect, bound)?;
        // Counted first, so that a mistyped, huge range is refused before it takes any memory.
        let mut cost = 0;
        let left = limits::REFERENCES.saturating_sub(self.budget.spent);
        let _ = pattern.expand(bound, &mut |found| {
            cost += 1 + found.text.len() / 256;
            if cost > left { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.budget.spend(cost, &node.span)?;
        let mut all = Vec::new();
        let _ = pattern.expand(bound, &mut |found| {
            all.push(found.clone());
            ControlFlow::Continue(())
        });
        Ok(all)
    }

    /// The names that a pattern declares, each with the vars that it binds.
    pub fn names(&mut self, node: &JsonNode, bound: &BoundVars) -> Result<Vec<(String, BoundVars)>, Diagnostic> {
        let all = self.expand(node, Dialect::Name, bound)?;
        let help = "`*` only matches what already exists; to take files by a glob, write `{\"files\": \"…\"}`";
        refuse_stars(&all, node, help)?;
        let mut names = Vec::with_capacity(all.len());
        for found in all {
            let name = name::nfc(found.text);
            // Stops at the first long name, because normalising thousands more would be slow.
            if name.len() > limits::NAME_BYTES {
                let limit = words::number(limits::NAME_BYTES);
                let message = format!("the name {} is longer than {limit} bytes", words::quoted(&name));
                return Err(Diagnostic::error(Code::InvalidName, message).at(&node.span).with_help("shorten it"));
            }
            names.push((name, found.bound));
        }
        Ok(names)
    }

    /// A pattern that must give one text. It may use bound vars.
    pub fn text(&mut self, node: &JsonNode, bound: &BoundVars) -> Result<String, Diagnostic> {
        self.single(node, Dialect::Name, bound)
    }

    /// Like [`NamePatternReader::text`], for a path.
    pub fn path(&mut self, node: &JsonNode, bound: &BoundVars) -> Result<String, Diagnostic> {
        self.single(node, Dialect::Path, bound)
    }

    /// The ways in which a path's vars can be bound.
    pub fn bindings(&mut self, path: &JsonNode) -> Result<Vec<BoundVars>, Diagnostic> {
        let mut all: Vec<BoundVars> =
            self.expand(path, Dialect::Path, UNBOUND)?.into_iter().map(|found| found.bound).collect();
        all.dedup();
        Ok(all)
    }

    /// One of some fixed words, which may come from a var.
    pub fn choice<T: Copy>(
        &mut self,
        node: &JsonNode,
        bound: &BoundVars,
        choices: &[(&str, T)],
    ) -> Result<T, Diagnostic> {
        JsonNode { value: Value::Text(self.text(node, bound)?), ..node.clone() }.choice(choices)
    }

    fn single(&mut self, node: &JsonNode, dialect: Dialect, bound: &BoundVars) -> Result<String, Diagnostic> {
        let mut all = self.expand(node, dialect, bound)?;
        refuse_stars(&all, node, "name just one; only `files` takes a glob")?;
        if all.len() > 1 {
            let message =
                format!("{} must be one value, but this pattern gives {}", words::quoted(&node.key), all.len());
            let help = "use a var here that the entry's name also uses: it then has one value at a time";
            return Err(Diagnostic::error(Code::Pattern, message).at(&node.span).with_help(help));
        }
        Ok(all.pop().map(|found| name::nfc(found.text)).unwrap_or_default())
    }

    /// One pattern or a list of them, as references to names that exist.
    pub fn references(&mut self, node: &JsonNode, bound: &BoundVars) -> Result<Vec<NamePattern>, Diagnostic> {
        let mut all = Vec::new();
        for item in node.one_or_many() {
            let expanded = self.expand(item, Dialect::Name, bound)?;
            all.extend(expanded.into_iter().map(|found| NamePattern::new(found, &item.span)));
        }
        Ok(all)
    }

    /// A pattern that must give one reference. `wanted` is for the error, as in `one frame`.
    pub fn reference(&mut self, node: &JsonNode, bound: &BoundVars, wanted: &str) -> Result<NamePattern, Diagnostic> {
        let mut all = self.references(node, bound)?;
        all.pop().filter(|_| all.is_empty()).ok_or_else(|| node.must_be(wanted))
    }

    /// One glob or a list of them. Braces expand first.
    pub fn globs(&mut self, node: &JsonNode, bound: &BoundVars) -> Result<Globs, Diagnostic> {
        Ok(self.globs_with_bindings(node, bound, false)?.0)
    }

    /// Also gives the vars that each glob binds. Unless `is_named`, `{*x}` captures nothing, and is a plain `*`.
    pub fn globs_with_bindings(
        &mut self,
        node: &JsonNode,
        bound: &BoundVars,
        is_named: bool,
    ) -> Result<(Globs, Vec<BoundVars>), Diagnostic> {
        let mut all = Vec::new();
        let mut bindings = Vec::new();
        for item in node.one_or_many() {
            for Expansion { mut text, stars, bound } in self.expand(item, Dialect::Glob, bound)? {
                for (offset, capture) in stars.into_iter().rev() {
                    if let Some(capture) = capture.filter(|capture| is_named || capture.starts_with('*')) {
                        text.replace_range(offset..=offset, &format!("{{*{capture}}}"));
                    }
                }
                all.push((name::nfc(text), item.span.clone()));
                bindings.push(bound);
            }
        }
        Ok((Globs::new(all, &node.span)?, bindings))
    }

    /// An object's key, which may capture with `{*x}`. Returns its expansions, and whether it is a plain name.
    pub fn key(
        &mut self,
        key: &JsonNode,
        bound: &BoundVars,
    ) -> Result<(Vec<(NamePattern, BoundVars)>, bool), Diagnostic> {
        let all = self.expand(key, Dialect::Name, bound)?.into_iter();
        let keys = all.map(|mut found| {
            let bound = std::mem::take(&mut found.bound);
            (NamePattern::new(found, &key.span), bound)
        });
        Ok((keys.collect(), self.pattern(key, Dialect::Name, bound)?.is_literal()))
    }

    /// An object whose keys are patterns: each name with its value and the vars that the key bound.
    pub fn map<'n>(
        &mut self,
        node: &'n JsonNode,
        bound: &BoundVars,
        what: &'static str,
        report: &mut Report,
    ) -> NameMap<(&'n JsonNode, BoundVars)> {
        let mut names = NameMap::new(what);
        for member @ (_, value) in report.take(node.members()).unwrap_or_default() {
            let key = JsonNode::from_key(member);
            let is_literal = self.pattern(&key, Dialect::Name, bound).is_ok_and(|pattern| pattern.is_literal());
            for (name, bound) in report.take(self.names(&key, bound)).unwrap_or_default() {
                report.take(names.insert(name, is_literal, &key.span, (value, bound)));
            }
        }
        names
    }
}

fn refuse_stars(all: &[Expansion], node: &JsonNode, help: &str) -> Result<(), Diagnostic> {
    let Some(found) = all.iter().find(|found| !found.stars.is_empty()) else { return Ok(()) };
    let message = format!("{} cannot hold a `*` here", words::quoted(&found.text));
    Err(Diagnostic::error(Code::Pattern, message).at(&node.span).with_help(help))
}

impl Vars {
    pub fn read(node: Option<&JsonNode>, budget: &mut NameBudget, report: &mut Report) -> Self {
        let mut vars = Self::default();
        for (key_span, var) in node.and_then(|node| report.take(node.members())).unwrap_or_default() {
            if !is_var_name(&var.key) {
                let error = name::invalid(&var.key, "a var", "patterns could not refer to it").at(key_span);
                report.push(error.with_help("start with a letter, and use only letters, digits, `_` and `-`"));
            } else if let Some(values) = report.take(read_values(var, budget)) {
                vars.by_name.insert(var.key.to_string(), values);
            }
        }
        vars
    }
}

fn is_var_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

fn read_values(node: &JsonNode, budget: &mut NameBudget) -> Result<Vec<VarValue>, Diagnostic> {
    let mut values = Vec::new();
    if let Value::Object(records) = &node.value {
        for (_, record) in records {
            let help = "a record looks like `\"ann\": {\"hair\": \"blonde\"}`";
            record.members().map_err(|error| error.with_help(help))?;
            values.push(VarValue { text: record.key.to_string(), node: Some(record.clone()) });
        }
    } else {
        let no_vars = Vars::default();
        for item in node.one_or_many() {
            let names = NamePatternReader { vars: &no_vars, budget }.names(item, UNBOUND)?;
            let node = item.as_text().is_none().then(|| item.clone());
            values.extend(names.into_iter().map(|(text, _)| VarValue { text, node: node.clone() }));
        }
    }
    if values.is_empty() {
        let message = format!("the var {} has no values", words::quoted(&node.key));
        let help = "give it one, or remove it";
        return Err(Diagnostic::error(Code::InvalidValue, message).at(&node.span).with_help(help));
    }
    Ok(values)
}

/// The names from an object whose keys are patterns. A plain key such as `walk_n` replaces the `walk_n` that
/// `walk_{dir}` gives, and keeps its position. Any other repeated name is an error.
pub struct NameMap<T> {
    what: &'static str,
    by_name: IndexMap<String, NamedValue<T>>,
}

struct NamedValue<T> {
    span: Span,
    is_literal: bool,
    value: T,
}

impl<T> NameMap<T> {
    /// `what` is the kind of thing, with its article: `an animation`.
    pub fn new(what: &'static str) -> Self {
        Self { what, by_name: IndexMap::new() }
    }

    pub fn insert(&mut self, name: String, is_literal: bool, span: &Span, value: T) -> Result<(), Diagnostic> {
        name::check_label(&name, self.what).map_err(|error| error.at(span))?;
        if let Some(first) = self.by_name.get(&name) {
            if first.is_literal == is_literal {
                let message = format!("there is already {} called {}", self.what, words::quoted(&name));
                let help = format!("the first is on line {}; rename one", first.span.line());
                return Err(Diagnostic::error(Code::Duplicate, message).at(span).with_help(help));
            }
            if first.is_literal {
                return Ok(());
            }
        }
        self.by_name.insert(name, NamedValue { span: span.clone(), is_literal, value });
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.by_name.len()
    }

    /// Each name with the span of its key and its value.
    pub fn into_entries(self) -> impl ExactSizeIterator<Item = (String, Span, T)> {
        self.by_name.into_iter().map(|(name, named)| (name, named.span, named.value))
    }
}
