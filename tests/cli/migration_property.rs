//! Any atlas, with any keys, order and stray pixels, is either kept or left alone. The oracle has readers of its own.

use image::{RgbaImage, imageops};
use proptest::prelude::*;
use serde_json::{Map, Value, json};

use crate::support::{Project, color, crop, files_in, items, noise, png, seeded};

const SIDE: u32 = 4;
/// Between the frames, and below them.
const GAP: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Flat,
    Hash,
    Array,
    Pixi,
    Phaser,
    AsepriteHash,
    AsepriteArray,
    Sparrow,
    Libgdx,
    CompactLibgdx,
    Tpsheet,
}

#[rustfmt::skip]
const FORMATS: [Format; 11] = [
    Format::Flat, Format::Hash, Format::Array, Format::Pixi, Format::Phaser, Format::AsepriteHash, Format::AsepriteArray,
    Format::Sparrow, Format::Libgdx, Format::CompactLibgdx, Format::Tpsheet,
];

/// Where a key of the game's own goes.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Owner {
    File,
    Page,
    EveryFrame,
    FirstFrame,
    /// Inside the first frame's rectangle, or its tag.
    Inner,
}

#[derive(Clone, Debug)]
struct Game {
    /// In the atlas's order, each with its column on the image.
    frames: Vec<(String, u32)>,
    keys: Vec<(Owner, String, Value)>,
    stray: Option<[u32; 2]>,
}

fn games() -> impl Strategy<Value = Game> {
    let names = prop::sample::subsequence(vec!["die", "f10", "f2", "jump", "stand", "ui/ok"], 2..6).prop_shuffle();
    let columns = Just(vec![0, 1, 2, 3, 4]).prop_shuffle();
    let owner =
        prop::sample::select(vec![Owner::File, Owner::Page, Owner::EveryFrame, Owner::FirstFrame, Owner::Inner]);
    let value = prop::sample::select(vec![json!(7), json!(0.5), json!("a b"), json!(true), json!([1, {"k": null}])]);
    let keys = prop::collection::vec((owner, "my[a-z]{2}", value), 0..3);
    let stray = prop::option::weighted(0.25, (0..5 * (SIDE + GAP), SIDE..SIDE + GAP));
    (names, columns, keys, stray).prop_map(|(names, columns, keys, stray)| Game {
        frames: names.into_iter().map(str::to_owned).zip(columns).collect(),
        keys,
        stray: stray.map(Into::into),
    })
}

fn art(column: u32) -> RgbaImage {
    noise(column.into(), SIDE, SIDE)
}

impl Game {
    fn image(&self) -> RgbaImage {
        let mut image = RgbaImage::new(5 * (SIDE + GAP), SIDE + GAP);
        for &(_, column) in &self.frames {
            imageops::replace(&mut image, &art(column), (column * (SIDE + GAP)).into(), 0);
        }
        if let Some([x, y]) = self.stray {
            image.put_pixel(x, y, color(0x123456));
        }
        image
    }

    fn keys_of(&self, owners: &[Owner]) -> Map<String, Value> {
        let keys = self.keys.iter().filter(|(owner, ..)| owners.contains(owner));
        keys.map(|(_, key, value)| (key.clone(), value.clone())).collect()
    }

    /// Each frame's name, x and further keys.
    fn entries(&self) -> impl Iterator<Item = (&str, u32, Map<String, Value>)> {
        self.frames.iter().enumerate().map(|(at, (name, column))| {
            let owners = if at == 0 { &[Owner::EveryFrame, Owner::FirstFrame][..] } else { &[Owner::EveryFrame] };
            (name.as_str(), column * (SIDE + GAP), self.keys_of(owners))
        })
    }

