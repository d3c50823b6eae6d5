//! Makes a small project from any bytes, and compares every band that can be spliced with a plain swap of each pixel.
//! It does the same for each variant's fingerprint. A property test and a fuzz target both run it.

use std::path::Path;

use serde_json::{Value, json};

use super::compose::BandItems;
use super::splicer::Splicer;
use super::{ArrangedSheet, Channel};
use crate::codec::png::banded::{self, PngFormat};
use crate::diagnostic::Report;
use crate::fingerprint::Fingerprint;
use crate::frames::{Dedupe, FrameCaches, ItemsToPack, SheetArt, Variant};
use crate::fs::MemoryFiles;
use crate::ids::ItemId;
use crate::layout::{self, LayoutItem, LayoutRequest};
use crate::progress::Progress;
use crate::raster::{AlphaMode, Image, Rect, Rgba, Size};
use crate::source::{NoOutputs, SourceIndex};
use crate::spec::{Overrides, Spec};

const FRAMES: usize = 6;
/// They share bytes, so that matches start and end inside pixels. Some differ only in alpha.
const COLORS: [&str; 8] =
    ["00000000", "000001ff", "010001ff", "01000180", "010101ff", "ff0000ff", "ff000001", "0000ffff"];

/// Returns how many bands were spliced. Panics if one is wrong.
pub fn check(bytes: &[u8]) -> usize {
    let mut bytes = bytes.iter().copied().cycle();
    let mut pick = |count: usize| usize::from(bytes.next().unwrap_or(0)) % count;
    let sheet = sheet_of(&project(&mut pick));
    let size = sheet.layout.pages[0];
    let height = 1 + pick(24);
    let rows = (0..size.h).step_by(height).map(|top| top..size.h.min(top + height as u32));
    let items: Vec<ItemId> = ItemId::all(&sheet.layout.places).collect();
    let bands = BandItems::cut(&sheet, size, &items, rows.collect(), sheet.atlas.alpha);
    let band_count = bands.len();
    // A page's height decides only which search finds the matches.
    let format = PngFormat::rgba(Size::new(size.w, [size.h, 1 << 20][pick(2)]));
    let splicer = Splicer::new(&sheet, format.clone(), bands);

    let mut spliced_count = 0;
    for (variant, image) in sheet.art.variants.iter().zip(&sheet.page_images().unwrap()[1..]) {
        let visible = |color: Rgba| color.with_alpha(color.alpha());
        let page = Image::from_fn(size, |x, y| visible(stored_pixel(&sheet, variant, x, y)));
        assert_eq!(image.fingerprint, Fingerprint::of_image(&page), "{}", variant.name);
        for index in 0..band_count {
            let band = splicer.items(index);
            let recolored = band.recolored(&sheet, |item| sheet.pixels_of(item, Channel::Art(Some(variant))));
            let Some(tags) = recolored.tags() else { continue };
            let spliced = splicer.compress_with_holes(index, &tags).fill(&tags.byte_of_tag);
            let wanted = format.scanlines(band.rows.len(), |rows| {
                for (row, y) in rows.into_iter().zip(band.rows.clone()) {
                    for (pixel, x) in row.iter_mut().zip(0..) {
                        *pixel = stored_pixel(&sheet, variant, x, y);
                    }
                }
            });
            assert!(spliced.holds(&wanted), "rows {:?} of {}", band.rows, variant.name);
            spliced_count += 1;
        }
    }
    spliced_count
}

/// `pick(n)` gives a number below `n`.
fn project(pick: &mut impl FnMut(usize) -> usize) -> MemoryFiles {
    let cell = Size::new([1, 3, 8, 70][pick(4)], 1 + pick(6) as u32);
    let mut files = MemoryFiles::default();
    let mut frames = Vec::new();
    for frame in 0..FRAMES {
        let mut entry = json!({"name": format!("f{frame}")});
        if frame > 0 && pick(2) == 0 {
            // An equal frame is one long match, which a filter can break.
            entry["copy"] = json!(format!("f{}", frame - 1));
        } else {
            let mut color = Rgba::CLEAR;
            let mut run = 0;
            let art = Image::from_fn(cell, |_, _| {
                if run == 0 {
                    (color, run) = (Rgba::parse(COLORS[pick(8)]).unwrap_or_default().0, [1, 1, 2, 90][pick(4)]);
                }
                run -= 1;
                color
            });
            files = files.with(format!("source/f{frame}.png"), banded::encode(&art));
        }
        entry["team"] = json!(pick(3) > 0);
        frames.push(entry);
    }
    let alpha = pick(3);
    let spec = json!({
        "cell": [cell.w, cell.h], "columns": 1 + pick(4), "padding": pick(3), "margin": pick(2), "extrude": pick(3),
        "bleed": alpha == 1, "premultiply": alpha == 2, "frames": frames,
    });
    let team: Vec<String> = (0..3).map(|_| format!("{:02x}00{:02x}", pick(256), pick(2))).collect();
    let palette = json!({
        "slots": ["a", "b", "c"], "neutral": ["000001", "010001", "ff0000"], "teams": {"red": team},
        "variants": {"one": [swap(pick)], "two": [swap(pick), swap(pick)], "mixed": ["red", swap(pick)]},
    });
    files.with("bakesheet.json", spec.to_string()).with("palette.json", palette.to_string())
}

