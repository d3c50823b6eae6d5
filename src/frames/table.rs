//! The frames that are declared: their names, and where their pixels will come from.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::template::Tile;
use crate::diagnostic::{Code, Diagnostic, Report, Span, Stopped, words};
use crate::ids::{FileId, FrameId, GroupId};
use crate::limits;
use crate::raster::Orientation;
use crate::source::ImageRequest;
use crate::spec::{ArtOrigin, FrameOptions, FrameOverride, Layer, LayerChoice, PieceIndex, Slice, too_many_frames};
use crate::syntax::{NameIndex, NamePattern, name};

/// A frame that has a name, but no pixels yet.
#[derive(Debug)]
pub(super) struct Declaration {
    pub name: String,
    pub options: Arc<FrameOptions>,
    pub group: GroupId,
    pub source: FrameSource,
    /// A file that is named for the frame, and so takes the place of what `source` gives.
    pub replacement: Option<FileId>,
    /// As in [`FrameOptions::replacement_layers`]. A copy has its original's.
    pub replacement_layers: Option<Arc<LayerChoice>>,
    pub mirror: Option<Mirror>,
    /// Its pieces have a ring of guides around the art.
    pub has_guides: bool,
    /// In the spec's order.
    pub overrides: Vec<AppliedOverride>,
}

#[derive(Debug)]
pub(super) struct AppliedOverride {
    pub value: Arc<FrameOverride>,
    /// Its `*` matches the frame's original too.
    pub names_original: bool,
}

/// Where a frame's pixels come from.
#[derive(Clone, Debug)]
pub(super) enum FrameSource {
    Placeholder,
    /// The file that is named for the frame.
    OwnFile(FileId),
    /// A piece of one file, or of one file for each layer.
    Pieces {
        files: Arc<[FileId]>,
        piece: PieceIndex,
    },
    /// A tile that is assembled from an autotile template.
    Tile {
        file: FileId,
        tile: Tile,
    },
    /// Its original may not be declared yet.
    UnresolvedCopy(PieceIndex),
    Copy(FrameId),
    /// Its fault has been reported.
    Broken,
}

/// What makes a frame a step of a mirrored animation, whether its pixels are a copy or come from a file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mirror {
    pub original: FrameId,
    pub flip: Orientation,
    /// An entry names it apart from its original, so what that entry says comes first.
    pub has_own_entry: bool,
}

/// The part of the spec that declared some frames.
#[derive(Debug)]
pub struct FrameGroup {
    pub label: String,
    pub span: Span,
    /// It is a `files` entry, which does not name its frames itself.
    pub is_glob: bool,
}

/// Frames in declaration order. Their names are unique ignoring case.
#[derive(Default)]
pub(super) struct FrameTable {
    pub frames: Vec<Declaration>,
    pub groups: Vec<FrameGroup>,
    /// The stems of files that would have declared frames, had they been readable.
    pub unreadable: Vec<String>,
    by_folded_name: FxHashMap<String, FrameId>,
    index: NameIndex,
}

impl Declaration {
    /// The frame whose pixels this one starts from.
    pub fn copied(&self) -> Option<FrameId> {
        if let FrameSource::Copy(original) = self.source { Some(original) } else { None }
    }

    /// The frame that this one inherits from.
    pub fn original(&self) -> Option<FrameId> {
        self.copied().or(self.mirror.map(|mirror| mirror.original))
    }

    /// As in [`FrameOptions::team`], after its overrides. `inherited` is its original's.
    pub fn team(&self, inherited: Option<bool>) -> Option<bool> {
        self.overrides.iter().rev().find_map(|applied| applied.value.team).unwrap_or(self.options.team.or(inherited))
    }

    /// The files that `source` reads, one for each layer.
    pub fn files(&self) -> &[FileId] {
        match &self.source {
            FrameSource::OwnFile(file) | FrameSource::Tile { file, .. } => std::slice::from_ref(file),
            FrameSource::Pieces { files, .. } => files,
            _ => &[],
        }
    }

    /// Empty unless its entry stacks several files.
    pub fn layers(&self) -> &[Layer] {
        if let ArtOrigin::Layers(layers) = &self.options.origin { layers } else { &[] }
    }

