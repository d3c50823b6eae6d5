//! Folds a list of names into patterns that expand to the same names in the same order.

/// More words than this in one pair of braces are no easier to read than a list.
const MOST_WORDS: usize = 12;

/// Names that one pattern stands for.
pub struct FoldedNames<'a> {
    /// The values of each part of the names: `a_{0,1}` has `[["a"], ["_"], ["0", "1"]]`. The leftmost changes slowest.
    pub parts: Vec<Vec<&'a str>>,
}

/// Reads the names from their ends, a token at a time. Neighbours that differ only in that token are joined.
pub fn fold<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<FoldedNames<'a>> {
    // The unread start of each name, and the parts that follow it, last first.
    let mut items: Vec<(&str, Vec<Vec<&str>>)> = names.into_iter().map(|name| (name, Vec::new())).collect();
    while items.iter().any(|(unread, _)| !unread.is_empty()) {
        let mut joined: Vec<(&str, Vec<Vec<&str>>)> = Vec::new();
        let mut can_join_last = false;
        for (unread, mut parts) in items {
            let (rest, token) = split_last(unread);
            // A name that is one word stays as it is.
            let can_join =
                token.starts_with(char::is_alphanumeric) && (!rest.is_empty() || !parts.is_empty() || is_number(token));
            let neighbour = joined.last_mut().filter(|(last_rest, _)| can_join_last && can_join && *last_rest == rest);
            match neighbour.and_then(|(_, last_parts)| last_parts.split_last_mut()) {
                Some((values, after)) if *after == *parts && belongs(token, values) => values.push(token),
                _ => {
                    parts.extend((!token.is_empty()).then(|| vec![token]));
                    joined.push((rest, parts));
                }
            }
            can_join_last = can_join;
        }
        items = joined;
    }
    items.into_iter().map(|(_, parts)| FoldedNames { parts: parts.into_iter().rev().collect() }).collect()
}

fn belongs(token: &str, values: &[&str]) -> bool {
    is_number(token) == is_number(values[0]) && (is_number(token) || values.len() < MOST_WORDS)
}

pub fn is_number(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit())
}

/// Splits off the last token: a run of digits, a run of letters, or any other one character.
pub fn split_last(name: &str) -> (&str, &str) {
    let rest = match name.chars().next_back() {
        Some('0'..='9') => name.trim_end_matches(|c: char| c.is_ascii_digit()),
        Some(last) if last.is_alphabetic() => name.trim_end_matches(char::is_alphabetic),
        last => &name[..name.len() - last.map_or(0, char::len_utf8)],
    };
    name.split_at(rest.len())
}

/// The pattern that stands for just `name`.
pub fn escape(name: &str) -> String {
    name.chars().map(|c| if "\\{},*".contains(c) { format!("\\{c}") } else { c.to_string() }).collect()
}

/// The text of each pattern that [`fold`] finds.
pub fn patterns<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    fold(names).iter().map(|folded| folded.parts.iter().map(|values| choice(values)).collect()).collect()
}

/// The pattern for each of `values` in turn.
pub fn choice(values: &[&str]) -> String {
    match options(values).as_slice() {
        [only] => only.clone(),
        all => format!("{{{}}}", all.join(",")),
    }
}

/// `values` as patterns, with each run of numbers as a range.
pub fn options(mut values: &[&str]) -> Vec<String> {
    let mut all = Vec::new();
    let count = values.len();
    while let [first, ..] = values {
        let run = run_length(values, 1).max(run_length(values, -1));
        let (option, used) = if run > 2 || run == 2 && run == count {
            (format!("{{{first}..{}}}", values[run - 1]), run)
        } else {
            (escape(first), 1)
        };
        all.push(option);
        values = &values[used..];
    }
    all
}

/// How many of the first values a range with this step would give, with the same leading zeros.
fn run_length(values: &[&str], step: i64) -> usize {
    let Ok(first) = values[0].parse::<u32>() else { return 0 };
    let width = if values[0].starts_with('0') && values[0].len() > 1 { values[0].len() } else { 0 };
    let fits = |&(value, index): &(&&str, i64)| {
        let number = i64::from(first) + step * index;
        number >= 0
            && **value == format!("{number:0width$}")
            && value.len() <= 18
            && (width == 0 || value.len() == width)
    };
    values.iter().zip(0..).take_while(fits).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use crate::diagnostic::Span;
    use crate::syntax::{JsonNode, NameBudget, NamePatternReader, UNBOUND, Value, Vars};

    fn patterns(names: &[String]) -> Vec<String> {
        super::patterns(names.iter().map(String::as_str))
    }

    fn expand(pattern: &str) -> Vec<String> {
        let node = JsonNode { value: Value::Text(pattern.to_owned()), span: Span::default(), key: "".into() };
        let mut reader = NamePatternReader { vars: &Vars::default(), budget: &mut NameBudget::default() };
        reader.names(&node, UNBOUND).unwrap().into_iter().map(|(name, _)| name).collect()
    }

    #[test]
    fn folds_as_a_person_would() {
        for pattern in ["{ant,bee}_{s,n}_{0..3}", "tile_{0000..0131}", "f{9..0}", "b_{0,1,{4..7}}", "a\\{{1..3}\\*"] {
            assert_eq!(patterns(&expand(pattern)), [pattern]);
        }
    }

    /// Names that share a start and count up or down, so that there is something to fold.
    fn family() -> impl Strategy<Value = Vec<String>> {
        let text = || "([ab_é.,{}*\\\\01-]|\\.\\.){0,3}";
        let start = prop_oneof![0..3u64, 7..12u64, 97..102u64, Just(u64::from(u32::MAX) - 1)];
        (prop::collection::vec(text(), 1..4), start, 1..6u64, 0..4usize, any::<bool>(), text()).prop_map(
            |(heads, start, count, width, is_reversed, tail)| {
                let number = |index| if is_reversed { start + count - index } else { start + index };
                let tails: Vec<_> = (0..count).map(|index| format!("{:0width$}{tail}", number(index))).collect();
                heads.iter().flat_map(|head| tails.iter().map(move |tail| format!("{head}{tail}"))).collect()
            },
        )
    }

    proptest! {
        #![proptest_config(Config {
            cases: 2000, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn any_names_fold_and_expand_to_themselves(
            groups in prop::collection::vec(prop_oneof![family(), prop::collection::vec("[ab_,{}*0-2]{0,4}", 0..6)], 0..5)
        ) {
            let names = groups.concat();
            prop_assert_eq!(patterns(&names).iter().flat_map(|pattern| expand(pattern)).collect::<Vec<_>>(), names);
        }
    }
}
