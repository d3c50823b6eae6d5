//! Avoids testing every pattern against every name, by the plain text between a pattern's stars.
//!
//! A [`NameIndex`] holds many names or paths, and is asked about one pattern. A [`GlobIndex`] holds many globs, and is
//! asked about one path. Their *candidates* are every match, and perhaps some others.
//!
//! The figures below are processor time, for a pack of 500 units with 80 frames each.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::NamePattern;

/// Is put before and after each name, so that the index also knows how a name starts and ends.
const EDGE: u8 = 0;

/// An index over a list of names. The list may grow between searches, but may not change in other ways.
///
/// With a pattern for each of 2,500 animations, the pack takes 1.2 s. Scans would add 0.6 s.
#[derive(Debug, Default)]
pub struct NameIndex {
    /// For each run of four bytes, the names that contain it, in rising order.
    names_by_run: FxHashMap<[u8; 4], Vec<u32>>,
    count: usize,
}

impl NameIndex {
    /// The items whose names match, in rising order.
    pub fn matching<T>(&mut self, items: &[T], name: impl Fn(&T) -> &str, reference: &NamePattern) -> Vec<usize> {
        for item in items.iter().skip(self.count) {
            self.push(name(item));
        }
        let matches = |&index: &usize| reference.matches(name(&items[index]));
        match self.candidates(reference) {
            Some(candidates) => candidates.iter().map(|&index| index as usize).filter(matches).collect(),
            None => (0..items.len()).filter(matches).collect(),
        }
    }

    fn push(&mut self, name: &str) {
        let index = self.count as u32;
        for &run in [&[EDGE], name.as_bytes(), &[EDGE]].concat().array_windows() {
            let names = self.names_by_run.entry(run).or_default();
            if names.last() != Some(&index) {
                names.push(index);
            }
        }
        self.count += 1;
    }

    fn candidates(&self, reference: &NamePattern) -> Option<&[u32]> {
        let mut parts: Vec<Vec<u8>> = reference.plain_parts().map(Vec::from).collect();
        parts.first_mut()?.insert(0, EDGE);
        parts.last_mut()?.push(EDGE);
        self.with_rarest_run(&parts)
    }

    /// The names that contain the rarest run in `parts`. `None` if each part is shorter than a run.
    fn with_rarest_run(&self, parts: &[impl AsRef<[u8]>]) -> Option<&[u32]> {
        let runs = parts.iter().flat_map(|part| part.as_ref().array_windows::<4>());
        runs.map(|run| self.names_by_run.get(run).map_or(&[][..], Vec::as_slice)).min_by_key(|names| names.len())
    }
}

/// A [`NameIndex`] of paths. Each is between slashes, and in lower case, because an extension's case never matters.
///
/// With a `files` entry for each unit, the pack takes 1.2 s. Scans would add 2.2 s.
#[derive(Debug)]
pub struct PathIndex(NameIndex);

impl PathIndex {
    pub fn new<'p>(paths: impl Iterator<Item = &'p str>) -> Self {
        let mut index = NameIndex::default();
        for path in paths {
            index.push(&between_slashes(&path.to_ascii_lowercase()));
        }
        Self(index)
    }

    /// The paths that may match one of `globs`, in rising order. `None` if it is faster to try every path.
    pub fn candidates<'g>(&self, globs: impl Iterator<Item = &'g str>) -> Option<Vec<usize>> {
        let mut all = Vec::new();
        for glob in globs {
            let candidates = self.0.with_rarest_run(&plain_parts(&trimmed(glob).to_ascii_lowercase()))?;
            if all.len() + candidates.len() >= self.0.count {
                return None;
            }
            all.extend(candidates.iter().map(|&path| path as usize));
        }
        all.sort_unstable();
        all.dedup();
        Some(all)
    }
}

/// Globs are matched in sets. For each glob, its set is listed under the glob's rarest plain part.
///
/// With one list that has a glob for each unit, the pack takes 1.5 s. To try every set would add 2.7 s.
#[derive(Clone, Debug, Default)]
pub(super) struct GlobIndex {
    sets_by_part: FxHashMap<Vec<u8>, Vec<usize>>,
    /// The lengths of those parts.
    lengths: BTreeSet<usize>,
}

impl GlobIndex {
    /// The first `per_set` globs are set 0, and so on. No glob ends in a slash.
    pub fn new(globs: impl Iterator<Item = impl AsRef<str>>, per_set: usize) -> Self {
        let parts_by_glob: Vec<Vec<String>> = globs.map(|glob| plain_parts(glob.as_ref())).collect();
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        for part in parts_by_glob.iter().flatten() {
            *uses.entry(part).or_default() += 1;
        }
        let mut index = Self::default();
        for (glob, parts) in parts_by_glob.iter().enumerate() {
            // Every path contains a slash, so that part is the last choice.
            let rarest = parts.iter().map(String::as_str).min_by_key(|&part| (part == "/", uses[part])).unwrap_or("/");
            index.lengths.insert(rarest.len());
            let set = glob / per_set;
            let sets = index.sets_by_part.entry(rarest.into()).or_default();
            if sets.last() != Some(&set) {
                sets.push(set);
            }
        }
        index
    }

    /// The sets with a glob that may match `path`, in rising order.
    pub fn candidates(&self, path: &str) -> Vec<usize> {
        let path = between_slashes(path);
        let mut sets = Vec::new();
        for &length in self.lengths.range(..=path.len()) {
            sets.extend(path.as_bytes().windows(length).filter_map(|part| self.sets_by_part.get(part)).flatten());
        }
        sets.sort();
        sets.dedup();
        sets
    }
}

pub(super) fn trimmed(glob: &str) -> &str {
    glob.trim_start_matches("./").trim_end_matches('/')
}

