//! A sheet's `each`: the files that get a sheet of their own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::companion::without_suffix;
use crate::codec::file::{FileKind, file_kind};
use crate::diagnostic::{Span, words};
use crate::fingerprint::examine;
use crate::fs::{Files, FoundFile};
use crate::parallel;
use crate::syntax::dotted::belongs_to_a_tool;
use crate::syntax::{Captures, Globs, JsonNode, Value, name};

/// The file that a sheet is for.
#[derive(Clone, Debug)]
pub struct EachFile {
    /// Under `source`.
    pub path: String,
    pub globs: Arc<Globs>,
}

impl EachFile {
    /// Whether a file at this path under `source` gets a sheet too.
    pub fn also_takes(&self, path: &str) -> bool {
        captures_of(&self.globs, path).is_some()
    }

    /// What `frames` is by default.
    pub(super) fn default_frames(&self, span: &Span) -> JsonNode {
        let node = |key: &str, value| JsonNode { value, span: span.clone(), key: key.into() };
        let from = node("from", Value::Text(self.path.replace('{', "\\{").replace('}', "\\}")));
        node("frames", Value::Object(vec![(span.clone(), from)]))
    }
}

fn captures_of(globs: &Globs, path: &str) -> Option<Captures> {
    let is_asked_for = !file_kind(path.as_ref())?.is_opt_in() || !globs.matching_by_extension(path).is_empty();
    globs.first_match(path).filter(|_| is_asked_for).map(|(_, captures)| captures)
}

/// What the files of one `source` are chosen by.
pub(super) struct EachSearch<'a> {
    pub source: &'a Path,
    pub globs: &'a Arc<Globs>,
    pub ignore: &'a Globs,
    /// Those of the companions, whose files go with another's sheet.
    pub suffixes: &'a [String],
    /// The real paths that the spec's atlases list.
    pub outputs: &'a FxHashSet<PathBuf>,
    /// The folder that all the sheets' files go to, or go under.
    pub out: &'a Path,
}

impl EachSearch<'_> {
    /// In natural order. What cannot be listed is reported when the sheets are built.
    pub fn files(&self, files: &dyn Files) -> Vec<(EachFile, Captures)> {
        let root = name::openable(self.source);
        let relative = |path: &Path| name::nfc(words::slashed(path.strip_prefix(root).unwrap_or(path)));
        let mut is_skipped =
            |path: &Path| belongs_to_a_tool(&name::of_file(path)) || self.ignore.covers(&relative(path));
        let real_out = files.real_path(self.out);
        let is_out_among_art = real_out.starts_with(files.real_path(root));
        let choose = |found: FoundFile| {
            let path = relative(&found.path);
            let captures = captures_of(self.globs, &path)?;
            let (stem, _) = path.rsplit_once('.')?;
            if self.suffixes.iter().any(|suffix| without_suffix(stem, suffix).is_some()) {
                return None;
            }
            let real = found.real_folder.join(found.path.file_name()?);
            // A run that was killed has written no atlas.
            let may_be_unlisted = is_out_among_art
                && real.starts_with(&real_out)
                && matches!(file_kind(&real), Some(FileKind::Png | FileKind::Gif));
            let is_output = self.outputs.contains(&real)
                || may_be_unlisted && files.read_bytes(&found.path).is_ok_and(|old| examine(&old).vouches_for_itself());
            (!is_output).then(|| (EachFile { path, globs: Arc::clone(self.globs) }, captures))
        };
        let chosen = parallel::map(files.walk(root, &mut is_skipped).into_iter().flatten(), choose);
        let mut chosen = Vec::from_iter(chosen.into_iter().flatten());
        chosen.sort_by(|(a, _), (b, _)| name::natural_order(&a.path, &b.path));
        chosen
    }
}
