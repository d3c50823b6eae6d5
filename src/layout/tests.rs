use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::diagnostic::{Report, SourceText};
use crate::fs::MemoryFiles;
use crate::spec::{Overrides, Spec};
use crate::syntax::json;

const NAMES: [&str; 12] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];

fn spec(page: Size) -> Spec {
    let (path, report) = (Path::new("nowhere/bakesheet.json"), &mut Report::default());
    let text = format!(r#"{{"layout": "stable", "cell": 1, "max_size": [{}, {}]}}"#, page.w, page.h);
    let root = json::parse(&SourceText::new(path, text), report).unwrap();
    Spec::from_json(&root, path, &Overrides::default(), &MemoryFiles::default(), report).unwrap()
}

fn are_apart(a: Rect, b: Rect) -> bool {
    a.right() <= b.x || b.right() <= a.x || a.bottom() <= b.y || b.bottom() <= a.y
}

proptest! {
    // Thousands of cases, because few sets of blocks fit a page while a part of them does not.
    #![proptest_config(Config {
        cases: 4096, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn successive_packs_never_overlap_or_move_a_frame(
        page in (3..5u32, 2..4u32),
        // Each frame's size, its animation, and a bit for each pack that it is in.
        frames in vec((1..3u32, 1..3u32, 0..3usize, 1..8u32), NAMES.len()),
    ) {
        let spec = spec(Size::new(page.0, page.1));
        let mut lock: Option<Lock> = None;
        for pack in 0..3 {
            let present = || NAMES.iter().zip(&frames).filter(|(_, frame)| frame.3 >> pack & 1 == 1);
            let items = present().map(|(name, frame)| LayoutItem { name, size: Size::new(frame.0, frame.1) }).collect();
            let anims = (0..3).map(|anim| {
                let steps = present().enumerate().filter(|(_, (_, frame))| frame.2 == anim);
                ItemSet { name: "anim", items: steps.map(|(item, _)| ItemId::new(item)).collect() }
            });
            let (anims, settings) = (anims.collect(), &spec.settings);
            let request = LayoutRequest { items, anims, autotiles: Vec::new(), cell: Size::square(1), settings };
            // An animation may be too large for a page.
            let Ok(layout) = arrange(&request, lock.as_ref()) else { continue };
            for (index, place) in layout.places.iter().enumerate() {
                prop_assert!(place.rect.is_inside(layout.pages[place.page]));
                let mut earlier = layout.places[..index].iter().filter(|other| other.page == place.page);
                prop_assert!(earlier.all(|other| are_apart(other.rect, place.rect)));
            }
            let next = layout.lock.unwrap();
            for old in lock.iter().flat_map(|lock| &lock.claims) {
                prop_assert_eq!(next.claims.iter().find(|new| new.name == old.name), Some(old));
            }
            lock = Some(next);
        }
    }
}
