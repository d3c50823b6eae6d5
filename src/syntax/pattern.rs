//! Name patterns: `{a,b}`, `{0..3}`, `{0..{var}}`, `{var}`, `{var.field}`, `*` and `{*x}`.

use std::iter::Peekable;
use std::ops::ControlFlow;
use std::str::Chars;

use super::{Bindings, Value, Vars};
use crate::diagnostic::{Code, Diagnostic, suggest, words};
use crate::limits;

/// Expansion recurses once for each part in a row.
const MOST_PARTS: usize = 400;

/// What a pattern names, which decides what a backslash means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// It escapes any character.
    Name,
    /// It escapes `{`, `}`, `,`, `[`, `]` and `?`, and otherwise separates folders.
    Path,
    /// As in a path, and escapes are kept for the glob matcher.
    Glob,
}

#[derive(Debug)]
enum Part {
    Text(String),
    /// `*`, or `{*x}` with its name.
    Star(Option<String>),
    Choice(Vec<Vec<Part>>),
    Range([End; 2]),
    /// A var's index, and the text for each of its values.
    Var(usize, Vec<String>),
    /// A var that has one value here: its index, the value's index, and the text.
    Bound(usize, usize, String),
}

/// Where a range starts or ends.
#[derive(Debug)]
enum End {
    Fixed(Number),
    /// A var's index, and the number for each of its values.
    Var(usize, Vec<Number>),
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
pub struct Pattern(Vec<Part>);

/// One of the strings that a pattern stands for.
#[derive(Clone, Debug, Default)]
pub struct Expansion {
    pub text: String,
    /// The offset of each `*` in `text` that is a wildcard, with the name that it captures.
    pub stars: Vec<(usize, Option<String>)>,
    pub bound: Bindings,
}

/// What is left to expand once the current run of parts ends.
struct Rest<'a>(&'a [Part], Option<&'a Rest<'a>>);

type Visit<'a> = dyn FnMut(&Expansion) -> ControlFlow<()> + 'a;

impl Pattern {
    /// A var that is `bound` stands for that one value.
    pub fn parse(text: &str, dialect: Dialect, vars: &Vars, bound: &Bindings) -> Result<Self, Diagnostic> {
        let mut parser = Parser { chars: text.chars().peekable(), dialect, vars, bound };
        let mut parts = parser.run(0)?;
        if parser.chars.next().is_some() {
            let help = match dialect != Dialect::Name && text.contains("\\{") {
                true => "a backslash before `{` makes it a real brace: write `/` after the folder",
                false => "write `\\\\}` for a real brace",
            };
            return Err(fault("this pattern has a `}` that closes nothing", help));
        }
        if length(&parts) > MOST_PARTS {
            return Err(Diagnostic::error(Code::Limit, "this pattern has too many parts").with_help("split it up"));
        }
        Ok(Self(if prune(&mut parts) { parts } else { vec![Part::Choice(Vec::new())] }))
    }

    /// Whether it is a plain name.
    pub fn is_literal(&self) -> bool {
        self.0.iter().all(|part| matches!(part, Part::Text(_)))
    }

    /// Visits each expansion, the leftmost part changing slowest.
    pub fn expand(&self, bound: &Bindings, visit: &mut Visit<'_>) -> ControlFlow<()> {
        walk(&Rest(&self.0, None), &mut Expansion { bound: bound.clone(), ..Expansion::default() }, visit)
    }
}

fn length(parts: &[Part]) -> usize {
    let longest = |options: &[Vec<Part>]| options.iter().map(|option| length(option)).max().unwrap_or(0);
    parts.iter().map(|part| if let Part::Choice(options) = part { 1 + longest(options) } else { 1 }).sum()
}

/// Drops each option that has a var with no values, and tells whether the parts still stand for anything.
/// Only whole expansions are counted, so a walk down such dead ends would have no limit.
fn prune(parts: &mut [Part]) -> bool {
    parts.iter_mut().all(|part| match part {
        Part::Var(_, texts) => !texts.is_empty(),
        Part::Range(ends) => !ends.iter().any(|end| matches!(end, End::Var(_, numbers) if numbers.is_empty())),
        Part::Choice(options) => {
            options.retain_mut(|option| prune(option));
            !options.is_empty()
        }
        _ => true,
    })
}

