//! `git-setup`, and what git then has bakesheet do: merge a file, pack a merged commit, and describe a file as text.

mod driver;
mod repack;
mod text;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use driver::{Merged, merge};
pub use repack::Repacked;
pub use text::describe;

use super::{Options, Run};
use crate::build::{BuiltSheet, Caches, Previous};
use crate::codec::file::{EXTENSIONS, file_kind};
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::fs::{Files, real_path};
use crate::git::{Repository, Rule, Setup};
use crate::merge::Piece;
use crate::progress::Progress;
use crate::project::{self, ProjectSheet};
use crate::spec::{FILE_NAME, Overrides};

#[derive(Default)]
pub struct Installed {
    pub specs: Vec<PathBuf>,
    /// The user's own hooks, which still run.
    pub shared_hooks: Vec<PathBuf>,
    /// The attributes that name a driver of the user's own.
    pub kept_attributes: Vec<String>,
}

pub fn install(paths: &[PathBuf], run: &mut Run<'_>) -> Result<Installed, Stopped> {
    let sheets = run.open_sheets(paths);
    run.report.stop_if_errors_since(0)?;
    let first = sheets.first().ok_or(Stopped)?.origin();
    let setup = run.report.require(setup_around(first.parent().unwrap_or(first)))?;
    let mut specs: Vec<&Path> = sheets.iter().map(ProjectSheet::origin).collect();
    specs.dedup();
    let mut from_top = Vec::new();
    for &spec in &specs {
        let path = path_in(&setup, spec).filter(|_| run.files.is_file(spec));
        from_top.push(path.ok_or_else(|| {
            let message = format!("{} is not a spec in this git repository", words::path(spec));
            let help = format!("name a {FILE_NAME}, of one repository at a time; `bakesheet init` writes one");
            run.report.stop(Diagnostic::error(Code::NoSpec, message).in_file(spec).with_help(help))
        })?);
    }
    let program = std::env::current_exe().unwrap_or_else(|_| "bakesheet".into());
    Ok(Installed {
        shared_hooks: run.report.require(setup.install(&from_top, &program))?,
        kept_attributes: run.report.require(setup.add_rules(&rules(&setup, &sheets, &*run.files)))?,
        specs: specs.into_iter().map(Path::to_owned).collect(),
    })
}

/// Returns whether the clone was set up. It needs no spec, since the project may be gone.
pub fn remove(path: Option<&Path>, run: &mut Run<'_>) -> Result<bool, Stopped> {
    let path = path.unwrap_or(Path::new("."));
    let folder = path.parent().filter(|_| run.files.is_file(path)).unwrap_or(path);
    run.report.require(setup_around(folder).and_then(|setup| setup.remove()))
}

/// Does what a git hook has to. `None` if there is nothing to tell.
pub fn hook(name: &str, arguments: &[String], run: &mut Run<'_>) -> Result<Option<Repacked>, Stopped> {
    let setup = run.report.require(setup_around(Path::new(".")))?;
    let repacked = match run.report.require(setup.repository.merged_commit(name, arguments))? {
        Some(head) => repack::repack(&setup, &head, run),
        None => None,
    };
    if name.starts_with("post-") {
        // There may be new sheets and exports for the next merge.
        let sheets = sheets_in(&setup, &*run.files);
        run.report.take(setup.add_rules(&rules(&setup, &sheets, &*run.files)));
    }
    Ok(repacked)
}

fn setup_around(folder: &Path) -> Result<Setup, Diagnostic> {
    let help = "run `git-setup` in a clone of the project, with git 2.39 or later";
    Repository::of_folder(folder).map_err(|error| error.with_help(help)).and_then(Setup::of)
}

/// The way from the top of the work tree, as git writes it.
fn path_in(setup: &Setup, path: &Path) -> Option<String> {
    setup.repository.path_to(path).map(|path| words::slashed(&path).trim_start_matches("./").to_owned())
}

/// The specs that were set up, and that `files` has.
fn specs_in(setup: &Setup, files: &dyn Files) -> Vec<PathBuf> {
    let top = setup.repository.top();
    let top = if real_path(top) == real_path(Path::new(".")) { Path::new("") } else { top };
    setup.projects().iter().map(|spec| top.join(spec)).filter(|spec| files.is_file(spec)).collect()
}

