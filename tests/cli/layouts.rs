//! Invariants of every layout with every option, on generated art.

use image::{RgbaImage, imageops};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{Project, color, crop, items, noise, rect, seeded, solid};

/// A patch somewhere on a clear canvas. Few seeds and sizes, so that some frames are equal.
fn frame() -> impl Strategy<Value = RgbaImage> {
    (1..14u32, 1..14u32, 0..3u32, 0..3u32, 0..3u64).prop_map(|(width, height, left, top, seed)| {
        let mut canvas = RgbaImage::new(width, height);
        imageops::replace(&mut canvas, &noise(seed, width.min(7), height.min(7)), left.into(), top.into());
        canvas
    })
}

fn options() -> impl Strategy<Value = Value> {
    let layout = prop_oneof![Just("grid"), Just("stable"), Just("tight"), Just("tight")];
    let gaps = ([0..3u32, 0..3u32], [0..4u32, 0..4u32], 0..3u32);
    (layout, gaps, any::<[bool; 4]>(), prop_oneof![Just([70, 64]), Just([4096, 4096])]).prop_map(
        |(layout, (padding, margin, extrude), [trim, dedupe, power_of_two, indexed], max_size)| {
            json!({
                "layout": layout, "cell": [7, 5], "padding": padding, "margin": margin, "extrude": extrude,
                "trim": trim && layout == "tight", "dedupe": dedupe && layout != "stable",
                "power_of_two": power_of_two, "indexed": indexed, "max_size": max_size,
            })
        },
    )
}

fn pair(value: &Value) -> [u32; 2] {
    [0, 1].map(|axis| value[axis].as_u64().unwrap() as u32)
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn gaps_and_bounds_hold_and_every_frame_comes_back(mut frames in vec(frame(), 2..40), mut spec in options()) {
        frames.push(frames[0].clone());
        spec["frames"] = json!([{"files": "*", "size": "auto"}]);
        spec["anims"] = (0..frames.len() / 4).map(|step| (format!("a{step}"), json!({"frames": [format!("f{step}"), format!("f{}", frames.len() - 1 - step)]}))).collect();
        let project = Project::with_spec(spec.clone());
        project.numbered_art(frames.clone());
        let atlas = project.pack();
        project.run("check", 0);
        project.run("unpack sheet.json --out back", 0);

        let (padding, margin, most, extrude) = (pair(&spec["padding"]), pair(&spec["margin"]), pair(&spec["max_size"]), spec["extrude"].as_u64().unwrap() as u32);
        let pages: Vec<RgbaImage> = items(&atlas["meta"]["pages"]).iter().map(|page| project.image(page["image"].as_str().unwrap())).collect();
        let mut unused = pages.clone();
        let mut seen: Vec<(usize, [u32; 4])> = Vec::new();
        for (index, expected) in frames.iter().enumerate() {
            prop_assert_eq!(&project.image(&format!("back/f{index}.png")), expected);
            prop_assert_eq!(&project.frame(&format!("f{index}"), None), expected);
            let at = &atlas["frames"][format!("f{index}")];
            let (page, [x, y, w, h]) = (at["page"].as_u64().unwrap_or(0) as usize, rect(at));
            let (outer, size) = ([x - extrude, y - extrude, w + 2 * extrude, h + 2 * extrude], [pages[page].width(), pages[page].height()]);
            for axis in 0..2 {
                prop_assert!(outer[axis] >= margin[axis] && outer[axis] + outer[axis + 2] + margin[axis] <= size[axis] && size[axis] <= most[axis]);
                prop_assert!(spec["power_of_two"] == false || size[axis].is_power_of_two());
            }
            let is_apart = |a: [u32; 4], b: [u32; 4]| (0..2).any(|axis| a[axis] + a[axis + 2] + padding[axis] <= b[axis] || b[axis] + b[axis + 2] + padding[axis] <= a[axis]);
            prop_assert!(seen.iter().all(|&(on, other)| on != page || is_apart(outer, other) || spec["dedupe"] == true && outer == other));
            seen.push((page, outer));

            let nearest = |dx: u32, dy: u32| pages[page][((outer[0] + dx).clamp(x, x + w - 1), (outer[1] + dy).clamp(y, y + h - 1))];
            prop_assert_eq!(crop(&pages[page], outer), RgbaImage::from_fn(outer[2], outer[3], nearest));
            imageops::replace(&mut unused[page], &RgbaImage::new(outer[2], outer[3]), outer[0].into(), outer[1].into());
        }
        prop_assert!(unused.iter().all(|page| page.iter().all(|&byte| byte == 0)));
        prop_assert_eq!(seen[0] == seen[frames.len() - 1], spec["dedupe"] == true);
        let page_of: Vec<usize> = seen.iter().map(|&(page, _)| page).collect();
        prop_assert!((0..frames.len() / 4).all(|step| page_of[step] == page_of[frames.len() - 1 - step]));
    }
}

