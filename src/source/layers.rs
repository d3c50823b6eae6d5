//! Applies `only_layers` and `except_layers` to an Aseprite file.

use std::path::Path;

use crate::codec::file::LayerInfo;
use crate::diagnostic::{Code, Diagnostic, suggest, words};
use crate::spec::LayerChoice;
use crate::syntax::Globs;

/// Whether each layer is merged. With `by_glob`, only a choice that leaves nothing is a fault.
pub fn shown(
    layers: &[LayerInfo],
    choice: &LayerChoice,
    companion_layers: &[String],
    file: &Path,
    by_glob: bool,
) -> Result<Vec<bool>, Diagnostic> {
    if let Some(only) = choice.just {
        return Ok((0..layers.len()).map(|layer| layer == only).collect());
    }
    let is_shown = |layer: &LayerInfo| {
        // A layer named in `only_layers` is drawn even if it or its group is hidden. Hidden layers inside a named
        // group stay hidden.
        let named = match (&choice.named, &choice.only) {
            (Some(wanted), _) => level_named(wanted, layer),
            (None, Some(only)) => level_matched(only, layer),
            (None, None) => Some(usize::MAX),
        };
        let is_visible_below = |level: usize| {
            level == 0 || !layer.is_reference && layer.visible.iter().take(level).all(|&is_visible| is_visible)
        };
        named.is_some_and(is_visible_below) && level_matched(&choice.except, layer).is_none()
    };
    let left_out = choice.left_out.iter().chain(companion_layers).filter(|_| choice.named.is_none());
    let is_left_out = |layer: &LayerInfo| left_out.clone().any(|name| level_named(name, layer).is_some());
    let shown: Vec<bool> = layers.iter().map(|layer| is_shown(layer) && !is_left_out(layer)).collect();
    if by_glob && (choice.only.is_none() || shown.contains(&true)) {
        return Ok(shown);
    }
    for globs in choice.only.iter().chain([&choice.except]) {
        let mut hits = layers.iter().flat_map(names).flat_map(|(_, name)| globs.matching(name)).collect::<Vec<usize>>();
        hits.sort_unstable();
        if let Some((_, (glob, span))) =
            globs.written.iter().enumerate().find(|(index, _)| hits.binary_search(index).is_err())
        {
            let known: indexmap::IndexSet<&str> = layers.iter().flat_map(names).map(|(_, name)| name).collect();
            let message = format!("{} has no layer that matches {}", words::path(file), words::quoted(glob));
            return Err(Diagnostic::error(Code::UnknownName, message)
                .at(span)
                .with_help(suggest::one_of(glob, known.iter().copied())));
        }
    }
    Ok(shown)
}

/// Whether the events on a layer's cels count. Those of a hidden layer do: it is a good place to keep them.
pub fn gives_events(layer: &LayerInfo, choice: &LayerChoice) -> bool {
    let is_chosen = choice.only.as_ref().is_none_or(|only| level_matched(only, layer).is_some());
    let has_box_or_point = choice.left_out.iter().any(|name| level_named(name, layer).is_some());
    (is_chosen || has_box_or_point) && level_matched(&choice.except, layer).is_none()
}

/// The path and the bare name of the layer, at level 0, and of each group around it.
pub(super) fn names(layer: &LayerInfo) -> impl Iterator<Item = (usize, &str)> {
    let paths = std::iter::successors(Some(layer.path.as_str()), |path| path.rsplit_once('/').map(|(group, _)| group));
    paths.enumerate().flat_map(|(level, path)| [(level, path), (level, path.rsplit('/').next().unwrap_or(path))])
}

fn level_named(wanted: &str, layer: &LayerInfo) -> Option<usize> {
    if layer.name == wanted { Some(0) } else { names(layer).find(|&(_, name)| name == wanted).map(|(level, _)| level) }
}

fn level_matched(globs: &Globs, layer: &LayerInfo) -> Option<usize> {
    names(layer).find(|(_, name)| !globs.matching(name).is_empty()).map(|(level, _)| level)
}
