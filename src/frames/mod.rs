//! From a spec and its files to finished frames, in three stages. Nothing here knows where a frame goes.
//!
//! 1. [`declare`] lists the frames that the entries name, and where each one's pixels come from.
//! 2. [`resolve`] finds the frames that copies, animations, overrides, autotile maps and variants refer to.
//! 3. [`render`] resolves every frame to a recipe, checks its size, and then paints it.

mod context;
mod declare;
mod file_anims;
mod items;
mod render;
mod resolve;
mod split;
mod table;
mod template;
#[cfg(test)]
pub mod tests;
mod whole_files;

use std::path::Path;
use std::sync::Arc;

pub use items::{Dedupe, ItemsToPack};
pub use render::{Clipped, DrawnImage, FLAT_NORMAL, FrameCaches, SkippedFrames, UnusedCause, UnusedEvent};
pub use resolve::{Anim, Autotile, Event, UnmatchedChange, UnmatchedFilter, Variant};
pub use table::FrameGroup;

use crate::diagnostic::{Diagnostic, LintLevels, Report, Stopped};
use crate::effect::Effect;
use crate::fs::Files;
use crate::geometry::FrameGeometry;
use crate::ids::{FileId, FrameId, GroupId};
use crate::palette::GivenTable;
use crate::parallel;
use crate::progress::Progress;
use crate::raster::{Rect, Size, Sprite};
use crate::source::{FileUses, Finder, HiddenFile, Loader, SourceIndex, find_hidden};
use crate::spec::{DefaultSize, Spec};
use context::FramesContext;

/// A sheet's finished frames, and all that refers to them.
#[derive(Debug)]
pub struct SheetArt {
    pub default_size: DefaultSize,
    /// With `"columns": "source"`, the width in cells of the image that is sliced.
    pub source_columns: Option<u32>,
    /// With `"image": "source"`.
    pub drawn_image: Option<DrawnImage>,
    pub frames: Vec<Frame>,
    pub groups: Vec<FrameGroup>,
    pub anims: Vec<Anim>,
    pub autotiles: Vec<Autotile>,
    /// The names of the companion sheets.
    pub companions: Vec<String>,
    /// The teams and variants to bake.
    pub variants: Vec<Variant>,
    /// Those, and any others that exports ask for, in the palette's order.
    pub export_variants: Vec<Arc<Variant>>,
    pub sources: Arc<SourceIndex>,
    pub usage: FileUses,
    pub unmatched_changes: Vec<UnmatchedChange>,
}

/// What the build came across that only lints need.
#[derive(Debug)]
pub struct Findings {
    pub hidden_files: Vec<HiddenFile>,
    pub skipped_frames: Vec<SkippedFrames>,
    /// Of lints that need to know how a frame was made.
    pub mistakes: Vec<(FrameId, Diagnostic)>,
    pub unused_events: Vec<UnusedEvent>,
    pub unmatched_filters: Vec<UnmatchedFilter>,
    /// The indexes of the companions that no frame has a file or a layer for.
    pub empty_companions: Vec<usize>,
}

#[derive(Debug)]
pub struct Frame {
    pub name: String,
    pub sprite: Arc<Sprite>,
    /// One for each of the sheet's companions, of the same size as `sprite`.
    pub companions: Vec<Arc<Sprite>>,
    pub geometry: FrameGeometry,
    /// What reached past the edge, and was cut off.
    pub clipped: Option<Clipped>,
    pub group: GroupId,
    /// The file that its pixels come from. Of several layers, the lowest.
    pub file: Option<FileId>,
    /// The files of the other layers, lowest first.
    pub upper_layers: Vec<FileId>,
    /// The part that it takes of each file that is sliced for it.
    pub pieces: Vec<(FileId, Rect)>,
    /// As in [`crate::spec::FrameOptions::team`].
    pub team: Option<bool>,
    pub lints: LintLevels,
    /// It shows a placeholder, or a copy of one.
    pub is_placeholder: bool,
    /// It waits for a file of its own.
    pub is_wanted: bool,
    pub named_art: NamedArt,
}

/// How a PNG that is named for a frame becomes that frame.
#[derive(Debug, Default)]
pub struct NamedArt {
    /// The file of any kind that has this role now.
    pub file: Option<FileId>,
    pub effects: Vec<Effect>,
    /// As in [`crate::spec::ALIGNS`].
    pub align: [u32; 2],
    /// Its entry places something on the art, which would move if the file's canvas grew.
    pub is_marked: bool,
    /// The frame that it repeats unchanged, while it has no such file.
    pub plain_copy_of: Option<FrameId>,
}

