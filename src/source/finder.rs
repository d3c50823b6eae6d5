//! Finds the files that entries ask for: by glob, by path, or by a frame's name.

use std::collections::BTreeSet;

use super::Studio;
use crate::codec::file::{EXTENSIONS, rank_of};
use crate::diagnostic::{Code, Diagnostic, suggest, words};
use crate::limits;
use crate::source::{SourceFile, SourceIndex};
use crate::spec::{Entry, FileRef, LayerChoice, Selection, Tiles};
use crate::syntax::path_index::PathIndex;
use crate::syntax::{Globs, name, text};

/// Up to this many `files` entries, trying every file for each is faster than making an index.
const FEW_ENTRIES: usize = 8;

/// What the `files` entries share as they select their files in turn.
pub(super) struct Selector {
    index: Option<PathIndex>,
    /// For each file, whether an entry already has the frame of its name.
    is_taken: Vec<bool>,
    /// In natural order, at least the files that are not taken.
    free: Vec<usize>,
}

impl Selector {
    pub fn new(entries: &[Entry], sources: &SourceIndex) -> Self {
        let count = entries.iter().filter(|entry| matches!(entry.selection, Selection::Files { .. })).count();
        let paths = sources.files.iter().map(|file| file.relative.as_str());
        let index = (count > FEW_ENTRIES).then(|| PathIndex::new(paths));
        Self { index, is_taken: vec![false; sources.files.len()], free: (0..sources.files.len()).collect() }
    }

    /// Keeps the files called `stem` from the entries that are still to select.
    pub fn take(&mut self, stem: &str, sources: &SourceIndex) {
        for &file in sources.named_like(stem) {
            self.is_taken[file] = true;
        }
    }

    /// In natural order, at least the files that match; `None` if any file may.
    fn candidates(&self, globs: &Globs) -> Option<Vec<usize>> {
        self.index.as_ref()?.candidates(globs.written.iter().map(|(glob, _)| glob.as_str()))
    }

    fn free_files(&mut self) -> Vec<usize> {
        self.free.retain(|&file| !self.is_taken[file]);
        self.free.clone()
    }
}

/// A path without its extension, if that is an image's.
pub(super) fn stem_of(path: &str) -> &str {
    path.rsplit_once('.').filter(|_| rank_of(path.as_ref()).is_some()).map_or(path, |parts| parts.0)
}

