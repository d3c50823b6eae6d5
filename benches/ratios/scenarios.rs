//! Compares bakesheet with itself, to show that time and memory grow only with the work.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use crate::peers::{HUGE, Job, SMALL, STUDIO};
use crate::support::{BINARY, Bench, Contender, creature, median, png, write_json};

pub fn repack(bench: &Bench) -> Result<()> {
    for Job { name, frames, side, columns, teams } in [SMALL, STUDIO] {
        let project = bench.project(frames, side, columns, teams)?;
        let folder = project.path();
        let edit = |run: usize| Ok(fs::write(folder.join("source/f00040.png"), bench.frame(frames + run, side)?)?);
        let costs = bench.race(&[
            Contender::cold_pack("cold pack", folder),
            Contender::bakesheet("check", folder, "check"),
            Contender::bakesheet("pack with nothing to do", folder, "pack"),
            Contender {
                prepare: Box::new(edit),
                ..Contender::bakesheet("pack after one edited frame", folder, "pack")
            },
        ])?;
        let [check, idle, edited] = [1, 2, 3].map(|index| costs[index].seconds / costs[0].seconds);
        println!(
            "  {name}: check {check:.2}x, nothing to do {idle:.2}x, one edit {edited:.2}x the time of a cold pack"
        );
    }
    Ok(())
}

pub fn scale(bench: &Bench) -> Result<()> {
    let [studio, huge] = [STUDIO, HUGE].map(|job| bench.project(job.frames, job.side, job.columns, job.teams));
    let (studio, huge) = (studio?, huge?);
    let costs =
        bench.race(&[Contender::cold_pack("studio", studio.path()), Contender::cold_pack("huge", huge.path())])?;
    let ratio = costs[1].seconds / costs[0].seconds;
    println!("  ten times the frames take {ratio:.1}x the time, in {:.0} MB", costs[1].megabytes);
    Ok(())
}

pub fn diff(bench: &Bench) -> Result<()> {
    for teams in [0, 8] {
        let project = bench.project(4000, 32, 64, teams)?;
        let folder = project.path();
        Contender::bakesheet("pack", folder, "pack").run(0)?;
        commit(folder)?;
        fs::write(folder.join("source/f02000.png"), bench.frame(4001, 32)?)?;
        for change in ["one repainted", "all moved"] {
            let diff = Contender { exit_code: 1, ..Contender::bakesheet("diff", folder, "diff") };
            let costs = bench.race(&[Contender::bakesheet("pack --force", folder, "pack --force"), diff])?;
            let (ratio, megabytes) = (costs[1].seconds / costs[0].seconds, costs[1].megabytes);
            println!(
                "  4,000 frames, {teams} teams, {change}: {ratio:.2}x the time of pack --force, in {megabytes:.0} MB"
            );
            // One frame fewer near the start moves all the rest.
            let _ = fs::remove_file(folder.join("source/f00003.png"));
        }
    }
    Ok(())
}

pub fn from_source(bench: &Bench) -> Result<()> {
    let project = bench.project(4000, 32, 64, 8)?;
    let folder = project.path();
    commit(folder)?;
    fs::write(folder.join("source/f02000.png"), bench.frame(4001, 32)?)?;
    // Git keeps new files one by one, and a clone's in a pack.
    for objects in ["loose", "packed"] {
        let diff =
            Contender { exit_code: 1, ..Contender::bakesheet("diff --from-source", folder, "diff --from-source") };
        let costs = bench.race(&[Contender::cold_pack("cold pack", folder), diff])?;
        let ratio = costs[1].seconds / costs[0].seconds;
        println!("  4,000 frames, 8 teams, {objects} in git: {ratio:.2}x the time of a cold pack");
        git(folder, "gc")?;
    }
    Ok(())
}

fn commit(folder: &Path) -> Result<()> {
    ["init", "add --all", "commit --message art"].into_iter().try_for_each(|step| git(folder, step))
}

fn git(folder: &Path, arguments: &str) -> Result<()> {
    let settings = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"];
    let output = Command::new("git").args(settings).args(arguments.split(' ')).current_dir(folder).output()?;
    ensure!(output.status.success(), "git {arguments} failed");
    Ok(())
}

pub fn layers(bench: &Bench) -> Result<()> {
    let (layered, single) = (tempfile::tempdir()?, tempfile::tempdir()?);
    fs::create_dir(layered.path().join("source"))?;
    // Three choices for each of six parts, each a sheet of 9x4 frames; the body is the largest.
    for (part, (side, top)) in [(48, 12), (16, 46), (24, 36), (28, 22), (24, 8), (20, 28)].into_iter().enumerate() {
        for choice in 0..3 {
            let mut sheet = RgbaImage::new(576, 256);
            for cell in 0..36 {
                let art = creature((part as u64 * 3 + choice) * 12 + cell % 12, side);
                let (x, y) = (cell % 9 * 64 + u64::from(32 - side / 2), cell / 9 * 64 + top);
                imageops::replace(&mut sheet, &art, x as i64, y as i64);
            }
            fs::write(layered.path().join(format!("source/p{part}_{choice}.png")), png(&sheet)?)?;
        }
    }
    let parts = |who: u32| {
        (0..6).map(|part| (format!("p{part}"), format!("p{part}_{}", who * 7 / 3u32.pow(part) % 3))).collect::<Value>()
    };
    let characters: Value = (0..100).map(|who| (format!("c{who:03}"), parts(who))).collect();
    let layers: Vec<String> = (0..6).map(|part| format!("{{who.p{part}}}.png")).collect();
    let frames = json!([{"name": "{who}_{00..35}", "layers": layers, "slice": {}}]);
    let spec = json!({"cell": 64, "out": "out", "vars": {"who": characters}, "frames": frames});
    write_json(layered.path(), "bakesheet.json", &spec)?;
    write_json(single.path(), "bakesheet.json", &json!({"cell": 64, "out": "out"}))?;
    Contender::cold_pack("pack", layered.path()).run(0)?;
    let mut unpack = Contender::bakesheet("unpack", layered.path(), "unpack out/sheet.json --out");
    unpack.command.push(single.path().join("source").to_string_lossy().into_owned());
    unpack.run(0)?;

    let costs = bench.race(&[
        Contender::cold_pack("3,600 single files", single.path()),
        Contender::cold_pack("100 characters of 6 layers", layered.path()),
    ])?;
    let sheet = |project: &Path| fs::read(project.join("out/sheet.png"));
    ensure!(sheet(single.path())? == sheet(layered.path())?, "the two sheets differ");
    println!("  layers take {:.2}x the time of single files", costs[1].seconds / costs[0].seconds);
    Ok(())
}

