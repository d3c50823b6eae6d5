//! What there is to look at in a diff. The picture and the page both draw these cards.

use super::metadata::{BoxOrPoint, FrameDifference};
use super::scene::{ChangedPixels, MOST_REACH, PlacedImages, bounds_of};
use super::{BothPages, ImageSet, Tone};
use crate::atlas::AtlasFrame;
use crate::raster::{Image, Rect, Rgba, Size};

/// For the notes of a card that have a shape, in their order.
const SHAPE_COLORS: [Rgba; 4] = [Rgba::hex(0x00e5ff), Rgba::hex(0xff7af0), Rgba::hex(0x5dff6b), Rgba::hex(0xff9d00)];

/// Cards that are shown under one heading.
pub(super) struct CardGroup<'a> {
    pub heading: String,
    /// What all its cards have in common.
    pub detail: Option<&'a str>,
    pub tone: Tone,
    pub topic: CardTopic<'a>,
    /// Never empty.
    pub cards: Vec<Card<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CardTopic<'a> {
    /// Frames that are repainted, added or removed.
    Art,
    /// Canvases, pivots, boxes, steps and the like.
    Geometry,
    Tiles,
    /// Only this set has the change. It is often alike in every frame, so a few examples are enough.
    Set(ImageSet<'a>),
    /// Pixels of this set that are outside every frame.
    Stray(ImageSet<'a>),
}

pub(super) struct Card<'a> {
    pub name: &'a str,
    /// Their shapes are on the card's canvas.
    pub notes: Vec<FrameDifference>,
    pub kind: CardKind<'a>,
    /// Of the canvas that both sides share.
    pub size: Size,
    /// Before and after. A side that lacks the thing is empty.
    pub sides: [Vec<PlacedFrame<'a>>; 2],
}

pub(super) enum CardKind<'a> {
    /// All frames of a side make one picture.
    Still,
    /// The same, and a third picture shows the pixels that differ.
    Repaint,
    /// The same, but only these pixels are marked.
    Stray(&'a ChangedPixels),
    /// The frames are steps, played in turn.
    Playing,
    /// The frames are these steps, laid out in a row.
    Steps([Vec<Step>; 2]),
}

pub(super) struct Step {
    /// Its number, its events, and its duration if some differ.
    pub label: String,
    pub is_changed: bool,
}

#[derive(Clone, Copy)]
pub(super) struct PlacedFrame<'a> {
    pub name: &'a str,
    pub frame: &'a AtlasFrame,
    /// On the card's canvas.
    pub corner: [u32; 2],
}

/// A frame with its name and its corner, before the canvas is known.
pub(super) type UnplacedFrame<'a> = (&'a str, &'a AtlasFrame, [i64; 2]);

impl<'a> CardGroup<'a> {
    pub fn new(heading: &str, tone: Tone, topic: CardTopic<'a>, cards: impl IntoIterator<Item = Card<'a>>) -> Self {
        Self { heading: heading.to_owned(), detail: None, tone, topic, cards: cards.into_iter().collect() }
    }

    /// The images that its cards are drawn from. With `None`, any team's will do.
    pub fn set(&self) -> Option<ImageSet<'a>> {
        if let CardTopic::Set(set) | CardTopic::Stray(set) = self.topic { Some(set) } else { None }
    }

    /// At most `most` cards, and the rest. Neighbours look alike, so examples are spread over the group.
    pub fn choose(&self, most: usize) -> (Vec<&Card<'a>>, Vec<&Card<'a>>) {
        let stride = if self.topic == CardTopic::Art { 1 } else { (self.cards.len() / most).max(1) };
        let mut chosen = Vec::new();
        let mut rest = Vec::new();
        for (index, card) in self.cards.iter().enumerate() {
            if index.is_multiple_of(stride) && chosen.len() < most { chosen.push(card) } else { rest.push(card) }
        }
        (chosen, rest)
    }
}

impl PlacedFrame<'_> {
    pub fn area(&self) -> Rect {
        self.frame.whole().size().at(self.corner[0], self.corner[1])
    }

    pub fn cut_from(&self, pages: &[Image]) -> (Image, [u32; 2]) {
        (self.frame.cut_from(&pages[self.frame.page]), self.corner)
    }
}

impl<'a> Card<'a> {
    /// Fits a canvas around the frames and the shapes. Each shape is relative to the first frame of its side.
    pub fn new(
        name: &'a str,
        mut notes: Vec<FrameDifference>,
        kind: CardKind<'a>,
        sides: [Vec<UnplacedFrame<'a>>; 2],
    ) -> Self {
        let mut least = [i64::MAX; 2];
        let mut most = [i64::MIN; 2];
        let mut reach = |place: [i64; 2]| {
            least = [0, 1].map(|axis| least[axis].min(place[axis]));
            most = [0, 1].map(|axis| most[axis].max(place[axis]));
        };
        for (side, frames) in sides.iter().enumerate() {
            for &(_, frame, [x, y]) in frames {
                let (w, h) = (i64::from(frame.whole().w), i64::from(frame.whole().h));
                let shapes = notes.iter().filter_map(|note| note.shapes[side]);
                for [across, down] in shapes.flat_map(BoxOrPoint::corners).chain([[0, 0], [w, h]]) {
                    reach([x + across.clamp(-MOST_REACH, w + MOST_REACH), y + down.clamp(-MOST_REACH, h + MOST_REACH)]);
                }
            }
        }
        let size =
            Size::new(most[0].saturating_sub(least[0]).max(1) as u32, most[1].saturating_sub(least[1]).max(1) as u32);
        let placed = |(name, frame, [x, y]): UnplacedFrame<'a>| PlacedFrame {
            name,
            frame,
            corner: [(x - least[0]) as u32, (y - least[1]) as u32],
        };
        let sides: [Vec<_>; 2] = sides.map(|frames| frames.into_iter().map(placed).collect());
        for (shape, frames) in notes.iter_mut().flat_map(|note| note.shapes.iter_mut().zip(&sides)) {
            *shape = shape.zip(frames.first()).map(|(shape, frame)| shape.moved_by(frame.corner));
        }
        Self { name, notes, kind, size, sides }
    }

    /// Each note, with the colour of its shapes if it has any.
    pub fn colored_notes(&self) -> impl Iterator<Item = (&FrameDifference, Option<Rgba>)> {
        let mut colors = SHAPE_COLORS.into_iter().cycle();
        self.notes.iter().map(move |note| (note, note.shapes.iter().flatten().next().and_then(|_| colors.next())))
    }

    /// The rectangle around the frames of a side.
    pub fn area(&self, side: usize) -> Rect {
        bounds_of(self.sides[side].iter().map(PlacedFrame::area))
    }

    pub fn scenes(&self, pages: &BothPages) -> [PlacedImages; 2] {
        [0, 1].map(|side| PlacedImages::new(self.sides[side].iter().map(|frame| frame.cut_from(&pages[side]))))
    }

    /// `None` if the card marks no pixels.
    pub fn changed_pixels(&self, pages: &BothPages) -> Option<ChangedPixels> {
        match self.kind {
            CardKind::Repaint => {
                let [before, after] = self.scenes(pages);
                Some(ChangedPixels::new(self.size, before.differences(&after)))
            }
            CardKind::Stray(changed) => Some(changed.clone()),
            _ => None,
        }
    }
}
