//! Writes what a drafted sheet holds: its layout, its frames and its animations.

use indexmap::IndexSet;

use super::art_scan::{ArtImage, split_at_nine};
use super::cover::{cover, one_or_many};
use super::fold::{fold, patterns};
use super::numbered::{self, NumberedFrame};
use super::roles::{Role, Slices, split_strip};
use super::spec_text::{self, SpecText, VarTable, escape_glob, most_common, quoted};
use crate::raster::Size;
use crate::syntax::name;

/// Past this many patterns or folders, or with a longer pattern, a glob is easier to read.
const MOST_ENTRIES: usize = 16;
const LONGEST_PATTERN: usize = 100;
/// A larger image is more likely a sheet than a frame.
const LARGEST_FRAME: Size = Size::square(256);

/// `images` are all those under the sheet's `source`. Returns whether the layout is a grid of equal frames.
pub fn write_sheet(images: &[ArtImage], is_brief: bool, spec: &mut SpecText) -> bool {
    let framed: Vec<&ArtImage> = images.iter().filter(|image| image.gives_frames()).collect();
    let layout = write_layout(&framed, spec);
    let options = if layout == Layout::GridWithBlocks { ", \"size\": \"auto\"" } else { "" };
    let entries = Entries { images, options, is_brief };
    let suffix = normals_suffix(images);
    if let Some(suffix) = suffix.filter(|suffix| framed.iter().any(|image| image.has_companion(suffix, images))) {
        spec.set("companions", companions(suffix));
    }

    let mut vars = VarTable::default();
    let mut frames = [entries.guided(), entries.strips(), entries.sliced()].concat();
    frames.extend(entries.named(&mut vars).unwrap_or_else(|| entries.globs(suffix)));
    frames.extend(entries.opt_in());
    frames.extend(hints(&framed));
    let anims = numbered::anim_lines(
        &Vec::from_iter(framed.iter().flat_map(|image| numbered_frames(image))),
        is_brief,
        &mut vars,
    );
    vars.write(spec);
    spec.block("frames", ['[', ']'], &frames);
    spec.block("anims", ['{', '}'], &anims);
    layout == Layout::Grid
}

pub fn normals_suffix(images: &[ArtImage]) -> Option<&'static str> {
    images.iter().find_map(|image| if let Role::Normals(suffix) = image.role { Some(suffix) } else { None })
}

pub fn companions(suffix: &str) -> String {
    format!("{{ \"normal\": {{ \"suffix\": {} }} }}", quoted(suffix))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Grid,
    /// Some frames take several cells.
    GridWithBlocks,
    Tight,
}

fn write_layout(images: &[&ArtImage], spec: &mut SpecText) -> Layout {
    let sizes = || images.iter().map(|image| image.frame_size());
    let cell = most_common(sizes());
    let others = sizes().filter(|&size| size != cell).count();
    let fills_cells = |size: Size| size.w.is_multiple_of(cell.w) && size.h.is_multiple_of(cell.h);
    let has_slices = images.iter().any(|image| image.role == Role::Sliced);
    let is_grid = others * 2 <= images.len() && sizes().all(fills_cells) && !has_slices;
    let largest = sizes().fold(cell, Size::covering);
    if is_grid {
        spec.set("cell", spec_text::size(cell));
    } else {
        spec.comment("The frames may differ in size, so they are packed closely and not on a grid.");
        spec.set("layout", quoted("tight"));
    }
    // The default sixteen columns are too few for an image that is wider than that.
    if is_grid && largest.w / cell.w > 16 {
        spec.set("columns", largest.w / cell.w);
    }
    spec.set_max_size(largest);
    match others {
        _ if !is_grid => Layout::Tight,
        0 => Layout::Grid,
        _ => Layout::GridWithBlocks,
    }
}

/// Each method gives the lines of `frames` for one kind of image. A glob leaves out what an earlier entry has.
struct Entries<'a> {
    images: &'a [ArtImage],
    /// Keys for every entry, each with a comma before it.
    options: &'a str,
    is_brief: bool,
}

