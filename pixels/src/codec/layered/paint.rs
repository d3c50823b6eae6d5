//! Draws the steps of a merge. A large frame is drawn in bands of rows, so that deep groups need no more memory.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::blend::{Blend, Color, Mix, Overlap};
use super::plan::Step;
use super::stack::{Cel, Patch, Picture, Stack};
use crate::raster::{Image, Rgba, SparseImage};
use crate::{limits, words};

/// Of the canvases of one band together.
const BAND_PIXELS: u64 = 1 << 23;
/// Of the decoded pictures that are kept for the next band or frame.
const KEPT_PIXELS: u64 = 1 << 25;

struct Painter {
    width: i64,
    rows: Range<i64>,
    frame: usize,
    lowest_is_normal: bool,
    /// Each with the last frame that used it.
    kept: FxHashMap<*const Picture, (Rc<Patch>, usize)>,
    room: u64,
    decoded_pixels: u64,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    /// With its offset.
    Patch(&'a Patch, [i64; 2]),
    Canvas(&'a [Color]),
}

pub(super) fn frames(stack: &Stack, steps: &[Step<'_>], lowest_is_normal: bool) -> Result<Vec<SparseImage>> {
    let width = u64::from(stack.canvas.w);
    let band_rows = (BAND_PIXELS / (1 + canvases(steps)) / width).max(1);
    let is_one_pass = stack.frames == 1 && band_rows >= stack.canvas.h.into();
    let mut painter = Painter {
        width: width as i64,
        rows: 0..0,
        frame: 0,
        lowest_is_normal,
        kept: FxHashMap::default(),
        room: if is_one_pass { 0 } else { KEPT_PIXELS },
        decoded_pixels: 0,
    };
    collect(stack.frames, &mut |frame| {
        let mut image = Image::try_new(stack.canvas)?;
        painter.start(frame);
        for band in image.pixels_mut().chunks_mut((band_rows * width) as usize) {
            painter.rows = painter.rows.end..painter.rows.end + band.len() as i64 / painter.width;
            let mut canvas = painter.canvas()?;
            painter.draw_all(steps, &mut canvas, true)?;
            for (pixel, color) in band.iter_mut().zip(&canvas).filter(|(_, color)| color[3] > 0.0) {
                let rounded = Rgba(color.map(|value| (value * 255.0 + 0.5) as u8));
                *pixel = rounded.with_alpha(rounded.alpha());
            }
        }
        Ok(image)
    })
}

/// Draws each frame in turn. A key that is held costs a file nothing, so the memory that they take has a limit.
pub(super) fn collect(count: usize, draw: &mut dyn FnMut(usize) -> Result<Image>) -> Result<Vec<SparseImage>> {
    let (mut frames, mut pixels) = (Vec::new(), 0);
    for frame in 0..count {
        frames.push(SparseImage::new(draw(frame)?));
        pixels += frames[frame].stored_pixels();
        let most = limits::MERGED_PIXELS;
        ensure!(pixels <= most, "its frames have more than {} pixels of art", words::number(most));
    }
    Ok(frames)
}

/// The most that these steps need at once.
fn canvases(steps: &[Step<'_>]) -> u64 {
    let of_step = |step: &Step<'_>| {
        let own = if step.children.is_empty() { 0 } else { 1 + canvases(&step.children) };
        if step.clipped.is_empty() { own } else { 2 + own.max(canvases(&step.clipped)) }
    };
    steps.iter().map(of_step).max().unwrap_or(0)
}

impl Painter {
    fn start(&mut self, frame: usize) {
        self.kept.retain(|_, (patch, used)| {
            let is_in_use = *used + 1 >= frame;
            self.room += if is_in_use { 0 } else { patch.image.size().area() };
            is_in_use
        });
        (self.frame, self.rows) = (frame, 0..0);
    }

    fn canvas(&self) -> Result<Vec<Color>> {
        let length = (self.width * (self.rows.end - self.rows.start)) as usize;
        bytemuck::allocation::try_zeroed_vec(length).ok().context("it needs more memory than is free")
    }

    fn decoded(&mut self, picture: &Arc<Picture>) -> Result<Rc<Patch>> {
        if let Some((patch, used)) = self.kept.get_mut(&Arc::as_ptr(picture)) {
            *used = self.frame;
            return Ok(Rc::clone(patch));
        }
        let patch = Rc::new((picture.decode)()?);
        let pixels = patch.image.size().area();
        self.decoded_pixels += pixels;
        let most = 2 * limits::PIXELS;
        ensure!(self.decoded_pixels <= most, "its layers hold more than {} pixels in all", words::number(most));
        if pixels <= self.room {
            self.room -= pixels;
            self.kept.insert(Arc::as_ptr(picture), (Rc::clone(&patch), self.frame));
        }
        Ok(patch)
    }

    /// `is_clear` says that nothing is drawn on the canvas so far.
    fn draw_all(&mut self, steps: &[Step<'_>], canvas: &mut [Color], mut is_clear: bool) -> Result<()> {
        let mut order: Vec<_> = steps.iter().filter_map(|step| Some((step, step.layer.cel(self.frame)?))).collect();
        if order.iter().any(|(_, cel)| cel.z_index != 0) {
            order.sort_by_key(|(step, cel)| (step.index as i64 + i64::from(cel.z_index), cel.z_index));
        }
        for (step, cel) in order {
            let mut blend = step.layer.blend;
            if is_clear && self.lowest_is_normal {
                blend = Blend { mix: Mix::Normal, overlap: Overlap::Union, ..blend };
            }
            if !step.clipped.is_empty() {
                let both = self.with_clipped(step, cel)?;
                self.blend(canvas, Source::Canvas(&both), blend, cel.opacity, None);
            } else if step.layer.passes_through {
                let mut after = self.canvas()?;
                after.copy_from_slice(canvas);
                self.draw_all(&step.children, &mut after, is_clear)?;
                let mask = self.mask(cel)?;
                self.blend(canvas, Source::Canvas(&after), blend.with(Overlap::Replace), cel.opacity, mask.as_deref());
            } else {
                self.draw(step, cel, canvas, blend, cel.opacity)?;
            }
            is_clear = false;
        }
        Ok(())
    }

    /// Draws a layer, or a group as one picture.
    fn draw(&mut self, step: &Step<'_>, cel: &Cel, canvas: &mut [Color], blend: Blend, opacity: f32) -> Result<()> {
        if let Some(picture) = &cel.picture {
            let (patch, mask) = (self.decoded(picture)?, self.mask(cel)?);
            self.blend(canvas, Source::Patch(&patch, cel.offset), blend, opacity, mask.as_deref());
        } else if !step.children.is_empty() {
            let mut own = self.canvas()?;
            self.draw_all(&step.children, &mut own, true)?;
            let mask = self.mask(cel)?;
            self.blend(canvas, Source::Canvas(&own), blend, opacity, mask.as_deref());
        }
        Ok(())
    }

    /// A step at full opacity, with the layers that are clipped to it.
    fn with_clipped(&mut self, step: &Step<'_>, cel: &Cel) -> Result<Vec<Color>> {
        let mut base = self.canvas()?;
        self.draw(step, cel, &mut base, Blend::default(), 1.0)?;
        if step.is_outline {
            let mut alone = self.canvas()?;
            self.draw_all(&step.clipped, &mut alone, true)?;
            for (color, outline) in alone.iter_mut().zip(&base) {
                color[3] *= outline[3];
            }
            return Ok(alone);
        }
        for upper in &step.clipped {
            if let Some(cel) = upper.layer.cel(self.frame) {
                self.draw(upper, cel, &mut base, upper.layer.blend.with(Overlap::Atop), cel.opacity)?;
            }
        }
        Ok(base)
    }

    fn mask(&mut self, cel: &Cel) -> Result<Option<Rc<Patch>>> {
        cel.mask.as_ref().map(|mask| self.decoded(mask)).transpose()
    }

    fn blend(&self, canvas: &mut [Color], source: Source<'_>, blend: Blend, opacity: f32, mask: Option<&Patch>) {
        let (mut columns, mut rows) = (0..self.width, self.rows.clone());
        if let Source::Patch(patch, offset) = source
            && !patch.around.is_visible()
        {
            let (left, top, size) = (patch.corner[0] + offset[0], patch.corner[1] + offset[1], patch.image.size());
            columns = left.max(0)..columns.end.min(left + i64::from(size.w));
            rows = top.max(rows.start)..rows.end.min(top + i64::from(size.h));
        }
        let (is_normal, skips_clear) = (blend.is_normal(), blend.overlap != Overlap::Replace);
        // Pixel art has runs of one colour, and linear light is slow.
        let mut last = ([0.0; 4], [0.0; 4], -1.0, [0.0; 4]);
        for y in rows {
            for x in columns.clone() {
                let at = ((y - self.rows.start) * self.width + x) as usize;
                let above = match source {
                    Source::Canvas(colors) => colors[at],
                    Source::Patch(patch, [right, down]) => match patch.get(x - right, y - down) {
                        Rgba::CLEAR => continue,
                        color => color.0.map(unit),
                    },
                };
                let cover = mask.map_or(opacity, |mask| opacity * unit(mask.get(x, y).alpha()));
                let (below, alpha) = (canvas[at], above[3] * cover);
                if alpha == 0.0 && skips_clear {
                    continue;
                }
                if is_normal && (alpha == 1.0 || below[3] == 0.0) {
                    canvas[at] = [above[0], above[1], above[2], alpha];
                    continue;
                }
                if (last.0, last.1, last.2) != (below, above, cover) {
                    last = (below, above, cover, blend.apply(below, above, cover));
                }
                canvas[at] = last.3;
            }
        }
    }
}

#[inline]
fn unit(value: u8) -> f32 {
    f32::from(value) / 255.0
}
