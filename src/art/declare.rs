//! Turns the spec's entries into a list of named frames.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::roster::Draft;
use super::{Group, Studio};
use crate::diagnostic::{Diagnostic, Span, Stopped, suggest, words};
use crate::limits;
use crate::spec::{Named, Recipe, Selection, Tiles, too_many_frames};
use crate::syntax::{Globs, name};

impl Studio<'_> {
    pub(super) fn declare_entries(&mut self) -> Result<(), Stopped> {
        let entries = &self.spec.entries;
        let named = entries.iter().flat_map(|entry| match &entry.selection {
            Selection::Names(names) => names.as_slice(),
            Selection::Files { .. } => &[],
        });
        let mut taken: FxHashSet<String> = named.map(|frame| name::folded(&frame.name)).collect();
        for entry in entries {
            self.open_group(&entry.label, &entry.span);
            match &entry.selection {
                Selection::Names(names) => names.iter().try_for_each(|frame| self.declare_named(frame))?,
                Selection::Files { globs, exclude, recipe } => {
                    let files = self.select_files(globs.as_ref(), exclude, &mut taken);
                    files.into_iter().try_for_each(|file| self.declare_file(file, recipe))?;
                }
            }
        }
        Ok(())
    }

    /// Declares those frames of each autotile map that no entry has.
    pub(super) fn declare_tiles(&mut self) -> Result<(), Stopped> {
        for map in &self.spec.maps {
            let Tiles::Masked { label, frames, .. } = &map.tiles else { continue };
            self.open_group(label, &map.span);
            for frame in frames {
                if self.roster.named_like(&frame.name).is_none() {
                    self.declare_named(frame)?;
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
        Err(self.report.stop(
            Diagnostic::error("no-frames", message).at(&settings.place_of(&["frames", "source"])).with_help(help),
        ))
    }

    pub(super) fn open_group(&mut self, label: &str, span: &Span) {
        self.groups.push(Group { label: label.to_owned(), span: span.clone() });
    }

    fn declare_named(&mut self, frame: &Named) -> Result<(), Stopped> {
        let file = self.sources.find(&frame.name, |_, _| true).map_err(|error| error.for_frame(&frame.name));
        let file = self.report.take(file).flatten();
        self.declare(frame.name.clone(), &frame.recipe, file)
    }

    fn declare_file(&mut self, file: usize, recipe: &Arc<Recipe>) -> Result<(), Stopped> {
        let source = &self.sources.files[file];
        let stem = source.stem().to_owned();
        let checked =
            name::check_frame(&stem).map_err(|error| error.in_file(&source.path).with_help("rename the file"));
        match self.report.take(checked) {
            Some(()) => self.declare(stem, recipe, Some(file)),
            None => Ok(()),
        }
    }

    /// Adds a frame to the newest group.
    fn declare(&mut self, name: String, recipe: &Arc<Recipe>, file: Option<usize>) -> Result<(), Stopped> {
        let group = self.groups.len() - 1;
        if self.roster.drafts.len() == limits::FRAMES {
            return Err(self.report.stop(too_many_frames(&self.groups[group].span)));
        }
        match self.roster.named_like(&name) {
            Some(first) => self.report.push(self.declared_twice(&self.roster.drafts[first], &name)),
            None => drop(self.roster.push(Draft { name, recipe: Arc::clone(recipe), group, file })),
        }
        Ok(())
    }

    fn declared_twice(&self, first: &Draft, name: &str) -> Diagnostic {
        let message = if first.name == name {
            format!("the frame {} is declared twice", words::quoted(name))
        } else {
            format!("the frames {} and {} differ only in case", words::quoted(&first.name), words::quoted(name))
        };
        let help = format!("the first is on line {}; remove or rename one", self.groups[first.group].span.position().0);
        Diagnostic::error("duplicate", message)
            .at(&self.groups[self.groups.len() - 1].span)
            .for_frame(name)
            .with_help(help)
    }

    /// The files that an entry takes, in natural order. One whose frame is `taken` is left to the entry that has it.
    fn select_files(&mut self, globs: Option<&Globs>, exclude: &Globs, taken: &mut FxHashSet<String>) -> Vec<usize> {
        let mut is_hit = vec![false; globs.map_or(0, |globs| globs.written.len())];
        let mut fits = vec![false; self.sources.files.len()];
        for (file, fits) in self.sources.files.iter().zip(&mut fits).filter(|(file, _)| !file.is_output) {
            let hits = globs.map(|globs| globs.matching(&file.relative));
            hits.iter().flatten().for_each(|&glob| is_hit[glob] = true);
            *fits = hits.is_none_or(|hits| !hits.is_empty()) && !exclude.covers(&file.relative);
        }
        for ((glob, span), _) in globs.iter().flat_map(|globs| &globs.written).zip(is_hit).filter(|(_, is_hit)| !is_hit)
        {
            self.report.push(self.matches_nothing(glob).at(span));
        }

        let mut files = Vec::new();
        for index in (0..fits.len()).filter(|&index| fits[index]) {
            let stem = self.sources.files[index].stem().to_owned();
            if !taken.insert(name::folded(&stem)) {
                continue;
            }
            let rivals = self.sources.named_like(&stem).iter().filter(|&&other| fits[other]);
            let unlike = rivals.map(|&other| self.sources.files[other].stem()).find(|other| *other != stem);
            if let Some(other) = unlike {
                let path = &self.sources.files[index].path;
                let message =
                    format!("the names of {} and {} differ only in case", words::path(path), words::quoted(other));
                let help = "Windows and macOS take them for one file: rename one";
                self.report.push(Diagnostic::error("duplicate", message).in_file(path).with_help(help));
            }
            files.extend(self.report.take(self.sources.find(&stem, |other, _| fits[other])).flatten());
        }
        files
    }

    fn matches_nothing(&self, glob: &str) -> Diagnostic {
        let files = || self.sources.files.iter().map(|file| file.relative.as_str());
        let likely = match glob.rsplit_once('/') {
            _ if !glob.contains(['*', '?']) => suggest::did_you_mean(glob, files()),
            Some((folder, rest)) => {
                let folders =
                    files().filter_map(|file| Some(file.rsplit_once('/')?.0)).filter(|other| *other != folder);
                suggest::closest(folder, folders)
                    .map(|meant| format!("did you mean {}?", words::quoted(&format!("{meant}/{rest}"))))
            }
            None => None,
        };
        let message =
            format!("no image in {} matches {}", words::path(&self.spec.settings.source), words::quoted(glob));
        let rule = "a glob is a path under `source`; `*` stays within one folder, and `**/*.png` takes them all";
        Diagnostic::error("missing-file", message).with_help(likely.unwrap_or_else(|| rule.to_owned()))
    }
}
