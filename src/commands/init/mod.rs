//! Drafts a spec: from a folder of art, from an atlas, or from nothing.

mod art_scan;
mod differences;
mod fold;
mod frame_sets;
mod from_art;
mod from_atlas;
mod from_import;
mod grid;
mod import_entries;
mod numbered;
mod recolors;
mod spec_text;

use std::path::{Path, PathBuf};

use super::Run;
use crate::diagnostic::{Code, Diagnostic, Report, SourceText, Stopped, words};
use crate::fs::Files;
use crate::import::is_flat;
use crate::plan::refusal;
use crate::project::ProjectSheet;
use crate::spec::{FILE_NAME, Overrides, PALETTE_FILE, SOURCE_FOLDER, Spec};
use crate::syntax::{json, name};
use crate::write::{FolderLock, Transaction, create_folder};
use art_scan::ArtScan;
pub use recolors::LearnArguments;

const STARTER_SPEC: &str = include_str!("starter/spec.jsonc");
const STARTER_PALETTE: &str = include_str!("starter/palette.jsonc");

pub struct Draft {
    pub written: Vec<PathBuf>,
    pub from: DraftedFrom,
}

/// The spec's text for an atlas, and a warning for each way in which its sheet will differ.
type TextAndWarnings = (String, Vec<Diagnostic>);

pub enum DraftedFrom {
    Nothing,
    Art {
        images: usize,
        recolors: Vec<LearnArguments>,
    },
    /// Unless it is exact, warnings say what will differ.
    Atlas {
        path: PathBuf,
        is_exact: bool,
    },
}

pub fn init(dir: &Path, from: Option<&Path>, run: &mut Run<'_>) -> Result<Draft, Stopped> {
    let path = dir.join(FILE_NAME);
    let _folder = run.report.require(FolderLock::to_write([dir]))?;
    if from.is_some_and(|atlas| run.files.real_path(atlas) == run.files.real_path(&path)) {
        let message = format!("{} would be both the atlas and the spec", words::path(&path));
        return Err(run.report.stop(refusal(message, &path, "rename the atlas")));
    }
    if !run.options.force && run.files.has(&path) {
        let message = format!("{} already exists", words::path(&path));
        return Err(run.report.stop(refusal(message, &path, "add `--force` to replace it")));
    }
    let mut needs_palette = false;
    let (text, drafted_from) = if let Some(atlas) = from.map(name::tidy) {
        let draft = if is_flat(&atlas, &*run.files) { from_atlas::draft } else { from_import::draft };
        let (text, differences) = draft(&atlas, &path, &*run.files, run.report)?;
        let is_exact = differences.is_empty();
        run.report.extend(differences.into_iter().map(|warning| warning.in_file(&atlas)));
        (text, DraftedFrom::Atlas { path: atlas, is_exact })
    } else if let Some(scan) = ArtScan::of(dir, &*run.files, run.report)? {
        let text = from_art::draft(&scan);
        // Whatever would stop `pack` stops this.
        for spec in read_sheets(&text, &path, &*run.files, run.report)? {
            let sheet = ProjectSheet::new(spec, &*run.files, run.report)?;
            run.known.add_spec_inputs(&sheet);
            run.build_all([&sheet]).pop().ok_or(Stopped)?;
        }
        (text, DraftedFrom::Art { images: scan.images.len(), recolors: recolors::find(&scan.paths, &*run.files) })
    } else {
        let starter = read_draft(STARTER_SPEC, &path, &*run.files, &mut Report::default());
        needs_palette = starter.is_ok_and(|spec| spec.settings.palette.is_none());
        let out = spec_text::quoted(&art_scan::free_folder(dir, &*run.files));
        (STARTER_SPEC.replacen("\"sheets\"", &out, 1), DraftedFrom::Nothing)
    };
    run.report.stop_if_errors_since(0)?;
    let mut files = vec![(path, text.as_str())];
    if needs_palette {
        files.push((dir.join(PALETTE_FILE), STARTER_PALETTE));
    }
    let source = dir.join(SOURCE_FOLDER);
    if matches!(drafted_from, DraftedFrom::Nothing) && !run.files.has(&source) {
        run.report.require(create_folder(&source))?;
    }
    let mut transaction = Transaction::default();
    for (path, text) in &files {
        run.report.require(transaction.write(path, text.as_bytes()))?;
    }
    run.report.require(transaction.commit())?;
    Ok(Draft { written: files.into_iter().map(|(path, _)| path).collect(), from: drafted_from })
}

/// Reads a draft as if it were already at `path`.
fn read_sheets(text: &str, path: &Path, files: &dyn Files, report: &mut Report) -> Result<Vec<Spec>, Stopped> {
    let root = json::parse(&SourceText::new(path, text.to_owned()), report)?;
    Spec::from_json(&root, path, &Overrides::default(), files, report)
}

/// Likewise, for a draft of one sheet.
fn read_draft(text: &str, path: &Path, files: &dyn Files, report: &mut Report) -> Result<Spec, Stopped> {
    read_sheets(text, path, files, report)?.pop().filter(|spec| spec.are_frames_known).ok_or(Stopped)
}

/// Likewise, but even a warning is an error.
fn read_faultless_draft(text: &str, path: &Path, files: &dyn Files) -> Result<Spec, Diagnostic> {
    let mut faults = Report::default();
    let spec = read_draft(text, path, files, &mut faults);
    match faults.into_diagnostics().into_iter().next() {
        Some(fault) => Err(fault),
        None => spec.map_err(|Stopped| Diagnostic::error(Code::Syntax, "the draft is not valid")),
    }
}

fn cannot_describe(atlas: &Path, cause: &Diagnostic) -> Diagnostic {
    let message = format!("no spec can describe {}: {}", words::path(atlas), cause.message());
    Diagnostic::error(Code::InvalidValue, message).in_file(atlas).maybe_help(cause.help())
}
