//! OpenRaster, as its baseline specification has it: a zip with `stack.xml`, and a PNG for each layer.

use anyhow::{Context, Result};

use super::xml::{self, Element};
use super::zip::Archive;
use crate::codec::layered::blend::{Blend, Mix, Overlap};
use crate::codec::layered::modes;
use crate::codec::layered::stack::{Cel, Layer, Stack};
use crate::words;

pub fn read(bytes: &[u8]) -> Result<Stack> {
    let archive = Archive::open(bytes)?;
    let image = xml::parse(&archive.text("stack.xml")?)?;
    let mut stack = Stack::new(image.size("w", "h")?, 1)?;
    let root = image.child("stack").context("it is damaged: it has no stack of layers")?;
    add_layers(root, None, &archive, &mut stack)?;
    stack.turn_over();
    stack.flattened.extend(archive.parts.get("mergedimage.png").map(|merged| merged.png(stack.canvas)));
    Ok(stack)
}

fn add_layers(group: &Element, parent: Option<usize>, archive: &Archive, stack: &mut Stack) -> Result<()> {
    for element in &group.children {
        let cel = Cel::new(None, element.number("opacity", 1.0)?);
        let mut layer = Layer::new(element.text("name"), parent, element.text("visibility") != "hidden", cel);
        let mode = element.text("composite-op");
        layer.set_blend(blend(mode), mode);
        match element.name.as_str() {
            "stack" => {
                layer.node.is_group = true;
                let is_plain = layer.blend.is_normal() && layer.cels[0].opacity == 1.0;
                layer.passes_through = is_plain && element.text("isolation") == "auto";
            }
            "layer" => match archive.part(element.text("src")).and_then(|png| Ok(png.png(png.png_size()?))) {
                Ok(picture) => (layer.cels[0].picture, layer.cels[0].offset) = (Some(picture), element.place()?),
                Err(_) => layer.refuse("has a picture that is missing, or is no PNG"),
            },
            other => layer.refuse(&format!("is of the kind {}", words::quoted(other))),
        }
        // Krita's name for inherited alpha.
        if element.text("alpha-preserve") == "true" && layer.blend.overlap == Overlap::Union {
            (layer.blend.overlap, layer.passes_through) = (Overlap::Atop, false);
        }
        let index = stack.push(layer)?;
        if element.name == "stack" {
            add_layers(element, Some(index), archive, stack)?;
        }
    }
    Ok(())
}

fn blend(name: &str) -> Option<Blend> {
    Some(match name {
        "" | "svg:src-over" => Blend::default(),
        "svg:src-atop" => Blend::default().with(Overlap::Atop),
        "svg:dst-out" => Blend::default().with(Overlap::Erase),
        "svg:multiply" => Blend::channels(modes::multiply),
        "svg:screen" => Blend::channels(modes::screen),
        "svg:overlay" => Blend::channels(modes::overlay),
        "svg:darken" => Blend::channels(f64::min),
        "svg:lighten" => Blend::channels(f64::max),
        "svg:color-dodge" => Blend::channels(modes::dodge),
        "svg:color-burn" => Blend::channels(modes::burn),
        "svg:hard-light" => Blend::channels(modes::hard_light),
        "svg:soft-light" => Blend::channels(modes::soft_light),
        "svg:difference" => Blend::channels(modes::difference),
        "svg:hue" => Blend::of(Mix::Colors(modes::hue)),
        "svg:saturation" => Blend::of(Mix::Colors(modes::saturation)),
        "svg:color" => Blend::of(Mix::Colors(modes::color)),
        "svg:luminosity" => Blend::of(Mix::Colors(modes::luminosity)),
        _ => return None,
    })
}
