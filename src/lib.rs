//! A sprite-sheet packer for pixel art.
//!
//! [`pack`] and [`check`] do what the commands of the same names do. [`Options`] has the flags of the command line, and
//! can also [build](Options::build) each [`Sheet`] as data, from the disk or from [`MemoryFiles`].
//!
//! # In a build script
//!
//! This `build.rs` bakes the game's art into `OUT_DIR`, from where `include_bytes!` takes it:
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(folder.path())?;
//! # std::fs::create_dir("art")?;
//! # std::fs::write("art/bakesheet.json", r#"{ "frames": ["hero_{n,s}_{0..3}"] }"#)?;
//! # unsafe { std::env::set_var("OUT_DIR", folder.path()) };
//! let mut options = bakesheet::Options::default();
//! options.out = Some(std::env::var("OUT_DIR")?.into());
//!
//! let built = options.build("art")?;
//! for output in built.sheets.iter().flat_map(|sheet| sheet.outputs()) {
//!     std::fs::write(output.path, output.bytes)?;
//! }
//! for input in &built.inputs {
//!     println!("cargo::rerun-if-changed={}", input.display());
//! }
//! # assert!(options.check("art")?.stale.is_empty());
//! # assert!(options.pack("art")?.written.is_empty());
//! # std::env::set_current_dir(std::env::temp_dir())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # From memory
//!
//! ```
//! # let coin_png = include_bytes!("../source/seed.png");
//! let spec = r#"{ "frames": ["coin", "hero_{0..3}"], "anims": { "walk": { "frames": "hero_*" } } }"#;
//! let files = bakesheet::MemoryFiles::default()
//!     .with("bakesheet.json", spec)
//!     .with("palette.json", r##"{ "teams": { "red": "#a83228" } }"##)
//!     .with("source/coin.png", coin_png);
//!
//! let built = bakesheet::Options::default().build_from(&files, "bakesheet.json")?;
//! let sheet = &built.sheets[0];
//! assert_eq!(sheet.frames()[1].rect, [16, 0, 16, 16]);
//! assert_eq!(sheet.anims()[0].frames.len(), 4);
//! assert_eq!(sheet.frame_pixels("hero_0", Some("red")).unwrap().rgba.len(), 16 * 16 * 4);
//! assert!(sheet.outputs()[1].path.ends_with("sheet.red.png"));
//! # Ok::<(), bakesheet::Error>(())
//! ```
//!
//! # Features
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
mod lint;
mod palette;
mod placeholder;
mod plan;
mod progress;
mod project;
mod proof;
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
#[cfg(feature = "cli")]
mod draft;
#[cfg(feature = "cli")]
mod edit;
#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub mod fuzz;
#[cfg(feature = "cli")]
mod git;
#[cfg(feature = "cli")]
mod merge;
#[cfg(feature = "cli")]
mod preview;
#[cfg(feature = "cli")]
mod schema;
#[cfg(feature = "cli")]
mod watch;
#[cfg(feature = "cli")]
mod web;

use bakesheet_pixels::{codec, limits, parallel, raster};

pub use api::{
    Anim, Built, Checked, Error, Event, Frame, Layout, Options, Output, Packed, Page, Pixels, Sheet, check, pack,
};
pub use diagnostic::{Diagnostic, Level};
pub use fs::MemoryFiles;
