//! An animation's timing and events, and new animations, saved in `anims`.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::json_file::{put, take_out};
use super::section::Section;
use super::{Proposal, Subject, refusal, taken, unknown};
use crate::build::BuiltSheet;
use crate::diagnostic::{Diagnostic, words};
use crate::draft::fold::{escape, patterns};
use crate::frames::{Anim, Event};
use crate::spec::Direction;
use crate::syntax::json_edit::JsonEditor;
use crate::syntax::name;

/// A `position` counts the steps before `direction` is applied.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnimChange {
    New(Vec<String>),
    /// Makes it a mirrored copy of `original`.
    Mirror {
        original: String,
        flip: String,
    },
    Remove,
    Fps(serde_json::Number),
    Duration {
        position: usize,
        milliseconds: u32,
    },
    Direction(String),
    Loop(bool),
    Event {
        name: String,
        position: usize,
        fires: bool,
    },
}

pub(super) fn propose(name: String, change: AnimChange, subject: &Subject<'_>) -> Result<Proposal, Diagnostic> {
    let name = name::nfc(name);
    let old = find(subject.built()?, &name).ok_or_else(|| unknown("animation", &name));
    let changer = Changer { name: &name, subject };
    match change {
        AnimChange::New(frames) => {
            let one_or_many = |all: Vec<String>| if let [only] = &all[..] { json!(only) } else { json!(all) };
            let folded = one_or_many(patterns(frames.iter().map(String::as_str)));
            let listed = one_or_many(frames.iter().map(|frame| escape(frame)).collect());
            changer.define(&[json!({"frames": folded}), json!({"frames": listed})], move |anim, built| {
                anim.frames.iter().map(|&frame| &built.sheet.art.frames[frame].name).eq(&frames)
            })
        }
        AnimChange::Mirror { original, flip } => {
            changer.define(&[json!({"copy": escape(&original), "flip": flip})], |_, _| true)
        }
        AnimChange::Remove => old.and_then(|_| changer.remove()),
        AnimChange::Fps(fps) => {
            let wanted = fps.as_f64();
            let write = |editor: &mut JsonEditor, section: &[&str], key: &str| {
                put(editor, section, &[key, "fps"], &fps)?;
                take_out(editor, section, &[key, "durations"]);
                Some(())
            };
            old.and_then(|_| changer.change(write, move |anim| Some(anim.fps) == wanted && anim.durations.is_none()))
        }
        AnimChange::Duration { position, milliseconds } => {
            let mut durations = durations_of(old?);
            *durations.get_mut(position).ok_or_else(|| unknown("step", &position.to_string()))? = milliseconds;
            changer.set("durations", json!(durations), move |anim| durations_of(anim) == durations)
        }
        AnimChange::Direction(word) => {
            let wanted = Direction::NAMES.iter().find(|(name, _)| *name == word).map(|&(_, direction)| direction);
            old.and_then(|_| changer.set("direction", json!(word), move |anim| anim.direction == wanted))
        }
        AnimChange::Loop(looping) => {
            old.and_then(|_| changer.set("loop", json!(looping), move |anim| anim.looping == looping))
        }
        AnimChange::Event { name, position, fires } => {
            changer.event(old?, Event { step: position, name: name::nfc(name) }, fires)
        }
    }
}

fn find<'a>(built: &'a BuiltSheet, name: &str) -> Option<&'a Anim> {
    built.sheet.art.anims.iter().find(|anim| anim.name == name)
}

/// For each position, the first step that plays it.
pub(super) fn steps_of_positions(anim: &Anim) -> Vec<usize> {
    let count = anim.frames.len();
    match anim.direction {
        Some(Direction::Reverse) => (0..count).rev().collect(),
        Some(Direction::PingPong) => (0..=count / 2).collect(),
        Some(Direction::Forward) | None => (0..count).collect(),
    }
}

/// For each position, in milliseconds.
pub(super) fn durations_of(anim: &Anim) -> Vec<u32> {
    let even = (1000.0 / anim.fps).round() as u32;
    steps_of_positions(anim).iter().map(|&step| anim.durations.as_ref().map_or(even, |all| all[step])).collect()
}

