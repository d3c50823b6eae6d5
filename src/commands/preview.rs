//! Builds a project and saves its preview page, and nothing else.

use std::path::Path;

use super::Run;
use super::save::named_file;
use crate::build::{Output, Summary};
use crate::diagnostic::Stopped;
use crate::preview::{SavedPage, SheetPreview, lints_json};

pub fn preview(path: Option<&Path>, html: &Path, run: &mut Run<'_>) -> Result<Vec<Summary>, Stopped> {
    let sheets = run.open(path)?;
    let built = run.build_all(&sheets);
    run.report.stop_if_errors_since(0)?;
    let mut page = SavedPage::default();
    let mut summaries = Vec::new();
    for (sheet, built) in built {
        page.add(run.report.require(SheetPreview::bake(&sheet.spec, built.sheet.view(), &run.caches.bands))?);
        summaries.push(built.summary());
    }
    let lints: Vec<_> = run.report.iter().cloned().collect();
    run.save(vec![Output::document(named_file(html), page.html(lints_json(&lints, &sheets)))], &[])?;
    Ok(summaries)
}
