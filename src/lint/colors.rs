//! Lints about the colours of the art and of the teams. A wrong colour is reported once, however many frames hold it.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::{Linter, finding, others};
use crate::diagnostic::words::{self, quoted};
use crate::diagnostic::{Level, Lint};
use crate::frames::Frame;
use crate::palette::{NEAR_RAMP, Team};
use crate::parallel;
use crate::raster::Rgba;
use crate::raster::vision::{PerceivedColor, VISIONS};

/// For each lint. The last finding covers all further colours, or pairs of teams.
const MOST_FINDINGS: usize = 6;
/// In OKLab. An ordinary red and blue team are twice this far apart in every shade and kind of vision.
const LEAST_TEAM_DISTANCE: f64 = 0.06;

impl<'a> Linter<'a> {
    pub(super) fn ramp_mistakes(&mut self) {
        let palette = &self.spec.palette;
        if palette.files.is_empty() {
            return;
        }
        let slots: Vec<_> = palette.colors.slots.iter().filter_map(|(slot, color)| Some((slot, (*color)?))).collect();
        let nearest = |color: Rgba| slots.iter().min_by_key(|&&(_, neutral)| farthest_channel(color, neutral));
        let gap = |color: Rgba| nearest(color).map_or(u8::MAX, |&(_, neutral)| farthest_channel(color, neutral));
        let slot_of =
            |color| nearest(color).map(|(slot, neutral)| format!("{} ({neutral})", quoted(slot))).unwrap_or_default();

        let help =
            "no team will recolour it: paint it in that exact colour, and export with no colour profile conversion";
        let explain = |color| (format!("nearly the neutral {}", slot_of(color)), help.to_owned());
        self.wrong_colors(Lint::NearRamp, Some(true), |color| (1..=NEAR_RAMP).contains(&gap(color)), explain);

        let help = "a game that swaps colours itself would tint it: use another colour, or remove `\"team\": false`";
        let what = |color| format!("the neutral {}, in a frame with `\"team\": false`", slot_of(color));
        self.wrong_colors(Lint::RampInShared, Some(false), |color| gap(color) == 0, |color| (what(color), help.into()));

        let mut without_ramp = self.drawn_frames(Lint::NoRamp, Some(true));
        without_ramp.retain(|frame| visible(frame).next().is_some() && visible(frame).all(|color| gap(color) > 0));
        let ramp = words::list(&slots.iter().map(|(_, neutral)| neutral.to_string()).collect::<Vec<_>>(), 6);
        let help = format!("every team would look alike: draw the team's parts in {ramp}, or remove `\"team\": true`");
        let cause = |frame: &Frame| (frame.group, self.level(Lint::NoRamp, Some(frame)));
        let by_entry: Vec<_> = without_ramp.chunk_by(|a, b| cause(a) == cause(b)).collect();
        for frames in by_entry {
            let message =
                format!("{} is team art, but has no neutral colour{}", self.subject(frames[0]), others(frames));
            self.add_about(frames[0], finding(Lint::NoRamp, message, &help));
        }
    }

    pub(super) fn off_palette(&mut self) {
        let palette = &self.spec.palette;
        let mut listed: Vec<Rgba> = palette.colors.ramp();
        listed.extend(palette.colors.shared.values().map(|color| color.opaque()));
        listed.extend(palette.teams.iter().flat_map(|team| &team.ramp));
        listed.extend(palette.colors.ramps.colors());
        let known: FxHashSet<Rgba> = listed.iter().copied().collect();
        let explain = |color: Rgba| {
            let nearest = listed.iter().min_by_key(|&&other| color.squared_distance(other));
            let nearest = nearest.map(|other| format!("the nearest is {other}; use that, or ")).unwrap_or_default();
            ("not in the palette".to_owned(), format!("{nearest}add it to the palette's `shared`"))
        };
        self.wrong_colors(Lint::OffPalette, None, |color| !known.contains(&color), explain);
    }

