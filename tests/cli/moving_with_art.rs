//! Boxes, points and normals are compared with painted pixels, after random flips, turns, effects, copies and mirrors.

use image::{Rgba, RgbaImage, imageops};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::aseprite_writer::Aseprite;
use crate::companions::{FLAT, companion};
use crate::support::{Project, color, crop, keys, noise, placed, rect, seeded};

const OUTLINE: u32 = 0x000000;
const BOX: u32 = 0xff0000;
const POINT: u32 = 0x00ff00;

/// Options for an entry, and then the flip of an animation that mirrors its frame.
type Step = (Value, Option<&'static str>);

fn step() -> impl Strategy<Value = Step> {
    let flip = || proptest::option::of(proptest::sample::select(&["x", "y", "xy"][..]));
    let effect = prop_oneof![
        Just(json!("crop")),
        [0..3u32, 0..3, 0..3, 0..3].prop_map(|sides| json!({"pad": sides})),
        Just(json!({"outline": "#000"})),
        (-2..3, -2..3).prop_map(|(x, y)| json!({"shadow": "#000", "offset": [x, y]})),
    ];
    (flip(), 0..4u32, vec(effect, 0..4), 0..8usize, flip()).prop_map(|(flip, turns, mut effects, scale_at, mirror)| {
        if scale_at <= effects.len() {
            effects.insert(scale_at, json!({"scale": 2}));
        }
        let mut options = json!({"rotate": turns * 90, "effects": effects});
        if let Some(flip) = flip {
            options["flip"] = json!(flip);
        }
        (options, mirror)
    })
}

/// A frame that starts as `first` says, and a chain of copies and mirrors of it. The last is padded by `align`.
fn chain(first: Value, steps: &[Step], align: &str) -> Value {
    let (mut frames, mut anims, mut origin) = (Vec::new(), json!({}), first);
    for (index, (options, mirror)) in steps.iter().enumerate() {
        let mut name = format!("f{index}");
        origin["name"] = json!(name);
        origin.as_object_mut().unwrap().extend(options.as_object().unwrap().clone());
        frames.push(origin);
        if let Some(flip) = mirror {
            anims[&name] = json!({"frames": name});
            anims[format!("m{index}")] = json!({"copy": name, "flip": flip});
            name = format!("m{index}_0");
        }
        origin = json!({"copy": name});
    }
    frames.push(json!({"name": "last", "copy": origin["copy"], "size": [301, 300], "align": align}));
    json!({"layout": "tight", "frames": frames, "anims": anims})
}

fn align() -> impl Strategy<Value = &'static str> {
    proptest::sample::select(&["center", "top-right", "bottom", "left"][..])
}

