//! Resolves animations to frames and timing: the spec's, and those that files hold.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::mirrors;
use crate::diagnostic::{Code, Diagnostic, Span, Stopped, suggest, words};
use crate::frames::context::FramesContext;
use crate::frames::file_anims::FileAnim;
use crate::ids::{FileId, FrameId};
use crate::limits;
use crate::spec::{AnimDataBudget, AnimOptions, AnimSpec, AnimSteps, Change, DEFAULT_FPS, Direction, EventSpec};
use crate::syntax::{Captures, NameIndex, NameMap, NamePattern, name};

/// `F` is how it refers to a frame.
#[derive(Clone, Debug)]
pub struct Anim<F = FrameId> {
    pub name: String,
    /// In playing order, with any direction unrolled. Never empty.
    pub frames: Vec<F>,
    pub fps: f64,
    /// Milliseconds for each of `frames`.
    pub durations: Option<Vec<u32>>,
    pub looping: bool,
    /// Sorted by step. A step has each name at most once.
    pub events: Vec<Event>,
    pub data: Option<serde_json::Value>,
    /// The one that has been unrolled. `None` if it plays in its tag's own direction, or with its repeats.
    pub direction: Option<Direction>,
    /// The events that are not from cels, at their positions before `direction`.
    pub spec_events: Vec<Event>,
}

/// Something that happens when a step of an animation starts, such as a footstep.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Event {
    /// A position in the animation's frames.
    pub step: usize,
    pub name: String,
}

/// Every animation by name. Each is resolved when it is first asked for.
pub(super) struct AnimTable<'a> {
    states: IndexMap<String, AnimState<'a>>,
    /// For each of `states`, the changes that name it, in the spec's order.
    changes: Vec<Vec<&'a Change<AnimOptions>>>,
    data_budget: AnimDataBudget,
}

enum AnimState<'a> {
    FromFile(FileAnim),
    /// With what its key captured.
    FromSpec(&'a AnimSpec, Captures),
    Resolving,
    /// `None` for a fault that has been reported.
    Resolved(Option<Anim>),
}

impl<F> Anim<F> {
    /// One that loops at the default speed.
    pub fn new(name: String, frames: Vec<F>) -> Self {
        Self {
            name,
            frames,
            fps: DEFAULT_FPS,
            durations: None,
            looping: true,
            events: Vec::new(),
            data: None,
            direction: Some(Direction::Forward),
            spec_events: Vec::new(),
        }
    }

    /// Equal durations become `fps`. Unequal ones keep their mean as `fps`, for readers that know no durations.
    pub fn timed(name: String, frames: Vec<F>, durations: Vec<u32>, looping: bool) -> Self {
        let fps = 1000.0 * durations.len() as f64 / durations.iter().map(|&step| f64::from(step)).sum::<f64>();
        if durations.windows(2).all(|pair| pair[0] == pair[1]) {
            return Self { fps, looping, ..Self::new(name, frames) };
        }
        let fps = ((fps * 1000.0).round() / 1000.0).max(0.001);
        Self { fps, durations: Some(durations), looping, ..Self::new(name, frames) }
    }

    fn with_frames<G>(self, frames: Vec<G>) -> Anim<G> {
        let Self { name, fps, durations, looping, events, data, direction, spec_events, .. } = self;
        Anim { name, frames, fps, durations, looping, events, data, direction, spec_events }
    }
}

impl Anim {
    /// Applies what the spec says of timing, direction, events and data. `steps` is `None` for a file's animation.
    fn with_options(self, spec: &AnimOptions, steps: Option<&AnimSteps>) -> Result<Self, Diagnostic> {
        let direction = spec.direction.unwrap_or_default();
        let durations = match &spec.durations {
            Some((durations, span)) if durations.len() != self.frames.len() => {
                let frames = words::count(self.frames.len(), "frame");
                let given = words::count(durations.len(), "duration");
                let message = format!("{} has {frames}, but {given}", words::quoted(&self.name));
                let help = "give one duration, in milliseconds, for each frame";
                return Err(Diagnostic::error(Code::InvalidValue, message).at(span).with_help(help));
            }
            Some((durations, _)) => Some(durations),
            None => self.durations.as_ref().filter(|_| spec.fps.is_none()),
        };
        let events = match &spec.events {
            Some(own) => {
                own.iter().map(|event| self.checked_event(event, steps, direction)).collect::<Result<_, _>>()?
            }
            None => self.events,
        };
        Ok(Self {
            frames: direction.unroll(&self.frames),
            fps: spec.fps.unwrap_or(self.fps),
            durations: durations.map(|durations| direction.unroll(durations)),
            looping: spec.looping.unwrap_or(self.looping),
            events: unroll_events(&events, self.frames.len(), direction),
            data: spec.data.clone().or(self.data).filter(|data| !data.is_null()),
            direction: spec.direction.or(self.direction.and(Some(direction))),
            spec_events: events,
            name: self.name,
        })
    }

