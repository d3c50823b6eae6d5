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
    for sheet in run.open_sheets(paths) {
        let Ok(built) = run.build(&sheet) else { continue };
        let (summary, source) = (built.summary(), sheet.spec.settings.source);
        all.push(SheetStatus {
            summary,
            source,
            groups: built.sheet.art.status(),
            placeholders: built.sheet.atlas.placeholders,
        });
    }
    run.report.stop_if_broken()?;
    Ok(all)
}
