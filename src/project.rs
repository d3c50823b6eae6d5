//! Finds the project that a path stands for, and reads its sheets. A project is a spec, or a plain folder of images.

mod old_sheets;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use old_sheets::OldSheets;

use crate::atlas::FoundAtlas;
use crate::codec::file::is_image;
use crate::diagnostic::{Code, Diagnostic, Report, Span, Stopped, suggest, words};
use crate::export::{self, ExportEntry};
use crate::fs::Files;
use crate::spec::{FILE_NAME, LayoutKind, OutputPaths, Overrides, Settings, Spec, SpecDocument};
use crate::syntax::{Globs, NamePattern, name};

/// What a project says of one sheet.
#[derive(Debug)]
pub struct ProjectSheet {
    pub spec: Spec,
    pub exports: Vec<ExportEntry>,
    /// One for each sheet of its project, also those that a run leaves out.
    pub all_places: Arc<[SheetPaths]>,
    /// Its own index in `all_places`.
    pub index: usize,
    /// The atlases of sheets whose files are gone from its `source`. It is this sheet's job to clear their outputs away.
    pub gone: Arc<[FoundAtlas]>,
}

/// Where a sheet reads and writes, which the other sheets of its project need to know.
#[derive(Debug)]
pub struct SheetPaths {
    pub settings: Settings,
    pub ignore: Globs,
    /// As in [`Spec::page_image_names`].
    pub page_image_names: Vec<String>,
    /// What the paths of its exports' images start with, under `out`.
    pub image_path_starts: Vec<String>,
    /// As in [`ProjectSheet::gone`], even in a run that leaves them where they are.
    pub gone: Arc<[FoundAtlas]>,
}

/// The sheets that `--sheet` asks for.
pub struct SheetChoice(Vec<NamePattern>);

/// The project's sheets, of which at least one can be built. `path` is a spec file, a folder that holds one, or a plain
/// folder of images. `None` looks for a spec in the current folder and then above it.
pub fn open(
    path: Option<&Path>,
    overrides: &Overrides,
    files: &dyn Files,
    report: &mut Report,
) -> Result<Vec<ProjectSheet>, Stopped> {
    let sheets = read(path, overrides, files, report)?;
    if sheets[0].spec.path.is_none() {
        for settings in Spec::settings_of(Path::new(FILE_NAME), files) {
            report.require(check_plain_folder(&sheets[0], &settings, files))?;
        }
    }
    Ok(sheets)
}

/// The same, for sheets that will not be written.
pub fn read(
    path: Option<&Path>,
    overrides: &Overrides,
    files: &dyn Files,
    report: &mut Report,
) -> Result<Vec<ProjectSheet>, Stopped> {
    let path = report.require(locate(path, files))?;
    let spec_path = spec_at(&path, files);
    if files.has(&spec_path) {
        let mut sheets = Vec::new();
        let before = report.error_count();
        let document = SpecDocument::parse(&report.require(files.read_json_text(&spec_path))?, report)?;
        let old = OldSheets::find(&document.atlas_patterns(overrides, files), files);
        for spec in document.resolve_among(&old.images(files), overrides, files, report)? {
            let name = spec.sheet_name().map(str::to_owned);
            let mut faults = Report::default();
            sheets.push(ProjectSheet::new(spec, files, &mut faults));
            report.extend_for_sheet(faults, name.as_deref());
        }
        let mut sheets: Vec<ProjectSheet> = sheets.into_iter().collect::<Result<_, _>>()?;
        if !sheets.iter().any(|sheet| sheet.spec.are_frames_known) {
            return Err(Stopped);
        }
        // A sheet whose `out` could not be read would seem to be gone.
        if report.error_count() == before {
            old.hand_out_gone(&mut sheets, files);
        }
        let all_places: Arc<[_]> = sheets.iter().map(SheetPaths::of).collect();
        for (index, sheet) in sheets.iter_mut().enumerate() {
            (sheet.all_places, sheet.index) = (Arc::clone(&all_places), index);
        }
        return Ok(sheets);
    }
    Ok(vec![ProjectSheet::new(Spec::for_folder(&path, overrides, files, report)?, files, report)?])
}

/// `pack source`, typed in a project, must not replace the spec's sheet with one that has no animations or autotiles.
fn check_plain_folder(sheet: &ProjectSheet, of_spec: &Settings, files: &dyn Files) -> Result<(), Diagnostic> {
    let atlas_of = |settings: &Settings| name::folded(&files.real_path(&settings.paths.atlas_path()).to_string_lossy());
    if atlas_of(&sheet.spec.settings) != atlas_of(of_spec) {
        return Ok(());
    }
    let folder = words::path(sheet.origin());
    let atlas = words::path(&sheet.atlas_path());
    let message = format!("packing the folder {folder} would replace {atlas}, which belongs to {FILE_NAME}");
    let help = "leave the folder out to use the spec, or choose other outputs with `--name` or `--out`";
    Err(Diagnostic::error(Code::Overwrite, message).in_file(Path::new(FILE_NAME)).with_help(help))
}

/// Where the spec that `path` stands for is, or would be.
pub fn spec_at(path: &Path, files: &dyn Files) -> PathBuf {
    if files.is_folder(path).unwrap_or(false) { path.join(FILE_NAME) } else { path.to_owned() }
}

