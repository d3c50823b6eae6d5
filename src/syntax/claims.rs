//! Names in a map whose keys are patterns.

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::name;
use crate::diagnostic::{Code, Diagnostic, Span, words};

/// A literal key replaces a generated one of that name, in its place. Any other repeat is an error.
pub struct NameMap<T> {
    what: &'static str,
    by_name: IndexMap<String, Claim<T>>,
}

struct Claim<T> {
    span: Span,
    literal: bool,
    value: T,
}

impl<T> NameMap<T> {
    /// `what` is the kind of thing, with its article: `an animation`.
    pub fn new(what: &'static str) -> Self {
        Self { what, by_name: IndexMap::new() }
    }

    pub fn insert(&mut self, name: String, literal: bool, span: &Span, value: T) -> Result<(), Diagnostic> {
        name::check_label(&name, self.what).map_err(|error| error.at(span))?;
        let claim = Claim { span: span.clone(), literal, value };
        match self.by_name.entry(name) {
            Entry::Vacant(free) => drop(free.insert(claim)),
            Entry::Occupied(taken) if taken.get().literal == literal => {
                let message = format!("there is already {} called {}", self.what, words::quoted(taken.key()));
                let help = format!("the first is on line {}; rename one", taken.get().span.line());
                return Err(Diagnostic::error(Code::Duplicate, message).at(span).with_help(help));
            }
            Entry::Occupied(mut taken) if literal => drop(taken.insert(claim)),
            Entry::Occupied(_) => {}
        }
        Ok(())
    }

    /// Each name with the place of its key and its value.
    pub fn into_entries(self) -> impl ExactSizeIterator<Item = (String, Span, T)> {
        self.by_name.into_iter().map(|(name, claim)| (name, claim.span, claim.value))
    }
}
