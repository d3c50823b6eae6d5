//! Finds the project that a path stands for, and reads its spec.

use std::path::{Path, PathBuf};

use super::Run;
use crate::atlas::names;
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, suggest, words};
use crate::output::{Guard, SheetFolder};
use crate::source::is_image;
use crate::spec::{FILE_NAME, LayoutKind, PALETTE_FILE, Spec};
use crate::syntax::name;

#[derive(Debug)]
pub struct Project {
    pub spec: Spec,
}

impl Project {
    /// Keeps the run's outputs off what the project reads, and off what a later run would take for an input.
    pub(super) fn new(spec: Spec, guard: &mut Guard) -> Self {
        let project = Self { spec };
        for input in project.inputs().chain([&*project.lock_path()]) {
            guard.protect(input);
        }
        if project.spec.settings.palette.is_none() {
            guard.protect(&project.spec.path.clone().unwrap_or_default().with_file_name(PALETTE_FILE));
        }
        guard.protect_art_folder(&project.spec);
        project
    }

    /// `path` is a spec file, a folder that holds one, or a plain folder of images. `None` looks for a spec
    /// in the current folder and then above it.
    pub fn open(path: Option<&Path>, run: &mut Run<'_>) -> Result<Self, Stopped> {
        let path = run.report.require(Self::locate(path))?;
        let (spec_path, overrides) = (Self::spec_at(&path), &run.options.overrides);
        if spec_path.symlink_metadata().is_ok() {
            return Ok(Self::new(Spec::read(&spec_path, overrides, &run.disk, run.report)?, &mut run.guard));
        }
        let project = Self::new(Spec::for_folder(&path, overrides, &run.disk, run.report)?, &mut run.guard);
        if let Some((out, sheet)) = Spec::outputs_of(Path::new(FILE_NAME), &run.disk) {
            let atlas_of_spec = out.join(names::atlas(&sheet));
            run.report.require(Guard::check_plain_folder(project.origin(), &project.atlas_path(), &atlas_of_spec))?;
        }
        Ok(project)
    }

    /// The project that the current folder is in, for a command that builds none but must not harm it.
    pub(super) fn protect_nearest(run: &mut Run<'_>) {
        let Ok(path) = nearest_spec() else { return };
        if let Ok(spec) = Spec::read(&path, &run.options.overrides, &run.disk, &mut Report::default()) {
            Self::new(spec, &mut run.guard).protect_outputs(&mut run.guard);
        }
    }

    /// Keeps saved files off the sheet as it was last written.
    pub(super) fn protect_outputs(&self, guard: &mut Guard) {
        for path in SheetFolder::open(self.out(), &self.spec.settings.name).listed().chain([self.atlas_path()]) {
            guard.protect_output(&path);
        }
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
                Diagnostic::error(Code::NoSpec, format!("{} is an image, not a spec or a folder", words::path(&path)));
            return Err(error.in_file(&path).with_help("name the folder that holds the images"));
        }
        Ok(path)
    }

    /// Those of `paths` that open, each once. Faults are reported, and the rest can still be built to find more.
    pub fn open_all(paths: &[PathBuf], run: &mut Run<'_>) -> Vec<Self> {
        let paths: Vec<Option<&Path>> =
            if paths.is_empty() { vec![None] } else { paths.iter().map(|path| Some(&**path)).collect() };
        let mut projects: Vec<Self> = Vec::new();
        for path in paths {
            let Ok(project) = Self::open(path, run) else { continue };
            if run.report.take(run.guard.claim_sheet(&project.atlas_path(), project.origin())) == Some(true) {
                projects.push(project);
            }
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
}

fn nearest_spec() -> Result<PathBuf, Diagnostic> {
    let here = std::env::current_dir().map_err(|error| Diagnostic::io("find", Path::new("."), &error))?;
    let mut ways_up = (0..here.ancestors().count()).map(|levels| PathBuf::from("../".repeat(levels)).join(FILE_NAME));
    ways_up.find(|path| path.symlink_metadata().is_ok()).ok_or_else(|| {
        Diagnostic::error(Code::NoSpec, format!("there is no {FILE_NAME} in this folder or any above it"))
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
