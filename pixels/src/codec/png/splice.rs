//! A band that is compressed once, and from which each recoloured copy is spliced.

use super::band::{Band, Checksum, is_painted, with_deflater};
use super::banded::PngFormat;
use crate::codec::deflate::StreamWithHoles;

const ADLER_MODULUS: u64 = 65_521;
/// A smaller page is compressed in a few milliseconds, and the codes for its holes would add too much to its size.
const LEAST_PIXELS: u64 = 1 << 16;

#[derive(Debug)]
pub struct BandWithHoles {
    stream: StreamWithHoles,
    /// Of the band as drawn.
    checksum: Checksum,
    /// By tag.
    places: Vec<TagPlaces>,
}

/// All that Adler-32 needs to know of the bytes with one tag. It is a sum, so a change in them just adds to it.
#[derive(Clone, Copy, Debug, Default)]
struct TagPlaces {
    byte_as_drawn: u8,
    count: u64,
    /// The sum of their distances to the band's end.
    distances: u64,
}

impl PngFormat {
    /// An indexed copy needs no splicing: it mostly differs in its colour table alone.
    pub fn can_splice(&self) -> bool {
        self.palette.is_none() && self.size.area() >= LEAST_PIXELS
    }

    /// The band as [`PngFormat::compress`] gives it, and the same with holes.
    ///
    /// `tags` has a byte for each byte of the scanlines. Tag 0 is for those that never change. Bytes with any other tag
    /// are equal to each other, as drawn and in every copy.
    pub fn compress_with_holes(&self, scanlines: &[u8], tags: &[u8]) -> (Band, BandWithHoles) {
        let (as_drawn, stream) = with_deflater(|deflater| {
            if self.is_searched_by_pixel() {
                let (deflated, stream) = deflater.find_matches(scanlines, self.stride()).compress_with_holes(tags);
                if !is_painted(deflated.len(), scanlines.len()) {
                    return (Band::new(deflated, scanlines), stream);
                }
            }
            let as_drawn = self.by_zlib(scanlines);
            let (_, stream) = deflater.reuse_matches(scanlines, &as_drawn.deflated).compress_with_holes(tags);
            (as_drawn, stream)
        });
        let with_holes = BandWithHoles { stream, checksum: as_drawn.checksum, places: TagPlaces::of(scanlines, tags) };
        (as_drawn, with_holes)
    }
}

impl TagPlaces {
    /// By tag.
    fn of(scanlines: &[u8], tags: &[u8]) -> Vec<Self> {
        const STEP: usize = 16;
        let mut places = vec![Self::default(); 256];
        for (some, start) in tags.chunks(STEP).zip((0..).step_by(STEP)) {
            // Most bytes have no tag, and this skips many at once.
            if some.iter().fold(0, |any, tag| any | tag) == 0 {
                continue;
            }
            for (&tag, at) in some.iter().zip(start..).filter(|&(&tag, _)| tag != 0) {
                let places = &mut places[usize::from(tag)];
                places.byte_as_drawn = scanlines[at];
                places.count += 1;
                places.distances += (scanlines.len() - at) as u64;
            }
        }
        places.truncate(places.iter().rposition(|places| places.count > 0).map_or(0, |last| last + 1));
        places
    }
}

impl BandWithHoles {
    /// Whether copies come out about as small as they would if each were compressed by itself.
    pub fn is_compact(&self) -> bool {
        // A hole takes up to a byte more than a literal whose value is known.
        self.stream.hole_count() <= 64 + self.stream.size() / 32
    }

    pub fn fill(&self, byte_of_tag: &[u8; 256]) -> Band {
        let (mut low, mut high) = (u64::from(self.checksum.adler & 0xffff), u64::from(self.checksum.adler >> 16));
        for (places, &byte) in self.places.iter().zip(byte_of_tag).skip(1) {
            let change = ADLER_MODULUS + u64::from(byte) - u64::from(places.byte_as_drawn);
            low += change * (places.count % ADLER_MODULUS);
            high += change * (places.distances % ADLER_MODULUS);
        }
        let adler = (((high % ADLER_MODULUS) << 16) | (low % ADLER_MODULUS)) as u32;
        Band { deflated: self.stream.fill(byte_of_tag), checksum: Checksum { adler, ..self.checksum } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::{Rgba, Size};

    /// Sixteen rows of stripes, with `marked` in place of one colour.
    fn stripes(format: &PngFormat, marked: Rgba, others: impl Fn(u32) -> Rgba) -> Vec<u8> {
        format.scanlines(16, |rows| {
            for (row, y) in rows.into_iter().zip(0..) {
                for (pixel, x) in row.iter_mut().zip(0_u32..) {
                    let stripe = (x / 3 * 7919 + y / 5 * 104_729) % 23;
                    *pixel = if stripe == 4 { marked } else { others(stripe) };
                }
            }
        })
    }

    #[test]
    fn either_search_gives_the_plain_band_and_the_same_copy_on_every_machine() {
        let color = |stripe| Rgba::hex(stripe * 0x00_0b2c);
        let mut hashes = Vec::new();
        for height in [2, 1024] {
            let format = PngFormat::rgba(Size::new(1024, height));
            let (scanlines, tags) =
                (stripes(&format, color(4), color), stripes(&format, Rgba([1, 2, 3, 0]), |_| Rgba::CLEAR));
            let (as_drawn, with_holes) = format.compress_with_holes(&scanlines, &tags);
            assert_eq!(as_drawn.deflated, format.compress(&scanlines).deflated);

            let copy = with_holes.fill(&std::array::from_fn(|tag| (tag * 50) as u8));
            assert!(copy.holds(&stripes(&format, Rgba([50, 100, 150, 255]), color)));
            hashes.push(xxhash_rust::xxh3::xxh3_64(&copy.deflated));
        }
        assert_eq!(hashes, [17_573_198_763_246_044_667, 5_864_229_642_536_858_643]);
    }
}
