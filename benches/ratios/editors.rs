//! Compares the working files of each editor with the same frames as PNGs.

#[allow(dead_code)]
#[path = "../../pixels/src/codec/editors/test_files.rs"]
mod test_files;

use std::fs;

use anyhow::{Result, ensure};
use image::RgbaImage;
use serde_json::json;

use self::test_files::{Drawing, EXTENSIONS, Layer};
use crate::support::{Bench, Contender, creature, png, write_json};

const FILES: u64 = 1000;
const SIDE: u32 = 32;

pub fn editors(bench: &Bench) -> Result<()> {
    let root = tempfile::tempdir()?;
    let kinds: Vec<_> = ["png"].into_iter().chain(EXTENSIONS).map(|kind| (kind, root.path().join(kind))).collect();
    for (kind, folder) in &kinds {
        fs::create_dir_all(folder.join("source"))?;
        write_json(
            folder,
            "bakesheet.json",
            &json!({"cell": SIDE, "out": "out", "frames": {"files": format!("*.{kind}")}}),
        )?;
        for index in 0..FILES {
            let art = creature(index, SIDE);
            let bytes = if *kind == "png" { png(&art)? } else { in_two_layers(&art).file(kind) };
            fs::write(folder.join(format!("source/f{index:04}.{kind}")), bytes)?;
        }
    }
    let costs =
        bench.race(&kinds.iter().map(|(kind, folder)| Contender::cold_pack(kind, folder)).collect::<Vec<_>>())?;
    let sheet = fs::read(kinds[0].1.join("out/sheet.png"))?;
    for ((kind, folder), cost) in kinds.iter().zip(&costs).skip(1) {
        ensure!(fs::read(folder.join("out/sheet.png"))? == sheet, "the sheet of .{kind} files differs");
        println!("  1,000 .{kind} files take {:.2}x the time of PNGs", cost.seconds / costs[0].seconds);
    }
    Ok(())
}

fn in_two_layers(art: &RgbaImage) -> Drawing {
    let (top, bottom) = art.split_at(art.len() / 2);
    let clear = vec![0; top.len()];
    let layers =
        vec![Layer::new("legs", &[&[&clear, bottom].concat()]), Layer::new("head", &[&[top, &clear].concat()])];
    Drawing::new([SIDE; 2], layers)
}