    fn json(&self, format: Format) -> Value {
        let with = |mut object: Value, keys: Map<String, Value>| {
            object.as_object_mut().unwrap().extend(keys);
            object
        };
        let is_aseprite = matches!(format, Format::AsepriteHash | Format::AsepriteArray);
        let mut frames = Vec::new();
        for (at, (name, x, keys)) in self.entries().enumerate() {
            let inner = if at == 0 && !is_aseprite { self.keys_of(&[Owner::Inner]) } else { Map::new() };
            let rect = with(json!({"x": x, "y": 0, "w": SIDE, "h": SIDE}), inner);
            let frame = match format {
                Format::Flat => rect,
                _ if is_aseprite => json!({"frame": rect, "duration": 50 + 10 * at}),
                _ => json!({"frame": rect}),
            };
            frames.push((name.to_owned(), with(frame, keys)));
        }
        let frames: Value = match format {
            Format::Array | Format::Phaser | Format::AsepriteArray => frames
                .into_iter()
                .map(|(name, frame)| with(frame, Map::from_iter([("filename".into(), name.into())])))
                .collect(),
            _ => frames.into_iter().collect(),
        };
        let mut page = with(json!({"image": "hero.png", "scale": "2"}), self.keys_of(&[Owner::Page]));
        if is_aseprite {
            let tag = json!({"name": "go", "from": 0, "to": 1, "direction": "pingpong"});
            page["frameTags"] = json!([with(tag, self.keys_of(&[Owner::Inner]))]);
        }
        let file = match format {
            Format::Flat => with(json!({"frames": frames}), self.keys_of(&[Owner::Page])),
            Format::Phaser => json!({"textures": [with(page, Map::from_iter([("frames".into(), frames)]))]}),
            Format::Pixi => json!({"frames": frames, "animations": {"go": [self.frames[1].0]}, "meta": page}),
            _ => json!({"frames": frames, "meta": page}),
        };
        with(file, self.keys_of(&[Owner::File]))
    }

    fn text(&self, format: Format) -> String {
        let write = |keys: Map<String, Value>, each: fn(&str, &str) -> String| -> String {
            keys.iter().map(|(key, value)| each(key, &value.to_string().replace(['"', ':', ','], ""))).collect()
        };
        let page = self.keys_of(&[Owner::Page, Owner::File]);
        let [width, height] = [5 * (SIDE + GAP), SIDE + GAP];
        let mut text = match format {
            Format::Sparrow => format!("<TextureAtlas imagePath=\"hero.png\"{}>\n", write(page, attribute)),
            Format::Libgdx | Format::CompactLibgdx => {
                format!("hero.png\nsize: {width}, {height}\n{}", write(page, line))
            }
            Format::Tpsheet => format!(
                ":format=40300\n:texture=hero.png\n:size={width}x{height}\n:pivotpoints=enabled\n:borders=disabled\n\
                 :alphahandling=ClearTransparentPixels\n{}\n",
                write(page, |key, value| format!(":{key}={value}\n"))
            ),
            _ => return self.json(format).to_string(),
        };
        for (name, x, keys) in self.entries() {
            text += &match format {
                Format::Sparrow => {
                    let more = write(keys, attribute);
                    format!(
                        "<SubTexture name=\"{name}\" x=\"{x}\" y=\"0\" width=\"{SIDE}\" height=\"{SIDE}\"{more}/>\n"
                    )
                }
                Format::Libgdx => format!(
                    "{name}\nrotate: false\nxy: {x}, 0\nsize: {SIDE}, {SIDE}\norig: {SIDE}, {SIDE}\noffset: 0, 0\nindex: -1\n{}",
                    write(keys, line)
                ),
                Format::CompactLibgdx => format!("{name}\nbounds: {x}, 0, {SIDE}, {SIDE}\n{}", write(keys, line)),
                _ => format!("{name};{x};{GAP};{SIDE};{SIDE}; 0.5;0; 0;0;0;0\n"),
            };
        }
        if format == Format::Sparrow { text + "</TextureAtlas>\n" } else { text }
    }
}

fn attribute(key: &str, value: &str) -> String {
    format!(" {key}=\"{value}\"")
}

fn line(key: &str, value: &str) -> String {
    format!("{key}: {value}\n")
}

/// All that an atlas says but its places, and each frame's name and corner.
type Read = (Value, Vec<(String, [u32; 2])>);

fn read_json(text: &str, format: Format) -> Read {
    fn strip(value: &mut Value) {
        #[rustfmt::skip]
        const FREE: [&str; 11] =
            ["x", "y", "w", "h", "rotated", "trimmed", "spriteSourceSize", "sourceSize", "size", "app", "version"];
        match value {
            Value::Object(keys) => {
                keys.retain(|key, _| !FREE.contains(&key.as_str()));
                keys.values_mut().for_each(strip);
            }
            Value::Array(items) => items.iter_mut().for_each(strip),
            _ => {}
        }
    }
    let mut root: Value = serde_json::from_str(text).unwrap();
    let frames = if format == Format::Phaser { &root["textures"][0]["frames"] } else { &root["frames"] };
    let named: Vec<(&str, &Value)> = match frames.as_object() {
        Some(frames) => frames.iter().map(|(name, frame)| (name.as_str(), frame)).collect(),
        None => items(frames).iter().map(|frame| (frame["filename"].as_str().unwrap(), frame)).collect(),
    };
    let corner =
        |frame: &Value| ["x", "y"].map(|key| frame.get("frame").unwrap_or(frame)[key].as_u64().unwrap() as u32);
    let corners = named.into_iter().map(|(name, frame)| (name.to_owned(), corner(frame))).collect();
    if format == Format::Flat {
        root.as_object_mut().unwrap().retain(|key, _| !["cell", "anims", "meta"].contains(&key.as_str()));
    }
    strip(&mut root);
    (root, corners)
}

