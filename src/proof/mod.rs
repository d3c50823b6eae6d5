//! The proof that a new sheet can take the place of a game's old files, so that the game sees no change.
//!
//! Both atlases go through the same reader, and are then compared. Nothing here knows what an export can say.

mod keys;
mod old_sheet;
mod outside;

use std::path::{Path, PathBuf};

pub use old_sheet::OldSheet;
pub use outside::extrusion;

use crate::atlas::AtlasPage;
use crate::bake::Channel;
use crate::build::BuiltSheet;
use crate::codec::file::FileKind;
use crate::diagnostic::{Report, words};
use crate::fs::{Files, Overlay};
use crate::import::ImportedAtlas;
use crate::parallel;
use crate::raster::{AlphaMode, Image};
use crate::syntax::name;

/// A message names this many differences, frames or files.
const MOST_NAMES: usize = 5;

/// The atlas at `path` and its images, if `new` can take their place. Otherwise what differs, if it is an atlas at all.
pub fn replaceable_files(path: &Path, new: &BuiltSheet, files: &dyn Files) -> Result<Vec<PathBuf>, Vec<String>> {
    let old = OldSheet::open(path, files, &mut Report::default()).map_err(|_| Vec::new())?;
    let found = differences(&old, new, files);
    if !found.is_empty() {
        return Err(found);
    }
    let further = old.further_images.into_iter().flat_map(|images| images.paths);
    Ok(old.imported.paths().cloned().chain(further).collect())
}

/// Each is a sentence. With none, the proof holds.
pub fn differences(old: &OldSheet, new: &BuiltSheet, files: &dyn Files) -> Vec<String> {
    let new_atlas = read_new(old.imported.path(), new, files);
    let Some(new_atlas) = new_atlas.filter(|atlas| atlas.format.has_keys_of(old.imported.format)) else {
        return vec![format!("the new sheet has no {} in its format", words::path(old.imported.path()))];
    };
    let mut found = keys::differences(&old.imported, &new_atlas);
    let proof = Proof { old, new, new_atlas, files };
    found.extend(proof.of_images());
    found.extend(proof.of_exports());
    if !proof.keeps_every_place() {
        let users = old.other_users(files).into_iter().filter(|path| proof.output_name(path).is_none());
        found.extend(
            listed(users.map(|path| words::path(&path)))
                .map(|users| format!("the frames would move, and {users} would still go by their old places")),
        );
    }
    found
}

/// Of some differences, as one sentence.
pub fn first_few(differences: &[String]) -> String {
    let (shown, rest) = differences.split_at(differences.len().min(MOST_NAMES));
    let rest = (!rest.is_empty()).then(|| format!("and {}", words::count(rest.len(), "more difference")));
    [shown, rest.as_slice()].concat().join("; ")
}

/// What the readers of `path` will find there, once `new` is written.
pub fn read_new(path: &Path, new: &BuiltSheet, files: &dyn Files) -> Option<ImportedAtlas> {
    let atlas = new.sheet.atlas.to_json();
    let exports = new.exports.iter().map(|file| (path.with_file_name(&file.name), file.text.as_bytes()));
    let texts: Vec<_> =
        exports.chain([(path.with_file_name(name::of_file(&new.atlas_path())), atlas.as_bytes())]).collect();
    texts.iter().find(|(written, _)| written == path)?;
    let images =
        new.sheet.atlas.pages.iter().flat_map(AtlasPage::files).map(|file| (path.with_file_name(file), &[][..]));
    let mut faults = Report::default();
    let read = ImportedAtlas::read(path, &Overlay::new(files, texts.into_iter().chain(images)), &mut faults);
    read.ok().filter(|_| faults.error_count() == 0)
}

struct Proof<'a> {
    old: &'a OldSheet,
    new: &'a BuiltSheet,
    new_atlas: ImportedAtlas,
    files: &'a dyn Files,
}

