//! Saves what `learn` found: the variants, and a sheet that writes the copies. No image is written or removed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Run;
use super::pack::plan_all;
use super::save::named_file;
use crate::build::Content;
use crate::colors::learn::LearnedVariant;
use crate::diagnostic::{Code, Diagnostic, Level, Report, Stopped, words};
use crate::draft::NewFile;
use crate::draft::copies::{CopySheet, list_variants, make_room};
use crate::draft::spec_text::quoted;
use crate::fs::{Files, Overlay};
use crate::palette::Palette;
use crate::plan::State;
use crate::project::{self, ProjectSheet};
use crate::spec::{FILE_NAME, Overrides, PALETTE_FILE};
use crate::syntax::json_edit::JsonEditor;
use crate::syntax::{JsonNode, json, name};
use crate::write::{FolderLock, Transaction};

const SHEET: &str = "recolors";
const SECOND_SPEC: &str = "recolors.bakesheet.json";

#[derive(Default)]
pub struct Saved {
    pub written: Vec<PathBuf>,
    /// It has the new sheet, if the project's own spec cannot.
    pub second_spec: Option<PathBuf>,
    /// Each name that the palette has for another swap, with the one that is used instead.
    pub renamed: Vec<(String, String)>,
    /// Whether sheets that baked every variant now list the old ones.
    pub has_listed_variants: bool,
}

/// What the spec and any second spec build. Files are known by their real paths.
#[derive(Default)]
struct Outcome {
    outputs: FxHashMap<PathBuf, State>,
    /// The path and the text of each sheet's atlas, by the sheet's name. It has the fingerprint of every output.
    atlases: FxHashMap<String, NewFile>,
    art: FxHashSet<PathBuf>,
    is_stable: bool,
}

/// The project as it is.
struct OldProject {
    spec: PathBuf,
    /// `None` if there is no spec yet.
    root: Option<JsonNode>,
    outcome: Outcome,
    palette: PathBuf,
    variants: Vec<String>,
}

pub fn save(base: &Path, variants: &mut [LearnedVariant], run: &mut Run<'_>) -> Result<Saved, Stopped> {
    let files = Arc::clone(&run.files);
    let files = &*files;
    let mut images = variants.iter().flat_map(|variant| &variant.images);
    if let Some(odd) = images.find(|image| image.extension().is_none_or(|extension| extension != "png")) {
        let message = format!("`pack` cannot make {}, since it writes each copy as a `.png` file", words::path(odd));
        let help = "move that image and its copies away, or run `learn` without `--write`";
        return Err(run.report.stop(Diagnostic::error(Code::Usage, message).in_file(odd).with_help(help)));
    }
    let spec = project::locate(None, files).unwrap_or_else(|_| FILE_NAME.into());
    let _folder = run.report.require(FolderLock::to_write(spec.parent()))?;
    let old = OldProject::read(spec, run)?;

    // A variant that the palette has is tried first. If it gives other pixels, the copy gets one of its own.
    let mut saved = Saved::default();
    let mut taken: FxHashSet<String> = old.variants.iter().map(|name| name::folded(name)).collect();
    let mut is_misfit: Vec<bool> = variants
        .iter()
        .map(|variant| taken.contains(&name::folded(&variant.name)) && !old.variants.contains(&variant.name))
        .collect();
    taken.extend(variants.iter().map(|variant| name::folded(&variant.name)));
    let new_files = loop {
        for (variant, _) in variants.iter_mut().zip(&is_misfit).filter(|&(_, &is_misfit)| is_misfit) {
            let free = name::first_free(&variant.name, "_", |name| taken.insert(name::folded(name)));
            saved.renamed.push((std::mem::replace(&mut variant.name, free.clone()), free));
        }
        let (new_files, outcome) = old.with_copies(base, variants, &mut saved, run)?;
        let is_right = |image: &&PathBuf| outcome.outputs.get(&files.real_path(image)) == Some(&State::Right);
        is_misfit.clear();
        for variant in &*variants {
            let wrong = variant.images.iter().find(|image| !is_right(image));
            if let Some(image) = wrong.filter(|_| !old.variants.contains(&variant.name) || old.writes(variant, files)) {
                let message = format!("`pack` would not make {} as it is now", words::path(image));
                let help = "a copy must be a still PNG, and no sheet may write it in other colours";
                return Err(run.report.stop(Diagnostic::error(Code::Differs, message).in_file(image).with_help(help)));
            }
            is_misfit.push(wrong.is_some());
        }
        if !is_misfit.contains(&true) {
            break new_files;
        }
    };

    let mut transaction = Transaction::default();
    for (path, bytes) in new_files {
        run.report.require(transaction.write(&named_file(&path), &bytes))?;
        saved.written.push(path);
    }
    run.report.require(transaction.commit()).map(|()| saved)
}

