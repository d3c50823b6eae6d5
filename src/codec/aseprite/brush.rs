//! Draws one cel on a canvas.

use anyhow::Result;

use super::blend::Mode;
use super::cel::{Cel, TileBits};
use super::container::{Depth, Header};
use super::palette::Palette;
use super::tileset::Tileset;
use crate::raster::{Image, Rgba};

pub struct Brush<'a> {
    pub header: &'a Header,
    pub palette: &'a Palette,
    pub mode: Mode,
    pub opacity: u8,
}

impl Brush<'_> {
    pub fn draw_pixels(&self, canvas: &mut Image, cel: &Cel) -> Result<()> {
        let ([left, top], room, length) = (cel.corner, canvas.size(), self.header.depth as usize);
        let shown = cel.stretched.unwrap_or(cel.size);
        // For each canvas column that the cel covers, where its pixel starts in a stored row.
        let columns: Vec<_> = visible(left, shown.w, room.w)
            .map(|(x, offset)| (x as usize, (offset * cel.size.w / shown.w) as usize * length))
            .collect();
        cel.for_each_row(|row, stored| {
            let [first, end] = [row, row + 1].map(|row| (row * shown.h).div_ceil(cel.size.h));
            for (y, _) in visible(top + i64::from(first), end - first, room.h) {
                let line = canvas.row_mut(y);
                for &(x, start) in &columns {
                    self.dab(&mut line[x], &stored[start..start + length]);
                }
            }
        })
    }

    pub fn draw_tiles(&self, canvas: &mut Image, cel: &Cel, bits: TileBits, tileset: &Tileset) -> Result<()> {
        let (size, room) = (tileset.tile_size, canvas.size());
        cel.for_each_row(|row, cells| {
            let top = cel.corner[1] + i64::from(row) * i64::from(size.h);
            if visible(top, size.h, room.h).next().is_none() {
                return;
            }
            for (column, &cell) in (0..).zip(cells.as_chunks().0) {
                let Some(tile) = tileset.tile(u32::from_le_bytes(cell), bits) else { continue };
                for (x, tile_x) in visible(cel.corner[0] + column * i64::from(size.w), size.w, room.w) {
                    for (y, tile_y) in visible(top, size.h, room.h) {
                        let below = &mut canvas.row_mut(y)[x as usize];
                        match tile.pixel(tile_x, tile_y) {
                            Some(stored) => self.dab(below, stored),
                            // Aseprite wipes the gap, and the layers under it.
                            None => *below = Rgba::CLEAR,
                        }
                    }
                }
            }
        })
    }

    fn dab(&self, below: &mut Rgba, stored: &[u8]) {
        *below = match self.header.depth {
            Depth::Rgba => self.mode.blend(*below, Rgba([stored[0], stored[1], stored[2], stored[3]]), self.opacity),
            Depth::Grey => self.mode.blend(*below, Rgba([stored[0], stored[0], stored[0], stored[1]]), self.opacity),
            Depth::Indexed if stored[0] == self.header.transparent_index => return,
            // An indexed export has no colours to blend to: the top index wins, whatever its opacity or mode.
            Depth::Indexed => self.palette.get(stored[0]).unwrap_or(*below),
        };
    }
}

/// Of `length` pixels from `start`, those within `0..room`: each one's place there, and its distance from `start`.
fn visible(start: i64, length: u32, room: u32) -> impl Iterator<Item = (u32, u32)> {
    let places = start.max(0)..(start + i64::from(length)).min(room.into());
    places.map(move |place| (place as u32, (place - start) as u32))
}
