//! Narrows down the files that a glob can match, so that many globs need not each try every file.

use super::name_index::NameIndex;

pub struct PathIndex {
    /// Each path's key, in the order given.
    keys: Vec<String>,
    /// Indexes into `keys`, sorted by key.
    sorted: Vec<u32>,
    by_text: NameIndex,
}

impl PathIndex {
    pub fn new<'p>(paths: impl Iterator<Item = &'p str>) -> Self {
        let keys: Vec<String> = paths.map(key_of).collect();
        let mut sorted: Vec<u32> = (0..keys.len() as u32).collect();
        let mut by_text = NameIndex::default();
        for &path in &sorted {
            by_text.add(path, &keys[path as usize]);
        }
        sorted.sort_unstable_by_key(|&path| &keys[path as usize]);
        Self { keys, sorted, by_text }
    }

    /// In rising order, at least the paths that one of `globs` matches; `None` if any path may.
    pub fn candidates<'g>(&self, globs: impl Iterator<Item = &'g str>) -> Option<Vec<usize>> {
        let mut all = Vec::new();
        for glob in globs {
            let some = self.candidates_for(glob);
            if all.len() + some.len() >= self.keys.len() {
                return None;
            }
            all.extend(some.iter().map(|&path| path as usize));
        }
        all.sort_unstable();
        all.dedup();
        Some(all)
    }

    /// The paths that start as the glob does, or those that hold its rarest text, whichever are fewer.
    fn candidates_for(&self, glob: &str) -> &[u32] {
        let glob = key_of(glob.trim_start_matches("./").trim_end_matches('/'));
        // Text between the first bracket and the last may be inside a class.
        let before = glob.split(['[', '{']).next().unwrap_or_default();
        let after = glob.rsplit_once([']', '}']).map_or("", |parts| parts.1);
        let texts = before.split(['*', '?']).chain(after.split(['*', '?']));

        let start = before.split(['*', '?']).next().unwrap_or_default();
        let key = |path: &u32| self.keys[*path as usize].as_str();
        let later = &self.sorted[self.sorted.partition_point(|path| key(path) < start)..];
        let by_start = &later[..later.partition_point(|path| key(path).starts_with(start))];
        match self.by_text.holding(texts.map(str::as_bytes)) {
            Some(by_text) if by_text.len() < by_start.len() => by_text,
            _ => by_start,
        }
    }
}

/// In lower case because an extension's case never matters, and after a slash because `**/a` also matches `a`.
fn key_of(path: &str) -> String {
    format!("/{}", path.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_paths_are_tried_wherever_the_star_is() {
        let paths: Vec<String> = (0..1000).map(|unit| format!("ants/u{unit}/walk.png")).collect();
        let index = PathIndex::new(paths.iter().map(String::as_str));
        for glob in ["ants/u123/*", "**/u123/*.png", "*/u123/walk.PNG", "./ants/u123/w?lk.png", "[a]nts/u123/**"] {
            assert_eq!(index.candidates([glob].into_iter()), Some(vec![123]), "{glob}");
        }
    }
}
