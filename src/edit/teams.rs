//! Adds, renames, recolours and removes teams, in the palette.

use serde::Deserialize;
use serde_json::Value;

use super::json_file::{JsonFile, borrowed, item_keys, put, remove_items};
use super::section::Section;
use super::{Proposal, Subject, refusal, taken, unknown};
use crate::diagnostic::{Diagnostic, words};
use crate::draft::NewFile;
use crate::draft::spec_text::quoted;
use crate::palette::Palette;
use crate::raster::Rgba;
use crate::spec::PALETTE_FILE;
use crate::syntax::{JsonNode, name};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TeamChange {
    /// From one colour.
    New(String),
    Color(String),
    /// `index` counts the slots that have a neutral colour.
    Slot {
        index: usize,
        color: String,
    },
    Rename(String),
    Remove,
}

pub(super) fn propose(name: String, change: TeamChange, subject: &Subject<'_>) -> Result<Proposal, Diagnostic> {
    let name = name::nfc(name);
    let palette = &subject.sheet.spec.palette;
    let file = palette_file(subject)?;
    let old = ramp_of(palette, &name).ok_or_else(|| unknown("team", &name));
    let check_free = |name: &str| {
        name::check_page_image(name, "a team")?;
        let is_taken = palette.variants.iter().any(|variant| variant.name == name);
        if is_taken { Err(taken("a team or variant", name)) } else { Ok(()) }
    };
    let from_pattern = refusal(
        format!("the team {} comes from a key that gives other teams too", words::quoted(&name)),
        "change that key in the palette, in a text editor",
    );
    match change {
        TeamChange::New(color) => {
            check_free(&name)?;
            let color = parse_color(&color)?.to_string();
            let mut changed = file.after(|editor| put(editor, &["teams"], &[&name], color));
            let section = Section::shared("variants", subject)?;
            if subject.sheet.spec.variants.as_ref().is_some_and(|all| !all.iter().any(|one| one.matches(&name))) {
                changed = both(changed, section.file.after(|editor| editor.add(&section.keys(), &quoted(&name))));
            }
            Ok(Proposal::new([changed], move |_, built| built.sheet.art.variants.iter().any(|it| it.name == name)))
        }
        TeamChange::Color(color) => {
            let color = old.and_then(|_| parse_color(&color))?.to_string();
            Ok(Proposal::new([file.after(|editor| put(editor, &["teams"], &[&name], color))], |_, _| true))
        }
        TeamChange::Slot { index, color } => {
            let color = parse_color(&color)?;
            let mut ramp = old?.to_vec();
            *ramp.get_mut(index).ok_or_else(|| unknown("slot", &index.to_string()))? = color;
            let slots = slots_of(palette);
            let changed = file.after(|editor| match file.get(&["teams", &name]) {
                Some(team) if is_by_slot(team) => put(editor, &["teams", &name], &[&slots[index].0], color.to_string()),
                Some(team) if team.list().is_ok() => {
                    put(editor, &["teams", &name], &[&index.to_string()], color.to_string())
                }
                _ => put(editor, &["teams"], &[&name], by_slot(slots.iter().map(|(slot, _)| slot).zip(ramp.clone()))),
            });
            Ok(Proposal::new([changed], move |sheet, _| ramp_of(&sheet.spec.palette, &name) == Some(&ramp)))
        }
        TeamChange::Rename(new) => {
            let new = name::nfc(new);
            old.and_then(|_| check_free(&new))?;
            let renamed = file.after(|editor| editor.rename(&["teams", &name], &new));
            let changed = both(renamed, follow_in_spec(&name, Some(&new), subject)?);
            let proposal = Proposal::new([changed], move |sheet, _| ramp_of(&sheet.spec.palette, &name).is_none());
            Ok(Proposal { no_effect: from_pattern, ..proposal })
        }
        TeamChange::Remove => {
            let removed = old.map(|_| file.after(|editor| editor.remove(&["teams", &name])))?;
            let changed = both(removed, follow_in_spec(&name, None, subject)?);
            let proposal = Proposal::new([changed], move |sheet, _| ramp_of(&sheet.spec.palette, &name).is_none());
            Ok(Proposal { no_effect: from_pattern, ..proposal })
        }
    }
}

/// Renames or removes a team in each `variants` of the spec that names it.
fn follow_in_spec(team: &str, new: Option<&str>, subject: &Subject<'_>) -> Result<Option<Vec<NewFile>>, Diagnostic> {
    let Section { file, .. } = Section::shared("variants", subject)?;
    let is_team = |item: &JsonNode| item.as_text() == Some(team);
    let of_sheets = file.members(&["sheets"]).map(|sheet| vec!["sheets", &sheet.key, "variants"]);
    let mut lists: Vec<_> =
        of_sheets.chain([vec!["variants"]]).filter_map(|keys| Some((file.get(&keys)?, keys))).collect();
    lists.retain(|(list, _)| list.one_or_many().iter().any(is_team));
    if lists.is_empty() {
        return Ok(Some(Vec::new()));
    }
    Ok(file.after(|editor| {
        lists.iter().try_for_each(|(list, keys)| match new {
            Some(new) => {
                let index = list.one_or_many().iter().position(is_team)?;
                editor.set(&borrowed(&item_keys(keys, list, index)), &quoted(new))
            }
            None => remove_items(editor, keys, list, is_team),
        })
    }))
}

fn both(one: Option<Vec<NewFile>>, other: Option<Vec<NewFile>>) -> Option<Vec<NewFile>> {
    Some([one?, other?].concat())
}

fn ramp_of<'a>(palette: &'a Palette, team: &str) -> Option<&'a [Rgba]> {
    palette.teams.iter().find(|found| found.name == team).map(|found| &found.ramp[..])
}

/// The sheet's palette, or an empty one beside the spec.
pub(super) fn palette_file(subject: &Subject<'_>) -> Result<JsonFile, Diagnostic> {
    match &subject.sheet.spec.settings.palette {
        Some(path) => JsonFile::new(path, subject.files.read_text_bytes(path)?),
        None => JsonFile::new(&subject.spec_path.with_file_name(PALETTE_FILE), b"{}\n".to_vec()),
    }
}

/// Those that have a neutral colour.
pub(super) fn slots_of(palette: &Palette) -> Vec<(String, Rgba)> {
    palette.colors.slots.iter().filter_map(|(slot, color)| Some((slot.clone(), (*color)?))).collect()
}

pub(super) fn is_by_slot(team: &JsonNode) -> bool {
    team.is_object() && team.get("gradient").is_none_or(|stops| stops.as_text().is_some())
}

pub(super) fn by_slot<'a>(colors: impl Iterator<Item = (&'a String, Rgba)>) -> Value {
    colors.map(|(slot, color)| (slot.as_str(), color.to_string())).collect()
}

pub(super) fn parse_color(text: &str) -> Result<Rgba, Diagnostic> {
    let color = Rgba::parse(text).map(|(color, _)| color.opaque());
    color.ok_or_else(|| refusal(format!("{} is not a colour", words::quoted(text)), "write it as in `#a83228`"))
}
