//! `bakesheet schema`, `completions` and `man`, which describe bakesheet itself and read no project.

use std::io::{self, Write};

use clap::{Args, Command, CommandFactory, ValueEnum};
use clap_complete::Shell;
use clap_mangen::Man;
use serde::Serialize;

use super::Cli;
use super::console::CommandOutput;
use crate::schema;

/// The JSON has one key: the command's name.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum ReferenceJson<'a> {
    Schema(&'a serde_json::Value),
    Completions(&'a str),
    Man(&'a str),
}

/// Print a JSON Schema, for completion and checking in an editor
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet schema spec > spec.schema.json    Then put \"$schema\": \"./spec.schema.json\" in the spec")]
pub struct SchemaArgs {
    /// The file to describe
    file: SchemaFile,
}

#[derive(Clone, Copy, ValueEnum)]
enum SchemaFile {
    Spec,
    Palette,
    Atlas,
}

impl SchemaArgs {
    pub fn run(self) -> CommandOutput {
        let schema = match self.file {
            SchemaFile::Spec => schema::spec(),
            SchemaFile::Palette => schema::palette(),
            SchemaFile::Atlas => schema::atlas(),
        };
        CommandOutput { text: format!("{schema:#}\n"), ..CommandOutput::new(ReferenceJson::Schema(&schema)) }
    }
}

/// Print a script that lets a shell complete commands and flags
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet completions bash > ~/.local/share/bash-completion/completions/bakesheet
  bakesheet completions fish > ~/.config/fish/completions/bakesheet.fish")]
pub struct CompletionsArgs {
    /// The shell to write it for
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(self) -> CommandOutput {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "bakesheet", &mut script);
        let text = String::from_utf8_lossy(&script);
        CommandOutput { text: text.to_string(), ..CommandOutput::new(ReferenceJson::Completions(&text)) }
    }
}

/// Print the manual page, in roff
#[derive(Args)]
#[command(after_help = "Examples:
  bakesheet man > bakesheet.1             Then read it with `man ./bakesheet.1`")]
pub struct ManArgs {}

impl ManArgs {
    pub fn run(self) -> CommandOutput {
        let text = man_page(Cli::command());
        CommandOutput { text: text.clone(), ..CommandOutput::new(ReferenceJson::Man(&text)) }
    }
}

type Render = fn(&Man, &mut dyn Write) -> io::Result<()>;

/// One page, with a section for each command.
fn man_page(root: Command) -> String {
    let man = Man::new(root.clone()).title("BAKESHEET");
    let mut page = rendered(&man, Man::render_title);
    for render in [Man::render_name_section, Man::render_synopsis_section, Man::render_options_section] {
        page += &section(&man, render);
    }
    page += &format!(".SH EXAMPLES\n{}.SH COMMANDS\n", examples(&man));
    // The global flags are listed once, above. Each command gets hidden copies, because its own flags may name them.
    let globals = || root.get_arguments().filter(|flag| flag.is_global_set()).map(|flag| flag.clone().hide(true));
    for command in root.get_subcommands() {
        let name = format!("{} {}", root.get_name(), command.get_name());
        let man = Man::new(command.clone().bin_name(&name).disable_help_flag(true).args(globals()));
        page += &format!(".SS {name}\n");
        for render in [Man::render_synopsis_section, Man::render_description_section, Man::render_options_section] {
            page += &format!("{}.PP\n", body(&man, render));
        }
        page += &examples(&man);
    }
    page
}

fn rendered(man: &Man, render: Render) -> String {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail.
    let _ = render(man, &mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Leaves out the preamble that clap_mangen puts before each section. The title already has it.
fn section(man: &Man, render: Render) -> String {
    let text = rendered(man, render);
    text.split_inclusive('\n').skip_while(|line| !line.starts_with(".SH")).collect()
}

fn body(man: &Man, render: Render) -> String {
    section(man, render).split_inclusive('\n').filter(|line| !line.starts_with(".SH")).collect()
}

/// `.nf` turns line filling off, so that each example keeps its own line.
fn examples(man: &Man) -> String {
    format!(".nf\n{}.fi\n", body(man, Man::render_extra_section).trim_start_matches("Examples:\n"))
}
