//! Declares the frames and animations that a file holds, named after the file.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::table::{Draft, Making};
use super::{Anim, Studio};
use crate::codec::decoded::{Metadata, Tag};
use crate::diagnostic::{Diagnostic, Level, Stopped};
use crate::limits;
use crate::raster::Size;
use crate::source::pieces::Pieces;
use crate::spec::{FrameOptions, Origin, PieceIndex, too_many_frames};
use crate::syntax::name;

impl Studio<'_> {
    /// In a plain folder, the cell is the size that most images have.
    pub(super) fn settle_cell<'r>(&mut self, files: impl Iterator<Item = &'r (usize, Arc<FrameOptions>)>) {
        if self.spec.settings.cell.is_some() {
            return;
        }
        let mut sizes: Vec<Size> =
            files.filter_map(|(file, recipe)| Some(self.library.get(*file, &recipe.layer_choice)?.size())).collect();
        sizes.sort_unstable();
        self.sizes_are_free |= self.spec.settings.may_turn_tight && sizes.first() != sizes.last();
        self.cell = sizes.chunk_by(Size::eq).max_by_key(|run| run.len()).map_or(self.cell, |run| run[0]);
    }

    /// Must come before any frame is declared: a strip that is cut into frames of its own replaces no other frame.
    pub(super) fn note_whole(&mut self, file: usize, recipe: &FrameOptions) {
        self.whole_files.insert(file);
        let Some(footage) = self.library.get(file, &recipe.layer_choice) else { return };
        let pieces =
            Pieces::new(footage, recipe.slice.as_ref(), self.piece_size(recipe), &self.sources.files[file].path);
        if pieces.is_ok_and(|pieces| pieces.count() > 1) {
            self.holds_several.insert(file, true);
        }
    }

    /// A frame whose name is among `named` is left to the entry that names it.
    pub(super) fn declare_whole(
        &mut self,
        file: usize,
        recipe: &Arc<FrameOptions>,
        named: &FxHashSet<String>,
    ) -> Result<(), Stopped> {
        let source = &self.sources.files[file];
        let stem = source.stem().to_owned();
        let checked =
            name::check_frame(&stem).map_err(|error| error.in_file(&source.path).with_help("rename the file"));
        let footage = self.library.get(file, &recipe.layer_choice).filter(|_| self.report.take(checked).is_some());
        let pieces =
            footage.map(|footage| Pieces::new(footage, recipe.slice.as_ref(), self.piece_size(recipe), &source.path));
        let Some(pieces) = pieces.and_then(|pieces| self.report.take(pieces)) else {
            // What it would have declared is unknown, so a reference to it is no fault of its own.
            self.roster.unreadable.push(stem);
            return Ok(());
        };
        let (count, span) = (pieces.count(), self.groups[self.groups.len() - 1].span.clone());
        if count > limits::FRAMES {
            return Err(self.report.stop(too_many_frames(&span)));
        }
        let is_single = count == 1 && pieces.footage.metadata.tags.is_empty();
        let names: Vec<String> =
            (0..count).map(|index| if is_single { stem.clone() } else { format!("{stem}_{index}") }).collect();
        let anims = anims_of(&stem, &pieces, &names);

        let files: Arc<[usize]> = Arc::new([file]);
        for (index, name) in names.iter().enumerate() {
            let is_left = !named.is_empty() && named.contains(&name::folded(name));
            // A file that replaces a frame of an earlier file is matched by `*` as well, and declares nothing more.
            let first = self.roster.named_like(name).map(|first| &self.roster.drafts[first]);
            let first = first.filter(|first| first.named_file().is_some());
            if let Some(first) = first.filter(|_| is_single && !is_left) {
                self.report.extend(self.lost_option(first, recipe));
            } else if !is_left && first.is_none() {
                let replacement = self.replacement_for(name, |other| other == file);
                let making = if is_single && recipe.slice.is_none() {
                    Making::Own(file)
                } else {
                    Making::Pieces { files: Arc::clone(&files), piece: PieceIndex { index, of: count } }
                };
                self.declare(name, recipe, making, replacement)?;
            }
        }
        for anim in anims {
            self.report.require(self.budget.spend(anim.frames.len(), &span))?;
            self.file_anims.push((anim, span.clone()));
        }
        Ok(())
    }

    /// A nameless `from` that repeats a frame declares nothing, which matters if it asks for something more.
    fn lost_option(&self, first: &Draft, recipe: &FrameOptions) -> Option<Diagnostic> {
        // A glob that also matches a replacement leaves it to the frame that it replaces.
        if matches!(recipe.origin, Origin::Own) {
            return None;
        }
        let (key, _) = recipe.options.iter().find(|option| !first.recipe.options.contains(option))?;
        let line = self.groups[first.group].span.line();
        let help = format!("the first is on line {line}, so this `{key}` is not used: give this entry a `name`");
        Some(self.declared_twice(first, &first.name).with_level(Level::Warning).with_help(help))
    }
}

/// An animation for each tag, or one for the whole file. Numbered pieces of a still image make none.
fn anims_of(stem: &str, pieces: &Pieces<'_>, names: &[String]) -> Vec<Anim<String>> {
    let (frames, Metadata { durations, plays_once, tags, .. }) =
        (pieces.footage.frames.len(), &pieces.footage.metadata);
    if pieces.count() > frames || frames == 1 && tags.is_empty() {
        return Vec::new();
    }
    let mut by_frame = vec![None; frames];
    (0..pieces.count())
        .filter_map(|index| Some((pieces.get(index)?.frame, index)))
        .for_each(|(frame, index)| by_frame[frame] = Some(&names[index]));
    let anim = |name: String, tag: &Tag| {
        let steps = tag
            .steps
            .iter()
            .filter_map(|&frame| Some((by_frame.get(frame).copied()??.clone(), *durations.get(frame)?)));
        let (frames, durations): (Vec<String>, Vec<u32>) = steps.unzip();
        (!frames.is_empty()).then(|| Anim::timed(name, frames, durations, tag.looping))
    };
    if tags.is_empty() {
        let all = Tag { name: String::new(), steps: (0..frames).collect(), looping: !plays_once };
        return anim(stem.to_owned(), &all).into_iter().collect();
    }
    tag_names(stem, tags).into_iter().zip(tags).filter_map(|(name, tag)| anim(name, tag)).collect()
}

/// `<stem>_<tag>` for each tag. A repeat is numbered from 2, passing over any name that another tag has.
fn tag_names(stem: &str, tags: &[Tag]) -> Vec<String> {
    let mut names: Vec<String> = tags.iter().map(|tag| name::nfc(format!("{stem}_{}", tag.name))).collect();
    let written: FxHashSet<String> = names.iter().cloned().collect();
    let mut last_numbers: FxHashMap<String, usize> = FxHashMap::default();
    for name in &mut names {
        let number = last_numbers.entry(name.clone()).or_default();
        *number += 1;
        if *number > 1 {
            while written.contains(&format!("{name}_{number}")) {
                *number += 1;
            }
            *name = format!("{name}_{number}");
        }
    }
    names
}
