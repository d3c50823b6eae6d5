//! What is drawn, and what is still wanted.

use std::path::PathBuf;

use super::Run;
use crate::build::Summary;
use crate::diagnostic::Stopped;
use crate::frames::GroupStatus;

#[derive(Debug)]
pub struct SheetStatus {
    pub summary: Summary,
    /// The folder that the wanted files belong in.
    pub source: PathBuf,
    pub groups: Vec<GroupStatus>,
    /// In declaration order.
    pub placeholders: Vec<String>,
}

pub fn status(paths: &[PathBuf], run: &mut Run<'_>) -> Result<Vec<SheetStatus>, Stopped> {
    let mut all = Vec::new();
    let sheets = run.open_sheets(paths);
    for (sheet, built) in run.build_all(&sheets) {
        all.push(SheetStatus {
            summary: built.summary(),
            source: sheet.spec.settings.source.clone(),
            groups: built.sheet.art.status(),
            placeholders: built.sheet.atlas.placeholders,
        });
    }
    run.report.stop_if_broken()?;
    Ok(all)
}
