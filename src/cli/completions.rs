//! `bakesheet completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use super::console::Answer;

const EXAMPLES: &str = "\
Examples:
  bakesheet completions bash > ~/.local/share/bash-completion/completions/bakesheet
  bakesheet completions fish > ~/.config/fish/completions/bakesheet.fish";

/// Print a script that lets a shell complete commands and flags
#[derive(Args)]
#[command(after_help = EXAMPLES)]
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
