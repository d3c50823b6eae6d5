//! `bakesheet.json` to a checked [`Spec`]. Nothing here opens an image.
//!
//! [`SpecDocument::parse`] needs only the text. [`SpecDocument::resolve`] then reads the palette and the other files that
//! the text names, and gives a `Spec` for each sheet.

mod anim;
mod autotile;
mod companion;
mod document;
mod each;
mod effects;
mod entry;
mod keys;
mod lints;
mod marks;
mod options;
mod origin;
mod overrides;
mod paths;
mod resolve;
mod settings;
mod sheets;
mod tags;
#[cfg(test)]
mod tests;
mod values;

use std::path::PathBuf;
use std::sync::Arc;

pub use anim::{AnimDataBudget, AnimOptions, AnimSpec, AnimSteps, DEFAULT_FPS, Direction, EventSpec};
pub use autotile::{ATLAS_KEYS, AutotileSpec, TemplateLayout, TemplatePlace, TileKind, Tiles};
pub use companion::{CompanionSpec, NORMAL_MAP};
pub use document::SpecDocument;
pub use each::EachFile;
pub use entry::{Entry, FileRule, NamedFrame, PieceIndex, Selection, capture_of, too_many_frames};
pub use keys::{InSheets, KEYS, file_keys, sheet_keys};
pub use marks::{FilePart, LayerOrSlice, Mark, Marks, Pivot};
pub use options::{FrameOptions, Glyph, NineSliceSource, Sizing, Split};
pub use origin::{ArtOrigin, FileRef, Layer, LayerChoice, LayerPart, PieceRequest, Slice, SliceGrid};
pub use overrides::{Change, FrameOverride};
pub use paths::{OutputPaths, SpecFolder};
pub use settings::{
    DEFAULT_CELL, DEFAULT_NAME, DefaultSize, LayoutKind, Overrides, PALETTE_FILE, Packing, SOURCE_FOLDER, Settings,
    SheetImage,
};
pub use sheets::{AtlasPattern, CapturedFolders};
pub use tags::TagRule;

use crate::diagnostic::LintLevels;
use crate::palette::{GivenTable, Palette, VariantSpec};
use crate::syntax::{Globs, JsonNode, NameBudget, NamePattern, Vars};

pub const FILE_NAME: &str = "bakesheet.json";

/// The spec of one sheet, with its patterns expanded and its defaults filled in. Only references to frames are left to
/// resolve, because the files on disk may declare some.
#[derive(Debug, Default)]
pub struct Spec {
    /// `None` for a plain folder.
    pub path: Option<PathBuf>,
    /// The key in `sheets` that gives it, as written.
    pub key_in_sheets: Option<Arc<str>>,
    pub captured_folders: Arc<CapturedFolders>,
    /// The file that the sheet is for.
    pub each: Option<EachFile>,
    pub settings: Settings,
    pub palette: Arc<Palette>,
    /// From the file that `indexed` names.
    pub given_table: Option<GivenTable>,
    /// The palette files that the spec itself names, in `indexed` and in swaps.
    pub palette_files: Vec<PathBuf>,
    pub ignore: Globs,
    /// Which teams and variants to bake; `None` for all.
    pub variants: Option<Vec<NamePattern>>,
    /// Those that exports ask for, baked or not. It is filled in once the exports are read.
    pub export_variants: Vec<NamePattern>,
    pub lints: LintLevels,
    pub entries: Arc<[Entry]>,
    pub frame_overrides: Vec<Change<FrameOverride>>,
    pub anims: Vec<AnimSpec>,
    /// The keys of `anims` that have no `frames` and no `copy`.
    pub anim_changes: Vec<Change<AnimOptions>>,
    pub autotiles: Vec<AutotileSpec>,
    pub companions: Vec<CompanionSpec>,
    /// As written. The `export` module reads it, with `vars`.
    pub exports: Option<JsonNode>,
    /// The formats that flags ask for in place of those.
    pub exports_by_flag: Vec<String>,
    pub vars: Vars,
    /// A hash of the spec's text and of all that its palette and its swaps' files say.
    pub fingerprint: u128,
    /// What is left for references to spend.
    pub budget: NameBudget,
    /// False if a fault leaves it unknown which frames there are, or what size. To go on to the art would then bring
    /// only false alarms.
    pub are_frames_known: bool,
}

impl Spec {
    /// Its name, if it is one of the `sheets` of its file.
    pub fn sheet_name(&self) -> Option<&str> {
        self.key_in_sheets.is_some().then_some(&self.settings.name)
    }

    /// The palette's teams and variants that the spec asks for, in the palette's order.
    pub fn baked_variants(&self) -> impl Iterator<Item = &VariantSpec> {
        let is_wanted = |name: &str| self.variants.as_ref().is_none_or(|all| all.iter().any(|one| one.matches(name)));
        self.palette.variants.iter().filter(move |variant| is_wanted(&variant.name))
    }

    /// What stands between a page's name and `.png` in the names of its other images.
    pub fn page_image_names(&self) -> Vec<String> {
        let variants = self.baked_variants().map(|variant| variant.name.clone());
        variants.chain(self.companions.iter().map(|companion| companion.name.clone())).collect()
    }

    /// Whether any entry cuts an image into pieces.
    pub fn slices_any(&self) -> bool {
        let slices = |options: &FrameOptions| match &options.origin {
            ArtOrigin::Layers(layers) => options.slice.is_some() || layers.iter().any(|layer| layer.slice.is_some()),
            _ => options.slice.is_some(),
        };
        self.entries.iter().any(|entry| match &entry.selection {
            Selection::Names(frames) => frames.iter().any(|frame| slices(&frame.options)),
            Selection::Files { rules, .. } | Selection::Whole(rules) => rules.iter().any(|rule| slices(&rule.options)),
        })
    }

    /// If a file called `stem` has a companion's suffix: as in [`CompanionSpec::art_stem`].
    pub fn art_stem_of_companion(&self, stem: &str) -> Option<String> {
        self.companions.iter().find_map(|companion| companion.art_stem(stem))
    }
}
