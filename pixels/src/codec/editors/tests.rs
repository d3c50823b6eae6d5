//! Drawings of two pixels, saved in each format.

use serde_json::{Value, json};

use super::test_files::{Drawing, EXTENSIONS, Layer, be, block, png, sized, zip, zlib};
use crate::codec::decoded::SparseFrames;
use crate::codec::file::{Decoded, file_kind};
use crate::codec::layered::{Document, Undrawable};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const GREY: [u8; 4] = [128, 128, 128, 255];
const CLEAR: [u8; 4] = [0; 4];

const WITH_GROUPS: [&str; 6] = ["pxo", "pyxel", "kra", "xcf", "psd", "ora"];

type Pair = [[u8; 4]; 2];

fn paint(name: &str, pixels: Pair) -> Layer {
    Layer::new(name, &[pixels.as_flattened()])
}

fn drawing<const N: usize>(layers: [Layer; N]) -> Drawing {
    Drawing::new([2, 1], layers.into())
}

fn open(extension: &str, bytes: &[u8]) -> anyhow::Result<Box<Document>> {
    match file_kind(format!("a.{extension}").as_ref()).unwrap().decode(bytes)? {
        Decoded::Layered(document) => Ok(document),
        Decoded::Flat(_) => panic!("it has no layers"),
    }
}

fn read(extension: &str, drawing: &Drawing) -> Box<Document> {
    open(extension, &drawing.file(extension)).unwrap()
}

fn pairs(image: anyhow::Result<SparseFrames>) -> Vec<Pair> {
    image.unwrap().frames.iter().map(|frame| [0, 1].map(|x| frame.get(x, 0).0)).collect()
}

fn shown(extension: &str, drawing: &Drawing) -> Vec<Pair> {
    pairs(read(extension, drawing).render_visible())
}

fn cause(extension: &str, bytes: &[u8]) -> String {
    open(extension, bytes).and_then(|document| document.render_visible()).unwrap_err().to_string()
}

