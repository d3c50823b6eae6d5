//! Reads `ramps`: lists of colours, each with a name.

use std::sync::Arc;

use indexmap::IndexMap;

use super::file_colors::FileColors;
use super::files::is_palette_file;
use super::swap::WrittenColor;
use super::{Colors, PaletteReadContext};
use crate::diagnostic::{Code, Diagnostic, Report, Span, Stopped, suggest, words};
use crate::limits;
use crate::raster::Rgba;
use crate::syntax::{BoundVars, JsonNode, UNBOUND, Value, name};

/// In the order written. A ramp of a family is called `family/name`.
#[derive(Debug, Default)]
pub struct Ramps {
    by_name: IndexMap<String, Ramp>,
}

#[derive(Clone, Debug)]
pub(super) struct Ramp {
    /// At least one.
    pub colors: Vec<WrittenColor>,
    /// The file that it is from.
    pub file: Option<Arc<FileColors>>,
    span: Span,
}

impl Ramps {
    /// Stops if a ramp is wrong, because all that uses it would then seem wrong too.
    pub(super) fn read(node: Option<&JsonNode>, colors: &Colors, cx: &mut PaletteReadContext) -> Result<Self, Stopped> {
        let Some(node) = node else { return Ok(Self::default()) };
        let before = cx.report.error_count();
        let mut family = FamilyReader { ramps: Self::default(), colors, cx };
        family.read(node, "", UNBOUND)?;
        family.cx.report.stop_if_errors_since(before).map(|()| family.ramps)
    }

    pub(super) fn get(&self, name: &str) -> Option<&Ramp> {
        self.by_name.get(name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.by_name.keys().map(String::as_str)
    }

    /// The colours of every ramp, all opaque.
    pub fn colors(&self) -> impl Iterator<Item = Rgba> {
        self.by_name.values().flat_map(Ramp::opaque)
    }

    /// Help for text that was probably meant as a ramp's name.
    pub(super) fn guess(&self, wrong: &str) -> Option<String> {
        let in_family = |name: &&str| name.strip_prefix(wrong).is_some_and(|rest| rest.starts_with('/'));
        match self.names().find(in_family) {
            Some(first) => Some(format!("that is a family: name one of its ramps, such as {}", words::quoted(first))),
            None => suggest::did_you_mean(wrong, self.names()),
        }
    }

    /// A team's text could otherwise mean either a ramp or a colour.
    pub(super) fn report_names_of_colors(&self, colors: &Colors, report: &mut Report) {
        for (name, ramp) in &self.by_name {
            if colors.has_name(name) {
                let what = if colors.slots.contains_key(name) { "a slot" } else { "a shared colour" };
                let message = format!("there is already {what} called {}", words::quoted(name));
                report.push(Diagnostic::error(Code::Duplicate, message).at(&ramp.span).with_help("rename the ramp"));
            }
        }
    }
}

impl Ramp {
    /// A list of colours, a palette file, or the name of one of the ramps in `colors`.
    pub fn read(
        node: &JsonNode,
        bound: &BoundVars,
        colors: &Colors,
        cx: &mut PaletteReadContext,
    ) -> Result<Self, Diagnostic> {
        let span = node.span.clone();
        match &node.value {
            Value::List(items) if !items.is_empty() => {
                let listed = items.iter().map(|item| colors.read_color(item, bound, &mut cx.reader));
                Ok(Self { colors: listed.collect::<Result<_, _>>()?, file: None, span })
            }
            Value::Text(_) => {
                let text = cx.reader.path(node, bound)?;
                match colors.ramps.get(&text) {
                    Some(ramp) => Ok(ramp.clone()),
                    None if is_palette_file(&text) => {
                        let file = cx.loader.read(&text, &span)?;
                        Ok(Self { colors: without_alpha(&file.colors), file: Some(file), span })
                    }
                    None => Err(unknown(&text, &colors.ramps).at(&span)),
                }
            }
            _ => Err(node.must_be("a ramp, such as `[\"#5a1410\", \"#a83228\"]` or `\"red.gpl\"`")),
        }
    }