impl OldProject {
    fn read(spec: PathBuf, run: &mut Run<'_>) -> Result<Self, Stopped> {
        let files = Arc::clone(&run.files);
        let outcome = Outcome::of(&spec, &[], run)?;
        let mut root = None;
        if files.has(&spec) {
            root = Some(json::parse(&run.report.require(files.read_json_text(&spec))?, run.report)?);
        }
        let folder = spec.parent().unwrap_or(Path::new(""));
        let named = root.as_ref().and_then(|root| root.get("palette")?.as_text()).map(str::to_owned);
        let file = named.or_else(|| files.names_like(name::openable(folder), PALETTE_FILE).pop());
        let palette = name::path_from(folder, file.as_deref().unwrap_or(PALETTE_FILE));
        let mut variants = Vec::new();
        if files.has(&palette) {
            variants.extend(Palette::read(&palette, &*files, run.report)?.variants.into_iter().map(|old| old.name));
            run.report.stop_if_errors_since(0)?;
        }
        Ok(Self { spec, root, outcome, palette, variants })
    }

    fn writes(&self, variant: &LearnedVariant, files: &dyn Files) -> bool {
        variant.images.iter().all(|image| self.outcome.outputs.contains_key(&files.real_path(image)))
    }

    /// The files to save, and what the spec with the copies then builds. Fails if any old output would change.
    fn with_copies(
        &self,
        base: &Path,
        variants: &[LearnedVariant],
        saved: &mut Saved,
        run: &mut Run<'_>,
    ) -> Result<(Vec<NewFile>, Outcome), Stopped> {
        let files = Arc::clone(&run.files);
        let files = &*files;
        let wanted: Vec<&LearnedVariant> = variants.iter().filter(|variant| !self.writes(variant, files)).collect();
        if wanted.is_empty() {
            return Ok((Vec::new(), Outcome::of(&self.spec, &[], run)?));
        }
        let folder = self.spec.parent().unwrap_or(Path::new(""));
        let copies = CopySheet::new(folder, base, &wanted, files);
        let sheet = name::first_free(SHEET, "", |sheet| {
            !self.outcome.atlases.contains_key(sheet) && !files.has(&copies.out().join(format!("{sheet}.json")))
        });
        // An output is never art for a sheet of its own spec. And the lock of one of `sheets` has another name.
        let is_art = wanted
            .iter()
            .flat_map(|variant| &variant.images)
            .any(|image| self.outcome.art.contains(&files.real_path(image)));
        let would_lose_lock =
            self.outcome.is_stable && self.root.as_ref().is_some_and(|root| root.get("sheets").is_none());
        saved.second_spec = (is_art || would_lose_lock).then(|| folder.join(SECOND_SPEC));

        let mut editors = Vec::new();
        for path in [&self.palette, &self.spec].into_iter().chain(&saved.second_spec) {
            let bytes =
                if files.has(path) { run.report.require(files.read_text_bytes(path))? } else { b"{}\n".to_vec() };
            editors.push((path.clone(), JsonEditor::open(path, &bytes, run.report)?, bytes));
        }
        let mut open: Vec<&mut JsonEditor> = editors.iter_mut().map(|(_, editor, _)| editor).collect();
        let edited = self.edit(&mut open, &wanted, &copies, &sheet).ok_or_else(|| {
            let message = "cannot add to the spec's `sheets` or to the palette's `variants`";
            Diagnostic::error(Code::InvalidValue, message).in_file(&self.spec).with_help("each must be an object")
        });
        saved.has_listed_variants = run.report.require(edited)?;
        let mut new_files: Vec<NewFile> = Vec::new();
        for (path, editor, old) in editors {
            new_files.extend(Some((path, editor.to_bytes())).filter(|(_, new)| *new != old));
        }

        let mut outcome = Outcome::of(&self.spec, &new_files, run)?;
        let is_changed = |(name, old): &(&String, &NewFile)| outcome.atlases.get(*name) != Some(old);
        if let Some(path) = self.outcome.atlases.iter().filter(is_changed).map(|(_, (path, _))| path).min() {
            let message = format!("the new variants would change the sheet of {}", words::path(path));
            let help = "give that sheet and its exports a list of `variants` with no `*`, and try again";
            return Err(run.report.stop(Diagnostic::error(Code::Differs, message).in_file(&self.spec).with_help(help)));
        }
        // The atlas records that the copies are outputs now, so a later `pack` may replace them.
        new_files.extend(outcome.atlases.remove(&sheet));
        Ok((new_files, outcome))
    }

