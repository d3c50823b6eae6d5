//! What finished art tells about its colours: which it has, the ramps that they form, and how a copy changes them.

mod counts;
pub mod learn;
mod learned_swap;
mod names;
mod pairs;
mod picture;
mod ramps;

pub use counts::{ColorCounts, ColorUse};
pub use learned_swap::{LearnedSwap, MapEntry};
pub use pairs::PairCounts;
pub use picture::picture;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::words;
use crate::raster::{Rgba, Sprite};
use crate::syntax::name;

/// A frame of any sheet.
pub struct NamedSprite<'a> {
    pub name: String,
    pub sprite: &'a Sprite,
}

/// The colours of some frames.
#[derive(Default)]
pub struct ArtColors {
    pub frames: usize,
    /// Most pixels first.
    pub colors: Vec<ColorUse>,
    /// Most pixels first.
    pub ramps: Vec<Ramp>,
    /// The colours that are in no ramp, most pixels first.
    pub others: Vec<Rgba>,
}

/// Colours that seem to be the shades of one material.
pub struct Ramp {
    pub name: String,
    /// From dark to light.
    pub colors: Vec<Rgba>,
    pub pixels: u64,
    /// The names of the frames that have any of its colours.
    pub frames: Vec<String>,
}

impl ArtColors {
    /// No ramp gets a name that is `taken`.
    pub fn of(frames: &[NamedSprite<'_>], mut taken: FxHashSet<String>) -> Self {
        let counts = ColorCounts::of_all(frames, |frame| frame.sprite.image.whole());
        let (mut ramps, mut ramp_of) = (Vec::new(), FxHashMap::default());
        for colors in counts.ramps() {
            ramp_of.extend(colors.iter().map(|&color| (color, ramps.len())));
            let name = name::first_free(names::word_for(&colors), "_", |name| taken.insert(name.to_owned()));
            ramps.push(Ramp { name, pixels: counts.pixels_of(&colors), colors, frames: Vec::new() });
        }
        for frame in frames {
            let visible = frame.sprite.colors().iter().filter(|color| color.is_visible());
            let used: FxHashSet<usize> = visible.filter_map(|color| ramp_of.get(&color.opaque()).copied()).collect();
            for index in used {
                ramps[index].frames.push(frame.name.clone());
            }
        }
        let colors = counts.colors();
        let others = colors.iter().map(|used| used.color).filter(|color| !ramp_of.contains_key(color)).collect();
        Self { frames: frames.len(), colors, ramps, others }
    }

    /// `11 colours in 3 frames`.
    pub fn headline(&self) -> String {
        format!("{} in {}", words::count(self.colors.len(), "colour"), words::count(self.frames, "frame"))
    }
}

impl Ramp {
    /// `1,204 px in hero, king and 3 more`. The names are users' text.
    pub fn usage(&self) -> String {
        format!("{} px in {}", words::number(self.pixels), words::list(&self.frames, 4))
    }
}
