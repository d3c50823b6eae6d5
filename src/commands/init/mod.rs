//! Drafts a spec: from a folder of art, from a flat atlas, or from nothing.

mod anims;
mod art_scan;
mod autotiles;
mod differences;
mod fold;
mod from_art;
mod from_atlas;
mod grid;
mod spec_text;

use std::path::{Path, PathBuf};

use super::Run;
use crate::diagnostic::{Report, SourceText, Stopped};
use crate::fs::DISK;
use crate::output::{FolderLock, Transaction};
use crate::project::ProjectSheet;
use crate::spec::{FILE_NAME, Overrides, PALETTE_FILE, Spec};
use crate::syntax::{json, name};
use art_scan::ArtScan;

const STARTER_SPEC: &str = include_str!("starter/spec.jsonc");
const STARTER_PALETTE: &str = include_str!("starter/palette.jsonc");

pub struct Drafted {
    pub written: Vec<PathBuf>,
    pub basis: Basis,
}

/// What a spec was drafted from.
pub enum Basis {
    Nothing,
    Art {
        images: usize,
    },
    /// Unless it is exact, warnings say what will differ.
    Atlas {
        path: PathBuf,
        is_exact: bool,
    },
}

pub fn init(dir: &Path, from: Option<&Path>, run: &mut Run<'_>) -> Result<Drafted, Stopped> {
    let path = dir.join(FILE_NAME);
    let _lock = run.report.require(FolderLock::to_write([dir]))?;
    if let Some(atlas) = from {
        run.guard.protect(atlas);
    }
    run.report.require(run.guard.check_draft(&path))?;
    let mut files = Vec::new();
    let (text, basis) = if let Some(atlas) = from.map(name::tidy) {
        let (text, is_exact) = from_atlas::draft(&atlas, &path, run.report)?;
        (text, Basis::Atlas { path: atlas, is_exact })
    } else if let Some(scan) = ArtScan::of(dir, run.report)? {
        let text = from_art::draft(&scan);
        // Whatever would stop `pack` stops this.
        let sheet = ProjectSheet::new(read_draft(&text, &path, run.report)?, &run.disk, run.report)?;
        sheet.protect_inputs(&mut run.guard);
        run.build(&sheet)?;
        (text, Basis::Art { images: scan.images.len() })
    } else {
        let lacks_palette =
            read_draft(STARTER_SPEC, &path, &mut Report::default()).is_ok_and(|spec| spec.settings.palette.is_none());
        let palette = Some(dir.join(PALETTE_FILE)).filter(|_| lacks_palette);
        files.extend(palette.map(|path| (path, STARTER_PALETTE)));
        (STARTER_SPEC.replacen("\"sheets\"", &spec_text::quoted(&art_scan::free_folder(dir)), 1), Basis::Nothing)
    };
    run.report.stop_if_errors_since(0)?;
    files.insert(0, (path, &text));
    let mut transaction = Transaction::default();
    run.report.require(files.iter().try_for_each(|(path, text)| transaction.write(path, text.as_bytes())))?;
    run.report.require(transaction.commit())?;
    Ok(Drafted { written: files.into_iter().map(|file| file.0).collect(), basis })
}

/// Reads a draft as if it were already at `path`.
fn read_draft(text: &str, path: &Path, report: &mut Report) -> Result<Spec, Stopped> {
    let root = json::parse(&SourceText::new(path, text.to_owned()), report)?;
    let spec = Spec::from_json(&root, path, &Overrides::default(), &DISK, report)?;
    if spec.are_frames_known { Ok(spec) } else { Err(Stopped) }
}
