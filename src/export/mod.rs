//! From the baked sheet to files in the formats of engines and editors. Nothing here touches the disk.

mod aligned_steps;
mod aseprite;
mod babylon;
mod bevy;
mod cells;
mod code;
mod context;
mod css;
mod defold;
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
mod typescript;

use std::fmt;
use std::path::Path;

use context::ExportContext;
pub use images::ImageContent;
use images::Png;
use loose_images::{FrameOrAnim, LooseImages};
use options::{Needs, OptionReader};
pub use options::{read, schema};

use crate::atlas::Atlas;
use crate::bake::{ArrangedSheet, Sheet, SheetFrame};
use crate::diagnostic::{Code, Diagnostic, Lint, Report, Span, words};
use crate::ids::FrameId;
use crate::limits;
use crate::raster::Image;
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
    defold::FORMAT,
    bevy::FORMAT,
    typescript::FORMAT,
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
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic>;

    /// For a format with an image for each frame or animation: which those are, and where they go.
    fn loose_images(&self) -> Option<&LooseImages> {
        None
    }

    /// The findings of lints that concern only this format, each with the frame whose lint levels apply.
    fn lint(&self, _: Sheet<'_>) -> Vec<(FrameId, Diagnostic)> {
        Vec::new()
    }
}

/// A file of an export.
struct ExportFile {
    /// Its path from the atlas's folder.
    name: String,
    content: FileContent,
}

enum FileContent {
    Text(String),
    /// Text that repeats the atlas. It is made last, since the atlas lists every file.
    OfAtlas(TextOfAtlas),
    Image(Box<dyn ImageContent>),
    /// A table of colours, and the names of its rows. The atlas lists those of the first table.
    Lut(Image, Vec<String>),
}

type TextOfAtlas = Box<dyn FnOnce(&Atlas) -> Result<String, Diagnostic>>;

/// An entry of the spec's `exports`, or an `--export` flag.
pub struct ExportEntry {
    format: &'static ExportFormat,
    /// Empty, if a flag asked for it.
    span: Span,
    /// The name of its main file, if the entry chooses one.
    pub file: Option<String>,
    needs: Needs,
    exporter: Box<dyn Exporter>,
}

impl ExportEntry {
    pub fn format_name(&self) -> &'static str {
        self.format.name
    }

    /// What the path of each of its loose images starts with.
    pub fn image_path_start(&self, sheet: &str) -> Option<String> {
        self.exporter.loose_images().map(|images| images.path.start(sheet))
    }

    /// The variants that it needs, even if the sheet does not bake them.
    pub fn variants(&self) -> &[NamePattern] {
        &self.needs.variants
    }

    /// A file that it reads.
    pub fn input(&self) -> Option<&Path> {
        self.needs.input.as_deref()
    }

    /// Each finding comes with the frame whose lint levels apply.
    pub fn lint(&self, sheet: Sheet<'_>) -> Vec<(FrameId, Diagnostic)> {
        self.exporter.lint(sheet)
    }

    /// The finding for an export of animations on a sheet that has none.
    pub fn unused(&self, sheet: Sheet<'_>) -> Option<Diagnostic> {
        self.exporter
            .loose_images()
            .filter(|images| images.subject == FrameOrAnim::Animation && sheet.anims().is_empty())?;
        let message = format!("the {} export writes nothing, since the sheet has no animations", self.format.name);
        let help = "list them in `anims`, or use the `frames` export for single frames";
        Some(Diagnostic::warning(Code::Lint(Lint::UnusedOption), message).at(&self.span).with_help(help))
    }

    fn refuse(&self, cause: &str, help: &str) -> Diagnostic {
        let message = format!("the {} export {cause}", self.format.name);
        Diagnostic::error(Code::Export, message).at(&self.span).with_help(help)
    }

    fn text_file(&self, name: String, text: String) -> Result<TextFile, Diagnostic> {
        // Names hold no control characters, so these are the only others that XML has no way to write.
        if text.starts_with("<?xml")
            && let Some(c) = text.chars().find(|c| matches!(c, '\u{fffe}' | '\u{ffff}'))
        {
            let cause = format!("is XML, in which a name cannot hold {}", c.escape_unicode());
            return Err(self.refuse(&cause, "take that character out of the name"));
        }
        Ok(TextFile { name, text })
    }
}

impl fmt::Debug for ExportEntry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.format.name)
    }
}

/// The files of all a sheet's exports. The atlas lists them after the pages: first the images, and then the texts.
#[derive(Default)]
pub struct Exported {
    pub images: Vec<ImageFile>,
    pub texts: Vec<TextFile>,
}

