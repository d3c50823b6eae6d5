//! A diff as Markdown that fits in a comment on GitHub.

use super::{Comparison, SectionItem, StaleSheet};
use crate::diagnostic::words;
use crate::syntax::text;

/// A comment holds 65,536 characters. The rest is for our last lines, and for what a workflow puts around the text.
const MOST_BYTES: usize = 60_000;
/// A longer list is not read anyway.
const MOST_ITEMS: usize = 40;
/// For each list. The first of these with which all the sheets fit is used.
const LIST_BYTES: [usize; 7] = [5000, 2500, 1200, 600, 300, 150, 0];
const MOST_COMMAND_BYTES: usize = 10_000;
const SHORTENED: &str = "This text is shortened to fit in a comment on GitHub.";

pub fn markdown(sheets: &[Comparison<'_>]) -> String {
    for list_bytes in LIST_BYTES {
        let text = sheets.iter().map(|sheet| sheet_markdown(sheet, list_bytes)).collect::<Vec<_>>().join("\n");
        if text.len() <= MOST_BYTES {
            let is_shortened = list_bytes < LIST_BYTES[0];
            return if is_shortened {
                format!("{text}\n{SHORTENED} The diff's page has every change.\n")
            } else {
                text
            };
        }
    }
    headings_only(sheets)
}

fn headings_only(sheets: &[Comparison<'_>]) -> String {
    let mut text = String::new();
    let mut shown = 0;
    for heading in sheets.iter().map(heading) {
        if text.len() + heading.len() >= MOST_BYTES {
            break;
        }
        text.extend([&heading, "\n"]);
        shown += 1;
    }
    let more = match sheets.len() - shown {
        0 => String::new(),
        count => format!(", and {}", words::count(count, "more sheet")),
    };
    format!("{text}{SHORTENED} It leaves out the names of what changed{more}. The diff's page has every change.\n")
}

/// The path of the atlas that a report is about.
pub fn title_of_report(file: &[u8]) -> Option<String> {
    Some(text::decode(file).ok()?.strip_prefix("### `")?.split_once("`: ")?.0.to_owned())
}

/// Whether a report comes from a `check` with these paths and flags.
pub fn is_report_of_run(file: &[u8], arguments: &str) -> bool {
    let is_advice = |line: &str| {
        let rest = line.strip_prefix("bakesheet pack").or(line.strip_prefix("bakesheet adopt"));
        rest.is_some_and(|rest| rest.trim_end_matches(" --force") == arguments)
    };
    text::decode(file).is_ok_and(|report| report.lines().any(is_advice))
}

fn heading(sheet: &Comparison<'_>) -> String {
    format!("### {}: {}\n", code_span(&sheet.title), sheet.headline(code_span))
}

fn sheet_markdown(sheet: &Comparison<'_>, list_bytes: usize) -> String {
    let mut paragraphs = vec![heading(sheet)];
    if let Some(stale) = &sheet.stale {
        paragraphs.push(list("stale files", &SectionItem::of_changes(&stale.files), list_bytes));
        paragraphs.push(instruction(&stale.advice.command));
        paragraphs.extend(sheet.stale_notes(code_span).into_iter().map(|note| note + "\n"));
    }
    if !sheet.diff.is_empty() {
        let sections = sheet.diff.sections();
        paragraphs.push(sections.iter().map(|section| list(section.label, &section.items, list_bytes)).collect());
    }
    paragraphs.join("\n")
}

fn instruction(command: &str) -> String {
    if command.len() > MOST_COMMAND_BYTES {
        return "Run `bakesheet pack` with the paths and flags of the check. The report's page has them all.\n".into();
    }
    let fence = fence_for(command, 3);
    format!("{}\n\n{fence}sh\n{command}\n{fence}\n", StaleSheet::INSTRUCTION)
}

fn list(label: &str, items: &[SectionItem<'_>], most_bytes: usize) -> String {
    let mut shown = Vec::new();
    let mut bytes = 0;
    for item in items.iter().take(MOST_ITEMS).map(item_markdown) {
        bytes += item.len();
        if bytes > most_bytes {
            break;
        }
        shown.push(item);
    }
    if shown.is_empty() {
        return format!("- **{label}** {}, not listed\n", words::number(items.len()));
    }
    if shown.len() < items.len() {
        shown.push(format!("and {} more", words::number(items.len() - shown.len())));
    }
    if items[0].detail.is_some() {
        format!("- **{label}**\n  - {}\n", shown.join("\n  - "))
    } else {
        format!("- **{label}** {}\n", shown.join(", "))
    }
}

fn item_markdown(item: &SectionItem<'_>) -> String {
    let is_plain = |detail: &str| detail.chars().all(|c| c.is_ascii_alphanumeric() || " ,→".contains(c));
    match &item.detail {
        Some(detail) if is_plain(detail) => format!("{}: {detail}", code_span(item.name)),
        Some(detail) => format!("{}: {}", code_span(item.name), code_span(detail)),
        None => code_span(item.name),
    }
}

/// A code span, in which markup, links and @mentions stay text.
fn code_span(text: &str) -> String {
    let text = words::printable(text);
    let fence = fence_for(&text, 1);
    let pad =
        if text.is_empty() || text.contains('`') || text.starts_with(' ') && text.ends_with(' ') { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// Longer than any run of backticks in the text.
fn fence_for(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

#[cfg(test)]
mod tests {
    use super::{code_span, instruction};

    #[test]
    fn a_name_cannot_close_its_span() {
        assert_eq!(code_span("<b>@all"), "`<b>@all`");
        assert_eq!(code_span("`a``\n#"), "``` `a``\\n# ```");
        assert!(instruction("bakesheet pack '```'").ends_with("\n````sh\nbakesheet pack '```'\n````\n"));
    }
}
