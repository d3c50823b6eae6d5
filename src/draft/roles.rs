//! Guesses what each image is for, from its name, its neighbours and its pixels.

use rustc_hash::{FxHashMap, FxHashSet};

use super::art_scan::ArtImage;
use crate::codec::decoded::{DecodedImage, NamedSlice};
use crate::raster::{Image, Size};
use crate::syntax::name;

pub const NORMAL_SUFFIXES: [&str; 2] = ["_normal", "_n"];
/// What Aseprite and its users add to the name of an exported sheet, in any case.
const SHEET_SUFFIXES: [&str; 4] = ["-sheet", "_sheet", "-spritesheet", "_spritesheet"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// It gives frames of its own name.
    #[default]
    Whole,
    /// A `.9` file with a ring of guides.
    Guided,
    /// A row of this many frames, as in `run_strip6.png`.
    Strip(u32),
    /// Each of its slices is a drawing.
    Sliced,
    /// The normal map of the image that lacks this suffix.
    Normals(&'static str),
    /// It was exported from the Aseprite file of its stem, or of its stem without a suffix.
    Export,
    /// It gets a sheet of its own.
    OwnSheet,
}

/// What an Aseprite file's slices are for.
#[derive(Clone, Default)]
pub enum Slices {
    #[default]
    None,
    /// Hitboxes and the like. This is the name of the first.
    Marks(String),
    Drawings {
        names: Vec<String>,
        pixels_outside: usize,
    },
}

impl Slices {
    pub fn of(image: &DecodedImage) -> Self {
        let slices: Vec<&NamedSlice> = image.metadata.slices.iter().filter(|slice| slice.count > 0).collect();
        let Some(first) = slices.first() else { return Self::None };
        let (mut inside, mut outside, mut in_several) = (0, 0, 0);
        for (index, frame) in image.frames.iter().enumerate() {
            let counts = slices_over(frame.size(), &slices, index);
            for (_, count) in frame.pixels().iter().zip(counts).filter(|(color, _)| color.is_visible()) {
                inside += usize::from(count > 0);
                outside += usize::from(count == 0);
                in_several += usize::from(count > 1);
            }
        }
        let names: Vec<String> = slices.iter().map(|slice| slice.name.clone()).collect();
        let stretches = first.keys.iter().any(|(_, _, shape)| shape.borders.is_some());
        // The hitboxes of an animation may cover most of it, while a page of icons may have a few stray notes.
        let most_outside = if image.frames.len() == 1 { inside / 2 } else { 0 };
        if (names.len() > 1 || stretches) && inside > 0 && outside <= most_outside && in_several * 4 <= inside {
            Self::Drawings { names, pixels_outside: outside }
        } else {
            Self::Marks(first.name.clone())
        }
    }
}

/// For each pixel of a frame, how many slices hold it.
fn slices_over(size: Size, slices: &[&NamedSlice], frame: usize) -> Vec<u8> {
    let mut counts = vec![0u8; size.area() as usize];
    for slice in slices {
        let Some((_, _, shape)) = slice.keys.iter().rfind(|&&(start, ..)| start <= frame) else { continue };
        let span = |start: i32, length: u32, most: u32| {
            let [from, to] = [0, length].map(|far| (i64::from(start) + i64::from(far)).clamp(0, most.into()) as usize);
            from..to
        };
        for y in span(shape.corner[1], shape.size.h, size.h) {
            for count in &mut counts[y * size.w as usize..][span(shape.corner[0], shape.size.w, size.w)] {
                *count = count.saturating_add(1);
            }
        }
    }
    counts
}

/// Whether most visible pixels are directions that point at the viewer. `hero_n` may also be a hero who faces north.
pub fn looks_like_normals(frame: &Image) -> bool {
    let (mut visible, mut directions) = (0, 0);
    for color in frame.pixels().iter().filter(|color| color.is_visible()) {
        let [x, y, z] = color.rgb().map(|channel| f32::from(channel) / 127.5 - 1.0);
        visible += 1;
        directions += usize::from(z > -0.1 && (0.7..1.45).contains(&(x * x + y * y + z * z)));
    }
    directions * 4 > visible * 3
}

/// The roles that every draft has: guides, and exports that would hide their Aseprite file.
pub fn assign_plain(images: &mut [ArtImage]) {
    let aseprite: FxHashSet<String> =
        images.iter().filter(|image| image.is_aseprite()).map(|image| image.stem.clone()).collect();
    let stems = folded_stems(images);
    for image in images {
        let is_flat = !image.is_aseprite() && !image.is_opt_in;
        let bare = without_sheet_suffix(&image.stem).or(split_strip(&image.stem).map(|(name, _)| name));
        if is_flat && [&*image.stem].into_iter().chain(bare).any(|stem| aseprite.contains(stem)) {
            image.role = Role::Export;
        } else if image.has_guides && !stems.contains(&name::folded(image.unguided_name())) {
            // If `panel.png` has the name already, `panel.9.png` must keep its own.
            image.role = Role::Guided;
        }
    }
}

/// The roles that are more of a guess. `has_small_sheets` is true of the game's engine.
pub fn assign_habits(images: &mut [ArtImage], has_small_sheets: bool) {
    for suffix in NORMAL_SUFFIXES {
        if assign_normals(images, suffix) {
            break;
        }
    }
    let mut stems = folded_stems(images);
    for image in images.iter_mut().filter(|image| image.role == Role::Whole) {
        if matches!(image.slices, Slices::Drawings { .. }) {
            image.role = Role::Sliced;
        } else if let Some((name, count)) = split_strip(&image.stem)
            && image.is_still
            && image.size.w.is_multiple_of(count)
            && !stems.contains(&name::folded(&format!("{name}_0")))
            && stems.insert(name::folded(name))
        {
            image.role = Role::Strip(count);
        }
    }

    let is_candidate = |image: &ArtImage| image.role == Role::Whole && image.is_aseprite();
    let animated = images.iter().filter(|image| is_candidate(image) && image.frames > 1).count();
    let exported = images.iter().filter(|image| image.role == Role::Export).count();
    if has_small_sheets && animated > 0 || animated > 1 && exported * 2 >= animated {
        for image in images.iter_mut().filter(|image| is_candidate(image) && name::check_sheet(&image.stem).is_ok()) {
            image.role = Role::OwnSheet;
        }
    }
}

/// A companion takes every file with its suffix that has art to go with, so each of those must be a normal map.
fn assign_normals(images: &mut [ArtImage], suffix: &'static str) -> bool {
    let is_art = |image: &&ArtImage| image.role != Role::Export;
    let by_stem: FxHashMap<&str, &ArtImage> = images.iter().filter(is_art).map(|image| (&*image.stem, image)).collect();
    let mut maps = Vec::new();
    for (index, image) in images.iter().enumerate().filter(|(_, image)| is_art(image)) {
        let Some(bare) = image.stem.strip_suffix(suffix) else { continue };
        match by_stem.get(bare) {
            Some(art) if image.has_normals && (art.size, art.frames) == (image.size, image.frames) => maps.push(index),
            // The draft names it as a frame.
            None if image.is_still && !image.is_opt_in => {}
            _ => return false,
        }
    }
    for &index in &maps {
        images[index].role = Role::Normals(suffix);
    }
    !maps.is_empty()
}

fn folded_stems(images: &[ArtImage]) -> FxHashSet<String> {
    images.iter().map(|image| name::folded(&image.stem)).collect()
}

pub fn without_sheet_suffix(stem: &str) -> Option<&str> {
    SHEET_SUFFIXES.iter().find_map(|suffix| {
        let (bare, end) = stem.split_at_checked(stem.len().checked_sub(suffix.len())?)?;
        end.eq_ignore_ascii_case(suffix).then_some(bare)
    })
}

/// `run` and 6 for `run_strip6`.
pub fn split_strip(stem: &str) -> Option<(&str, u32)> {
    let (name, digits) = stem.rsplit_once("_strip")?;
    let is_plain = !name.is_empty() && !name.ends_with('/') && digits.bytes().all(|digit| digit.is_ascii_digit());
    Some((name, digits.parse().ok().filter(|&count| is_plain && count > 0)?))
}
