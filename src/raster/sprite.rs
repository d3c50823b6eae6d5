//! A frame's pixels, with what later stages ask about them again and again.

use std::sync::{Arc, OnceLock};

use super::{Image, Rgba};

#[derive(Debug)]
pub struct Sprite {
    pub image: Image,
    pub fingerprint: u128,
    colors: OnceLock<Vec<Rgba>>,
}

impl Sprite {
    pub fn new(image: Image) -> Arc<Self> {
        let fingerprint = image.fingerprint();
        Arc::new(Self { image, fingerprint, colors: OnceLock::new() })
    }

    /// Each colour once, in reading order, the clear one too.
    pub fn colors(&self) -> &[Rgba] {
        self.colors.get_or_init(|| self.image.colors())
    }
}
