//! bakesheet beside what people would use instead. A peer counts only if its pixels agree with ours.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use crate::support::{Bench, Contender, clear, write_json};

/// A project to pack. docs/speed.md uses these names.
pub struct Job {
    pub name: &'static str,
    pub frames: usize,
    pub side: u32,
    pub columns: u32,
    pub teams: usize,
}

pub const SMALL: Job = Job { name: "small", frames: 73, side: 16, columns: 16, teams: 2 };
pub const STUDIO: Job = Job { name: "studio", frames: 4249, side: 32, columns: 128, teams: 8 };
pub const HUGE: Job = Job { name: "huge", frames: 42_490, side: 32, columns: 256, teams: 8 };

struct Peer {
    /// Also the name of its output folder.
    name: &'static str,
    /// Succeeds if it is installed.
    probe: &'static [&'static str],
    command: &'static [&'static str],
}

const PILLOW: Peer = Peer {
    name: "pillow",
    probe: &["python3", "-c", "import PIL, numpy"],
    command: &["python3", concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/pillow_pack.py"), "pillow"],
};
const PILLOW_FRAMES: Peer = Peer {
    command: &["python3", "-B", concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/pillow_frames.py"), "pillow"],
    ..PILLOW
};
const SHARP: Peer = Peer {
    name: "sharp",
    probe: &["node", "-e", "require('sharp')"],
    command: &["node", concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/sharp_pack.mjs"), "sharp"],
};
#[rustfmt::skip]
const TEX_PACKER: Peer = Peer { name: "tex-packer", probe: &["tex-packer", "--version"], command: &[
    "tex-packer", "--quiet", "pack", "source", "--out-dir", "tex-packer", "--metadata", "json-hash",
    "--max-width", "4096", "--max-height", "4096", "--texture-padding", "0",
]};

fn contender(Peer { name, probe, command }: Peer, folder: &Path) -> Option<Contender<'_>> {
    if !Command::new(probe[0]).args(&probe[1..]).output().is_ok_and(|output| output.status.success()) {
        println!("  {name} is not installed: left out");
        return None;
    }
    let command = command.iter().map(|&word| word.to_owned()).collect();
    let prepare = Box::new(move |_| clear(&folder.join(name)));
    Some(Contender { label: name, folder, command, exit_code: 0, prepare })
}

fn images(folder: &Path) -> Result<Vec<std::path::PathBuf>> {
    let paths: Vec<_> = fs::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path())).collect::<Result<_, _>>()?;
    Ok(paths.into_iter().filter(|path| path.extension().is_some_and(|extension| extension == "png")).collect())
}

fn bytes(folder: &Path) -> Result<f64> {
    images(folder)?.iter().map(|path| Ok(fs::metadata(path)?.len() as f64)).sum()
}

fn pixels(path: &Path) -> Result<RgbaImage> {
    let mut image = image::open(path).with_context(|| path.display().to_string())?.into_rgba8();
    for pixel in image.pixels_mut().filter(|pixel| pixel[3] == 0) {
        *pixel = image::Rgba([0; 4]);
    }
    Ok(image)
}

