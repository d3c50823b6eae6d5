//! Users' names as identifiers and string literals in source code.

use rustc_hash::FxHashMap;

use crate::diagnostic::words;

/// What C++, Rust or TypeScript reserves.
const KEYWORDS: &str = "NULL Self abstract alignas alignof and and_eq arguments as asm async auto await become bitand \
    bitor bool box break case catch char char16_t char32_t char8_t class co_await co_return co_yield compl concept \
    const const_cast consteval constexpr constinit continue crate debugger decltype default delete do double dyn \
    dynamic_cast else enum eval explicit export extends extern false final finally float fn for friend function gen \
    goto if impl implements import in inline instanceof int interface let long loop macro match mod move mut mutable \
    namespace new noexcept not not_eq null nullptr operator or or_eq override package priv private protected pub \
    public ref register reinterpret_cast requires return self short signed sizeof static static_assert static_cast \
    struct super switch template this thread_local throw trait true try type typedef typeid typename typeof union \
    unsafe unsigned unsized use using var virtual void volatile wchar_t where while with xor xor_eq yield";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Case {
    Snake,
    Upper,
    Camel,
    Pascal,
    /// `kLikeThis`, which no keyword or common macro is.
    Constant,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    /// Also JavaScript and TypeScript.
    Json,
    Rust,
    /// Also C++.
    C,
    Lua,
    /// A text resource.
    Godot,
    /// Its text format.
    Protobuf,
}

/// The identifiers of one scope, each with the name that it stands for.
#[derive(Default)]
pub(super) struct IdentifierScope {
    names: FxHashMap<String, String>,
}

impl IdentifierScope {
    /// The error says which two names give one identifier.
    pub fn identifier(&mut self, name: &str, case: Case) -> Result<String, String> {
        let made = identifier(name, case);
        let owner = self.names.entry(made.clone()).or_insert_with(|| name.to_owned());
        if owner == name {
            return Ok(made);
        }
        Err(format!("{} and {} both become {}", words::quoted(owner), words::quoted(name), words::quoted(&made)))
    }
}

pub(super) fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

pub(super) fn identifier(name: &str, case: Case) -> String {
    let mut made = String::from(if case == Case::Constant { "k" } else { "" });
    for word in split(name) {
        let is_digit = |c: char| c.is_ascii_digit();
        // Without the `_`, `tile_1_12` and `tile_11_2` would give one identifier.
        let joins_numbers = made.ends_with(is_digit) && word.starts_with(is_digit);
        if joins_numbers || !made.is_empty() && matches!(case, Case::Snake | Case::Upper) {
            made.push('_');
        }
        let capitals = match case {
            Case::Snake => 0,
            Case::Upper => word.len(),
            Case::Camel => usize::from(!made.is_empty()),
            Case::Pascal | Case::Constant => 1,
        };
        made.extend([&word[..capitals].to_ascii_uppercase(), &word[capitals..]]);
    }
    if made.starts_with(|c: char| c.is_ascii_digit()) {
        made.insert(0, '_');
    } else if is_keyword(&made) {
        made.push('_');
    }
    made
}

/// Lower-case ASCII words. `é` becomes `u00e9`. Punctuation is dropped, unless it is all there is: `+` is `u002b`.
fn split(name: &str) -> Vec<String> {
    let is_bare = name.chars().all(|c| c.is_ascii() && !c.is_ascii_alphanumeric());
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in name.chars() {
        if is_bare || !c.is_ascii() {
            spaced += &format!(" u{:04x} ", u32::from(c));
        } else if c.is_ascii_alphanumeric() {
            if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
                spaced.push(' ');
            }
            spaced.push(c.to_ascii_lowercase());
        } else {
            spaced.push(' ');
        }
        previous = c;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// A string in double quotes, on one line. Except for Godot, nothing in it reorders the text around it.
pub(super) fn literal(text: &str, language: Language) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match language {
            _ if matches!(c, '"' | '\\') => quoted.extend(['\\', c]),
            // Two of them may start a trigraph.
            Language::C if c == '?' => quoted += "\\?",
            // A string of Godot's cannot hold it.
            Language::Godot if c == '\0' => quoted.push(char::REPLACEMENT_CHARACTER),
            // Godot garbles a `\u` escape in a resource unless it is ASCII.
            Language::Godot if !c.is_ascii() => quoted.push(c),
            _ if !words::is_terminal_control(c) => quoted.push(c),
            Language::Json | Language::Godot => quoted += &format!("\\u{:04x}", u32::from(c)),
            Language::Rust => quoted.extend(c.escape_unicode()),
            Language::C | Language::Protobuf => {
                quoted.extend(c.to_string().bytes().map(|byte| format!("\\{byte:03o}")))
            }
            // Lua 5.1 has no `\u`.
            Language::Lua => quoted.extend(c.to_string().bytes().map(|byte| format!("\\{byte:03}"))),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_gives_an_identifier() {
        let cases = [Case::Snake, Case::Upper, Case::Camel, Case::Pascal, Case::Constant];
        let all = |name| cases.map(|case| identifier(name, case)).join(" ");
        assert_eq!(all("ui/bigHP-1_2"), "ui_big_hp_1_2 UI_BIG_HP_1_2 uiBigHp1_2 UiBigHp1_2 kUiBigHp1_2");
        assert_eq!(all("self"), "self_ SELF self_ Self_ kSelf");
        assert_eq!(all("1up"), "_1up _1UP _1up _1up k1up");
        assert_eq!(all("né"), "n_u00e9 N_U00E9 nU00e9 NU00e9 kNU00e9");
        assert_eq!(all("+"), "u002b U002B u002b U002b kU002b");
    }

    #[test]
    fn each_dialect_has_its_own_escapes() {
        let all = [Language::Json, Language::Rust, Language::C].map(|language| literal("\"\\?é\u{202e}1", language));
        assert_eq!(all, [r#""\"\\?é\u202e1""#, r#""\"\\?é\u{202e}1""#, r#""\"\\\?é\342\200\2561""#]);
    }
}