    fn checked_event(
        &self,
        event: &EventSpec,
        source: Option<&AnimSteps>,
        direction: Direction,
    ) -> Result<Event, Diagnostic> {
        let position = event.position;
        let count = self.frames.len();
        if position < count {
            return Ok(Event { step: position, name: event.name.clone() });
        }
        let name = words::quoted(&event.name);
        let anim = words::quoted(&self.name);
        let steps = words::count(count, "step");
        let (message, counted) = match source {
            None => (format!("{anim} has {steps}"), "its steps"),
            Some(AnimSteps::Frames(_)) => (format!("{anim} has {steps}"), "`frames`"),
            Some(AnimSteps::Copy { .. }) => (format!("{anim} copies {steps}"), "the original's steps"),
        };
        let message = format!("the event {name} is at position {position}, but {message}");
        let when = if direction == Direction::Forward { "" } else { " before `direction` applies" };
        let help = format!("positions count {counted} from 0{when}, so the last is {}", count - 1);
        Err(Diagnostic::error(Code::InvalidValue, message).at(&event.span).with_help(help))
    }
}

/// Moves the events of `count` steps to wherever `direction` plays those steps.
fn unroll_events(events: &[Event], count: usize, direction: Direction) -> Vec<Event> {
    if events.is_empty() {
        return Vec::new();
    }
    let mut names_at = vec![IndexSet::new(); count];
    for event in events {
        names_at[event.step].insert(&event.name);
    }
    let mut unrolled = Vec::new();
    for (step, position) in direction.unroll(&Vec::from_iter(0..count)).into_iter().enumerate() {
        unrolled.extend(names_at[position].iter().map(|&name| Event { step, name: name.clone() }));
    }
    unrolled
}

impl<'a> AnimTable<'a> {
    /// Names every animation.
    pub fn new(file_anims: Vec<FileAnim>, cx: &mut FramesContext<'a>) -> Result<Self, Stopped> {
        let mut all = NameMap::new("an animation");
        let mut names = Vec::new();
        let mut index = NameIndex::default();
        let mut from_files = FxHashMap::default();
        for found in file_anims {
            let name = found.anim.name.clone();
            let span = found.span.clone();
            match from_files.insert(name.clone(), found.file) {
                Some(first) => cx.report.push_limited(named_twice(&name, [first, found.file], cx).at(&span)),
                None => {
                    let path = cx.finder.index.path(found.file);
                    let added = all.insert(name.clone(), false, &span, AnimState::FromFile(found));
                    cx.report.take(added.map_err(|error| error.in_file(path)));
                    names.push(name);
                }
            }
        }
        for anim in &cx.spec.anims {
            for captures in bind_captures(anim, &names, &mut index, cx)? {
                let key = anim.name.bind(&captures);
                let Some(name) = key.exact() else {
                    let error = name::invalid(&key.to_string(), "an animation", "it holds a `*` that nothing binds");
                    cx.report.push(error.at(&key.span).with_help("use the same `{*x}` in the key and in `frames`"));
                    continue;
                };
                // A file knows its own steps and timing, which a capture could only guess.
                if !(anim.name.has_capture() && from_files.contains_key(name)) {
                    let state = AnimState::FromSpec(anim, captures);
                    cx.report.take(all.insert(name.to_owned(), anim.literal, &key.span, state));
                    names.push(name.to_owned());
                }
            }
        }
        let states: IndexMap<_, _> = all.into_entries().map(|(name, _, state)| (name, state)).collect();
        let changes = find_changes(&Vec::from_iter(states.keys().map(String::as_str)), cx)?;
        Ok(Self { states, changes, data_budget: AnimDataBudget::default() })
    }

    /// An animation's own options, after the changes that name it. `original` is the animation that it copies.
    fn options(&self, index: usize, own: &AnimOptions, original: Option<&str>) -> AnimOptions {
        let of_original =
            original.and_then(|name| self.states.get_index_of(name)).map_or(&[][..], |at| &self.changes[at]);
        let mut options = own.clone();
        for change in &self.changes[index] {
            let later = AnimOptions::clone(&change.value);
            // What one key does to the steps of both, the copy has already.
            if of_original.iter().any(|other| other.names.span == change.names.span) {
                options.change(AnimOptions { durations: None, direction: None, events: None, ..later });
            } else {
                options.change(later);
            }
        }
        options
    }

