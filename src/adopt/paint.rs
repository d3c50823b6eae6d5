//! Reads the images that someone may have painted on, and tells the paint from what bakesheet wrote.

use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::origin::Origins;
use super::{Drawing, fault, layer_of, places};
use crate::bake::Channel;
use crate::build::{BuiltSheet, Content};
use crate::codec::file::decode_still;
use crate::diagnostic::{Diagnostic, damaged, words};
use crate::fingerprint::{Fingerprint, color_value, column_weights, row_weight};
use crate::frames::{SheetArt, Variant};
use crate::fs::{FileStamp, Files};
use crate::ids::FrameId;
use crate::plan::{Plan, State};
use crate::project::ProjectSheet;
use crate::raster::recolor::changes;
use crate::raster::{AlphaMode, Image, Rect, Rgba, Size};

/// `was_painted_over` tries every combination of the frames that differ, so it takes only this many of them.
const MOST_FRAMES_TO_COMBINE: usize = 16;

/// A page, a loose frame or a strip, as it is now.
pub(super) struct PaintedImage<'a> {
    pub path: &'a Path,
    pub stamp: Option<FileStamp>,
    pixels: Image,
    /// Those that it may have had when it was written.
    fingerprints: Vec<Fingerprint>,
    slots: Vec<Slot>,
    /// As in [`Drawing::layers`].
    layer: usize,
    variant: Option<&'a Variant>,
    is_premultiplied: bool,
    extrude: u32,
}

/// Where a frame lies on an image.
pub(super) struct Slot {
    pub name: String,
    /// `None` if the sheet has no such frame any more.
    pub frame: Option<FrameId>,
    rect: Rect,
    /// The offset of `rect` in the whole frame, and that frame's size.
    whole: Rect,
}

impl<'a> PaintedImage<'a> {
    /// Each image that shows frames, and that is not known to be as it was written.
    pub fn find_all(
        project_sheet: &ProjectSheet,
        built: &'a BuiltSheet,
        plan: &'a Plan<'_>,
        files: &dyn Files,
    ) -> Result<Vec<Self>, Diagnostic> {
        let sheet = &built.sheet;
        let origins = Origins::new(project_sheet, built, files);
        let mut all = Vec::new();
        for (file, step) in sheet.atlas.files.iter().zip(&plan.steps) {
            let is_unproven = step.state == State::Differs && built.previous.unproven.contains(file);
            let may_be_painted = is_unproven || matches!(step.state, State::Painted | State::Foreign);
            let Some(output) = step.output.as_ref().filter(|_| may_be_painted) else { continue };
            if !matches!(output.content, Content::Page(_) | Content::Image(..)) {
                continue;
            }
            let bytes = files.read_bytes(&step.path)?;
            let origin = origins.of(file, &bytes);
            // The frames lie where they were written, which may not be where they would go now.
            let atlas = origin.atlas.as_deref().unwrap_or(&sheet.atlas);
            let mut image = Self {
                path: &step.path,
                stamp: step.stamp,
                pixels: Image::new(Size::square(1)),
                fingerprints: origin.fingerprints,
                slots: Vec::new(),
                layer: 0,
                variant: None,
                is_premultiplied: false,
                extrude: 0,
            };
            let size = match &output.content {
                Content::Page(page) => {
                    match page.channel {
                        Channel::Art(variant) => image.variant = variant,
                        Channel::Companion(index) => image.layer = 1 + index,
                    }
                    image.is_premultiplied = image.layer == 0 && atlas.alpha == AlphaMode::Premultiplied;
                    image.extrude = sheet.view().extrude;
                    for (name, place) in atlas.frames.iter().filter(|(_, place)| place.page == page.page) {
                        let frame = sheet.atlas.frames.get_index_of(name).map(FrameId::new);
                        image.slots.push(Slot { name: name.clone(), frame, rect: place.rect, whole: place.whole() });
                    }
                    atlas.pages.get(page.page).map_or(sheet.atlas.pages[page.page].size, |page| page.size)
                }
                Content::Image(_, content) if let Some(shown) = content.shown_frames() => {
                    image.variant = shown.variant.as_deref();
                    for &(id, [x, y]) in &shown.frames {
                        let frame = &sheet.art.frames[id];
                        let size = frame.sprite.image.size();
                        let name = frame.name.clone();
                        image.slots.push(Slot { name, frame: Some(id), rect: size.at(x, y), whole: size.at(0, 0) });
                    }
                    shown.size
                }
                _ => continue,
            };
            image.read(size, &bytes)?;
            image.fingerprints.extend(origin.stamp);
            let mut older = origin.stamp.iter().chain(&origin.in_head);
            if let Some(&older) = older.find(|&&older| image.was_painted_over(older, &sheet.art)) {
                image.fingerprints = vec![older];
            }
            all.push(image);
        }
        Ok(all)
    }

