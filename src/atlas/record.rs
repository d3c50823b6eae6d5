//! Reads what it can from an atlas that a merge, a formatter or a crash has changed.

use std::path::Path;

use super::{Atlas, names};
use crate::diagnostic::Report;
use crate::fingerprint::Fingerprint;
use crate::fs::Files;
use crate::syntax::text;

/// What an old atlas says of the run that wrote it.
#[derive(Clone, Debug, Default)]
pub struct AtlasRecord {
    /// Whether bakesheet wrote it.
    pub is_ours: bool,
    pub files: Vec<String>,
    pub fingerprints: Vec<(String, Fingerprint)>,
    /// The files of an atlas that has no `meta.fingerprints` at all.
    pub unproven: Vec<String>,
    pub not_art: Vec<String>,
    pub each: Option<EachRecord>,
    /// The name of the first page's image, written or not, which tells whose atlas it is.
    pub base_image: Option<String>,
    /// As in [`Atlas`].
    pub atlas_file: Option<String>,
    pub is_conflicted: bool,
    /// `None` if there is no atlas of ours, or it has conflict markers.
    pub storage: Option<PageStorage>,
}

/// The file that a sheet with `each` is for. When that is gone, so is the sheet.
#[derive(Clone, Debug)]
pub struct EachRecord {
    /// From the atlas's folder.
    pub source: String,
    /// Under `source`.
    pub file: String,
}

/// What no fingerprint shows of how the pages are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageStorage {
    pub indexed: bool,
    pub bleed: bool,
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
            record.is_conflicted = sides.len() > 1;
            let files = strings(meta, "files", '[');
            let fingerprints = strings(meta, "fingerprints", '{');
            let is_whole = side.trim_end().ends_with('}');
            if is_whole && !values(meta, "fingerprints").any(|value| value.starts_with('{')) {
                record.unproven.extend(files.clone());
            }
            record.files.extend(files);
            for [file, digits] in fingerprints.as_chunks().0 {
                record.fingerprints.extend(Fingerprint::parse(digits).map(|fingerprint| (file.clone(), fingerprint)));
            }
            record.not_art.extend(strings(meta, "not_art", '['));
            let text = |key| values(meta, key).find_map(first_string).map(|(text, _)| text);
            // A team or a file may be called `sheet` too.
            let after_files = values(meta, "files").rfind(|value| value.starts_with('[')).unwrap_or_default();
            let own_keys = after_files.split("\"fingerprints\":").next().unwrap_or_default();
            let sheet = values(own_keys, "sheet").find_map(first_string);
            let unwritten = sheet.map(|(sheet, _)| names::file(&sheet, 0, None, "png"));
            record.base_image = record.base_image.or(unwritten).or(text("image"));
            if let Ok([_, source, _, file]) = <[String; 4]>::try_from(strings(meta, "each", '{')) {
                record.each = Some(EachRecord { source, file });
            }
            record.atlas_file = record.atlas_file.or(text("atlas_file"));
            let is_on = |key| values(meta, key).any(|value| value.starts_with("true"));
            record.storage =
                (sides.len() == 1).then(|| PageStorage { indexed: is_on("indexed"), bleed: is_on("bleed") });
        }
        record
    }

    /// With other names for the files that it lists.
    pub fn renamed(&self, rename: impl Fn(&str) -> String) -> Self {
        let mut record = self.clone();
        let recorded = record.fingerprints.iter_mut().map(|(file, _)| file);
        for file in recorded.chain(&mut record.files).chain(&mut record.unproven).chain(&mut record.not_art) {
            *file = rename(file);
        }
        record
    }

    /// The name that bakesheet wrote the atlas with. Under any other, it is a copy.
    pub fn own_name(&self) -> Option<String> {
        let default = || Some(names::atlas(self.base_image.as_ref()?.strip_suffix(".png")?));
        self.atlas_file.clone().or_else(default)
    }
}

impl Atlas {
    /// The atlas at `path`, or each side of its merge conflict. What cannot be read is left out.
    pub fn read_sides(path: &Path, files: &dyn Files) -> Vec<Self> {
        let sides = files.read_text(path).map(|source| conflict_sides(source.text.clone())).unwrap_or_default();
        sides.iter().filter_map(|side| Self::read(path, side.as_bytes(), &mut Report::default()).ok()).collect()
    }
}

/// The string that `json` starts with, and the text after it.
fn first_string(json: &str) -> Option<(String, &str)> {
    let mut strings = serde_json::Deserializer::from_str(json).into_iter();
    let string = strings.next()?.ok()?;
    Some((string, &json[strings.byte_offset()..]))
}

/// The strings in the list or the object under `key`. A merge may have lost or doubled the commas between them.
fn strings(json: &str, key: &str, opening: char) -> Vec<String> {
    let mut rest = values(json, key).find_map(|value| value.strip_prefix(opening)).unwrap_or_default();
    let mut found = Vec::new();
    while let Some((string, after)) = rest.find(['"', ']', '}']).and_then(|start| first_string(&rest[start..])) {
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
    let mut ours = String::new();
    let mut theirs = String::new();
    let mut is_ours = true;
    let mut is_theirs = true;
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
    fn only_a_whole_atlas_with_no_fingerprints_leaves_its_files_unproven() {
        let listed = r#"{"meta": {"pages": [], "files": ["sheet.png"]"#;
        let unproven = |end: &str| AtlasRecord::salvage(format!("{listed}{end}").as_bytes()).unproven;
        assert_eq!(unproven("}}"), ["sheet.png"]);
        assert_eq!(unproven(r#", "fingerprints": {}}}"#), [""; 0]);
        assert_eq!(unproven(r#", "finger"#), [""; 0]);
    }

    #[test]
    fn another_tools_meta_is_not_ours() {
        let record = AtlasRecord::salvage(br#"{"meta": {"image": "sheet.png", "files": ["sheet.png"]}}"#);
        assert_eq!((record.is_ours, record.files), (false, Vec::new()));
    }
}
