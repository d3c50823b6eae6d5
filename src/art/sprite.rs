//! A frame's pixels, with what later stages ask about them again and again.

use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::pixels::{Image, Rgba};

#[derive(Debug)]
pub struct Sprite {
    pub image: Image,
    /// Equal images, and in practice no others, have equal fingerprints.
    pub fingerprint: u128,
    colors: OnceLock<Vec<Rgba>>,
}

impl Sprite {
    pub fn new(image: Image) -> Arc<Self> {
        let fingerprint = xxh3_128_with_seed(image.bytes(), image.size().w.into());
        Arc::new(Self { image, fingerprint, colors: OnceLock::new() })
    }

    /// Each colour once, in reading order, the clear one too.
    pub fn colors(&self) -> &[Rgba] {
        self.colors.get_or_init(|| self.image.colors())
    }
}
