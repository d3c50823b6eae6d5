//! The XML in which Krita and OpenRaster describe their layers.

use anyhow::{Context, Result, anyhow, ensure};
use quick_xml::events::Event;
use quick_xml::{Reader, XmlVersion};

use super::checked_text;
use crate::raster::Size;
use crate::{limits, words};

#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
}

/// The outermost element. Text and the document type are skipped, so no entity is ever expanded.
pub fn parse(text: &[u8]) -> Result<Element> {
    let damaged = |cause: quick_xml::Error| anyhow!("its XML is damaged: {cause}");
    let text = String::from_utf8_lossy(checked_text(text, *b"<==")?);
    let mut reader = Reader::from_str(&text);
    let mut open: Vec<Element> = Vec::new();
    loop {
        let event = reader.read_event().map_err(damaged)?;
        if let Event::Start(tag) | Event::Empty(tag) = &event {
            // Krita has two elements for each group.
            ensure!(open.len() < 3 * limits::NESTING, "its groups are more than {} deep", limits::NESTING);
            let mut element = Element { name: tag.name().into_inner().to_owned(), ..Element::default() };
            for attribute in tag.attributes().with_checks(false) {
                let attribute = attribute.map_err(|cause| damaged(cause.into()))?;
                let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?;
                element.attributes.push((attribute.key.into_inner().to_owned(), value.into_owned()));
            }
            open.push(element);
        }
        ensure!(!matches!(event, Event::Eof), "its XML is damaged: it ends too early");
        if let Event::End(_) | Event::Empty(_) = event
            && let Some(element) = open.pop()
        {
            match open.last_mut() {
                Some(parent) => parent.children.push(element),
                None => return Ok(element),
            }
        }
    }
}

impl Element {
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// What its child of this name holds.
    pub fn inside(&self, name: &str) -> &[Self] {
        self.child(name).map_or(&[], |child| &child.children)
    }

    /// An attribute, which is empty if it is missing.
    pub fn text(&self, key: &str) -> &str {
        self.attributes.iter().find(|(own, _)| own == key).map_or("", |(_, value)| value)
    }

    pub fn number(&self, key: &str, default: f64) -> Result<f64> {
        match self.text(key).trim() {
            "" => Ok(default),
            text => text.parse().ok().with_context(|| format!("it is damaged: {} is no number", words::quoted(text))),
        }
    }

    /// Its `x` and `y`.
    pub fn place(&self) -> Result<[i64; 2]> {
        Ok([self.number("x", 0.0)?, self.number("y", 0.0)?].map(|place| i64::from(place as i32)))
    }

    pub fn size(&self, width: &str, height: &str) -> Result<Size> {
        Ok(Size::new(self.number(width, 0.0)? as u32, self.number(height, 0.0)? as u32))
    }
}
