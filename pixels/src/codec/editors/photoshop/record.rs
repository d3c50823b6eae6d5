//! The record of one layer, with its blocks of further settings.

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::descriptor;
use super::planes::{File, MASK, Plane};
use crate::codec::cursor::Cursor;
use crate::codec::layered::blend::{Blend, Mix};
use crate::codec::layered::modes;
use crate::codec::layered::stack::{Cel, Layer};
use crate::raster::Size;

const HIDDEN: u8 = 2;
/// Both bits are set if the layer is drawn from something other than its pixels.
const NOT_FROM_PIXELS: u8 = 8 | 16;

const MASK_IS_OFF: u8 = 2;
/// It is inverted, is made from a path, or has a density or a feather.
const MASK_IS_SPECIAL: u8 = 4 | 8 | 16;
const PATH_IS_OFF: u8 = 4;

const ADJUSTMENTS: &str = "brit levl curv expA vibA hue  hue2 blnc blwh phfl mixr clrL nvrt post thrs grdm selc";
/// Layers that Photoshop draws from other data, and whose pixels it saves too.
const FILLS: &str = "SoCo GdFl PtFl vscg";
const TEXTS: &str = "TySh tySh";
const SMART_OBJECTS: &str = "SoLd SoLE PlLd plLd";

pub struct Record<'a> {
    corner: [i64; 2],
    size: Size,
    /// Each channel, with the length of its data.
    pub channels: Vec<(i16, u32)>,
    mode: [u8; 4],
    opacity: u8,
    is_clipped: bool,
    flags: u8,
    mask: Cursor<'a>,
    blend_ranges: &'a [u8],
    name: &'a [u8],
    blocks: Blocks<'a>,
}

/// Each with its key.
pub struct Blocks<'a>(Vec<(&'a [u8], Cursor<'a>)>);

impl<'a> Blocks<'a> {
    pub fn read(mut rest: Cursor<'a>) -> Result<Self> {
        let mut blocks = Vec::new();
        // Writers differ on how they pad a block.
        while let Some(padding) = rest.rest.iter().position(|&byte| byte != 0) {
            rest.take(padding)?;
            ensure!(
                matches!(rest.take(4)?, b"8BIM" | b"8B64"),
                "it is damaged: a block does not start where it should"
            );
            blocks.push((rest.take(4)?, rest.be_part()?));
        }
        Ok(Self(blocks))
    }

    /// The first that has one of these keys, with a space between each two.
    pub fn get(&self, keys: &str) -> Option<Cursor<'a>> {
        let is_wanted = |key: &[u8]| keys.as_bytes().chunks(5).any(|wanted| wanted.starts_with(key));
        self.0.iter().find(|(key, _)| is_wanted(key)).map(|&(_, block)| block)
    }

    /// The first byte of a block.
    fn setting(&self, key: &str) -> Option<u8> {
        self.get(key)?.u8().ok()
    }
}

impl<'a> Record<'a> {
    pub fn read(fields: &mut Cursor<'a>) -> Result<Self> {
        let (corner, size) = rectangle(fields)?;
        let mut channels = Vec::new();
        for _ in 0..fields.be_u16()? {
            channels.push((fields.be_u16()? as i16, fields.be_u32()?));
        }
        ensure!(fields.take(4)? == b"8BIM", "it is damaged: a layer does not start where it should");
        let (mode, [opacity, clipping, flags, _]) = (fields.array()?, fields.array()?);
        let mut extra = fields.be_part()?;
        let (mask, blend_ranges) = (extra.be_part()?, extra.be_part()?.rest);
        let length = extra.u8()?;
        let name = extra.take(length.into())?;
        extra.take((3 - usize::from(length) % 4).min(extra.rest.len()))?;
        let blocks = Blocks::read(extra)?;
        Ok(Self {
            corner,
            size,
            channels,
            mode,
            opacity,
            is_clipped: clipping != 0,
            flags,
            mask,
            blend_ranges,
            name,
            blocks,
        })
    }

    /// 3 for the mark under a group's layers, and 1 or 2 for the group itself, which lies above them.
    pub fn section(&self) -> u32 {
        self.blocks.get("lsct lsdk").and_then(|mut block| block.be_u32().ok()).unwrap_or(0)
    }

    /// Whether layers that are clipped to it are blended with it as one picture.
    pub fn is_plain_base(&self) -> bool {
        self.blocks.setting("clbl") != Some(0) && self.blocks.setting("iOpa").is_none_or(|fill| fill == 255)
    }

    /// What it is like in the frames of an animation.
    pub fn states(&self) -> Result<Value> {
        let Some(mut list) = self.blocks.get("shmd") else { return Ok(Value::Null) };
        for _ in 0..list.be_u32()? {
            let (head, item) = (list.take(12)?, list.be_part()?);
            if &head[4..8] == b"mlst" {
                return descriptor::read(item);
            }
        }
        Ok(Value::Null)
    }

