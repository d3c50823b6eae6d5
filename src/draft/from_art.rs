//! Drafts a spec for a folder of art.

use indexmap::{IndexMap, IndexSet};

use super::art_scan::{ArtImage, ArtScan, extension_of};
use super::cover::{cover, one_or_many};
use super::frame_entries::{companions, extensions, hints, normals_suffix, write_sheet};
use super::roles::{self, Role, Slices};
use super::spec_text::{SpecText, escape_glob, most_common, quoted};
use crate::spec::{DEFAULT_NAME, SOURCE_FOLDER};
use crate::syntax::json_lines::row;
use crate::syntax::name;

/// A longer draft is written more briefly.
const MOST_LINES: usize = 39;
/// More folders than this are more likely characters of one sheet than kinds of art.
const MOST_SHEETS: usize = 12;
const MOST_LISTED_EXPORTS: usize = 4;
/// Fewer images than this say nothing about what their folder is like.
const FEWEST_TYPICAL: usize = 3;

/// The images of each folder, with stems that start there. The folder `""` has those that are in none.
type ImagesByFolder<'a> = IndexMap<&'a str, Vec<ArtImage>>;

/// One way to draft a spec. If its spec does not build, another is tried.
pub struct ArtDraft<'a> {
    scan: &'a ArtScan,
    /// With their roles.
    images: Vec<ArtImage>,
    /// Whether the engine's export is only in a comment.
    pub is_export_refused: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Full,
    /// Globs in place of names, and fewer animations.
    Brief,
    /// Likewise, and each of several sheets is on one line.
    Dense,
}

impl<'a> ArtDraft<'a> {
    /// Unless it `is_plain`, it also follows the habits that the art shows.
    pub fn new(scan: &'a ArtScan, is_plain: bool) -> Self {
        let mut images = scan.images.clone();
        roles::assign_plain(&mut images);
        if !is_plain {
            roles::assign_habits(&mut images, scan.engine.is_some_and(|engine| engine.has_small_sheets));
        }
        Self { scan, images, is_export_refused: false }
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for detail in [Detail::Full, Detail::Brief, Detail::Dense] {
            text = self.text_with(detail);
            if text.lines().count() <= MOST_LINES {
                return text;
            }
        }
        text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
    }

    /// The images that are left out, since their Aseprite files are packed.
    pub fn exports(&self) -> Vec<String> {
        self.images.iter().filter(|image| image.role == Role::Export).map(ArtImage::file).collect()
    }

    /// Each file that is cut by its slices, with the number of its visible pixels that are in none.
    pub fn pixels_outside_slices(&self) -> impl Iterator<Item = (String, usize)> {
        self.images.iter().filter_map(|image| match image.slices {
            Slices::Drawings { pixels_outside: count @ 1.., .. } if image.role == Role::Sliced => {
                Some((image.file(), count))
            }
            _ => None,
        })
    }

