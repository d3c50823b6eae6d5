//! Reads what it can from an atlas that a merge, a formatter or a crash has changed.

use std::path::Path;

use serde_json::Value;

use super::Atlas;
use crate::diagnostic::Report;
use crate::fs::Files;
use crate::syntax::text;

/// What an old atlas says of the run that wrote it.
#[derive(Debug, Default)]
pub struct AtlasRecord {
    /// Whether bakesheet wrote it.
    pub is_ours: bool,
    pub files: Vec<String>,
    /// The first page's image, which tells whose atlas it is.
    pub base_image: Option<String>,
    /// The image of each page in each variant, and its companions. `None` if that list is damaged.
    pub page_images: Option<Vec<String>>,
    /// As in [`Atlas`].
    pub atlas_file: Option<String>,
    pub export_files: Vec<String>,
    /// `None` if the atlas does not say, or has conflict markers.
    pub indexed: Option<bool>,
}

impl AtlasRecord {
    /// Works even if a merge left conflict markers in the atlas: then both sides count.
    pub fn salvage(atlas: &[u8]) -> Self {
        let sides = conflict_sides(text::decode(atlas).unwrap_or_default());
        let mut record = Self::default();
        for side in &sides {
            // Every command does this, so megabytes of frames are not parsed. A frame too may be called `meta`.
            let Some(meta) = values(side, "meta").rev().find(|meta| is_our_meta(meta)) else { continue };
            record.is_ours = true;
            record.files.extend(strings(meta, "files"));
            record.export_files.extend(strings(meta, "export_files"));
            if let Some(images) = page_images(meta) {
                record.page_images.get_or_insert_default().extend(images);
            }
            let text = |key| values(meta, key).find_map(first_string).map(|(text, _)| text);
            record.base_image = record.base_image.or(text("image"));
            record.atlas_file = record.atlas_file.or(text("atlas_file"));
            if sides.len() == 1 {
                record.indexed = Some(values(meta, "indexed").any(|value| value.starts_with("true")));
            }
        }
        record
    }
}

impl Atlas {
    /// The atlas at `path`, or each side of its merge conflict. What cannot be read is left out.
    pub fn read_sides(path: &Path, files: &dyn Files) -> Vec<Self> {
        let sides = files.read_text(path).map(|source| conflict_sides(source.text.clone())).unwrap_or_default();
        sides.iter().filter_map(|side| Self::read(path, side.as_bytes(), &mut Report::default()).ok()).collect()
    }
}

fn page_images(meta: &str) -> Option<Vec<String>> {
    let list = values(meta, "pages").next()?;
    let pages: Vec<Value> = serde_json::Deserializer::from_str(list).into_iter().next()?.ok()?;
    let lists = pages.iter().flat_map(|page| [&page["variants"], &page["companions"]]).filter_map(Value::as_object);
    let images = pages.iter().map(|page| &page["image"]).chain(lists.flat_map(|files| files.values()));
    Some(images.filter_map(Value::as_str).map(str::to_owned).collect())
}

/// The string that `json` starts with, and the text after it.
fn first_string(json: &str) -> Option<(String, &str)> {
    let mut strings = serde_json::Deserializer::from_str(json).into_iter();
    let string = strings.next()?.ok()?;
    Some((string, &json[strings.byte_offset()..]))
}

/// The strings in the list under `key`. A merge may have lost or doubled the commas between them.
fn strings(json: &str, key: &str) -> Vec<String> {
    let mut rest = values(json, key).find_map(|value| value.strip_prefix('[')).unwrap_or_default();
    let mut found = Vec::new();
    while let Some((string, after)) = rest.find(['"', ']']).and_then(|start| first_string(&rest[start..])) {
        found.push(string);
        rest = after;
    }
    found
}

fn is_our_meta(meta: &str) -> bool {
    ["pages", "files"].into_iter().all(|key| values(meta, key).any(|value| value.starts_with('[')))
}

/// The text that follows each `"key":`, to the end.
fn values<'a>(json: &'a str, key: &str) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
    let quoted = format!("\"{key}\"");
    let after = |(start, _)| json[start + quoted.len()..].trim_start().strip_prefix(':').map(str::trim_start);
    json.match_indices(&quoted).filter_map(after).collect::<Vec<_>>().into_iter()
}

/// The text as each side of its conflict markers has it, or just the text if it has none.
fn conflict_sides(text: String) -> Vec<String> {
    if !text.contains("<<<<<<<") {
        return vec![text];
    }
    let (mut ours, mut theirs) = (String::new(), String::new());
    let (mut is_ours, mut is_theirs) = (true, true);
    for line in text.split_inclusive('\n') {
        match line.get(..7) {
            Some("<<<<<<<") => (is_ours, is_theirs) = (true, false),
            Some("|||||||") => (is_ours, is_theirs) = (false, false),
            Some("=======") => (is_ours, is_theirs) = (false, true),
            Some(">>>>>>>") => (is_ours, is_theirs) = (true, true),
            _ => {
                ours += if is_ours { line } else { "" };
                theirs += if is_theirs { line } else { "" };
            }
        }
    }
    vec![ours, theirs]
}

#[cfg(test)]
mod tests {
    use super::AtlasRecord;

    #[test]
    fn files_are_listed_through_conflict_markers() {
        let atlas = r#"{"frames": {"files": {}}, "meta": {"pages": [], "placeholders": ["meta", "files"], "files": [
<<<<<<< ours
            "sheet.png", "sheet.r\u00e9d.png"
=======
            "sheet.blue.png"
>>>>>>> theirs
        ]}}"#;
        assert_eq!(AtlasRecord::salvage(atlas.as_bytes()).files, ["sheet.png", "sheet.réd.png", "sheet.blue.png"]);
    }

    #[test]
    fn another_tools_meta_is_not_ours() {
        let record = AtlasRecord::salvage(br#"{"meta": {"image": "sheet.png", "files": ["sheet.png"]}}"#);
        assert_eq!((record.is_ours, record.files), (false, Vec::new()));
    }
}
