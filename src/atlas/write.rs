//! Writes the atlas with one line for each frame and animation, so that git's diffs and merges stay small.

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::{Atlas, AtlasAnim, AtlasFrame, AtlasPage, AtlasRecord, EachRecord, VERSION};
use crate::fingerprint::Fingerprint;
use crate::geometry::{Borders, ByName, FrameGeometry};
use crate::raster::{AlphaMode, Rect, Size};
use crate::syntax::json_lines::{self, Spacing};

#[derive(Serialize)]
struct AtlasJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<Value>,
    frames: &'a IndexMap<String, AtlasFrame>,
    anims: &'a IndexMap<String, AtlasAnim>,
    #[serde(flatten)]
    autotiles: &'a IndexMap<String, IndexMap<String, String>>,
    meta: Meta<'a>,
}

#[derive(Serialize)]
struct Meta<'a> {
    version: u32,
    pages: Cow<'a, [AtlasPage]>,
    placeholders: &'a [String],
    files: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    indexed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bleed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    premultiplied: Option<bool>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    lut: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    atlas_file: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    export_files: &'a [String],
}

#[derive(Serialize)]
struct FrameJson<'a> {
    #[serde(flatten)]
    rect: Rect,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pivot: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trim: Option<Rect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nine_slice: Option<[u32; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<[i32; 4]>,
    #[serde(skip_serializing_if = "ByName::is_empty")]
    boxes: &'a ByName<[i64; 4]>,
    #[serde(skip_serializing_if = "ByName::is_empty")]
    points: &'a ByName<[i64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: &'a Option<Box<Value>>,
}

impl Serialize for AtlasFrame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // With no `..` here, a new fact does not compile until it is written. Templates get it from this JSON.
        let FrameGeometry { pivot, nine_slice: _, content, ref boxes, ref points, ref data } = self.geometry;
        let page = (self.page > 0).then_some(self.page);
        let trim = self.trim;
        let nine_slice = self.nine_slice();
        let content = content.map(Borders::content_sides);
        FrameJson { rect: self.rect, page, pivot, trim, nine_slice, content, boxes, points, data }.serialize(serializer)
    }
}

impl Atlas {
    pub fn to_json(&self) -> String {
        json_lines::to_text(&self.as_written(), |path| match path {
            ["cell"] => Spacing::Spaced,
            [] | [_] | ["meta", _] => Spacing::Lines,
            _ => Spacing::Spaced,
        })
    }

    /// The same keys and values. Parsing the text instead could change a fraction's last digit.
    pub fn to_value(&self) -> Value {
        json!(self.as_written())
    }

    fn as_written(&self) -> AtlasJson<'_> {
        let Self { frames, anims, autotiles, .. } = self;
        let cell = self.cell.map(|Size { w, h }| if w == h { json!(w) } else { json!([w, h]) });
        let meta = Meta {
            version: VERSION,
            pages: self.written_pages(),
            placeholders: &self.placeholders,
            files: &self.files,
            indexed: self.indexed.then_some(true),
            bleed: (self.alpha == AlphaMode::Bleed).then_some(true),
            premultiplied: (self.alpha == AlphaMode::Premultiplied).then_some(true),
            lut: &self.lut,
            sheet: self.sheet.as_deref(),
            atlas_file: self.atlas_file.as_deref(),
            export_files: &self.export_files,
        };
        AtlasJson { cell, frames, anims, autotiles, meta }
    }
}

/// How `meta` and the atlas end.
const END: &str = "\n  }\n}\n";
const RECORD_START: &str = ",\n    \"fingerprints\": {";

/// Adds the record to the text from [`Atlas::to_json`]: each output's fingerprint, the images under `source` that are
/// no art, and the file that the sheet is for. It comes last, since the outputs are made from the rest.
pub fn with_record(
    atlas: &str,
    fingerprints: &[(&str, Fingerprint)],
    not_art: &[String],
    each: Option<&EachRecord>,
) -> String {
    let lines = |items: Vec<String>| match items.is_empty() {
        true => String::new(),
        false => format!("\n      {}\n    ", items.join(",\n      ")),
    };
    let pairs = fingerprints.iter().map(|(file, fingerprint)| format!("{}: \"{fingerprint}\"", json!(file)));
    let mut text = format!("{}{RECORD_START}{}}}", atlas.strip_suffix(END).unwrap_or(atlas), lines(pairs.collect()));
    if !not_art.is_empty() {
        text +=
            &format!(",\n    \"not_art\": [{}]", lines(not_art.iter().map(|file| json!(file).to_string()).collect()));
    }
    if let Some(EachRecord { source, file }) = each {
        text += &format!(",\n    \"each\": {{\"source\": {}, \"file\": {}}}", json!(source), json!(file));
    }
    text + END
}

/// Their atlas, with a record of the files that a git merge keeps: ours where theirs is as in the base, and otherwise
/// theirs. So `pack` knows every file for its own, whenever it runs. `None` unless bakesheet wrote both atlases.
pub fn with_merged_record(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let [base, ours, mut merged] = [base, ours, theirs].map(|text| AtlasRecord::salvage(text.as_bytes()));
    if [&ours, &merged].iter().any(|record| !record.is_ours || record.is_conflicted) {
        return None;
    }
    let Some(record_start) = theirs.rfind(RECORD_START) else { return Some(theirs.to_owned()) };
    let atlas = format!("{}{END}", &theirs[..record_start]);
    if !ours.unproven.is_empty() {
        return Some(atlas);
    }
    let base = FxHashMap::from_iter(base.fingerprints);
    let mut fingerprints: IndexMap<&str, Fingerprint> =
        merged.fingerprints.iter().map(|(file, fingerprint)| (file.as_str(), *fingerprint)).collect();
    for (file, fingerprint) in &ours.fingerprints {
        if fingerprints.get(file.as_str()).is_none_or(|theirs| base.get(file) == Some(theirs)) {
            fingerprints.insert(file, *fingerprint);
        }
    }
    merged.not_art.extend(ours.not_art);
    Some(with_record(
        &atlas,
        &Vec::from_iter(fingerprints),
        &Vec::from_iter(IndexSet::<_>::from_iter(merged.not_art)),
        merged.each.as_ref(),
    ))
}

/// Whether `old` is the text from [`with_record`], but perhaps with another record or with none.
pub fn is_same_but_for_record(old: &str, new: &str) -> bool {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct OnlyRecord {
        #[serde(rename = "start")]
        _start: IgnoredAny,
        #[serde(rename = "fingerprints")]
        _fingerprints: Option<IgnoredAny>,
        #[serde(rename = "not_art")]
        _not_art: Option<IgnoredAny>,
        #[serde(rename = "each")]
        _each: Option<IgnoredAny>,
    }
    let before_record = new.rfind(RECORD_START).map_or(new, |start| &new[..start]);
    let record = old.strip_prefix(before_record).and_then(|rest| rest.strip_suffix(END));
    record.is_some_and(|record| serde_json::from_str::<OnlyRecord>(&format!("{{\"start\": []{record}}}")).is_ok())
}
