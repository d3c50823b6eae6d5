//! The frames that a page shows, as a small sheet of their own.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::cards::{Card, CardKind};
use crate::atlas::{Atlas, AtlasFrame};
use crate::codec::png::banded;
use crate::parallel;
use crate::raster::{Image, Rect, Size};

/// Frames are stacked in strips of about this many pixels. A page stores equal images once, so a small strip costs
/// nothing in the teams that leave its frames alone.
const STRIP_PIXELS: u64 = 128 * 128;

pub(super) struct Excerpt {
    /// Each strip is a page of it.
    pub atlas: Atlas,
    strips: Vec<Strip>,
}

#[derive(Default)]
struct Strip {
    size: Size,
    /// From top to bottom: frames of the whole sheet.
    parts: Vec<AtlasFrame>,
}

impl Excerpt {
    /// What the cards need from one side, whose atlas is `whole`.
    pub fn new(whole: &Atlas, cards: &[&Card<'_>], side: usize) -> Self {
        let frames: IndexMap<&str, &AtlasFrame> =
            cards.iter().flat_map(|card| &card.sides[side]).map(|placed| (placed.name, placed.frame)).collect();
        let mut excerpt = Self { atlas: Atlas::default(), strips: Vec::new() };
        let mut places = FxHashMap::default();
        for (name, frame) in frames {
            let source = (frame.page, frame.rect, frame.orientation.flip, frame.orientation.quarter_turns);
            let (page, rect) = match frame.polygon {
                Some(_) => excerpt.append(frame),
                None => *places.entry(source).or_insert_with(|| excerpt.append(frame)),
            };
            let frame = AtlasFrame { page, rect, trim: frame.trim, ..AtlasFrame::default() };
            excerpt.atlas.frames.insert(name.to_owned(), frame);
        }
        let played = cards.iter().filter(|card| matches!(card.kind, CardKind::Playing));
        let anims = played.filter_map(|card| whole.anims.get_key_value(card.name));
        excerpt.atlas.anims = anims.map(|(name, anim)| (name.clone(), anim.clone())).collect();
        excerpt
    }

    /// Gives the strip, and the place in it.
    fn append(&mut self, frame: &AtlasFrame) -> (usize, Rect) {
        let size = frame.stored_size();
        let grown = |strip: &Strip| Size::new(strip.size.w.max(size.w), strip.size.h + size.h);
        if self.strips.last().is_none_or(|strip| grown(strip).area() > STRIP_PIXELS) {
            self.strips.push(Strip::default());
        }
        let index = self.strips.len() - 1;
        let strip = &mut self.strips[index];
        let place = size.at(0, strip.size.h);
        strip.size = grown(strip);
        strip.parts.push(frame.clone());
        (index, place)
    }

    /// Each strip as a PNG, cut from these pages of the whole sheet.
    pub fn encode(&self, pages: &[Image]) -> Vec<Vec<u8>> {
        let encode = |strip: &Strip| {
            let mut image = Image::new(strip.size.covering(Size::square(1)));
            let mut y = 0;
            for frame in &strip.parts {
                image.paste(&frame.stored_on(&pages[frame.page]), 0, y);
                y += i64::from(frame.stored_size().h);
            }
            banded::encode(&image)
        };
        parallel::map(&self.strips, encode)
    }
}
