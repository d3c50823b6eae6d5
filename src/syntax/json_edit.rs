//! Changes one value of a JSON file that people write. Its comments, its order and its layout stay.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use jsonc_parser::cst::{CstContainerNode, CstInputValue, CstLeafNode, CstNewlineKind, CstNode, CstRootNode};

use super::json::{self, STRICT};
use crate::diagnostic::{Report, Stopped};

/// A comment may hold bytes that are not UTF-8. Until it is saved, each is this noncharacter and then its own value.
const RAW_BYTE: char = '\u{fdd0}';

/// A value is found by the keys that lead to it. In a list, a key is an index, such as `"0"`. New values are JSON text,
/// and keep their own layout. An edit gives `None` if its keys lead through any other value, or past the end of a list.
pub struct JsonEditor {
    root: CstRootNode,
    has_byte_order_mark: bool,
}

impl JsonEditor {
    /// UTF-16 will be saved as UTF-8.
    pub fn open(path: &Path, bytes: &[u8], report: &mut Report) -> Result<Self, Stopped> {
        let checked = report.require(json::decode(path, bytes))?;
        json::parse(&checked, report)?;
        let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let mut text = String::new();
        if encoding == UTF_8 {
            for chunk in bytes.utf8_chunks() {
                text += chunk.valid();
                text.extend(chunk.invalid().iter().flat_map(|&byte| [RAW_BYTE, byte.into()]));
            }
        } else {
            text += &encoding.decode(bytes).0;
        }
        let root = CstRootNode::parse(text.trim_start_matches('\u{feff}'), &STRICT).expect("it was parsed above");
        Ok(Self { root, has_byte_order_mark: mark_length > 0 })
    }

    /// Replaces the value, or adds it last in its object. Missing objects on the way are made.
    pub fn set(&mut self, keys: &[&str], value: &str) -> Option<()> {
        let (key, above) = keys.split_last()?;
        if self.find(above).is_none() {
            self.set(above, "{}")?;
        }
        let parent = self.find(above)?;
        if let Some(old) = child(&parent, key) {
            let comments = self.comments_in(&old);
            return self.fill(&replace(old)?, &comments, value);
        }
        let object = parent.as_object()?;
        match object.properties().last().filter(|_| !object.children().iter().any(CstNode::is_newline)) {
            // The tree would spread an object that is on one line over several.
            Some(last) => {
                let before = format!("{}, {}: ", last.value()?, json::string(key));
                self.fill(&replace(last.value()?)?, &before, value)
            }
            None => self.fill(&object.append(key, hole()).value()?, "", value),
        }
    }

    /// Adds an item to the end of a list. If the list is missing, or is written as its one item, it is made.
    pub fn add(&mut self, keys: &[&str], value: &str) -> Option<()> {
        let Some(old) = self.find(keys) else { return self.set(keys, &format!("[{value}]")) };
        match old.as_array() {
            Some(list) => self.fill(&list.append(hole()), "", value),
            None => self.fill(&replace(old.clone())?, &format!("[{old}, "), &format!("{value}]")),
        }
    }

    /// Adds the key `new`, with the value 0, in front of the last of `keys`.
    pub fn insert_before(&mut self, keys: &[&str], new: &str) -> Option<()> {
        let member = self.find(keys)?.parent()?.as_object_prop()?;
        member.parent()?.as_object()?.insert(member.property_index(), new, hole());
        Some(())
    }

    /// Gives the last of `keys` a new name, in its place.
    pub fn rename(&mut self, keys: &[&str], new: &str) -> Option<()> {
        let member = self.find(keys)?.parent()?.as_object_prop()?;
        member.name()?.as_string_lit()?.set_raw_value(json::string(new));
        Some(())
    }

    /// `None` if there is no such value.
    pub fn remove(&mut self, keys: &[&str]) -> Option<()> {
        let value = self.find(keys)?;
        let node = value.parent()?.as_object_prop().map_or(value, CstNode::from);
        let comments = self.comments_in(&self.root.clone().into());
        let kept = self.text_without(&node);
        node.remove();
        // The tree takes the comments on a value's line away with it.
        if self.comments_in(&self.root.clone().into()) != comments {
            self.root = CstRootNode::parse(&kept, &STRICT).ok()?;
        }
        Some(())
    }

    pub fn has(&self, keys: &[&str]) -> bool {
        self.find(keys).is_some()
    }