/// Their sheets. A spec with a fault has none: it is for `pack` to tell of that, and not for git.
fn sheets_in(setup: &Setup, files: &dyn Files) -> Vec<ProjectSheet> {
    let open = |spec: PathBuf| project::open(Some(&spec), &Overrides::default(), files, &mut Report::default());
    specs_in(setup, files).into_iter().flat_map(open).flatten().collect()
}

/// What a sheet's atlas says of the files that were written with it.
fn record_of(sheet: &ProjectSheet, files: &dyn Files) -> Previous {
    Previous::of_sheet(&sheet.spec.settings, files)
}

fn rules(setup: &Setup, sheets: &[ProjectSheet], files: &dyn Files) -> Vec<Rule> {
    /// Git tries every line on every file.
    const MOST_FOLDERS: usize = 16;
    let mut folders = BTreeSet::new();
    for sheet in sheets {
        folders.extend([&sheet.spec.settings.source, sheet.out()].map(real_path));
    }
    if folders.len() > MOST_FOLDERS {
        folders.extend(sheets.iter().filter_map(|sheet| sheet.origin().parent()).map(real_path));
    }
    let is_covered = |path: &Path| path.ancestors().skip(1).any(|above| folders.contains(above));

    let mut rules = Vec::new();
    for folder in folders.iter().filter(|folder| !is_covered(folder)).filter_map(|folder| path_in(setup, folder)) {
        let folder = if folder == "." { String::new() } else { folder };
        rules.extend(EXTENSIONS.iter().map(|&(extension, _)| Rule::Images(folder.clone(), extension)));
    }
    for sheet in sheets {
        rules.extend(path_in(setup, &sheet.lock_path()).filter(|_| sheet.is_stable()).map(Rule::Lock));
        rules.extend(path_in(setup, &sheet.atlas_path()).map(Rule::Text));
        for path in record_of(sheet, files).listed().map(|file| sheet.paths().path(file)) {
            if file_kind(&path).is_none() {
                rules.extend(path_in(setup, &path).map(Rule::Text));
            } else if !is_covered(&real_path(&path)) {
                rules.extend(path_in(setup, &path).map(Rule::Image));
            }
        }
    }
    rules
}

/// How some sheets use one art file.
#[derive(Default)]
struct FileFrames {
    /// The frames that take all of it.
    whole: Vec<String>,
    pieces: Vec<Piece>,
}

impl FileFrames {
    /// Builds those of the sheets that could use the file. One with a fault is left out.
    fn of(file: &Path, sheets: &[ProjectSheet], files: Arc<dyn Files>) -> Self {
        let real = files.real_path(file);
        let readers = sheets.iter().filter(|sheet| real.starts_with(files.real_path(&sheet.spec.settings.source)));
        let (options, progress, caches) = (Options::default(), Progress::default(), Caches::default());
        let mut report = Report::default();
        let mut run = Run::on_files(Arc::clone(&files), &options, &progress, &caches, &mut report);
        let mut found = Self::default();
        for (_, built) in run.build_some(&Vec::from_iter(readers)) {
            found.add(&built, |path| files.real_path(path) == real);
        }
        found.pieces.sort_by_key(|piece| (piece.area.y, piece.area.x));
        found.pieces.dedup_by_key(|piece| piece.area);
        found
    }

    fn add(&mut self, built: &BuiltSheet, is_the_file: impl Fn(&Path) -> bool) {
        let art = &built.sheet.art;
        // A companion's file is cut as the art is.
        let is_meant = |&file: &_| {
            let companions = art.usage[file].companions.iter().flatten().copied();
            companions.chain([file]).any(|file| is_the_file(art.sources.path(file)))
        };
        let meant: Vec<_> = art.usage.used().filter(is_meant).collect();
        for frame in &art.frames {
            for (_, area) in frame.pieces.iter().filter(|(file, _)| meant.contains(file)) {
                self.pieces.push(Piece { name: frame.name.clone(), area: *area });
            }
            if frame.pieces.is_empty() && frame.file.iter().chain(&frame.upper_layers).any(|file| meant.contains(file))
            {
                self.whole.push(frame.name.clone());
            }
        }
    }
}
