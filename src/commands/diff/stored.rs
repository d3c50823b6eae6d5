//! Sheets that are already written: found from an atlas, from a PNG, or in a commit.

use std::path::{Path, PathBuf};

use super::git::Revision;
use crate::atlas::{Atlas, Page, names};
use crate::codec::file::damaged;
use crate::codec::png;
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::diff::{ReadFile, Snapshot, by_cell};
use crate::fs::{DISK, Files};
use crate::limits;
use crate::output::real_path;
use crate::raster::Size;
use crate::syntax::json;

/// An atlas, and the files beside it.
pub struct StoredSheet {
    pub atlas: Atlas,
    path: PathBuf,
    read: ReadFile<'static>,
}

/// For a file that does not open as an atlas, such as the JSON that Aseprite exports beside a PNG. One that is damaged
/// may be ours, and is reported.
fn is_another_tools(path: &Path) -> bool {
    let root = DISK.read_text(path).ok().and_then(|source| json::parse(&source, &mut Report::default()).ok());
    root.is_some_and(|root| root.get("meta").is_none_or(|meta| meta.get("pages").is_none()))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl StoredSheet {
    fn beside(atlas: Atlas, path: &Path) -> Self {
        let anchor = path.to_owned();
        Self { atlas, path: path.to_owned(), read: Box::new(move |file| DISK.read_bytes(&anchor.with_file_name(file))) }
    }

    pub fn none() -> Self {
        Self::beside(Atlas::default(), Path::new(""))
    }

    pub fn open(path: &Path, report: &mut Report) -> Result<Self, Stopped> {
        let bytes = DISK.read_text_bytes(path);
        let mut stored = Self::beside(Atlas::read(path, &report.require(bytes)?, report)?, path);
        stored.follow_renaming();
        Ok(stored)
    }

    /// `shown` is how messages name the atlas.
    pub fn in_commit(revision: Revision, shown: &Path, file: &str, report: &mut Report) -> Result<Self, Stopped> {
        let Some(bytes) = report.require(revision.read(file))? else { return Ok(Self::none()) };
        let (atlas, path) = (Atlas::read(shown, &bytes, report)?, shown.to_owned());
        let read = move |file: &str| {
            revision.read(file)?.ok_or_else(|| {
                Diagnostic::error(
                    Code::Git,
                    format!("{} was committed without {}", words::path(&path), words::quoted(file)),
                )
                .with_help("choose another `--base`, and commit the images with the atlas from now on")
            })
        };
        Ok(Self { atlas, path: shown.to_owned(), read: Box::new(read) })
    }

    /// The atlas that a PNG belongs to, and the variant that the PNG shows.
    pub fn for_image(image: &Path, report: &mut Report) -> Result<Option<(Self, Option<String>)>, Stopped> {
        let (file, whole) = (file_name(image), stem(image));
        let sheet = whole.split('.').next().unwrap_or_default();
        let atlases = [&whole, sheet].map(|sheet| image.with_file_name(names::atlas(sheet)));
        for path in atlases.iter().filter(|path| path.exists()) {
            let mut faults = Report::default();
            let opened = Self::open(path, &mut faults);
            if opened.is_err() && is_another_tools(path) {
                continue;
            }
            report.extend(faults.into_diagnostics());
            let stored = opened?;
            let shown = stored.atlas.pages.iter().flat_map(Page::images).find(|listed| listed.1 == file);
            if let Some(variant) = shown.map(|listed| listed.0.map(str::to_owned)) {
                return Ok(Some((stored, variant)));
            }
        }
        Ok(None)
    }

    pub fn by_cell(image: &Path, cell: Size, known: Option<&Atlas>) -> Result<Self, Diagnostic> {
        let bytes = DISK.read_bytes(image)?;
        let size = png::size(&bytes).map_err(|cause| damaged(image, &bytes, &cause))?;
        if u64::from(size.w.div_ceil(cell.w)) * u64::from(size.h.div_ceil(cell.h)) > limits::FRAMES as u64 {
            let message = format!(
                "{} has more than the limit of {} cells of {cell}",
                words::path(image),
                words::number(limits::FRAMES)
            );
            return Err(Diagnostic::error(Code::Limit, message).in_file(image).with_help("give a larger `--cell`"));
        }
        let atlas = by_cell(&file_name(image), size, cell, known);
        Ok(Self { atlas, path: image.to_owned(), read: Box::new(move |_| Ok(bytes.clone())) })
    }

    /// A copy kept as `old.json` and `old.png` still says `sheet.png`, which by now is the new image.
    fn follow_renaming(&mut self) {
        let own = stem(&self.path);
        let Some(listed) = self.atlas.pages.first().map(|page| stem(Path::new(&page.image))) else { return };
        if own == listed || !self.path.with_extension("png").is_file() {
            return;
        }
        let renamed = |file: &String| file.strip_prefix(&listed).map_or(file.clone(), |rest| format!("{own}{rest}"));
        for page in &mut self.atlas.pages {
            page.image = renamed(&page.image);
            page.variants.values_mut().for_each(|file| *file = renamed(file));
            page.variants.retain(|_, file| self.path.with_file_name(file).is_file());
        }
    }

    /// Makes one variant's images the base sheet, and forgets the others.
    pub fn show_only(&mut self, variant: Option<&str>) {
        for page in &mut self.atlas.pages {
            page.image = page.image_of(variant).unwrap_or(&page.image).to_owned();
            page.variants.clear();
        }
    }

    /// A flat atlas lists no team copies, so those that `other` has are looked for beside it.
    pub fn find_variants_of(&mut self, other: &Atlas) {
        let [page] = self.atlas.pages.as_mut_slice() else { return };
        if page.size == Size::default() {
            let sheet = stem(Path::new(&page.image));
            let files = other.variants().map(|name| (name.to_owned(), names::file(&sheet, 0, Some(name), "png")));
            page.variants.extend(files.filter(|(_, file)| (self.read)(file).is_ok()));
        }
    }

    /// A copy of an atlas without its images shows the new pixels on both sides, and so hides every repaint.
    pub fn warning_if_shared_with(&self, other: &Self) -> Option<Diagnostic> {
        let image = |side: &Self| Some(side.path.with_file_name(&side.atlas.pages.first()?.image));
        let (own, others) = (image(self)?, image(other)?);
        let is_shared = real_path(&own) == real_path(&others) && real_path(&self.path) != real_path(&other.path);
        let message = format!("both atlases use {}, so no repainted frame can show", words::path(&own));
        let help = format!("keep the old image too, as {}", words::path(&self.path.with_extension("png")));
        is_shared.then(|| Diagnostic::warning(Code::Mismatch, message).in_file(&self.path).with_help(help))
    }

    /// The atlas and all that it lists.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let images = self.atlas.pages.iter().flat_map(Page::images);
        let files = images.map(|(_, file)| file).chain(self.atlas.files.iter().map(String::as_str));
        files.map(|file| self.path.with_file_name(file)).chain([self.path.clone()])
    }

    pub fn into_snapshot(self) -> Snapshot<'static> {
        Snapshot::stored(self.atlas, &self.path, self.read)
    }
}
