//! Finds images, and folders of them, that differ from another only in their colours.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3;

use crate::cache::key_of;
use crate::colors::learn::{learn, read_frames};
use crate::diagnostic::Report;
use crate::fs::Files;
use crate::parallel;
use crate::progress::Progress;
use crate::raster::{Image, Rgba};
use crate::syntax::name;

/// A file or folder with one of these in its name is likely to be the one that was drawn first.
const BASE_WORDS: [&str; 5] = ["base", "default", "neutral", "original", "plain"];

/// The arguments of a `learn` command that succeeds.
pub struct LearnArguments {
    pub base: PathBuf,
    pub copies: Vec<PathBuf>,
}

#[derive(Clone, Copy)]
struct ImageHashes {
    /// Equal for two images if each colour of one has a colour of its own in the other.
    drawing: u128,
    pixels: u128,
    /// Any two plain rectangles would pass for recolours.
    has_detail: bool,
}

/// Whole folders come first. `images` are the paths of the art, sorted.
pub fn find(images: &[PathBuf], files: &dyn Files) -> Vec<LearnArguments> {
    let hash = |path: &PathBuf| Some(ImageHashes::of(&read_frames(path, files).ok()?.0));
    let hashes: Vec<Option<ImageHashes>> = parallel::map(images, hash);
    let images: Vec<(&Path, ImageHashes)> =
        images.iter().zip(hashes).filter_map(|(path, hashes)| Some((&**path, hashes?))).collect();

    let mut found = Vec::new();
    let mut covered = FxHashSet::default();
    for mut group in same_drawings(folders(&images)).chain(same_drawings(images.clone())) {
        group.retain(|(path, _)| !path.ancestors().any(|above| covered.contains(above)));
        let Some(recolors) = LearnArguments::among(&group) else { continue };
        // A folder's images may each use another swap, and two copies may give one name.
        let learned = learn(&recolors.base, &recolors.copies, files, &Progress::default(), &mut Report::default());
        if learned.is_ok_and(|variants| variants.iter().all(|variant| variant.strays.is_empty())) {
            covered.extend(recolors.copies.iter().cloned());
            found.push(recolors);
        }
    }
    found
}

/// Each folder that has several images under it, the outer ones first.
fn folders<'a>(images: &[(&'a Path, ImageHashes)]) -> Vec<(&'a Path, ImageHashes)> {
    let mut contents: BTreeMap<(usize, &Path), Vec<(&Path, ImageHashes)>> = BTreeMap::new();
    for &(path, hashes) in images {
        for folder in path.ancestors().skip(1) {
            let inside = path.strip_prefix(folder).unwrap_or(path);
            contents.entry((folder.components().count(), folder)).or_default().push((inside, hashes));
        }
    }
    contents.retain(|_, images| images.len() > 1);
    contents.into_iter().map(|((_, folder), images)| (folder, ImageHashes::of_folder(&images))).collect()
}

fn same_drawings(all: Vec<(&Path, ImageHashes)>) -> impl Iterator<Item = Vec<(&Path, ImageHashes)>> {
    let mut groups: IndexMap<u128, Vec<_>> = IndexMap::new();
    for (path, hashes) in all.into_iter().filter(|(_, hashes)| hashes.has_detail) {
        groups.entry(hashes.drawing).or_default().push((path, hashes));
    }
    groups.into_values()
}

impl LearnArguments {
    /// An image that equals an earlier one, as two steps of a walk may, is no recolour.
    fn among(group: &[(&Path, ImageHashes)]) -> Option<Self> {
        let is_named_base = |path: &Path| {
            let stem = name::stem_of_file(path).to_lowercase();
            stem.split(|letter: char| !letter.is_alphabetic()).any(|word| BASE_WORDS.contains(&word))
        };
        let (base, hashes) = group.iter().find(|(path, _)| is_named_base(path)).or(group.first())?;
        let mut seen = FxHashSet::from_iter([hashes.pixels]);
        let copies: Vec<PathBuf> =
            group.iter().filter(|(_, hashes)| seen.insert(hashes.pixels)).map(|(path, _)| path.into()).collect();
        (!copies.is_empty()).then(|| Self { base: base.into(), copies })
    }
}

impl ImageHashes {
    fn of(frames: &[Image]) -> Self {
        // Each colour is replaced by its number in reading order. Clear stays clear.
        let mut numbers = FxHashMap::from_iter([(Rgba::CLEAR, 0)]);
        let mut drawing = Xxh3::new();
        let mut runs = 0;
        for frame in frames {
            drawing.update(&frame.size().w.to_le_bytes());
            for run in frame.pixels().chunk_by(|a, b| a == b) {
                let next = numbers.len() as u32;
                drawing.update(bytemuck::bytes_of(&[*numbers.entry(run[0]).or_insert(next), run.len() as u32]));
                runs += 1;
            }
        }
        let pixels = key_of(&frames.iter().map(Image::fingerprint).collect::<Vec<_>>());
        // In a photo or in noise, hardly a colour repeats, so some swap turns it into any other.
        Self { drawing: drawing.digest128(), pixels, has_detail: runs >= 2 * (numbers.len() - 1).max(frames.len()) }
    }

    fn of_folder(images: &[(&Path, Self)]) -> Self {
        Self {
            drawing: key_of(&images.iter().map(|(path, hashes)| (path, hashes.drawing)).collect::<Vec<_>>()),
            pixels: key_of(&images.iter().map(|(_, hashes)| hashes.pixels).collect::<Vec<_>>()),
            has_detail: images.iter().any(|(_, hashes)| hashes.has_detail),
        }
    }
}
