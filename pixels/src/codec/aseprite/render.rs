//! Merges the cels of each frame, in Aseprite's order.

use anyhow::{Context, Result, ensure};

use super::blend::{self, BlendMode};
use super::cel::{AsepriteTileset, Cel, TileBits};
use super::container::{AsepriteHeader, ColorMode};
use super::layer::{AsepriteLayer, LayerKind};
use super::metadata::IndexedColors;
use super::{Timeline, TimelineFrame};
use crate::limits;
use crate::raster::{Image, Rgba, SparseImage};
use crate::words;

/// The pixels drawn for one file. With links, a small file can draw one large cel any number of times.
const MOST_PIXELS: u64 = 4 * limits::PIXELS;

/// `shown` has an entry for each layer and group. `palette` takes the place of the file's own, also for its transparent index.
pub(super) fn frames(timeline: &Timeline, shown: &[bool], palette: Option<&IndexedColors>) -> Result<Vec<SparseImage>> {
    check_pixels(timeline, shown)?;
    let has_background = timeline.layers.iter().zip(shown).any(|(layer, &shown)| shown && layer.is_background);
    let is_filled = has_background || palette.is_some();
    let merge = |frame: &TimelineFrame| merge(timeline, frame, shown, palette.unwrap_or(&frame.palette), is_filled);
    timeline.frames.iter().map(|frame| merge(frame).map(SparseImage::new)).collect()
}

fn check_pixels(timeline: &Timeline, shown: &[bool]) -> Result<()> {
    let canvas = timeline.header.canvas;
    let mut pixels = 0;
    for (&index, cel) in timeline.frames.iter().flat_map(|frame| &frame.cels).filter(|(index, _)| shown[**index]) {
        let layer = &timeline.layers[index];
        let group_pixels = groups_with_a_canvas(timeline, layer).len() as u64 * canvas.area();
        ensure!(group_pixels <= timeline.header.most_extra_pixels, "its groups are too deep for a canvas of {canvas}");
        let may_fill_canvas = cel.tile_bits.is_some() || cel.stretched.is_some();
        pixels += cel.size.area() + group_pixels + if may_fill_canvas { canvas.area() } else { 0 };
        ensure!(pixels <= MOST_PIXELS, "its layers hold more than {} pixels in all", words::number(MOST_PIXELS));
    }
    Ok(())
}

fn merge(
    timeline: &Timeline,
    frame: &TimelineFrame,
    shown: &[bool],
    palette: &IndexedColors,
    is_filled: bool,
) -> Result<Image> {
    let header = &timeline.header;
    let mut canvas = Image::try_new(header.canvas)?;
    if is_filled && header.color_mode == ColorMode::Indexed {
        // On a background, the transparent index is a colour like any other.
        canvas.pixels_mut().fill(palette.get(header.transparent_index).unwrap_or_default());
    }
    let mut cels: Vec<_> = frame.cels.iter().filter(|(index, _)| shown[**index]).collect();
    cels.sort_by_cached_key(|&(&index, cel)| (!timeline.layers[index].is_background, draw_order(timeline, index, cel)));

    let mut stack = CanvasStack { timeline, canvas, open: Vec::new() };
    for (&index, cel) in cels {
        let layer = &timeline.layers[index];
        let target = stack.enter(groups_with_a_canvas(timeline, layer))?;
        let opacity = blend::scale(cel.opacity, layer.opacity);
        let painter = CelPainter { header, palette, mode: mode(timeline, layer), opacity };
        if let (LayerKind::Tilemap { tileset }, Some(bits)) = (layer.kind, cel.tile_bits) {
            let tileset = timeline.tilesets.get(&tileset).filter(|tileset| tileset.is_embedded).with_context(|| {
                format!("the tiles of its layer {} are not in the file", words::quoted(&layer.path))
            })?;
            painter.draw_tiles(target, cel, bits, tileset)?;
        } else {
            painter.draw_pixels(target, cel)?;
        }
    }
    stack.enter(&[])?;
    Ok(stack.canvas)
}

/// The key that sorts cels, bottom first. A z-index counts hidden layers and groups too, and the higher one wins a tie.
/// If groups have their own canvases, a z-index moves a cel only among the layers of its own group.
fn draw_order(timeline: &Timeline, index: usize, cel: &Cel) -> Vec<(i64, i16)> {
    let (layers, z_index) = (&timeline.layers, i64::from(cel.z_index));
    if !timeline.header.composes_groups {
        return vec![(index as i64 + z_index, cel.z_index)];
    }
    let groups = layers[index].groups.iter().map(|&group| (layers[group].rank as i64, 0));
    groups.chain([(layers[index].rank as i64 + z_index, cel.z_index)]).collect()
}

