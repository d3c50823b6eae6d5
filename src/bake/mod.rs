//! Composes, recolours and encodes pages. Nothing here touches the disk.

mod compose;
mod oven;
mod store;

pub use oven::{Oven, Target};
pub use store::BandStore;

use crate::art::{Art, Look};
use crate::atlas::Atlas;
use crate::layout::Layout;
use crate::pixels::Image;

/// Art that has its places: all that outputs are made from.
#[derive(Debug)]
pub struct Sheet {
    pub name: String,
    pub art: Art,
    pub layout: Layout,
    pub atlas: Atlas,
}

impl Sheet {
    pub fn new(name: &str, art: Art, layout: Layout) -> Self {
        Self { name: name.to_owned(), atlas: Atlas::describe(name, &art, &layout), art, layout }
    }

    pub fn look(&self, name: &str) -> Option<&Look> {
        self.art.looks.iter().find(|look| look.name == name)
    }

    /// One whole page, in a look or as drawn.
    pub fn page_image(&self, page: usize, look: Option<&Look>) -> Image {
        let size = self.layout.pages[page];
        let frames = (0..self.art.frames.len()).filter(|&frame| self.layout.places[frame].page == page);
        let strip = compose::Strip { rows: 0..size.h, frames: frames.collect() };
        let mut image = Image::new(size);
        strip.tinted(self, look).paint(image.pixels_mut().chunks_exact_mut(size.w as usize).collect());
        image
    }
}
