//! Reads single bands of a PNG that [`banded`](super::banded) wrote, so that the others need not be decoded.

use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::band::with_inflated_band;
use super::banded::PngFormat;
use super::banded::{FINAL_BLOCK, ZLIB_HEADER, depth_for};
use super::{MOST_EXPANSION, SIGNATURE, palette_of};
use crate::codec::cursor::Cursor;
use crate::raster::{Rgba, Size};

pub struct BandReader {
    file: Arc<Vec<u8>>,
    format: PngFormat,
    /// Where each band is in `file`.
    places: Vec<Range<usize>>,
    rows: Vec<Range<u32>>,
    /// Of all that decides the pixels beside a band's own bytes.
    seed: u64,
}

impl BandReader {
    /// The caller must know that `file` is just as it was written. No checksum is tested, and in another encoder's file
    /// a chunk may depend on the one before it. `None` if the file has another form.
    pub fn new(file: Arc<Vec<u8>>) -> Option<Self> {
        let size = super::size(&file).ok()?;
        let mut places = Vec::new();
        let mut colors: &[u8] = &[];
        let mut alphas: &[u8] = &[];
        let mut chunks = Cursor::new(&file[SIGNATURE.len()..]);
        let mut start = SIGNATURE.len() + 8;
        while let Ok(chunk) = super::chunks::Chunk::read(&mut chunks) {
            match &chunk.name {
                b"PLTE" => colors = chunk.body,
                b"tRNS" => alphas = chunk.body,
                b"IDAT" => places.push(start..start + chunk.body.len()),
                _ => {}
            }
            start += chunk.body.len() + 12;
        }
        let is_indexed = super::is_indexed(&file);
        let kind = if is_indexed { [depth_for(colors.len() / 3) as u8, 3, 0, 0, 0] } else { [8, 6, 0, 0, 0] };
        let is_ours = file.get(24..29)? == kind
            && file[places.pop()?].starts_with(&FINAL_BLOCK)
            && file[places.first()?.clone()].starts_with(&ZLIB_HEADER);
        if !is_ours {
            return None;
        }
        places[0].start += ZLIB_HEADER.len();

        let table = palette_of(colors, alphas).ok()?;
        let palette = is_indexed.then(|| table.into_iter().take(colors.len() / 3).map(Rgba).collect());
        let seed = xxh3_64(&[&size.w.to_le_bytes(), &kind[..], table.as_flattened()].concat());
        let mut reader = Self { format: PngFormat { size, palette }, file, places, rows: Vec::new(), seed };
        reader.rows = reader.find_rows()?;
        Some(reader)
    }

    /// All bands but the first and the last are equally high.
    fn find_rows(&self) -> Option<Vec<Range<u32>>> {
        let height_of = |band| self.inflate(band, |scanlines| Some((scanlines.len() / self.format.stride()) as u32));
        let mut edges = vec![0];
        let mut height = 0;
        for band in 0..self.places.len() - 1 {
            if band < 2 {
                height = height_of(band)?;
            }
            edges.push(Some(edges[band] + height).filter(|&edge| edge < self.size().h)?);
        }
        edges.push(self.size().h);
        Some(edges.windows(2).map(|pair| pair[0]..pair[1]).collect())
    }

    pub fn size(&self) -> Size {
        self.format.size
    }

    /// Those of each band.
    pub fn rows(&self) -> &[Range<u32>] {
        &self.rows
    }

    /// Bands with the same key have the same pixels, in any file.
    pub fn key(&self, band: usize) -> u128 {
        xxh3_128_with_seed(&self.file[self.places[band].clone()], self.seed)
    }

    /// Fills the band's `pixels`. `None` if it is damaged.
    pub fn decode(&self, band: usize, pixels: &mut [Rgba]) -> Option<()> {
        let stride = self.format.stride();
        let bits = self.format.bits_per_pixel() as usize;
        self.inflate(band, |scanlines| {
            if scanlines.len() != self.rows[band].len() * stride {
                return None;
            }
            for (row, scanline) in pixels.chunks_exact_mut(self.size().w as usize).zip(scanlines.chunks_exact(stride)) {
                let [0, stored @ ..] = scanline else { return None };
                if let Some(palette) = &self.format.palette {
                    for (x, pixel) in row.iter_mut().enumerate() {
                        let index = stored[x * bits / 8] << (x * bits % 8) >> (8 - bits);
                        *pixel = cleared(*palette.get(usize::from(index))?);
                    }
                } else {
                    for (pixel, &color) in row.iter_mut().zip(stored.as_chunks().0) {
                        *pixel = cleared(Rgba(color));
                    }
                }
            }
            Some(())
        })
    }

    fn inflate<T>(&self, band: usize, work: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let deflated = &self.file[self.places[band].clone()];
        let most = (self.format.stride() * self.size().h as usize).min(deflated.len() * MOST_EXPANSION as usize);
        with_inflated_band(deflated, most, work)
    }
}

#[inline]
fn cleared(color: Rgba) -> Rgba {
    Rgba::from_bits(if color.bits() >> 24 == 0 { 0 } else { color.bits() })
}

#[cfg(test)]
mod tests {
    use super::super::banded::EncodedPng;
    use super::*;
    use crate::raster::Image;

    /// With a band of another height at each end.
    fn encoded(format: &PngFormat, pixel: impl Fn(u32, u32) -> Rgba) -> Vec<u8> {
        let compress = |rows: Range<u32>| {
            let scanlines = format.scanlines(rows.len(), |blank| {
                for (row, y) in blank.into_iter().zip(rows) {
                    for (stored, x) in row.iter_mut().zip(0..) {
                        *stored = pixel(x, y);
                    }
                }
            });
            Arc::new(format.compress(&scanlines))
        };
        EncodedPng { bands: format.bands(7, 3).into_iter().map(compress).collect(), format: format.clone() }.to_vec()
    }

    #[test]
    fn the_bands_of_a_file_are_its_pixels_and_only_an_edited_one_has_a_new_key() {
        let colors = |count: u8| Some((0..count).map(|index| Rgba([index, 9, 9, index % 3 * 100])).collect());
        for (palette, height) in [(None, 150), (colors(200), 500), (colors(3), 1900), (None, 5)] {
            let format = PngFormat { size: Size::new(1001, height), palette };
            let art = |x: u32, y: u32| Rgba([((x / 9 + y) % 3) as u8, 7, 7, (x % 2 * 255) as u8]);
            let file = encoded(&format, art);
            let reader = BandReader::new(file.clone().into()).unwrap();
            assert_eq!(reader.rows(), format.bands(7, 3));
            let mut image = Image::new(format.size);
            for (band, rows) in reader.rows().iter().enumerate() {
                reader
                    .decode(band, &mut image.pixels_mut()[rows.start as usize * 1001..rows.end as usize * 1001])
                    .unwrap();
            }
            assert!(image == super::super::decode(&file).unwrap());

            let edited = BandReader::new(encoded(&format, |x, y| art(x, y + u32::from(y == 4))).into()).unwrap();
            assert!((0..reader.rows().len()).all(|band| (reader.key(band) == edited.key(band)) == (band > 0)));
        }
    }
}
