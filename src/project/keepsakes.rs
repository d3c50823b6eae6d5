//! Files that a command saves on request, such as reports and previews. None may replace a project's file.

use std::path::{Path, PathBuf};

use super::Project;
use super::build::Built;
use crate::art::is_image;
use crate::diagnostic::{Diagnostic, Level, Report, Stopped, words};
use crate::output::{Batch, Turn, real_path};
use crate::syntax::{Globs, name};

/// All paths but those of `files` have their links resolved.
#[derive(Default)]
pub struct Keepsakes {
    files: Vec<(PathBuf, Vec<u8>)>,
    protected: Vec<PathBuf>,
    /// Each with its `ignore`.
    art_folders: Vec<(PathBuf, Globs)>,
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
        self.art_folders.push((real_path(&project.spec.settings.source), project.spec.ignore.clone()));
    }

    pub fn protect_built(&mut self, project: &Project, built: &Built) {
        self.protect_project(project);
        self.protect(built.sheet.atlas.files.iter().map(|file| built.folder.path_of(file)));
    }

    pub fn save(self, report: &mut Report) -> Result<(), Stopped> {
        let mut targets: Vec<PathBuf> = Vec::new();
        for (path, _) in &self.files {
            let real = real_path(path);
            let is_art = self.would_be_art(&real);
            let complaint = |what: &str, help: &str| {
                let message = format!("saving to {} {what}", words::path(path));
                Diagnostic::error("overwrite", message).in_file(path).with_help(help)
            };
            if self.protected.contains(&real) || targets.iter().any(|other| real_path(other) == real) {
                return Err(
                    report.stop(complaint("would replace a file that this command uses", "choose another name"))
                );
            } else if is_art && real.exists() {
                let help = "choose another name; if it is no art, add it or its folder to `ignore`";
                return Err(report.stop(complaint("would replace an image among the art", help)));
            } else if is_art {
                let help = "move it out of `source`, or add it or its folder to `ignore`";
                report.push(complaint("adds an image to the art", help).with_level(Level::Warning));
            }
            // A link that is named on purpose, such as `/dev/stdout`, is followed and stays.
            let followed = if path.is_symlink() { path.canonicalize() } else { Ok(path.clone()) };
            targets.push(report.require(followed.map_err(|error| Diagnostic::io("follow the link", path, &error)))?);
        }
        let _turn = report.require(Turn::to_write(targets.iter().filter_map(|path| path.parent())))?;
        let mut batch = Batch::default();
        report.require(targets.iter().zip(&self.files).try_for_each(|(path, file)| batch.write(path, &file.1)))?;
        report.require(batch.commit())
    }

    fn would_be_art(&self, real: &Path) -> bool {
        let is_found = |(folder, ignore): &(PathBuf, Globs)| {
            real.strip_prefix(folder)
                .map(|under| name::nfc(words::slashed(under)))
                .is_ok_and(|under| !under.split('/').any(|part| part.starts_with('.')) && !ignore.covers(&under))
        };
        is_image(real) && self.art_folders.iter().any(is_found)
    }
}
