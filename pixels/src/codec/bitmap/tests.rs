use image::ImageFormat;

use super::*;

/// Neither side is a multiple of 4, so rows are padded.
const W: u8 = 7;
const H: u8 = 3;
const PIXELS: usize = W as usize * H as usize;

fn noise(length: usize) -> Vec<u8> {
    (0..length as u64).map(|at| xxhash_rust::xxh3::xxh3_64(&at.to_le_bytes()) as u8).collect()
}

/// `palette` is the bits of each of 256 entries, or 0.
fn tga(kind: u8, palette: u8, bits: u8, descriptor: u8, pixels: &[u8]) -> Vec<u8> {
    let has_palette = u8::from(palette > 0);
    let header = [2, has_palette, kind, 0, 0, 0, has_palette, palette, 0, 0, 0, 0, W, 0, H, 0, bits, descriptor];
    [&header[..], b"id", &noise(256 * usize::from(palette.div_ceil(8))), pixels].concat()
}

fn bmp(length: u32, height: i32, bits: u16, compression: u32, masks: &[u32], pixels: &[u8]) -> Vec<u8> {
    let mut header = length.to_le_bytes().to_vec();
    if length == 12 {
        header.extend([W, 0, H, 0, 1, 0, bits as u8, 0]);
    } else {
        let fields = [W.into(), height.cast_unsigned(), u32::from(bits) << 16 | 1, compression, 0, 0, 0, 0, 0];
        header.extend(fields.iter().chain(masks).flat_map(|field| field.to_le_bytes()));
        header.resize(header.len().max(length as usize), 0);
    }
    header.extend(noise(if bits <= 8 { 4 << bits } else { 0 }));
    [&b"BM"[..], &[0; 8], &(14 + header.len() as u32).to_le_bytes(), &header, pixels].concat()
}

fn every_tga() -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    let colors = [(2, 0, 15, 0), (2, 0, 16, 0), (2, 0, 24, 0), (2, 0, 32, 0), (2, 0, 32, 8), (2, 24, 24, 0)];
    let others = [(1, 15, 8, 0), (1, 16, 8, 0), (1, 24, 8, 0), (1, 32, 8, 8), (3, 0, 8, 0), (3, 0, 16, 8)];
    for (kind, palette, bits, alpha) in colors.into_iter().chain(others) {
        let length = usize::from(u8::div_ceil(bits, 8));
        // Ten equal pixels, which cross a row's end, and then single ones.
        let runs = [&[0x89][..], &noise(length), &[PIXELS as u8 - 11], &noise((PIXELS - 10) * length)].concat();
        for corner in [0, 0x10, 0x20, 0x30] {
            all.push(tga(kind, palette, bits, corner | alpha, &noise(PIXELS * length)));
            all.push(tga(kind | 8, palette, bits, corner | alpha, &runs));
        }
    }
    all
}

fn every_bmp() -> Vec<Vec<u8>> {
    let rows = |bits: u16| noise((usize::from(W) * usize::from(bits)).div_ceil(32) * 4 * usize::from(H));
    let mut all = Vec::from([1, 4, 8, 24].map(|bits| bmp(12, H.into(), bits, 0, &[], &rows(bits))));
    for length in [40, 52, 56, 108, 124] {
        for height in [i32::from(H), -i32::from(H)] {
            all.extend([1, 2, 4, 8, 16, 24, 32].map(|bits| bmp(length, height, bits, 0, &[], &rows(bits))));
            for (bits, masks) in [
                (16, [0xf800, 0x07e0, 0x001f, 0]),
                (16, [0x0f00, 0x00f0, 0x000f, 0xf000]),
                (16, [0x7f00, 0x00e0, 0x0018, 0x8000]),
                (32, Masks::BYTES_AND_ALPHA.0),
                (32, [0xff00_0000, 0xff_0000, 0xff00, 0]),
                (32, [0x3ff0_0000, 0xf_fc00, 0x3ff, 0xc000_0000]),
            ] {
                all.push(bmp(length, height, bits, 3, &masks, &rows(bits)));
            }
        }
    }
    all.push(bmp(40, H.into(), 8, 1, &[], &[2, 9, 0, 3, 1, 2, 3, 0, 0, 0, 0, 2, 2, 1, 9, 7, 0, 1]));
    all.push(bmp(
        40,
        H.into(),
        4,
        2,
        &[],
        &[3, 0x12, 0, 3, 0x34, 0x50, 0, 0, 0, 5, 0x67, 0x89, 0xa0, 0, 0, 0, 7, 0xbc, 0, 1],
    ));
    all
}

