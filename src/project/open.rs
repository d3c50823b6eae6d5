//! Finds the project that a path stands for, and reads its spec.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Run;
use super::art_folder::ArtFolder;
use crate::art::is_image;
use crate::atlas::names;
use crate::diagnostic::{Diagnostic, Report, Stopped, suggest, words};
use crate::output::{Folder, real_path};
use crate::spec::{FILE_NAME, LayoutKind, Overrides, PALETTE_FILE, Spec};
use crate::syntax::name;

#[derive(Debug)]
pub struct Project {
    pub spec: Spec,
    /// What each project of this run reads, if there are several: its files and its art.
    neighbours: Arc<[(Vec<PathBuf>, ArtFolder)]>,
}

impl Project {
    pub(super) fn new(spec: Spec) -> Self {
        Self { spec, neighbours: Arc::default() }
    }

    /// `path` is a spec file, a folder that holds one, or a plain folder of images. `None` looks for a spec
    /// in the current folder and then above it.
    pub fn open(path: Option<&Path>, overrides: &Overrides, report: &mut Report) -> Result<Self, Stopped> {
        let path = report.require(Self::locate(path))?;
        let spec_path = Self::spec_at(&path);
        if spec_path.symlink_metadata().is_ok() {
            return Spec::read(&spec_path, overrides, report).map(Self::new);
        }
        let project = Self::new(Spec::for_folder(&path, overrides, report)?);
        report.require(project.check_not_owned())?;
        Ok(project)
    }

    /// Where the spec that `path` stands for is, or would be.
    pub(super) fn spec_at(path: &Path) -> PathBuf {
        if name::openable(path).is_dir() { path.join(FILE_NAME) } else { path.to_owned() }
    }

    /// A path that exists, for [`Project::open`].
    pub(super) fn locate(path: Option<&Path>) -> Result<PathBuf, Diagnostic> {
        let path = path.map_or_else(nearest_spec, |path| Ok(name::tidy(path)))?;
        name::openable(&path).metadata().map_err(|error| not_found(&path, &error))?;
        if is_image(&path) && path.is_file() {
            let error =
                Diagnostic::error("no-spec", format!("{} is an image, not a spec or a folder", words::path(&path)));
            return Err(error.in_file(&path).with_help("name the folder that holds the images"));
        }
        Ok(path)
    }

    /// Those of `paths` that open, each once. Faults are reported, and the rest can still be built to find more.
    pub fn open_all(paths: &[PathBuf], run: &mut Run<'_>) -> Vec<Self> {
        let paths: Vec<Option<&Path>> =
            if paths.is_empty() { vec![None] } else { paths.iter().map(|path| Some(&**path)).collect() };
        let mut projects: Vec<Self> = Vec::new();
        let mut by_output: FxHashMap<_, usize> = FxHashMap::default();
        for path in paths {
            let Ok(project) = Self::open(path, &run.options.overrides, run.report) else { continue };
            match by_output.get(&project.output_identity()).map(|&index| &projects[index]) {
                Some(first) if real_path(first.origin()) == real_path(project.origin()) => {}
                Some(first) => {
                    let (one, other) = (words::path(first.origin()), words::path(project.origin()));
                    let message = format!("{one} and {other} would both write {}", words::path(&project.atlas_path()));
                    let help = "give each its own `name` or `out`";
                    run.report.push(Diagnostic::error("overwrite", message).in_file(project.origin()).with_help(help));
                }
                None => {
                    by_output.insert(project.output_identity(), projects.len());
                    projects.push(project);
                }
            }
        }
        if projects.len() > 1 {
            let reads = |project: &Self| (project.inputs().map(Path::to_owned).collect(), ArtFolder::of(&project.spec));
            let all: Arc<[_]> = projects.iter().map(reads).collect();
            projects.iter_mut().for_each(|project| project.neighbours = Arc::clone(&all));
        }
        projects
    }

    /// The spec file, or the plain folder.
    pub fn origin(&self) -> &Path {
        self.spec.path.as_ref().unwrap_or(&self.spec.settings.source)
    }

