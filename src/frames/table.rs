//! The frames that are declared so far, and references to them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Studio;
use crate::diagnostic::{Code, Diagnostic, suggest, words};
use crate::raster::Orientation;
use crate::spec::{FrameOptions, Origin, PieceIndex, Slice, TemplateLayout, TileKind};
use crate::syntax::name_index::NameIndex;
use crate::syntax::{Wildcard, name};

/// A frame that has a name, but no pixels yet.
#[derive(Debug)]
pub(super) struct Draft {
    pub name: String,
    pub recipe: Arc<FrameOptions>,
    pub group: usize,
    pub making: Making,
    /// A file that is named for it, and so takes the place of what `making` gives.
    pub replacement: Option<usize>,
    pub mirror: Option<Mirror>,
}

/// What makes a frame a step of a mirrored animation, whether its pixels are a copy or come from a file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mirror {
    pub original: usize,
    pub flip: Orientation,
    /// An entry names it apart from its original, so what that entry says comes first.
    pub has_own_entry: bool,
}

/// Where a frame's pixels come from. Files and frames are given by index.
#[derive(Clone, Debug)]
pub(super) enum Making {
    Placeholder,
    /// The file that is named for it.
    Own(usize),
    /// One file, or one for each layer.
    Pieces {
        files: Arc<[usize]>,
        piece: PieceIndex,
    },
    Tile {
        file: usize,
        layout: TemplateLayout,
        kind: TileKind,
        mask: u8,
    },
    /// Its original may not be declared yet.
    CopyToResolve(PieceIndex),
    Copy(usize),
    /// Its fault has been reported.
    Broken,
}

impl Draft {
    /// The frame that must be made before this one.
    pub fn original(&self) -> Option<usize> {
        if let Making::Copy(original) = self.making {
            Some(original)
        } else {
            self.mirror.map(|mirror| mirror.original)
        }
    }

    /// What cuts the file of one of its layers, or its only file.
    pub fn slice(&self, layer: usize) -> Option<&Slice> {
        let own = if let Origin::Layers(layers) = &self.recipe.origin { layers[layer].slice.as_ref() } else { None };
        own.or(self.recipe.slice.as_ref()).filter(|_| !matches!(self.making, Making::Tile { .. }))
    }

    pub fn named_file(&self) -> Option<usize> {
        if let Making::Own(file) = self.making { self.replacement.or(Some(file)) } else { self.replacement }
    }
}

/// Drafts in declaration order. Their names are unique ignoring case.
#[derive(Default)]
pub(super) struct Roster {
    pub drafts: Vec<Draft>,
    /// The stems of files that would have declared frames, had they been readable.
    pub unreadable: Vec<String>,
    by_folded_name: FxHashMap<String, usize>,
    index: NameIndex,
}

impl Roster {
    /// The frame whose name is `name`, ignoring case.
    pub fn named_like(&self, name: &str) -> Option<usize> {
        self.by_folded_name.get(&name::folded(name)).copied()
    }

    pub fn named(&self, name: &str) -> Option<usize> {
        self.named_like(name).filter(|&index| self.drafts[index].name == name)
    }

    /// Adds a draft whose name is known to be free.
    pub fn push(&mut self, draft: Draft) -> usize {
        self.by_folded_name.insert(name::folded(&draft.name), self.drafts.len());
        self.drafts.push(draft);
        self.drafts.len() - 1
    }

    /// The frames that match, in declaration order.
    pub fn matching(&mut self, reference: &Wildcard) -> Vec<usize> {
        if let Some(name) = reference.exact() {
            return self.named(name).into_iter().collect();
        }
        self.index.matching(&self.drafts, |draft| &draft.name, reference)
    }

    pub fn may_be_unreadable(&self, reference: &Wildcard) -> bool {
        let head = reference.prefix();
        self.unreadable
            .iter()
            .any(|stem| head.starts_with(stem.as_str()) || reference.exact().is_none() && stem.starts_with(head))
    }
}

impl Studio<'_> {
    /// The frames that `references` name, in order, or `None` once each fault is reported.
    pub(super) fn resolve(&mut self, references: &[Wildcard]) -> Option<Vec<usize>> {
        self.resolve_for(references, None)
    }

    /// `copier` is the group that wants to copy them, whose own frames would be a poor guess.
    pub(super) fn resolve_for(&mut self, references: &[Wildcard], copier: Option<usize>) -> Option<Vec<usize>> {
        let (mut all, mut complete) = (Vec::new(), true);
        for reference in references {
            if self.budget.is_spent() {
                return None;
            }
            let found = self.roster.matching(reference);
            if found.is_empty()
                && !self.roster.may_be_unreadable(reference)
                && !self.report.has_enough(&reference.span, Code::UnknownFrame)
            {
                let error = self.unknown_frame(reference, copier);
                self.report.push(error);
            }
            complete &= !found.is_empty();
            self.report.take(self.budget.spend(found.len().saturating_sub(1), &reference.span))?;
            all.extend(found);
        }
        complete.then_some(all)
    }

    pub(super) fn unknown_frame(&mut self, reference: &Wildcard, copier: Option<usize>) -> Diagnostic {
        let drafts = if self.guesses.covers(self.roster.drafts.len()) { &self.roster.drafts[..] } else { &[] };
        let names = drafts.iter().filter(|draft| Some(draft.group) != copier).map(|draft| draft.name.as_str());
        let written = reference.to_string();
        let (message, likely) = match reference.exact() {
            Some(name) => {
                (format!("there is no frame called {}", words::quoted(name)), suggest::did_you_mean(name, names))
            }
            None => {
                let head = reference.prefix();
                let heads = names.map(|name| &name[..name.floor_char_boundary(head.len())]);
                let likely = suggest::closest(head, heads.filter(|other| *other != head));
                let help =
                    likely.map(|meant| format!("did you mean {}?", words::quoted(&written.replacen(head, meant, 1))));
                (format!("no frame matches {}", words::quoted(&written)), help)
            }
        };
        let help =
            likely.unwrap_or_else(|| "declare it in `frames`: a frame with no file gets a placeholder".to_owned());
        Diagnostic::error(Code::UnknownFrame, message).at(&reference.span).for_frame(&written).with_help(help)
    }
}
