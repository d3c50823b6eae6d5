//! Lists the colours of all the sheets of a project, and saves their picture.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::Run;
use super::report_files::ReportFiles;
use crate::codec::png::banded;
use crate::colors::{ArtColors, NamedSprite, is_picture, picture};
use crate::diagnostic::Stopped;

pub fn colors(path: Option<&Path>, image: Option<&Path>, run: &mut Run<'_>) -> Result<ArtColors, Stopped> {
    let sheets = run.open(path)?;
    let built = run.build_all(&sheets);
    run.report.stop_if_broken()?;

    let (mut frames, mut taken) = (Vec::new(), FxHashSet::default());
    for (sheet, built) in &built {
        let prefix = if sheets.len() > 1 { format!("{}:", sheet.name()) } else { String::new() };
        let drawn = built.sheet.art.frames.iter().filter(|frame| !frame.is_placeholder);
        frames
            .extend(drawn.map(|frame| NamedSprite { name: format!("{prefix}{}", frame.name), sprite: &frame.sprite }));
        // The palette would refuse a ramp of such a name.
        let named = &sheet.spec.palette.colors;
        taken.extend(named.slots.keys().chain(named.shared.keys()).cloned());
    }
    let found = ArtColors::of(&frames, taken);

    if let Some(path) = image {
        for sheet in &sheets {
            sheet.protect_outputs(&mut run.guard);
        }
        let mut report_files = ReportFiles::named();
        // In bands, it would pass for a diff's picture from version 0.1.
        report_files.add(path, banded::encode_art(&picture(&found, &frames)), is_picture);
        report_files.save(run)?;
    }
    Ok(found)
}
