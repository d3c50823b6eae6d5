//! A diff as one self-contained page. `web/diff/data.js` has the types of the data.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::cards::{Card, CardGroup, CardKind, CardTopic, Step};
use super::excerpt::Excerpt;
use super::metadata::BoxOrPoint;
use super::summary::SectionKind;
use super::{BothPages, Comparison, ImageSet, SectionItem, StaleSheet, Tone, load_both};
use crate::atlas::AtlasFrame;
use crate::diagnostic::{Diagnostic, words};
use crate::parallel;
use crate::web::{ImageTable, PageKind, SheetData};

/// Past this, further teams and variants are named but not embedded.
const MOST_IMAGE_BYTES: usize = 48 << 20;
/// A larger frame is at first cropped to the area around its changes.
const MOST_WHOLE_SIDE: u32 = 128;
/// One line of the spec can give every frame a new pivot. Past this many, they are described but not drawn.
const MOST_GEOMETRY_CARDS: usize = 300;
const MOST_CARDS_OF_A_SET: usize = 24;
const TITLE: &str = "Diff of";

pub fn html(sheets: &[Comparison<'_>]) -> Result<String, Diagnostic> {
    let mut images = ImageTable::default();
    let data = sheets.iter().map(|sheet| describe(sheet, &mut images)).collect::<Result<Vec<_>, _>>()?;
    let titles: Vec<&str> = sheets.iter().map(|sheet| sheet.title.as_str()).collect();
    let title = format!("{TITLE} {}", words::list(&titles, 3));
    Ok(PageKind::Diff.render(&title, &data.into(), Some(images)))
}

pub fn is_page_of_diff(file: &[u8]) -> bool {
    file.split(|&byte| byte == b'\n').any(|line| line.starts_with(format!("<title>{TITLE} ").as_bytes()))
}

fn describe(sheet: &Comparison<'_>, images: &mut ImageTable) -> Result<Value, Diagnostic> {
    let mut groups = sheet.card_groups();
    if let Some(anims) = playing_group(sheet) {
        groups.insert(usize::from(sheet.diff.repainted().next().is_some()), anims);
    }
    let (of_sets, shared): (Vec<_>, Vec<_>) = groups.iter().partition(|group| group.set().is_some());
    let shared_cards: Vec<&Card<'_>> = shared.iter().flat_map(|group| choose(group).0).collect();
    let excerpts = excerpts(sheet, &shared_cards);
    let mut sides = excerpts.each_ref().map(|excerpt| SheetData::new(&excerpt.atlas));
    let mut sections = Vec::new();
    let mut drawn_sets = Vec::new();
    let mut left_out = IndexSet::new();

    if !shared.is_empty() {
        let pages = load_both(sheet.sides(), ImageSet::Base)?;
        embed(&mut sides, &excerpts, None, &pages, images);
        sections.extend(shared.iter().map(|group| describe_group(group, &pages)));
    }
    // The sets that changed come before the teams, so that the limit leaves out what did not change.
    for group in of_sets {
        let set = group.set().unwrap_or(ImageSet::Base);
        if set != ImageSet::Base && images.bytes() > MOST_IMAGE_BYTES {
            left_out.insert(set.name());
        } else {
            sections.push(describe_set_group(sheet, group, &load_both(sheet.sides(), set)?, images));
            drawn_sets.push(group);
        }
    }
    for team in sheet.new.variants().into_iter().filter(|_| !shared.is_empty()) {
        if images.bytes() > MOST_IMAGE_BYTES {
            left_out.insert(team.name());
        } else {
            embed(&mut sides, &excerpts, Some(team.name()), &load_both(sheet.sides(), team)?, images);
        }
    }
    sections.extend(text_sections(sheet, &drawn_sets));
    Ok(json!({
        "title": sheet.title,
        "headline": sheet.headline(str::to_owned),
        "stale": sheet.stale.as_ref().map(|stale| describe_stale(sheet, stale)),
        "sheets": sides.map(SheetData::into_json),
        "sections": sections,
        "leftOut": Vec::from_iter(left_out),
    }))
}

fn describe_stale(sheet: &Comparison<'_>, stale: &StaleSheet) -> Value {
    json!({
        "files": stale.files.iter().map(|file| json!({"name": file.name, "detail": file.detail})).collect::<Value>(),
        "instruction": StaleSheet::INSTRUCTION,
        "command": stale.advice.command,
        "notes": sheet.stale_notes(str::to_owned),
    })
}

/// Animations that changed themselves, then those that a pivot moves, then those that only play a repainted frame.
pub(super) fn playing_group<'a>(sheet: &'a Comparison<'_>) -> Option<CardGroup<'a>> {
    let mut details: IndexMap<&String, Vec<&str>> = IndexMap::new();
    for anim in sheet.diff.anims.iter().chain(&sheet.diff.shifted_anims) {
        details.entry(&anim.name).or_default().push(&anim.detail);
    }
    for name in &sheet.diff.affected_anims {
        details.entry(name).or_insert_with(|| vec!["plays a repainted frame"]);
    }
    let cards: Vec<_> = details.into_iter().map(|(name, parts)| sheet.playing_card(name, &parts.join("; "))).collect();
    (!cards.is_empty()).then(|| CardGroup::new("animations", Tone::Changed, CardTopic::Art, cards))
}

fn choose<'g, 'a>(group: &'g CardGroup<'a>) -> (Vec<&'g Card<'a>>, Vec<&'g Card<'a>>) {
    group.choose(match group.topic {
        CardTopic::Art => usize::MAX,
        CardTopic::Geometry | CardTopic::Tiles => MOST_GEOMETRY_CARDS,
        CardTopic::Set(_) | CardTopic::Stray(_) => MOST_CARDS_OF_A_SET,
    })
}

fn excerpts(sheet: &Comparison<'_>, cards: &[&Card<'_>]) -> [Excerpt; 2] {
    [0, 1].map(|side| Excerpt::new(&sheet.sides()[side].atlas, cards, side))
}

