//! A diff in words: labelled lists for the terminal, the picture, the page and the Markdown.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::cards::{CardGroup, CardTopic};
use super::image_sets::ImageSetChange;
use super::stale::AsCode;
use super::{Change, Diff, ImageSet, Repaint};
use crate::diagnostic::words;

pub struct Section<'a> {
    pub(super) kind: SectionKind,
    pub label: &'static str,
    pub tone: Tone,
    /// Never empty.
    pub items: Vec<SectionItem<'a>>,
}

pub(super) enum SectionKind {
    /// Every item has a card.
    Cards,
    /// Teams and variants, which have cards if they change a frame.
    Variants,
    /// The same for companions.
    Companions,
    Anims,
    /// The animations that play a repainted frame.
    AffectedAnims,
    ShiftedAnims,
    Other,
}

/// Chooses the colour of a section's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Added,
    Removed,
    Changed,
    /// Nothing that a player would see, or only a consequence of another change.
    Aside,
}

/// Both parts may hold users' text.
pub struct SectionItem<'a> {
    pub name: &'a str,
    pub detail: Option<String>,
}

impl<'a> SectionItem<'a> {
    fn of_names(names: &'a [String]) -> Vec<Self> {
        names.iter().map(|name| Self { name, detail: None }).collect()
    }

    pub(super) fn of_changes(changes: impl IntoIterator<Item = &'a Change>) -> Vec<Self> {
        changes.into_iter().map(|change| Self { name: &change.name, detail: Some(change.detail.clone()) }).collect()
    }

    fn of_repaints(frames: impl Iterator<Item = &'a Repaint>) -> Vec<Self> {
        frames.map(|frame| Self { name: &frame.name, detail: Some(frame.detail()) }).collect()
    }

    fn of_sets(sets: &'a [ImageSetChange]) -> Vec<Self> {
        Self::of_changes(sets.iter().map(|set| &set.change))
    }
}

impl Diff {
    /// What cards do not say, once these groups are drawn.
    pub(super) fn undrawn_sections(&self, drawn: &[&CardGroup<'_>]) -> Vec<Section<'_>> {
        let is_drawn = |set: ImageSet<'_>| drawn.iter().any(|group| group.topic == CardTopic::Set(set));
        let mut sections = self.sections();
        sections.retain_mut(|section| {
            section.items.retain(|item| match section.kind {
                SectionKind::Cards => false,
                SectionKind::Variants => !is_drawn(ImageSet::Variant(item.name)),
                SectionKind::Companions => !is_drawn(ImageSet::Companion(item.name)),
                _ => true,
            });
            !section.items.is_empty()
        });
        sections
    }

    pub fn sections(&self) -> Vec<Section<'_>> {
        use SectionKind::{AffectedAnims, Anims, Cards, Companions, Other, ShiftedAnims, Variants};
        let section = |kind, label, tone, items| Section { kind, label, tone, items };
        let mut sections = vec![
            section(Cards, "repainted", Tone::Changed, SectionItem::of_repaints(self.repainted())),
            section(AffectedAnims, "shown in", Tone::Aside, SectionItem::of_names(&self.affected_anims)),
            section(Cards, "canvas", Tone::Changed, SectionItem::of_repaints(self.new_canvases())),
            section(Cards, "added", Tone::Added, SectionItem::of_names(&self.added)),
            section(Cards, "removed", Tone::Removed, SectionItem::of_names(&self.removed)),
            section(Other, "moved", Tone::Aside, SectionItem::of_names(&self.moved)),
            section(Cards, "pivots", Tone::Changed, SectionItem::of_changes(&self.pivots)),
            section(ShiftedAnims, "shifted", Tone::Changed, SectionItem::of_changes(&self.shifted_anims)),
            section(Cards, "geometry", Tone::Changed, SectionItem::of_changes(&self.geometry)),
            section(Anims, "animations", Tone::Changed, SectionItem::of_changes(&self.anims)),
            section(Other, "autotiles", Tone::Changed, SectionItem::of_changes(&self.autotiles)),
            section(Variants, "colours", Tone::Changed, SectionItem::of_sets(&self.variants)),
            section(Companions, "companions", Tone::Changed, SectionItem::of_sets(&self.companions)),
            section(Other, "pages", Tone::Changed, self.page_items()),
            section(Other, "settings", Tone::Changed, SectionItem::of_changes(&self.settings)),
        ];
        sections.retain(|section| !section.items.is_empty());
        sections
    }

    /// A page grows in every team at once, so images with the same change share one item.
    fn page_items(&self) -> Vec<SectionItem<'_>> {
        let mut alike: IndexMap<(usize, &str), Vec<&str>> = IndexMap::new();
        for change in &self.pages {
            alike.entry((change.page, &change.detail)).or_default().push(&change.image);
        }
        let item = |((_, detail), images): ((usize, &str), Vec<_>)| {
            let others = format!(", as in {}", words::count(images.len() - 1, "other image"));
            SectionItem {
                name: images[0],
                detail: Some(format!("{detail}{}", if images.len() > 1 { &others } else { "" })),
            }
        };
        alike.into_iter().map(item).collect()
    }

    /// `1 frame repainted, 2 added, 1 animation changed`, or `no difference`.
    pub fn headline(&self) -> String {
        self.headline_with(|name| words::printable(name).into_owned())
    }

    /// It names the teams, variants and companions, since their changes come last.
    pub(super) fn headline_with(&self, code: AsCode) -> String {
        let names_of = |sets: &[ImageSetChange]| {
            format!(" ({})", words::list(&Vec::from_iter(sets.iter().map(|set| code(&set.change.name))), 3))
        };
        let frames = [
            (self.repainted().count(), "repainted"),
            (self.added.len(), "added"),
            (self.removed.len(), "removed"),
            (self.moved.len(), "moved"),
            (self.new_canvases().count(), "with a new canvas"),
            (self.geometry.len(), "with new geometry"),
        ];
        let pages: FxHashSet<usize> = self.pages.iter().map(|change| change.page).collect();
        let others = [
            (self.pivots.len(), "pivot", String::new()),
            (self.anims.len(), "animation", String::new()),
            (self.autotiles.len(), "autotile map", String::new()),
            (self.variants.len(), "recolour", names_of(&self.variants)),
            (self.companions.len(), "companion", names_of(&self.companions)),
            (pages.len(), "page", String::new()),
            (self.settings.len(), "setting", String::new()),
        ];
        let mut parts = Vec::new();
        for (count, state) in frames.into_iter().filter(|&(count, _)| count > 0) {
            let amount = if parts.is_empty() { words::count(count, "frame") } else { words::number(count) };
            parts.push(format!("{amount} {state}"));
        }
        for (count, noun, names) in others.into_iter().filter(|&(count, ..)| count > 0) {
            parts.push(format!("{} changed{names}", words::count(count, noun)));
        }
        if parts.is_empty() { "no difference".to_owned() } else { parts.join(", ") }
    }
}
