//! Sheets that are already written: found from an atlas, or from a PNG.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::snapshot::{ReadFile, Snapshot, atlas_of_cells};
use crate::atlas::{Atlas, AtlasPage, names};
use crate::codec::png;
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, damaged, words};
use crate::fs::Files;
use crate::import::{ImportedAtlas, art_files, is_flat};
use crate::limits;
use crate::raster::{Image, Size};
use crate::spec::{DEFAULT_CELL, SheetImage};
use crate::syntax::{json, name};

/// An atlas, and the files beside it.
pub struct StoredSheet<'a> {
    pub atlas: Atlas,
    /// If the user named the sheet by a variant's PNG, that variant.
    named_variant: Option<String>,
    path: PathBuf,
    /// Another tool's atlas, and its images.
    imported: Option<(ImportedAtlas, Vec<Image>)>,
    read: ReadFile<'a>,
}

/// Whether a file is valid JSON but not our atlas, such as what Aseprite exports beside a PNG.
fn is_another_tools(path: &Path, files: &dyn Files) -> bool {
    let root = files.read_text(path).ok().and_then(|source| json::parse(&source, &mut Report::default()).ok());
    root.is_some_and(|root| root.get("meta").is_none_or(|meta| meta.get("pages").is_none()))
}

impl<'a> StoredSheet<'a> {
    pub fn new(atlas: Atlas, path: &Path, read: ReadFile<'a>) -> Self {
        Self { atlas, named_variant: None, path: path.to_owned(), imported: None, read }
    }

    /// `images` has the bytes of each file that `atlas` lists.
    fn in_memory(atlas: Atlas, path: &Path, images: IndexMap<String, Vec<u8>>) -> Self {
        let missing = |file: &str| Diagnostic::io("read", Path::new(file), &std::io::ErrorKind::NotFound.into());
        Self::new(atlas, path, Box::new(move |file| images.get(file).cloned().ok_or_else(|| missing(file))))
    }

    /// The side of a diff on which the sheet does not exist.
    pub fn empty() -> Self {
        Self::in_memory(Atlas::default(), Path::new(""), IndexMap::new())
    }

    /// Opens any atlas that `unpack` reads.
    pub fn open(path: &Path, files: &'a dyn Files, report: &mut Report) -> Result<Self, Stopped> {
        let mut faults = Report::default();
        let ours = Self::open_ours(path, files, &mut faults);
        if ours.is_ok() || is_flat(path, files) {
            report.extend(faults.into_diagnostics());
            return ours;
        }
        let before = report.error_count();
        let mut imported = ImportedAtlas::read(path, files, report)?;
        imported.follow_renaming(files);
        let pages = imported.load_pages(files, report)?;
        report.stop_if_errors_since(before)?;
        let stored = Self::in_memory(imported.atlas.clone(), path, IndexMap::new());
        Ok(Self { imported: Some((imported, pages)), ..stored })
    }

    fn open_ours(path: &Path, files: &'a dyn Files, report: &mut Report) -> Result<Self, Stopped> {
        let atlas = Atlas::read(path, &report.require(files.read_text_bytes(path))?, report)?;
        let atlas_path = path.to_owned();
        let mut stored =
            Self::new(atlas, path, Box::new(move |file| files.read_bytes(&atlas_path.with_file_name(file))));
        stored.follow_renaming(files);
        Ok(stored)
    }

    /// The sheet that a PNG belongs to. For `sheet.red.png`, it tries `sheet.red.json` and then `sheet.json`.
    pub fn for_image(image: &Path, files: &'a dyn Files, report: &mut Report) -> Result<Option<Self>, Stopped> {
        let file = name::of_file(image);
        let stem = name::stem_of_file(image);
        let ends = [stem.len()].into_iter().chain(stem.rmatch_indices('.').map(|(dot, _)| dot));
        let atlases: Vec<PathBuf> = ends.map(|end| image.with_file_name(names::atlas(&stem[..end]))).collect();
        for path in atlases.iter().filter(|path| files.exists(path)) {
            let mut faults = Report::default();
            let opened = Self::open_ours(path, files, &mut faults);
            if opened.is_err() && is_another_tools(path, files) {
                continue;
            }
            report.extend(faults.into_diagnostics());
            let stored = opened?;
            let listed = stored.atlas.pages.iter().flat_map(AtlasPage::images).find(|&(_, listed)| listed == file);
            if let Some((variant, _)) = listed {
                return Ok(Some(Self { named_variant: variant.map(str::to_owned), ..stored }));
            }
        }
        Ok(None)
    }

