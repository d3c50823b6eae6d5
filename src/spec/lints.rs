//! The `lints` of a sheet or of a frame entry.

use crate::diagnostic::{Lint, LintLevel, LintLevels, Report};
use crate::syntax::JsonNode;

pub(super) fn read_lints(node: Option<&JsonNode>, report: &mut Report) -> LintLevels {
    let members = node.and_then(|node| report.take(node.members())).unwrap_or_default();
    let levels = members.iter().filter_map(|(place, level)| {
        let lint = report.take(Lint::parse(&level.key).map_err(|error| error.at(place)));
        lint.zip(report.take(level.choice(&LintLevel::NAMES)))
    });
    levels.collect()
}