/// The slashes mark the start and the end. The first is also needed because `**/a`, with the part `/a`, matches `a`.
fn between_slashes(text: &str) -> String {
    format!("/{text}/")
}

/// The text around a glob's `*`, `?`, `[…]` and captures: `ants/*.png` gives `/ants/` and `.png/`. Never an empty list.
/// Stops at syntax that it does not know. That is safe, because fewer parts only give more candidates.
fn plain_parts(glob: &str) -> Vec<String> {
    let glob = between_slashes(glob);
    let mut parts = Vec::new();
    let mut rest = Some(glob.as_str());
    while let Some(text) = rest {
        let (part, special) = text.split_at(text.find(['*', '?', '[', '{', '\\']).unwrap_or(text.len()));
        if !part.is_empty() {
            parts.push(part.to_owned());
        }
        rest = match special.strip_prefix('[') {
            Some(class) => after_class(class),
            None if special.starts_with("{*") => special.split_once('}').map(|(_, rest)| rest),
            None => special.strip_prefix(['*', '?']),
        };
    }
    parts
}

/// What follows the `]` that closes a class. `None` if a named class, such as `[:digit:]`, makes that hard to tell.
fn after_class(class: &str) -> Option<&str> {
    let members = class.strip_prefix(['!', '^']).unwrap_or(class);
    // A `]` that comes first is a member.
    let (members, rest) = members.strip_prefix(']').unwrap_or(members).split_once(']')?;
    (!members.contains("[:")).then_some(rest)
}

#[cfg(test)]
mod tests {
    use globset::GlobBuilder;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::diagnostic::Span;
    use crate::syntax::{JsonNode, NameBudget, NamePatternReader, UNBOUND, Value, Vars};

    fn joined(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
        prop::collection::vec(select(pieces), 0..6).prop_map(|pieces| pieces.concat())
    }

    #[test]
    fn few_of_thousands_of_globs_are_tried_for_a_path() {
        let candidates =
            |glob: fn(usize) -> String, path: &str| GlobIndex::new((0..10_000).map(glob), 1).candidates(path);
        assert_eq!(candidates(|n| format!("**/d{n}/f1*"), "art/d123/f1.png"), [123]);
        assert_eq!(candidates(|n| format!("*/[a-z]_{n}.???"), "art/d_123.png"), [123]);
        assert_eq!(
            candidates(|n| format!("d{}/**/f{}_*", n / 100, n % 100), "d1/a/f23_b.png"),
            Vec::from_iter(100..200)
        );
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default() })]

        #[test]
        fn each_match_is_a_candidate_in_both_directions(
            globs in prop::collection::vec(
                joined(&["a", "é", ".png", "/", "*", "**", "**/", "?", "[", "]", "!", "[]a]", "[[:alpha:]]", "{a,b}"]),
                20,
            ),
            paths in prop::collection::vec(joined(&["a", "b", "é", ".png", "/", "]", "!"]), 50),
        ) {
            let globs: Vec<&str> = globs.iter().map(|glob| glob.trim_end_matches('/')).collect();
            let index = GlobIndex::new(globs.iter(), 2);
            let path_index = PathIndex::new(paths.iter().map(String::as_str));
            for (number, text) in globs.iter().enumerate() {
                let Ok(glob) = GlobBuilder::new(text).literal_separator(true).build() else { continue };
                let glob = glob.compile_matcher();
                for (at, path) in paths.iter().enumerate().filter(|(_, path)| glob.is_match(path)) {
                    prop_assert!(index.candidates(path).contains(&(number / 2)), "{text} matches {path}");
                    let candidates = path_index.candidates([*text].into_iter());
                    prop_assert!(candidates.is_none_or(|some| some.contains(&at)), "{text} matches {path}");
                }
            }
        }
    }

    fn reference(text: &str) -> NamePattern {
        let node = JsonNode { value: Value::Text(text.to_owned()), span: Span::default(), key: "".into() };
        let mut reader = NamePatternReader { vars: &Vars::default(), budget: &mut NameBudget::default() };
        reader.references(&node, UNBOUND).unwrap().remove(0)
    }

    #[test]
    fn finds_what_a_scan_finds_as_the_list_grows() {
        let names = ["a", "ab", "abab", "ababab", "x/ab", "x/ab_0", "épée_0", "b"];
        let mut index = NameIndex::default();
        for count in 0..=names.len() {
            for text in ["*", "a", "ab", "a*", "aba*", "*abab*", "*/ab", "*/ab_*", "*ée*0", "x*b", "none*"] {
                let wanted = reference(text);
                let scanned: Vec<usize> = (0..count).filter(|&at| wanted.matches(names[at])).collect();
                assert_eq!(index.matching(&names[..count], |name| name, &wanted), scanned, "{text}");
            }
        }
    }

    #[test]
    fn few_names_are_tried_wherever_the_star_is() {
        let mut index = NameIndex::default();
        for unit in 0..1000 {
            index.push(&format!("ants/u{unit}_walk"));
        }
        for text in ["ants/u123_*", "*/u123_walk", "*/u123_*"] {
            assert_eq!(index.candidates(&reference(text)), Some(&[123][..]), "{text}");
        }
    }

    #[test]
    fn few_paths_are_tried_wherever_the_star_is() {
        let paths: Vec<String> = (0..1000).map(|unit| format!("ants/u{unit}/walk.png")).collect();
        let index = PathIndex::new(paths.iter().map(String::as_str));
        for glob in ["ants/u123/*", "**/u123/*.png", "*/u123/walk.PNG", "./ants/u123/w?lk.png", "[a]nts/u123/**"] {
            assert_eq!(index.candidates([glob].into_iter()), Some(vec![123]), "{glob}");
        }
    }
}
