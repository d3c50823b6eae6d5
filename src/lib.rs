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
//!
//! The default feature, `cli`, is the command line. A build script can leave it out, and then compiles fewer crates:
//!
//! ```toml
//! [build-dependencies]
//! bakesheet = { path = "../bakesheet", default-features = false }
//! ```

// Shared modules have items that only the command line uses. The default build still finds code that nothing uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Imports point one way; docs/architecture.md has the order.
mod api;
mod atlas;
mod bake;
mod build;
mod cache;
mod codec;
mod commands;
mod diagnostic;
mod effect;
mod export;
mod fingerprint;
mod frames;
mod fs;
mod geometry;
mod ids;
mod import;
mod layout;
mod limits;
mod lint;
mod palette;
mod placeholder;
mod plan;
mod progress;
mod project;
mod proof;
mod raster;
mod source;
mod spec;
mod syntax;
mod write;

#[cfg(feature = "cli")]
mod adopt;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod colors;
#[cfg(feature = "cli")]
mod diff;
#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub mod fuzz;
#[cfg(feature = "cli")]
mod preview;
#[cfg(feature = "cli")]
mod schema;
#[cfg(feature = "cli")]
mod web;

pub use api::{Checked, Error, Packed, check, pack};
pub use diagnostic::{Diagnostic, Level};
