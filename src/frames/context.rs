//! What the first two stages work on, and the look-up of references to frames.

use super::UnmatchedChange;
use super::table::FrameTable;
use crate::diagnostic::suggest::{self, GuessBudget};
use crate::diagnostic::{Code, Diagnostic, Report, Span, Stopped, words};
use crate::ids::{FrameId, GroupId};
use crate::source::Finder;
use crate::spec::{Change, Spec};
use crate::syntax::{Captures, NameBudget, NamePattern};

pub(super) struct FramesContext<'a> {
    pub spec: &'a Spec,
    /// The frames that are declared so far.
    pub table: FrameTable,
    pub finder: Finder<'a>,
    /// Every frame that a reference matches counts against the limit of names.
    pub budget: NameBudget,
    pub guesses: GuessBudget,
    pub unmatched_changes: Vec<UnmatchedChange>,
    pub report: &'a mut Report,
}

impl<'a> FramesContext<'a> {
    pub fn new(spec: &'a Spec, finder: Finder<'a>, report: &'a mut Report) -> Self {
        let table = FrameTable::default();
        let budget = spec.budget.clone();
        let guesses = GuessBudget::default();
        Self { spec, table, finder, budget, guesses, unmatched_changes: Vec::new(), report }
    }

    /// Counts `names` against the limit.
    pub fn spend(&mut self, names: usize, span: &Span) -> Result<(), Stopped> {
        self.report.require(self.budget.spend(names, span))
    }

    /// A change that matches nothing is this `error`, unless another sheet has it too, and it matches there.
    pub fn note_unmatched<T>(&mut self, change: &Change<T>, error: Diagnostic) {
        let error = error.at(&change.names.span);
        match change.sheets {
            1 => self.report.push_limited(error),
            sheets => self.unmatched_changes.push(UnmatchedChange { id: change.id, sheets, error }),
        }
    }

    /// The frames that `references` name with these `captures`, in order, or `None` once each fault is reported.
    pub fn look_up_all(&mut self, references: &[NamePattern], captures: &Captures) -> Option<Vec<FrameId>> {
        let mut all = Vec::new();
        for reference in references {
            let mut found = self.look_up(&reference.bind(captures), None);
            // In `{*x}_*`, `hero_run_0` gives `hero_run`. So it is no frame of `hero`.
            let gives_these = |&frame: &FrameId| reference.agrees_with(&self.table.frames[frame].name, captures);
            if let Some(frames) = &mut found
                && frames.iter().any(gives_these)
            {
                frames.retain(gives_these);
            }
            all.push(found);
        }
        all.into_iter().collect::<Option<Vec<_>>>().map(|found| found.concat())
    }

    /// At least one frame. `copier` is the group that wants to copy them, whose own frames would be a poor guess.
    pub fn look_up(&mut self, reference: &NamePattern, copier: Option<GroupId>) -> Option<Vec<FrameId>> {
        if self.budget.is_spent() {
            return None;
        }
        let found = self.table.matching(reference);
        if !found.is_empty() {
            return self.spend(found.len() - 1, &reference.span).ok().map(|()| found);
        }
        if !self.table.may_be_unreadable(reference) && !self.report.has_enough(&reference.span, Code::UnknownFrame) {
            let advice = "declare it in `frames`: a frame with no file gets a placeholder";
            let help = self.guess(reference, copier).unwrap_or_else(|| advice.to_owned());
            let error = Diagnostic::error(Code::UnknownFrame, no_match(reference)).at(&reference.span);
            self.report.push(error.for_frame(&reference.to_string()).with_help(help));
        }
        None
    }

    /// "did you mean …?", for a reference that matches nothing.
    pub fn guess(&mut self, reference: &NamePattern, copier: Option<GroupId>) -> Option<String> {
        if !self.guesses.covers(self.table.frames.len()) {
            return None;
        }
        let names = self.table.frames.iter().filter(|frame| Some(frame.group) != copier).map(|frame| &*frame.name);
        if let Some(name) = reference.exact() {
            return suggest::did_you_mean(name, names);
        }
        let head = reference.prefix();
        let heads = names.map(|name| &name[..name.floor_char_boundary(head.len())]);
        let meant = suggest::closest(head, heads.filter(|other| *other != head))?;
        Some(format!("did you mean {}?", words::quoted(&reference.to_string().replacen(head, meant, 1))))
    }
}

pub(super) fn no_match(reference: &NamePattern) -> String {
    match reference.exact() {
        Some(name) => format!("there is no frame called {}", words::quoted(name)),
        None => format!("no frame matches {}", words::quoted(&reference.to_string())),
    }
}
