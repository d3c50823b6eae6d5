//! The parts that `split` makes of a file, and what they are called.

use rustc_hash::FxHashMap;

use crate::codec::layered::LayerInfo;
use crate::diagnostic::Span;
use crate::ids::FileId;
use crate::source::Loader;
use crate::spec::{FileRule, FrameOptions, Slice, Split, capture_of};
use crate::syntax::{Captures, name};

/// A layer, a group or a slice that is treated as a file of its own.
pub(super) struct Part {
    /// How messages call it.
    pub label: String,
    /// What follows the file's stem, if the entry has no `name`.
    pub name: String,
    /// What `{layer}`, `{group}` and `{slice}` stand for.
    pub captures: Captures,
}

/// Each part, with the options that choose its layers or its slice. `span` is the entry's.
pub(super) fn parts(
    file: FileId,
    split: Split,
    options: &FrameOptions,
    rule: &FileRule,
    span: &Span,
    loader: &Loader<'_>,
) -> Vec<(Part, FrameOptions)> {
    let part = |label: &str, options| {
        let captures = vec![(capture_of(split.word()), label.to_owned())];
        (Part { label: label.to_owned(), name: label.to_owned(), captures }, options)
    };
    if split == Split::Slices {
        let slices = loader.get(file, &options.layer_choice).into_iter().flat_map(|image| &image.metadata.slices);
        let cut_by =
            |name: &str| FrameOptions { slice: Some(Slice::Named(name.to_owned(), span.clone())), ..options.clone() };
        return slices.filter(|slice| slice.count > 0).map(|slice| part(&slice.name, cut_by(&slice.name))).collect();
    }

    let mut parts = Vec::new();
    let mut layers = Vec::new();
    for (found, layer) in loader.layer_parts(file, &options.layer_choice, split == Split::Groups) {
        let path = found.path.clone();
        parts.push(part(&path, FrameOptions { layer_choice: options.layer_choice.just(found), ..options.clone() }));
        layers.push(layer);
    }
    if split == Split::Layers {
        let group = capture_of("group");
        let names_group = rule.name.as_ref().is_some_and(|name| name.capture_names().any(|used| used == Some(&group)));
        for (((part, _), layer), depth) in parts.iter_mut().zip(&layers).zip(groups_to_tell_apart(&layers)) {
            part.name = [last_groups(layer, depth), vec![&layer.name]].concat().join("_");
            // No group's name comes twice in a frame's.
            let own = if names_group { &layer.name } else { &part.name };
            let groups = last_groups(layer, if names_group { depth.max(1) } else { 1 }).join("_");
            part.captures = vec![(capture_of("layer"), own.clone()), (group.clone(), groups)];
        }
    }
    parts
}

/// The names of the innermost `count` groups around a layer, outermost first.
fn last_groups(layer: &LayerInfo, count: usize) -> Vec<&str> {
    layer.groups[layer.groups.len().saturating_sub(count)..].iter().map(|group| group.name.as_str()).collect()
}

/// For each layer, how many of its groups must stand in front of its name, so that no other layer has that name.
fn groups_to_tell_apart(layers: &[&LayerInfo]) -> Vec<usize> {
    let mut depths = vec![0; layers.len()];
    loop {
        let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, layer) in layers.iter().enumerate() {
            let name = [last_groups(layer, depths[index]), vec![&layer.name]].concat().join("_");
            by_name.entry(name::folded(&name)).or_default().push(index);
        }
        let mut alike: Vec<usize> = by_name.into_values().filter(|alike| alike.len() > 1).flatten().collect();
        alike.retain(|&index| depths[index] < layers[index].groups.len());
        if alike.is_empty() {
            return depths;
        }
        for index in alike {
            depths[index] += 1;
        }
    }
}
