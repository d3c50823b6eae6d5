//! The `vars` of a spec or a palette.

use indexmap::IndexMap;

use super::{Captures, JsonNode, Value};
use crate::diagnostic::Diagnostic;

/// The vars that are *bound*, which means that each stands for one of its values. For each: the var's index, and
/// the value's index. For example, the name `ant_{dir}` binds `dir` for the rest of its entry.
pub type BoundVars = Vec<(usize, usize)>;

/// No var is bound.
pub const UNBOUND: &BoundVars = &Vec::new();

/// The index of the value that `var` is bound to.
pub(super) fn bound_value(var: usize, bound: &BoundVars) -> Option<usize> {
    bound.iter().find(|(other, _)| *other == var).map(|(_, value)| *value)
}

/// Splits `var.field`, or a plain `var`.
pub(super) fn split_field(text: &str) -> (&str, Option<&str>) {
    text.split_once('.').map_or((text, None), |(var, field)| (var, Some(field)))
}

#[derive(Clone, Debug, Default)]
pub struct Vars {
    pub(super) by_name: IndexMap<String, Vec<VarValue>>,
    /// Those that are in a sheet's key, and so have one value throughout that sheet.
    fixed: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct VarValue {
    pub text: String,
    /// The number or the record that was written, if it was not plain text.
    pub node: Option<JsonNode>,
}

impl Vars {
    /// Adds a var that bakesheet itself provides, such as `mask`. Returns its index.
    pub fn provide(&mut self, name: &str, values: impl IntoIterator<Item = String>) -> usize {
        let values = values.into_iter().map(|text| VarValue { text, node: None }).collect();
        let (index, _) = self.by_name.insert_full(name.to_owned(), values);
        index
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The vars of a sheet whose key has bound some of them.
    pub fn fixed(&self, bound: &BoundVars) -> Self {
        let mut vars = Self::default();
        for (index, (name, values)) in self.by_name.iter().enumerate() {
            let value = bound_value(index, bound);
            vars.by_name.insert(name.clone(), value.map_or(&values[..], |value| &values[value..=value]).to_vec());
            vars.fixed.extend(value.map(|_| index));
        }
        vars
    }

    /// Adds each `{*x}` of a sheet's key as the fixed var `*x`.
    pub fn with_captures(&self, captures: &Captures) -> Self {
        let mut vars = self.clone();
        for (name, text) in captures {
            let index = vars.provide(&format!("*{name}"), [text.clone()]);
            vars.fixed.push(index);
        }
        vars
    }

    /// Writes the values of the fixed vars into text that is no pattern. Other braces stay as they are.
    pub fn fill_text(&self, text: &str) -> String {
        let mut pieces = text.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('}').and_then(|(word, rest)| Some((self.fixed_text(word)?, rest))) {
                Some((value, rest)) => filled.extend([&value, rest]),
                None => filled.extend(["{", piece]),
            }
        }
        filled
    }

    fn fixed_text(&self, word: &str) -> Option<String> {
        let (var, field) = split_field(word);
        let (_, _, values) = self.by_name.get_full(var).filter(|(index, ..)| self.fixed.contains(index))?;
        let Some(field) = field else { return Some(values[0].text.clone()) };
        match &values[0].node.as_ref()?.get(field)?.value {
            Value::Text(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    /// Adds the index of each var that `node` mentions to `found`. No other var can change how `node` is read.
    pub fn add_mentioned(&self, node: &JsonNode, found: &mut Vec<usize>) {
        match &node.value {
            Value::Text(text) => found.extend(self.mentioned_in(text)),
            Value::List(items) => {
                for item in items {
                    self.add_mentioned(item, found);
                }
            }
            Value::Object(members) => {
                for (_, value) in members {
                    found.extend(self.mentioned_in(&value.key));
                    self.add_mentioned(value, found);
                }
            }
            _ => {}
        }
    }

    fn mentioned_in(&self, text: &str) -> impl Iterator<Item = usize> {
        let words = text.split('{').skip(1).filter_map(|rest| rest.split(['.', '}']).next());
        words.filter_map(|word| self.by_name.get_index_of(word))
    }

    /// A copy of `node` in which text that is just `{var}` or `{var.field}` has become the number, list
    /// or object that it stands for, so that `"fps": "{role.fps}"` works.
    pub fn fill(&self, node: &JsonNode, bound: &BoundVars) -> JsonNode {
        let value = match &node.value {
            Value::Text(text) => match self.stored_value(text, bound).filter(|stored| stored.as_text().is_none()) {
                Some(stored) => return JsonNode { key: node.key.clone(), ..stored.clone() },
                None => node.value.clone(),
            },
            Value::List(items) => Value::List(items.iter().map(|item| self.fill(item, bound)).collect()),
            Value::Object(members) => {
                Value::Object(members.iter().map(|(span, value)| (span.clone(), self.fill(value, bound))).collect())
            }
            other => other.clone(),
        };
        JsonNode { value, span: node.span.clone(), key: node.key.clone() }
    }

    /// A `data` value as plain JSON. Text that is just a bound var or its field is replaced; other braces are text.
    pub fn fill_data(&self, node: &JsonNode, bound: &BoundVars) -> Result<serde_json::Value, Diagnostic> {
        match &node.value {
            Value::Text(text) => match (self.stored_value(text, bound), self.bound_by(text, bound)) {
                (Some(stored), _) => Self::default().fill_data(stored, UNBOUND),
                (None, Some((value, None))) => Ok(value.text.as_str().into()),
                _ => Ok(text.as_str().into()),
            },
            Value::List(items) => items.iter().map(|item| self.fill_data(item, bound)).collect(),
            Value::Object(members) => {
                members.iter().map(|(_, value)| Ok((value.key.to_string(), self.fill_data(value, bound)?))).collect()
            }
            Value::Number(number) if !number.is_finite() => {
                Err(node.must_be("a number that fits in 64 bits").with_help("put it in double quotes, as text"))
            }
            _ => Ok(node.to_plain()),
        }
    }

    /// If `text` is just `{var}` or `{var.field}`, and the var is bound: its value, and the field.
    fn bound_by<'t>(&self, text: &'t str, bound: &BoundVars) -> Option<(&VarValue, Option<&'t str>)> {
        let (var, field) = split_field(text.strip_prefix('{')?.strip_suffix('}')?);
        let (index, _, values) = self.by_name.get_full(var)?;
        let value = if self.fixed.contains(&index) { 0 } else { bound_value(index, bound)? };
        Some((&values[value], field))
    }

    /// The record's field, or the number, that `text` stands for.
    fn stored_value(&self, text: &str, bound: &BoundVars) -> Option<&JsonNode> {
        let (value, field) = self.bound_by(text, bound)?;
        let stored = value.node.as_ref()?;
        match field {
            Some(field) => stored.get(field),
            None => Some(stored).filter(|value| !value.is_object()),
        }
    }
}