    /// What cuts the file of one of its layers, or its only file. Nothing cuts a template.
    pub fn slice(&self, layer: usize) -> Option<&Slice> {
        let of_layer = self.layers().get(layer).and_then(|layer| layer.slice.as_ref());
        of_layer.or(self.options.slice.as_ref()).filter(|_| !matches!(self.source, FrameSource::Tile { .. }))
    }

    /// All the images that it reads.
    pub fn image_requests(&self) -> impl Iterator<Item = ImageRequest<'_>> {
        let request = |file, layers| ImageRequest { file, layers, frame: Some(&self.name), by_glob: false };
        let replacement = self.replacement.map(|file| request(file, self.layers_of_replacement()));
        self.files().iter().map(move |&file| request(file, &self.options.layer_choice)).chain(replacement)
    }

    pub fn layers_of_replacement(&self) -> &LayerChoice {
        self.replacement_layers.as_deref().unwrap_or(LayerChoice::visible())
    }

    /// Whether it shows a file that is named for it.
    pub fn has_named_file(&self) -> bool {
        self.replacement.is_some() || matches!(self.source, FrameSource::OwnFile(_))
    }
}

impl FrameTable {
    /// Starts the group that the next frames belong to.
    pub fn start_group(&mut self, label: &str, span: &Span, is_glob: bool) -> GroupId {
        self.groups.push(FrameGroup { label: label.to_owned(), span: span.clone(), is_glob });
        GroupId::new(self.groups.len() - 1)
    }

    /// The place in the spec of the newest group.
    pub fn span(&self) -> &Span {
        &self.groups[self.groups.len() - 1].span
    }

    /// Adds a frame to the newest group. If the name is taken, reports that and gives the frame that has it.
    pub fn declare(
        &mut self,
        name: &str,
        options: &Arc<FrameOptions>,
        source: FrameSource,
        replacement: Option<FileId>,
        report: &mut Report,
    ) -> Result<FrameId, Stopped> {
        if self.frames.len() == limits::FRAMES {
            return Err(report.stop(too_many_frames(self.span())));
        }
        if let Some(first) = self.named_like(name) {
            report.push(self.declared_twice(first, name));
            return Ok(first);
        }
        let id = FrameId::new(self.frames.len());
        let group = GroupId::new(self.groups.len() - 1);
        let name = name.to_owned();
        let options = Arc::clone(options);
        self.by_folded_name.insert(name::folded(&name), id);
        let replacement_layers = options.replacement_layers.clone();
        self.frames.push(Declaration {
            name,
            options,
            group,
            source,
            replacement,
            replacement_layers,
            mirror: None,
            has_guides: false,
            overrides: Vec::new(),
        });
        Ok(id)
    }

    pub fn declared_twice(&self, first: FrameId, name: &str) -> Diagnostic {
        let first_name = &self.frames[first].name;
        let message = if first_name == name {
            format!("the frame {} is declared twice", words::quoted(name))
        } else {
            format!("the frames {} and {} differ only in case", words::quoted(first_name), words::quoted(name))
        };
        let help = format!("the first is on line {}; remove or rename one", self.group_of(first).span.line());
        Diagnostic::error(Code::Duplicate, message).at(self.span()).for_frame(name).with_help(help)
    }

    pub fn group_of(&self, frame: FrameId) -> &FrameGroup {
        &self.groups[self.frames[frame].group]
    }

    /// The frame whose name is `name`, ignoring case.
    pub fn named_like(&self, name: &str) -> Option<FrameId> {
        self.by_folded_name.get(&name::folded(name)).copied()
    }

    pub fn named(&self, name: &str) -> Option<FrameId> {
        self.named_like(name).filter(|&frame| self.frames[frame].name == name)
    }

    /// The frames that match, in declaration order.
    pub fn matching(&mut self, reference: &NamePattern) -> Vec<FrameId> {
        match reference.exact() {
            Some(name) => Vec::from_iter(self.named(name)),
            None => self
                .index
                .matching(&self.frames, |frame| &frame.name, reference)
                .into_iter()
                .map(FrameId::new)
                .collect(),
        }
    }

    /// Whether a reference may mean something in a file that could not be read. It is then no fault of its own.
    pub fn may_be_unreadable(&self, reference: &NamePattern) -> bool {
        let head = reference.prefix();
        let may_match = |stem: &String| head.starts_with(stem) || reference.exact().is_none() && stem.starts_with(head);
        self.unreadable.iter().any(may_match)
    }
}
