//! Starling XML, which Sparrow, Adobe Animate and many asset packs also use.

use std::sync::Arc;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{ImportedFrame, Importer, PREMULTIPLIED_KEYS, Rounding, is_true, not_an_atlas};
use crate::diagnostic::{Code, Diagnostic, SourceText, Span, Stopped, words};
use crate::raster::{Orientation, Size};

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
            }
            ("SubTexture", Some(page)) => importer.add_frame(page, element.frame())?,
            _ => {}
        }
    }
}

fn malformed(cause: &dyn std::fmt::Display, span: &Span) -> Diagnostic {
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

    fn frame(&self) -> Result<ImportedFrame, Diagnostic> {
        let name = self.get("name")?.ok_or_else(|| self.lacks("name"))?;
        let rounding = &mut Rounding::default();
        let mut side = |key: &str| self.pixels(key, rounding)?.ok_or_else(|| self.lacks(key));
        // Unlike in the other formats, these are the sides as they lie on the page.
        let sides = Size::new(side("width")?, side("height")?);
        let mut or_zero = |key: &str| self.pixels::<u32>(key, rounding).map(Option::unwrap_or_default);
        let stored = sides.at(or_zero("x")?, or_zero("y")?);
        let whole = Size::new(or_zero("frameWidth")?, or_zero("frameHeight")?);
        let to_upright = if self.flag("rotated")? { Orientation::turned(3) } else { Orientation::turned(0) };
        // The whole frame's corner is given from that of the stored part, so it is usually negative.
        let corner: [i32; 2] =
            [self.pixels("frameX", rounding)?.unwrap_or(0), self.pixels("frameY", rounding)?.unwrap_or(0)];
        let (offset, size) =
            if whole.area() > 0 { (corner.map(|axis| -axis), whole) } else { ([0, 0], to_upright.size(stored.size())) };
        let is_rounded = rounding.was_needed;
        Ok(ImportedFrame { name, span: self.span.clone(), stored, to_upright, offset, size, is_rounded })
    }
}
