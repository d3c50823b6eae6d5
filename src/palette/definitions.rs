//! Expands the keys of `teams`, `swaps` and `variants`. In them, `{*x}` captures a part of the ramps' names.

use std::borrow::Cow;

use super::PaletteReadContext;
use super::ramps::Ramps;
use crate::diagnostic::{Code, Diagnostic, Span, Stopped, suggest, words};
use crate::limits;
use crate::syntax::{
    BoundVars, Captures, JsonNode, JsonObject, NameMap, NamePattern, NamePatternReader, UNBOUND, Value, name,
    repeated_list,
};

/// A team, swap or variant whose key has been expanded, and whose value has not been read yet.
pub(super) struct UnreadDefinition<'n> {
    pub name: String,
    pub span: Span,
    /// What the key captured is written into it.
    pub node: Cow<'n, JsonNode>,
    /// The vars that the key bound.
    pub bound: BoundVars,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PaletteSection {
    Teams,
    Swaps,
    Variants,
}

/// Stops if the keys give more than `limit` names.
pub(super) fn read<'n>(
    fields: &JsonObject<'n>,
    section: PaletteSection,
    limit: usize,
    ramps: &Ramps,
    cx: &mut PaletteReadContext,
) -> Result<Vec<UnreadDefinition<'n>>, Stopped> {
    let PaletteReadContext { reader, report, .. } = cx;
    let (section_key, mut names) = match section {
        PaletteSection::Teams => ("teams", NameMap::new("a team")),
        PaletteSection::Swaps => ("swaps", NameMap::new("a swap")),
        PaletteSection::Variants => ("variants", NameMap::new("a variant")),
    };
    for member @ (_, value) in fields.read(section_key, report, JsonNode::members).unwrap_or_default() {
        let key = JsonNode::from_key(member);
        let Some((patterns, is_literal)) = report.take(reader.key(&key, UNBOUND)) else { continue };
        // A team's value has no place for a list, and says so itself.
        report.extend(repeated_list(&key, value, "swap").filter(|_| section != PaletteSection::Teams));
        if !patterns.iter().any(|(pattern, _)| pattern.has_capture()) {
            for (name, bound) in report.take(reader.names(&key, UNBOUND)).unwrap_or_default() {
                report.take(names.insert(name, is_literal, &key.span, (Cow::Borrowed(value), bound)));
            }
            continue;
        }
        for (pattern, bound) in patterns {
            let value = reader.vars.fill(value, &bound);
            let found = capture(&pattern, &value, section, &bound, ramps, reader);
            let Some(found) = report.take(found) else { break };
            for captures in found {
                let name = name::nfc(pattern.bind(&captures).to_string());
                let node = with_captures(&value, &captures);
                report.take(names.insert(name, false, &key.span, (Cow::Owned(node), bound.clone())));
            }
            if names.len() > limit {
                return Err(report.stop(too_many(&key.span)));
            }
        }
    }
    let entries = names.into_entries();
    let all: Vec<_> = entries.map(|(name, span, (node, bound))| UnreadDefinition { name, span, node, bound }).collect();
    match all.get(limit) {
        Some(extra) => Err(report.stop(too_many(&extra.span))),
        None => Ok(all),
    }
}

fn too_many(span: &Span) -> Diagnostic {
    let total = words::number(limits::VARIANTS);
    let message = format!("this takes the palette past the limit of {total} teams and variants, or swaps");
    Diagnostic::error(Code::Limit, message).at(span).with_help("split the palette, or shorten its vars")
}

