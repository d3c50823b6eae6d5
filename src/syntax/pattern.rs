//! Name patterns: `{a,b}`, `{0..3}`, `{0..{var}}`, `{var}`, `{var.field}`, `*`, `{*x}` and `{**x}`.

use std::iter::Peekable;
use std::ops::ControlFlow;
use std::str::Chars;

use super::vars::{VarValue, bound_value, split_field};
use super::{BoundVars, Value, Vars};
use crate::diagnostic::{Code, Diagnostic, suggest, words};
use crate::limits;

/// Expansion recurses once for each part, so this limit protects the stack.
const MAX_PARTS: usize = 400;

/// What a pattern names, which decides what a backslash means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// A backslash escapes any character.
    Name,
    /// A backslash escapes `{`, `}`, `,`, `[`, `]` and `?`, and otherwise separates folders.
    Path,
    /// As in a path, and escapes are kept for the glob matcher.
    Glob,
}

#[derive(Debug)]
enum Part {
    Text(String),
    /// `*`, or a capture with its name: `x` for `{*x}`, and `*x` for `{**x}`.
    Star(Option<String>),
    /// `{a,b}`
    Choice(Vec<Vec<Part>>),
    Range([RangeEnd; 2]),
    Var(VarUse<String>),
}

#[derive(Debug)]
enum RangeEnd {
    Fixed(Number),
    Var(VarUse<Number>),
}

/// A `{var}` or `{var.field}` in a pattern.
#[derive(Debug)]
struct VarUse<T> {
    index: usize,
    /// The value that the var was bound to before the pattern was parsed.
    bound_to: Option<usize>,
    /// What it stands for: an item for each of the var's values, or only one if it is bound.
    items: Vec<T>,
}

impl<T> VarUse<T> {
    /// `None` if the var is not bound yet.
    fn current(&self, bound: &BoundVars) -> Option<&T> {
        if self.bound_to.is_some() { self.items.first() } else { self.items.get(bound_value(self.index, bound)?) }
    }
}

#[derive(Clone, Copy, Debug)]
struct Number {
    value: u64,
    digits: usize,
    has_leading_zero: bool,
}

impl Number {
    fn parse(text: &str) -> Option<Self> {
        let value = text.parse().ok().filter(|_| text.len() <= 18 && !text.starts_with('+'))?;
        Some(Self { value, digits: text.len(), has_leading_zero: text.len() > 1 && text.starts_with('0') })
    }
}

#[derive(Debug)]
pub struct Pattern {
    parts: Vec<Part>,
}

/// One of the strings that a pattern stands for.
#[derive(Clone, Debug, Default)]
pub struct Expansion {
    pub text: String,
    /// The offset of each `*` in `text` that is a wildcard, with the name that it captures.
    pub stars: Vec<(usize, Option<String>)>,
    pub bound: BoundVars,
}

/// What is left to expand.
struct Rest<'a> {
    parts: &'a [Part],
    /// If `parts` is an option of a choice: what follows that choice.
    outer: Option<&'a Rest<'a>>,
}

type Visit<'a> = dyn FnMut(&Expansion) -> ControlFlow<()> + 'a;

impl Pattern {
    /// A var that is `bound` stands for that one value.
    pub fn parse(text: &str, dialect: Dialect, vars: &Vars, bound: &BoundVars) -> Result<Self, Diagnostic> {
        let mut parser = Parser { chars: text.chars().peekable(), dialect, vars, bound };
        let mut parts = parser.parts(0)?;
        if parser.chars.next().is_some() {
            let help = if dialect != Dialect::Name && text.contains("\\{") {
                "a backslash before `{` makes it a real brace: write `/` after the folder"
            } else {
                "write `\\\\}` for a real brace"
            };
            return Err(error("this pattern has a `}` that closes nothing", help));
        }
        if length(&parts) > MAX_PARTS {
            return Err(Diagnostic::error(Code::Limit, "this pattern has too many parts").with_help("split it up"));
        }
        Ok(Self { parts: if prune(&mut parts) { parts } else { vec![Part::Choice(Vec::new())] } })
    }

    /// Whether it is a plain name.
    pub fn is_literal(&self) -> bool {
        self.parts.iter().all(|part| matches!(part, Part::Text(_)))
    }

    /// Visits each expansion, the leftmost part changing slowest.
    pub fn expand(&self, bound: &BoundVars, visit: &mut Visit<'_>) -> ControlFlow<()> {
        let mut state = Expansion { bound: bound.clone(), ..Expansion::default() };
        walk(&Rest { parts: &self.parts, outer: None }, &mut state, visit)
    }
}

