//! From the baked sheet to files in the formats of engines and editors. Nothing here touches the disk.

mod aligned_steps;
mod aseprite;
mod babylon;
mod cells;
mod code;
mod context;
mod css;
mod frames;
mod gif;
mod godot;
mod image_path;
mod images;
mod keys;
mod libgdx;
mod loose_images;
mod love;
mod lut;
mod nine_slice;
mod options;
mod packer_json;
mod phaser;
mod pixelroot32;
mod pixi;
mod sparrow;
mod strips;
mod template;
mod texturepacker;
mod tiled;
mod tpsheet;

use std::fmt;
use std::path::Path;

use context::{ExportContext, FrameToExport};
pub use images::{ImageContent, ImageFile};
use loose_images::{FrameOrAnim, LooseImages};
use options::OptionReader;
pub use options::{read, schema};

use crate::bake::ArrangedSheet;
use crate::diagnostic::{Code, Diagnostic, Lint, Report, Span, words};
use crate::frames::SheetArt;
use crate::ids::FrameId;
use crate::limits;
use crate::syntax::NamePattern;
use crate::syntax::json_schema::KeyWithSchema;

/// Every format. The parser, `--export` and the schema all follow from this list.
const FORMATS: &[ExportFormat] = &[
    pixi::FORMAT,
    phaser::FORMAT,
    babylon::FORMAT,
    aseprite::FORMAT,
    texturepacker::FORMAT,
    sparrow::FORMAT,
    libgdx::FORMAT,
    css::FORMAT,
    tiled::FORMAT,
    godot::FORMAT,
    tpsheet::FORMAT,
    love::FORMAT,
    pixelroot32::FORMAT,
    template::FORMAT,
    frames::FORMAT,
    strips::FORMAT,
    gif::FORMAT,
    lut::FORMAT,
];

struct ExportFormat {
    name: &'static str,
    /// Reads the options of one entry in `exports`. `None` means that one of them is wrong.
    read: fn(&mut OptionReader<'_>) -> Option<Box<dyn Exporter>>,
    /// The key, the description and the shape of each option. The parser takes just these keys.
    options: fn() -> Vec<KeyWithSchema>,
    /// The options that have no default, and an entry that shows how to set them.
    required: &'static [&'static str],
    example: &'static str,
    /// Whether each variant's files list every frame and step again. Such an export has a size limit.
    repeats_for_variants: bool,
    /// Whether it takes `file`. A format whose files are all named by a `path` does not.
    has_main_file: bool,
}

impl ExportFormat {
    /// A format with no options. Others start from it: `ExportFormat { options, ..ExportFormat::new("css", read) }`.
    const fn new(name: &'static str, read: fn(&mut OptionReader<'_>) -> Option<Box<dyn Exporter>>) -> Self {
        Self {
            name,
            read,
            options: Vec::new,
            required: &[],
            example: "",
            repeats_for_variants: false,
            has_main_file: true,
        }
    }
}

/// One format's options, and what it writes with them.
trait Exporter: Send + Sync {
    /// Its text files. A format that writes only images has none.
    fn files(&self, _: &ExportContext<'_>) -> Result<Vec<TextFile>, Diagnostic> {
        Ok(Vec::new())
    }

    /// Images beside the text. They are only named here, and drawn later.
    fn images(&self, _: &ExportContext<'_>) -> Result<Vec<ImageFile>, Diagnostic> {
        Ok(Vec::new())
    }

    /// For a format with an image for each frame or animation: which those are, and where they go.
    fn loose_images(&self) -> Option<&LooseImages> {
        None
    }

    /// The variants that it needs, even if the sheet does not bake them.
    fn variants(&self) -> &[NamePattern] {
        self.loose_images().map_or(&[], |images| images.variants.patterns())
    }

    /// The names of a colour table's rows, for the atlas.
    fn lut_rows(&self, _: &ExportContext<'_>) -> Option<Vec<String>> {
        None
    }

    /// A file that it reads.
    fn input(&self) -> Option<&Path> {
        None
    }

    /// An export that needs [`ExportContext::all_files`] gives the ending of its one file here. It then runs last.
    fn ending_in_advance(&self) -> Option<&str> {
        None
    }

    /// The findings of lints that concern only this format, each with the frame whose lint levels apply.
    fn lint(&self, _: &SheetArt) -> Vec<(FrameId, Diagnostic)> {
        Vec::new()
    }
}

/// An entry of the spec's `exports`, or an `--export` flag.
pub struct ExportEntry {
    format: &'static ExportFormat,
    /// Empty, if a flag asked for it.
    span: Span,
    /// The name of its main file, if the entry chooses one.
    pub file: Option<String>,
    exporter: Box<dyn Exporter>,
}

impl ExportEntry {
    /// What the path of each of its loose images starts with.
    pub fn image_path_start(&self, sheet: &str) -> Option<String> {
        self.exporter.loose_images().map(|images| images.path.start(sheet))
    }