    /// A PNG with each cell as a frame. `known` is the other side's atlas, if it has one.
    fn atlas_of_cells(image: &Path, cell: Size, known: Option<&Atlas>, files: &dyn Files) -> Result<Self, Diagnostic> {
        let bytes = files.read_bytes(image)?;
        let size = png::size(&bytes).map_err(|cause| damaged(image, &bytes, &cause))?;
        if u64::from(size.w.div_ceil(cell.w)) * u64::from(size.h.div_ceil(cell.h)) > limits::FRAMES as u64 {
            let limit = words::number(limits::FRAMES);
            let message = format!("{} has more than the limit of {limit} cells of {cell}", words::path(image));
            return Err(Diagnostic::error(Code::Limit, message).in_file(image).with_help("give a larger `--cell`"));
        }
        let atlas = atlas_of_cells(&name::of_file(image), size, cell, known);
        Ok(Self::in_memory(atlas, image, IndexMap::from([(name::of_file(image), bytes)])))
    }

    /// A copy kept as `old.json` and `old.png` still says `sheet.png`, which by now is the new image.
    fn follow_renaming(&mut self, files: &dyn Files) {
        let own = name::stem_of_file(&self.path);
        let Some(listed) = self.atlas.pages.first().map(|page| name::stem_of_file(Path::new(&page.image))) else {
            return;
        };
        let written_as = self.atlas.atlas_file.clone().unwrap_or_else(|| names::atlas(&listed));
        let is_copy = name::folded(&name::of_file(&self.path)) != name::folded(&written_as);
        let is_written = self.atlas.image == SheetImage::Written;
        if !is_copy || !is_written || own == listed || !files.is_file(&self.path.with_extension("png")) {
            return;
        }
        let renamed = |file: &String| file.strip_prefix(&listed).map_or(file.clone(), |rest| format!("{own}{rest}"));
        for page in &mut self.atlas.pages {
            page.image = renamed(&page.image);
            for images in [&mut page.variants, &mut page.companions] {
                images.retain(|_, file| {
                    *file = renamed(file);
                    files.is_file(&self.path.with_file_name(file))
                });
            }
        }
    }

    /// Makes the named variant's images the base sheet, and forgets the others.
    fn keep_only_named_image(&mut self) {
        for page in &mut self.atlas.pages {
            page.image = page.image_of(self.named_variant.as_deref()).unwrap_or(&page.image).to_owned();
            page.variants.clear();
            page.companions.clear();
        }
    }

    /// A flat atlas lists no team copies, so those that `other` has are looked for beside it.
    pub fn find_variants_of(&mut self, other: &Atlas) {
        let [page] = self.atlas.pages.as_mut_slice() else { return };
        if page.size == Size::default() {
            let sheet = name::stem_of_file(Path::new(&page.image));
            let files = other.variants().map(|name| (name.to_owned(), names::file(&sheet, 0, Some(name), "png")));
            page.variants.extend(files.filter(|(_, file)| (self.read)(file).is_ok()));
        }
    }

    /// Whether another tool made it, or a game's own script.
    pub fn is_a_games_own(&self) -> bool {
        self.imported.is_some() || self.atlas.pages.iter().any(|page| page.size == Size::default())
    }

