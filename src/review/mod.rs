//! Looks at sheets on behalf of people: lints and diffs. Nothing here changes a frame.

pub mod diff;
pub mod lint;
pub mod todo;
mod web;