impl Proof<'_> {
    fn of_images(&self) -> Vec<String> {
        let old = self.old;
        // An engine gets the names of several pages from the atlas. A game may know the name of a single one.
        if let [page] = old.imported.pages.as_slice()
            && !self.new.sheet.atlas.pages[0].images().any(|(_, image)| self.output_name(&page.image) == Some(image))
        {
            return vec![format!("the new image cannot be {}, which the game may load", words::path(&page.image))];
        }
        let paths: Vec<&PathBuf> = old.imported.pages.iter().map(|page| &page.image).collect();
        let new_pages = self.new_atlas.pages.iter().map(|page| self.new_image(&page.image, page.is_premultiplied));
        let Some(new_pages) = new_pages.collect::<Option<Vec<Image>>>() else {
            return vec!["the new atlas would name an image that is not the new sheet's".to_owned()];
        };
        let mut found = self.of_pixels(&paths, &old.pages, &new_pages);
        let animated = paths.iter().filter(|path| self.is_animated(path)).map(|path| words::path(path));
        found.extend(listed(animated).map(|images| format!("{images} would no longer be animated")));
        for images in old.further_images.iter().filter(|images| self.output_name(&images.paths[0]).is_some()) {
            let is_premultiplied = !images.is_companion && self.new_atlas.pages[0].is_premultiplied;
            let new_pages = images.paths.iter().map(|path| self.new_image(path, is_premultiplied));
            match (old.load(images, self.files), new_pages.collect::<Option<Vec<Image>>>()) {
                (Some(old_pages), Some(new_pages)) if new_pages.len() == self.new_atlas.pages.len() => {
                    found.extend(self.of_pixels(&images.paths.iter().collect::<Vec<_>>(), &old_pages, &new_pages));
                }
                _ => found.push(format!("{} would be replaced by another image", words::path(&images.paths[0]))),
            }
        }
        found
    }

    /// `paths` and `old_pages` have an item for each old page, unless the old atlas has no images.
    fn of_pixels(&self, paths: &[&PathBuf], old_pages: &[Image], new_pages: &[Image]) -> Vec<String> {
        let old = &self.old.imported;
        let mut found = Vec::new();
        if old_pages.is_empty() {
            return found;
        }
        let frames: Vec<_> = old.frames().collect();
        let changed = parallel::map(&frames, |(name, _, frame)| {
            let new = self.new_atlas.atlas.frames.get(*name)?;
            (frame.cut_from(&old_pages[frame.page]) != new.cut_from(&new_pages[new.page])).then(|| words::quoted(name))
        });
        let changed = changed.into_iter().flatten();
        let image = words::path(paths[0]);
        found.extend(listed(changed).map(|names| format!("{names} would have other pixels than on {image}")));
        let grown = frames.iter().filter(|(_, entry, frame)| entry.overhangs(frame));
        let grown = listed(grown.map(|(name, ..)| words::quoted(name)));
        found.extend(grown.map(|names| format!("{names} would grow, to hold art that lies outside the frame")));
        for (page, (path, image)) in paths.iter().zip(old_pages).enumerate() {
            if let Some((count, [x, y])) = outside::stray_pixels(&old.atlas, page, image) {
                let [pixels, path] = [words::count(count, "pixel"), words::path(path)];
                found.push(format!("{path} has art that is in no frame: {pixels}, from {x},{y}"));
            }
        }
        found
    }

    /// Our own atlas lists its exports. `pack` would remove one that the new sheet lacks.
    fn of_exports(&self) -> Option<String> {
        let old = &self.old.imported;
        let is_kept = |file: &str, path: &PathBuf| match self.new.exports.iter().find(|export| export.name == file) {
            Some(export) => self.files.read_text(path).is_ok_and(|old| old.text == export.text),
            None => old.paths().any(|image| image == path),
        };
        let paths = old.atlas.files.iter().map(|file| (file, old.path().with_file_name(file)));
        let lost = paths.filter(|(file, path)| self.files.has(path) && !is_kept(file, path));
        listed(lost.map(|(_, path)| words::path(&path))).map(|files| format!("{files} would not be written as before"))
    }

    /// Frames are cut from only the first picture of such an image.
    fn is_animated(&self, image: &Path) -> bool {
        let bytes = self.files.read_bytes(image).unwrap_or_default();
        FileKind::Png.measure(&bytes).is_ok_and(|(_, pictures)| pictures > 1)
    }

    fn keeps_every_place(&self) -> bool {
        let new = &self.new_atlas.atlas.frames;
        self.old.imported.atlas.frames.iter().all(|(name, old)| new.get(name).is_some_and(|new| new.has_place_of(old)))
    }

    /// The name of the new sheet's file at `path`.
    fn output_name(&self, path: &Path) -> Option<&str> {
        let real_folder = |file: &Path| self.files.real_path(file.parent().unwrap_or(file));
        let wanted = name::of_file(path);
        let found = self.new.sheet.atlas.files.iter().find(|&file| *file == wanted)?;
        (real_folder(path) == real_folder(&self.new.atlas_path())).then_some(found)
    }

    /// The new sheet's image at `path`, as a game shows it that takes it to be premultiplied, or not.
    fn new_image(&self, path: &Path, is_premultiplied: bool) -> Option<Image> {
        let file = self.output_name(path)?;
        let sheet = self.new.sheet.view();
        for (index, page) in sheet.atlas.pages.iter().enumerate() {
            if let Some(companion) = page.companions.values().position(|image| image == file) {
                return Some(sheet.page_pixels(index, Channel::Companion(companion)));
            }
            let Some((variant, _)) = page.images().find(|&(_, image)| image == file) else { continue };
            let mut image = sheet.page_pixels(index, sheet.channel(variant)?);
            for pixel in image.pixels_mut() {
                let stored = if sheet.atlas.alpha == AlphaMode::Premultiplied { pixel.premultiplied() } else { *pixel };
                *pixel = if is_premultiplied { stored.unpremultiplied() } else { stored };
            }
            return Some(image);
        }
        None
    }
}

/// The first few, if there are any.
fn listed(items: impl IntoIterator<Item = String>) -> Option<String> {
    let items: Vec<String> = items.into_iter().collect();
    (!items.is_empty()).then(|| words::list(&items, MOST_NAMES))
}
