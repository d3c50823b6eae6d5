//! The `.atlas` of libGDX and Spine, with `xy` and `size` or with `bounds`.

use std::sync::Arc;

use indexmap::IndexMap;

use super::entry::{Entry, FoundFrame};
use super::plain::{self, ANY_PLACE, Keys};
use super::{AtlasFormat, Importer, Rounding, is_true, not_an_atlas, stem_of, timed_anim};
use crate::diagnostic::{Code, Diagnostic, SourceText, Span, Stopped, words};
use crate::geometry::Borders;
use crate::raster::{Orientation, Size};

const PLACE_KEYS: [&str; 7] = ["rotate", "xy", "size", "orig", "offset", "bounds", "offsets"];

/// The name of a page or a frame (a "region" in libGDX), and the `key: value` lines under it.
struct PageOrRegion<'a> {
    source: &'a Arc<SourceText>,
    name: &'a str,
    start: usize,
    body: &'a str,
}

pub(super) fn read(source: &Arc<SourceText>, importer: &mut Importer<'_>) -> Result<(), Stopped> {
    let text = source.text.as_str();
    if !text.lines().filter_map(field).any(|(key, _)| key == "xy" || key == "bounds") {
        return Err(importer.report.stop(not_an_atlas(&source.path)));
    }
    let is_compact = text.lines().filter_map(field).any(|(key, _)| key == "bounds");
    importer.imported.format = AtlasFormat::Libgdx { is_compact };
    let mut page = None;
    let mut next = 0;
    let mut by_name: IndexMap<&str, Vec<PageOrRegion<'_>>> = IndexMap::new();
    while let Some(line) = text[next..].split_inclusive('\n').next() {
        let start = next;
        let name = line.trim();
        next += line.len();
        // A blank line ends a page, and fields above the first page belong to none.
        if name.is_empty() || field(line).is_some() {
            importer.imported.plain.file.extend(field(line).map(|(key, value)| (key.to_owned(), value.into())));
            page = None;
            continue;
        }
        let fields = text[next..].split_inclusive('\n').take_while(|line| field(line).is_some());
        let block = PageOrRegion { source, name, start, body: &text[next..next + fields.map(str::len).sum::<usize>()] };
        next += block.body.len();
        match page {
            Some(page) => {
                importer.add_frame(page, block.frame().map_err(|error| error.for_frame(name)))?;
                importer.imported.plain.frames.push((name.to_owned(), block.plain(is_compact)));
                by_name.entry(name).or_default().push(block);
            }
            None if block.get("xy").or(block.get("bounds")).is_some() => {
                let error =
                    Diagnostic::error(Code::Syntax, format!("the region {} is on no page", words::quoted(name)));
                let help = "a blank line starts a page, whose first line names its image";
                return Err(importer.report.stop(error.at(&block.span()).with_help(help)));
            }
            None => {
                let size = block.numbers("size", &mut Rounding::default()).ok().flatten();
                let size = size.map(|[w, h]| Size::new(w, h)).filter(|size| size.area() > 0);
                page = Some(importer.add_page(&source.path, Some(name), size, block.get("pma").is_some_and(is_true)));
                let mut keys = Keys::from_iter([("image".to_owned(), name.into())]);
                keys.extend(block.plain(is_compact));
                importer.imported.plain.pages.push(keys);
            }
        }
    }
    for (name, regions) in by_name {
        read_anim(name, regions, importer);
    }
    Ok(())
}

/// The regions that have one name and an index are the steps of an animation.
fn read_anim(name: &str, mut regions: Vec<PageOrRegion<'_>>, importer: &mut Importer<'_>) {
    regions.retain(|region| region.index().is_some());
    regions.sort_by_key(PageOrRegion::index);
    let Some(first) = regions.first() else { return };
    let step = |region: &PageOrRegion<'_>| (region.frame_name(), region.get("duration").and_then(|ms| ms.parse().ok()));
    let anim = timed_anim(regions.iter().map(step).collect(), first.get("loop") != Some("0"));
    importer.imported.atlas.anims.insert(name.to_owned(), anim);
}

fn field(line: &str) -> Option<(&str, &str)> {
    line.split_once(':').map(|(key, value)| (key.trim(), value.trim()))
}

