//! A user's own format: a MiniJinja template over the atlas. It can reach nothing else, and its work is bounded.

use std::sync::Arc;
use std::{io, thread};

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, Serde, ValueKind};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, State, UndefinedBehavior, Value, escape_formatter};
use rustc_hash::FxHashMap;

use super::code::{Case, IdentifierScope, Language, literal};
use super::{ExportContext, ExportFile, ExportFormat, Exporter, FileContent, OptionReader};
use crate::atlas::Atlas;
use crate::diagnostic::{Code, Diagnostic, SourceText, Span, suggest, words};
use crate::limits;
use crate::spec::ATLAS_KEYS;
use crate::syntax::json_schema::{KeyWithSchema, text};
use crate::syntax::name;

pub(super) const FORMAT: ExportFormat = ExportFormat {
    options,
    required: &["template", "ext"],
    example: r#"{"format": "template", "template": "names.jinja", "ext": "ts"}"#,
    ..ExportFormat::new("template", read)
};

/// A unit of fuel pays for one instruction or 64 bytes, so it bounds both time and memory.
const FUEL: u64 = 2_000_000;
const FUEL_PER_ATLAS_BYTE: u64 = 8;
const TEMPLATE_BYTES: usize = 64 << 10;
/// MiniJinja recurses over long expressions and nested values. Only the part that is used costs memory.
const STACK_BYTES: usize = 256 << 20;

const CASES: [(&str, Case); 4] =
    [("snake", Case::Snake), ("upper", Case::Upper), ("camel", Case::Camel), ("pascal", Case::Pascal)];
const LANGUAGES: [(&str, Language); 3] = [("json", Language::Json), ("rust", Language::Rust), ("c", Language::C)];
const WIDEST_INDENT: u8 = 8;

struct Template {
    source: Arc<SourceText>,
    /// Words joined by dots.
    ext: String,
}

fn options() -> Vec<KeyWithSchema> {
    vec![("template", "The path of a Jinja template.", text()), ("ext", "The extension of the file to write.", text())]
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let OptionReader { files, folder, .. } = *options;
    let source = options.read("template", |node| {
        files.read_text(&name::path_from(folder, node.text()?)).map_err(|error| error.at(&node.span))
    });
    let ext = options.read("ext", |node| {
        let ext = node.text()?.trim_start_matches('.');
        for word in ext.split('.') {
            name::check_file_name_part(word, "an extension").map_err(|error| error.at(&node.span))?;
        }
        Ok(ext.to_owned())
    });
    options.needs.input = source.as_ref().map(|source| source.path.clone());
    Some(Box::new(Template { source: source?, ext: ext? }))
}

impl Exporter for Template {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        let source = Arc::clone(&self.source);
        let content = FileContent::OfAtlas(Box::new(move |atlas| write(&source, atlas)));
        Ok(vec![ExportFile { name: cx.file_name(0, None, &self.ext), content }])
    }
}

fn write(source: &Arc<SourceText>, atlas: &Atlas) -> Result<String, Diagnostic> {
    let path = &source.path;
    if source.text.len() > TEMPLATE_BYTES {
        let message = format!("{} is past a template's limit of 64 KiB", words::path(path));
        return Err(Diagnostic::error(Code::Limit, message).in_file(path).with_help("split it in two exports"));
    }
    let rendered = thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || render(source, atlas));
        worker.map(|worker| worker.join()).map_err(|error| Diagnostic::io("run", path, &error))
    })?;
    let rendered = rendered.unwrap_or_else(|_| Err(invalid("MiniJinja gave up")));
    let text = rendered.map_err(|error| explain(&error, source, atlas))?;
    // The template's line ends depend on how it was checked out.
    Ok(text.replace("\r\n", "\n"))
}

fn render(source: &SourceText, atlas: &Atlas) -> Result<String, Error> {
    let mut variables = atlas.to_value();
    drop_empty_fractions(&mut variables);
    let mut environment = Environment::new();
    environment.set_debug(true);
    environment.set_fuel(Some(FUEL + FUEL_PER_ATLAS_BYTE * atlas.to_json().len() as u64));
    environment.set_syntax(SyntaxConfig::builder().keep_trailing_newline(true).build()?);
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.add_global("autotiles", Value::from(Serde(&atlas.autotiles)));
    // With `namespace`, a value could hold itself, and most operations on it would never end.
    environment.remove_global("namespace");
    add_filters(&mut environment);
    let mut output = LimitedOutput { bytes: Vec::new() };
    environment.template_from_str(&source.text)?.render_captured_to(Value::from(Serde(&variables)), &mut output)?;
    Ok(String::from_utf8_lossy(&output.bytes).into_owned())
}

/// The atlas writes `1`, where MiniJinja would write `1.0`.
fn drop_empty_fractions(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::Array(items) => items.iter_mut().for_each(drop_empty_fractions),
        serde_json::Value::Object(members) => members.values_mut().for_each(drop_empty_fractions),
        serde_json::Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().and_then(|float| float.to_string().parse::<i64>().ok()) {
                *number = whole.into();
            }
        }
        _ => {}
    }
}

struct LimitedOutput {
    bytes: Vec<u8>,
}

