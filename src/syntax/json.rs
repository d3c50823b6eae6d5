//! JSON with comments and trailing commas, in which every key and value has its span in the file.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use jsonc_parser::errors::{ParseError, ParseErrorKind as Kind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{
    CollectOptions, ParseOptions, ParseStringErrorKind as StringKind, Scanner, ScannerOptions, ast, common::Ranged,
};
use rustc_hash::FxHashMap;

use super::text::{self, LOST};
use crate::diagnostic::{Code, Diagnostic, Report, SourceText, Span, Stopped, suggest, words};
use crate::limits;

#[derive(Clone, Debug)]
pub struct JsonNode {
    pub value: Value,
    pub span: Span,
    /// This value's key, for messages. An item of a list has the list's key.
    pub key: Arc<str>,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<JsonNode>),
    /// Each value with the span of its key. No key repeats.
    Object(Vec<(Span, JsonNode)>),
}

/// Covers keys and values only, so moving or reformatting the text does not change the hash.
impl Hash for JsonNode {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.key, std::mem::discriminant(&self.value)).hash(state);
        match &self.value {
            Value::Null => {}
            Value::Bool(flag) => flag.hash(state),
            Value::Number(number) => number.to_bits().hash(state),
            Value::Text(text) => text.hash(state),
            Value::List(items) => items.hash(state),
            Value::Object(members) => members.iter().map(|(_, node)| node).collect::<Vec<_>>().hash(state),
        }
    }
}

pub(super) const STRICT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// What a key that is given twice in one object means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RepeatedKey {
    /// It is an error, and the first counts.
    Refused,
    /// The last counts, as in JavaScript. Each earlier one gets a warning.
    LastCounts,
}

/// The text of a JSON file that people write. Its comments may be in any encoding.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<Arc<SourceText>, Diagnostic> {
    text::from_bytes_with(path, bytes, loss_outside_comments)
}

/// A [`text::FindLoss`].
pub fn loss_outside_comments(text: &str) -> Option<usize> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    loop {
        let range = match scanner.scan() {
            Ok(None) => return None,
            Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => continue,
            Ok(Some(_)) => scanner.token_start()..scanner.token_end(),
            // The parser will report this line. A loss in it, such as a curly quote, is the better cause to name.
            Err(_) => {
                let line = text[scanner.token_start()..].lines().next()?;
                return Some(scanner.token_start() + line.find(LOST)?);
            }
        };
        if let Some(loss) = text[range.clone()].find(LOST) {
            return Some(range.start + loss);
        }
    }
}

/// A repeated key is reported and left out; any other error stops the parse.
pub fn parse(source: &Arc<SourceText>, report: &mut Report) -> Result<JsonNode, Stopped> {
    parse_with(source, RepeatedKey::Refused, report)
}

pub fn parse_with(source: &Arc<SourceText>, repeated: RepeatedKey, report: &mut Report) -> Result<JsonNode, Stopped> {
    match jsonc_parser::parse_to_ast(&source.text, &CollectOptions::default(), &STRICT).map(|parsed| parsed.value) {
        Ok(Some(value)) => convert(value, &Arc::from(""), 1, source, repeated, report),
        Ok(None) => Err(report.stop(
            Diagnostic::error(Code::Syntax, "the file is empty")
                .at(&Span::new(source, 0..0))
                .with_help("it must hold a JSON object, such as `{}`"),
        )),
        Err(error) => Err(report.stop(explain(&error, source))),
    }
}

fn explain(error: &ParseError, source: &Arc<SourceText>) -> Diagnostic {
    let span = Span::new(source, error.range().start..error.range().end);
    let has_conflict = source.text.lines().any(|line| line.starts_with("<<<<<<<"));
    let has_curly_quotes = span.first_line().concat().contains(['“', '”', '‘', '’']);
    let help = match error.kind() {
        Kind::NestingDepthExceeded => return too_deep(&span),
        _ if has_conflict => "the file holds git conflict markers: keep one side of each, and delete the markers",
        _ if has_curly_quotes => "JSON needs straight quotes (\"), not curly ones",
        Kind::String(
            StringKind::InvalidEscape
            | StringKind::InvalidEscapeInSingleQuoteString
            | StringKind::InvalidEscapeInDoubleQuoteString
            | StringKind::InvalidUnicodeEscapeSequence(_),
        ) => "write a backslash as `\\\\`; in a path, `/` works on every system",
        Kind::ExpectedComma | Kind::UnexpectedComma => "put a comma after this value",
        Kind::UnterminatedArray
        | Kind::UnterminatedObject
        | Kind::UnterminatedCommentBlock
        | Kind::String(StringKind::UnterminatedStringLiteral) => "it opens here, and is never closed",
        _ => "keys and text go in double quotes, values are separated by commas, and comments start with `//`",
    };
    let cause = error.kind().to_string().to_lowercase();
    Diagnostic::error(Code::Syntax, format!("this is not valid JSON: {}", words::printable(&cause)))
        .at(&span)
        .with_help(help)
}

