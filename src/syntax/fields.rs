//! An object whose keys are known in advance.

use super::JsonNode;
use super::json_schema::Key;
use crate::diagnostic::{Code, Diagnostic, Report, suggest, words};

/// The members of an object whose keys must be among some known ones.
pub struct JsonObject<'a> {
    pub node: &'a JsonNode,
    found: Vec<(&'static str, &'a JsonNode)>,
}

impl<'a> JsonObject<'a> {
    /// Reports each unknown key. A misspelt one is then read as the key that it was meant to be, so that
    /// one mistake gives one error.
    pub fn new(node: &'a JsonNode, known: &[&'static str], report: &mut Report) -> Option<Self> {
        let mut found = Vec::new();
        for (key_span, value) in report.take(node.members())? {
            if let Some(&key) = known.iter().find(|&&key| key == &*value.key) {
                found.push((key, value));
                continue;
            }
            let offered = known.iter().copied().filter(|key| !key.starts_with('$'));
            report.push(
                Diagnostic::error(Code::UnknownKey, format!("unknown key {}", words::quoted(&value.key)))
                    .at(key_span)
                    .with_help(suggest::one_of(&value.key, offered.clone())),
            );
            let meant = suggest::closest(&value.key, offered).filter(|key| node.get(key).is_none());
            found.extend(meant.map(|key| (key, value)));
        }
        Some(Self { node, found })
    }

    pub fn with_keys(node: &'a JsonNode, known: &[Key], report: &mut Report) -> Option<Self> {
        Self::new(node, &Vec::from_iter(known.iter().map(|key| key.name)), report)
    }

    /// Each key that is given, with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &'a JsonNode)> {
        self.found.iter().copied()
    }

    pub fn get(&self, key: &str) -> Option<&'a JsonNode> {
        self.found.iter().find(|(name, _)| *name == key).map(|(_, value)| *value)
    }

    /// The value under `key`, or `None` if it is absent or wrong.
    pub fn read<T>(
        &self,
        key: &str,
        report: &mut Report,
        read: impl FnOnce(&'a JsonNode) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        report.take(read(self.get(key)?))
    }

    /// The value under `key`. If it is absent, that is reported with `help`.
    pub fn require(&self, key: &str, help: &str, report: &mut Report) -> Option<&'a JsonNode> {
        report.take(self.get(key).ok_or_else(|| self.node.missing_key(key).with_help(help)))
    }

    /// Reports each of `keys` that is present. For keys that would have no effect, so that none is ignored in silence.
    pub fn forbid(&self, keys: &[&str], reason: &str, report: &mut Report) {
        for (key, value) in self.found.iter().filter(|(key, _)| keys.contains(key)) {
            let error = Diagnostic::error(Code::Conflict, format!("`{key}` cannot be used {reason}"));
            report.push(error.at(&value.span).with_help(format!("remove `{key}`")));
        }
    }
}