/// Each way to fill the key's captures. The first ramp's name that holds a capture decides its values.
fn capture(
    key: &NamePattern,
    value: &JsonNode,
    section: PaletteSection,
    bound: &BoundVars,
    ramps: &Ramps,
    reader: &mut NamePatternReader<'_>,
) -> Result<Vec<Captures>, Diagnostic> {
    let mut references = Vec::new();
    for side in if section == PaletteSection::Teams { vec![value] } else { swap_sides(value) } {
        if side.as_text().is_some_and(|text| text.contains("{*")) {
            references.extend(reader.references(side, bound)?);
        }
    }
    let mut all = vec![Captures::new()];
    for wanted in key.capture_names() {
        let holds_it =
            |reference: &&NamePattern| wanted.is_some() && reference.capture_names().any(|own| own == wanted);
        let Some(reference) = references.iter().find(holds_it) else { return Err(not_captured(key, wanted, section)) };
        let mut longer = Vec::new();
        for captures in &all {
            if captures.iter().any(|(name, _)| Some(name.as_str()) == wanted) {
                longer.push(captures.clone());
                continue;
            }
            for more in matches(&reference.bind(captures), ramps)? {
                longer.push([captures.clone(), key.keep_own_captures(more)].concat());
            }
            if longer.len() > limits::VARIANTS {
                return Err(too_many(&key.span));
            }
        }
        all = longer;
    }
    Ok(all)
}

/// Each `from` and `to` in a swap.
fn swap_sides(swap: &JsonNode) -> Vec<&JsonNode> {
    if let Value::List(steps) = &swap.value {
        return steps.iter().flat_map(swap_sides).collect();
    }
    let mut sides: Vec<&JsonNode> = ["from", "to"].into_iter().filter_map(|key| swap.get(key)).collect();
    sides.extend(swap.get("use").map(swap_sides).unwrap_or_default());
    sides
}

/// What `reference` captures in each ramp's name that it fits. Only `{**x}` takes more than one part.
fn matches(reference: &NamePattern, ramps: &Ramps) -> Result<Vec<Captures>, Diagnostic> {
    let fits = |(name, text): &(String, String)| !text.is_empty() && (name.starts_with('*') || !text.contains('/'));
    let mut found: Vec<Captures> = ramps.names().filter_map(|name| reference.captures(name)).collect();
    found.retain(|captures| captures.iter().all(fits));
    if found.is_empty() {
        let written = reference.to_string();
        let help = suggest::or_add("", ramps.names(), "add such ramps to the palette's `ramps`");
        let message = format!("no ramp matches {}", words::quoted(&written));
        return Err(Diagnostic::error(Code::UnknownName, message).at(&reference.span).with_help(help));
    }
    Ok(found)
}

fn not_captured(key: &NamePattern, capture: Option<&str>, section: PaletteSection) -> Diagnostic {
    let star = capture.map_or("*".to_owned(), |name| format!("{{*{name}}}"));
    let help = match section {
        PaletteSection::Teams => "write a capture in both, as in `\"{*x}\": \"cloth/{*x}\"`",
        _ => "write a capture in both, as in `\"{*x}\": {\"from\": \"cloth/grey\", \"to\": \"cloth/{*x}\"}`",
    };
    let message = format!("this key has {}, but no ramp's name in its value captures it", words::quoted(&star));
    Diagnostic::error(Code::Pattern, message).at(&key.span).with_help(help)
}

fn with_captures(node: &JsonNode, captures: &Captures) -> JsonNode {
    let fill = |text: &str| {
        let mut text = text.to_owned();
        for (name, part) in captures {
            // The text is still to be read as a pattern.
            let escaped = part.replace('{', "\\{").replace('}', "\\}").replace(',', "\\,");
            text = text.replace(&format!("{{*{name}}}"), &escaped);
        }
        text
    };
    let value = match &node.value {
        Value::Text(text) => Value::Text(fill(text)),
        Value::List(items) => Value::List(items.iter().map(|item| with_captures(item, captures)).collect()),
        Value::Object(members) => {
            Value::Object(members.iter().map(|(span, value)| (span.clone(), with_captures(value, captures))).collect())
        }
        other => other.clone(),
    };
    JsonNode { value, span: node.span.clone(), key: fill(&node.key).into() }
}
