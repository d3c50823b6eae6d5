//! Finds the file that a path or a frame's name stands for, and keeps a record of what was asked for.

use std::ops::{Index, IndexMut};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{SourceFile, SourceIndex};
use crate::codec::file::{EXTENSIONS, any_rank_of, is_working_file};
use crate::diagnostic::suggest::{self, GuessBudget};
use crate::diagnostic::{Code, Diagnostic, Report, Span, words};
use crate::fs::Files;
use crate::geometry::guides;
use crate::ids::FileId;
use crate::spec::{CompanionSpec, FileRef, Spec};
use crate::syntax::name;

/// How a sheet uses one file.
#[derive(Clone, Debug, Default)]
pub struct FileUse {
    pub is_used: bool,
    /// A file that is used hides it.
    pub is_hidden: bool,
    /// An entry declares every frame that it holds.
    pub is_taken_whole: bool,
    /// It was asked for without an extension, so it may hide a file of another kind.
    pub is_found_by_stem: bool,
    /// The name by which it was found, if that differs in case.
    pub found_as: Option<String>,
    /// For each of the sheet's companions, the file that goes with this one.
    pub companions: Vec<Option<FileId>>,
}

/// How a sheet uses each file. It holds only those that were asked for, since many sheets may share a large folder.
#[derive(Debug, Default)]
pub struct FileUses(FxHashMap<FileId, FileUse>);

impl FileUses {
    /// In natural order.
    pub fn used(&self) -> impl Iterator<Item = FileId> + use<> {
        let mut used: Vec<FileId> = self.0.iter().filter(|(_, usage)| usage.is_used).map(|(&file, _)| file).collect();
        used.sort_unstable();
        used.into_iter()
    }

    /// In no set order.
    pub fn used_or_hidden(&self) -> impl Iterator<Item = FileId> {
        self.0.iter().filter(|(_, usage)| usage.is_used || usage.is_hidden).map(|(&file, _)| file)
    }
}

impl Index<FileId> for FileUses {
    type Output = FileUse;

    fn index(&self, file: FileId) -> &FileUse {
        static UNUSED: FileUse = FileUse {
            is_used: false,
            is_hidden: false,
            is_taken_whole: false,
            is_found_by_stem: false,
            found_as: None,
            companions: Vec::new(),
        };
        self.0.get(&file).unwrap_or(&UNUSED)
    }
}

impl IndexMut<FileId> for FileUses {
    fn index_mut(&mut self, file: FileId) -> &mut FileUse {
        self.0.entry(file).or_default()
    }
}

pub struct Finder<'a> {
    pub(super) spec: &'a Spec,
    pub index: &'a SourceIndex,
    pub usage: FileUses,
    files: &'a dyn Files,
    /// For each file that was looked at, whether it holds several frames.
    has_several_frames: FxHashMap<FileId, bool>,
    /// The file that goes by each folded name, where that is not its stem.
    by_new_name: FxHashMap<String, FileId>,
    renamed: FxHashSet<FileId>,
    guesses: GuessBudget,
    /// Each path that has been reported as missing, with its place in the spec.
    missing: FxHashSet<(String, Span)>,
}

impl<'a> Finder<'a> {
    pub fn new(spec: &'a Spec, index: &'a SourceIndex, files: &'a dyn Files) -> Self {
        Self {
            spec,
            index,
            usage: FileUses::default(),
            files,
            has_several_frames: FxHashMap::default(),
            by_new_name: FxHashMap::default(),
            renamed: FxHashSet::default(),
            guesses: GuessBudget::default(),
            missing: FxHashSet::default(),
        }
    }

    /// The file at a path under `source`.
    pub fn at_path(&mut self, wanted: &FileRef, report: &mut Report) -> Option<FileId> {
        let rank = any_rank_of(wanted.path.as_ref());
        let stem = stem_of(&wanted.path);
        let found = report.take(self.find(stem, |_, file| rank.is_none_or(|rank| rank == file.rank)))?;
        if found.is_none() && self.missing.insert((wanted.path.clone(), wanted.span.clone())) {
            report.push(self.missing_file(wanted, stem));
        }
        found
    }

