//! Small files, written out field by field.

use super::test_bytes::{chunk, text, u16s, u32s, user_text};
use crate::codec::decoded::{SliceShape, SparseFrames};
use crate::codec::layered::{Document, UserText};
use crate::raster::{Rgba, Size};

const RED: Rgba = Rgba::hex(0xff0000);
const GREEN: Rgba = Rgba::hex(0x00ff00);
const BLUE: Rgba = Rgba::hex(0x0000ff);
const CLEAR: Rgba = Rgba::CLEAR;

/// Bits a pixel, and the header's flags.
const RGBA: [u16; 2] = [32, 1];
const RGBA_WITH_GROUPS: [u16; 2] = [32, 3];
const GREY: [u16; 2] = [16, 1];
const INDEXED: [u16; 2] = [8, 1];

/// A layer's flags and kind.
const IMAGE: [u16; 2] = [1, 0];
const BACKGROUND: [u16; 2] = [9, 0];
const REFERENCE: [u16; 2] = [65, 0];
const HIDDEN_GROUP: [u16; 2] = [0, 1];
const TILEMAP: [u16; 2] = [1, 2];

fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut buffer = vec![0; zlib_rs::compress_bound(bytes.len())];
    zlib_rs::compress_slice(&mut buffer, bytes, zlib_rs::DeflateConfig::default()).0.to_vec()
}

/// A 2x2 sprite whose transparent index is 1, and whose frames last 10, 20, 30… ms.
fn file([bits, flags]: [u16; 2], frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let mut file = u16s(&[0, 0, 0xa5e0, frames.len() as u16, 2, 2, bits, flags, 0, 100, 0, 0, 0, 0, 1]);
    file.resize(128, 0);
    for (chunks, number) in frames.iter().zip(1..) {
        file.extend(chunk(0xf1fa, &[&u16s(&[chunks.len() as u16, number * 10, 0, 0, 0]), &chunks.concat()]));
    }
    file
}

fn layer(name: &str, [flags, kind]: [u16; 2], level: u16, mode: u16, opacity: u16) -> Vec<u8> {
    chunk(0x2004, &[&u16s(&[flags, kind, level, 0, 0, mode, opacity, 0]), &text(name), &u32s(&[0])])
}

/// A visible image layer, opaque and in the normal blend mode.
fn normal(name: &str, level: u16) -> Vec<u8> {
    layer(name, IMAGE, level, 0, 255)
}

fn any_cel(layer: u16, [x, y, z]: [i16; 3], kind: u16, rest: &[&[u8]]) -> Vec<u8> {
    chunk(0x2005, &[&u16s(&[layer, x as u16, y as u16]), &[255], &u16s(&[kind, z as u16]), &[0; 5], &rest.concat()])
}

fn cel(layer: u16, size: [u16; 2], pixels: &[u8]) -> Vec<u8> {
    any_cel(layer, [0; 3], 2, &[&u16s(&size), &compressed(pixels)])
}

/// An uncompressed pixel in the top left corner.
fn dot(layer: u16, z: i16, color: Rgba) -> Vec<u8> {
    any_cel(layer, [0, 0, z], 0, &[&u16s(&[1, 1]), &color.0])
}

fn palette(first: u32, colors: &[Rgba]) -> Vec<u8> {
    let entries: Vec<_> = colors.iter().flat_map(|color| [&[0, 0][..], &color.0].concat()).collect();
    chunk(0x2019, &[&u32s(&[3, first, first + colors.len() as u32 - 1, 0, 0]), &entries])
}

fn tag(first: u16, last: u16, direction: u8, repeat: u16) -> Vec<u8> {
    chunk(0x2018, &[&u16s(&[1, 0, 0, 0, 0, first, last]), &[direction], &u16s(&[repeat]), &[0; 10], &text("run")])
}

fn tileset(flags: u32, count: u32, pixels: &[u8]) -> Vec<u8> {
    let data = compressed(pixels);
    let head = [u32s(&[0, flags, count]), u16s(&[2, 2]), vec![0; 16], text("")].concat();
    chunk(0x2023, &[&head, &u32s(&[data.len() as u32]), &data])
}

