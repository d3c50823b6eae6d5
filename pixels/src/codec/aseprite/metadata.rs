//! What a file holds beside its layers and their pixels: tags, slices and the palette.

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::codec::cursor::Cursor;
use crate::codec::decoded::{NamedSlice, SliceShape, Tag};
use crate::limits;
use crate::raster::{Rgba, Size};
use crate::words;
use crate::words::nfc;

/// The two bits of a tag's direction.
const REVERSE: u8 = 1;
const PING_PONG: u8 = 2;

/// Each direction's name in Aseprite's JSON, by its number.
pub const TAG_DIRECTIONS: [&str; 4] = ["forward", "reverse", "pingpong", "pingpong_reverse"];

const NINE_PATCH: u32 = 1;
const HAS_PIVOT: u32 = 2;

/// Subtracts the tags' steps from `steps_left`.
pub fn read_tags(mut chunk: Cursor, frames: usize, steps_left: &mut usize) -> Result<Vec<Tag>> {
    let count = chunk.u16()?;
    chunk.take(8)?;
    let mut tags = Vec::new();
    for _ in 0..count {
        let (first, last, direction, repeat) = (chunk.u16()?, chunk.u16()?, chunk.u8()?, chunk.u16()?);
        chunk.take(10)?;
        let name = chunk.text()?;
        let quoted = words::quoted(&name);
        ensure!(first <= last && usize::from(last) < frames, "its tag {quoted} covers frames that it does not have");
        ensure!(direction <= PING_PONG | REVERSE, "its tag {quoted} has an unknown direction");
        let steps: Vec<_> =
            tag_steps(first.into(), last.into(), direction, repeat.into()).take(*steps_left + 1).collect();
        let (fits, limit) = (steps.len() <= *steps_left, words::number(limits::REFERENCES));
        ensure!(fits, "with {quoted}, its tags play more than {limit} frames; lower their repeats");
        *steps_left -= steps.len();
        tags.push(Tag { name, steps, looping: repeat == 0 });
    }
    Ok(tags)
}

/// The frames that a tag plays: all its repeats, or one cycle if it loops.
/// In a ping-pong each direction counts as a repeat, so frames 1 to 3 with 2 repeats play 1 2 3 2 1.
pub fn tag_steps(first: usize, last: usize, direction: u8, repeat: usize) -> impl Iterator<Item = usize> {
    let span = last - first;
    let bounces = direction & PING_PONG != 0 && span > 0;
    let period = if bounces { 2 * span } else { span + 1 };
    let length = match repeat {
        0 => period,
        _ if bounces => repeat * span + 1,
        _ => repeat * period,
    };
    (0..length).map(move |step| {
        let offset = span - span.abs_diff(step % period);
        if direction & REVERSE == 0 { first + offset } else { last - offset }
    })
}

pub fn read_slice(mut chunk: Cursor, frames: usize) -> Result<NamedSlice> {
    let (count, flags, _) = (chunk.u32()?, chunk.u32()?, chunk.u32()?);
    let name = nfc(chunk.text()?);
    let (mut keys, limit) = (Vec::new(), words::number(limits::IMAGE_SIDE));
    for _ in 0..count {
        let (frame, corner) = (chunk.u32()? as usize, [chunk.i32()?, chunk.i32()?]);
        let size = Size::new(chunk.u32()?, chunk.u32()?);
        let borders = if flags & NINE_PATCH == 0 { None } else { read_borders(&mut chunk, size)? };
        let pivot = if flags & HAS_PIVOT == 0 { None } else { Some([chunk.i32()?, chunk.i32()?]) };
        let fits = size.fits_in(Size::square(limits::IMAGE_SIDE));
        ensure!(fits, "its slice {} is {size}, and the limit is {limit} px a side", words::quoted(&name));
        keys.push((frame, (size.area() > 0).then_some(SliceShape { corner, size, pivot, borders })));
    }
    Ok(NamedSlice::new(name, keys, frames))
}

/// From the slice's centre. Aseprite stores an empty one for a key that has none.
fn read_borders(chunk: &mut Cursor, slice: Size) -> Result<Option<[u32; 4]>> {
    let (x, y, w, h) = (chunk.i32()?, chunk.i32()?, chunk.u32()?, chunk.u32()?);
    let inside = |start: i32, length: u32, whole: u32| {
        [i64::from(start), i64::from(start) + i64::from(length)].map(|edge| edge.clamp(0, whole.into()) as u32)
    };
    let ([left, right], [top, bottom]) = (inside(x, w, slice.w), inside(y, h, slice.h));
    Ok((left < right && top < bottom).then_some([left, top, slice.w - right, slice.h - bottom]))
}

/// A palette may be longer, but a pixel is one byte.
const MOST_COLORS: usize = 256;
const BLACK: Rgba = Rgba::hex(0);

/// The palette of an indexed file. Any frame may change it.
#[derive(Clone)]
pub struct IndexedColors {
    /// Shared by frames, until one changes it.
    colors: Arc<Vec<Rgba>>,
    /// After a palette chunk of the new kind, those of the old kind are skipped: they repeat it without alpha.
    has_new_chunk: bool,
    /// Entries past this many are dropped.
    most: usize,
}

impl IndexedColors {
    pub fn black(size: usize) -> Self {
        Self { colors: Arc::new(vec![BLACK; size]), has_new_chunk: false, most: MOST_COLORS }
    }

    pub fn of(colors: &[Rgba]) -> Self {
        Self { colors: Arc::new(colors.to_vec()), ..Self::black(0) }
    }

    /// An empty one that also keeps the entries that no pixel can use.
    pub fn of_any_length() -> Self {
        Self { most: u16::MAX.into(), ..Self::black(0) }
    }

    /// An invisible entry keeps its red, green and blue here.
    pub fn entries(&self) -> Vec<Rgba> {
        self.colors.to_vec()
    }

    pub fn get(&self, index: u8) -> Option<Rgba> {
        self.colors.get(usize::from(index)).map(|color| color.with_alpha(color.alpha()))
    }

    pub fn read(&mut self, mut chunk: Cursor) -> Result<()> {
        let (size, first, last) = (chunk.u32()?, chunk.u32()?, chunk.u32()?);
        ensure!(first <= last && last < size, "its palette is damaged");
        chunk.take(8)?;
        self.has_new_chunk = true;
        Arc::make_mut(&mut self.colors).resize(self.most.min(size as usize), BLACK);
        for index in first..=last {
            let (flags, color) = (chunk.u16()?, Rgba(chunk.array()?));
            if flags & 1 != 0 {
                let _name = chunk.text()?;
            }
            self.set(index as usize, color);
        }
        Ok(())
    }

    pub fn read_old(&mut self, mut chunk: Cursor, six_bit: bool) -> Result<()> {
        if self.has_new_chunk {
            return Ok(());
        }
        let widen = |value: u8| if six_bit { value << 2 | value >> 4 } else { value };
        let mut index = 0;
        for _ in 0..chunk.u16()? {
            let [skipped, count] = chunk.array()?.map(usize::from);
            index += skipped;
            for _ in 0..if count == 0 { MOST_COLORS } else { count } {
                let [red, green, blue] = chunk.array()?.map(widen);
                self.set(index, Rgba([red, green, blue, 255]));
                index += 1;
            }
        }
        Ok(())
    }

    fn set(&mut self, index: usize, color: Rgba) {
        if index < self.most {
            let colors = Arc::make_mut(&mut self.colors);
            colors.resize(colors.len().max(index + 1), BLACK);
            colors[index] = color;
        }
    }
}
