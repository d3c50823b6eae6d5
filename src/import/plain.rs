//! An atlas as plain data: every key and value but the places of its frames, whether bakesheet knows the key or not.

use indexmap::IndexSet;
use serde_json::{Map, Value};

use crate::diagnostic::words;

pub type Keys = Map<String, Value>;

/// Stands for a place or a size, where it matters that the key is there.
pub(super) const ANY_PLACE: Value = Value::Bool(true);

/// Of a longer value, a message shows this many letters.
const MOST_LETTERS: usize = 40;

#[derive(Clone, Debug, Default)]
pub struct PlainAtlas {
    /// What belongs to no page, frame or tag.
    pub file: Keys,
    pub pages: Vec<Keys>,
    /// Each entry's name and keys, over all pages. A name may come several times.
    pub frames: Vec<(String, Keys)>,
    /// Aseprite's.
    pub tags: Vec<Keys>,
}

/// A key whose value differs. `None` is no value.
pub struct KeyChange<'a> {
    /// With the keys that lead to it, as in `anims.walk.fps`.
    pub key: String,
    pub old: Option<&'a Value>,
    pub new: Option<&'a Value>,
}

/// In the old order, and then the keys that only `new` has.
pub fn changes<'a>(old: &'a Keys, new: &'a Keys) -> Vec<KeyChange<'a>> {
    let mut found = Vec::new();
    for key in old.keys().chain(new.keys()).collect::<IndexSet<_>>() {
        match (old.get(key), new.get(key)) {
            (Some(Value::Object(old)), Some(Value::Object(new))) => {
                let inner = changes(old, new).into_iter();
                found.extend(inner.map(|change| KeyChange { key: format!("{key}.{}", change.key), ..change }));
            }
            (old, new) if is_same(old, new) => {}
            (old, new) => found.push(KeyChange { key: key.clone(), old, new }),
        }
    }
    found
}

/// As a game sees it: `1.0` is `1`, and the keys of an object have no order.
pub fn is_same(one: Option<&Value>, other: Option<&Value>) -> bool {
    match (one, other) {
        (Some(Value::Number(one)), Some(Value::Number(other))) if one.is_f64() || other.is_f64() => {
            one.as_f64() == other.as_f64()
        }
        (Some(Value::Array(one)), Some(Value::Array(other))) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_same(Some(one), Some(other)))
        }
        (Some(Value::Object(one)), Some(Value::Object(other))) => changes(one, other).is_empty(),
        _ => one == other,
    }
}

impl KeyChange<'_> {
    /// Such as `"Nearest" → "Linear"`.
    pub fn detail(&self) -> String {
        format!("{} → {}", shown(self.old), shown(self.new))
    }

    /// Completes "the frame `a` …".
    pub fn in_words(&self) -> String {
        let key = words::quoted(&self.key);
        match (self.old, self.new) {
            (_, None) => format!("would lose {key}"),
            (None, _) => format!("would gain {key}"),
            _ => format!("would have another {key} ({})", words::printable(&self.detail())),
        }
    }
}

fn shown(value: Option<&Value>) -> String {
    let text = value.map_or_else(|| "none".to_owned(), Value::to_string);
    match text.char_indices().nth(MOST_LETTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

/// The value of a key in a format that has only text. Numbers are told from text, so that `3.0` is the same as `3`.
pub(super) fn from_text(text: &str) -> Value {
    let number = text.parse::<serde_json::Number>().ok().filter(|number| number.to_string() == text);
    number.map_or_else(|| text.into(), Value::Number)
}
