//! Lists the art of several sheets. A folder that they share is read once, and no sheet's output counts as art.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Previous;
use crate::atlas::names;
use crate::codec::file::is_image;
use crate::diagnostic::{Diagnostic, Report, Stopped, words};
use crate::fingerprint::examine;
use crate::fs::Files;
use crate::parallel;
use crate::project::{ProjectSheet, SheetPaths};
use crate::source::{Outputs, SourceIndex};
use crate::syntax::{Globs, name};

/// One sheet's files as they are now.
pub struct SheetScan {
    pub previous: Arc<Previous>,
    pub real_source: PathBuf,
    pub art_folders: Arc<ArtFolders>,
    /// Sheets that see the same files share one index.
    pub sources: Result<Arc<SourceIndex>, Stopped>,
    pub faults: Vec<Diagnostic>,
}

/// The real path of each `source` of a project, with the `ignore` of each sheet that reads it.
#[derive(Debug, Default)]
pub struct ArtFolders(FxHashMap<PathBuf, Vec<Globs>>);

impl ArtFolders {
    /// Each `source` whose scan would find an image at this real path, with the image's path under it.
    pub fn holding<'a>(&'a self, real: &'a Path) -> impl Iterator<Item = (&'a Path, String)> {
        real.ancestors().skip(1).filter(|_| is_image(real)).filter_map(|source| {
            let ignores = self.0.get(source)?;
            let under = real.strip_prefix(source).ok()?;
            let relative = name::nfc(words::slashed(under));
            let is_found = !under.iter().any(name::is_hidden) && ignores.iter().any(|ignore| !ignore.covers(&relative));
            is_found.then_some((source, relative))
        })
    }
}

/// One scan for each of `sheets`, which may be of several projects.
pub fn scan_all(sheets: &[&ProjectSheet], files: &dyn Files) -> Vec<SheetScan> {
    let projects = sheets.chunk_by(|a, b| a.shares_project_with(b));
    parallel::map(projects, |sheets| scan_project(sheets, files)).into_iter().flatten().collect()
}

/// A sheet of the project, whether it is to be built or not.
struct FoundSheet<'a> {
    paths: &'a SheetPaths,
    real_source: PathBuf,
    real_out: PathBuf,
    previous: Arc<Previous>,
}

impl<'a> FoundSheet<'a> {
    fn new(paths: &'a SheetPaths, files: &dyn Files) -> Self {
        let settings = &paths.settings;
        Self {
            paths,
            real_source: files.real_path(&settings.source),
            real_out: files.real_path(&settings.out),
            previous: Arc::new(Previous::read(&settings.out, &settings.name, &settings.atlas_name(), files)),
        }
    }
}

fn scan_project(sheets: &[&ProjectSheet], files: &dyn Files) -> Vec<SheetScan> {
    let found = parallel::map(sheets[0].all_places.iter(), |paths| FoundSheet::new(paths, files));
    let mut art_folders = ArtFolders::default();
    for FoundSheet { paths, real_source, .. } in &found {
        let ignores = art_folders.0.entry(real_source.clone()).or_default();
        if ignores.last().is_none_or(|last| last.written != paths.ignore.written) {
            ignores.push(paths.ignore.clone());
        }
    }
    let art_folders = Arc::new(art_folders);

    let keys: Vec<u128> = sheets.iter().map(|sheet| SourceIndex::scan_key(&sheet.spec)).collect();
    let mut readers: FxHashMap<u128, Vec<&ProjectSheet>> = FxHashMap::default();
    for (&key, &sheet) in keys.iter().zip(sheets) {
        readers.entry(key).or_default().push(sheet);
    }
    let outputs = ProjectOutputs::new(&found, files);
    let scan = |readers: &[&ProjectSheet]| {
        let mut report = Report::default();
        let sources = SourceIndex::scan(&readers[0].spec, &outputs, files, &mut report);
        (sources.map(|sources| Arc::new(sources.shared_by(readers.len()))), report.into_diagnostics())
    };
    let scans = FxHashMap::from_iter(parallel::map(&readers, |(&key, readers)| (key, scan(readers))));

    let scan_of = |(key, sheet): (&u128, &&ProjectSheet)| {
        let (sources, faults) = scans[key].clone();
        let FoundSheet { previous, real_source, .. } = &found[sheet.index];
        let art_folders = Arc::clone(&art_folders);
        SheetScan { previous: Arc::clone(previous), real_source: real_source.clone(), art_folders, sources, faults }
    };
    keys.iter().zip(sheets).map(scan_of).collect()
}

/// The outputs of all the sheets of a project, by their real folders.
#[derive(Default)]
struct ProjectOutputs<'a> {
    /// The sheets that go to each folder, by name.
    sheets: FxHashMap<&'a Path, FxHashMap<&'a str, &'a SheetPaths>>,
    written: FxHashMap<PathBuf, FxHashSet<String>>,
}

impl<'a> ProjectOutputs<'a> {
    fn new(sheets: &'a [FoundSheet<'a>], files: &dyn Files) -> Self {
        let mut outputs = Self::default();
        for FoundSheet { paths, real_out, previous, .. } in sheets {
            outputs.sheets.entry(real_out).or_default().insert(&paths.settings.name, paths);
            let mut starts = paths.image_path_starts.clone();
            starts.push(format!("{}.", paths.settings.name));
            // An output that lay outside `source` when it was written, and that no export writes now, has become art.
            let still_written = previous.listed().filter(|file| starts.iter().any(|start| file.starts_with(start)));
            for file in still_written.chain(&previous.journal.not_art).chain(&previous.unproven) {
                outputs.add(&real_out.join(file));
            }
            for start in starts.iter().filter(|_| previous.has_lost_atlas) {
                for path in vouching_images(real_out, start, files) {
                    outputs.add(&path);
                }
            }
        }
        outputs
    }

    fn add(&mut self, real: &Path) {
        if let Some(folder) = real.parent() {
            self.written.entry(folder.to_owned()).or_default().insert(name::of_file(real));
        }
    }
}

/// The images whose paths under `out` have this `start`, and that carry their own fingerprint.
fn vouching_images(real_out: &Path, start: &str, files: &dyn Files) -> Vec<PathBuf> {
    let mut is_skipped = |path: &Path| {
        let under = words::slashed(path.strip_prefix(real_out).unwrap_or(path));
        !under.starts_with(start) && !start.starts_with(&format!("{under}/"))
    };
    let paths = files.walk(real_out, &mut is_skipped).into_iter().flatten().map(|found| found.path);
    paths
        .filter(|path| is_image(path) && files.read_bytes(path).is_ok_and(|old| examine(&old).vouches_for_itself()))
        .collect()
}

impl Outputs for ProjectOutputs<'_> {
    fn includes(&self, real_folder: &Path, file: &str) -> bool {
        let is_page_image = |sheets: &FxHashMap<&str, &SheetPaths>| {
            let mut named = file.match_indices('.').filter_map(|(dot, _)| sheets.get(&file[..dot]));
            named.any(|sheet| {
                names::is_page_image(file, &sheet.settings.name, sheet.page_image_names.iter().map(String::as_str))
            })
        };
        self.sheets.get(real_folder).is_some_and(is_page_image)
            || self.written.get(real_folder).is_some_and(|names| names.contains(file))
    }
}
