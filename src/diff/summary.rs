//! A diff as labelled lists, which the terminal, Markdown and the picture each lay out in their own way.

use super::{Change, Comparison, Diff};
use crate::diagnostic::words;
use crate::syntax::text;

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

/// A comment on GitHub holds 65,536 characters, and a longer list is not read anyway.
const MOST_ITEMS: usize = 40;
const MOST_ROW_BYTES: usize = 5000;
const REPORT_MARK: &str = "<!-- bakesheet report -->";

pub fn markdown(sheets: &[Comparison<'_>]) -> String {
    sheets.iter().map(one).collect::<Vec<_>>().join("\n")
}

/// The diff of a stale sheet, with the files that `pack` would change.
pub fn report(sheet: &Comparison<'_>, stale: &[String]) -> String {
    let files: Vec<String> = stale.iter().map(|file| code_span(file)).collect();
    format!("{}\nOut of date: {}. Run `bakesheet pack`.\n\n{REPORT_MARK}\n\n", one(sheet), words::list(&files, 20))
}

pub fn is_report(file: &[u8]) -> bool {
    let text = text::decode(file).unwrap_or_default();
    let last_line = text.trim_end().lines().last().unwrap_or_default();
    // Version 0.1 wrote no mark.
    let is_unmarked = last_line.starts_with("Out of date: ") && last_line.ends_with(". Run `bakesheet pack`.");
    text.starts_with("### `") && (last_line == REPORT_MARK || is_unmarked)
}

fn one(sheet: &Comparison<'_>) -> String {
    let mut text = format!("### {}: {}\n", code_span(&sheet.title), sheet.diff.headline());
    if !sheet.diff.is_empty() {
        text.push('\n');
    }
    for section in sheet.diff.sections() {
        let mut bytes = 0;
        let shown = section.items.iter().take(MOST_ITEMS).map(item).take_while(|item| {
            bytes += item.len();
            bytes <= MOST_ROW_BYTES
        });
        let mut shown: Vec<String> = shown.collect();
        let hidden = section.items.len() - shown.len();
        shown.extend((hidden > 0).then(|| format!("and {} more", words::number(hidden))));
        text += &if section.items[0].detail.is_some() {
            format!("- **{}**\n  - {}\n", section.label, shown.join("\n  - "))
        } else {
            format!("- **{}** {}\n", section.label, shown.join(", "))
        };
    }
    text
}

fn item(item: &Item<'_>) -> String {
    let is_plain = |detail: &str| detail.chars().all(|c| c.is_ascii_alphanumeric() || " ,→".contains(c));
    match &item.detail {
        Some(detail) if is_plain(detail) => format!("{}: {detail}", code_span(item.name)),
        Some(detail) => format!("{}: {}", code_span(item.name), code_span(detail)),
        None => code_span(item.name),
    }
}

/// A code span, in which no markup, link or @mention is live. Its fence is longer than any run inside it.
fn code_span(text: &str) -> String {
    let text = words::printable(text);
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    let pad =
        if text.is_empty() || text.contains('`') || text.starts_with(' ') && text.ends_with(' ') { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

#[cfg(test)]
mod tests {
    use super::code_span;

    #[test]
    fn a_name_cannot_close_its_span() {
        assert_eq!(code_span("<b>@all"), "`<b>@all`");
        assert_eq!(code_span("`a``\n#"), "``` `a``\\n# ```");
    }
}
