//! The `.tpsheet` that TexturePacker and bakesheet write for Unity, whose y points up.

use std::sync::Arc;

use super::entry::{Entry, FoundFrame};
use super::plain::{self, Keys};
use super::{AtlasFormat, Importer, Rounding, images};
use crate::atlas::Polygon;
use crate::diagnostic::{Code, Diagnostic, SourceText, Span, Stopped, words};
use crate::geometry::Borders;
use crate::raster::{AlphaMode, Orientation, Size};

/// A line has a name, a rectangle, a pivot and four borders. Its outline may follow.
const NUMBERS: usize = 10;

pub(super) fn is_tpsheet(text: &str) -> bool {
    text.lines().any(|line| line.starts_with(":format="))
}

pub(super) fn read(source: &Arc<SourceText>, importer: &mut Importer<'_>) -> Result<(), Stopped> {
    let settings = || source.text.lines().filter_map(|line| line.strip_prefix(':')?.trim_end().split_once('='));
    let setting = |wanted: &str| settings().find_map(|(key, value)| (key == wanted).then_some(value));
    let size = setting("size").and_then(|size| {
        let (w, h) = size.split_once('x')?;
        Some(Size::new(Rounding::default().parse(w)?, Rounding::default().parse(h)?))
    });
    let size = importer.report.require(size.ok_or_else(|| {
        let message = format!("{} has no line such as `:size=256x128`", words::path(&source.path));
        Diagnostic::error(Code::MissingKey, message).in_file(&source.path).with_help("export it again")
    }))?;
    let alpha = setting("alphahandling");
    let page = importer.add_page(&source.path, setting("texture"), Some(size), alpha == Some("PremultiplyAlpha"));
    let imported = &mut importer.imported;
    imported.format = AtlasFormat::Tpsheet;
    if alpha == Some("ReduceBorderArtifacts") {
        imported.atlas.alpha = AlphaMode::Bleed;
    }
    if let Some(file) = setting("normalmap") {
        imported.pages[page].companions.insert("normal".to_owned(), images::find(&source.path, file, importer.files));
    }
    let keys = settings().filter(|(key, _)| *key != "size").map(|(key, value)| (key.to_owned(), value.into()));
    imported.plain.pages.push(keys.collect());

    let mut start = 0;
    for line in source.text.split_inclusive('\n') {
        let span = Span::new(source, start..start + line.trim_end().len());
        start += line.len();
        if line.trim().is_empty() || line.starts_with(['#', ':']) {
            continue;
        }
        let mut fields = line.trim_end().trim_end_matches(';').split(';');
        let name = unescaped(fields.next().unwrap_or_default());
        let fields: Vec<&str> = fields.map(str::trim).collect();
        let mut keys = Keys::new();
        for (key, range) in [("pivot", 4..6), ("borders", 6..NUMBERS), ("vertices", NUMBERS..fields.len())] {
            if let Some(values) = fields.get(range).filter(|values| !values.is_empty()) {
                keys.insert(key.to_owned(), values.iter().map(|value| plain::from_text(value)).collect());
            }
        }
        let frame = read_frame(&name, &span, &fields, size).ok_or_else(|| {
            let message = format!("the line of {} is not a rectangle within {size}, and a pivot", words::quoted(&name));
            Diagnostic::error(Code::InvalidValue, message).at(&span).for_frame(&name).with_help("export it again")
        });
        importer.imported.plain.frames.push((name, keys));
        importer.add_frame(page, frame)?;
    }
    Ok(())
}

fn read_frame(name: &str, span: &Span, fields: &[&str], page: Size) -> Option<FoundFrame> {
    let number = |field: &&str| field.parse().ok().filter(|number: &f64| number.is_finite());
    let numbers: Vec<f64> = fields.iter().map(number).collect::<Option<_>>()?;
    let &[x, from_bottom, w, h, pivot_x, pivot_y, ref rest @ ..] = numbers.as_slice() else { return None };
    let mut rounding = Rounding::default();
    let size = Size::new(rounding.pixels(w)?, rounding.pixels(h)?);
    let bottom = f64::from(page.h) - from_bottom;
    let rect = size.at(rounding.pixels(x)?, rounding.pixels(bottom - h)?);
    let (mut entry, mut frame) = Entry::whole(name, span, rect, Orientation::default());
    // The format has no way to leave the pivot out.
    let pivot = Orientation { flip: [false, true], quarter_turns: 0 }.point([pivot_x, pivot_y]);
    frame.geometry.pivot = Some(pivot).filter(|&pivot| pivot != [0.5, 0.5]);
    if let &[left, right, top, bottom_border, ref outline @ ..] = rest {
        let mut side = |pixels| rounding.pixels(pixels);
        let sides: [u32; 4] = [side(left)?, side(top)?, side(right)?, side(bottom_border)?];
        frame.geometry.nine_slice = (sides != [0; 4]).then(|| Borders::new(sides));
        // The number of corners, each from the bottom left of the rectangle; then the number of triangles, and those.
        if let Some((&count, outline)) = outline.split_first().filter(|(count, _)| **count > 0.0) {
            let (corners, triangles) = outline.split_at_checked((count as usize).checked_mul(2)?)?;
            let corners: Vec<f64> = corners.chunks(2).flat_map(|corner| [x + corner[0], bottom - corner[1]]).collect();
            frame.polygon = Some(Box::new(Polygon::new(&corners, triangles.get(1..)?)?));
        }
    }
    entry.is_rounded = rounding.was_needed;
    Some((entry, frame))
}

fn unescaped(name: &str) -> String {
    name.replace("%23", "#").replace("%3A", ":").replace("%3B", ";").replace("%25", "%")
}
