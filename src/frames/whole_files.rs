//! The files that entries take whole, by `files` or by `from` with no `name`, and what their frames are named after.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::FramesContext;
use super::split::{self, Part};
use crate::diagnostic::{Code, Diagnostic, Stopped, words};
use crate::geometry::guides;
use crate::ids::FileId;
use crate::limits::IMAGE_SIDE;
use crate::raster::Size;
use crate::source::{Finder, ImageRequest, Loader, Pieces, Selector, stem_of};
use crate::spec::{
    ArtOrigin, DefaultSize, Entry, FileRule, FrameOptions, NamedFrame, NineSliceSource, Selection, Sizing, Slice,
    TagRule, Tiles, capture_of,
};
use crate::syntax::{Captures, name};

/// A file, or with `split` one part of it, of which an entry declares every frame.
pub(super) struct WholeFile {
    pub file: FileId,
    /// Its stem, or the entry's `name` in place of that.
    pub name: String,
    /// Those of a part choose its layer or its slice.
    pub options: Arc<FrameOptions>,
    pub has_guides: bool,
    pub tags: Arc<TagRule>,
    /// What its glob captured, and the names of its part.
    pub captures: Captures,
    /// With `split`: as in [`Part::label`].
    part: Option<String>,
}

/// A file that an entry asks for, before it is read.
struct SelectedFile<'a> {
    file: FileId,
    entry: &'a Entry,
    rule: &'a FileRule,
    captures: Captures,
}

/// One list for each entry of the spec.
pub(super) fn load(loader: &mut Loader<'_>, cx: &mut FramesContext<'_>) -> Result<Vec<Vec<WholeFile>>, Stopped> {
    // Only a file can tell how many frames, layers and slices it holds, so the files are read first.
    let sources = cx.finder.index;
    let selected = select(cx);
    let requests = selected.iter().flatten().map(|&SelectedFile { file, entry, rule, .. }| ImageRequest {
        file,
        layers: &rule.options.layer_choice,
        frame: Some(sources.files[file].stem()),
        by_glob: entry.is_glob(),
    });
    loader.load(requests.collect(), cx.report)?;

    let mut by_entry = Vec::new();
    for files in &selected {
        let mut wholes = Vec::new();
        for file in files {
            match cx.report.take(file.parts(loader)).flatten() {
                Some(parts) => wholes.extend(parts),
                None => cx.table.unreadable.push(file.start_of_names(sources.files[file.file].stem())),
            }
        }
        by_entry.push(wholes);
    }
    if by_entry.iter().flatten().any(|whole| whole.part.is_some() || whole.name != sources.files[whole.file].stem()) {
        drop_twins_of_guided(&mut by_entry, cx);
        settle_names(&mut by_entry, cx);
        let layers = by_entry.iter().flatten().filter(|whole| whole.options.layer_choice.part.is_some());
        let requests = layers.map(|whole| ImageRequest {
            file: whole.file,
            layers: &whole.options.layer_choice,
            frame: None,
            by_glob: true,
        });
        loader.load(requests.collect(), cx.report)?;
    }
    Ok(by_entry)
}

fn select<'a>(cx: &mut FramesContext<'a>) -> Vec<Vec<SelectedFile<'a>>> {
    let FramesContext { spec, finder, report, .. } = cx;
    let sources = finder.index;
    let mut selector = Selector::new(&spec.entries, sources);
    let mut by_entry: Vec<Vec<SelectedFile<'a>>> = spec.entries.iter().map(|_| Vec::new()).collect();
    // A glob gets only the files that no other entry asks for, wherever that entry stands.
    for (entry, files) in spec.entries.iter().zip(&mut by_entry) {
        keep_from_globs(entry.named(), &mut selector, finder);
        let Selection::Whole(rules) = &entry.selection else { continue };
        for rule in rules {
            if let Some(file) = rule.options.origin.files().first().and_then(|path| finder.at_path(path, report)) {
                selector.take(sources.files[file].stem());
                files.push(SelectedFile { file, entry, rule, captures: Captures::new() });
            }
        }
    }
    for (entry, files) in spec.entries.iter().zip(&mut by_entry) {
        let Selection::Files { globs, exclude, rules } = &entry.selection else { continue };
        // With no `frames`, every image is a frame, except an autotile template.
        for autotile in spec.autotiles.iter().filter(|_| globs.is_none()) {
            if let Tiles::Masked { template: Some(template), .. } = &autotile.tiles
                && let Some(file) = finder.at_path(&template.file, report)
            {
                selector.take(sources.files[file].stem());
            }
        }
        let selected = |file: FileId| {
            let named = globs.as_ref().filter(|_| rules[0].takes_captures);
            match named.and_then(|globs| globs.first_match(&sources.files[file].relative)) {
                Some((glob, captures)) => SelectedFile { file, entry, rule: &rules[glob], captures },
                None => SelectedFile { file, entry, rule: &rules[0], captures: Captures::new() },
            }
        };
        // A file that another entry has taken is still free to be a frame of another name.
        let gets_new_name = |file: FileId| {
            let selected = selected(file);
            let stem = sources.files[file].stem();
            selected.rule.name.is_some() && selected.start_of_names(stem) != stem
        };
        let renames = rules[0].name.is_some().then_some(&gets_new_name as &dyn Fn(FileId) -> bool);
        files.extend(selector.select(globs.as_ref(), exclude, renames, finder, report).into_iter().map(selected));
    }
    by_entry
}

