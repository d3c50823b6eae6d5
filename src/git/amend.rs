//! Puts files into the commit that git has just made, and leaves all uncommitted work as it is.

use rustc_hash::FxHashSet;

use super::ask::{answer_of, line};
use super::repository::Repository;
use crate::diagnostic::Diagnostic;

pub struct FileChange {
    /// From the top of the work tree.
    pub path: String,
    /// `None` removes the file.
    pub blob: Option<String>,
}

impl Repository {
    /// Replaces `head` with a commit that also has the `changes`. Returns the paths that the work tree does not get,
    /// because they hold something uncommitted.
    pub fn amend(&self, head: &str, changes: &[FileChange]) -> Result<Vec<String>, Diagnostic> {
        let commit = self.commit_like(head, &self.tree_with(head, changes.iter())?)?;
        self.git(["update-index", "-q", "--refresh"])?;
        let changed = self.ask_paths(&["diff-index", "--name-only", "-z", head], b"")?;
        let untracked = self.ask_paths(&["ls-files", "--others", "--exclude-standard", "-z"], b"")?;
        let uncommitted = FxHashSet::from_iter(changed.into_iter().chain(untracked));
        let (held, free): (Vec<_>, Vec<_>) = changes.iter().partition(|change| uncommitted.contains(&change.path));

        // As a checkout does, this fails before it would overwrite anything.
        self.ask(&["read-tree", "-m", "-u", head, &self.tree_with(head, free.into_iter())?], b"")?;
        self.ask(&["update-index", "-z", "--index-info"], &index_lines(held.iter().copied(), head))?;
        self.ask(&["update-ref", "-m", "bakesheet: pack", "HEAD", &commit, head], b"")?;
        Ok(held.into_iter().map(|change| change.path.clone()).collect())
    }

    fn tree_with<'a>(&self, head: &str, changes: impl Iterator<Item = &'a FileChange>) -> Result<String, Diagnostic> {
        let index = self.own_path("bakesheet-index")?;
        let in_own_index = |arguments: &[&str], input: &[u8]| {
            let mut git = self.command();
            git.env("GIT_INDEX_FILE", &index);
            answer_of(git, arguments, input)
        };
        in_own_index(&["read-tree", "--no-sparse-checkout", head], b"")?;
        in_own_index(&["update-index", "-z", "--index-info"], &index_lines(changes, head))?;
        let tree = in_own_index(&["write-tree"], b"");
        let _ = std::fs::remove_file(&index);
        Ok(line(&tree?))
    }

    /// `git commit --amend` would refuse, since the merge is not over yet.
    fn commit_like(&self, head: &str, tree: &str) -> Result<String, Diagnostic> {
        let old = self.ask(&["cat-file", "commit", head], b"")?;
        let message_start = old.windows(2).position(|pair| pair == b"\n\n").map_or(old.len(), |end| end + 2);
        let (header, message) = old.split_at(message_start);
        let header = String::from_utf8_lossy(header);
        if !header.contains("\ngpgsig") {
            let after_tree = &old["tree ".len() + tree.len()..];
            let new = [b"tree ", tree.as_bytes(), after_tree].concat();
            return self.ask_line(&["hash-object", "-w", "--stdin", "-t", "commit"], &new);
        }

        let mut git = self.command();
        let mut arguments = vec!["commit-tree", "--gpg-sign", tree];
        for (key, value) in header.lines().filter_map(|line| line.split_once(' ')) {
            if key == "parent" {
                arguments.extend(["-p", value]);
            } else if let ("author", Some((name, rest))) = (key, value.split_once(" <"))
                && let Some((email, date)) = rest.split_once("> ")
            {
                git.envs([("GIT_AUTHOR_NAME", name), ("GIT_AUTHOR_EMAIL", email), ("GIT_AUTHOR_DATE", date)]);
            }
        }
        Ok(line(&answer_of(git, &arguments, message)?))
    }
}

/// For `update-index --index-info`. Mode 0 removes a file, and needs an id all the same.
fn index_lines<'a>(changes: impl Iterator<Item = &'a FileChange>, any_id: &str) -> Vec<u8> {
    let line = |FileChange { path, blob }: &FileChange| match blob {
        Some(blob) => format!("100644 {blob}\t{path}\0"),
        None => format!("0 {any_id}\t{path}\0"),
    };
    changes.map(line).collect::<String>().into_bytes()
}
