//! A table of colours for palette-swap shaders, with a row for each variant, and optionally a sheet of its positions.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::images::{NamedVariant, Png, VariantChoice};
use super::{ExportContext, ExportFile, ExportFormat, Exporter, FileContent, OptionReader};
use crate::diagnostic::{Diagnostic, words};
use crate::ids::FrameId;
use crate::raster::recolor::Changes;
use crate::raster::{Image, Rgba, Size};
use crate::syntax::JsonNode;
use crate::syntax::json_schema::{KeyWithSchema, boolean};

pub(super) const FORMAT: ExportFormat = ExportFormat { options, ..ExportFormat::new("lut", read) };

/// As many as the red channel of an index sheet can tell apart.
const MOST_POSITIONS: usize = 256;

struct Lut {
    variants: VariantChoice,
    transpose: bool,
    index: bool,
}

/// One position of the table: an opaque colour as drawn, and then what each variant makes of it.
type Column = Vec<Rgba>;

fn options() -> Vec<KeyWithSchema> {
    vec![
        VariantChoice::key(),
        ("transpose", "Gives each variant a column, and not a row.", boolean()),
        (
            "index",
            "Also writes index sheets, with each colour's position in red. The table then has every colour.",
            boolean(),
        ),
    ]
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let [transpose, index] = ["transpose", "index"].map(|key| options.read(key, JsonNode::boolean).unwrap_or(false));
    Some(Box::new(Lut { variants: VariantChoice::read(options), transpose, index }))
}

impl Exporter for Lut {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        if cx.is_premultiplied() {
            let help = "turn `premultiply` off, and multiply by alpha in the shader, after the swap";
            return Err(cx.refuse("cannot be used with `premultiply`, which changes the colours to look up", help));
        }
        let variants = self.variants.base_and_variants(cx)?;
        let (columns, to_positions) = self.columns(cx, &variants)?;
        let table = self.draw_table(&columns, variants.len());
        let rows = variants.iter().map(|&(name, _)| name.to_owned()).collect();
        let content = FileContent::Lut(table, rows);
        let mut images = vec![ExportFile { name: cx.file_name(0, None, "lut.png"), content }];

        let to_positions = Arc::new(to_positions);
        for page in (0..cx.sheet.atlas.pages.len()).filter(|_| self.index) {
            let to_positions = Arc::clone(&to_positions);
            let index = Png(Box::new(move |sheet| sheet.recolored_page(page, &|frame| to_positions[frame].clone())));
            let content = FileContent::Image(Box::new(index));
            images.push(ExportFile { name: cx.file_name(page, None, "index.png"), content });
        }
        Ok(images)
    }
}

impl Lut {
    /// The table's columns, in the order in which the frames first need them. With `index`, also the changes that turn
    /// each stored frame's colours into positions.
    fn columns(
        &self,
        cx: &ExportContext<'_>,
        variants: &[NamedVariant<'_>],
    ) -> Result<(IndexSet<Column>, Vec<Changes>), Diagnostic> {
        let mut columns = IndexSet::new();
        let mut to_positions = vec![Changes::new(); cx.sheet.atlas.frames.len()];
        let mut first_frames = IndexMap::new();
        let all = cx.sheet.frames().map(|frame| frame.id);
        let frames: Vec<FrameId> = if self.index { cx.sheet.stored_frames().collect() } else { all.collect() };
        for frame in frames {
            let mut changes = Changes::new();
            for (color, column) in columns_of(cx, frame, variants)?.into_iter().filter(|(color, _)| color.is_visible())
            {
                if !self.index && !first_frames.contains_key(&column) {
                    first_frames.insert(column.clone(), frame);
                }
                if self.index || is_changed(&column) {
                    let (position, _) = columns.insert_full(column);
                    changes.push((color, Rgba([position as u8, 0, 0, color.0[3]])));
                }
            }
            if columns.len() > MOST_POSITIONS {
                let frame = cx.sheet.frame(frame).name;
                let cause = format!("has room for {MOST_POSITIONS} colours, and {} needs more", words::quoted(frame));
                let help = if self.index {
                    "use fewer colours, or split the sheet in two; without `index`, only colours that change count"
                } else {
                    "choose fewer with the export's `variants`, or split the sheet in two"
                };
                return Err(cx.refuse(&cause, help).for_frame(frame));
            }
            to_positions[frame] = changes;
        }
        refuse_two_results(cx, variants, &columns, &first_frames)?;
        Ok((columns, to_positions))
    }

    fn draw_table(&self, columns: &IndexSet<Column>, rows: usize) -> Image {
        let length = if self.index { MOST_POSITIONS } else { columns.len().max(1) } as u32;
        let color = |position: u32, row: u32| {
            columns.get_index(position as usize).map_or(Rgba::CLEAR, |column| column[row as usize])
        };
        if self.transpose {
            Image::from_fn(Size::new(rows as u32, length), |x, y| color(y, x))
        } else {
            Image::from_fn(Size::new(length, rows as u32), color)
        }
    }
}

/// Each of a frame's colours, with its column.
fn columns_of(
    cx: &ExportContext<'_>,
    id: FrameId,
    variants: &[NamedVariant<'_>],
) -> Result<Vec<(Rgba, Column)>, Diagnostic> {
    let frame = cx.sheet.frame(id);
    let colors = cx.sheet.colors(id);
    let mut columns: Vec<(Rgba, Column)> = colors.iter().map(|&color| (color, Column::new())).collect();
    for (name, variant) in variants {
        let changes = cx.sheet.changes(id, variant.map(Arc::as_ref));
        // The changes are in the order of the colours.
        let mut changes = changes.into_iter().peekable();
        for (color, column) in &mut columns {
            let result = changes.next_if(|(from, _)| from == color).map_or(*color, |(_, to)| to);
            if result.0[3] != color.0[3] {
                let variant = words::quoted(name);
                let shown = words::quoted(frame.name);
                let cause = format!("cannot change alpha, but {variant} turns {color} into {result} in {shown}");
                return Err(cx
                    .refuse(&cause, "leave that variant out of the export's `variants`")
                    .for_frame(frame.name));
            }
            column.push(result.opaque());
        }
    }
    Ok(columns)
}

fn is_changed(column: &Column) -> bool {
    column.iter().any(|&result| result != column[0])
}

/// A shader that matches by colour gives a colour the same result wherever it is. `first_frames` has each column
/// that such a shader needs, changed or not, with the first frame that needs it.
fn refuse_two_results(
    cx: &ExportContext<'_>,
    variants: &[NamedVariant<'_>],
    columns: &IndexSet<Column>,
    first_frames: &IndexMap<Column, FrameId>,
) -> Result<(), Diagnostic> {
    for (own, &frame) in first_frames {
        let Some(other) = columns.iter().find(|other| other[0] == own[0] && *other != own) else { continue };
        let row = (0..own.len()).find(|&row| own[row] != other[row]).unwrap_or_default();
        let frame = cx.sheet.frame(frame);
        let variant = words::quoted(variants[row].0);
        let shown = words::quoted(frame.name);
        let cause = format!(
            "needs one result for {}, but {variant} makes it {} in {shown} and {} elsewhere",
            own[0], own[row], other[row]
        );
        let help = "set the export's `index` to true: an index sheet can tell the two apart";
        return Err(cx.refuse(&cause, help).for_frame(frame.name));
    }
    Ok(())
}
