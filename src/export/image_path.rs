//! The option `path`, which says where each image of an export goes.

use super::OptionReader;
use crate::diagnostic::{Code, Diagnostic, suggest, words};
use crate::syntax::name;

/// A path under `out` with words in braces, such as `{sheet}/{variant}/{name}.png`.
pub(super) struct ImagePath {
    /// Text, each followed by the index of a word.
    pieces: Vec<(String, usize)>,
    end: String,
}

impl ImagePath {
    /// `default` gives the extension that a path must have. Vars that a sheet's key binds are filled in.
    pub fn read(options: &mut OptionReader<'_>, default: &str, known: &[&str]) -> Option<Self> {
        let vars = options.reader.vars;
        let parse = |text: &str| Self::parse(text, default, known, |var| vars.fill_text(var));
        if options.get("path").is_none() {
            return parse(default).ok();
        }
        options.read("path", |node| parse(node.text()?).map_err(|error| error.at(&node.span)))
    }

    fn parse(written: &str, default: &str, known: &[&str], fill: impl Fn(&str) -> String) -> Result<Self, Diagnostic> {
        let refuse = |cause: &str, help: String| {
            let message = format!("{} cannot be the path of an export's images: {cause}", words::quoted(written));
            Diagnostic::error(Code::InvalidValue, message).with_help(help)
        };
        let example = || format!("write a path inside `out`, such as `{default}`");
        let text = name::nfc(written.replace('\\', "/"));
        let mut parts = text.trim_start_matches("./").split('{');
        let mut path = Self { pieces: Vec::new(), end: parts.next().unwrap_or_default().to_owned() };
        for part in parts {
            let (word, after) = part.split_once('}').ok_or_else(|| refuse("a `{` is not closed", example()))?;
            let var = format!("{{{word}}}");
            match known.iter().position(|known| *known == word) {
                Some(index) => path.pieces.push((std::mem::take(&mut path.end), index)),
                None if fill(&var) != var => path.end += &fill(&var),
                None => {
                    let cause = format!("{} is not known here", words::quoted(&var));
                    return Err(refuse(&cause, suggest::one_of(word, known.iter().copied())));
                }
            }
            path.end += after;
        }
        let extension = &default[default.rfind('.').unwrap_or_default()..];
        if !path.end.ends_with(extension) {
            return Err(refuse(&format!("it does not end in `{extension}`"), example()));
        }
        match name::path_fault(&path.fill(&vec!["x"; known.len()])) {
            Some(cause) => Err(refuse(&cause, example())),
            None => Ok(path),
        }
    }

    /// What every path starts with, if the first known word stands for `first`.
    pub fn start(&self, first: &str) -> String {
        let mut start = String::new();
        for (text, word) in &self.pieces {
            start += text;
            if *word > 0 {
                return start;
            }
            start += first;
        }
        start + &self.end
    }

    /// `values` has one for each known word.
    pub fn fill(&self, values: &[&str]) -> String {
        self.pieces.iter().flat_map(|(text, word)| [text.as_str(), values[*word]]).chain([&*self.end]).collect()
    }
}
