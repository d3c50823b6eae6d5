//! Art, scratch projects and a stopwatch.

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use tempfile::TempDir;
use wait4::Wait4;
use xxhash_rust::xxh3::xxh3_64;

pub const BINARY: &str = env!("CARGO_BIN_EXE_bakesheet");
const STOPWATCH: &str = "--stopwatch";
const NEUTRAL: [u8; 4] = [0x20, 0x30, 0x40, 0x50];

pub struct Bench {
    /// The user's PNGs, if any were given.
    art: Vec<Vec<u8>>,
    runs: usize,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub megabytes: f64,
}

/// One command to time.
pub struct Contender<'a> {
    pub label: &'a str,
    pub folder: &'a Path,
    pub command: Vec<String>,
    pub exit_code: i32,
    /// Runs, untimed, before each measurement. It is given the number of the run.
    pub prepare: Box<dyn Fn(usize) -> Result<()> + 'a>,
}

impl<'a> Contender<'a> {
    pub fn bakesheet(label: &'a str, folder: &'a Path, arguments: &str) -> Self {
        let command = [BINARY].into_iter().chain(arguments.split(' ')).map(str::to_owned).collect();
        Self { label, folder, command, exit_code: 0, prepare: Box::new(|_| Ok(())) }
    }

    /// A `pack` with no outputs to compare or replace.
    pub fn cold_pack(label: &'a str, folder: &'a Path) -> Self {
        Self { prepare: Box::new(|_| clear(&folder.join("out"))), ..Self::bakesheet(label, folder, "pack") }
    }

    pub fn run(&self, number: usize) -> Result<Cost> {
        (self.prepare)(number)?;
        let output = Command::new(std::env::current_exe()?)
            .arg(STOPWATCH)
            .args(&self.command)
            .current_dir(self.folder)
            .output()?;
        let failure = || format!("{} failed:\n{}", self.label, String::from_utf8_lossy(&output.stderr));
        let (code, seconds, bytes): (i32, f64, f64) = serde_json::from_slice(&output.stdout).with_context(failure)?;
        ensure!(code == self.exit_code, failure());
        Ok(Cost { seconds, megabytes: bytes / f64::from(1 << 20) })
    }
}

/// A child's peak memory starts at its parent's, so commands are started by a fresh copy of this program.
pub fn act_as_stopwatch() -> Option<Result<()>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [flag, program, rest @ ..] = arguments.as_slice() else { return None };
    (flag == STOPWATCH).then(|| {
        let start = Instant::now();
        let used = Command::new(program).args(rest).stdout(Stdio::null()).spawn()?.wait4()?;
        println!("{}", json!([used.status.code().unwrap_or(-1), start.elapsed().as_secs_f64(), used.rusage.maxrss]));
        Ok(())
    })
}

impl Bench {
    pub fn new(art: Option<&Path>, runs: usize) -> Result<Self> {
        let mut given = Vec::new();
        if let Some(folder) = art {
            for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
                let path = entry?.into_path();
                if path.extension().is_some_and(|extension| extension == "png") {
                    given.push(fs::read(path)?);
                }
            }
        }
        ensure!(art.is_none() || !given.is_empty(), "that folder has no PNGs");
        Ok(Self { art: given, runs })
    }

    /// Runs the contenders in turn, so that a busy moment does not slow only one of them. Prints their medians.
    pub fn race(&self, contenders: &[Contender<'_>]) -> Result<Vec<Cost>> {
        let rounds = (0..self.runs).map(|run| contenders.iter().map(|contender| contender.run(run)).collect());
        let rounds: Vec<Vec<Cost>> = rounds.collect::<Result<_>>()?;
        let costs = contenders.iter().enumerate().map(|(index, contender)| {
            let of = |part: fn(&Cost) -> f64| median(rounds.iter().map(|round| part(&round[index])).collect());
            let cost = Cost { seconds: of(|cost| cost.seconds), megabytes: of(|cost| cost.megabytes) };
            println!("  {:<34}{:9.3} s{:7.0} MB", contender.label, cost.seconds, cost.megabytes);
            cost
        });
        Ok(costs.collect())
    }

    pub fn frame(&self, index: usize, side: u32) -> Result<Vec<u8>> {
        if self.art.is_empty() {
            png(&creature(index as u64, side))
        } else {
            Ok(self.art[index % self.art.len()].clone())
        }
    }

    /// A project that packs `frames` files to `out`.
    pub fn project(&self, frames: usize, side: u32, columns: u32, teams: usize) -> Result<TempDir> {
        let folder = tempfile::tempdir()?;
        fs::create_dir(folder.path().join("source"))?;
        for index in 0..frames {
            fs::write(folder.path().join(format!("source/f{index:05}.png")), self.frame(index, side)?)?;
        }
        let cell = image::load_from_memory(&self.frame(0, side)?)?.into_rgba8().dimensions();
        let lints = json!({"similar-teams": "allow"});
        let spec = json!({"cell": cell, "columns": columns, "max_size": 16384, "out": "out", "lints": lints});
        write_json(folder.path(), "bakesheet.json", &spec)?;
        write_json(folder.path(), "palette.json", &palette(teams))?;
        Ok(folder)
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn palette(teams: usize) -> Value {
    let by_slot =
        |color: &dyn Fn(u8) -> String| NEUTRAL.iter().map(|&grey| (format!("s{grey}"), color(grey))).collect::<Value>();
    let team = |team: usize| {
        (format!("t{team}"), by_slot(&|grey| format!("#{:02x}{:02x}{:02x}", grey * 3, team * 4 % 256, 255 - grey)))
    };
    json!({"neutral": by_slot(&|grey| format!("#{grey:02x}{grey:02x}{grey:02x}")), "teams": (0..teams).map(team).collect::<Value>()})
}

pub fn write_json(folder: &Path, name: &str, value: &Value) -> Result<()> {
    Ok(fs::write(folder.join(name), value.to_string())?)
}

pub fn clear(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}

pub fn png(image: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png)?;
    Ok(bytes.into_inner())
}

/// A lumpy, outlined, dithered figure in the ramp and two hues of its own: about as hard to compress as real pixel art.
pub fn creature(seed: u64, side: u32) -> RgbaImage {
    let random = |x: u32, y: u32, salt: u64| xxh3_64(bytemuck::cast_slice(&[seed, x.into(), y.into(), salt]));
    RgbaImage::from_fn(side, side, |x, y| {
        let (across, down) = (x.abs_diff(side / 2) * 32 / side, y.abs_diff(side / 2) * 32 / side);
        let depth = 12 + (random(x / 4, y / 4, 0) % 4) as i32 - (across * across * 3 / 2 + down * down).isqrt() as i32;
        let shade = ((x + y) * 3 / (2 * side) + u32::from(random(x, y, 1) % 4 == 0)) as usize;
        match (depth, random(x / 5, y / 5, 2) % 3) {
            (..0, _) => Rgba([0; 4]),
            (0, _) => Rgba([0, 0, 0, 255]),
            (_, 0) => Rgba([NEUTRAL[shade], NEUTRAL[shade], NEUTRAL[shade], 255]),
            (_, hue) => {
                let [red, green, blue, ..] =
                    random(0, 0, hue + 2).to_le_bytes().map(|channel| (channel & 0xe0) / 4 * (4 - shade as u8));
                Rgba([red, green, blue, 255])
            }
        }
    })
}
