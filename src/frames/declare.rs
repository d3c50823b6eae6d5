//! The first stage: turns the spec's entries into a table of named frames.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::context::FramesContext;
use super::file_anims::{self, FileAnim};
use super::table::{FrameSource, FrameTable};
use super::whole_files::{self, WholeFile};
use crate::diagnostic::{Diagnostic, Level, Stopped};
use crate::ids::{FileId, FrameId};
use crate::limits;
use crate::source::{Loader, Pieces};
use crate::spec::{
    ArtOrigin, DefaultSize, Entry, FrameOptions, NamedFrame, NineSliceSource, PieceIndex, too_many_frames,
};
use crate::syntax::name;

pub(super) struct Declared {
    pub default_size: DefaultSize,
    pub file_anims: Vec<FileAnim>,
}

pub(super) fn declare(loader: &mut Loader<'_>, cx: &mut FramesContext<'_>) -> Result<Declared, Stopped> {
    let spec = cx.spec;
    let mut whole_files = whole_files::load(loader, cx)?;
    let images = whole_files.iter().flatten().filter_map(|whole| loader.get(whole.file, &whole.options.layer_choice));
    let default_size = spec.settings.default_size(images.map(|image| image.size()));
    whole_files::drop_replacements(&mut whole_files, default_size, loader, cx);
    for whole in whole_files.iter().flatten() {
        let pieces = whole.pieces(loader, default_size).and_then(Result::ok);
        cx.finder.note_taken_whole(whole.file, pieces.map_or(0, |pieces| pieces.count()));
    }

    let named = spec.entries.iter().flat_map(Entry::named).map(|frame| name::folded(&frame.name)).collect();
    let mut file_anims = Vec::new();
    for (entry, files) in spec.entries.iter().zip(&whole_files) {
        cx.table.start_group(&entry.label, &entry.span, entry.is_glob());
        add_named(entry.named(), cx)?;
        for whole in files {
            let Some(pieces) = whole.pieces(loader, default_size).and_then(|pieces| cx.report.take(pieces)) else {
                cx.table.unreadable.push(whole.name.clone());
                continue;
            };
            let names = add_whole_file(whole, &pieces, &named, cx)?;
            for found in file_anims::of(whole, &pieces, &names, &entry.span) {
                cx.spend(found.anim.frames.len(), &entry.span)?;
                file_anims.push(found);
            }
        }
    }
    Ok(Declared { default_size, file_anims })
}

fn add_named(frames: &[NamedFrame], cx: &mut FramesContext<'_>) -> Result<(), Stopped> {
    let FramesContext { table, finder, report, .. } = cx;
    let mut sources = Vec::with_capacity(frames.len());
    let mut read = FxHashSet::default();
    for alike in frames.chunk_by(NamedFrame::shares_options) {
        let origin = &alike[0].options.origin;
        let files: Vec<Option<FileId>> = origin.files().into_iter().map(|path| finder.at_path(path, report)).collect();
        read.extend(files.iter().flatten().copied());
        let files: Option<Arc<[FileId]>> = files.into_iter().collect();
        sources.extend(alike.iter().map(|frame| match (origin, files.clone()) {
            (ArtOrigin::Own, _) => FrameSource::Placeholder,
            (ArtOrigin::Copy(_), _) => FrameSource::UnresolvedCopy(frame.piece),
            (_, Some(files)) => FrameSource::Pieces { files, piece: frame.piece },
            (_, None) => FrameSource::Broken,
        }));
    }
    let is_read = |file| read.contains(&file);
    for (frame, mut source) in frames.iter().zip(sources) {
        let name = &frame.name;
        let mut replacement = None;
        let guided_name = (frame.options.nine_slice == Some(NineSliceSource::Guides)).then(|| format!("{name}.9"));
        let mut has_guides = frame.has_guides;
        if matches!(source, FrameSource::Placeholder) {
            let mut names = guided_name.iter().chain([name]);
            let file = names.clone().find_map(|name| finder.named_for(name, is_read, report));
            let file = file.or_else(|| names.find_map(|name| finder.spare_for(name, report)));
            source = file.map_or(source, FrameSource::OwnFile);
            has_guides = file.is_some_and(|file| finder.index.files[file].has_guides_for(name));
        } else {
            replacement = finder.replacement_for_guided(name, guided_name.is_some(), is_read, report);
            if let (FrameSource::Pieces { files, .. }, Some(_), None) = (&source, &guided_name, &frame.options.slice) {
                has_guides |= finder.index.files[files[0]].has_guides_for(name);
            }
        }
        let id = table.declare(name, &frame.options, source, replacement, report)?;
        table.frames[id].has_guides = has_guides;
    }
    Ok(())
}

/// Returns the name of each piece. A frame whose folded name is among `named` is left to the entry that names it.
fn add_whole_file(
    whole: &WholeFile,
    pieces: &Pieces<'_>,
    named: &FxHashSet<String>,
    cx: &mut FramesContext<'_>,
) -> Result<Vec<String>, Stopped> {
    let FramesContext { table, finder, report, .. } = cx;
    let WholeFile { file, name: stem, options, .. } = whole;
    let count = pieces.count();
    if count > limits::FRAMES {
        return Err(report.stop(too_many_frames(table.span())));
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
        if let Some(first) = table.named_like(name).filter(|&first| table.frames[first].has_named_file()) {
            report.extend(unused_option(table, first, options).filter(|_| is_single));
            continue;
        }
        let replacement = finder.replacement_for_guided(name, whole.has_guides, |other| other == *file, report);
        let source = if is_single && options.slice.is_none() && options.split.is_none() {
            FrameSource::OwnFile(*file)
        } else {
            FrameSource::Pieces { files: Arc::clone(&files), piece: PieceIndex { series: 0, index, count } }
        };
        let id = table.declare(name, options, source, replacement, report)?;
        table.frames[id].has_guides = whole.has_guides;
    }
    Ok(names)
}

/// A nameless `from` that repeats a frame declares nothing. That is worth a warning if it has an option of its own.
fn unused_option(table: &FrameTable, first: FrameId, options: &FrameOptions) -> Option<Diagnostic> {
    // A glob that also matches a replacement leaves it to the frame that it replaces.
    if matches!(options.origin, ArtOrigin::Own) {
        return None;
    }
    let frame = &table.frames[first];
    let (key, _) = options.fingerprints.iter().find(|option| !frame.options.fingerprints.contains(option))?;
    let line = table.group_of(first).span.line();
    let help = format!("the first is on line {line}, so this `{key}` is not used: give this entry a `name`");
    Some(table.declared_twice(first, &frame.name).with_level(Level::Warning).with_help(help))
}
