//! Cuts an atlas back into one PNG for each frame.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Run;
use crate::codec::file::{self, FileKind, damaged};
use crate::codec::png::banded;
use crate::diagnostic::{Code, Diagnostic, Level, Report, Stopped, words};
use crate::fs::Files;
use crate::import::{ImportedAtlas, ImportedFrame, ImportedPage};
use crate::output::{FolderLock, Transaction};
use crate::raster::Image;
use crate::syntax::name;

/// The longest file name that common file systems take.
const FILE_NAME_BYTES: usize = 255;

/// Returns the files written, in the atlas's order.
pub fn unpack(atlas: &Path, out: &Path, run: &mut Run<'_>) -> Result<Vec<PathBuf>, Stopped> {
    let (imported, out) = (ImportedAtlas::read(&name::tidy(atlas), &run.disk, run.report)?, name::tidy(out));
    let files = name_files(&imported, run.report);
    let mut folders = run.report.require(FolderLock::to_write([out.as_path()]))?;
    for input in imported.pages.iter().map(|page| &page.image).chain(&imported.other_files) {
        run.guard.protect(input);
    }
    let names: Vec<(&str, &str)> = files.iter().map(|(file, frame)| (file.as_str(), frame.name.as_str())).collect();
    run.guard.check_unpacked(&out, &names, run.report);
    let paths: Vec<PathBuf> = files.iter().map(|(file, _)| out.join(file)).collect();

    if run.report.error_count() == 0 {
        for folder in paths.iter().filter_map(|path| path.parent()).collect::<BTreeSet<_>>() {
            run.report.require(folders.extend_to(folder))?;
        }
    }
    let (mut transaction, mut pixels, mut done) = (Transaction::default(), 0, 0);
    run.progress.start("cutting", paths.len());
    for page in imported.pages.iter().filter(|page| !page.frames.is_empty()) {
        let loaded = load(page, &mut pixels, &run.disk, run.report);
        let Some(image) = run.report.take(loaded) else { continue };
        check_frames(page, &image, run.report);
        // After a fault the other images are still read, to report their faults too.
        if run.report.error_count() > 0 {
            continue;
        }
        let stage = |(frame, path): (&ImportedFrame, &PathBuf)| {
            run.progress.advance(1);
            let art = frame.cut_from(&image).map_err(|cause| {
                let message = format!("cannot cut out {}: {cause}", words::quoted(&frame.name));
                Diagnostic::error(Code::Limit, message).at(&frame.span).for_frame(&frame.name)
            })?;
            Transaction::stage(path, |file| file.write_all(&banded::encode_art(&art)))
        };
        for staged in page.frames.par_iter().zip(&paths[done..]).map(stage).collect::<Vec<_>>() {
            run.report.take(staged.map(|change| transaction.push(change)));
        }
        done += page.frames.len();
    }
    run.report.stop_if_errors_since(0)?;
    run.report.require(transaction.commit())?;
    Ok(paths)
}

/// Each frame's path under the output folder. A frame whose name cannot be used is reported and left out.
fn name_files<'a>(imported: &'a ImportedAtlas, report: &mut Report) -> Vec<(String, &'a ImportedFrame)> {
    let mut files = Vec::new();
    for frame in imported.frames() {
        match file_of(&frame.name) {
            Ok(file) => files.push((file, frame)),
            Err(error) => report.push(error.at(&frame.span).for_frame(&frame.name)),
        }
    }
    number_repeats(&mut files, report);
    let owners: FxHashMap<String, &ImportedFrame> =
        files.iter().map(|(file, frame)| (name::folded(file), *frame)).collect();
    for (file, frame) in &files {
        let file = name::folded(file);
        if let Some(other) = file.match_indices('/').find_map(|(end, _)| owners.get(&file[..end])) {
            let (first, second) = (words::quoted(&other.name), words::quoted(&frame.name));
            let message = format!("the frames {first} and {second} need a file and a folder of one name");
            let error = Diagnostic::error(Code::Duplicate, message).at(&frame.span).for_frame(&frame.name);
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
    for (file, frame) in files {
        let Some((first, number)) = firsts.get_mut(&name::folded(file)) else {
            firsts.insert(name::folded(file), (frame, 1));
            continue;
        };
        let stem = ImportedFrame::stem_of(file).to_owned();
        while !taken.insert(name::folded(file)) {
            *number += 1;
            *file = format!("{stem}_{number}.png");
        }
        let (first, second) = (words::quoted(&first.name), words::quoted(&frame.name));
        let message =
            format!("the frames {first} and {second} would be one file, so the second is {}", words::quoted(file));
        let warning = Diagnostic::warning(Code::Duplicate, message).at(&frame.span);
        report.push(warning.for_frame(&frame.name).with_help("rename that file, or one of the frames in the atlas"));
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

/// The page's image, with straight alpha. `pixels` counts the pixels of all the images so far.
fn load(page: &ImportedPage, pixels: &mut u64, files: &dyn Files, report: &mut Report) -> Result<Image, Diagnostic> {
    let (path, bytes) = (&page.image, files.read_bytes(&page.image)?);
    let unreadable = |cause| damaged(path, &bytes, &cause);
    let (size, frames) = FileKind::Png.measure(&bytes).map_err(unreadable)?;
    *pixels += size.area() * frames as u64;
    Diagnostic::check_pixels(*pixels, || format!("with {}, the images are", words::path(path)))
        .map_err(|error| error.in_file(path).with_help("export the atlas in several parts"))?;
    let (mut image, flaw) = file::decode_still(&bytes).map_err(unreadable)?;
    report.extend(flaw.map(|flaw| flaw.warning(path)));
    if page.is_premultiplied {
        for pixel in image.pixels_mut() {
            *pixel = pixel.unpremultiplied();
        }
    }
    Ok(image)
}

fn check_frames(page: &ImportedPage, image: &Image, report: &mut Report) {
    const SAME_EXPORT: &str = "check that the atlas and the image come from the same export";
    let (size, shown) = (image.size(), words::path(&page.image));
    if let Some(stated) = page.stated_size.filter(|&stated| stated != size) {
        let found = Diagnostic::warning(Code::WrongSize, format!("{shown} is {size}, but its atlas says {stated}"));
        report.push(found.in_file(&page.image).with_help(SAME_EXPORT));
    }
    for frame in &page.frames {
        let (level, fault, help) = if frame.stored.size().area() > 0 && !frame.stored.is_inside(size) {
            (Level::Error, format!("reaches outside {shown}, which is {size}"), Some(SAME_EXPORT))
        } else if frame.size.area() == 0 {
            (Level::Warning, "has no size, so it becomes one clear pixel".to_owned(), None)
        } else if frame.overhangs() {
            (Level::Warning, format!("reaches outside its untrimmed size of {}, and is cut to that", frame.size), None)
        } else if frame.is_rounded {
            (Level::Warning, "is measured in fractions of a pixel, which are rounded".to_owned(), None)
        } else {
            continue;
        };
        let found = Diagnostic::error(Code::WrongSize, format!("the frame {} {fault}", words::quoted(&frame.name)));
        report.push(found.with_level(level).at(&frame.span).for_frame(&frame.name).maybe_help(help));
    }
}
