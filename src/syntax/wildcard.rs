//! A reference to names that exist, in which `*` stands for any run of characters.

use std::fmt;

use super::name;
use super::pattern::Expansion;
use crate::diagnostic::Span;

#[derive(Clone, Debug, Hash)]
pub struct Wildcard {
    /// The text before the first star.
    head: String,
    /// Each star, with the name that it captures and the text after it.
    stars: Vec<(Option<String>, String)>,
    pub span: Span,
}

/// What each `{*x}` matched.
pub type Captures = Vec<(String, String)>;

impl Wildcard {
    pub(super) fn new(mut found: Expansion, span: &Span) -> Self {
        let mut stars = Vec::new();
        while let Some((at, capture)) = found.stars.pop() {
            stars.push((capture, name::nfc(found.text.split_off(at + 1))));
            found.text.pop();
        }
        stars.reverse();
        Self { head: name::nfc(found.text), stars, span: span.clone() }
    }

    /// The name, if there is no star.
    pub fn exact(&self) -> Option<&str> {
        self.stars.is_empty().then_some(&self.head)
    }

    /// What every match starts with.
    pub fn prefix(&self) -> &str {
        &self.head
    }

    /// The text before, between and after the stars.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.head.as_str()).chain(self.stars.iter().map(|star| star.1.as_str()))
    }

    pub fn has_capture(&self) -> bool {
        self.stars.iter().any(|star| star.0.is_some())
    }

    /// Those of `captures` that this one uses.
    pub fn needed(&self, mut captures: Captures) -> Captures {
        captures.retain(|capture| self.stars.iter().any(|star| star.0.as_ref() == Some(&capture.0)));
        captures
    }

    /// This one with each `{*x}` that `captures` has replaced by its text.
    pub fn bind(&self, captures: &Captures) -> Self {
        let mut bound = Self { head: self.head.clone(), stars: Vec::new(), span: self.span.clone() };
        for (name, after) in &self.stars {
            match captures.iter().find(|capture| Some(&capture.0) == name.as_ref()) {
                Some((_, text)) => {
                    bound.stars.last_mut().map_or(&mut bound.head, |star| &mut star.1).extend([text.as_str(), after])
                }
                None => bound.stars.push((name.clone(), after.clone())),
            }
        }
        bound
    }

    pub fn matches(&self, name: &str) -> bool {
        self.captures(name).is_some()
    }

    /// What the named stars match in `name`. The leftmost star takes as much as it can, so that
    /// `{*x}_*` finds `ogre_run` in `ogre_run_0`.
    pub fn captures(&self, name: &str) -> Option<Captures> {
        let mut rest = name.strip_prefix(&self.head)?;
        let Some((last, earlier)) = self.stars.split_last() else { return rest.is_empty().then(Captures::new) };
        rest = rest.strip_suffix(&last.1)?;
        let (mut captures, mut capture) = (Captures::new(), &last.0);
        for (name_before, between) in earlier.iter().rev() {
            let (before, matched) = rest.rsplit_once(between.as_str())?;
            captures.extend(capture.clone().map(|capture| (capture, matched.to_owned())));
            (rest, capture) = (before, name_before);
        }
        captures.extend(capture.clone().map(|capture| (capture, rest.to_owned())));
        captures.sort();
        captures.dedup();
        captures.windows(2).all(|pair| pair[0].0 != pair[1].0).then_some(captures)
    }
}

impl fmt::Display for Wildcard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.head)?;
        self.stars.iter().try_for_each(|star| match star {
            (Some(capture), after) => write!(out, "{{*{capture}}}{after}"),
            (None, after) => write!(out, "*{after}"),
        })
    }
}
