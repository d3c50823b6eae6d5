//! A diff as a labelled contact sheet.

pub mod animation;
mod card;
pub mod layout;
pub mod style;
mod zoom;

use self::layout::Block;
use self::zoom::PanelSize;
use super::cards::{Card, CardGroup, CardTopic};
use super::summary::SectionKind;
use super::{BothPages, Comparison, ImageSet, SectionItem, StaleSheet, Tone, load_both};
use crate::codec::png;
use crate::diagnostic::{Diagnostic, words};
use crate::parallel;
use crate::raster::Image;

const MOST_CARDS: usize = 1200;
const MOST_CARDS_IN_A_COMMENT: usize = 48;
/// A browser would shrink a wider picture, and blur its pixels.
const COMMENT_WIDTH: u32 = 880;
const MOST_CARD_PIXELS: u64 = 24_000_000;
/// One line of the spec can give every frame a new pivot.
const MOST_GEOMETRY_CARDS: usize = 24;
const MOST_EXAMPLES: usize = 4;
/// To show a variant or a companion, its old and new sheets must be decoded.
const MOST_SETS: usize = 12;
const MOST_NAMES: usize = 24;
const MOST_DETAILS: usize = 16;

/// What every group may use, so that a long one leaves space for the others.
struct CardBudget {
    cards: usize,
    pixels_per_card: u64,
    panel_size: PanelSize,
}

pub fn picture(sheets: &[Comparison<'_>]) -> Result<Image, Diagnostic> {
    draw(sheets, MOST_CARDS, layout::MOST_WIDTH)
}

/// Narrow and short enough for a comment on a pull request.
pub fn for_comment(sheets: &[Comparison<'_>]) -> Result<Image, Diagnostic> {
    draw(sheets, MOST_CARDS_IN_A_COMMENT, COMMENT_WIDTH)
}

/// Tells a picture of a diff from a sheet, by its margin.
pub fn is_picture_of_diff(file: &[u8]) -> bool {
    png::decode(file).is_ok_and(|image| image.row(0).iter().all(|&pixel| pixel == style::BACKGROUND))
}

fn draw(sheets: &[Comparison<'_>], most_cards: usize, most_width: u32) -> Result<Image, Diagnostic> {
    let groups: Vec<_> = sheets.iter().map(groups).collect();
    let budget = CardBudget::shared_among(&groups.iter().flatten().map(cards_wanted).collect::<Vec<_>>(), most_cards);
    let mut blocks = Vec::new();
    for (sheet, groups) in sheets.iter().zip(&groups) {
        blocks.push(Block::Title(sheet.title.clone()));
        blocks.push(Block::Text(sheet.headline(str::to_owned), style::TEXT));
        blocks.extend(stale_blocks(sheet));
        for same_set in groups.chunk_by(|a, b| a.set() == b.set()) {
            let pages = load_both(sheet.sides(), same_set[0].set().unwrap_or(ImageSet::Base))?;
            blocks.extend(same_set.iter().flat_map(|group| group_blocks(group, &pages, &budget)));
        }
        for section in sheet.diff.undrawn_sections(&Vec::from_iter(groups)) {
            let heading = match section.kind {
                // Its label, `shown in`, is clear only right after the repainted frames.
                SectionKind::AffectedAnims => "animations that play a repainted frame",
                SectionKind::ShiftedAnims => "animations that a new pivot or canvas moves",
                SectionKind::Variants => "teams and variants",
                _ => section.label,
            };
            blocks.extend(text_list(heading, section.tone, &section.items));
        }
    }
    Ok(layout::compose(&blocks, most_width))
}

fn stale_blocks(sheet: &Comparison<'_>) -> Vec<Block> {
    let Some(stale) = &sheet.stale else { return Vec::new() };
    let mut blocks = text_list("stale files", Tone::Removed, &SectionItem::of_changes(&stale.files));
    blocks.push(Block::Heading(StaleSheet::INSTRUCTION.to_owned(), Tone::Aside));
    blocks.push(Block::Command(stale.advice.command.clone()));
    blocks.extend(sheet.stale_notes(str::to_owned).into_iter().map(|note| Block::Heading(note, Tone::Aside)));
    blocks
}

fn groups<'a>(sheet: &'a Comparison<'_>) -> Vec<CardGroup<'a>> {
    let mut groups = sheet.card_groups();
    groups.truncate(groups.partition_point(|group| group.set().is_none()) + MOST_SETS);
    groups
}

impl CardBudget {
    fn shared_among(wanted: &[usize], most_cards: usize) -> Self {
        let total = |each: usize| wanted.iter().map(|&count| count.min(each)).sum::<usize>();
        let cards = (1..=most_cards).rev().find(|&each| total(each) <= most_cards).unwrap_or(1);
        let count = total(cards).max(1);
        Self { cards, pixels_per_card: MOST_CARD_PIXELS / count as u64, panel_size: PanelSize::for_cards(count) }
    }
}

fn cards_wanted(group: &CardGroup<'_>) -> usize {
    group.cards.len().min(match group.topic {
        CardTopic::Art => MOST_CARDS,
        CardTopic::Geometry => MOST_GEOMETRY_CARDS,
        CardTopic::Tiles | CardTopic::Set(_) | CardTopic::Stray(_) => MOST_EXAMPLES,
    })
}

fn group_blocks(group: &CardGroup<'_>, pages: &BothPages, budget: &CardBudget) -> Vec<Block> {
    let (chosen, rest) = group.choose(cards_wanted(group).min(budget.cards));
    let draw = |card: &&Card<'_>| card::draw(card, pages, budget.panel_size);
    let mut cards = Vec::new();
    let mut pixels = 0;
    // A few at a time, so that little is drawn past the budget.
    for card in chosen.chunks(16).flat_map(|some| parallel::map(some, draw)) {
        if pixels >= budget.pixels_per_card * chosen.len() as u64 {
            break;
        }
        pixels += card.size().area();
        cards.push(card);
    }

    let left_out: Vec<&str> = chosen[cards.len()..].iter().chain(&rest).map(|card| card.name).collect();
    let heading = group.detail.map_or_else(|| group.heading.clone(), |detail| format!("{}: {detail}", group.heading));
    let mut blocks = vec![Block::Heading(heading, group.tone), Block::Cards(cards)];
    if !left_out.is_empty() {
        let note = format!("{} not shown: {}", words::number(left_out.len()), words::list(&left_out, 4));
        blocks.push(Block::Text(note, style::QUIET));
    }
    blocks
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
