//! Aseprite's JSON hash, for each page and look.
//!
//! Some readers find a tag's steps by position, and others by the keys `"0"`, `"1"`… So the file starts with a
//! timeline in which the two agree, and the frames follow under their own names.

use rustc_hash::FxHashMap;

use super::entries::{self, Anims, Entry};
use super::packer_json::{self as json, member};
use super::{File, Job, phaser, step_times};
use crate::atlas::AtlasFrame;
use crate::diagnostic::{Diagnostic, words};
use crate::limits;
use crate::raster::Rect;
use crate::syntax::json::string;

/// Every entry needs a duration. This is the one that Aseprite gives a new frame.
const STILL_MS: f64 = 100.0;

pub(super) fn files(job: &Job<'_>) -> Result<Vec<File>, Diagnostic> {
    let atlas = &job.sheet.atlas;
    entries::refuse_reserved_frames(job, phaser::RESERVED_FRAMES)?;
    let mut files = Vec::new();
    let pages = entries::frames_by_page(atlas).into_iter().zip(entries::anims_by_page(job)?);
    for (page, (mut stills, anims)) in pages.enumerate() {
        entries::sort_like_javascript(&mut stills);
        let (mut all, tags) = timeline(job, &stills, anims)?;
        let end = all.len();
        stills.retain(|still| entries::as_index(&still.name).is_none_or(|number| number >= end));
        all.extend(stills.into_iter().map(|still| still.persistent(STILL_MS)));

        let frames = member("frames", json::object(1, all.iter().map(|entry| json::keyed(&entry.name, entry, ""))));
        let lists = [("frameTags", tags), ("layers", Vec::new()), ("slices", Vec::from_iter(pivot_slice(&all)))]
            .map(|(key, items)| member(key, json::array(2, items)));
        for look in job.sheet.atlas.base_and_variants() {
            let mut meta = vec![member("app", string("bakesheet")), member("version", string("1"))];
            meta.extend(json::about(&atlas.pages[page], look).into_iter().chain(lists.clone()));
            let text = json::document([frames.clone(), member("meta", json::object(1, meta))]);
            files.push(job.file(page, look, "aseprite.json", text));
        }
    }
    Ok(files)
}

/// The numbered entries, and the tags. A frame whose own name is a number keeps it, and the tags go around it.
fn timeline<'a>(
    job: &Job<'a>,
    stills: &[Entry<'a>],
    anims: Anims<'a>,
) -> Result<(Vec<Entry<'a>>, Vec<String>), Diagnostic> {
    let regions = &job.sheet.atlas.frames;
    let numbered: FxHashMap<usize, &AtlasFrame> =
        stills.iter().filter_map(|still| Some((entries::as_index(&still.name)?, still.region))).collect();
    let (mut line, mut tags, mut skipped) = (Vec::new(), Vec::new(), 0);
    for (name, clip) in anims {
        let (mut from, steps) = (line.len(), clip.frames.len());
        while let Some(taken) = (from..from + steps).find(|at| numbered.contains_key(at)) {
            skipped += taken - from;
            from = taken + 1;
            if skipped > limits::FRAMES {
                let cause = format!("has no room for {} between the frames named by numbers", words::quoted(name));
                return Err(job.refuse(&cause, "start those frames' names with a letter"));
            }
        }
        let filler = &regions[&clip.frames[0]];
        let passed = (line.len()..from).map(|at| (numbered.get(&at).copied().unwrap_or(filler), STILL_MS));
        let played = clip.frames.iter().map(|frame| &regions[frame]).zip(step_times(clip));
        for (region, ms) in passed.chain(played) {
            line.push(Entry::new(line.len().to_string(), region).persistent(entries::whole_ms(ms)));
        }
        let (name, to, repeat) = (string(name), line.len() - 1, if clip.looping { "" } else { r#", "repeat": "1""# });
        tags.push(format!(r#"{{ "name": {name}, "from": {from}, "to": {to}, "direction": "forward"{repeat} }}"#));
    }
    Ok((line, tags))
}

/// One slice holds all pivots. A key lasts until the next, and an empty one ends the slice.
fn pivot_slice(all: &[Entry<'_>]) -> Option<String> {
    let (mut keys, mut current) = (Vec::new(), None);
    for (frame, Entry { region, .. }) in all.iter().enumerate() {
        let key = entries::pivot_pixels(region).map(|pivot| (region.whole().size().at(0, 0), pivot));
        if key != current {
            let (bounds, [x, y]) = key.unwrap_or((Rect::default(), [0, 0]));
            let bounds = json::rect(bounds);
            keys.push(format!(r#"{{ "frame": {frame}, "bounds": {bounds}, "pivot": {{"x":{x},"y":{y}}} }}"#));
            current = key;
        }
    }
    (!keys.is_empty())
        .then(|| format!(r##"{{ "name": "pivot", "color": "#0000ffff", "keys": {} }}"##, json::array(3, keys)))
}
