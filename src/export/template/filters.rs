//! What a template needs to write source code.

use minijinja::value::{Kwargs, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State, Value, escape_formatter};
use rustc_hash::FxHashMap;

use crate::diagnostic::{suggest, words};
use crate::export::code::{Case, Dialect, Scope, literal};
use crate::limits;

const CASES: [(&str, Case); 4] =
    [("snake", Case::Snake), ("upper", Case::Upper), ("camel", Case::Camel), ("pascal", Case::Pascal)];
const DIALECTS: [(&str, Dialect); 3] = [("json", Dialect::Json), ("rust", Dialect::Rust), ("c", Dialect::C)];

const WIDEST_INDENT: u8 = 8;

#[derive(Default)]
struct Scopes(FxHashMap<String, Scope>);

pub(super) fn add_to(environment: &mut Environment<'_>) {
    environment.add_filter("quote", quote);
    environment.add_filter("ident", ident);
    environment.add_filter("tojson", tojson);
    environment.add_function("fail", |message: &str| Err::<Value, _>(invalid(message.to_owned())));
    // Jinja's own `True` and `False` suit Python alone.
    environment.set_formatter(|out, state, value| match value.kind() {
        ValueKind::Bool => escape_formatter(out, state, &Value::from(value.is_true().to_string())),
        ValueKind::Map | ValueKind::Seq => check(state, value, 0).and_then(|()| escape_formatter(out, state, value)),
        _ => escape_formatter(out, state, value),
    });
}

/// MiniJinja's own would write an undefined name as `null`.
fn tojson(state: &State<'_, '_>, value: &Value, indent: Option<u8>, options: Kwargs) -> Result<Value, Error> {
    check(state, value, 0)?;
    let indent = indent.or(options.get("indent")?).map(|spaces| Value::from(spaces.min(WIDEST_INDENT)));
    minijinja::filters::tojson(value, indent, options)
}

/// Whether a value can be written out.
fn check(state: &State<'_, '_>, value: &Value, depth: usize) -> Result<(), Error> {
    state.consume_fuel((1 + depth / 8 + value.as_str().map_or(0, str::len) / 16) as u64)?;
    match value.kind() {
        _ if depth > limits::NESTING => Err(invalid("a value is nested too deeply".to_owned())),
        ValueKind::Undefined => Err(Error::new(ErrorKind::UndefinedError, "a value is undefined")),
        ValueKind::Map => value.try_iter()?.try_for_each(|key| check(state, &value.get_item(&key)?, depth + 1)),
        ValueKind::Seq => value.try_iter()?.try_for_each(|item| check(state, &item, depth + 1)),
        _ => Ok(()),
    }
}

fn quote(text: &str, dialect: Option<&str>) -> Result<String, Error> {
    Ok(literal(text, choose(dialect, &DIALECTS)?))
}

fn ident(state: &mut State<'_, '_>, name: &str, case: Option<&str>, scope: Option<&str>) -> Result<String, Error> {
    let case = choose(case, &CASES)?;
    if name.is_empty() {
        return Err(invalid("an empty name makes no identifier".to_owned()));
    }
    let scopes = state.get_or_insert_extension_with(Scopes::default);
    let made = scopes.0.entry(scope.unwrap_or_default().to_owned()).or_default().identifier(name, case);
    made.map_err(|clash| invalid(format!("{clash}; rename one of them")))
}

/// The first choice is the default.
fn choose<T: Copy>(word: Option<&str>, choices: &[(&str, T)]) -> Result<T, Error> {
    let word = word.unwrap_or(choices[0].0);
    choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1).ok_or_else(|| {
        let help = suggest::one_of(word, choices.iter().map(|choice| choice.0));
        invalid(format!("{} is unknown: {help}", words::quoted(word)))
    })
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::InvalidOperation, message)
}
