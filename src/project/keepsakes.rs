//! Files that a command saves on request, such as reports and previews. None may replace a project's file.

use std::path::{Path, PathBuf};

use super::Project;
use super::art_folder::ArtFolder;
use super::build::Built;
use super::stored::read_file;
use crate::art::is_image;
use crate::diagnostic::{Diagnostic, Level, Report, Stopped, words};
use crate::output::{Batch, Folder, Turn, real_path};
use crate::review::diff::is_picture;

#[derive(Default)]
pub struct Keepsakes {
    files: Vec<(PathBuf, Vec<u8>)>,
    /// With links resolved.
    protected: Vec<PathBuf>,
    art_folders: Vec<ArtFolder>,
    follows_links: bool,
}

impl Keepsakes {
    /// For files that the user names one by one. A link among them is meant, so it is followed and stays.
    pub fn named() -> Self {
        Self { follows_links: true, ..Self::default() }
    }

    pub fn add(&mut self, path: &Path, bytes: Vec<u8>) {
        self.files.push((path.to_owned(), bytes));
    }

    pub fn protect(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.protected
            .extend(paths.into_iter().filter(|path| !path.as_os_str().is_empty()).map(|path| real_path(&path)));
    }

    pub fn protect_project(&mut self, project: &Project) {
        self.protect_with_outputs(project, &Folder::open(project.out(), &project.spec.settings.name));
    }

    fn protect_with_outputs(&mut self, project: &Project, folder: &Folder) {
        self.protect(project.inputs().map(Path::to_owned).chain([project.atlas_path(), project.lock_path()]));
        self.protect(folder.listed());
        self.art_folders.push(ArtFolder::of(&project.spec));
    }

    pub fn protect_built(&mut self, project: &Project, built: &Built) {
        self.protect_with_outputs(project, &built.folder);
        self.protect(built.sheet.atlas.files.iter().map(|file| built.folder.path_of(file)));
    }

    pub fn save(self, report: &mut Report) -> Result<(), Stopped> {
        let mut targets: Vec<PathBuf> = Vec::new();
        for (path, _) in &self.files {
            let real = real_path(path);
            let lies = |how: fn(&ArtFolder, &Path) -> bool| {
                is_image(&real) && self.art_folders.iter().any(|art| how(art, &real))
            };
            let complaint = |what: &str, help: &str| {
                let message = format!("saving to {} {what}", words::path(path));
                Diagnostic::error("overwrite", message).in_file(path).with_help(help)
            };
            if self.protected.contains(&real) || targets.iter().any(|other| real_path(other) == real) {
                return Err(
                    report.stop(complaint("would replace a file that this command uses", "choose another name"))
                );
            } else if !real.exists() && lies(ArtFolder::scans) {
                let help = "move it out of `source`, or add it or its folder to `ignore`";
                report.push(complaint("puts an image among the art", help).with_level(Level::Warning));
            } else if real.exists() && lies(ArtFolder::holds) && !read_file(&real).is_ok_and(|old| is_picture(&old)) {
                return Err(report.stop(complaint("would replace an image among the art", "choose another name")));
            }
            targets.push(if self.follows_links && path.is_symlink() { real } else { path.clone() });
        }
        let _turn = report.require(Turn::to_write(targets.iter().filter_map(|path| path.parent())))?;
        let mut batch = Batch::default();
        report.require(targets.iter().zip(&self.files).try_for_each(|(path, file)| batch.write(path, &file.1)))?;
        report.require(batch.commit())
    }
}