    /// `editors` are those of the palette, the spec and any second spec. Returns whether sheets now list their variants.
    fn edit(
        &self,
        editors: &mut [&mut JsonEditor],
        wanted: &[&LearnedVariant],
        copies: &CopySheet<'_>,
        sheet: &str,
    ) -> Option<bool> {
        let [palette, spec, second @ ..] = editors else { return None };
        let mut has_listed = false;
        let new: Vec<_> = wanted.iter().filter(|variant| !self.variants.contains(&variant.name)).collect();
        for variant in &new {
            palette.set(&["variants", &variant.name], &variant.swap_text())?;
        }
        if let Some(root) = self.root.as_ref().filter(|_| !new.is_empty()) {
            has_listed = list_variants(root, &self.variants, spec)?;
        }
        if let [second] = second {
            if let Some(path) = self.root.as_ref().and_then(|root| root.get("palette")?.as_text()) {
                second.set(&["palette"], &quoted(path))?;
            }
            second.set(&["sheets", sheet], &copies.text(sheet, None))?;
        } else {
            self.root.iter().try_for_each(|root| make_room(root, spec))?;
            spec.set(&["sheets", sheet], &copies.text(sheet, self.root.as_ref()))?;
        }
        Some(has_listed)
    }
}

impl Outcome {
    /// Builds as if `new_files` were saved.
    fn of(spec: &Path, new_files: &[NewFile], run: &mut Run<'_>) -> Result<Self, Stopped> {
        let added = new_files.iter().map(|(path, bytes)| (path.clone(), &bytes[..]));
        let files: Arc<dyn Files> = Arc::new(Overlay::new(Arc::clone(&run.files), added));
        let mut outcome = Self::default();
        for path in [spec, &spec.with_file_name(SECOND_SPEC)].into_iter().filter(|path| files.has(path)) {
            let mut report = Report::default();
            outcome.add(path, &mut Run { files: Arc::clone(&files), ..run.trial(&mut report) });
            // The warnings are for `pack` to give.
            run.report.extend(report.into_diagnostics().into_iter().filter(|found| found.level() == Level::Error));
        }
        run.report.stop_if_errors_since(0).map(|()| outcome)
    }

    fn add(&mut self, spec: &Path, run: &mut Run<'_>) {
        let files = Arc::clone(&run.files);
        let sheets = project::open(Some(spec), &Overrides::default(), &*files, run.report).unwrap_or_default();
        self.is_stable |= sheets.iter().any(ProjectSheet::is_stable);
        let built = Vec::from_iter(run.build_all(&sheets).into_iter().map(|(_, built)| built));
        for (built, plan) in plan_all(&built, run) {
            let sheet = built.sheet.view();
            let art = sheet.frames().flat_map(|frame| sheet.files_of(frame.id)).map(|file| &file.path);
            self.art.extend(FxHashSet::from_iter(art).into_iter().map(|path| files.real_path(path)));
            for step in plan.steps {
                match step.output.map(|output| output.content) {
                    Some(Content::Atlas(text)) => {
                        _ = self.atlases.insert(sheet.name.to_owned(), (step.path, text.into()))
                    }
                    Some(_) => _ = self.outputs.insert(files.real_path(&step.path), step.state),
                    None => {}
                }
            }
        }
    }
}
