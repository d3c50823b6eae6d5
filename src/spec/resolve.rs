//! Reads the files that a [`SpecDocument`] names, and gives the [`Spec`] of each sheet.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::document::{SheetGroup, WrittenSheets};
use super::sheets::{FoundSheet, SheetFinder};
use super::values::SpecReadContext;
use super::{
    AtlasPattern, Entry, Overrides, Settings, Spec, SpecDocument, SpecFolder, anim, autotile, companion, entry,
    file_keys, lints,
};
use crate::cache::key_of;
use crate::diagnostic::{Code, Diagnostic, Report, Span, Stopped, words};
use crate::fs::Files;
use crate::limits;
use crate::palette::Palette;
use crate::palette::files::PaletteLoader;
use crate::syntax::{JsonNode, JsonObject, NameBudget, NamePatternReader, UNBOUND, Vars};

impl SpecDocument {
    /// The spec of each sheet. Errors that leave the frames known are reported without stopping, so that the art is
    /// checked too.
    pub fn resolve(&self, overrides: &Overrides, files: &dyn Files, report: &mut Report) -> Result<Vec<Spec>, Stopped> {
        self.resolve_among(&FxHashSet::default(), overrides, files, report)
    }

    /// The same, but `each` takes none of the real paths in `outputs`.
    pub fn resolve_among(
        &self,
        outputs: &FxHashSet<PathBuf>,
        overrides: &Overrides,
        files: &dyn Files,
        report: &mut Report,
    ) -> Result<Vec<Spec>, Stopped> {
        let folder = SpecFolder::new(self.folder(), files);
        let mut resolver = Resolver { document: self, folder, overrides, files, palettes: FxHashMap::default() };
        match &self.sheets {
            Some(sheets) => resolver.sheets(sheets, outputs, report),
            None => Ok(vec![resolver.sheet(&self.root, None, report)?]),
        }
    }

    /// Where earlier runs have put the atlases, if the spec has an `each`, whose sheets come and go with their files.
    pub fn atlas_patterns(&self, flags: &Overrides, files: &dyn Files) -> Vec<AtlasPattern> {
        let groups = self.sheets.iter().map(|sheets| &sheets.groups);
        let finder = SheetFinder { folder: self.folder(), flags, files, outputs: &FxHashSet::default() };
        let groups = groups.filter(|groups| groups.iter().any(SheetGroup::has_each)).flatten();
        groups.flat_map(|group| finder.atlas_patterns(group)).collect()
    }
}

impl Spec {
    /// Parses the file at `path`, and resolves it.
    pub fn read(
        path: &Path,
        overrides: &Overrides,
        files: &dyn Files,
        report: &mut Report,
    ) -> Result<Vec<Self>, Stopped> {
        SpecDocument::parse(&report.require(files.read_json_text(path))?, report)?.resolve(overrides, files, report)
    }

    /// The settings of each sheet of the spec at `path`, if there is one, however faulty the rest of it is.
    pub fn settings_of(path: &Path, files: &dyn Files) -> Vec<Settings> {
        let ignored = &mut Report::default();
        let no_flags = &Overrides::default();
        let (Ok(text), Some(folder)) = (files.read_json_text(path), path.parent()) else { return Vec::new() };
        let spec_folder = SpecFolder::new(folder, files);
        let Ok(document) = SpecDocument::parse(&text, ignored) else {
            return vec![Settings::from_flags(&spec_folder, no_flags, ignored)];
        };
        if document.sheets.is_some() {
            let specs = document.resolve(no_flags, files, ignored).unwrap_or_default();
            return specs.into_iter().map(|spec| spec.settings).collect();
        }
        let Some(fields) = JsonObject::with_keys(&document.root, &file_keys(), ignored) else { return Vec::new() };
        let (mut settings, _) = Settings::read(&fields, None, &spec_folder, no_flags, ignored);
        settings.find_defaults(folder, files, ignored);
        vec![settings]
    }

    /// The empty spec whose `source` is `folder`.
    pub fn for_folder(
        folder: &Path,
        overrides: &Overrides,
        files: &dyn Files,
        report: &mut Report,
    ) -> Result<Self, Stopped> {
        let settings = Settings::for_folder(folder, overrides, files, report)?;
        Ok(Self {
            palette: Arc::new(settings.read_palette(files, report)?),
            settings,
            entries: [Entry::every_image(Span::default())].into(),
            exports_by_flag: overrides.exports.clone(),
            are_frames_known: true,
            ..Self::default()
        })
    }
}

/// What all the sheets of a document are read with.
struct Resolver<'a> {
    document: &'a SpecDocument,
    folder: Arc<SpecFolder>,
    overrides: &'a Overrides,
    files: &'a dyn Files,
    /// The palettes that the sheets have read so far. `None` for one that is broken.
    palettes: FxHashMap<Option<PathBuf>, Option<Arc<Palette>>>,
}

