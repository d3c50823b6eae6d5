//! An image as lines for `git diff`: one for each frame, with its name and a hash of its pixels.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{FileFrames, record_of, setup_around, sheets_in};
use crate::atlas::Atlas;
use crate::codec::decoded::DecodedImage;
use crate::codec::file::{FileKind, file_kind};
use crate::diagnostic::{Diagnostic, words};
use crate::fingerprint::{Fingerprint, examine};
use crate::fs::{DISK, Disk, Files};
use crate::git::{CommitFiles, Setup};
use crate::project::ProjectSheet;
use crate::raster::Image;
use crate::syntax::name;

/// `file` is in the work tree, or is git's copy of some version, under the same name.
///
/// It never fails, since that would stop `git log`. Lines start with a space, so that git takes none for a heading.
pub fn describe(file: &Path) -> String {
    let bytes = DISK.read_bytes(file).unwrap_or_default();
    let decoded = match file_kind(file).unwrap_or(FileKind::Png).decode_visible(&bytes) {
        Ok(decoded) => decoded,
        Err(cause) => {
            return format!(" {}  cannot be read: {}\n", hash_of(&bytes), words::printable(&cause.to_string()));
        }
    };
    let mut lines = match &decoded.frames[..] {
        [image] => named_frames(file, &bytes, image).unwrap_or_default(),
        _ => Vec::new(),
    };
    lines.sort_by(|a, b| name::natural_order(a, b));
    if lines.is_empty() {
        lines = own_frames(&name::stem_of_file(file), &decoded);
    }
    // So that git shows a change of which no other line tells: a frame that moved, or a hidden layer.
    lines.push(format!("(the whole file)  {}", hash_of(&bytes)));
    lines.iter().map(|line| format!(" {}\n", words::printable(line))).collect()
}

fn hash_of(bytes: &[u8]) -> String {
    format!("{} bytes  {:016x}", bytes.len(), xxhash_rust::xxh3::xxh3_64(bytes))
}

fn line(name: &str, image: &Image) -> String {
    format!("{name}  {}  {}", image.size(), Fingerprint::of_image(image))
}

/// By the names that `pack` gives them if the spec names none.
fn own_frames(stem: &str, DecodedImage { frames, metadata }: &DecodedImage) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, image) in frames.iter().enumerate() {
        let name = if frames.len() == 1 { stem.to_owned() } else { format!("{stem}_{index}") };
        let time = metadata.durations.get(index).map(|time| format!("  {time} ms"));
        lines.push(line(&name, image) + &time.unwrap_or_default());
    }
    for tag in &metadata.tags {
        lines.push(format!("tag {}  {:?}{}", tag.name, tag.steps, if tag.looping { "" } else { "  once" }));
    }
    for slice in &metadata.slices {
        for (frame, _, shape) in &slice.keys {
            let pivot = shape.pivot.map(|pivot| format!("  pivot {pivot:?}")).unwrap_or_default();
            let borders = shape.borders.map(|borders| format!("  borders {borders:?}")).unwrap_or_default();
            let [x, y] = shape.corner;
            lines.push(format!("slice {} from frame {frame}  {} at {x},{y}{pivot}{borders}", slice.name, shape.size));
        }
    }
    lines
}

/// For a page or a sliced image, by the atlas or the spec of its own time. Today's could give wrong names.
fn named_frames(file: &Path, bytes: &[u8], image: &Image) -> Result<Vec<String>, Diagnostic> {
    let setup = setup_around(Path::new("."))?;
    let own_name = name::of_file(file);
    let is_page =
        |sheet: &ProjectSheet| record_of(sheet, &DISK).listed().any(|file| Path::new(file).ends_with(&own_name));
    // Most images are neither, and the search is slow.
    let may_have_frames = |sheet: &ProjectSheet| sheet.spec.slices_any() || is_page(sheet);
    if !examine(bytes).vouches_for_itself() && !sheets_in(&setup, &DISK).iter().any(may_have_frames) {
        return Ok(Vec::new());
    }
    let Some((files, path)) = find(&setup, file, bytes)? else { return Ok(Vec::new()) };
    let mut sheets = sheets_in(&setup, &*files);
    let real = files.real_path(&path);
    for sheet in &sheets {
        let atlas_path = sheet.atlas_path();
        let is_the_file = |file: &str| files.real_path(&atlas_path.with_file_name(file)) == real;
        let Some(atlas) = Atlas::read_sides(&atlas_path, &*files).pop() else { continue };
        let Some(page) = atlas.pages.iter().position(|page| page.files().any(is_the_file)) else { continue };
        let on_page = atlas.frames.iter().filter(|(_, frame)| frame.page == page && frame.rect.is_inside(image.size()));
        return Ok(on_page.map(|(name, frame)| line(name, &frame.cut_from(image))).collect());
    }
    sheets.retain(|sheet| sheet.spec.slices_any());
    let pieces = FileFrames::of(&path, &sheets, files).pieces;
    Ok(pieces.iter().map(|piece| line(&piece.name, &piece.cut_from(image))).collect())
}

type FileAmongOthers = (Arc<dyn Files>, PathBuf);

/// The work tree or the commit that has this version of a file, and its path there.
fn find(setup: &Setup, file: &Path, bytes: &[u8]) -> Result<Option<FileAmongOthers>, Diagnostic> {
    let repository = &setup.repository;
    if file.is_relative() && repository.contains(file) {
        return Ok(Some((Arc::new(Disk::for_one_run()), file.to_owned())));
    }
    let own_name = name::of_file(file);
    let namesakes = repository.files_called(&own_name)?;
    let mut blobs = vec![repository.ask_line(&["hash-object", "--stdin", "--no-filters"], bytes)?];
    for path in namesakes.iter().take(1) {
        blobs.push(repository.ask_line(&["hash-object", "--stdin", "--path", path], bytes)?);
    }
    if let Some((commit, path)) = repository.commit_with(&own_name, &blobs)? {
        return Ok(Some((Arc::new(CommitFiles::of(repository.clone(), &commit)?), path)));
    }
    // It is not committed yet.
    let mut paths = namesakes.into_iter().map(PathBuf::from);
    let same = paths.find(|path| DISK.read_bytes(path).is_ok_and(|found| found == bytes));
    Ok(same.map(|path| (Arc::new(Disk::for_one_run()) as _, path)))
}