    /// `size` is the one that it was written with, or zero if that is not known.
    fn read(&mut self, size: Size, bytes: &[u8]) -> Result<(), Diagnostic> {
        (self.pixels, _) = decode_still(bytes).map_err(|cause| damaged(self.path, bytes, &cause))?;
        if size.w == 0 || self.pixels.size() == size {
            return Ok(());
        }
        let message = format!("{} is {}, but its frames need {size}", words::path(self.path), self.pixels.size());
        Err(fault(message, self.path, &format!("make its canvas {size} again; for more room, declare more frames")))
    }

    /// The frames that do not show what the art would give now.
    pub fn differing_frames(&self, art: &SheetArt) -> Vec<&Slot> {
        self.slots.iter().filter(|slot| self.unpainted(slot, art) != Some(self.pixels.cropped(slot.rect))).collect()
    }

    /// The first visible pixel that is neither in a frame, nor a frame's extruded edge.
    pub fn stray_pixel(&self, art: &SheetArt) -> Option<[u32; 2]> {
        let mut rest = self.pixels.clone();
        for slot in &self.slots {
            rest.fill(slot.rect, Rgba::CLEAR);
            for piece in self.unpainted(slot, art).into_iter().chain([self.pixels.cropped(slot.rect)]) {
                for ([x, y], color) in self.extruded(slot, &piece) {
                    if rest.get(x, y) == color {
                        rest.set(x, y, Rgba::CLEAR);
                    }
                }
            }
        }
        places(&rest).find(|&[x, y]| rest.get(x, y).is_visible())
    }

    /// Whether putting the art back in these frames gives the image that was written. If so, they hold all the paint
    /// that any frame has, and their art has not changed since.
    pub fn is_as_written_without(&self, painted: &[&Slot], art: &SheetArt) -> bool {
        let mut restored = Image::new(self.pixels.size());
        let as_found = self.slots.iter().map(|slot| (slot, Some(self.pixels.cropped(slot.rect))));
        for (slot, piece) in as_found.chain(painted.iter().map(|&slot| (slot, self.unpainted(slot, art)))) {
            let Some(piece) = piece else { return false };
            for ([x, y], color) in self.extruded(slot, &piece) {
                restored.set(x, y, color);
            }
        }
        self.fingerprints.contains(&Fingerprint::of_image(&restored))
    }

    /// Whether putting the art back in some of the frames that differ gives the image with this fingerprint.
    fn was_painted_over(&self, fingerprint: Fingerprint, art: &SheetArt) -> bool {
        let columns = column_weights(self.pixels.size().w);
        let sum_of = |slot: &Slot, piece: &Image| {
            let on_image = self
                .extruded(slot, piece)
                .filter(|&([x, y], _)| (x as usize) < columns.len() && y < self.pixels.size().h);
            on_image.fold(0_u64, |sum, ([x, y], color)| {
                sum.wrapping_add(color_value(color).wrapping_mul(columns[x as usize]).wrapping_mul(row_weight(y)))
            })
        };
        let mut as_found = 0_u64;
        let mut changes = Vec::new();
        for slot in IndexMap::<_, _>::from_iter(self.slots.iter().map(|slot| (slot.rect, slot))).into_values() {
            let found = sum_of(slot, &self.pixels.cropped(slot.rect));
            as_found = as_found.wrapping_add(found);
            changes.extend(self.unpainted(slot, art).map(|piece| sum_of(slot, &piece).wrapping_sub(found)));
        }
        let mut sums = vec![as_found];
        for change in changes.into_iter().filter(|&change| change != 0).take(MOST_FRAMES_TO_COMBINE) {
            sums.extend(Vec::from_iter(sums.iter().map(|sum| sum.wrapping_add(change))));
        }
        sums.into_iter().any(|sum| Fingerprint::of_sum(self.pixels.size(), sum) == fingerprint)
    }

