//! Opens the sheets that a command asks for, and builds them as one job.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Options, Run};
use crate::build::{self, BuildContext, BuiltSheet};
use crate::diagnostic::{Report, Stopped};
use crate::lint;
use crate::project::{self, ProjectSheet, SheetChoice};

impl Run<'_> {
    /// Like [`Run::open_sheets`], for a command that needs one project. `None` stands for the nearest spec.
    pub fn open(&mut self, path: Option<&Path>) -> Result<Vec<ProjectSheet>, Stopped> {
        let sheets = self.open_sheets(path.map(Path::to_owned).as_slice());
        if sheets.is_empty() { Err(Stopped) } else { Ok(sheets) }
    }

    /// The sheets of `paths` that `--sheet` picks, each once. A project with a fault is left out, so that the others
    /// can still show theirs.
    pub fn open_sheets(&mut self, paths: &[PathBuf]) -> Vec<ProjectSheet> {
        let (sheets, is_complete) = self.open_unpicked(paths);
        let choice = SheetChoice::new(&self.options.sheets);
        // A name may be that of a sheet which could not be read.
        if is_complete && choice.check(sheets.iter().map(ProjectSheet::name), self.report).is_err() {
            return Vec::new();
        }
        let (mut picked, others): (Vec<_>, Vec<_>) =
            sheets.into_iter().partition(|sheet| choice.includes(sheet.name()));
        for sheet in picked.iter_mut().filter(|_| !self.options.sheets.is_empty()) {
            sheet.gone = Default::default();
        }
        self.leave_unbuilt(&others);
        picked
    }

    /// Every sheet of `paths`, or of the nearest spec if there are none, and whether all the projects could be opened.
    /// Nothing in the run may replace the spec, or a file that it names.
    pub(super) fn open_unpicked(&mut self, paths: &[PathBuf]) -> (Vec<ProjectSheet>, bool) {
        let paths = if paths.is_empty() { vec![None] } else { paths.iter().map(|path| Some(&**path)).collect() };
        let mut sheets = Vec::new();
        let mut origins = FxHashSet::default();
        let mut is_complete = true;
        for path in paths {
            let Ok(of_project) = project::open(path, &self.options.overrides, &*self.files, self.report) else {
                is_complete = false;
                continue;
            };
            if !origins.insert(self.files.real_path(of_project[0].origin())) {
                continue;
            }
            for sheet in of_project {
                self.known.add_spec_inputs(&sheet);
                sheets.push(sheet);
            }
        }
        (sheets, is_complete)
    }

    /// For sheets that this run does not build: nothing may take the place of their art or their outputs.
    pub(super) fn leave_unbuilt<'s>(&mut self, sheets: impl IntoIterator<Item = &'s ProjectSheet>) {
        let sheets = Vec::from_iter(sheets);
        for (sheet, scan) in sheets.iter().zip(build::scan_all(&sheets, &*self.files)) {
            self.known.add_unbuilt(sheet, &scan);
        }
    }

    /// Builds sheets in parallel, and lints them together. One with a fault is reported, and left out.
    pub fn build_all<'s>(
        &mut self,
        sheets: impl IntoIterator<Item = &'s ProjectSheet>,
    ) -> Vec<(&'s ProjectSheet, BuiltSheet)> {
        let all = self.build_some(&Vec::from_iter(sheets));
        self.lint_together(&all.iter().map(|(sheet, built)| (*sheet, built)).collect::<Vec<_>>());
        all
    }

    /// The same without [`Run::lint_together`], for a caller that has other sheets from an earlier build.
    pub fn build_some<'s>(&mut self, sheets: &[&'s ProjectSheet]) -> Vec<(&'s ProjectSheet, BuiltSheet)> {
        let Options { lints, compact, .. } = self.options;
        let cx = BuildContext {
            files: &*self.files,
            caches: self.caches,
            progress: self.progress,
            lints,
            compact: *compact,
        };
        let results = build::build_all(sheets, &cx);
        self.accept_builds(sheets, results)
    }

    /// Makes sure that no output lands on an input, or on another output.
    fn accept_builds<'s>(
        &mut self,
        sheets: &[&'s ProjectSheet],
        results: Vec<(Option<BuiltSheet>, Report)>,
    ) -> Vec<(&'s ProjectSheet, BuiltSheet)> {
        let mut sound = Vec::new();
        for (&sheet, (built, _)) in sheets.iter().zip(&results) {
            if let Some(built) = built {
                self.known.add_built(sheet, built);
                sound.push((sheet, built));
            }
        }
        let mut clashes = self.known.claim_outputs(&sound).into_iter();

        let mut all = Vec::new();
        for (&sheet, (built, mut report)) in sheets.iter().zip(results) {
            if let Some(built) = built {
                let clashes = clashes.next().unwrap_or_default().into_diagnostics();
                all.extend(clashes.is_empty().then_some((sheet, built)));
                report.extend(clashes);
            }
            self.report.extend_for_sheet(report, sheet.spec.sheet_name());
        }
        all
    }

    /// The lint that is judged over all the `sheets` of a spec. It keeps silent about files that a sheet which is not
    /// among these might use.
    pub fn lint_together(&mut self, sheets: &[(&ProjectSheet, &BuiltSheet)]) {
        for project in sheets.chunk_by(|(a, _), (b, _)| a.shares_project_with(b)) {
            let (first, _) = project[0];
            if first.spec.sheet_name().is_none() {
                continue;
            }
            let built: FxHashSet<usize> = project.iter().map(|(sheet, _)| sheet.index).collect();
            let others = first.all_places.iter().enumerate().filter(|(index, _)| !built.contains(index));
            let others: Vec<_> = others.map(|(_, place)| (&*place.settings.source, &place.ignore)).collect();
            let arts: Vec<_> = project.iter().map(|(sheet, built)| (&sheet.spec, &built.sheet.art)).collect();
            lint::unused_by_all(&arts, &others, &self.options.lints, &*self.files, self.report);
        }
    }
}
