//! The `lints` of a sheet or of a frame entry.

use crate::diagnostic::{Lint, LintLevel, LintLevels, Report};
use crate::syntax::JsonNode;
use crate::syntax::json_schema::{choice, object};

pub(super) fn read(node: Option<&JsonNode>, report: &mut Report) -> LintLevels {
    let members = node.and_then(|node| report.take(node.members())).unwrap_or_default();
    let levels = members.iter().filter_map(|(place, level)| {
        let lint = report.take(Lint::parse(&level.key).map_err(|error| error.at(place)));
        lint.zip(report.take(level.choice(&LintLevel::NAMES)))
    });
    levels.collect()
}

pub(super) fn schema() -> serde_json::Value {
    object(Lint::ALL.iter().map(|&(name, lint, _)| (name, describe(lint), choice(&LintLevel::NAMES))))
}

fn describe(lint: Lint) -> &'static str {
    match lint {
        Lint::Placeholder => "A frame with no art yet.",
        Lint::UnusedSource => "An image that no frame uses.",
        Lint::UnreadSource => "A placeholder whose file is of a kind that is not read, such as hero.psd.",
        Lint::PackedSheet => "A sheet that bakesheet wrote, packed again as art.",
        Lint::NameCase => "A file that matches its frame only if case is ignored.",
        Lint::ShadowedSource => "A file or a slice that hides another of the same name.",
        Lint::SkippedFrames => "An animated file with frames that no entry takes.",
        Lint::UnusedEvent => "An event on a cel that reaches no animation.",
        Lint::UnusedOption => "An option or an export that has nothing to work on.",
        Lint::UnswappedFile => "A file that replaces a frame, and still has colours that its entry would change.",
        Lint::UnmatchedFilter => "A pattern in a swap's `only` or `except` that matches no frame.",
        Lint::ClippedEffect => "An outline, a shadow or a moved layer that the frame's edge cuts off.",
        Lint::NinePatch => "A .9 file whose guides were packed as art, or that has none.",
        Lint::EmptyCompanion => "A companion that no frame has a file or a layer for.",
        Lint::NearRamp => "A colour in team art that just misses a neutral.",
        Lint::RampInShared => "A neutral colour in a `team: false` frame.",
        Lint::NoRamp => "Team art with no neutral colour.",
        Lint::SimilarTeams => "Two teams that are hard to tell apart.",
        Lint::SimilarStates => "Two states of a PixelRoot32 row that are equal in RGB332.",
        Lint::OffPalette => "A colour that the palette does not have.",
        Lint::Seam => "An edge of an autotile that does not meet its neighbours.",
    }
}
