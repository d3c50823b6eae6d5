//! `TileSet`: a source for each page, and a terrain set for each autotile map that has a kind.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pages;
use super::physics::PhysicsLayers;
use super::values::{self, string};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::quoted;
use crate::export::cells::{Cell, Cells, terrain_color, terrain_tiles};
use crate::export::context::{ExportContext, step_times};
use crate::frames::Anim;
use crate::ids::FrameId;
use crate::raster::Size;
use crate::spec::TileKind;

#[rustfmt::skip]
const PEERING_BITS: [&str; 8] = [
    "top_side", "top_right_corner", "right_side", "bottom_right_corner",
    "bottom_side", "bottom_left_corner", "left_side", "top_left_corner",
];

/// Godot's number for the type. A layer of custom data needs one: with the type "any", it loads as null.
const DICTIONARY: u32 = 27;

/// For each frame in a terrain: the index of every terrain set that it is in, with what it joins there.
type FrameTerrains = FxHashMap<FrameId, Vec<(usize, [bool; 8])>>;

/// Godot plays the cells that follow an animated tile. Those cells cannot be tiles themselves.
#[derive(Default)]
struct AnimatedTiles<'a> {
    /// The animation that starts in a cell, and how many of its steps are in each row.
    starts: FxHashMap<Cell, (&'a Anim, usize)>,
    later_steps: FxHashSet<Cell>,
}

/// What follows the list of textures. Godot needs a source's grid before its tiles, and a set before its terrain.
pub(super) fn body(
    cx: &ExportContext<'_>,
    cells: &Cells<'_>,
    physics: Option<&[String]>,
) -> Result<String, Diagnostic> {
    let physics = PhysicsLayers::new(cx, physics)?;
    let mut has_custom_data = false;
    let (terrains, terrain_sets) = terrains(cx, cells)?;
    let animated = AnimatedTiles::find(cx, cells);
    let mut sources: Vec<String> = (0..cx.sheet.atlas.pages.len()).map(|page| source(cx, page, cells)).collect();
    for (cell, frames) in cells.frames().into_iter().filter(|(cell, _)| !animated.later_steps.contains(cell)) {
        let name = |frame: FrameId| string(cx.sheet.frame(frame).name);
        if cells.shows_extrusion(frames[0]) {
            sources[cell.page] += &format!("; No tile for {}: it would show its extrusion.\n", name(frames[0]));
            continue;
        }
        let mut add = |line: String| sources[cell.page] += &format!("{}:{}/{line}\n", cell.column, cell.row);
        if cells.block(frames[0]).area() > 1 {
            add(format!("size_in_atlas = {}", pair(cells.block(frames[0]))));
        }
        if let Some((anim, columns)) = animated.starts.get(&cell) {
            add(format!("animation_columns = {columns}"));
            for (step, ms) in step_times(anim).iter().enumerate() {
                add(format!("animation_frame_{step}/duration = {:?}", ms / 1000.0));
            }
        }
        // A tile has one name and one place in a terrain, so each further one is an alternative tile.
        let alternatives = frames.iter().flat_map(|&frame| match terrains.get(&frame) {
            Some(all) => all.iter().map(|terrain| (frame, Some(terrain))).collect(),
            None => vec![(frame, None)],
        });
        for (id, (frame, terrain)) in alternatives.enumerate() {
            add(format!("{id} = {id}"));
            if let Some((set, joins)) = terrain {
                add(format!("{id}/terrain_set = {set}"));
                add(format!("{id}/terrain = 0"));
                for (bit, _) in PEERING_BITS.iter().zip(joins).filter(|(_, is_joined)| **is_joined) {
                    add(format!("{id}/terrains_peering_bit/{bit} = 0"));
                }
            }
            add(format!("{id}/custom_data_0 = {}", name(frame)));
            let geometry = &cx.sheet.frame(frame).place.geometry;
            for (layer, value) in (1..).zip(values::of_tile(geometry)) {
                let Some(value) = value else { continue };
                add(format!("{id}/custom_data_{layer} = {value}"));
                has_custom_data = true;
            }
            for polygon in physics.polygons(geometry, cells.block_pixels(frame)) {
                add(format!("{id}/{polygon}"));
            }
        }
    }
    let mut resource = format!("[resource]\ntile_size = {}\n{terrain_sets}", pair(cells.size));
    resource += "custom_data_layer_0/name = \"frame\"\ncustom_data_layer_0/type = 4\n";
    if has_custom_data {
        for (layer, name) in (1..).zip(values::FRAME_KEYS) {
            resource += &format!(
                "custom_data_layer_{layer}/name = \"{name}\"\ncustom_data_layer_{layer}/type = {DICTIONARY}\n"
            );
        }
    }
    resource += &physics.declaration();
    resource.extend((0..sources.len()).map(|page| format!("sources/{page} = SubResource(\"source{page}\")\n")));
    sources.push(resource);
    Ok(sources.join("\n"))
}

