//! JSON Schemas for editors, over the parser's own lists of keys and names.
//!
//! They hold the shape of a file. Whether its names exist and its options agree is for the parser to say.

mod atlas;
mod entry;
mod export;
mod palette;
mod spec;

pub use atlas::atlas;
pub use palette::palette;
pub use spec::spec;