/// How much of one group's art is drawn.
#[derive(Debug)]
pub struct GroupStatus {
    pub label: String,
    pub frames: usize,
    pub drawn: usize,
    /// The files that are still to be drawn, as paths under `source`.
    pub wanted: Vec<String>,
}

impl SheetArt {
    /// `report` is this sheet's own. Any error in it stops the build, but only once that has looked for more.
    pub fn build(
        spec: &Spec,
        sources: Arc<SourceIndex>,
        files: &dyn Files,
        caches: &FrameCaches,
        progress: &Progress,
        report: &mut Report,
    ) -> Result<(Self, Findings), Stopped> {
        let mut cx = FramesContext::new(spec, Finder::new(spec, &sources, files), report);
        let mut loader = Loader::new(&sources, files, &caches.sources, progress).without_layers_of(&spec.companions);
        loader.palette_of_indexes = spec.given_table.as_ref().and_then(GivenTable::palette_of_indexes);
        let declared = declare::declare(&mut loader, &mut cx)?;
        let mut resolved = resolve::resolve(declared, cx)?;
        let mut rendered = render::render(spec, &resolved, &mut loader, caches, report)?;
        report.require(rendered.cel_events.add_to(&mut resolved.anims))?;
        if let Some(table) = &spec.given_table {
            parallel::map(&mut rendered.frames, |frame| {
                frame.sprite = if frame.is_placeholder {
                    table.in_nearest_entries(&frame.sprite)
                } else {
                    table.with_repeated_indexes(&frame.sprite)
                };
            });
        }

        let findings = Findings {
            hidden_files: find_hidden(
                &mut resolved.usage,
                Loader::new(&sources, files, &caches.sources, &Progress::default()),
            ),
            skipped_frames: rendered.skipped_frames,
            mistakes: rendered.mistakes,
            unused_events: rendered.cel_events.unused(&resolved.anims, &loader),
            unmatched_filters: resolved.unmatched_filters,
            empty_companions: rendered.empty_companions,
        };
        if spec.settings.cell_follows_frames {
            let sizes = rendered.frames.iter().map(|frame| frame.sprite.image.size());
            resolved.default_size.cell = sizes.fold(Size::square(1), Size::covering);
        }
        let art = Self {
            default_size: resolved.default_size,
            drawn_image: rendered.drawn_image,
            source_columns: rendered.source_columns,
            frames: rendered.frames,
            groups: resolved.table.groups,
            anims: resolved.anims,
            autotiles: resolved.autotiles,
            companions: spec.companions.iter().map(|companion| companion.name.clone()).collect(),
            variants: resolved.variants.iter().filter(|variant| variant.is_baked).cloned().collect(),
            export_variants: resolved.variants.into_iter().map(Arc::new).collect(),
            sources,
            usage: resolved.usage,
            unmatched_changes: resolved.unmatched_changes,
        };
        Ok((art, findings))
    }

    pub fn frame_ids(&self) -> impl DoubleEndedIterator<Item = FrameId> + Clone + use<> {
        FrameId::all(&self.frames)
    }

    /// The file that a frame's pixels come from.
    pub fn file_of(&self, frame: &Frame) -> Option<&Path> {
        frame.file.map(|file| self.sources.path(file))
    }

    pub fn placeholders(&self) -> impl Iterator<Item = &Frame> {
        self.frames.iter().filter(|frame| frame.is_placeholder)
    }

    /// The artist's to-do list: each group that has frames.
    pub fn status(&self) -> Vec<GroupStatus> {
        let empty =
            |group: &FrameGroup| GroupStatus { label: group.label.clone(), frames: 0, drawn: 0, wanted: Vec::new() };
        let mut groups: Vec<GroupStatus> = self.groups.iter().map(empty).collect();
        for frame in &self.frames {
            let group = &mut groups[frame.group];
            group.frames += 1;
            group.drawn += usize::from(!frame.is_placeholder);
            if frame.is_wanted {
                group.wanted.push(format!("{}.png", frame.name));
            }
        }
        groups.retain(|group| group.frames > 0);
        groups
    }
}
