//! Gives each `files` entry the files that its globs match, and that no other entry has.

use std::collections::BTreeSet;

use super::{Finder, SourceFile, SourceIndex};
use crate::diagnostic::{Code, Diagnostic, Report, suggest, words};
use crate::ids::FileId;
use crate::spec::Entry;
use crate::syntax::{Globs, PathIndex, name};

/// Up to this many `files` entries, trying every file for each is faster than making an index.
const FEW_ENTRIES: usize = 8;

pub struct Selector<'a> {
    sources: &'a SourceIndex,
    paths: Option<&'a PathIndex>,
    /// For each file, whether an entry already has the frame of its name.
    is_taken: Vec<bool>,
    /// In natural order, at least the files that are not taken. `None` until they are needed.
    free: Option<Vec<FileId>>,
}

impl<'a> Selector<'a> {
    pub fn new(entries: &[Entry], sources: &'a SourceIndex) -> Self {
        let count = entries.iter().filter(|entry| entry.is_glob()).count();
        let paths = (count > FEW_ENTRIES || count > 0 && sources.is_shared).then(|| sources.paths());
        Self { sources, paths, is_taken: vec![false; sources.files.len()], free: None }
    }

    /// Keeps the files called `stem` from the entries that are still to select.
    pub fn take(&mut self, stem: &str) {
        for &file in self.sources.named_like(stem) {
            self.is_taken[file] = true;
        }
    }

    /// The files that an entry takes, in natural order. With no `globs`, that is all that are not yet taken.
    ///
    /// `renames` tells which files the entry gives another name. It gets those even if they are taken.
    pub fn select(
        &mut self,
        globs: Option<&Globs>,
        exclude: &Globs,
        renames: Option<&dyn Fn(FileId) -> bool>,
        finder: &mut Finder<'_>,
        report: &mut Report,
    ) -> Vec<FileId> {
        let all = &self.sources.files;
        let candidates = globs.and_then(|globs| self.candidates(globs));
        match (globs, &candidates) {
            (Some(globs), Some(some)) => require_matches(globs, some.iter().copied(), finder, report),
            (Some(globs), None) => require_matches(globs, FileId::all(all), finder, report),
            (None, _) => {}
        }
        let spec = finder.spec;
        let fits = |file: &SourceFile| {
            !file.is_output
                && spec.art_stem_of_companion(file.stem()).is_none()
                && globs.map_or(!file.is_opt_in() && file.dotted_start().is_none(), |globs| {
                    !matching(globs, file).is_empty()
                })
                && !exclude.covers(&file.relative)
        };

        let mut selected = Vec::new();
        let every_file = || if renames.is_some() { FileId::all(all).collect() } else { self.free_files() };
        let mut last_stem = None;
        for id in candidates.unwrap_or_else(every_file) {
            let file = &all[id];
            let is_taken = self.is_taken[id] && (last_stem == Some(file.stem()) || renames.is_none());
            if is_taken || !fits(file) || self.is_taken[id] && renames.is_some_and(|renames| !renames(id)) {
                continue;
            }
            last_stem = Some(file.stem());
            self.take(file.stem());
            let mut rivals = self.sources.named_like(file.stem()).to_vec();
            rivals.retain(|&other| other == id || fits(&all[other]));
            if let Some(other) = rivals.iter().map(|&other| &all[other]).find(|other| other.stem() != file.stem()) {
                let one = words::path(&file.path);
                let other = words::path(&other.path);
                let message = format!("the names of {one} and {other} differ only in case");
                let help = "Windows and macOS take them for one file: rename one";
                report.push(Diagnostic::error(Code::Duplicate, message).in_file(&file.path).with_help(help));
            }
            if let Some(Some(found)) = report.take(finder.find(file.stem(), |other, _| rivals.contains(&other))) {
                finder.usage[found].is_found_by_stem = true;
                selected.push(found);
            }
        }
        selected
    }

    /// In natural order, at least the files that match; `None` if any file may.
    fn candidates(&self, globs: &Globs) -> Option<Vec<FileId>> {
        let found = self.paths?.candidates(globs.written.iter().map(|(glob, _)| glob.as_str()))?;
        Some(found.into_iter().map(FileId::new).collect())
    }

    fn free_files(&mut self) -> Vec<FileId> {
        let free = self.free.get_or_insert_with(|| FileId::all(&self.sources.files).collect());
        free.retain(|&file| !self.is_taken[file]);
        free.clone()
    }
}

/// The globs that take a file. One of a kind that is read on request needs a glob that spells out its extension.
fn matching(globs: &Globs, file: &SourceFile) -> Vec<usize> {
    let path = &file.relative;
    let mut found = if file.is_opt_in() { globs.matching_by_extension(path) } else { globs.matching(path) };
    if file.dotted_start().is_some() {
        found.retain(|&glob| globs.spells_dots(glob, path));
    }
    found
}

/// Reports each glob that matches none of `candidates`.
fn require_matches(
    globs: &Globs,
    candidates: impl Iterator<Item = FileId>,
    finder: &mut Finder<'_>,
    report: &mut Report,
) {
    let sources = finder.index;
    let mut unmatched: BTreeSet<usize> = (0..globs.written.len()).collect();
    for file in candidates.map(|file| &sources.files[file]).filter(|file| !file.is_output) {
        for glob in matching(globs, file) {
            unmatched.remove(&glob);
        }
        if unmatched.is_empty() {
            return;
        }
    }
    for index in unmatched {
        let (glob, span) = &globs.written[index];
        let files = finder.files_to_guess_from();
        let matched =
            |file: &&SourceFile| file.dotted_start().is_some() && globs.matching(&file.relative).contains(&index);
        let guess = files.iter().find(matched).and_then(SourceFile::dotted_help).or_else(|| likely_glob(glob, files));
        let rule = "a glob is a path under `source`; `*` stays within one folder, and `**/*.png` takes them all";
        let help = sources.apng_help(|apng| globs.matching(apng).contains(&index)).or(guess);
        let source = words::path(&finder.spec.settings.source);
        let message = format!("no image in {source} matches {}", words::quoted(glob));
        report.push(Diagnostic::error(Code::MissingFile, message).at(span).with_help(help.unwrap_or(rule.to_owned())));
    }
}

fn likely_glob(glob: &str, files: &[SourceFile]) -> Option<String> {
    let paths = || files.iter().map(|file| file.relative.as_str());
    let head = glob.split(['*', '?', '[', '{']).next().unwrap_or_default();
    let mut heads = paths().filter_map(|path| path.get(..head.len()));
    if let Some(meant) = heads.find(|other| *other != head && name::folded(other) == name::folded(head)) {
        return Some(format!("a glob minds case: did you mean {}?", words::quoted(&glob.replacen(head, meant, 1))));
    }
    if !glob.contains(['*', '?']) {
        return suggest::did_you_mean(glob, paths());
    }
    let (folder, rest) = glob.rsplit_once('/')?;
    let folders = paths().filter_map(|path| path.rsplit_once('/')).map(|(other, _)| other);
    let meant = suggest::closest(folder, folders.filter(|other| *other != folder))?;
    Some(format!("did you mean {}?", words::quoted(&format!("{meant}/{rest}"))))
}
