//! Gathers every problem of a run, so that one run names them all.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Code, Diagnostic, Level, Span};

/// Work stopped, and the [`Report`] says why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// Diagnostics in the order that they were found, each one once.
#[derive(Debug, Default)]
pub struct Report {
    found: Vec<Diagnostic>,
    seen: FxHashSet<Diagnostic>,
    per_place: FxHashMap<(Span, Code), usize>,
    /// What the sheets have reported, without their names, and its index in `found`.
    of_sheets: FxHashMap<Diagnostic, usize>,
    errors: usize,
}

impl Report {
    /// One pattern can repeat a mistake thousands of times. The first few are enough.
    pub const MOST_PER_PLACE: usize = 3;

    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.level() == Level::Error);
        if self.is_full(&diagnostic) || !self.seen.insert(diagnostic.clone()) {
            return;
        }
        if let Some(span) = diagnostic.span() {
            *self.per_place.entry((span.clone(), diagnostic.kind())).or_default() += 1;
        }
        self.found.push(diagnostic);
    }

    /// Like [`Report::push`], but keeps only the first few errors at one place, whatever their kind.
    pub fn push_limited(&mut self, error: Diagnostic) {
        if error.span().is_some_and(|span| self.has_enough(span, error.kind())) {
            self.errors += 1;
        } else {
            self.push(error);
        }
    }

    /// Adds all of a sheet's own report. A fault that several sheets share, as in their defaults, is kept once, and
    /// names them all.
    pub fn extend_for_sheet(&mut self, of_sheet: Self, sheet: Option<&str>) {
        self.errors += of_sheet.errors;
        for diagnostic in of_sheet.found {
            if let (Some(sheet), Some(&first)) = (sheet, self.of_sheets.get(&diagnostic)) {
                self.found[first].add_sheet(sheet);
                continue;
            }
            let named = diagnostic.clone().for_sheet(sheet);
            if self.seen.insert(named.clone()) {
                self.of_sheets.extend(sheet.map(|_| (diagnostic, self.found.len())));
                self.found.push(named);
            }
        }
    }

    fn is_full(&self, diagnostic: &Diagnostic) -> bool {
        let code = diagnostic.kind();
        code.is_limited_per_place() && diagnostic.span().is_some_and(|span| self.has_enough(span, code))
    }

    /// Whether a further diagnostic of this kind at this place would be left out.
    pub fn has_enough(&self, span: &Span, code: Code) -> bool {
        self.per_place.get(&(span.clone(), code)).is_some_and(|&count| count >= Self::MOST_PER_PLACE)
    }

    /// The value, or `None` once its error is recorded.
    pub fn take<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    /// Like [`Report::take`], for an error that the work cannot go past.
    pub fn require<T>(&mut self, result: Result<T, Diagnostic>) -> Result<T, Stopped> {
        self.take(result).ok_or(Stopped)
    }

    /// Records an error that the work cannot go past.
    pub fn stop(&mut self, diagnostic: Diagnostic) -> Stopped {
        self.push(diagnostic);
        Stopped
    }

    /// How many errors were pushed, repeats included. If a step raises it, that step failed.
    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// Stops if there were errors since [`Report::error_count`] gave `before`.
    pub fn stop_if_errors_since(&self, before: usize) -> Result<(), Stopped> {
        if self.errors > before { Err(Stopped) } else { Ok(()) }
    }

    /// Stops if there is an error other than a denied lint.
    pub fn stop_if_broken(&self) -> Result<(), Stopped> {
        let is_broken = self.found.iter().any(|found| found.level() == Level::Error && !found.is_lint());
        if is_broken { Err(Stopped) } else { Ok(()) }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.found.iter()
    }

    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.found
    }
}

impl Extend<Diagnostic> for Report {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        for diagnostic in diagnostics {
            self.push(diagnostic);
        }
    }
}