    /// The frames with art for which a lint is on. If `team` is given, only those that have that value.
    fn drawn_frames(&self, lint: Lint, team: Option<bool>) -> Vec<&'a Frame> {
        let drawn = self.art.frames.iter().filter(|frame| !frame.is_placeholder);
        drawn
            .filter(|frame| (team.is_none() || frame.team == team) && self.level(lint, Some(frame)).is_some())
            .collect()
    }

    /// `explain` says what a wrong colour is, and how to mend it.
    fn wrong_colors(
        &mut self,
        lint: Lint,
        team: Option<bool>,
        is_wrong: impl Fn(Rgba) -> bool + Sync,
        explain: impl Fn(Rgba) -> (String, String),
    ) {
        let frames = self.drawn_frames(lint, team);
        let wrong: Vec<Vec<Rgba>> =
            parallel::map(&frames, |frame| visible(frame).filter(|&color| is_wrong(color)).collect());
        for level in [Level::Error, Level::Warning] {
            let mut frames_with: IndexMap<Rgba, Vec<&Frame>> = IndexMap::new();
            for (frame, colors) in frames.iter().zip(&wrong) {
                if self.level(lint, Some(frame)) == Some(level) {
                    for &color in colors {
                        frames_with.entry(color).or_default().push(frame);
                    }
                }
            }
            let colors: Vec<Rgba> = frames_with.keys().copied().collect();
            let (alone, rest) = colors.split_at(colors.len().min(MOST_FINDINGS - 1));
            for colors in alone.chunks(1).chain([rest]).filter(|colors| !colors.is_empty()) {
                let mut names = FxHashSet::default();
                let mut frames: Vec<&Frame> = colors.iter().flat_map(|color| &frames_with[color]).copied().collect();
                frames.retain(|frame| names.insert(&frame.name));
                let (what, help) = explain(colors[0]);
                self.add_about(frames[0], finding(lint, self.describe_colors(colors, &frames, &what), help));
            }
        }
    }

    /// The first of `colors` is in the first of `frames`.
    fn describe_colors(&self, colors: &[Rgba], frames: &[&Frame], what: &str) -> String {
        let color = colors[0];
        let image = frames[0].sprite.image.whole();
        let at = image.pixels().iter().position(|pixel| pixel.is_visible() && pixel.opaque() == color).unwrap_or(0);
        let x = at as u32 % image.size().w;
        let y = at as u32 / image.size().w;
        let wrong: FxHashSet<&Rgba> = colors.iter().collect();
        let is_wrong = |pixel: &&Rgba| pixel.is_visible() && wrong.contains(&pixel.opaque());
        let count_in = |frame: &&Frame| frame.sprite.image.whole().pixels().iter().filter(is_wrong).count();
        let count: usize = frames.iter().map(count_in).sum();
        let mut message = format!("{} has {color} at ({x}, {y}), which is {what}: ", self.subject(frames[0]));
        message += &format!("{} of it", words::count(count, "pixel"));
        if colors.len() > 1 {
            message += &format!(" and {}", words::count(colors.len() - 1, "more such colour"));
        }
        message + &others(frames)
    }

    pub(super) fn similar_teams(&mut self) {
        if self.level(Lint::SimilarTeams, None).is_none() {
            return;
        }
        let is_baked = |team: &Team| self.art.variants.iter().any(|variant| variant.name == team.name);
        let teams: Vec<&Team> =
            self.spec.palette.teams.iter().filter(|team| is_baked(team) && !team.ramp.is_empty()).collect();
        let pairs = similar_pairs(&teams);
        let [(typical, _), ..] = VISIONS;
        for (index, ([first, second], visions)) in pairs.iter().take(MOST_FINDINGS).enumerate() {
            let mut message =
                format!("the teams {} and {} are hard to tell apart", quoted(&first.name), quoted(&second.name));
            if !visions.contains(&typical) {
                message += &format!(" with {}", visions.join(" or "));
            }
            if index + 1 == MOST_FINDINGS && pairs.len() > MOST_FINDINGS {
                message += &format!("; so for {}", words::count(pairs.len() - MOST_FINDINGS, "more pair"));
            }
            let help = "make one clearly lighter or darker, which every kind of vision sees";
            self.add(None, finding(Lint::SimilarTeams, message, help).at(&second.span));
        }
    }
}

/// Each pair of teams that look alike, with the kinds of vision in which they do.
fn similar_pairs<'t>(teams: &[&'t Team]) -> Vec<([&'t Team; 2], Vec<&'static str>)> {
    let as_seen = |team: &Team| {
        VISIONS.map(|(_, matrix)| team.ramp.iter().map(|&color| PerceivedColor::new(color, &matrix)).collect())
    };
    let ramps: Vec<[Vec<PerceivedColor>; VISIONS.len()]> = teams.iter().copied().map(as_seen).collect();
    let mut pairs = Vec::new();
    for second in 0..teams.len() {
        for first in 0..second {
            let mut visions = Vec::new();
            for (vision, &(name, _)) in VISIONS.iter().enumerate() {
                // One shade that differs clearly is enough to tell two teams apart.
                let mut shades = ramps[first][vision].iter().zip(&ramps[second][vision]);
                if shades.all(|(a, b)| a.distance(*b) < LEAST_TEAM_DISTANCE) {
                    visions.push(name);
                }
            }
            if !visions.is_empty() {
                pairs.push(([teams[first], teams[second]], visions));
            }
        }
    }
    pairs
}

/// The frame's colours, without their alpha.
fn visible(frame: &Frame) -> impl Iterator<Item = Rgba> {
    frame.sprite.colors().iter().filter(|color| color.is_visible()).map(|color| color.opaque())
}

fn farthest_channel(a: Rgba, b: Rgba) -> u8 {
    a.rgb().into_iter().zip(b.rgb()).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
}
