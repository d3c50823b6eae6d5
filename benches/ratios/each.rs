//! A sheet for each of many Aseprite files, against one sheet that holds them all.

use std::fs;

use anyhow::Result;
use image::RgbaImage;
use serde_json::json;
use zlib_rs::{DeflateConfig, compress_bound, compress_slice};

use crate::support::{Bench, Contender, creature, write_json};

const FILES: u64 = 1000;
const FRAMES: u64 = 8;
const SIDE: u16 = 32;

pub fn each(bench: &Bench) -> Result<()> {
    let root = tempfile::tempdir()?;
    let [art, one, many] = ["art", "one", "many"].map(|name| root.path().join(name));
    for folder in [&art, &one, &many] {
        fs::create_dir(folder)?;
    }
    for file in 0..FILES {
        let frames: Vec<RgbaImage> = (0..FRAMES).map(|frame| creature(file * FRAMES + frame, SIDE.into())).collect();
        fs::write(art.join(format!("actor{file:04}.aseprite")), aseprite(&frames))?;
    }
    write_json(&one, "bakesheet.json", &json!({"source": "../art", "out": "out", "cell": SIDE}))?;
    let sheets = json!({"{**x}": {"each": "{**x}.aseprite"}});
    write_json(
        &many,
        "bakesheet.json",
        &json!({"source": "../art", "out": "out", "layout": "rows", "sheets": sheets}),
    )?;
    let costs = bench.race(&[Contender::cold_pack("one sheet", &one), Contender::cold_pack("1,000 sheets", &many)])?;
    let ratio = costs[1].seconds / costs[0].seconds;
    println!("  1,000 Aseprite files of {FRAMES} frames: `each` takes {ratio:.2}x the time of one sheet");
    Ok(())
}

/// One layer, with a compressed cel in each frame, as Aseprite saves it.
fn aseprite(frames: &[RgbaImage]) -> Vec<u8> {
    let words = |words: &[u16]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let chunk =
        |kind: u16, body: Vec<u8>| [&(body.len() as u32 + 6).to_le_bytes()[..], &words(&[kind]), &body].concat();
    let mut file = words(&[frames.len() as u16, SIDE, SIDE, 32, 1, 0, 100]);
    file.resize(122, 0);
    for (index, frame) in frames.iter().enumerate() {
        let mut buffer = vec![0; compress_bound(frame.as_raw().len())];
        let (pixels, _) = compress_slice(&mut buffer, frame.as_raw(), DeflateConfig::default());
        let layer = chunk(0x2004, [&words(&[1, 0, 0, 0, 0, 0, 255, 0, 3])[..], b"art"].concat());
        let cel = chunk(0x2005, [&[0, 0, 0, 0, 0, 0, 255, 2][..], &[0; 8], &words(&[SIDE, SIDE]), pixels].concat());
        let chunks = if index == 0 { vec![layer, cel] } else { vec![cel] };
        file.extend(chunk(0xf1fa, [words(&[chunks.len() as u16, 100, 0, 0, 0]), chunks.concat()].concat()));
    }
    chunk(0xa5e0, file)
}