impl Entries<'_> {
    fn with_role(&self, role: Role) -> impl Iterator<Item = &ArtImage> {
        self.images.iter().filter(move |image| image.role == role)
    }

    /// Whole images of the kinds that any glob takes.
    fn usual(&self) -> impl Iterator<Item = &ArtImage> {
        self.with_role(Role::Whole).filter(|image| !image.is_opt_in)
    }

    fn entry(&self, files: &str, more: &str) -> String {
        format!("{{ \"files\": {files}{more}{} }},", self.options)
    }

    /// The key `exclude` for the images that `is_excluded`, if there are any.
    fn exclude(&self, is_excluded: impl Fn(&ArtImage) -> bool) -> String {
        let (excluded, others): (Vec<_>, Vec<_>) = self.images.iter().partition(|image| is_excluded(image));
        if excluded.is_empty() {
            String::new()
        } else {
            format!(", \"exclude\": {}", one_or_many(&cover(excluded, others)))
        }
    }

    /// An entry for each way that the `.9` files' names end, such as `.9.png` or `.9.still.ase`.
    fn guided(&self) -> Vec<String> {
        let after_nine = |image: &ArtImage| Some(format!("{}{}", split_at_nine(&image.stem)?.1, image.extension));
        let mut lines = Vec::new();
        for ending in IndexSet::<String>::from_iter(self.with_role(Role::Guided).filter_map(after_nine)) {
            let (files, name) = match ending.rfind('.') {
                Some(0) => (format!("**/*.9{ending}"), ""),
                _ => (format!("{{**x}}.9{}", escape_glob(&ending)), ", \"name\": \"{**x}.9\""),
            };
            let exclude =
                self.exclude(|image| image.role != Role::Guided && after_nine(image).as_ref() == Some(&ending));
            lines.push(self.entry(&quoted(&files), &format!("{name}{exclude}, \"nine_slice\": \"guides\"")));
        }
        with_comment("The black marks around a .9 file say which part of it stretches.", lines)
    }

    fn strips(&self) -> Vec<String> {
        const TAGS: &str = r#", "tags": { "untagged": "{file}" }"#;
        let is_strip = |image: &ArtImage| matches!(image.role, Role::Strip(_));
        let mut lines = Vec::new();
        for extension in extensions(self.images.iter().filter(|image| is_strip(image))) {
            let exclude = self.exclude(|image| {
                let is_matched = name::split_folder(&image.stem).1.contains("_strip") && image.extension == extension;
                is_matched && !is_strip(image) && image.gives_frames()
            });
            let more = format!("{exclude}, \"name\": \"{{**x}}\", \"slice\": {{ \"count\": \"{{*n}}\" }}{TAGS}");
            lines.push(self.entry(&quoted(&format!("{{**x}}_strip{{*n}}{extension}")), &more));
        }
        lines
    }

    fn sliced(&self) -> Vec<String> {
        let (sliced, others): (Vec<_>, Vec<_>) = self.images.iter().partition(|image| image.role == Role::Sliced);
        let entry =
            (!sliced.is_empty()).then(|| self.entry(&one_or_many(&cover(sliced, others)), ", \"split\": \"slices\""));
        Vec::from_iter(entry)
    }

    /// The frames by name, if a few short patterns name them all.
    fn named(&self, vars: &mut VarTable) -> Option<Vec<String>> {
        let stems: IndexSet<&str> =
            self.usual().map(|image| image.is_still.then_some(&*image.stem)).collect::<Option<_>>()?;
        let folded = fold(stems);
        let is_short = |pattern: &String| pattern.len() <= LONGEST_PATTERN;
        if self.is_brief || folded.len() > MOST_ENTRIES || !VarTable::default().patterns(&folded).iter().all(is_short) {
            return None;
        }
        let lines = vars.patterns(&folded).iter().map(|pattern| self.named_entry(&quoted(pattern))).collect();
        Some(with_comment("In the sheet's order. Add a name before its file exists, and it gets a placeholder.", lines))
    }

    fn named_entry(&self, name: &str) -> String {
        if self.options.is_empty() { format!("{name},") } else { format!("{{ \"name\": {name}{} }},", self.options) }
    }

    /// `suffix` is that of the normal maps.
    fn globs(&self, suffix: Option<&str>) -> Vec<String> {
        // No glob takes a file with the suffix, so such a frame is named.
        let (named, usual): (Vec<_>, Vec<_>) =
            self.usual().partition(|image| suffix.is_some_and(|suffix| image.stem.ends_with(suffix)));
        let mut lines = Vec::new();
        if self.with_role(Role::OwnSheet).next().is_none() {
            lines.extend(self.top_folders(&usual).iter().map(|glob| self.entry(&quoted(glob), "")));
        } else if !usual.is_empty() {
            lines.push(self.entry(&one_or_many(&cover(usual, self.with_role(Role::OwnSheet))), ""));
        }
        let names = patterns(named.iter().map(|image| &*image.stem));
        lines.extend(
            (!names.is_empty())
                .then(|| names.iter().map(|name| self.named_entry(&quoted(name))).collect::<Vec<_>>().join(" ")),
        );
        with_comment("New files join the sheet by themselves. An animated file brings its own animations.", lines)
    }

    fn top_folders(&self, images: &[&ArtImage]) -> IndexSet<String> {
        let glob =
            |image: &&ArtImage| image.stem.split_once('/').map_or("*".to_owned(), |(top, _)| escape_glob(top) + "/**");
        let globs: IndexSet<String> = images.iter().map(glob).collect();
        let most = if self.is_brief { 1 } else { MOST_ENTRIES };
        if globs.len() > most { IndexSet::from(["**".to_owned()]) } else { globs }
    }

    /// A glob for each kind of file that is read only where a spec spells out its extension.
    fn opt_in(&self) -> Vec<String> {
        let all = extensions(self.with_role(Role::Whole).filter(|image| image.is_opt_in));
        all.iter().map(|extension| self.entry(&quoted(&format!("**/*{extension}")), "")).collect()
    }
}

