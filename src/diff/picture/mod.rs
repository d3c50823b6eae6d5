//! A diff as a labelled contact sheet.

mod card;
pub mod layout;
pub mod style;

pub use layout::is_picture;

use rayon::prelude::*;

use self::card::PanelSize;
use self::layout::{Block, Mark};
use super::summary::SectionKind;
use super::{BothPages, Comparison, SectionItem, Tone};
use crate::diagnostic::{Diagnostic, words};
use crate::raster::Image;

const MOST_CARDS: usize = 1200;
const MOST_CARD_PIXELS: u64 = 24_000_000;
/// A new team colour changes every frame in the same way, so a few examples are enough.
const MOST_CARDS_OF_A_VARIANT: usize = 4;
/// To show a variant, its old and new sheets must be decoded.
const MOST_VARIANTS: usize = 12;
const MOST_NAMES: usize = 24;
const MOST_DETAILS: usize = 16;

/// Frames that are shown under one heading.
struct CardGroup<'a> {
    heading: String,
    tone: Tone,
    variant: Option<&'a str>,
    frames: Vec<SectionItem<'a>>,
}

/// What every group may use, so that a long one leaves space for the others.
struct CardBudget {
    cards: usize,
    pixels_per_card: u64,
    panel_size: PanelSize,
}

pub fn picture(sheets: &[Comparison<'_>]) -> Result<Image, Diagnostic> {
    let groups: Vec<_> = sheets.iter().map(groups).collect();
    let budget = CardBudget::shared_among(&groups.iter().flatten().map(CardGroup::cards_wanted).collect::<Vec<_>>());
    let mut blocks = Vec::new();
    for (sheet, groups) in sheets.iter().zip(&groups) {
        blocks.push(Block::Title(sheet.title.clone()));
        blocks.push(Block::Text(sheet.diff.headline(), style::TEXT));
        for same_variant in groups.chunk_by(|a, b| a.variant == b.variant) {
            let pages = sheet.pages(same_variant[0].variant)?;
            blocks.extend(same_variant.iter().flat_map(|group| group.blocks(sheet, &pages, &budget)));
        }
        for (kind, section) in sheet.diff.sections_with_kinds() {
            let heading = match kind {
                SectionKind::Pixels => continue,
                // Its label, `shown in`, is clear only right after the repainted frames.
                SectionKind::AffectedAnims => "animations that play a repainted frame",
                SectionKind::Other => section.label,
            };
            blocks.extend(text_list(heading, section.tone, &section.items));
        }
        let has_cards = |name: &str| groups.iter().any(|group| group.variant == Some(name));
        let variants = sheet.diff.variants.iter().map(|variant| &variant.change);
        let without_cards = SectionItem::of_changes(variants.filter(|change| !has_cards(&change.name)));
        if !without_cards.is_empty() {
            blocks.extend(text_list("teams and variants", Tone::Changed, &without_cards));
        }
    }
    Ok(layout::compose(&blocks, Mark::Diff))
}

fn groups<'a>(sheet: &'a Comparison<'_>) -> Vec<CardGroup<'a>> {
    let base = |heading: &str, tone, frames| CardGroup { heading: heading.to_owned(), tone, variant: None, frames };
    let diff = &sheet.diff;
    let mut groups = vec![
        base("repainted", Tone::Changed, SectionItem::of_repaints(&diff.repainted)),
        base("added", Tone::Added, SectionItem::of_names(&diff.added)),
        base("removed", Tone::Removed, SectionItem::of_names(&diff.removed)),
    ];
    groups.retain(|group| !group.frames.is_empty());
    let recolored = diff.variants.iter().filter(|variant| !variant.frames.is_empty());
    groups.extend(recolored.take(MOST_VARIANTS).map(|variant| CardGroup {
        heading: format!("colours of {}: {}", variant.change.name, variant.change.detail),
        tone: Tone::Changed,
        variant: Some(&variant.change.name),
        frames: SectionItem::of_repaints(&variant.frames),
    }));
    groups
}

impl CardBudget {
    fn shared_among(wanted: &[usize]) -> Self {
        let total = |each: usize| wanted.iter().map(|&count| count.min(each)).sum::<usize>();
        let cards = (1..=MOST_CARDS).rev().find(|&each| total(each) <= MOST_CARDS).unwrap_or(1);
        let count = total(cards).max(1);
        Self { cards, pixels_per_card: MOST_CARD_PIXELS / count as u64, panel_size: PanelSize::for_cards(count) }
    }
}

impl CardGroup<'_> {
    fn cards_wanted(&self) -> usize {
        if self.variant.is_some() { self.frames.len().min(MOST_CARDS_OF_A_VARIANT) } else { self.frames.len() }
    }

    fn blocks(&self, sheet: &Comparison<'_>, pages: &BothPages, budget: &CardBudget) -> Vec<Block> {
        let count = self.cards_wanted().min(budget.cards);
        // Neighbours look alike, so a variant's samples are spread over its frames.
        let stride = if self.variant.is_some() { self.frames.len() / count } else { 1 };
        let chosen: Vec<&SectionItem<'_>> = self.frames.iter().step_by(stride).take(count).collect();
        let draw = |frame: &&SectionItem<'_>| card::draw(frame, sheet.cut(frame.name, pages), budget.panel_size);
        let (mut cards, mut pixels) = (Vec::new(), 0);
        // A few at a time, so that little is drawn past the budget.
        for card in chosen.chunks(16).flat_map(|some| some.par_iter().map(draw).collect::<Vec<Image>>()) {
            if pixels >= budget.pixels_per_card * count as u64 {
                break;
            }
            pixels += card.size().area();
            cards.push(card);
        }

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

fn text_list(heading: &str, tone: Tone, items: &[SectionItem<'_>]) -> Vec<Block> {
    let mut blocks = vec![Block::Heading(heading.to_owned(), tone)];
    if items[0].detail.is_none() {
        let names: Vec<&str> = items.iter().map(|item| item.name).collect();
        blocks.push(Block::Text(words::list(&names, MOST_NAMES), style::TEXT));
        return blocks;
    }
    let line = |item: &SectionItem<'_>| format!("{}: {}", item.name, item.detail.as_deref().unwrap_or_default());
    blocks.extend(items.iter().take(MOST_DETAILS).map(|item| Block::Text(line(item), style::TEXT)));
    if items.len() > MOST_DETAILS {
        blocks.push(Block::Text(format!("and {} more", words::number(items.len() - MOST_DETAILS)), style::QUIET));
    }
    blocks
}
