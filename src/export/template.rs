//! A user's own format: a MiniJinja template over the atlas. It can reach nothing else, and its work is bounded.

mod filters;

use std::sync::Arc;
use std::{io, thread};

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior, Value};

use super::{File, Job};
use crate::atlas::Atlas;
use crate::diagnostic::{Code, Diagnostic, SourceText, Span, suggest, words};
use crate::limits;
use crate::spec::ATLAS_KEYS;

/// A unit of fuel pays for one instruction or 64 bytes, so it bounds both time and memory.
const FUEL: u64 = 2_000_000;
const FUEL_PER_ATLAS_BYTE: u64 = 8;
const TEMPLATE_BYTES: usize = 64 << 10;
/// MiniJinja recurses over long expressions and nested values. Only the part that is used costs memory.
const STACK_BYTES: usize = 256 << 20;

pub(super) fn files(job: &Job<'_>) -> Result<Vec<File>, Diagnostic> {
    let (Some(source), Some(ext)) = (&job.export.options.template, &job.export.options.ext) else {
        return Err(job.refuse("has no template", "set `template` and `ext`"));
    };
    if source.text.len() > TEMPLATE_BYTES {
        let message = format!("{} is past a template's limit of 64 KiB", words::path(&source.path));
        return Err(Diagnostic::error(Code::Limit, message).in_file(&source.path).with_help("split it in two exports"));
    }
    let atlas = &Atlas { files: job.all_files.to_vec(), ..job.sheet.atlas.clone() };
    let rendered = thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || render(source, atlas));
        worker.map(|worker| worker.join()).map_err(|error| Diagnostic::io("run", &source.path, &error))
    })?;
    let rendered = rendered.unwrap_or_else(|_| Err(Error::new(ErrorKind::InvalidOperation, "MiniJinja gave up")));
    let text = rendered.map_err(|error| explain(&error, source, atlas))?;
    // The template's line ends depend on how it was checked out.
    Ok(vec![job.file(0, None, ext, text.replace("\r\n", "\n"))])
}

fn render(source: &SourceText, atlas: &Atlas) -> Result<String, Error> {
    let json = atlas.to_json();
    let variables: serde_json::Value =
        serde_json::from_str(&json).map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))?;
    let mut environment = Environment::new();
    environment.set_debug(true);
    environment.set_fuel(Some(FUEL + FUEL_PER_ATLAS_BYTE * json.len() as u64));
    environment.set_syntax(SyntaxConfig::builder().keep_trailing_newline(true).build()?);
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.add_global("autotiles", Value::from(Serde(&atlas.autotiles)));
    // It is the only way to make a value that holds itself, which most operations would follow for ever.
    environment.remove_global("namespace");
    filters::add_to(&mut environment);
    let mut output = Capped(Vec::new());
    environment.template_from_str(&source.text)?.render_captured_to(Value::from(Serde(&variables)), &mut output)?;
    Ok(String::from_utf8_lossy(&output.0).into_owned())
}

struct Capped(Vec<u8>);

impl io::Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.0.len() + bytes.len()) as u64 > limits::TEXT_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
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
