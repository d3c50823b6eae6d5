//! Builds projects and compares the result with what is written. Changes no output.

use std::path::PathBuf;

use super::build::Built;
use super::pack::{check_not_art, holds_text};
use super::{Project, Run, Summary};
use crate::atlas::Atlas;
use crate::bake::{BandStore, Oven};
use crate::diagnostic::{Diagnostic, Report, Stopped};
use crate::limits;
use crate::output::Turn;
use crate::progress::Progress;
use crate::review::diff::{Diff, Snapshot};
use crate::syntax::text;

#[derive(Debug)]
pub struct Checked {
    pub summary: Summary,
    pub stale: Vec<(PathBuf, Staleness)>,
    /// From the written sheet to the built one, if a file is stale and the written sheet can be read.
    pub diff: Option<Diff>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Staleness {
    Missing,
    Differs,
    LeftOver,
}

pub fn check(paths: &[PathBuf], run: &mut Run<'_>) -> Result<Vec<Checked>, Stopped> {
    let projects = Project::open_all(paths, run);
    let _turn = Turn::to_read(projects.iter().map(Project::out));
    let mut checked = Vec::new();
    for project in &projects {
        let Ok(built) = project.build(run) else { continue };
        let Some(stale) = run.report.take(stale_files(&built, run.progress)) else { continue };
        let diff =
            (!stale.is_empty()).then(|| Diff::between(&written_sheet(&built)?, &Snapshot::built(&built.sheet)).ok());
        checked.push(Checked { summary: built.summary(), stale, diff: diff.flatten() });
    }
    run.report.stop_if_broken().map(|()| checked)
}

fn stale_files(built: &Built, progress: &Progress) -> Result<Vec<(PathBuf, Staleness)>, Diagnostic> {
    let Built { sheet, folder, texts } = built;
    let store = BandStore::default();
    let oven = Oven::new(sheet, &store, progress);
    let mut files = oven.each_target("comparing", |target| {
        let path = folder.path_of(target.file);
        check_not_art(built, &oven, target, &path)?;
        Ok::<_, Diagnostic>((path, folder.read(target.file).is_some_and(|old| oven.is_current(target, &old))))
    })?;
    let atlas = (built.atlas_path(), sheet.atlas.to_json());
    files.extend(texts.iter().chain([&atlas]).map(|(path, text)| (path.clone(), holds_text(path, text))));

    let stale = files.into_iter().filter(|(_, is_current)| !is_current).map(|(path, _)| {
        let staleness = if path.exists() { Staleness::Differs } else { Staleness::Missing };
        (path, staleness)
    });
    Ok(stale.chain(folder.left_over(&sheet.atlas.files).into_iter().map(|path| (path, Staleness::LeftOver))).collect())
}

fn written_sheet(built: &Built) -> Option<Snapshot<'_>> {
    let atlas = Atlas::read(&built.atlas_path(), built.folder.old_atlas.as_ref()?, &mut Report::default()).ok()?;
    let read = |file: &str| {
        let path = built.folder.path_of(file);
        text::read_bytes(&path, limits::IMAGE_BYTES).map_err(|error| Diagnostic::io("read", &path, &error))
    };
    Some(Snapshot::stored(atlas, &built.atlas_path(), Box::new(read)))
}