/// The layer in the multiply mode.
fn multiplied(extension: &str, layer: Layer) -> Layer {
    match extension {
        "pxo" => layer.with(r#"{"blend_mode": 3}"#),
        "kra" => layer.with("compositeop='multiply'"),
        "ora" => layer.with("composite-op='svg:multiply'"),
        "xcf" => layer.with(be(&[7, 4, 3])),
        _ => Layer { mode: Some((*b"mul ", false)), ..layer },
    }
}

/// One of Photoshop's descriptors.
fn descriptor(value: &Value) -> Vec<u8> {
    fn spelled(value: &Value) -> Vec<u8> {
        match value {
            Value::Bool(flag) => [&b"bool"[..], &[u8::from(*flag)]].concat(),
            Value::Array(all) => {
                [b"VlLs".to_vec(), be(&[all.len() as u32]), all.iter().flat_map(spelled).collect()].concat()
            }
            Value::Object(all) => {
                let items = all.iter().flat_map(|(key, value)| [sized(key.as_bytes()), spelled(value)].concat());
                [b"Objc\0\0\0\0\0\0\0\0null".to_vec(), be(&[all.len() as u32]), items.collect()].concat()
            }
            number => [b"long".to_vec(), be(&[number.as_i64().unwrap() as u32])].concat(),
        }
    }
    [&be(&[16]), &spelled(value)[4..]].concat()
}

fn effect(is_on: bool) -> Vec<u8> {
    block(b"lfx2", &[be(&[0]), descriptor(&json!({"masterFXSwitch": true, "DrSh": {"enab": is_on}}))].concat())
}

#[test]
fn layers_stack_bottom_first_with_their_opacity() {
    for extension in EXTENSIONS {
        let top = Layer { fade: 204, ..paint("tinté", [BLUE, BLUE]) };
        let document = read(extension, &drawing([paint("body", [RED, CLEAR]), top]));
        assert_eq!(document.layers.iter().map(|layer| &*layer.path).collect::<Vec<_>>(), ["body", "tinté"]);
        assert_eq!(pairs(document.render_visible()), [[[204, 0, 51, 255], [0, 0, 255, 51]]], "{extension}");
        assert_eq!(pairs(document.render(&[true, false])), [[RED, CLEAR]], "{extension}");
    }
}

#[test]
fn a_hidden_group_hides_its_layers_until_they_are_asked_for() {
    for extension in WITH_GROUPS {
        let inner = Layer { is_hidden: true, ..Layer::group("hats", vec![paint("cap", [BLUE, BLUE])]) };
        let outer = Layer::group("head", vec![paint("face", [CLEAR, GREEN]), inner]);
        let document = read(extension, &drawing([paint("body", [RED, RED]), outer]));
        let listed: Vec<_> = document.layers.iter().map(|layer| (&*layer.path, layer.is_shown())).collect();
        assert_eq!(listed, [("body", true), ("head/face", true), ("head/hats/cap", false)], "{extension}");
        assert_eq!(pairs(document.render_visible()), [[RED, GREEN]], "{extension}");
        assert_eq!(pairs(document.render(&[false, false, true])), [[BLUE, BLUE]], "{extension}");
    }
}

#[test]
fn a_group_is_blended_as_one_picture_unless_it_passes_through() {
    for extension in ["pxo", "kra", "xcf", "psd", "ora"] {
        let both = Layer { fade: 204, ..Layer::group("both", vec![paint("a", [RED, RED]), paint("b", [BLUE, CLEAR])]) };
        assert_eq!(shown(extension, &drawing([both])), [[[0, 0, 255, 51], [255, 0, 0, 51]]], "{extension}");

        let shade = Layer::group("shade", vec![multiplied(extension, paint("grey", [GREY, CLEAR]))]);
        assert_eq!(
            shown(extension, &drawing([paint("body", [RED, RED]), shade.clone()])),
            [[GREY, RED]],
            "{extension}"
        );
        let shade = match extension {
            "pxo" => shade.with(r#"{"blend_mode": -2}"#),
            "kra" => shade.with("passthrough='1'"),
            "ora" => shade.with("isolation='auto'"),
            "xcf" => shade.with(be(&[7, 4, 61])),
            _ => Layer { mode: Some((*b"pass", false)), ..shade },
        };
        let darker = [[128, 0, 0, 255], RED];
        assert_eq!(shown(extension, &drawing([paint("body", [RED, RED]), shade])), [darker], "{extension}");
    }
}

#[test]
fn masks_and_offsets_apply() {
    for extension in ["kra", "xcf", "psd"] {
        let masked = Layer { mask: Some(vec![0, 51]), ..paint("a", [RED, RED]) };
        assert_eq!(shown(extension, &drawing([masked.clone()])), [[CLEAR, [255, 0, 0, 51]]], "{extension}");
        let group = Layer { mask: masked.mask, ..Layer::group("g", vec![paint("a", [RED, BLUE])]) };
        assert_eq!(shown(extension, &drawing([group])), [[CLEAR, [0, 0, 255, 51]]], "{extension}");
    }
    for (extension, left) in
        [("kra", b"x='-1'".to_vec()), ("ora", b"x='-1'".to_vec()), ("xcf", be(&[15, 8, u32::MAX, 0]))]
    {
        assert_eq!(shown(extension, &drawing([paint("a", [RED, BLUE]).with(left)])), [[BLUE, CLEAR]], "{extension}");
    }
}

#[test]
fn a_layer_that_cannot_be_drawn_is_named_and_harms_nothing_if_it_is_not_wanted() {
    let cases: [(&str, Vec<u8>, &str); 17] = [
        ("pxo", r#"{"effects": [{"enabled": true}]}"#.into(), "layer effect"),
        ("pxo", r#"{"type": 2}"#.into(), "3D"),
        ("pxo", r#"{"blend_mode": 17}"#.into(), "`Hue`"),
        ("pxo", r#"{"animated_params": "{\"opacity\": {0: {}}}"}"#.into(), "keyframes"),
        ("pyxel", r#"{"blendMode": "invert"}"#.into(), "`invert`"),
        ("pyxel", r#"{"soloed": true}"#.into(), "soloed"),
        ("kra", "nodetype='shapelayer'".into(), "`shapelayer`"),
        ("kra", "layerstyle='{1}'".into(), "layer style"),
        ("kra", "colorspacename='CMYK'".into(), "`CMYK`"),
        ("kra", "channelflags='0111'".into(), "channel"),
        ("ora", "composite-op='krita:dissolve'".into(), "`krita:dissolve`"),
        ("xcf", be(&[7, 4, 1]), "`Dissolve`"),
        ("xcf", be(&[5, 8, 0, 0]), "floating selection"),
        ("psd", effect(true), "layer effect"),
        ("psd", block(b"hue ", &[]), "adjustment"),
        ("psd", block(b"vmsk", &[0; 8]), "vector mask"),
        ("psd", block(b"knko", &[1]), "advanced"),
    ];
    for (extension, extra, expected) in cases {
        let odd = paint("odd", [BLUE, BLUE]).with(extra);
        let document = read(extension, &drawing([paint("body", [RED, RED]), Layer::group("g", vec![odd.clone()])]));
        let error = document.render_visible().unwrap_err();
        let text = error.to_string();
        assert!(error.is::<Undrawable>() && text.contains("`g/odd`") && text.contains(expected), "{text}");
        assert_eq!(pairs(document.render(&[true, false])), [[RED, RED]]);
        assert_eq!(
            shown(extension, &drawing([paint("body", [RED, RED]), Layer { is_hidden: true, ..odd }])),
            [[RED, RED]]
        );
    }
    assert_eq!(shown("psd", &drawing([paint("a", [RED, RED]).with(effect(false))])), [[RED, RED]]);
}

#[test]
fn the_flattened_picture_serves_only_where_it_is_exact_and_all_is_wanted() {
    for (extension, extra) in
        [("kra", "layerstyle='1'".into()), ("ora", "composite-op='x'".into()), ("psd", effect(true))]
    {
        let layers = [paint("body", [RED, RED]), paint("odd", [BLUE, BLUE]).with(extra)];
        let with_merged = |pair: Pair| Drawing { merged: Some(pair.concat()), ..drawing(layers.clone()) };
        let document = read(extension, &with_merged([GREEN, CLEAR]));
        assert_eq!(pairs(document.render_visible()), [[GREEN, CLEAR]], "{extension}");
        assert!(document.render(&[false, true]).unwrap_err().is::<Undrawable>(), "{extension}");
        let translucent = read(extension, &with_merged([GREEN, [9; 4]])).render_visible();
        assert_eq!(translucent.is_err(), extension == "psd");
        if extension == "psd" {
            let placeholder =
                Drawing { extra: block(b"\x04\x21\0\0", &[0, 0, 0, 1, 0]), ..with_merged([GREEN, GREEN]) };
            assert!(cause("psd", &placeholder.file("psd")).contains("`odd`"));
        }
    }
}

#[test]
fn pixelorama_has_frames_tags_and_z_indexes_in_each_container() {
    let layers = [
        Layer::new("a", &[&[RED, RED].concat(), &[GREEN, GREEN].concat()]),
        Layer::new("b", &[&[BLUE, CLEAR].concat()[..]; 2]),
    ];
    let frames = json!([{"cels": [{}, {"user_data": "event:hit"}], "duration": 2}, {"cels": [{"z_index": 1}, {}]}]);
    let tags = json!([{"name": "run", "from": 2, "to": 5}, {"name": "lost", "from": 3, "to": 4}]);
    let file = Drawing { extra: json!({"frames": frames, "tags": tags}).to_string().into(), ..drawing(layers) };
    for bytes in
        [file.file("pxo"), file.old_pixelorama(None), file.old_pixelorama(Some(5)), file.old_pixelorama(Some(4096))]
    {
        let document = open("pxo", &bytes).unwrap();
        let metadata = document.render_visible().unwrap().metadata;
        assert_eq!(pairs(document.render_visible()), [[BLUE, RED], [GREEN, GREEN]]);
        assert_eq!(metadata.durations, [250, 125]);
        assert_eq!(
            metadata.tags.iter().map(|tag| (&*tag.name, &tag.steps[..])).collect::<Vec<_>>(),
            [("run", &[1][..])]
        );
        assert_eq!(document.texts.in_frame(0)[0].layer, 1);
    }
}

#[test]
fn pixelorama_has_small_cels_clipping_masks_and_older_mode_numbers() {
    let frames = json!({"frames": [{"cels": [{"image_size": "Vector2i(1, 1)", "offset": "Vector2i(1, 0)"}, {}]}]});
    let layers = [Layer::new("dot", &[&RED]), paint("shade", [GREY, GREY]).with(r#"{"clipping_mask": true}"#)];
    assert_eq!(shown("pxo", &Drawing { extra: frames.to_string().into(), ..drawing(layers) }), [[CLEAR, GREY]]);

    let layers = [paint("a", [RED, RED]), paint("b", [GREY, CLEAR]).with(r#"{"blend_mode": 1}"#)];
    assert_eq!(shown("pxo", &drawing(layers.clone())), [[CLEAR, RED]]);
    let old = Drawing { extra: r#"{"pxo_version": 3}"#.into(), ..drawing(layers) };
    assert_eq!(shown("pxo", &old), [[[128, 0, 0, 255], RED]]);
}

#[test]
fn piskel_has_chunks_or_a_strip_and_a_speed_that_may_be_0() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let layer = Layer::new("a", &[&[RED, CLEAR].concat(), &[GREEN, BLUE].concat()]);
    let strip = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png([4, 1], &layer.frames.concat())));
    let old = layer.clone().with(json!({"chunks": null, "base64PNG": strip}).to_string());
    for (layer, fps, time) in [(layer, 3, 333), (old, 0, 100)] {
        let document = read("piskel", &Drawing { extra: json!({"fps": fps}).to_string().into(), ..drawing([layer]) });
        assert_eq!(pairs(document.render_visible()), [[RED, CLEAR], [GREEN, BLUE]]);
        assert_eq!(document.render_visible().unwrap().metadata.durations, [time; 2]);
    }
}

#[test]
fn a_krita_animation_holds_its_keys_and_ends_at_the_last_or_with_its_range() {
    let [a, b, c] = [RED, GREEN, BLUE].map(|color| [color, GREY]);
    let keyed = Layer::new("a", &[&[RED, CLEAR].concat(), &[GREEN, CLEAR].concat(), &[BLUE, CLEAR].concat()]);
    for (from, to, expected) in [(0, 100, &[a, a, b, b, c][..]), (1, 2, &[a, b]), (7, 9, &[c])] {
        let extra = format!("<animation><framerate value='20'/><range from='{from}' to='{to}'/></animation>");
        let document =
            read("kra", &Drawing { extra: extra.into(), ..drawing([paint("back", [GREY, GREY]), keyed.clone()]) });
        assert_eq!(pairs(document.render_visible()), expected);
        assert_eq!(document.render_visible().unwrap().metadata.durations, vec![50; expected.len()]);
    }
}

#[test]
fn krita_has_default_pixels_an_image_color_and_inherited_alpha() {
    let parts = vec![("art/layers/f0.defaultpixel".to_owned(), vec![255, 0, 0, 255])];
    assert_eq!(shown("kra", &Drawing { parts, ..drawing([paint("a", [RED, RED]).with("x='1'")]) }), [[BLUE, RED]]);
    let extra = "<ProjectionBackgroundColor ColorData='AP8A/w=='/>".into();
    assert_eq!(shown("kra", &Drawing { extra, ..drawing([paint("a", [RED, CLEAR])]) }), [[RED, GREEN]]);

    let document =
        read("kra", &drawing([paint("a", [RED, CLEAR]), paint("b", [GREY, GREY]).with("channelflags='1110'")]));
    assert_eq!(pairs(document.render_visible()), [[GREY, CLEAR]]);
    assert_eq!(pairs(document.render(&[false, true])), [[GREY, GREY]]);
    let eraser = paint("b", [GREY, GREY]).with("compositeop='erase'");
    let document = read("kra", &drawing([paint("a", [RED, RED]), eraser, paint("c", [BLUE, CLEAR])]));
    assert_eq!(pairs(document.render(&[false, true, true])), [[BLUE, CLEAR]]);
}

#[test]
fn gimp_covers_in_linear_light_and_clips_other_modes_to_what_is_below() {
    let in_mode = |mode: u32, layer: Layer| layer.with(be(&[7, 4, mode]));
    let half = Layer { fade: 127, ..paint("b", [BLUE, CLEAR]) };
    assert_eq!(shown("xcf", &drawing([paint("a", [RED, RED]), in_mode(28, half)])), [[[187, 0, 188, 255], RED]]);
    let shade = in_mode(30, paint("b", [GREY, GREY]));
    assert_eq!(shown("xcf", &drawing([paint("a", [RED, CLEAR]), shade.clone()])), [[[128, 0, 0, 255], CLEAR]]);
    assert_eq!(shown("xcf", &drawing([shade])), [[GREY, GREY]]);
}

#[test]
fn gimp_has_grey_and_indexed_pixels_in_raw_and_deflated_tiles() {
    let palette = [be(&[1, 6, 2]), vec![255, 0, 0, 0, 0, 255]].concat();
    let cases = [(2, 0, vec![128, 0], [GREY, [0, 0, 0, 255]]), (5, 2, zlib(&[1, 255, 7, 0]), [BLUE, CLEAR])];
    for (kind, compression, tile, expected) in cases {
        let mut file =
            [&b"gimp xcf v001\0"[..], &be(&[2, 1, kind / 2, 17, 1]), &[compression], &palette, &[0; 8]].concat();
        let at = file.len() as u32;
        file.extend(be(&[at + 8, 0, 2, 1, kind, 0, 0, 0, at + 40, 0, 2, 1, 1 + kind % 2, at + 56, 2, 1, at + 68]));
        assert_eq!(pairs(open("xcf", &[file, tile].concat()).unwrap().render_visible()), [expected]);
    }
    let mut deep = drawing([paint("a", [RED, RED])]).file("xcf");
    deep[29] = 250;
    assert!(cause("xcf", &deep).contains("`a` has another precision"));
}

#[test]
fn photoshop_clips_layers_to_the_one_below() {
    let base = Layer { fade: 204, ..paint("base", [RED, CLEAR]) };
    let shade = Layer { mode: Some((*b"mul ", true)), ..paint("shade", [GREY, GREY]) };
    let document = read("psd", &drawing([base.clone(), shade.clone()]));
    assert_eq!(pairs(document.render_visible()), [[[128, 0, 0, 51], CLEAR]]);
    assert_eq!(pairs(document.render(&[false, true])), [[[128, 128, 128, 51], CLEAR]]);
    assert_eq!(shown("psd", &drawing([Layer { is_hidden: true, ..base }, shade])), [[CLEAR, CLEAR]]);
}

#[test]
fn photoshop_without_layers_may_be_indexed_grey_or_deep() {
    let file = |[channels, bits, mode]: [u8; 3], colors: &[u8], resources: &[u8], pixels: &[u8]| {
        let header = [b"8BPS\0\x01\0\0\0\0\0\0\0", &[channels][..], &be(&[1, 2]), &[0, bits, 0, mode]].concat();
        pairs(
            open("psd", &[&header[..], &sized(colors), &sized(resources), &[0; 4], pixels].concat())
                .unwrap()
                .render_visible(),
        )
    };
    let reds = [[255; 256], [0; 256], [0; 256]].concat();
    assert_eq!(file([1, 8, 2], &reds, &block(b"\x04\x17\0\0", &[0, 7]), &[0, 0, 6, 7]), [[RED, CLEAR]]);
    let differences = [vec![0, 3], zlib(&[0x80, 0x80, 0x7f, 0x7f])].concat();
    assert_eq!(file([1, 16, 1], &[], &[], &differences), [[GREY, [255; 4]]]);
    assert_eq!(file([3, 8, 3], &[], &[], &[0, 0, 255, 0, 0, 0, 0, 255]), [[RED, BLUE]]);
}

#[test]
fn a_photoshop_animation_shows_and_moves_layers() {
    let frames =
        json!({"FrIn": [{"FrID": 7, "FrDl": 20}, {"FrID": 8}], "FSts": [{"AFrm": 0, "FsFr": [7, 8], "LCnt": 1}]});
    let extra = block(b"\x0f\xa0\0\0", &[&b"maniIRFR"[..], &sized(&block(b"AnDs", &descriptor(&frames)))].concat());
    let states = |states: Value| {
        block(b"shmd", &[be(&[1]), b"8BIMmlst\0\0\0\0".to_vec(), sized(&descriptor(&json!({"LaSt": states})))].concat())
    };
    let moving =
        paint("a", [RED, CLEAR]).with(states(json!([{"enab": true, "FrLs": [7]}, {"Ofst": {"Hrzn": 1}, "FrLs": [8]}])));
    let late =
        paint("b", [BLUE, CLEAR]).with(states(json!([{"enab": false, "FrLs": [7]}, {"enab": true, "FrLs": [8]}])));
    let file =
        |is_hidden| Drawing { extra: extra.clone(), ..drawing([moving.clone(), Layer { is_hidden, ..late.clone() }]) };
    assert_eq!(shown("psd", &file(true)), [[RED, CLEAR], [BLUE, RED]]);
    let metadata = read("psd", &file(true)).render_visible().unwrap().metadata;
    assert_eq!((metadata.durations, metadata.plays_once), (vec![200, 100], true));
    assert!(cause("psd", &file(false).file("psd")).contains("`b` has frames that are saved in an unknown way"));
}

#[test]
fn a_large_frame_is_the_same_across_its_bands() {
    let (w, h) = (1024, 2400);
    let rows: Vec<u8> = (0..h).flat_map(|y: u32| [y as u8, (y >> 8) as u8, 0, 255].repeat(w as usize)).collect();
    let mut layer = Layer::new("a", &[&rows]);
    for _ in 0..3 {
        layer = Layer::group("g", vec![layer]).with("composite-op='svg:screen'");
    }
    assert!(
        read("ora", &Drawing::new([w, h], vec![layer])).render_visible().unwrap().frames[0].whole().bytes() == rows
    );
}

#[test]
fn a_small_file_that_claims_too_much_is_refused() {
    for extension in ["pxo", "kra", "xcf", "psd", "ora", "pyxel", "piskel"] {
        assert!(cause(extension, &Drawing::new([16_384; 2], Vec::new()).file(extension)).contains("the limit is"));
    }
    let many = Drawing::new([8192; 2], vec![Layer::new("a", &[&[]]); 17]);
    for extension in ["pxo", "xcf", "psd"] {
        assert!(cause(extension, &many.file(extension)).contains("pixels in all"), "{extension}");
    }
    let deep = (0..70).fold(paint("a", [RED, RED]), |layer, _| Layer::group("g", vec![layer]));
    for extension in WITH_GROUPS {
        assert!(cause(extension, &drawing([deep.clone()]).file(extension)).contains("deep"), "{extension}");
    }
    let looped = drawing([Layer::group("g", vec![paint("a", [RED, RED])]).with(r#"{"parent": 1, "parentIndex": 0}"#)]);
    for extension in ["pxo", "pyxel"] {
        assert!(cause(extension, &looped.file(extension)).contains("inside itself"), "{extension}");
    }
    assert!(cause("pxo", &drawing([Layer::new("a", &[&[0; 100_000]])]).file("pxo")).contains("unpacks to 100,000"));
    let values = zip(&[("data.json".to_owned(), format!("[{}0]", "0,".repeat(1 << 21)).into_bytes())]);
    assert!(cause("pxo", &values).contains("values"));
}

#[test]
fn a_damaged_file_is_refused_or_is_as_large_as_measured() {
    let masked = Layer { mask: Some(vec![9, 200]), ..paint("b", [BLUE, GREY]) };
    let file = drawing([paint("a", [RED, GREEN]), masked]);
    let whole = EXTENSIONS.map(|extension| (extension, file.file(extension)));
    for (extension, bytes) in whole.into_iter().chain([("pxo", file.old_pixelorama(Some(100)))]) {
        let kind = file_kind(format!("a.{extension}").as_ref()).unwrap();
        let expected = kind.decode_visible(&bytes).unwrap().frames;
        for at in 0..bytes.len() {
            assert!(
                kind.decode_visible(&bytes[..at]).ok().is_none_or(|cut| cut.frames == expected),
                "{extension} cut at {at}"
            );
            let mut damaged = bytes.clone();
            damaged[at] ^= 1 << (at % 8);
            if let Ok(decoded) = kind.decode_visible(&damaged) {
                assert_eq!(kind.measure(&damaged).unwrap(), (decoded.frames[0].size(), decoded.frames.len()));
            }
        }
    }
}