    /// The file that is named for a frame. Skips the files that the frame's entry reads, and files of the same name
    /// with a later extension.
    pub fn named_for(&mut self, frame: &str, is_read: impl Fn(FileId) -> bool, report: &mut Report) -> Option<FileId> {
        let renamed = self.with_new_name(frame).filter(|&file| !is_read(file));
        let read = self.index.named_like(frame).iter().filter(|&&file| is_read(file));
        // The export of a working file may be stale, so it never takes that file's place.
        let rank = |file: &SourceFile| if is_working_file(&file.path) { 0 } else { file.rank };
        let first_read = read.map(|&file| rank(&self.index.files[file])).min().unwrap_or(usize::MAX);
        let mut gave_way = self.index.named_like(frame).to_vec();
        let is_guided = renamed.is_some_and(|file| self.is_guided_twin(file, frame));
        gave_way.retain(|file| is_guided || renamed.is_some() && self.renamed.contains(file));
        let found = self.find(frame, |id, file| file.rank < first_read && !gave_way.contains(&id));
        let Some(file) = report.take(found.map_err(|error| error.for_frame(frame)))? else { return renamed };
        if let Some(other) = renamed {
            let one = words::path(self.index.path(file));
            let other = words::path(self.index.path(other));
            let message = format!("{one} and {other} would both be called {}", words::quoted(frame));
            let error = Diagnostic::error(Code::Duplicate, message).in_file(self.index.path(file)).for_frame(frame);
            report.push(error.with_help("rename one, or leave one out"));
        }
        self.usage[file].is_found_by_stem = true;
        Some(file)
    }

    /// The spare file of a named frame that has no other.
    pub fn spare_for(&mut self, frame: &str, report: &mut Report) -> Option<FileId> {
        let found = self.find_among(frame, self.index.spares_named_like(frame), |_, _| true);
        report.take(found.map_err(|error| error.for_frame(frame))).flatten()
    }

    /// The file that takes the place of a derived frame. One with several frames never does, nor one that has a sheet of
    /// its own or is a sheet: the frames of `fire` are not to be mixed up with the sheet `fire_2`.
    pub fn replacement_for(
        &mut self,
        frame: &str,
        is_read: impl Fn(FileId) -> bool,
        report: &mut Report,
    ) -> Option<FileId> {
        let renamed = self.with_new_name(frame);
        let mut candidates = self.index.named_like(frame).to_vec();
        candidates.extend(renamed);
        let mut unfit = candidates.clone();
        unfit.retain(|&file| {
            let gave_way = Some(file) != renamed && self.renamed.contains(&file);
            let source = &self.index.files[file];
            let is_sheet =
                source.is_output || self.spec.each.as_ref().is_some_and(|each| each.also_takes(&source.relative));
            is_read(file) || gave_way || is_sheet || self.goes_with_another(file) || self.has_several_frames(file)
        });
        if unfit.len() == candidates.len() { None } else { self.named_for(frame, |file| unfit.contains(&file), report) }
    }

    /// The same, but if the frame's entry reads guides, `<frame>.9` comes before the file of the frame's own name.
    pub fn replacement_for_guided(
        &mut self,
        frame: &str,
        reads_guides: bool,
        is_read: impl Fn(FileId) -> bool,
        report: &mut Report,
    ) -> Option<FileId> {
        if reads_guides {
            let guided = format!("{frame}.9");
            let found = self.replacement_for(&guided, &is_read, report);
            if found.is_some() || self.index.named_like(&guided).iter().any(|&file| is_read(file)) {
                return found;
            }
        }
        self.replacement_for(frame, is_read, report)
    }

    /// Notes the companion files of each file that is used so far.
    pub fn find_companions(&mut self, report: &mut Report) {
        let spec = self.spec;
        let index = self.index;
        if spec.companions.is_empty() {
            return;
        }
        for file in self.usage.used() {
            let art = &index.files[file];
            let find = |companion: &CompanionSpec| {
                companion.stems_for(art.stem()).iter().find_map(|stem| {
                    // Of several with that name, one of the art's own kind comes first.
                    let all = [index.named_like(stem), index.spares_named_like(stem)].concat();
                    let has_own_kind = all.iter().any(|&other| index.files[other].rank == art.rank);
                    let fits = |_, other: &SourceFile| {
                        (art.is_output || !other.is_output)
                            && (other.rank == art.rank || !has_own_kind && !other.is_spare)
                    };
                    report.take(self.find_among(stem, &all, fits)).flatten()
                })
            };
            self.usage[file].companions = spec.companions.iter().map(find).collect();
        }
    }

