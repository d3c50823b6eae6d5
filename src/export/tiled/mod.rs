//! Tiled: a tileset for each page and variant.

mod xml;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::cells::{Cell, Cells, terrain_color, terrain_tiles};
use super::context::step_times;
use super::{ExportContext, ExportFile, ExportFormat, Exporter};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::quoted;
use crate::frames::{Anim, Autotile};
use crate::geometry::ByName;
use crate::ids::FrameId;
use crate::raster::Size;
use crate::spec::TileKind;

pub(super) const FORMAT: ExportFormat =
    ExportFormat { repeats_for_variants: true, ..ExportFormat::new("tiled", |_| Some(Box::new(Tiled))) };

struct Tiled;

/// All of one page's tileset but its image, which differs by variant.
#[derive(Default)]
struct Tileset {
    size_in_cells: Size,
    properties: Properties,
    tiles: BTreeMap<u32, Tile>,
    wang_sets: Vec<WangSet>,
}

#[derive(Default)]
struct Tile {
    properties: Properties,
    /// These two become its objects, in pixels from the tile's top left.
    boxes: ByName<[i64; 4]>,
    points: ByName<[i64; 2]>,
    /// Tile ids, with milliseconds.
    animation: Vec<(u32, u32)>,
    /// How many keys of autotile maps lead to it.
    keys: usize,
}

type Properties = Vec<(String, Property)>;

enum Property {
    Text(String),
    Whole(u32),
    Number(f64),
    Flag(bool),
}

impl Property {
    /// JSON escapes most of what XML cannot hold, but not these two.
    fn json(value: &impl Serialize) -> Self {
        let text = serde_json::to_string(value).expect("every key is text");
        Self::Text(text.replace('\u{fffe}', "\\ufffe").replace('\u{ffff}', "\\uffff"))
    }
}

struct WangSet {
    name: String,
    kind: TileKind,
    color: [u8; 3],
    /// Tile ids with what they join, the fullest last.
    tiles: Vec<(u32, [bool; 8])>,
}

/// An animation as cells. Equal ones share a tile.
#[derive(PartialEq, Eq, Hash)]
struct CellAnim {
    cells: Vec<Cell>,
    milliseconds: Vec<u32>,
    looping: bool,
}

struct TilesetBuilder<'a> {
    cx: &'a ExportContext<'a>,
    cells: Cells<'a>,
    pages: Vec<Tileset>,
}

impl Exporter for Tiled {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        cx.refuse_premultiplied("Tiled")?;
        let mut builder = TilesetBuilder::new(cx)?;
        builder.add_frames()?;
        builder.add_anims()?;
        for (index, autotile) in cx.sheet.autotiles().iter().enumerate() {
            match autotile.kind {
                Some(kind) => builder.add_wang_set(autotile, kind, terrain_color(index))?,
                None => builder.add_named_tiles(autotile),
            }
        }
        let mut files = Vec::new();
        for (page, tileset) in builder.pages.iter().enumerate() {
            for variant in cx.sheet.atlas.base_and_variants() {
                let text =
                    xml::write(tileset, &builder.cells, cx.image(page, variant), cx.sheet.atlas.pages[page].size);
                files.push(cx.file(page, variant, "tsx", text));
            }
        }
        Ok(files)
    }
}

impl<'a> TilesetBuilder<'a> {
    fn new(cx: &'a ExportContext<'a>) -> Result<Self, Diagnostic> {
        let cells = Cells::of(cx).ok_or_else(|| {
            let help = "set `layout` to `stable` or `grid`, with a `cell` and no `trim`";
            cx.refuse("needs a grid, but the layout is tight", help)
        })?;
        for (key, size) in [("margin", cx.sheet.margin), ("padding", cx.sheet.padding)] {
            if size.w != size.h {
                let cause = format!("has one {key} for both directions, but `{key}` is {size}");
                return Err(cx.refuse(&cause, "make it one number"));
            }
        }
        let empty = |page| Tileset { size_in_cells: cells.page_size(page), ..Tileset::default() };
        Ok(Self { cx, pages: (0..cx.sheet.atlas.pages.len()).map(empty).collect(), cells })
    }

    /// Tiled counts the columns from the image's width, whatever the file says.
    fn id(&self, cell: Cell) -> u32 {
        cell.row * self.pages[cell.page].size_in_cells.w + cell.column
    }

    fn tile(&mut self, cell: Cell) -> &mut Tile {
        let id = self.id(cell);
        self.pages[cell.page].tiles.entry(id).or_default()
    }