    pub fn layer(&self, file: &Arc<File>, planes: &[Plane]) -> Result<Layer> {
        let name = match self.blocks.get("luni") {
            Some(mut block) => descriptor::text(&mut block)?,
            None => String::from_utf8_lossy(self.name).into_owned(),
        };
        let is_group = matches!(self.section(), 1 | 2);
        let fill = self.blocks.setting("iOpa").unwrap_or(255);
        let picture = if is_group { None } else { file.picture(planes, self.size, self.corner) };
        let cel = Cel::new(picture, f64::from(self.opacity) * f64::from(fill) / (255.0 * 255.0));
        let mut layer = Layer::new(&name, None, self.flags & HIDDEN == 0, cel);
        (layer.node.is_group, layer.is_clipped) = (is_group, self.is_clipped);

        let of_section = self.blocks.get("lsct lsdk").and_then(|block| block.rest.get(8..12)).filter(|_| is_group);
        let mode = String::from_utf8_lossy(of_section.unwrap_or(&self.mode));
        layer.passes_through = is_group && mode == "pass";
        layer.set_blend(blend(&mode), mode.trim_end());
        // In these modes, the fill changes the colour and not the alpha.
        if fill < 255 && ["idiv", "lbrn", "div ", "lddg", "diff"].contains(&&*mode) {
            layer.refuse("has a fill opacity in a blend mode that treats it specially");
        }
        // A setting of the program may blend the soft edges of text with another gamma.
        layer.prefers_flattened = !layer.blend.is_normal() || self.blocks.get(TEXTS).is_some();
        if let Some(obstacle) = self.obstacle(is_group) {
            layer.refuse(obstacle);
        }
        if let Some((_, place)) = planes.iter().find(|(id, _)| *id == MASK).filter(|_| !self.mask.rest.is_empty()) {
            let mut fields = self.mask;
            let ((corner, size), [around, flags]) = (rectangle(&mut fields)?, fields.array()?);
            if flags & MASK_IS_SPECIAL != 0 && flags & MASK_IS_OFF == 0 || planes.iter().any(|(id, _)| *id < MASK) {
                layer.refuse("has a mask with a path, a density or a feather");
            } else if flags & MASK_IS_OFF == 0 && (size.area() > 0 || around < 255) {
                layer.cels[0].mask = Some(file.mask(place.clone(), size, corner, around));
            }
        }
        Ok(layer)
    }

    fn obstacle(&self, is_group: bool) -> Option<&'static str> {
        let has = |keys: &str| self.blocks.get(keys).is_some();
        let has_path = self
            .blocks
            .get("vmsk vsms")
            .is_some_and(|path| path.rest.get(7).is_none_or(|flags| flags & PATH_IS_OFF == 0));
        let is_saved_too = has(TEXTS) || has(SMART_OBJECTS) || has(FILLS) && self.size.area() > 0;
        Some(if self.has_effect() {
            "has a layer effect"
        } else if has(ADJUSTMENTS) {
            "is an adjustment layer"
        } else if has("artb artd abdd") {
            "is an artboard"
        } else if !is_group && !is_saved_too && (has(FILLS) || self.flags & NOT_FROM_PIXELS == NOT_FROM_PIXELS) {
            "is saved without its pixels"
        } else if has_path && !has(FILLS) {
            "has a vector mask"
        } else if self.blend_ranges.chunks(4).any(|range| range != [0, 0, 255, 255])
            || self.blocks.setting("knko").is_some_and(|knockout| knockout != 0)
            || self.blocks.get("brst").is_some_and(|channels| !channels.rest.is_empty())
        {
            "has advanced blending options"
        } else {
            return None;
        })
    }

    /// Whether it has one that is switched on, or one that cannot be read.
    fn has_effect(&self) -> bool {
        let Some(mut block) = self.blocks.get("lmfx").or(self.blocks.get("lfx2 lfxs")) else {
            return self.blocks.get("lrFX").is_some();
        };
        let Ok(Value::Object(effects)) = block.take(4).and_then(|_| descriptor::read(block)) else { return true };
        let is_on = |effect: &Value| effect.is_object() && effect["enab"] != false;
        let any_is_on = |value: &Value| value.as_array().map_or(is_on(value), |list| list.iter().any(is_on));
        effects.get("masterFXSwitch") != Some(&Value::Bool(false)) && effects.values().any(any_is_on)
    }
}

fn rectangle(fields: &mut Cursor<'_>) -> Result<([i64; 2], Size)> {
    let [top, left, bottom, right] =
        [fields.be_i32()?, fields.be_i32()?, fields.be_i32()?, fields.be_i32()?].map(i64::from);
    Ok(([left, top], Size::new((right - left).max(0) as u32, (bottom - top).max(0) as u32)))
}

fn blend(key: &str) -> Option<Blend> {
    Some(match key {
        "norm" | "pass" => Blend::default(),
        "dark" => Blend::channels(f64::min),
        "mul " => Blend::channels(modes::multiply),
        "idiv" => Blend::channels(modes::burn),
        "lbrn" => Blend::channels(modes::linear_burn),
        "lite" => Blend::channels(f64::max),
        "scrn" => Blend::channels(modes::screen),
        "div " => Blend::channels(modes::dodge),
        "lddg" => Blend::channels(modes::add),
        "over" => Blend::channels(modes::overlay),
        "hLit" => Blend::channels(modes::hard_light),
        "diff" => Blend::channels(modes::difference),
        "smud" => Blend::channels(modes::exclusion),
        "fsub" => Blend::channels(modes::subtract),
        "fdiv" => Blend::channels(modes::divide),
        "hue " => Blend::of(Mix::Colors(modes::hue)),
        "sat " => Blend::of(Mix::Colors(modes::saturation)),
        "colr" => Blend::of(Mix::Colors(modes::color)),
        "lum " => Blend::of(Mix::Colors(modes::luminosity)),
        _ => return None,
    })
}
