//! Places in the text files that users write.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A text file, kept so that a diagnostic can show its lines.
#[derive(Debug)]
pub struct SourceText {
    pub path: PathBuf,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceText {
    pub fn new(path: &Path, text: String) -> Arc<Self> {
        Arc::new(Self { path: path.to_owned(), text, line_starts: OnceLock::new() })
    }

    /// The number, from 1, and the first byte of the line that holds `offset`.
    fn line_of(&self, offset: usize) -> (usize, usize) {
        let after_breaks = || self.text.match_indices('\n').map(|(at, _)| at + 1);
        let starts = self.line_starts.get_or_init(|| [0].into_iter().chain(after_breaks()).collect());
        let line = starts.partition_point(|&start| start <= offset);
        (line, starts[line - 1])
    }
}

/// A part of a text file, always inside it and on character boundaries.
///
/// The default span is in no file. It stands for a value that came from a flag or a default.
#[derive(Clone, Default)]
pub struct Span {
    source: Option<Arc<SourceText>>,
    range: Range<usize>,
}

impl Span {
    pub fn new(source: &Arc<SourceText>, range: Range<usize>) -> Self {
        let start = source.text.floor_char_boundary(range.start);
        let end = source.text.ceil_char_boundary(range.end.min(source.text.len())).max(start);
        Self { source: Some(Arc::clone(source)), range: start..end }
    }

    pub fn path(&self) -> Option<&Path> {
        self.source.as_ref().map(|source| source.path.as_path())
    }

    /// The text of the file that it is in.
    pub fn whole_text(&self) -> &str {
        self.source.as_ref().map_or("", |source| &source.text)
    }

    /// The line and the column in characters, both from 1.
    pub fn position(&self) -> (usize, usize) {
        let Some(source) = &self.source else { return (1, 1) };
        let (line, start) = source.line_of(self.range.start);
        (line, source.text[start..self.range.start].chars().count() + 1)
    }

    /// The number of its first line, from 1.
    pub fn line(&self) -> usize {
        let Some(source) = &self.source else { return 1 };
        let (line, _) = source.line_of(self.range.start);
        line
    }

    /// The span's first line, as the text before it, in it and after it.
    pub fn first_line(&self) -> [&str; 3] {
        let Some(source) = &self.source else { return [""; 3] };
        let (_, start) = source.line_of(self.range.start);
        let rest = source.text[self.range.start..].lines().next().unwrap_or_default();
        let (inside, after) = rest.split_at(self.range.len().min(rest.len()));
        [&source.text[start..self.range.start], inside, after]
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        self.range == other.range && self.path() == other.path()
    }
}

impl Eq for Span {}

impl Hash for Span {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.range.hash(state);
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}:{:?}", self.path(), self.range)
    }
}
