//! What the page needs to know for its controls, beyond what the preview shows. `web/editor/saver.js` has the types.

use std::path::Path;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::anims::{durations_of, steps_of_positions};
use super::exports::has_export;
use super::frames::scan;
use super::teams::{palette_file, slots_of};
use super::{Subject, refusal, unknown};
use crate::codec::file::file_kind;
use crate::codec::png::banded::encode;
use crate::colors::{ArtColors, NamedSprite};
use crate::diagnostic::{Diagnostic, damaged, words};
use crate::export::format_names;
use crate::frames::Anim;
use crate::palette::Team;
use crate::raster::Rgba;
use crate::spec::Direction;

fn hex(colors: impl IntoIterator<Item = Rgba>) -> Value {
    colors.into_iter().map(|color| color.to_string()).collect()
}

pub fn describe_sheet(subject: &Subject<'_>) -> Value {
    let spec = &subject.sheet.spec;
    let sources = subject.built.map(|built| built.sheet.art.sources.clone()).or_else(|| scan(subject));
    let images = sources.iter().flat_map(|sources| &sources.files).filter(|file| !file.is_output);
    let palette = palette_file(subject).ok();
    let describe_team = |team: &Team| {
        let written = palette.as_ref().and_then(|file| Rgba::parse(file.get(&["teams", &team.name])?.as_text()?));
        let middle = team.ramp.get(team.ramp.len().saturating_sub(1) / 2).copied();
        let color = written.map(|(color, _)| color.opaque()).or(middle).map(|color| color.to_string());
        json!({"name": team.name, "color": color, "ramp": hex(team.ramp.iter().copied())})
    };
    let slots = slots_of(&spec.palette);
    let anims = subject.built.iter().flat_map(|built| &built.sheet.art.anims);
    json!({
        "name": subject.sheet.name(),
        "cell": subject.built.map(|built| built.sheet.art.default_size.cell).or(spec.settings.cell),
        "images": images.map(|file| file.relative.as_str()).collect::<Value>(),
        "exports": format_names().map(|format| json!([format, has_export(subject.sheet, format)])).collect::<Value>(),
        "slots": slots.iter().map(|(slot, color)| json!([slot, color.to_string()])).collect::<Value>(),
        "teams": spec.palette.teams.iter().map(describe_team).collect::<Value>(),
        "anims": anims.map(|anim| json!([anim.name, describe_anim(anim)])).collect::<Value>(),
    })
}

fn describe_anim(anim: &Anim) -> Value {
    let direction = Direction::NAMES.iter().find(|(_, direction)| Some(*direction) == anim.direction);
    let direction = direction.map(|(name, _)| name);
    json!({"direction": direction, "steps": steps_of_positions(anim), "durations": durations_of(anim)})
}

/// The colours of the sheet's drawings, and the ramps that they seem to form.
pub fn describe_colors(subject: &Subject<'_>) -> Result<Value, Diagnostic> {
    let frames = subject.built()?.sheet.art.frames.iter().filter(|frame| !frame.is_placeholder);
    let sprites = Vec::from_iter(frames.map(|frame| NamedSprite { name: frame.name.clone(), sprite: &frame.sprite }));
    let found = ArtColors::of(&sprites, FxHashSet::default());
    let ramps = found.ramps.iter().map(|ramp| json!({"name": ramp.name, "colors": hex(ramp.colors.iter().copied())}));
    Ok(json!({"colors": hex(found.colors.iter().map(|used| used.color)), "ramps": ramps.collect::<Value>()}))
}

/// The first frame of an image under `source`, or of an `upload` of that name, as a PNG.
pub fn first_picture(file: &str, upload: &[u8], subject: &Subject<'_>) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = upload.to_vec();
    if upload.is_empty() {
        let sources = scan(subject);
        let found = sources.iter().flat_map(|sources| &sources.files).find(|found| found.relative == file);
        bytes = subject.files.read_bytes(&found.ok_or_else(|| unknown("image", file))?.path)?;
    }
    let path = Path::new(file);
    let no_image =
        || refusal(format!("{} is not an image that bakesheet reads", words::quoted(file)), "save it as a PNG");
    let decoded = file_kind(path).ok_or_else(no_image)?.decode_visible(&bytes);
    let frames = decoded.map_err(|cause| damaged(path, &bytes, &cause))?.frames;
    Ok(encode(frames.first().ok_or_else(no_image)?))
}
