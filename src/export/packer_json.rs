//! The JSON that TexturePacker made common, which five exports build on.

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;

use super::keys::{Changed, ChosenKeys};
use super::nine_slice::NineSlice;
use super::{ExportContext, SheetFrame};
use crate::diagnostic::{Diagnostic, words};
use crate::frames::{Anim, Event};
use crate::geometry::ByName;
use crate::import::plain::Keys;
use crate::raster::{Rect, Size};
use crate::syntax::json_lines::{PrewrittenJson, Spacing};
use crate::syntax::name;

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PackerFrame<'a> {
    /// It comes first, because Babylon.js takes the first member for the name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filename: Option<&'a str>,
    pub frame: Rect,
    pub rotated: bool,
    pub trimmed: bool,
    pub sprite_source_size: Rect,
    pub source_size: Size,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration: Option<f64>,
    /// PixiJS's word for the pivot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Point<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pivot: Option<Point<f64>>,
    /// A nine-slice, for PixiJS.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub borders: Option<Sides>,
    /// The middle part of a nine-slice, for Phaser.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale9_borders: Option<Rect>,
    /// These three are as in the atlas. Loaders keep them for the game, though they do not know them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boxes: Option<&'a ByName<[i64; 4]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<&'a ByName<[i64; 2]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<&'a Value>,
}

impl<'a> PackerFrame<'a> {
    pub fn with_boxes_points_and_data(self, frame: SheetFrame<'a>) -> Self {
        let geometry = &frame.place.geometry;
        Self {
            boxes: Some(&geometry.boxes).filter(|boxes| !boxes.is_empty()),
            points: Some(&geometry.points).filter(|points| !points.is_empty()),
            data: geometry.data.as_deref(),
            ..self
        }
    }
}

/// An animation's events and data, as in the atlas. They need a table of their own, since one frame may play twice.
#[derive(Serialize)]
pub(super) struct EventsAndData<'a> {
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    events: &'a [Event],
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<&'a Value>,
}

impl<'a> EventsAndData<'a> {
    /// `None` if the animation has neither.
    pub fn of(Anim { events, data, .. }: &'a Anim) -> Option<Self> {
        (!events.is_empty() || data.is_some()).then_some(Self { events, data: data.as_ref() })
    }
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Sides {
    left: u32,
    top: u32,
    right: u32,
    bottom: u32,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Point<T> {
    pub x: T,
    pub y: T,
}

/// A page's file in TexturePacker's generic form. Aseprite's has more in its `meta`.
#[derive(Serialize)]
pub(super) struct PageDocument<'a, M> {
    /// From [`write_frames`].
    frames: &'a PrewrittenJson,
    meta: Changed<'a, M>,
    #[serde(flatten)]
    more: Changed<'a, Keys>,
}

impl<'a, M> PageDocument<'a, M> {
    pub fn new(frames: &'a PrewrittenJson, meta: Changed<'a, M>, keys: &'a ChosenKeys) -> Self {
        Self { frames, meta, more: Changed(Keys::new(), keys.of_file()) }
    }
}

/// One page's image, in one variant.
#[derive(Serialize)]
pub(super) struct PackerImage<'a> {
    image: &'a str,
    format: &'a str,
    size: Size,
    scale: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    premultiplied: Option<bool>,
}

impl<'a> PackerImage<'a> {
    pub fn new(cx: &ExportContext<'a>, page: usize, variant: Option<&str>) -> Self {
        Self {
            image: cx.image(page, variant),
            format: "RGBA8888",
            size: cx.sheet.atlas.pages[page].size,
            scale: "1",
            premultiplied: cx.is_premultiplied().then_some(true),
        }
    }
}

/// A frame under one name. A format may need several names for a frame.
pub(super) struct NamedFrame<'a> {
    pub name: Cow<'a, str>,
    pub frame: SheetFrame<'a>,
    /// In milliseconds.
    pub duration: Option<f64>,
}

