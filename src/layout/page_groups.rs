//! Groups the items that go onto a page together.

use super::{Kin, Request, Set};
use crate::diagnostic::{Diagnostic, words};

/// Items in rising order.
pub(super) type Bundle = Vec<usize>;

impl Request<'_> {
    /// Every item in one bundle, in the order of their first items. Animations that share frames are one
    /// bundle, and so is an autotile map if `fits` says that a page can hold it.
    pub(super) fn bundles(&self, fits: impl Fn(&[usize]) -> bool) -> Result<Vec<Bundle>, Diagnostic> {
        let mut bundles = Vec::new();
        let strict = joined(self.items.len(), self.anims.iter());
        for bundle in joined(self.items.len(), self.anims.iter().chain(&self.maps)) {
            if bundle.len() == 1 || fits(&bundle) {
                bundles.push(bundle);
                continue;
            }
            for part in strict.iter().filter(|part| bundle.binary_search(&part[0]).is_ok()) {
                if !fits(part) {
                    return Err(self.overflows(part));
                }
                bundles.push(part.clone());
            }
        }
        bundles.sort_unstable_by_key(|bundle| bundle[0]);
        Ok(bundles)
    }

    fn overflows(&self, bundle: &[usize]) -> Diagnostic {
        let anims =
            self.anims.iter().filter(|anim| anim.items.first().is_some_and(|item| bundle.binary_search(item).is_ok()));
        let names: Vec<String> = anims.map(|anim| words::quoted(anim.name)).collect();
        let (frames, names) = (words::count(bundle.len(), "frame"), words::list(&names, 4));
        self.too_large(&format!("the {frames} of {names} must share a page, but do not fit on one"))
    }
}

fn joined<'a>(count: usize, sets: impl Iterator<Item = &'a Set<'a>>) -> Vec<Bundle> {
    let mut kin = Kin::new(count);
    sets.flat_map(|set| set.items.windows(2)).for_each(|pair| kin.join(pair[0], pair[1]));
    let mut bundles = vec![Bundle::new(); count];
    (0..count).for_each(|item| bundles[kin.first(item)].push(item));
    bundles.retain(|bundle| !bundle.is_empty());
    bundles
}
