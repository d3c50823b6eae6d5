//! Tells from git's hooks when a merge, a cherry-pick, a revert or a rebase has made its last commit.
//!
//! Only that commit can be amended. Between the steps of a rebase, git keeps the index in memory.

use std::fs;
use std::path::Path;

use super::repository::Repository;
use crate::diagnostic::Diagnostic;

/// The hooks that [`Repository::merged_commit`] must hear of.
pub const HOOKS: [&str; 5] = ["prepare-commit-msg", "post-commit", "post-merge", "post-rewrite", "post-checkout"];

/// Holds the id of the last atlas that the merge driver made.
const UNPACKED: &str = "bakesheet-unpacked";

impl Repository {
    /// A commit that adds this blob is made from two sides, even if git does not know that, as after `cherry-pick -n`.
    pub fn note_unpacked(&self, atlas: &str) -> Result<(), Diagnostic> {
        let note = self.own_path(UNPACKED)?;
        fs::write(&note, atlas).map_err(|error| Diagnostic::io("write", &note, &error))
    }

    /// The id of `HEAD`, if git has only now made it from two sides. `arguments` are those of the hook.
    pub fn merged_commit(&self, hook: &str, arguments: &[String]) -> Result<Option<String>, Diagnostic> {
        let own = self.own_path("")?;
        let text = |name: &str| fs::read_to_string(own.join(name)).unwrap_or_default();
        let has = |name: &str| own.join(name).exists();
        // After a commit, git has already forgotten where it came from.
        let note = own.join("bakesheet-merging");
        let mut older = Vec::new();
        let is_over = match (hook, arguments) {
            ("prepare-commit-msg", [message, source @ ..]) => {
                let is_amended = source.first().is_some_and(|source| source == "commit");
                let is_merging = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "SQUASH_MSG"].into_iter().any(has);
                let _ = fs::remove_file(&note);
                if is_merging || !is_amended && is_revert(Path::new(message)) {
                    fs::write(&note, "").map_err(|error| Diagnostic::io("write", &note, &error))?;
                }
                false
            }
            ("post-commit", _) => {
                let is_rebasing = has("rebase-merge") || has("rebase-apply");
                let adds_unpacked = has(UNPACKED)
                    && self.ask_line(&["diff-tree", "-r", "HEAD"], b"")?.contains(&format!(" {} M\t", text(UNPACKED)));
                (fs::remove_file(&note).is_ok() || adds_unpacked)
                    && !is_rebasing
                    && text("sequencer/todo").lines().count() <= 1
            }
            // A fast-forward has no `MERGE_HEAD`.
            ("post-merge", _) => fs::remove_file(&note).is_ok() && has("MERGE_HEAD") && !has("rebase-merge"),
            ("post-rewrite", [command, ..]) if command == "rebase" => {
                let ends = ["merge/onto", "merge/orig-head", "apply/onto", "apply/orig-head"];
                older.extend(ends.map(|end| text(&format!("rebase-{end}"))));
                true
            }
            _ => false,
        };
        if !is_over {
            return Ok(None);
        }
        let _ = fs::remove_file(own.join(UNPACKED));

        // A rebase that dropped all its commits ends on one that was there before.
        let branch = format!("--exclude={}", self.ask_line(&["branch", "--show-current"], b"")?);
        let mut unless_older = vec!["rev-list", "--max-count=1", "HEAD", "--not", &branch, "--branches", "--remotes"];
        unless_older.extend(older.iter().map(|id| id.trim()).filter(|id| !id.is_empty()));
        Ok(Some(self.ask_line(&unless_older, b"")?).filter(|id| !id.is_empty()))
    }
}

/// Git leaves no other sign of a revert that had no conflict.
fn is_revert(message: &Path) -> bool {
    fs::read(message).is_ok_and(|message| String::from_utf8_lossy(&message).contains("\nThis reverts commit "))
}
