//! Builds sheets and writes what has changed.

use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Run;
use crate::atlas::Atlas;
use crate::bake::{BandCache, PageEncoder};
use crate::build::{BuiltSheet, LeftOver, Summary};
use crate::diagnostic::{Code, Diagnostic, Stopped, words};
use crate::output::{Change, FolderLock, NewFolders, Transaction};
use crate::progress::Progress;
use crate::project::ProjectSheet;

/// What happened to one sheet's files.
#[derive(Debug)]
pub struct PackedSheet {
    pub summary: Summary,
    pub written: Vec<PathBuf>,
    pub unchanged: Vec<PathBuf>,
    pub removed: Vec<PathBuf>,
    /// Images that the sheet no longer has, but that may hold someone's work.
    pub left: Vec<PathBuf>,
    pub unexpected: UnexpectedChanges,
}

/// The files of a run, ready to take their places. It holds their folders until it is dropped.
pub(super) struct StagedSheets {
    // Declared first, so dropped first: the staged files must be gone before `FolderLock` removes the folders it made.
    transaction: Transaction,
    folders: FolderLock,
    packed: Vec<PackedSheet>,
    /// Warnings of moved frames. They are reported only after the commit, since until then nothing has moved.
    warnings: Vec<Diagnostic>,
}

/// Stages the files of every sheet before any is replaced, so that one fault changes nothing.
pub fn pack(paths: &[PathBuf], run: &mut Run<'_>) -> Result<Vec<PackedSheet>, Stopped> {
    let sheets = run.open_sheets(paths);
    let sheets: Vec<&ProjectSheet> = sheets.iter().collect();
    let mut staged = StagedSheets::lock(&sheets, run)?;
    let built: Vec<BuiltSheet> = run.build_all(sheets).into_iter().map(|(_, built)| built).collect();
    staged.add_all(&built, run)?;
    // Freeing thousands of frames takes a while, and nothing needs to wait for it.
    rayon::spawn(move || drop(built));
    staged.commit(run)
}

impl StagedSheets {
    /// Comes before the sheets are built, since a build reads their old files.
    pub(super) fn lock(sheets: &[&ProjectSheet], run: &mut Run<'_>) -> Result<Self, Stopped> {
        let folders = run.report.require(FolderLock::to_write(sheets.iter().flat_map(|it| it.written_folders())))?;
        Ok(Self { transaction: Transaction::default(), folders, packed: Vec::new(), warnings: Vec::new() })
    }

    /// Fails if the run has had any error.
    pub(super) fn add_all(&mut self, sheets: &[BuiltSheet], run: &mut Run<'_>) -> Result<(), Stopped> {
        let guard = &run.guard;
        let check = |built: &BuiltSheet| guard.check_sheet(&built.foreign_files(guard)?, &built.atlas_path());
        for (built, checked) in sheets.iter().zip(sheets.par_iter().map(check).collect::<Vec<_>>()) {
            run.report.take(checked.map_err(|error| built.about(error)));
        }
        run.report.stop_if_errors_since(0)?;

        let mut new_folders = NewFolders::default();
        for built in sheets {
            NewFolders::sweep(&built.folder, &built.sheet.atlas.files, &self.folders);
        }
        for built in sheets {
            run.report.require(new_folders.add(&built.folder, &built.sheet.atlas.files))?;
        }
        let staged = each_sheet(sheets, "baking", run.progress, |built, progress| {
            SheetStager { built, run, progress, new_folders: &new_folders }.stage()
        });
        for (built, staged) in sheets.iter().zip(staged) {
            let Some((transaction, packed)) = run.report.take(staged.map_err(|error| built.about(error))) else {
                continue;
            };
            self.transaction.append(transaction);
            self.warnings.extend(packed.unexpected.warning(built).map(|warning| built.about(warning)));
            self.packed.push(packed);
        }
        for change in new_folders.into_changes() {
            self.transaction.push(change);
        }
        run.report.stop_if_errors_since(0)
    }

    pub(super) fn commit(self, run: &mut Run<'_>) -> Result<Vec<PackedSheet>, Stopped> {
        run.report.require(self.transaction.commit())?;
        run.report.extend(self.warnings);
        Ok(self.packed)
    }
}

/// Works on sheets in parallel. The progress of several is counted in sheets, and that of one in its own steps.
pub(super) fn each_sheet<T: Send>(
    sheets: &[BuiltSheet],
    stage: &'static str,
    progress: &Progress,
    work: impl Fn(&BuiltSheet, &Progress) -> T + Sync,
) -> Vec<T> {
    if let [only] = sheets {
        return vec![work(only, progress)];
    }
    progress.start(stage, sheets.len());
    sheets.par_iter().map(|built| work(built, &Progress::default())).inspect(|_| progress.advance(1)).collect()
}

