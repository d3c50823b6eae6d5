//! Finds the art in a folder that has no spec yet, and a place for its sheets.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::codec::file::{FileKind, damaged, file_kind, is_image};
use crate::diagnostic::{Diagnostic, Report, Stopped, words};
use crate::fs::{DISK, Files};
use crate::output::SheetFolder;
use crate::raster::Size;
use crate::spec::{DEFAULT_NAME, SOURCE_FOLDER};
use crate::syntax::name;

/// Folders of other people's files, and of build products.
const NEVER_ART: [&str; 2] = ["node_modules", "target"];

pub struct ArtScan {
    /// Whether the art is in `source`, and not beside the spec.
    pub is_in_source: bool,
    pub out: String,
    /// Files and folders among the art that are no part of it.
    pub ignored: Vec<String>,
    /// In natural order. Never empty.
    pub images: Vec<Found>,
}

pub struct Found {
    /// Its path under the art folder, less the extension.
    pub stem: String,
    pub size: Size,
    /// Whether it is sure to be one frame, named by its stem.
    pub is_still: bool,
}

impl ArtScan {
    /// `None` if there is no art.
    pub fn of(dir: &Path, report: &mut Report) -> Result<Option<Self>, Stopped> {
        let out = free_folder(dir);
        let mut root = dir.join(SOURCE_FOLDER);
        let (mut ignored, mut files) = (Vec::new(), images_in(&root, &[]));
        let is_in_source = !files.is_empty();
        if !is_in_source {
            root = name::openable(dir).to_owned();
            ignored.push(out.clone());
            ignored.extend(NEVER_ART.into_iter().filter(|folder| dir.join(folder).is_dir()).map(str::to_owned));
            // What an earlier `pack` of the plain folder wrote.
            let here = SheetFolder::open(dir, DEFAULT_NAME);
            let outputs;
            (outputs, files) =
                images_in(&root, &ignored).into_iter().partition::<Vec<_>, _>(|file| here.lists(&words::slashed(file)));
            ignored.extend(outputs.iter().map(|file| words::slashed(file)));
        }
        let measured: Vec<_> = files.par_iter().map(|file| measure(&root, file)).collect();
        let mut images: Vec<Found> = measured.into_iter().filter_map(|found| report.take(found)).collect();
        images.sort_by(|a, b| name::natural_order(&a.stem, &b.stem));
        if images.is_empty() {
            return report.stop_if_errors_since(0).map(|()| None);
        }
        Ok(Some(Self { is_in_source, out, ignored, images }))
    }
}

/// `sheets`, unless that holds images or an atlas that `pack` did not write.
pub fn free_folder(dir: &Path) -> String {
    let is_free = |folder: &String| {
        let path = dir.join(folder);
        let old = SheetFolder::open(&path, DEFAULT_NAME);
        path.symlink_metadata().is_err()
            || path.is_dir()
                && (old.owns(&old.atlas_name) || !old.path_of(&old.atlas_name).exists())
                && images_in(&path, &[]).iter().all(|file| old.lists(&words::slashed(file)))
    };
    (1..)
        .map(|count| if count == 1 { "sheets".to_owned() } else { format!("sheets{count}") })
        .find(is_free)
        .unwrap_or_default()
}

/// Paths under `root`. What cannot be listed is reported when the draft is built.
fn images_in(root: &Path, ignored: &[String]) -> Vec<PathBuf> {
    let walk = WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        !(name.starts_with('.') || entry.depth() == 1 && ignored.iter().any(|ignored| *ignored == name))
    });
    let images = entries.flatten().filter(|entry| !entry.file_type().is_dir() && is_image(entry.path()));
    images.filter_map(|entry| entry.path().strip_prefix(root).ok().map(Path::to_owned)).collect()
}

fn measure(root: &Path, file: &Path) -> Result<Found, Diagnostic> {
    let path = name::tidy(&root.join(file));
    let stem = name::nfc(words::slashed(&file.with_extension("")));
    name::check_frame(&stem).map_err(|error| error.in_file(&path).with_help("rename the file"))?;
    let bytes = DISK.read_bytes(&path)?;
    let kind = file_kind(file).unwrap_or(FileKind::Png);
    let (size, frames) = kind.measure(&bytes).map_err(|cause| damaged(&path, &bytes, &cause))?;
    Ok(Found { stem, size, is_still: kind == FileKind::Png && frames == 1 })
}
