//! The `.atlas` of libGDX and Spine, with `xy` and `size` or with `bounds`.

use std::sync::Arc;

use super::{ImportedFrame, Importer, Rounding, is_true, not_an_atlas};
use crate::diagnostic::{Code, Diagnostic, SourceText, Span, Stopped, words};
use crate::raster::{Orientation, Size};

/// The name of a page or a frame (a "region" in libGDX), and the `key: value` lines under it.
struct Block<'a> {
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
    let (mut page, mut next) = (None, 0);
    while let Some(line) = text[next..].split_inclusive('\n').next() {
        let (start, name) = (next, line.trim());
        next += line.len();
        // A blank line ends a page, and fields above the first page belong to none.
        if name.is_empty() || field(line).is_some() {
            page = None;
            continue;
        }
        let fields = text[next..].split_inclusive('\n').take_while(|line| field(line).is_some());
        let block = Block { source, name, start, body: &text[next..next + fields.map(str::len).sum::<usize>()] };
        next += block.body.len();
        match page {
            Some(page) => importer.add_frame(page, block.frame().map_err(|error| error.for_frame(name)))?,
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
            }
        }
    }
    Ok(())
}

fn field(line: &str) -> Option<(&str, &str)> {
    line.split_once(':').map(|(key, value)| (key.trim(), value.trim()))
}

impl Block<'_> {
    fn span(&self) -> Span {
        Span::new(self.source, self.start..self.start + self.name.len())
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.body.lines().filter_map(field).find_map(|(name, value)| (name == key).then_some(value))
    }

    fn wrong(&self, key: &str, wanted: &str) -> Diagnostic {
        let (name, found) = (words::quoted(self.name), words::quoted(self.get(key).unwrap_or_default()));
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

    fn frame(&self) -> Result<ImportedFrame, Diagnostic> {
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
        let name = match self.get("index").map(str::parse::<i64>) {
            None | Some(Ok(..0)) => self.name.to_owned(),
            Some(Ok(index)) => format!("{}_{index}", ImportedFrame::stem_of(self.name)),
            Some(Err(_)) => return Err(self.wrong("index", "a whole number")),
        };
        let offset = [left, size.h.cast_signed() - bottom - h.cast_signed()];
        let stored = to_upright.size(trimmed).at(x, y);
        Ok(ImportedFrame { name, span: self.span(), stored, to_upright, offset, size, is_rounded: rounding.was_needed })
    }
}
