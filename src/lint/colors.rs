//! Lints about the colours in the art. The cause is a colour, however many frames hold it.

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Linter, finding};
use crate::diagnostic::{Diagnostic, Level, Lint, words};
use crate::frames::Frame;
use crate::palette::NEAR_RAMP;
use crate::raster::Rgba;

/// Past this many colours, the cause is how the art was made, and one finding covers the rest.
const MOST_CAUSES: usize = 6;

impl Linter<'_> {
    pub(super) fn ramp_mistakes(&self) -> Vec<Diagnostic> {
        if self.spec.palette.files.is_empty() {
            return Vec::new();
        }
        let slots: Vec<(&String, Rgba)> =
            self.spec.palette.colors.slots.iter().filter_map(|(slot, color)| Some((slot, (*color)?))).collect();
        let nearest = |color: Rgba| slots.iter().min_by_key(|slot| farthest_channel(color, slot.1));
        let gap = |color: Rgba| nearest(color).map_or(u8::MAX, |slot| farthest_channel(color, slot.1));
        let slot_of = |color: Rgba| {
            nearest(color).map(|(slot, neutral)| format!("{} ({neutral})", words::quoted(slot))).unwrap_or_default()
        };

        let mut findings = self.by_color(Lint::NearRamp, Some(true), |color| (1..=NEAR_RAMP).contains(&gap(color)), |color| {
            let help = "no team will recolour it: paint it in that exact colour, and export with no colour profile conversion";
            (format!("nearly the neutral {}", slot_of(color)), help.to_owned())
        });
        findings.extend(self.by_color(
            Lint::RampInShared,
            Some(false),
            |color| gap(color) == 0,
            |color| {
                let help =
                    "a game that swaps colours itself would tint it: use another colour, or remove `\"team\": false`";
                (format!("the neutral {}, in a frame with `\"team\": false`", slot_of(color)), help.to_owned())
            },
        ));

        let mut bare = self.drawn(Lint::NoRamp, Some(true));
        bare.retain(|(frame, _)| visible(frame).next().is_some() && visible(frame).all(|color| gap(color) > 0));
        findings.extend(bare.chunk_by(|a, b| (a.0.group, a.1) == (b.0.group, b.1)).map(|frames| {
            let ramp: Vec<String> = slots.iter().map(|slot| slot.1.to_string()).collect();
            let (first, level) = frames[0];
            let message = format!(
                "{} is team art, but has no neutral colour{}",
                self.subject(first),
                self.others(frames.iter().map(|found| found.0))
            );
            let help = format!(
                "every team would look alike: draw the team's parts in {}, or remove `\"team\": true`",
                words::list(&ramp, 6)
            );
            self.about(first, finding(Lint::NoRamp, level, message)).with_help(help)
        }));
        findings
    }

    pub(super) fn off_palette(&self) -> Vec<Diagnostic> {
        let palette = &self.spec.palette;
        let teams = palette.teams.iter().flat_map(|team| team.ramp.iter().copied());
        let listed: Vec<Rgba> = palette
            .colors
            .ramp()
            .into_iter()
            .chain(palette.colors.shared.values().map(|color| color.opaque()))
            .chain(teams)
            .collect();
        let known: FxHashSet<Rgba> = listed.iter().copied().collect();
        self.by_color(
            Lint::OffPalette,
            None,
            |color| !known.contains(&color),
            |color| {
                let nearest = listed.iter().min_by_key(|&&other| color.squared_distance(other));
                let nearest = nearest.map(|other| format!("the nearest is {other}; use that, or ")).unwrap_or_default();
                ("not in the palette".to_owned(), format!("{nearest}add it to the palette's `shared`"))
            },
        )
    }

    /// The frames with art for which a lint is on, among those whose `team` is as given, or among all.
    fn drawn(&self, lint: Lint, team: Option<bool>) -> Vec<(&Frame, Level)> {
        let frames = self
            .art
            .frames
            .iter()
            .filter(|frame| !frame.is_placeholder && team.is_none_or(|team| frame.team == Some(team)));
        frames.filter_map(|frame| Some((frame, self.level(lint, Some(frame))?))).collect()
    }

    /// `explain` says what a wrong colour is, and how to mend it.
    fn by_color(
        &self,
        lint: Lint,
        team: Option<bool>,
        is_wrong: impl Fn(Rgba) -> bool + Sync,
        explain: impl Fn(Rgba) -> (String, String),
    ) -> Vec<Diagnostic> {
        let frames = self.drawn(lint, team);
        let wrong: Vec<Vec<Rgba>> =
            frames.par_iter().map(|(frame, _)| visible(frame).filter(|&color| is_wrong(color)).collect()).collect();
        let mut causes: IndexMap<(Rgba, Level), Vec<&Frame>> = IndexMap::new();
        for (&(frame, level), colors) in frames.iter().zip(wrong) {
            for color in colors {
                let holders = causes.entry((color, level)).or_default();
                if !holders.last().is_some_and(|last| std::ptr::eq(*last, frame)) {
                    holders.push(frame);
                }
            }
        }

        let mut findings = Vec::new();
        for level in [Level::Error, Level::Warning] {
            let causes: Vec<(Rgba, &Vec<&Frame>)> =
                causes.iter().filter(|cause| cause.0.1 == level).map(|(key, frames)| (key.0, frames)).collect();
            let (named, rest) = causes.split_at(causes.len().min(MOST_CAUSES - 1));
            for group in named.chunks(1).chain((!rest.is_empty()).then_some(rest)) {
                let (color, first) = (group[0].0, group[0].1[0]);
                let colors: FxHashSet<Rgba> = group.iter().map(|cause| cause.0).collect();
                let holders: IndexMap<&str, &Frame> =
                    group.iter().flat_map(|cause| cause.1).map(|&frame| (frame.name.as_str(), frame)).collect();
                let count = |frame: &&Frame| {
                    frame
                        .sprite
                        .image
                        .pixels()
                        .iter()
                        .filter(|pixel| pixel.is_visible() && colors.contains(&pixel.opaque()))
                        .count()
                };
                let (what, help) = explain(color);
                let more = if group.len() > 1 {
                    format!(" and {}", words::count(group.len() - 1, "more such colour"))
                } else {
                    String::new()
                };
                let message = format!(
                    "{} has {color} at {}, which is {what}: {} of it{more}{}",
                    self.subject(first),
                    first_pixel(first, color),
                    words::count(holders.values().map(count).sum(), "pixel"),
                    self.others(holders.values().copied()),
                );
                findings.push(self.about(first, finding(lint, level, message)).with_help(help));
            }
        }
        findings
    }
}

/// The frame's colours, without their alpha.
fn visible(frame: &Frame) -> impl Iterator<Item = Rgba> {
    frame.sprite.colors().iter().filter(|color| color.is_visible()).map(|color| color.opaque())
}

fn farthest_channel(a: Rgba, b: Rgba) -> u8 {
    a.rgb().into_iter().zip(b.rgb()).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
}

fn first_pixel(frame: &Frame, color: Rgba) -> String {
    let image = &frame.sprite.image;
    let index =
        image.pixels().iter().position(|pixel| pixel.is_visible() && pixel.opaque() == color).unwrap_or(0) as u32;
    format!("({}, {})", index % image.size().w, index / image.size().w)
}
