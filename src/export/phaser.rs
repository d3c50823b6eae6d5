//! A Phaser multiatlas and its animations, for each look.

use super::packer_json::{self as json, member};
use super::{File, Job, entries};
use crate::atlas::AtlasAnim;
use crate::diagnostic::{Diagnostic, words};
use crate::syntax::json::string;

/// A texture keeps its frames in a plain object, beside one for the whole image.
pub(super) const RESERVED_FRAMES: &[&str] = &["__BASE", "__proto__", "hasOwnProperty"];

const RESERVED_TEXTURES: &[&str] =
    &["", "__DEFAULT", "__MISSING", "__NORMAL", "__WHITE", "__proto__", "hasOwnProperty"];

pub(super) fn files(job: &Job<'_>) -> Result<Vec<File>, Diagnostic> {
    let atlas = &job.sheet.atlas;
    entries::refuse_reserved_frames(job, RESERVED_FRAMES)?;
    let base = job.export.options.texture.as_deref().unwrap_or(&job.sheet.name);
    if RESERVED_TEXTURES.contains(&base) {
        let cause = format!("cannot use the texture key {}, which is empty or reserved", words::quoted(base));
        return Err(job.refuse(&cause, "set `texture` to the key that the game loads the sheet under"));
    }
    let pages = entries::frames_by_page(atlas);
    let frames: Vec<String> = pages.iter().map(|page| json::array(3, page.iter().map(json::listed))).collect();

    let mut files = Vec::new();
    for look in job.sheet.atlas.base_and_variants() {
        let textures = atlas.pages.iter().zip(&frames).map(|(page, frames)| {
            json::object(2, json::about(page, look).into_iter().chain([member("frames", frames)]))
        });
        files.push(job.file(0, look, "phaser.json", json::document([member("textures", json::array(1, textures))])));

        let texture = look.map_or_else(|| base.to_owned(), |look| format!("{base}.{look}"));
        let anims = json::array(1, atlas.anims.iter().map(|(name, clip)| animation(&texture, name, clip)));
        files.push(job.file(0, look, "phaser-anims.json", json::document([member("anims", anims)])));
    }
    Ok(files)
}

/// Animation keys are global to a game, so each starts with its texture's.
fn animation(texture: &str, name: &str, clip: &AtlasAnim) -> String {
    let (key, texture) = (string(&format!("{texture}/{name}")), string(texture));
    let steps = json::row(clip.frames.iter().enumerate().map(|(step, frame)| {
        let duration = clip.durations.as_ref().map(|all| format!(r#","duration":{}"#, all[step]));
        format!(r#"{{"key":{texture},"frame":{}{}}}"#, string(frame), duration.unwrap_or_default())
    }));
    let repeat = if clip.looping { -1 } else { 0 };
    format!(r#"{{ "key": {key}, "frameRate": {}, "repeat": {repeat}, "frames": {steps} }}"#, clip.fps)
}
