//! How a page stores clear and translucent pixels, for engines that filter smoothly.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AlphaMode {
    /// Colours are as drawn, and a clear pixel is black.
    #[default]
    Straight,
    /// A clear pixel beside a visible one has its colour.
    Bleed,
    /// Colours are multiplied by their alpha.
    Premultiplied,
}
