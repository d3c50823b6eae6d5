//! Finds autotile edges that do not meet.
//!
//! Edges that stand for the same junction should look alike, whichever tile they are on and whichever way
//! they face. The odd one out is the fault.

use std::collections::BTreeMap;

use super::{Linter, finding};
use crate::diagnostic::{Diagnostic, Lint, words};
use crate::frames::{Autotile, Frame};
use crate::ids::FrameId;
use crate::raster::Rgba;
use crate::spec::TileKind;

/// Two shades of one texture are closer than this, squared; a wall and its floor are not.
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
    pub(super) fn seams(&self) -> Vec<Diagnostic> {
        let mut faults: BTreeMap<(FrameId, usize), Vec<usize>> = BTreeMap::new();
        for map in &self.art.autotiles {
            let is_on = map.tiles.iter().any(|tile| self.level(Lint::Seam, Some(&self.art.frames[tile.1])).is_some());
            let Some(kind) = map.kind.filter(|_| is_on) else { continue };
            for edges in self.junctions(map, kind).values() {
                let odd = edges.iter().map(|edge| ((edge.frame, edge.side), odd_pixels(edge, edges)));
                faults.extend(odd.filter(|fault| !fault.1.is_empty()));
            }
        }
        let faults: Vec<_> = faults.into_iter().collect();
        faults.chunk_by(|a, b| a.0.0 == b.0.0).filter_map(|sides| self.describe_seam(sides)).collect()
    }

    /// The drawn edges of a map, by the junction that they stand for.
    fn junctions(&self, map: &Autotile, kind: TileKind) -> BTreeMap<(usize, [bool; 4], usize), Vec<Edge>> {
        let mut junctions: BTreeMap<_, Vec<Edge>> = BTreeMap::new();
        for mask in kind.tiles() {
            let (frame, compass) = (map.tiles[usize::from(mask)].1, kind.compass(mask));
            for (side, (_, point, around)) in SIDES.into_iter().enumerate() {
                let around = around.map(|point| compass[point]);
                let joins = if kind == TileKind::Corner16 { around[1] || around[2] } else { compass[point] };
                if joins && !self.art.frames[frame].is_placeholder {
                    let pixels = edge_pixels(&self.art.frames[frame], side);
                    junctions.entry((side % 2, around, pixels.len())).or_default().push(Edge { frame, side, pixels });
                }
            }
        }
        junctions
    }

    fn describe_seam(&self, sides: &[((FrameId, usize), Vec<usize>)]) -> Option<Diagnostic> {
        let ((frame, side), odd) = &sides[0];
        let frame = &self.art.frames[*frame];
        let (x, y) = on_edge(frame, *side, odd[0] as u32);
        let names: Vec<&str> = sides.iter().map(|fault| SIDES[fault.0.1].0).collect();
        let message = format!(
            "{} does not meet its neighbours on the {}: {}, the first at ({x}, {y})",
            self.subject(frame),
            words::list(&names, 4),
            words::count(sides.iter().map(|fault| fault.1.len()).sum(), "pixel"),
        );
        let found = finding(Lint::Seam, self.level(Lint::Seam, Some(frame))?, message);
        Some(self.about(frame, found).with_help("draw that edge as the other tiles that join there have it"))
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

fn odd_pixels(edge: &Edge, all: &[Edge]) -> Vec<usize> {
    let others = || all.iter().filter(|other| !std::ptr::eq(*other, edge));
    let is_odd = |&at: &usize| {
        let own = edge.pixels[at];
        let unlike = others().filter(|other| other.pixels[at].is_visible() != own.is_visible()).count();
        // On a tie, the edge that falls short is the one to mend.
        if unlike > 0 {
            return 2 * unlike + usize::from(!own.is_visible()) > all.len();
        }
        let Some(default) = others().next().map(|other| other.pixels[at]).filter(|_| all.len() > 2) else {
            return false;
        };
        others().all(|other| {
            other.pixels[at].squared_distance(default) < CLASH && other.pixels[at].squared_distance(own) >= CLASH
        })
    };
    let odd: Vec<usize> = (0..edge.pixels.len()).filter(is_odd).collect();
    if odd.is_empty() && !edge.pixels.iter().any(|pixel| pixel.is_visible()) {
        vec![edge.pixels.len() / 2]
    } else {
        odd
    }
}
