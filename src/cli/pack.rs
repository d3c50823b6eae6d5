//! `bakesheet pack`, `check` and `status`, which build each sheet and print a summary of it.

use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory};
use indexmap::IndexMap;
use serde::Serialize;

use super::console::{BAD, CommandOutput, Console, GOOD, NOTABLE, QUIET, STRONG, argument, slashed};
use super::flags::BuildFlags;
use crate::build::Summary;
use crate::codec::file::EXTENSIONS;
use crate::commands::diff::{ExplainedSheet, advice, check_and_explain};
use crate::commands::pack::{PackedSheet, UnexpectedChanges, pack};
use crate::commands::status::{SheetStatus, status};
use crate::commands::{FEW_SHEETS, Options};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::plan::State;
use crate::syntax::text::LFS_HELP;

/// Build the sheets and write those that have changed
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet pack                          Use the nearest bakesheet.json
  bakesheet pack art/ --columns 12        Pack a plain folder of images
  bakesheet pack --deny placeholder       For a release: fail while any frame lacks art")]
pub struct PackArgs {
    /// A spec, a folder that holds bakesheet.json, or a plain folder of images
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Encode and write every output, changed or not, also over files that hold someone's work
    #[arg(long)]
    force: bool,
    /// Lay a stable sheet out anew, closing its holes; tile ids change
    #[arg(long)]
    compact: bool,
    #[command(flatten)]
    flags: BuildFlags,
}

#[derive(Serialize)]
struct PackJson {
    written: Vec<String>,
    unchanged: Vec<String>,
    removed: Vec<String>,
}

impl PackArgs {
    pub fn run(self, console: &mut Console) -> CommandOutput {
        let options = Options { compact: self.compact, force: self.force, ..self.flags.into_options() };
        output(&console.run(&options, |run| pack(&self.paths, run)))
    }
}

pub fn output(sheets: &[PackedSheet]) -> CommandOutput {
    let mut output = CommandOutput::new(PackJson {
        written: slashed(sheets.iter().flat_map(|sheet| &sheet.written)),
        unchanged: slashed(sheets.iter().flat_map(|sheet| &sheet.unchanged)),
        removed: slashed(sheets.iter().flat_map(|sheet| &sheet.removed)),
    });
    let (mut short_summary, mut written_so_far) = (ShortSummary::new(sheets.iter().map(|sheet| &sheet.summary)), 0);
    for sheet in sheets {
        let UnexpectedChanges { moved, lost_art, .. } = &sheet.unexpected;
        let is_surprising =
            !(moved.is_empty() && lost_art.is_empty() && sheet.removed.is_empty() && sheet.left.is_empty());
        written_so_far += usize::from(!sheet.written.is_empty());
        if !short_summary
            .shows(&sheet.summary, is_surprising || !sheet.written.is_empty() && written_so_far <= FEW_SHEETS)
        {
            continue;
        }
        output.line(headline(&sheet.summary));
        let out = sheet.summary.atlas.parent();
        let unchanged = format!("{} unchanged", words::count(sheet.unchanged.len(), "file"));
        output.line(match (sheet.written.len(), sheet.unchanged.len()) {
            (0, _) => format!("  {GOOD}up to date{GOOD:#}, {unchanged}"),
            (_, 0) => format!("  {GOOD}wrote{GOOD:#} {}", file_list(&sheet.written, out)),
            _ => format!("  {GOOD}wrote{GOOD:#} {}; {unchanged}", file_list(&sheet.written, out)),
        });
        if !sheet.removed.is_empty() {
            output.line(format!("  {NOTABLE}removed{NOTABLE:#} {}", file_list(&sheet.removed, out)));
        }
        if !sheet.left.is_empty() {
            let files: Vec<String> = sheet.left.iter().map(|path| words::path(path)).collect();
            let (count, files) = (words::count(files.len(), "old file"), words::list(&files, 20));
            output.line(format!("  {NOTABLE}left{NOTABLE:#} {count} that may hold someone's work: {files}"));
        }
        for (label, frames) in [("moved", moved), ("placeholders replace the art of", lost_art)] {
            if !frames.is_empty() {
                let names: Vec<_> = frames.iter().map(|name| words::printable(name)).collect();
                let count = words::count(names.len(), "frame");
                output.line(format!("  {NOTABLE}{label}{NOTABLE:#} {count}: {}", words::list(&names, 5)));
            }
        }
    }
    let files = words::count(sheets.iter().map(|sheet| sheet.written.len()).sum(), "file");
    let written = format!("wrote {files} for {}", words::count(written_so_far, "sheet"));
    short_summary.finish(if written_so_far == 0 { "all up to date" } else { &written }, &mut output);
    output
}

/// Keeps the summary of many sheets short. It changes nothing for a few.
struct ShortSummary<'a> {
    sheets: Vec<&'a Summary>,
    /// What the last sheet said of skipped files. Sheets that share a folder all say the same.
    skipped: &'a [(String, usize)],
}

