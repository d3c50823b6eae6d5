//! Packs a project's sheets again whenever their inputs change.
//!
//! The system's events only wake the loop. An [`InputSnapshot`] then decides whether to build, so an editor's
//! temporary files start no build. If only an output has changed, the build writes nothing, but tells of any paint.

mod checkout;
mod editor;
mod inputs;
mod kept;
pub mod server;
mod watcher;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use editor::Editor;
pub use watcher::InputWatcher;

use crate::bake::BandCache;
use crate::build::{BuiltSheet, Caches};
use crate::commands::pack::{PackedSheet, StagedSheets, lock_folders, plan_all, refuse_to_lose_work};
use crate::commands::{Options, Run};
use crate::diagnostic::{Diagnostic, Level, Report};
use crate::fs::{DISK, Disk, Files, KeptFiles};
use crate::plan::State;
use crate::progress::Progress;
use crate::project::{self, ProjectSheet};
use inputs::{FileStamps, InputSnapshot, NamedInputs};
use kept::KeptSheets;

pub struct BuildOutcome<'a> {
    /// `None` if no sheet could be written. A sheet with an error keeps its last good files.
    pub success: Option<BuildSuccess<'a>>,
    pub diagnostics: Vec<Diagnostic>,
    pub took: Duration,
    /// The spec's.
    pub folder: &'a Path,
}

pub struct BuildSuccess<'a> {
    /// All that are watched.
    pub sheets: &'a [ProjectSheet],
    /// Those that were built this time.
    pub built: Vec<(&'a ProjectSheet, &'a BuiltSheet)>,
    pub packed: &'a [PackedSheet],
    /// How many have an error, and were not written.
    pub held_back: usize,
    /// Of all the sheets.
    pub lints: Vec<Diagnostic>,
    /// It holds every band of the sheets.
    pub cache: &'a BandCache,
}

/// Runs until `watcher` is told to stop. `path` is from [`project::locate`].
pub fn watch(
    path: PathBuf,
    options: &Options,
    watcher: &mut InputWatcher,
    mut editor: Option<Editor>,
    mut on_build: impl FnMut(BuildOutcome<'_>),
    mut on_wait: impl FnMut(Diagnostic),
) {
    let mut watched = WatchedProject {
        inputs: NamedInputs::of_path(&path),
        path,
        options,
        caches: Caches::persistent(),
        sheets: Vec::new(),
        kept: KeptSheets::default(),
        images: Arc::default(),
        outputs: BTreeMap::new(),
        built_from: None,
        errors: Vec::new(),
        needs_spec: editor.is_some(),
    };
    let mut next = Some(watched.snapshot());
    while let Some(snapshot) = next {
        let taken = snapshot.taken;
        next = match watched.pack_if_changed(snapshot, watcher, &mut on_build) {
            Ok(()) => {
                (watcher.on_caught_up)(taken);
                if let Some(editor) = &mut editor {
                    editor.serve(&watched);
                }
                watcher.wait(|| watched.snapshot(), watched.built_from.as_ref())
            }
            Err(Retry::Now) => Some(watched.snapshot()),
            Err(Retry::AfterGit(index)) => {
                checkout::wait_for_git(&index, watcher, &mut on_wait).then(|| watched.snapshot())
            }
        };
    }
}

/// What is kept from one build to the next.
struct WatchedProject<'a> {
    path: PathBuf,
    options: &'a Options,
    caches: Caches,
    inputs: NamedInputs,
    /// From the last spec that could be read.
    sheets: Vec<ProjectSheet>,
    kept: KeptSheets,
    images: Arc<KeptFiles>,
    /// Those of each sheet, by its name, from its last build.
    outputs: BTreeMap<String, Vec<PathBuf>>,
    /// The inputs at the start of the last build. `None` if a build is due.
    built_from: Option<FileStamps>,
    /// Of the last build.
    errors: Vec<Diagnostic>,
    /// Whether a folder with no spec waits for one. Otherwise it is packed as a plain folder.
    needs_spec: bool,
}

/// How a look at the changed inputs ended.
enum PackOutcome {
    /// The sheets at these positions were packed. There may be none, if a sheet has only been removed.
    Packed(Vec<usize>, Vec<PackedSheet>),
    Failed,
    /// No sheet reads what has changed, and nobody has painted.
    Needless,
}

