//! From the baked sheet to files in the formats of engines and editors. Nothing here touches the disk.

mod aseprite;
mod babylon;
mod cells;
mod code;
mod css;
mod godot;
mod job;
mod libgdx;
mod nine_slice;
mod options;
mod packer_json;
mod phaser;
mod pixelroot32;
mod pixi;
mod sparrow;
mod template;
mod texturepacker;
mod tiled;

use std::fmt;
use std::path::Path;

use job::{Job, PlacedFrame};
use options::Options;
pub use options::{read, schema};

use crate::bake::Sheet;
use crate::diagnostic::{Diagnostic, Report, Span};
use crate::frames::Art;
use crate::ids::FrameId;
use crate::syntax::shape::Row;

/// Every format. The parser, `--export` and the schema all follow from this list.
const FORMATS: &[Format] = &[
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
    pixelroot32::FORMAT,
    template::FORMAT,
];

struct Format {
    name: &'static str,
    /// Reads the options of one entry in `exports`. `None` means that one of them is wrong.
    read: fn(&mut Options<'_>) -> Option<Box<dyn Exporter>>,
    /// The key, the description and the shape of each option. The parser takes just these keys.
    options: fn() -> Vec<Row>,
    /// The options that have no default, and an entry that shows how to set them.
    required: &'static [&'static str],
    example: &'static str,
    /// Whether each variant's files list every frame and step again. Such an export has a size limit.
    repeats_for_variants: bool,
    /// Whether it takes `file`. A format whose files are all named by a `path` does not.
    has_main_file: bool,
}

impl Format {
    /// A format with no options. Others start from it: `Format { options, ..Format::new("css", read) }`.
    const fn new(name: &'static str, read: fn(&mut Options<'_>) -> Option<Box<dyn Exporter>>) -> Self {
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
    fn files(&self, job: &Job<'_>) -> Result<Vec<File>, Diagnostic>;

    /// A file that it reads.
    fn input(&self) -> Option<&Path> {
        None
    }

    /// An export that needs [`Job::all_files`] gives the ending of its one file here. It then runs last.
    fn ending_in_advance(&self) -> Option<&str> {
        None
    }

    /// The findings of lints that concern only this format, each with the frame whose lint levels apply.
    fn lint(&self, _: &Art) -> Vec<(FrameId, Diagnostic)> {
        Vec::new()
    }
}

/// An entry of the spec's `exports`, or an `--export` flag.
pub struct Export {
    format: &'static Format,
    /// Empty, if a flag asked for it.
    span: Span,
    /// The name of its main file, if the entry chooses one.
    file: Option<String>,
    exporter: Box<dyn Exporter>,
}

impl Export {
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    pub fn input(&self) -> Option<&Path> {
        self.exporter.input()
    }

    pub fn lint(&self, art: &Art) -> Vec<(FrameId, Diagnostic)> {
        self.exporter.lint(art)
    }
}

impl fmt::Debug for Export {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.format.name)
    }
}

/// A text file that goes beside the atlas.
pub struct File {
    pub name: String,
    pub text: String,
}

/// The names that `--export` takes.
pub fn format_names() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().map(|format| format.name)
}

/// Every export's files.
pub fn run(sheet: &Sheet, exports: &[Export], report: &mut Report) -> Vec<File> {
    let (mut files, mut last, mut last_names) = (Vec::new(), Vec::new(), Vec::new());
    for export in exports {
        let job = Job::new(sheet, export, &[]);
        if let Some(ending) = export.exporter.ending_in_advance() {
            last_names.push(job.file_name(0, None, ending));
            last.push(export);
        } else {
            files.extend(report.take(job.run()).unwrap_or_default());
        }
    }
    let all_files =
        [sheet.atlas.files.clone(), files.iter().map(|file| file.name.clone()).collect(), last_names].concat();
    for export in last {
        files.extend(report.take(Job::new(sheet, export, &all_files).run()).unwrap_or_default());
    }
    files
}