#[test]
fn tight_is_full_squarish_and_the_same_on_any_thread_count() {
    for count in [60, 1500] {
        let size =
            |index: u64| [0, 8].map(|shift| 4 + (xxhash_rust::xxh3::xxh3_64(&index.to_le_bytes()) >> shift) % 256 % 21);
        let frames: Vec<Value> = (0..count)
            .map(|index| json!({"name": format!("f{index}"), "size": size(index), "placeholder": "ground"}))
            .collect();
        let project = Project::with_spec(json!({"layout": "tight", "frames": frames}));
        project.run("pack --jobs 1", 0);
        project.run("check --jobs 3", 0);
        let (width, height) = project.image("sheet.png").dimensions();
        let area: u64 = (0..count).map(|index| size(index).iter().product::<u64>()).sum();
        assert!(area * 100 >= u64::from(width * height) * 94, "{count} frames of {area} px on {width}x{height}");
        assert!(width.max(height) <= 4 * width.min(height));
    }
}

#[test]
fn dedupe_keeps_frames_apart_if_they_differ_in_a_variant() {
    let project = Project::with_two_teams(json!({"dedupe": true, "frames": ["a", "b", {"name": "c", "team": false}]}));
    project.art_each(&["a.png", "b.png", "c.png"], &solid(0x6a6a6a));
    project.pack();
    assert_eq!(project.places(), json!({"a": [0, 0], "b": [0, 0], "c": [16, 0]}));
    assert_eq!(project.frame("b", Some("red"))[(0, 0)], color(0xa83228));
}

#[test]
fn an_animation_too_large_for_a_page_is_named() {
    for layout in ["grid", "stable", "tight"] {
        let spec =
            json!({"layout": layout, "max_size": 32, "frames": ["w{0..4}"], "anims": {"walk": {"frames": "w*"}}});
        let project = Project::with_spec(spec);
        project.refuses("pack", &["`walk`", "5 frames", "max_size"]);
    }
}

#[test]
fn a_stable_sheet_grows_onto_new_pages_and_a_grown_frame_moves_alone() {
    let spec = |frames: Value| json!({"layout": "stable", "max_size": 48, "frames": frames});
    let project = Project::with_spec(spec(json!(["{a,b,c,d}"])));
    project.pack();
    project.spec(spec(json!([{"name": "a", "size": 32}, "{b,c,d}"])));
    assert_eq!(project.pack()["frames"]["a"], json!({"x": 16, "y": 16, "w": 32, "h": 32}));
    project.spec(spec(json!(["new", {"name": "a", "size": 32}, "{b,c,d}"])));
    assert_eq!(project.pack()["frames"]["new"]["page"], 1);
    assert_eq!(project.places(), json!({"new": [0, 0], "a": [16, 16], "b": [16, 0], "c": [32, 0], "d": [0, 16]}));
}

#[test]
fn a_plain_folder_of_mixed_sizes_is_packed_tight() {
    let project = Project::new();
    project.art("a.png", &noise(1, 10, 20));
    project.art("b.png", &noise(2, 6, 20));
    project.run("pack source", 0);
    assert_eq!(project.image("sheet.png").dimensions(), (16, 20));
    project.refuses("pack source --layout grid", &["6x20"]);
}

#[test]
fn rows_has_a_row_for_each_animation_and_the_rest_last() {
    let anims =
        json!({"b": {"frames": ["f3", "f2", "f3"]}, "again": {"frames": "f2"}, "a": {"frames": ["f2", "f{4..6}"]}});
    let mut spec = json!({"layout": "rows", "frames": ["f{0..8}"], "anims": anims});
    let project = Project::with_spec(spec.clone());
    project.pack();
    let cells = [[0, 2], [1, 2], [1, 0], [0, 0], [0, 1], [1, 1], [2, 1], [2, 2], [0, 3]];
    let expected: serde_json::Value =
        (0..).zip(cells).map(|(n, [x, y])| (format!("f{n}"), json!([x * 16, y * 16]))).collect();
    assert_eq!(project.places(), expected);
    assert_eq!(project.image("sheet.png").dimensions(), (48, 64));

    spec["max_size"] = json!([48, 32]);
    project.spec(spec.clone());
    let pages = ["f3", "f6", "f0", "f8"].map(|name| project.pack()["frames"][name]["page"].as_u64());
    assert_eq!(pages, [None, None, Some(1), Some(1)]);
    for (max_size, word) in [(json!([32, 64]), "needs a row of 3 cells"), (json!([48, 16]), "must share a page")] {
        spec["max_size"] = max_size;
        project.spec(spec.clone());
        project.refuses("pack", &[word]);
    }
    project.refuses("pack --columns 2", &["`--columns`", "rows"]);
}

#[test]
fn square_pages_stay_within_max_size_and_keep_tile_ids() {
    let project = Project::with_spec(json!({"frames": ["f{0..9}"], "square": true, "max_size": [50, 200]}));
    let sizes =
        |atlas: serde_json::Value| [0, 1].map(|page| ["w", "h"].map(|side| atlas["meta"]["pages"][page][side].clone()));
    assert_eq!(json!(sizes(project.pack())), json!([[48, 48], [48, 48]]));
    project.run("pack --layout tight --max-size 4096 --name tight", 0);
    assert_eq!(project.image("tight.png").dimensions(), (64, 64));
    project.refuses("pack --layout stable --columns 1 --compact", &["`square`", "tile ids"]);
}
