//! A game's old atlas and its images, and the files beside them that rely on the places of its frames.

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};

use crate::codec::png;
use crate::diagnostic::{Report, Stopped};
use crate::fs::Files;
use crate::import::{AtlasFormat, ImageLoader, ImportedAtlas, PageFiles};
use crate::raster::Image;
use crate::syntax::name;

/// Files that are read to find out whether they are an atlas of the same image.
const ATLAS_EXTENSIONS: [&str; 6] = ["json", "xml", "atlas", "plist", "tpsheet", "txt"];
/// Files of other kinds that pick parts of an image: Tiled's, Godot's, bitmap fonts and stylesheets.
const PICKER_EXTENSIONS: [&str; 8] = ["tsx", "tsj", "tmx", "tmj", "tres", "tscn", "fnt", "css"];

pub struct OldSheet {
    pub imported: ImportedAtlas,
    /// None for a flat atlas whose image is not drawn yet.
    pub pages: Vec<Image>,
    pub further_images: Vec<FurtherImages>,
}

/// A team's, a variant's or a companion's images, one for each page.
pub struct FurtherImages {
    pub name: String,
    pub is_companion: bool,
    pub paths: Vec<PathBuf>,
}

impl OldSheet {
    pub fn open(path: &Path, files: &dyn Files, report: &mut Report) -> Result<Self, Stopped> {
        let before = report.error_count();
        let mut imported = ImportedAtlas::read(path, files, report)?;
        let is_undrawn =
            imported.format == AtlasFormat::Flat && !imported.pages.iter().any(|page| files.has(&page.image));
        let pages = if is_undrawn { Vec::new() } else { imported.load_pages(files, report)? };
        report.stop_if_errors_since(before)?;
        let mut old = Self { imported, pages, further_images: Vec::new() };
        old.further_images = old.find_further_images(files);
        Ok(old)
    }

    /// Whether bakesheet wrote the atlas.
    pub fn is_ours(&self) -> bool {
        self.imported.format == AtlasFormat::Flat && self.imported.atlas.pages[0].size.area() > 0
    }

    /// `None` if one cannot be read, or has another size than its page.
    pub fn load(&self, images: &FurtherImages, files: &dyn Files) -> Option<Vec<Image>> {
        let mut loader = ImageLoader::new(files);
        let mut loaded = Vec::new();
        for (page, path) in images.paths.iter().enumerate() {
            let is_premultiplied = !images.is_companion && self.imported.pages[page].is_premultiplied;
            let image = loader.load(path, is_premultiplied, &mut Report::default()).ok()?;
            loaded.push(Some(image).filter(|image| self.pages.get(page).map(Image::size) == Some(image.size()))?);
        }
        Some(loaded)
    }

    /// Those that the atlas lists and that exist, and each `<image>.<name>.png` beside its images.
    fn find_further_images(&self, files: &dyn Files) -> Vec<FurtherImages> {
        let pages = &self.imported.pages;
        let mut found = Vec::new();
        let mut add = |name: &str, is_companion, path_of: &dyn Fn(&PageFiles) -> Option<PathBuf>| {
            let paths = pages.iter().map(|page| path_of(page).filter(|path| files.has(path)));
            if let Some(paths) = paths.collect() {
                found.push(FurtherImages { name: name.to_owned(), is_companion, paths });
            }
        };
        for name in pages[0].variants.keys() {
            add(name, false, &|page| page.variants.get(name).cloned());
        }
        for name in pages[0].companions.keys() {
            add(name, true, &|page| page.companions.get(name).cloned());
        }
        let start = format!("{}.", name::stem_of_file(&pages[0].image));
        for path in self.images_like(0, files) {
            if let Some(name) = name::stem_of_file(&path).strip_prefix(&start) {
                add(name, false, &|page| Some(page.image.with_extension(format!("{name}.png"))));
            }
        }
        found
    }

    /// The files that go by the places of the frames, apart from the atlas and its base images.
    pub(super) fn other_users(&self, files: &dyn Files) -> IndexSet<PathBuf> {
        let mut users: IndexSet<PathBuf> = self.further_images.iter().flat_map(|images| images.paths.clone()).collect();
        users.extend((0..self.pages.len()).flat_map(|page| self.images_like(page, files)));

        let images = || self.imported.pages.iter().map(|page| &page.image);
        let real_images: IndexSet<PathBuf> = images().map(|image| files.real_path(image)).collect();
        let real_atlases: IndexSet<PathBuf> =
            self.imported.atlas_files.iter().map(|path| files.real_path(path)).collect();
        let folders = self.imported.atlas_files.iter().chain(images()).filter_map(|path| path.parent());
        let folders: IndexMap<PathBuf, &Path> = folders.map(|folder| (files.real_path(folder), folder)).collect();
        for path in folders.values().flat_map(|folder| files.names_in(folder).into_iter().map(|file| folder.join(file)))
        {
            let is_user = if has_extension(&path, &PICKER_EXTENSIONS) {
                let text = files.read_text(&path);
                text.is_ok_and(|source| images().any(|image| mentions(&source.text, &name::of_file(image))))
            } else if has_extension(&path, &ATLAS_EXTENSIONS) && !real_atlases.contains(&files.real_path(&path)) {
                ImportedAtlas::read(&path, files, &mut Report::default()).is_ok_and(|mut other| {
                    other.follow_renaming(files);
                    other.pages.iter().any(|page| real_images.contains(&files.real_path(&page.image)))
                })
            } else {
                false
            };
            users.extend(is_user.then_some(path));
        }
        users
    }

    /// The unlisted PNGs beside a page that have its size, and a name like `hero.red.png` or `hero_n.png` for `hero.png`.
    fn images_like(&self, page: usize, files: &dyn Files) -> Vec<PathBuf> {
        let image = &self.imported.pages[page].image;
        let stem = name::stem_of_file(image);
        let neighbours = files.names_in(image.parent().unwrap_or(Path::new("")));
        let mut found = Vec::new();
        for file in &neighbours {
            let Some(rest) = file.strip_prefix(&stem).and_then(|rest| rest.strip_suffix(".png")) else { continue };
            // `ui_icons.png` is a sheet of its own, if `ui_icons.json` is there.
            let has_atlas = || ATLAS_EXTENSIONS.iter().any(|kind| neighbours.contains(&format!("{stem}{rest}.{kind}")));
            let path = image.with_file_name(file);
            let size = || png::size(&files.read_bytes(&path).ok()?).ok();
            if (rest.starts_with('.') || rest.starts_with(['_', '-']) && !has_atlas())
                && !self.imported.paths().any(|listed| *listed == path)
                && size().is_some_and(|size| self.pages.get(page).map(Image::size) == Some(size))
            {
                found.push(path);
            }
        }
        found
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Whether the text has this file's name, and not only as the end of a longer one.
fn mentions(text: &str, file: &str) -> bool {
    text.match_indices(file).any(|(at, _)| !text[..at].ends_with(|c: char| c.is_alphanumeric() || "_-.".contains(c)))
}
