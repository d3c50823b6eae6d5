//! A changed animation as a GIF, with before and after side by side, each at its own speed.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::card::draw_sides;
use super::zoom::PanelSize;
use crate::atlas::AtlasAnim;
use crate::codec::gif::{Animation, MOST_COLORS};
use crate::diagnostic::Diagnostic;
use crate::diff::cards::Card;
use crate::diff::html::playing_group;
use crate::diff::scene::PlacedImages;
use crate::diff::{BothPages, Comparison, ImageSet, load_both};
use crate::fingerprint::Fingerprint;
use crate::parallel;
use crate::raster::{Image, Rgba};

pub const MOST_GIFS: usize = 12;
const MOST_STEPS: usize = 200;

// Times are in hundredths of a second, as in a GIF.
/// Browsers show a shorter step for a tenth of a second.
const LEAST_DELAY: u64 = 2;
const MOST_DELAY: u64 = 60_000;
/// After an animation that plays once.
const PAUSE: u64 = 100;
/// A GIF may last this long so that two loops of different lengths end together.
const MOST_COMMON_LENGTH: u64 = 1000;

pub struct Gif {
    /// All of the file but its ending.
    pub body: Vec<u8>,
    pub fingerprint: Fingerprint,
}

/// When the steps of one side end.
struct Timing {
    ends: Vec<u64>,
    looping: bool,
}

/// One for each of the first animations that changed, or that play a repainted frame.
pub fn gifs(sheets: &[Comparison<'_>]) -> Result<Vec<Gif>, Diagnostic> {
    let mut groups: Vec<_> = sheets.iter().filter_map(|sheet| Some((sheet, playing_group(sheet)?.cards))).collect();
    for (_, cards) in &mut groups {
        cards.retain(|card| card.sides.iter().any(|steps| !steps.is_empty()));
    }
    let total: usize = groups.iter().map(|(_, cards)| cards.len()).sum();
    let mut gifs = Vec::new();
    for (sheet, cards) in &groups {
        let before = gifs.len();
        if before == MOST_GIFS {
            break;
        }
        let pages = load_both(sheet.sides(), ImageSet::Base)?;
        gifs.extend(parallel::map(0..cards.len().min(MOST_GIFS - before), |index| {
            let note = if total > MOST_GIFS { format!(" ({} of {total})", before + index + 1) } else { String::new() };
            gif(sheet, &cards[index], &pages, note)
        }));
    }
    Ok(gifs)
}

fn gif(sheet: &Comparison<'_>, card: &Card<'_>, pages: &BothPages, mut note: String) -> Gif {
    let timings = [0, 1].map(|side| {
        let anim = sheet.sides()[side].atlas.anims.get(card.name);
        anim.filter(|_| !card.sides[side].is_empty()).map(|anim| Timing::of(anim, card.sides[side].len()))
    });
    let mut steps = timeline(&timings);
    if steps.len() > MOST_STEPS {
        steps.truncate(MOST_STEPS);
        note += ", only its start";
    }
    let draw = |step: usize, note: &str| {
        let frame = |side: usize| card.sides[side].get(steps[step].0[side]).map(|frame| frame.cut_from(&pages[side]));
        draw_sides(card, &[0, 1].map(|side| PlacedImages::new(frame(side))), PanelSize::PLAYING, note)
    };
    if (0..steps.len()).any(|step| draw(step, &note).colors().len() > MOST_COLORS) {
        note += ", in fewer colours";
    }
    let draw = |step: usize| with_few_colors(draw(step, &note));
    let mut colors: IndexSet<Rgba, FxBuildHasher> = IndexSet::default();
    let mut fingerprints = Vec::new();
    for image in (0..steps.len()).map(draw) {
        colors.extend(image.colors());
        fingerprints.push(Fingerprint::of_image(&image));
    }
    let delays: Vec<u16> = steps.iter().map(|&(_, delay)| delay).collect();
    let animation = Animation { size: draw(0).size(), delays: &delays, looping: true, draw };
    Gif {
        body: animation.encode_body(&Vec::from_iter(colors)),
        fingerprint: Fingerprint::of_animation(fingerprints.into_iter().zip(animation.milliseconds()), true),
    }
}

/// Rounds the colours more and more, until a GIF can hold them.
fn with_few_colors(image: Image) -> Image {
    let mut rounded = image.clone();
    for levels in [64, 32, 16, 12, 8, 6] {
        if rounded.colors().len() <= MOST_COLORS {
            break;
        }
        let round = |value: u8| ((u32::from(value) * (levels - 1) + 127) / 255 * 255 / (levels - 1)) as u8;
        rounded = Image::from_fn(image.size(), |x, y| Rgba(image.get(x, y).0.map(round)));
    }
    rounded
}

/// For each step of the GIF, the step that each side shows, and for how long. It stops soon after [`MOST_STEPS`].
fn timeline(sides: &[Option<Timing>; 2]) -> Vec<([usize; 2], u16)> {
    let present = || sides.iter().flatten();
    let longest = present().map(Timing::length).max().unwrap_or(LEAST_DELAY);
    let mut multiples = (longest..=MOST_COMMON_LENGTH).step_by(longest as usize);
    // Nearly, because the lengths are rounded.
    let ends_loop = |length: u64, side: &Timing| (length + LEAST_DELAY) % side.length() <= 2 * LEAST_DELAY;
    let ends_all_loops = |&length: &u64| present().all(|side| !side.looping || ends_loop(length, side));
    let length = multiples.find(ends_all_loops).unwrap_or(longest);

    let mut steps = Vec::new();
    let mut now = 0;
    while now < length && steps.len() <= MOST_STEPS {
        let shown = sides.each_ref().map(|side| side.as_ref().map_or((0, length), |side| side.step_at(now)));
        let delay = (shown[0].1.min(shown[1].1).min(length) - now).clamp(LEAST_DELAY, MOST_DELAY);
        steps.push((shown.map(|(step, _)| step), delay as u16));
        now += delay;
    }
    steps
}

impl Timing {
    fn of(anim: &AtlasAnim, steps: usize) -> Self {
        let mut ends = Vec::new();
        // The sum is rounded, not each step, so that the speed stays right.
        let mut exact = 0.0;
        for step in 0..steps {
            let given = anim.durations.as_ref().and_then(|durations| durations.get(step));
            let time = given.map_or(100.0 / anim.fps, |&milliseconds| f64::from(milliseconds) / 10.0);
            exact += time.max(LEAST_DELAY as f64).min(MOST_DELAY as f64);
            ends.push(exact.round() as u64);
        }
        Self { ends, looping: anim.looping }
    }

    fn length(&self) -> u64 {
        self.ends[self.ends.len() - 1] + if self.looping { 0 } else { PAUSE }
    }

    /// The step that is shown at a time, and when it ends.
    fn step_at(&self, time: u64) -> (usize, u64) {
        let loop_start = if self.looping { time - time % self.length() } else { 0 };
        let step = self.ends.partition_point(|&end| loop_start + end <= time);
        self.ends.get(step).map_or((self.ends.len() - 1, u64::MAX), |&end| (step, loop_start + end))
    }
}