fn swap(pick: &mut impl FnMut(usize) -> usize) -> Value {
    let mut swap = json!({"map": {}});
    for _ in 0..1 + pick(5) {
        // With 6 digits a key matches any alpha, and a result keeps it.
        let [from, to] = [(); 2].map(|()| format!("#{}", &COLORS[pick(8)][..[6, 8][pick(2)]]));
        swap["map"][from] = json!(to);
    }
    if let Some(&filter) = ["only", "except"].get(pick(4)) {
        swap[filter] = json!(format!("f{}", pick(FRAMES)));
    }
    swap
}

/// For a project whose frames are all one cell in size.
pub(super) fn sheet_of(files: &MemoryFiles) -> ArrangedSheet {
    let report = &mut Report::default();
    let progress = &Progress::default();
    let spec = Spec::read(Path::new("bakesheet.json"), &Overrides::default(), files, report).unwrap().remove(0);
    let sources = SourceIndex::scan(&spec, &NoOutputs, files, report).unwrap().into();
    let art = SheetArt::build(&spec, sources, files, &FrameCaches::default(), progress, report).unwrap().0;
    let cell = art.default_size.cell;
    let settings = &spec.settings;
    let items = art.frames.iter().map(|frame| LayoutItem { name: &frame.name, size: cell }).collect();
    let request = LayoutRequest { items, anims: Vec::new(), autotiles: Vec::new(), cell, settings };
    let layout = layout::arrange(&request, None).unwrap();
    let items = ItemsToPack::new(&art, false, Dedupe::Never);
    ArrangedSheet::new(settings, art, items, layout)
}

/// The slow way to one pixel of the file, which shares no painting with the encoder.
fn stored_pixel(sheet: &ArrangedSheet, variant: &Variant, x: u32, y: u32) -> Rgba {
    let (own_frame, color) = swapped_pixel(sheet, variant, x, y);
    match sheet.atlas.alpha {
        AlphaMode::Premultiplied => color.premultiplied(),
        AlphaMode::Bleed if !color.is_visible() => {
            for (across, down) in [(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)] {
                let (frame, near) =
                    swapped_pixel(sheet, variant, x.wrapping_add_signed(across), y.wrapping_add_signed(down));
                if near.is_visible() && (own_frame.is_none() || own_frame == frame) {
                    return Rgba::from_bits(near.bits() & 0xff_ffff);
                }
            }
            color
        }
        _ => color,
    }
}

/// The item that covers a pixel of the page, and its colour there.
fn swapped_pixel(sheet: &ArrangedSheet, variant: &Variant, x: u32, y: u32) -> (Option<ItemId>, Rgba) {
    let covers = |rect: Rect| (rect.x..rect.right()).contains(&x) && (rect.y..rect.bottom()).contains(&y);
    let Some(item) = ItemId::all(&sheet.layout.places).find(|&item| covers(sheet.extruded_rect(item))) else {
        return (None, Rgba::CLEAR);
    };
    let rect = sheet.layout.places[item].rect;
    let id = sheet.items.items[item].frame;
    let frame = &sheet.art.frames[id];
    let drawn =
        frame.sprite.image.get(x.clamp(rect.x, rect.right() - 1) - rect.x, y.clamp(rect.y, rect.bottom() - 1) - rect.y);
    (Some(item), variant.changes(id, frame, &[drawn]).first().map_or(drawn, |&(_, to)| to))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    #[test]
    fn a_spliced_band_inflates_to_a_plain_swap_of_each_pixel() {
        let config = Config { rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::with_cases(200) };
        let spliced = Cell::new(0);
        let check = |bytes: Vec<u8>| {
            spliced.set(spliced.get() + super::check(&bytes));
            Ok(())
        };
        TestRunner::new(config).run(&prop::collection::vec(any::<u8>(), 1..600), check).unwrap();
        assert!(spliced.get() > 500, "only {} bands were spliced", spliced.get());
    }
}
