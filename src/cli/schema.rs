//! `bakesheet schema`.

use clap::{Args, ValueEnum};

use super::console::Answer;
use crate::schema;

const EXAMPLES: &str = "\
Examples:
  bakesheet schema spec > spec.schema.json    Then put \"$schema\": \"./spec.schema.json\" in the spec";

/// Print a JSON Schema, for completion and checking in an editor
#[derive(Args)]
#[command(after_help = EXAMPLES)]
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