/// A path that exists, for [`open`].
pub fn locate(path: Option<&Path>, files: &dyn Files) -> Result<PathBuf, Diagnostic> {
    let path = path.map_or_else(|| nearest_spec(files), |path| Ok(name::tidy(path)))?;
    let is_folder = files.is_folder(&path).map_err(|error| not_found(&path, &error, files))?;
    if is_image(&path) && !is_folder {
        let message = format!("{} is an image, not a spec or a folder", words::path(&path));
        let help = "name the folder that holds the images";
        return Err(Diagnostic::error(Code::NoSpec, message).in_file(&path).with_help(help));
    }
    Ok(path)
}

impl ProjectSheet {
    pub fn new(mut spec: Spec, files: &dyn Files, report: &mut Report) -> Result<Self, Stopped> {
        let exports = export::read(&spec, files, report)?;
        spec.export_variants = exports.iter().flat_map(ExportEntry::variants).cloned().collect();
        let mut sheet = Self { spec, exports, all_places: Arc::default(), index: 0, gone: Arc::default() };
        sheet.all_places = Arc::new([SheetPaths::of(&sheet)]);
        Ok(sheet)
    }

    pub fn name(&self) -> &str {
        &self.spec.settings.name
    }

    pub fn shares_project_with(&self, other: &Self) -> bool {
        self.origin() == other.origin()
    }

    /// The spec file, or the plain folder.
    pub fn origin(&self) -> &Path {
        self.spec.path.as_ref().unwrap_or(&self.spec.settings.source)
    }

    pub fn out(&self) -> &Path {
        &self.spec.settings.out
    }

    pub fn paths(&self) -> &OutputPaths {
        &self.spec.settings.paths
    }

    pub fn atlas_path(&self) -> PathBuf {
        self.paths().atlas_path()
    }

    pub fn is_stable(&self) -> bool {
        self.spec.settings.packing.kind == LayoutKind::Stable
    }

    /// The output folder, and the spec's if a lock or another file goes there.
    pub fn written_folders(&self) -> impl Iterator<Item = &Path> {
        let paths = self.paths();
        let mut chosen = self.exports.iter().filter_map(|export| export.file.as_ref()).chain([&paths.atlas]);
        let leaves_out = self.is_stable() || chosen.any(|file| paths.seen_from_out(file).starts_with("../"));
        [self.out()].into_iter().chain(self.spec.path.as_deref().and_then(Path::parent).filter(|_| leaves_out))
    }

    /// Where a stable layout is recorded.
    pub fn lock_path(&self) -> PathBuf {
        let extension = self.spec.sheet_name().map_or("lock".to_owned(), |sheet| sheet.replace('/', "~") + ".lock");
        let default_atlas = || self.out().join(format!("{}.json", self.spec.settings.name));
        self.spec.path.clone().unwrap_or_else(default_atlas).with_extension(extension)
    }

    /// The files that the sheet reads, apart from its art and its lock.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let of_spec =
            self.spec.path.iter().chain(&self.spec.palette.files).chain(&self.spec.palette_files).map(PathBuf::as_path);
        of_spec.chain(self.exports.iter().filter_map(ExportEntry::input))
    }
}

impl SheetPaths {
    fn of(ProjectSheet { spec, exports, gone, .. }: &ProjectSheet) -> Self {
        let page_image_names = spec.page_image_names();
        let image_path_starts =
            exports.iter().filter_map(|export| export.image_path_start(&spec.settings.name)).collect();
        let gone = Arc::clone(gone);
        Self { settings: spec.settings.clone(), ignore: spec.ignore.clone(), page_image_names, image_path_starts, gone }
    }
}

impl SheetChoice {
    /// With no `names`, it is every sheet.
    pub fn new(names: &[String]) -> Self {
        Self(names.iter().map(|name| NamePattern::from_stars(name, &Span::default())).collect())
    }

    pub fn includes(&self, sheet: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|wanted| wanted.matches(sheet))
    }

    /// Reports each name that fits none of `sheets`.
    pub fn check<'a>(&self, sheets: impl Iterator<Item = &'a str> + Clone, report: &mut Report) -> Result<(), Stopped> {
        let before = report.error_count();
        for wanted in self.0.iter().filter(|wanted| !sheets.clone().any(|sheet| wanted.matches(sheet))) {
            let wanted = wanted.to_string();
            let error = Diagnostic::error(Code::UnknownName, format!("no sheet matches {}", words::quoted(&wanted)));
            report.push(error.with_help(suggest::one_of(&wanted, sheets.clone())));
        }
        report.stop_if_errors_since(before)
    }
}

fn nearest_spec(files: &dyn Files) -> Result<PathBuf, Diagnostic> {
    let here = files.real_path(Path::new("."));
    let mut ways_up = (0..here.ancestors().count()).map(|levels| PathBuf::from("../".repeat(levels)).join(FILE_NAME));
    ways_up.find(|path| files.has(path)).ok_or_else(|| {
        Diagnostic::error(Code::NoSpec, format!("there is no {FILE_NAME} in this folder or any above it")).with_help(
            "start a project with `bakesheet init`, or name a spec; `bakesheet pack .` packs the images in this folder",
        )
    })
}

fn not_found(path: &Path, error: &std::io::Error, files: &dyn Files) -> Diagnostic {
    let siblings = files.names_in(path.parent().unwrap_or(path));
    let wrong = name::of_file(path);
    let others = siblings.iter().map(String::as_str).filter(|name| *name != wrong);
    Diagnostic::io("open", path, error).maybe_help(suggest::did_you_mean(&wrong, others))
}
