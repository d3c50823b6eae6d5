//! Krita: a zip with `maindoc.xml`, the tiles of each layer and key, and the merged picture of one frame.

mod tiles;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use rustc_hash::FxHashMap;

use super::milliseconds;
use super::xml::{self, Element};
use super::zip::{Archive, Part};
use crate::codec::layered::blend::{Blend, Overlap};
use crate::codec::layered::modes;
use crate::codec::layered::stack::{Cel, Layer, Patch, Picture, Stack};
use crate::raster::Rgba;
use crate::{limits, words};

struct Reader<'a> {
    /// By their names in the folder `layers`. The name of the folder above that may be in any encoding.
    files: FxHashMap<&'a str, &'a Part>,
    /// The checksum of the image's colour profile.
    profile: Option<u32>,
    /// What keeps any layer from being drawn.
    obstacle: Option<String>,
    /// Until all are read, a cel's frame is its time on Krita's timeline.
    stack: Stack,
    last_key: usize,
    /// What is left for the files that list keys.
    text_bytes: u64,
}

pub fn read(bytes: &[u8]) -> Result<Stack> {
    let archive = Archive::open(bytes)?;
    let document = xml::parse(&archive.text("maindoc.xml")?)?;
    let image = document.child("IMAGE").context("it is damaged: it holds no image")?;
    let canvas = image.size("width", "height")?;
    let mut reader = Reader {
        files: archive.parts.iter().filter_map(|(name, part)| Some((name.rsplit_once("/layers/")?.1, part))).collect(),
        profile: archive.parts.iter().find(|(name, _)| name.ends_with("/annotations/icc")).map(|(_, icc)| icc.checksum),
        obstacle: color_obstacle(image),
        stack: Stack::new(canvas, 1)?,
        last_key: 0,
        text_bytes: limits::TEXT_BYTES / 4,
    };
    ensure!(image.child("layers").is_some(), "it is damaged: it has no layers");
    reader.add_layers(image, None, 1.0)?;
    reader.add_background(image)?;
    let Reader { mut stack, last_key, .. } = reader;
    stack.turn_over();
    if last_key == 0 {
        stack.flattened.extend(archive.parts.get("mergedimage.png").map(|merged| merged.png(canvas)));
        return Ok(stack);
    }

    let setting = |name: &str, key: &str, default: f64| {
        let element = image.child("animation").and_then(|animation| animation.child(name));
        element.map_or(Ok(default), |element| element.number(key, default))
    };
    // Artists leave the range at its default, and export as far as they have drawn.
    let first = setting("range", "from", 0.0)? as u32 as usize;
    let last = last_key.min(setting("range", "to", f64::MAX)? as usize);
    let mut stack = Stack { layers: stack.layers, ..Stack::new(canvas, last.saturating_sub(first) + 1)? };
    stack.metadata.durations = vec![milliseconds(1.0, setting("framerate", "value", 24.0)?); stack.frames];
    for layer in &mut stack.layers {
        for cel in &mut layer.cels {
            cel.frame = cel.frame.saturating_sub(first);
        }
        layer.cels.retain(|cel| cel.frame < stack.frames);
    }
    Ok(stack)
}

impl<'a> Reader<'a> {
    /// `opacity` is that of the groups around them that pass through, which Krita gives to each layer.
    fn add_layers(&mut self, group: &Element, parent: Option<usize>, opacity: f64) -> Result<()> {
        for element in group.inside("layers") {
            let kind = element.text("nodetype");
            if kind == "selectionmask" || kind == "referenceimages" {
                continue;
            }
            let passes_through = kind == "grouplayer" && element.text("passthrough") == "1";
            let opacity = opacity * element.number("opacity", 255.0)? / 255.0;
            let cel = Cel::new(None, if passes_through { 1.0 } else { opacity });
            let mut layer = Layer::new(element.text("name"), parent, element.text("visible") != "0", cel);
            (layer.node.is_group, layer.passes_through) = (kind == "grouplayer", passes_through);
            layer.obstacle = self.obstacle.clone().or_else(|| color_obstacle(element));
            if !layer.node.is_group && kind != "paintlayer" {
                layer.refuse(&format!("is of the kind {}", words::quoted(kind)));
            }
            set_blend(&mut layer, element);
            self.set_mask(&mut layer, element)?;
            let keys = self.keys(&mut layer, element)?;
            if kind == "paintlayer" {
                self.set_pictures(&mut layer, element, keys)?;
            }
            let index = self.stack.push(layer)?;
            if kind == "grouplayer" {
                self.add_layers(element, Some(index), if passes_through { opacity } else { 1.0 })?;
            }
        }
        Ok(())
    }

    /// The image's background colour, as the lowest layer.
    fn add_background(&mut self, image: &Element) -> Result<()> {
        let stored = image.child("ProjectionBackgroundColor").map_or("", |color| color.text("ColorData"));
        let stored = BASE64_STANDARD.decode(stored).unwrap_or_default();
        let color = tiles::color(&stored);
        if color.map_or(stored.iter().any(|&byte| byte != 0), Rgba::is_visible) {
            let decode = move || Ok(Patch::plain(color.unwrap_or_default()));
            let cel = Cel::new(Some(Picture::new(self.stack.canvas.area(), Box::new(decode))), 1.0);
            self.stack.push(Layer { obstacle: self.obstacle.clone(), ..Layer::new("Image color", None, true, cel) })?;
        }
        Ok(())
    }

