//! Resolves animations to frames and timing: the spec's, and those that files hold.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::Studio;
use crate::diagnostic::{Code, Diagnostic, Stopped, suggest, words};
use crate::limits;
use crate::spec::{AnimSpec, AnimSteps, DEFAULT_FPS};
use crate::syntax::name_index::NameIndex;
use crate::syntax::{Captures, NameMap, Wildcard, name};

/// `F` is how it refers to a frame.
#[derive(Clone, Debug)]
pub struct Anim<F = usize> {
    pub name: String,
    /// In playing order, with any direction unrolled. Never empty.
    pub frames: Vec<F>,
    pub fps: f64,
    /// Milliseconds for each of `frames`.
    pub durations: Option<Vec<u32>>,
    pub looping: bool,
}

/// Every animation by name, resolved when it is first asked for.
pub(super) type Plans<'a> = IndexMap<String, Plan<'a>>;

#[derive(Clone)]
pub(super) enum Plan<'a> {
    OfFile(Anim<String>),
    /// With what its key captured.
    OfSpec(&'a AnimSpec, Captures),
    Resolving,
    /// `None` for a fault that has been reported.
    Done(Option<Anim>),
}

impl<F> Anim<F> {
    /// Equal durations become `fps`. Unequal ones keep their mean as `fps`, for readers that know no other.
    pub(super) fn timed(name: String, frames: Vec<F>, durations: Vec<u32>, looping: bool) -> Self {
        let fps = 1000.0 * durations.len() as f64 / durations.iter().map(|&step| f64::from(step)).sum::<f64>();
        match durations.windows(2).all(|pair| pair[0] == pair[1]) {
            true => Self { name, frames, fps, durations: None, looping },
            false => Self {
                name,
                frames,
                fps: ((fps * 1000.0).round() / 1000.0).max(0.001),
                durations: Some(durations),
                looping,
            },
        }
    }

    pub(super) fn with_frames<G>(self, frames: Vec<G>) -> Anim<G> {
        Anim { name: self.name, frames, fps: self.fps, durations: self.durations, looping: self.looping }
    }
}

impl Anim {
    /// Applies what the spec says of timing and direction.
    fn adjusted(self, spec: &AnimSpec) -> Result<Self, Diagnostic> {
        if let Some((durations, span)) = spec.durations.as_ref().filter(|given| given.0.len() != self.frames.len()) {
            let (frames, durations) =
                (words::count(self.frames.len(), "frame"), words::count(durations.len(), "duration"));
            return Err(Diagnostic::error(
                Code::InvalidValue,
                format!("{} has {frames}, but {durations}", words::quoted(&self.name)),
            )
            .at(span)
            .with_help("give one duration, in milliseconds, for each frame"));
        }
        let durations =
            spec.durations.as_ref().map(|given| &given.0).or(self.durations.as_ref().filter(|_| spec.fps.is_none()));
        Ok(Self {
            frames: spec.direction.unroll(&self.frames),
            fps: spec.fps.unwrap_or(self.fps),
            durations: durations.map(|durations| spec.direction.unroll(durations)),
            looping: spec.looping.unwrap_or(self.looping),
            name: self.name,
        })
    }
}

