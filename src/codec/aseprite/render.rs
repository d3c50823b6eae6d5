//! Merges the cels of each frame, in Aseprite's order.

use anyhow::{Context, Result, ensure};

use super::blend::{self, Mode};
use super::cel::{Cel, TileBits, Tileset};
use super::container::{Depth, Header};
use super::layer::{Kind, Layer};
use super::metadata::Palette;
use super::{Frame, Sprite};
use crate::diagnostic::words;
use crate::limits;
use crate::raster::{Image, Rgba};

/// Pixels drawn for one file. Links let a small file ask for the same large cel without end.
const MOST_WORK: u64 = 4 * limits::PIXELS;

/// `shown` has an entry for each of the sprite's layers.
pub fn frames(sprite: &Sprite, shown: &[bool]) -> Result<Vec<Image>> {
    check_work(sprite, shown)?;
    let has_background = sprite.layers.iter().zip(shown).any(|(layer, &shown)| shown && layer.is_background);
    sprite.frames.iter().map(|frame| merge(sprite, frame, shown, has_background)).collect()
}

fn check_work(sprite: &Sprite, shown: &[bool]) -> Result<()> {
    let canvas = sprite.header.canvas;
    let mut work = 0;
    for (&index, cel) in sprite.frames.iter().flat_map(|frame| &frame.cels).filter(|(index, _)| shown[**index]) {
        let layer = &sprite.layers[index];
        let group_pixels = groups_apart(sprite, layer).len() as u64 * canvas.area();
        ensure!(group_pixels <= sprite.header.spare_pixels, "its groups are too deep for a canvas of {canvas}");
        let may_fill_canvas = cel.tile_bits.is_some() || cel.stretched.is_some();
        work += cel.size.area() + group_pixels + if may_fill_canvas { canvas.area() } else { 0 };
        ensure!(work <= MOST_WORK, "its layers hold more than {} pixels in all", words::number(MOST_WORK));
    }
    Ok(())
}

fn merge(sprite: &Sprite, frame: &Frame, shown: &[bool], has_background: bool) -> Result<Image> {
    let header = &sprite.header;
    let mut canvas = Image::try_new(header.canvas)?;
    if has_background && header.depth == Depth::Indexed {
        // On a background, the transparent index is a colour like any other.
        canvas.pixels_mut().fill(frame.palette.get(header.transparent_index).unwrap_or_default());
    }
    let mut cels: Vec<_> = frame.cels.iter().filter(|(index, _)| shown[**index]).collect();
    cels.sort_by_cached_key(|&(&index, cel)| (!sprite.layers[index].is_background, height(sprite, index, cel)));

    let mut stack = Stack { sprite, canvas, open: Vec::new() };
    for (&index, cel) in cels {
        let layer = &sprite.layers[index];
        let target = stack.enter(groups_apart(sprite, layer))?;
        let opacity = blend::scale(cel.opacity, layer.opacity);
        let brush = Brush { header, palette: &frame.palette, mode: mode(sprite, layer), opacity };
        if let (Kind::Tilemap { tileset }, Some(bits)) = (layer.kind, cel.tile_bits) {
            let tileset = sprite.tilesets.get(&tileset).filter(|tileset| tileset.is_embedded).with_context(|| {
                format!("the tiles of its layer {} are not in the file", words::quoted(&layer.path))
            })?;
            brush.draw_tiles(target, cel, bits, tileset)?;
        } else {
            brush.draw_pixels(target, cel)?;
        }
    }
    stack.enter(&[])?;
    Ok(stack.canvas)
}

/// Sorts cels bottom first. A z-index counts hidden layers and groups too, and the higher one wins a tie.
/// Where groups are merged apart, it moves a cel only among the layers of its own group.
fn height(sprite: &Sprite, index: usize, cel: &Cel) -> Vec<(i64, i16)> {
    let rank = |index: usize| if sprite.header.composes_groups { sprite.layers[index].rank } else { index } as i64;
    let groups = if sprite.header.composes_groups { &sprite.layers[index].groups[..] } else { &[] };
    let own = (rank(index) + i64::from(cel.z_index), cel.z_index);
    groups.iter().map(|&group| (rank(group), 0)).chain([own]).collect()
}

/// The groups around a layer that need a canvas of their own, outermost first.
fn groups_apart<'a>(sprite: &Sprite, layer: &'a Layer) -> &'a [usize] {
    if sprite.header.composes_groups && sprite.header.depth != Depth::Indexed { &layer.groups } else { &[] }
}

fn mode(sprite: &Sprite, layer: &Layer) -> Mode {
    if sprite.header.depth == Depth::Grey { layer.mode.for_grey() } else { layer.mode }
}

/// A frame's canvas, and over it those of the groups being drawn.
struct Stack<'a> {
    sprite: &'a Sprite,
    canvas: Image,
    open: Vec<(usize, Image)>,
}

impl Stack<'_> {
    /// Merges down the open groups that are not among `groups`, opens the rest, and gives the top canvas.
    fn enter(&mut self, groups: &[usize]) -> Result<&mut Image> {
        while let Some((index, image)) = self.open.pop_if(|(index, _)| !groups.contains(index)) {
            let group = &self.sprite.layers[index];
            let mode = mode(self.sprite, group);
            for (below, &above) in self.top().pixels_mut().iter_mut().zip(image.pixels()) {
                *below = mode.blend(*below, above, group.opacity);
            }
        }
        for &index in &groups[self.open.len()..] {
            self.open.push((index, Image::try_new(self.canvas.size())?));
        }
        Ok(self.top())
    }

    fn top(&mut self) -> &mut Image {
        self.open.last_mut().map_or(&mut self.canvas, |(_, image)| image)
    }
}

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
