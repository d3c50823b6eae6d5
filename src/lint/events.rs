//! Events in Aseprite files that the game would never hear of.

use super::{Linter, finding};
use crate::diagnostic::{Lint, words};
use crate::frames::{UnusedCause, UnusedEvent};

impl Linter<'_> {
    pub(super) fn unused_events(&mut self, all: &[UnusedEvent]) {
        for event in all {
            let frame = &self.art.frames[event.reader];
            let file = self.art.sources.path(event.file);
            let (cause, help) = match event.cause {
                UnusedCause::NotPlayed(index) => (
                    format!("no animation plays its frame {}", index + 1),
                    format!("put that frame in a tag, or play {} in `anims`", words::quoted(&frame.name)),
                ),
                UnusedCause::NotOnACel(owner) => {
                    (format!("it is on {owner}"), "move the text to the user data of a cel".to_owned())
                }
            };
            let message =
                format!("the event {} in {} never fires: {cause}", words::quoted(&event.name), words::path(file));
            self.add(Some(frame), finding(Lint::UnusedEvent, message, help).in_file(file).for_frame(&frame.name));
        }
    }
}
