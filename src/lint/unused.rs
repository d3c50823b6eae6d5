//! Finds the images that a sheet does not use, or that none of a spec's `sheets` does.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{LintFlags, Linter, finding};
use crate::diagnostic::words::{self, path, quoted};
use crate::diagnostic::{Level, Lint, Report, suggest};
use crate::frames::{Frame, SheetArt};
use crate::fs::Files;
use crate::ids::FileId;
use crate::source::SourceFile;
use crate::spec::Spec;
use crate::syntax::{Globs, name};

/// With more unused files than this in a folder, one finding covers them all.
const MOST_NAMED_PER_FOLDER: usize = 8;
/// Comparing every unused file with every name would be slow on a large sheet.
const MOST_COMPARISONS: usize = 200_000;

/// Reports each file once. `unbuilt` has the `source` and `ignore` of the other sheets, which may use any file there.
pub fn unused_by_all(
    sheets: &[(&Spec, &SheetArt)],
    unbuilt: &[(&Path, &Globs)],
    flags: &LintFlags,
    files: &dyn Files,
    report: &mut Report,
) {
    // A file's id holds only in one index. Under `watch`, one folder may have an older index and a newer one.
    let mut by_index: IndexMap<_, Vec<(&Spec, &SheetArt)>> = IndexMap::new();
    for &(spec, art) in sheets {
        by_index.entry(Arc::as_ptr(&art.sources)).or_default().push((spec, art));
    }
    let mut folders: Vec<ArtFolder<'_>> = by_index.into_values().map(|all| ArtFolder::new(all, flags, files)).collect();
    if folders.iter().all(|folder| folder.level.is_none() || folder.unused.is_empty()) {
        return;
    }
    let mut ignores: FxHashMap<PathBuf, Vec<&Globs>> = FxHashMap::default();
    for &(source, ignore) in unbuilt {
        ignores.entry(files.real_path(source)).or_default().push(ignore);
    }
    let may_be_used = |real: &Path| {
        real.ancestors().any(|folder| {
            let under = || name::nfc(words::slashed(real.strip_prefix(folder).unwrap_or(real)));
            ignores.get(folder).is_some_and(|all| all.iter().any(|ignore| !ignore.covers(&under())))
        })
    };

    // One `source` may lie inside another.
    let mut settled: FxHashSet<PathBuf> =
        folders.iter().flat_map(|folder| folder.used.iter().map(|&file| folder.real_path(file))).collect();
    folders.sort_by_key(|folder| folder.level != Some(Level::Error));
    for folder in folders.iter().filter(|folder| folder.level.is_some()) {
        let (spec, art) = folder.sheets[0];
        let mut unused = folder.unused.clone();
        unused.retain(|&file| !may_be_used(&folder.real_path(file)) && settled.insert(folder.real_path(file)));
        let mut found = Report::default();
        let frames: Vec<_> = folder.sheets.iter().flat_map(|(_, art)| &art.frames).collect();
        Linter { spec, art, flags, report: &mut found }.report_unused(&unused, &frames);
        report.extend_for_sheet(found, spec.sheet_name().filter(|_| folder.sheets.len() == 1));
    }
}

/// The sheets that see the same files.
struct ArtFolder<'a> {
    /// The one that is strictest about this lint comes first.
    sheets: Vec<(&'a Spec, &'a SheetArt)>,
    level: Option<Level>,
    real: PathBuf,
    used: FxHashSet<FileId>,
    unused: Vec<FileId>,
}

impl<'a> ArtFolder<'a> {
    fn new(mut sheets: Vec<(&'a Spec, &'a SheetArt)>, flags: &LintFlags, files: &dyn Files) -> Self {
        let level_of = |&(spec, art): &(&Spec, &SheetArt)| {
            Linter { spec, art, flags, report: &mut Report::default() }.level(Lint::UnusedSource, None)
        };
        sheets.sort_by_key(|sheet| (level_of(sheet).is_none(), level_of(sheet) != Some(Level::Error)));
        let (spec, art) = sheets[0];
        let used: FxHashSet<FileId> = sheets.iter().flat_map(|(_, art)| used_by(art)).collect();
        let level = level_of(&sheets[0]);
        let real = files.real_path(&spec.settings.source);
        Self { level, real, unused: all_but(&used, art), used, sheets }
    }

    fn real_path(&self, file: FileId) -> PathBuf {
        let (_, art) = self.sheets[0];
        self.real.join(&art.sources.files[file].relative)
    }
}

