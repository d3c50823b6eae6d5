//! The second stage: finds the frames that the spec refers to by name.
//!
//! It also adds the frames that no entry names: the steps of mirrored animations, and the tiles of autotile maps.

mod anims;
mod autotiles;
mod copies;
mod mirrors;
mod references;
mod variants;

pub use anims::{Anim, Event};
pub use autotiles::Autotile;
pub use variants::{UnmatchedFilter, Variant};

use super::declare::Declared;
use super::table::FrameTable;
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::ids::FrameId;
use crate::source::{Finder, SourceIndex};
use crate::spec::{DefaultSize, Spec};
use anims::AnimTable;
use references::References;

pub(super) struct Resolved {
    pub table: FrameTable,
    pub default_size: DefaultSize,
    /// The frames that have an original, each after it. Those that copy each other in a circle are left out.
    pub copy_order: Vec<FrameId>,
    pub anims: Vec<Anim>,
    pub autotiles: Vec<Autotile>,
    pub variants: Vec<Variant>,
    pub unmatched_filters: Vec<UnmatchedFilter>,
}

pub(super) fn resolve(
    spec: &Spec,
    declared: Declared,
    finder: &mut Finder<'_>,
    errors_before: usize,
    report: &mut Report,
) -> Result<Resolved, Stopped> {
    let Declared { table, default_size, file_anims, budget } = declared;
    let mut references = References::new(table, budget, report);
    let mut anims = AnimTable::new(spec, file_anims, &mut references)?;
    mirrors::declare_mirrors_and_tiles(spec, &mut anims, finder, &mut references)?;
    if references.table.frames.is_empty() {
        report.stop_if_errors_since(errors_before)?;
        return Err(report.stop(no_frames(spec, finder.index)));
    }

    copies::resolve(&mut references);
    let anims = anims.resolve_all(finder, &mut references)?;
    let autotiles = autotiles::resolve(spec, &mut references);
    let (variants, unmatched_filters) = variants::resolve(spec, &mut references);
    let mut table = references.table;
    let copy_order = copies::order(&mut table, report);
    for &copy in &copy_order {
        if let Some(original) = table.frames[copy].copied() {
            table.frames[copy].replacement_layers = table.frames[original].replacement_layers.clone();
        }
    }
    Ok(Resolved { table, default_size, copy_order, anims, autotiles, variants, unmatched_filters })
}

fn no_frames(spec: &Spec, sources: &SourceIndex) -> Diagnostic {
    let settings = &spec.settings;
    let message = match settings.given("frames") {
        Some(_) => "the spec declares no frames".to_owned(),
        None => format!("there are no images in {}", words::path(&settings.source)),
    };
    let help = "add PNG files, or name frames in the spec's `frames` to get placeholders for them";
    let help = sources.apng_help(|_| true).unwrap_or_else(|| help.to_owned());
    Diagnostic::error(Code::NoFrames, message).at(&settings.place_of(&["frames", "source"])).with_help(help)
}