impl<'a> Studio<'a> {
    /// Names every animation.
    pub(super) fn plan_anims(&mut self) -> Result<Plans<'a>, Stopped> {
        let mut claims = NameMap::new("an animation");
        let (mut names, mut index) = (Vec::new(), NameIndex::default());
        for (anim, span) in std::mem::take(&mut self.file_anims) {
            names.push(anim.name.clone());
            self.report.take(claims.insert(anim.name.clone(), false, &span, Plan::OfFile(anim)));
        }
        let of_files: FxHashSet<String> = names.iter().cloned().collect();
        for spec in &self.spec.anims {
            for captures in self.captured(spec, &names, &mut index)? {
                let key = spec.name.bind(&captures);
                let claimed = match key.exact() {
                    // A file knows its own steps and timing, which a capture could only guess.
                    Some(name) if spec.name.has_capture() && of_files.contains(name) => continue,
                    Some(name) => claims.insert(name.to_owned(), spec.literal, &key.span, Plan::OfSpec(spec, captures)),
                    None => Err(name::invalid(&key.to_string(), "an animation", "it holds a `*` that nothing binds")
                        .at(&key.span)
                        .with_help("use the same `{*x}` in the key and in `frames`")),
                };
                self.report.take(claimed);
                names.extend(key.exact().map(str::to_owned));
            }
        }
        Ok(claims.into_entries().map(|(name, _, plan)| (name, plan)).collect())
    }

    pub(super) fn resolve_anims(&mut self, mut plans: Plans<'a>) -> Result<Vec<Anim>, Stopped> {
        let all = (0..plans.len()).map(|index| self.resolve_anim(&mut plans, index, 0));
        let all = all.filter_map(Result::transpose).collect::<Result<_, _>>()?;
        if self.budget.is_spent() { Err(Stopped) } else { Ok(all) }
    }

    /// Each way in which the key's `{*x}` can be bound, from the names of frames or of earlier animations.
    fn captured(
        &mut self,
        spec: &AnimSpec,
        anims: &[String],
        index: &mut NameIndex,
    ) -> Result<IndexSet<Captures>, Stopped> {
        if spec.name.exact().is_some() {
            return Ok([Captures::new()].into());
        }
        let (references, of_frames) = match &spec.steps {
            AnimSteps::Frames(frames) => (&frames[..], true),
            AnimSteps::Copy { anim, .. } => (std::slice::from_ref(anim), false),
        };
        let binding: Vec<&Wildcard> = references.iter().filter(|reference| reference.has_capture()).collect();
        let mut hits: Vec<(usize, &Wildcard)> = Vec::new();
        for &reference in &binding {
            let matched = match of_frames {
                true => self.roster.matching(reference),
                false => index.matching(anims, |name| name, reference),
            };
            hits.extend(matched.into_iter().map(|at| (at, reference)));
        }
        hits.sort_by_key(|hit| hit.0);
        let name = |at: usize| if of_frames { &self.roster.drafts[at].name } else { &anims[at] };
        let mut found: IndexSet<Captures> =
            hits.into_iter().filter_map(|(at, reference)| reference.captures(name(at))).collect();
        found = found.into_iter().map(|captures| spec.name.needed(captures)).collect();
        match binding.first() {
            None => drop(found.insert(Captures::new())),
            Some(first) if found.is_empty() && self.roster.unreadable.is_empty() => {
                let error = Diagnostic::error(
                    Code::UnknownFrame,
                    format!("nothing matches {}", words::quoted(&first.to_string())),
                );
                self.report.push(
                    error.at(&first.span).with_help("`{*x}` stands for any run of characters in a name that exists"),
                );
            }
            Some(_) => {}
        }
        self.report.require(self.budget.spend(found.len(), &spec.name.span))?;
        Ok(found)
    }

    pub(super) fn resolve_anim(
        &mut self,
        plans: &mut Plans<'a>,
        index: usize,
        depth: usize,
    ) -> Result<Option<Anim>, Stopped> {
        let name = plans.get_index(index).map(|plan| plan.0.clone()).unwrap_or_default();
        let anim = match std::mem::replace(&mut plans[index], Plan::Resolving) {
            Plan::Done(anim) => anim,
            Plan::Resolving => None,
            Plan::OfFile(anim) => {
                let frames: Option<Vec<usize>> =
                    anim.frames.iter().map(|frame| self.roster.named_like(frame)).collect();
                frames.map(|frames| anim.with_frames(frames))
            }
            Plan::OfSpec(spec, captures) => {
                let plain = match &spec.steps {
                    AnimSteps::Frames(frames) => {
                        let frames =
                            self.resolve(&frames.iter().map(|frame| frame.bind(&captures)).collect::<Vec<_>>());
                        frames.map(|frames| Anim { name, frames, fps: DEFAULT_FPS, durations: None, looping: true })
                    }
                    AnimSteps::Copy { anim, flip } => match self.original(plans, &anim.bind(&captures), depth)? {
                        Some(original) => Some(self.mirrored(Anim { name, ..original }, *flip, &spec.name.span)?),
                        None => None,
                    },
                };
                plain.and_then(|plain| plain.adjusted(spec).map_err(|error| self.report.push_few(error)).ok())
            }
        };
        plans[index] = Plan::Done(anim.clone());
        Ok(anim)
    }

    fn original(&mut self, plans: &mut Plans<'a>, wanted: &Wildcard, depth: usize) -> Result<Option<Anim>, Stopped> {
        let name = wanted.to_string();
        let error = match plans.get_full(&name) {
            Some((_, _, plan)) if matches!(plan, Plan::Resolving) || depth == limits::NESTING => {
                let message = format!(
                    "the animation {} is a copy of itself, or at the end of too long a chain of copies",
                    words::quoted(&name)
                );
                Diagnostic::error(Code::Cycle, message).with_help("copy an animation that has `frames` of its own")
            }
            Some((index, ..)) => {
                let anim = self.resolve_anim(plans, index, depth + 1)?;
                self.report
                    .require(self.budget.spend(anim.as_ref().map_or(0, |anim| anim.frames.len() * 2), &wanted.span))?;
                return Ok(anim);
            }
            None if self.roster.may_be_unreadable(wanted) => return Ok(None),
            None if self.report.has_enough(&wanted.span, Code::UnknownName) => return Ok(None),
            None => {
                let among = if self.guesses.covers(plans.len()) { plans.len() } else { 0 };
                let others = plans.iter().take(among).filter(|plan| !matches!(plan.1, Plan::Resolving));
                let help = suggest::or_add(&name, others.map(|plan| plan.0.as_str()), "define it in `anims`");
                Diagnostic::error(Code::UnknownName, format!("there is no animation called {}", words::quoted(&name)))
                    .with_help(help)
            }
        };
        Ok(self.report.take(Err(error.at(&wanted.span))))
    }
}
