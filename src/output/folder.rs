//! One sheet's files in its output folder: what is there, which are bakesheet's own, and what is left over.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{is_same_text, read, real_path};
use crate::atlas::{AtlasRecord, names};
use crate::cache::{Cache, key_of};
use crate::codec::gif;
use crate::codec::png::{self, banded};
use crate::diagnostic::{Report, SourceText, words};
use crate::fs::{DISK, Files};
use crate::limits;
use crate::syntax::{json, name, text};

#[derive(Debug)]
pub struct SheetFolder {
    path: PathBuf,
    pub real: PathBuf,
    pub atlas_name: String,
    /// Whether the file of that name is an atlas of ours.
    has_atlas: bool,
    /// The name of the old atlas, if `atlas` has changed since it was written.
    former_atlas: Option<String>,
    was_indexed: Option<bool>,
    proof: ProofOfOwnership,
    /// The old atlas's `meta.files`. Only this sheet's file names and images under `out` are kept, so an edited atlas
    /// cannot make us delete other files. Sorted.
    pub listed: Vec<String>,
    /// Those of `listed` that are an export's images. Any name will do for these, so their bytes must prove them ours.
    loose: FxHashSet<String>,
    listed_by_folded: OnceLock<FxHashMap<String, String>>,
    /// Each is looked at once, since thousands of files may share it.
    subfolders: Cache<Arc<Subfolder>>,
    /// On a system that ignores case, the outputs whose names on the disk are in another case, such as `Sheet.png`
    /// for `sheet.png`. A game that is served from Linux would not find them.
    miscased: BTreeSet<PathBuf>,
}

/// `out`, or a folder under it.
#[derive(Debug)]
pub(super) struct Subfolder {
    pub real: PathBuf,
    pub exists: bool,
}

/// What shows that bakesheet wrote this sheet before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ProofOfOwnership {
    None,
    /// The atlas is ours, and lists the other files.
    Atlas,
    /// The atlas is lost or damaged, but the base image is ours. Then so are all the sheet's files.
    BaseImage,
}

impl SheetFolder {
    /// For a sheet whose atlas is `<name>.json`.
    pub fn open(path: &Path, sheet: &str) -> Self {
        Self::with_atlas(path, sheet, names::atlas(sheet))
    }

    pub fn with_atlas(path: &Path, sheet: &str, atlas_name: String) -> Self {
        let base_name = names::file(sheet, 0, None, "png");
        let old_atlas = read(&path.join(&atlas_name)).unwrap_or_default();
        let mut record = AtlasRecord::salvage(&old_atlas);
        let has_atlas = record.is_ours;
        let mut former_atlas = None;
        if record.base_image.as_ref() != Some(&base_name)
            && let Some((file, former)) = find_former_atlas(path, sheet, &base_name)
        {
            (former_atlas, record) = (Some(file), former);
        }

        let AtlasRecord { is_ours, files: mut listed, indexed: was_indexed, export_files, page_images, .. } = record;
        let prefix = format!("{sheet}.");
        let has_our_name = |file: &str| {
            file.starts_with(&prefix) || export_files.iter().any(|chosen| names::is_chosen_file(file, chosen))
        };
        let is_plain = |file: &str| has_our_name(file) && !file.contains(['/', '\\', ':']);
        let page_images = page_images.map(FxHashSet::from_iter);
        let is_loose = |file: &String| {
            let is_page = || is_plain(file) && page_images.as_ref().is_none_or(|images| images.contains(file));
            (file.ends_with(".png") && !is_page() || file.ends_with(".gif")) && name::path_fault(file).is_none()
        };
        let loose: FxHashSet<String> = listed.iter().filter(|file| is_loose(file)).cloned().collect();
        listed.retain(|file| is_plain(file) || loose.contains(file));
        listed.extend(former_atlas.clone());
        listed.sort();
        listed.dedup();

        let base_image = || read(&path.join(&base_name)).unwrap_or_default();
        let proof = if is_ours {
            ProofOfOwnership::Atlas
        } else if banded::is_sheet(&base_image()) && !is_json(&old_atlas) {
            ProofOfOwnership::BaseImage
        } else if holds_lfs_pointer(&old_atlas) && holds_lfs_pointer(&base_image()) {
            // Git still has what the pointers stand for.
            ProofOfOwnership::BaseImage
        } else {
            ProofOfOwnership::None
        };
        Self {
            path: path.to_owned(),
            real: real_path(path),
            atlas_name,
            has_atlas,
            former_atlas,
            was_indexed,
            proof,
            listed,
            loose,
            listed_by_folded: OnceLock::new(),
            subfolders: Cache::persistent(),
            miscased: BTreeSet::new(),
        }
    }