impl Resolver<'_> {
    fn sheets(
        &mut self,
        written: &WrittenSheets,
        outputs: &FxHashSet<PathBuf>,
        report: &mut Report,
    ) -> Result<Vec<Spec>, Stopped> {
        let before = report.error_count();
        if self.overrides.name.is_some() {
            let error = Diagnostic::error(Code::Conflict, "`--name` cannot be used with a spec that has `sheets`");
            let help = "each sheet is named by its key; `--sheet` picks some of them";
            report.push(error.in_file(&self.document.path).with_help(help));
        }
        let finder = SheetFinder { folder: self.document.folder(), flags: self.overrides, files: self.files, outputs };
        let found = finder.find(&written.groups, report)?;
        if !written.are_known || report.error_count() > before {
            return Err(Stopped);
        }

        let mut specs = Vec::new();
        let mut names_spent = 0;
        for sheet in found {
            let name = sheet.name.clone();
            let mut faults = Report::default();
            let spec = self.sheet(&sheet.group.filled(&sheet.vars), Some(sheet), &mut faults);
            report.extend_for_sheet(faults, Some(&name));
            names_spent += spec.as_ref().map_or(limits::REFERENCES, |spec| spec.budget.spent());
            specs.push(spec);
            if names_spent > limits::PROJECT_REFERENCES {
                report.stop_if_errors_since(before)?;
                let most = words::number(limits::PROJECT_REFERENCES);
                let message = format!("over all sheets, patterns expand to more than the limit of {most} names");
                let help = "check the ranges, or split the spec in two";
                return Err(report.stop(Diagnostic::error(Code::Limit, message).at(&written.span).with_help(help)));
            }
        }
        super::overrides::count_sheets(specs.iter_mut().flatten());
        specs.into_iter().collect()
    }

    /// `root` has the sheet's keys. `sheet` is `None` in a spec that has no `sheets`.
    fn sheet(&mut self, root: &JsonNode, sheet: Option<FoundSheet>, report: &mut Report) -> Result<Spec, Stopped> {
        let Self { document, overrides, files, .. } = *self;
        let fields = JsonObject::with_keys(root, &file_keys(), report).ok_or(Stopped)?;
        let key = sheet.as_ref().map(|sheet| (sheet.name.as_str(), &sheet.group.key_span));
        let (mut settings, are_frames_known) = Settings::read(&fields, key, &self.folder, overrides, report);
        settings.find_defaults(document.folder(), files, report);
        report.extend(settings.conflict().filter(|_| are_frames_known));

        let key_in_sheets = sheet.is_some().then(|| Arc::clone(&root.key));
        let mut budget = NameBudget::default();
        let before_vars = report.error_count();
        let (vars, each, captured_folders) = match sheet {
            Some(sheet) => (sheet.vars, sheet.each, sheet.captured_folders),
            None => (Vars::read(fields.get("vars"), &mut budget, report), None, Arc::default()),
        };
        let vars_read = report.stop_if_errors_since(before_vars);

        let read_palette = || settings.read_palette(files, report).ok().map(Arc::new);
        let palette = self.palettes.entry(settings.palette.clone()).or_insert_with(read_palette).clone();
        vars_read?;
        let are_frames_known = are_frames_known && palette.is_some();
        let palette = palette.unwrap_or_default();

        let given_table = settings.read_table(files, report);

        let mut cx = SpecReadContext {
            reader: NamePatternReader { vars: &vars, budget: &mut budget },
            palette: &palette,
            palette_loader: PaletteLoader::beside(&document.path, files),
            report,
            are_frames_known,
        };
        let ignore = fields.get("ignore").map(|node| cx.reader.globs(node, UNBOUND));
        let ignore = ignore.and_then(|globs| cx.take_essential(globs)).unwrap_or_default();
        let variants = fields.read("variants", cx.report, |node| cx.reader.references(node, UNBOUND));
        let lints = lints::read(fields.get("lints"), cx.report);
        let own_file = each.as_ref().map(|each| each.default_frames(&settings.place_of(&["each"])));
        let entries = match fields.get("frames").or(own_file.as_ref()) {
            Some(node) => entry::read_all(node, &mut cx),
            None => vec![Entry::every_image(root.span.clone())],
        };
        let frame_overrides =
            fields.get("overrides").map(|node| super::overrides::read_all(node, &mut cx)).unwrap_or_default();
        let (anims, anim_changes) = fields.get("anims").map(|node| anim::read_all(node, &mut cx)).unwrap_or_default();
        let autotiles = fields.get("autotiles").map(|node| autotile::read_all(node, &mut cx)).unwrap_or_default();
        let companions = fields.get("companions").map(|node| companion::read_all(node, &mut cx)).unwrap_or_default();
        let SpecReadContext { are_frames_known, palette_loader: loader, report, .. } = cx;
        let palette_files = loader.opened().chain(settings.table_file.clone()).collect();
        let swap_files = loader.fingerprint();
        report.extend(loader.warnings);
        if budget.is_spent() {
            return Err(Stopped);
        }
        let sheet = (&settings.name, each.as_ref().map(|each| &each.path));
        let fingerprint = key_of(&(root.span.whole_text(), sheet, palette.fingerprint, swap_files));
        Ok(Spec {
            path: Some(document.path.clone()),
            key_in_sheets,
            captured_folders,
            each,
            fingerprint,
            settings,
            palette,
            given_table,
            palette_files,
            ignore,
            variants,
            export_variants: Vec::new(),
            lints,
            entries: entries.into(),
            frame_overrides,
            anims,
            anim_changes,
            autotiles,
            companions,
            exports: fields.get("exports").cloned(),
            exports_by_flag: overrides.exports.clone(),
            vars,
            are_frames_known,
            budget,
        })
    }
}
