//! Lists the art of several sheets. A folder that they share is read once, and no sheet's output counts as art.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::previous::{FormerAtlases, Previous};
use crate::atlas::names;
use crate::cache::{Cache, key_of};
use crate::codec::file::{FileKind, file_kind, is_image};
use crate::diagnostic::{Diagnostic, Report, Stopped, words};
use crate::fingerprint::examine;
use crate::fs::Files;
use crate::parallel;
use crate::project::{ProjectSheet, SheetPaths};
use crate::source::{Outputs, SourceIndex};
use crate::spec::{Settings, SheetImage};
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
    previous: Arc<Previous>,
}

/// Each is looked up once, since thousands of sheets and files may share it.
struct RealFolders<'a> {
    files: &'a dyn Files,
    known: Cache<PathBuf>,
}

impl RealFolders<'_> {
    fn of(&self, folder: &Path) -> PathBuf {
        self.known.get_or(|| key_of(&folder.as_os_str()), || self.files.real_path(folder))
    }

    /// The real folder that a file is in, and its name.
    fn split(&self, file: &Path) -> (PathBuf, String) {
        (self.of(file.parent().unwrap_or(file)), name::of_file(file))
    }
}

fn scan_project(sheets: &[&ProjectSheet], files: &dyn Files) -> Vec<SheetScan> {
    let real = RealFolders { files, known: Cache::persistent() };
    let former = FormerAtlases::new(files);
    let found = parallel::map(sheets[0].all_places.iter(), |paths @ SheetPaths { settings, .. }| FoundSheet {
        paths,
        real_source: real.of(&settings.source),
        previous: Arc::new(Previous::of(&settings.paths, settings.image, &former)),
    });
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
    let outputs = ProjectOutputs::new(&found, &real);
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
struct ProjectOutputs<'a> {
    files: &'a dyn Files,
    /// The sheets whose pages go to each folder, by the last parts of their names.
    sheets: FxHashMap<PathBuf, FxHashMap<String, &'a SheetPaths>>,
    written: FxHashMap<PathBuf, FxHashSet<String>>,
    /// For sheets that may have lost their atlas: what the paths of their images start with, in a folder or under it.
    unlisted: FxHashMap<PathBuf, FxHashSet<String>>,
}

impl<'a> ProjectOutputs<'a> {
    fn new(sheets: &'a [FoundSheet<'a>], real: &RealFolders<'a>) -> Self {
        let (written, unlisted) = Default::default();
        let mut outputs = Self { files: real.files, sheets: FxHashMap::default(), written, unlisted };
        for FoundSheet { paths: sheet, previous, .. } in sheets {
            let Settings { name, paths, image, .. } = &sheet.settings;
            let (folder, own_name) = real.split(&paths.path(&paths.sheet));
            if *image != SheetImage::Absent {
                outputs.sheets.entry(folder).or_default().insert(own_name, sheet);
            }
            let mut starts = sheet.image_path_starts.clone();
            starts.push(format!("{name}."));
            // An output that lay outside `source` when it was written, and that no export writes now, has become art.
            let is_still_written =
                |file: &&String| starts.iter().any(|start| paths.seen_from_out(file).starts_with(start));
            let own =
                previous.listed().filter(is_still_written).chain(&previous.journal.not_art).chain(&previous.unproven);
            let gone = sheet.gone.iter().flat_map(|atlas| {
                atlas.record.files.iter().chain(&atlas.record.not_art).map(|file| atlas.path_of(file))
            });
            for path in own.map(|file| paths.path(file)).chain(gone) {
                let (folder, file) = real.split(&path);
                outputs.written.entry(folder).or_default().insert(file);
            }
            // Without a base image, nothing tells a lost atlas from one that is still to be written.
            if previous.has_lost_atlas || *image != SheetImage::Written && previous.atlas.is_none() {
                outputs.unlisted.entry(real.of(paths.out())).or_default().extend(starts);
            }
        }
        outputs
    }

    fn is_page_image(&self, real_folder: &Path, file: &str) -> bool {
        let Some(sheets) = self.sheets.get(real_folder) else { return false };
        file.match_indices('.').filter_map(|(dot, _)| sheets.get_key_value(&file[..dot])).any(|(name, sheet)| {
            let is_drawn = sheet.settings.image == SheetImage::Source && file == names::file(name, 0, None, "png");
            !is_drawn && names::is_page_image(file, name, sheet.page_image_names.iter().map(String::as_str))
        })
    }

    /// Whether it lies where such a sheet writes, and carries its own fingerprint.
    fn is_unlisted_output(&self, real_folder: &Path, file: &str) -> bool {
        let is_meant = |out: &Path| {
            let Some(starts) = self.unlisted.get(out) else { return false };
            let under = name::relative(out, &real_folder.join(file));
            (0..=under.len()).any(|end| under.get(..end).is_some_and(|start| starts.contains(start)))
        };
        !self.unlisted.is_empty()
            && matches!(file_kind(file.as_ref()), Some(FileKind::Png | FileKind::Gif))
            && real_folder.ancestors().any(is_meant)
            && self.files.read_bytes(&real_folder.join(file)).is_ok_and(|old| examine(&old).vouches_for_itself())
    }
}

impl Outputs for ProjectOutputs<'_> {
    fn includes(&self, real_folder: &Path, file: &str) -> bool {
        self.is_page_image(real_folder, file)
            || self.written.get(real_folder).is_some_and(|names| names.contains(file))
            || self.is_unlisted_output(real_folder, file)
    }
}
