//! Finds teams that players would confuse.

use super::{Linter, finding};
use crate::diagnostic::{Diagnostic, Lint, words};
use crate::palette::Team;
use crate::raster::vision::{Seen, VISIONS};

/// In OKLab. An ordinary red and blue team are twice this far apart in every shade and kind of vision.
const LEAST_DISTANCE: f64 = 0.06;
const MOST_PAIRS: usize = 6;

impl Linter<'_> {
    pub(super) fn similar_teams(&self) -> Vec<Diagnostic> {
        let Some(level) = self.level(Lint::SimilarTeams, None) else { return Vec::new() };
        let baked =
            self.spec.palette.teams.iter().filter(|team| self.art.variants.iter().any(|look| look.name == team.name));
        let as_seen = |team: &Team| {
            VISIONS.map(|vision| team.ramp.iter().map(|&color| Seen::new(color, &vision.1)).collect::<Vec<_>>())
        };
        let teams: Vec<_> = baked.filter(|team| !team.ramp.is_empty()).map(|team| (team, as_seen(team))).collect();

        let mut pairs = Vec::new();
        for (index, (second, seen_second)) in teams.iter().enumerate() {
            for (first, seen_first) in &teams[..index] {
                // One shade that stands apart is enough to tell two teams by.
                let merge = |&vision: &usize| {
                    seen_first[vision].iter().zip(&seen_second[vision]).all(|(a, b)| a.distance(*b) < LEAST_DISTANCE)
                };
                let visions: Vec<&str> = (0..VISIONS.len()).filter(merge).map(|vision| VISIONS[vision].0).collect();
                pairs.extend((!visions.is_empty()).then_some((first, second, visions)));
            }
        }
        let findings = pairs.iter().take(MOST_PAIRS).enumerate().map(|(index, (first, second, visions))| {
            let whom =
                if visions[0] == VISIONS[0].0 { String::new() } else { format!(" with {}", visions.join(" or ")) };
            let rest = pairs.len() - index - 1;
            let more = if index + 1 == MOST_PAIRS && rest > 0 {
                format!("; so for {}", words::count(rest, "more pair"))
            } else {
                String::new()
            };
            let message = format!(
                "the teams {} and {} are hard to tell apart{whom}{more}",
                words::quoted(&first.name),
                words::quoted(&second.name)
            );
            finding(Lint::SimilarTeams, level, message)
                .at(&second.span)
                .with_help("make one clearly lighter or darker, which every kind of vision sees")
        });
        findings.collect()
    }
}
