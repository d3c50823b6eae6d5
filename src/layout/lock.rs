//! The lock file of a stable layout.
//!
//! ```text
//! bakesheet-lock 1
//! columns 16
//! "floor" 3,0
//! "ogre" 4,0 2x2 page1
//! ```

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, SourceText, Span, words};
use crate::limits::{FRAMES, IMAGE_SIDE};
use crate::raster::{Rect, Size};
use crate::syntax::{json, name};

const HEADER: &str = "bakesheet-lock ";
const VERSION: &str = "1";
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
/// Removed frames can leave pages empty, but each is still a file, so a wrong number must not make thousands.
const MOST_EMPTY_PAGES: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lock {
    pub(super) columns: u32,
    /// Sorted by name. After a merge, a name or a cell may be there twice.
    pub(super) entries: Vec<LockEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct LockEntry {
    pub name: String,
    pub page: usize,
    /// In cells.
    pub block: Rect,
}

impl Lock {
    pub(super) fn new(columns: u32, mut entries: Vec<LockEntry>) -> Self {
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Self { columns, entries }
    }

    pub(super) fn page_count(&self) -> usize {
        self.entries.iter().map(|entry| entry.page + 1).max().unwrap_or(1)
    }

    /// The frames that have another tile id than `old` gave them. After a merge, `old` may give a frame several.
    pub fn moved_since<'a>(&'a self, old: &Self) -> Vec<&'a str> {
        let tile = |lock: &Self, entry: &LockEntry| (entry.page, entry.block.y * lock.columns + entry.block.x);
        let mut moved = Vec::new();
        for entry in &self.entries {
            let from = old.entries.partition_point(|other| other.name < entry.name);
            let mut earlier = old.entries[from..].iter().take_while(|other| other.name == entry.name);
            if earlier.any(|other| tile(old, other) != tile(self, entry)) {
                moved.push(entry.name.as_str());
            }
        }
        moved
    }

    /// Whether the text is a lock of ours at all, however damaged.
    pub fn is_ours(text: &str) -> bool {
        text.trim().is_empty() || text.lines().any(|line| line.starts_with(HEADER))
    }

    /// Reads both sides of any git conflict.
    pub fn parse(source: &Arc<SourceText>) -> Result<Self, Diagnostic> {
        let (mut has_header, mut columns, mut entries) = (false, None, Vec::new());
        let (mut offset, mut in_merge_base) = (0, false);
        let (mut last_page, mut last_page_span) = (0, Span::default());
        for whole in source.text.split_inclusive('\n') {
            let (line, span) = (whole.trim(), Span::new(source, offset..offset + whole.trim_end().len()));
            offset += whole.len();
            if let Some(&marker) = CONFLICT_MARKERS.iter().find(|&marker| line.starts_with(marker)) {
                in_merge_base = marker == "|||||||";
            } else if in_merge_base || line.is_empty() {
                continue;
            } else if let Some(version) = line.strip_prefix(HEADER) {
                if version != VERSION {
                    let error = Diagnostic::error(Code::Version, "this lock was written by a newer bakesheet");
                    return Err(error.at(&span).with_help("upgrade bakesheet"));
                }
                has_header = true;
            } else if !has_header {
                let help = "a stable layout is recorded in the spec's name with `.lock`: rename the spec, or this file";
                return Err(Diagnostic::error(Code::Lock, "this is not a bakesheet lock").at(&span).with_help(help));
            } else if let Some(count) = line.strip_prefix("columns ") {
                let count = number(count, 1, IMAGE_SIDE);
                columns.get_or_insert(count.ok_or_else(|| damaged("this is not a number of columns", &span))?);
            } else {
                let entry =
                    LockEntry::parse(line).ok_or_else(|| damaged("this line is not a frame and its cell", &span))?;
                if entry.page > last_page {
                    (last_page, last_page_span) = (entry.page, span);
                }
                entries.push(entry);
            }
        }
        let empty = last_page + 1 - entries.iter().map(|entry| entry.page).collect::<FxHashSet<_>>().len();
        if empty > MOST_EMPTY_PAGES {
            let (empty, most) = (words::number(empty), words::number(MOST_EMPTY_PAGES));
            let message = format!("{empty} pages before this one are empty, and the limit is {most}");
            return Err(damaged(&message, &last_page_span));
        }
        let columns = columns.ok_or_else(|| damaged("the lock has no `columns` line", &Span::new(source, 0..0)))?;
        Ok(Self::new(columns, entries))
    }
}

fn damaged(message: &str, span: &Span) -> Diagnostic {
    Diagnostic::error(Code::Lock, message)
        .at(span)
        .with_help("restore the lock from git, or run `bakesheet pack --compact` to lay the sheet out anew")
}

fn number(text: &str, least: u32, most: u32) -> Option<u32> {
    text.trim().parse().ok().filter(|number| (least..=most).contains(number))
}

impl LockEntry {
    fn parse(line: &str) -> Option<Self> {
        let (quoted, rest) = line.split_at(line.rfind('"')? + 1);
        let pair = |text: &str, between: char, least: u32| {
            let (a, b) = text.split_once(between)?;
            number(a, least, IMAGE_SIDE).zip(number(b, least, IMAGE_SIDE))
        };
        let mut fields = rest.split_whitespace();
        let (x, y) = pair(fields.next()?, ',', 0)?;
        let (mut page, mut w, mut h) = (0, 1, 1);
        for field in fields {
            match field.strip_prefix("page") {
                Some(count) => page = number(count, 0, FRAMES as u32)? as usize,
                None => (w, h) = pair(field, 'x', 1)?,
            }
        }
        Some(Self { name: name::nfc(serde_json::from_str(quoted).ok()?), page, block: Size::new(w, h).at(x, y) })
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{HEADER}{VERSION}\ncolumns {}", self.columns)?;
        for LockEntry { name, page, block } in &self.entries {
            let size = if block.size().area() > 1 { format!(" {}", block.size()) } else { String::new() };
            let page = if *page > 0 { format!(" page{page}") } else { String::new() };
            writeln!(out, "{} {},{}{size}{page}", json::string(name), block.x, block.y)?;
        }
        Ok(())
    }
}