/// Its pixels exist only while it is written or compared.
pub struct ImageFile {
    pub name: String,
    pub content: Box<dyn ImageContent>,
}

pub struct TextFile {
    pub name: String,
    pub text: String,
}

/// The names that `--export` takes.
pub fn format_names() -> impl Iterator<Item = &'static str> + Clone {
    FORMATS.iter().map(|format| format.name)
}

/// Runs every export, and completes the atlas with what they write.
pub fn run(arranged: &mut ArrangedSheet, exports: &[ExportEntry], report: &mut Report) -> Exported {
    let sheet = arranged.view();
    let mut exported = Exported::default();
    if report.take(check_image_count(sheet, exports).and_then(|()| check_text_size(sheet, exports))).is_none() {
        return exported;
    }
    let mut of_atlas = Vec::new();
    let mut lut = None;
    for export in exports {
        let files = report.take(ExportContext::files_of(sheet, export));
        for ExportFile { name, content } in files.unwrap_or_default() {
            match content {
                FileContent::Text(text) => {
                    // One fault would repeat in the file of each page and variant.
                    let Some(file) = report.take(export.text_file(name, text)) else { break };
                    exported.texts.push(file);
                }
                FileContent::OfAtlas(write) => of_atlas.push((export, name, write)),
                FileContent::Image(content) => exported.images.push(ImageFile { name, content }),
                FileContent::Lut(table, rows) => {
                    lut.get_or_insert(rows);
                    exported.images.push(ImageFile { name, content: Box::new(Png(Box::new(move |_| table.clone()))) });
                }
            }
        }
    }

    let atlas = &mut arranged.atlas;
    atlas.lut = lut.unwrap_or_default();
    atlas.export_files = exports.iter().filter_map(|export| export.file.clone()).collect();
    atlas.files.extend(exported.images.iter().map(|image| image.name.clone()));
    atlas.files.extend(exported.texts.iter().map(|text| text.name.clone()));
    atlas.files.extend(of_atlas.iter().map(|(_, name, _)| name.clone()));
    for (export, name, write) in of_atlas {
        let text = write(&atlas.seen_from(&name, &arranged.paths));
        exported.texts.extend(report.take(text.and_then(|text| export.text_file(name, text))));
    }
    exported
}

/// Refuses before any of the images is listed.
fn check_image_count(sheet: Sheet<'_>, exports: &[ExportEntry]) -> Result<(), Diagnostic> {
    let mut count = 0;
    for export in exports {
        count += export.exporter.loose_images().map_or(0, |images| images.count(&ExportContext::new(sheet, export)));
        if count > limits::EXPORT_IMAGES {
            let [count, limit] = [count, limits::EXPORT_IMAGES].map(words::number);
            let message = format!("the exports would write {count} images, past the limit of {limit} for one sheet");
            let help = "choose fewer with the export's `variants`, or split the sheet in two";
            return Err(Diagnostic::error(Code::Limit, message).at(&export.span).with_help(help));
        }
    }
    Ok(())
}

/// Refuses by an estimate, before any of the text is made.
fn check_text_size(sheet: Sheet<'_>, exports: &[ExportEntry]) -> Result<(), Diagnostic> {
    /// What a format writes for a frame or a step, beyond what the atlas has for it.
    const BYTES_FOR_AN_ENTRY: usize = 160;
    let repeating: Vec<&ExportEntry> = exports.iter().filter(|export| export.format.repeats_for_variants).collect();
    let Some(last) = repeating.last().filter(|_| !sheet.variants().is_empty()) else { return Ok(()) };
    let entries = sheet.atlas.frames.len() + sheet.anims().iter().map(|anim| anim.frames.len()).sum::<usize>();
    let described = serde_json::to_vec(&sheet.atlas.frames).map_or(0, |text| text.len());
    let copies = repeating.len() * (sheet.variants().len() + 1);
    let bytes = (described + entries * BYTES_FOR_AN_ENTRY) as u64 * copies as u64;
    if bytes <= limits::EXPORT_BYTES {
        return Ok(());
    }
    let message = format!(
        "the exports list {} for each of {}: about {} MiB of text, and the limit is {} MiB",
        words::count(sheet.atlas.frames.len(), "frame"),
        words::count(sheet.variants().len(), "variant"),
        words::number(bytes >> 20),
        words::number(limits::EXPORT_BYTES >> 20)
    );
    let help = "choose fewer with `variants`, use the `lut` export to colour teams in a shader, or split the sheet";
    Err(Diagnostic::error(Code::Limit, message).at(&last.span).with_help(help))
}
