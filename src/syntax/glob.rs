//! Globs over paths under `source`: `*` stays within a folder, and `**` crosses folders.

use globset::{Candidate, Glob, GlobBuilder, GlobSet};

use super::index::GlobIndex;
use crate::diagnostic::{Code, Diagnostic, Span, words};

const MAX_GLOBS: usize = 10_000;
/// The memory of a `GlobSet` grows with the square of its size, so a long list is cut into small sets.
const GLOBS_PER_SET: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Globs {
    /// Each glob's text, with the span of the pattern that it came from.
    pub written: Vec<(String, Span)>,
    sets: Vec<GlobSet>,
    /// Tells which sets to try, if there are several.
    index: Option<Box<GlobIndex>>,
}

impl Globs {
    pub(super) fn new(written: Vec<(String, Span)>, list_span: &Span) -> Result<Self, Diagnostic> {
        let limit =
            |message: String| Diagnostic::error(Code::Limit, message).at(list_span).with_help("use `*` for a range");
        if written.len() > MAX_GLOBS {
            let (count, most) = (words::number(written.len()), words::number(MAX_GLOBS));
            return Err(limit(format!("there are {count} globs here, and the limit is {most}")));
        }
        let globs: Vec<Glob> = written.iter().map(|(text, span)| parse(text, span)).collect::<Result<_, _>>()?;
        let sets: Result<Vec<GlobSet>, _> = globs.chunks(GLOBS_PER_SET).map(GlobSet::new).collect();
        let sets = sets.map_err(|_| limit("the globs here are too long".to_owned()))?;
        let index = (sets.len() > 1).then(|| Box::new(GlobIndex::new(globs.iter().map(Glob::glob), GLOBS_PER_SET)));
        Ok(Self { written, sets, index })
    }

    /// The indexes into `written` of the globs that match, sorted. An extension's case never matters.
    pub fn matching(&self, path: &str) -> Vec<usize> {
        let path = with_lowercase_extension(path);
        let candidate = Candidate::new(&path);
        let mut found = Vec::new();
        for set in self.sets_to_try(&path) {
            found.extend(self.sets[set].matches_candidate(&candidate).iter().map(|glob| set * GLOBS_PER_SET + glob));
        }
        found
    }

    /// Whether a glob matches `path` or a folder that it is in.
    pub fn covers(&self, path: &str) -> bool {
        let mut with_folders = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        !self.sets.is_empty() && with_folders.any(|path| self.is_match(path))
    }

    fn is_match(&self, path: &str) -> bool {
        let path = with_lowercase_extension(path);
        self.sets_to_try(&path).into_iter().any(|set| self.sets[set].is_match(&path))
    }

    fn sets_to_try(&self, path: &str) -> Vec<usize> {
        match &self.index {
            Some(index) => index.candidates(path),
            None => (0..self.sets.len()).collect(),
        }
    }
}

pub(super) fn trimmed(glob: &str) -> &str {
    glob.trim_start_matches("./").trim_end_matches('/')
}

fn parse(text: &str, span: &Span) -> Result<Glob, Diagnostic> {
    let plain = with_lowercase_extension(trimmed(text));
    GlobBuilder::new(&plain).literal_separator(true).backslash_escape(false).build().map_err(|error| {
        let cause = words::printable(&error.kind().to_string()).into_owned();
        Diagnostic::error(Code::Pattern, format!("{} is not a valid glob: {cause}", words::quoted(text)))
            .at(span)
            .with_help("write `\\\\[` for a real bracket")
    })
}

fn with_lowercase_extension(path: &str) -> String {
    match path.rsplit_once('.') {
        Some((stem, extension)) if extension.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            format!("{stem}.{}", extension.to_ascii_lowercase())
        }
        _ => path.to_owned(),
    }
}
