//! Merges two changes to one image, piece by piece.

pub mod picture;

use crate::raster::{Image, Rect, Size};

/// A file as the merge's base has it, as our side has it, and as theirs has it.
pub struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub fn map<'a, U>(&'a self, mut change: impl FnMut(&'a T) -> U) -> Versions<U> {
        Versions { base: change(&self.base), ours: change(&self.ours), theirs: change(&self.theirs) }
    }

    pub fn try_map<'a, U, E>(&'a self, mut change: impl FnMut(&'a T) -> Result<U, E>) -> Result<Versions<U>, E> {
        Ok(Versions { base: change(&self.base)?, ours: change(&self.ours)?, theirs: change(&self.theirs)? })
    }
}

impl<T: PartialEq> Versions<T> {
    pub fn is_conflict(&self) -> bool {
        self.ours != self.base && self.theirs != self.base && self.ours != self.theirs
    }

    /// In a conflict, it is ours.
    pub fn merged(&self) -> &T {
        if self.ours == self.base { &self.theirs } else { &self.ours }
    }
}

/// A part of an image that only one side may change.
#[derive(Clone)]
pub struct Piece {
    /// That of its frame, if it has one.
    pub name: String,
    pub area: Rect,
}

impl Piece {
    fn unnamed(area: Rect) -> Self {
        Self { name: format!("the piece at {},{}", area.x, area.y), area }
    }

    /// What is outside the image is clear.
    pub fn cut_from(&self, image: &Image) -> Image {
        let mut piece = Image::new(self.area.size());
        piece.paste(image, -i64::from(self.area.x), -i64::from(self.area.y));
        piece
    }
}

/// The merged image, and the pieces that both sides changed. In those it has our pixels.
///
/// Either side may have added rows or columns. `None` if one has cut the canvas down, since its art may then have moved.
pub fn merge_pieces(images: &Versions<&Image>, named: &[Piece]) -> Option<(Image, Vec<Piece>)> {
    let Versions { base, ours, theirs } = images.map(|image| image.size());
    if !base.fits_in(ours) || !base.fits_in(theirs) {
        return None;
    }
    let size = ours.covering(theirs);
    Image::check_size(size).ok()?;
    let whole = images.map(|image| Piece::unnamed(size.at(0, 0)).cut_from(image));
    let pixel = |x, y| whole.map(|image| image.get(x, y));

    let mut conflicts = [named, &unnamed_pieces(named, size)].concat();
    conflicts.retain(|piece| whole.map(|image| piece.cut_from(image)).is_conflict());
    let is_in_conflict = covered(&conflicts, size);
    let mut between_pieces: Option<Rect> = None;
    let merged = Image::from_fn(size, |x, y| {
        if is_in_conflict(x, y) {
            return whole.ours.get(x, y);
        }
        if pixel(x, y).is_conflict() {
            let spot = Size::square(1).at(x, y);
            between_pieces = Some(between_pieces.map_or(spot, |area| area.around(spot)));
        }
        *pixel(x, y).merged()
    });
    conflicts.extend(between_pieces.map(Piece::unnamed));
    Some((merged, conflicts))
}

/// Carries the grid of the named pieces on over the rest of the image, where new tiles are drawn.
fn unnamed_pieces(named: &[Piece], image: Size) -> Vec<Piece> {
    let Some(Piece { area: first, .. }) = named.first() else { return Vec::new() };
    let starts = |start_of: fn(Rect) -> u32, length: u32, end: u32| {
        let distances = named.iter().map(|piece| start_of(piece.area).abs_diff(start_of(*first)));
        // Pieces that are far apart have blank ones between them, and not spacing.
        let pitch = distances.filter(|distance| (length..2 * length).contains(distance)).min().unwrap_or(length);
        (start_of(*first) % pitch..end).step_by(pitch as usize)
    };
    let columns = starts(|area| area.x, first.w, image.w);
    let is_named = covered(named, image);
    let mut pieces = Vec::new();
    for y in starts(|area| area.y, first.h, image.h) {
        let free = columns.clone().filter(|&x| !is_named(x, y));
        pieces.extend(free.map(|x| Piece::unnamed(first.size().at(x, y))));
    }
    pieces
}

/// Tells whether a pixel of the image is in any of the pieces.
fn covered(pieces: &[Piece], image: Size) -> impl Fn(u32, u32) -> bool + use<> {
    let index = move |x: u32, y: u32| y as usize * image.w as usize + x as usize;
    let mut mask = vec![false; image.area() as usize];
    for Piece { area, .. } in pieces {
        for y in area.y..area.bottom().min(image.h) {
            mask[index(area.x.min(image.w), y)..index(area.right().min(image.w), y)].fill(true);
        }
    }
    move |x, y| mask[index(x, y)]
}
