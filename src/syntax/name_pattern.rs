//! A reference to names that exist, in which `*` stands for any run of characters.

use std::fmt;

use super::name;
use super::pattern::Expansion;
use crate::diagnostic::Span;

#[derive(Clone, Debug, Hash)]
pub struct NamePattern {
    /// The text before the first star.
    prefix: String,
    stars: Vec<Star>,
    pub span: Span,
}

#[derive(Clone, Debug, Hash)]
struct Star {
    /// The `x` of `{*x}`. `None` for a plain `*`.
    capture: Option<String>,
    text_after: String,
}

/// For each `{*x}`: the name `x`, and the text that it matched. Sorted by name.
pub type Captures = Vec<(String, String)>;

impl NamePattern {
    pub(super) fn new(mut expansion: Expansion, span: &Span) -> Self {
        let mut stars = Vec::new();
        while let Some((offset, capture)) = expansion.stars.pop() {
            stars.push(Star { capture, text_after: name::nfc(expansion.text.split_off(offset + 1)) });
            expansion.text.pop();
        }
        stars.reverse();
        Self { prefix: name::nfc(expansion.text), stars, span: span.clone() }
    }

    /// From text that is no pattern, such as a folder's name, in which only `{*x}` has a meaning.
    pub fn from_plain_text(text: &str, span: &Span) -> Self {
        let (text, captures) = replace_captures(text, |_| "*");
        let stars = captures.into_iter().map(|(offset, name)| (offset, Some(name))).collect();
        let expansion = Expansion { text, stars, ..Expansion::default() };
        Self::new(expansion, span)
    }

    /// From text in which only `*` has a meaning.
    pub fn from_stars(text: &str, span: &Span) -> Self {
        let stars = text.match_indices('*').map(|(offset, _)| (offset, None)).collect();
        Self::new(Expansion { text: text.to_owned(), stars, ..Expansion::default() }, span)
    }

    /// The name, if there is no star.
    pub fn exact(&self) -> Option<&str> {
        self.stars.is_empty().then_some(&self.prefix)
    }

    /// What every match starts with.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// The text before, between and after the stars.
    pub(super) fn plain_parts(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.prefix()).chain(self.stars.iter().map(|star| star.text_after.as_str()))
    }

    /// What each star captures. `None` for a plain `*`.
    pub fn capture_names(&self) -> impl Iterator<Item = Option<&str>> {
        self.stars.iter().map(|star| star.capture.as_deref())
    }

    pub fn has_capture(&self) -> bool {
        self.stars.iter().any(|star| star.capture.is_some())
    }

    /// Keeps only the captures that this wildcard names.
    pub fn keep_own_captures(&self, mut captures: Captures) -> Captures {
        captures.retain(|(name, _)| self.stars.iter().any(|star| star.capture.as_ref() == Some(name)));
        captures
    }

    /// Replaces each `{*x}` by its text in `captures`. Other stars stay.
    pub fn bind(&self, captures: &Captures) -> Self {
        let mut bound = Self { prefix: self.prefix.clone(), stars: Vec::new(), span: self.span.clone() };
        for star in &self.stars {
            if let Some((_, text)) = captures.iter().find(|(name, _)| star.capture.as_ref() == Some(name)) {
                let end = bound.stars.last_mut().map_or(&mut bound.prefix, |last| &mut last.text_after);
                end.extend([text.as_str(), &star.text_after]);
            } else {
                bound.stars.push(star.clone());
            }
        }
        bound
    }

    /// The name that `captures` give. If the `optional` one is empty, a `_`, `-` or `/` beside it is left out too.
    pub fn new_name(&self, captures: &Captures, optional: &str) -> String {
        const SEPARATORS: [char; 3] = ['_', '-', '/'];
        let mut name = self.prefix.clone();
        for star in &self.stars {
            let found = captures.iter().find(|(name, _)| star.capture.as_ref() == Some(name));
            let mut after = star.text_after.as_str();
            match found {
                Some((capture, text)) if capture == optional && text.is_empty() => match after.strip_prefix(SEPARATORS)
                {
                    Some(rest) => after = rest,
                    None => name.truncate(name.strip_suffix(SEPARATORS).unwrap_or(&name).len()),
                },
                _ => name.extend(found.map(|(_, text)| text.as_str())),
            }
            name += after;
        }
        name::nfc(name)
    }

    pub fn matches(&self, name: &str) -> bool {
        self.captures(name).is_some()
    }

    /// Whether `name` gives no other text for any of `captures`.
    pub fn agrees_with(&self, name: &str, captures: &Captures) -> bool {
        captures.is_empty()
            || self.captures(name).is_none_or(|own| if_consistent([own, captures.clone()].concat()).is_some())
    }

    /// What the named stars match in `name`. The leftmost star takes as much as it can, so that
    /// `{*x}_*` finds `ogre_run` in `ogre_run_0`.
    pub fn captures(&self, name: &str) -> Option<Captures> {
        let mut rest = name.strip_prefix(&self.prefix)?;
        let Some(last) = self.stars.last() else { return rest.is_empty().then(Captures::new) };
        rest = rest.strip_suffix(&last.text_after)?;
        let mut captures = Captures::new();
        for (index, star) in self.stars.iter().enumerate().rev() {
            let mut matched = rest;
            if index > 0 {
                (rest, matched) = rest.rsplit_once(self.stars[index - 1].text_after.as_str())?;
            }
            if let Some(capture) = &star.capture {
                captures.push((capture.clone(), matched.to_owned()));
            }
        }
        if_consistent(captures)
    }
}

/// `text` with something else in the place of each `{*x}`. Also each capture's offset in that result, and its name.
pub(super) fn replace_captures(
    text: &str,
    replacement: impl Fn(&str) -> &'static str,
) -> (String, Vec<(usize, String)>) {
    let mut pieces = text.split("{*");
    let mut replaced = pieces.next().unwrap_or_default().to_owned();
    let mut captures = Vec::new();
    for piece in pieces {
        match piece.split_once('}') {
            Some((name, rest)) => {
                captures.push((replaced.len(), name.to_owned()));
                replaced.extend([replacement(name), rest]);
            }
            None => replaced.extend(["{*", piece]),
        }
    }
    (replaced, captures)
}

/// Sorts the captures. `None` if one that is used twice did not match the same text both times.
pub(super) fn if_consistent(mut captures: Captures) -> Option<Captures> {
    captures.sort();
    captures.dedup();
    captures.array_windows().all(|[(name, _), (next, _)]| name != next).then_some(captures)
}

impl fmt::Display for NamePattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.prefix)?;
        for Star { capture, text_after } in &self.stars {
            match capture {
                Some(capture) => write!(out, "{{*{capture}}}{text_after}")?,
                None => write!(out, "*{text_after}")?,
            }
        }
        Ok(())
    }
}
