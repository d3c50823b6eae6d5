//! Parses JSON as engines do: of a key that is given twice, the last counts.

use std::ops::Range;
use std::sync::Arc;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Report, SourceText, Span, Stopped, words};
use crate::syntax::{Node, json};

/// Warns of each value that a later one hides.
pub(super) fn parse(source: &Arc<SourceText>, report: &mut Report) -> Result<Node, Stopped> {
    let mut faults = Report::default();
    let root = json::parse(source, &mut faults);
    // The only fault that the parser goes past is a repeated key.
    if root.is_err() {
        report.extend(faults.into_diagnostics());
        return root;
    } else if faults.error_count() == 0 {
        return root;
    }
    let parsed = jsonc_parser::parse_to_ast(&source.text, &CollectOptions::default(), &ParseOptions::default());
    let mut hidden = Vec::new();
    if let Some(value) = parsed.ok().and_then(|parsed| parsed.value) {
        find_hidden(&value, source, &mut hidden, report);
    }
    // Spaces take their place, so that all else stays on its line.
    let mut text = source.text.clone().into_bytes();
    for range in hidden {
        for byte in text[range].iter_mut().filter(|byte| **byte != b'\n') {
            *byte = b' ';
        }
    }
    json::parse(&SourceText::new(&source.path, String::from_utf8_lossy(&text).into_owned()), report)
}

/// Adds the text of each hidden member, up to the start of the next member.
fn find_hidden(value: &ast::Value<'_>, source: &Arc<SourceText>, hidden: &mut Vec<Range<usize>>, report: &mut Report) {
    let members = match value {
        ast::Value::Object(object) => &object.properties,
        ast::Value::Array(list) => {
            for item in &list.elements {
                find_hidden(item, source, hidden, report);
            }
            return;
        }
        _ => return,
    };
    let last: FxHashMap<&str, usize> = members.iter().map(|member| member.name.as_str()).zip(0..).collect();
    for (index, member) in members.iter().enumerate() {
        let key = member.name.as_str();
        if last[key] == index {
            find_hidden(&member.value, source, hidden, report);
            continue;
        }
        hidden.push(member.start()..members[index + 1].start());
        let message = format!("the key {} is given again below, so this one is left out", words::quoted(key));
        let warning = Diagnostic::warning(Code::Duplicate, message);
        let place = Span::new(source, member.name.start()..member.name.end());
        report.push(warning.at(&place).with_help("engines also use only the last; to keep both, rename one"));
    }
}