fn ratios(label: &str, folder: &Path, contenders: &[Contender<'_>], seconds: &[f64]) -> Result<()> {
    for (peer, time) in contenders.iter().zip(seconds).skip(1) {
        let size = bytes(&folder.join("out"))? / bytes(&folder.join(peer.label))?;
        println!("  {label}: {:.1}x the speed of {}, at {size:.2}x its bytes", time / seconds[0], peer.label);
    }
    Ok(())
}

pub fn scripts(bench: &Bench) -> Result<()> {
    race_scripts(bench, &[SMALL, STUDIO])
}

/// Apart from `scripts`, since each run of the peers takes a minute or more.
pub fn huge(bench: &Bench) -> Result<()> {
    race_scripts(bench, &[HUGE])
}

fn race_scripts(bench: &Bench, jobs: &[Job]) -> Result<()> {
    for &Job { name, frames, side, columns, teams } in jobs {
        let project = bench.project(frames, side, columns, teams)?;
        let folder = project.path();
        let peers = [PILLOW, SHARP].into_iter().filter_map(|peer| contender(peer, folder));
        let contenders: Vec<_> = [Contender::cold_pack("bakesheet", folder)].into_iter().chain(peers).collect();
        let seconds: Vec<f64> = bench.race(&contenders)?.iter().map(|cost| cost.seconds).collect();
        for ours in images(&folder.join("out"))? {
            for peer in &contenders[1..] {
                let theirs = folder.join(peer.label).join(ours.file_name().unwrap_or_default());
                ensure!(pixels(&ours)? == pixels(&theirs)?, "{} has other pixels than ours", theirs.display());
            }
        }
        ratios(name, folder, &contenders, &seconds)?;
    }
    Ok(())
}

/// 1,000 frames, as drawn and for 9 teams, as 10,000 files. bakesheet also writes its one sheet.
pub fn loose(bench: &Bench) -> Result<()> {
    let project = bench.project(1000, 32, 32, 9)?;
    let folder = project.path();
    let Some(pillow) = contender(PILLOW_FRAMES, folder) else { return Ok(()) };
    let mut spec: Value = serde_json::from_slice(&fs::read(folder.join("bakesheet.json"))?)?;
    (spec["variants"], spec["exports"]) = (json!([]), json!([{"format": "frames", "variants": "*"}]));
    write_json(folder, "bakesheet.json", &spec)?;
    let costs = bench.race(&[Contender::cold_pack("bakesheet", folder), pillow])?;

    let (root, mut count) = (folder.join("out/sheet"), 0);
    for variant in fs::read_dir(&root)? {
        for ours in images(&variant?.path())? {
            let theirs = folder.join("pillow").join(ours.strip_prefix(&root)?);
            ensure!(pixels(&ours)? == pixels(&theirs)?, "{} has other pixels than ours", theirs.display());
            count += 1;
        }
    }
    ensure!(count == 10_000, "bakesheet wrote {count} loose files");
    println!(
        "  10,000 loose files: {:.2}x the time of pillow (goal: at most 0.25)",
        costs[0].seconds / costs[1].seconds
    );
    Ok(())
}

/// tex-packer recolours nothing and trims by default, so this race has no teams, and both pack tight and trimmed.
pub fn packer(bench: &Bench) -> Result<()> {
    for Job { name, frames, side, columns, .. } in [SMALL, STUDIO] {
        let project = bench.project(frames, side, columns, 0)?;
        let folder = project.path();
        let Some(peer) = contender(TEX_PACKER, folder) else { return Ok(()) };
        let mut ours = Contender::cold_pack("bakesheet", folder);
        ours.command.extend(["--layout", "tight", "--trim", "--dedupe"].map(str::to_owned));
        let contenders = [ours, peer];
        let seconds: Vec<f64> = bench.race(&contenders)?.iter().map(|cost| cost.seconds).collect();
        Contender::bakesheet("unpack", folder, "unpack out/sheet.json --out back").run(0)?;
        check_tex_packer(folder, frames)?;
        ratios(name, folder, &contenders, &seconds)?;
    }
    Ok(())
}

fn check_tex_packer(folder: &Path, count: usize) -> Result<()> {
    let atlas: Value = serde_json::from_slice(&fs::read(folder.join("tex-packer/atlas.json"))?)?;
    let (page, frames) =
        (pixels(&folder.join("tex-packer/atlas.png"))?, atlas["frames"].as_object().context("no frames")?);
    ensure!(frames.len() == count, "tex-packer packed {} frames", frames.len());
    for (key, frame) in frames {
        let sides = |of: &str| ["x", "y", "w", "h"].map(|side| frame[of][side].as_u64().unwrap_or(0) as u32);
        let ([x, y, w, h], [left, top, ..], [.., width, height]) =
            (sides("frame"), sides("spriteSourceSize"), sides("sourceSize"));
        let stored = imageops::crop_imm(&page, x, y, w, h).to_image();
        let mut whole = RgbaImage::new(width, height);
        let upright = if frame["rotated"] == true { imageops::rotate270(&stored) } else { stored };
        imageops::replace(&mut whole, &upright, left.into(), top.into());
        let ours = folder.join("back").join(Path::new(key).file_name().unwrap_or_default()).with_extension("png");
        ensure!(whole == pixels(&ours)?, "tex-packer has other pixels than ours in {key}");
    }
    Ok(())
}

/// How much each one-frame edit adds to a repository in which the sheets are committed: the size of what `git push`
/// sends. The size after `git gc` depends too much on which versions git happens to pair.
pub fn git(bench: &Bench) -> Result<()> {
    const EDITS: usize = 10;
    let project = bench.project(1024, 32, 32, 2)?;
    let folder = project.path();
    let Some(pillow) = contender(PILLOW, folder) else { return Ok(()) };
    let packers = [("out", Contender::bakesheet("bakesheet", folder, "pack")), ("pillow", pillow)];
    let git = |name: &str, arguments: &str, input: &str| -> Result<usize> {
        let mut command = Command::new("git");
        command.env("GIT_DIR", folder.join(format!("{name}.git"))).env("GIT_WORK_TREE", folder.join(name));
        command.args(["-c", "user.name=bench", "-c", "user.email=bench@example.com"]).args(arguments.split(' '));
        command.current_dir(folder.join(name)).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        child.stdin.take().context("git has no stdin")?.write_all(input.as_bytes())?;
        let output = child.wait_with_output()?;
        ensure!(output.status.success(), "git {arguments} failed");
        Ok(output.stdout.len())
    };
    let mut sent = [0; 2];
    for edit in 0..=EDITS {
        fs::write(folder.join(format!("source/f{:05}.png", edit * 389 % 1024)), bench.frame(1024 + edit, 32)?)?;
        for ((name, packer), sent) in packers.iter().zip(&mut sent) {
            packer.run(edit)?;
            for step in ["init", "add --all", "commit --message edit"] {
                git(name, step, "")?;
            }
            if edit > 0 {
                *sent += git(name, "pack-objects --revs --thin --stdout", "HEAD\n^HEAD~\n")?;
            }
        }
    }
    let [ours, theirs] = sent.map(|bytes| bytes as f64 / EDITS as f64 / 1000.0);
    println!(
        "  1,024 frames, 2 teams: an edit adds {ours:.0} kB to git, and {theirs:.0} kB with Pillow: {:.1}x less",
        theirs / ours
    );
    Ok(())
}
