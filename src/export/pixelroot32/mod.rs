//! PixelRoot32: one C++17 header. The engine has no sheets, so each frame is an array of its own.

mod colors;
mod header;
mod sprites;

use super::code::{self, Case};
use super::{File, Job};
use crate::diagnostic::words::{count, quoted};
use crate::diagnostic::{Code, Diagnostic, Span, suggest};
use crate::frames::Frame;
use crate::ids::FrameId;
use crate::syntax::Wildcard;
use colors::Inks;
pub use colors::rgb332;
use sprites::Sprite;

/// How many states a `UISpriteRow` can have.
const STATES: std::ops::RangeInclusive<usize> = 2..=5;

/// The states of an icon, from empty to full.
struct Row<'a> {
    name: &'a str,
    span: &'a Span,
    frames: Vec<FrameId>,
}

pub(super) fn files(job: &Job<'_>) -> Result<Vec<File>, Diagnostic> {
    let namespace = namespace(job)?;
    let rows = job.export.options.rows.iter().map(|(name, span, states)| Row::resolve(job, name, span, states));
    let rows = rows.collect::<Result<Vec<_>, _>>()?;
    let inks = Inks::of(job)?;
    let sprites = sprites::pack(job, &inks, &rows)?;
    rows.iter().try_for_each(|row| row.check_states_differ(job, &sprites))?;
    Ok(vec![job.file(0, None, "h", header::write(job, &namespace, &inks, &sprites, &rows)?)])
}

/// The frames that a row lists, by index.
pub fn row_states(frames: &[Frame], states: &[Wildcard]) -> Vec<FrameId> {
    let matching = |state: &Wildcard| -> Vec<FrameId> {
        FrameId::all(frames).filter(|&frame| state.matches(&frames[frame].name)).collect()
    };
    states.iter().flat_map(matching).collect()
}

fn namespace(job: &Job<'_>) -> Result<String, Diagnostic> {
    let is_taken = |word: &str| code::is_keyword(word) || matches!(word, "main" | "std");
    let Some(given) = &job.export.options.namespace else {
        let made = code::identifier(&job.sheet.name, Case::Snake);
        return Ok(if is_taken(&made) { made + "_" } else { made });
    };
    let is_usable = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !is_taken(word)
    };
    if given.split("::").all(is_usable) {
        return Ok(given.clone());
    }
    let cause = format!("cannot use {} as its `namespace`", quoted(given));
    Err(job.refuse(&cause, "use identifiers that are no keywords, such as `game::art`"))
}

impl<'a> Row<'a> {
    fn resolve(job: &Job<'_>, name: &'a str, span: &'a Span, states: &[Wildcard]) -> Result<Self, Diagnostic> {
        let all = &job.sheet.atlas.frames;
        let mut frames = Vec::new();
        for state in states {
            let found: Vec<FrameId> = match state.exact() {
                Some(name) => all.get_index_of(name).map(FrameId::new).into_iter().collect(),
                None => row_states(&job.sheet.art.frames, std::slice::from_ref(state)),
            };
            if found.is_empty() {
                let written = state.to_string();
                let help = suggest::one_of(&written, all.keys().map(String::as_str));
                let error = Diagnostic::error(Code::UnknownName, format!("no frame matches {}", quoted(&written)));
                return Err(error.at(&state.span).with_help(help));
            }
            frames.extend(found);
            if frames.len() > *STATES.end() {
                break;
            }
        }
        if !STATES.contains(&frames.len()) {
            let found = if frames.len() > *STATES.end() { "more".to_owned() } else { count(frames.len(), "state") };
            let cause = format!("needs 2 to 5 states in a row, but {} has {found}", quoted(name));
            return Err(job.refuse(&cause, "list the icon's frames from empty to full").at(span));
        }
        Ok(Self { name, span, frames })
    }

    /// Rounding to the display's colours may leave nothing to tell two states apart.
    fn check_states_differ(&self, job: &Job<'_>, sprites: &[Sprite]) -> Result<(), Diagnostic> {
        let frames = &job.sheet.art.frames;
        let mut pairs = self.frames.iter().flat_map(|&a| self.frames.iter().map(move |&b| (a, b)));
        let is_lost = |&(a, b): &(FrameId, FrameId)| {
            sprites[a] == sprites[b] && frames[a].sprite.fingerprint != frames[b].sprite.fingerprint
        };
        let Some((a, b)) = pairs.find(is_lost) else { return Ok(()) };
        let (first, second) = (quoted(&frames[a].name), quoted(&frames[b].name));
        let cause = format!("rounds colours to RGB565, which makes {first} and {second} identical");
        Err(job.refuse(&cause, "draw them in colours that are further apart").at(self.span).for_frame(&frames[b].name))
    }
}