fn pair(size: Size) -> String {
    format!("Vector2i({}, {})", size.w, size.h)
}

fn source(cx: &ExportContext<'_>, page: usize, cells: &Cells<'_>) -> String {
    let [margin, gap, size] = [cells.margin, cells.gap, cells.size].map(pair);
    let texture = pages::reference(cx, page);
    format!(
        "[sub_resource type=\"TileSetAtlasSource\" id=\"source{page}\"]\ntexture = {texture}\n\
         margins = {margin}\nseparation = {gap}\ntexture_region_size = {size}\n"
    )
}

/// The frames' terrains, and the lines that declare the sets.
fn terrains(cx: &ExportContext<'_>, cells: &Cells<'_>) -> Result<(FrameTerrains, String), Diagnostic> {
    let mut terrains = FrameTerrains::default();
    let mut lines = String::new();
    let autotiles = cx.sheet.autotiles().iter().filter_map(|autotile| Some((autotile, autotile.kind?)));
    for (set, (autotile, kind)) in autotiles.enumerate() {
        for tile in terrain_tiles(autotile) {
            if cells.block(tile.frame).area() > 1 || cells.shows_extrusion(tile.frame) {
                let name = cx.sheet.frame(tile.frame).name;
                let size = cx.sheet.frame(tile.frame).place.rect.size();
                let cause = format!("paints terrain in cells of {}, but {} is {size}", cells.size, quoted(name));
                return Err(cx.refuse(&cause, "set `cell` to the size of the tiles").for_frame(name));
            }
            terrains.entry(tile.frame).or_default().push((set, tile.joins));
        }
        let mode = match kind {
            TileKind::Blob47 => 0,
            TileKind::Corner16 => 1,
            TileKind::Edge16 => 2,
        };
        let [r, g, b] = terrain_color(set).map(|channel| f64::from(channel) / 255.0);
        lines += &format!("terrain_set_{set}/mode = {mode}\n");
        lines += &format!("terrain_set_{set}/terrain_0/name = {}\n", string(&autotile.name));
        lines += &format!("terrain_set_{set}/terrain_0/color = Color({r}, {g}, {b}, 1)\n");
    }
    Ok((terrains, lines))
}

impl<'a> AnimatedTiles<'a> {
    fn find(cx: &ExportContext<'a>, cells: &Cells<'_>) -> Self {
        let frames = cells.frames();
        let tiles = cx.sheet.autotiles().iter().flat_map(|autotile| &autotile.tiles);
        let in_autotiles: FxHashSet<FrameId> = tiles.map(|&(_, frame)| frame).collect();
        let mut found = Self::default();
        for anim in cx.sheet.anims() {
            let Some(columns) = animation_columns(anim, cells) else { continue };
            let steps: Vec<Cell> = anim.frames.iter().map(|&frame| cells.corner(frame)).collect();
            let is_free = |cell| !found.starts.contains_key(cell) && !found.later_steps.contains(cell);
            let needs_no_tile = |cell| matches!(frames[cell][..], [frame] if !in_autotiles.contains(&frame));
            if steps.iter().all(is_free) && steps[1..].iter().all(needs_no_tile) {
                found.starts.insert(steps[0], (anim, columns));
                found.later_steps.extend(&steps[1..]);
            }
        }
        found
    }
}

/// How many steps are in each row, if the animation loops and its steps are in the cells that Godot would play.
fn animation_columns(anim: &Anim, cells: &Cells<'_>) -> Option<usize> {
    let first = cells.corner(anim.frames[0]);
    let block = cells.block(anim.frames[0]);
    let columns = anim.frames.iter().take_while(|&&frame| cells.corner(frame).row == first.row).count();
    let is_in_place = |(step, &frame): (usize, &FrameId)| {
        cells.corner(frame) == first.moved((step % columns) as u32 * block.w, (step / columns) as u32 * block.h)
            && cells.block(frame) == block
            && !cells.shows_extrusion(frame)
    };
    (anim.looping && anim.frames.len() > 1 && anim.frames.iter().enumerate().all(is_in_place)).then_some(columns)
}
