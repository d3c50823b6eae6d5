//! Findings of lints that need to know how a frame is made: its entry's options, and the files that it reads.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::recipe::{Art, FramePlan};
use crate::diagnostic::{Code, Diagnostic, Lint, words};
use crate::effect::Effect;
use crate::frames::resolve::Resolved;
use crate::frames::table::FrameSource;
use crate::ids::FrameId;
use crate::raster::Rgba;
use crate::source::Loader;
use crate::spec::{NineSliceSource, Slice};

pub(super) fn find(resolved: &Resolved, plans: &[FramePlan<'_>], loader: &Loader<'_>) -> Vec<(FrameId, Diagnostic)> {
    let mut all = Vec::new();
    let ids: Vec<FrameId> = FrameId::all(plans).collect();
    for entry in ids.chunk_by(|&a, &b| plans[a].frame.group == plans[b].frame.group) {
        let span = &resolved.table.group_of(entry[0]).span;
        all.extend(option_for_layers(entry, plans, loader).map(|(frame, found)| (frame, found.at(span))));
        let mut seen = IndexSet::new();
        for &id in entry {
            let plan = &plans[id];
            let found = [unswapped_file(plan, loader), unmarked_ring(plan, loader), second_slice(plan, loader)];
            all.extend(found.into_iter().flatten().filter(|found| seen.insert(found.clone())).map(|found| (id, found)));
        }
    }
    all
}

/// An entry asks for what only a layered file has, and all its art is drawn in files of other kinds.
fn option_for_layers(entry: &[FrameId], plans: &[FramePlan<'_>], loader: &Loader<'_>) -> Option<(FrameId, Diagnostic)> {
    let (frame, option) = entry.iter().find_map(|&id| {
        let frame = plans[id].frame;
        let options = &frame.options;
        let option = if frame.mirror.is_some() {
            return None;
        } else if options.events == Some(true) {
            "`\"events\": true`"
        } else if options.layer_choice.only.is_some() {
            "`only_layers`"
        } else if !options.layer_choice.except.written.is_empty() {
            "`except_layers`"
        } else if options.nine_slice == Some(NineSliceSource::FromSlice) {
            "`\"nine_slice\": \"slice\"`"
        } else {
            return None;
        };
        Some((id, option))
    })?;
    let is_flat = |&id: &FrameId| {
        let plan = &plans[id];
        let mut files = plan.frame.files().iter().chain(&plan.traits.file).chain(&plan.traits.upper_layers);
        !plan.traits.is_placeholder && files.all(|&file| loader.is_flat(file))
    };
    let file = plans[frame].traits.file.filter(|_| entry.iter().all(is_flat))?;
    let message = format!("{option} does nothing, since {} has no layers", words::path(loader.sources.path(file)));
    let help = "take it out, or use the editor's own file";
    Some((frame, Diagnostic::warning(Code::Lint(Lint::UnusedOption), message).with_help(help)))
}

/// A file that replaces a frame is used as it is. A copy of the art before its swap is an easy mistake.
fn unswapped_file(plan: &FramePlan<'_>, loader: &Loader<'_>) -> Option<Diagnostic> {
    let (Some(replaced), Art::Piece(file)) = (&plan.replaced, &plan.recipe.art) else { return None };
    let frame = plan.frame;
    // The option among `effects` that changes a colour, if one does.
    let changer = |effects: &[Effect], color: Rgba| {
        effects.iter().find_map(|effect| match effect {
            Effect::Transparent(key) if color.opaque() == *key => Some("transparent"),
            Effect::Swap(swap) if swap.apply(&frame.name, color) != color => Some("swap"),
            _ => None,
        })
    };
    let maps = frame.options.swaps().flat_map(|swap| swap.maps_for(&frame.name));
    let results: FxHashSet<Rgba> = maps.flat_map(|map| map.results()).collect();
    let of_layers = |color: Rgba| {
        let mut drawn = frame.layers().iter().zip(replaced.pieces());
        let option = drawn.clone().find_map(|(layer, _)| changer(&layer.effects, color))?;
        // Another layer may show that colour.
        let is_shown = drawn
            .any(|(layer, piece)| changer(&layer.effects, color).is_none() && piece.sprite.colors().contains(&color));
        (!is_shown).then_some(option)
    };
    let mut colors =
        file.sprite.colors().iter().filter(|color| color.is_visible() && !results.contains(&color.opaque()));
    let (color, option) = colors
        .find_map(|&color| Some((color, changer(&frame.options.effects, color).or_else(|| of_layers(color))?)))?;

    let path = loader.sources.path(file.file);
    let message = format!(
        "{} replaces the frame {}, and still has {color}, which the entry's `{option}` changes",
        words::path(path),
        words::quoted(&frame.name)
    );
    let help = "such a file is used as it is: paint it in the finished colours";
    Some(Diagnostic::warning(Code::Lint(Lint::UnswappedFile), message).in_file(path).with_help(help))
}

/// It loses its outer pixels as in libGDX, but it may be a frame that only happens to have the number 9.
fn unmarked_ring(plan: &FramePlan<'_>, loader: &Loader<'_>) -> Option<Diagnostic> {
    let frame = plan.frame;
    let is_overridden = frame.overrides.iter().any(|applied| applied.value.nine_slice.is_some());
    let file =
        plan.traits.file.filter(|_| frame.has_guides && plan.recipe.geometry.nine_slice.is_none() && !is_overridden)?;
    let path = loader.sources.path(file);
    let message = format!("{} loses its ring of guides, but the ring has no black mark", words::path(path));
    let help = "mark what stretches; if it is no nine-patch, take the `.9` out of its name";
    Some(Diagnostic::warning(Code::Lint(Lint::NinePatch), message).in_file(path).with_help(help))
}

/// A slice's name cuts only the first of several slices that have it.
fn second_slice(plan: &FramePlan<'_>, loader: &Loader<'_>) -> Option<Diagnostic> {
    let frame = plan.frame;
    let FrameSource::Pieces { files, .. } = &frame.source else { return None };
    files.iter().enumerate().find_map(|(layer, &file)| {
        let Slice::Named(name, _) = frame.slice(layer)? else { return None };
        loader.slices_named(file, name).nth(1)?;
        let path = loader.sources.path(file);
        let message = format!(
            "{} has several slices called {}, and only the first is cut",
            words::path(path),
            words::quoted(name)
        );
        let found = Diagnostic::warning(Code::Lint(Lint::ShadowedSource), message);
        Some(found.in_file(path).with_help("give each slice a name of its own"))
    })
}
