//! Gives every declared frame its pixels.

use std::sync::Arc;

use super::roster::Draft;
use super::{Anim, Frame, Sprite, Studio, TileMap};
use crate::diagnostic::{Diagnostic, Stopped, words};
use crate::limits;
use crate::pixels::Size;

impl Studio<'_> {
    /// The cell size, and the frames.
    pub(super) fn draw(
        &mut self,
        anims: &[Anim],
        maps: &[TileMap],
        errors_before: usize,
    ) -> Result<(Size, Vec<Frame>), Stopped> {
        let drafts = std::mem::take(&mut self.roster.drafts);
        let wanted = drafts.iter().filter_map(|draft| Some((draft.file?, draft.name.as_str()))).collect();
        self.library.load(wanted, &self.sources, self.report)?;
        let mut sprites: Vec<Option<Arc<Sprite>>> =
            drafts.iter().map(|draft| self.library.get(draft.file?).cloned()).collect();

        let cell = self.spec.settings.cell.or_else(|| commonest_size(&sprites)).ok_or(Stopped)?;
        for (draft, sprite) in drafts.iter().zip(&sprites) {
            if let Some(found) = sprite.as_ref().map(|sprite| sprite.image.size()).filter(|&found| found != cell) {
                self.report.push(self.wrong_size(draft, found, cell));
            }
        }
        if cell.area() * drafts.len() as u64 > limits::PIXELS {
            let message = format!(
                "{} of {cell} are past the limit of {} pixels",
                words::count(drafts.len(), "frame"),
                words::number(limits::PIXELS)
            );
            let place = self.spec.settings.place_of(&["cell", "frames"]);
            self.report.push(
                Diagnostic::error("limit", message).at(&place).with_help("check `cell`, or split the sheet in two"),
            );
        }
        self.report.stop_if_errors_since(errors_before)?;

        self.draw_stand_ins(&drafts, &mut sprites, cell, anims, maps);
        let frames = drafts.into_iter().zip(sprites.into_iter().flatten()).map(|(draft, sprite)| {
            let Draft { name, recipe, group, file } = draft;
            Frame { name, sprite, recipe, group, file, is_placeholder: file.is_none() }
        });
        Ok((cell, frames.collect()))
    }

    fn wrong_size(&self, draft: &Draft, found: Size, wanted: Size) -> Diagnostic {
        let path = draft.file.map(|file| self.sources.files[file].path.clone()).unwrap_or_default();
        let (across, down) = (found.w / wanted.w, found.h / wanted.h);
        let help = if found == Size::new(wanted.w * across, wanted.h * across) && across == down {
            format!("if it was exported at {across}00%, export it at 100%; if all the art is this size, set `cell`")
        } else {
            format!("resize its canvas to {wanted}; if all the art is this size, set `cell`")
        };
        let message =
            format!("{} is {found}, but the frame {} must be {wanted}", words::path(&path), words::quoted(&draft.name));
        Diagnostic::error("wrong-size", message).in_file(&path).for_frame(&draft.name).with_help(help)
    }
}

fn commonest_size(sprites: &[Option<Arc<Sprite>>]) -> Option<Size> {
    let mut sizes: Vec<Size> = sprites.iter().flatten().map(|sprite| sprite.image.size()).collect();
    sizes.sort_unstable();
    sizes.chunk_by(Size::eq).max_by_key(|run| run.len()).map(|run| run[0])
}
