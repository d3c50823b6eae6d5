//! Starling XML, which Sparrow, Adobe Animate and many asset packs also use, and TexturePacker's generic XML.

use std::sync::Arc;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::entry::{Entry, FoundFrame};
use super::plain::{self, ANY_PLACE, Keys};
use super::{
    AtlasFormat, Importer, PREMULTIPLIED_KEYS, Rounding, is_true, not_an_atlas, spaced_numbers, upright_from_clockwise,
};
use crate::atlas::Polygon;
use crate::diagnostic::{Code, Diagnostic, SourceText, Span, Stopped, words};
use crate::raster::Size;
use crate::syntax::text::LOST;

const PLACE_KEYS: [&str; 9] = ["x", "y", "width", "height", "rotated", "frameX", "frameY", "frameWidth", "frameHeight"];

pub(super) fn read(source: &Arc<SourceText>, importer: &mut Importer<'_>) -> Result<(), Stopped> {
    let mut reader = Reader::from_str(&source.text);
    let mut page = None;
    let mut depth = 0usize;
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let end = reader.buffer_position() as usize;
        let span = Span::new(source, start..end);
        let (tag, inside) = match importer.report.require(event.map_err(|cause| malformed(&cause, &span)))? {
            Event::Start(tag) if tag.name().into_inner() == "sprite" => {
                let inside = reader.read_to_end(tag.name()).map_err(|cause| malformed(&cause, &span));
                let inside = importer.report.require(inside)?;
                (tag, source.text.get(inside.start as usize..inside.end as usize).unwrap_or_default())
            }
            Event::Start(tag) => {
                depth += 1;
                (tag, "")
            }
            Event::Empty(tag) => (tag, ""),
            Event::End(_) => {
                depth = depth.saturating_sub(1);
                continue;
            }
            Event::Eof if page.is_none() => return Err(importer.report.stop(not_an_atlas(&source.path))),
            Event::Eof if depth > 0 => return Err(importer.report.stop(malformed(&"it ends too early", &span))),
            Event::Eof => return Ok(()),
            Event::Text(_) | Event::CData(_) if !source.text[start..end].trim().is_empty() => {
                importer.imported.plain.file.insert("text".to_owned(), source.text[start..end].trim().into());
                continue;
            }
            _ => continue,
        };
        let element = Element { tag, span };
        match (element.tag.name().into_inner(), page) {
            ("TextureAtlas", _) => {
                let image = importer.report.require(element.get("imagePath"))?;
                let mut is_premultiplied = false;
                for key in PREMULTIPLIED_KEYS {
                    is_premultiplied |= importer.report.require(element.flag(key))?;
                }
                page = Some(importer.add_page(&source.path, image.as_deref(), None, is_premultiplied));
                let mut keys = element.plain();
                for (_, side) in keys.iter_mut().filter(|(key, _)| *key == "width" || *key == "height") {
                    *side = ANY_PLACE;
                }
                importer.imported.plain.pages.push(keys);
            }
            ("SubTexture", Some(page)) => {
                importer.imported.format = AtlasFormat::Starling;
                let mut keys = element.plain();
                keys.retain(|key, _| key != "name" && !PLACE_KEYS.contains(&key.as_str()));
                let name = element.get("name").ok().flatten().unwrap_or_default();
                importer.imported.plain.frames.push((name, keys));
                importer.add_frame(page, element.frame())?;
            }
            ("sprite", Some(page)) => {
                importer.imported.format = AtlasFormat::GenericXml;
                importer.add_frame(page, element.generic_frame(inside))?;
            }
            (other, _) => drop(importer.imported.plain.file.insert(format!("<{other}>"), element.plain().into())),
        }
    }
}

pub(super) fn malformed(cause: &dyn std::fmt::Display, span: &Span) -> Diagnostic {
    Diagnostic::error(Code::Syntax, format!("this is not valid XML: {}", words::printable(&cause.to_string())))
        .at(span)
        .with_help("export it again, or restore it from git")
}

struct Element<'a> {
    tag: BytesStart<'a>,
    span: Span,
}