/// Keeps from the globs each file that is named for one of an entry's frames, unless that frame cannot use it.
fn keep_from_globs(frames: &[NamedFrame], selector: &mut Selector<'_>, finder: &mut Finder<'_>) {
    let mut read = FxHashSet::default();
    for alike in frames.chunk_by(NamedFrame::shares_options) {
        read.extend(alike[0].options.origin.files().into_iter().map(|file| name::folded(stem_of(&file.path))));
    }
    for frame in frames {
        let Some(&file) = finder.index.named_like(&frame.name).first() else { continue };
        let is_own = matches!(frame.options.origin, ArtOrigin::Own) || read.contains(&name::folded(&frame.name));
        if is_own || !finder.has_several_frames(file) {
            selector.take(&frame.name);
        }
    }
}

/// `panel.9.png` is used in place of a `panel.png` that a glob gives the same name.
fn drop_twins_of_guided(by_entry: &mut [Vec<WholeFile>], cx: &FramesContext<'_>) {
    let stem = |whole: &WholeFile| cx.finder.index.files[whole.file].stem();
    let guided = by_entry.iter().flatten().filter(|whole| whole.has_guides);
    let twins: FxHashSet<(String, String)> =
        guided.filter_map(|whole| Some((guides::without_suffix(stem(whole))?, whole.name.clone()))).collect();
    for (entry, wholes) in cx.spec.entries.iter().zip(by_entry) {
        if entry.is_glob() && !twins.is_empty() {
            wholes.retain(|whole| !twins.contains(&(stem(whole).to_owned(), whole.name.clone())));
        }
    }
}

/// Reports two files that get one name, and tells the finder of each file that now goes by another.
fn settle_names(by_entry: &mut [Vec<WholeFile>], cx: &mut FramesContext<'_>) {
    let FramesContext { spec, finder, report, .. } = cx;
    let sources = finder.index;
    let mut owners: FxHashMap<String, (FileId, Option<String>)> = FxHashMap::default();
    for (entry, wholes) in spec.entries.iter().zip(by_entry) {
        wholes.retain(|whole| {
            let Some((file, part)) = owners.get(&name::folded(&whole.name)) else {
                owners.insert(name::folded(&whole.name), (whole.file, whole.part.clone()));
                if whole.part.is_none() && whole.name != sources.files[whole.file].stem() {
                    finder.rename(whole.file, &whole.name);
                }
                return true;
            };
            if (*file, part) == (whole.file, &whole.part) {
                // A glob leaves a file to the entry that has it. A second `from` is judged by its options later.
                return !entry.is_glob();
            }
            let describe = |file: FileId, part: &Option<String>| match part {
                Some(part) => format!("{} in {}", words::quoted(part), words::path(sources.path(file))),
                None => words::path(sources.path(file)),
            };
            let one = describe(*file, part);
            let other = describe(whole.file, &whole.part);
            let message = format!("{one} and {other} would both be called {}", words::quoted(&whole.name));
            let help = "rename one, leave one out, or put more of what tells them apart into `name`";
            let error = Diagnostic::error(Code::Duplicate, message).at(&entry.span).for_frame(&whole.name);
            report.push(error.with_help(help));
            false
        });
    }
}