struct Changer<'a> {
    name: &'a str,
    subject: &'a Subject<'a>,
}

impl Changer<'_> {
    fn define(
        &self,
        ways: &[Value],
        is_right: impl Fn(&Anim, &BuiltSheet) -> bool + 'static,
    ) -> Result<Proposal, Diagnostic> {
        if find(self.subject.built()?, self.name).is_some() {
            return Err(taken("an animation", self.name));
        }
        let section = Section::own("anims", self.subject)?;
        let write = |value| section.file.after(|editor| put(editor, &section.keys(), &[&escape(self.name)], value));
        let name = self.name.to_owned();
        Ok(Proposal::new(ways.iter().map(write), move |_, built| {
            find(built, &name).is_some_and(|it| is_right(it, built))
        }))
    }

    fn remove(&self) -> Result<Proposal, Diagnostic> {
        let section = Section::own("anims", self.subject)?;
        let removed = section.file.after(|editor| take_out(editor, &section.keys(), &[&escape(self.name)]));
        let name = self.name.to_owned();
        let message = format!("{} comes from a file, or from a key that gives others too", words::quoted(&name));
        let no_effect = refusal(message, "remove it there");
        Ok(Proposal { no_effect, ..Proposal::new([removed], move |_, built| find(built, &name).is_none()) })
    }

    /// `write` gets the keys of the section, and the animation's key in it.
    fn change(
        &self,
        write: impl Fn(&mut JsonEditor, &[&str], &str) -> Option<()>,
        is_right: impl Fn(&Anim) -> bool + 'static,
    ) -> Result<Proposal, Diagnostic> {
        let name = self.name.to_owned();
        let names = std::slice::from_ref(&name);
        let section = Section::for_names("anims", names, |atlas, name| atlas.anims.contains_key(name), self.subject)?;
        let keys = section.keys_for(&escape(&name));
        let attempts = keys.iter().map(|key| section.file.after(|editor| write(editor, &section.keys(), key)));
        Ok(Proposal::new(attempts, move |_, built| find(built, &name).is_some_and(&is_right)))
    }

    fn set(
        &self,
        option: &str,
        value: Value,
        is_right: impl Fn(&Anim) -> bool + 'static,
    ) -> Result<Proposal, Diagnostic> {
        self.change(|editor, section, key| put(editor, section, &[key, option], &value), is_right)
    }

    fn event(&self, old: &Anim, event: Event, fires: bool) -> Result<Proposal, Diagnostic> {
        let steps = steps_of_positions(old);
        let step = *steps.get(event.step).ok_or_else(|| unknown("step", &event.step.to_string()))?;
        let mut by_name: IndexMap<&str, Vec<usize>> = IndexMap::new();
        for kept in old.spec_events.iter().filter(|&other| *other != event).chain(fires.then_some(&event)) {
            by_name.entry(&kept.name).or_default().push(kept.step);
        }
        let mut all = serde_json::Map::new();
        for (name, mut positions) in by_name {
            positions.sort_unstable();
            all.insert(name.to_owned(), if let [only] = positions[..] { json!(only) } else { json!(positions) });
        }
        let write = |editor: &mut JsonEditor, section: &[&str], key: &str| {
            let own = [section, &[key, "events", &event.name]].concat();
            match all.get(&event.name) {
                _ if !editor.has(&own[..own.len() - 1]) => put(editor, section, &[key, "events"], &all),
                Some(positions) => put(editor, section, &[key, "events", &event.name], positions),
                None => editor.remove(&own),
            }
        };
        let played = Event { step, name: event.name.clone() };
        let proposal = self.change(write, move |anim| anim.events.contains(&played) == fires)?;
        let message = format!("the event {} is on a cel of the art", words::quoted(&event.name));
        Ok(Proposal { no_effect: refusal(message, "remove it in your drawing program"), ..proposal })
    }
}
