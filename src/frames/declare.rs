//! The first stage: turns the spec's entries into a table of named frames.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Anim;
use super::table::{FrameSource, FrameTable};
use super::whole_files::{self, WholeFile, WholeFiles};
use crate::codec::decoded::{Metadata, Tag};
use crate::diagnostic::{Diagnostic, Level, Report, Span, Stopped};
use crate::ids::{FileId, FrameId};
use crate::limits;
use crate::source::{Finder, Loader, Pieces};
use crate::spec::{DefaultSize, Entry, FrameOptions, NamedFrame, NineSlice, Origin, PieceIndex, Spec, too_many_frames};
use crate::syntax::{NameBudget, name};

pub(super) struct Declared {
    pub table: FrameTable,
    pub default_size: DefaultSize,
    /// The animations that files hold, each with the place of its entry.
    pub file_anims: Vec<(Anim<String>, Span)>,
    /// What is left for references to spend.
    pub budget: NameBudget,
}

pub(super) fn declare(
    spec: &Spec,
    finder: &mut Finder<'_>,
    loader: &mut Loader<'_>,
    report: &mut Report,
) -> Result<Declared, Stopped> {
    let WholeFiles { by_entry: whole_files, unreadable } = whole_files::load(spec, finder, loader, report)?;
    let images = whole_files.iter().flatten().filter_map(|whole| loader.get(whole.file, &whole.options.layer_choice));
    let default_size = spec.settings.default_size(images.map(|image| image.size()));
    for whole in whole_files.iter().flatten() {
        let pieces = whole.pieces(loader, default_size).and_then(Result::ok);
        finder.note_taken_whole(whole.file, pieces.map_or(0, |pieces| pieces.count()));
    }

    let named = spec.entries.iter().flat_map(Entry::named).map(|frame| name::folded(&frame.name)).collect();
    let mut declared =
        Declared { table: FrameTable::default(), default_size, file_anims: Vec::new(), budget: spec.budget.clone() };
    declared.table.unreadable = unreadable;
    for (entry, files) in spec.entries.iter().zip(&whole_files) {
        declared.table.start_group(&entry.label, &entry.span, entry.is_glob());
        declared.add_named(entry.named(), finder, report)?;
        for whole in files {
            declared.add_whole_file(whole, &named, finder, loader, report)?;
        }
    }
    Ok(declared)
}

impl Declared {
    fn add_named(
        &mut self,
        frames: &[NamedFrame],
        finder: &mut Finder<'_>,
        report: &mut Report,
    ) -> Result<(), Stopped> {
        let mut sources = Vec::with_capacity(frames.len());
        let mut read = FxHashSet::default();
        for alike in frames.chunk_by(NamedFrame::shares_options) {
            let origin = &alike[0].options.origin;
            let files: Vec<Option<FileId>> =
                origin.files().into_iter().map(|path| finder.at_path(path, report)).collect();
            read.extend(files.iter().flatten().copied());
            let files: Option<Arc<[FileId]>> = files.into_iter().collect();
            sources.extend(alike.iter().map(|frame| match (origin, files.clone()) {
                (Origin::Own, _) => FrameSource::Placeholder,
                (Origin::Copy(_), _) => FrameSource::UnresolvedCopy(frame.piece),
                (_, Some(files)) => FrameSource::Pieces { files, piece: frame.piece },
                (_, None) => FrameSource::Broken,
            }));
        }
        let is_read = |file| read.contains(&file);
        for (frame, mut source) in frames.iter().zip(sources) {
            let (name, mut replacement) = (&frame.name, None);
            let guided_name = (frame.options.nine_slice == Some(NineSlice::Guides)).then(|| format!("{name}.9"));
            let mut has_guides = frame.has_guides;
            if matches!(source, FrameSource::Placeholder) {
                let mut names = guided_name.iter().chain([name]);
                let file = names.find_map(|name| finder.named_for(name, is_read, report));
                source = file.map_or(source, FrameSource::OwnFile);
                has_guides = file.is_some_and(|file| finder.index.files[file].has_guides_for(name));
            } else {
                replacement = finder.replacement_for_guided(name, guided_name.is_some(), is_read, report);
                if let (FrameSource::Pieces { files, .. }, Some(_), None) =
                    (&source, &guided_name, &frame.options.slice)
                {
                    has_guides |= finder.index.files[files[0]].has_guides_for(name);
                }
            }
            let id = self.table.declare(name, &frame.options, source, replacement, report)?;
            self.table.frames[id].has_guides = has_guides;
        }
        Ok(())
    }