pub fn variants(bench: &Bench) -> Result<()> {
    let [none, tenth, eight, many] = [0, 8, 8, 64].map(|teams| bench.project(4000, 32, 64, teams));
    let (none, tenth, eight, many) = (none?, tenth?, eight?, many?);
    let mut spec: Value = serde_json::from_slice(&fs::read(tenth.path().join("bakesheet.json"))?)?;
    spec["frames"] = json!(["f{00000..00399}", {"files": "*", "team": false, "lints": {"ramp-in-shared": "allow"}}]);
    write_json(tenth.path(), "bakesheet.json", &spec)?;
    let costs = bench.race(&[
        Contender::cold_pack("no teams", none.path()),
        Contender::cold_pack("8 teams on the first tenth", tenth.path()),
        Contender::cold_pack("8 teams", eight.path()),
        Contender::cold_pack("64 teams", many.path()),
    ])?;
    println!("  4,000 frames: 8 teams on a tenth take {:.2}x the time of none", costs[1].seconds / costs[0].seconds);
    for (teams, cost) in [(8, costs[2]), (64, costs[3])] {
        println!("  4,000 frames: {teams} teams take {:.2}x the time of none", cost.seconds / costs[0].seconds);
    }
    println!("  4,000 frames: 64 teams peak at {:.2}x the memory of 8", costs[3].megabytes / costs[2].megabytes);
    Ok(())
}

pub fn sheets(bench: &Bench) -> Result<()> {
    let art = tempfile::tempdir()?;
    for index in 0..4000 {
        let (sheet, frame) = (format!("s{:03}", index / 20), bench.frame(index, 32)?);
        for file in [format!("folders/{sheet}/f{index:04}.png"), format!("common/{sheet}_{index:04}.png")] {
            let path = art.path().join(file);
            fs::create_dir_all(path.parent().context("no folder")?)?;
            fs::write(path, &frame)?;
        }
    }
    let names: Vec<String> = (0..200).map(|sheet| format!("s{sheet:03}")).collect();
    let specs = [
        ("one", json!({"source": "../common"})),
        ("per_folder", json!({"sheets": {"{*x}": {"source": "../folders/{*x}"}}})),
        (
            "by_glob",
            json!({"source": "../common", "vars": {"x": names}, "sheets": {"{x}": {"frames": [{"files": "{x}_*"}]}}}),
        ),
    ];
    let mut folders = Vec::new();
    for (name, mut spec) in specs {
        let folder = art.path().join(name);
        fs::create_dir(&folder)?;
        (spec["cell"], spec["out"]) = (json!(32), json!("out"));
        write_json(&folder, "bakesheet.json", &spec)?;
        folders.push(folder);
    }
    let costs = bench.race(&[
        Contender::cold_pack("one sheet of 4,000", &folders[0]),
        Contender::cold_pack("200 sheets, a folder each", &folders[1]),
        Contender::cold_pack("200 sheets, one shared folder", &folders[2]),
    ])?;
    let [own, shared] = [1, 2].map(|index| costs[index].seconds / costs[0].seconds);
    println!("  200 sheets of 20 frames take {own:.2}x the time of one sheet, or {shared:.2}x from a shared folder");
    Ok(())
}

pub fn watch(bench: &Bench) -> Result<()> {
    const DEBOUNCE: f64 = 0.05;
    let project = bench.project(4000, 32, 64, 8)?;
    let cold = bench.race(&[Contender::cold_pack("cold pack", project.path())])?[0];
    let mut child =
        Command::new(BINARY).args(["watch", "--json"]).current_dir(&project).stdout(Stdio::piped()).spawn()?;
    let mut builds = BufReader::new(child.stdout.take().context("watch has no stdout")?).lines();
    builds.next();
    let save = |index: usize| {
        let frame = bench.frame(4001 + index, 32)?;
        std::thread::sleep(Duration::from_millis(300));
        let start = Instant::now();
        fs::write(project.path().join(format!("source/f{:05}.png", 400 * index)), frame)?;
        let build: Value = serde_json::from_str(&builds.next().transpose()?.unwrap_or_default())?;
        let written = build["written"].as_array().map(Vec::len);
        ensure!(written == Some(10), "a save did not rewrite the nine images and the atlas");
        Ok(start.elapsed().as_secs_f64() - DEBOUNCE)
    };
    let times: Result<Vec<f64>> = (0..9).map(save).collect();
    child.kill()?;
    child.wait()?;
    let rebuild = median(times?);
    println!("  {:<34}{rebuild:9.3} s", "from save to sheets, less debounce");
    println!("  4,000 frames, 8 teams: a rebuild takes {:.2}x the time of a cold pack", rebuild / cold.seconds);
    Ok(())
}
