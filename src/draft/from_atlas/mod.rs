//! Takes over a game's atlas. Each draft is built in memory, and the [proof](crate::proof) says whether it will do.

mod art;
mod draft;
mod entries;
mod export;
mod layout;
mod teams;

use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{NewFile, build_draft};
use crate::atlas::AtlasPage;
use crate::build::BuiltSheet;
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::fs::{Files, Overlay};
use crate::import::AtlasFormat;
use crate::limits::IMAGE_SIDE;
use crate::proof::{self, OldSheet};
use crate::spec::{FILE_NAME, SOURCE_FOLDER};
use crate::syntax::name;
use art::DraftArt;
use draft::AtlasDraft;
use layout::OldLayout;
use teams::Teams;

/// A warning names this many frames or files.
const MOST_SHOWN: usize = 5;

/// What every draft for one atlas starts from.
pub struct Facts<'a> {
    pub old: &'a OldSheet,
    pub art: DraftArt,
    pub teams: Teams,
    pub layout: OldLayout,
    /// From the spec's folder, as is `out`.
    pub source: Option<String>,
    pub out: String,
    /// The spec's folder.
    pub dir: &'a Path,
    pub files: &'a dyn Files,
}

pub struct Migration {
    /// The spec, and a palette if it needs one.
    pub texts: Vec<NewFile>,
    /// The art that is not there yet.
    pub art: Vec<NewFile>,
    /// If the proof fails: the name of the sheet that goes beside the old files.
    pub other_name: Option<String>,
}

/// `source` is a folder that has the art already.
pub fn migrate(
    path: &Path,
    dir: &Path,
    source: Option<&Path>,
    files: &dyn Files,
    report: &mut Report,
) -> Result<Migration, Stopped> {
    let old = OldSheet::open(path, files, report)?;
    let art = match source {
        Some(source) => DraftArt::find(&old, source, files, report)?,
        None => DraftArt::unpack(&old, &dir.join(SOURCE_FOLDER), files, report)?,
    };
    let source = source.map(|source| report.require(relative_path(dir, source, files))).transpose()?;
    let out = report.require(relative_path(dir, path.parent().unwrap_or(path), files))?;
    let teams = Teams::learn(&old, files);
    let facts = Facts { old: &old, art, teams, layout: OldLayout::of(&old, files), source, out, dir, files };

    let tried = Trial::best(AtlasDraft::taking_over(&facts));
    let Trial { mut draft, built, differences } =
        report.require(tried.map_err(|cause| cannot_describe(path, &cause)))?;
    let mut other_name = None;
    if differences.is_empty() {
        report.extend(moves(&old, &built).into_iter().map(|warning| warning.in_file(path)));
    } else {
        draft.leave_old_files();
        report.require(build(&draft).map_err(|cause| cannot_describe(path, &cause)))?;
        report.push(left_alone(path, &differences, &draft.name));
        other_name = Some(draft.name.clone());
    }
    let texts = texts_of(&draft);
    Ok(Migration { texts, art: facts.art.new_files, other_name })
}

/// A draft, its sheet, and what the proof finds.
struct Trial<'a> {
    draft: AtlasDraft<'a>,
    built: BuiltSheet,
    differences: Vec<String>,
}

