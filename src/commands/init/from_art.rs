//! The spec for a folder of art.

use indexmap::{IndexMap, IndexSet};

use super::anims;
use super::art_scan::{ArtImage, ArtScan};
use super::fold::{fold, is_number, split_last};
use super::grid::{most_common, write_max_size};
use super::spec_text::{self, SpecText, VarTable, quoted};
use crate::atlas::AtlasAnim;
use crate::raster::Size;
use crate::spec::DEFAULT_FPS;
use crate::syntax::json_lines::row;

/// Past this many patterns or folders, a glob is easier to read.
const MOST_ENTRIES: usize = 16;
const MOST_SUGGESTIONS: usize = 8;
/// A longer run of numbered files is more likely a tile set than an animation.
const LONGEST_ANIMATION: usize = 24;
/// A larger image is more likely a sheet than a frame.
const LARGEST_FRAME: Size = Size::square(256);

pub fn draft(scan: &ArtScan) -> String {
    let mut spec = SpecText::default();
    spec.comment("Each image is a frame, named by its path without the extension.");
    if !scan.is_in_source {
        spec.set("source", quoted("."));
    }
    spec.set("out", quoted(&scan.out));
    if !scan.ignored.is_empty() {
        spec.set("ignore", row(scan.ignored.iter().map(|name| quoted(&escape_glob(name)))));
    }

    let sizes = || scan.images.iter().map(|image| image.size);
    let cell = most_common(sizes());
    let others = sizes().filter(|&size| size != cell).count();
    let fills_cells = |size: Size| size.w.is_multiple_of(cell.w) && size.h.is_multiple_of(cell.h);
    let is_grid = others * 2 <= scan.images.len() && sizes().all(fills_cells);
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
    write_max_size(largest, &mut spec);

    let options = if is_grid && others > 0 { ", \"size\": \"auto\"" } else { "" };
    let mut frames = named_entries(&scan.images, options, &mut spec).unwrap_or_else(|| glob_entries(scan, options));
    if let Some(sheet) = scan.images.iter().find(|image| image.is_still && !image.size.fits_in(LARGEST_FRAME)) {
        let from = quoted(&escape_glob(&format!("{}.png", sheet.stem)));
        let hint = "// If an image is itself a sheet, set `cell` to its frames' size and cut it up instead:";
        frames.push(hint.to_owned());
        frames.push(format!("// {{ \"name\": \"piece_{{0..3}}\", \"from\": {from}, \"slice\": {{}} }},"));
    }
    spec.block("frames", ['[', ']'], &frames);
    spec.block("anims", ['{', '}'], &suggestions(&scan.images));
    spec.finish()
}

/// The frames by name, if few patterns name them all. Their vars are written to `spec`.
fn named_entries(images: &[ArtImage], options: &str, spec: &mut SpecText) -> Option<Vec<String>> {
    let stems: IndexSet<&str> =
        images.iter().map(|image| image.is_still.then_some(&*image.stem)).collect::<Option<_>>()?;
    let folded = Some(fold(stems)).filter(|folded| folded.len() <= MOST_ENTRIES)?;
    let mut vars = VarTable::default();
    let patterns = vars.patterns(&folded).into_iter().map(|pattern| quoted(&pattern));
    let entries =
        patterns.map(|name| if options.is_empty() { name + "," } else { format!("{{ \"name\": {name}{options} }},") });
    vars.write(spec);
    let note = "// In the sheet's order. Add a name before its file exists, and it gets a placeholder.".to_owned();
    Some([note].into_iter().chain(entries).collect())
}

fn glob_entries(scan: &ArtScan, options: &str) -> Vec<String> {
    let glob =
        |image: &ArtImage| image.stem.split_once('/').map_or("*".to_owned(), |(top, _)| escape_glob(top) + "/**");
    let mut globs: IndexSet<String> = scan.images.iter().map(glob).collect();
    if globs.len() > MOST_ENTRIES {
        globs = IndexSet::from(["**".to_owned()]);
    }
    let mut lines = vec!["// New files join the sheet by themselves.".to_owned()];
    if scan.images.iter().any(|image| !image.is_still) {
        lines.push("// An animated file declares its own frames and animations.".to_owned());
    }
    lines.extend(globs.iter().map(|glob| format!("{{ \"files\": {}{options} }},", quoted(glob))));
    lines
}

/// In a glob a backslash before `*` would separate folders, so a class stands for it.
fn escape_glob(path: &str) -> String {
    let escaped = |c: char| match c {
        '{' | '}' | ',' | '[' | ']' | '?' => format!("\\{c}"),
        '*' => "[*]".to_owned(),
        _ => c.to_string(),
    };
    path.chars().map(escaped).collect()
}

/// Runs of numbered files, as comments: only the artist knows whether they move.
fn suggestions(images: &[ArtImage]) -> Vec<String> {
    let mut runs: IndexMap<&str, IndexSet<&String>> = IndexMap::new();
    for image in images.iter().filter(|image| image.is_still) {
        let (head, last) = split_last(&image.stem);
        let name = head.trim_end_matches(['_', '-', ' ', '.', '/']);
        if is_number(last) && !name.is_empty() {
            runs.entry(name).or_default().insert(&image.stem);
        }
    }
    runs.retain(|_, frames| (2..=LONGEST_ANIMATION).contains(&frames.len()));
    let note = "// These numbered files may be animations. Uncomment those that are.".to_owned();
    let mut lines = Vec::from_iter((!runs.is_empty()).then_some(note));
    for (name, frames) in runs.iter().take(MOST_SUGGESTIONS) {
        let frames = frames.iter().copied().cloned().collect();
        let anim = AtlasAnim { frames, fps: DEFAULT_FPS, durations: None, looping: true };
        lines.push(format!("// {}", anims::line(name, &anim, "")));
    }
    if runs.len() > MOST_SUGGESTIONS {
        lines.push(format!("// There are {} more such runs.", runs.len() - MOST_SUGGESTIONS));
    }
    lines
}