fn walk(rest: &Rest<'_>, state: &mut Expansion, visit: &mut Visit<'_>) -> ControlFlow<()> {
    let Some((part, tail)) = rest.0.split_first() else {
        return match rest.1 {
            Some(outer) => walk(outer, state, visit),
            None => visit(state),
        };
    };
    let after = Rest(tail, rest.1);
    let mut with = |text: &str, state: &mut Expansion| {
        let before = state.text.len();
        state.text.push_str(text);
        walk(&after, state, visit)?;
        state.text.truncate(before);
        ControlFlow::Continue(())
    };
    match part {
        Part::Text(text) | Part::Bound(_, _, text) => with(text, state)?,
        Part::Star(capture) => {
            state.stars.push((state.text.len(), capture.clone()));
            with("*", state)?;
            state.stars.pop();
        }
        Part::Range(ends) => {
            let mut known = Vec::new();
            for end in ends {
                match end {
                    End::Fixed(number) => known.push(*number),
                    End::Var(var, numbers) => match value_of(*var, &state.bound) {
                        Some(value) => known.push(numbers[value]),
                        None => return walk_each_value(*var, numbers.len(), rest, state, visit),
                    },
                }
            }
            let is_padded = known.iter().any(|end| end.has_leading_zero);
            let width = if is_padded { known[0].digits.max(known[1].digits) } else { 0 };
            let (from, to) = (known[0].value, known[1].value);
            for step in 0..=from.abs_diff(to) {
                with(&format!("{:0width$}", if from <= to { from + step } else { from - step }), state)?;
            }
        }
        Part::Var(var, texts) => match value_of(*var, &state.bound) {
            Some(value) => with(&texts[value], state)?,
            None => walk_each_value(*var, texts.len(), rest, state, visit)?,
        },
        Part::Choice(options) => {
            for option in options {
                walk(&Rest(option, Some(&after)), state, visit)?;
            }
        }
    }
    ControlFlow::Continue(())
}

/// Walks `rest` once for each of the `count` values of a var that is not bound yet.
fn walk_each_value(
    var: usize,
    count: usize,
    rest: &Rest<'_>,
    state: &mut Expansion,
    visit: &mut Visit<'_>,
) -> ControlFlow<()> {
    for value in 0..count {
        state.bound.push((var, value));
        walk(rest, state, visit)?;
        state.bound.pop();
    }
    ControlFlow::Continue(())
}

fn value_of(var: usize, bound: &Bindings) -> Option<usize> {
    bound.iter().find(|binding| binding.0 == var).map(|binding| binding.1)
}

fn fault(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Pattern, message).with_help(help)
}

struct Parser<'a> {
    chars: Peekable<Chars<'a>>,
    dialect: Dialect,
    vars: &'a Vars,
    bound: &'a Bindings,
}

