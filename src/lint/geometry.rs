//! Lints about a frame's edge: effects that it cuts off, and guides that were packed as art.

use super::{Linter, finding, others};
use crate::diagnostic::Lint;
use crate::frames::Frame;
use crate::geometry::guides::{self, Guides};

impl Linter<'_> {
    pub(super) fn clipped_effects(&mut self) {
        let clipped: Vec<&Frame> =
            self.art.frames.iter().filter(|frame| frame.clipped_effect.is_some() && !frame.is_placeholder).collect();
        for frames in clipped.chunk_by(|a, b| a.group == b.group && a.lints == b.lints) {
            let (frame, effect) = (frames[0], frames[0].clipped_effect.unwrap_or_default());
            let message = format!("the edge of {} cuts off its {effect}{}", self.subject(frame), others(frames));
            let help = format!(r#"put `{{"pad": 1}}`, or more, before the {effect} in `effects`"#);
            self.add_about(frame, finding(Lint::ClippedEffect, message, help));
        }
    }

    pub(super) fn nine_patches(&mut self) {
        let art = self.art;
        for frame in art.frames.iter().filter(|frame| frame.geometry.nine_slice.is_none()) {
            let Some(file) = frame.file.map(|file| &art.sources.files[file]) else { continue };
            let is_named_so = [&frame.name, file.stem()].into_iter().any(|name| guides::without_suffix(name).is_some());
            if is_named_so && Guides::read(&frame.sprite.image).is_ok() {
                let message =
                    format!("{} has a ring of nine-slice guides, which is packed as art", self.subject(frame));
                let help = r#"add `"nine_slice": "guides"` to its entry, to read the ring and drop it"#;
                self.add_about(frame, finding(Lint::NinePatch, message, help));
            }
        }
    }
}