    /// The keys of a layer's pixels. Those of anything else only make the animation longer.
    fn keys(&mut self, layer: &mut Layer, element: &Element) -> Result<Vec<Element>> {
        let name = element.text("keyframes");
        if name.is_empty() {
            return Ok(Vec::new());
        }
        let text = self.file(name)?.read(self.text_bytes)?;
        self.text_bytes -= text.len() as u64;
        let mut keys = Vec::new();
        for channel in xml::parse(&text)?.children {
            for key in &channel.children {
                self.last_key = self.last_key.max(time(key)?);
            }
            if channel.text("name") == "content" {
                keys = channel.children;
            } else if !channel.children.is_empty() {
                layer.refuse(&format!("has keyframes for {}", words::quoted(channel.text("name"))));
            }
        }
        Ok(keys)
    }

    fn set_pictures(&self, layer: &mut Layer, element: &Element, keys: Vec<Element>) -> Result<()> {
        let name = element.text("filename");
        // Krita converts a layer whose profile is not the image's.
        if let Some(icc) = self.files.get(&*format!("{name}.icc")).filter(|icc| Some(icc.checksum) != self.profile) {
            // A profile has its name near the start, in ASCII or in UTF-16.
            let start = icc.start(icc.length.min(2048))?;
            if !is_srgb(&start.iter().filter(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect::<String>()) {
                layer.refuse("has a colour profile of its own");
            }
        }
        if layer.obstacle.is_some() {
            return Ok(());
        }
        if keys.is_empty() {
            layer.cels[0].picture = Some(self.picture(name, 4, element.place()?)?);
        }
        for key in &keys {
            let offset = key.child("offset").map_or(Ok([0; 2]), Element::place)?;
            let picture = Some(self.picture(key.text("frame"), 4, offset)?);
            layer.cels.push(Cel { frame: time(key)?, picture, ..layer.cels[0].clone() });
        }
        layer.cels.sort_by_key(|cel| cel.frame);
        Ok(())
    }

    fn set_mask(&mut self, layer: &mut Layer, element: &Element) -> Result<()> {
        for mask in element.inside("masks") {
            let kind = mask.text("nodetype");
            if kind == "selectionmask" || mask.text("visible") == "0" {
                continue;
            }
            let name = format!("{}.pixelselection", mask.text("filename"));
            let is_painted = kind == "transparencymask" && self.files.contains_key(&*name);
            if !self.keys(layer, mask)?.is_empty() {
                layer.refuse("has an animated mask");
            } else if is_painted && layer.cels[0].mask.is_none() && !layer.passes_through {
                layer.cels[0].mask = Some(self.picture(&name, 1, mask.place()?)?);
            } else {
                layer.refuse(&format!("has the mask {}", words::quoted(mask.text("name"))));
            }
        }
        Ok(())
    }

    fn picture(&self, name: &str, depth: usize, offset: [i64; 2]) -> Result<Arc<Picture>> {
        let around = self.files.get(&*format!("{name}.defaultpixel")).map(|part| part.read(64)).transpose()?;
        let around = around.and_then(|stored| tiles::color(&stored)).unwrap_or_default();
        Ok(tiles::picture(self.file(name)?, around, depth, offset, self.stack.canvas))
    }

    fn file(&self, name: &str) -> Result<&'a Part> {
        self.files.get(name).copied().with_context(|| format!("it has no {} in it", words::quoted(name)))
    }
}

fn time(key: &Element) -> Result<usize> {
    Ok(key.number("time", 0.0)? as u32 as usize)
}

/// For the image or a layer.
fn color_obstacle(element: &Element) -> Option<String> {
    let (space, profile) = (element.text("colorspacename"), element.text("profile"));
    if !["", "RGBA"].contains(&space) {
        return Some(format!("is in the colour space {}", words::quoted(space)));
    }
    (!profile.is_empty() && !is_srgb(profile)).then(|| format!("has the colour profile {}", words::quoted(profile)))
}

/// Krita also has profiles with sRGB's primaries and another curve: `sRGB-elle-V2-g10.icc`.
fn is_srgb(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.contains("srgb") && !name.contains("linear") && (!name.contains("-elle-") || name.contains("srgbtrc"))
}

fn set_blend(layer: &mut Layer, element: &Element) {
    if !element.text("layerstyle").is_empty() {
        layer.refuse("has a layer style");
    }
    if !layer.passes_through {
        let mode = element.text("compositeop");
        layer.set_blend(blend(mode), mode);
        // Krita rounds each step of these to 8 bits.
        layer.prefers_flattened = !layer.blend.is_normal();
    }
    match element.text("channelflags") {
        flags if !flags.contains('0') => {}
        "1110" if layer.blend.overlap == Overlap::Union && !layer.passes_through => layer.blend.overlap = Overlap::Atop,
        _ => layer.refuse("has a channel that is switched off"),
    }
}

fn blend(name: &str) -> Option<Blend> {
    Some(Blend::channels(match name {
        "" | "normal" => return Some(Blend::default()),
        "erase" => return Some(Blend::default().with(Overlap::Erase)),
        "multiply" => modes::multiply,
        "screen" => modes::screen,
        "overlay" => modes::overlay,
        "darken" => f64::min,
        "lighten" => f64::max,
        "dodge" => modes::dodge,
        "burn" => modes::burn,
        "linear_burn" => modes::linear_burn,
        "hard_light" => modes::hard_light,
        "soft_light" => modes::photoshop_soft_light,
        "soft_light_svg" => modes::soft_light,
        "diff" => modes::difference,
        "exclusion" => modes::exclusion,
        "add" | "linear_dodge" => modes::add,
        "subtract" => modes::subtract,
        "divide" => modes::divide,
        _ => return None,
    }))
}
