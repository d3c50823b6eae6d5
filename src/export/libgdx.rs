//! A libGDX texture atlas for each look, with all pages in it.

use super::{File, Job, entries, step_times};
use crate::atlas::AtlasFrame;
use crate::diagnostic::{Diagnostic, words};

pub(super) fn files(job: &Job<'_>) -> Result<Vec<File>, Diagnostic> {
    let atlas = &job.sheet.atlas;
    let mut regions = vec![String::new(); atlas.pages.len()];
    for (name, region) in &atlas.frames {
        check_name(job, "frame", name).map_err(|error| error.for_frame(name))?;
        match atlas.anims.get(name) {
            None => regions[region.page] += &region_text(name, region, None),
            // Looking the name up finds the first step, which is this frame.
            Some(clip) if clip.frames[0] == *name => {}
            Some(_) => {
                let cause = format!("cannot tell the frame {} from the animation of that name", words::quoted(name));
                return Err(job.refuse(&cause, "rename one, or start the animation with that frame").for_frame(name));
            }
        }
    }
    for (name, clip) in &atlas.anims {
        check_name(job, "animation", name)?;
        for (index, (frame, ms)) in clip.frames.iter().zip(step_times(clip)).enumerate() {
            let (region, once) = (&atlas.frames[frame], if clip.looping { "" } else { "  loop: 0\n" });
            regions[region.page] += &region_text(name, region, Some(index));
            regions[region.page] += &format!("  duration: {}\n{once}", entries::whole_ms(ms));
        }
    }
    let files = job.sheet.atlas.base_and_variants().map(|look| {
        let pages = atlas.pages.iter().zip(&regions).map(|(page, regions)| {
            let (image, w, h) = (page.image_of(look).unwrap_or(&page.image), page.size.w, page.size.h);
            format!("{image}\nsize: {w}, {h}\nformat: RGBA8888\nfilter: Nearest, Nearest\nrepeat: none\n{regions}")
        });
        job.file(0, look, "atlas", pages.collect::<Vec<_>>().join("\n"))
    });
    Ok(files.collect())
}

/// The format has no escapes.
fn check_name(job: &Job<'_>, kind: &str, name: &str) -> Result<(), Diagnostic> {
    let fault = if name.contains(':') {
        "a line with a `:` is read as a field"
    } else if name.trim() != name {
        "spaces around a name are dropped"
    } else {
        return Ok(());
    };
    Err(job.refuse(&format!("cannot hold the {kind} {}: {fault}", words::quoted(name)), &format!("rename the {kind}")))
}

/// libGDX's y points up, so the offset and the pivot count from the bottom.
fn region_text(name: &str, region: &AtlasFrame, index: Option<usize>) -> String {
    let (rect, whole) = (region.rect, region.whole());
    let pivot = entries::pivot_pixels(region).map(|[x, y]| format!("  pivot: {x}, {}\n", i64::from(whole.h) - y));
    format!(
        "{name}\n  rotate: false\n  xy: {}, {}\n  size: {}, {}\n  orig: {}, {}\n  offset: {}, {}\n  index: {}\n{}",
        rect.x,
        rect.y,
        rect.w,
        rect.h,
        whole.w,
        whole.h,
        whole.x,
        whole.h - whole.y - rect.h,
        index.map_or(-1, usize::cast_signed),
        pivot.unwrap_or_default(),
    )
}