    /// The positions of the animations that have a `flip`.
    pub fn mirrored(&self) -> Vec<usize> {
        let has_flip = |&index: &usize| {
            matches!(
                self.states[index],
                AnimState::FromSpec(AnimSpec { steps: AnimSteps::Copy { flip: Some(_), .. }, .. }, _)
            )
        };
        (0..self.states.len()).filter(has_flip).collect()
    }

    /// The references at the end of an animation's chain of copies.
    pub fn unresolved_steps(&self, index: usize) -> Vec<NamePattern> {
        let mut state = Some(&self.states[index]);
        for _ in 0..=limits::NESTING {
            let Some(AnimState::FromSpec(spec, captures)) = state else { break };
            match &spec.steps {
                AnimSteps::Frames(frames) => return frames.iter().map(|frame| frame.bind(captures)).collect(),
                AnimSteps::Copy { anim, .. } => state = self.states.get(&anim.bind(captures).to_string()),
            }
        }
        Vec::new()
    }

    pub fn resolve_all(mut self, cx: &mut FramesContext<'_>) -> Result<Vec<Anim>, Stopped> {
        let mut all = Vec::new();
        for index in 0..self.states.len() {
            all.extend(self.resolve(index, 0, cx)?);
        }
        if cx.budget.is_spent() { Err(Stopped) } else { Ok(all) }
    }

    /// `depth` counts the copies that led here. `None` for a fault that has been reported.
    pub fn resolve(&mut self, index: usize, depth: usize, cx: &mut FramesContext<'_>) -> Result<Option<Anim>, Stopped> {
        let name = self.states.keys()[index].clone();
        let anim = match std::mem::replace(&mut self.states[index], AnimState::Resolving) {
            AnimState::Resolved(anim) => anim,
            AnimState::Resolving => None,
            AnimState::FromFile(FileAnim { anim, forward, span, .. }) => {
                let options = self.options(index, &AnimOptions::default(), None);
                let anim = match forward {
                    Some(forward) if options.direction.is_some() => *forward,
                    Some(_) => Anim { direction: None, ..anim },
                    None => anim,
                };
                let frames: Option<_> = anim.frames.iter().map(|frame| cx.table.named_like(frame)).collect();
                self.finish(frames.map(|frames| anim.with_frames(frames)), &options, None, &span, cx)?
            }
            AnimState::FromSpec(spec, captures) => {
                let mut copied = None;
                let untimed = match &spec.steps {
                    AnimSteps::Frames(steps) => cx.look_up_all(steps, &captures).map(|frames| Anim::new(name, frames)),
                    AnimSteps::Copy { anim, flip } => {
                        let original = self.original(&anim.bind(&captures), depth, cx)?;
                        copied = original.as_ref().map(|original| original.name.clone());
                        match (original.map(|original| Anim { name, ..original }), flip) {
                            (Some(copy), Some(flip)) => {
                                let frames = mirrors::mirror(&copy.name, &copy.frames, *flip, &spec.name.span, cx)?;
                                Some(Anim { frames, ..copy })
                            }
                            (copy, _) => copy,
                        }
                    }
                };
                let options = self.options(index, &spec.options, copied.as_deref());
                self.finish(untimed, &options, Some(&spec.steps), &spec.name.span, cx)?
            }
        };
        self.states[index] = AnimState::Resolved(anim.clone());
        Ok(anim)
    }

    /// Applies the options, and counts what they add against the limits.
    fn finish(
        &mut self,
        untimed: Option<Anim>,
        options: &AnimOptions,
        steps: Option<&AnimSteps>,
        span: &Span,
        cx: &mut FramesContext<'_>,
    ) -> Result<Option<Anim>, Stopped> {
        let anim = untimed
            .and_then(|anim| anim.with_options(options, steps).map_err(|error| cx.report.push_limited(error)).ok());
        if let Some(anim) = &anim {
            cx.report.require(self.data_budget.spend(anim.data.as_ref(), span))?;
            if !anim.events.is_empty() {
                cx.spend(anim.events.len(), span)?;
            }
        }
        Ok(anim)
    }

