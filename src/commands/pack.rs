//! Builds sheets and writes what has changed.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::Run;
use crate::atlas::Atlas;
use crate::bake::PageEncoder;
use crate::build::{BuiltSheet, Summary};
use crate::diagnostic::{Code, Diagnostic, Stopped, words};
use crate::output::{FolderLock, Transaction};
use crate::project::ProjectSheet;

/// What happened to one sheet's files.
#[derive(Debug)]
pub struct PackedSheet {
    pub summary: Summary,
    pub written: Vec<PathBuf>,
    pub unchanged: Vec<PathBuf>,
    pub removed: Vec<PathBuf>,
    pub surprises: Surprises,
}

/// The files of a run, ready to take their places. It holds their folders until it is dropped.
pub(super) struct StagedSheets {
    // Declared first, so dropped first: the staged files must be gone before `FolderLock` removes the folders it made.
    transaction: Transaction,
    _folders: FolderLock,
    packed: Vec<PackedSheet>,
    /// Warnings of moved frames. They are reported only after the commit, since until then nothing has moved.
    warnings: Vec<Diagnostic>,
}

/// Stages the files of every sheet before any is replaced, so that one fault changes nothing.
pub fn pack(paths: &[PathBuf], run: &mut Run<'_>) -> Result<Vec<PackedSheet>, Stopped> {
    let sheets = run.open_sheets(paths);
    let sheets: Vec<&ProjectSheet> = sheets.iter().collect();
    let mut staged = StagedSheets::lock(&sheets, run)?;
    let built: Vec<BuiltSheet> = run.build_all(&sheets).into_iter().flatten().collect();
    staged.add_all(&built, run)?;
    staged.commit(run)
}

impl StagedSheets {
    /// Comes before the sheets are built, since a build reads their old files.
    pub(super) fn lock(sheets: &[&ProjectSheet], run: &mut Run<'_>) -> Result<Self, Stopped> {
        let folders = run.report.require(FolderLock::to_write(sheets.iter().flat_map(|it| it.written_folders())))?;
        Ok(Self { transaction: Transaction::default(), _folders: folders, packed: Vec::new(), warnings: Vec::new() })
    }

    /// Fails if the run has had any error.
    pub(super) fn add_all(&mut self, sheets: &[BuiltSheet], run: &mut Run<'_>) -> Result<(), Stopped> {
        for built in sheets {
            let foreign = built.foreign_files(&run.guard);
            run.report.take(foreign.and_then(|foreign| run.guard.check_sheet(&foreign, &built.atlas_path())));
            if run.report.error_count() == 0 {
                let added = self.add(built, run);
                run.report.take(added);
            }
        }
        run.report.stop_if_errors_since(0)
    }

    pub(super) fn commit(self, run: &mut Run<'_>) -> Result<Vec<PackedSheet>, Stopped> {
        run.report.require(self.transaction.commit())?;
        run.report.extend(self.warnings);
        Ok(self.packed)
    }

    fn add(&mut self, built: &BuiltSheet, run: &Run<'_>) -> Result<(), Diagnostic> {
        let BuiltSheet { sheet, folder, .. } = built;
        let (transaction, force) = (&mut self.transaction, run.options.force);
        let (mut written, mut unchanged) = (Vec::new(), Vec::new());
        for path in folder.miscased() {
            transaction.remove(path);
        }

        let encoder = PageEncoder { sheet, cache: &run.caches.bands, progress: run.progress };
        let images = encoder.each_image("baking", |image| {
            let path = folder.path_of(image.file);
            let old = if force { None } else { folder.read_image(image.file, sheet.atlas.indexed) };
            let Some(png) = image.encode(old.as_deref()) else { return Ok((path, None)) };
            let change = Transaction::stage(&path, |file| png.write_to(file))?;
            Ok((path, Some(change)))
        })?;
        for (path, change) in images {
            match change {
                Some(change) => {
                    transaction.push(change);
                    written.push(path);
                }
                None => unchanged.push(path),
            }
        }

        // These go before the old atlas does, because it is the only record of them.
        let removed = built.left_over(&run.guard);
        let old_atlas_path = folder.old_atlas_path();
        for path in removed.iter().filter(|path| **path != old_atlas_path) {
            transaction.remove(path);
        }
        let (mut after_atlas, mut old_atlas) = (Vec::new(), Vec::new());
        for (path, text) in built.texts() {
            let is_current = folder.holds_text(&path, &text);
            if !is_current && path == built.atlas_path() {
                old_atlas = Atlas::read_sides(&old_atlas_path, &run.disk);
            }
            if is_current && !force {
                unchanged.push(path);
                continue;
            }
            let change = Transaction::stage(&path, |file| file.write_all(text.as_bytes()))?;
            if path != built.lock_path && folder.needs_listing(&path) {
                after_atlas.push(change);
            } else {
                transaction.push(change);
            }
            written.push(path);
        }
        for change in after_atlas {
            transaction.push(change);
        }
        if removed.contains(&old_atlas_path) {
            transaction.remove(&old_atlas_path);
        }

        let surprises = Surprises::of(built, &old_atlas);
        self.warnings.extend(surprises.warning(built));
        self.packed.push(PackedSheet { summary: built.summary(), written, unchanged, removed, surprises });
        Ok(())
    }
}

/// Changes that the user may not have meant, as frame names in the new sheet's order.
#[derive(Debug, Default)]
pub struct Surprises {
    pub moved: Vec<String>,
    /// They had art, and are placeholders now.
    pub lost_art: Vec<String>,
}

impl Surprises {
    /// `old` is the stored atlas: none if it is lost or unchanged, or both sides of a merge conflict.
    fn of(built: &BuiltSheet, old: &[Atlas]) -> Self {
        let new = &built.sheet.atlas;
        let mut moved: FxHashSet<&str> = FxHashSet::default();
        if let (Some(lock), Some(old_lock)) = (&built.sheet.layout.lock, &built.old_lock) {
            moved.extend(lock.moved_since(old_lock));
        }
        let mut had_art = FxHashSet::default();
        for old in old {
            let placeholders: FxHashSet<&String> = old.placeholders.iter().collect();
            for (name, was) in &old.frames {
                let Some(now) = new.frames.get(name) else { continue };
                if (was.page, was.rect.x, was.rect.y) != (now.page, now.rect.x, now.rect.y) {
                    moved.insert(name);
                }
                if !placeholders.contains(name) {
                    had_art.insert(name);
                }
            }
        }
        Self {
            moved: new.frames.keys().filter(|name| moved.contains(name.as_str())).cloned().collect(),
            lost_art: new.placeholders.iter().filter(|name| had_art.contains(name)).cloned().collect(),
        }
    }

    /// Only a stable layout promises that frames stay, so only there is a move worth a warning.
    fn warning(&self, built: &BuiltSheet) -> Option<Diagnostic> {
        let first = self.moved.first().filter(|_| built.sheet.layout.lock.is_some())?;
        let names: Vec<String> = self.moved.iter().map(|name| words::quoted(name)).collect();
        let message = format!("{} moved: {}", words::count(names.len(), "frame"), words::list(&names, 5));
        let help = "maps that were saved with the old tile ids now show other tiles; update them, or undo the change";
        let warning = Diagnostic::warning(Code::Moved, message);
        Some(warning.in_file(&built.lock_path).for_frame(first).with_help(help))
    }
}