impl NamedFrame<'_> {
    /// As a member of a `frames` object, with no name and no pivot.
    pub fn as_member(&self) -> PackerFrame<'static> {
        let place = self.frame.place;
        let whole = self.frame.place.whole();
        PackerFrame {
            frame: place.rect,
            trimmed: place.trim.is_some(),
            sprite_source_size: place.rect.size().at(whole.x, whole.y),
            source_size: whole.size(),
            duration: self.duration,
            ..PackerFrame::default()
        }
    }

    /// As an item of a `frames` list.
    pub fn as_item(&self) -> PackerFrame<'_> {
        PackerFrame { filename: Some(&self.name), pivot: self.pivot(), ..self.as_member() }
    }

    pub fn pivot(&self) -> Option<Point<f64>> {
        self.frame.place.geometry.pivot.map(|[x, y]| Point { x, y })
    }

    pub fn borders(&self) -> Option<Sides> {
        let [left, top, right, bottom] = NineSlice::of(self.frame)?.borders;
        Some(Sides { left, top, right, bottom })
    }

    pub fn centre(&self) -> Option<Rect> {
        NineSlice::of(self.frame).map(NineSlice::centre)
    }
}

/// The value of a top-level `frames`: a list, or else an object in which each frame's `filename` is its key.
pub(super) fn write_frames(
    frames: Vec<Changed<'_, PackerFrame<'_>>>,
    is_array: bool,
    spacing: fn(&[&str]) -> Spacing,
) -> PrewrittenJson {
    if is_array {
        return PrewrittenJson::at(&["frames"], &frames, spacing);
    }
    let members: IndexMap<_, _> =
        frames.into_iter().map(|mut frame| (frame.0.filename.take().unwrap_or_default(), frame)).collect();
    PrewrittenJson::at(&["frames"], &members, spacing)
}

/// Each page's frames, in the atlas's order.
pub(super) fn frames_by_page<'a>(cx: &ExportContext<'a>) -> Vec<Vec<NamedFrame<'a>>> {
    let mut pages: Vec<Vec<_>> = cx.sheet.atlas.pages.iter().map(|_| Vec::new()).collect();
    for frame in cx.sheet.frames() {
        pages[frame.place.page].push(NamedFrame { name: frame.name.into(), frame, duration: None });
    }
    pages
}

/// Each page's animations, for an engine that cannot play one across pages.
pub(super) fn anims_by_page<'a>(cx: &ExportContext<'a>) -> Result<Vec<Vec<&'a Anim>>, Diagnostic> {
    let mut pages = vec![Vec::new(); cx.sheet.atlas.pages.len()];
    for anim in cx.sheet.anims() {
        let steps = cx.sheet.steps(anim);
        let page = steps[0].place.page;
        if let Some(odd) = steps.iter().find(|step| step.place.page != page) {
            let cause = format!("cannot play {}, whose frames are on several pages", words::quoted(&anim.name));
            return Err(cx.refuse(&cause, "raise `max_size`, or run `bakesheet pack --compact`").for_frame(odd.name));
        }
        pages[page].push(anim);
    }
    Ok(pages)
}

pub(super) fn refuse_reserved_frames(cx: &ExportContext<'_>, reserved: &[&str]) -> Result<(), Diagnostic> {
    let Some(name) = reserved.iter().find(|&&name| cx.sheet.atlas.frames.contains_key(name)) else { return Ok(()) };
    let cause = format!("cannot hold a frame called {}, a name that its loader reserves", words::quoted(name));
    Err(cx.refuse(&cause, "rename the frame").for_frame(name))
}

/// Makes further names for frames, as `frame@note`. If that is taken, in upper or lower case, it gets more `@`.
pub(super) struct FrameAliases {
    taken: FxHashSet<String>,
}

impl FrameAliases {
    pub fn new(cx: &ExportContext<'_>) -> Self {
        Self {
            taken: cx
                .sheet
                .frames()
                .map(|frame| frame.name)
                .filter(|name| name.contains('@'))
                .map(name::folded)
                .collect(),
        }
    }

    pub fn make<'a>(&mut self, frame: SheetFrame<'a>, note: &str, duration: Option<f64>) -> NamedFrame<'a> {
        let mut alias = format!("{}@{note}", frame.name);
        while !self.taken.insert(name::folded(&alias)) {
            alias.insert(frame.name.len(), '@');
        }
        NamedFrame { name: alias.into(), frame, duration }
    }
}

/// The number that JavaScript takes a key for, if it does.
pub(super) fn as_index(name: &str) -> Option<usize> {
    name.parse::<u32>().ok().filter(|&index| index < u32::MAX && index.to_string() == name).map(|index| index as usize)
}

/// JavaScript lists an object's numeric keys first, rising. In that order, all readers agree on positions.
pub(super) fn sort_like_javascript(frames: &mut [NamedFrame<'_>]) {
    frames.sort_by_cached_key(|frame| as_index(&frame.name).unwrap_or(usize::MAX));
}
