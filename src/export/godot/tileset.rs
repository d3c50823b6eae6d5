//! `TileSet`: a source for each page, and a terrain set for each autotile map that has a kind.

use rustc_hash::{FxHashMap, FxHashSet};

use super::string;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::quoted;
use crate::export::cells::{Cell, Cells, terrain_color, terrain_tiles};
use crate::export::{Job, step_times};
use crate::frames::Anim;
use crate::ids::FrameId;
use crate::raster::Size;
use crate::spec::TileKind;

const PEERING_BITS: [&str; 8] = [
    "top_side",
    "top_right_corner",
    "right_side",
    "bottom_right_corner",
    "bottom_side",
    "bottom_left_corner",
    "left_side",
    "top_left_corner",
];

/// For each frame in a terrain: the index of every terrain set that it is in, with what it joins there.
type Roles = FxHashMap<FrameId, Vec<(usize, [bool; 8])>>;

/// Animated tiles. Godot plays the cells that follow a tile, and those are then no tiles themselves.
#[derive(Default)]
struct Strips {
    /// The steps in each row, and each step's milliseconds.
    starts: FxHashMap<Cell, (usize, Vec<f64>)>,
    later_steps: FxHashSet<Cell>,
}

/// All that follows the list of textures. Godot needs a source's grid before its tiles, and a set before its terrain.
pub(super) fn body(job: &Job<'_>, cells: &Cells<'_>) -> Result<String, Diagnostic> {
    let (roles, terrain_sets) = terrains(job, cells)?;
    let strips = Strips::find(job, cells);
    let mut sources: Vec<Vec<String>> = (0..job.sheet.layout.pages.len()).map(|page| source(page, cells)).collect();
    for (cell, frames) in cells.frames().into_iter().filter(|(cell, _)| !strips.later_steps.contains(cell)) {
        let name = |frame: FrameId| string(&job.sheet.art.frames[frame].name);
        if cells.shows_extrusion(frames[0]) {
            sources[cell.page].push(format!("; No tile for {}: it would show its extrusion.", name(frames[0])));
            continue;
        }
        let block = cells.block(frames[0]);
        let mut lines = Vec::from_iter((block.area() > 1).then(|| format!("size_in_atlas = {}", pair(block))));
        if let Some((columns, times)) = strips.starts.get(&cell) {
            lines.push(format!("animation_columns = {columns}"));
            let seconds = times.iter().map(|ms| ms / 1000.0).enumerate();
            lines.extend(seconds.map(|(step, time)| format!("animation_frame_{step}/duration = {time:?}")));
        }
        // A tile has one name and one place in a terrain, so each further one is an alternative tile.
        let uses = frames.iter().flat_map(|&frame| match roles.get(&frame) {
            Some(roles) => roles.iter().map(|role| (frame, Some(role))).collect(),
            None => vec![(frame, None)],
        });
        for (id, (frame, role)) in uses.enumerate() {
            lines.push(format!("{id} = {id}"));
            if let Some((set, joins)) = role {
                lines.extend([format!("{id}/terrain_set = {set}"), format!("{id}/terrain = 0")]);
                let bits = PEERING_BITS.iter().zip(joins).filter(|(_, is_joined)| **is_joined);
                lines.extend(bits.map(|(bit, _)| format!("{id}/terrains_peering_bit/{bit} = 0")));
            }
            lines.push(format!("{id}/custom_data_0 = {}", name(frame)));
        }
        sources[cell.page].extend(lines.iter().map(|line| format!("{}:{}/{line}", cell.column, cell.row)));
    }
    let mut resource = vec!["[resource]".to_owned(), format!("tile_size = {}", pair(cells.size))];
    resource.extend(terrain_sets);
    resource.extend(["custom_data_layer_0/name = \"frame\"", "custom_data_layer_0/type = 4"].map(str::to_owned));
    resource.extend((0..sources.len()).map(|page| format!("sources/{page} = SubResource(\"source{page}\")")));
    Ok(sources.iter().chain([&resource]).map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n"))
}

fn pair(size: Size) -> String {
    format!("Vector2i({}, {})", size.w, size.h)
}

fn source(page: usize, cells: &Cells<'_>) -> Vec<String> {
    vec![
        format!("[sub_resource type=\"TileSetAtlasSource\" id=\"source{page}\"]"),
        format!("texture = ExtResource(\"page{page}\")"),
        format!("margins = {}", pair(cells.margin)),
        format!("separation = {}", pair(cells.gap)),
        format!("texture_region_size = {}", pair(cells.size)),
    ]
}

/// The frames' roles, and the lines that declare the sets.
fn terrains(job: &Job<'_>, cells: &Cells<'_>) -> Result<(Roles, Vec<String>), Diagnostic> {
    let (mut roles, mut lines) = (Roles::default(), Vec::new());
    let maps = job.sheet.art.autotiles.iter().filter_map(|map| Some((map, map.kind?)));
    for (set, (map, kind)) in maps.enumerate() {
        for tile in terrain_tiles(map) {
            let (name, size) = (&job.sheet.art.frames[tile.frame].name, cells.rect(tile.frame).size());
            if cells.block(tile.frame).area() > 1 || cells.shows_extrusion(tile.frame) {
                let cause = format!("paints terrain in cells of {}, but {} is {size}", cells.size, quoted(name));
                return Err(job.refuse(&cause, "set `cell` to the size of the tiles").for_frame(name));
            }
            roles.entry(tile.frame).or_default().push((set, tile.joins));
        }
        let mode = match kind {
            TileKind::Blob47 => 0,
            TileKind::Corner16 => 1,
            TileKind::Edge16 => 2,
        };
        let [r, g, b] = terrain_color(set).map(|channel| f64::from(channel) / 255.0);
        lines.extend([
            format!("terrain_set_{set}/mode = {mode}"),
            format!("terrain_set_{set}/terrain_0/name = {}", string(&map.name)),
            format!("terrain_set_{set}/terrain_0/color = Color({r}, {g}, {b}, 1)"),
        ]);
    }
    Ok((roles, lines))
}

impl Strips {
    fn find(job: &Job<'_>, cells: &Cells<'_>) -> Self {
        let (art, frames) = (&job.sheet.art, cells.frames());
        let mapped: FxHashSet<FrameId> = art.autotiles.iter().flat_map(|map| &map.tiles).map(|tile| tile.1).collect();
        let mut strips = Self::default();
        for (anim, clip) in art.anims.iter().zip(job.sheet.atlas.anims.values()) {
            let Some(columns) = strip_columns(anim, cells) else { continue };
            let steps: Vec<Cell> = anim.frames.iter().map(|&frame| cells.corner(frame)).collect();
            let is_free = |cell| !strips.starts.contains_key(cell) && !strips.later_steps.contains(cell);
            let is_spare = |cell| matches!(frames[cell][..], [frame] if !mapped.contains(&frame));
            if steps.iter().all(is_free) && steps[1..].iter().all(is_spare) {
                strips.starts.insert(steps[0], (columns, step_times(clip)));
                strips.later_steps.extend(&steps[1..]);
            }
        }
        strips
    }
}

/// How many steps are in each row, if the animation loops and its steps lie as Godot walks them.
fn strip_columns(anim: &Anim, cells: &Cells<'_>) -> Option<usize> {
    let (first, block) = (cells.corner(anim.frames[0]), cells.block(anim.frames[0]));
    let columns = anim.frames.iter().take_while(|&&frame| cells.corner(frame).row == first.row).count();
    let is_in_place = |(step, &frame): (usize, &FrameId)| {
        cells.corner(frame) == first.moved((step % columns) as u32 * block.w, (step / columns) as u32 * block.h)
            && cells.block(frame) == block
            && !cells.shows_extrusion(frame)
    };
    (anim.looping && anim.frames.len() > 1 && anim.frames.iter().enumerate().all(is_in_place)).then_some(columns)
}
