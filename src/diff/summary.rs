//! A diff as labelled lists, which the terminal, Markdown and the picture each lay out in their own way.

use super::{Change, Diff};
use crate::diagnostic::words;

pub struct Section<'a> {
    pub label: &'static str,
    pub tone: Tone,
    /// Never empty.
    pub items: Vec<Item<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Added,
    Removed,
    Changed,
    /// Nothing that a player would see, or only a consequence of another change.
    Aside,
}

/// Both parts may hold users' text.
pub struct Item<'a> {
    pub name: &'a str,
    pub detail: Option<String>,
}

impl Diff {
    pub fn sections(&self) -> Vec<Section<'_>> {
        fn names(names: &[String]) -> Vec<Item<'_>> {
            names.iter().map(|name| Item { name, detail: None }).collect()
        }
        fn changes<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Vec<Item<'a>> {
            changes.into_iter().map(|change| Item { name: &change.name, detail: Some(change.detail.clone()) }).collect()
        }
        let repainted = self.repainted.iter().map(|frame| Item { name: &frame.name, detail: Some(frame.detail()) });
        let all = [
            ("repainted", Tone::Changed, repainted.collect()),
            ("shown in", Tone::Aside, names(&self.affected_anims)),
            ("added", Tone::Added, names(&self.added)),
            ("removed", Tone::Removed, names(&self.removed)),
            ("moved", Tone::Aside, names(&self.moved)),
            ("pivots", Tone::Changed, changes(&self.pivots)),
            ("animations", Tone::Changed, changes(&self.anims)),
            ("autotiles", Tone::Changed, changes(&self.autotiles)),
            ("colours", Tone::Changed, changes(self.variants.iter().map(|variant| &variant.change))),
        ];
        all.into_iter()
            .filter(|row| !row.2.is_empty())
            .map(|(label, tone, items)| Section { label, tone, items })
            .collect()
    }

    /// `1 frame repainted, 2 added, 1 animation changed`, or `no difference`.
    pub fn headline(&self) -> String {
        let frames = [
            (self.repainted.len(), "repainted"),
            (self.added.len(), "added"),
            (self.removed.len(), "removed"),
            (self.moved.len(), "moved"),
        ];
        let others = [
            (self.pivots.len(), "pivot"),
            (self.anims.len(), "animation"),
            (self.autotiles.len(), "autotile map"),
            (self.variants.len(), "recolour"),
        ];
        let frames = frames.into_iter().filter(|row| row.0 > 0).enumerate().map(|(index, (count, state))| {
            format!("{} {state}", if index == 0 { words::count(count, "frame") } else { words::number(count) })
        });
        let others = others
            .into_iter()
            .filter(|row| row.0 > 0)
            .map(|(count, noun)| format!("{} changed", words::count(count, noun)));
        let parts: Vec<String> = frames.chain(others).collect();
        if parts.is_empty() { "no difference".to_owned() } else { parts.join(", ") }
    }
}
