//! The sizes past which input is refused, before the work is done or the memory asked for.

/// Pixels along one side of any image, read or written.
pub const IMAGE_SIDE: u32 = 16_384;
/// Frames in one sheet.
pub const FRAMES: usize = 250_000;
/// Names that the patterns and references of one file may expand to.
pub const REFERENCES: usize = 1_000_000;
/// Sheets in one spec.
pub const SHEETS: usize = 4096;
/// Names that the patterns of all those sheets may expand to together.
pub const PROJECT_REFERENCES: usize = 10_000_000;
/// Pixels in all source images together, and in the pages of one variant.
pub const PIXELS: u64 = 1 << 30;
/// Layers and groups in one file.
pub const LAYERS: usize = 1 << 16;
/// Pixels in the canvas, and in one layer, of a file from another editor than Aseprite.
pub const LAYER_PIXELS: u64 = 1 << 26;
/// Pixels in the merged frames of such a file, without their clear surroundings.
pub const MERGED_PIXELS: u64 = 1 << 27;
/// Teams and variants in one palette.
pub const VARIANTS: usize = 1024;
/// Companions of one sheet.
pub const COMPANIONS: usize = 16;
/// Ramps in one palette.
pub const RAMPS: usize = 4096;
/// Pairs of a colour in a base and one in its copy, for `learn`. No palette could hold a longer map.
pub const COLOR_PAIRS: usize = REFERENCES / 2;
/// Bytes of text that one sheet's exports repeat for its variants. All of it is in memory at once.
pub const EXPORT_BYTES: u64 = 1 << 30;
/// Images that the exports of one sheet write.
pub const EXPORT_IMAGES: usize = 1_000_000;
/// Bytes in a JSON or other text file.
pub const TEXT_BYTES: u64 = 64 << 20;
/// Bytes in an image file: the largest image, stored without compression, and a little more.
pub const IMAGE_BYTES: u64 = (2 << 30) + (64 << 20);
/// Levels of nesting in a JSON file or a pattern.
pub const NESTING: usize = 64;
/// Bytes in one name or path.
pub const NAME_BYTES: usize = 1024;
