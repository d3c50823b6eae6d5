//! A Defold tile source for each page and variant: the message `TileSet` of `tile_ddf.proto`, as text.

use std::path::{Path, PathBuf};

use super::cells::Cells;
use super::code::{Language, literal};
use super::context::step_times;
use super::{ExportContext, ExportFile, ExportFormat, Exporter, OptionReader};
use crate::diagnostic::{Diagnostic, words};
use crate::frames::Anim;
use crate::fs::nearest_with;
use crate::syntax::name;

pub(super) const FORMAT: ExportFormat =
    ExportFormat { repeats_for_variants: true, ..ExportFormat::new("defold", read) };

/// Both have their links resolved.
struct Defold {
    /// That of the tile sources.
    folder: PathBuf,
    /// The folder where Defold's paths start.
    root: PathBuf,
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let files = options.files;
    let folder = options.real_folder_of_file();
    let root = nearest_with("game.project", &folder, files);
    Some(Box::new(Defold { root: root.unwrap_or_else(|| files.real_path(options.folder)), folder }))
}

impl Exporter for Defold {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        cx.refuse_premultiplied("Defold")?;
        let cells = Cells::of(cx).ok_or_else(|| {
            cx.refuse("needs a grid, but the layout is tight", "set `layout` to `rows`, with a `cell` and no `trim`")
        })?;
        let mut fields = vec![grid_fields(cx, &cells)?; cx.sheet.atlas.pages.len()];
        for anim in cx.sheet.anims() {
            fields[cells.corner(anim.frames[0]).page] += &animation(cx, &cells, anim)?;
        }
        let mut files = Vec::new();
        for (index, (page, fields)) in cx.sheet.atlas.pages.iter().zip(fields).enumerate() {
            for (variant, image) in page.images() {
                // Defold packs the tiles again. The extrusion there keeps seams out of a tile map.
                let text = format!("image: {}\n{fields}extrude_borders: 2\n", self.resource(cx, image)?);
                files.push(cx.file(index, variant, "tilesource", text));
            }
        }
        Ok(files)
    }
}

impl Defold {
    fn resource(&self, cx: &ExportContext<'_>, image: &str) -> Result<String, Diagnostic> {
        let path = name::followed(&self.folder, image);
        let under = path.strip_prefix(&self.root).map_err(|_| {
            let cause = format!("cannot name {}, which is outside the game's folder", words::path(Path::new(image)));
            cx.refuse(&cause, "put the image under the folder that has `game.project`")
        })?;
        Ok(literal(&format!("/{}", words::slashed(under)), Language::Protobuf))
    }
}

/// Defold's margin goes around every tile, and not around the page. So two margins are part of each gap.
fn grid_fields(cx: &ExportContext<'_>, cells: &Cells<'_>) -> Result<String, Diagnostic> {
    let Cells { size, margin, gap, .. } = *cells;
    if margin.w != margin.h || gap.w != gap.h {
        return Err(cx.refuse("has one margin and one padding for both directions", "make each of them one number"));
    }
    let spacing = gap.w.checked_sub(2 * margin.w).ok_or_else(|| {
        cx.refuse("has a margin around every tile, so `padding` must be at least twice `margin`", "set `margin` to 0")
    })?;
    if let Some(odd) = cx.sheet.frames().find(|frame| frame.place.rect.size() != size) {
        let cause = format!("cuts tiles of {size}, but {} is {}", words::quoted(odd.name), odd.place.rect.size());
        let help = "pad the frame with `align`, or move it to a sheet of its own size";
        return Err(cx.refuse(&cause, help).for_frame(odd.name));
    }
    Ok(format!("tile_width: {}\ntile_height: {}\ntile_margin: {}\ntile_spacing: {spacing}\n", size.w, size.h, margin.w))
}

fn animation(cx: &ExportContext<'_>, cells: &Cells<'_>, anim: &Anim) -> Result<String, Diagnostic> {
    let shown = words::quoted(&anim.name);
    let page = cells.corner(anim.frames[0]).page;
    let mut tiles = Vec::new();
    for cell in anim.frames.iter().map(|&frame| cells.corner(frame)) {
        if cell.page != page {
            let cause = format!("has a tile source for each page, but {shown} is on several pages");
            return Err(cx.refuse(&cause, "raise `max_size`; on a stable sheet, also run `pack --compact`"));
        }
        tiles.push(cell.row * cells.page_size(page).w + cell.column + 1);
    }
    let (start, end, direction) = run_of(&tiles).ok_or_else(|| {
        let cause = format!("plays tiles that follow each other, but those of {shown} do not");
        let help = "set `layout` to `rows`, and turn `dedupe` off; for a frame that plays twice, use a `copy`";
        cx.refuse(&cause, help)
    })?;

    // Aseprite stores whole milliseconds, so its 83 ms are 12 fps.
    let times = step_times(anim);
    let fps = (1000.0 * times.len() as f64 / times.iter().sum::<f64>()).round().max(1.0);
    if let Some(time) = times.iter().find(|&time| (time - 1000.0 / fps).abs() >= 1.0) {
        let cause = format!("plays all steps at one whole `fps`, but {shown} has a step of {time:.0} ms");
        return Err(cx.refuse(&cause, &format!("in `anims`, give it `\"fps\": {fps}` and no `durations`")));
    }
    Ok(format!(
        "animations {{\n  id: {}\n  start_tile: {start}\n  end_tile: {end}\n  playback: PLAYBACK_{}_{direction}\n  \
         fps: {fps}\n}}\n",
        literal(&anim.name, Language::Protobuf),
        if anim.looping { "LOOP" } else { "ONCE" },
    ))
}

/// The first tile, the last one and the direction that give these steps.
fn run_of(tiles: &[u32]) -> Option<(u32, u32, &'static str)> {
    let start = *tiles.iter().min()?;
    let end = *tiles.iter().max()?;
    let steps = || tiles.iter().copied();
    let direction = if steps().eq(start..=end) {
        "FORWARD"
    } else if steps().eq((start..=end).rev()) {
        "BACKWARD"
    } else if steps().eq((start..=end).chain((start + 1..end).rev())) {
        "PINGPONG"
    } else {
        return None;
    };
    Some((start, end, direction))
}
