//! Lints about a frame's edge: effects and layers that it cuts off, and guides that were packed as art.

use super::{Linter, finding, others};
use crate::diagnostic::{Lint, words};
use crate::frames::{Clipped, Frame};
use crate::geometry::guides::{self, Guides};

impl Linter<'_> {
    pub(super) fn clipped_effects(&mut self) {
        let drawn = self.art.frames.iter().filter(|frame| !frame.is_placeholder);
        let clipped: Vec<&Frame> = drawn.filter(|frame| frame.clipped.is_some()).collect();
        for frames in clipped.chunk_by(|a, b| a.group == b.group && a.lints == b.lints && a.clipped == b.clipped) {
            let frame = frames[0];
            match frame.clipped {
                Some(Clipped::Effect(effect)) => {
                    let message =
                        format!("the edge of {} cuts off its {effect}{}", self.subject(frame), others(frames));
                    let help = format!(r#"put `{{"pad": 1}}`, or more, before the {effect} in `effects`"#);
                    self.add_about(frame, finding(Lint::ClippedEffect, message, help));
                }
                Some(Clipped::Layer(index)) => {
                    let Some(&file) = frame.file.iter().chain(&frame.upper_layers).nth(index) else { continue };
                    let file = self.art.sources.path(file);
                    let message = format!(
                        "an `offset` moves pixels of {} past the edge of {}{}",
                        words::path(file),
                        words::quoted(&frame.name),
                        others(frames)
                    );
                    let help = "give the entry a larger `size` to keep them, or allow this lint in its `lints`";
                    let found = finding(Lint::ClippedEffect, message, help);
                    self.add(Some(frame), found.in_file(file).for_frame(&frame.name));
                }
                None => {}
            }
        }
    }

    pub(super) fn nine_patches(&mut self) {
        let art = self.art;
        for frame in art.frames.iter().filter(|frame| frame.geometry.nine_slice.is_none()) {
            let Some(file) = frame.file.map(|file| &art.sources.files[file]) else { continue };
            let is_named_so = [&frame.name, file.stem()].into_iter().any(|name| guides::without_suffix(name).is_some());
            if is_named_so && Guides::read(&frame.sprite.image.whole()).is_ok() {
                let message =
                    format!("{} has a ring of nine-slice guides, which is packed as art", self.subject(frame));
                let help = r#"add `"nine_slice": "guides"` to its entry, to read the ring and drop it"#;
                self.add_about(frame, finding(Lint::NinePatch, message, help));
            }
        }
    }
}
