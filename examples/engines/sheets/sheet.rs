// Written by bakesheet. Change the art or the spec, not this file.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(dead_code, unused_imports, clippy::all, clippy::pedantic)]

/// The image as drawn, and its width and height.
pub const IMAGE: &str = "sheet.png";
pub const SIZE: [u32; 2] = [64, 24];

pub mod variants {
    pub const RED: &str = "sheet.red.png";
}

pub mod companions {
}

/// `frame as usize` is the index into the layout, and into the tables below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Frame {
    Scout0,
    Scout1,
    Water0,
    Water1,
    HeartEmpty,
    HeartHalf,
    HeartFull,
    Key,
    Wall0,
    Wall1,
    Wall2,
    Wall3,
    Wall4,
    Wall5,
    Wall6,
    Wall7,
    Wall8,
    Wall9,
    Wall10,
    Wall11,
    Wall12,
    Wall13,
    Wall14,
    Wall15,
}

/// Left, top, right and bottom, as `URect::new` takes them.
pub static RECTS: [[u32; 4]; 24] = [
    [0, 0, 8, 8],
    [8, 0, 16, 8],
    [16, 0, 24, 8],
    [24, 0, 32, 8],
    [32, 0, 40, 8],
    [40, 0, 48, 8],
    [48, 0, 56, 8],
    [56, 0, 64, 8],
    [0, 8, 8, 16],
    [8, 8, 16, 16],
    [16, 8, 24, 16],
    [24, 8, 32, 16],
    [32, 8, 40, 16],
    [40, 8, 48, 16],
    [48, 8, 56, 16],
    [56, 8, 64, 16],
    [0, 16, 8, 24],
    [8, 16, 16, 24],
    [16, 16, 24, 24],
    [24, 16, 32, 24],
    [32, 16, 40, 24],
    [40, 16, 48, 24],
    [48, 16, 56, 24],
    [56, 16, 64, 24],
];

/// The pivot, or else the centre. It undoes any trim.
pub static ANCHORS: [[f32; 2]; 24] = [
    [0.0, -0.5],
    [0.0, -0.5],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
    [0.0, 0.0],
];

pub static INFO: [FrameInfo; 24] = [
    FrameInfo { name: "scout_0", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "scout_1", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "water_0", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "water_1", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "heart_empty", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "heart_half", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "heart_full", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "key", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_0", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_1", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_2", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_3", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_4", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_5", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_6", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_7", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_8", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_9", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_10", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_11", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_12", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_13", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_14", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
    FrameInfo { name: "wall_15", size: [8, 8], nine_slice: None, boxes: &[], points: &[], data: None },
];

/// Places are in pixels of the whole frame, from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameInfo {
    pub name: &'static str,
    /// The width and height of the whole frame.
    pub size: [u32; 2],
    /// The left, top, right and bottom borders.
    pub nine_slice: Option<[u32; 4]>,
    /// Each with its x, y, width and height.
    pub boxes: &'static [(&'static str, [i64; 4])],
    pub points: &'static [(&'static str, [i64; 2])],
    /// As JSON.
    pub data: Option<&'static str>,
}

impl Frame {
    pub fn info(self) -> &'static FrameInfo {
        &INFO[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anim {
    pub name: &'static str,
    /// Each step's frame, and its milliseconds.
    pub steps: &'static [(Frame, f32)],
    pub looping: bool,
    /// Each event's step, and its name.
    pub events: &'static [(usize, &'static str)],
    /// As JSON.
    pub data: Option<&'static str>,
}

impl Anim {
    /// What to show `ms` after the start.
    pub fn at(&self, ms: f32) -> Frame {
        let total: f32 = self.steps.iter().map(|step| step.1).sum();
        let mut left = if self.looping { ms % total } else { ms };
        for &(frame, length) in self.steps {
            if left < length {
                return frame;
            }
            left -= length;
        }
        self.steps[self.steps.len() - 1].0
    }
}

pub mod anims {
    use super::{Anim, Frame};
    pub const WALK: Anim = Anim { name: "walk", steps: &[(Frame::Scout0, 166.66667), (Frame::Scout1, 166.66667)], looping: true, events: &[], data: None };
    pub const WATER: Anim = Anim { name: "water", steps: &[(Frame::Water0, 400.0), (Frame::Water1, 200.0)], looping: true, events: &[], data: None };
}

/// Each map's frames: by mask, or else with their keys.
pub mod autotiles {
    use super::Frame;
    pub const WALL: [Frame; 16] = [Frame::Wall0, Frame::Wall1, Frame::Wall2, Frame::Wall3, Frame::Wall4, Frame::Wall5, Frame::Wall6, Frame::Wall7, Frame::Wall8, Frame::Wall9, Frame::Wall10, Frame::Wall11, Frame::Wall12, Frame::Wall13, Frame::Wall14, Frame::Wall15];
}
