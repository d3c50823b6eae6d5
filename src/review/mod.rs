//! Looks at sheets on behalf of people: lints, diffs and previews. Nothing here changes a frame.

pub mod diff;
pub mod lint;
pub mod preview;
pub mod todo;
mod web;
