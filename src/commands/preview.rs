//! Builds a project and saves its preview page, and nothing else.

use std::path::Path;

use super::Run;
use super::report_files::ReportFiles;
use crate::bake::{BandCache, PageEncoder};
use crate::build::Summary;
use crate::diagnostic::Stopped;
use crate::preview::{Preview, is_preview};

pub fn preview(path: Option<&Path>, html: &Path, run: &mut Run<'_>) -> Result<Summary, Stopped> {
    let sheet = run.open(path)?.sheets.swap_remove(0);
    let built = run.build(&sheet)?;
    run.report.stop_if_errors_since(0)?;
    let lints: Vec<_> = run.report.iter().cloned().collect();
    let encoder = PageEncoder { sheet: &built.sheet, cache: &BandCache::default(), progress: run.progress };
    let page = run.report.require(Preview::bake(&sheet.spec, &encoder, &lints))?.html();

    let mut report_files = ReportFiles::named();
    sheet.protect_outputs(&mut run.guard);
    report_files.add(html, page.into_bytes(), is_preview);
    report_files.save(run)?;
    Ok(built.summary())
}
