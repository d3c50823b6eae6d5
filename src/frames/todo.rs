//! The artist's to-do list.

use super::Art;

/// One entry of the spec.
#[derive(Debug)]
pub struct GroupStatus {
    pub label: String,
    pub frames: usize,
    pub drawn: usize,
    /// The files that are still to be drawn, as paths under `source`.
    pub wanted: Vec<String>,
}

pub fn tasks(art: &Art) -> Vec<GroupStatus> {
    let mut tasks: Vec<GroupStatus> = art
        .groups
        .iter()
        .map(|group| GroupStatus { label: group.label.clone(), frames: 0, drawn: 0, wanted: Vec::new() })
        .collect();
    for frame in &art.frames {
        tasks[frame.group].frames += 1;
        tasks[frame.group].drawn += usize::from(!frame.is_placeholder);
        tasks[frame.group].wanted.extend(frame.is_wanted.then(|| format!("{}.png", frame.name)));
    }
    tasks.retain(|task| task.frames > 0);
    tasks
}