    /// The animation that a `copy` names.
    fn original(
        &mut self,
        wanted: &NamePattern,
        depth: usize,
        cx: &mut FramesContext<'_>,
    ) -> Result<Option<Anim>, Stopped> {
        let name = wanted.to_string();
        let shown = words::quoted(&name);
        let error = match self.states.get_full(&name) {
            Some((_, _, state)) if matches!(state, AnimState::Resolving) || depth == limits::NESTING => {
                let message =
                    format!("the animation {shown} is a copy of itself, or at the end of too long a chain of copies");
                Diagnostic::error(Code::Cycle, message).with_help("copy an animation that has `frames` of its own")
            }
            Some((index, ..)) => {
                let anim = self.resolve(index, depth + 1, cx)?;
                let steps = anim.as_ref().map_or(0, |anim| anim.frames.len());
                cx.spend(2 * steps, &wanted.span)?;
                return Ok(anim);
            }
            None if cx.table.may_be_unreadable(wanted) => return Ok(None),
            None if cx.report.has_enough(&wanted.span, Code::UnknownName) => return Ok(None),
            None => {
                let count = if cx.guesses.covers(self.states.len()) { self.states.len() } else { 0 };
                let others = self.states.iter().take(count).filter(|(_, state)| !matches!(state, AnimState::Resolving));
                let help = suggest::or_add(&name, others.map(|(name, _)| name.as_str()), "define it in `anims`");
                Diagnostic::error(Code::UnknownName, format!("there is no animation called {shown}")).with_help(help)
            }
        };
        cx.report.push(error.at(&wanted.span));
        Ok(None)
    }
}

fn named_twice(name: &str, files: [FileId; 2], cx: &FramesContext<'_>) -> Diagnostic {
    let [first, second] = files.map(|file| words::path(cx.finder.index.path(file)));
    let givers = if first == second {
        format!("{first} gives two animations")
    } else {
        format!("{first} and {second} each give an animation")
    };
    let help = "rename a tag, put `{file}` into the names in `tags`, or give each file a sheet of its own";
    Diagnostic::error(Code::Duplicate, format!("{givers} called {}", words::quoted(name))).with_help(help)
}

/// For each of `anims`, the changes that name it.
fn find_changes<'a>(anims: &[&str], cx: &mut FramesContext<'a>) -> Result<Vec<Vec<&'a Change<AnimOptions>>>, Stopped> {
    let mut all = vec![Vec::new(); anims.len()];
    let mut index = NameIndex::default();
    for change in &cx.spec.anim_changes {
        let found = index.matching(anims, |name| name, &change.names);
        cx.spend(found.len(), &change.names.span)?;
        if found.is_empty() && cx.table.unreadable.is_empty() {
            let wanted = change.names.to_string();
            let known = if cx.guesses.covers(anims.len()) { anims } else { &[] };
            let help = suggest::or_add(&wanted, known.iter().copied(), "to make a new one, give it `frames` or `copy`");
            let message = format!("there is no animation {} to change", words::quoted(&wanted));
            cx.note_unmatched(change, Diagnostic::error(Code::UnknownName, message).with_help(help));
        }
        for anim in found {
            all[anim].push(change);
        }
    }
    Ok(all)
}

/// Each way in which a key's `{*x}` can be bound: from the names of frames, or with `copy` those of earlier `anims`.
fn bind_captures(
    spec: &AnimSpec,
    anims: &[String],
    index: &mut NameIndex,
    cx: &mut FramesContext<'_>,
) -> Result<IndexSet<Captures>, Stopped> {
    if spec.name.exact().is_some() {
        return Ok([Captures::new()].into());
    }
    let capturing: Vec<&NamePattern> = match &spec.steps {
        AnimSteps::Frames(frames) => frames.iter().filter(|frame| frame.has_capture()).collect(),
        AnimSteps::Copy { anim, .. } => Vec::from_iter(anim.has_capture().then_some(anim)),
    };
    // Each with the position of the name that it came from.
    let mut matches: Vec<(usize, Option<Captures>)> = Vec::new();
    for reference in &capturing {
        if matches!(spec.steps, AnimSteps::Frames(_)) {
            for frame in cx.table.matching(reference) {
                matches.push((frame.index(), reference.captures(&cx.table.frames[frame].name)));
            }
        } else {
            for anim in index.matching(anims, |name| name, reference) {
                matches.push((anim, reference.captures(&anims[anim])));
            }
        }
    }
    matches.sort_by_key(|(position, _)| *position);
    let mut found: IndexSet<Captures> =
        matches.into_iter().filter_map(|(_, captures)| Some(spec.name.keep_own_captures(captures?))).collect();
    match capturing.first() {
        None => found = [Captures::new()].into(),
        Some(first) if found.is_empty() && cx.table.unreadable.is_empty() => {
            let message = format!("nothing matches {}", words::quoted(&first.to_string()));
            let help = "`{*x}` stands for any run of characters in a name that exists";
            cx.report.push(Diagnostic::error(Code::UnknownFrame, message).at(&first.span).with_help(help));
        }
        Some(_) => {}
    }
    cx.spend(found.len(), &spec.name.span)?;
    Ok(found)
}
