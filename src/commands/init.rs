//! Drafts a spec: from a folder of art, from an atlas, or from nothing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Run;
use crate::diagnostic::{Code, Diagnostic, Level, Lint, Report, SourceText, Stopped, words};
use crate::draft::art_scan::{self, ArtScan};
use crate::draft::engine::Engine;
use crate::draft::from_art::ArtDraft;
use crate::draft::recolors::{self, LearnArguments};
use crate::draft::{NewFile, STARTER_PALETTE, STARTER_SPEC, from_atlas, spec_text};
use crate::fs::{Files, Overlay};
use crate::plan::refusal;
use crate::project;
use crate::spec::{FILE_NAME, Overrides, PALETTE_FILE, SOURCE_FOLDER, Spec, SpecDocument};
use crate::syntax::name;
use crate::write::{FolderLock, Transaction, create_folder};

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

pub enum DraftedFrom {
    Nothing,
    Art {
        images: usize,
        engine: Option<Engine>,
        /// The images that are left out, since their Aseprite files are packed.
        exports: Vec<PathBuf>,
        recolors: Vec<LearnArguments>,
    },
    Atlas {
        path: PathBuf,
        /// If the sheet cannot take the place of the atlas, its name. A warning says what differs.
        other_name: Option<String>,
    },
}

/// A draft that is not written yet.
pub struct NewProject {
    pub files: Vec<NewFile>,
    folders: BTreeSet<PathBuf>,
    draft: Draft,
}

pub fn init(dir: &Path, from: Option<OldAtlas>, run: &mut Run<'_>) -> Result<Draft, Stopped> {
    let _folder = run.report.require(FolderLock::to_write([dir]))?;
    let NewProject { files, folders, draft } = new_project(dir, from, run)?;
    write_new_files(&files, &folders, &dir.join(SOURCE_FOLDER), run)?;
    Ok(draft)
}

pub fn new_project(dir: &Path, from: Option<OldAtlas>, run: &mut Run<'_>) -> Result<NewProject, Stopped> {
    let path = dir.join(FILE_NAME);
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
        let draft = first_that_builds(&scan, &path, run)?;
        let art = name::path_from(dir, &scan.source);
        for (file, count) in draft.pixels_outside_slices() {
            let file = art.join(file);
            let message = format!(
                "no slice of {} holds {}, so no frame does",
                words::path(&file),
                words::count(count, "visible pixel")
            );
            let warning = Diagnostic::warning(Code::Lint(Lint::UnusedSource), message).in_file(&file);
            run.report.push(warning.with_help("if that is art, add a slice for it"));
        }
        files.push((path, draft.text().into_bytes()));
        DraftedFrom::Art {
            images: scan.images.len(),
            engine: scan.engine.filter(|_| !draft.is_export_refused),
            exports: draft.exports().iter().map(|file| art.join(file)).collect(),
            recolors: recolors::find(&scan.paths, &*run.files),
        }
    } else {
        let starter = read_sheets(STARTER_SPEC, &path, &*run.files, &mut Report::default());
        let engine = Engine::of(dir, &*run.files);
        let mut out = spec_text::quoted(&art_scan::free_folder(dir, engine, &*run.files));
        out.extend(engine.map(|engine| format!(",\n  \"exports\": [\"{}\"]", engine.export)));
        files.push((path, STARTER_SPEC.replacen("\"sheets\"", &out, 1).into_bytes()));
        if starter.is_ok_and(|sheets| sheets.iter().all(|spec| spec.settings.palette.is_none())) {
            files.push((dir.join(PALETTE_FILE), STARTER_PALETTE.into()));
        }
        folders.insert(source.clone());
        DraftedFrom::Nothing
    };
    let written = files.iter().map(|(path, _)| path.clone()).collect();
    Ok(NewProject { files, folders, draft: Draft { written, new_images, from: drafted_from } })
}

/// Gives up the engine's export if it is refused, and the art's habits if they give any other error. Whatever would
/// stop `pack` after that stops this.
fn first_that_builds<'s>(scan: &'s ArtScan, path: &Path, run: &mut Run<'_>) -> Result<ArtDraft<'s>, Stopped> {
    let mut draft = ArtDraft::new(scan, false);
    let mut plain = Some(ArtDraft::new(scan, true));
    let mut given_up = Vec::new();
    loop {
        let text = draft.text();
        let mut report = Report::default();
        let mut trial = run.trial(&mut report);
        let files = Overlay::new(&*run.files, [(path.to_owned(), text.as_bytes())]);
        if let Ok(sheets) = project::open(Some(path), &Overrides::default(), &files, trial.report) {
            trial.build_all(&sheets);
        }
        let error = report.iter().find(|found| found.level() == Level::Error);
        let warning = |code, what: &str, error: &Diagnostic| {
            Diagnostic::warning(code, format!("the draft {what}: {}", error.message())).maybe_help(error.help())
        };
        match error {
            Some(error) if error.code() == Code::Export.name() && !draft.is_export_refused => {
                given_up.push(warning(Code::Export, "has no export", error));
                draft.is_export_refused = true;
            }
            Some(error) if let Some(plain) = plain.take().filter(|plain| plain.text() != text) => {
                given_up = vec![warning(Code::InvalidValue, "packs every image whole", error)];
                draft = plain;
            }
            _ => {
                given_up.retain(|_| error.is_none());
                run.report.extend(given_up.into_iter().chain(report.into_diagnostics()));
                return run.report.stop_if_errors_since(0).map(|()| draft);
            }
        }
    }
}

/// `folders` are those under `source` that the files need.
fn write_new_files(
    files: &[NewFile],
    folders: &BTreeSet<PathBuf>,
    source: &Path,
    run: &mut Run<'_>,
) -> Result<(), Stopped> {
    for folder in folders.iter().filter(|folder| !run.known.is_inside(folder, source)) {
        let message = format!("{} leads out of {} through a link", words::path(folder), words::path(source));
        run.report.push(refusal(message, folder, "remove the link, or use the art that is there with `--source`"));
    }
    run.report.stop_if_errors_since(0)?;
    for folder in folders.iter().filter(|folder| !run.files.has(folder)) {
        run.report.require(create_folder(folder))?;
    }
    let mut transaction = Transaction::default();
    for (path, bytes) in files {
        run.report.require(transaction.write(path, bytes))?;
    }
    run.report.require(transaction.commit())
}

/// Reads a draft as if it were already at `path`.
fn read_sheets(text: &str, path: &Path, files: &dyn Files, report: &mut Report) -> Result<Vec<Spec>, Stopped> {
    SpecDocument::parse(&SourceText::new(path, text.to_owned()), report)?.resolve(&Overrides::default(), files, report)
}