fn read_text(text: &str, format: Format, height: u32) -> Read {
    let mut said = Vec::new();
    let mut corners = Vec::new();
    let numbers =
        |text: &str| -> Vec<u32> { text.split([',', ';']).map_while(|part| part.trim().parse().ok()).collect() };
    let mut last_name = "";
    for line in
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("<?") && !line.starts_with('#'))
    {
        if format == Format::Sparrow {
            let parts: Vec<&str> = line.split('"').collect();
            let keys = parts.chunks_exact(2).map(|pair| (pair[0].rsplit(' ').next().unwrap(), pair[1]));
            let (place, rest): (Vec<_>, Vec<_>) = keys.partition(|(key, _)| ["x=", "y="].contains(key));
            if let [(_, x), (_, y)] = place[..] {
                corners.push((rest[0].1.to_owned(), [x.parse().unwrap(), y.parse().unwrap()]));
            }
            said.push(json!(rest));
        } else if format == Format::Tpsheet {
            if let Some((name, rest)) = line.split_once(';') {
                corners.push((name.to_owned(), [numbers(rest)[0], height - SIDE - numbers(rest)[1]]));
                said.push(json!(rest.splitn(3, ';').last()));
            } else if !line.starts_with(":size") {
                said.push(json!(line));
            }
        } else {
            match line.split_once(':') {
                Some((key @ ("xy" | "bounds"), value)) => {
                    corners.push((last_name.to_owned(), [numbers(value)[0], numbers(value)[1]]));
                    said.push(json!(key));
                }
                Some(("size", _)) => said.push(json!("size")),
                Some(_) => said.push(json!(line)),
                None => {
                    last_name = line;
                    said.push(json!(line));
                }
            }
        }
    }
    (said.into(), corners)
}

fn read(project: &Project, format: Format) -> Read {
    let text = project.read("game/hero.txt");
    if text.starts_with('{') {
        read_json(&text, format)
    } else {
        read_text(&text, format, project.image("game/hero.png").height())
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn each_atlas_is_kept_or_left_alone(game in games()) {
        for format in FORMATS {
            let project = Project::new();
            project.write("game/hero.png", png(&game.image()));
            project.write("game/hero.txt", game.text(format));
            let old_files = files_in(&project.path("game"));
            let (old_keys, _) = read(&project, format);

            let is_left_alone = project.codes("init --from game/hero.txt", 0).contains(&"differs".to_owned());
            project.run("pack", 0);
            let new_files = files_in(&project.path("game"));
            if is_left_alone {
                prop_assert!(old_files.iter().all(|(file, bytes)| new_files[file] == *bytes), "{format:?}");
                let has_keys_option = !matches!(format, Format::Flat | Format::Tpsheet);
                let can_stay = |(owner, ..): &(Owner, String, Value)| {
                    has_keys_option && matches!(owner, Owner::File | Owner::Page | Owner::EveryFrame)
                };
                prop_assert!(game.stray.is_some() || !game.keys.iter().all(can_stay), "{format:?} could have been kept");
                continue;
            }
            prop_assert_eq!(game.stray, None, "{:?}", format);
            let (new_keys, corners) = read(&project, format);
            prop_assert_eq!(new_keys, old_keys, "{:?}", format);
            prop_assert!(corners.iter().map(|(name, _)| name).eq(game.frames.iter().map(|(name, _)| name)), "{format:?}");
            let image = project.image("game/hero.png");
            for ((_, [x, y]), &(_, column)) in corners.into_iter().zip(&game.frames) {
                prop_assert_eq!(crop(&image, [x, y, SIDE, SIDE]), art(column), "{:?}", format);
            }
        }
    }
}
