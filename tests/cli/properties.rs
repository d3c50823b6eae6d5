//! Invariants on generated projects.

use image::{Rgba, RgbaImage};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;

use crate::support::{Project, keys, rect, seeded};

/// A pattern with the names that it stands for, worked out another way.
fn pattern() -> impl Strategy<Value = (String, Vec<String>)> {
    let word = "[a-c]{1,2}".prop_map(|word| (word.clone(), vec![word]));
    let range = (0..12u32, 0..12u32).prop_map(|(from, to)| {
        let mut numbers: Vec<String> = (from.min(to)..=from.max(to)).map(|number| format!("{number:03}")).collect();
        if from > to {
            numbers.reverse();
        }
        (format!("{{{from:03}..{to:03}}}"), numbers)
    });
    prop_oneof![word, range].prop_recursive(2, 4, 2, |inner| {
        (inner.clone(), inner, any::<bool>()).prop_map(|((a, left), (b, right), is_choice)| {
            if is_choice {
                let names =
                    left.iter().map(|name| format!("x{name}")).chain(right.iter().map(|name| format!("y{name}")));
                return (format!("{{x{a},y{b}}}"), names.collect());
            }
            (format!("{a}_{b}"), left.iter().flat_map(|a| right.iter().map(move |b| format!("{a}_{b}"))).collect())
        })
    })
}

/// Few colours and alphas, so that swaps hit and chains would show.
pub fn sprite(width: u32, height: u32) -> impl Strategy<Value = RgbaImage> {
    let pixel = (0..20u8, prop_oneof![Just(0u8), Just(77), Just(255)]);
    vec(pixel, (width * height) as usize).prop_map(move |pixels| {
        let bytes =
            pixels.into_iter().flat_map(|(grey, alpha)| if alpha == 0 { [0; 4] } else { [grey, grey, grey, alpha] });
        RgbaImage::from_raw(width, height, bytes.collect()).unwrap()
    })
}

fn frames() -> impl Strategy<Value = Vec<RgbaImage>> {
    (1..9u32, 1..9u32).prop_flat_map(|(width, height)| vec(sprite(width, height), 1..20))
}

fn project_of(frames: &[RgbaImage], columns: u32) -> Project {
    let project = Project::with_spec(json!({"cell": [frames[0].width(), frames[0].height()], "columns": columns}));
    project.numbered_art(frames.to_vec());
    project
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_leftmost_part_of_a_pattern_changes_slowest((pattern, names) in pattern().prop_filter("short", |(_, names)| names.len() < 300)) {
        let atlas = Project::with_spec(json!({"cell": 4, "frames": [pattern]})).pack();
        prop_assert_eq!(keys(&atlas["frames"]), names);
    }

    #[test]
    fn frames_never_overlap_and_read_back_equal(frames in frames(), columns in 1..7u32) {
        let project = project_of(&frames, columns);
        let atlas = project.pack();
        let rects: Vec<[u32; 4]> = atlas["frames"].as_object().unwrap().values().map(rect).collect();
        for (index, &[x, y, w, h]) in rects.iter().enumerate() {
            prop_assert!(rects[..index].iter().all(|b| x + w <= b[0] || b[0] + b[2] <= x || y + h <= b[1] || b[1] + b[3] <= y));
            prop_assert_eq!(&project.frame(&format!("f{index}"), None), &frames[index]);
        }
    }

    #[test]
    fn a_team_copy_is_a_plain_swap_of_each_pixel(frames in frames(), team in vec(0..20u8, 1..20)) {
        let project = project_of(&frames, 4);
        let slots = |greys: Vec<u8>| -> serde_json::Map<_, _> {
            greys.iter().enumerate().map(|(slot, grey)| (format!("s{slot}"), json!(format!("{grey:02x}").repeat(3)))).collect()
        };
        project.palette(json!({"neutral": slots((0..team.len() as u8).collect()), "teams": {"x": slots(team.clone())}}));
        project.pack();
        let mut expected = project.image("sheet.png");
        for pixel in expected.pixels_mut().filter(|pixel| pixel[3] > 0) {
            let grey = *team.get(usize::from(pixel[0])).unwrap_or(&pixel[0]);
            *pixel = Rgba([grey, grey, grey, pixel[3]]);
        }
        prop_assert_eq!(project.image("sheet.x.png"), expected);
    }
}