    /// For another tool's atlas, and the sheet that is `built` from its art. That tool may call a frame `hero.png`, and
    /// may write down the pivot that a frame has anyway.
    pub fn name_frames_like(&mut self, built: &Atlas) {
        let Some((imported, _)) = &mut self.imported else { return };
        let is_free = |name: &str, of: &Atlas| !of.frames.contains_key(name);
        let files = art_files::name_files(imported, &mut Report::default()).into_iter();
        let renamed = files.filter(|file| {
            is_free(file.name, built) && !is_free(&file.stem, built) && is_free(&file.stem, &imported.atlas)
        });
        let new_names: FxHashMap<String, String> = renamed.map(|file| (file.name.clone(), file.stem)).collect();
        let new_name = |name: &String| new_names.get(name).unwrap_or(name).clone();

        imported.repeats = imported.repeats.iter().map(new_name).collect();
        for step in imported.atlas.anims.values_mut().flat_map(|anim| &mut anim.frames) {
            *step = new_name(step);
        }
        for (name, mut frame) in std::mem::take(&mut imported.atlas.frames) {
            let name = new_name(&name);
            if built.frames.get(&name).is_some_and(|built| built.geometry.pivot.is_none()) {
                frame.geometry.pivot.take_if(|pivot| *pivot == [0.5, 0.5]);
            }
            imported.atlas.frames.insert(name, frame);
        }
    }

    /// A copy of an atlas without its images shows the new pixels on both sides, and so hides every repaint.
    pub fn warning_if_shared_with(&self, other: &Self, files: &dyn Files) -> Option<Diagnostic> {
        let image = |side: &Self| side.atlas.pages.first().and(side.paths().next());
        let own = image(self)?;
        let others = image(other)?;
        let is_same = |one: &Path, other: &Path| files.real_path(one) == files.real_path(other);
        let is_shared = is_same(&own, &others) && !is_same(&self.path, &other.path);
        let message = format!("both atlases use {}, so no repainted frame can show", words::path(&own));
        let help = format!("keep the old image too, as {}", words::path(&self.path.with_extension("png")));
        is_shared.then(|| Diagnostic::warning(Code::Mismatch, message).in_file(&self.path).with_help(help))
    }

    /// The atlas and all that it lists.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let images = self.atlas.pages.iter().flat_map(AtlasPage::files);
        let files = images.chain(self.atlas.files.iter().map(String::as_str));
        let beside = files.map(|file| self.path.with_file_name(file));
        let imported = self
            .imported
            .iter()
            .flat_map(|(imported, _)| imported.pages.iter().map(|page| &page.image).chain(&imported.atlas_files));
        imported.cloned().chain(beside).chain([self.path.clone()])
    }

    pub fn into_snapshot(self) -> Snapshot<'a> {
        match self.imported {
            Some((imported, pages)) => Snapshot::imported(imported, pages),
            None => Snapshot::stored(self.atlas, &self.path, self.read),
        }
    }
}

/// What `git difftool` passes for the side on which a file does not exist.
pub fn is_null_device(path: &Path) -> bool {
    path == Path::new("/dev/null") || cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul")
}

fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

/// Two sheets that the user names, each by its atlas or by a PNG. A side is `None` if its PNG has no atlas.
pub fn pair_stored<'a>(
    paths: [&Path; 2],
    [old, new]: [Option<StoredSheet<'a>>; 2],
    cell: Option<Size>,
    files: &'a dyn Files,
    report: &mut Report,
) -> Result<[StoredSheet<'a>; 2], Stopped> {
    let atlas = match (old, new) {
        (Some(mut old), Some(mut new)) => {
            // `sheet.png` against `sheet.red.png` asks about those two images.
            if old.named_variant != new.named_variant {
                old.keep_only_named_image();
                new.keep_only_named_image();
            }
            return Ok([old, new]);
        }
        (old, new) => new.or(old).map(|side| side.atlas),
    };

    // A PNG has no atlas, so both sides are compared cell by cell.
    let atlas = atlas.as_ref();
    let cell = cell.or(atlas.and_then(|atlas| atlas.cell)).unwrap_or(DEFAULT_CELL);
    let [old, new] = paths.map(|path| {
        let image = match atlas.and_then(|atlas| atlas.pages.first()) {
            _ if is_null_device(path) => return Ok(StoredSheet::empty()),
            Some(page) if !is_png(path) => path.with_file_name(&page.image),
            _ => path.to_owned(),
        };
        report.require(StoredSheet::atlas_of_cells(&image, cell, atlas, files))
    });
    Ok([old?, new?])
}
