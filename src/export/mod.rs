//! One file for each engine: from the baked sheet to named files. Nothing here touches the disk.

mod aseprite;
mod babylon;
mod cells;
mod code;
mod css;
mod entries;
mod godot;
mod libgdx;
mod options;
mod packer_json;
mod phaser;
mod pixelroot32;
mod pixi;
mod template;
mod tiled;

pub use options::{BIT_DEPTHS, Export, Format, read};
pub use pixelroot32::{rgb332, row_states};

use crate::atlas::{AtlasAnim, names};
use crate::bake::Sheet;
use crate::diagnostic::{Code, Diagnostic, Report, words};
use crate::limits;

/// A text file that goes beside the atlas.
pub struct File {
    pub name: String,
    pub text: String,
}

/// The names that `--export` takes.
pub fn format_names() -> impl Iterator<Item = &'static str> {
    Format::NAMES.iter().map(|&(name, _)| name)
}

/// One export of one sheet.
struct Job<'a> {
    sheet: &'a Sheet,
    export: &'a Export,
    /// The names of all the sheet's files, for an export that lists them.
    all_files: &'a [String],
}

/// Every export's files.
pub fn run(sheet: &Sheet, exports: &[Export], report: &mut Report) -> Vec<File> {
    let (templates, engines): (Vec<&Export>, Vec<&Export>) =
        exports.iter().partition(|export| export.format == Format::Template);
    let mut write = |exports: &[&Export], all_files: &[String]| -> Vec<File> {
        exports.iter().filter_map(|export| report.take(Job { sheet, export, all_files }.files())).flatten().collect()
    };
    let mut files = write(&engines, &[]);
    // A template sees the atlas as it will be written, so the list is complete before one runs.
    let extensions = templates.iter().filter_map(|export| export.options.ext.as_ref());
    let mut all_files = sheet.atlas.files.clone();
    all_files.extend(files.iter().map(|file| file.name.clone()));
    all_files.extend(extensions.map(|ext| names::file(&sheet.name, 0, None, ext)));
    files.extend(write(&templates, &all_files));
    files
}

impl Job<'_> {
    fn files(&self) -> Result<Vec<File>, Diagnostic> {
        self.check_size()?;
        match self.export.format {
            Format::Pixi => pixi::files(self),
            Format::Phaser => phaser::files(self),
            Format::Babylon => babylon::files(self),
            Format::Aseprite => aseprite::files(self),
            Format::Libgdx => libgdx::files(self),
            Format::Css => css::files(self),
            Format::Tiled => tiled::files(self),
            Format::Godot => godot::files(self),
            Format::PixelRoot32 => pixelroot32::files(self),
            Format::Template => template::files(self),
        }
    }

    /// These formats repeat every frame and step in a file for each look, and all the files are held at once.
    fn check_size(&self) -> Result<(), Diagnostic> {
        use Format::{Aseprite, Godot, Libgdx, Phaser, Pixi, Tiled};
        let atlas = &self.sheet.atlas;
        let each = atlas.frames.len() + atlas.anims.values().map(|clip| clip.frames.len()).sum::<usize>();
        let is_repeated = matches!(self.export.format, Aseprite | Godot | Libgdx | Phaser | Pixi | Tiled);
        if is_repeated && each.saturating_mul(atlas.base_and_variants().count()) > limits::EXPORT_ENTRIES {
            let (format, limit) = (self.export.format.name(), words::number(limits::EXPORT_ENTRIES));
            let message =
                format!("over all variants, the {format} export is past the limit of {limit} frames and steps");
            let help = "choose fewer with `variants`, or split the sheet in two";
            return Err(Diagnostic::error(Code::Limit, message).at(&self.export.span).with_help(help));
        }
        Ok(())
    }

    fn file(&self, page: usize, variant: Option<&str>, ending: &str, text: String) -> File {
        File { name: names::file(&self.sheet.name, page, variant, ending), text }
    }

    /// For a sheet that the engine would misread. `cause` completes "the pixi export …".
    fn refuse(&self, cause: &str, help: &str) -> Diagnostic {
        Diagnostic::error(Code::Export, format!("the {} export {cause}", self.export.format.name()))
            .at(&self.export.span)
            .with_help(help)
    }
}

/// How long each step lasts, in milliseconds.
fn step_times(clip: &AtlasAnim) -> Vec<f64> {
    match &clip.durations {
        Some(durations) => durations.iter().map(|&step| f64::from(step)).collect(),
        None => vec![1000.0 / clip.fps; clip.frames.len()],
    }
}