impl<'a> ShortSummary<'a> {
    fn new(sheets: impl Iterator<Item = &'a Summary>) -> Self {
        Self { sheets: sheets.collect(), skipped: &[] }
    }

    fn shows(&mut self, sheet: &'a Summary, has_news: bool) -> bool {
        let skips_more =
            !sheet.skipped.is_empty() && sheet.skipped != std::mem::replace(&mut self.skipped, &sheet.skipped);
        self.sheets.len() <= FEW_SHEETS || has_news || skips_more
    }

    fn finish(self, outcome: &str, output: &mut CommandOutput) {
        if self.sheets.len() > FEW_SHEETS {
            let sheets = words::count(self.sheets.len(), "sheet");
            let frames = words::count(self.sheets.iter().map(|sheet| sheet.frames).sum(), "frame");
            let placeholders = words::count(self.sheets.iter().map(|sheet| sheet.placeholders).sum(), "placeholder");
            output.line(format!("{STRONG}{sheets}{STRONG:#}: {frames} ({placeholders}); {outcome}"));
        }
    }
}

pub fn headline(sheet: &Summary) -> String {
    let drawn = words::number(sheet.frames - sheet.placeholders);
    let placeholders = words::count(sheet.placeholders, "placeholder");
    let mut parts = vec![format!("{} ({drawn} drawn, {placeholders})", words::count(sheet.frames, "frame"))];
    parts.extend((sheet.anims > 0).then(|| words::count(sheet.anims, "animation")));
    parts.extend((sheet.variants > 0).then(|| words::count(sheet.variants, "recolour")));
    parts.extend(match sheet.pages.as_slice() {
        [] => None,
        [only] => Some(format!("{only} px")),
        pages => Some(words::count(pages.len(), "page")),
    });
    let mut text = format!("{STRONG}{}{STRONG:#}: {}", words::path(&sheet.atlas), parts.join(", "));
    if !sheet.skipped.is_empty() {
        let count_of = |(extension, count): &(String, usize)| words::count(*count, &format!(".{extension} file"));
        let kinds = words::list(&sheet.skipped.iter().map(count_of).collect::<Vec<_>>(), usize::MAX);
        let advice = match sheet.skipped.iter().find(|(kind, _)| EXTENSIONS.iter().any(|(read, _)| read == kind)) {
            Some((kind, _)) => format!("a glob such as `*.{kind}` in `frames` takes those that can be read"),
            None => "export art of such a kind as PNG".to_owned(),
        };
        text += &format!("\n  {NOTABLE}skipped{NOTABLE:#} {kinds}; {advice}");
    }
    text
}

/// A file in a folder under `out` is named with that folder, because loose files often share a name.
fn file_list(paths: &[PathBuf], out: Option<&Path>) -> String {
    let mut names = Vec::new();
    for path in paths {
        let shown = out.map_or(path.file_name().map(Path::new), |out| Some(path.strip_prefix(out).unwrap_or(path)));
        names.extend(shown.map(words::path));
    }
    format!("{}: {}", words::count(paths.len(), "file"), words::list(&names, 5))
}

/// Build the sheets, write nothing, and name each file that is out of date
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet check                         Exit 1 if `pack` would change a file
  bakesheet check --deny warnings         Fail on any lint as well
  bakesheet check --report report/        Also save what differs, for a reviewer")]
pub struct CheckArgs {
    /// A spec, a folder that holds bakesheet.json, or a plain folder of images
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Save a picture, a page and Markdown of what differs in each stale sheet; remove those of the other sheets
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Let the report replace files that are not an earlier report; never an input
    #[arg(long, requires = "report")]
    force: bool,
    #[command(flatten)]
    flags: BuildFlags,
}

#[derive(Serialize)]
struct CheckJson {
    stale: Vec<String>,
}

impl CheckArgs {
    pub fn run(self, console: &mut Console) -> CommandOutput {
        let arguments = self.pack_arguments();
        let options = Options { force: self.force, ..self.flags.into_options() };
        let explained =
            console.run(&options, |run| check_and_explain(&self.paths, &arguments, self.report.as_deref(), run));
        let sheets = &explained.sheets;
        let advice = advice(&arguments, &sheets.iter().map(|sheet| &sheet.checked).collect::<Vec<_>>());
        let stale = slashed(sheets.iter().flat_map(|sheet| &sheet.checked.stale).map(|file| &file.path));
        let mut output = CommandOutput { is_negative: !stale.is_empty(), ..CommandOutput::new(CheckJson { stale }) };
        let mut short_summary = ShortSummary::new(sheets.iter().map(|sheet| &sheet.checked.summary));
        for sheet in
            sheets.iter().filter(|sheet| short_summary.shows(&sheet.checked.summary, !sheet.checked.stale.is_empty()))
        {
            describe_checked(sheet, &advice.command, &mut output);
        }
        let current = sheets.iter().filter(|sheet| sheet.checked.stale.is_empty()).count();
        short_summary.finish(&format!("{} up to date", words::count(current, "sheet")), &mut output);
        if !explained.removed.is_empty() {
            output.labelled(QUIET, "removed", &format!("old reports, {}", file_list(&explained.removed, None)));
        }
        if output.is_negative {
            output.line(format!("Run `{}` to bring the files up to date.", advice.command));
            for caution in advice.cautions(|text| format!("`{}`", words::printable(text)), usize::MAX) {
                output.line(caution);
            }
        }
        output
    }