fn tilemap_cel(cell: u32) -> Vec<u8> {
    let bits = u32s(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
    any_cel(0, [0; 3], 3, &[&u16s(&[1, 1, 32]), &bits, &[0; 10], &compressed(&u32s(&[cell]))])
}

fn read(format: [u16; 2], frames: &[Vec<Vec<u8>>]) -> anyhow::Result<SparseFrames> {
    let aseprite = super::read(&file(format, frames))?;
    aseprite.render(&vec![true; aseprite.layers.len()])
}

fn pixels(format: [u16; 2], chunks: &[Vec<u8>]) -> Vec<Rgba> {
    read(format, &[chunks.to_vec()]).unwrap().frames[0].whole().pixels().to_vec()
}

#[test]
fn layers_are_listed_with_their_groups_and_can_be_chosen() {
    let layers = [normal("a", 0), layer("g", HIDDEN_GROUP, 0, 0, 0), normal("b", 1), layer("c", REFERENCE, 0, 0, 255)];
    let cels = [dot(0, 0, RED), dot(2, 0, GREEN), dot(3, 0, BLUE)];
    let aseprite = super::read(&file(RGBA, &[[&layers[..], &cels].concat()])).unwrap();
    let listed: Vec<_> =
        aseprite.layers.iter().map(|item| (&item.path[..], &item.visible[..], item.is_reference)).collect();
    assert_eq!(listed, [("a", &[true][..], false), ("g/b", &[true, false], false), ("c", &[true], true)]);
    for (shown, color) in [([true, false, false], RED), ([true, true, false], GREEN), ([false; 3], CLEAR)] {
        assert_eq!(aseprite.render(&shown).unwrap().frames[0].get(0, 0), color);
    }
}

#[test]
fn a_group_has_opacity_only_where_the_header_says_so() {
    let group = layer("g", HIDDEN_GROUP, 0, 0, 51);
    let chunks = [group, normal("a", 1), normal("b", 1), dot(1, 0, RED), dot(2, 0, BLUE)];
    assert_eq!(pixels(RGBA, &chunks)[0], BLUE);
    assert_eq!(pixels(RGBA_WITH_GROUPS, &chunks)[0], BLUE.with_alpha(51));
}

#[test]
fn a_z_index_counts_groups_and_stays_over_the_background() {
    let top = |format, bottom, z: [i16; 2]| {
        let layers = [layer("a", bottom, 0, 0, 255), layer("g", HIDDEN_GROUP, 0, 0, 255), normal("b", 1)];
        pixels(format, &[&layers[..], &[dot(0, z[0], RED), dot(2, z[1], BLUE)]].concat())[0]
    };
    assert_eq!([[1, 0], [2, 0], [0, -1], [0, -2]].map(|z| top(RGBA, IMAGE, z)), [BLUE, RED, BLUE, RED]);
    assert_eq!([[1, 0], [0, -9]].map(|z| top(RGBA_WITH_GROUPS, IMAGE, z)), [RED, BLUE]);
    assert_eq!(top(RGBA, BACKGROUND, [0, -9]), BLUE);
}

#[test]
fn a_linked_cel_has_its_own_place_and_is_clipped() {
    let first = vec![normal("a", 0), cel(0, [2, 1], &[RED.0, BLUE.0].concat())];
    let decoded = read(RGBA, &[first, vec![any_cel(0, [-1, 1, 0], 1, &[&u16s(&[0])])]]).unwrap();
    assert_eq!(decoded.frames[1].whole().pixels(), [CLEAR, CLEAR, BLUE, CLEAR]);
    assert_eq!(decoded.metadata.durations, [10, 20]);
}

#[test]
fn a_reference_layer_is_stretched_to_its_bounds() {
    let bounds = chunk(0x2006, &[&u32s(&[1, 1 << 16, 0, 1 << 16, 2 << 16])]);
    assert_eq!(pixels(RGBA, &[layer("a", REFERENCE, 0, 0, 255), dot(0, 0, RED), bounds]), [CLEAR, RED, CLEAR, RED]);
}

#[test]
fn the_transparent_index_shows_only_on_a_background() {
    let draw = |kind| {
        pixels(INDEXED, &[palette(0, &[RED, GREEN, BLUE]), layer("a", kind, 0, 0, 9), cel(0, [2, 2], &[0, 1, 2, 1])])
    };
    assert_eq!(draw(IMAGE), [RED, CLEAR, BLUE, CLEAR]);
    assert_eq!(draw(BACKGROUND), [RED, GREEN, BLUE, GREEN]);
}

#[test]
fn palettes_old_and_new_change_from_frame_to_frame() {
    let old = |kind, rgb: [u8; 3]| chunk(kind, &[&u16s(&[1]), &[2, 1], &rgb]);
    let frames = [
        vec![old(0x11, [63, 0, 0]), normal("a", 0), cel(0, [1, 1], &[2])],
        vec![old(0x04, [0, 255, 0]), cel(0, [1, 1], &[2])],
        vec![palette(2, &[BLUE.with_alpha(7)]), old(0x04, [0, 0, 255]), cel(0, [1, 1], &[2])],
    ];
    let colors: Vec<_> = read(INDEXED, &frames).unwrap().frames.iter().map(|frame| frame.get(0, 0)).collect();
    assert_eq!(colors, [RED, GREEN, BLUE.with_alpha(7)]);
}

#[test]
fn grey_addition_is_exclusion_as_in_aseprite() {
    let chunks =
        [normal("a", 0), layer("b", IMAGE, 0, 16, 255), cel(0, [1, 1], &[255, 255]), cel(1, [1, 1], &[51, 255])];
    assert_eq!(pixels(GREY, &chunks)[0], Rgba::hex(0xcccccc));
}

#[test]
fn every_blend_mode() {
    // The `asefile` crate gives the same, except for Saturation, where it follows an older Aseprite.
    #[rustfmt::skip]
    let expected: [u32; 19] = [
        0x3e9fd2fa, 0x364558fa, 0xcab8dafa, 0xa4759afa, 0x3e5c5efa, 0xc39fd2fa, 0xe1e5e7fa,
        0x1d1850fa, 0x518accfa, 0xab6d87fa, 0xa25588fa, 0xb18696fa, 0x5487a6fa, 0xf0494bfa,
        0x3293c7fa, 0xce686afa, 0xe4e5e7fa, 0xa21214fa, 0xf08166fa,
    ];
    for (mode, expected) in (0..).zip(expected) {
        let cels = [dot(0, 0, Rgba([200, 90, 90, 220])), dot(1, 0, Rgba([40, 170, 230, 240]))];
        let chunks = [[normal("a", 0), layer("b", IMAGE, 0, mode, 230)], cels].concat();
        assert_eq!(pixels(RGBA, &chunks)[0], Rgba(expected.to_be_bytes()), "mode {mode}");
    }
}

#[test]
fn tiles_flip_three_ways() {
    let colors = [CLEAR, CLEAR, CLEAR, CLEAR, RED, GREEN, BLUE, CLEAR];
    let tiles = tileset(6, 2, bytemuck::cast_slice(&colors));
    let draw = |cell| pixels(RGBA, &[tiles.clone(), layer("a", TILEMAP, 0, 0, 255), tilemap_cel(cell)]);
    assert_eq!(draw(1), [RED, GREEN, BLUE, CLEAR]);
    assert_eq!(draw(1 | 1 << 31), [GREEN, RED, CLEAR, BLUE]);
    assert_eq!(draw(1 | 1 << 30), [BLUE, CLEAR, RED, GREEN]);
    assert_eq!(draw(1 | 1 << 29), [RED, BLUE, GREEN, CLEAR]);
    assert_eq!(draw(1 | 1 << 29 | 1 << 31), [BLUE, RED, CLEAR, GREEN], "a quarter turn clockwise");
    assert_eq!(draw(2), [CLEAR; 4]);
}

#[test]
fn tags_unroll_their_direction_and_repeats() {
    let cases: [(u16, u8, u16, &[usize]); 9] = [
        (3, 0, 0, &[1, 2, 3]),
        (3, 1, 0, &[3, 2, 1]),
        (3, 2, 0, &[1, 2, 3, 2]),
        (3, 3, 0, &[3, 2, 1, 2]),
        (2, 1, 2, &[2, 1, 2, 1]),
        (3, 2, 1, &[1, 2, 3]),
        (3, 2, 2, &[1, 2, 3, 2, 1]),
        (3, 3, 3, &[3, 2, 1, 2, 3, 2, 1]),
        (1, 2, 0, &[1]),
    ];
    for (last, direction, repeat, steps) in cases {
        let tags = read(RGBA, &[vec![tag(1, last, direction, repeat)], vec![], vec![], vec![]]).unwrap().metadata.tags;
        assert_eq!((&tags[0].steps[..], tags[0].looping), (steps, repeat == 0));
    }
}

#[test]
fn a_slice_has_a_pivot_and_borders_and_can_vanish() {
    let keys = [u32s(&[0, u32::MAX, 1, 3, 4, 1, 2, 9, 1, 1, 2]), u32s(&[1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])];
    let slice = chunk(0x2022, &[&u32s(&[2, 3, 0]), &text("hand"), &keys.concat()]);
    let slices = read(RGBA, &[vec![slice], vec![]]).unwrap().metadata.slices;
    let shape = SliceShape { corner: [-1, 1], size: Size::new(3, 4), pivot: Some([1, 2]), borders: Some([1, 2, 0, 1]) };
    assert_eq!([0, 1].map(|index| slices[0].get(index)), [Some((0, shape)), None]);
}

#[test]
fn layer_and_slice_names_are_composed() {
    let slice = chunk(0x2022, &[&u32s(&[0, 0, 0]), &text("e\u{301}")]);
    let chunks = [vec![normal("e\u{301}", 0), slice]];
    assert_eq!(super::read(&file(RGBA, &chunks)).unwrap().layers[0].path, "\u{e9}");
    assert_eq!(read(RGBA, &chunks).unwrap().metadata.slices[0].name, "\u{e9}");
}

#[test]
fn a_colour_profile_changes_nothing() {
    let profile = chunk(0x2007, &[&u16s(&[2, 0]), &u32s(&[0, 0, 0, 4]), b"acsp"]);
    assert_eq!(pixels(RGBA, &[profile, normal("a", 0), dot(0, 0, RED)])[0], RED);
}

#[test]
fn impossible_files_are_refused() {
    let cases = [
        (vec![normal("a", 0), cel(0, [65_535, 65_535], &RED.0)], "not the size that it claims"),
        (vec![normal("a", 0), cel(0, [1, 1], &[0; 8])], "not the size that it claims"),
        (vec![tileset(6, u32::MAX, &[0; 16])], "not the size that it claims"),
        (vec![tileset(4, 1, &[]), layer("a", TILEMAP, 0, 0, 255), tilemap_cel(1)], "not in the file"),
        (vec![normal("a", 0), any_cel(0, [0; 3], 1, &[&u16s(&[0])])], "linked to none"),
        (vec![normal("a", 0), normal("b", 1)], "in a group that it lacks"),
        (vec![layer("a", IMAGE, 0, 19, 255)], "unknown blend mode"),
        (vec![tag(0, 1, 0, 0)], "frames that it does not have"),
        (vec![tag(0, 0, 0, u16::MAX); 16], "more than 1,000,000 frames"),
    ];
    for (chunks, cause) in cases {
        let error = read(RGBA, &[chunks]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// Each cel's frame, layer and text.
fn cel_texts(aseprite: &Document) -> Vec<(usize, usize, &str)> {
    let texts = aseprite.texts.of_cels.iter().map(|cel| match &cel.text {
        UserText::Text(text) => (cel.frame, cel.layer, &**text),
        UserText::Damaged => (cel.frame, cel.layer, "damaged"),
    });
    texts.collect()
}

#[test]
fn user_data_belongs_to_what_comes_before_it() {
    let (bounds, slice) = (chunk(0x2006, &[&[0; 20]]), chunk(0x2022, &[&u32s(&[0, 0, 0]), &text("s")]));
    // With a colour, and with properties that make no sense.
    let full = chunk(0x2020, &[&u32s(&[7]), &text("hit"), &RED.0, &u32s(&[u32::MAX, u32::MAX])]);
    let colour = chunk(0x2020, &[&u32s(&[2]), &RED.0]);
    let first = [
        vec![palette(0, &[RED]), user_text("sprite"), layer("g", HIDDEN_GROUP, 0, 0, 0), normal("a", 1)],
        vec![user_text("layer"), normal("b", 0), dot(2, 0, RED), bounds, full, dot(1, 0, RED)],
        vec![tag(0, 0, 0, 0), colour.clone(), user_text("tag"), slice, user_text("slice")],
    ];
    let second = vec![any_cel(2, [0; 3], 1, &[&u16s(&[0])]), dot(1, 0, RED), user_text("step")];
    let aseprite = super::read(&file(RGBA, &[first.concat(), second, vec![dot(1, 0, RED), colour]])).unwrap();
    assert_eq!(cel_texts(&aseprite), [(0, 1, "hit"), (1, 0, "step"), (1, 1, "hit")]);
    assert_eq!([0, 1, 2].map(|frame| aseprite.texts.in_frame(frame).len()), [1, 2, 0]);
    let others: Vec<_> = aseprite.texts.of_others.iter().map(|(owner, text)| (*owner, &**text)).collect();
    assert_eq!(others, [("the sprite", "sprite"), ("a layer", "layer"), ("a tag", "tag"), ("a slice", "slice")]);
}

#[test]
fn user_data_that_is_cut_short_leaves_the_picture_whole() {
    let body = [u32s(&[1]), text("hit")].concat();
    for length in 0..body.len() {
        let cut = chunk(0x2020, &[&body[..length]]);
        let chunks = [vec![normal("a", 0), cut.clone(), dot(0, 0, RED), cut]];
        assert_eq!(pixels(RGBA, &chunks[0])[0], RED);
        assert_eq!(cel_texts(&super::read(&file(RGBA, &chunks)).unwrap()), [(0, 0, "damaged")]);
    }
}
