//! Finds the names that match a reference without trying them all.

use rustc_hash::FxHashMap;

use super::Wildcard;

/// Stands before and after each name, so that a run also tells how a name starts or ends.
const EDGE: u8 = 0;

/// An index over a list of names that only ever grows.
#[derive(Default)]
pub struct NameIndex {
    /// For each run of four bytes, the names that hold it, in rising order.
    holders: FxHashMap<[u8; 4], Vec<u32>>,
    indexed: usize,
}

impl NameIndex {
    /// The items whose names match, in rising order.
    pub fn matching<T>(&mut self, items: &[T], name: impl Fn(&T) -> &str, reference: &Wildcard) -> Vec<usize> {
        for (index, item) in items.iter().enumerate().skip(self.indexed) {
            self.add(index as u32, name(item));
        }
        self.indexed = items.len();
        let matches = |&index: &usize| reference.matches(name(&items[index]));
        match self.candidates(reference) {
            Some(some) => some.iter().map(|&index| index as usize).filter(matches).collect(),
            None => (0..items.len()).filter(matches).collect(),
        }
    }

    /// Indexes must come in rising order.
    pub fn add(&mut self, index: u32, name: &str) {
        for &run in [&[EDGE], name.as_bytes(), &[EDGE]].concat().array_windows() {
            let holders = self.holders.entry(run).or_default();
            if holders.last() != Some(&index) {
                holders.push(index);
            }
        }
    }

    /// The names that hold the reference's rarest run; `None` if its text is too short to have one.
    fn candidates(&self, reference: &Wildcard) -> Option<&[u32]> {
        let mut texts: Vec<Vec<u8>> = reference.texts().map(Vec::from).collect();
        texts.first_mut()?.insert(0, EDGE);
        texts.last_mut()?.push(EDGE);
        self.holding(texts.iter().map(Vec::as_slice))
    }

    /// At least the names that hold all of `texts`; `None` if those are too short to tell.
    pub fn holding<'t>(&self, texts: impl Iterator<Item = &'t [u8]>) -> Option<&[u32]> {
        let runs = texts.flat_map(|text| text.array_windows::<4>());
        runs.map(|run| self.holders.get(run).map_or(&[][..], Vec::as_slice)).min_by_key(|holders| holders.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Span;
    use crate::syntax::{Bindings, Budget, Node, Reader, Value, Vars};

    fn reference(text: &str) -> Wildcard {
        let node = Node { value: Value::Text(text.to_owned()), span: Span::default(), key: "".into() };
        let mut reader = Reader { vars: &Vars::default(), budget: &mut Budget::default() };
        reader.references(&node, &Bindings::new()).unwrap().remove(0)
    }

    #[test]
    fn finds_what_a_scan_finds_as_the_list_grows() {
        let names = ["a", "ab", "abab", "ababab", "x/ab", "x/ab_0", "épée_0", "b"];
        let mut index = NameIndex::default();
        for count in 0..=names.len() {
            for text in ["*", "a", "ab", "a*", "aba*", "*abab*", "*/ab", "*/ab_*", "*ée*0", "x*b", "none*"] {
                let wanted = reference(text);
                let scanned: Vec<usize> = (0..count).filter(|&at| wanted.matches(names[at])).collect();
                assert_eq!(index.matching(&names[..count], |name| name, &wanted), scanned, "{text}");
            }
        }
    }

    #[test]
    fn few_names_are_tried_wherever_the_star_is() {
        let mut index = NameIndex::default();
        (0..1000).for_each(|unit| index.add(unit, &format!("ants/u{unit}_walk")));
        for text in ["ants/u123_*", "*/u123_walk", "*/u123_*"] {
            assert_eq!(index.candidates(&reference(text)), Some(&[123][..]), "{text}");
        }
    }
}
