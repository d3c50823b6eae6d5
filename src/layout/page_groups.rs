//! Groups the items that go onto a page together.

use super::{ItemSet, LayoutRequest};
use crate::diagnostic::{Diagnostic, words};
use crate::ids::ItemId;

/// Items in rising order.
pub(super) type PageGroup = Vec<usize>;

impl LayoutRequest<'_> {
    /// Puts each item in one group. Animations that share frames are one group, and so is an autotile if `fits` says
    /// that a page can hold it. The groups are in the order of their first items.
    pub(super) fn page_groups(&self, fits: impl Fn(&[usize]) -> bool) -> Result<Vec<PageGroup>, Diagnostic> {
        let mut page_groups = Vec::new();
        let anim_groups = joined(self.items.len(), self.anims.iter());
        for group in joined(self.items.len(), self.anims.iter().chain(&self.autotiles)) {
            if group.len() == 1 || fits(&group) {
                page_groups.push(group);
                continue;
            }
            for part in anim_groups.iter().filter(|part| group.binary_search(&part[0]).is_ok()) {
                if !fits(part) {
                    return Err(self.overflows(part));
                }
                page_groups.push(part.clone());
            }
        }
        page_groups.sort_unstable_by_key(|group| group[0]);
        Ok(page_groups)
    }

    fn overflows(&self, group: &[usize]) -> Diagnostic {
        let is_in_group = |item: &ItemId| group.binary_search(&item.index()).is_ok();
        let anims = self.anims.iter().filter(|anim| anim.items.first().is_some_and(is_in_group));
        let names: Vec<String> = anims.map(|anim| words::quoted(anim.name)).collect();
        let (frames, names) = (words::count(group.len(), "frame"), words::list(&names, 4));
        self.too_large(&format!("the {frames} of {names} must share a page, but do not fit on one"))
    }
}

fn joined<'a>(count: usize, sets: impl Iterator<Item = &'a ItemSet<'a>>) -> Vec<PageGroup> {
    let mut together = UnionFind::new(count);
    for pair in sets.flat_map(|set| set.items.windows(2)) {
        together.join(pair[0].index(), pair[1].index());
    }
    let mut page_groups = vec![PageGroup::new(); count];
    for item in 0..count {
        page_groups[together.first(item)].push(item);
    }
    page_groups.retain(|group| !group.is_empty());
    page_groups
}

/// Which items belong together, given pairs that do.
pub struct UnionFind {
    parents: Vec<usize>,
}

impl UnionFind {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first(one), self.first(other));
        self.parents[one.max(other)] = one.min(other);
    }

    /// The least of the items that this one belongs with.
    pub fn first(&mut self, mut item: usize) -> usize {
        while self.parents[item] != item {
            self.parents[item] = self.parents[self.parents[item]];
            item = self.parents[item];
        }
        item
    }
}
