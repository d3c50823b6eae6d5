//! A pivot, a box, a point or a nine-slice's borders, saved in `overrides`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::json_file::{nested, put, take_out};
use super::section::Section;
use super::{Proposal, Subject, refusal, unknown};
use crate::atlas::{Atlas, AtlasFrame};
use crate::diagnostic::{Diagnostic, Span, words};
use crate::draft::fold::{escape, patterns};
use crate::geometry::Borders;
use crate::syntax::json_edit::JsonEditor;
use crate::syntax::name;

#[derive(Deserialize)]
pub struct Mark {
    frames: Vec<String>,
    kind: MarkKind,
    /// Of a box or a point.
    #[serde(default)]
    name: String,
    /// As the spec has it. `null` removes the mark.
    value: Value,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum MarkKind {
    Pivot,
    Boxes,
    Points,
    NineSlice,
}

impl Mark {
    pub(super) fn propose(mut self, subject: &Subject<'_>) -> Result<Proposal, Diagnostic> {
        let atlas = &subject.built()?.sheet.atlas;
        if let Some(missing) = self.frames.iter().find(|name| !atlas.frames.contains_key(*name)) {
            return Err(unknown("frame", missing));
        }
        self.check_borders(atlas)?;
        self.name = name::nfc(self.name);
        self.frames.sort_by_key(|name| atlas.frames.get_index_of(name));
        self.frames.dedup();
        let pattern = match patterns(self.frames.iter().map(String::as_str)).as_slice() {
            [] => return Err(refusal("no frame is chosen", "click a frame on the sheet")),
            [only] => only.clone(),
            several => format!("{{{}}}", several.join(",")),
        };
        let section =
            Section::for_names("overrides", &self.frames, |atlas, name| atlas.frames.contains_key(name), subject)?;
        let mut keys = section.keys_for(&pattern);
        keys.splice(..0, self.key_for_just_these(&section, atlas, subject));

        let mut attempts = Vec::new();
        for key in &keys {
            if self.value.is_null() {
                attempts.push(section.file.after(|editor| self.erase(editor, &section, key)));
            }
            attempts.push(section.file.after(|editor| self.write(editor, &section, key, keys.first() == Some(key))));
        }
        Ok(Proposal::new(attempts, move |_, built| {
            self.frames.iter().all(|name| built.sheet.atlas.frames.get(name).is_some_and(|frame| self.is_on(frame)))
        }))
    }

    /// The build would find this in a placeholder only once it is drawn.
    fn check_borders(&self, atlas: &Atlas) -> Result<(), Diagnostic> {
        let (MarkKind::NineSlice, Ok(sides)) = (self.kind, <[u16; 4]>::deserialize(&self.value)) else { return Ok(()) };
        let borders = Borders::new(sides.map(u32::from));
        let Some(name) = self.frames.iter().find(|name| !borders.fits_in(atlas.frames[*name].whole().size())) else {
            return Ok(());
        };
        Err(refusal(
            format!("{} is too small for these borders", words::quoted(name)),
            "opposite ones must not overlap",
        ))
    }

    /// The keys that lead from the section to the mark.
    fn keys<'a>(&'a self, key: &'a str) -> Vec<&'a str> {
        match self.kind {
            MarkKind::Pivot => vec![key, "pivot"],
            MarkKind::NineSlice => vec![key, "nine_slice"],
            MarkKind::Boxes => vec![key, "boxes", &self.name],
            MarkKind::Points => vec![key, "points", &self.name],
        }
    }

    /// A key such as `hero_*` that the spec has for the same frames.
    fn key_for_just_these(&self, section: &Section, atlas: &Atlas, subject: &Subject<'_>) -> Option<String> {
        let changes = &subject.sheet.spec.frame_overrides;
        let is_for_these = |span: &Span| {
            let own = Vec::from_iter(changes.iter().filter(|change| change.names.span == *span && change.sheets == 1));
            atlas.frames.keys().filter(|name| own.iter().any(|change| change.names.matches(name))).eq(&self.frames)
        };
        let members = section.written().filter(|_| self.frames.len() > 1)?.members().ok()?;
        members.iter().rfind(|(span, _)| is_for_these(span)).map(|(_, member)| member.key.to_string())
    }

    /// A mark for several frames takes the place of those that single frames had.
    fn erase_from_single_frames(&self, editor: &mut JsonEditor, section: &Section) {
        let is_chosen = |key: &str| self.frames.len() > 1 && self.frames.iter().any(|frame| escape(frame) == key);
        for member in section.members().filter(|member| is_chosen(&member.key)) {
            take_out(editor, &section.keys(), &self.keys(&member.key));
        }
    }

    fn erase(&self, editor: &mut JsonEditor, section: &Section, key: &str) -> Option<()> {
        self.erase_from_single_frames(editor, section);
        take_out(editor, &section.keys(), &self.keys(key));
        // A sheet's own must stay, since it hides the default.
        if section.keys().len() == 1 && editor.is_empty(&section.keys()) {
            editor.remove(&section.keys())?;
        }
        Some(())
    }

    /// With `may_come_early`, a new key for several frames goes before theirs, so that those can differ from it later.
    fn write(&self, editor: &mut JsonEditor, section: &Section, key: &str, may_come_early: bool) -> Option<()> {
        self.erase_from_single_frames(editor, section);
        let above = section.keys();
        let is_written = |editor: &JsonEditor, key: &str| editor.has(&[&above[..], &[key]].concat());
        if may_come_early && !is_written(editor, key) {
            let is_single = |key: &&str| is_written(editor, key) && self.frames.iter().any(|name| escape(name) == *key);
            if let Some(first) = section.members().map(|member| &*member.key).find(is_single) {
                editor.insert_before(&[&above[..], &[first]].concat(), key)?;
                return put(editor, &above, &[key], nested(&self.keys(key)[1..], &self.value));
            }
        }
        put(editor, &above, &self.keys(key), &self.value)
    }

    fn is_on(&self, frame: &AtlasFrame) -> bool {
        let geometry = &frame.geometry;
        match self.kind {
            MarkKind::Boxes => json!(geometry.boxes.get(&self.name)) == self.value,
            MarkKind::Points => json!(geometry.points.get(&self.name)) == self.value,
            MarkKind::NineSlice => json!(frame.nine_slice()) == self.value,
            MarkKind::Pivot => {
                let (found, wanted) = match self.value.get("px") {
                    Some(pixels) => (frame.pivot_pixels(), pixels),
                    None => (geometry.pivot, &self.value),
                };
                let is_near =
                    |(found, axis): (f64, usize)| wanted[axis].as_f64().is_some_and(|it| (it - found).abs() < 0.01);
                found.map_or(wanted.is_null(), |found| found.into_iter().zip(0..).all(is_near))
            }
        }
    }
}
