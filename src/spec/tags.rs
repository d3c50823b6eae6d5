//! An entry's `tags`: which animations its files give, and what they are called.

use super::entry::read_new_name;
use super::values::SpecReadContext;
use crate::syntax::json_schema::{Key, patterns, text};
use crate::syntax::name::nfc;
use crate::syntax::{BoundVars, Globs, JsonNode, JsonObject, NamePattern};

#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    Key::new("name", "The name of each tag's animation. Default: {file}_{tag}.", text),
    Key::new("only", "Globs for the tags that give an animation.", patterns),
    Key::new("except", "Globs for the tags that give none.", patterns),
    Key::new("once", "A tag that starts with this text plays once, and loses the text.", text),
    Key::new("untagged", "The name of the animation of a file with no tags. Default: {file}.", text),
];

#[derive(Debug, Default)]
pub struct TagRule {
    pub name: Option<NamePattern>,
    pub untagged: Option<NamePattern>,
    only: Option<Globs>,
    except: Globs,
    once: Option<String>,
}

impl TagRule {
    /// `captures` and `words` are those that the entry's own `name` may use.
    pub(super) fn read(
        written: &JsonNode,
        bound: &BoundVars,
        captures: &[&str],
        words: &[&str],
        cx: &mut SpecReadContext<'_>,
    ) -> Option<Self> {
        let node = cx.reader.vars.fill(written, bound);
        let help = r#"to name each animation after its tag alone, write `{"name": "{tag}"}`"#;
        cx.report.take(node.members().map_err(|error| error.with_help(help)))?;
        let before = cx.report.error_count();
        let fields = JsonObject::with_keys(&node, KEYS, cx.report)?;
        let [name, untagged] = [("name", &["file", "tag"][..]), ("untagged", &["file"])].map(|(key, own_words)| {
            let words = [words, own_words].concat();
            fields.read(key, cx.report, |node| read_new_name(node, bound, captures, &words, &mut cx.reader))
        });
        let [only, except] =
            ["only", "except"].map(|key| fields.read(key, cx.report, |node| cx.reader.globs(node, bound)));
        let once = fields.read("once", cx.report, |node| match node.text()? {
            "" => Err(node.must_be(r#"the text that such tags start with, such as `"_"`"#)),
            start => Ok(nfc(start.to_owned())),
        });
        let rule = Self { name, untagged, only, except: except.unwrap_or_default(), once };
        (cx.report.error_count() == before).then_some(rule)
    }

    /// What `{tag}` stands for, and whether the tag is marked to play once. `None` if it gives no animation.
    pub fn choose<'t>(&self, tag: &'t str) -> Option<(&'t str, bool)> {
        let marked = self.once.as_ref().and_then(|start| tag.strip_prefix(start));
        let is_in = |globs: &Globs| globs.covers(tag) || marked.is_some_and(|bare| globs.covers(bare));
        (self.only.as_ref().is_none_or(is_in) && !is_in(&self.except))
            .then(|| (marked.unwrap_or(tag), marked.is_some()))
    }
}