/// The groups around a layer that need a canvas of their own, outermost first.
fn groups_with_a_canvas<'a>(timeline: &Timeline, layer: &'a AsepriteLayer) -> &'a [usize] {
    if timeline.header.composes_groups && timeline.header.color_mode != ColorMode::Indexed {
        &layer.groups
    } else {
        &[]
    }
}

fn mode(timeline: &Timeline, layer: &AsepriteLayer) -> BlendMode {
    if timeline.header.color_mode == ColorMode::Grey { layer.mode.for_grey() } else { layer.mode }
}

/// A frame's canvas, and over it those of the groups being drawn.
struct CanvasStack<'a> {
    timeline: &'a Timeline,
    canvas: Image,
    open: Vec<(usize, Image)>,
}

impl CanvasStack<'_> {
    /// Merges down the open groups that are not among `groups`, opens the rest, and gives the top canvas.
    fn enter(&mut self, groups: &[usize]) -> Result<&mut Image> {
        while let Some((index, image)) = self.open.pop_if(|(index, _)| !groups.contains(index)) {
            let group = &self.timeline.layers[index];
            let mode = mode(self.timeline, group);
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

/// Draws one cel on a canvas.
struct CelPainter<'a> {
    header: &'a AsepriteHeader,
    palette: &'a IndexedColors,
    mode: BlendMode,
    opacity: u8,
}

impl CelPainter<'_> {
    fn draw_pixels(&self, canvas: &mut Image, cel: &Cel) -> Result<()> {
        let ([left, top], canvas_size, length) = (cel.corner, canvas.size(), self.header.color_mode as usize);
        let shown = cel.stretched.unwrap_or(cel.size);
        // For each canvas column that the cel covers, where its pixel starts in a stored row.
        let columns: Vec<_> = visible(left, shown.w, canvas_size.w)
            .map(|(x, offset)| (x as usize, (offset * cel.size.w / shown.w) as usize * length))
            .collect();
        cel.for_each_row(|row, stored| {
            let [first, end] = [row, row + 1].map(|row| (row * shown.h).div_ceil(cel.size.h));
            for (y, _) in visible(top + i64::from(first), end - first, canvas_size.h) {
                let line = canvas.row_mut(y);
                for &(x, start) in &columns {
                    self.draw_pixel(&mut line[x], &stored[start..start + length]);
                }
            }
        })
    }

    fn draw_tiles(&self, canvas: &mut Image, cel: &Cel, bits: TileBits, tileset: &AsepriteTileset) -> Result<()> {
        let (size, canvas_size) = (tileset.tile_size, canvas.size());
        cel.for_each_row(|row, cells| {
            let top = cel.corner[1] + i64::from(row) * i64::from(size.h);
            if visible(top, size.h, canvas_size.h).next().is_none() {
                return;
            }
            for (column, &cell) in (0..).zip(cells.as_chunks().0) {
                let Some(tile) = tileset.tile(u32::from_le_bytes(cell), bits) else { continue };
                for (x, tile_x) in visible(cel.corner[0] + column * i64::from(size.w), size.w, canvas_size.w) {
                    for (y, tile_y) in visible(top, size.h, canvas_size.h) {
                        let below = &mut canvas.row_mut(y)[x as usize];
                        match tile.pixel(tile_x, tile_y) {
                            Some(stored) => self.draw_pixel(below, stored),
                            // Aseprite clears the gap, even where lower layers have drawn.
                            None => *below = Rgba::CLEAR,
                        }
                    }
                }
            }
        })
    }

    fn draw_pixel(&self, below: &mut Rgba, stored: &[u8]) {
        *below = match self.header.color_mode {
            ColorMode::Rgba => {
                self.mode.blend(*below, Rgba([stored[0], stored[1], stored[2], stored[3]]), self.opacity)
            }
            ColorMode::Grey => {
                self.mode.blend(*below, Rgba([stored[0], stored[0], stored[0], stored[1]]), self.opacity)
            }
            ColorMode::Indexed if stored[0] == self.header.transparent_index => return,
            // Aseprite does not blend indexed pixels: the top one wins, whatever its opacity or mode.
            ColorMode::Indexed => self.palette.get(stored[0]).unwrap_or(*below),
        };
    }
}

/// Cuts a run of pixels to `0..end`. Gives each pixel's place on the canvas, and its distance from `start`.
fn visible(start: i64, length: u32, end: u32) -> impl Iterator<Item = (u32, u32)> {
    let places = start.max(0)..(start + i64::from(length)).min(end.into());
    places.map(move |place| (place as u32, (place - start) as u32))
}