    pub fn opaque(&self) -> Vec<Rgba> {
        self.colors.iter().map(|(color, _)| color.opaque()).collect()
    }

    /// Its colours, and `length` of them if it is from a file that can be read so.
    pub fn fitted(&self, length: usize) -> Vec<WrittenColor> {
        self.file.as_ref().map_or_else(|| self.colors.clone(), |file| without_alpha(&file.fitted(length)))
    }

    /// A length to which both ramps can be fitted.
    pub fn common_length(&self, other: &Self) -> Option<usize> {
        let with_repeats = [self, other].into_iter().filter_map(|ramp| Some(ramp.file.as_ref()?.length_with_repeats()));
        let mut lengths = [self.colors.len(), other.colors.len()].into_iter().chain(with_repeats);
        lengths.find(|&length| self.fitted(length).len() == length && other.fitted(length).len() == length)
    }
}

fn without_alpha(colors: &[Rgba]) -> Vec<WrittenColor> {
    colors.iter().map(|&color| (color, false)).collect()
}

fn unknown(text: &str, ramps: &Ramps) -> Diagnostic {
    let help = ramps.guess(text).unwrap_or_else(|| match Rgba::parse(text) {
        Some(_) => format!("write even one colour as a list: `[\"{text}\"]`"),
        None => suggest::or_add(text, ramps.names(), "add it to the palette's `ramps`"),
    });
    let message = format!("there is no ramp called {}", words::quoted(text));
    Diagnostic::error(Code::UnknownName, message).with_help(help)
}

struct FamilyReader<'a, 'r, 'l> {
    ramps: Ramps,
    colors: &'a Colors,
    cx: &'a mut PaletteReadContext<'r, 'l>,
}

impl FamilyReader<'_, '_, '_> {
    fn read(&mut self, family: &JsonNode, prefix: &str, bound: &BoundVars) -> Result<(), Stopped> {
        for (name, span, (node, bound)) in self.cx.reader.map(family, bound, "a ramp", self.cx.report).into_entries() {
            let name = format!("{prefix}{name}");
            if self.ramps.by_name.len() == limits::RAMPS {
                let message = format!("there are more than the limit of {} ramps", words::number(limits::RAMPS));
                let help = "split the palette, or shorten its vars";
                return Err(self.cx.report.stop(Diagnostic::error(Code::Limit, message).at(&span).with_help(help)));
            }
            // A family is never taken from a var, which could then hold itself.
            if node.is_object() {
                self.read(node, &format!("{name}/"), &bound)?;
            } else {
                let added = self.add(name, span, &self.cx.reader.vars.fill(node, &bound), &bound);
                self.cx.report.take(added);
            }
        }
        Ok(())
    }

    fn add(&mut self, name: String, span: Span, node: &JsonNode, bound: &BoundVars) -> Result<(), Diagnostic> {
        if name.contains(['*', '\\']) {
            return Err(name::invalid(&name, "a ramp", "it holds `*` or `\\`").at(&span));
        }
        if self.ramps.by_name.contains_key(&name) {
            let message = format!("there is already a ramp called {}", words::quoted(&name));
            return Err(Diagnostic::error(Code::Duplicate, message).at(&span).with_help("rename one"));
        }
        if node.as_text().is_some() && !is_palette_file(&self.cx.reader.path(node, bound)?) {
            let help = "a ramp looks like `[\"#5a1410\", \"#a83228\"]` or `\"red.gpl\"`";
            return Err(node.must_be("a list of colours or a palette file").with_help(help));
        }
        let ramp = Ramp::read(node, bound, self.colors, self.cx)?;
        self.ramps.by_name.insert(name, Ramp { span, ..ramp });
        Ok(())
    }
}
