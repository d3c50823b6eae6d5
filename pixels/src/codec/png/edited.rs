//! Saves new pixels as a further version of an artist's PNG.

use std::io::Cursor;

use anyhow::Result;
use png::{ColorType, Decoder, Encoder, Info};

use super::{color_table, decode_indexes, size};
use crate::raster::{Image, Rgba};

/// Whether [`encode`] can keep all that the file holds: it is no animation, and has at most 8 bits for a sample.
pub fn can_be_saved_again(bytes: &[u8]) -> bool {
    super::animated::measure(bytes).is_ok_and(|(_, frames)| frames == 1) && bytes.get(24) != Some(&16)
}

/// Keeps the colour profile and the resolution of `ours`. It is indexed if either version has a table with all its colours.
pub fn encode(image: &Image, ours: &[u8], theirs: &[u8]) -> Result<Vec<u8>> {
    let mut info = Info::with_size(image.size().w, image.size().h);
    // Art may have faults that this decoder refuses.
    if let Ok(reader) = Decoder::new(Cursor::new(ours)).read_info() {
        let old = reader.info();
        info.pixel_dims = old.pixel_dims;
        info.srgb = old.srgb;
        info.source_gamma = old.gama_chunk;
        info.source_chromaticities = old.chrm_chunk;
        info.icc_profile.clone_from(&old.icc_profile);
    }
    info.color_type = ColorType::Rgba;
    let mut samples = image.bytes().to_vec();
    for table in [ours, theirs].into_iter().filter_map(|version| color_table(version).ok()) {
        if let Some(indexes) = indexes_in(&table, image, [ours, theirs]) {
            info.color_type = ColorType::Indexed;
            info.palette = Some(table.iter().flat_map(|color| color.rgb()).collect());
            info.trns = Some(table.iter().map(|color| color.alpha()).collect());
            samples = indexes;
            break;
        }
    }
    let mut file = Vec::new();
    let mut writer = Encoder::with_info(&mut file, info)?.write_header()?;
    writer.write_image_data(&samples)?;
    writer.finish()?;
    Ok(file)
}

/// A table may hold a colour twice, so a pixel keeps the index that it has in a version, if that gives its colour.
fn indexes_in(table: &[Rgba], image: &Image, versions: [&[u8]; 2]) -> Option<Vec<u8>> {
    let read = |version| Some((size(version).ok()?.w, decode_indexes(version).ok()?));
    let versions: Vec<(u32, Vec<u8>)> = versions.into_iter().filter_map(read).collect();
    let mut indexes = Vec::with_capacity(image.pixels().len());
    for y in 0..image.size().h {
        for (x, &color) in (0..).zip(image.row(y)) {
            let gives_color = |&index: &u8| {
                let entry = table.get(usize::from(index));
                entry.is_some_and(|&entry| entry == color || !entry.is_visible() && !color.is_visible())
            };
            let wide_enough = versions.iter().filter(|(width, _)| x < *width);
            let own = wide_enough.filter_map(|(width, old)| old.get((y * width + x) as usize).copied());
            indexes.push(own.chain(0..=u8::MAX).find(gives_color)?);
        }
    }
    Some(indexes)
}
