//! Lints about which files there are: missing, unused or spelt in another case.

use std::cell::LazyCell;
use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Linter, finding};
use crate::diagnostic::{Diagnostic, Lint, suggest, words};
use crate::frames::Frame;
use crate::ids::FileId;
use crate::source::SourceFile;
use crate::syntax::name;

/// Past this many in a folder, the folder is the cause, not each file.
const MOST_NAMED_PER_FOLDER: usize = 8;
/// Comparing every stray file with every name would be slow on a large sheet.
const MOST_COMPARISONS: usize = 200_000;

impl Linter<'_> {
    pub(super) fn placeholders(&self) -> Vec<Diagnostic> {
        let missing: Vec<&Frame> = self.art.frames.iter().filter(|frame| frame.is_wanted).collect();
        let by_entry = missing.chunk_by(|a, b| a.group == b.group && a.lints == b.lints);
        let findings = by_entry.filter_map(|frames| {
            let level = self.level(Lint::Placeholder, Some(frames[0]))?;
            let names: Vec<String> = frames.iter().map(|frame| words::quoted(&frame.name)).collect();
            let message =
                format!("{} {} no art yet", words::list(&names, 6), if frames.len() == 1 { "has" } else { "have" });
            let file = words::path(&self.spec.settings.source.join(format!("{}.png", frames[0].name)));
            let help = format!("draw {file}{}", if frames.len() == 1 { "" } else { " and the rest" });
            let found = finding(Lint::Placeholder, level, message).at(&self.art.groups[frames[0].group].span);
            Some(found.for_frame(&frames[0].name).with_help(help))
        });
        findings.collect()
    }

    pub(super) fn unread_sources(&self) -> Vec<Diagnostic> {
        let unread = &self.art.sources.unread;
        if unread.is_empty() {
            return Vec::new();
        }
        // Reversed, so that the first of several files with one name is kept.
        let by_name: FxHashMap<String, _> = unread.iter().rev().map(|file| (name::folded(file.stem()), file)).collect();
        let findings = self.art.placeholders().filter_map(|frame| {
            let file = by_name.get(&name::folded(&frame.name))?;
            let message = format!(
                "{} is a placeholder, because {} is a kind of file that bakesheet does not read",
                words::quoted(&frame.name),
                words::path(&file.path)
            );
            let found = finding(Lint::UnreadSource, self.level(Lint::UnreadSource, Some(frame))?, message);
            Some(found.in_file(&file.path).for_frame(&frame.name).with_help(file.help()))
        });
        findings.collect()
    }

    pub(super) fn hidden_files(&self) -> Vec<Diagnostic> {
        let readers = LazyCell::new(|| self.first_readers());
        let findings = self.art.hidden_files.iter().filter(|hidden| hidden.is_mistake).filter_map(|hidden| {
            let level = self.level(Lint::ShadowedSource, readers.get(&hidden.behind).copied())?;
            let [used, hidden] = [hidden.behind, hidden.file].map(|file| self.art.sources.path(file));
            let message = format!("{} hides {}, which has other pixels", words::path(used), words::path(hidden));
            let found = finding(Lint::ShadowedSource, level, message).in_file(used);
            Some(found.with_help("if it is an old export, delete it: bakesheet reads the other file directly"))
        });
        findings.collect()
    }

    /// The first frame that shows each file.
    fn first_readers(&self) -> FxHashMap<FileId, &Frame> {
        self.art.frames.iter().rev().filter_map(|frame| Some((frame.file?, frame))).collect()
    }

    pub(super) fn skipped_frames(&self) -> Vec<Diagnostic> {
        let findings = self.art.skipped_frames.iter().filter_map(|skipped| {
            let mut readers = skipped.readers.iter().map(|&frame| &self.art.frames[frame]);
            let (frame, level) =
                readers.find_map(|frame| Some((frame, self.level(Lint::SkippedFrames, Some(frame))?)))?;
            let path = &self.art.sources.files[skipped.file].path;
            let used = if skipped.used == 1 { "one is".to_owned() } else { format!("{} are", skipped.used) };
            let message = format!("{} has {} frames, and only {used} used", words::path(path), skipped.total);
            let help = "to take them all, name more frames, or give the file as `from` with no `name`; \
                        if the rest are not wanted, allow this lint in the entry's `lints`";
            Some(finding(Lint::SkippedFrames, level, message).in_file(path).for_frame(&frame.name).with_help(help))
        });
        findings.collect()
    }

    pub(super) fn unmatched_filters(&self) -> Vec<Diagnostic> {
        let Some(level) = self.level(Lint::UnmatchedFilter, None) else { return Vec::new() };
        let advice = "correct it, or allow this lint if it is meant for another sheet";
        let findings = self.art.unmatched_filters.iter().map(|filter| {
            let found = finding(Lint::UnmatchedFilter, level, filter.message.clone());
            found.at(&filter.span).with_help(filter.guess.as_deref().unwrap_or(advice))
        });
        findings.collect()
    }

    pub(super) fn default_name_cases(&self) -> Vec<Diagnostic> {
        let findings = self.spec.settings.miscased.iter().filter_map(|(path, wanted)| {
            let message = format!("{} matches `{wanted}` only if case is ignored", words::path(path));
            let found = finding(Lint::NameCase, self.level(Lint::NameCase, None)?, message).in_file(path);
            Some(found.with_help(format!("rename it to `{wanted}`")))
        });
        findings.collect()
    }

    pub(super) fn name_cases(&self) -> Vec<Diagnostic> {
        let readers = LazyCell::new(|| self.first_readers());
        let findings = FileId::all(&self.art.usage).filter_map(|id| {
            let wanted = self.art.usage[id].found_as.as_ref()?;
            let (file, frame) = (&self.art.sources.files[id], readers.get(&id).copied());
            let message =
                format!("{} matches {} only if case is ignored", words::path(&file.path), words::quoted(wanted));
            let renamed = format!("{wanted}{}", &file.relative[file.stem().len()..]);
            let found = finding(Lint::NameCase, self.level(Lint::NameCase, frame)?, message).in_file(&file.path);
            let found = found.with_help(format!("rename it to {}", words::quoted(&renamed)));
            Some(frame.into_iter().fold(found, |found, frame| found.for_frame(&frame.name)))
        });
        findings.collect()
    }

    pub(super) fn unused_sources(&self) -> Vec<Diagnostic> {
        let Some(level) = self.level(Lint::UnusedSource, None) else { return Vec::new() };
        // An export beside its master is common, so a hidden file never counts as unused.
        let hidden: FxHashSet<FileId> = self.art.hidden_files.iter().map(|hidden| hidden.file).collect();
        let unused = FileId::all(&self.art.usage).filter(|id| !self.art.usage[*id].is_used && !hidden.contains(id));
        let unused = unused.map(|id| &self.art.sources.files[id]).filter(|file| !file.is_output);
        let missing: Vec<&str> = self.art.placeholders().map(|frame| frame.name.as_str()).collect();
        let mut findings = Vec::new();
        let mut by_folder: IndexMap<&Path, Vec<&SourceFile>> = IndexMap::new();
        let one = |file: &SourceFile| {
            finding(Lint::UnusedSource, level, format!("no frame uses {}", words::path(&file.path))).in_file(&file.path)
        };
        for (index, file) in unused.enumerate() {
            match (index * missing.len() < MOST_COMPARISONS).then(|| likely_frame(file.stem(), &missing)).flatten() {
                Some(frame) => {
                    let help =
                        format!("did you mean {}? That frame has no art yet", words::quoted(&format!("{frame}.png")));
                    findings.push(one(file).for_frame(frame).with_help(help));
                }
                None => by_folder.entry(file.path.parent().unwrap_or(&file.path)).or_default().push(file),
            }
        }
        for (folder, files) in by_folder {
            if files.len() > MOST_NAMED_PER_FOLDER {
                let names: Vec<String> = files.iter().map(|file| words::quoted(&file.relative)).collect();
                let message = format!(
                    "no frame uses {} in {}: {}",
                    words::count(files.len(), "image"),
                    words::path(folder),
                    words::list(&names, 6)
                );
                let help = "declare them in `frames`, or add a glob for them to `ignore`";
                findings.push(finding(Lint::UnusedSource, level, message).in_file(&files[0].path).with_help(help));
                continue;
            }
            findings.extend(files.into_iter().map(|file| {
                let drawn = self.art.frames.iter().map(|frame| frame.name.as_str()).take(MOST_COMPARISONS / 100);
                let near = suggest::closest(file.stem(), drawn)
                    .map(|name| format!("; the nearest frame is {}", words::quoted(name)));
                one(file)
                    .with_help(format!("declare it in `frames`, or add it to `ignore`{}", near.unwrap_or_default()))
            }));
        }
        findings
    }
}

/// The frame that a stray file was meant for: misspelt, in the wrong folder, or saved as `name.png.png` or `name (1).png`.
fn likely_frame<'a>(stem: &str, missing: &[&'a str]) -> Option<&'a str> {
    let last_part = |name: &str| name.rsplit('/').next().unwrap_or_default().to_lowercase();
    let own = last_part(stem);
    let is_meant = |name: &&str| {
        own.strip_prefix(&last_part(name)).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', ' ', '@']))
    };
    missing.iter().copied().find(is_meant).or_else(|| suggest::closest(stem, missing.iter().copied()))
}