impl Element<'_> {
    fn get(&self, key: &str) -> Result<Option<String>, Diagnostic> {
        let found = self.tag.try_get_attribute(key).map_err(|cause| malformed(&cause, &self.span))?;
        let value = found.map(|found| found.normalized_value(XmlVersion::Implicit1_0).map(String::from));
        value.transpose().map_err(|cause| malformed(&cause, &self.span))
    }

    /// Its attributes. One that is not valid is kept as the error's text.
    fn plain(&self) -> Keys {
        let mut keys = Keys::new();
        for attribute in self.tag.attributes() {
            let read = attribute.map_err(quick_xml::Error::from).and_then(|attribute| {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
                Ok((attribute.key.into_inner().to_owned(), plain::from_text(&value)))
            });
            let (key, value) = read.unwrap_or_else(|cause| (cause.to_string(), serde_json::Value::Null));
            keys.insert(key, value);
        }
        keys
    }

    fn lacks(&self, key: &str) -> Diagnostic {
        Diagnostic::error(Code::MissingKey, format!("`{key}` is missing here")).at(&self.span)
    }

    fn flag(&self, key: &str) -> Result<bool, Diagnostic> {
        Ok(self.get(key)?.is_some_and(|text| is_true(&text)))
    }

    /// An empty attribute counts as a missing one.
    fn pixels<T: TryFrom<i32>>(&self, key: &str, rounding: &mut Rounding) -> Result<Option<T>, Diagnostic> {
        let Some(text) = self.get(key)?.filter(|text| !text.is_empty()) else { return Ok(None) };
        rounding.parse(&text).map(Some).ok_or_else(|| {
            let message = format!("`{key}` must be a number of pixels within an image, not {}", words::quoted(&text));
            Diagnostic::error(Code::InvalidValue, message).at(&self.span)
        })
    }

    fn fraction(&self, key: &str) -> Result<Option<f64>, Diagnostic> {
        Ok(self.get(key)?.and_then(|text| text.trim().parse().ok()).filter(|number: &f64| number.is_finite()))
    }

    /// `inside` is the text between its tags.
    fn generic_frame(&self, inside: &str) -> Result<FoundFrame, Diagnostic> {
        let name = self.get("n")?.ok_or_else(|| self.lacks("n"))?;
        let rounding = &mut Rounding::default();
        let mut number = |key: &str| self.pixels(key, rounding)?.ok_or_else(|| self.lacks(key));
        // As in Starling, these are the sides as they lie on the page.
        let stored = Size::new(number("w")?, number("h")?).at(number("x")?, number("y")?);
        let to_upright = upright_from_clockwise(self.get("r")?.is_some_and(|text| text == "y" || is_true(&text)));
        let (mut entry, mut frame) = Entry::whole(&name, &self.span, stored, to_upright);
        if let (Some(w), Some(h)) = (self.pixels("oW", rounding)?, self.pixels("oH", rounding)?) {
            entry.size = Size::new(w, h);
            entry.offset = [self.pixels("oX", rounding)?.unwrap_or(0), self.pixels("oY", rounding)?.unwrap_or(0)];
        }
        frame.geometry.pivot = self.fraction("pX")?.zip(self.fraction("pY")?).map(Into::into);
        let numbers = |tag: &str| spaced_numbers(inside.split_once(tag)?.1.split('<').next()?);
        let outline = numbers("<verticesUV>").zip(numbers("<triangles>"));
        frame.polygon = outline.and_then(|(corners, triangles)| Polygon::new(&corners, &triangles)).map(Box::new);
        Ok((Entry { is_rounded: rounding.was_needed, ..entry }, frame))
    }

    fn frame(&self) -> Result<FoundFrame, Diagnostic> {
        let name = self.get("name")?.ok_or_else(|| self.lacks("name"))?;
        let rounding = &mut Rounding::default();
        let mut side = |key: &str| self.pixels(key, rounding)?.ok_or_else(|| self.lacks(key));
        // Unlike in JSON, these are the sides as they lie on the page.
        let sides = Size::new(side("width")?, side("height")?);
        let mut or_zero = |key: &str| self.pixels::<u32>(key, rounding).map(Option::unwrap_or_default);
        let stored = sides.at(or_zero("x")?, or_zero("y")?);
        let whole = Size::new(or_zero("frameWidth")?, or_zero("frameHeight")?);
        let (mut entry, mut frame) =
            Entry::whole(&name, &self.span, stored, upright_from_clockwise(self.flag("rotated")?));
        // The whole frame's corner is given from that of the stored part, so it is usually negative.
        let corner: [i32; 2] =
            [self.pixels("frameX", rounding)?.unwrap_or(0), self.pixels("frameY", rounding)?.unwrap_or(0)];
        if whole.area() > 0 {
            entry.offset = corner.map(|axis| -axis);
            entry.size = whole;
        }
        // HaxeFlixel mirrors the whole frame, after it has turned the stored part upright.
        let room = [(entry.size.w, frame.stored_size().w), (entry.size.h, frame.stored_size().h)];
        for (axis, key) in ["flipX", "flipY"].into_iter().enumerate() {
            if self.flag(key)? {
                let (whole, stored) = room[axis];
                entry.offset[axis] = whole.cast_signed() - stored.cast_signed() - entry.offset[axis];
                frame.orientation.flip[(axis + usize::from(frame.orientation.quarter_turns)) % 2] = true;
            }
        }
        let pivot = [self.fraction("pivotX")?, self.fraction("pivotY")?];
        if pivot != [None, None] {
            frame.geometry.pivot = entry.pivot_at(pivot.map(Option::unwrap_or_default));
        }
        Ok((Entry { is_rounded: rounding.was_needed, ..entry }, frame))
    }
}

/// The first bytes that could not be decoded, apart from those in comments.
pub(super) fn loss_outside_comments(text: &str) -> Option<usize> {
    let mut reader = Reader::from_str(text);
    loop {
        let start = reader.buffer_position() as usize;
        let end = match reader.read_event() {
            Ok(Event::Comment(_)) => continue,
            Ok(Event::Eof) | Err(_) => text.len(),
            Ok(_) => reader.buffer_position() as usize,
        };
        let loss = text.get(start..end)?.find(LOST);
        if loss.is_some() || end == text.len() {
            return Some(start + loss?);
        }
    }
}
