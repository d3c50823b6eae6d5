//! Reads the events on the cels of Aseprite and Pixelorama files, and adds them to the animations that play those cels.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::recipe::FramePlan;
use crate::codec::layered::{CelText, Document, UserText};
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::frames::resolve::Resolved;
use crate::frames::{Anim, Event};
use crate::ids::{FileId, FrameId, GroupId};
use crate::limits;
use crate::source::Loader;
use crate::syntax::name;

const PREFIX: &str = "event:";

/// An event that an artist typed, and that reaches no animation.
#[derive(Debug)]
pub struct UnusedEvent {
    pub name: String,
    pub file: FileId,
    /// A frame of the sheet that reads the file.
    pub reader: FrameId,
    pub cause: UnusedCause,
}

#[derive(Debug)]
pub enum UnusedCause {
    /// No animation plays the file's frame with this index.
    NotPlayed(usize),
    /// It is typed on something else, such as `a tag`.
    NotOnACel(&'static str),
}

/// The events of the sheet's frames. It is empty unless an entry asks for them.
#[derive(Default)]
pub(in crate::frames) struct CelEvents {
    all: IndexSet<CelEvent>,
    /// For each of the sheet's frames: indexes in `all`.
    by_frame: Vec<Vec<usize>>,
    /// Each file that was read, and the first frame that read it.
    readers: IndexMap<FileId, FrameId>,
    /// Events of all frames and steps together. Links, copies and repeats can make a great many from a small file.
    count: usize,
}

#[derive(PartialEq, Eq, Hash)]
struct CelEvent {
    file: FileId,
    /// An index among the file's frames.
    frame: usize,
    name: String,
}

/// Whether the events of each layer count, by entry, file and [`crate::spec::LayerChoice::key`].
type CountedLayers = FxHashMap<(GroupId, FileId, u128), Vec<bool>>;

impl CelEvents {
    pub(super) fn read(
        resolved: &Resolved,
        plans: &[FramePlan<'_>],
        loader: &Loader<'_>,
        report: &mut Report,
    ) -> Result<Self, Stopped> {
        let mut events = Self::default();
        let has_events = |frame: FrameId| plans[frame].traits.has_events;
        if !FrameId::all(plans).any(has_events) {
            return Ok(events);
        }
        let is_copy = |frame: FrameId| plans[frame].entry_art().copied().is_some();
        let copies = resolved.copy_order.iter().filter_map(|&copy| Some((copy, plans[copy].frame.original()?)));
        // A copy may ask for the events of an original that does not.
        let mut is_read: Vec<bool> = FrameId::all(plans).map(has_events).collect();
        for (copy, original) in copies.clone().rev() {
            is_read[original] |= is_read[copy] && is_copy(copy);
        }

        let mut counted = CountedLayers::default();
        events.by_frame = vec![Vec::new(); plans.len()];
        for id in FrameId::all(plans).filter(|&id| is_read[id]) {
            report.take(events.read_frame(id, &plans[id], &mut counted, loader));
            report.require(events.spend(events.by_frame[id].len()))?;
        }
        report.stop_if_broken()?;
        for (copy, original) in copies {
            if has_events(original) || is_copy(copy) {
                let taken = events.by_frame[original].clone();
                report.require(events.spend(taken.len()))?;
                events.by_frame[copy].extend(taken);
            }
        }
        for id in FrameId::all(plans).filter(|&id| !has_events(id)) {
            events.by_frame[id].clear();
        }
        Ok(events)
    }

    fn read_frame(
        &mut self,
        id: FrameId,
        plan: &FramePlan<'_>,
        counted: &mut CountedLayers,
        loader: &Loader<'_>,
    ) -> Result<(), Diagnostic> {
        for piece in plan.replaced.iter().flat_map(|art| art.pieces()).chain(plan.recipe.art.pieces()) {
            let Some(document) = loader.document(piece.file) else { continue };
            self.readers.entry(piece.file).or_insert(id);
            let counts = counted
                .entry((plan.recipe.group, piece.file, piece.layers.key()))
                .or_insert_with(|| loader.layers_with_events(piece.file, piece.layers));
            for cel in document.texts.in_frame(piece.frame).iter().filter(|cel| counts[cel.layer]) {
                for name in names_on(cel, document, loader.sources.path(piece.file))? {
                    let (index, _) = self.all.insert_full(CelEvent { file: piece.file, frame: piece.frame, name });
                    self.by_frame[id].push(index);
                }
            }
        }
        Ok(())
    }

    /// On one step, a cel's events come before those of the spec.
    pub fn add_to(&mut self, anims: &mut [Anim]) -> Result<(), Diagnostic> {
        if self.all.is_empty() {
            return Ok(());
        }
        for anim in anims {
            self.spend(anim.frames.iter().map(|&frame| self.by_frame[frame].len()).sum())?;
            let mut events = IndexSet::new();
            for (step, &frame) in anim.frames.iter().enumerate() {
                let names = self.by_frame[frame].iter().map(|&index| self.all[index].name.clone());
                events.extend(names.map(|name| Event { step, name }));
            }
            events.extend(anim.events.drain(..));
            anim.events.extend(events);
            anim.events.sort_by_key(|event| event.step);
        }
        Ok(())
    }

    pub fn unused(&self, anims: &[Anim], loader: &Loader<'_>) -> Vec<UnusedEvent> {
        let mut unused = Vec::new();
        if self.readers.is_empty() {
            return unused;
        }
        let played: FxHashSet<FrameId> = anims.iter().flat_map(|anim| &anim.frames).copied().collect();
        let mut settled: FxHashSet<usize> = played.iter().flat_map(|&frame| &self.by_frame[frame]).copied().collect();
        for reader in FrameId::all(&self.by_frame) {
            for &index in self.by_frame[reader].iter().filter(|&&index| settled.insert(index)) {
                let CelEvent { file, frame, ref name } = self.all[index];
                unused.push(UnusedEvent { name: name.clone(), file, reader, cause: UnusedCause::NotPlayed(frame) });
            }
        }
        for (&file, &reader) in &self.readers {
            for (owner, text) in loader.document(file).into_iter().flat_map(|document| &document.texts.of_others) {
                let first = names_in(text).next();
                unused.extend(first.map(|name| UnusedEvent {
                    name,
                    file,
                    reader,
                    cause: UnusedCause::NotOnACel(owner),
                }));
            }
        }
        unused
    }

    fn spend(&mut self, count: usize) -> Result<(), Diagnostic> {
        self.count += count;
        if self.count <= limits::REFERENCES {
            return Ok(());
        }
        let message = format!("the cels give more than {} events in all", words::number(limits::REFERENCES));
        Err(Diagnostic::error(Code::Limit, message)
            .with_help("set `events` only on the entries that need them, or split the sheet in two"))
    }
}

fn names_on(cel: &CelText, document: &Document, path: &Path) -> Result<Vec<String>, Diagnostic> {
    let place = || {
        let layer = words::quoted(&document.layers[cel.layer].path);
        format!("the cel on layer {layer}, frame {} of {}", cel.frame + 1, words::path(path))
    };
    let UserText::Text(text) = &cel.text else {
        let error = Diagnostic::error(Code::BadImage, format!("the user data of {} is damaged", place()));
        return Err(error.in_file(path).with_help("type it again in Aseprite, or restore the file from git"));
    };
    let names: Vec<String> = names_in(text).collect();
    for name in &names {
        name::check_label(name, "an event").map_err(|error| {
            error.in_file(path).with_help(format!("change the user data of {} to text such as `event:hit`", place()))
        })?;
    }
    Ok(names)
}

/// The name on each line that has the form `event:Name`. Unity's `event:Name,argument` is all name.
fn names_in(text: &str) -> impl Iterator<Item = String> {
    text.lines().filter_map(|line| {
        let (start, name) = line.trim().split_at_checked(PREFIX.len())?;
        start.eq_ignore_ascii_case(PREFIX).then(|| name::nfc(name.trim_start().to_owned()))
    })
}