fn too_deep(span: &Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, format!("lists and objects are nested more than {} deep", limits::NESTING))
        .at(span)
        .with_help("look for a bracket that is opened again and again")
}

fn convert(
    value: ast::Value<'_>,
    key: &Arc<str>,
    depth: usize,
    source: &Arc<SourceText>,
    repeated: RepeatedKey,
    report: &mut Report,
) -> Result<JsonNode, Stopped> {
    let span = Span::new(source, value.start()..value.end());
    let value = match value {
        ast::Value::Array(_) | ast::Value::Object(_) if depth > limits::NESTING => {
            return Err(report.stop(too_deep(&span)));
        }
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(flag) => Value::Bool(flag.value),
        ast::Value::NumberLit(number) => Value::Number(number.value.parse().unwrap_or(f64::NAN)),
        ast::Value::StringLit(text) => Value::Text(text.value.into_owned()),
        ast::Value::Array(list) => {
            let items = list.elements.into_iter().map(|item| convert(item, key, depth + 1, source, repeated, report));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let mut seen: FxHashMap<Arc<str>, usize> = FxHashMap::default();
            let mut members: Vec<(Span, JsonNode)> = Vec::with_capacity(object.properties.len());
            // Only one of the two maps is filled: `seen` finds an earlier use of a key, and `last` a later one.
            let mut last: FxHashMap<Arc<str>, usize> = FxHashMap::default();
            if repeated == RepeatedKey::LastCounts {
                last.extend(object.properties.iter().map(|member| Arc::from(member.name.as_str())).zip(0..));
            }
            for (index, member) in object.properties.into_iter().enumerate() {
                let key_span = Span::new(source, member.name.start()..member.name.end());
                let key = Arc::from(member.name.as_str());
                if last.get(&key).is_some_and(|&last| last > index) {
                    let message =
                        format!("the key {} is given again below, so this one is left out", words::quoted(&key));
                    let help = "engines also use only the last; to keep both, rename one";
                    report.push(Diagnostic::warning(Code::Duplicate, message).at(&key_span).with_help(help));
                } else if let Some(&first) = seen.get(&key) {
                    let (first_span, _) = &members[first];
                    let message = format!("the key {} is given twice", words::quoted(&key));
                    let help = format!("the first is on line {}; keep one", first_span.line());
                    report.push(Diagnostic::error(Code::Duplicate, message).at(&key_span).with_help(help));
                } else {
                    let node = convert(member.value, &key, depth + 1, source, repeated, report)?;
                    if repeated == RepeatedKey::Refused {
                        seen.insert(key, members.len());
                    }
                    members.push((key_span, node));
                }
            }
            Value::Object(members)
        }
    };
    Ok(JsonNode { value, span, key: Arc::clone(key) })
}

