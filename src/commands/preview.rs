//! Builds a project and saves its preview page, and nothing else.

use std::path::Path;

use super::Run;
use super::report_files::ReportFiles;
use crate::bake::{BandCache, PageEncoder};
use crate::build::Summary;
use crate::diagnostic::Stopped;
use crate::preview::{SavedPage, SheetPreview, is_preview, lints_json};

pub fn preview(path: Option<&Path>, html: &Path, run: &mut Run<'_>) -> Result<Vec<Summary>, Stopped> {
    let sheets = run.open(path)?;
    let built = run.build_all(&sheets);
    run.report.stop_if_errors_since(0)?;
    let (mut page, mut summaries) = (SavedPage::default(), Vec::new());
    for (sheet, built) in built {
        let encoder = PageEncoder { sheet: &built.sheet, cache: &BandCache::default(), progress: run.progress };
        page.add(run.report.require(SheetPreview::bake(&sheet.spec, &encoder))?);
        summaries.push(built.summary());
        sheet.protect_outputs(&mut run.guard);
    }
    let lints: Vec<_> = run.report.iter().cloned().collect();

    let mut report_files = ReportFiles::named();
    report_files.add(html, page.html(lints_json(&lints, &sheets)).into_bytes(), is_preview);
    report_files.save(run)?;
    Ok(summaries)
}
