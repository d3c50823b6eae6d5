//! Globs over paths under `source`: `*` stays within a folder, and `**` crosses folders.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::diagnostic::{Diagnostic, Span, words};

const MOST_GLOBS: usize = 10_000;

#[derive(Clone, Debug, Default)]
pub struct Globs {
    /// Each glob's text, with the place of the pattern that it came from.
    pub written: Vec<(String, Span)>,
    set: GlobSet,
}

impl Globs {
    pub(super) fn new(written: Vec<(String, Span)>, place: &Span) -> Result<Self, Diagnostic> {
        let too_many =
            || Diagnostic::error("limit", "there are too many globs here").at(place).with_help("use `*` for a range");
        if written.len() > MOST_GLOBS {
            return Err(too_many());
        }
        let mut set = GlobSetBuilder::new();
        for (text, span) in &written {
            let plain = with_lowercase_extension(text.trim_start_matches("./").trim_end_matches('/'));
            let glob = GlobBuilder::new(&plain).literal_separator(true).backslash_escape(false).build();
            set.add(glob.map_err(|error| {
                let cause = words::printable(&error.kind().to_string()).into_owned();
                Diagnostic::error("pattern", format!("{} is not a valid glob: {cause}", words::quoted(text)))
                    .at(span)
                    .with_help("write `\\\\[` for a real bracket")
            })?);
        }
        Ok(Self { set: set.build().map_err(|_| too_many())?, written })
    }

    /// The indexes into `written` of the globs that match. An extension's case never matters.
    pub fn matching(&self, path: &str) -> Vec<usize> {
        self.set.matches(with_lowercase_extension(path))
    }

    /// Whether a glob matches `path` or a folder that it is in.
    pub fn covers(&self, path: &str) -> bool {
        let mut with_folders = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        !self.set.is_empty() && with_folders.any(|path| self.set.is_match(with_lowercase_extension(path)))
    }
}

fn with_lowercase_extension(path: &str) -> String {
    match path.rsplit_once('.') {
        Some((stem, extension)) if extension.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            format!("{stem}.{}", extension.to_ascii_lowercase())
        }
        _ => path.to_owned(),
    }
}
