//! Finds the few sets of globs that a path could match, by the plain text in the globs.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

/// Each glob's set is filed under the one of the glob's plain parts that the fewest globs share.
#[derive(Clone, Debug, Default)]
pub(super) struct GlobIndex {
    sets_by_part: FxHashMap<Vec<u8>, Vec<usize>>,
    /// The lengths of those parts.
    lengths: BTreeSet<usize>,
}

impl GlobIndex {
    /// The first `per_set` globs are set 0, and so on. No glob ends in a slash.
    pub fn new(globs: impl Iterator<Item = impl AsRef<str>>, per_set: usize) -> Self {
        let parts: Vec<Vec<String>> = globs.map(|glob| plain_parts(glob.as_ref())).collect();
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        for part in parts.iter().flatten() {
            *uses.entry(part).or_default() += 1;
        }
        let mut index = Self::default();
        for (glob, own) in parts.iter().enumerate() {
            // Every path holds a slash, so that part is the last choice.
            let rarest = own.iter().map(String::as_str).min_by_key(|&part| (part == "/", uses[part])).unwrap_or("/");
            index.lengths.insert(rarest.len());
            let (set, sets) = (glob / per_set, index.sets_by_part.entry(rarest.into()).or_default());
            if sets.last() != Some(&set) {
                sets.push(set);
            }
        }
        index
    }

    /// Every set with a glob that matches `path`, and perhaps some others. Sorted.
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

/// The slashes tie a part to the start or end of a name. They also stand in for the slash of a `**/` that matches nothing.
fn between_slashes(text: &str) -> String {
    format!("/{text}/")
}

/// The runs of text between a glob's `*`, `?` and `[…]`. Leaving a run out is safe: it only makes more candidates.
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

    use super::GlobIndex;

    fn joined(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
        prop::collection::vec(select(pieces), 0..6).prop_map(|pieces| pieces.concat())
    }

    #[test]
    fn a_path_meets_few_of_thousands_of_globs() {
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
        fn a_glob_that_matches_is_a_candidate(
            globs in prop::collection::vec(
                joined(&["a", "é", ".png", "/", "*", "**", "**/", "?", "[", "]", "!", "[]a]", "[[:alpha:]]", "{a,b}"]),
                20,
            ),
            paths in prop::collection::vec(joined(&["a", "b", "é", ".png", "/", "]", "!"]), 50),
        ) {
            let globs: Vec<&str> = globs.iter().map(|glob| glob.trim_end_matches('/')).collect();
            let index = GlobIndex::new(globs.iter(), 2);
            for (number, text) in globs.iter().enumerate() {
                let Ok(glob) = GlobBuilder::new(text).literal_separator(true).build() else { continue };
                let glob = glob.compile_matcher();
                for path in paths.iter().filter(|path| glob.is_match(path)) {
                    prop_assert!(index.candidates(path).contains(&(number / 2)), "{text} matches {path}");
                }
            }
        }
    }
}