/// Stages the files of one sheet.
struct SheetStager<'a> {
    built: &'a BuiltSheet,
    run: &'a Run<'a>,
    progress: &'a Progress,
    new_folders: &'a NewFolders,
}

enum StagedFile {
    Unchanged,
    Changed(Change),
    /// It takes its place with its folder.
    InNewFolder,
}

impl SheetStager<'_> {
    fn stage(&self) -> Result<(Transaction, PackedSheet), Diagnostic> {
        let (built, folder) = (self.built, &self.built.folder);
        let (atlas_path, old_atlas_path) = (built.atlas_path(), folder.old_atlas_path());
        let mut transaction = Transaction::default();
        for path in folder.miscased() {
            transaction.remove(path);
        }
        // These go before the old atlas does, because it is the only record of them.
        let LeftOver { to_remove: removed, to_leave: left } = built.left_over(&self.run.guard);
        for path in removed.iter().filter(|path| **path != old_atlas_path) {
            transaction.remove(path);
        }

        let (mut written, mut unchanged, mut after_atlas) = (Vec::new(), Vec::new(), Vec::new());
        // The atlas's text is made by one thread, so it is made while the others bake.
        let pages = rayon::join(|| built.atlas_text(), || self.pages()).1?;
        let page_count = pages.len();
        for (index, (path, staged)) in pages.into_iter().chain(self.images()?).chain(self.texts()?).enumerate() {
            // A page is known as ours without a list, and the atlas must not refer to one that is missing.
            let needs_listing = || index >= page_count && path != built.lock_path && folder.needs_listing(&path);
            match staged {
                StagedFile::Unchanged => {
                    unchanged.push(path);
                    continue;
                }
                StagedFile::Changed(change) if needs_listing() => after_atlas.push(change),
                StagedFile::Changed(change) => transaction.push(change),
                StagedFile::InNewFolder => {}
            }
            written.push(path);
        }
        for change in after_atlas {
            transaction.push(change);
        }
        if removed.contains(&old_atlas_path) {
            transaction.remove(&old_atlas_path);
        }
        for path in folder.old_subfolders(&built.sheet.atlas.files) {
            transaction.remove_if_emptied(path);
        }

        let has_new_atlas = written.last() == Some(&atlas_path);
        let old_atlas = if has_new_atlas { Atlas::read_sides(&old_atlas_path, &self.run.disk) } else { Vec::new() };
        let unexpected = UnexpectedChanges::of(built, &old_atlas);
        Ok((transaction, PackedSheet { summary: built.summary(), written, unchanged, removed, left, unexpected }))
    }

    fn pages(&self) -> Result<Vec<(PathBuf, StagedFile)>, Diagnostic> {
        let BuiltSheet { sheet, folder, .. } = self.built;
        // A cache that is not kept for a next build drops the bands of other sheets, so each needs its own.
        let (kept, own) = (&self.run.caches.bands, BandCache::default());
        let cache = if kept.is_persistent() { kept } else { &own };
        PageEncoder { sheet, cache, progress: self.progress }.each_file("baking", |image| {
            let path = folder.path_of(image.file);
            let old = if self.run.options.force { None } else { folder.read_image(image.file, sheet.atlas.indexed) };
            let Some(png) = image.encode(old.as_deref()) else { return Ok((path, StagedFile::Unchanged)) };
            let change = Transaction::stage(&path, |file| png.write_to(file))?;
            Ok((path, StagedFile::Changed(change)))
        })
    }

    /// The exports' images.
    fn images(&self) -> Result<Vec<(PathBuf, StagedFile)>, Diagnostic> {
        let BuiltSheet { sheet, folder, .. } = self.built;
        let staged = self.built.each_image("exporting", self.progress, |image| {
            let path = folder.path_of(&image.name);
            if !self.run.options.force && self.built.holds_image(image) {
                return Ok((path, StagedFile::Unchanged));
            }
            let change = self.new_folders.stage(folder, &image.name, &image.content.encode(sheet))?;
            Ok((path, change.map_or(StagedFile::InNewFolder, StagedFile::Changed)))
        });
        staged.into_iter().collect()
    }

    /// The atlas is last.
    fn texts(&self) -> Result<Vec<(PathBuf, StagedFile)>, Diagnostic> {
        let mut texts = Vec::new();
        for (path, text) in self.built.texts() {
            let staged = if !self.run.options.force && self.built.folder.holds_text(&path, &text) {
                StagedFile::Unchanged
            } else {
                StagedFile::Changed(Transaction::stage(&path, |file| file.write_all(text.as_bytes()))?)
            };
            texts.push((path, staged));
        }
        Ok(texts)
    }
}

/// Changes that the user may not have meant, as frame names in the new sheet's order.
#[derive(Debug, Default)]
pub struct UnexpectedChanges {
    pub moved: Vec<String>,
    /// They had art, and are placeholders now.
    pub lost_art: Vec<String>,
}

impl UnexpectedChanges {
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
