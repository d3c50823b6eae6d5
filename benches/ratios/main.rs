//! Measures the release binary, and prints ratios from this one run. See docs/speed.md.

mod each;
mod editors;
mod growth;
mod learn;
mod peers;
mod scenarios;
mod support;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;

#[derive(Parser)]
struct Arguments {
    /// Which to run [default: all]
    scenarios: Vec<String>,
    /// A folder of PNGs of one size, to use in place of the generated art
    #[arg(long)]
    art: Option<PathBuf>,
    /// How often to run each command; the median counts
    #[arg(long, default_value_t = 5)]
    runs: usize,
    /// Added by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

type Scenario = fn(&support::Bench) -> Result<()>;

const SCENARIOS: &[(&str, Scenario)] = &[
    ("scripts", peers::scripts),
    ("huge", peers::huge),
    ("packer", peers::packer),
    ("git", peers::git),
    ("loose", peers::loose),
    ("repack", scenarios::repack),
    ("scale", scenarios::scale),
    ("globs", growth::globs),
    ("entries", growth::entries),
    ("paths", growth::paths),
    ("diff", scenarios::diff),
    ("from-source", scenarios::from_source),
    ("learn", learn::learn),
    ("layers", scenarios::layers),
    ("editors", editors::editors),
    ("variants", scenarios::variants),
    ("sheets", scenarios::sheets),
    ("each", each::each),
    ("watch", scenarios::watch),
];

fn main() -> Result<()> {
    if let Some(result) = support::act_as_stopwatch().or_else(learn::act_as_decoder) {
        return result;
    }
    let arguments = Arguments::parse();
    let names: Vec<&str> = SCENARIOS.iter().map(|&(name, _)| name).collect();
    ensure!(arguments.scenarios.iter().all(|name| names.contains(&&**name)), "choose from {}", names.join(", "));
    let bench = support::Bench::new(arguments.art.as_deref(), arguments.runs.max(1))?;
    for (name, run) in SCENARIOS {
        if arguments.scenarios.is_empty() || arguments.scenarios.iter().any(|wanted| wanted == name) {
            println!("{name}");
            run(&bench)?;
        }
    }
    Ok(())
}
