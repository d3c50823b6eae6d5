//! Finds autotile edges that do not meet.
//!
//! Edges with the same neighbours around them should look alike, on every tile and on both of the sides that meet.
//! An edge that differs from the others is the fault.

use std::collections::BTreeMap;

use super::{Linter, finding};
use crate::diagnostic::{Lint, words};
use crate::frames::{Autotile, Frame};
use crate::ids::FrameId;
use crate::raster::Rgba;
use crate::spec::TileKind;

/// A squared distance. Two shades of one texture are closer than this, but a wall and its floor are not.
const CLASH: u32 = 48 * 48;

/// A side's name, its point of the compass, and the four points around it from top to bottom or left to right.
const SIDES: [(&str, usize, [usize; 4]); 4] =
    [("top", 0, [6, 7, 1, 2]), ("right", 2, [0, 1, 3, 4]), ("bottom", 4, [6, 5, 3, 2]), ("left", 6, [0, 7, 5, 4])];

struct Edge {
    frame: FrameId,
    side: usize,
    pixels: Vec<Rgba>,
}

impl Linter<'_> {
    pub(super) fn seams(&mut self) {
        // For each frame and side, the positions of the odd pixels along the edge.
        let mut faults: BTreeMap<FrameId, BTreeMap<usize, Vec<usize>>> = BTreeMap::new();
        for autotile in &self.art.autotiles {
            let is_on = |&(_, frame): &(_, FrameId)| self.level(Lint::Seam, Some(&self.art.frames[frame])).is_some();
            let Some(kind) = autotile.kind.filter(|_| autotile.tiles.iter().any(is_on)) else { continue };
            for edges in self.matching_edges(autotile, kind) {
                for (index, edge) in edges.iter().enumerate() {
                    let odd = odd_pixels(&edges, index);
                    if !odd.is_empty() {
                        faults.entry(edge.frame).or_default().insert(edge.side, odd);
                    }
                }
            }
        }
        for (frame, sides) in faults {
            let frame = &self.art.frames[frame];
            let Some((&side, odd)) = sides.first_key_value() else { continue };
            let (x, y) = on_edge(frame, side, odd[0] as u32);
            let names = SIDES.map(|(name, ..)| name);
            let message = format!(
                "{} does not meet its neighbours on the {}: {}, the first at ({x}, {y})",
                self.subject(frame),
                words::list(&sides.keys().map(|&side| names[side]).collect::<Vec<_>>(), 4),
                words::count(sides.values().map(Vec::len).sum(), "pixel"),
            );
            let help = "draw that edge as the other tiles that join there have it";
            self.add_about(frame, finding(Lint::Seam, message, help));
        }
    }

    /// The drawn edges, in groups that should look alike: with the same axis, neighbours and length.
    fn matching_edges(&self, autotile: &Autotile, kind: TileKind) -> Vec<Vec<Edge>> {
        let mut groups: BTreeMap<_, Vec<Edge>> = BTreeMap::new();
        for mask in kind.tiles() {
            let &(_, frame) = &autotile.tiles[usize::from(mask)];
            let compass = kind.compass(mask);
            for (side, (_, point, around)) in SIDES.into_iter().enumerate() {
                let around = around.map(|point| compass[point]);
                let joins = if kind == TileKind::Corner16 { around[1] || around[2] } else { compass[point] };
                if joins && !self.art.frames[frame].is_placeholder {
                    let pixels = edge_pixels(&self.art.frames[frame], side);
                    groups.entry((side % 2, around, pixels.len())).or_default().push(Edge { frame, side, pixels });
                }
            }
        }
        groups.into_values().collect()
    }
}

fn on_edge(frame: &Frame, side: usize, along: u32) -> (u32, u32) {
    let size = frame.sprite.image.size();
    [(along, 0), (size.w - 1, along), (along, size.h - 1), (0, along)][side]
}

fn edge_pixels(frame: &Frame, side: usize) -> Vec<Rgba> {
    let image = &frame.sprite.image;
    let length = if side.is_multiple_of(2) { image.size().w } else { image.size().h };
    (0..length).map(|along| on_edge(frame, side, along)).map(|(x, y)| image.get(x, y)).collect()
}

/// Where the edge at `index` differs from the others. If none of it is drawn, its middle counts.
fn odd_pixels(all: &[Edge], index: usize) -> Vec<usize> {
    let pixels = &all[index].pixels;
    let is_odd = |&at: &usize| {
        let mut others = all[..index].iter().chain(&all[index + 1..]).map(|other| other.pixels[at]);
        let own = pixels[at];
        let unlike = others.clone().filter(|other| other.is_visible() != own.is_visible()).count();
        if unlike > 0 {
            // If as many edges are clear here as are not, the clear ones are at fault.
            return 2 * unlike + usize::from(!own.is_visible()) > all.len();
        }
        let Some(first) = others.clone().next().filter(|_| all.len() > 2) else { return false };
        others.all(|other| other.squared_distance(first) < CLASH && other.squared_distance(own) >= CLASH)
    };
    let odd: Vec<usize> = (0..pixels.len()).filter(is_odd).collect();
    if odd.is_empty() && !pixels.iter().any(|pixel| pixel.is_visible()) { vec![pixels.len() / 2] } else { odd }
}