impl<'a> Trial<'a> {
    /// Starts from the plainest draft, and takes each change that brings it closer to the old sheet.
    fn best(plainest: AtlasDraft<'a>) -> Result<Self, Diagnostic> {
        let changes: [fn(&mut AtlasDraft<'a>) -> bool; 4] = [
            AtlasDraft::use_learned_palette,
            AtlasDraft::keep_places,
            AtlasDraft::keep_page_size,
            AtlasDraft::list_every_frame,
        ];
        let mut best = Self::of(plainest.clone());
        for change in changes {
            let mut draft = best.as_ref().map_or(&plainest, |trial| &trial.draft).clone();
            if best.as_ref().is_ok_and(|trial| trial.distance() == (0, 0)) || !change(&mut draft) {
                continue;
            }
            if let Ok(trial) = Self::of(draft)
                && best.as_ref().ok().is_none_or(|best| trial.distance() < best.distance())
            {
                best = Ok(trial);
            }
        }
        best
    }

    fn of(mut draft: AtlasDraft<'a>) -> Result<Self, Diagnostic> {
        let Facts { old, files, .. } = *draft.facts;
        draft.keys.clear();
        let mut built = build(&draft)?;
        while old.imported.pages.len() == 1 && built.sheet.atlas.pages.len() > 1 && draft.max_size < IMAGE_SIDE {
            draft.max_size *= 2;
            built = build(&draft)?;
        }
        if let Some(new) = proof::read_new(old.imported.path(), &built, files) {
            draft.keys = export::missing_keys(draft.facts, &new);
        }
        if !draft.keys.is_empty() {
            // The format may have no way to write one of them. The proof then names it.
            match build(&draft) {
                Ok(with_keys) => built = with_keys,
                Err(_) => draft.keys.clear(),
            }
        }
        let mut differences = proof::differences(old, &built, files);
        differences.extend(other_files_in_the_way(old, &built, files));
        Ok(Self { draft, built, differences })
    }

    /// A game with a flat atlas may also pick frames by their cell, so there the places count too.
    fn distance(&self) -> (usize, usize) {
        (self.differences.len(), moved_frames(self.draft.facts.old, &self.built).len())
    }
}

fn texts_of(draft: &AtlasDraft<'_>) -> Vec<NewFile> {
    let Facts { dir, teams, .. } = draft.facts;
    let mut texts = vec![(dir.join(FILE_NAME), draft.text().into_bytes())];
    if let Some(file) = &draft.palette {
        texts.push((dir.join(file), teams.palette_text().into_bytes()));
    }
    texts
}

fn build(draft: &AtlasDraft<'_>) -> Result<BuiltSheet, Diagnostic> {
    let Facts { art, files, dir, .. } = draft.facts;
    let texts = texts_of(draft);
    let added = texts.iter().chain(&art.new_files).map(|(path, bytes)| (path.clone(), bytes.as_slice()));
    build_draft(&dir.join(FILE_NAME), &Overlay::new(*files, added))
}

/// A team's export, such as `hero.red.json`, may exist too. It needs a proof of its own.
fn other_files_in_the_way(old: &OldSheet, new: &BuiltSheet, files: &dyn Files) -> Vec<String> {
    let mut proved: FxHashSet<PathBuf> = old.imported.paths().cloned().collect();
    proved.extend(old.further_images.iter().flat_map(|images| images.paths.clone()));
    proved.extend(old.imported.atlas.files.iter().map(|file| old.imported.path().with_file_name(file)));
    let mut found = Vec::new();
    for file in &new.sheet.atlas.files {
        let path = old.imported.path().with_file_name(file);
        let is_right = |text: &str| files.read_text(&path).is_ok_and(|old| old.text == text);
        let is_safe = || {
            let export = new.exports.iter().find(|export| export.name == *file);
            export.is_some_and(|export| is_right(&export.text) || proof::replaceable_files(&path, new, files).is_ok())
        };
        if !proved.contains(&path) && files.has(&path) && !is_safe() {
            found.push(format!("{} would be replaced", words::path(&path)));
        }
    }
    found
}

fn moved_frames(old: &OldSheet, new: &BuiltSheet) -> Vec<String> {
    let frames = old.imported.atlas.frames.iter().filter(|_| old.imported.format == AtlasFormat::Flat);
    let moved =
        frames.filter(|&(name, old)| new.sheet.atlas.frames.get(name).is_some_and(|new| !new.has_place_of(old)));
    moved.map(|(name, _)| words::quoted(name)).collect()
}

/// Warnings of the changes that the proof allows, but that a user may not expect.
fn moves(old: &OldSheet, new: &BuiltSheet) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut warn = |message: String, help: &str| found.push(Diagnostic::warning(Code::Moved, message).with_help(help));
    let moved = moved_frames(old, new);
    if !moved.is_empty() {
        let message = format!("{} will move", words::list(&moved, MOST_SHOWN));
        warn(message, "this matters only to code that does not look frames up by name");
    }
    if let (AtlasFormat::Flat, [image], [AtlasPage { size, .. }]) =
        (old.imported.format, &old.pages[..], &new.sheet.atlas.pages[..])
        && image.size() != *size
    {
        warn(
            format!("the image is {}, and will be {size}", image.size()),
            "this matters only to code that assumes its size",
        );
    }
    let images = old.imported.pages.iter().map(|page| &page.image);
    let unused = images.filter(|image| !new.sheet.atlas.files.contains(&name::of_file(image)));
    let unused: Vec<String> = unused.map(|image| words::path(image)).collect();
    if !unused.is_empty() {
        let message = format!("the frames on {} will move to the new sheet's pages", words::list(&unused, MOST_SHOWN));
        warn(message, "delete those images after `pack`");
    }
    found
}

fn left_alone(atlas: &Path, differences: &[String], sheet: &str) -> Diagnostic {
    let shown = proof::first_few(differences);
    let message = format!("the new sheet cannot take the place of {}: {shown}", words::path(atlas));
    let help = format!("the old files are left alone, and the new sheet is called `{sheet}`: load that in the game");
    Diagnostic::warning(Code::Differs, message).in_file(atlas).with_help(help)
}

fn cannot_describe(atlas: &Path, cause: &Diagnostic) -> Diagnostic {
    let message = format!("no spec can describe {}: {}", words::path(atlas), cause.message());
    Diagnostic::error(Code::InvalidValue, message).in_file(atlas).maybe_help(cause.help())
}

/// From the spec's folder to another. On Windows, two drives have no such path.
fn relative_path(dir: &Path, folder: &Path, files: &dyn Files) -> Result<String, Diagnostic> {
    let [from, to] = [dir, folder].map(|folder| files.real_path(folder));
    let shared = from.components().zip(to.components()).take_while(|(one, other)| one == other).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(to.components().skip(shared)).collect();
    (shared > 0 && way.to_str().is_some()).then(|| words::slashed(&way)).ok_or_else(|| {
        let message = format!("no path in a spec can lead to {}", words::path(folder));
        let help = "move it to the spec's drive, and give it a name that is valid Unicode";
        Diagnostic::error(Code::InvalidValue, message).in_file(folder).with_help(help)
    })
}