impl PageOrRegion<'_> {
    fn span(&self) -> Span {
        Span::new(self.source, self.start..self.start + self.name.len())
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.body.lines().filter_map(field).find_map(|(name, value)| (name == key).then_some(value))
    }

    /// In a compact file, a place's line is there only if it is needed.
    fn plain(&self, is_compact: bool) -> Keys {
        let mut keys = Keys::new();
        for (key, value) in self.body.lines().filter_map(field) {
            if !PLACE_KEYS.contains(&key) {
                let parts: Vec<&str> = value.split(',').map(str::trim).collect();
                keys.insert(key.to_owned(), plain::from_text(&parts.join(", ")));
            } else if !is_compact {
                keys.insert(key.to_owned(), ANY_PLACE);
            }
        }
        keys
    }

    fn wrong(&self, key: &str, wanted: &str) -> Diagnostic {
        let name = words::quoted(self.name);
        let found = words::quoted(self.get(key).unwrap_or_default());
        Diagnostic::error(Code::InvalidValue, format!("the `{key}` of {name} must be {wanted}, not {found}"))
            .at(&self.span())
    }

    fn numbers<T: TryFrom<i32>, const N: usize>(
        &self,
        key: &str,
        rounding: &mut Rounding,
    ) -> Result<Option<[T; N]>, Diagnostic> {
        let mut parse = |value: &str| {
            let each = value.splitn(N, ',').map(|part| rounding.parse(part));
            each.collect::<Option<Vec<T>>>()?.try_into().ok()
        };
        let wrong = || self.wrong(key, &format!("{N} numbers of pixels within an image"));
        self.get(key).map(|value| parse(value).ok_or_else(wrong)).transpose()
    }

    fn index(&self) -> Option<i64> {
        self.get("index")?.parse().ok().filter(|&index| index >= 0)
    }

    fn frame_name(&self) -> String {
        self.index().map_or_else(|| self.name.to_owned(), |index| format!("{}_{index}", stem_of(self.name)))
    }

    fn frame(&self) -> Result<FoundFrame, Diagnostic> {
        let rounding = &mut Rounding::default();
        let bounds = self.numbers("bounds", rounding)?;
        let [x, y, w, h] = match (bounds, self.numbers("xy", rounding)?, self.numbers("size", rounding)?) {
            (Some(bounds), ..) => bounds,
            (None, Some([x, y]), Some([w, h])) => [x, y, w, h],
            _ => {
                let message = format!("the region {} has no `bounds`, nor `xy` and `size`", words::quoted(self.name));
                return Err(Diagnostic::error(Code::MissingKey, message).at(&self.span()));
            }
        };
        let ([left, bottom], [whole_w, whole_h]) = match self.numbers::<i32, 4>("offsets", rounding)? {
            Some([_, _, w, h]) if w < 0 || h < 0 => return Err(self.wrong("offsets", "an offset and a size")),
            Some([left, bottom, w, h]) => ([left, bottom], [w, h].map(i32::unsigned_abs)),
            None => {
                (self.numbers("offset", rounding)?.unwrap_or([0, 0]), self.numbers("orig", rounding)?.unwrap_or([0, 0]))
            }
        };
        let trimmed = Size::new(w, h);
        let size = Some(Size::new(whole_w, whole_h)).filter(|size| size.area() > 0).unwrap_or(trimmed);
        let to_upright = match self.get("rotate") {
            None | Some("false" | "0") => Orientation::turned(0),
            Some("true" | "90") => Orientation::turned(1),
            Some("180") => Orientation::turned(2),
            Some("270") => Orientation::turned(3),
            Some(_) => return Err(self.wrong("rotate", "`true`, `false`, 90, 180 or 270")),
        };
        if self.get("index").is_some_and(|index| index.parse::<i64>().is_err()) {
            return Err(self.wrong("index", "a whole number"));
        }
        let offset = [left, size.h.cast_signed() - bottom - h.cast_signed()];
        let stored = to_upright.size(trimmed).at(x, y);
        let (entry, mut frame) = Entry::whole(&self.frame_name(), &self.span(), stored, to_upright);
        let entry = Entry { offset, size, is_rounded: rounding.was_needed, ..entry };
        if let Some([left, right, top, bottom]) = self.numbers::<i32, 4>("split", rounding)? {
            let sides = [left, top, right, bottom].map(|side| side.max(0).cast_unsigned());
            frame.geometry.nine_slice = Some(Borders::from_sides(sides, size));
            let content = self.numbers("pad", rounding)?;
            let content =
                content.map(|[left, right, top, bottom]| Borders::from_content_sides([left, top, right, bottom]));
            let says_more = |content: &Borders| {
                content.across.or(content.down).is_some() && Some(*content) != frame.geometry.nine_slice
            };
            frame.geometry.content = content.filter(says_more);
        }
        // A game may use this name for a value of its own.
        if let Ok(Some([x, y])) = self.numbers::<i32, 2>("pivot", rounding) {
            frame.geometry.pivot = entry.pivot_at([x.into(), f64::from(size.h) - f64::from(y)]);
        }
        Ok((entry, frame))
    }
}
