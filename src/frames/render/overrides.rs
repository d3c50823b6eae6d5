//! Puts a frame's overrides over its finished geometry.

use super::marks::{set_data, shares_of};
use crate::frames::table::{AppliedOverride, Declaration};
use crate::geometry::{ByName, FrameGeometry};
use crate::raster::Size;
use crate::spec::{FrameOverride, Mark, Pivot};

/// `size` is the finished frame's.
pub(super) fn apply(frame: &Declaration, geometry: &mut FrameGeometry, size: Size) {
    if frame.overrides.is_empty() {
        return;
    }
    let before = FrameGeometry { data: None, ..geometry.clone() };
    let entry = &frame.options;
    let has_own_entry = frame.mirror.is_none_or(|mirror| mirror.has_own_entry);
    for AppliedOverride { value, names_original } in &frame.overrides {
        // If one `*` matches a frame and its original, the frame takes the change from there, flipped as its art is.
        // But it inherits nothing that its own entry gives.
        let follows = |is_in_entry: bool| *names_original && !(has_own_entry && is_in_entry);
        remove(geometry, value);
        let marks = &value.marks;
        match marks.pivot {
            None | Some(Pivot::Pixel(Mark::Absent)) => {}
            Some(_) if follows(entry.marks.pivot.is_some()) => geometry.pivot = before.pivot,
            Some(Pivot::Shares(shares)) => geometry.pivot = Some(shares),
            Some(Pivot::Pixel(ref mark)) => geometry.pivot = mark.pixels().map(|pixel| shares_of(pixel, size)),
        }
        if let Some(Some(borders)) = value.nine_slice {
            geometry.nine_slice = if follows(entry.nine_slice.is_some()) { before.nine_slice } else { Some(borders) };
        }
        set_named(&mut geometry.boxes, &marks.boxes, &before.boxes, |name| follows(has(&entry.marks.boxes, name)));
        set_named(&mut geometry.points, &marks.points, &before.points, |name| follows(has(&entry.marks.points, name)));
        set_data(geometry, marks);
    }
}

fn set_named<T: Copy + 'static>(
    all: &mut ByName<T>,
    marks: &[(String, Mark<T>)],
    before: &ByName<T>,
    follows: impl Fn(&str) -> bool,
) {
    for (name, mark) in marks {
        if let Some(numbers) = mark.pixels() {
            all.set(name, if follows(name) { before.get(name).copied() } else { Some(numbers) });
        }
    }
}

/// Takes away what an override gives as `null`.
pub(super) fn remove(geometry: &mut FrameGeometry, value: &FrameOverride) {
    fn is_null<T>(marks: &[(String, Mark<T>)], name: &str) -> bool {
        marks.iter().any(|(own, mark)| own == name && matches!(mark, Mark::Absent))
    }
    let marks = &value.marks;
    geometry.pivot.take_if(|_| matches!(marks.pivot_pixel(), Some(Mark::Absent)));
    geometry.boxes.retain(|name, _| !value.clears_boxes && !is_null(&marks.boxes, name));
    geometry.points.retain(|name, _| !value.clears_points && !is_null(&marks.points, name));
    geometry.data.take_if(|_| marks.data.as_ref().is_some_and(serde_json::Value::is_null));
    if value.nine_slice == Some(None) {
        geometry.nine_slice = None;
        geometry.content = None;
    }
}

/// Whether one of the frame's overrides gives or removes this box.
pub(super) fn has_box(frame: &Declaration, name: &str) -> bool {
    frame.overrides.iter().any(|applied| applied.value.clears_boxes || has(&applied.value.marks.boxes, name))
}

fn has<T>(marks: &[(String, Mark<T>)], name: &str) -> bool {
    marks.iter().any(|(own, _)| own == name)
}