    fn name(&self, frame: FrameId) -> &'a str {
        self.cx.sheet.frame(frame).name
    }

    fn add_frames(&mut self) -> Result<(), Diagnostic> {
        for (corner, frames) in self.cells.frames() {
            self.check_size(frames[0])?;
            let block = self.cells.block(frames[0]);
            for (across, down) in parts(block) {
                let mut properties = Vec::new();
                for (nth, &frame) in frames.iter().enumerate() {
                    properties.push((numbered("frame", nth), Property::Text(self.name(frame).to_owned())));
                    if let Some([x, y]) = self.cx.sheet.frame(frame).place.geometry.pivot {
                        properties.push((numbered("pivot_x", nth), Property::Number(x)));
                        properties.push((numbered("pivot_y", nth), Property::Number(y)));
                    }
                    if let Some(data) = &self.cx.sheet.frame(frame).place.geometry.data {
                        properties.push((numbered("data", nth), Property::json(data)));
                    }
                }
                if block.area() > 1 {
                    properties.push(("part_x".to_owned(), Property::Whole(across)));
                    properties.push(("part_y".to_owned(), Property::Whole(down)));
                }
                self.tile(corner.moved(across, down)).properties = properties;
            }
            self.add_boxes_and_points(corner, &frames)?;
        }
        Ok(())
    }

    /// The frames that share a tile must agree on them, because a game collides with all of a tile's objects.
    fn add_boxes_and_points(&mut self, corner: Cell, frames: &[FrameId]) -> Result<(), Diagnostic> {
        let geometry = |frame: FrameId| &self.cx.sheet.frame(frame).place.geometry;
        let boxes = &geometry(frames[0]).boxes;
        let points = &geometry(frames[0]).points;
        let differs = |&&frame: &&FrameId| geometry(frame).boxes != *boxes || geometry(frame).points != *points;
        if let Some(&odd) = frames[1..].iter().find(differs) {
            let [first, other] = [frames[0], odd].map(|frame| quoted(self.name(frame)));
            let cause = format!("gives a tile one set of boxes and points, but {first} and {other} share a tile");
            return Err(self.cx.refuse(&cause, "turn `dedupe` off").for_frame(self.name(odd)));
        }
        let tile = self.tile(corner);
        (tile.boxes, tile.points) = (boxes.clone(), points.clone());
        Ok(())
    }

    fn check_size(&self, frame: FrameId) -> Result<(), Diagnostic> {
        let size = self.cx.sheet.frame(frame).place.rect.size();
        let cell = self.cells.size;
        let gap = self.cells.gap;
        let fault = if !size.fits_in(cell) && gap.w > 0 {
            "would lose the pixels between its cells"
        } else if self.cells.shows_extrusion(frame) {
            "would show its extrusion"
        } else {
            return Ok(());
        };
        let cause = format!("cuts tiles of {cell}, so the {size} frame {} {fault}", quoted(self.name(frame)));
        let help = "set `padding` and `extrude` to 0, or move the frame to a sheet of its own size";
        Err(self.cx.refuse(&cause, help).for_frame(self.name(frame)))
    }

    /// The frames of an animation or a terrain must be in one tileset.
    fn page_of(&self, frames: &[FrameId], what: &str) -> Result<usize, Diagnostic> {
        let page = self.cells.corner(frames[0]).page;
        if frames.iter().all(|&frame| self.cells.corner(frame).page == page) {
            return Ok(page);
        }
        let cause = format!("has a tileset for each page, but {what} is on several pages");
        Err(self.cx.refuse(&cause, "raise `max_size`; on a stable sheet, also run `pack --compact`"))
    }

    fn add_anims(&mut self) -> Result<(), Diagnostic> {
        let anims = self.cx.sheet.anims();
        let cell_anims = anims.iter().map(|anim| self.cell_anim(anim)).collect::<Result<Vec<_>, _>>()?;
        let tiles = self.choose_tiles(&cell_anims)?;
        for (anim, cell_anim) in anims.iter().zip(&cell_anims) {
            let corner = *tiles.get(cell_anim).unwrap_or(&cell_anim.cells[0]);
            let id = Property::Whole(self.id(corner));
            let properties = &mut self.pages[corner.page].properties;
            properties.push((format!("animation:{}", anim.name), id));
            if !anim.events.is_empty() {
                properties.push((format!("events:{}", anim.name), Property::json(&anim.events)));
            }
            if let Some(data) = &anim.data {
                properties.push((format!("data:{}", anim.name), Property::json(data)));
            }
            if !tiles.contains_key(cell_anim) || !self.tile(corner).animation.is_empty() {
                continue;
            }
            for (across, down) in parts(self.cells.block(anim.frames[0])) {
                let ids = cell_anim.cells.iter().map(|cell| self.id(cell.moved(across, down)));
                let steps = ids.zip(cell_anim.milliseconds.iter().copied()).collect();
                let tile = self.tile(corner.moved(across, down));
                tile.animation = steps;
                tile.properties.push(("animation".to_owned(), Property::Text(anim.name.clone())));
                if !anim.looping {
                    tile.properties.push(("loop".to_owned(), Property::Flag(false)));
                }
            }
        }
        Ok(())
    }

    fn cell_anim(&self, anim: &Anim) -> Result<CellAnim, Diagnostic> {
        let what = format!("the animation {}", quoted(&anim.name));
        self.page_of(&anim.frames, &what)?;
        let block = self.cells.block(anim.frames[0]);
        if let Some(&odd) = anim.frames.iter().find(|&&frame| self.cells.block(frame) != block) {
            let cause = format!("animates cell by cell, but the frames of {what} take different numbers of cells");
            return Err(self.cx.refuse(&cause, "give them one `size`, with `align`").for_frame(self.name(odd)));
        }
        let cells = anim.frames.iter().map(|&frame| self.cells.corner(frame)).collect();
        let milliseconds = step_times(anim).iter().map(|ms| ms.round() as u32).collect();
        Ok(CellAnim { cells, milliseconds, looping: anim.looping })
    }

    /// In Tiled, a tile holds at most one animation. Each gets its first cell if that is free, or else another of its
    /// cells. An animation that shows only one cell needs no tile.
    fn choose_tiles<'c>(&self, all: &'c [CellAnim]) -> Result<FxHashMap<&'c CellAnim, Cell>, Diagnostic> {
        let sheet = self.cx.sheet;
        let mut seen = FxHashSet::default();
        let mut taken = FxHashSet::default();
        let mut tiles = FxHashMap::default();
        let mut waiting = Vec::new();
        for (anim, cell_anim) in sheet.anims().iter().zip(all) {
            let first = cell_anim.cells[0];
            if cell_anim.cells.iter().all(|&cell| cell == first) || !seen.insert(cell_anim) {
                continue;
            }
            if taken.insert(first) {
                tiles.insert(cell_anim, first);
            } else {
                waiting.push((anim, cell_anim));
            }
        }
        // A terrain tile must not turn into another when it is painted.
        taken.extend(sheet.autotiles().iter().flat_map(terrain_tiles).map(|tile| self.cells.corner(tile.frame)));
        waiting.sort_by_key(|(anim, _)| anim.frames.len());
        for (anim, cell_anim) in waiting {
            let Some(&free) = cell_anim.cells.iter().find(|cell| !taken.contains(cell)) else {
                let cause = format!("hangs one animation on a tile, but every tile of {} is taken", quoted(&anim.name));
                return Err(self.cx.refuse(&cause, "give it a frame of its own, such as a `copy`, with `dedupe` off"));
            };
            taken.insert(free);
            tiles.insert(cell_anim, free);
        }
        Ok(tiles)
    }

    fn add_wang_set(&mut self, autotile: &Autotile, kind: TileKind, color: [u8; 3]) -> Result<(), Diagnostic> {
        let terrain = terrain_tiles(autotile);
        let what = format!("the autotile map {}", quoted(&autotile.name));
        let frames: Vec<FrameId> = terrain.iter().map(|tile| tile.frame).collect();
        let page = self.page_of(&frames, &what)?;
        let mut owners = FxHashMap::default();
        for frame in frames {
            let name = self.name(frame);
            if self.cells.block(frame).area() > 1 {
                let cause = format!("paints terrain cell by cell, but {} of {what} takes several", quoted(name));
                return Err(self.cx.refuse(&cause, "set `cell` to the size of the tiles").for_frame(name));
            }
            if let Some(other) = owners.insert(self.cells.corner(frame), name) {
                let cause =
                    format!("gives a tile one mask, but {} and {} of {what} share a tile", quoted(other), quoted(name));
                return Err(self.cx.refuse(&cause, "turn `dedupe` off").for_frame(name));
            }
        }
        let tiles = terrain.iter().map(|tile| (self.id(self.cells.corner(tile.frame)), tile.joins)).collect();
        self.pages[page].wang_sets.push(WangSet { name: autotile.name.clone(), kind, color, tiles });
        Ok(())
    }

    fn add_named_tiles(&mut self, autotile: &Autotile) {
        for (key, frame) in &autotile.tiles {
            let tile = self.tile(self.cells.corner(*frame));
            tile.properties.push((numbered("map", tile.keys), Property::Text(autotile.name.clone())));
            tile.properties.push((numbered("map_key", tile.keys), Property::Text(key.clone())));
            tile.keys += 1;
        }
    }
}

/// Each cell of a block, as steps across and down from its corner.
fn parts(block: Size) -> impl Iterator<Item = (u32, u32)> {
    (0..block.h).flat_map(move |down| (0..block.w).map(move |across| (across, down)))
}

/// `frame`, `frame_2`, `frame_3`…: a tile has one property of each name.
fn numbered(key: &str, nth: usize) -> String {
    if nth == 0 { key.to_owned() } else { format!("{key}_{}", nth + 1) }
}