/// Adds a variant to each side that has it.
fn embed(
    sides: &mut [SheetData<'_>; 2],
    excerpts: &[Excerpt; 2],
    variant: Option<&str>,
    pages: &BothPages,
    images: &mut ImageTable,
) {
    for ((side, excerpt), pages) in sides.iter_mut().zip(excerpts).zip(pages).filter(|(_, pages)| !pages.is_empty()) {
        side.add_variant(variant, excerpt.encode(pages).iter().map(|png| images.add(png)).collect());
    }
}

/// Its frames are embedded apart from the others, and only in its own set.
fn describe_set_group(
    sheet: &Comparison<'_>,
    group: &CardGroup<'_>,
    pages: &BothPages,
    images: &mut ImageTable,
) -> Value {
    let excerpts = excerpts(sheet, &choose(group).0);
    let mut sides = excerpts.each_ref().map(|excerpt| SheetData::new(&excerpt.atlas));
    embed(&mut sides, &excerpts, None, pages, images);
    let mut section = describe_group(group, pages);
    section["sheets"] = json!(sides.map(SheetData::into_json));
    section
}

fn describe_group(group: &CardGroup<'_>, pages: &BothPages) -> Value {
    let (chosen, rest) = choose(group);
    let cards: Vec<Value> = parallel::map(&chosen, |card| describe_card(card, pages));
    let mut section = section(&group.heading, group.tone, cards, Vec::new());
    if group.set().is_none() {
        let detail = |card: &Card<'_>| card.notes.iter().map(|note| note.text.as_str()).collect::<Vec<_>>().join("; ");
        section["lines"] = rest.iter().map(|card| json!({"name": card.name, "detail": detail(card)})).collect();
    } else {
        section["notShown"] = rest.iter().map(|card| card.name).collect();
    }
    section["detail"] = json!(group.detail);
    section["areExamples"] = json!(matches!(group.topic, CardTopic::Tiles | CardTopic::Set(_)));
    section
}

/// The changes that have no cards.
fn text_sections(sheet: &Comparison<'_>, drawn_sets: &[&CardGroup<'_>]) -> Vec<Value> {
    let line = |item: &SectionItem<'_>| {
        let detail = item.detail.clone().unwrap_or_else(|| describe_move(sheet, item.name));
        json!({"name": item.name, "detail": detail})
    };
    let mut undrawn = sheet.diff.undrawn_sections(drawn_sets);
    undrawn.retain(|found| {
        !matches!(found.kind, SectionKind::Anims | SectionKind::AffectedAnims | SectionKind::ShiftedAnims)
    });
    undrawn.sort_by_key(|found| found.tone == Tone::Aside);
    undrawn
        .iter()
        .map(|found| section(found.label, found.tone, Vec::new(), found.items.iter().map(line).collect()))
        .collect()
}

