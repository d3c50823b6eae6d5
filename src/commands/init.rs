//! Drafts a spec: from a folder of art, from an atlas, or from nothing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Run;
use crate::diagnostic::{Report, SourceText, Stopped, words};
use crate::draft::art_scan::{self, ArtScan};
use crate::draft::recolors::{self, LearnArguments};
use crate::draft::{NewFile, STARTER_PALETTE, STARTER_SPEC, from_art, from_atlas, spec_text};
use crate::fs::Files;
use crate::plan::refusal;
use crate::project::ProjectSheet;
use crate::spec::{FILE_NAME, Overrides, PALETTE_FILE, SOURCE_FOLDER, Spec, SpecDocument};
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
    write_new_files(&files, &folders, &source, run)?;
    Ok(Draft { written: files.into_iter().map(|(path, _)| path).collect(), new_images, from: drafted_from })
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
