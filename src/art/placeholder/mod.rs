//! Draws stand-ins for frames that have no art yet.

use crate::pixels::{Image, Rgba, Size};
use crate::spec::{Glyph, TileKind};

/// What the spec says of one frame.
#[derive(Clone, Debug)]
pub struct Subject<'a> {
    pub name: &'a str,
    /// Whether the frame lacks art. The others are listed so that art arriving changes no other placeholder.
    pub wanted: bool,
    pub size: Size,
    /// The spec says `"team": true`.
    pub team: bool,
    /// The spec's own choice of drawing.
    pub glyph: Option<Glyph>,
    /// The spec's own choice of colour.
    pub color: Option<Rgba>,
    /// Its place in the first animation that plays it.
    pub step: Option<Step<'a>>,
    /// Its place in the first autotile map that holds it.
    pub tile: Option<Tile<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    pub anim: &'a str,
    /// Counted among the animation's different frames.
    pub index: usize,
    pub count: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Tile<'a> {
    Masked { map: &'a str, kind: TileKind, mask: u8 },
    Named { map: &'a str, key: &'a str },
}

/// The palette's colours, all opaque.
#[derive(Clone, Debug, Default)]
pub struct Inks<'a> {
    /// The neutral ramp in slot order: any length from one, in any order of lightness.
    pub ramp: Vec<Rgba>,
    pub shared: Vec<(&'a str, Rgba)>,
}

/// One image for each wanted subject, in order.
pub fn draw(subjects: &[Subject<'_>], _inks: &Inks<'_>) -> Vec<Image> {
    subjects.iter().filter(|subject| subject.wanted).map(|subject| Image::new(subject.size)).collect()
}