    pub fn path_of(&self, file: &str) -> PathBuf {
        self.path.join(file)
    }

    /// The folders under `out` that hold these files, and those between. Each comes after its parent.
    pub(super) fn subfolders_of(files: &[String]) -> BTreeSet<&str> {
        let mut folders = BTreeSet::new();
        for file in files {
            let mut rest = file.as_str();
            while let Some((folder, _)) = rest.rsplit_once('/').filter(|(folder, _)| folders.insert(*folder)) {
                rest = folder;
            }
        }
        folders
    }

    pub(super) fn subfolder(&self, folder: &str) -> Arc<Subfolder> {
        let look = || match folder {
            // `out` may have been made since it was opened.
            "" => Subfolder { real: self.real.clone(), exists: true },
            _ => Subfolder { real: real_path(&self.path_of(folder)), exists: self.path_of(folder).is_dir() },
        };
        self.subfolders.get_or(|| key_of(&folder), || Arc::new(look()))
    }

    /// A file's folder, and its name there.
    pub(super) fn place_of<'a>(&self, file: &'a str) -> (Arc<Subfolder>, &'a str) {
        let (folder, name) = file.rsplit_once('/').unwrap_or(("", file));
        (self.subfolder(folder), name)
    }

    /// False if a link leads out of `out`.
    pub(super) fn is_inside(&self, folder: &str) -> bool {
        self.subfolder(folder).real.starts_with(&self.real)
    }

    pub(super) fn has_file(&self, file: &str) -> bool {
        self.place_of(file).0.exists && self.path_of(file).is_file()
    }

    /// An export's image as it is now.
    pub fn read_file(&self, file: &str) -> Option<Vec<u8>> {
        if self.place_of(file).0.exists { self.read_output(&self.path_of(file)) } else { None }
    }

    /// For a file of [`SheetFolder::left_over`].
    pub fn may_remove(&self, file: &str) -> bool {
        !self.loose.contains(file)
            || self.place_of(file).0.real.starts_with(&self.real) && is_our_image(&self.path_of(file))
    }

    /// The folders that clean-up may have emptied, each before its parent.
    pub fn old_subfolders(&self, outputs: &[String]) -> Vec<PathBuf> {
        let old = &Self::subfolders_of(&self.listed) - &Self::subfolders_of(outputs);
        old.into_iter().rev().filter(|folder| self.is_inside(folder)).map(|folder| self.path_of(folder)).collect()
    }

    /// With the atlas lost, the images whose paths have this `start` and that bakesheet encoded. By their real paths.
    pub fn unlisted_images(&self, start: &str) -> Vec<PathBuf> {
        if self.proof != ProofOfOwnership::BaseImage {
            return Vec::new();
        }
        let (folder, name_start) = self.place_of(start);
        let start = words::slashed(&folder.real.join(name_start));
        let paths = DISK.walk(&folder.real, &mut |path| !words::slashed(path).starts_with(&start));
        let paths = paths.into_iter().flatten().map(|found| found.path);
        paths.filter(|path| has_image_ending(&path.to_string_lossy()) && is_our_image(path)).collect()
    }

    /// Where the last run wrote the atlas.
    pub fn old_atlas_path(&self) -> PathBuf {
        self.path_of(self.former_atlas.as_ref().unwrap_or(&self.atlas_name))
    }

    /// Whether an earlier run wrote the file that has this output's name.
    pub fn owns(&self, file: &str) -> bool {
        let path = self.path_of(file);
        let is_listed_in_other_case = || {
            let by_folded = || self.listed.iter().map(|listed| (name::folded(listed), listed.clone())).collect();
            let alike = self.listed_by_folded.get_or_init(by_folded).get(&name::folded(file));
            alike.is_some_and(|listed| same_file::is_same_file(self.path_of(listed), &path).unwrap_or(false))
        };
        let is_known = match self.proof {
            ProofOfOwnership::None => false,
            ProofOfOwnership::Atlas => {
                self.has_atlas && file == self.atlas_name || self.lists(file) || is_listed_in_other_case()
            }
            ProofOfOwnership::BaseImage => true,
        };
        // A merge or a killed run can leave an image of ours that no atlas lists.
        is_known || is_our_image(&path)
    }

    /// Whether a file must be written after the atlas that lists it. If it came first and the run were killed, the
    /// next run would take it for someone else's.
    pub fn needs_listing(&self, path: &Path) -> bool {
        let file = path.strip_prefix(&self.path).unwrap_or(path).to_string_lossy().replace('\\', "/");
        // A former atlas is the only record of the files until the new one is there.
        let is_former_atlas = self.former_atlas.as_deref() == Some(&file);
        self.proof == ProofOfOwnership::Atlas && file != self.atlas_name && (is_former_atlas || !self.lists(&file))
    }

    /// An output as it is now. One that cannot be read counts as missing.
    fn read_output(&self, path: &Path) -> Option<Vec<u8>> {
        if self.miscased.contains(path) { None } else { read(path) }
    }

    pub fn holds_text(&self, path: &Path, text: &str) -> bool {
        self.read_output(path).is_some_and(|old| is_same_text(&old, text))
    }

    /// These files must be removed before they are written, or they would keep the wrong case.
    pub fn miscased(&self) -> impl Iterator<Item = &PathBuf> {
        self.miscased.iter()
    }

    /// An image as it is now. It counts as missing if `indexed` has changed since it was written.
    /// The atlas is asked first, because an optimiser may have changed the image's own colour type.
    pub fn read_image(&self, file: &str, indexed: bool) -> Option<Vec<u8>> {
        self.read_output(&self.path_of(file))
            .filter(|old| self.was_indexed.unwrap_or_else(|| png::is_indexed(old)) == indexed)
    }

    /// Whether the old atlas says that an earlier run wrote `file`.
    pub fn lists(&self, file: &str) -> bool {
        self.listed.binary_search_by(|listed| listed.as_str().cmp(file)).is_ok()
    }

    pub fn note_miscased(&mut self, outputs: &[String], files: &dyn Files) {
        for file in outputs.iter().chain([&self.atlas_name]) {
            let (folder, own_name) = self.place_of(file);
            let alike = if folder.exists { files.names_like(&folder.real, own_name) } else { continue };
            let is_exact = |found: &String| name::nfc(found.clone()) == name::nfc(own_name.to_owned());
            if !alike.is_empty() && !alike.iter().any(is_exact) && self.has_file(file) {
                self.miscased.insert(self.path.join(file));
            }
        }
    }

    /// The names of the files that an earlier run wrote and this one does not.
    pub fn left_over(&self, outputs: &[String]) -> Vec<&str> {
        let by_folded: FxHashMap<String, &String> =
            outputs.iter().chain([&self.atlas_name]).map(|file| (name::folded(file), file)).collect();
        // Where case is ignored, `sheet.Red.png` is the very file that is now called `sheet.red.png`.
        let is_output = |file: &String| {
            let Some(&output) = by_folded.get(&name::folded(file)) else { return false };
            output == file
                || self.miscased.contains(&self.path_of(output))
                || same_file::is_same_file(self.path_of(output), self.path_of(file)).unwrap_or(false)
        };
        let is_there = |file: &String| self.path_of(file).symlink_metadata().is_ok_and(|found| found.is_file());
        self.listed.iter().filter(|file| !is_output(file) && is_there(file)).map(String::as_str).collect()
    }
}