    fn text_with(&self, detail: Detail) -> String {
        let mut spec = SpecText::default();
        let (parent, folders) = by_folder(&self.images);
        let is_split = differ_plainly(&folders);
        let has_own_sheets = self.images.iter().any(|image| image.role == Role::OwnSheet);
        if self.scan.source != SOURCE_FOLDER && (has_own_sheets || !is_split) {
            spec.set("source", quoted(&self.source_path(&[])));
        }
        spec.set("out", quoted(&self.scan.out));
        self.write_export(&mut spec);
        if !self.exports().is_empty() {
            spec.comment("Aseprite files are packed, so the images that were exported from them are in `ignore`.");
        }
        let is_brief = detail != Detail::Full;
        if !is_split {
            write_ignore(self.scan.ignored.iter().map(String::as_str), &self.images, &mut spec);
        }
        if !has_own_sheets && !is_split {
            write_sheet(&self.images, is_brief, &mut spec);
            return spec.finish();
        }

        let mut lines = self.own_sheets(is_split);
        let mut add_sheet = |wanted: &str, images: &[ArtImage], mut sheet: SpecText| {
            let is_grid = write_sheet(images, is_brief, &mut sheet);
            if !is_grid && !self.is_export_refused && self.scan.engine.is_some_and(|engine| engine.export == "defold") {
                sheet.comment("A tile source needs frames of one size.");
                sheet.set("exports", "[]");
            }
            let is_taken = |name: &str| {
                self.images
                    .iter()
                    .any(|image| image.role == Role::OwnSheet && name::folded(&image.stem) == name::folded(name))
            };
            let name = name::first_free(wanted, "_", |name| !is_taken(name));
            lines.extend(member(&name, sheet, detail == Detail::Dense));
        };
        if is_split {
            for (&folder, images) in folders.iter().filter(|(_, images)| images.iter().any(ArtImage::gives_frames)) {
                let mut sheet = SpecText::default();
                sheet.set("source", quoted(&self.source_path(&[parent, folder])));
                let others = folders.keys().copied().filter(|other| folder.is_empty() && !other.is_empty());
                let start: String =
                    [parent, folder].iter().filter(|part| !part.is_empty()).map(|part| format!("{part}/")).collect();
                let not_art = self.scan.ignored.iter().filter_map(|path| path.strip_prefix(&start));
                write_ignore(others.chain(not_art), images, &mut sheet);
                add_sheet(sheet_name(folder), images, sheet);
            }
        } else if self.images.iter().any(ArtImage::gives_frames) {
            add_sheet(DEFAULT_NAME, &self.images, SpecText::default());
        }
        spec.block("sheets", ['{', '}'], &lines);
        spec.finish()
    }

    /// From the spec's folder to some `folders` under the art's.
    fn source_path(&self, folders: &[&str]) -> String {
        let parts = [&*self.scan.source].into_iter().chain(folders.iter().copied());
        let path = Vec::from_iter(parts.filter(|part| !matches!(*part, "" | "."))).join("/");
        if path.is_empty() { ".".to_owned() } else { path }
    }

    fn write_export(&self, spec: &mut SpecText) {
        let Some(engine) = self.scan.engine else { return };
        let exports = row([quoted(engine.export)]);
        if self.is_export_refused {
            spec.comment(&format!("\"exports\": {exports}, cannot hold this art yet. Put it in, and `pack` says why."));
        } else {
            spec.set("exports", exports);
        }
    }

