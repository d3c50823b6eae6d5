//! What is drawn, and what is still wanted.

use std::path::PathBuf;

use super::Run;
use crate::build::Summary;
use crate::diagnostic::Stopped;
use crate::frames::GroupStatus;

#[derive(Debug)]
pub struct Status {
    pub summary: Summary,
    /// The folder that the wanted files belong in.
    pub source: PathBuf,
    pub tasks: Vec<GroupStatus>,
    /// In declaration order.
    pub placeholders: Vec<String>,
}

pub fn status(paths: &[PathBuf], run: &mut Run<'_>) -> Result<Vec<Status>, Stopped> {
    let projects = run.open_sheets(paths);
    let all = projects.iter().filter_map(|project| {
        let built = run.build(project).ok()?;
        let (summary, source) = (built.summary(), project.spec.settings.source.clone());
        Some(Status { summary, source, tasks: built.sheet.art.status(), placeholders: built.sheet.atlas.placeholders })
    });
    let all = all.collect();
    run.report.stop_if_broken().map(|()| all)
}
