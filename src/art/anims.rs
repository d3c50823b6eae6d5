//! Resolves animations to frames and timing.

use super::Studio;
use crate::diagnostic::{Diagnostic, Stopped, words};
use crate::spec::AnimSpec;
use crate::syntax::{Claims, name};

const USUAL_FPS: f64 = 8.0;

#[derive(Clone, Debug)]
pub struct Anim {
    pub name: String,
    /// In playing order, with any direction unrolled. Never empty.
    pub frames: Vec<usize>,
    pub fps: f64,
    /// Milliseconds for each of `frames`.
    pub durations: Option<Vec<u32>>,
    pub looping: bool,
}

impl Studio<'_> {
    pub(super) fn resolve_anims(&mut self) -> Result<Vec<Anim>, Stopped> {
        let mut claims = Claims::new("an animation");
        for spec in &self.spec.anims {
            let name = spec.name.to_string();
            let checked = match spec.name.exact() {
                Some(_) => claims.insert(name, spec.literal, &spec.name.span, spec),
                None => Err(name::invalid(&name, "an animation", "it holds a `*`").at(&spec.name.span)),
            };
            self.report.take(checked);
        }
        let anims = claims.into_entries().filter_map(|(name, _, spec)| {
            let frames = self.resolve(&spec.frames)?;
            self.report.take(Anim::new(name, &frames, spec))
        });
        let anims = anims.collect();
        if self.budget.is_spent() { Err(Stopped) } else { Ok(anims) }
    }
}

impl Anim {
    fn new(name: String, frames: &[usize], spec: &AnimSpec) -> Result<Self, Diagnostic> {
        if let Some((durations, span)) = spec.durations.as_ref().filter(|given| given.0.len() != frames.len()) {
            let (frames, durations) = (words::count(frames.len(), "frame"), words::count(durations.len(), "duration"));
            return Err(Diagnostic::error(
                "invalid-value",
                format!("{} has {frames}, but {durations}", words::quoted(&name)),
            )
            .at(span)
            .with_help("give one duration, in milliseconds, for each frame"));
        }
        Ok(Self {
            name,
            frames: spec.direction.unroll(frames),
            fps: spec.fps.unwrap_or(USUAL_FPS),
            durations: spec.durations.as_ref().map(|given| spec.direction.unroll(&given.0)),
            looping: spec.looping.unwrap_or(true),
        })
    }
}