    /// A frame whose folded name is among `named` is left to the entry that names it.
    fn add_whole_file(
        &mut self,
        whole: &WholeFile,
        named: &FxHashSet<String>,
        finder: &mut Finder<'_>,
        loader: &Loader<'_>,
        report: &mut Report,
    ) -> Result<(), Stopped> {
        let (WholeFile { file, options, .. }, stem) = (whole, &*whole.name);
        let pieces = whole.pieces(loader, self.default_size).and_then(|pieces| report.take(pieces));
        let Some(pieces) = pieces else {
            self.table.unreadable.push(stem.to_owned());
            return Ok(());
        };
        let (count, span) = (pieces.count(), self.table.span().clone());
        if count > limits::FRAMES {
            return Err(report.stop(too_many_frames(&span)));
        }
        let is_single = count == 1 && pieces.image.metadata.tags.is_empty();
        let names: Vec<String> =
            (0..count).map(|index| if is_single { stem.to_owned() } else { format!("{stem}_{index}") }).collect();

        let files: Arc<[FileId]> = Arc::new([*file]);
        for (index, name) in names.iter().enumerate() {
            if !named.is_empty() && named.contains(&name::folded(name)) {
                continue;
            }
            // A file that replaces a frame of an earlier file is matched by `*` as well, and declares nothing more.
            if let Some(first) = self.table.named_like(name).filter(|&first| self.table.frames[first].has_named_file())
            {
                report.extend(self.unused_option(first, options).filter(|_| is_single));
                continue;
            }
            let replacement = finder.replacement_for_guided(name, whole.has_guides, |other| other == *file, report);
            let source = if is_single && options.slice.is_none() && options.split.is_none() {
                FrameSource::OwnFile(*file)
            } else {
                FrameSource::Pieces { files: Arc::clone(&files), piece: PieceIndex { series: 0, index, count } }
            };
            let id = self.table.declare(name, options, source, replacement, report)?;
            self.table.frames[id].has_guides = whole.has_guides;
        }
        for anim in anims_of(stem, &pieces, &names) {
            report.require(self.budget.spend(anim.frames.len(), &span))?;
            self.file_anims.push((anim, span.clone()));
        }
        Ok(())
    }

    /// A nameless `from` that repeats a frame declares nothing. That is worth a warning if it has an option of its own.
    fn unused_option(&self, first: FrameId, options: &FrameOptions) -> Option<Diagnostic> {
        // A glob that also matches a replacement leaves it to the frame that it replaces.
        if matches!(options.origin, Origin::Own) {
            return None;
        }
        let frame = &self.table.frames[first];
        let (key, _) = options.fingerprints.iter().find(|option| !frame.options.fingerprints.contains(option))?;
        let line = self.table.group_of(first).span.line();
        let help = format!("the first is on line {line}, so this `{key}` is not used: give this entry a `name`");
        Some(self.table.declared_twice(first, &frame.name).with_level(Level::Warning).with_help(help))
    }
}

/// An animation for each tag, or one for the whole file. Numbered pieces of a still image make none.
fn anims_of(stem: &str, pieces: &Pieces<'_>, names: &[String]) -> Vec<Anim<String>> {
    let (frames, Metadata { durations, plays_once, tags, .. }) = (pieces.image.frames.len(), &pieces.image.metadata);
    if pieces.cuts_frames_apart() || frames == 1 && tags.is_empty() {
        return Vec::new();
    }
    // A named slice may be absent from some frames.
    let mut name_of_frame = vec![None; frames];
    for (piece, name) in pieces.iter().zip(names) {
        name_of_frame[piece.frame] = Some(name);
    }
    let anim = |name: String, tag: &Tag| {
        let step = |&frame: &usize| Some((name_of_frame.get(frame).copied()??.clone(), *durations.get(frame)?));
        let (frames, durations): (Vec<String>, Vec<u32>) = tag.steps.iter().filter_map(step).unzip();
        (!frames.is_empty()).then(|| Anim::timed(name, frames, durations, tag.looping))
    };
    if tags.is_empty() {
        let all = Tag { name: String::new(), steps: (0..frames).collect(), looping: !plays_once };
        return Vec::from_iter(anim(stem.to_owned(), &all));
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