    /// An object with no key does not count, since it has no layout yet.
    pub fn is_on_one_line(&self, keys: &[&str]) -> bool {
        !self.is_empty(keys) && self.find(keys).is_some_and(|node| !node.to_string().contains('\n'))
    }

    /// Whether it is an object with no key.
    pub fn is_empty(&self, keys: &[&str]) -> bool {
        self.find(keys).and_then(|node| node.as_object()).is_some_and(|object| object.properties().is_empty())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::from(if self.has_byte_order_mark { "\u{feff}" } else { "" });
        let text = self.root.to_string();
        let mut letters = text.chars().peekable();
        while let Some(letter) = letters.next() {
            match letters.next_if(|next| letter == RAW_BYTE && ('\u{80}'..='\u{ff}').contains(next)) {
                Some(byte) => bytes.push(byte as u8),
                None => bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes()),
            }
        }
        bytes
    }

    fn find(&self, keys: &[&str]) -> Option<CstNode> {
        keys.iter().try_fold(self.root.value()?, |node, key| child(&node, key))
    }

    fn line_end(&self) -> &'static str {
        if self.root.newline_kind() == CstNewlineKind::LineFeed { "\n" } else { "\r\n" }
    }

    /// As text that can stand in front of a value.
    fn comments_in(&self, node: &CstNode) -> String {
        match node.as_comment() {
            Some(comment) => format!("{comment}{}", if comment.is_line_comment() { self.line_end() } else { " " }),
            None => node.children().iter().map(|child| self.comments_in(child)).collect(),
        }
    }

    /// The whole text, in which only the comments are left of an item and its comma.
    fn text_without(&self, item: &CstNode) -> String {
        let length_before =
            |node: &CstNode| node.previous_siblings().map(|other| other.to_string().len()).sum::<usize>();
        let range_of = |node: &CstNode| {
            let start = length_before(node) + node.ancestors().map(|above| length_before(&above.into())).sum::<usize>();
            start..start + node.to_string().len()
        };
        let comma =
            item.trailing_comma().map(CstNode::from).or_else(|| item.previous_siblings().find(CstNode::is_comma));
        let mut cuts = vec![(range_of(item), self.comments_in(item))];
        cuts.extend(comma.map(|comma| (range_of(&comma), String::new())));
        cuts.sort_by_key(|(range, _)| range.start);
        let mut text = self.root.to_string();
        for (range, kept) in cuts.into_iter().rev() {
            text.replace_range(range, &kept);
        }
        text
    }

    /// Puts `before` in a [`hole`], and then `value`, with the indent and the line ends of its place.
    fn fill(&mut self, hole: &CstNode, before: &str, value: &str) -> Option<()> {
        let line_end = self.line_end();
        let indent = hole.indent_text().or_else(|| hole.ancestors().find_map(|above| above.indent_text()));
        let new_line = format!("{line_end}{}", indent.unwrap_or_default());
        hole.as_number_lit()?.set_raw_value(format!("{before}{}", value.replace('\n', &new_line)));
        // The next edit may reach into the new value.
        self.root = CstRootNode::parse(&self.root.to_string(), &STRICT).ok()?;
        Some(())
    }
}

/// The tree lays out new values in its own way, but it writes a number's text as it is.
fn hole() -> CstInputValue {
    CstInputValue::Number("0".to_owned())
}

fn child(parent: &CstNode, key: &str) -> Option<CstNode> {
    match parent.as_array() {
        Some(list) => list.elements().into_iter().nth(key.parse().ok()?),
        None => parent.as_object()?.get(key)?.value(),
    }
}