    pub fn variants(&self) -> &[NamePattern] {
        self.exporter.variants()
    }

    pub fn input(&self) -> Option<&Path> {
        self.exporter.input()
    }

    pub fn lint(&self, art: &SheetArt) -> Vec<(FrameId, Diagnostic)> {
        self.exporter.lint(art)
    }

    /// The finding for an export of animations on a sheet that has none.
    pub fn unused(&self, art: &SheetArt) -> Option<Diagnostic> {
        self.exporter
            .loose_images()
            .filter(|images| images.subject == FrameOrAnim::Animation && art.anims.is_empty())?;
        let message = format!("the {} export writes nothing, since the sheet has no animations", self.format.name);
        let help = "list them in `anims`, or use the `frames` export for single frames";
        Some(Diagnostic::warning(Code::Lint(Lint::UnusedOption), message).at(&self.span).with_help(help))
    }
}

impl fmt::Debug for ExportEntry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.format.name)
    }
}

/// A text file that goes beside the atlas.
pub struct TextFile {
    pub name: String,
    pub text: String,
}

/// The names that `--export` takes.
pub fn format_names() -> impl Iterator<Item = &'static str> + Clone {
    FORMATS.iter().map(|format| format.name)
}

/// The rows of the first colour table among the exports.
pub fn lut_rows(sheet: &ArrangedSheet, exports: &[ExportEntry]) -> Vec<String> {
    exports
        .iter()
        .find_map(|export| export.exporter.lut_rows(&ExportContext::new(sheet, export, &[])))
        .unwrap_or_default()
}

/// Every export's images.
pub fn images(sheet: &ArrangedSheet, exports: &[ExportEntry], report: &mut Report) -> Vec<ImageFile> {
    let contexts = || exports.iter().map(|export| ExportContext::new(sheet, export, &[]));
    let mut count = 0;
    for cx in contexts() {
        count += cx.export.exporter.loose_images().map_or(0, |images| images.count(&cx));
        if count > limits::EXPORT_IMAGES {
            let (count, limit) = (words::number(count), words::number(limits::EXPORT_IMAGES));
            let message = format!("the exports would write {count} images, past the limit of {limit} for one sheet");
            let help = "choose fewer with the export's `variants`, or split the sheet in two";
            report.push(Diagnostic::error(Code::Limit, message).at(&cx.export.span).with_help(help));
            return Vec::new();
        }
    }
    contexts().filter_map(|cx| report.take(cx.export.exporter.images(&cx))).flatten().collect()
}

/// Every export's text files.
pub fn run(sheet: &ArrangedSheet, exports: &[ExportEntry], report: &mut Report) -> Vec<TextFile> {
    if report.take(check_text_size(sheet, exports)).is_none() {
        return Vec::new();
    }
    let (mut files, mut last, mut last_names) = (Vec::new(), Vec::new(), Vec::new());
    for export in exports {
        let cx = ExportContext::new(sheet, export, &[]);
        if let Some(ending) = export.exporter.ending_in_advance() {
            last_names.push(cx.file_name(0, None, ending));
            last.push(export);
        } else {
            files.extend(report.take(cx.run()).unwrap_or_default());
        }
    }
    let all_files =
        [sheet.atlas.files.clone(), files.iter().map(|file| file.name.clone()).collect(), last_names].concat();
    for export in last {
        files.extend(report.take(ExportContext::new(sheet, export, &all_files).run()).unwrap_or_default());
    }
    files
}

/// Refuses by an estimate, before any of the text is made.
fn check_text_size(sheet: &ArrangedSheet, exports: &[ExportEntry]) -> Result<(), Diagnostic> {
    /// What a format writes for a frame or a step, beyond what the atlas has for it.
    const BYTES_FOR_AN_ENTRY: usize = 160;
    let art = &sheet.art;
    let repeating: Vec<&ExportEntry> = exports.iter().filter(|export| export.format.repeats_for_variants).collect();
    let Some(last) = repeating.last().filter(|_| !art.variants.is_empty()) else { return Ok(()) };
    let entries = art.frames.len() + art.anims.iter().map(|anim| anim.frames.len()).sum::<usize>();
    let described = serde_json::to_vec(&sheet.atlas.frames).map_or(0, |text| text.len());
    let copies = repeating.len() * (art.variants.len() + 1);
    let bytes = (described + entries * BYTES_FOR_AN_ENTRY) as u64 * copies as u64;
    if bytes <= limits::EXPORT_BYTES {
        return Ok(());
    }
    let message = format!(
        "the exports list {} for each of {}: about {} MiB of text, and the limit is {} MiB",
        words::count(art.frames.len(), "frame"),
        words::count(art.variants.len(), "variant"),
        words::number(bytes >> 20),
        words::number(limits::EXPORT_BYTES >> 20)
    );
    let help = "choose fewer with `variants`, use the `lut` export to colour teams in a shader, or split the sheet";
    Err(Diagnostic::error(Code::Limit, message).at(&last.span).with_help(help))
}