/// The sheet's atlas under the name that it had before `atlas` changed. A copy of an atlas does not count.
fn find_former_atlas(folder: &Path, sheet: &str, base_image: &str) -> Option<(String, AtlasRecord)> {
    let default = names::atlas(sheet);
    // A new sheet must not read every file in a folder that hundreds of others share.
    let files = if DISK.has(&folder.join(base_image)) { DISK.names_in(folder) } else { vec![default.clone()] };
    files.into_iter().filter(|file| !has_image_ending(file) && name::check_file(file).is_ok()).find_map(|file| {
        let record = AtlasRecord::salvage(&DISK.read(&folder.join(&file), 4 * limits::TEXT_BYTES).ok()?);
        let has_own_name = *record.atlas_file.as_ref().unwrap_or(&default) == file;
        (has_own_name && record.base_image.as_deref() == Some(base_image)).then_some((file, record))
    })
}

/// Whether the name is that of a kind of image that bakesheet writes.
fn has_image_ending(file: &str) -> bool {
    file.ends_with(".png") || file.ends_with(".gif")
}

/// Whether bakesheet encoded the image, and no other program has saved it since.
fn is_our_image(path: &Path) -> bool {
    read(path).is_some_and(|old| banded::is_sheet(&old) || gif::is_ours(&old))
}

/// Comments and trailing commas are allowed.
fn is_json(bytes: &[u8]) -> bool {
    let text = text::decode(bytes).unwrap_or_default();
    json::parse(&SourceText::new(Path::new(""), text), &mut Report::default()).is_ok()
}

/// A merge may have put conflict markers around it.
fn holds_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.len() < 1024 && bytes.split(|&byte| byte == b'\n').any(text::is_lfs_pointer)
}