fn length(parts: &[Part]) -> usize {
    let longest = |options: &[Vec<Part>]| options.iter().map(|option| length(option)).max().unwrap_or(0);
    parts.iter().map(|part| if let Part::Choice(options) = part { 1 + longest(options) } else { 1 }).sum()
}

/// Drops each option that uses a var with no values. Returns whether the parts still have an expansion.
/// The limit counts only finished expansions, so without this `{0..99999999999}{none}` would run for hours.
fn prune(parts: &mut [Part]) -> bool {
    parts.iter_mut().all(|part| match part {
        Part::Var(var) => !var.items.is_empty(),
        Part::Range(ends) => !ends.iter().any(|end| matches!(end, RangeEnd::Var(var) if var.items.is_empty())),
        Part::Choice(options) => {
            options.retain_mut(|option| prune(option));
            !options.is_empty()
        }
        _ => true,
    })
}

/// Visits each way to continue `state` with `rest`, and leaves `state` as it was.
fn walk(rest: &Rest<'_>, state: &mut Expansion, visit: &mut Visit<'_>) -> ControlFlow<()> {
    let Some((part, tail)) = rest.parts.split_first() else {
        return match rest.outer {
            Some(outer) => walk(outer, state, visit),
            None => visit(state),
        };
    };
    let after = Rest { parts: tail, outer: rest.outer };
    let mut continue_with = |text: &str, state: &mut Expansion| {
        let before = state.text.len();
        state.text.push_str(text);
        walk(&after, state, visit)?;
        state.text.truncate(before);
        ControlFlow::Continue(())
    };
    match part {
        Part::Text(text) => continue_with(text, state)?,
        Part::Star(capture) => {
            state.stars.push((state.text.len(), capture.clone()));
            continue_with("*", state)?;
            state.stars.pop();
        }
        Part::Range(ends) => {
            let mut numbers = Vec::new();
            for end in ends {
                match end {
                    RangeEnd::Fixed(number) => numbers.push(*number),
                    RangeEnd::Var(var) => match var.current(&state.bound) {
                        Some(number) => numbers.push(*number),
                        None => return walk_each_value(var, rest, state, visit),
                    },
                }
            }
            let is_padded = numbers.iter().any(|number| number.has_leading_zero);
            let width = if is_padded { numbers[0].digits.max(numbers[1].digits) } else { 0 };
            let (from, to) = (numbers[0].value, numbers[1].value);
            for step in 0..=from.abs_diff(to) {
                continue_with(&format!("{:0width$}", if from <= to { from + step } else { from - step }), state)?;
            }
        }
        Part::Var(var) => match var.current(&state.bound) {
            Some(text) => continue_with(text, state)?,
            None => walk_each_value(var, rest, state, visit)?,
        },
        Part::Choice(options) => {
            for option in options {
                walk(&Rest { parts: option, outer: Some(&after) }, state, visit)?;
            }
        }
    }
    ControlFlow::Continue(())
}

/// Binds `var` to each of its values in turn, and walks `rest`.
fn walk_each_value<T>(var: &VarUse<T>, rest: &Rest, state: &mut Expansion, visit: &mut Visit) -> ControlFlow<()> {
    for value in 0..var.items.len() {
        state.bound.push((var.index, value));
        walk(rest, state, visit)?;
        state.bound.pop();
    }
    ControlFlow::Continue(())
}

fn error(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Pattern, message).with_help(help)
}

struct Parser<'a> {
    chars: Peekable<Chars<'a>>,
    dialect: Dialect,
    vars: &'a Vars,
    bound: &'a BoundVars,
}

