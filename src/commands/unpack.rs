//! Cuts an atlas back into one PNG for each frame.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Run;
use crate::codec::file::{self, FileKind, damaged};
use crate::codec::png::banded;
use crate::diagnostic::{Code, Diagnostic, Level, Report, Stopped, words};
use crate::fs::{DISK, Files};
use crate::import::{ImportedAtlas, ImportedFrame, ImportedPage};
use crate::limits;
use crate::output::{FolderLock, Transaction};
use crate::raster::Image;
use crate::syntax::name;

/// The longest file name that common file systems take.
const FILE_NAME_BYTES: usize = 255;

/// Returns the files written, in the atlas's order.
pub fn unpack(atlas: &Path, out: &Path, run: &mut Run<'_>) -> Result<Vec<PathBuf>, Stopped> {
    let (imported, out) = (ImportedAtlas::read(&name::tidy(atlas), run.report)?, name::tidy(out));
    let files = name_files(&imported, run.report);
    let mut lock = run.report.require(FolderLock::to_write([out.as_path()]))?;
    for input in imported.pages.iter().map(|sheet| &sheet.image).chain(&imported.other_files) {
        run.guard.protect(input);
    }
    let frames: Vec<(&str, &str)> = files.iter().map(|(file, piece)| (file.as_str(), piece.name.as_str())).collect();
    run.guard.check_unpacked(&out, &frames, run.report);
    let paths: Vec<PathBuf> = files.iter().map(|(file, _)| out.join(file)).collect();

    if run.report.error_count() == 0 {
        let folders: BTreeSet<&Path> = paths.iter().filter_map(|path| path.parent()).collect();
        run.report.require(folders.into_iter().try_for_each(|folder| lock.extend_to(folder)))?;
    }
    let (mut transaction, mut pixels, mut first) = (Transaction::default(), 0, 0);
    run.progress.start("cutting", paths.len());
    for sheet in imported.pages.iter().filter(|sheet| !sheet.pieces.is_empty()) {
        let image = load(sheet, &mut pixels, run.report);
        image.iter().for_each(|image| check_pieces(sheet, image, run.report));
        // After a fault the other images are still read, to name theirs.
        let (Some(image), 0) = (image, run.report.error_count()) else { continue };
        let stage = |(piece, path): (&ImportedFrame, &PathBuf)| {
            run.progress.advance(1);
            let frame = piece.cut_from(&image).map_err(|cause| {
                let message = format!("cannot cut out {}: {cause}", words::quoted(&piece.name));
                Diagnostic::error(Code::Limit, message).at(&piece.span).for_frame(&piece.name)
            })?;
            Transaction::stage(path, |file| file.write_all(&banded::encode_art(&frame)))
        };
        let staged: Vec<_> = sheet.pieces.par_iter().zip(&paths[first..]).map(stage).collect();
        first += staged.len();
        staged.into_iter().filter_map(|change| run.report.take(change)).for_each(|change| transaction.push(change));
    }
    run.report.stop_if_errors_since(0)?;
    run.report.require(transaction.commit())?;
    Ok(paths)
}

/// Each piece's path under the output folder. One whose name cannot be used is reported and left out.
fn name_files<'a>(imported: &'a ImportedAtlas, report: &mut Report) -> Vec<(String, &'a ImportedFrame)> {
    let named = imported.pieces().filter_map(|piece| {
        let file = file_of(&piece.name).map_err(|error| error.at(&piece.span).for_frame(&piece.name));
        Some((report.take(file)?, piece))
    });
    let mut files: Vec<_> = named.collect();
    number_repeats(&mut files, report);
    let owners: FxHashMap<String, &ImportedFrame> =
        files.iter().map(|(file, piece)| (name::folded(file), *piece)).collect();
    for (file, piece) in &files {
        let file = name::folded(file);
        if let Some(other) = file.match_indices('/').find_map(|(end, _)| owners.get(&file[..end])) {
            let (first, second) = (words::quoted(&other.name), words::quoted(&piece.name));
            let message = format!("the frames {first} and {second} need a file and a folder of one name");
            let error = Diagnostic::error(Code::Duplicate, message).at(&piece.span).for_frame(&piece.name);
            report.push(error.with_help("rename one in the atlas; case does not tell files apart on every system"));
        }
    }
    files
}

