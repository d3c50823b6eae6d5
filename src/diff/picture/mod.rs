//! A diff as a labelled contact sheet.

mod card;
mod layout;
mod style;

pub use layout::is_picture;

use rayon::prelude::*;

use self::card::Density;
use self::layout::Block;
use super::{Comparison, Item, Repaint, Section, Snapshot, Tone};
use crate::diagnostic::{Diagnostic, words};
use crate::raster::Image;

const MOST_CARDS: usize = 1200;
const MOST_CARD_PIXELS: u64 = 24_000_000;
/// A new team colour changes every frame in the same way, so a few stand for all.
const MOST_CARDS_OF_A_VARIANT: usize = 4;
/// Each one costs decoding both of its sheets.
const MOST_VARIANTS: usize = 12;
const MOST_NAMES: usize = 24;
const MOST_DETAILS: usize = 16;
/// The sections that get cards. Any other is listed in words.
const DRAWN: [&str; 4] = ["repainted", "added", "removed", "colours"];

/// Frames that are shown under one heading.
struct Group<'a> {
    heading: String,
    tone: Tone,
    variant: Option<&'a str>,
    frames: Vec<Item<'a>>,
}

/// What every group may use, so that a long one does not crowd out the others.
struct Allowance {
    cards: usize,
    pixels_per_card: u64,
    density: Density,
}

pub fn picture(sheets: &[Comparison<'_>]) -> Result<Image, Diagnostic> {
    let groups: Vec<_> = sheets.iter().map(groups).collect();
    let allowance = Allowance::among(&groups.iter().flatten().map(Group::wanted).collect::<Vec<_>>());
    let mut blocks = Vec::new();
    for (sheet, groups) in sheets.iter().zip(&groups) {
        blocks.push(Block::Title(sheet.title.clone()));
        blocks.push(Block::Text(sheet.diff.headline(), style::TEXT));
        for alike in groups.chunk_by(|a, b| a.variant == b.variant) {
            let pages = [sheet.old.pages(alike[0].variant)?, sheet.new.pages(alike[0].variant)?];
            blocks.extend(alike.iter().flat_map(|group| group.blocks(sheet, &pages, &allowance)));
        }
        blocks.extend(sheet.diff.sections().iter().filter(|section| !DRAWN.contains(&section.label)).flat_map(listed));
        let variants = sheet.diff.variants.iter().map(|variant| &variant.change);
        let items: Vec<Item<'_>> = variants
            .filter(|change| groups.iter().all(|group| group.variant != Some(&change.name)))
            .map(|change| Item { name: &change.name, detail: Some(change.detail.clone()) })
            .collect();
        if !items.is_empty() {
            blocks.extend(listed(&Section { label: "teams and variants", tone: Tone::Changed, items }));
        }
    }
    Ok(layout::compose(&blocks))
}

fn groups<'a>(sheet: &'a Comparison<'_>) -> Vec<Group<'a>> {
    let repaints = |frames: &'a [Repaint]| {
        frames.iter().map(|frame| Item { name: &frame.name, detail: Some(frame.detail()) }).collect()
    };
    let names = |names: &'a [String]| names.iter().map(|name| Item { name, detail: None }).collect();
    let base = |heading: &str, tone, frames| Group { heading: heading.to_owned(), tone, variant: None, frames };
    let diff = &sheet.diff;
    let mut groups = vec![
        base("repainted", Tone::Changed, repaints(&diff.repainted)),
        base("added", Tone::Added, names(&diff.added)),
        base("removed", Tone::Removed, names(&diff.removed)),
    ];
    groups.retain(|group| !group.frames.is_empty());
    let recolored = diff.variants.iter().filter(|variant| !variant.frames.is_empty());
    groups.extend(recolored.take(MOST_VARIANTS).map(|variant| Group {
        heading: format!("colours of {}: {}", variant.change.name, variant.change.detail),
        tone: Tone::Changed,
        variant: Some(&variant.change.name),
        frames: repaints(&variant.frames),
    }));
    groups
}

impl Allowance {
    fn among(wanted: &[usize]) -> Self {
        let total = |each: usize| wanted.iter().map(|&count| count.min(each)).sum::<usize>();
        let cards = (1..=MOST_CARDS).rev().find(|&each| total(each) <= MOST_CARDS).unwrap_or(1);
        let count = total(cards).max(1);
        Self { cards, pixels_per_card: MOST_CARD_PIXELS / count as u64, density: Density::of(count) }
    }
}

impl Group<'_> {
    fn wanted(&self) -> usize {
        if self.variant.is_some() { self.frames.len().min(MOST_CARDS_OF_A_VARIANT) } else { self.frames.len() }
    }

    fn blocks(&self, sheet: &Comparison<'_>, pages: &[Vec<Image>; 2], allowance: &Allowance) -> Vec<Block> {
        let count = self.wanted().min(allowance.cards);
        // Neighbours look alike, so a variant's samples are spread over its frames.
        let stride = if self.variant.is_some() { self.frames.len() / count } else { 1 };
        let chosen: Vec<&Item<'_>> = self.frames.iter().step_by(stride).take(count).collect();
        let draw = |frame: &&Item<'_>| {
            let cut = |side: &Snapshot<'_>, pages: &[Image]| {
                side.atlas.frames.get(frame.name).map(|region| region.cut_from(&pages[region.page]))
            };
            let sides = [cut(&sheet.old, &pages[0]), cut(&sheet.new, &pages[1])];
            card::draw(frame, sides, allowance.density)
        };
        let (room, mut used) = (allowance.pixels_per_card * count as u64, 0);
        let drawn = chosen.chunks(16).flat_map(|some| some.par_iter().map(draw).collect::<Vec<_>>());
        let has_room = |card: &Image| {
            let taken = used;
            used += card.size().area();
            taken < room
        };
        let cards: Vec<Image> = drawn.take_while(has_room).collect();

        let is_shown = |index: usize| index.is_multiple_of(stride) && index / stride < cards.len();
        let left_out: Vec<&str> =
            self.frames.iter().enumerate().filter(|&(index, _)| !is_shown(index)).map(|(_, item)| item.name).collect();
        let mut blocks = vec![Block::Heading(self.heading.clone(), self.tone), Block::Cards(cards)];
        if !left_out.is_empty() {
            let note = format!("{} not shown: {}", words::count(left_out.len(), "frame"), words::list(&left_out, 4));
            blocks.push(Block::Text(note, style::QUIET));
        }
        blocks
    }
}

fn listed(section: &Section<'_>) -> Vec<Block> {
    // In the terminal this label follows the repainted frames. Here, cards stand between.
    let heading = if section.label == "shown in" { "animations that play a repainted frame" } else { section.label };
    let mut blocks = vec![Block::Heading(heading.to_owned(), section.tone)];
    if section.items[0].detail.is_none() {
        let names: Vec<&str> = section.items.iter().map(|item| item.name).collect();
        blocks.push(Block::Text(words::list(&names, MOST_NAMES), style::TEXT));
        return blocks;
    }
    let line = |item: &Item<'_>| format!("{}: {}", item.name, item.detail.as_deref().unwrap_or_default());
    blocks.extend(section.items.iter().take(MOST_DETAILS).map(|item| Block::Text(line(item), style::TEXT)));
    if section.items.len() > MOST_DETAILS {
        blocks
            .push(Block::Text(format!("and {} more", words::number(section.items.len() - MOST_DETAILS)), style::QUIET));
    }
    blocks
}
