//! The quick way to read a small, ordinary PNG, as most frames are.
//!
//! The `png` crate takes as long to set up its tables and buffers for such a file as it takes to decode it. Anything
//! that is unusual or faulty is still left to that crate, so all errors come from there.
//!
//! Without this, a pack of 21,000 frames of 16 px takes 1.12x the processor time.

use png::{BitDepth, ColorType, OutputInfo};

use super::band::with_inflated;
use super::chunks::Chunk;
use super::{indexes_to_rgba, palette_of};
use crate::codec::cursor::Cursor;
use crate::raster::{Image, Size};

const MOST_PIXELS: u64 = 64 * 64;

/// `None` if the `png` crate must decode it.
pub(super) fn decode(chunks: &[Chunk<'_>]) -> Option<Image> {
    let [header @ Chunk { name: [b'I', b'H', b'D', b'R'], .. }, tables @ .., pixels] = chunks else { return None };
    let mut fields = Cursor::new(header.body);
    let size = Size::new(u32::from_be_bytes(fields.array().ok()?), u32::from_be_bytes(fields.array().ok()?));
    // The zeros are the usual compression, the usual filters, and no interlacing.
    let &[depth, color_type, 0, 0, 0] = &header.body[8..] else { return None };
    let is_small = (1..=MOST_PIXELS).contains(&size.area());
    if !is_small || &pixels.name != b"IDAT" || !chunks.iter().all(|chunk| chunk.has_checksum_of(&chunk.name)) {
        return None;
    }
    let (colors, alphas) = match tables {
        [] => (None, None),
        [colors] if &colors.name == b"PLTE" => (Some(colors.body), None),
        [alphas] if &alphas.name == b"tRNS" => (None, Some(alphas.body)),
        [colors, alphas] if [&colors.name, &alphas.name] == [b"PLTE", b"tRNS"] => {
            (Some(colors.body), Some(alphas.body))
        }
        _ => return None,
    };
    let rgba = match (ColorType::from_u8(color_type)?, depth, colors, alphas) {
        (ColorType::Rgba, 8, None, None) => rgba(pixels.body, size),
        (ColorType::Rgb, 8, None, None) => rgb(pixels.body, size, None),
        (ColorType::Rgb, 8, None, Some(&[0, red, 0, green, 0, blue])) => {
            rgb(pixels.body, size, Some([red, green, blue]))
        }
        (ColorType::Indexed, 1 | 2 | 4 | 8, Some(colors), _) => indexed(pixels.body, size, depth, colors, alphas),
        _ => None,
    };
    Image::from_bytes(size, rgba?).ok()
}

fn rgba(stream: &[u8], size: Size) -> Option<Vec<u8>> {
    with_rows::<4>(stream, size.h, 4 * size.w, |rows, stride| {
        let mut rgba = Vec::with_capacity(4 * size.area() as usize);
        for row in rows.chunks_exact(stride) {
            rgba.extend_from_slice(&row[1..]);
        }
        Some(rgba)
    })
}

fn rgb(stream: &[u8], size: Size, clear_color: Option<[u8; 3]>) -> Option<Vec<u8>> {
    with_rows::<3>(stream, size.h, 3 * size.w, |rows, stride| {
        let with_alpha = |&[red, green, blue]: &[u8; 3]| {
            [red, green, blue, if clear_color == Some([red, green, blue]) { 0 } else { 255 }]
        };
        let mut rgba = Vec::with_capacity(size.area() as usize);
        for row in rows.chunks_exact(stride) {
            rgba.extend(row[1..].as_chunks().0.iter().map(with_alpha));
        }
        Some(rgba.into_flattened())
    })
}

fn indexed(stream: &[u8], size: Size, depth: u8, colors: &[u8], alphas: Option<&[u8]>) -> Option<Vec<u8>> {
    let count = colors.len() / 3;
    if !(1..=256).contains(&count) || alphas.is_some_and(|alphas| !(1..=count).contains(&alphas.len())) {
        return None;
    }
    let (table, bit_depth) = (palette_of(colors, alphas.unwrap_or_default()).ok()?, BitDepth::from_u8(depth)?);
    with_rows::<1>(stream, size.h, (size.w * u32::from(depth)).div_ceil(8), |rows, line_size| {
        let info = OutputInfo { width: size.w, height: size.h, color_type: ColorType::Indexed, bit_depth, line_size };
        indexes_to_rgba(&rows[1..], &info, &table).ok()
    })
}

/// Calls `work` with the unfiltered rows and the length of each. A row still starts with its filter's number.
/// A pixel has `N` bytes, or fewer than one.
fn with_rows<const N: usize>(
    stream: &[u8],
    height: u32,
    row_bytes: u32,
    work: impl FnOnce(&[u8], usize) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    static ABOVE_FIRST_ROW: [u8; 4 * MOST_PIXELS as usize] = [0; _];
    let stride = 1 + row_bytes as usize;
    with_inflated(stream, height as usize * stride, |rows| {
        let mut above = &ABOVE_FIRST_ROW[..];
        for row in rows.chunks_exact_mut(stride) {
            let (filter, row) = row.split_first_mut()?;
            // The filters of the PNG specification, 9.2.
            match filter {
                0 => {}
                1 => unfilter::<N>(row, above, |left, _, _| left),
                2 => unfilter::<N>(row, above, |_, up, _| up),
                3 => unfilter::<N>(row, above, |left, up, _| left.midpoint(up)),
                4 => unfilter::<N>(row, above, paeth),
                _ => return None,
            }
            above = row;
        }
        work(rows, stride)
    })
}

/// Adds to each byte what `predict` makes of the bytes to its left, above it, and above its left.
fn unfilter<const N: usize>(row: &mut [u8], above: &[u8], predict: impl Fn(u8, u8, u8) -> u8) {
    let (mut left, mut corner) = ([0; N], [0; N]);
    for (pixel, &up) in row.as_chunks_mut::<N>().0.iter_mut().zip(above.as_chunks::<N>().0) {
        left = std::array::from_fn(|at| pixel[at].wrapping_add(predict(left[at], up[at], corner[at])));
        (*pixel, corner) = (left, up);
    }
}

fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let (across, down) = (i16::from(up) - i16::from(corner), i16::from(left) - i16::from(corner));
    let (from_left, from_up, from_corner) = (across.abs(), down.abs(), (across + down).abs());
    let other = if from_up <= from_corner { up } else { corner };
    if from_left <= from_up.min(from_corner) { left } else { other }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use png::{Encoder, Filter};
    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    use super::super::chunks::UsedChunks;
    use super::*;

    const KINDS: [(ColorType, u8); 6] = [
        (ColorType::Rgba, 8),
        (ColorType::Rgb, 8),
        (ColorType::Indexed, 1),
        (ColorType::Indexed, 2),
        (ColorType::Indexed, 4),
        (ColorType::Indexed, 8),
    ];
    const FILTERS: [Filter; 6] =
        [Filter::NoFilter, Filter::Sub, Filter::Up, Filter::Avg, Filter::Paeth, Filter::Adaptive];

    fn files() -> impl Strategy<Value = Vec<u8>> {
        let noise = prop::collection::vec(any::<u8>(), 1..50);
        let parts = (select(&KINDS), select(&FILTERS), 1..20_u32, 1..6_u32, any::<bool>(), noise);
        parts.prop_map(|((color_type, depth), filter, width, height, has_alphas, noise)| {
            let bytes = |count: usize| noise.iter().copied().cycle().take(count).collect::<Vec<u8>>();
            let mut file = Vec::new();
            let mut encoder = Encoder::new(&mut file, width, height);
            encoder.set_color(color_type);
            encoder.set_depth(BitDepth::from_u8(depth).unwrap());
            encoder.set_filter(filter);
            if color_type == ColorType::Indexed {
                encoder.set_palette(bytes(3 * noise.len()));
            }
            match color_type {
                ColorType::Indexed if has_alphas => encoder.set_trns(bytes(noise.len().div_ceil(2))),
                ColorType::Rgb if has_alphas => {
                    encoder.set_trns(bytes(3).iter().flat_map(|&it| [0, it]).collect::<Vec<_>>())
                }
                _ => {}
            }
            let row_bytes = (width as usize * color_type.samples() * usize::from(depth)).div_ceil(8);
            encoder.write_header().unwrap().write_image_data(&bytes(row_bytes * height as usize)).unwrap();
            file
        })
    }

    #[test]
    fn it_gives_the_pixels_that_the_png_crate_gives_or_none() {
        let config = Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::with_cases(4000) };
        let read_though_changed = Cell::new(0);
        let check = |(mut file, place, byte): (Vec<u8>, Index, u8)| {
            let whole = decode(&UsedChunks::read(&file).unwrap().chunks);
            prop_assert_eq!(whole, Some(super::super::decode(&file).unwrap()));

            let place = 8 + place.index(file.len() - 8);
            file[place] ^= 1 << (byte % 8);
            let Ok(mut changed) = UsedChunks::read(&file) else { return Ok(()) };
            let read = |chunks: &UsedChunks<'_>| (decode(&chunks.chunks), super::super::decode(&chunks.to_file()).ok());
            let (quick, slow) = read(&changed);
            prop_assert!(quick.is_none() || quick == slow);

            // With new checksums, the change gets past them.
            for chunk in &mut changed.chunks {
                chunk.checksum = None;
            }
            let mended = changed.to_file();
            let (quick, slow) = read(&UsedChunks::read(&mended).unwrap());
            prop_assert!(quick.is_none() || quick == slow);
            read_though_changed.set(read_though_changed.get() + usize::from(quick.is_some()));
            Ok(())
        };
        TestRunner::new(config).run(&(files(), any::<Index>(), any::<u8>()), check).unwrap();
        assert!(read_though_changed.get() > 500, "only {} changed files were read", read_though_changed.get());
    }
}