/// `text` as a JSON string.
pub fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl JsonNode {
    /// The error for a value that is not `wanted`.
    pub fn must_be(&self, wanted: &str) -> Diagnostic {
        let found = match &self.value {
            Value::Null => "`null`".to_owned(),
            Value::Bool(flag) => format!("`{flag}`"),
            Value::Number(_) => words::quoted(self.span.first_line()[1]),
            Value::Text(text) => words::quoted(&format!("\"{text}\"")),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Object(_) => "an object".to_owned(),
        };
        let subject = if self.key.is_empty() { "this".to_owned() } else { words::quoted(&self.key) };
        Diagnostic::error(Code::InvalidValue, format!("{subject} must be {wanted}, not {found}")).at(&self.span)
    }

    /// Like [`JsonNode::must_be`], with a hint if the value is text that `fits`, such as `"12"` for a number.
    fn must_be_unquoted(&self, wanted: &str, fits: impl Fn(&str) -> bool) -> Diagnostic {
        let quoted = matches!(&self.value, Value::Text(text) if fits(text));
        self.must_be(wanted).maybe_help(quoted.then_some("remove the quotes"))
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn text(&self) -> Result<&str, Diagnostic> {
        self.as_text().ok_or_else(|| self.must_be("text in double quotes"))
    }

    pub fn boolean(&self) -> Result<bool, Diagnostic> {
        match self.value {
            Value::Bool(flag) => Ok(flag),
            _ => Err(self.must_be_unquoted("`true` or `false`", |text| text.parse::<bool>().is_ok())),
        }
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64, Diagnostic> {
        match self.value {
            Value::Number(number) if range.contains(&number) => Ok(number + 0.0), // Turns -0 into 0.
            _ => {
                let wanted = format!("a number from {} to {}", range.start(), range.end());
                Err(self.must_be_unquoted(&wanted, |text| text.parse::<f64>().is_ok()))
            }
        }
    }

    pub fn whole_number(&self, range: RangeInclusive<u32>) -> Result<u32, Diagnostic> {
        match self.value {
            Value::Number(number) if f64::from(number as u32) == number && range.contains(&(number as u32)) => {
                Ok(number as u32)
            }
            _ => {
                let wanted = format!("a whole number from {} to {}", range.start(), words::number(range.end()));
                Err(self.must_be_unquoted(&wanted, |text| text.parse::<u32>().is_ok()))
            }
        }
    }

    /// A list of two values.
    pub fn pair<T>(&self, wanted: &str, read: impl Fn(&Self) -> Result<T, Diagnostic>) -> Result<[T; 2], Diagnostic> {
        match &self.value {
            Value::List(items) if items.len() == 2 => Ok([read(&items[0])?, read(&items[1])?]),
            _ => Err(self.must_be(wanted)),
        }
    }

    /// One whole number for both axes, or `[x, y]`.
    pub fn per_axis(&self, range: RangeInclusive<u32>) -> Result<[u32; 2], Diagnostic> {
        match self.value {
            Value::Number(_) => self.whole_number(range).map(|both| [both; 2]),
            _ => self.pair("a number or a pair such as `[16, 24]`", |side| side.whole_number(range.clone())),
        }
    }

    /// One of some fixed words.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        let text = self.text()?;
        if let Some((_, value)) = choices.iter().find(|(word, _)| *word == text) {
            return Ok(*value);
        }
        let message = format!("{} cannot be {}", words::quoted(&self.key), words::quoted(text));
        let help = suggest::one_of(text, choices.iter().map(|(word, _)| *word));
        Err(Diagnostic::error(Code::InvalidValue, message).at(&self.span).with_help(help))
    }

    pub fn list(&self) -> Result<&[Self], Diagnostic> {
        if let Value::List(items) = &self.value { Ok(items) } else { Err(self.must_be("a list in `[` and `]`")) }
    }

    /// The items of a list, or else the value itself.
    pub fn one_or_many(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    /// The same value as plain JSON. A number keeps the digits that it is written with, as far as 64 bits can.
    pub fn to_plain(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(flag) => (*flag).into(),
            &Value::Number(number) => {
                let written = self.span.first_line()[1].parse::<serde_json::Number>().ok();
                match written.filter(|written| written.as_f64() == Some(number)) {
                    Some(written) => written.into(),
                    // It comes from a var's range, and is not written anywhere.
                    None if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
                    None => number.into(),
                }
            }
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Self::to_plain).collect(),
            Value::Object(members) => members.iter().map(|(_, node)| (node.key.to_string(), node.to_plain())).collect(),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// Empty unless it is an object.
    pub fn members_mut(&mut self) -> &mut [(Span, Self)] {
        if let Value::Object(members) = &mut self.value { members } else { &mut [] }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    pub fn members(&self) -> Result<&[(Span, Self)], Diagnostic> {
        let Value::Object(members) = &self.value else { return Err(self.must_be("an object in `{` and `}`")) };
        Ok(members)
    }

    /// The value under `key`, if this is an object that has it.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Value::Object(members) = &self.value else { return None };
        members.iter().map(|(_, node)| node).find(|node| &*node.key == key)
    }

    pub fn require(&self, key: &str) -> Result<&Self, Diagnostic> {
        self.members()?;
        self.get(key).ok_or_else(|| self.missing_key(key))
    }

    pub fn missing_key(&self, key: &str) -> Diagnostic {
        Diagnostic::error(Code::MissingKey, format!("`{key}` is missing here")).at(&self.span)
    }

    /// A member's key, as a value of its own, so that it can be read as a pattern.
    pub fn from_key((key_span, node): &(Span, Self)) -> Self {
        Self { value: Value::Text(node.key.to_string()), span: key_span.clone(), key: Arc::from("") }
    }
}
