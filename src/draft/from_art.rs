//! Drafts a spec for a folder of art.

use indexmap::{IndexMap, IndexSet};

use super::art_scan::{ArtImage, ArtScan, split_at_nine};
use super::fold::fold;
use super::numbered;
use super::spec_text::{self, SpecText, VarTable, escape_glob, most_common, quoted};
use crate::raster::Size;
use crate::spec::{DEFAULT_NAME, SOURCE_FOLDER};
use crate::syntax::json_lines::row;
use crate::syntax::name;

/// Past this many patterns or folders, a glob is easier to read.
const MOST_ENTRIES: usize = 16;
/// More folders than this are more likely characters of one sheet than kinds of art.
const MOST_SHEETS: usize = 12;
/// Fewer images than this say nothing about what their folder is like.
const FEWEST_TYPICAL: usize = 3;
/// A larger image is more likely a sheet than a frame.
const LARGEST_FRAME: Size = Size::square(256);

/// The images of each folder, with stems that start there. The folder `""` has those that are in none.
type ImagesByFolder<'a> = IndexMap<&'a str, Vec<ArtImage>>;

pub fn draft(scan: &ArtScan) -> String {
    let mut spec = SpecText::default();
    spec.comment("Each image is a frame, named by its path without the extension.");
    let (parent, folders) = by_folder(&scan.images);
    if !differ_plainly(&folders) {
        if !scan.is_in_source {
            spec.set("source", quoted("."));
        }
        spec.set("out", quoted(&scan.out));
        write_ignore(scan.ignored.iter().map(String::as_str), &scan.images, &mut spec);
        write_sheet(&scan.images, &mut spec);
        return spec.finish();
    }

    spec.set("out", quoted(&scan.out));
    let mut lines = vec!["// These folders hold different kinds of art, so each is a sheet.".to_owned()];
    for (&folder, images) in &folders {
        let mut sheet = SpecText::default();
        let root = if scan.is_in_source { SOURCE_FOLDER } else { "" };
        let path: Vec<&str> = [root, parent, folder].into_iter().filter(|part| !part.is_empty()).collect();
        sheet.set("source", quoted(&if path.is_empty() { ".".to_owned() } else { path.join("/") }));
        let others = folders.keys().copied().filter(|other| folder.is_empty() && !other.is_empty());
        let not_art = scan.ignored.iter().map(String::as_str).filter(|_| path.is_empty());
        write_ignore(others.chain(not_art), images, &mut sheet);
        write_sheet(images, &mut sheet);
        let text = format!("{}: {},", quoted(sheet_name(folder)), sheet.finish().trim_end());
        lines.extend(text.lines().map(str::to_owned));
    }
    spec.block("sheets", ['{', '}'], &lines);
    spec.finish()
}

/// The deepest folder that holds all the images, and the folders in it.
fn by_folder(images: &[ArtImage]) -> (&str, ImagesByFolder<'_>) {
    let starts = images[0].stem.rmatch_indices('/').map(|(slash, _)| &images[0].stem[..=slash]);
    let start = starts.chain([""]).find(|start| images.iter().all(|image| image.stem.starts_with(start))).unwrap_or("");
    let mut folders = ImagesByFolder::new();
    for image in images {
        let path = &image.stem[start.len()..];
        let (folder, stem) = path.split_once('/').unwrap_or(("", path));
        folders.entry(folder).or_default().push(ArtImage { stem: stem.to_owned(), ..image.clone() });
    }
    (start.trim_end_matches('/'), folders)
}

