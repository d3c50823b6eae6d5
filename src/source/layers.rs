//! Applies `only_layers`, `except_layers` and `split` to a file's layers.

use std::path::Path;
use std::sync::Arc;

use crate::codec::layered::LayerInfo;
use crate::diagnostic::{Code, Diagnostic, suggest, words};
use crate::spec::{LayerChoice, LayerPart};
use crate::syntax::Globs;

/// Whether each layer is merged. With `by_glob`, only a choice that leaves nothing is a fault.
pub fn shown(
    layers: &[LayerInfo],
    choice: &LayerChoice,
    companion_layers: &[String],
    file: &Path,
    by_glob: bool,
) -> Result<Vec<bool>, Diagnostic> {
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
    let is_drawn = |layer: &LayerInfo| is_shown(layer) && !is_left_out(layer);
    if let Some(part) = &choice.part {
        let of_owner = |wanted| -> Vec<bool> {
            layers.iter().zip(&*part.owners).map(|(layer, &owner)| owner == wanted && is_drawn(layer)).collect()
        };
        let own = of_owner(Some(part.index));
        // A layer of boxes that is in no part serves each part that has none of its own.
        return Ok(if own.contains(&true) { own } else { of_owner(None) });
    }
    let shown: Vec<bool> = layers.iter().map(is_drawn).collect();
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

/// The parts that have a layer that is `shown`, bottom first, each with the first of its layers. With `by_groups`, a
/// part is a top-level group with all that it holds, or a layer that is in no group.
pub fn parts<'l>(layers: &'l [LayerInfo], shown: &[bool], by_groups: bool) -> Vec<(LayerPart, &'l LayerInfo)> {
    let group_of = |layer: &'l LayerInfo| layer.groups.first().filter(|_| by_groups);
    let mut owners = Vec::new();
    let mut firsts = Vec::new();
    for run in
        layers.chunk_by(|a, b| a.groups.first().zip(b.groups.first()).is_some_and(|(a, b)| by_groups && a.id == b.id))
    {
        let is_part = shown[owners.len()..][..run.len()].contains(&true);
        owners.resize(owners.len() + run.len(), is_part.then_some(firsts.len()));
        firsts.extend(is_part.then_some(&run[0]));
    }
    let owners: Arc<[Option<usize>]> = owners.into();
    let part = |(index, first): (usize, &'l LayerInfo)| {
        let path = group_of(first).map_or(&first.path, |group| &group.name).clone();
        (LayerPart { index, owners: Arc::clone(&owners), path, is_group: by_groups }, first)
    };
    firsts.into_iter().enumerate().map(part).collect()
}

/// Whether the events on the cels of the layer at `index` count. Those of a hidden layer do: it is a good place to keep
/// them. With `split`, a part keeps its events to itself.
pub fn gives_events(index: usize, layer: &LayerInfo, choice: &LayerChoice) -> bool {
    if choice.part.as_ref().is_some_and(|part| part.owners[index].is_some_and(|owner| owner != part.index)) {
        return false;
    }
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
