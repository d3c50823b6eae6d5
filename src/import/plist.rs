//! The XML property lists of Cocos, in its formats 0 to 3.

use std::sync::Arc;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

use super::entry::{Entry, FoundFrame};
use super::xml::malformed;
use super::{AtlasFormat, Importer, Rounding, is_true, not_an_atlas, spaced_numbers, upright_from_clockwise};
use crate::atlas::Polygon;
use crate::diagnostic::{Code, Diagnostic, SourceText, Span, Stopped, words};
use crate::raster::Size;

/// An atlas nests five deep.
const MOST_LEVELS: usize = 16;

/// A value. That of a `dict` or an `array` is its children, and any other is its text.
#[derive(Default)]
struct PlistValue {
    key: String,
    span: Span,
    text: String,
    children: Vec<PlistValue>,
}

pub(super) fn is_plist(text: &str) -> bool {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) => return tag.name().into_inner() == "plist",
            Ok(Event::Eof) | Err(_) => return false,
            _ => {}
        }
    }
}

pub(super) fn read(source: &Arc<SourceText>, importer: &mut Importer<'_>) -> Result<(), Stopped> {
    let root = importer.report.require(parse(source))?;
    let top = root.children.first().unwrap_or(&root);
    let frames = importer.report.require(top.get("frames").ok_or_else(|| not_an_atlas(&source.path)))?;
    importer.imported.format = AtlasFormat::Plist;
    let about = |key: &str| top.get("metadata")?.get(key);
    let image = about("textureFileName").or(about("realTextureFileName")).map(|name| name.text.as_str());
    let size = about("size").and_then(|size| size.pixels(&mut Rounding::default()).ok()).map(|[w, h]| Size::new(w, h));
    let is_premultiplied = about("premultiplyAlpha").is_some_and(|flag| is_true(&flag.text));
    let page = importer.add_page(&source.path, image, size, is_premultiplied);
    for frame in &frames.children {
        let aliases = frame.get("aliases").into_iter().flat_map(|aliases| &aliases.children);
        for name in [&frame.key].into_iter().chain(aliases.map(|alias| &alias.text)) {
            importer.add_frame(page, read_frame(name, frame).map_err(|error| error.for_frame(name)))?;
        }
    }
    Ok(())
}

/// Gives the `plist` element.
fn parse(source: &Arc<SourceText>) -> Result<PlistValue, Diagnostic> {
    let mut reader = Reader::from_str(&source.text);
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut key): (Vec<PlistValue>, Option<PlistValue>) = (Vec::new(), None);
    let mut text_start = 0;
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let span = Span::new(source, start..reader.buffer_position() as usize);
        match event.map_err(|cause| malformed(&cause, &span))? {
            Event::Start(_) if open.len() == MOST_LEVELS => return Err(malformed(&"it nests too deeply", &span)),
            Event::Start(_) => {
                text_start = reader.buffer_position() as usize;
                let (key, span) = key.take().map_or((String::new(), span), |key| (key.text, key.span));
                open.push(PlistValue { key, span, ..PlistValue::default() });
            }
            Event::End(tag) => {
                let mut item = open.pop().unwrap_or_default();
                let kind = tag.name().into_inner();
                if kind == "true" {
                    item.text = kind.to_owned();
                } else if matches!(kind, "key" | "string" | "integer" | "real") {
                    let written = source.text.get(text_start..start).unwrap_or_default();
                    item.text = unescape(written).map_err(|cause| malformed(&cause, &span))?.into_owned();
                }
                match open.last_mut() {
                    None => return Ok(item),
                    Some(_) if kind == "key" => key = Some(item),
                    Some(parent) => parent.children.push(item),
                }
            }
            Event::Eof => return Err(malformed(&"it ends too early", &span)),
            _ => {}
        }
    }
}

