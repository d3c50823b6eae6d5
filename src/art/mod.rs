//! Finds, declares and draws frames, and resolves references to them. Nothing here knows where a frame goes.

mod anims;
mod declare;
mod draw;
mod library;
mod looks;
mod maps;
pub mod placeholder;
mod roster;
mod sources;
mod sprite;
mod stand_in;

use std::path::Path;
use std::sync::Arc;

pub use anims::Anim;
pub use library::damaged;
pub use looks::{Look, selected_variants};
pub use maps::TileMap;
pub use sources::{OwnOutputs, SourceFile, Sources, is_image};
pub use sprite::Sprite;

use crate::diagnostic::{Report, Span, Stopped};
use crate::pixels::Size;
use crate::progress::Progress;
use crate::spec::{Recipe, Spec};
use crate::syntax::Budget;

/// Every frame with its finished pixels. Animations, maps and looks refer to frames by index.
#[derive(Debug)]
pub struct Art {
    pub cell: Size,
    pub frames: Vec<Frame>,
    pub groups: Vec<Group>,
    pub anims: Vec<Anim>,
    pub maps: Vec<TileMap>,
    /// The teams and variants to bake.
    pub looks: Vec<Look>,
    pub sources: Sources,
}

#[derive(Debug)]
pub struct Frame {
    pub name: String,
    pub sprite: Arc<Sprite>,
    pub recipe: Arc<Recipe>,
    /// An index into [`Art::groups`].
    pub group: usize,
    /// The index among [`Sources::files`] of the file that its pixels come from.
    pub file: Option<usize>,
    pub is_placeholder: bool,
}

/// The part of the spec that declared some frames.
#[derive(Debug)]
pub struct Group {
    pub label: String,
    pub span: Span,
}

/// What every step of making the art works with.
struct Studio<'a> {
    spec: &'a Spec,
    sources: Sources,
    library: library::Library<'a>,
    roster: roster::Roster,
    groups: Vec<Group>,
    budget: Budget,
    report: &'a mut Report,
}

impl Art {
    pub fn build(spec: &Spec, own: &OwnOutputs<'_>, progress: &Progress, report: &mut Report) -> Result<Self, Stopped> {
        let before = report.error_count();
        let mut studio = Studio {
            spec,
            sources: Sources::scan(spec, own, report)?,
            library: library::Library::new(progress),
            roster: roster::Roster::default(),
            groups: Vec::new(),
            budget: spec.budget.clone(),
            report,
        };
        studio.declare_entries()?;
        studio.declare_tiles()?;
        studio.require_a_frame(before)?;
        let anims = studio.resolve_anims()?;
        let maps = studio.resolve_maps();
        let looks = studio.resolve_looks();
        let (cell, frames) = studio.draw(&anims, &maps, before)?;
        Ok(Self { cell, frames, groups: studio.groups, anims, maps, looks, sources: studio.sources })
    }

    /// The file that a frame's pixels come from.
    pub fn file_of(&self, frame: &Frame) -> Option<&Path> {
        frame.file.map(|file| self.sources.files[file].path.as_path())
    }

    pub fn placeholders(&self) -> impl Iterator<Item = &Frame> {
        self.frames.iter().filter(|frame| frame.is_placeholder)
    }
}
