//! Tiled: a tileset for each page and variant.

mod anims;
mod xml;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::cells::{Cell, Cells, terrain_color, terrain_tiles};
use super::{File, Job};
use crate::atlas::names;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::quoted;
use crate::frames::Autotile;
use crate::ids::FrameId;
use crate::raster::Size;
use crate::spec::TileKind;

/// All of one page's tileset but its image, which differs by variant.
struct Tileset {
    room: Size,
    properties: Properties,
    tiles: BTreeMap<u32, Tile>,
    wang_sets: Vec<WangSet>,
}

#[derive(Default)]
struct Tile {
    properties: Properties,
    /// Tile ids, with milliseconds.
    animation: Vec<(u32, u32)>,
    /// How many keys of named maps lead to it.
    keys: usize,
}

type Properties = Vec<(String, Property)>;

enum Property {
    Text(String),
    Whole(u32),
    Number(f64),
    Flag(bool),
}

struct WangSet {
    name: String,
    kind: TileKind,
    color: [u8; 3],
    /// Tile ids with what they join, the fullest last.
    tiles: Vec<(u32, [bool; 8])>,
}

struct Builder<'a> {
    job: &'a Job<'a>,
    cells: Cells<'a>,
    pages: Vec<Tileset>,
}

pub(super) fn files(job: &Job<'_>) -> Result<Vec<File>, Diagnostic> {
    let mut builder = Builder::new(job)?;
    builder.add_frames()?;
    builder.add_anims()?;
    for (index, map) in job.sheet.art.autotiles.iter().enumerate() {
        match map.kind {
            Some(kind) => builder.add_wang_set(map, kind, terrain_color(index))?,
            None => builder.add_named_tiles(map),
        }
    }
    let mut files = Vec::new();
    for (page, tileset) in builder.pages.iter().enumerate() {
        for look in job.sheet.atlas.base_and_variants() {
            let image = names::file(&job.sheet.name, page, look, "png");
            let text = xml::write(tileset, &builder.cells, &image, job.sheet.layout.pages[page]);
            if let Some(c) = text.chars().find(|c| matches!(c, '\u{fffe}' | '\u{ffff}')) {
                let cause = format!("is XML, in which a name cannot hold {}", c.escape_unicode());
                return Err(job.refuse(&cause, "take that character out of the name"));
            }
            files.push(job.file(page, look, "tsx", text));
        }
    }
    Ok(files)
}

impl<'a> Builder<'a> {
    fn new(job: &'a Job<'a>) -> Result<Self, Diagnostic> {
        let cells = Cells::of(job.sheet).ok_or_else(|| {
            let help = "set `layout` to `stable` or `grid`, with a `cell` and no `trim`";
            job.refuse("needs a grid, but the layout is tight", help)
        })?;
        for (key, size) in [("margin", job.sheet.packing.margin), ("padding", job.sheet.packing.padding)] {
            if size.w != size.h {
                let cause = format!("has one {key} for both directions, but `{key}` is {size}");
                return Err(job.refuse(&cause, "make it one number"));
            }
        }
        let empty = |page| Tileset {
            room: cells.room(page),
            properties: Vec::new(),
            tiles: BTreeMap::new(),
            wang_sets: Vec::new(),
        };
        Ok(Self { job, pages: (0..job.sheet.layout.pages.len()).map(empty).collect(), cells })
    }

    /// Tiled counts the columns from the image's width, whatever the file says.
    fn id(&self, cell: Cell) -> u32 {
        cell.row * self.pages[cell.page].room.w + cell.column
    }

    fn tile(&mut self, cell: Cell) -> &mut Tile {
        let id = self.id(cell);
        self.pages[cell.page].tiles.entry(id).or_default()
    }

    fn name(&self, frame: FrameId) -> &'a str {
        &self.job.sheet.art.frames[frame].name
    }

    fn add_frames(&mut self) -> Result<(), Diagnostic> {
        for (corner, frames) in self.cells.frames() {
            self.check_size(frames[0])?;
            let block = self.cells.block(frames[0]);
            for (across, down) in parts(block) {
                let mut properties = Vec::new();
                for (nth, &frame) in frames.iter().enumerate() {
                    properties.push((numbered("frame", nth), Property::Text(self.name(frame).to_owned())));
                    let pivot = ["pivot_x", "pivot_y"]
                        .into_iter()
                        .zip(self.job.sheet.art.frames[frame].geometry.pivot.into_iter().flatten());
                    properties.extend(pivot.map(|(key, share)| (numbered(key, nth), Property::Number(share))));
                }
                if block.area() > 1 {
                    let part = [("part_x", across), ("part_y", down)];
                    properties.extend(part.map(|(key, at)| (key.to_owned(), Property::Whole(at))));
                }
                self.tile(corner.moved(across, down)).properties = properties;
            }
        }
        Ok(())
    }

    fn check_size(&self, frame: FrameId) -> Result<(), Diagnostic> {
        let (size, cell, gap) = (self.cells.rect(frame).size(), self.cells.size, self.cells.gap);
        let fault = if !size.fits_in(cell) && gap.w > 0 {
            "would lose the pixels between its cells"
        } else if self.cells.shows_extrusion(frame) {
            "would show its extrusion"
        } else {
            return Ok(());
        };
        let cause = format!("cuts tiles of {cell}, so the {size} frame {} {fault}", quoted(self.name(frame)));
        let help = "set `padding` and `extrude` to 0, or move the frame to a sheet of its own size";
        Err(self.job.refuse(&cause, help).for_frame(self.name(frame)))
    }

    /// The frames of an animation or a terrain must be in one tileset.
    fn page_of(&self, frames: &[FrameId], what: &str) -> Result<usize, Diagnostic> {
        let page = self.cells.corner(frames[0]).page;
        if frames.iter().all(|&frame| self.cells.corner(frame).page == page) {
            return Ok(page);
        }
        let cause = format!("has a tileset for each page, but {what} is on several pages");
        Err(self.job.refuse(&cause, "raise `max_size`; on a stable sheet, also run `pack --compact`"))
    }

    fn add_wang_set(&mut self, map: &Autotile, kind: TileKind, color: [u8; 3]) -> Result<(), Diagnostic> {
        let (terrain, what) = (terrain_tiles(map), format!("the autotile map {}", quoted(&map.name)));
        let frames: Vec<FrameId> = terrain.iter().map(|tile| tile.frame).collect();
        let page = self.page_of(&frames, &what)?;
        let mut owners = FxHashMap::default();
        for frame in frames {
            let name = self.name(frame);
            if self.cells.block(frame).area() > 1 {
                let cause = format!("paints terrain cell by cell, but {} of {what} takes several", quoted(name));
                return Err(self.job.refuse(&cause, "set `cell` to the size of the tiles").for_frame(name));
            }
            if let Some(other) = owners.insert(self.cells.corner(frame), name) {
                let cause =
                    format!("gives a tile one mask, but {} and {} of {what} share a tile", quoted(other), quoted(name));
                return Err(self.job.refuse(&cause, "turn `dedupe` off").for_frame(name));
            }
        }
        let tiles = terrain.iter().map(|tile| (self.id(self.cells.corner(tile.frame)), tile.joins)).collect();
        self.pages[page].wang_sets.push(WangSet { name: map.name.clone(), kind, color, tiles });
        Ok(())
    }

    fn add_named_tiles(&mut self, map: &Autotile) {
        for (key, frame) in &map.tiles {
            let tile = self.tile(self.cells.corner(*frame));
            tile.properties.push((numbered("map", tile.keys), Property::Text(map.name.clone())));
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