/// Whether some folders differ in the size of most of their images, or in having nine-slices, and each can be a sheet.
fn differ_plainly(folders: &ImagesByFolder<'_>) -> bool {
    let mut kinds = IndexSet::new();
    for (_, images) in folders.iter().filter(|(folder, images)| !folder.is_empty() && images.len() >= FEWEST_TYPICAL) {
        let size = most_common(images.iter().map(|image| image.size));
        let is_usual = images.iter().filter(|image| image.size == size).count() * 2 > images.len();
        kinds.insert((is_usual.then_some(size), images.iter().any(|image| image.has_guides)));
    }
    let mut names = IndexSet::new();
    let is_free = |name: &str| {
        name::check_file_name_part(name, "a sheet").is_ok()
            && !name::is_windows_device(name)
            && names.insert(name::folded(name))
    };
    // If most images are in no folder, the folders are only parts of that one set.
    let in_none = folders.get("").map_or(0, Vec::len);
    kinds.len() > 1
        && in_none * 2 <= folders.values().map(Vec::len).sum()
        && folders.len() <= MOST_SHEETS
        && folders.keys().map(|folder| sheet_name(folder)).all(is_free)
}

fn sheet_name(folder: &str) -> &str {
    if folder.is_empty() { DEFAULT_NAME } else { folder }
}

/// Also ignores each working copy that a glob for its extension would take.
fn write_ignore<'a>(paths: impl Iterator<Item = &'a str>, images: &[ArtImage], spec: &mut SpecText) {
    let mut globs: Vec<String> = paths.map(|path| quoted(&escape_glob(path))).collect();
    let extensions: IndexSet<&String> = images.iter().map(|image| &image.extension).collect();
    for image in images {
        let taken = image.passed_over.iter().filter(|extension| extensions.contains(extension));
        globs.extend(taken.map(|extension| quoted(&escape_glob(&format!("{}{extension}", image.stem)))));
    }
    if !globs.is_empty() {
        spec.set("ignore", row(globs));
    }
}

/// The layout, the frames and the animations.
fn write_sheet(images: &[ArtImage], spec: &mut SpecText) {
    let options = if write_layout(images, spec) { ", \"size\": \"auto\"" } else { "" };
    // If `panel.png` has the name already, `panel.9.png` must keep its own.
    let stems: IndexSet<String> = images.iter().map(|image| name::folded(&image.stem)).collect();
    let (guided, plain): (Vec<&ArtImage>, Vec<&ArtImage>) =
        images.iter().partition(|image| image.has_guides && !stems.contains(&name::folded(frame_name(image))));

    let mut vars = VarTable::default();
    let mut frames = guide_entries(&guided, &plain, options);
    let (opt_in, usual): (Vec<&ArtImage>, Vec<&ArtImage>) = plain.iter().partition(|image| image.is_opt_in);
    if !usual.is_empty() {
        frames.extend(named_entries(&usual, options, &mut vars).unwrap_or_else(|| glob_entries(&usual, options)));
    }
    frames.extend(opt_in_entries(&opt_in, options));
    if let Some(sheet) = plain.iter().find(|image| image.is_still && !image.size.fits_in(LARGEST_FRAME)) {
        let from = quoted(&escape_glob(&format!("{}{}", sheet.stem, sheet.extension)));
        let hint = "// If an image is itself a sheet, set `cell` to its frames' size and cut it up instead:";
        frames.push(hint.to_owned());
        frames.push(format!("// {{ \"name\": \"piece_{{0..3}}\", \"from\": {from}, \"slice\": {{}} }},"));
    }
    let names = guided.iter().map(|image| (frame_name(image), image.is_still));
    let names = names.chain(plain.iter().map(|image| (&*image.stem, image.is_still)));
    let anims = numbered::anim_lines(&names.collect::<Vec<_>>(), &mut vars);
    vars.write(spec);
    spec.block("frames", ['[', ']'], &frames);
    spec.block("anims", ['{', '}'], &anims);
}

/// Returns whether the layout is a grid on which some frames take several cells.
fn write_layout(images: &[ArtImage], spec: &mut SpecText) -> bool {
    let sizes = || images.iter().map(|image| image.size);
    let cell = most_common(sizes());
    let others = sizes().filter(|&size| size != cell).count();
    let fills_cells = |size: Size| size.w.is_multiple_of(cell.w) && size.h.is_multiple_of(cell.h);
    let is_grid = others * 2 <= images.len() && sizes().all(fills_cells);
    let largest = sizes().fold(cell, Size::covering);
    if is_grid {
        spec.set("cell", spec_text::size(cell));
    } else {
        spec.comment("The images differ in size, so they are packed closely and not on a grid.");
        spec.set("layout", quoted("tight"));
    }
    // The default sixteen columns are too few for an image that is wider than that.
    if is_grid && largest.w / cell.w > 16 {
        spec.set("columns", largest.w / cell.w);
    }
    spec.set_max_size(largest);
    is_grid && others > 0
}