pub fn extensions<'a>(images: impl IntoIterator<Item = &'a ArtImage>) -> IndexSet<&'a str> {
    images.into_iter().map(|image| &*image.extension).collect()
}

fn with_comment(comment: &str, mut lines: Vec<String>) -> Vec<String> {
    if !lines.is_empty() {
        lines.insert(0, format!("// {comment}"));
    }
    lines
}

/// Comments on what only the artist can decide.
pub fn hints(images: &[&ArtImage]) -> Vec<String> {
    let mut lines = Vec::new();
    let is_large =
        |image: &&&ArtImage| image.role == Role::Whole && image.is_still && !image.size.fits_in(LARGEST_FRAME);
    if let Some(sheet) = images.iter().find(is_large) {
        let from = quoted(&escape_glob(&sheet.file()));
        lines
            .push("// If an image is itself a sheet, set `cell` to its frames' size and cut it up instead:".to_owned());
        lines.push(format!("// {{ \"name\": \"piece_{{0..3}}\", \"from\": {from}, \"slice\": {{}} }},"));
    }
    let mut marks = images.iter().filter_map(|image| match &image.slices {
        Slices::Marks(slice) => Some([quoted(&image.file()), quoted(slice)]),
        _ => None,
    });
    if let Some([file, slice]) = marks.next() {
        lines.push(format!(
            "// An entry for {file} can make a slice a box: \"boxes\": {{ \"hit\": {{ \"slice\": {slice} }} }}"
        ));
    }
    lines
}

fn numbered_frames(image: &ArtImage) -> Vec<NumberedFrame> {
    let names = match (image.role, &image.slices, split_strip(&image.stem)) {
        (Role::Strip(_), _, Some((name, _))) => vec![name.to_owned()],
        (Role::Sliced, Slices::Drawings { names, .. }, _) => {
            names.iter().map(|slice| format!("{}_{slice}", image.stem)).collect()
        }
        (Role::Guided, ..) => vec![image.unguided_name().to_owned()],
        _ => vec![image.stem.clone()],
    };
    let is_one_frame = image.is_still && matches!(image.role, Role::Whole | Role::Guided);
    names.into_iter().map(|name| NumberedFrame { name, size: is_one_frame.then_some(image.size) }).collect()
}
