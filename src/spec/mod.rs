//! Text to a checked spec.

mod glyph;
mod mask;

pub use glyph::Glyph;
pub use mask::TileKind;
