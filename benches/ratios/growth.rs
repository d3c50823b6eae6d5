//! Ten times as many of one thing in a spec or a command, which should take about ten times as long.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use crate::support::{Bench, Contender, creature, png, write_json};

pub fn globs(bench: &Bench) -> Result<()> {
    tenfold(bench, "`ignore` globs and files", 500, |folder, count| {
        write_art(folder, "source/kept.png", count)?;
        for index in 0..count {
            write_art(folder, &format!("source/d{index}/f1.png"), index)?;
        }
        let ignore = format!("**/d{{0..{}}}/f1*", count - 1);
        write_json(folder, "bakesheet.json", &json!({"out": "out", "ignore": ignore}))?;
        Ok(Vec::new())
    })
}

pub fn entries(bench: &Bench) -> Result<()> {
    tenfold(bench, "`files` entries", 500, |folder, count| {
        for index in 0..count {
            write_art(folder, &format!("source/d{index}/f1.png"), index)?;
        }
        let frames: Value = (0..count).map(|index| json!({"files": format!("d{index}/*.png")})).collect();
        write_json(folder, "bakesheet.json", &json!({"out": "out", "frames": frames}))?;
        Ok(Vec::new())
    })
}

pub fn paths(bench: &Bench) -> Result<()> {
    tenfold(bench, "PATHs", 90, |folder, count| {
        let projects: Vec<String> = (0..count).map(|index| format!("p{index}")).collect();
        for (index, project) in projects.iter().enumerate() {
            write_art(folder, &format!("{project}/source/f1.png"), index)?;
            write_json(&folder.join(project), "bakesheet.json", &json!({"out": format!("../out/{project}")}))?;
        }
        Ok(projects)
    })
}

/// `make` fills a folder with a job of some count that packs to `out`, and gives the PATHs for `pack`.
fn tenfold(bench: &Bench, what: &str, few: usize, make: fn(&Path, usize) -> Result<Vec<String>>) -> Result<()> {
    let counts = [few, few * 10];
    let labels = counts.map(|count| format!("{count} {what}"));
    let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    let mut contenders = Vec::new();
    for (index, folder) in folders.iter().enumerate() {
        let mut contender = Contender::cold_pack(&labels[index], folder.path());
        contender.command.extend(make(folder.path(), counts[index])?);
        contenders.push(contender);
    }
    let costs = bench.race(&contenders)?;
    let (time, memory) = (costs[1].seconds / costs[0].seconds, costs[1].megabytes / costs[0].megabytes);
    println!("  ten times the {what} take {time:.1}x the time and {memory:.1}x the memory");
    Ok(())
}

fn write_art(folder: &Path, name: &str, seed: usize) -> Result<()> {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    Ok(fs::write(path, png(&creature(seed as u64, 16))?)?)
}