impl io::Write for LimitedOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.bytes.len() + bytes.len()) as u64 > limits::TEXT_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn explain(error: &Error, source: &Arc<SourceText>, atlas: &Atlas) -> Diagnostic {
    let line_start = |line: usize| source.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let range = error.range().unwrap_or_else(|| {
        let start = error.line().map_or(0, line_start);
        start..start
    });
    let span = Span::new(source, range);
    let written = span.first_line()[1];
    let detail = error.detail().map_or_else(|| error.kind().to_string(), str::to_owned);
    let runaway = Some("look for a loop or a macro that runs away".to_owned());
    let (code, message, help) = match error.kind() {
        ErrorKind::OutOfFuel => (Code::Limit, "the template is past the limit on its work".to_owned(), runaway),
        ErrorKind::WriteFailure => {
            (Code::Limit, "the template's output is past the limit of 64 MiB".to_owned(), runaway)
        }
        ErrorKind::SyntaxError if matches!(written, "include" | "import" | "from" | "extends") => {
            let help = "paste the other file's text into this one".to_owned();
            (Code::Template, format!("a template can read no other file, so it has no `{written}`"), Some(help))
        }
        ErrorKind::UndefinedError => {
            let names = ATLAS_KEYS.into_iter().chain(["autotiles"]);
            let names = names.chain(atlas.autotiles.keys().map(String::as_str));
            let unknown = detail.split('`').nth(1).unwrap_or(written);
            let help = suggest::did_you_mean(unknown, names).unwrap_or_else(|| {
                "check the spelling; for a key that may be missing, use `if` or `| default(…)`".to_owned()
            });
            (Code::Template, format!("in the template, {detail}"), Some(help))
        }
        kind if error.detail().is_some() && kind != ErrorKind::InvalidOperation => {
            (Code::Template, format!("in the template, {kind}: {detail}"), None)
        }
        _ => (Code::Template, format!("in the template, {detail}"), None),
    };
    Diagnostic::error(code, words::printable(&message)).at(&span).maybe_help(help)
}

/// What a template needs to write source code.
fn add_filters(environment: &mut Environment<'_>) {
    environment.add_filter("quote", quote);
    environment.add_filter("ident", ident);
    environment.add_filter("tojson", tojson);
    environment.add_function("fail", |message: &str| Err::<Value, _>(invalid(message.to_owned())));
    // Jinja's own `True` and `False` suit Python alone.
    environment.set_formatter(|out, state, value| match value.kind() {
        ValueKind::Bool => escape_formatter(out, state, &Value::from(value.is_true().to_string())),
        ValueKind::Map | ValueKind::Seq => {
            check_writable(state, value, 0).and_then(|()| escape_formatter(out, state, value))
        }
        _ => escape_formatter(out, state, value),
    });
}

/// MiniJinja's own would write an undefined name as `null`.
fn tojson(state: &State<'_, '_>, value: &Value, indent: Option<u8>, options: Kwargs) -> Result<Value, Error> {
    check_writable(state, value, 0)?;
    let indent = indent.or(options.get("indent")?).map(|spaces| Value::from(spaces.min(WIDEST_INDENT)));
    minijinja::filters::tojson(value, indent, options)
}

fn check_writable(state: &State<'_, '_>, value: &Value, depth: usize) -> Result<(), Error> {
    state.consume_fuel((1 + depth / 8 + value.as_str().map_or(0, str::len) / 16) as u64)?;
    match value.kind() {
        _ if depth > limits::NESTING => Err(invalid("a value is nested too deeply")),
        ValueKind::Undefined => Err(Error::new(ErrorKind::UndefinedError, "a value is undefined")),
        ValueKind::Map => {
            value.try_iter()?.try_for_each(|key| check_writable(state, &value.get_item(&key)?, depth + 1))
        }
        ValueKind::Seq => value.try_iter()?.try_for_each(|item| check_writable(state, &item, depth + 1)),
        _ => Ok(()),
    }
}

fn quote(text: &str, language: Option<&str>) -> Result<String, Error> {
    Ok(literal(text, choose(language, &LANGUAGES)?))
}

fn ident(state: &mut State<'_, '_>, name: &str, case: Option<&str>, scope: Option<&str>) -> Result<String, Error> {
    let case = choose(case, &CASES)?;
    if name.is_empty() {
        return Err(invalid("an empty name makes no identifier"));
    }
    let scopes = state.get_or_insert_extension_with(FxHashMap::<String, IdentifierScope>::default);
    let made = scopes.entry(scope.unwrap_or_default().to_owned()).or_default().identifier(name, case);
    made.map_err(|clash| invalid(format!("{clash}; rename one of them")))
}

/// The first choice is the default.
fn choose<T: Copy>(word: Option<&str>, choices: &[(&str, T)]) -> Result<T, Error> {
    let (default, _) = choices[0];
    let word = word.unwrap_or(default);
    choices.iter().find(|&&(name, _)| name == word).map(|&(_, value)| value).ok_or_else(|| {
        let help = suggest::one_of(word, choices.iter().map(|&(name, _)| name));
        invalid(format!("{} is unknown: {help}", words::quoted(word)))
    })
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, message.into())
}
