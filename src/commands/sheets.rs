//! Opens the sheets that a command asks for, and builds them as one job.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Options, Run};
use crate::atlas::names;
use crate::build::{self, BuildContext, BuiltSheet};
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::lint;
use crate::output::{SheetFolder, real_path};
use crate::project::{self, ProjectSheet, SheetChoice};
use crate::syntax::name;

/// The sheet that writes each file, by the file's real path with its name's case folded.
#[derive(Default)]
pub(super) struct SheetOfEachFile(FxHashMap<PathBuf, WritingSheet>);

#[derive(Clone, PartialEq)]
struct WritingSheet {
    origin: Arc<Path>,
    name: Arc<str>,
}

impl Run<'_> {
    /// Like [`Run::open_sheets`], for a command that needs one project. `None` stands for the nearest spec.
    pub(super) fn open(&mut self, path: Option<&Path>) -> Result<Vec<ProjectSheet>, Stopped> {
        let sheets = self.open_sheets(path.map(Path::to_owned).as_slice());
        if sheets.is_empty() { Err(Stopped) } else { Ok(sheets) }
    }

    /// The sheets of `paths` that `--sheet` picks, each once. A project with a fault is left out, so that the others
    /// can still show theirs.
    pub(super) fn open_sheets(&mut self, paths: &[PathBuf]) -> Vec<ProjectSheet> {
        let (sheets, is_complete) = self.open_unpicked(paths);
        let choice = SheetChoice::new(&self.options.sheets);
        // A name may be that of a sheet which could not be read.
        if is_complete && choice.check(sheets.iter().map(ProjectSheet::name), self.report).is_err() {
            return Vec::new();
        }
        let (picked, others): (Vec<_>, Vec<_>) = sheets.into_iter().partition(|sheet| choice.includes(sheet.name()));
        for sheet in &others {
            self.keep_outputs_of(sheet);
        }
        picked
    }

    /// Every sheet of `paths`, or of the nearest spec if there are none, and whether all the projects could be opened.
    /// Their inputs are protected for the rest of the run.
    pub(super) fn open_unpicked(&mut self, paths: &[PathBuf]) -> (Vec<ProjectSheet>, bool) {
        let paths = if paths.is_empty() { vec![None] } else { paths.iter().map(|path| Some(&**path)).collect() };
        let (mut sheets, mut origins, mut is_complete) = (Vec::new(), FxHashSet::default(), true);
        for path in paths {
            let Ok(of_project) = project::open(path, &self.options.overrides, &self.disk, self.report) else {
                is_complete = false;
                continue;
            };
            if !origins.insert(real_path(of_project[0].origin())) {
                continue;
            }
            for sheet in of_project {
                sheet.protect_inputs(&mut self.guard);
                if self.report.take(self.guard.claim_sheet(&sheet.atlas_path(), sheet.origin())).is_some() {
                    sheets.push(sheet);
                }
            }
        }
        (sheets, is_complete)
    }

    /// For a sheet that this run does not build: nothing else may take the place of its files.
    pub(super) fn keep_outputs_of(&mut self, sheet: &ProjectSheet) {
        let folder = sheet.folder();
        let base_image = names::file(sheet.name(), 0, None, "png");
        // A clash among sheets that are not built is no fault of this run.
        let _ = self.writers.claim(sheet, &folder, folder.listed.iter().chain([&folder.atlas_name, &base_image]));
        sheet.protect_outputs(&mut self.guard);
    }

    /// Builds sheets in parallel, and lints them together. One with a fault is reported, and left out.
    pub(super) fn build_all<'s>(
        &mut self,
        sheets: impl IntoIterator<Item = &'s ProjectSheet>,
    ) -> Vec<(&'s ProjectSheet, BuiltSheet)> {
        let all = self.build_some(&Vec::from_iter(sheets));
        self.lint_together(&all.iter().map(|(sheet, built)| (*sheet, built)).collect::<Vec<_>>());
        all
    }

    /// The same without [`Run::lint_together`], for a caller that has other sheets from an earlier build.
    /// It makes sure that no output lands on an input, or on another output.
    pub(super) fn build_some<'s>(&mut self, sheets: &[&'s ProjectSheet]) -> Vec<(&'s ProjectSheet, BuiltSheet)> {
        let Options { lints, compact, .. } = self.options;
        let cx =
            BuildContext { files: &self.disk, caches: self.caches, progress: self.progress, lints, compact: *compact };
        let mut results = build::build_all(sheets, &cx).into_iter();

        let mut all = Vec::new();
        for project in sheets.chunk_by(|a, b| a.shares_project_with(b)) {
            let results: Vec<_> = results.by_ref().take(project.len()).collect();
            self.protect_art(&results.iter().filter_map(|(built, _)| built.as_ref()).collect::<Vec<_>>());
            for (&sheet, (built, mut report)) in project.iter().zip(results) {
                if let Some(mut built) = built
                    && self.claim(sheet, &mut built, &mut report).is_ok()
                {
                    all.push((sheet, built));
                }
                self.report.extend_for_sheet(report, sheet.spec.sheet_name());
            }
        }
        all
    }

    fn claim(&mut self, sheet: &ProjectSheet, built: &mut BuiltSheet, report: &mut Report) -> Result<(), Stopped> {
        let before = report.error_count();
        let files = built.sheet.atlas.files.iter().chain([&built.folder.atlas_name]);
        report.require(self.writers.claim(sheet, &built.folder, files))?;
        self.guard.claim_outputs(&built.folder, &built.sheet.atlas, report);
        report.stop_if_errors_since(before)?;
        built.folder.note_miscased(&built.sheet.atlas.files, &self.disk);
        Ok(())
    }

    /// The lint that is judged over all the `sheets` of a spec. It keeps silent about files that a sheet which is not
    /// among these might use.
    pub(super) fn lint_together(&mut self, sheets: &[(&ProjectSheet, &BuiltSheet)]) {
        for project in sheets.chunk_by(|(a, _), (b, _)| a.shares_project_with(b)) {
            let (first, _) = project[0];
            if first.spec.sheet_name().is_none() {
                continue;
            }
            let built: FxHashSet<usize> = project.iter().map(|(sheet, _)| sheet.index).collect();
            let others = first.all_places.iter().enumerate().filter(|(index, _)| !built.contains(index));
            let others: Vec<_> = others.map(|(_, place)| (&*place.settings.source, &place.ignore)).collect();
            let arts: Vec<_> = project.iter().map(|(sheet, built)| (&sheet.spec, &built.sheet.art)).collect();
            lint::unused_by_all(&arts, &others, &self.options.lints, &self.disk, self.report);
        }
    }

    /// Protects the images of one project that lie where its outputs go.
    fn protect_art(&mut self, sheets: &[&BuiltSheet]) {
        let has_subfolders = sheets.iter().flat_map(|built| &built.sheet.atlas.files).any(|file| file.contains('/'));
        let levels = if has_subfolders { usize::MAX } else { 1 };
        let folders: FxHashMap<&Path, _> = sheets.iter().map(|built| (&*built.folder.real, &built.folder)).collect();
        let mut seen = FxHashSet::default();
        for art in sheets.iter().map(|built| &built.sheet.art) {
            let mut protect = |real: Option<&Path>, is_input| {
                let Some(real) = real else { return };
                let Some((above, folder)) =
                    real.ancestors().skip(1).take(levels).find_map(|above| folders.get_key_value(above))
                else {
                    return;
                };
                self.guard.protect_art(folder, &words::slashed(real.strip_prefix(above).unwrap_or(real)), is_input);
            };
            if seen.insert(Arc::as_ptr(&art.sources)) {
                for file in &art.sources.files {
                    protect(file.path_in_out.as_deref(), !file.is_output);
                }
            }
            for file in art.usage.used().map(|file| &art.sources.files[file]).filter(|file| file.is_output) {
                protect(file.path_in_out.as_deref(), true);
            }
        }
    }
}

impl SheetOfEachFile {
    /// Fails at the first file that another sheet of the same spec writes too. The guard knows the other clashes.
    fn claim<'a>(
        &mut self,
        sheet: &ProjectSheet,
        folder: &SheetFolder,
        files: impl Iterator<Item = &'a String>,
    ) -> Result<(), Diagnostic> {
        let Some(name) = sheet.spec.sheet_name() else { return Ok(()) };
        let own = WritingSheet { origin: sheet.origin().into(), name: name.into() };
        for file in files {
            let first = self.0.entry(folder.real.join(name::folded(file))).or_insert_with(|| own.clone());
            if first.origin == own.origin && first.name != own.name {
                let (one, other, path) = (words::quoted(&first.name), words::quoted(name), folder.path_of(file));
                let message = format!("the sheets {one} and {other} would both write {}", words::path(&path));
                let help = "give each its own `out`, or put the sheet's name in its `atlas`, `file` or `path`";
                return Err(Diagnostic::error(Code::Overwrite, message).in_file(&path).with_help(help));
            }
        }
        Ok(())
    }
}
