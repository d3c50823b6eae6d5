//! Starling XML, which Sparrow, Adobe Animate and many asset packs also use.

use std::sync::Arc;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Catalog, Piece, not_an_atlas, parse_pixels};
use crate::diagnostic::{Diagnostic, Report, SourceText, Span, Stopped, words};
use crate::pixels::{Orientation, Size};

pub(super) fn read(source: &Arc<SourceText>, catalog: &mut Catalog, report: &mut Report) -> Result<(), Stopped> {
    let mut reader = Reader::from_str(&source.text);
    let (mut sheet, mut depth) = (None, 0usize);
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let span = Span::new(source, start..reader.buffer_position() as usize);
        let tag = match report.require(event.map_err(|cause| malformed(&cause, &span)))? {
            Event::Start(tag) => {
                depth += 1;
                tag
            }
            Event::Empty(tag) => tag,
            Event::End(_) => {
                depth = depth.saturating_sub(1);
                continue;
            }
            Event::Eof if depth > 0 => return Err(report.stop(malformed(&"it ends too early", &span))),
            Event::Eof => return Ok(()),
            _ => continue,
        };
        let element = Element { tag, span };
        match (element.tag.name().0, sheet) {
            ("TextureAtlas", _) => {
                let image = report.require(element.get("imagePath"))?;
                sheet = Some(catalog.add_sheet(&source.path, image.as_deref(), None));
            }
            ("SubTexture", Some(sheet)) => catalog.add(sheet, element.piece(), report)?,
            (_, None) => return Err(report.stop(not_an_atlas(&source.path))),
            _ => {}
        }
    }
}

fn malformed(cause: &dyn std::fmt::Display, span: &Span) -> Diagnostic {
    Diagnostic::error("syntax", format!("this is not valid XML: {}", words::printable(&cause.to_string())))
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
        Diagnostic::error("missing-key", format!("`{key}` is missing here")).at(&self.span)
    }

    fn pixels<T: TryFrom<i32>>(&self, key: &str) -> Result<Option<T>, Diagnostic> {
        let parse = |text: String| {
            parse_pixels(&text).and_then(|number| number.try_into().ok()).ok_or_else(|| {
                let message =
                    format!("`{key}` must be a number of pixels within an image, not {}", words::quoted(&text));
                Diagnostic::error("invalid-value", message).at(&self.span)
            })
        };
        self.get(key)?.map(parse).transpose()
    }

    fn piece(&self) -> Result<Piece, Diagnostic> {
        let name = self.get("name")?.ok_or_else(|| self.lacks("name"))?;
        let length = |key: &str| self.pixels::<u32>(key)?.ok_or_else(|| self.lacks(key));
        // Unlike in the other formats, these are the sides as they lie on the sheet.
        let stored = Size::new(length("width")?, length("height")?).at(length("x")?, length("y")?);
        let is_turned = self.get("rotated")?.is_some_and(|flag| flag == "1" || flag.eq_ignore_ascii_case("true"));
        let righting = if is_turned { Orientation::turned(3) } else { Orientation::turned(0) };
        let whole = Size::new(self.pixels("frameWidth")?.unwrap_or(0), self.pixels("frameHeight")?.unwrap_or(0));
        // The whole frame's corner is given from the patch's, so it is usually negative.
        let corner: [i32; 2] = [self.pixels("frameX")?.unwrap_or(0), self.pixels("frameY")?.unwrap_or(0)];
        let (offset, size) =
            if whole.area() > 0 { (corner.map(|axis| -axis), whole) } else { ([0, 0], righting.size(stored.size())) };
        Ok(Piece { name, span: self.span.clone(), stored, righting, offset, size })
    }
}
