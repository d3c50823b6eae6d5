//! Turns the spec's entries into a list of named frames.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::finding::{Selector, stem_of};
use super::table::{Draft, Making};
use super::{Group, Studio};
use crate::diagnostic::{Code, Diagnostic, Span, Stopped, words};
use crate::limits;
use crate::source::loader::Need;
use crate::spec::{Entry, FrameOptions, NamedFrame, Origin, Selection, Tiles, too_many_frames};
use crate::syntax::name;

/// Files by index, each with the recipe that cuts it into frames that are named after it.
type Wholes = Vec<(usize, Arc<FrameOptions>)>;

impl Studio<'_> {
    pub(super) fn declare_entries(&mut self) -> Result<(), Stopped> {
        let entries = &self.spec.entries;
        let named: FxHashSet<String> =
            entries.iter().flat_map(Entry::named).map(|frame| name::folded(&frame.name)).collect();
        // Only the files can tell how many frames they hold, so they are read first.
        let mut wholes: Vec<Wholes> = entries.iter().map(|entry| self.files_given_whole(entry)).collect();
        let mut selector = Selector::new(entries, &self.sources);
        for entry in entries {
            self.keep_files_for_names(entry.named(), &mut selector);
        }
        for (file, _) in wholes.iter().flatten() {
            selector.take(self.sources.files[*file].stem(), &self.sources);
        }
        for (entry, files) in entries.iter().zip(&mut wholes) {
            if let Selection::Files { globs, exclude, recipe } = &entry.selection {
                files.extend(
                    self.select_files(globs.as_ref(), exclude, &mut selector)
                        .into_iter()
                        .map(|file| (file, Arc::clone(recipe))),
                );
            }
        }
        let needs = entries.iter().zip(&wholes).flat_map(|(entry, files)| {
            let by_glob = matches!(entry.selection, Selection::Files { .. });
            files.iter().map(move |(file, recipe)| (*file, &recipe.layer_choice, by_glob))
        });
        let needs = needs.map(|(file, layers, by_glob)| Need {
            file,
            layers,
            by_glob,
            frame: Some(self.sources.files[file].stem()),
        });
        self.library.load(needs.collect(), &self.sources, self.report)?;
        self.settle_cell(wholes.iter().flatten());
        for (file, recipe) in wholes.iter().flatten() {
            self.note_whole(*file, recipe);
        }

        for (entry, files) in entries.iter().zip(&wholes) {
            self.open_group(&entry.label, &entry.span);
            self.declare_named(entry.named())?;
            files.iter().try_for_each(|(file, recipe)| self.declare_whole(*file, recipe, &named))?;
        }
        Ok(())
    }

    /// Keeps from the globs each file that is named for one of an entry's frames, unless that frame cannot use it.
    fn keep_files_for_names(&mut self, frames: &[NamedFrame], selector: &mut Selector) {
        let mut read = FxHashSet::default();
        for alike in frames.chunk_by(|a, b| Arc::ptr_eq(&a.recipe, &b.recipe)) {
            read.extend(alike[0].recipe.origin.files().into_iter().map(|file| name::folded(stem_of(&file.path))));
        }
        for frame in frames {
            let Some(&file) = self.sources.named_like(&frame.name).first() else { continue };
            let is_own = matches!(frame.recipe.origin, Origin::Own) || read.contains(&name::folded(&frame.name));
            if is_own || !self.holds_several_frames(file) {
                selector.take(&frame.name, &self.sources);
            }
        }
    }

    fn files_given_whole(&mut self, entry: &Entry) -> Wholes {
        let Selection::Whole(recipes) = &entry.selection else { return Wholes::new() };
        recipes
            .iter()
            .filter_map(|recipe| Some((self.locate(recipe.origin.files().first()?)?, Arc::clone(recipe))))
            .collect()
    }

    fn declare_named(&mut self, frames: &[NamedFrame]) -> Result<(), Stopped> {
        let mut makings: Vec<Making> = Vec::with_capacity(frames.len());
        let mut read = FxHashSet::default();
        for alike in frames.chunk_by(|a, b| Arc::ptr_eq(&a.recipe, &b.recipe)) {
            let origin = &alike[0].recipe.origin;
            let files: Vec<Option<usize>> = origin.files().into_iter().map(|file| self.locate(file)).collect();
            read.extend(files.iter().flatten().copied());
            let files: Option<Arc<[usize]>> = files.into_iter().collect();
            makings.extend(alike.iter().map(|frame| match (origin, files.clone()) {
                (Origin::Own, _) => Making::Placeholder,
                (Origin::Copy(_), _) => Making::CopyToResolve(frame.piece),
                (_, Some(files)) => Making::Pieces { files, piece: frame.piece },
                (_, None) => Making::Broken,
            }));
        }
        for (frame, making) in frames.iter().zip(makings) {
            let own = match making {
                Making::Placeholder => self.file_named(&frame.name, |file| read.contains(&file)),
                _ => self.replacement_for(&frame.name, |file| read.contains(&file)),
            };
            match (making, own) {
                (Making::Placeholder, Some(file)) => {
                    self.declare(&frame.name, &frame.recipe, Making::Own(file), None)?
                }
                (making, own) => self.declare(&frame.name, &frame.recipe, making, own)?,
            };
        }
        Ok(())
    }

    /// Declares those frames of each autotile map that no entry has, and gives the rest its template.
    pub(super) fn declare_tiles(&mut self) -> Result<(), Stopped> {
        for map in &self.spec.autotiles {
            let Tiles::Masked { kind, label, frames, template } = &map.tiles else { continue };
            self.open_group(label, &map.span);
            let template = template.as_ref().map(|template| (self.locate(&template.file), template.layout));
            for (frame, mask) in frames.iter().zip(kind.tiles()) {
                if self.roster.named_like(&frame.name).is_none() {
                    let file = match template {
                        Some(_) => self.replacement_for(&frame.name, |_| false),
                        None => self.file_named(&frame.name, |_| false),
                    };
                    self.declare(&frame.name, &frame.recipe, file.map_or(Making::Placeholder, Making::Own), None)?;
                }
                let draft = self.roster.named_like(&frame.name).map(|index| &mut self.roster.drafts[index]);
                if let (Some((file, layout)), Some(draft @ Draft { making: Making::Placeholder, .. })) =
                    (template, draft)
                {
                    draft.making = file.map_or(Making::Broken, |file| Making::Tile { file, layout, kind: *kind, mask });
                }
            }
        }
        Ok(())
    }

    pub(super) fn require_a_frame(&mut self, errors_before: usize) -> Result<(), Stopped> {
        if !self.roster.drafts.is_empty() {
            return Ok(());
        }
        self.report.stop_if_errors_since(errors_before)?;
        let settings = &self.spec.settings;
        let message = match settings.given("frames") {
            Some(_) => "the spec declares no frames".to_owned(),
            None => format!("there are no images in {}", words::path(&settings.source)),
        };
        let help = "add PNG files, or name frames in the spec's `frames` to get placeholders for them";
        let help = self.sources.apng_help(|_| true).unwrap_or_else(|| help.to_owned());
        Err(self.report.stop(
            Diagnostic::error(Code::NoFrames, message).at(&settings.place_of(&["frames", "source"])).with_help(help),
        ))
    }

    pub(super) fn open_group(&mut self, label: &str, span: &Span) {
        self.groups.push(Group { label: label.to_owned(), span: span.clone() });
    }

    /// Adds a frame to the newest group. If the name is taken, reports that and gives the frame that has it.
    pub(super) fn declare(
        &mut self,
        name: &str,
        recipe: &Arc<FrameOptions>,
        making: Making,
        replacement: Option<usize>,
    ) -> Result<usize, Stopped> {
        let group = self.groups.len() - 1;
        if self.roster.drafts.len() == limits::FRAMES {
            return Err(self.report.stop(too_many_frames(&self.groups[group].span)));
        }
        if let Some(first) = self.roster.named_like(name) {
            self.report.push(self.declared_twice(&self.roster.drafts[first], name));
            return Ok(first);
        }
        let recipe = Arc::clone(recipe);
        Ok(self.roster.push(Draft { name: name.to_owned(), recipe, group, making, replacement, mirror: None }))
    }

    pub(super) fn declared_twice(&self, first: &Draft, name: &str) -> Diagnostic {
        let message = if first.name == name {
            format!("the frame {} is declared twice", words::quoted(name))
        } else {
            format!("the frames {} and {} differ only in case", words::quoted(&first.name), words::quoted(name))
        };
        let help = format!("the first is on line {}; remove or rename one", self.groups[first.group].span.line());
        Diagnostic::error(Code::Duplicate, message)
            .at(&self.groups[self.groups.len() - 1].span)
            .for_frame(name)
            .with_help(help)
    }
}