    /// Those with which `pack` writes what this run compares with. Each follows a space.
    fn pack_arguments(&self) -> String {
        let mut parts = vec![String::new()];
        for path in &self.paths {
            let looks_like_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
            parts.push(if looks_like_flag { argument(&Path::new(".").join(path)) } else { argument(path) });
        }
        // Parsed again, because `self` has lost the order and the spelling of the flags.
        let given = super::Cli::command().get_matches();
        parts.extend(given.subcommand().into_iter().flat_map(|(_, given)| BuildFlags::as_typed(given)));
        parts.join(" ")
    }
}

fn describe_checked(sheet: &ExplainedSheet, command: &str, output: &mut CommandOutput) {
    let ExplainedSheet { checked, diff, saved } = sheet;
    output.line(headline(&checked.summary));
    if checked.stale.is_empty() {
        output.line(format!("  {GOOD}up to date{GOOD:#}"));
    }
    for file in &checked.stale {
        let path = words::path(&file.path);
        let sentence = format!("{path} {}", file.state.reason());
        match file.state {
            State::Missing => output.labelled(BAD, "missing", &path),
            State::LeftOver => output.labelled(BAD, "left over", &path),
            _ => output.labelled(BAD, "stale", &sentence),
        }
        let help = match file.state {
            State::LfsPointer => LFS_HELP.to_owned(),
            _ => format!("run `{command}`, and commit the result"),
        };
        let annotation = Diagnostic::error(Code::Stale, sentence).in_file(&file.path);
        output.annotations.push(annotation.for_sheet(checked.summary.name_in_sheets.as_deref()).with_help(help));
    }
    if let Some(diff) = diff {
        super::diff::describe(diff, output);
    }
    super::diff::describe_saved(saved.iter().map(PathBuf::as_path), output);
}

/// List what is drawn, the files that are still wanted, and all lints
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet status                        What is left to draw
  bakesheet status --json                 The same, for a script")]
pub struct StatusArgs {
    /// A spec, a folder that holds bakesheet.json, or a plain folder of images
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    flags: BuildFlags,
}

#[derive(Default, Serialize)]
struct StatusJson<'a> {
    frames: usize,
    placeholders: Vec<&'a String>,
    /// The same for each of the `sheets` of a spec.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    sheets: IndexMap<&'a str, Self>,
}

impl<'a> StatusJson<'a> {
    fn add(&mut self, sheet: &'a SheetStatus) {
        self.frames += sheet.summary.frames;
        self.placeholders.extend(&sheet.placeholders);
    }
}

impl StatusArgs {
    pub fn run(self, console: &mut Console) -> CommandOutput {
        let sheets = console.run(&self.flags.into_options(), |run| status(&self.paths, run));
        let mut json = StatusJson::default();
        for sheet in &sheets {
            json.add(sheet);
            if let Some(name) = &sheet.summary.name_in_sheets {
                json.sheets.entry(name).or_default().add(sheet);
            }
        }
        let mut output = CommandOutput::new(json);
        let mut short_summary = ShortSummary::new(sheets.iter().map(|sheet| &sheet.summary));
        for sheet in sheets.iter().filter(|sheet| short_summary.shows(&sheet.summary, !sheet.placeholders.is_empty())) {
            describe_status(sheet, &mut output);
        }
        let drawn = sheets.iter().filter(|sheet| sheet.placeholders.is_empty()).count();
        short_summary.finish(&format!("{} fully drawn", words::count(drawn, "sheet")), &mut output);
        output
    }
}

fn describe_status(sheet: &SheetStatus, output: &mut CommandOutput) {
    const LINE_WIDTH: usize = 100;
    output.line(headline(&sheet.summary));
    for group in &sheet.groups {
        let style = if group.drawn == group.frames { GOOD } else { NOTABLE };
        let (drawn, all) = (words::number(group.drawn), words::number(group.frames));
        output.line(format!("  {}: {style}{drawn} of {all} drawn{style:#}", words::printable(&group.label)));
        let column = group.wanted.iter().map(|file| file.chars().count() + 2).max().unwrap_or(1);
        for row in group.wanted.chunks((LINE_WIDTH / column).max(1)) {
            let files: String = row.iter().map(|file| format!("{:column$}", words::printable(file))).collect();
            output.line(format!("      {}", files.trim_end()));
        }
    }
    if sheet.groups.iter().any(|group| !group.wanted.is_empty()) {
        output.line(format!("Those files go in {}/", words::path(&sheet.source)));
    }
}