/// Of frames that would be one file on some system, the first keeps the name. The others get `_2`, `_3` and so on.
fn number_repeats(files: &mut [(String, &ImportedFrame)], report: &mut Report) {
    let mut taken: FxHashSet<String> = files.iter().map(|(file, _)| name::folded(file)).collect();
    // For each name, the frame that keeps it and the last number that was tried.
    let mut firsts: FxHashMap<String, (&ImportedFrame, usize)> = FxHashMap::default();
    for (file, piece) in files {
        let Some((first, number)) = firsts.get_mut(&name::folded(file)) else {
            firsts.insert(name::folded(file), (piece, 1));
            continue;
        };
        let stem = ImportedFrame::stem_of(file).to_owned();
        while !taken.insert(name::folded(file)) {
            *number += 1;
            *file = format!("{stem}_{number}.png");
        }
        let (first, second) = (words::quoted(&first.name), words::quoted(&piece.name));
        let message =
            format!("the frames {first} and {second} would be one file, so the second is {}", words::quoted(file));
        let warning = Diagnostic::warning(Code::Duplicate, message).at(&piece.span);
        report.push(warning.for_frame(&piece.name).with_help("rename that file, or one of the frames in the atlas"));
    }
}

fn file_of(frame: &str) -> Result<String, Diagnostic> {
    name::check_label(frame, "a file")?;
    let slashed = name::nfc(frame.replace('\\', "/"));
    let stem = ImportedFrame::stem_of(slashed.trim_start_matches("./"));
    let file = format!("{stem}.png");
    let has_drive = matches!(stem.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let fault = if has_drive || stem.starts_with('/') || stem.split('/').any(|part| part == "..") {
        "it leads out of the folder"
    } else if stem.split('/').any(|part| matches!(part, "" | ".")) {
        "a part of it is empty or `.`"
    } else if file.split('/').any(name::is_windows_device) {
        "Windows keeps that name for a device"
    } else if file.split('/').any(|part| part.ends_with(['.', ' '])) {
        "Windows drops a dot or a space from the end of a folder's name"
    } else if cfg!(windows) && file.contains([':', '*', '?', '"', '<', '>', '|']) {
        "it holds a character that Windows forbids"
    } else if file.split('/').any(|part| part.len() > FILE_NAME_BYTES) {
        "a part of it is longer than 255 bytes"
    } else {
        return Ok(file);
    };
    Err(name::invalid(frame, "a file", fault).with_help("rename the frame in the atlas"))
}

/// The sheet's image, with straight alpha. `pixels` counts those of all the images so far.
fn load(sheet: &ImportedPage, pixels: &mut u64, report: &mut Report) -> Option<Image> {
    let (path, bytes) = (&sheet.image, report.take(DISK.read_bytes(&sheet.image))?);
    let unreadable = |cause| damaged(path, &bytes, &cause);
    let (size, frames) = report.take(FileKind::Png.measure(&bytes).map_err(unreadable))?;
    *pixels += size.area() * frames as u64;
    if *pixels > limits::PIXELS {
        let limit = words::number(limits::PIXELS);
        let message = format!("with {}, the images are past the limit of {limit} pixels", words::path(path));
        report
            .push(Diagnostic::error(Code::Limit, message).in_file(path).with_help("export the atlas in several parts"));
        return None;
    }
    let (mut image, flaw) = report.take(file::decode_still(&bytes).map_err(unreadable))?;
    report.extend(flaw.map(|flaw| flaw.warning(path)));
    if sheet.is_premultiplied {
        for pixel in image.pixels_mut() {
            *pixel = pixel.unpremultiplied();
        }
    }
    Some(image)
}

fn check_pieces(sheet: &ImportedPage, image: &Image, report: &mut Report) {
    const SAME_EXPORT: &str = "check that the atlas and the image come from the same export";
    let (size, shown) = (image.size(), words::path(&sheet.image));
    if let Some(stated) = sheet.stated_size.filter(|&stated| stated != size) {
        let found = Diagnostic::error(Code::WrongSize, format!("{shown} is {size}, but its atlas says {stated}"));
        report.push(found.with_level(Level::Warning).in_file(&sheet.image).with_help(SAME_EXPORT));
    }
    for piece in &sheet.pieces {
        let (level, fault, help) = if piece.stored.size().area() > 0 && !piece.stored.is_inside(size) {
            (Level::Error, format!("reaches outside {shown}, which is {size}"), Some(SAME_EXPORT))
        } else if piece.size.area() == 0 {
            (Level::Warning, "has no size, so it becomes one clear pixel".to_owned(), None)
        } else if piece.overhangs() {
            (Level::Warning, format!("reaches outside its untrimmed size of {}, and is cut to that", piece.size), None)
        } else if piece.is_rounded {
            (Level::Warning, "is measured in fractions of a pixel, which are rounded".to_owned(), None)
        } else {
            continue;
        };
        let found = Diagnostic::error(Code::WrongSize, format!("the frame {} {fault}", words::quoted(&piece.name)));
        report.push(found.with_level(level).at(&piece.span).for_frame(&piece.name).maybe_help(help));
    }
}