    /// Whether a drawing among the frames that differ is gone from its place, as on a sheet from before frames moved:
    /// the place is clear, or another of them shows that drawing.
    pub fn shows_another_layout(&self, differing: &[&Slot], art: &SheetArt) -> bool {
        let shown: FxHashSet<u128> =
            differing.iter().map(|slot| self.pixels.cropped(slot.rect).fingerprint()).collect();
        differing.iter().filter(|slot| slot.frame.is_some_and(|frame| !art.frames[frame].is_placeholder)).any(|slot| {
            let drawing = self.unpainted(slot, art).filter(|drawing| drawing.visible_bounds().is_some());
            let is_clear = self.pixels.cropped(slot.rect).visible_bounds().is_none();
            drawing.is_some_and(|drawing| is_clear || shown.contains(&drawing.fingerprint()))
        })
    }

    /// Changes `drawing` where the slot shows other pixels than the art would give.
    pub fn add_paint(&self, slot: &Slot, art: &SheetArt, drawing: &mut Drawing) -> Result<(), Diagnostic> {
        let frame = drawing.frame;
        let before = &*layer_of(art, frame, self.layer).whole();
        if before.size() != slot.whole.size() {
            let cause = format!("it is {} there, but {} now", slot.whole.size(), before.size());
            return Err(drawing.fault(&cause, "give it its old size again, adopt the paint, and resize it then"));
        }
        let shown_before = self.shown(frame, art, before);
        // Trim cuts off only clear pixels of the art, but it may cut off a part of a normal map.
        let mut painted = if self.layer == 0 { Image::new(before.size()) } else { before.clone() };
        painted.paste(&self.pixels.cropped(slot.rect), slot.whole.x.into(), slot.whole.y.into());
        let as_drawn = painted.recolored(&changes(&painted.colors(), |color| {
            let color = if self.is_premultiplied { color.unpremultiplied() } else { color };
            self.variant.map_or(color, |variant| variant.source_of(frame, &art.frames[frame], color))
        }));
        let shown_after = self.shown(frame, art, &as_drawn);

        for [x, y] in places(before).filter(|&[x, y]| painted.get(x, y) != shown_before.get(x, y)) {
            let at = || {
                let on_image = |at: u32, start: u32, offset: u32| (at + start).saturating_sub(offset);
                let x = on_image(x, slot.rect.x, slot.whole.x);
                let y = on_image(y, slot.rect.y, slot.whole.y);
                format!("({x}, {y}) of {}", words::path(self.path))
            };
            if shown_after.get(x, y) != painted.get(x, y) {
                let cause = format!("no colour of the art becomes {}, as at {}", painted.get(x, y), at());
                let help = match self.variant {
                    Some(_) => "use another colour there, or paint on the sheet that has no team's colours",
                    None => "with `premultiply`, red, green and blue cannot be above alpha: use an opaque colour",
                };
                return Err(drawing.fault(&cause, help));
            }
            if ![before.get(x, y), as_drawn.get(x, y)].contains(&drawing.layers[self.layer].get(x, y)) {
                let cause = format!("it also has other paint at {}", at());
                return Err(drawing.fault(&cause, "restore one of the two images, or give both the same paint"));
            }
            drawing.layers[self.layer].set(x, y, as_drawn.get(x, y));
        }
        Ok(())
    }

    /// What the art would give in a slot. `None` if the frame is gone, or has another size now.
    fn unpainted(&self, slot: &Slot, art: &SheetArt) -> Option<Image> {
        let whole = layer_of(art, slot.frame?, self.layer);
        let piece = whole.cropped(slot.rect.size().at(slot.whole.x, slot.whole.y));
        (whole.size() == slot.whole.size()).then_some(self.shown(slot.frame?, art, &piece))
    }

    /// Some of a frame's pixels, as this image stores them.
    fn shown(&self, frame: FrameId, art: &SheetArt, image: &Image) -> Image {
        let swap = self.variant.map(|variant| variant.changes(frame, &art.frames[frame], &image.colors()));
        let mut shown = image.recolored(&swap.unwrap_or_default());
        for pixel in shown.pixels_mut().iter_mut().filter(|_| self.is_premultiplied) {
            *pixel = pixel.premultiplied();
        }
        shown
    }

    /// Each pixel that a piece covers on the image, with its extruded edge.
    fn extruded(&self, slot: &Slot, piece: &Image) -> impl Iterator<Item = ([u32; 2], Rgba)> {
        let Rect { x: left, y: top, w, h } = slot.rect;
        let reach = |start: u32, length: u32| start.saturating_sub(self.extrude)..start + length + self.extrude;
        let inside = |at: u32, start: u32, length: u32| at.saturating_sub(start).min(length.saturating_sub(1));
        let columns = reach(left, w);
        reach(top, h)
            .flat_map(move |y| columns.clone().map(move |x| ([x, y], piece.get(inside(x, left, w), inside(y, top, h)))))
    }
}
