//! `bakesheet schema`, `completions` and `man`, which describe bakesheet itself and read no project.

use std::io::{self, Write};

use clap::{Args, Command, CommandFactory, ValueEnum};
use clap_complete::Shell;
use clap_mangen::Man;

use super::Cli;
use super::console::Answer;
use crate::schema;

const SCHEMA_EXAMPLES: &str = "\
Examples:
  bakesheet schema spec > spec.schema.json    Then put \"$schema\": \"./spec.schema.json\" in the spec";

/// Print a JSON Schema, for completion and checking in an editor
#[derive(Args)]
#[command(after_help = SCHEMA_EXAMPLES)]
pub struct Schema {
    /// The file to describe
    file: File,
}

#[derive(Clone, Copy, ValueEnum)]
enum File {
    Spec,
    Palette,
    Atlas,
}

impl Schema {
    pub fn run(self) -> Answer {
        let schema = match self.file {
            File::Spec => schema::spec(),
            File::Palette => schema::palette(),
            File::Atlas => schema::atlas(),
        };
        let mut answer = Answer::default();
        answer.line(format!("{schema:#}"));
        answer.set("schema", schema);
        answer
    }
}

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  bakesheet completions bash > ~/.local/share/bash-completion/completions/bakesheet
  bakesheet completions fish > ~/.config/fish/completions/bakesheet.fish";

/// Print a script that lets a shell complete commands and flags
#[derive(Args)]
#[command(after_help = COMPLETIONS_EXAMPLES)]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Answer {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "bakesheet", &mut script);
        let mut answer = Answer { text: String::from_utf8_lossy(&script).into_owned(), ..Answer::default() };
        answer.set("completions", answer.text.clone());
        answer
    }
}

const MAN_EXAMPLES: &str = "\
Examples:
  bakesheet man > bakesheet.1             Then read it with `man ./bakesheet.1`";

/// Print the manual page, in roff
#[derive(Args)]
#[command(after_help = MAN_EXAMPLES)]
pub struct ManCommand {}

impl ManCommand {
    pub fn run(self) -> Answer {
        let mut answer = Answer { text: page(Cli::command()), ..Answer::default() };
        answer.set("man", answer.text.clone());
        answer
    }
}

type Render = fn(&Man, &mut dyn Write) -> io::Result<()>;

fn page(root: Command) -> String {
    let man = Man::new(root.clone()).title("BAKESHEET");
    let mut page = rendered(&man, Man::render_title);
    for render in [Man::render_name_section, Man::render_synopsis_section, Man::render_options_section] {
        page += &section(&man, render);
    }
    page += &format!(".SH EXAMPLES\n{}.SH COMMANDS\n", examples(&man));
    // Listed once, above. Each command still needs them, because its own flags may name them.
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

/// Without the preamble that comes before each section, and that the title has already brought.
fn section(man: &Man, render: Render) -> String {
    let text = rendered(man, render);
    text.split_inclusive('\n').skip_while(|line| !line.starts_with(".SH")).collect()
}

fn body(man: &Man, render: Render) -> String {
    section(man, render).split_inclusive('\n').filter(|line| !line.starts_with(".SH")).collect()
}

/// Unfilled, so that each example keeps its own line.
fn examples(man: &Man) -> String {
    format!(".nf\n{}.fi\n", body(man, Man::render_extra_section).trim_start_matches("Examples:\n"))
}