impl Parser<'_> {
    /// Parts up to the next `}`, or `,` inside braces, or the end.
    fn run(&mut self, depth: usize) -> Result<Vec<Part>, Diagnostic> {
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
            None if dialect == Dialect::Name => Err(fault("this pattern ends in a backslash", "remove it")),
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
        let mut options = vec![self.run(depth)?];
        loop {
            match self.chars.next() {
                Some(',') => options.push(self.run(depth)?),
                Some(_) => break,
                None => {
                    return Err(fault(
                        "this pattern has a `{` that is never closed",
                        "add the `}`, or write `\\\\{` for a real brace",
                    ));
                }
            }
        }
        match options.as_slice() {
            [only] => match only.as_slice() {
                [] => Err(fault("this pattern has an empty `{}`", "write `\\\\{\\\\}` for real braces")),
                parts if parts.iter().any(|part| matches!(part, Part::Text(text) if text.contains(".."))) => {
                    self.range(parts)
                }
                [Part::Star(None), Part::Text(name)] => Ok(Part::Star(Some(name.clone()))),
                [Part::Text(word)] => self.var(word),
                [Part::Var(_, texts)] if texts.iter().any(|text| looks_like_range(text)) => Err(range_in_var()),
                [Part::Bound(_, _, text)] if looks_like_range(text) => Err(range_in_var()),
                _ => Ok(Part::Choice(options)),
            },
            several if several.iter().any(|option| looks_like_range(&outline(option))) => Err(fault(
                "this pattern has a range in a list, with no braces of its own",
                "write `{{0..3},7}` for 0 to 3 and then 7",
            )),
            _ => Ok(Part::Choice(options)),
        }
    }

    /// The parts between a range's braces.
    fn range(&self, parts: &[Part]) -> Result<Part, Diagnostic> {
        let fixed = |text: Option<&str>| text.and_then(Number::parse).map(End::Fixed);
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
        Err(fault(message, "a range has two whole numbers or vars, as in `{0..3}`, `{00..12}` or `{0..{last}}`"))
    }

    /// `None` if the part is not a var.
    fn end_in_var(&self, part: &Part) -> Result<Option<End>, Diagnostic> {
        let number = |var: usize, value: usize, text: &str| {
            Number::parse(text).ok_or_else(|| {
                let mut owner = String::new();
                if let Some((name, choices)) = self.vars.0.get_index(var) {
                    owner = format!("the var {}", words::quoted(name));
                    if choices[value].text != text {
                        owner = format!("{} in {owner}", words::quoted(&choices[value].text));
                    }
                }
                let message = format!("a range needs a whole number, but {owner} gives {}", words::quoted(text));
                fault(message, "make it a whole number, 0 or more")
            })
        };
        Ok(match part {
            Part::Bound(var, value, text) => Some(End::Fixed(number(*var, *value, text)?)),
            Part::Var(var, texts) => {
                let numbers = texts.iter().enumerate().map(|(value, text)| number(*var, value, text));
                Some(End::Var(*var, numbers.collect::<Result<_, _>>()?))
            }
            _ => None,
        })
    }

    fn var(&self, word: &str) -> Result<Part, Diagnostic> {
        let (name, field) = word.split_once('.').map_or((word, None), |(name, field)| (name, Some(field)));
        let Some((index, _, choices)) = self.vars.0.get_full(name) else {
            let help = suggest::did_you_mean(name, self.vars.0.keys().map(String::as_str)).unwrap_or_else(|| {
                "add it to `vars`, or list the values in place, as in `{n,s}` or `{0..3}`".to_owned()
            });
            return Err(Diagnostic::error(
                Code::UnknownName,
                format!("there is no var called {}", words::quoted(name)),
            )
            .with_help(help));
        };
        // Only the records that are used need have the field.
        let only = value_of(index, self.bound);
        let texts = only.map_or(&choices[..], |value| &choices[value..=value]).iter().map(|choice| {
            let Some(field) = field else { return Ok(self.literal(&choice.text)) };
            let record = choice.node.as_ref();
            let owner = format!("{} in the var {}", words::quoted(&choice.text), words::quoted(name));
            match record.and_then(|record| record.get(field)).map(|node| &node.value) {
                Some(Value::Text(text)) => Ok(self.literal(text)),
                Some(Value::Number(number)) => Ok(number.to_string()),
                Some(_) => Err(fault(
                    format!("the {} of {owner} is not text", words::quoted(field)),
                    "make it text or a number",
                )),
                None => {
                    let fields = record.and_then(|record| record.members().ok()).unwrap_or_default();
                    Err(Diagnostic::error(Code::UnknownName, format!("{owner} has no field {}", words::quoted(field)))
                        .with_help(suggest::one_of(field, fields.iter().map(|member| &*member.1.key))))
                }
            }
        });
        let mut texts: Vec<String> = texts.collect::<Result<_, _>>()?;
        Ok(match only {
            Some(value) => Part::Bound(index, value, texts.remove(0)),
            None => Part::Var(index, texts),
        })
    }
}

/// The text of some parts, with a digit for each part that is not text.
fn outline(parts: &[Part]) -> String {
    parts.iter().map(|part| if let Part::Text(text) = part { text } else { "0" }).collect()
}

/// True of `0..3`, `1..n` and `a..c`, but not of `../tiles` or `wait...`.
fn looks_like_range(text: &str) -> bool {
    let Some((first, last)) = text.split_once("..") else { return false };
    let ends = [first, last].map(|end| end.trim_matches([' ', '-', '+', '.']));
    let is_number = |end: &&str| end.bytes().all(|byte| byte.is_ascii_digit());
    !ends.contains(&"") && (ends.iter().any(is_number) || ends.iter().all(|end| end.len() == 1))
}

fn range_in_var() -> Diagnostic {
    fault("this pattern takes a whole range from a var", "keep only a number in the var, and write `{0..{last}}`")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(text: &str, dialect: Dialect) -> Result<Vec<String>, Diagnostic> {
        let mut vars = Vars::default();
        vars.provide("side", ["l".to_owned(), "r".to_owned()]);
        vars.provide("none", []);
        let mut all = Vec::new();
        let _ = Pattern::parse(text, dialect, &vars, &Bindings::new())?.expand(&Bindings::new(), &mut |found| {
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
