//! A sprite-sheet packer for pixel art.
//!
//! The library does what the commands of the same names do, for build scripts and tools. All that can be
//! set is set in the project's `bakesheet.json`.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let project = folder.path();
//! std::fs::write(project.join("bakesheet.json"), r#"{ "frames": ["hero_{n,s}_{0..3}"] }"#)?;
//! assert!(!bakesheet::check(project)?.stale.is_empty());
//!
//! let packed = bakesheet::pack(project)?;
//! assert_eq!(packed.written, [project.join("sheet.png"), project.join("sheet.json")]);
//! assert!(bakesheet::check(project)?.stale.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Imports point one way; docs/architecture.md has the order.
mod api;
mod atlas;
mod bake;
mod build;
mod cache;
#[doc(hidden)]
pub mod cli;
mod codec;
mod commands;
mod diagnostic;
mod diff;
mod effect;
mod export;
mod frames;
mod fs;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzz;
mod geometry;
mod ids;
mod import;
mod layout;
mod limits;
mod lint;
mod output;
mod palette;
mod placeholder;
mod preview;
mod progress;
mod project;
mod raster;
mod schema;
mod source;
mod spec;
mod syntax;
mod web;

pub use api::{Checked, Error, Packed, check, pack};
pub use diagnostic::{Diagnostic, Level};
