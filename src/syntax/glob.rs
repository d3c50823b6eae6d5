//! Globs over paths under `source`: `*` stays within a folder, and `**` crosses folders. So do the captures
//! `{*x}` and `{**x}`.

use globset::{Candidate, Glob, GlobBuilder, GlobMatcher, GlobSet};
use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use super::index::{GlobIndex, trimmed};
use super::name_pattern::{if_consistent, replace_captures};
use super::{Captures, name};
use crate::diagnostic::{Code, Diagnostic, Span, words};

const MAX_GLOBS: usize = 10_000;
/// The memory of a `GlobSet` grows with the square of its size, so a long list is cut into small sets.
const GLOBS_PER_SET: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Globs {
    /// Each glob's text, with the span of the pattern that it came from.
    pub written: Vec<(String, Span)>,
    /// One for each glob.
    details: Vec<GlobDetails>,
    /// These match more than a glob with captures does. Its capturer decides.
    sets: Vec<GlobSet>,
    /// Tells which sets to try, if there are several.
    index: Option<Box<GlobIndex>>,
}

#[derive(Clone, Debug)]
struct GlobDetails {
    /// `None` for a glob with no capture.
    capturer: Option<CapturingGlob>,
    /// Its parts between slashes that start with a dot.
    dotted_parts: Vec<GlobMatcher>,
}

/// Matches a glob that has captures.
#[derive(Clone, Debug)]
struct CapturingGlob {
    /// `x` for `{*x}`, and `*x` for `{**x}`: one for each of the regex's groups.
    names: Vec<String>,
    regex: Regex,
}

impl Globs {
    pub(super) fn new(written: Vec<(String, Span)>, list_span: &Span) -> Result<Self, Diagnostic> {
        let limit =
            |message: String| Diagnostic::error(Code::Limit, message).at(list_span).with_help("use `*` for a range");
        if written.len() > MAX_GLOBS {
            let count = words::number(written.len());
            let most = words::number(MAX_GLOBS);
            return Err(limit(format!("there are {count} globs here, and the limit is {most}")));
        }
        let mut globs = Vec::new();
        let mut details = Vec::new();
        for (text, span) in &written {
            let (plain, captures) = replace_captures(text, |_| "*");
            let crosses_folders = captures.iter().any(|(_, name)| name.starts_with('*'));
            globs.push(parse(&plain, crosses_folders).map_err(|error| invalid(text, span, &error))?);
            let dotted = trimmed(&plain).split('/').filter(|part| name::is_hidden(part));
            details.push(GlobDetails {
                capturer: if captures.is_empty() { None } else { Some(CapturingGlob::new(text, span)?) },
                dotted_parts: dotted.filter_map(|part| Some(parse(part, false).ok()?.compile_matcher())).collect(),
            });
        }
        let sets: Result<Vec<GlobSet>, _> = globs.chunks(GLOBS_PER_SET).map(GlobSet::new).collect();
        let sets = sets.map_err(|_| limit("the globs here are too long".to_owned()))?;
        let index = (sets.len() > 1).then(|| Box::new(GlobIndex::new(globs.iter().map(Glob::glob), GLOBS_PER_SET)));
        Ok(Self { written, details, sets, index })
    }

    /// The indexes into `written` of the globs that match, sorted. An extension's case never matters.
    pub fn matching(&self, path: &str) -> Vec<usize> {
        let path = with_lowercase_extension(path);
        let mut found = self.candidates(&path);
        found.retain(|&glob| self.captures(glob, &path).is_some());
        found
    }

    /// Those of the matching globs that spell out the path's extension.
    pub fn matching_by_extension(&self, path: &str) -> Vec<usize> {
        let extension = |text: &str| text.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
        let mut found = self.matching(path);
        found.retain(|&glob| extension(&self.written[glob].0) == extension(path));
        found
    }