impl Parser<'_> {
    /// Parts up to the next `}`, or `,` inside braces, or the end.
    fn parts(&mut self, depth: usize) -> Result<Vec<Part>, Diagnostic> {
        let mut parts = Vec::new();
        while let Some(c) = self.chars.next_if(|&c| c != '}' && (c != ',' || depth == 0)) {
            let text = match c {
                '{' => {
                    parts.push(self.group(depth + 1)?);
                    continue;
                }
                '*' => {
                    parts.push(Part::Star(None));
                    continue;
                }
                '\\' => self.escaped()?,
                _ => c.to_string(),
            };
            match parts.last_mut() {
                Some(Part::Text(last)) => last.push_str(&text),
                _ => parts.push(Part::Text(text)),
            }
        }
        Ok(parts)
    }

    fn escaped(&mut self) -> Result<String, Diagnostic> {
        let dialect = self.dialect;
        match self.chars.next_if(|&c| dialect == Dialect::Name || "{},[]?".contains(c)) {
            Some(c) => Ok(self.literal(&c.to_string())),
            None if dialect == Dialect::Name => Err(error("this pattern ends in a backslash", "remove it")),
            None => Ok("/".to_owned()),
        }
    }

    fn literal(&self, text: &str) -> String {
        match self.dialect {
            Dialect::Name => text.to_owned(),
            Dialect::Path => text.replace('\\', "/"),
            Dialect::Glob => globset::escape(&text.replace('\\', "/")),
        }
    }

    /// What follows a `{`.
    fn group(&mut self, depth: usize) -> Result<Part, Diagnostic> {
        if depth > limits::NESTING {
            let message = format!("this pattern's braces are nested more than {} deep", limits::NESTING);
            return Err(Diagnostic::error(Code::Limit, message).with_help("look for a `{` that is never closed"));
        }
        let mut options = vec![self.parts(depth)?];
        while self.chars.next_if_eq(&',').is_some() {
            options.push(self.parts(depth)?);
        }
        if self.chars.next() != Some('}') {
            let help = "add the `}`, or write `\\\\{` for a real brace";
            return Err(error("this pattern has a `{` that is never closed", help));
        }
        match options.as_slice() {
            [only] => match only.as_slice() {
                [] => Err(error("this pattern has an empty `{}`", "write `\\\\{\\\\}` for real braces")),
                parts if parts.iter().any(|part| matches!(part, Part::Text(text) if text.contains(".."))) => {
                    self.range(parts)
                }
                [Part::Star(None), Part::Text(name)] => self.capture(name),
                [Part::Star(None), Part::Star(None), Part::Text(name)] => self.capture(&format!("*{name}")),
                [Part::Text(word)] => self.var(word),
                [Part::Var(var)] if var.items.iter().any(|text| looks_like_range(text)) => {
                    let help = "keep only a number in the var, and write `{0..{last}}`";
                    Err(error("this pattern takes a whole range from a var", help))
                }
                _ => Ok(Part::Choice(options)),
            },
            several if several.iter().any(|option| looks_like_range(&rough_text(option))) => Err(error(
                "this pattern has a range in a list, with no braces of its own",
                "write `{{0..3},7}` for 0 to 3 and then 7",
            )),
            _ => Ok(Part::Choice(options)),
        }
    }

    /// The parts between a range's braces.
    fn range(&self, parts: &[Part]) -> Result<Part, Diagnostic> {
        let fixed = |text: Option<&str>| text.and_then(Number::parse).map(RangeEnd::Fixed);
        let ends = match parts {
            [Part::Text(text)] => {
                let (first, last) = text.split_once("..").unzip();
                [fixed(first), fixed(last)]
            }
            [Part::Text(text), last] => [fixed(text.strip_suffix("..")), self.end_in_var(last)?],
            [first, Part::Text(text)] => [self.end_in_var(first)?, fixed(text.strip_prefix(".."))],
            [first, Part::Text(dots), last] if dots == ".." => [self.end_in_var(first)?, self.end_in_var(last)?],
            _ => [None, None],
        };
        if let [Some(first), Some(last)] = ends {
            return Ok(Part::Range([first, last]));
        }
        let message = match parts {
            [Part::Text(text)] => format!("{} is not a range", words::quoted(&format!("{{{text}}}"))),
            _ => "this pattern has a range with an end that is neither a whole number nor a var".to_owned(),
        };
        Err(error(message, "a range has two whole numbers or vars, as in `{0..3}`, `{00..12}` or `{0..{last}}`"))
    }

    /// `None` if the part is not a var.
    fn end_in_var(&self, part: &Part) -> Result<Option<RangeEnd>, Diagnostic> {
        let Part::Var(var) = part else { return Ok(None) };
        let Some((name, values)) = self.vars.by_name.get_index(var.index) else { return Ok(None) };
        let mut items = Vec::new();
        for (text, value) in var.items.iter().zip(&values[var.bound_to.unwrap_or(0)..]) {
            let Some(number) = Number::parse(text) else {
                let record = if value.text == *text { String::new() } else { words::quoted(&value.text) + " in " };
                let name = words::quoted(name);
                let text = words::quoted(text);
                let message = format!("a range needs a whole number, but {record}the var {name} gives {text}");
                return Err(error(message, "make it a whole number, 0 or more"));
            };
            items.push(number);
        }
        Ok(Some(RangeEnd::Var(VarUse { index: var.index, bound_to: var.bound_to, items })))
    }

    /// What a sheet's key has captured is a var throughout that sheet.
    fn capture(&self, name: &str) -> Result<Part, Diagnostic> {
        let var = format!("*{name}");
        if self.vars.by_name.contains_key(&var) { self.var(&var) } else { Ok(Part::Star(Some(name.to_owned()))) }
    }

    fn var(&self, word: &str) -> Result<Part, Diagnostic> {
        let (name, field) = split_field(word);
        let Some((index, _, values)) = self.vars.by_name.get_full(name) else {
            let message = format!("there is no var called {}", words::quoted(name));
            let help = suggest::did_you_mean(name, self.vars.by_name.keys().map(String::as_str));
            let help =
                help.as_deref().unwrap_or("add it to `vars`, or list the values in place, as in `{n,s}` or `{0..3}`");
            return Err(Diagnostic::error(Code::UnknownName, message).with_help(help));
        };
        // If the var is bound, its other records do not need to have the field.
        let bound_to = bound_value(index, self.bound);
        let used = bound_to.map_or(&values[..], |value| &values[value..=value]);
        let items = used.iter().map(|value| self.text_of(name, value, field)).collect::<Result<_, _>>()?;
        Ok(Part::Var(VarUse { index, bound_to, items }))
    }

    /// The text of a var's value, or of one of that value's fields.
    fn text_of(&self, var: &str, value: &VarValue, field: Option<&str>) -> Result<String, Diagnostic> {
        let Some(field) = field else { return Ok(self.literal(&value.text)) };
        let record = value.node.as_ref();
        let owner = format!("{} in the var {}", words::quoted(&value.text), words::quoted(var));
        let quoted = words::quoted(field);
        match record.and_then(|record| record.get(field)).map(|node| &node.value) {
            Some(Value::Text(text)) => Ok(self.literal(text)),
            Some(Value::Number(number)) => Ok(number.to_string()),
            Some(_) => Err(error(format!("the {quoted} of {owner} is not text"), "make it text or a number")),
            None => {
                let fields = record.and_then(|record| record.members().ok()).unwrap_or_default();
                let help = suggest::one_of(field, fields.iter().map(|(_, node)| &*node.key));
                Err(Diagnostic::error(Code::UnknownName, format!("{owner} has no field {quoted}")).with_help(help))
            }
        }
    }
}

