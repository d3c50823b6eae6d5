//! Compares `learn` with only decoding the same images.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use anyhow::Result;
use image::{RgbaImage, imageops};
use rayon::prelude::*;

use crate::support::{Bench, Contender, creature, png};

const DECODER: &str = "--only-decode";
const FOLDERS: u8 = 75;
const FEW_FOLDERS: u8 = 15;
const SHEETS: u64 = 12;

pub fn learn(bench: &Bench) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (root, sheets) = (scratch.path(), (0..SHEETS).map(sheet).collect::<Vec<_>>());
    (0..FOLDERS)
        .into_par_iter()
        .try_for_each(|folder| write_copy(&root.join(format!("c{folder}")), &sheets, folder))?;

    let learn = |label, folders: u8| {
        let names: Vec<String> = (0..folders).map(|folder| format!("c{folder}")).collect();
        Contender::bakesheet(label, root, &format!("learn {}", names.join(" ")))
    };
    let command = vec![std::env::current_exe()?.to_string_lossy().into_owned(), DECODER.to_owned()];
    let costs = bench.race(&[
        Contender { command, ..Contender::bakesheet("only decoding 75 folders", root, "") },
        learn("learn on 75 folders", FOLDERS),
        learn("learn on 15 folders", FEW_FOLDERS),
    ])?;
    println!("  75 folders of 12 sheets: learn takes {:.2}x the time of decoding", costs[1].seconds / costs[0].seconds);
    println!("  five times the folders peak at {:.2}x the memory", costs[1].megabytes / costs[2].megabytes);
    Ok(())
}

/// Decodes every file under the current folder, on all cores, if this program was started for that.
pub fn act_as_decoder() -> Option<Result<()>> {
    (std::env::args().nth(1)? == DECODER).then(|| {
        let entries: Vec<_> = walkdir::WalkDir::new(".").into_iter().collect::<Result<_, _>>()?;
        entries.par_iter().filter(|entry| entry.file_type().is_file()).try_for_each(|entry| {
            black_box(image::load_from_memory(&fs::read(entry.path())?)?.into_rgba8());
            Ok(())
        })
    })
}

/// One character in 13x4 cells of 64 px, as in an LPC sheet.
fn sheet(seed: u64) -> RgbaImage {
    let (mut sheet, art) = (RgbaImage::new(832, 256), creature(seed % 3, 40 + 2 * seed as u32));
    for cell in 0..52 {
        imageops::replace(&mut sheet, &art, cell % 13 * 64 + cell % 3, cell / 13 * 64 + cell % 2);
    }
    sheet
}

/// Each `tint` changes the greys in another way.
fn write_copy(folder: &Path, sheets: &[RgbaImage], tint: u8) -> Result<()> {
    fs::create_dir(folder)?;
    for (index, sheet) in sheets.iter().enumerate() {
        let mut copy = sheet.clone();
        for pixel in copy.pixels_mut().filter(|pixel| pixel[0] > 0 && pixel[0] == pixel[1] && pixel[1] == pixel[2]) {
            pixel[0] = pixel[0].wrapping_add(tint);
        }
        fs::write(folder.join(format!("s{index}.png")), png(&copy)?)?;
    }
    Ok(())
}
