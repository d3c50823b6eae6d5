//! The `vars` of a spec or a palette.

use indexmap::IndexMap;

use super::{Budget, Node, Reader, Value, name};
use crate::diagnostic::{Code, Diagnostic, Report, words};

/// For each var that is bound so far, its index and the index of its value.
pub type Bindings = Vec<(usize, usize)>;

#[derive(Clone, Debug, Default)]
pub struct Vars(pub(super) IndexMap<String, Vec<Choice>>);

/// One value of a var.
#[derive(Clone, Debug)]
pub struct Choice {
    pub text: String,
    /// The number or the record that was written, if it was not plain text.
    pub node: Option<Node>,
}

impl Vars {
    pub fn read(node: Option<&Node>, budget: &mut Budget, report: &mut Report) -> Self {
        let mut vars = Self::default();
        for (place, values) in node.and_then(|node| report.take(node.members())).unwrap_or_default() {
            if !is_var_name(&values.key) {
                let fault = name::invalid(&values.key, "a var", "patterns could not refer to it");
                report
                    .push(fault.at(place).with_help("start with a letter, and use only letters, digits, `_` and `-`"));
            } else if let Some(choices) = report.take(read_choices(values, budget)) {
                vars.0.insert(values.key.to_string(), choices);
            }
        }
        vars
    }

    /// Adds a var that bakesheet itself provides, such as `mask`. Returns its index.
    pub fn provide(&mut self, name: &str, values: impl IntoIterator<Item = String>) -> usize {
        self.0.insert_full(name.to_owned(), values.into_iter().map(|text| Choice { text, node: None }).collect()).0
    }

    /// The bound vars that `node` mentions: two bindings that agree on these read it alike.
    pub fn mentioned(&self, node: &Node, found: &mut Vec<usize>) {
        let mut scan = |text: &str| {
            let words = text.split('{').skip(1).filter_map(|rest| rest.split(['.', '}']).next());
            found.extend(words.filter_map(|word| self.0.get_index_of(word)));
        };
        match &node.value {
            Value::Text(text) => scan(text),
            Value::List(items) => items.iter().for_each(|item| self.mentioned(item, found)),
            Value::Object(members) => {
                members.iter().for_each(|member| scan(&member.1.key));
                members.iter().for_each(|member| self.mentioned(&member.1, found));
            }
            _ => {}
        }
    }

    /// A copy of `node` in which text that is just `{var}` or `{var.field}` has become the number, list
    /// or object that it stands for, so that `"fps": "{role.fps}"` works.
    pub fn fill(&self, node: &Node, bound: &Bindings) -> Node {
        let value = match &node.value {
            Value::Text(text) => match self.non_text_value(text, bound) {
                Some(stored) => return Node { key: node.key.clone(), ..stored.clone() },
                None => node.value.clone(),
            },
            Value::List(items) => Value::List(items.iter().map(|item| self.fill(item, bound)).collect()),
            Value::Object(members) => {
                Value::Object(members.iter().map(|(place, value)| (place.clone(), self.fill(value, bound))).collect())
            }
            other => other.clone(),
        };
        Node { value, span: node.span.clone(), key: node.key.clone() }
    }

    fn non_text_value(&self, text: &str, bound: &Bindings) -> Option<&Node> {
        let inner = text.strip_prefix('{')?.strip_suffix('}')?;
        let (var, field) = inner.split_once('.').map_or((inner, None), |(var, field)| (var, Some(field)));
        let (index, _, choices) = self.0.get_full(var)?;
        let stored = choices[bound.iter().find(|binding| binding.0 == index)?.1].node.as_ref()?;
        match field {
            Some(field) => stored.get(field).filter(|value| value.as_text().is_none()),
            None => Some(stored).filter(|value| !value.is_object()),
        }
    }
}

fn is_var_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

fn read_choices(node: &Node, budget: &mut Budget) -> Result<Vec<Choice>, Diagnostic> {
    let mut choices = Vec::new();
    if let Value::Object(records) = &node.value {
        for (_, record) in records {
            record
                .members()
                .map_err(|error| error.with_help("a record looks like `\"ann\": {\"hair\": \"blonde\"}`"))?;
            choices.push(Choice { text: record.key.to_string(), node: Some(record.clone()) });
        }
    } else {
        let no_vars = Vars::default();
        for item in node.one_or_many() {
            let names = Reader { vars: &no_vars, budget }.names(item, &Bindings::new())?;
            let node = item.as_text().is_none().then(|| item.clone());
            choices.extend(names.into_iter().map(|(text, _)| Choice { text, node: node.clone() }));
        }
    }
    if choices.is_empty() {
        let message = format!("the var {} has no values", words::quoted(&node.key));
        return Err(Diagnostic::error(Code::InvalidValue, message)
            .at(&node.span)
            .with_help("give it one, or remove it"));
    }
    Ok(choices)
}
