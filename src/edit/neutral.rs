//! Chooses the art's colours that teams recolour. Each team keeps its look, and gets a colour for each new slot.

use indexmap::IndexSet;

use super::json_file::{JsonFile, put, remove_items};
use super::teams::{by_slot, is_by_slot, palette_file, parse_color, slots_of};
use super::{Proposal, Subject, refusal};
use crate::diagnostic::Diagnostic;
use crate::draft::spec_text::quoted;
use crate::palette::{Palette, Team, brightness, shade_like};
use crate::raster::Rgba;
use crate::syntax::json_edit::JsonEditor;
use crate::syntax::name;

type Slots = Vec<(String, Rgba)>;

pub(super) fn propose(colors: &[String], subject: &Subject<'_>) -> Result<Proposal, Diagnostic> {
    let wanted: IndexSet<Rgba> = colors.iter().map(|color| parse_color(color)).collect::<Result<_, _>>()?;
    if wanted.is_empty() {
        return Err(refusal("teams need at least one colour to replace", "pick another colour first"));
    }
    let palette = &subject.sheet.spec.palette;
    let file = palette_file(subject)?;
    let old = slots_of(palette);
    let change = SlotChange { new: new_slots(&old, &wanted, palette), old, palette, file: &file };
    let changed = file.after(|editor| {
        change.write_neutral(editor)?;
        palette.teams.iter().try_for_each(|team| change.write_team(editor, team))
    });
    Ok(Proposal::new([changed], move |sheet, _| {
        IndexSet::<Rgba>::from_iter(sheet.spec.palette.colors.ramp()) == wanted
    }))
}

/// A colour that stays keeps its slot. New colours take the slots that are set free, dark to dark and light to light.
fn new_slots(old: &Slots, wanted: &IndexSet<Rgba>, palette: &Palette) -> Slots {
    let mut freed = Vec::from_iter((0..old.len()).filter(|&slot| !wanted.contains(&old[slot].1)));
    let mut added = Vec::from_iter(wanted.iter().copied().filter(|color| old.iter().all(|(_, other)| other != color)));
    freed.sort_by_key(|&slot| brightness(old[slot].1));
    added.sort_by_key(|&color| brightness(color));

    let mut slots = old.clone();
    let pairs = freed.len().min(added.len());
    let spread =
        |pair: usize, count: usize| if pairs == 1 { (count - 1) / 2 } else { pair * (count - 1) / (pairs - 1) };
    for pair in 0..pairs {
        slots[freed[spread(pair, freed.len())]].1 = added[spread(pair, added.len())];
    }
    slots.retain(|(_, color)| wanted.contains(color));
    for color in added {
        if slots.iter().all(|(_, other)| *other != color) {
            let is_free = |name: &str| {
                !palette.colors.has_name(name)
                    && !palette.colors.has_ramp(name)
                    && slots.iter().all(|(slot, _)| slot != name)
            };
            slots.push((name::first_free("shade", "_", is_free), color));
        }
    }
    slots
}

struct SlotChange<'a> {
    old: Slots,
    new: Slots,
    palette: &'a Palette,
    file: &'a JsonFile,
}

fn has_slot(slots: &Slots, name: &str) -> bool {
    slots.iter().any(|(slot, _)| slot == name)
}

impl SlotChange<'_> {
    fn removed(&self) -> impl Iterator<Item = &str> {
        self.old.iter().map(|(slot, _)| slot.as_str()).filter(|slot| !has_slot(&self.new, slot))
    }

    fn added(&self) -> impl Iterator<Item = &(String, Rgba)> {
        self.new.iter().filter(|(slot, _)| !has_slot(&self.old, slot))
    }

    fn write_neutral(&self, editor: &mut JsonEditor) -> Option<()> {
        if let Some(listed) = self.file.get(&["slots"]) {
            remove_items(editor, &["slots"], listed, |item| self.removed().any(|slot| item.as_text() == Some(slot)))?;
            self.added().try_for_each(|(slot, _)| editor.add(&["slots"], &quoted(slot)))?;
        }
        if !self.file.get(&["neutral"]).is_some_and(|neutral| neutral.is_object()) {
            return put(editor, &[], &["neutral"], by_slot(self.new.iter().map(|(slot, color)| (slot, *color))));
        }
        for (slot, color) in self.new.iter().filter(|slot| !self.old.contains(slot)) {
            put(editor, &["neutral"], &[slot], color.to_string())?;
        }
        for slot in self.removed() {
            editor.remove(&["neutral", slot]);
        }
        Some(())
    }

    fn write_team(&self, editor: &mut JsonEditor, team: &Team) -> Option<()> {
        let written = self.file.get(&["teams", &team.name]);
        if written.is_some_and(is_by_slot) {
            for slot in self.added() {
                put(editor, &["teams", &team.name], &[&slot.0], self.color_for(team, slot).to_string())?;
            }
            for slot in self.removed() {
                editor.remove(&["teams", &team.name, slot]);
            }
            return Some(());
        }
        // A gradient works with a ramp of any length.
        let is_color = |text: &str| {
            let colors = &self.palette.colors;
            !colors.has_ramp(text) && (Rgba::parse(text).is_some() || colors.shared.contains_key(text))
        };
        let is_gradient = written.is_some_and(|team| team.is_object() || team.as_text().is_some_and(is_color));
        if is_gradient || self.added().next().is_none() && self.removed().next().is_none() {
            return Some(());
        }
        put(
            editor,
            &["teams"],
            &[&team.name],
            by_slot(self.new.iter().map(|slot| (&slot.0, self.color_for(team, slot)))),
        )
    }

    /// For a new slot, a shade of the team's colour for the old slot that is most like it in brightness.
    fn color_for(&self, team: &Team, (slot, neutral): &(String, Rgba)) -> Rgba {
        let old = || self.old.iter().zip(team.ramp.iter().copied());
        if let Some((_, color)) = old().find(|((name, _), _)| name == slot) {
            return color;
        }
        let recolored = old().filter(|((_, old), color)| old != color);
        let nearest = recolored.min_by_key(|((_, old), _)| brightness(*old).abs_diff(brightness(*neutral)));
        nearest.map_or(*neutral, |((_, old), color)| shade_like(*neutral, *old, color))
    }
}
