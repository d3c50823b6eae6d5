//! `SpriteFrames`: every animation, and a one-step animation for each frame that is in none.

use super::string;
use crate::atlas::Region;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::quoted;
use crate::export::Job;
use crate::pixels::Rect;

/// All that follows the list of textures.
pub(super) fn body(job: &Job<'_>) -> Result<String, Diagnostic> {
    let (art, atlas) = (&job.sheet.art, &job.sheet.atlas);
    let mut is_still = vec![true; art.frames.len()];
    let mut animations = Vec::new();
    for anim in &art.anims {
        anim.frames.iter().for_each(|&frame| is_still[frame] = false);
        // Godot's durations are multiples of one frame at the animation's speed.
        let length = |step: usize| anim.durations.as_ref().map_or(1.0, |ms| f64::from(ms[step]) * anim.fps / 1000.0);
        let steps = anim.frames.iter().enumerate().map(|(step, &frame)| (frame, length(step)));
        animations.push(animation(&anim.name, anim.fps, anim.looping, steps));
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

fn texture(id: usize, name: &str, region: &Region) -> String {
    let Rect { x, y, w, h } = region.rect;
    let mut lines = vec![
        format!("[sub_resource type=\"AtlasTexture\" id=\"frame{id}\"]"),
        format!("resource_name = {}", string(name)),
        format!("atlas = ExtResource(\"page{}\")", region.page),
        format!("region = Rect2({x}, {y}, {w}, {h})"),
    ];
    // A margin's size is all that was trimmed off, on both sides together.
    lines.extend(region.trim.map(|all| format!("margin = Rect2({}, {}, {}, {})", all.x, all.y, all.w - w, all.h - h)));
    lines.extend(region.pivot.map(|[x, y]| format!("metadata/pivot = Vector2({x}, {y})")));
    lines.join("\n") + "\n\n"
}

fn animation(name: &str, speed: f64, looping: bool, steps: impl Iterator<Item = (usize, f64)>) -> String {
    let steps: Vec<String> = steps
        .map(|(frame, length)| format!("{{\"texture\": SubResource(\"frame{frame}\"), \"duration\": {length:?}}}"))
        .collect();
    let (name, steps) = (string(name), steps.join(", "));
    format!("{{\"name\": &{name}, \"speed\": {speed:?}, \"loop\": {looping}, \"frames\": [{steps}]}}")
}