/// Of a `.9` file.
fn frame_name(image: &ArtImage) -> &str {
    split_at_nine(&image.stem).map_or(&image.stem, |(name, _)| name)
}

/// An entry for each way that the `.9` files' names end, such as `.9.png` or `.9.still.ase`.
fn guide_entries(guided: &[&ArtImage], plain: &[&ArtImage], options: &str) -> Vec<String> {
    let after_nine = |image: &ArtImage| Some(format!("{}{}", split_at_nine(&image.stem)?.1, image.extension));
    let endings: IndexSet<String> = guided.iter().filter_map(|image| after_nine(image)).collect();
    let mut lines = Vec::new();
    for ending in endings {
        let mut keys = match ending.rfind('.') {
            Some(0) => format!("\"files\": \"**/*.9{ending}\""),
            _ => {
                format!("\"files\": {}, \"name\": \"{{**x}}.9\"", quoted(&format!("{{**x}}.9{}", escape_glob(&ending))))
            }
        };
        let others = plain.iter().filter(|image| after_nine(image).as_ref() == Some(&ending));
        let others: Vec<String> =
            others.map(|image| quoted(&escape_glob(&format!("{}{}", image.stem, image.extension)))).collect();
        if !others.is_empty() {
            keys += &format!(", \"exclude\": {}", row(others));
        }
        lines.push(format!("{{ {keys}, \"nine_slice\": \"guides\"{options} }},"));
    }
    if !lines.is_empty() {
        lines.insert(0, "// The black marks around a .9 file say which part of it stretches.".to_owned());
    }
    lines
}

/// A glob for each kind of file that is read only where a spec spells out its extension.
fn opt_in_entries(images: &[&ArtImage], options: &str) -> Vec<String> {
    let extensions: IndexSet<&String> = images.iter().map(|image| &image.extension).collect();
    extensions.iter().map(|extension| format!("{{ \"files\": \"**/*{extension}\"{options} }},")).collect()
}

/// The frames by name, if few patterns name them all.
fn named_entries(images: &[&ArtImage], options: &str, vars: &mut VarTable) -> Option<Vec<String>> {
    let stems: IndexSet<&str> =
        images.iter().map(|image| image.is_still.then_some(&*image.stem)).collect::<Option<_>>()?;
    let folded = Some(fold(stems)).filter(|folded| folded.len() <= MOST_ENTRIES)?;
    let patterns = vars.patterns(&folded).into_iter().map(|pattern| quoted(&pattern));
    let entries =
        patterns.map(|name| if options.is_empty() { name + "," } else { format!("{{ \"name\": {name}{options} }},") });
    let note = "// In the sheet's order. Add a name before its file exists, and it gets a placeholder.".to_owned();
    Some([note].into_iter().chain(entries).collect())
}

fn glob_entries(images: &[&ArtImage], options: &str) -> Vec<String> {
    let glob =
        |image: &&ArtImage| image.stem.split_once('/').map_or("*".to_owned(), |(top, _)| escape_glob(top) + "/**");
    let mut globs: IndexSet<String> = images.iter().map(glob).collect();
    if globs.len() > MOST_ENTRIES {
        globs = IndexSet::from(["**".to_owned()]);
    }
    let mut lines = vec!["// New files join the sheet by themselves.".to_owned()];
    if images.iter().any(|image| !image.is_still) {
        lines.push("// An animated file declares its own frames and animations.".to_owned());
    }
    lines.extend(globs.iter().map(|glob| format!("{{ \"files\": {}{options} }},", quoted(glob))));
    lines
}
