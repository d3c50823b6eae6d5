//! The part of bakesheet that loops over pixels and bytes: images in memory, and their file formats.
//!
//! It is a crate of its own so that only this code is optimised hard, also for the tests. Its items may change in any
//! release: programs should use the `bakesheet` crate.

pub mod codec;
pub mod limits;
pub mod parallel;
pub mod raster;
pub mod words;