fn describe_move(sheet: &Comparison<'_>, name: &str) -> String {
    let place = |AtlasFrame { page, rect, .. }: &AtlasFrame| match page {
        0 => format!("{},{}", rect.x, rect.y),
        _ => format!("{},{} on page {page}", rect.x, rect.y),
    };
    sheet.sides().map(|side| side.atlas.frames.get(name).map(place).unwrap_or_default()).join(" → ")
}

fn section(heading: &str, tone: Tone, cards: Vec<Value>, lines: Vec<Value>) -> Value {
    let tone = match tone {
        Tone::Added => "added",
        Tone::Removed => "removed",
        Tone::Changed => "changed",
        Tone::Aside => "quiet",
    };
    json!({"heading": heading, "tone": tone, "cards": cards, "lines": lines})
}

fn describe_card(card: &Card<'_>, pages: &BothPages) -> Value {
    let side = |side: usize| {
        let frames: Value =
            card.sides[side].iter().map(|placed| json!({"name": placed.name, "corner": placed.corner})).collect();
        let mut described = json!({"area": card.area(side), "frames": frames});
        if let CardKind::Steps(steps) = &card.kind {
            let step = |Step { label, is_changed }: &Step| json!({"label": label, "isChanged": is_changed});
            described["steps"] = steps[side].iter().map(step).collect();
        }
        (!card.sides[side].is_empty()).then_some(described)
    };
    let notes = card.colored_notes().map(|(note, color)| {
        let Some(color) = color else { return json!({"text": note.text}) };
        json!({"text": note.text, "color": color.to_string(), "shapes": note.shapes.map(|side| side.map(shape))})
    });
    let mut described = json!({
        "name": card.name,
        "notes": notes.collect::<Value>(),
        "size": card.size,
        "sides": [side(0), side(1)],
    });
    if let CardKind::Playing = card.kind {
        described["plays"] = json!(true);
    }
    // The page is told which pixels changed, because a canvas rounds the colours of translucent ones.
    if let Some(changed) = card.changed_pixels(pages) {
        let runs: Vec<String> = changed.runs.iter().map(|run| format!("{} {} {}", run.x, run.y, run.w)).collect();
        let crop = changed.crop(if let CardKind::Stray(_) = card.kind { u32::MAX } else { MOST_WHOLE_SIDE });
        let clusters = changed.clusters(crop.w.max(crop.h));
        described["changed"] = json!({"runs": runs.join(" "), "clusters": clusters, "crop": crop});
    }
    described
}

/// As `common/shapes.js` draws it: a cross is in the middle of a pixel.
fn shape(shape: BoxOrPoint) -> Value {
    match shape {
        BoxOrPoint::Box([x, y, w, h]) => json!({"isPoint": false, "x": x, "y": y, "w": w, "h": h}),
        BoxOrPoint::Cross([x, y]) => json!({"isPoint": true, "x": x - 0.5, "y": y - 0.5, "w": 1, "h": 1}),
    }
}
