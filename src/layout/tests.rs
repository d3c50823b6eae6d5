use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::diagnostic::{Report, SourceText};
use crate::frames::tests::spec_in;
use crate::fs::MemoryFiles;

const NAMES: [&str; 12] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];

fn settings(spec: &str) -> Settings {
    let files = MemoryFiles::default().with("bakesheet.json", spec);
    spec_in(&files, &mut Report::default()).unwrap().settings
}

/// Each item is a name, a width and a height.
pub fn request<'a>(settings: &'a Settings, cell: u32, items: &[(&'a str, u32, u32)]) -> LayoutRequest<'a> {
    let items = items.iter().map(|&(name, w, h)| LayoutItem { name, size: Size::new(w, h) }).collect();
    LayoutRequest { items, anims: Vec::new(), autotiles: Vec::new(), cell: Size::square(cell), settings }
}

/// Each item's page, x and y.
fn corners(layout: &Layout) -> Vec<(usize, u32, u32)> {
    layout.places.iter().map(|place| (place.page, place.rect.x, place.rect.y)).collect()
}

#[test]
fn a_grid_fills_the_gap_beside_a_large_frame() {
    let settings = settings(r#"{"columns": 3, "padding": 1, "margin": 2}"#);
    let layout = arrange(&request(&settings, 4, &[("a", 4, 4), ("big", 9, 9), ("b", 4, 4)]), None).unwrap();
    assert_eq!(corners(&layout), [(0, 2, 2), (0, 7, 2), (0, 2, 7)]);
    assert_eq!(layout.pages, [Size::new(18, 13)]);
}

#[test]
fn an_animation_stays_on_one_page() {
    for kind in ["grid", "stable", "tight"] {
        let settings = settings(&format!(r#"{{"layout": "{kind}", "cell": 4, "max_size": [8, 4]}}"#));
        let mut request = request(&settings, 4, &[("a", 4, 4), ("b", 4, 4), ("c", 4, 4)]);
        request.anims.push(ItemSet { name: "walk", items: vec![ItemId::new(0), ItemId::new(2)] });
        assert_eq!(corners(&arrange(&request, None).unwrap()), [(0, 0, 0), (1, 0, 0), (0, 4, 0)], "{kind}");
    }
}

#[test]
fn a_lock_keeps_places_and_the_cell_of_a_frame_that_is_gone() {
    let text = "bakesheet-lock 1\ncolumns 2\n\"a\" 1,0\n\"gone\" 0,1\n";
    let lock = Lock::parse(&SourceText::new(Path::new("bakesheet.lock"), text.to_owned())).unwrap();
    let settings = settings(r#"{"layout": "stable"}"#);
    let layout = arrange(&request(&settings, 4, &[("new", 4, 4), ("a", 4, 4)]), Some(&lock)).unwrap();
    assert_eq!(corners(&layout), [(0, 4, 4), (0, 4, 0)]);
    assert_eq!(layout.lock.unwrap().to_string(), format!("{text}\"new\" 1,1\n"));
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
        (w, h) in (3..5u32, 2..4u32),
        // Each frame's size, its animation, and a bit for each pack that it is in.
        frames in vec((1..3u32, 1..3u32, 0..3usize, 1..8u32), NAMES.len()),
    ) {
        let settings = &settings(&format!(r#"{{"layout": "stable", "cell": 1, "max_size": [{w}, {h}]}}"#));
        let mut lock: Option<Lock> = None;
        for pack in 0..3 {
            let present = || NAMES.into_iter().zip(&frames).filter(|(_, (.., packs))| packs >> pack & 1 == 1);
            let items: Vec<_> = present().map(|(name, &(w, h, ..))| (name, w, h)).collect();
            let mut request = request(settings, 1, &items);
            request.anims.resize_with(3, || ItemSet { name: "anim", items: Vec::new() });
            for (item, (_, &(_, _, anim, _))) in present().enumerate() {
                request.anims[anim].items.push(ItemId::new(item));
            }
            // An animation may be too large for a page.
            let Ok(layout) = stable::arrange(&request, lock.as_ref()) else { continue };
            for (index, place) in layout.places.iter().enumerate() {
                prop_assert!(place.rect.is_inside(layout.pages[place.page]));
                let mut earlier = layout.places[..index].iter().filter(|other| other.page == place.page);
                prop_assert!(earlier.all(|other| are_apart(other.rect, place.rect)));
            }
            let next = layout.lock.unwrap();
            for old in lock.iter().flat_map(|lock| &lock.entries) {
                prop_assert_eq!(next.entries.iter().find(|new| new.name == old.name), Some(old));
            }
            lock = Some(next);
        }
    }
}
