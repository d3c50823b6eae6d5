//! Builds projects and writes what has changed.

use std::path::{Path, PathBuf};

use super::build::Built;
use super::{Project, Run, Summary};
use crate::bake::{BandStore, Oven, Target};
use crate::diagnostic::{Diagnostic, Stopped, words};
use crate::output::{Batch, Turn};
use crate::progress::Progress;

#[derive(Clone, Copy, Debug, Default)]
pub struct PackOptions {
    /// Encode and write everything, changed or not.
    pub force: bool,
}

/// What happened to one sheet's files.
#[derive(Debug)]
pub struct Packed {
    pub summary: Summary,
    pub written: Vec<PathBuf>,
    pub unchanged: Vec<PathBuf>,
    pub removed: Vec<PathBuf>,
}

pub fn pack(paths: &[PathBuf], how: PackOptions, run: &mut Run<'_>) -> Result<Vec<Packed>, Stopped> {
    pack_all(&Project::open_all(paths, run), how, run, drop)
}

/// Stages the files of every project before it replaces any, so that one fault changes nothing.
/// `keep` gets each sheet once it is staged.
pub(super) fn pack_all(
    projects: &[Project],
    how: PackOptions,
    run: &mut Run<'_>,
    mut keep: impl FnMut(Built),
) -> Result<Vec<Packed>, Stopped> {
    let _turn = run.report.require(Turn::to_write(projects.iter().flat_map(Project::written_folders)))?;
    let (mut batch, mut packed) = (Batch::default(), Vec::new());
    for project in projects {
        let built = project.build(run);
        if let (Ok(built), 0) = (built, run.report.error_count()) {
            packed.extend(run.report.take(stage(&built, how, run.progress, &run.memory.bands, &mut batch)));
            keep(built);
        }
    }
    run.report.stop_if_errors_since(0)?;
    run.report.require(batch.commit())?;
    Ok(packed)
}

fn stage(
    built: &Built,
    how: PackOptions,
    progress: &Progress,
    store: &BandStore,
    batch: &mut Batch,
) -> Result<Packed, Diagnostic> {
    let Built { sheet, folder, .. } = built;
    folder.miscased().for_each(|path| batch.remove(path));
    let oven = Oven { sheet, store, progress };
    let images = oven.each_target("baking", |target| {
        let path = folder.path_of(target.file);
        check_not_art(built, target, &path)?;
        let old = if how.force { None } else { folder.read_image(target.file, sheet.atlas.indexed) };
        let change =
            target.bake(old.as_deref()).map(|png| Batch::stage(&path, |file| png.write_to(file))).transpose()?;
        Ok((path, change))
    })?;

    let removed = folder.left_over(&sheet.atlas.files);
    let mut packed = Packed { summary: built.summary(), written: Vec::new(), unchanged: Vec::new(), removed };
    let mut record = |path: PathBuf, is_written: bool| {
        if is_written { &mut packed.written } else { &mut packed.unchanged }.push(path)
    };
    for (path, change) in images {
        record(path, change.map(|change| batch.push(change)).is_some());
    }
    // Before the atlas, which is the only record of them.
    packed.removed.iter().for_each(|path| batch.remove(path));
    for (path, text) in built.texts() {
        let is_current = !how.force && folder.holds_text(&path, &text);
        if !is_current {
            batch.write(&path, text.as_bytes())?;
        }
        record(path, !is_current);
    }
    Ok(packed)
}

/// An image among the art that no earlier run wrote is someone's work, whatever it is called.
pub(super) fn check_not_art(built: &Built, target: &Target<'_>, path: &Path) -> Result<(), Diagnostic> {
    let may_be_art = built.folder.is_among_art && !built.folder.lists(target.file) && path.is_file();
    if may_be_art && !built.folder.read(target.file).is_some_and(|old| target.is_held_by(&old)) {
        let message = format!(
            "the output {} would replace an image among the art that bakesheet did not write",
            words::path(path)
        );
        let help = "rename or delete that image, or change `name` or `out`";
        return Err(Diagnostic::error("overwrite", message).in_file(path).with_help(help));
    }
    Ok(())
}