impl Studio<'_> {
    /// The file that takes the place of a derived frame. One with several frames never does: it is art of its own.
    pub(super) fn replacement_for(&mut self, frame: &str, is_read: impl Fn(usize) -> bool) -> Option<usize> {
        let mut unfit = self.sources.named_like(frame).to_vec();
        unfit.retain(|&file| is_read(file) || self.holds_several_frames(file));
        self.file_named(frame, |file| unfit.contains(&file))
    }

    /// False for a file that cannot be read, whose fault is reported when it is loaded.
    pub(super) fn holds_several_frames(&mut self, file: usize) -> bool {
        *self.holds_several.entry(file).or_insert_with(|| {
            if let Some(footage) = self.library.get(file, LayerChoice::visible()) {
                return footage.frames.len() > 1;
            }
            let source = &self.sources.files[file];
            let Ok(bytes) = text::read_bytes(&source.path, limits::IMAGE_BYTES) else { return false };
            source.kind().measure(&bytes).is_ok_and(|(_, frames)| frames > 1)
        })
    }

    /// The file that is named for a frame. One that its own entry reads does not count, nor does one that such a file hides.
    pub(super) fn file_named(&mut self, frame: &str, is_read: impl Fn(usize) -> bool) -> Option<usize> {
        let read = self.sources.named_like(frame).iter().filter(|&&file| is_read(file));
        let first_read = read.map(|&file| self.sources.files[file].rank).min().unwrap_or(usize::MAX);
        let found = self.sources.find(frame, |_, file| file.rank < first_read);
        let file = self.report.take(found.map_err(|error| error.for_frame(frame)))??;
        self.sources.files[file].is_found_by_stem = true;
        Some(file)
    }

    /// The file at a path under `source`.
    pub(super) fn locate(&mut self, wanted: &FileRef) -> Option<usize> {
        let rank = rank_of(wanted.path.as_ref());
        let stem = stem_of(&wanted.path);
        let found = self.report.take(self.sources.find(stem, |_, file| rank.is_none_or(|rank| rank == file.rank)))?;
        if found.is_none() && self.missing.insert((wanted.path.clone(), wanted.span.clone())) {
            let error = self.missing(wanted, stem);
            self.report.push(error);
        }
        found
    }

    /// How many of the files a guess may look at: all or none.
    fn files_to_guess_from(&mut self) -> usize {
        if self.guesses.covers(self.sources.files.len()) { self.sources.files.len() } else { 0 }
    }

    fn missing(&mut self, wanted: &FileRef, stem: &str) -> Diagnostic {
        let count = self.files_to_guess_from();
        let source = &self.spec.settings.source;
        let last_part = |path: &str| name::folded(path.rsplit('/').next().unwrap_or_default());
        let files = || self.sources.files[..count].iter();
        let elsewhere =
            files().find(|file| last_part(file.stem()) == last_part(stem)).map(|file| file.relative.as_str());
        let is_meant = |apng: &str| {
            apng.eq_ignore_ascii_case(stem) || apng.rsplit_once('.').is_some_and(|own| own.0.eq_ignore_ascii_case(stem))
        };
        let help = if self.spec.ignore.covers(&wanted.path) {
            "the spec's `ignore` covers it".to_owned()
        } else if let Some(help) = self.sources.apng_help(is_meant) {
            help
        } else if let Some(likely) =
            elsewhere.or_else(|| suggest::closest(&wanted.path, files().map(|file| file.relative.as_str())))
        {
            format!("did you mean {}?", words::quoted(likely))
        } else {
            let [others @ .., last] = EXTENSIONS.map(|known| format!(".{}", known.0));
            format!("name a {} or {last} file, by its path under `source`", others.join(", "))
        };
        let message = format!("there is no image {} in {}", words::quoted(&wanted.path), words::path(source));
        Diagnostic::error(Code::MissingFile, message).at(&wanted.span).with_help(help)
    }

    /// The files that an entry takes, in natural order. One whose frame is taken is left to the entry that has it.
    pub(super) fn select_files(
        &mut self,
        globs: Option<&Globs>,
        exclude: &Globs,
        selector: &mut Selector,
    ) -> Vec<usize> {
        let candidates = globs.and_then(|globs| selector.candidates(globs));
        match (globs, &candidates) {
            (Some(globs), Some(some)) => self.require_matches(globs, some.iter().copied()),
            (Some(globs), None) => self.require_matches(globs, 0..self.sources.files.len()),
            (None, _) => self.take_templates(selector),
        }
        let fits = |file: &SourceFile| {
            !file.is_output
                && globs.is_none_or(|globs| !globs.matching(&file.relative).is_empty())
                && !exclude.covers(&file.relative)
        };

        let mut files = Vec::new();
        for index in candidates.unwrap_or_else(|| selector.free_files()) {
            if selector.is_taken[index] || !fits(&self.sources.files[index]) {
                continue;
            }
            let stem = self.sources.files[index].stem().to_owned();
            selector.take(&stem, &self.sources);
            let mut rivals = self.sources.named_like(&stem).to_vec();
            rivals.retain(|&other| other == index || fits(&self.sources.files[other]));
            if let Some(other) =
                rivals.iter().map(|&other| &self.sources.files[other]).find(|other| other.stem() != stem)
            {
                let path = &self.sources.files[index].path;
                let message =
                    format!("the names of {} and {} differ only in case", words::path(path), words::path(&other.path));
                let help = "Windows and macOS take them for one file: rename one";
                self.report.push(Diagnostic::error(Code::Duplicate, message).in_file(path).with_help(help));
            }
            files.extend(self.report.take(self.sources.find(&stem, |other, _| rivals.contains(&other))).flatten());
        }
        files.iter().for_each(|&file| self.sources.files[file].is_found_by_stem = true);
        files
    }

    /// Reports each glob that matches none of `candidates`.
    fn require_matches(&mut self, globs: &Globs, candidates: impl Iterator<Item = usize>) {
        let mut unmatched: BTreeSet<usize> = (0..globs.written.len()).collect();
        for file in candidates.map(|file| &self.sources.files[file]).filter(|file| !file.is_output) {
            for glob in globs.matching(&file.relative) {
                unmatched.remove(&glob);
            }
            if unmatched.is_empty() {
                return;
            }
        }
        for index in unmatched {
            let (glob, span) = &globs.written[index];
            let rename = self.sources.apng_help(|apng| globs.matching(apng).contains(&index));
            let error = self.matches_nothing(glob).maybe_help(rename);
            self.report.push(error.at(span));
        }
    }

    /// With no `frames`, every image is a frame, except one that is plainly something else.
    fn take_templates(&mut self, selector: &mut Selector) {
        for map in &self.spec.autotiles {
            if let Tiles::Masked { template: Some(template), .. } = &map.tiles
                && let Some(file) = self.locate(&template.file)
            {
                selector.take(self.sources.files[file].stem(), &self.sources);
            }
        }
    }

    fn matches_nothing(&mut self, glob: &str) -> Diagnostic {
        let count = self.files_to_guess_from();
        let files = || self.sources.files[..count].iter().map(|file| file.relative.as_str());
        let head = glob.split(['*', '?', '[']).next().unwrap_or_default();
        let in_other_case = files()
            .filter_map(|file| file.get(..head.len()))
            .find(|start| *start != head && name::folded(start) == name::folded(head));
        let likely = match glob.rsplit_once('/') {
            _ if in_other_case.is_some() => in_other_case.map(|start| {
                format!("a glob minds case: did you mean {}?", words::quoted(&glob.replacen(head, start, 1)))
            }),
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
        Diagnostic::error(Code::MissingFile, message).with_help(likely.unwrap_or_else(|| rule.to_owned()))
    }
}
