//! What is known of places in a frame. It moves with the pixels, through every effect and copy.

mod borders;
mod by_name;
pub mod guides;
mod patches;

pub use borders::Borders;
pub use by_name::ByName;
pub use patches::Patch;

use serde_json::Value;

use crate::raster::{Orientation, Size};

/// All of it refers to the whole frame, before any `trim`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameGeometry {
    /// As shares of the width and the height.
    pub pivot: Option<[f64; 2]>,
    /// The borders that keep their size when the frame is stretched.
    pub nine_slice: Option<Borders>,
    /// The borders around what a nine-slice holds, such as a button's text.
    pub content: Option<Borders>,
    /// By name: `[x, y, w, h]` in pixels. A box may lie outside the frame.
    pub boxes: ByName<[i64; 4]>,
    /// By name: the `[x, y]` of a pixel.
    pub points: ByName<[i64; 2]>,
    /// Whatever the game wants to know of the frame.
    pub data: Option<Box<Value>>,
}

impl FrameGeometry {
    /// After a frame of this `size` is flipped or turned.
    pub fn oriented(self, orientation: Orientation, size: Size) -> Self {
        let pivot = self.pivot.map(|pivot| orientation.point(pivot));
        let moved = self.with_boxes(|area| oriented_box(area, orientation, size));
        Self { pivot, ..moved.with_borders(|borders| borders.oriented(orientation)) }
    }

    /// After art of the size `art` is put on a `canvas`, with its top left pixel at `corner`.
    pub fn placed(self, art: Size, corner: [i64; 2], canvas: Size) -> Self {
        let share = |share: f64, art: u32, corner: i64, canvas: u32| {
            (corner as f64 + share * f64::from(art)) / f64::from(canvas)
        };
        let pivot = |[x, y]: [f64; 2]| [share(x, art.w, corner[0], canvas.w), share(y, art.h, corner[1], canvas.h)];
        let moved = self.with_boxes(|[x, y, w, h]| [corner[0] + x, corner[1] + y, w, h]);
        Self { pivot: moved.pivot.map(pivot), ..moved.with_borders(|borders| borders.placed(art, corner, canvas)) }
    }

    /// After each pixel becomes a block of `factor` by `factor`.
    pub fn scaled(self, factor: u32) -> Self {
        self.with_boxes(|area| area.map(|part| part * i64::from(factor))).with_borders(|borders| borders.scaled(factor))
    }

    /// Takes from `other` each part that this one lacks.
    pub fn or(mut self, other: Self) -> Self {
        self.boxes.add_missing(other.boxes);
        self.points.add_missing(other.points);
        Self {
            pivot: self.pivot.or(other.pivot),
            nine_slice: self.nine_slice.or(other.nine_slice),
            content: self.content.or(other.content),
            data: data_over(self.data.map(|own| *own), other.data.map(|inherited| *inherited)).map(Box::new),
            ..self
        }
    }

    /// A point moves as the box of its one pixel does.
    fn with_boxes(mut self, change: impl Fn([i64; 4]) -> [i64; 4]) -> Self {
        // A far box could otherwise grow without end, in a chain of copies that each crop and scale.
        let change = |area| change(area).map(|part| part.clamp(i32::MIN.into(), i32::MAX.into()));
        for area in self.boxes.values_mut() {
            *area = change(*area);
        }
        for [x, y] in self.points.values_mut() {
            [*x, *y, _, _] = change([*x, *y, 1, 1]);
        }
        self
    }

    fn with_borders(self, change: impl Fn(Borders) -> Borders) -> Self {
        Self { nine_slice: self.nine_slice.map(&change), content: self.content.map(&change), ..self }
    }
}

/// A frame's `own` data takes the place of what it `inherited`. If both are objects, it does so key by key.
pub fn data_over(own: Option<Value>, inherited: Option<Value>) -> Option<Value> {
    match (own, inherited) {
        (Some(Value::Object(own)), Some(Value::Object(mut all))) => {
            all.extend(own);
            Some(Value::Object(all))
        }
        (own, inherited) => own.or(inherited),
    }
}

fn oriented_box([mut x, mut y, mut w, mut h]: [i64; 4], orientation: Orientation, frame: Size) -> [i64; 4] {
    let (mut frame_w, mut frame_h) = (i64::from(frame.w), i64::from(frame.h));
    if orientation.flip[0] {
        x = frame_w - x - w;
    }
    if orientation.flip[1] {
        y = frame_h - y - h;
    }
    for _ in 0..orientation.quarter_turns {
        (x, y, w, h) = (frame_h - y - h, x, h, w);
        (frame_w, frame_h) = (frame_h, frame_w);
    }
    [x, y, w, h]
}
