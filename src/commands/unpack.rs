//! Cuts an atlas back into one PNG for each frame.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Run;
use crate::build::Output;
use crate::diagnostic::{Code, Diagnostic, Stopped, suggest, words};
use crate::fs::Files;
use crate::import::ImportedAtlas;
use crate::import::art_files::{ArtFile, name_files};
use crate::parallel;
use crate::plan::refusal;
use crate::syntax::name;
use crate::write::{FolderLock, Writer};

/// Returns the files written, in the atlas's order.
pub fn unpack(atlas: &Path, out: &Path, variant: Option<&str>, run: &mut Run<'_>) -> Result<Vec<PathBuf>, Stopped> {
    let out = name::tidy(out);
    let mut imported = ImportedAtlas::read(&name::tidy(atlas), &*run.files, run.report)?;
    for input in imported.paths() {
        run.known.add_input(input);
    }
    if let Some(variant) = variant {
        run.report.require(choose_variant(&mut imported, variant, &*run.files))?;
        for page in &imported.pages {
            run.known.add_input(&page.image);
        }
    }
    // After a fault in the images the names are still checked, to report their faults too.
    let pages = imported.load_pages(&*run.files, run.report);
    let files = name_files(&imported, run.report);
    run.report.extend(files.iter().filter_map(lost_borders));
    run.report.extend(companions_left_out(&imported));
    let lock = run.report.require(FolderLock::to_write([out.as_path()]))?;
    let paths: Vec<PathBuf> = files.iter().map(|file| out.join(file.path())).collect();
    let folders: BTreeSet<&Path> =
        paths.iter().flat_map(|path| path.ancestors().skip(1).take_while(|&above| above != out)).collect();
    for folder in folders.iter().filter(|folder| !run.known.is_inside(folder, &out)) {
        let message = format!("{} leads out of {} through a link", words::path(folder), words::path(&out));
        run.report.push(refusal(message, folder, "remove the link, or choose another `--out`"));
    }
    for (path, ArtFile { entry, .. }) in paths.iter().zip(&files).filter(|(path, _)| run.known.is_input(path)) {
        let [name, input] = [words::quoted(&entry.name), words::path(path)];
        let message = format!("the frame {name} would replace {input}, which is part of the atlas");
        run.report.push(refusal(message, path, "choose another `--out`").for_frame(&entry.name));
    }

    let pages = pages?;
    run.report.stop_if_errors_since(0)?;
    run.progress.start("cutting", paths.len());
    let cut = |(file, path): (&ArtFile<'_>, &PathBuf)| {
        run.progress.advance(1);
        Output::art(path.clone(), &file.cut_from(&pages))
    };
    let outputs = parallel::map(files.iter().zip(&paths), cut);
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
    let atlas = &imported.atlas_files[0];
    for page in &mut imported.pages {
        let beside = page.image.with_extension(format!("{variant}.png"));
        page.image = match page.variants.get(variant) {
            Some(listed) => listed.clone(),
            None if page.variants.is_empty() && files.has(&beside) => beside,
            None => {
                let help = if page.variants.is_empty() {
                    format!("it lists no variants, and {} does not exist", words::path(&beside))
                } else {
                    suggest::one_of(variant, page.variants.keys().map(String::as_str))
                };
                let message = format!("{} has no variant {}", words::path(atlas), words::quoted(variant));
                return Err(Diagnostic::error(Code::InvalidValue, message).in_file(atlas).with_help(help));
            }
        };
    }
    Ok(())
}

fn lost_borders(ArtFile { entry, frame, guides, .. }: &ArtFile<'_>) -> Option<Diagnostic> {
    let lost = match guides {
        None if frame.geometry.nine_slice.is_some() => "borders",
        Some(guides) if guides.content != frame.geometry.content => "content",
        _ => return None,
    };
    let message =
        format!("guides cannot mark the {lost} of {}, so its file does not have that", words::quoted(&entry.name));
    let help = "a mark needs at least one pixel between opposite borders; in a spec, `nine_slice` also takes numbers";
    Some(Diagnostic::warning(Code::Differs, message).at(&entry.span).for_frame(&entry.name).with_help(help))
}

fn companions_left_out(imported: &ImportedAtlas) -> Option<Diagnostic> {
    let names: Vec<String> = imported.pages[0].companions.keys().map(|name| words::quoted(name)).collect();
    let message = format!("companion sheets are not unpacked: {}", words::list(&names, 5));
    let warning = Diagnostic::warning(Code::Differs, message).in_file(imported.path());
    (!names.is_empty()).then(|| warning.with_help("`bakesheet init --from` cuts them too"))
}
