//! Drafts a spec: from a folder of art, from an atlas, or from nothing.

mod art_scan;
mod fold;
mod frame_sets;
mod from_art;
mod from_atlas;
mod numbered;
mod recolors;
mod spec_text;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Run;
use crate::build::{self, BuildContext, BuiltSheet, Caches};
use crate::diagnostic::{Code, Diagnostic, Level, Report, SourceText, Stopped, words};
use crate::fs::Files;
use crate::lint::LintFlags;
use crate::plan::refusal;
use crate::progress::Progress;
use crate::project::ProjectSheet;
use crate::spec::{FILE_NAME, Overrides, PALETTE_FILE, SOURCE_FOLDER, Spec};
use crate::syntax::json;
use crate::write::{FolderLock, Transaction, create_folder};
use art_scan::ArtScan;
pub use recolors::LearnArguments;

const STARTER_SPEC: &str = include_str!("starter/spec.jsonc");
const STARTER_PALETTE: &str = include_str!("starter/palette.jsonc");

pub struct Draft {
    /// Images come last.
    pub written: Vec<PathBuf>,
    pub new_images: usize,
    pub from: DraftedFrom,
}

/// The atlas to take over.
pub struct OldAtlas {
    pub path: PathBuf,
    /// A folder that has its art already.
    pub source: Option<PathBuf>,
}

type NewFile = (PathBuf, Vec<u8>);

pub enum DraftedFrom {
    Nothing,
    Art {
        images: usize,
        recolors: Vec<LearnArguments>,
    },
    Atlas {
        path: PathBuf,
        /// If the sheet cannot take the place of the atlas, its name. A warning says what differs.
        other_name: Option<String>,
    },
}

pub fn init(dir: &Path, from: Option<OldAtlas>, run: &mut Run<'_>) -> Result<Draft, Stopped> {
    let path = dir.join(FILE_NAME);
    let _folder = run.report.require(FolderLock::to_write([dir]))?;
    if from.as_ref().is_some_and(|atlas| run.files.real_path(&atlas.path) == run.files.real_path(&path)) {
        let message = format!("{} would be both the atlas and the spec", words::path(&path));
        return Err(run.report.stop(refusal(message, &path, "rename the atlas")));
    }
    if !run.options.force && run.files.has(&path) {
        let message = format!("{} already exists", words::path(&path));
        return Err(run.report.stop(refusal(message, &path, "add `--force` to replace it")));
    }
    let source = dir.join(SOURCE_FOLDER);
    let mut files: Vec<NewFile> = Vec::new();
    let mut folders = BTreeSet::new();
    let mut new_images = 0;
    let drafted_from = if let Some(atlas) = from {
        let migration = from_atlas::migrate(&atlas.path, dir, atlas.source.as_deref(), &*run.files, run.report)?;
        folders.extend(migration.art.iter().filter_map(|(path, _)| path.parent().map(Path::to_owned)));
        new_images = migration.art.len();
        files.extend(migration.texts.into_iter().chain(migration.art));
        DraftedFrom::Atlas { path: atlas.path, other_name: migration.other_name }
    } else if let Some(scan) = ArtScan::of(dir, &*run.files, run.report)? {
        let text = from_art::draft(&scan);
        // Whatever would stop `pack` stops this.
        for spec in read_sheets(&text, &path, &*run.files, run.report)? {
            let sheet = ProjectSheet::new(spec, &*run.files, run.report)?;
            run.known.add_spec_inputs(&sheet);
            run.build_all([&sheet]).pop().ok_or(Stopped)?;
        }
        files.push((path, text.into_bytes()));
        DraftedFrom::Art { images: scan.images.len(), recolors: recolors::find(&scan.paths, &*run.files) }
    } else {
        let starter = read_sheets(STARTER_SPEC, &path, &*run.files, &mut Report::default());
        let out = spec_text::quoted(&art_scan::free_folder(dir, &*run.files));
        files.push((path, STARTER_SPEC.replacen("\"sheets\"", &out, 1).into_bytes()));
        if starter.is_ok_and(|sheets| sheets.iter().all(|spec| spec.settings.palette.is_none())) {
            files.push((dir.join(PALETTE_FILE), STARTER_PALETTE.into()));
        }
        folders.insert(source.clone());
        DraftedFrom::Nothing
    };
    for folder in folders.iter().filter(|folder| !run.known.is_inside(folder, &source)) {
        let message = format!("{} leads out of {} through a link", words::path(folder), words::path(&source));
        run.report.push(refusal(message, folder, "remove the link, or use the art that is there with `--source`"));
    }
    run.report.stop_if_errors_since(0)?;
    for folder in folders.iter().filter(|folder| !run.files.has(folder)) {
        run.report.require(create_folder(folder))?;
    }
    let mut transaction = Transaction::default();
    for (path, bytes) in &files {
        run.report.require(transaction.write(path, bytes))?;
    }
    run.report.require(transaction.commit())?;
    Ok(Draft { written: files.into_iter().map(|(path, _)| path).collect(), new_images, from: drafted_from })
}

/// Reads a draft as if it were already at `path`.
fn read_sheets(text: &str, path: &Path, files: &dyn Files, report: &mut Report) -> Result<Vec<Spec>, Stopped> {
    let root = json::parse(&SourceText::new(path, text.to_owned()), report)?;
    Spec::from_json(&root, path, &Overrides::default(), files, report)
}

/// Builds the one sheet of the spec at `path`, or gives its first error.
fn build_draft(path: &Path, files: &dyn Files) -> Result<BuiltSheet, Diagnostic> {
    let mut report = Report::default();
    let spec = Spec::read(path, &Overrides::default(), files, &mut report).ok().and_then(|mut sheets| sheets.pop());
    let sheet = spec.and_then(|spec| ProjectSheet::new(spec, files, &mut report).ok());
    let cx = BuildContext {
        files,
        caches: &Caches::default(),
        progress: &Progress::default(),
        lints: &LintFlags::default(),
        compact: false,
    };
    let (built, of_build) = sheet.and_then(|sheet| build::build_all(&[&sheet], &cx).pop()).unwrap_or_default();
    match report.iter().chain(of_build.iter()).find(|found| found.level() == Level::Error) {
        Some(error) => Err(error.clone()),
        None => built.ok_or_else(|| Diagnostic::error(Code::Syntax, "the draft is not valid")),
    }
}
