//! Starling XML, which Sparrow, Adobe Animate and many asset packs also use, and TexturePacker's generic XML.

use std::sync::Arc;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{
    AtlasFormat, ImportedFrame, Importer, PREMULTIPLIED_KEYS, Rounding, is_true, not_an_atlas, upright_from_clockwise,
};
use crate::diagnostic::{Code, Diagnostic, SourceText, Span, Stopped, words};
use crate::raster::Size;

pub(super) fn read(source: &Arc<SourceText>, importer: &mut Importer<'_>) -> Result<(), Stopped> {
    let mut reader = Reader::from_str(&source.text);
    let (mut page, mut depth) = (None, 0usize);
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let span = Span::new(source, start..reader.buffer_position() as usize);
        let tag = match importer.report.require(event.map_err(|cause| malformed(&cause, &span)))? {
            Event::Start(tag) => {
                depth += 1;
                tag
            }
            Event::Empty(tag) => tag,
            Event::End(_) => {
                depth = depth.saturating_sub(1);
                continue;
            }
            Event::Eof if page.is_none() => return Err(importer.report.stop(not_an_atlas(&source.path))),
            Event::Eof if depth > 0 => return Err(importer.report.stop(malformed(&"it ends too early", &span))),
            Event::Eof => return Ok(()),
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
                if importer.report.require(element.fraction("scale"))?.is_some_and(|scale| scale != 1.0) {
                    importer.atlas.unkept.insert("a `scale` other than 1".to_owned());
                }
            }
            ("SubTexture", Some(page)) => {
                importer.atlas.format = AtlasFormat::Starling;
                for key in ["flipX", "flipY"].into_iter().filter(|key| element.flag(key) == Ok(true)) {
                    importer.atlas.unkept.insert(format!("a frame's `{key}`"));
                }
                importer.add_frame(page, element.frame())?;
            }
            ("sprite", Some(page)) => {
                importer.atlas.format = AtlasFormat::GenericXml;
                importer.add_frame(page, element.generic_frame())?;
            }
            _ => {}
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

    fn generic_frame(&self) -> Result<ImportedFrame, Diagnostic> {
        let name = self.get("n")?.ok_or_else(|| self.lacks("n"))?;
        let rounding = &mut Rounding::default();
        let mut number = |key: &str| self.pixels(key, rounding)?.ok_or_else(|| self.lacks(key));
        // As in Starling, these are the sides as they lie on the page.
        let stored = Size::new(number("w")?, number("h")?).at(number("x")?, number("y")?);
        let to_upright = upright_from_clockwise(self.get("r")?.is_some_and(|text| text == "y" || is_true(&text)));
        let mut frame = ImportedFrame::new(&name, &self.span, stored, to_upright);
        if let (Some(w), Some(h)) = (self.pixels("oW", rounding)?, self.pixels("oH", rounding)?) {
            frame.size = Size::new(w, h);
            frame.offset = [self.pixels("oX", rounding)?.unwrap_or(0), self.pixels("oY", rounding)?.unwrap_or(0)];
        }
        frame.geometry.pivot = self.fraction("pX")?.zip(self.fraction("pY")?).map(Into::into);
        Ok(ImportedFrame { is_rounded: rounding.was_needed, ..frame })
    }

    fn frame(&self) -> Result<ImportedFrame, Diagnostic> {
        let name = self.get("name")?.ok_or_else(|| self.lacks("name"))?;
        let rounding = &mut Rounding::default();
        let mut side = |key: &str| self.pixels(key, rounding)?.ok_or_else(|| self.lacks(key));
        // Unlike in JSON, these are the sides as they lie on the page.
        let sides = Size::new(side("width")?, side("height")?);
        let mut or_zero = |key: &str| self.pixels::<u32>(key, rounding).map(Option::unwrap_or_default);
        let stored = sides.at(or_zero("x")?, or_zero("y")?);
        let whole = Size::new(or_zero("frameWidth")?, or_zero("frameHeight")?);
        let mut frame = ImportedFrame::new(&name, &self.span, stored, upright_from_clockwise(self.flag("rotated")?));
        // The whole frame's corner is given from that of the stored part, so it is usually negative.
        let corner: [i32; 2] =
            [self.pixels("frameX", rounding)?.unwrap_or(0), self.pixels("frameY", rounding)?.unwrap_or(0)];
        if whole.area() > 0 {
            (frame.offset, frame.size) = (corner.map(|axis| -axis), whole);
        }
        let pivot = [self.fraction("pivotX")?, self.fraction("pivotY")?];
        if pivot != [None, None] {
            frame.set_pivot_pixels(pivot.map(Option::unwrap_or_default));
        }
        Ok(ImportedFrame { is_rounded: rounding.was_needed, ..frame })
    }
}
