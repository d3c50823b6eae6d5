//! Whose file is it? A file is bakesheet's own while it has a fingerprint that an atlas, or the file itself, records.

use std::path::Path;

use crate::atlas::is_same_but_for_record;
use crate::build::{Content, Output, Previous};
use crate::codec::png;
use crate::fingerprint::{Examined, Fingerprint, Format, ReadableFile, examine};
use crate::fs::Files;
use crate::syntax::text;

/// What is at a path now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Right,
    /// An atlas that is right but for its fingerprints. That makes nothing stale.
    OldRecord,
    Missing,
    Differs,
    Conflicted,
    LfsPointer,
    Damaged,
    /// On a system that ignores case, it is `Sheet.png` and not `sheet.png`. A game that is served from Linux would not
    /// find it.
    Miscased,
    Unreadable,
    /// One of our images that shows frames, which someone changed.
    Painted,
    /// Any other file of ours that someone changed.
    Changed,
    Foreign,
    /// It is no longer wanted, and holds no work.
    LeftOver,
    /// It is no longer wanted, but may hold work.
    Left,
}

impl State {
    pub fn needs_force(self) -> bool {
        matches!(self, Self::Unreadable | Self::Painted | Self::Changed | Self::Foreign)
    }

    pub fn is_stale(self) -> bool {
        !matches!(self, Self::Right | Self::OldRecord | Self::Left)
    }

    /// Follows the file's name in a sentence.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Right | Self::OldRecord => "is up to date",
            Self::Missing => "is missing",
            Self::Differs => "differs from what pack would write",
            Self::Conflicted => "has git conflict markers",
            Self::LfsPointer => "is a Git LFS pointer",
            Self::Damaged => "is damaged",
            Self::Miscased => "has its name in another case",
            Self::Unreadable => "cannot be read",
            Self::Painted => "was painted on",
            Self::Changed => "was changed after pack wrote it",
            Self::Foreign => "differs from what pack would write, and bakesheet did not write it",
            Self::LeftOver | Self::Left => "is left over from an earlier pack",
        }
    }
}

/// What the old atlases say of a file that they list.
#[derive(Clone, Debug, Default)]
pub(super) struct Listing {
    pub fingerprints: Vec<Fingerprint>,
    /// Its atlas has no fingerprints at all.
    pub is_unproven: bool,
    /// Its atlas has conflict markers.
    pub is_in_conflict: bool,
}

/// The state of the file in an output's place. `previous` is that of the output's sheet, if it has one.
pub(super) fn state_of(
    output: &Output<'_>,
    listing: Option<&Listing>,
    previous: &Previous,
    files: &dyn Files,
) -> State {
    if !files.is_file(&output.path) {
        return State::Missing;
    }
    let Ok(bytes) = files.read_bytes(&output.path) else { return State::Unreadable };
    if output.as_text().is_some_and(|text| text.as_bytes() == bytes) {
        return State::Right;
    }
    let examined = examine(&bytes);
    let found = match examined {
        Examined::Empty => return State::Damaged,
        Examined::LfsPointer => return State::LfsPointer,
        Examined::Torn | Examined::Other => None,
        Examined::Readable(found) => Some(found),
    };
    if let Some(found) = found.filter(|&found| output.matches(&bytes, found)) {
        return if is_stored_otherwise(output, &bytes, found, previous) { State::Differs } else { State::Right };
    }

    let is_text = output.format() == Format::Text;
    let old_text = found.filter(|found| found.format == Format::Text).and_then(|_| text::decode(&bytes).ok());
    let has_markers = old_text.as_ref().is_some_and(|text| text.lines().any(|line| line.starts_with("<<<<<<<")));
    let is_torn = !is_text && (examined == Examined::Torn || old_text.is_some());
    let is_ours = match &output.content {
        Content::Atlas(new) if old_text.is_some_and(|old| is_same_but_for_record(&old, new)) => {
            return State::OldRecord;
        }
        Content::Atlas(_) => previous.has_atlas_in_place,
        // The build has read it, so the new one has all that it says.
        Content::Lock(_) => true,
        // Git has both sides of a merge, and may have merged a text with no markers of its own.
        _ => listing
            .is_some_and(|listed| listed.is_unproven || is_torn || is_text && (listed.is_in_conflict || has_markers)),
    };
    let is_art = matches!(output.content, Content::Art(_));
    if !is_ours && (is_art || !found.is_some_and(|found| is_recorded(found, listing))) {
        let was_ours = listing.is_some() || !is_art && found.is_some_and(|found| found.stamp.is_some());
        return match output.content {
            _ if !was_ours => State::Foreign,
            Content::Page(_) => State::Painted,
            Content::Image(_, image) if image.shown_frames().is_some() => State::Painted,
            _ => State::Changed,
        };
    }
    match found {
        _ if has_markers => State::Conflicted,
        _ if matches!(output.content, Content::Atlas(_)) && previous.has_lost_atlas => State::Damaged,
        Some(ReadableFile { is_flawed: false, .. }) if !is_torn => State::Differs,
        _ => State::Damaged,
    }
}

/// The state of a listed file that is no longer wanted.
pub(super) fn state_of_unwanted(path: &Path, listing: &Listing, files: &dyn Files) -> State {
    let holds_no_work = files.read_bytes(path).is_ok_and(|bytes| match examine(&bytes) {
        Examined::Empty | Examined::LfsPointer => true,
        Examined::Torn | Examined::Other => false,
        Examined::Readable(found) => is_recorded(found, Some(listing)),
    });
    if holds_no_work && !listing.is_unproven { State::LeftOver } else { State::Left }
}

fn is_recorded(found: ReadableFile, listing: Option<&Listing>) -> bool {
    found.stamp == Some(found.fingerprint)
        || listing.is_some_and(|listed| listed.fingerprints.contains(&found.fingerprint))
}

/// Whether `indexed` or `bleed` has changed since a page was written. An optimiser may have changed the image's own
/// colour type, so the atlas is asked too.
fn is_stored_otherwise(output: &Output<'_>, bytes: &[u8], found: ReadableFile, previous: &Previous) -> bool {
    let Content::Page(page) = &output.content else { return false };
    found.is_sealed && png::is_indexed(bytes) != page.is_indexed()
        || previous.storage.is_some_and(|was| was != page.storage())
}
