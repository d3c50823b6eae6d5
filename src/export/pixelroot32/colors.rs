//! The colour table. Teams share the pixel data, so two pixels share an entry only if they are equal in every team.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::bake::Channel;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::{number, quoted};
use crate::export::ExportContext;
use crate::ids::FrameId;
use crate::raster::Rgba;

pub(super) const ENTRIES: usize = 16;
/// The value 0 is always clear.
const MOST_IN_A_FRAME: usize = 15;

/// One entry's RGB565 value as drawn, and then in each team and variant.
type TableEntry = Vec<u16>;

pub(super) struct ColorTable {
    pub entries: Vec<TableEntry>,
    /// For each frame, the entry of each visible colour.
    pub of_frame: Vec<FxHashMap<Rgba, u8>>,
}

impl ColorTable {
    pub fn of(cx: &ExportContext<'_>) -> Result<Self, Diagnostic> {
        let mut table: IndexSet<TableEntry> = IndexSet::new();
        let mut found = Vec::new();
        for frame in cx.sheet.frames() {
            let entries = entries_of(cx, frame.id)?;
            table.extend(entries.iter().map(|(_, entry)| entry.clone()));
            found.push(entries);
            if table.len() > ENTRIES {
                let name = quoted(frame.name);
                let cause = format!("has a table of {ENTRIES} colours, but {name} brings the sheet to {}", table.len());
                let help = "use fewer colours, or split the sheet; a colour counts twice if a team changes it in only \
                            some frames";
                return Err(cx.refuse(&cause, help).for_frame(frame.name));
            }
        }
        // Games clear the screen with entry 0, `Color::Black`, so it is black unless the art needs all the entries.
        let black = vec![0; cx.sheet.variants().len() + 1];
        if table.len() < ENTRIES || table.contains(&black) {
            table.shift_insert(0, black);
        }
        let position = |entry: &TableEntry| table.get_index_of(entry).unwrap_or_default() as u8;
        let of_frame =
            found.iter().map(|colors| colors.iter().map(|(color, entry)| (*color, position(entry))).collect());
        Ok(Self { of_frame: of_frame.collect(), entries: table.into_iter().collect() })
    }

    /// Whether no team or variant changes an entry.
    pub fn is_constant(&self, entry: u8) -> bool {
        self.entries[usize::from(entry)].windows(2).all(|pair| pair[0] == pair[1])
    }
}

fn entries_of(cx: &ExportContext<'_>, id: FrameId) -> Result<Vec<(Rgba, TableEntry)>, Diagnostic> {
    let frame = cx.sheet.frame(id);
    let refuse = |cause: String, help: &str| cx.refuse(&cause, help).for_frame(frame.name);
    let name = quoted(frame.name);
    let image = cx.sheet.frame_pixels(id, Channel::Art(None));
    if image.size().w.max(image.size().h) > u8::MAX.into() {
        let cause = format!("holds sprites of up to 255x255, but {name} is {}", image.size());
        return Err(refuse(cause, "cut it into pieces with `slice`"));
    }
    let colors: Vec<Rgba> = cx.sheet.colors(id).iter().copied().filter(|color| color.is_visible()).collect();
    if let Some(at) = image.pixels().iter().position(|color| !matches!(color.alpha(), 0 | 255)) {
        let (x, y) = (at as u32 % image.size().w, at as u32 / image.size().w);
        let cause = format!("has no partial alpha, but {name} has {} at {x},{y}", image.get(x, y));
        return Err(refuse(cause, "make each pixel opaque or clear"));
    }
    let mut entries: Vec<(Rgba, TableEntry)> = colors.iter().map(|&color| (color, vec![rgb565(color)])).collect();
    for variant in cx.sheet.variants() {
        let changes: FxHashMap<Rgba, Rgba> = cx.sheet.changes(id, Some(variant)).into_iter().collect();
        for (color, entry) in &mut entries {
            let changed = *changes.get(color).unwrap_or(color);
            if changed.alpha() != 255 {
                let variant = quoted(&variant.name);
                let cause = format!("has no alpha in its tables, but {variant} turns {color} in {name} into {changed}");
                return Err(refuse(cause, "leave that one out of `variants`"));
            }
            entry.push(rgb565(changed));
        }
    }
    let distinct = entries.iter().map(|(_, entry)| entry).collect::<IndexSet<_>>().len();
    if distinct > MOST_IN_A_FRAME {
        let cause = format!("holds {MOST_IN_A_FRAME} colours in a sprite, but {name} has {}", number(distinct));
        return Err(refuse(cause, "use fewer colours, or reduce them with a `swap` that has `\"match\": \"nearest\"`"));
    }
    Ok(entries)
}

/// Rounds to the nearest, as the engine's own palettes do.
fn rgb565(color: Rgba) -> u16 {
    let [r, g, b] = color.rgb().map(u16::from);
    let scaled = |channel: u16, most: u16| (channel * most + 127) / 255;
    scaled(r, 31) << 11 | scaled(g, 63) << 5 | scaled(b, 31)
}

/// What the engine keeps of a colour in an ESP32's TFT buffer: the top 3, 3 and 2 bits of its RGB565 channels.
pub(super) fn rgb332(color: Rgba) -> u16 {
    let wide = rgb565(color);
    let red = wide >> 11;
    let green = wide >> 5 & 63;
    let blue = wide & 31;
    (red >> 2) << 5 | (green >> 3) << 2 | blue >> 3
}