fn every_file() -> impl Iterator<Item = (FileKind, ImageFormat, Vec<u8>)> {
    let tgas = every_tga().into_iter().map(|file| (FileKind::Tga, ImageFormat::Tga, file));
    tgas.chain(every_bmp().into_iter().map(|file| (FileKind::Bmp, ImageFormat::Bmp, file)))
}

fn first_pixels(file: &[u8], kind: FileKind) -> [Rgba; 2] {
    let image = &decode(file, kind).unwrap().frames[0];
    [image.get(0, 0), image.get(1, 0)]
}

#[test]
fn every_kind_of_file_has_the_pixels_that_another_reader_finds() {
    for (kind, format, file) in every_file() {
        let theirs = image::load_from_memory_with_format(&file, format).unwrap().into_rgba8();
        let theirs = Image::from_bytes(Size::new(W.into(), H.into()), theirs.into_raw()).unwrap();
        assert_eq!(*decode(&file, kind).unwrap().frames[0].whole(), theirs, "{kind:?} {:?}", &file[..34]);
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused_and_a_damaged_one_is_as_large_as_measured() {
    for (kind, _, file) in every_file() {
        for length in (0..file.len()).step_by(7).chain([file.len() - 1]) {
            assert!(decode(&file[..length], kind).is_err(), "{kind:?} {:?} cut to {length}", &file[..34]);
        }
        for at in 0..file.len().min(72) {
            let mut damaged = file.clone();
            damaged[at] ^= 1 << (at % 3);
            if let Ok(decoded) = decode(&damaged, kind) {
                assert_eq!(decoded.frames[0].size(), measure(&damaged, kind).unwrap());
            }
        }
    }
}

#[test]
fn alpha_counts_unless_it_would_hide_the_whole_picture() {
    let (red, blue, clear) = (Rgba::hex(0xff0000), Rgba::hex(0x0000ff), Rgba::CLEAR);
    let pairs: [(u8, u8, &[u8], [Rgba; 2]); 8] = [
        (16, 1, &[0, 0xfc, 0, 0x7c], [red, clear]),
        (16, 0, &[0, 0xfc, 0, 0x7c], [red, red]),
        (16, 1, &[0, 0x7c], [red, red]),
        (16, 1, &[0, 0], [clear, clear]),
        (32, 0, &[0, 0, 255, 0], [red, red]),
        (32, 0, &[0, 0, 255, 255, 0, 0, 255, 0], [red, clear]),
        (32, 8, &[0, 0, 255, 0], [clear, clear]),
        (32, 8, &[0, 0, 255, 0, 255, 0, 0, 0], [red, blue]),
    ];
    for (bits, alpha, pixels, expected) in pairs {
        let file = tga(2, 0, bits, 0x20 | alpha, &pixels.repeat(PIXELS));
        assert_eq!(first_pixels(&file, FileKind::Tga), expected, "{bits} {alpha} {pixels:?}");
    }
    let file = bmp(124, -i32::from(H), 32, 3, &Masks::BYTES_AND_ALPHA.0, &[0, 0, 255, 0, 255, 0, 0, 0].repeat(PIXELS));
    assert_eq!(first_pixels(&file, FileKind::Bmp), [red, blue]);
}