/// The least box around the pixels that fit.
fn bounds(image: &RgbaImage, fits: impl Fn(Rgba<u8>) -> bool) -> [i64; 4] {
    let found = image.enumerate_pixels().filter(|&(_, _, &pixel)| fits(pixel));
    let (xs, ys): (Vec<i64>, Vec<i64>) = found.map(|(x, y, _)| (i64::from(x), i64::from(y))).unzip();
    let [[left, right], [top, bottom]] = [xs, ys].map(|all| [*all.iter().min().unwrap(), *all.iter().max().unwrap()]);
    [left, top, right - left + 1, bottom - top + 1]
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn boxes_and_points_stay_on_their_pixels(
        [x, y, w, h] in [1..4u32, 2..4, 1..5, 1..3],
        hand in 0..9i64,
        offset in proptest::option::of([-2..3i64, -2..3]),
        steps in vec(step(), 1..4),
        align in align(),
    ) {
        let painted = |rgb, [w, h]: [u32; 2], corner| placed(&RgbaImage::from_pixel(w, h, color(rgb)), [9, 7], corner);
        let (area, point) = (painted(BOX, [w, h], [x.into(), y.into()]), painted(POINT, [1, 1], [hand, 1]));
        let mut art = area.clone();
        imageops::overlay(&mut art, &point, 0, 0);
        let file = Aseprite::default().layer("art", true, &[art]).layer("area", true, &[area]).layer("point", false, &[point]);

        // In a stack, the file is centred on a canvas of 15x13, and numbers refer to that canvas.
        let (mut first, [left, top]) = match offset {
            Some([x, y]) => (json!({"layers": ["back.png", {"from": "a.ase", "offset": [x, y]}]}), [3 + x, 3 + y]),
            None => (json!({"from": "a.ase"}), [0, 0]),
        };
        let numbers = json!([left + i64::from(x), top + i64::from(y), w, h]);
        first["boxes"] = json!({"numbers": numbers, "layer": {"layer": "area"}, "slice": {"slice": "area"}, "art": "art"});
        first["points"] = json!({"numbers": [left + hand, top + 1], "layer": {"layer": "point"}});
        let project = Project::with_spec(chain(first, &steps, align));
        project.write("source/a.ase", file.slice("area", [x, y, w, h], None).bytes());
        project.art("back.png", &RgbaImage::new(15, 13));

        let atlas = project.pack();
        let page = project.image("sheet.png");
        for (name, frame) in atlas["frames"].as_object().unwrap() {
            let image = crop(&page, rect(frame));
            let (area, point) = (bounds(&image, |pixel| pixel == color(BOX)), bounds(&image, |pixel| pixel == color(POINT)));
            let art = bounds(&image, |pixel| [color(BOX), color(POINT)].contains(&pixel));
            prop_assert_eq!(&frame["boxes"], &json!({"numbers": area, "layer": area, "slice": area, "art": art}), "{}", name);
            // A point is one pixel. A flip after `scale` takes it to another corner of its block.
            let [x, y] = [0, 1].map(|axis| frame["points"]["numbers"][axis].as_i64().unwrap());
            prop_assert_eq!(*image.get_pixel(x as u32, y as u32), color(POINT), "{}", name);
            prop_assert!(name != "f0" || [x, y] == point[..2]);
            prop_assert_eq!(&frame["points"]["layer"], &frame["points"]["numbers"]);
        }
    }

    #[test]
    fn normals_keep_pointing_at_the_same_pixels(seed: u64, steps in vec(step(), 1..4), align in align()) {
        // Each pixel's colour says where it was drawn. The hat has no normal map.
        let (at, hat) = (|x: u32, y: u32| Rgba([x as u8, y as u8, 9, 255]), color(0xffffff));
        let normals = noise(seed, 5, 4);
        let mut spec = chain(json!({"layers": ["back.png", "a.png", {"from": "hat.png", "offset": [2, 1]}]}), &steps, align);
        spec["companions"] = json!({"normal": {"suffix": "_n"}});
        let project = Project::with_spec(spec);
        project.art("back.png", &RgbaImage::new(9, 8));
        project.art("a.png", &RgbaImage::from_fn(5, 4, at));
        project.art("a_n.png", &normals);
        project.art("hat.png", &RgbaImage::from_pixel(2, 2, hat));

        for name in keys(&project.pack()["frames"]) {
            let (art, found) = (project.frame(name, None), companion(&project, name, "normal"));
            // Where the drawing's right and its up now point, with y counted upwards.
            let from = bounds(&art, |pixel| pixel == at(0, 1));
            let [right, up] = [at(1, 1), at(0, 0)]
                .map(|to| bounds(&art, |pixel| pixel == to))
                .map(|to| [(to[0] - from[0]).signum(), (from[1] - to[1]).signum()]);
            for (&pixel, &found) in art.pixels().zip(found.pixels()) {
                let expected = if pixel[3] == 0 {
                    pixel
                } else if [hat, color(OUTLINE)].contains(&pixel) {
                    color(FLAT)
                } else {
                    let Rgba([red, green, blue, alpha]) = *normals.get_pixel(pixel[0].into(), pixel[1].into());
                    let [x, y] = [red, green].map(|channel| 2 * i64::from(channel) - 255);
                    let [red, green] = [0, 1].map(|axis| ((x * right[axis] + y * up[axis] + 255) / 2) as u8);
                    Rgba([red, green, blue, alpha])
                };
                prop_assert_eq!(found, expected, "{}", name);
            }
        }
    }
}
