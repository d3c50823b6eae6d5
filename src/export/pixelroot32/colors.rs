//! The colour table. Teams share the pixel data, so two pixels share an entry only if they are equal in every team.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::{number, quoted};
use crate::export::Job;
use crate::frames::Frame;
use crate::ids::FrameId;
use crate::raster::Rgba;

pub(super) const ENTRIES: usize = 16;
/// The value 0 is always clear.
const MOST_IN_A_FRAME: usize = 15;

/// One entry's RGB565 value as drawn, and then in each team and variant.
type Ink = Vec<u16>;

pub(super) struct Inks {
    pub table: Vec<Ink>,
    /// For each frame, the entry of each visible colour.
    pub of_frame: Vec<FxHashMap<Rgba, u8>>,
}

impl Inks {
    pub fn of(job: &Job<'_>) -> Result<Self, Diagnostic> {
        let art = &job.sheet.art;
        let mut table: IndexSet<Ink> = IndexSet::new();
        let mut found = Vec::new();
        for (index, frame) in art.frame_ids().zip(&art.frames) {
            let entries = inks_of(job, index, frame)?.into_iter().map(|(color, ink)| (color, table.insert_full(ink).0));
            found.push(entries.collect::<Vec<_>>());
            if table.len() > ENTRIES {
                let name = quoted(&frame.name);
                let cause = format!("has a table of {ENTRIES} colours, but {name} brings the sheet to {}", table.len());
                let help = "use fewer colours, or split the sheet; a colour counts twice if a team changes it in only \
                            some frames";
                return Err(job.refuse(&cause, help).for_frame(&frame.name));
            }
        }
        // Games clear the screen with entry 0, `Color::Black`, so it is black unless the art needs all the entries.
        let black = vec![0; art.variants.len() + 1];
        let mut sorted = table.clone();
        if table.len() < ENTRIES || table.contains(&black) {
            sorted.shift_insert(0, black);
        }
        let entry = |old: usize| sorted.get_index_of(&table[old]).unwrap_or(old) as u8;
        let of_frame = found.iter().map(|colors| colors.iter().map(|&(color, old)| (color, entry(old))).collect());
        Ok(Self { of_frame: of_frame.collect(), table: sorted.into_iter().collect() })
    }

    /// Whether no team or variant changes an entry.
    pub fn is_constant(&self, entry: u8) -> bool {
        self.table[usize::from(entry)].windows(2).all(|pair| pair[0] == pair[1])
    }
}

fn inks_of(job: &Job<'_>, index: FrameId, frame: &Frame) -> Result<Vec<(Rgba, Ink)>, Diagnostic> {
    let refuse = |cause: String, help: &str| job.refuse(&cause, help).for_frame(&frame.name);
    let (name, image) = (quoted(&frame.name), &frame.sprite.image);
    if image.size().w.max(image.size().h) > u8::MAX.into() {
        let cause = format!("holds sprites of up to 255x255, but {name} is {}", image.size());
        return Err(refuse(cause, "cut it into pieces with `slice`"));
    }
    let colors: Vec<Rgba> = frame.sprite.colors().iter().copied().filter(|color| color.is_visible()).collect();
    if let Some(at) = image.pixels().iter().position(|color| !matches!(color.alpha(), 0 | 255)) {
        let (x, y) = (at as u32 % image.size().w, at as u32 / image.size().w);
        let cause = format!("has no partial alpha, but {name} has {} at {x},{y}", image.get(x, y));
        return Err(refuse(cause, "make each pixel opaque or clear"));
    }
    let mut inks: Vec<(Rgba, Ink)> = colors.iter().map(|&color| (color, vec![rgb565(color)])).collect();
    for look in &job.sheet.art.variants {
        let changes: FxHashMap<Rgba, Rgba> = look.changes(index, frame, &colors).into_iter().collect();
        for (color, ink) in &mut inks {
            let changed = *changes.get(color).unwrap_or(color);
            if changed.alpha() != 255 {
                let look = quoted(&look.name);
                let cause = format!("has no alpha in its tables, but {look} turns {color} in {name} into {changed}");
                return Err(refuse(cause, "leave that one out of `variants`"));
            }
            ink.push(rgb565(changed));
        }
    }
    let distinct = inks.iter().map(|(_, ink)| ink).collect::<IndexSet<_>>().len();
    if distinct > MOST_IN_A_FRAME {
        let cause = format!("holds {MOST_IN_A_FRAME} colours in a sprite, but {name} has {}", number(distinct));
        return Err(refuse(cause, "use fewer colours, or reduce them with a `swap` that has `\"match\": \"nearest\"`"));
    }
    Ok(inks)
}

/// Rounds to the nearest, as the engine's own palettes do.
fn rgb565(color: Rgba) -> u16 {
    let [r, g, b] = color.rgb().map(u16::from);
    let scaled = |channel: u16, most: u16| (channel * most + 127) / 255;
    scaled(r, 31) << 11 | scaled(g, 63) << 5 | scaled(b, 31)
}

/// What the engine keeps of a colour in an ESP32's TFT buffer: the top 3, 3 and 2 bits of its RGB565 channels.
pub fn rgb332(color: Rgba) -> u16 {
    let wide = rgb565(color);
    let (red, green, blue) = (wide >> 11, wide >> 5 & 63, wide & 31);
    (red >> 2) << 5 | (green >> 3) << 2 | blue >> 3
}
