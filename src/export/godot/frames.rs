//! `SpriteFrames`: every animation, and a one-step animation for each frame that is in none.

use super::string;
use crate::atlas::AtlasFrame;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::quoted;
use crate::export::Job;
use crate::frames::Anim;
use crate::raster::Rect;

/// Godot raises a smaller relative duration to this.
const LEAST_LENGTH: f64 = 0.01;

/// All that follows the list of textures.
pub(super) fn body(job: &Job<'_>) -> Result<String, Diagnostic> {
    let (art, atlas) = (&job.sheet.art, &job.sheet.atlas);
    let mut is_still = vec![true; art.frames.len()];
    let mut animations = Vec::new();
    for anim in &art.anims {
        anim.frames.iter().for_each(|&frame| is_still[frame] = false);
        let (speed, lengths) = timing(anim);
        animations.push(animation(
            &anim.name,
            speed,
            anim.looping,
            anim.frames.iter().map(|frame| frame.index()).zip(lengths),
        ));
    }
    for (index, frame) in art.frames.iter().enumerate().filter(|&(index, _)| is_still[index]) {
        if atlas.anims.contains_key(&frame.name) {
            let cause = format!("makes a still frame an animation, but {} names one of each", quoted(&frame.name));
            return Err(job.refuse(&cause, "rename the frame or the animation").for_frame(&frame.name));
        }
        animations.push(animation(&frame.name, 1.0, false, [(index, 1.0)].into_iter()));
    }
    let textures: String = atlas.frames.iter().enumerate().map(|(id, (name, at))| texture(id, name, at)).collect();
    Ok(format!("{textures}[resource]\nanimations = [\n{}\n]\n", animations.join(",\n")))
}

/// The animation's speed, and each step's duration as a multiple of one frame at that speed.
fn timing(anim: &Anim) -> (f64, Vec<f64>) {
    let Some(durations) = &anim.durations else { return (anim.fps, vec![1.0; anim.frames.len()]) };
    let times = || durations.iter().map(|&ms| f64::from(ms));
    let shortest = times().fold(f64::INFINITY, f64::min);
    if shortest * anim.fps / 1000.0 < LEAST_LENGTH {
        return (1000.0 / shortest, times().map(|ms| ms / shortest).collect());
    }
    (anim.fps, times().map(|ms| ms * anim.fps / 1000.0).collect())
}

fn texture(id: usize, name: &str, region: &AtlasFrame) -> String {
    let Rect { x, y, w, h } = region.rect;
    let mut lines = vec![
        format!("[sub_resource type=\"AtlasTexture\" id=\"frame{id}\"]"),
        format!("resource_name = {}", string(name)),
        format!("atlas = ExtResource(\"page{}\")", region.page),
        format!("region = Rect2({x}, {y}, {w}, {h})"),
    ];
    // A margin's size is all that was trimmed off, on both sides together.
    lines.extend(region.trim.map(|all| format!("margin = Rect2({}, {}, {}, {})", all.x, all.y, all.w - w, all.h - h)));
    lines.extend(region.geometry.pivot.map(|[x, y]| format!("metadata/pivot = Vector2({x}, {y})")));
    lines.join("\n") + "\n\n"
}

fn animation(name: &str, speed: f64, looping: bool, steps: impl Iterator<Item = (usize, f64)>) -> String {
    let steps: Vec<String> = steps
        .map(|(frame, length)| format!("{{\"texture\": SubResource(\"frame{frame}\"), \"duration\": {length:?}}}"))
        .collect();
    let (name, steps) = (string(name), steps.join(", "));
    format!("{{\"name\": &{name}, \"speed\": {speed:?}, \"loop\": {looping}, \"frames\": [{steps}]}}")
}
