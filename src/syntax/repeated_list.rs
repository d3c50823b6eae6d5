//! Finds a list that is written both in a key and in its value, as if it were a var.

use super::{JsonNode, Value};
use crate::diagnostic::{Code, Diagnostic, Level, words};

/// In `"{idle,walk}": {"frames": "{idle,walk}_*"}`, both animations would get all the frames.
/// `what` is the kind of thing that the key names.
pub fn repeated_list(key: &JsonNode, value: &JsonNode, what: &str) -> Option<Diagnostic> {
    lists(key.as_text()?).find_map(|list| {
        let node = find(value, &items(list))?;
        let shown = words::quoted(&format!("{{{list}}}"));
        let message = format!("{shown} is in the key too, but each {what} gets all of its values here");
        let var = words::quoted(&format!(r#""vars": {{"x": {}}}"#, serde_json::Value::from(format!("{{{list}}}"))));
        let help = format!("to give each its own, add {var}, and write `{{x}}` in both places");
        // Two ranges may be equal by chance.
        let level = if list.contains(',') { Level::Error } else { Level::Warning };
        Some(Diagnostic::error(Code::Pattern, message).with_level(level).at(&node.span).with_help(help))
    })
}

/// The first text in `node` that has a list of these items. `data` is no pattern.
fn find<'a>(node: &'a JsonNode, wanted: &[&str]) -> Option<&'a JsonNode> {
    match &node.value {
        Value::Text(text) => lists(text).any(|list| items(list) == wanted).then_some(node),
        Value::List(all) => all.iter().find_map(|item| find(item, wanted)),
        Value::Object(members) => {
            let mut patterns = members.iter().filter(|(_, value)| !["data", "vars"].contains(&&*value.key));
            patterns.find_map(|(_, value)| find(value, wanted))
        }
        _ => None,
    }
}

/// The text inside each innermost pair of braces that holds a list or a range.
fn lists(text: &str) -> impl Iterator<Item = &str> {
    let groups = text.match_indices('{').filter(|&(at, _)| !text[..at].ends_with('\\')).filter_map(|(at, _)| {
        let rest = &text[at + 1..];
        let end = rest.find(['{', '}'])?;
        rest[end..].starts_with('}').then(|| &rest[..end])
    });
    groups.filter(|inside| inside.contains(',') || inside.contains(".."))
}

fn items(list: &str) -> Vec<&str> {
    let mut all: Vec<&str> = list.split(',').collect();
    all.sort_unstable();
    all
}