/// A build was given up before it wrote anything.
enum Retry {
    Now,
    /// Git is changing files, and holds this one until it is done.
    AfterGit(PathBuf),
}

impl WatchedProject<'_> {
    fn snapshot(&self) -> InputSnapshot {
        InputSnapshot::take(&self.inputs, &self.sheets)
    }

    fn folder(&self) -> &Path {
        let is_folder = DISK.is_folder(&self.path).unwrap_or(false);
        self.path.parent().filter(|_| !is_folder).unwrap_or(&self.path)
    }

    fn lacks_spec(&self) -> bool {
        self.needs_spec && !DISK.has(&project::spec_at(&self.path, &DISK))
    }

    /// `snapshot` is from before anything is read, so that a save during the build is seen after it.
    fn pack_if_changed(
        &mut self,
        mut snapshot: InputSnapshot,
        watcher: &mut InputWatcher,
        on_build: impl FnOnce(BuildOutcome<'_>),
    ) -> Result<(), Retry> {
        let started = Instant::now();
        if watcher.listen_to(&snapshot.folders) {
            snapshot = self.snapshot();
        }
        let written_inputs = watcher.written_inputs(&snapshot.stamps);
        if self.built_from.as_ref() == Some(&snapshot.stamps) && written_inputs.is_empty() {
            return Ok(());
        }
        let before = self.built_from.take();
        let only_outputs =
            before.is_some_and(|before| snapshot.has_same_inputs(&before, &written_inputs, &self.inputs));
        self.kept.forget_changed(&self.sheets, &snapshot, &written_inputs);
        self.images = Arc::new(self.images.updated(snapshot.images_except(&written_inputs), snapshot.taken));

        let mut report = Report::default();
        let attempt = self.pack(&mut snapshot, only_outputs, &mut report)?;
        let outputs =
            self.sheets.iter().filter_map(|sheet| self.outputs.get(sheet.name())).flatten().cloned().collect();
        if snapshot.note_outputs(&mut self.inputs, outputs, &report) {
            // Before the build is announced, so that no save is missed.
            watcher.listen_to(&self.snapshot().folders);
        }
        self.built_from = Some(snapshot.stamps);
        if matches!(attempt, PackOutcome::Needless) {
            return Ok(());
        }
        self.errors = report.iter().filter(|found| found.level() == Level::Error).cloned().collect();
        if !self.errors.is_empty() {
            self.kept.note_failure();
        }
        let success = match &attempt {
            PackOutcome::Needless | PackOutcome::Failed => None,
            PackOutcome::Packed(due, packed) => Some(BuildSuccess {
                sheets: &self.sheets,
                built: self.kept.with_builds(due.iter().map(|&index| &self.sheets[index])),
                packed,
                held_back: self.sheets.iter().filter(|sheet| !self.kept.has(sheet)).count(),
                lints: self.kept.all_lints(&self.sheets, &report),
                cache: &self.caches.bands,
            }),
        };
        report.extend(watcher.take_warning());
        on_build(BuildOutcome {
            success,
            diagnostics: report.into_diagnostics(),
            took: started.elapsed(),
            folder: self.folder(),
        });
        if matches!(attempt, PackOutcome::Packed(..)) {
            self.caches.sweep(&self.kept.builds());
        }
        Ok(())
    }

    /// Reads the spec again, and packs the sheets that have no kept build. If that fails, `report` says why.
    fn pack(
        &mut self,
        snapshot: &mut InputSnapshot,
        only_outputs: bool,
        report: &mut Report,
    ) -> Result<PackOutcome, Retry> {
        if self.lacks_spec() {
            self.kept.note_failure();
            self.errors.clear();
            return Ok(PackOutcome::Needless);
        }
        // Keep the spec's own path. If the spec goes missing, as in a rebase, its folder must not become a plain one.
        let spec = project::spec_at(&self.path, &DISK);
        if DISK.has(&spec) {
            self.path = spec;
        }
        let progress = Progress::default();
        let files = Arc::new(Disk::for_one_run().with_kept(Arc::clone(&self.images)));
        let run = &mut Run::on_files(files, self.options, &progress, &self.caches, report);
        let opened = run.open(Some(&self.path)).ok();
        let inputs = self.inputs.updated(opened.as_deref(), run.report);
        let is_open = opened.is_some();
        if let Some(sheets) = opened {
            self.sheets = sheets;
        }
        if inputs != self.inputs {
            // The snapshot does not cover the new inputs.
            self.inputs = inputs;
            return Err(Retry::Now);
        }
        if let Some(index) = self.sheets.iter().find_map(checkout::busy_index) {
            return Err(Retry::AfterGit(index));
        }
        if !is_open {
            return Ok(PackOutcome::Failed);
        }
        if self.kept.is_just(&self.sheets) {
            return Ok(PackOutcome::Needless);
        }

        let due: Vec<usize> = (0..self.sheets.len()).filter(|&index| !self.kept.has(&self.sheets[index])).collect();
        let due_sheets: Vec<&ProjectSheet> = due.iter().map(|&index| &self.sheets[index]).collect();
        let Ok(lock) = lock_folders(due_sheets.iter().copied(), run) else { return Ok(PackOutcome::Failed) };
        let built = build_with_kept(&due_sheets, &self.sheets, &mut self.kept, run);
        for built in &built {
            self.outputs.insert(built.sheet.name.clone(), built.files().map(|file| built.path(file)).collect());
        }
        let mut planned = plan_all(&built, run);
        let has_state = |is_meant: fn(State) -> bool| {
            planned.iter().flat_map(|(_, plan)| &plan.steps).any(|step| is_meant(step.state))
        };
        // An editor may be in the middle of saving a damaged file.
        let is_worth_a_word =
            has_state(State::needs_force) || self.kept.has_failed() && !has_state(|state| state == State::Damaged);
        if only_outputs && !is_worth_a_word {
            return Ok(PackOutcome::Needless);
        }
        refuse_to_lose_work(&planned, run);
        planned.retain(|(built, _)| !is_held_back(&built.sheet.name, run.report));
        if planned.is_empty() && run.report.error_count() > 0 {
            return Ok(PackOutcome::Failed);
        }
        // The errors of the sheets that are held back must not stop the others.
        let earlier = std::mem::take(run.report);
        let staged = StagedSheets::new(planned, Vec::new(), &lock, false, run);
        let of_staging = std::mem::replace(run.report, earlier);
        run.report.extend(of_staging.into_diagnostics());
        let Ok(staged) = staged else { return Ok(PackOutcome::Failed) };
        // Another program may have written a lock, or git may have started, during the build.
        let is_disturbed =
            |sheet: &&ProjectSheet| snapshot.has_changed(&sheet.lock_path()) || checkout::busy_index(sheet).is_some();
        if due_sheets.iter().filter(|sheet| sheet.is_stable()).any(is_disturbed) {
            return Err(Retry::Now);
        }
        let Ok(packed) = staged.commit(run) else { return Ok(PackOutcome::Failed) };
        self.kept.start_build(&self.sheets);
        let index_of = BTreeMap::from_iter(due.iter().map(|&index| (self.sheets[index].name(), index)));
        for built in built.into_iter().filter(|built| !is_held_back(&built.sheet.name, run.report)) {
            snapshot.restamp_lock(&built);
            self.kept.add(&self.sheets, index_of[built.sheet.name.as_str()], built, snapshot, run.report);
        }
        Ok(PackOutcome::Packed(due, packed))
    }
}

/// An error that names no sheet is about them all.
fn is_held_back(sheet: &str, report: &Report) -> bool {
    let mut errors = report.iter().filter(|found| found.level() == Level::Error);
    errors.any(|error| error.sheets().is_empty() || error.sheets().iter().any(|named| named == sheet))
}

/// Builds `due`, and judges them together with the other `sheets`, as a `pack` of them all would.
fn build_with_kept(
    due: &[&ProjectSheet],
    sheets: &[ProjectSheet],
    kept: &mut KeptSheets,
    run: &mut Run<'_>,
) -> Vec<BuiltSheet> {
    for (sheet, built) in kept.with_builds(sheets) {
        run.known.add_art(sheet, built);
        run.known.keep_outputs(sheet, built.files());
    }
    let built = run.build_some(due);
    for (_, built) in &built {
        kept.share_sources(&built.sheet.art.sources);
    }
    let mut all = kept.with_builds(sheets);
    all.extend(built.iter().map(|(sheet, built)| (*sheet, built)));
    all.sort_by_key(|(sheet, _)| sheet.index);
    run.lint_together(&all);
    built.into_iter().map(|(_, built)| built).collect()
}
