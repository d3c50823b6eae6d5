//! Lints about which files there are: missing, partly read, spelt in another case, or written by bakesheet.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Linter, finding};
use crate::atlas::{AtlasRecord, names};
use crate::diagnostic::Lint;
use crate::diagnostic::words::{self, path, quoted};
use crate::frames::{Frame, SheetArt, SkippedFrames, UnmatchedFilter, UnusedCause, UnusedEvent};
use crate::fs::Files;
use crate::ids::FileId;
use crate::source::{Difference, HiddenFile};
use crate::syntax::name;

/// With more JSON files than this in a folder, an atlas is looked for only under the usual name.
const MOST_JSON_FILES: usize = 32;

impl Linter<'_> {
    pub(super) fn placeholders(&mut self) {
        let missing: Vec<&Frame> = self.art.frames.iter().filter(|frame| frame.is_wanted).collect();
        for frames in missing.chunk_by(|a, b| a.group == b.group && a.lints == b.lints) {
            let first = frames[0];
            if self.level(Lint::Placeholder, Some(first)).is_none() {
                continue;
            }
            let names: Vec<String> = frames.iter().map(|frame| quoted(&frame.name)).collect();
            let (have, rest) = if frames.len() == 1 { ("has", "") } else { ("have", " and the rest") };
            let help = format!("draw {}{rest}", path(&self.spec.settings.source.join(format!("{}.png", first.name))));
            let found = finding(Lint::Placeholder, format!("{} {have} no art yet", words::list(&names, 6)), help);
            self.add(Some(first), found.at(&self.art.groups[first.group].span).for_frame(&first.name));
        }
    }

    pub(super) fn unread_sources(&mut self) {
        let unread = &self.art.sources.unread;
        if unread.is_empty() || self.art.placeholders().next().is_none() {
            return;
        }
        // Reversed, so that the first of several files with one name is kept.
        let by_name: FxHashMap<String, _> = unread.iter().rev().map(|file| (name::folded(file.stem()), file)).collect();
        for frame in self.art.placeholders() {
            let Some(file) = by_name.get(&name::folded(&frame.name)) else { continue };
            let cause = format!("{} is a kind of file that bakesheet does not read", path(&file.path));
            let message = format!("{} is a placeholder, because {cause}", quoted(&frame.name));
            let found = finding(Lint::UnreadSource, message, file.help());
            self.add(Some(frame), found.in_file(&file.path).for_frame(&frame.name));
        }
    }

    pub(super) fn packed_sheets(&mut self, files: &dyn Files) {
        let sources = &self.art.sources;
        if sources.json_files.is_empty() {
            return;
        }
        let mut outputs: FxHashMap<(PathBuf, bool), FxHashSet<String>> = FxHashMap::default();
        let mut reported = FxHashSet::default();
        for frame in &self.art.frames {
            // A `from` or a layer asks for its file on purpose.
            let Some(id) = frame.file.filter(|&id| self.art.usage[id].is_found_by_stem) else { continue };
            let folder = sources.path(id).parent().unwrap_or(Path::new(""));
            let Some(json_files) = sources.json_files.get(folder) else { continue };
            if self.level(Lint::PackedSheet, Some(frame)).is_none() {
                continue;
            }
            let image = name::of_file(sources.path(id));
            let usual = names::atlas(image.split('.').next().unwrap_or_default());
            let others = json_files.iter().take(if json_files.len() <= MOST_JSON_FILES { usize::MAX } else { 0 });
            let atlas = json_files.get(&usual).into_iter().chain(others).find(|&file| {
                let key = (folder.join(file), *file == usual);
                let listed =
                    outputs.entry(key).or_insert_with_key(|(atlas, is_usual)| outputs_of(atlas, *is_usual, files));
                listed.contains(&name::folded(&image))
            });
            if let Some(atlas) = atlas.map(|file| folder.join(file)).filter(|_| reported.insert(id)) {
                let image = path(sources.path(id));
                let atlas = path(&atlas);
                let message = format!("{image} is packed as art, but {atlas} lists it as a sheet that bakesheet wrote");
                let help = "delete the old sheet, or add it to `ignore`; to pack it on purpose, name it in a `from`";
                self.add_about(frame, finding(Lint::PackedSheet, message, help));
            }
        }
    }

    pub(super) fn hidden_files(&mut self, all: &[HiddenFile]) {
        let first_frames = LazyCell::new(|| first_frames(self.art));
        for hidden in all {
            let [used, unused] = [hidden.behind, hidden.file].map(|file| &self.art.sources.files[file]);
            let frame = first_frames.get(&hidden.behind).copied();
            let is_cut_up = frame.is_some_and(|frame| !frame.name.eq_ignore_ascii_case(used.stem()));
            let how = match hidden.difference {
                None => continue,
                Some(Difference::IsItsSheet) if is_cut_up => continue,
                Some(Difference::IsItsSheet) => "and has all its frames side by side, packed as one frame".to_owned(),
                Some(Difference::Shape(1, size)) => format!("which is one frame of {size}"),
                Some(Difference::Shape(frames, size)) => format!("which has {frames} frames of {size}"),
                Some(Difference::Pixels) => "which has other pixels".to_owned(),
                Some(Difference::Unknown) => "which cannot be read".to_owned(),
            };
            let message = format!("{} hides {}, {how}", path(&used.path), path(&unused.path));
            // A game may load the export, so deleting it is no advice.
            let help = format!(
                "add the one that you do not want packed to `ignore`: {} or {}",
                quoted(&used.relative),
                quoted(&unused.relative)
            );
            self.add(frame, finding(Lint::ShadowedSource, message, help).in_file(&used.path));
        }
    }

    pub(super) fn skipped_frames(&mut self, all: &[SkippedFrames]) {
        for skipped in all {
            let mut frames = skipped.readers.iter().map(|&frame| &self.art.frames[frame]);
            let Some(frame) = frames.find(|frame| self.level(Lint::SkippedFrames, Some(frame)).is_some()) else {
                continue;
            };
            let file = self.art.sources.path(skipped.file);
            let used = if skipped.used == 1 { "one is".to_owned() } else { format!("{} are", skipped.used) };
            let message = format!("{} has {} frames, and only {used} used", path(file), skipped.total);
            let help = "to take them all, name more frames, or give the file as `from` with no `name`; \
                        if the rest are not wanted, allow this lint in the entry's `lints`";
            self.add(Some(frame), finding(Lint::SkippedFrames, message, help).in_file(file).for_frame(&frame.name));
        }
    }

    pub(super) fn unmatched_filters(&mut self, all: &[UnmatchedFilter]) {
        for filter in all {
            let advice = "correct it, or allow this lint if it is meant for another sheet";
            let help = filter.guess.as_deref().unwrap_or(advice);
            self.add(None, finding(Lint::UnmatchedFilter, filter.message.clone(), help).at(&filter.span));
        }
    }

    pub(super) fn empty_companions(&mut self, all: &[usize]) {
        for companion in all.iter().map(|&index| &self.spec.companions[index]) {
            let file = self.art.frames.iter().find_map(|frame| frame.file);
            let stem = file.map_or(&*self.art.frames[0].name, |file| self.art.sources.files[file].stem());
            // If the only file is a companion, it is the art that is missing.
            let example = |suffix: &String| stem.strip_suffix(suffix).map_or(format!("{stem}{suffix}"), str::to_owned);
            let by_file =
                companion.suffix.iter().map(|suffix| format!("a file such as {}", quoted(&(example(suffix) + ".png"))));
            let by_layer = companion.layer.iter().map(|layer| format!("a layer called {}", quoted(&layer.name)));
            let help = format!(
                "it needs {}; add that, or correct the spec",
                Vec::from_iter(by_file.chain(by_layer)).join(", or ")
            );
            let message = format!("no frame has art for the companion {}", quoted(&companion.name));
            self.add(None, finding(Lint::EmptyCompanion, message, help).at(&companion.span));
        }
    }

    pub(super) fn name_cases(&mut self) {
        for (file, wanted) in &self.spec.settings.miscased {
            let message = format!("{} matches `{wanted}` only if case is ignored", path(file));
            self.add(None, finding(Lint::NameCase, message, format!("rename it to `{wanted}`")).in_file(file));
        }
        let first_frames = LazyCell::new(|| first_frames(self.art));
        for id in self.art.usage.used() {
            let Some(wanted) = &self.art.usage[id].found_as else { continue };
            let file = &self.art.sources.files[id];
            let frame = first_frames.get(&id).copied();
            let message = format!("{} matches {} only if case is ignored", path(&file.path), quoted(wanted));
            let help = format!("rename it to {}", quoted(&format!("{wanted}{}", &file.relative[file.stem().len()..])));
            let found = finding(Lint::NameCase, message, help).in_file(&file.path);
            self.add(frame, if let Some(frame) = frame { found.for_frame(&frame.name) } else { found });
        }
    }

    pub(super) fn unused_events(&mut self, all: &[UnusedEvent]) {
        for event in all {
            let frame = &self.art.frames[event.reader];
            let file = self.art.sources.path(event.file);
            let (cause, help) = match event.cause {
                UnusedCause::NotPlayed(index) => (
                    format!("no animation plays its frame {}", index + 1),
                    format!("put that frame in a tag, or play {} in `anims`", words::quoted(&frame.name)),
                ),
                UnusedCause::NotOnACel(owner) => {
                    (format!("it is on {owner}"), "move the text to the user data of a cel".to_owned())
                }
            };
            let message =
                format!("the event {} in {} never fires: {cause}", words::quoted(&event.name), words::path(file));
            self.add(Some(frame), finding(Lint::UnusedEvent, message, help).in_file(file).for_frame(&frame.name));
        }
    }
}

/// The first frame that shows each file.
fn first_frames(art: &SheetArt) -> FxHashMap<FileId, &Frame> {
    art.frames.iter().rev().filter_map(|frame| Some((frame.file?, frame))).collect()
}

/// The names of the files that were written with an atlas, with their case folded. Another tool's JSON has none.
/// Nor has a copy of an atlas: unless its name is the usual one, it must be the one that the spec chose.
fn outputs_of(atlas: &Path, has_usual_name: bool, files: &dyn Files) -> FxHashSet<String> {
    let bytes = files.read_bytes(atlas).unwrap_or_default();
    let record = AtlasRecord::salvage(&bytes);
    if !has_usual_name && !record.atlas_file.is_some_and(|chosen| atlas.ends_with(chosen)) {
        return FxHashSet::default();
    }
    record.files.iter().map(|file| name::folded(file)).collect()
}
