//! Teams: each one a ramp that takes the neutral one's place.

use super::colors::no_neutral;
use super::{Colors, Team};
use crate::diagnostic::{Diagnostic, Report};
use crate::pixels::Rgba;
use crate::syntax::{Bindings, Budget, Fields, Node, Reader, Vars};

pub(super) fn read_teams(fields: &Fields<'_>, colors: &Colors, budget: &mut Budget, report: &mut Report) -> Vec<Team> {
    let Some(node) = fields.get("teams") else { return Vec::new() };
    let mut reader = Reader { vars: &Vars::default(), budget };
    let teams = reader.map(node, &Bindings::new(), "a team", report).into_entries();
    teams.map(|(name, span, (node, _))| Team { name, span, ramp: by_slot(node, colors, report) }).collect()
}

/// A slot that the team leaves out keeps its colour.
fn by_slot(node: &Node, colors: &Colors, report: &mut Report) -> Vec<Rgba> {
    let mut ramp: Vec<Option<Rgba>> = colors.slots.values().copied().collect();
    for (place, value) in report.take(node.members()).unwrap_or_default() {
        let slot = colors.slot_index(&value.key, place).and_then(|index| match ramp[index] {
            Some(_) => Ok(index),
            None => Err::<_, Diagnostic>(no_neutral(&value.key, place)),
        });
        let color = value.text().and_then(|text| colors.resolve(text, &value.span));
        if let (Some(index), Some((color, _))) = (report.take(slot), report.take(color)) {
            ramp[index] = Some(color.opaque());
        }
    }
    ramp.into_iter().flatten().collect()
}