impl PlistValue {
    fn get(&self, key: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.key == key)
    }

    fn require(&self, key: &str) -> Result<&Self, Diagnostic> {
        self.get(key)
            .ok_or_else(|| Diagnostic::error(Code::MissingKey, format!("`{key}` is missing here")).at(&self.span))
    }

    fn wrong(&self, count: usize) -> Diagnostic {
        let key = words::quoted(&self.key);
        let found = words::quoted(&self.text);
        let wanted = words::count(count, "number");
        Diagnostic::error(Code::InvalidValue, format!("{key} must be {wanted} within an image, not {found}"))
            .at(&self.span)
    }

    /// The numbers in text such as `{{1,2},{3,4}}`.
    fn numbers<const N: usize>(&self) -> Result<[f64; N], Diagnostic> {
        let parse =
            |part: &str| part.trim_matches(['{', '}', ' ', '\t', '\n']).parse().ok().filter(|n: &f64| n.is_finite());
        let numbers: Option<Vec<f64>> = self.text.split(',').map(parse).collect();
        numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| self.wrong(N))
    }

    fn pixels<const N: usize>(&self, rounding: &mut Rounding) -> Result<[u32; N], Diagnostic> {
        let pixels: Option<Vec<u32>> = self.numbers::<N>()?.into_iter().map(|number| rounding.pixels(number)).collect();
        pixels.and_then(|pixels| pixels.try_into().ok()).ok_or_else(|| self.wrong(N))
    }
}

fn read_frame(name: &str, item: &PlistValue) -> Result<FoundFrame, Diagnostic> {
    let rounding = &mut Rounding::default();
    let either = |old: &str, new: &str| item.get(new).or(item.get(old));
    let single = |key: &str| item.get(key).map_or(Ok(0.0), |value| value.numbers().map(|[number]| number));
    let (rect, shift, whole) = if let Some(rect) = either("frame", "textureRect") {
        let shift = either("offset", "spriteOffset").map_or(Ok([0.0; 2]), PlistValue::numbers)?;
        (
            rect.pixels(rounding)?,
            shift,
            either("sourceSize", "spriteSourceSize").map_or(Ok([0.0; 2]), PlistValue::numbers)?,
        )
    } else {
        // Format 0 has a key for each number.
        let mut side = |key: &str| item.require(key)?.pixels(rounding).map(|[pixels]| pixels);
        let rect = [side("x")?, side("y")?, side("width")?, side("height")?];
        (rect, [single("offsetX")?, single("offsetY")?], [single("originalWidth")?, single("originalHeight")?])
    };
    // `w` and `h` are those of the stored part, once it is upright.
    let [x, y, mut w, mut h] = rect;
    // Zwoptex gives the rectangle as it lies on the page, so Cocos takes only its corner.
    if let Some(size) = item.get("spriteSize") {
        [w, h] = size.pixels(rounding)?;
    }
    let to_upright =
        upright_from_clockwise(either("rotated", "textureRotated").is_some_and(|flag| is_true(&flag.text)));
    let (mut entry, mut frame) = Entry::whole(name, &item.span, to_upright.size(Size::new(w, h)).at(x, y), to_upright);
    let [whole_w, whole_h] = whole.map(f64::abs);
    if whole_w * whole_h > 0.0 {
        // The shift is from the whole frame's centre to that of the stored part, and its y points up.
        let mut corner = [(whole_w - f64::from(w)) / 2.0 + shift[0], (whole_h - f64::from(h)) / 2.0 - shift[1]];
        // Some tools round the shift. Where they also give the corner, that is exact.
        if let Some(Ok([left, top, _, _])) = item.get("sourceColorRect").map(PlistValue::numbers)
            && (left - corner[0]).abs() < 1.0
            && (top - corner[1]).abs() < 1.0
        {
            corner = [left, top];
        }
        let too_far = || {
            let message = format!("the size or offset of {} is larger than any image", words::quoted(name));
            Diagnostic::error(Code::InvalidValue, message).at(&item.span)
        };
        let (w, h) = rounding.pixels(whole_w).zip(rounding.pixels(whole_h)).ok_or_else(too_far)?;
        entry.size = Size::new(w, h);
        entry.offset = rounding.pixels(corner[0]).zip(rounding.pixels(corner[1])).ok_or_else(too_far)?.into();
    }
    frame.geometry.pivot = item.get("anchor").map(PlistValue::numbers).transpose()?.map(|[x, y]| [x, 1.0 - y]);
    let numbers = |key: &str| spaced_numbers(&item.get(key)?.text);
    let outline = numbers("verticesUV").zip(numbers("triangles"));
    frame.polygon = outline.and_then(|(corners, triangles)| Polygon::new(&corners, &triangles)).map(Box::new);
    Ok((Entry { is_rounded: rounding.was_needed, ..entry }, frame))
}