/// `count` and `rects` would also cut up a file that is meant to replace one piece. Such a file has that frame's name
/// and size, and the glob leaves it to the frame.
pub(super) fn drop_replacements(
    by_entry: &mut [Vec<WholeFile>],
    default_size: DefaultSize,
    loader: &Loader<'_>,
    cx: &FramesContext<'_>,
) {
    let is_cut_up = |whole: &&WholeFile| whole.options.slice.as_ref().is_some_and(Slice::has_fixed_count);
    let by_name: FxHashMap<&str, &WholeFile> =
        by_entry.iter().flatten().filter(is_cut_up).map(|whole| (whole.name.as_str(), whole)).collect();
    let replaced_by = |whole: &WholeFile| {
        let (stem, number) = whole.name.rsplit_once('_')?;
        let index = number.parse().ok().filter(|index: &usize| index.to_string() == number)?;
        let cut = by_name.get(stem)?;
        let piece = cut.pieces(loader, default_size)?.ok()?.get(index)?;
        let size = match cut.options.size {
            Some(Sizing::Fixed(size)) => size,
            None if cut.options.align.is_some() => default_size.cell,
            _ => cut.options.effects.iter().fold(piece.size, |size, effect| {
                if size.fits_in(Size::square(IMAGE_SIDE)) { effect.size(size) } else { size }
            }),
        };
        let image = loader.get(whole.file, &whole.options.layer_choice)?;
        (image.frames.len() == 1 && image.size() == size).then_some(whole.file)
    };
    let replacements: FxHashSet<FileId> = by_name.values().filter_map(|whole| replaced_by(whole)).collect();
    for (entry, wholes) in cx.spec.entries.iter().zip(by_entry) {
        wholes.retain(|whole| !(entry.is_glob() && replacements.contains(&whole.file)));
    }
}

impl SelectedFile<'_> {
    /// What its frames are named after; with `split`, only as far as all the parts agree.
    fn start_of_names(&self, stem: &str) -> String {
        self.rule.name.as_ref().map_or(stem.to_owned(), |name| name.bind(&self.captures).prefix().to_owned())
    }

    /// The file itself, or with `split` each of its parts. `None` if it could not be read.
    fn parts(&self, loader: &Loader<'_>) -> Result<Option<Vec<WholeFile>>, Diagnostic> {
        let mut options = Arc::clone(&self.rule.options);
        if let Some(Slice::Grid(grid)) = &options.slice
            && let Some(grid) = grid.with_captures(&self.captures)
        {
            Arc::make_mut(&mut options).slice = Some(Slice::Grid(grid));
        }
        let path = loader.sources.path(self.file);
        if loader.get(self.file, &options.layer_choice).is_none() {
            return Ok(None);
        }
        let Some(split) = options.split else { return Ok(Some(vec![self.whole(None, options, loader)?])) };

        let mut parts = Vec::new();
        for (part, options) in split::parts(self.file, split, &options, self.rule, &self.entry.span, loader) {
            parts.push(self.whole(Some(&part), Arc::new(options), loader)?);
        }
        let split = split.word();
        let mut seen = FxHashSet::default();
        let fault = match parts.iter().find(|part| !seen.insert(&part.part)) {
            Some(WholeFile { part: Some(twice), .. }) => format!("has two {split}s called {}", words::quoted(twice)),
            _ if parts.is_empty() => format!("has no {split}s to split it by"),
            _ => return Ok(Some(parts)),
        };
        let help = "`split` takes a layered file, whose visible layers, groups or slices each have a name of their own";
        Err(Diagnostic::error(Code::InvalidValue, format!("{} {fault}", words::path(path)))
            .in_file(path)
            .at(&self.entry.span)
            .with_help(help))
    }

    fn whole(
        &self,
        part: Option<&Part>,
        options: Arc<FrameOptions>,
        loader: &Loader<'_>,
    ) -> Result<WholeFile, Diagnostic> {
        let source = &loader.sources.files[self.file];
        let mut captures = self.captures.clone();
        captures.extend(part.into_iter().flat_map(|part| part.captures.clone()));
        let mut name = match (&self.rule.name, part) {
            // A layer may be in no group.
            (Some(name), _) => name.new_name(&captures, &capture_of("group")),
            (None, Some(part)) => format!("{}_{}", source.stem(), part.name),
            (None, None) => source.stem().to_owned(),
        };
        let mut has_guides = false;
        if options.nine_slice == Some(NineSliceSource::Guides) {
            let bare = guides::without_suffix(&name);
            has_guides = bare.is_some() || part.is_none() && source.has_guides_for(&name);
            name = bare.unwrap_or(name);
        }
        name::check_frame(&name).map_err(|error| match (&self.rule.name, part) {
            (None, None) => error.in_file(&source.path).with_help("rename the file"),
            _ => error
                .in_file(&source.path)
                .at(&self.entry.span)
                .with_help(format!("it is made from {}: rename that, or change `name`", words::path(&source.path))),
        })?;
        let part = part.map(|part| part.label.clone());
        Ok(WholeFile { file: self.file, name, options, has_guides, tags: Arc::clone(&self.rule.tags), captures, part })
    }
}

impl WholeFile {
    /// `None` if the file could not be read.
    pub fn pieces<'a>(
        &'a self,
        loader: &'a Loader<'_>,
        default_size: DefaultSize,
    ) -> Option<Result<Pieces<'a>, Diagnostic>> {
        let request = self.options.cut(self.options.slice.as_ref(), default_size.cell, self.has_guides);
        Pieces::new(self.file, request, loader)
    }
}
