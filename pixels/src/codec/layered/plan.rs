//! Decides what a merge of a [`Stack`] draws, and refuses it before any pixel is decoded.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::stack::{Layer, Stack, Undrawable};
use super::{Merger, Tree, paint};
use crate::codec::decoded::FullPalette;
use crate::raster::{Rgba, SparseImage};
use crate::{limits, words};

/// What it costs to visit a layer in one frame, in pixels.
const LEAST_WORK: u64 = 16;

/// A layer that is drawn, or a group that holds one.
pub(super) struct Step<'a> {
    pub index: usize,
    pub layer: &'a Layer,
    /// Empty unless it is a group.
    pub children: Vec<Step<'a>>,
    /// The layers that are clipped to it.
    pub clipped: Vec<Step<'a>>,
    /// It is not wanted itself, and only gives `clipped` their outline.
    pub is_outline: bool,
}

struct Planner<'a> {
    stack: &'a Stack,
    tree: &'a Tree,
    /// For each node, whether it is a layer that the editor shows.
    visible: &'a [bool],
    has_z_indexes: bool,
}

impl Merger for Stack {
    fn frames(&self, tree: &Tree, shown: &[bool], _: Option<&FullPalette>) -> Result<Vec<SparseImage>> {
        let is_visible = |index: usize| {
            let mut chain = std::iter::successors(Some(index), |&index| tree.nodes[index].parent);
            let node = &tree.nodes[index];
            !node.is_group && !node.is_reference && chain.all(|index| tree.nodes[index].is_visible)
        };
        let visible: Vec<bool> = (0..shown.len()).map(is_visible).collect();
        let is_whole = shown == visible;
        let has_z_indexes = self.layers.iter().any(|layer| layer.cels.iter().any(|cel| cel.z_index != 0));
        let steps = Planner { stack: self, tree, visible: &visible, has_z_indexes }.steps(None, shown, is_whole);

        let is_doubtful = steps.as_ref().map_or(true, |steps| any_prefers_flattened(steps));
        if let Some(frames) = (is_whole && is_doubtful).then(|| self.flattened_frames()).flatten() {
            return Ok(frames);
        }
        let steps = steps?;
        let work = self.work(&steps, tree)?;
        ensure!(work <= limits::PIXELS, "its layers hold more than {} pixels in all", words::number(limits::PIXELS));
        // A layer that shows only on others would else be lost when it is asked for alone.
        let is_alone = !is_whole && shown.iter().filter(|&&is_shown| is_shown).count() == 1;
        paint::frames(self, &steps, self.lowest_is_normal || is_alone)
    }
}

impl Stack {
    /// `None` if they are missing, damaged or not exact.
    fn flattened_frames(&self) -> Option<Vec<SparseImage>> {
        let mut decode = |frame: usize| {
            let image = (self.flattened.get(frame).context("it is missing")?.decode)()?.image;
            let is_translucent = |pixel: &Rgba| ![0, 255].contains(&pixel.alpha());
            ensure!(!(self.flattened_is_matted && image.pixels().iter().any(is_translucent)), "it is not exact");
            Ok(image)
        };
        paint::collect(self.frames, &mut decode).ok()
    }

    /// The pixels that these steps blend in all frames, or decode if those are more.
    fn work(&self, steps: &[Step<'_>], tree: &Tree) -> Result<u64> {
        let (canvas, frames) = (self.canvas.area(), self.frames as u64);
        let mut total = 0;
        for step in steps {
            let cels = &step.layer.cels;
            let (mut blended, mut decoded) = (0, 0);
            for (index, cel) in cels.iter().enumerate().filter(|(_, cel)| cel.is_shown) {
                let end = cels.get(index + 1).map_or(self.frames, |next| next.frame);
                let earlier = index.checked_sub(1).map(|index| &cels[index]);
                for picture in cel.picture.iter().chain(&cel.mask) {
                    let most = limits::LAYER_PIXELS;
                    let name = || words::quoted(&tree.nodes[step.index].name);
                    ensure!(
                        picture.pixels <= most,
                        "its layer {} has more than {} pixels",
                        name(),
                        words::number(most)
                    );
                    blended += picture.pixels.min(canvas) * end.saturating_sub(cel.frame) as u64;
                    let mut held = earlier.iter().flat_map(|cel| cel.picture.iter().chain(&cel.mask));
                    decoded += if held.any(|held| Arc::ptr_eq(held, picture)) { 0 } else { picture.pixels };
                }
            }
            let canvases = u64::from(!step.children.is_empty()) + u64::from(!step.clipped.is_empty());
            total += blended.max(decoded) + frames * (LEAST_WORK + canvases * canvas);
            total += self.work(&step.children, tree)? + self.work(&step.clipped, tree)?;
        }
        Ok(total)
    }
}

fn any_prefers_flattened(steps: &[Step<'_>]) -> bool {
    let prefers = |step: &Step<'_>| {
        step.layer.prefers_flattened || any_prefers_flattened(&step.children) || any_prefers_flattened(&step.clipped)
    };
    steps.iter().any(prefers)
}

impl<'a> Planner<'a> {
    /// Those of a group, or of the whole file. With `is_whole`, the layers that are `shown` are the visible ones.
    fn steps(&self, group: Option<usize>, shown: &[bool], is_whole: bool) -> Result<Vec<Step<'a>>> {
        let mut steps = Vec::new();
        for run in self.tree.children(group).chunk_by(|_, &upper| self.stack.layers[upper].is_clipped) {
            let mut base = self.step(run[0], shown, is_whole)?;
            // A hidden layer hides those that are clipped to it.
            if base.is_none() && (is_whole || !self.tree.nodes[run[0]].is_visible) {
                continue;
            }
            let mut clipped = Vec::new();
            for &index in &run[1..] {
                clipped.extend(self.step(index, shown, is_whole)?);
            }
            if base.is_none() && !clipped.is_empty() {
                base = self.step(run[0], self.visible, true)?.map(|step| Step { is_outline: true, ..step });
            }
            match base {
                Some(step) if clipped.is_empty() && self.needs_no_canvas(&step) => steps.extend(step.children),
                Some(step) => steps.push(Step { clipped, ..step }),
                None => {}
            }
        }
        Ok(steps)
    }

    /// `None` if nothing of it is shown.
    fn step(&self, index: usize, shown: &[bool], is_whole: bool) -> Result<Option<Step<'a>>> {
        let children = self.steps(Some(index), shown, is_whole)?;
        if !shown[index] && children.is_empty() {
            return Ok(None);
        }
        let layer = &self.stack.layers[index];
        if let Some(obstacle) = layer.obstacle.clone() {
            return Err(Undrawable { layer: self.tree.path(index), obstacle }.into());
        }
        Ok(Some(Step { index, layer, children, clipped: Vec::new(), is_outline: false }))
    }

    /// Whether it is a group that changes nothing.
    fn needs_no_canvas(&self, step: &Step<'_>) -> bool {
        let group = step.layer;
        let is_plain = group.cels.iter().all(|cel| cel.is_shown && cel.opacity == 1.0 && cel.mask.is_none());
        let is_alike = |layer: &Layer| {
            layer.blend.is_normal() && layer.blend.covers_light == group.blend.covers_light && !layer.passes_through
        };
        let all_are_normal = || is_alike(group) && step.children.iter().all(|child| is_alike(child.layer));
        !step.children.is_empty() && is_plain && (group.passes_through || !self.has_z_indexes && all_are_normal())
    }
}