/// A PNG that was exported beside its Aseprite file is common, so a hidden file counts as used.
pub fn used_by(art: &SheetArt) -> impl Iterator<Item = FileId> {
    art.usage.used_or_hidden()
}

fn all_but(used: &FxHashSet<FileId>, art: &SheetArt) -> Vec<FileId> {
    let files = &art.sources.files;
    FileId::all(files)
        .filter(|file| !used.contains(file) && !files[*file].is_output && !files[*file].is_spare)
        .collect()
}

impl Linter<'_> {
    pub(super) fn unused_sources(&mut self) {
        if self.level(Lint::UnusedSource, None).is_none() {
            return;
        }
        let unused = all_but(&used_by(self.art).collect(), self.art);
        self.report_unused(&unused, &self.art.frames.iter().collect::<Vec<_>>());
    }

    /// `frames` are those that the files may have been meant for.
    fn report_unused(&mut self, unused: &[FileId], frames: &[&Frame]) {
        let sources = &self.art.sources;
        let unused = unused.iter().map(|&file| &sources.files[file]);
        let missing: Vec<&str> = frames.iter().filter(|frame| frame.is_placeholder).map(|frame| &*frame.name).collect();
        let for_one = |file: &SourceFile, help: String| {
            finding(Lint::UnusedSource, format!("no frame uses {}", path(&file.path)), help).in_file(&file.path)
        };
        let mut by_folder: IndexMap<&Path, Vec<&SourceFile>> = IndexMap::new();
        let mut by_dotted_start: IndexMap<&str, Vec<&SourceFile>> = IndexMap::new();
        for (index, file) in unused.enumerate() {
            if let Some(start) = file.dotted_start() {
                by_dotted_start.entry(start).or_default().push(file);
            } else if let Some(art) = self.spec.art_stem_of_companion(file.stem()) {
                // If its art is there, then that is reported, and this would say no more.
                if sources.named_like(&art).is_empty() {
                    let help = format!(
                        "it has a companion's suffix, but there is no image {} for it to go with; \
                         if it is a frame, name it in `frames`",
                        quoted(&art)
                    );
                    self.add(None, for_one(file, help));
                }
            } else if index * missing.len() < MOST_COMPARISONS
                && let Some(frame) = likely_frame(file.stem(), &missing)
            {
                let help = format!("did you mean {}? That frame has no art yet", quoted(&format!("{frame}.png")));
                self.add(None, for_one(file, help).for_frame(frame));
            } else {
                by_folder.entry(file.path.parent().unwrap_or(&file.path)).or_default().push(file);
            }
        }
        for (start, files) in by_dotted_start {
            let mut skipped = path(&self.spec.settings.source.join(start));
            if start != files[0].relative {
                skipped = format!("{} in {skipped}", words::count(files.len(), "image"));
            }
            let help = files[0].dotted_help().unwrap_or_default() + &format!(", or {} to `ignore`", quoted(start));
            self.add(None, finding(Lint::UnusedSource, format!("skipped {skipped}"), help).in_file(&files[0].path));
        }
        for (folder, files) in by_folder {
            if files.len() > MOST_NAMED_PER_FOLDER {
                let names: Vec<String> = files.iter().map(|file| quoted(&file.relative)).collect();
                let images = words::count(files.len(), "image");
                let names = words::list(&names, 6);
                let message = format!("no frame uses {images} in {}: {names}", path(folder));
                let help = "declare them in `frames`, or add a glob for them to `ignore`";
                self.add(None, finding(Lint::UnusedSource, message, help).in_file(&files[0].path));
                continue;
            }
            for file in files {
                let mut help = "declare it in `frames`, or add it to `ignore`".to_owned();
                let names = frames.iter().map(|frame| frame.name.as_str()).take(MOST_COMPARISONS / 100);
                if let Some(nearest) = suggest::closest(file.stem(), names) {
                    help += &format!("; the nearest frame is {}", quoted(nearest));
                }
                self.add(None, for_one(file, help));
            }
        }
    }
}

/// The frame that a file was meant for: it may be misspelt, in the wrong folder, `a.png.png` or `a (1).png`.
fn likely_frame<'a>(stem: &str, missing: &[&'a str]) -> Option<&'a str> {
    let last_part = |name: &str| name.rsplit('/').next().unwrap_or_default().to_lowercase();
    let own = last_part(stem);
    let is_meant = |name: &&str| {
        own.strip_prefix(&last_part(name)).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', ' ', '@']))
    };
    missing.iter().copied().find(is_meant).or_else(|| suggest::closest(stem, missing.iter().copied()))
}
