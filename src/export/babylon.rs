//! One file a page for Babylon.js's `SpritePackedManager` and `SpriteMap`. Both take their image apart from it, so it
//! serves every look.

use rustc_hash::FxHashMap;

use super::entries::{self, Aliases, Anims, Entry};
use super::packer_json::{self as json, member};
use super::{File, Job, step_times};
use crate::atlas::{Atlas, AtlasAnim};
use crate::diagnostic::{Diagnostic, words};
use crate::syntax::json::string;

pub(super) fn files(job: &Job<'_>) -> Result<Vec<File>, Diagnostic> {
    let atlas = &job.sheet.atlas;
    entries::refuse_reserved_frames(job, &["__proto__"])?;
    refuse_stretching(job)?;
    let mut aliases = Aliases::new(atlas);
    let pages = entries::frames_by_page(atlas).into_iter().zip(entries::anims_by_page(job)?).zip(&atlas.pages);
    let files = pages.enumerate().map(|(number, ((mut frames, anims), page))| {
        // The packed manager turns the array into an object, and counts cells in that.
        entries::sort_like_javascript(&mut frames);
        let ranges = ranges(atlas, &mut frames, anims, &mut aliases);
        let variants = json::object(2, page.variants.iter().map(|(name, image)| member(name, string(image))));
        let text = json::document([
            member("frames", json::array(1, frames.iter().map(json::listed))),
            member("animations", json::object(1, ranges)),
            member("meta", json::object(1, json::about(page, None).into_iter().chain([member("variants", variants)]))),
        ]);
        job.file(number, None, "babylon.json", text)
    });
    Ok(files.collect())
}

/// Whatever a cell holds is stretched over the whole sprite.
fn refuse_stretching(job: &Job<'_>) -> Result<(), Diagnostic> {
    let atlas = &job.sheet.atlas;
    if let Some((name, _)) = atlas.frames.iter().find(|(_, region)| region.trim.is_some()) {
        let cause = format!("cannot hold the trimmed frame {}: Babylon.js would stretch it", words::quoted(name));
        return Err(job.refuse(&cause, "turn `trim` off").for_frame(name));
    }
    let size = |frame: &String| atlas.frames[frame].rect.size();
    for (name, clip) in &atlas.anims {
        let first = size(&clip.frames[0]);
        if let Some(odd) = clip.frames.iter().find(|frame| size(frame) != first) {
            let (name, other) = (words::quoted(name), size(odd));
            let cause = format!("cannot play {name}: Babylon.js would stretch its {other} frame to {first}");
            return Err(job.refuse(&cause, "pad its frames to one `size` with `align`").for_frame(odd));
        }
    }
    Ok(())
}

/// The members of `animations`. Steps that are not consecutive in `cells` are added to it again, under aliases.
fn ranges<'a>(atlas: &'a Atlas, cells: &mut Vec<Entry<'a>>, anims: Anims<'a>, aliases: &mut Aliases) -> Vec<String> {
    let own: FxHashMap<_, _> = cells.iter().enumerate().map(|(at, cell)| (cell.name.clone(), at)).collect();
    let ranges =
        anims.into_iter().map(|(name, clip)| {
            let mut from = own[clip.frames[0].as_str()];
            if !clip.frames.iter().zip(from..).all(|(frame, at)| own[frame.as_str()] == at) {
                from = cells.len();
                cells.extend(clip.frames.iter().enumerate().map(|(step, frame)| {
                    Entry::new(aliases.make(frame, &format!("{name}#{step}")), &atlas.frames[frame])
                }));
            }
            member(name, range(from, clip))
        });
    ranges.collect()
}

/// The arguments of `playAnimation`. It takes one delay, so uneven steps give their mean, and are listed too.
fn range(from: usize, clip: &AtlasAnim) -> String {
    let times = step_times(clip);
    let (to, delay) = (from + times.len() - 1, entries::short_ms(times.iter().sum::<f64>() / times.len() as f64));
    let durations = match times.iter().all(|&time| time == times[0]) {
        true => String::new(),
        false => format!(r#", "durations": {}"#, json::row(times.iter().map(f64::to_string))),
    };
    format!(r#"{{ "from": {from}, "to": {to}, "loop": {}, "delay": {delay}{durations} }}"#, clip.looping)
}