/// The text of some parts, with a digit for each part that is not text: `1..{last}` gives `1..0`.
fn rough_text(parts: &[Part]) -> String {
    parts.iter().map(|part| if let Part::Text(text) = part { text } else { "0" }).collect()
}

/// True of `0..3`, `1..n` and `a..c`, but not of `../tiles` or `wait...`.
fn looks_like_range(text: &str) -> bool {
    let Some((first, last)) = text.split_once("..") else { return false };
    let ends = [first, last].map(|end| end.trim_matches([' ', '-', '+', '.']));
    let is_number = |end: &&str| end.bytes().all(|byte| byte.is_ascii_digit());
    !ends.contains(&"") && (ends.iter().any(is_number) || ends.iter().all(|end| end.len() == 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::UNBOUND;

    fn expand(text: &str, dialect: Dialect) -> Result<Vec<String>, Diagnostic> {
        let mut vars = Vars::default();
        vars.provide("side", ["l".to_owned(), "r".to_owned()]);
        vars.provide("none", []);
        let mut all = Vec::new();
        let _ = Pattern::parse(text, dialect, &vars, UNBOUND)?.expand(UNBOUND, &mut |found| {
            all.push(found.text.clone());
            ControlFlow::Continue(())
        });
        Ok(all)
    }

    #[test]
    fn expands_leftmost_slowest() {
        for (pattern, expected) in [
            ("{a,b}{1..0}", "a1 a0 b1 b0"),
            ("{08..10}", "08 09 10"),
            ("{w{0..1},x}_", "w0_ w1_ x_"),
            ("a{,_old}", "a a_old"),
            ("{side}{0..1}{side}", "l0l l1l r0r r1r"),
            ("a,b\\{c\\}", "a,b{c}"),
        ] {
            assert_eq!(expand(pattern, Dialect::Name).unwrap().join(" "), expected);
        }
    }

    #[test]
    fn a_var_with_no_values_ends_the_walk_before_it_starts() {
        assert!(expand("{0..99999999999}_{none}", Dialect::Name).unwrap().is_empty());
        assert_eq!(expand("{a,{0..99999999999}{{none},x{none}}}", Dialect::Name).unwrap(), ["a"]);
    }

    #[test]
    fn a_backslash_in_a_path_separates_folders() {
        assert_eq!(expand("ants\\a\\{1\\}.png", Dialect::Path).unwrap(), ["ants/a{1}.png"]);
        assert_eq!(expand("ants\\*\\[1\\].png", Dialect::Glob).unwrap(), ["ants/*[[]1[]].png"]);
        assert!(expand("ants\\{side}.png", Dialect::Path).unwrap_err().to_string().contains("write `/`"));
    }

    #[test]
    fn refuses_what_it_would_have_to_guess() {
        for pattern in ["{a", "a}", "{}", "{word}", "{side.x}", "{a..c}", "{1..2..3}", "{-1..1}", "a\\"] {
            assert!(expand(pattern, Dialect::Name).is_err(), "{pattern}");
        }
    }
}