    pub fn out(&self) -> &Path {
        &self.spec.settings.out
    }

    pub fn atlas_path(&self) -> PathBuf {
        self.out().join(names::atlas(&self.spec.settings.name))
    }

    /// The output folder, and that of the lock if there is one.
    pub fn written_folders(&self) -> impl Iterator<Item = &Path> {
        let has_lock = self.spec.settings.packing.kind == LayoutKind::Stable;
        [self.out()].into_iter().chain(self.spec.path.as_deref().and_then(Path::parent).filter(|_| has_lock))
    }

    /// Where a stable layout is recorded.
    pub fn lock_path(&self) -> PathBuf {
        self.spec.path.clone().unwrap_or_else(|| self.atlas_path()).with_extension("lock")
    }

    /// The files that the project reads, apart from its art and its lock.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let templates = self.spec.exports.iter().filter_map(|export| Some(&export.options.template.as_ref()?.path));
        self.spec.path.iter().chain(&self.spec.palette.files).chain(templates).map(PathBuf::as_path)
    }

    /// Keeps the outputs off what this project and the others read, and off what a later run would take for an input.
    pub(super) fn protect_inputs(&self, folder: &mut Folder) {
        self.inputs().chain([&*self.lock_path()]).for_each(|input| folder.protect(input));
        for (inputs, art) in &*self.neighbours {
            inputs.iter().for_each(|input| folder.protect(input));
            folder.is_among_art |= art.scans(&folder.real);
        }
        if self.spec.settings.palette.is_none() {
            folder.protect(&self.spec.path.clone().unwrap_or_default().with_file_name(PALETTE_FILE));
        }
        if folder.has_foreign_atlas() {
            [FILE_NAME, PALETTE_FILE].into_iter().for_each(|file| folder.protect_name(file));
        }
    }

    fn output_identity(&self) -> (PathBuf, String) {
        output_identity(self.out(), &self.spec.settings.name)
    }

    /// `pack source`, typed in a project, must not replace its sheet with one that has no animations or maps.
    fn check_not_owned(&self) -> Result<(), Diagnostic> {
        let owner = Spec::outputs_of(Path::new(FILE_NAME));
        if owner.is_none_or(|(out, sheet)| output_identity(&out, &sheet) != self.output_identity()) {
            return Ok(());
        }
        let (folder, atlas) = (words::path(self.origin()), words::path(&self.atlas_path()));
        Err(Diagnostic::error(
            "overwrite",
            format!("packing the folder {folder} would replace {atlas}, which belongs to {FILE_NAME}"),
        )
        .in_file(Path::new(FILE_NAME))
        .with_help("leave the folder out to use the spec, or choose other outputs with `--name` or `--out`"))
    }
}

/// Equal for two sheets whose files would be the same ones, on some system.
fn output_identity(out: &Path, sheet: &str) -> (PathBuf, String) {
    (real_path(out), name::folded(sheet))
}

fn nearest_spec() -> Result<PathBuf, Diagnostic> {
    let here = std::env::current_dir().map_err(|error| Diagnostic::io("find", Path::new("."), &error))?;
    let mut ways_up = (0..here.ancestors().count()).map(|levels| PathBuf::from("../".repeat(levels)).join(FILE_NAME));
    ways_up.find(|path| path.symlink_metadata().is_ok()).ok_or_else(|| {
        Diagnostic::error("no-spec", format!("there is no {FILE_NAME} in this folder or any above it"))
            .with_help("name a spec or a folder of images: `bakesheet pack .` packs the images in this one")
    })
}

fn not_found(path: &Path, error: &std::io::Error) -> Diagnostic {
    let siblings = std::fs::read_dir(name::openable(path.parent().unwrap_or(path))).into_iter().flatten().flatten();
    let siblings: Vec<String> = siblings.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let wrong = path.file_name().unwrap_or_default().to_string_lossy();
    let others = siblings.iter().map(String::as_str).filter(|name| *name != wrong);
    Diagnostic::io("open", path, error).maybe_help(suggest::did_you_mean(&wrong, others))
}
