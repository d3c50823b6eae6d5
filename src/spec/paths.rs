//! Where a sheet's files go.
//!
//! A spec gives their paths from `out`. The atlas gives them from its own folder, and those are their *names*.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, words};
use crate::fs::Files;
use crate::syntax::{JsonNode, name};

/// The folder of a spec. Only a path from the root can tell the way back to it from outside.
#[derive(Debug, Default)]
pub struct SpecFolder {
    /// As seen from the current folder.
    pub path: PathBuf,
    real: PathBuf,
    real_current: PathBuf,
}

impl SpecFolder {
    pub fn new(path: &Path, files: &dyn Files) -> Arc<Self> {
        let real_current = files.real_path(Path::new(""));
        Arc::new(Self { path: name::tidy(path), real: files.real_path(path), real_current })
    }

    /// A path from the root, through any links that the spec names.
    fn whole(&self, path: &Path) -> PathBuf {
        match path.strip_prefix(&self.path) {
            Ok(written) => name::followed(&self.real, written),
            Err(_) => name::followed(&self.real_current, path),
        }
    }
}

fn is_in(path: &Path, folder: &Path) -> bool {
    path.strip_prefix(folder).is_ok_and(|rest| !rest.starts_with(".."))
}

#[derive(Clone, Debug, Default)]
pub struct OutputPaths {
    /// The name of the sheet's own files, up to their endings.
    pub sheet: String,
    /// The atlas's name, which has no folder.
    pub atlas: String,
    out: PathBuf,
    spec_folder: Arc<SpecFolder>,
    whole_out: PathBuf,
    /// `None` if the atlas is right in `out`.
    whole_atlas_folder: Option<PathBuf>,
}

impl OutputPaths {
    /// With the atlas in its usual place.
    pub fn new(out: &Path, sheet: &str, spec_folder: &Arc<SpecFolder>) -> Self {
        let whole_out = spec_folder.whole(out);
        let paths = Self { out: out.to_owned(), spec_folder: Arc::clone(spec_folder), whole_out, ..Self::default() };
        paths.with_atlas(&format!("{sheet}.json"), sheet)
    }

    /// Both are paths from `out`.
    pub fn with_atlas(mut self, atlas: &str, sheet: &str) -> Self {
        let (folder, file) = name::split_folder(atlas);
        self.whole_atlas_folder = (!folder.is_empty()).then(|| name::followed(&self.whole_out, folder));
        Self { sheet: self.name_of(sheet), atlas: file.to_owned(), ..self }
    }

    pub fn out(&self) -> &Path {
        &self.out
    }

    pub fn spec_folder(&self) -> &Path {
        &self.spec_folder.path
    }

    pub(super) fn is_in_spec_folder(&self) -> bool {
        is_in(&self.whole_out, &self.spec_folder.real)
    }

    /// The value of `atlas` or `file`, as the shortest path from `out`.
    pub fn read(&self, node: &JsonNode) -> Result<String, Diagnostic> {
        let written = name::nfc(node.text()?.replace('\\', "/"));
        let (folder, file) = name::split_folder(&written);
        let folders = folder.split('/').filter(|part| written.contains('/') && !matches!(*part, "." | ".."));
        let path = name::relative(&self.whole_out, &name::followed(&self.whole_out, &written));
        let checked = if self.bound_of(&path).is_none() || written.starts_with('/') {
            let help = format!("give a path from `out`, which is {}", words::path(name::openable(&self.out)));
            Err(name::invalid(&written, "a file", "it leads out of both `out` and the spec's folder").with_help(help))
        } else {
            folders.chain([file]).try_for_each(name::check_file)
        };
        checked.map(|()| path).map_err(|error| error.at(&node.span))
    }

    /// The folder that a path from `out` must not leave: `out`, or else the spec's. `None` if it is in neither.
    pub fn bound_of(&self, from_out: &str) -> Option<&Path> {
        if !from_out.starts_with("../") {
            return Some(&self.out);
        }
        is_in(&name::followed(&self.whole_out, from_out), &self.spec_folder.real).then_some(self.spec_folder())
    }

    /// Whether an output could have this name.
    pub fn allows(&self, file: &str) -> bool {
        name::path_fault(file.trim_start_matches("../")).is_none() && self.bound_of(&self.seen_from_out(file)).is_some()
    }

    fn atlas_folder(&self) -> &Path {
        self.whole_atlas_folder.as_ref().unwrap_or(&self.whole_out)
    }

    /// The name of the file with this path from `out`.
    pub fn name_of(&self, from_out: &str) -> String {
        let Some(folder) = &self.whole_atlas_folder else { return from_out.to_owned() };
        name::relative(folder, &name::followed(&self.whole_out, from_out))
    }

    /// The name of any file, which is given as seen from the current folder.
    pub fn name_of_path(&self, path: &Path) -> String {
        name::relative(self.atlas_folder(), &self.spec_folder.whole(path))
    }

    pub fn seen_from_out(&self, file: &str) -> String {
        let Some(folder) = &self.whole_atlas_folder else { return file.to_owned() };
        name::relative(&self.whole_out, &name::followed(folder, file))
    }

    /// How the file `other` refers to `file`. Both are names.
    pub fn seen_from(&self, other: &str, file: &str) -> String {
        let (folder, _) = name::split_folder(other);
        name::relative(&name::followed(self.atlas_folder(), folder), &name::followed(self.atlas_folder(), file))
    }

    /// The file with this name, as seen from the current folder.
    pub fn path(&self, file: &str) -> PathBuf {
        name::followed(&self.out, self.seen_from_out(file))
    }

    pub fn atlas_path(&self) -> PathBuf {
        self.path(&self.atlas)
    }
}
