//! Lists the colours of all the sheets of a project, and saves their picture.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::Run;
use super::save::named_file;
use crate::build::Output;
use crate::colors::{ArtColors, NamedSprite, picture};
use crate::diagnostic::Stopped;

pub fn colors(path: Option<&Path>, image: Option<&Path>, run: &mut Run<'_>) -> Result<ArtColors, Stopped> {
    let sheets = run.open(path)?;
    let built = run.build_all(&sheets);
    run.report.stop_if_broken()?;

    let mut frames = Vec::new();
    let mut taken = FxHashSet::default();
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
        run.save(vec![Output::picture(named_file(path), &picture(&found, &frames))], &[])?;
    }
    Ok(found)
}