    /// Whether it is `<frame>.9`.
    fn is_guided_twin(&self, file: FileId, frame: &str) -> bool {
        guides::without_suffix(self.index.files[file].stem()).is_some_and(|bare| bare == frame)
    }

    /// Whether it is a companion of an image that is there.
    fn goes_with_another(&self, file: FileId) -> bool {
        let art = self.spec.art_stem_of_companion(self.index.files[file].stem());
        art.is_some_and(|art| !self.index.named_like(&art).is_empty())
    }

    /// From now on `file` is the one that is named for frames called `name`.
    pub fn rename(&mut self, file: FileId, name: &str) {
        self.by_new_name.insert(name::folded(name), file);
        self.renamed.insert(file);
    }

    fn with_new_name(&self, frame: &str) -> Option<FileId> {
        if self.by_new_name.is_empty() { None } else { self.by_new_name.get(&name::folded(frame)).copied() }
    }

    /// False for a file that cannot be read, whose fault is reported when it is loaded.
    pub fn has_several_frames(&mut self, file: FileId) -> bool {
        *self.has_several_frames.entry(file).or_insert_with(|| {
            let source = &self.index.files[file];
            let Ok(bytes) = self.files.read_bytes(&source.path) else { return false };
            source.kind().measure(&bytes).is_ok_and(|(_, frames)| frames > 1)
        })
    }

    /// Notes that an entry declares all of a file, as this many frames. A strip that is cut up replaces no frame.
    pub fn note_taken_whole(&mut self, file: FileId, frames: usize) {
        self.usage[file].is_taken_whole = true;
        if frames > 1 {
            self.has_several_frames.insert(file, true);
        }
    }

    pub(super) fn find(
        &mut self,
        stem: &str,
        fits: impl Fn(FileId, &SourceFile) -> bool,
    ) -> Result<Option<FileId>, Diagnostic> {
        self.find_among(stem, self.index.named_like(stem), fits)
    }

    fn find_among(
        &mut self,
        stem: &str,
        candidates: &[FileId],
        fits: impl Fn(FileId, &SourceFile) -> bool,
    ) -> Result<Option<FileId>, Diagnostic> {
        let Some(file) = self.index.find(stem, candidates, fits)? else { return Ok(None) };
        self.usage[file].is_used = true;
        if self.index.files[file].stem() != stem {
            self.usage[file].found_as = Some(stem.to_owned());
        }
        Ok(Some(file))
    }

    /// All the files while guesses are still allowed, and then none.
    pub(super) fn files_to_guess_from(&mut self) -> &'a [SourceFile] {
        if self.guesses.covers(self.index.files.len()) { &self.index.files } else { &[] }
    }

    fn missing_file(&mut self, wanted: &FileRef, stem: &str) -> Diagnostic {
        let files = self.files_to_guess_from();
        let last_part = |path: &str| name::folded(path.rsplit('/').next().unwrap_or_default());
        let elsewhere = files.iter().find(|file| last_part(file.stem()) == last_part(stem));
        let misspelt = || suggest::closest(&wanted.path, files.iter().map(|file| file.relative.as_str()));
        let is_meant = |apng: &str| {
            apng.eq_ignore_ascii_case(stem)
                || apng.rsplit_once('.').is_some_and(|(own, _)| own.eq_ignore_ascii_case(stem))
        };
        let help = if self.spec.ignore.covers(&wanted.path) {
            "the spec's `ignore` covers it".to_owned()
        } else if let Some(help) = self.index.apng_help(is_meant) {
            help
        } else if let Some(likely) = elsewhere.map(|file| file.relative.as_str()).or_else(misspelt) {
            format!("did you mean {}?", words::quoted(likely))
        } else {
            let all = EXTENSIONS.map(|(extension, _)| format!(".{extension}"));
            format!(
                "name a file by its path under `source`; the kinds that are read are {}",
                words::list(&all, usize::MAX)
            )
        };
        let source = words::path(&self.spec.settings.source);
        let message = format!("there is no image {} in {source}", words::quoted(&wanted.path));
        Diagnostic::error(Code::MissingFile, message).at(&wanted.span).with_help(help)
    }
}

/// A path without its extension, if that is an image's.
pub fn stem_of(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, _)) if any_rank_of(path.as_ref()).is_some() => stem,
        _ => path,
    }
}