fn replace(old: CstNode) -> Option<CstNode> {
    match old {
        CstNode::Container(CstContainerNode::Object(old)) => old.replace_with(hole()),
        CstNode::Container(CstContainerNode::Array(old)) => old.replace_with(hole()),
        CstNode::Leaf(CstLeafNode::StringLit(old)) => old.replace_with(hole()),
        CstNode::Leaf(CstLeafNode::NumberLit(old)) => old.replace_with(hole()),
        CstNode::Leaf(CstLeafNode::BooleanLit(old)) => old.replace_with(hole()),
        CstNode::Leaf(CstLeafNode::NullKeyword(old)) => old.replace_with(hole()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Edit = fn(&mut JsonEditor) -> Option<()>;

    fn edited(bytes: &[u8], edit: Edit) -> Option<Vec<u8>> {
        let mut editor = JsonEditor::open(Path::new("a.json"), bytes, &mut Report::default()).ok()?;
        edit(&mut editor).map(|()| editor.to_bytes())
    }

    #[test]
    fn an_edit_is_what_a_person_would_type() {
        let cases: [(&str, Edit, &str); 16] = [
            (r#"{ "a": [1, /* two */ 2] }"#, |e| e.set(&["a"], "3"), r#"{ "a": /* two */ 3 }"#),
            ("{\n  \"a\": 1,\n  \"b\": 2 // two\n}", |e| e.remove(&["b"]), "{\n  \"a\": 1\n   // two\n}"),
            (r#"[{ /* one */ "a": 1 }, 2]"#, |e| e.remove(&["0"]), r#"[/* one */  2]"#),
            (r#"{ "a": 1, "b": 2 }"#, |e| e.rename(&["a"], "c"), r#"{ "c": 1, "b": 2 }"#),
            ("{\n  // one\n  \"a\": 1\n}", |e| e.insert_before(&["a"], "b"), "{\n  \"b\": 0,\n  // one\n  \"a\": 1\n}"),
            (r#"{ "a": 1 /* one */ }"#, |e| e.set(&["a"], "[2, 3]"), r#"{ "a": [2, 3] /* one */ }"#),
            (r#"{ "a": 1 }"#, |e| e.set(&["b\""], "2"), r#"{ "a": 1, "b\"": 2 }"#),
            (r#"{"a": [1, {"b": null}]}"#, |e| e.set(&["a", "1", "b"], "2"), r#"{"a": [1, {"b": 2}]}"#),
            ("{}\n", |e| e.set(&["a", "b"], "{ \"c\": 1 }"), "{\n  \"a\": {\n    \"b\": { \"c\": 1 }\n  }\n}\n"),
            (
                "{\r\n\t\"a\": 1, // one\r\n}",
                |e| e.set(&["b"], "[\n  2\n]"),
                "{\r\n\t\"a\": 1, // one\r\n\t\"b\": [\r\n\t  2\r\n\t],\r\n}",
            ),
            (r#"{ "a": [1] }"#, |e| e.add(&["a"], "{ \"b\": 2 }"), r#"{ "a": [1, { "b": 2 }] }"#),
            (r#"{ "a": "x" }"#, |e| e.add(&["a"], "2"), r#"{ "a": ["x", 2] }"#),
            (r#"{ "a": 1 }"#, |e| e.add(&["b"], "2"), r#"{ "a": 1, "b": [2] }"#),
            ("{\n  \"a\": 1, // one\n  \"b\": 2\n}", |e| e.remove(&["b"]), "{\n  \"a\": 1 // one\n}"),
            (r#"{ "a": [1, 2, 3] }"#, |e| e.remove(&["a", "1"]), r#"{ "a": [1, 3] }"#),
            (
                r#"{ "a": 1 }"#,
                |e| e.set(&["b"], r#"{ "c": 1 }"#).and(e.set(&["b", "c"], "2")),
                r#"{ "a": 1, "b": { "c": 2 } }"#,
            ),
        ];
        for (before, edit, after) in cases {
            assert_eq!(edited(before.as_bytes(), edit).map(String::from_utf8), Some(Ok(after.to_owned())));
        }
    }

    #[test]
    fn no_byte_of_a_comment_is_lost() {
        let edit: Edit = |e| e.set(&["a"], "2");
        let latin = edited(b"\xef\xbb\xbf{\"a\": 1} // caf\xe9 \xc3\xa9\x85", edit);
        assert_eq!(latin.unwrap(), b"\xef\xbb\xbf{\"a\": 2} // caf\xe9 \xc3\xa9\x85");
        let wide: Vec<u8> = "\u{feff}{\"a\": 1} // é".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(edited(&wide, edit).unwrap(), "\u{feff}{\"a\": 2} // é".as_bytes());
    }

    #[test]
    fn keys_that_lead_nowhere_are_refused() {
        let edits: [Edit; 3] = [|e| e.set(&["a", "b"], "2"), |e| e.set(&["c", "1"], "2"), |e| e.remove(&["b"])];
        assert_eq!(edits.map(|edit| edited(br#"{"a": 1, "c": [0]}"#, edit)), [None, None, None]);
        assert_eq!(edited(b"{\"a\": ", |_| Some(())), None);
    }
}
