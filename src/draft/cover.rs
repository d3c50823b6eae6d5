//! Finds a few globs that match some images and no others.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::art_scan::ArtImage;
use super::roles::without_sheet_suffix;
use super::spec_text::{escape_glob, quoted};
use crate::syntax::json_lines::row;

/// Each image gets the widest glob for its ending that matches none of `others`, or else its own path.
pub fn cover<'a>(
    chosen: impl IntoIterator<Item = &'a ArtImage>,
    others: impl IntoIterator<Item = &'a ArtImage>,
) -> Vec<String> {
    let mut too_wide = FxHashSet::default();
    for image in others {
        too_wide.extend(globs_for(image, "").chain(globs_for(image, sheet_suffix(image))));
    }
    let widest = |image: &ArtImage| {
        let glob = globs_for(image, sheet_suffix(image)).find(|glob| !too_wide.contains(glob));
        glob.unwrap_or_else(|| escape_glob(&image.file()))
    };
    joined(&IndexSet::from_iter(chosen.into_iter().map(widest)))
}

/// Many globs that differ in one folder's or one file's name become one, such as `actors/{ant,bat,cat,dog}/*.png`.
fn joined(globs: &IndexSet<String>) -> Vec<String> {
    const FEWEST_JOINED: usize = 4;
    let mut groups: IndexMap<(&str, &str), Vec<&str>> = IndexMap::new();
    for glob in globs {
        let end = if glob.starts_with('*') { Some(0) } else { glob.find("/*").or(glob.rfind('.')) }.unwrap_or(0);
        let start = glob[..end].rfind('/').map_or(0, |slash| slash + 1);
        groups.entry((&glob[..start], &glob[end..])).or_default().push(&glob[start..end]);
    }
    let mut all = Vec::new();
    for ((before, after), mut names) in groups {
        let choice = format!("{{{}}}", names.join(","));
        // In braces, `..` may be read as a range.
        if names.len() >= FEWEST_JOINED && !choice.contains("..") {
            names = vec![&choice];
        }
        all.extend(names.iter().map(|name| format!("{before}{name}{after}")));
    }
    all
}

fn sheet_suffix(image: &ArtImage) -> &str {
    without_sheet_suffix(&image.stem).map_or("", |bare| &image.stem[bare.len()..])
}

/// From the widest to the narrowest.
fn globs_for(image: &ArtImage, suffix: &str) -> impl Iterator<Item = String> {
    let ends = image.stem.match_indices('/').map(|(slash, _)| slash + 1);
    let folders: Vec<String> = [0].into_iter().chain(ends).map(|end| escape_glob(&image.stem[..end])).collect();
    let file = format!("*{suffix}{}", image.extension);
    let beside = folders.last().map(|folder| format!("{folder}{file}"));
    folders.into_iter().map(move |folder| format!("{folder}**/{file}")).chain(beside)
}

/// As JSON: one text, or a list.
pub fn one_or_many(texts: &[String]) -> String {
    match texts {
        [only] => quoted(only),
        _ => row(texts.iter().map(|text| quoted(text))),
    }
}