    /// Whether the glob with this index spells the dot of each name in `path` that starts with one.
    pub fn spells_dots(&self, glob: usize, path: &str) -> bool {
        let path = with_lowercase_extension(path);
        let mut dotted = path.split('/').filter(|part| name::is_hidden(part));
        dotted.all(|part| self.details[glob].dotted_parts.iter().any(|own| own.is_match(part)))
    }

    /// The first glob that matches and spells the path's dots, and what it captures.
    pub fn first_match(&self, path: &str) -> Option<(usize, Captures)> {
        let mut candidates = self.candidates(&with_lowercase_extension(path));
        candidates.retain(|&glob| self.spells_dots(glob, path));
        candidates.into_iter().find_map(|glob| Some((glob, self.captures(glob, path)?)))
    }

    pub fn capture_names(&self, glob: usize) -> Vec<&str> {
        self.details[glob].capturer.iter().flat_map(|capturer| &capturer.names).map(String::as_str).collect()
    }

    /// For one of the path's candidates. `None` if it does not match after all.
    fn captures(&self, glob: usize, path: &str) -> Option<Captures> {
        self.details[glob].capturer.as_ref().map_or(Some(Captures::new()), |capturer| capturer.captures(path))
    }

    /// Whether a glob matches `path` or a folder that it is in.
    pub fn covers(&self, path: &str) -> bool {
        let mut with_folders = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        !self.sets.is_empty() && with_folders.any(|path| !self.matching(path).is_empty())
    }

    /// The globs that match if each capture is taken for a plain star, sorted.
    fn candidates(&self, path: &str) -> Vec<usize> {
        let sets = self.index.as_ref().map_or_else(|| (0..self.sets.len()).collect(), |index| index.candidates(path));
        let candidate = Candidate::new(path);
        let mut found = Vec::new();
        for set in sets {
            found.extend(self.sets[set].matches_candidate(&candidate).iter().map(|glob| set * GLOBS_PER_SET + glob));
        }
        found
    }
}

impl CapturingGlob {
    /// Control characters hold the captures' places while the glob becomes a regex.
    fn new(text: &str, span: &Span) -> Result<Self, Diagnostic> {
        let (marked, captures) = replace_captures(text, |name| if name.starts_with('*') { "\u{2}" } else { "\u{1}" });
        let glob = parse(&marked, false).map_err(|error| invalid(text, span, &error))?;
        let pattern = glob.regex().replace('\u{1}', "([^/]*)").replace('\u{2}', "(.*)");
        let regex = Regex::builder()
            .syntax(syntax::Config::new().utf8(false))
            .build(&pattern)
            .map_err(|_| Diagnostic::error(Code::Limit, "this glob is too long").at(span).with_help("shorten it"))?;
        Ok(Self { names: captures.into_iter().map(|(_, name)| name).collect(), regex })
    }

    /// The leftmost capture takes as much as it can.
    fn captures(&self, path: &str) -> Option<Captures> {
        let mut groups = self.regex.create_captures();
        self.regex.captures(&with_lowercase_extension(path), &mut groups);
        let mut captures = Captures::new();
        for (index, name) in self.names.iter().enumerate() {
            captures.push((name.clone(), path.get(groups.get_group(index + 1)?.range())?.to_owned()));
        }
        if_consistent(captures)
    }
}

fn parse(text: &str, star_crosses_folders: bool) -> Result<Glob, globset::Error> {
    let plain = with_lowercase_extension(trimmed(text));
    GlobBuilder::new(&plain).literal_separator(!star_crosses_folders).backslash_escape(false).build()
}

fn invalid(text: &str, span: &Span, error: &globset::Error) -> Diagnostic {
    let cause = words::printable(&error.kind().to_string()).into_owned();
    Diagnostic::error(Code::Pattern, format!("{} is not a valid glob: {cause}", words::quoted(text)))
        .at(span)
        .with_help("write `\\\\[` for a real bracket")
}

fn with_lowercase_extension(path: &str) -> String {
    match path.rsplit_once('.') {
        Some((stem, extension)) if extension.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            format!("{stem}.{}", extension.to_ascii_lowercase())
        }
        _ => path.to_owned(),
    }
}
