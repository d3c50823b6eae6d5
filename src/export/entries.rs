//! For formats that list rectangles page by page: what is on each page, and names for repeated entries.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::Job;
use crate::atlas::{Atlas, AtlasAnim, AtlasFrame};
use crate::diagnostic::{Diagnostic, words};
use crate::syntax::name;

/// A rectangle under one name. A frame may have several.
pub(super) struct Entry<'a> {
    pub name: Cow<'a, str>,
    pub region: &'a AtlasFrame,
    /// In milliseconds.
    pub duration: Option<f64>,
}

impl<'a> Entry<'a> {
    pub fn new(name: impl Into<Cow<'a, str>>, region: &'a AtlasFrame) -> Self {
        Self { name: name.into(), region, duration: None }
    }

    pub fn persistent(self, duration: f64) -> Self {
        Self { duration: Some(duration), ..self }
    }
}

/// Each page's frames, in the atlas's order.
pub(super) fn frames_by_page(atlas: &Atlas) -> Vec<Vec<Entry<'_>>> {
    let mut pages: Vec<Vec<_>> = atlas.pages.iter().map(|_| Vec::new()).collect();
    atlas.frames.iter().for_each(|(name, region)| pages[region.page].push(Entry::new(name, region)));
    pages
}

pub(super) type Anims<'a> = Vec<(&'a str, &'a AtlasAnim)>;

/// Each page's animations, for an engine that cannot play one across pages.
pub(super) fn anims_by_page<'a>(job: &Job<'a>) -> Result<Vec<Anims<'a>>, Diagnostic> {
    let atlas = &job.sheet.atlas;
    let mut pages = vec![Vec::new(); atlas.pages.len()];
    for (name, clip) in &atlas.anims {
        let page = atlas.frames[&clip.frames[0]].page;
        if let Some(stray) = clip.frames.iter().find(|&frame| atlas.frames[frame].page != page) {
            let cause = format!("cannot play {}, whose frames are on several pages", words::quoted(name));
            return Err(job.refuse(&cause, "raise `max_size`, or run `bakesheet pack --compact`").for_frame(stray));
        }
        pages[page].push((name.as_str(), clip));
    }
    Ok(pages)
}

pub(super) fn refuse_reserved_frames(job: &Job<'_>, reserved: &[&str]) -> Result<(), Diagnostic> {
    reserved.iter().find(|&&name| job.sheet.atlas.frames.contains_key(name)).map_or(Ok(()), |name| {
        let cause = format!("cannot hold a frame called {}, a name that its loader reserves", words::quoted(name));
        Err(job.refuse(&cause, "rename the frame").for_frame(name))
    })
}

/// Hands out `frame@note`, with more `@` where that is taken, in any case, by a frame or an earlier alias.
pub(super) struct Aliases(FxHashSet<String>);

impl Aliases {
    pub fn new(atlas: &Atlas) -> Self {
        Self(atlas.frames.keys().filter(|frame| frame.contains('@')).map(|frame| name::folded(frame)).collect())
    }

    pub fn make(&mut self, frame: &str, note: &str) -> String {
        let mut alias = format!("{frame}@{note}");
        while !self.0.insert(name::folded(&alias)) {
            alias.insert(frame.len(), '@');
        }
        alias
    }
}

/// The number that JavaScript takes a key for, if it does.
pub(super) fn as_index(name: &str) -> Option<usize> {
    name.parse::<u32>().ok().filter(|&index| index < u32::MAX && index.to_string() == name).map(|index| index as usize)
}

/// JavaScript lists an object's numeric keys first, ascending. In that order, a position means the same to any reader.
pub(super) fn sort_like_javascript(entries: &mut [Entry<'_>]) {
    entries.sort_by_cached_key(|entry| as_index(&entry.name).unwrap_or(usize::MAX));
}

/// For formats with no fractions.
pub(super) fn whole_ms(duration: f64) -> f64 {
    duration.round().max(1.0)
}

/// To the microsecond, so that a sixth of a second is written `166.667`.
pub(super) fn short_ms(duration: f64) -> f64 {
    (duration * 1000.0).round() / 1000.0
}

/// The pivot in whole pixels from the top left of the whole frame.
pub(super) fn pivot_pixels(region: &AtlasFrame) -> Option<[i64; 2]> {
    let whole = region.whole();
    region.geometry.pivot.map(|[x, y]| [x * f64::from(whole.w), y * f64::from(whole.h)].map(|at| at.round() as i64))
}
