//! Cuts an atlas back into one PNG for each frame.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Run;
use crate::build::Output;
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, suggest, words};
use crate::fs::Files;
use crate::import::art_files::{guides_of, name_files};
use crate::import::{ImportedAtlas, ImportedFrame, companions_left_out};
use crate::parallel;
use crate::plan::refusal;
use crate::syntax::name;
use crate::write::{FolderLock, Writer};

/// Returns the files written, in the atlas's order.
pub fn unpack(atlas: &Path, out: &Path, variant: Option<&str>, run: &mut Run<'_>) -> Result<Vec<PathBuf>, Stopped> {
    let (mut imported, out) = (ImportedAtlas::read(&name::tidy(atlas), &*run.files, run.report)?, name::tidy(out));
    if let Some(variant) = variant {
        run.report.require(choose_variant(&mut imported, variant, &*run.files))?;
    }
    let files = name_files(&imported, run.report);
    for frame in imported.frames() {
        warn_of_lost_borders(frame, run.report);
    }
    run.report.extend(companions_left_out(imported.companions.iter(), &name::tidy(atlas)));
    let lock = run.report.require(FolderLock::to_write([out.as_path()]))?;
    for input in imported.pages.iter().map(|page| &page.image).chain(&imported.other_files) {
        run.known.add_input(input);
    }
    let paths: Vec<PathBuf> = files.iter().map(|(file, _)| out.join(file)).collect();
    let folders: BTreeSet<&Path> =
        paths.iter().flat_map(|path| path.ancestors().skip(1).take_while(|&above| above != out)).collect();
    for folder in folders.iter().filter(|folder| !run.known.is_inside(folder, &out)) {
        let message = format!("{} leads out of {} through a link", words::path(folder), words::path(&out));
        run.report.push(refusal(message, folder, "remove the link, or choose another `--out`"));
    }
    for (path, (_, frame)) in paths.iter().zip(&files).filter(|(path, _)| run.known.is_input(path)) {
        let (name, input) = (words::quoted(&frame.name), words::path(path));
        let message = format!("the frame {name} would replace {input}, which is part of the atlas");
        run.report.push(refusal(message, path, "choose another `--out`").for_frame(&frame.name));
    }

    let (mut outputs, mut pixels, mut done) = (Vec::new(), 0, 0);
    run.progress.start("cutting", paths.len());
    for page in imported.pages.iter().filter(|page| !page.frames.is_empty()) {
        let loaded = page.load(&mut pixels, &*run.files, run.report);
        let Some(image) = run.report.take(loaded) else { continue };
        page.check_frames(&image, run.report);
        // After a fault the other images are still read, to report their faults too.
        if run.report.error_count() > 0 {
            continue;
        }
        let cut = |(frame, path): (&ImportedFrame, &PathBuf)| {
            run.progress.advance(1);
            let mut art = frame.cut_from(&image).map_err(|cause| {
                let message = format!("cannot cut out {}: {cause}", words::quoted(&frame.name));
                Diagnostic::error(Code::Limit, message).at(&frame.span).for_frame(&frame.name)
            })?;
            if let Some(guides) = guides_of(&frame.geometry, frame.size) {
                art = guides.draw_around(&art);
            }
            Ok(Output::art(path.clone(), &art))
        };
        for output in parallel::map(page.frames.iter().zip(&paths[done..]), cut) {
            outputs.extend(run.report.take(output));
        }
        done += page.frames.len();
    }
    run.report.stop_if_errors_since(0)?;
    let mut plan = run.known.plan_saved(outputs, &[], run.report)?;
    plan.folders.extend(folders.into_iter().map(Path::to_owned));
    if !run.options.force {
        run.report.require(plan.refuse_without_force("unpacking", "choose another `--out`"))?;
    }
    let writer = Writer { lock: &lock, rewrites_all: false, cache: &run.caches.bands, progress: run.progress };
    run.report.require(writer.stage(vec![plan]).and_then(|staged| staged.commit()))?;
    Ok(paths)
}

/// Makes a variant's images the pages' own. An atlas that lists no variants may still have `<image>.<variant>.png`.
fn choose_variant(imported: &mut ImportedAtlas, variant: &str, files: &dyn Files) -> Result<(), Diagnostic> {
    name::check_file_name_part(variant, "a variant")?;
    for page in imported.pages.iter_mut().filter(|page| !page.frames.is_empty()) {
        let beside = page.image.with_extension(format!("{variant}.png"));
        let image = match page.variants.get(variant) {
            Some(listed) => listed.clone(),
            None if page.variants.is_empty() && files.has(&beside) => beside,
            None => {
                let help = if page.variants.is_empty() {
                    format!("it lists no variants, and {} does not exist", words::path(&beside))
                } else {
                    suggest::one_of(variant, page.variants.keys().map(String::as_str))
                };
                let atlas = &imported.other_files[0];
                let message = format!("{} has no variant {}", words::path(atlas), words::quoted(variant));
                return Err(Diagnostic::error(Code::InvalidValue, message).in_file(atlas).with_help(help));
            }
        };
        imported.other_files.push(std::mem::replace(&mut page.image, image));
    }
    Ok(())
}

fn warn_of_lost_borders(frame: &ImportedFrame, report: &mut Report) {
    let lost = match guides_of(&frame.geometry, frame.size) {
        None if frame.geometry.nine_slice.is_some() => "borders",
        Some(guides) if guides.content != frame.geometry.content => "content",
        _ => return,
    };
    let message =
        format!("guides cannot mark the {lost} of {}, so its file does not have that", words::quoted(&frame.name));
    let help = "a mark needs at least one pixel between opposite borders; in a spec, `nine_slice` also takes numbers";
    report.push(Diagnostic::warning(Code::Differs, message).at(&frame.span).for_frame(&frame.name).with_help(help));
}
