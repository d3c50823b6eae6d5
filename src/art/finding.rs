//! Finds the files that entries ask for: by glob, by path, or by a frame's name.

use rustc_hash::FxHashSet;

use super::Studio;
use crate::diagnostic::{Diagnostic, suggest, words};
use crate::pixels::file::{EXTENSIONS, rank_of};
use crate::spec::{FileRef, Tiles};
use crate::syntax::{Globs, name};

impl Studio<'_> {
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
        let stem = wanted.path.rsplit_once('.').filter(|_| rank.is_some()).map_or(&*wanted.path, |parts| parts.0);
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
        Diagnostic::error("missing-file", message).at(&wanted.span).with_help(help)
    }

    /// The files that an entry takes, in natural order. One whose frame is `taken` is left to the entry that has it.
    pub(super) fn select_files(
        &mut self,
        globs: Option<&Globs>,
        exclude: &Globs,
        taken: &mut FxHashSet<String>,
    ) -> Vec<usize> {
        let mut is_hit = vec![false; globs.map_or(0, |globs| globs.written.len())];
        let mut fits = vec![false; self.sources.files.len()];
        for (file, fits) in self.sources.files.iter().zip(&mut fits).filter(|(file, _)| !file.is_output) {
            let hits = globs.map(|globs| globs.matching(&file.relative));
            hits.iter().flatten().for_each(|&glob| is_hit[glob] = true);
            *fits = hits.is_none_or(|hits| !hits.is_empty()) && !exclude.covers(&file.relative);
        }
        let written = globs.iter().flat_map(|globs| &globs.written).enumerate();
        for (index, (glob, span)) in written.filter(|(index, _)| !is_hit[*index]) {
            let rename =
                self.sources.apng_help(|apng| globs.is_some_and(|globs| globs.matching(apng).contains(&index)));
            let error = self.matches_nothing(glob).maybe_help(rename);
            self.report.push(error.at(span));
        }
        // With no `frames`, every image is a frame, except one that is plainly something else.
        for map in self.spec.maps.iter().filter(|_| globs.is_none()) {
            if let Tiles::Masked { template: Some(template), .. } = &map.tiles {
                taken.extend(self.locate(&template.file).map(|file| name::folded(self.sources.files[file].stem())));
            }
        }

        let mut files = Vec::new();
        for index in (0..fits.len()).filter(|&index| fits[index]) {
            let stem = self.sources.files[index].stem().to_owned();
            if !taken.insert(name::folded(&stem)) {
                continue;
            }
            let rivals = self.sources.named_like(&stem).iter().filter(|&&other| fits[other]);
            if let Some(other) = rivals.map(|&other| &self.sources.files[other]).find(|other| other.stem() != stem) {
                let path = &self.sources.files[index].path;
                let message =
                    format!("the names of {} and {} differ only in case", words::path(path), words::path(&other.path));
                let help = "Windows and macOS take them for one file: rename one";
                self.report.push(Diagnostic::error("duplicate", message).in_file(path).with_help(help));
            }
            files.extend(self.report.take(self.sources.find(&stem, |other, _| fits[other])).flatten());
        }
        files.iter().for_each(|&file| self.sources.files[file].is_found_by_stem = true);
        files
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
        Diagnostic::error("missing-file", message).with_help(likely.unwrap_or_else(|| rule.to_owned()))
    }
}