    /// A key of `sheets` for each extension of the files that get a sheet of their own. If the other art
    /// `is_split` by folder, the top level has no `ignore`.
    fn own_sheets(&self, is_split: bool) -> Vec<String> {
        let (own, others): (Vec<_>, Vec<_>) = self.images.iter().partition(|image| image.role == Role::OwnSheet);
        let mut lines = Vec::new();
        for (extension, capture) in extensions(own.iter().copied()).into_iter().zip(["{**x}", "{**y}"]) {
            let mut sheet = SpecText::default();
            let file = quoted(&format!("{capture}{extension}"));
            sheet.set("each", &file);
            let is_shared = |image: &&ArtImage| image.extension == extension && image.gives_frames();
            let shared: Vec<&ArtImage> = others.iter().copied().filter(is_shared).collect();
            if is_split || !shared.is_empty() {
                let mut ignored = ignore_globs(self.scan.ignored.iter().map(String::as_str), &self.images);
                ignored.extend(cover(shared, own.iter().copied()));
                sheet.set("ignore", one_or_many(&ignored));
            }
            sheet.set("layout", quoted("rows"));
            let has_map = |suffix: &&str| own.iter().any(|image| image.has_companion(suffix, &self.images));
            if let Some(suffix) = normals_suffix(&self.images).filter(has_map) {
                sheet.set("companions", companions(suffix));
                sheet.set("lints", r#"{ "empty-companion": "allow" }"#);
            }
            let tags = r#"{ "name": "{tag}", "untagged": "default" }"#;
            sheet.set("frames", format!("[{{ \"from\": {file}, \"tags\": {tags} }}]"));
            lines.extend(member(capture, sheet, !lines.is_empty()));
        }
        if !own.is_empty() {
            let source = quoted(&self.source_path(&[]));
            let beside = format!(
                "// To put them beside their files, add \"out\": {source}. `pack --force` replaces old exports."
            );
            lines.splice(
                0..0,
                ["// Each Aseprite file is a sheet, and each of its tags an animation.".to_owned(), beside],
            );
            lines.extend(hints(&own));
        }
        lines
    }
}

/// The lines of one of the `sheets`.
fn member(name: &str, sheet: SpecText, is_one_line: bool) -> Vec<String> {
    let text = if is_one_line { sheet.finish_on_one_line() } else { sheet.finish() };
    format!("{}: {},", quoted(name), text.trim_end()).lines().map(str::to_owned).collect()
}

/// The deepest folder that holds all the images, and the folders in it.
fn by_folder(images: &[ArtImage]) -> (&str, ImagesByFolder<'_>) {
    let starts = images[0].stem.rmatch_indices('/').map(|(slash, _)| &images[0].stem[..=slash]);
    let start = starts.chain([""]).find(|start| images.iter().all(|image| image.stem.starts_with(start))).unwrap_or("");
    let mut folders = ImagesByFolder::new();
    for image in images {
        let path = &image.stem[start.len()..];
        let (folder, stem) = path.split_once('/').unwrap_or(("", path));
        folders.entry(folder).or_default().push(ArtImage { stem: stem.to_owned(), ..image.clone() });
    }
    (start.trim_end_matches('/'), folders)
}

/// Whether some folders differ in the size of most of their images, or in having nine-slices, and each can be a sheet.
fn differ_plainly(folders: &ImagesByFolder<'_>) -> bool {
    let mut kinds = IndexSet::new();
    let framed = |images: &Vec<ArtImage>| Vec::from_iter(images.iter().filter(|image| image.gives_frames()).cloned());
    let folders: ImagesByFolder<'_> = folders
        .iter()
        .map(|(&folder, images)| (folder, framed(images)))
        .filter(|(_, images)| !images.is_empty())
        .collect();
    for (_, images) in folders.iter().filter(|(folder, images)| !folder.is_empty() && images.len() >= FEWEST_TYPICAL) {
        let size = most_common(images.iter().map(ArtImage::frame_size));
        let is_usual = images.iter().filter(|image| image.frame_size() == size).count() * 2 > images.len();
        kinds.insert((is_usual.then_some(size), images.iter().any(|image| image.has_guides)));
    }
    let mut names = IndexSet::new();
    let is_free = |name: &str| name::check_sheet(name).is_ok() && names.insert(name::folded(name));
    // If most images are in no folder, the folders are only parts of that one set.
    let in_none = folders.get("").map_or(0, Vec::len);
    kinds.len() > 1
        && in_none * 2 <= folders.values().map(Vec::len).sum()
        && folders.len() <= MOST_SHEETS
        && folders.keys().map(|folder| sheet_name(folder)).all(is_free)
}

fn sheet_name(folder: &str) -> &str {
    if folder.is_empty() { DEFAULT_NAME } else { folder }
}

fn write_ignore<'a>(paths: impl Iterator<Item = &'a str>, images: &[ArtImage], spec: &mut SpecText) {
    let globs = ignore_globs(paths, images);
    if !globs.is_empty() {
        spec.set("ignore", row(globs.iter().map(|glob| quoted(glob))));
    }
}

/// Also ignores each working copy that a glob for its extension would take, and each export.
fn ignore_globs<'a>(paths: impl Iterator<Item = &'a str>, images: &[ArtImage]) -> Vec<String> {
    let mut globs: Vec<String> = paths.map(escape_glob).collect();
    let extensions = extensions(images);
    for image in images {
        let taken = image.passed_over.iter().filter(|file| extensions.contains(&*extension_of(file.as_ref())));
        let folder = image.stem.rfind('/').map_or("", |slash| &image.stem[..=slash]);
        globs.extend(taken.map(|file| escape_glob(&format!("{folder}{file}"))));
    }
    let (exports, others): (Vec<_>, Vec<_>) = images.iter().partition(|image| image.role == Role::Export);
    let paths: Vec<String> = exports.iter().map(|image| escape_glob(&image.file())).collect();
    // A glob would also hide a drawing that is added later.
    [globs, if paths.len() <= MOST_LISTED_EXPORTS { paths } else { cover(exports, others) }].concat()
}
