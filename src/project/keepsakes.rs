//! Files that a command saves on request, such as reports and previews. None may replace a project's file.

use std::path::{Path, PathBuf};

use super::Project;
use crate::art::is_image;
use crate::diagnostic::{Diagnostic, words};
use crate::output::{Batch, Turn, real_path};

#[derive(Default)]
pub struct Keepsakes {
    files: Vec<(PathBuf, Vec<u8>)>,
    /// Files, and folders whose images are art; with links resolved.
    protected: Vec<PathBuf>,
}

impl Keepsakes {
    pub fn add(&mut self, path: &Path, bytes: Vec<u8>) {
        self.files.push((path.to_owned(), bytes));
    }

    pub fn protect(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.protected
            .extend(paths.into_iter().filter(|path| !path.as_os_str().is_empty()).map(|path| real_path(&path)));
    }

    pub fn protect_project(&mut self, project: &Project) {
        self.protect(project.inputs().map(Path::to_owned).chain([project.atlas_path(), project.lock_path()]));
        self.protected.push(real_path(&project.spec.settings.source));
    }

    pub fn save(self) -> Result<(), Diagnostic> {
        for (index, (path, _)) in self.files.iter().enumerate() {
            let real = real_path(path);
            let is_art = |folder: &PathBuf| real.starts_with(folder) && real.exists() && is_image(&real);
            let is_taken = self.files[..index].iter().any(|other| real_path(&other.0) == real);
            if is_taken || self.protected.iter().any(|other| *other == real || is_art(other)) {
                let message = format!("saving to {} would replace a file that this command uses", words::path(path));
                return Err(Diagnostic::error("overwrite", message).in_file(path).with_help("choose another name"));
            }
        }
        let _turn = Turn::to_write(self.files.iter().filter_map(|(path, _)| path.parent()))?;
        let mut batch = Batch::default();
        self.files.iter().try_for_each(|(path, bytes)| batch.write(path, bytes))?;
        batch.commit()
    }
}
