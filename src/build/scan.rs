//! Lists the art of several sheets. A folder that they share is read once, and no sheet's output counts as art.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::atlas::names;
use crate::diagnostic::{Diagnostic, Report, Stopped};
use crate::fs::Files;
use crate::output::SheetFolder;
use crate::project::{ProjectSheet, SheetPaths};
use crate::source::{Outputs, SourceIndex};

/// One sheet's files as they are now.
pub struct SheetScan {
    pub folder: SheetFolder,
    /// Sheets that see the same files share one index.
    pub sources: Result<Arc<SourceIndex>, Stopped>,
    pub faults: Vec<Diagnostic>,
}

/// One scan for each of `sheets`, which may be of several projects.
pub fn scan_all(sheets: &[&ProjectSheet], files: &dyn Files) -> Vec<SheetScan> {
    let projects: Vec<_> = sheets.chunk_by(|a, b| a.shares_project_with(b)).collect();
    projects.into_par_iter().flat_map_iter(|sheets| scan_project(sheets, files)).collect()
}

fn scan_project(sheets: &[&ProjectSheet], files: &dyn Files) -> Vec<SheetScan> {
    let places = &sheets[0].all_places;
    let folders: Vec<SheetFolder> = places.par_iter().map(SheetPaths::folder).collect();

    let keys: Vec<u128> = sheets.iter().map(|sheet| SourceIndex::scan_key(&sheet.spec)).collect();
    let mut readers: FxHashMap<u128, Vec<&ProjectSheet>> = FxHashMap::default();
    for (&key, &sheet) in keys.iter().zip(sheets) {
        readers.entry(key).or_default().push(sheet);
    }
    let outputs = ProjectOutputs::new(places, &folders);
    let scan = |readers: &[&ProjectSheet]| {
        let mut report = Report::default();
        let sources = SourceIndex::scan(&readers[0].spec, &outputs, files, &mut report);
        (sources.map(|sources| Arc::new(sources.shared_by(readers.len()))), report.into_diagnostics())
    };
    let scans: FxHashMap<u128, _> = readers.par_iter().map(|(&key, readers)| (key, scan(readers))).collect();

    let mut folders: Vec<Option<SheetFolder>> = folders.into_iter().map(Some).collect();
    let scan_of = |(key, sheet): (&u128, &&ProjectSheet)| {
        let (sources, faults) = scans[key].clone();
        SheetScan { folder: folders[sheet.index].take().unwrap_or_else(|| sheet.folder()), sources, faults }
    };
    keys.iter().zip(sheets).map(scan_of).collect()
}

/// The outputs of all the sheets of a project, by their real paths.
#[derive(Default)]
struct ProjectOutputs<'a> {
    /// The sheets that go to each folder, by name.
    sheets: FxHashMap<&'a Path, FxHashMap<&'a str, &'a SheetPaths>>,
    /// What their atlases say that they wrote.
    listed: FxHashSet<PathBuf>,
}

impl<'a> ProjectOutputs<'a> {
    fn new(places: &'a [SheetPaths], folders: &'a [SheetFolder]) -> Self {
        let mut outputs = Self::default();
        for (place, folder) in places.iter().zip(folders) {
            outputs.sheets.entry(&folder.real).or_default().insert(&place.settings.name, place);
            outputs.listed.extend(place.image_path_starts.iter().flat_map(|start| folder.unlisted_images(start)));
            let own_start = format!("{}.", place.settings.name);
            for file in &folder.listed {
                // An edited atlas may list a drawing, which must stay art.
                let is_named_as_ours =
                    place.image_path_starts.iter().chain([&own_start]).any(|start| file.starts_with(start));
                if is_named_as_ours || folder.may_remove(file) {
                    outputs.listed.insert(folder.real.join(file));
                }
            }
        }
        outputs
    }
}

impl Outputs for ProjectOutputs<'_> {
    fn is_folder(&self, real: &Path) -> bool {
        self.sheets.contains_key(real)
    }

    fn includes(&self, real_folder: &Path, file: &str) -> bool {
        let is_page_image = |sheets: &FxHashMap<&str, &SheetPaths>| {
            let mut named = file.match_indices('.').filter_map(|(dot, _)| sheets.get(&file[..dot]));
            named.any(|sheet| {
                names::is_page_image(file, &sheet.settings.name, sheet.page_image_names.iter().map(String::as_str))
            })
        };
        self.sheets.get(real_folder).is_some_and(is_page_image) || self.listed.contains(&real_folder.join(file))
    }
}
