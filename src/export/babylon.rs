//! One file a page for Babylon.js's `SpritePackedManager` and `SpriteMap`. A game gives them the image separately, so
//! the file serves every variant.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::context::{short_ms, step_times};
use super::packer_json::{self, FrameAliases, NamedFrame, PackerFrame, PackerImage};
use super::{ExportContext, ExportFile, ExportFormat, Exporter};
use crate::diagnostic::{Diagnostic, words};
use crate::frames::Anim;
use crate::syntax::json_lines::{Spacing, to_text};

pub(super) const FORMAT: ExportFormat = ExportFormat::new("babylon", |_| Some(Box::new(Babylon)));

struct Babylon;

#[derive(Serialize)]
struct Document<'a> {
    frames: Vec<PackerFrame<'a>>,
    animations: IndexMap<&'a str, Animation<'a>>,
    meta: Meta<'a>,
}

#[derive(Serialize)]
struct Meta<'a> {
    #[serde(flatten)]
    image: PackerImage<'a>,
    variants: &'a IndexMap<String, String>,
}

/// The arguments of `playAnimation`. It takes one delay, so uneven steps give their mean, and are listed too.
#[derive(Serialize)]
struct Animation<'a> {
    from: usize,
    to: usize,
    r#loop: bool,
    delay: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    durations: Option<&'a [u32]>,
}

fn spacing(path: &[&str]) -> Spacing {
    match path {
        [] | [_] | ["meta", "variants"] => Spacing::Lines,
        ["frames", _, _] | ["meta", "size"] => Spacing::Compact,
        _ => Spacing::Spaced,
    }
}

impl Exporter for Babylon {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        packer_json::refuse_reserved_frames(cx, &["__proto__"])?;
        refuse_stretching(cx)?;
        let anims = packer_json::anims_by_page(cx)?;
        let mut aliases = FrameAliases::new(cx);
        let mut files = Vec::new();
        for (page, mut frames) in packer_json::frames_by_page(cx).into_iter().enumerate() {
            // The packed manager turns the list into an object, and counts positions in that.
            packer_json::sort_like_javascript(&mut frames);
            let position: FxHashMap<_, _> = frames.iter().enumerate().map(|(at, named)| (named.frame.id, at)).collect();
            let mut animations = IndexMap::new();
            for anim in &anims[page] {
                let mut from = position[&anim.frames[0]];
                // Steps must follow each other in the list. If they do not, they are added again under aliases.
                if !anim.frames.iter().zip(from..).all(|(frame, at)| position[frame] == at) {
                    from = frames.len();
                    for (step, frame) in cx.sheet.steps(anim).into_iter().enumerate() {
                        frames.push(aliases.make(frame, &format!("{}#{step}", anim.name), None));
                    }
                }
                animations.insert(anim.name.as_str(), animation(anim, from));
            }
            let meta = Meta { image: PackerImage::new(cx, page, None), variants: &cx.sheet.atlas.pages[page].variants };
            let document = Document { frames: frames.iter().map(NamedFrame::as_item).collect(), animations, meta };
            files.push(cx.file(page, None, "babylon.json", to_text(&document, spacing)));
        }
        Ok(files)
    }
}

fn animation(anim: &Anim, from: usize) -> Animation<'_> {
    let times = step_times(anim);
    let delay = short_ms(times.iter().sum::<f64>() / times.len() as f64);
    let durations = anim.durations.as_deref().filter(|all| all.iter().any(|&ms| ms != all[0]));
    Animation { from, to: from + times.len() - 1, r#loop: anim.looping, delay, durations }
}

/// Babylon.js stretches a frame's stored pixels over the whole sprite.
fn refuse_stretching(cx: &ExportContext<'_>) -> Result<(), Diagnostic> {
    if let Some(name) = cx.sheet.frames().find(|frame| frame.place.trim.is_some()).map(|frame| frame.name) {
        let cause = format!("cannot hold the trimmed frame {}: Babylon.js would stretch it", words::quoted(name));
        return Err(cx.refuse(&cause, "turn `trim` off").for_frame(name));
    }
    for anim in cx.sheet.anims() {
        let steps = cx.sheet.steps(anim);
        let first = steps[0].place.rect.size();
        if let Some(odd) = steps.iter().find(|step| step.place.rect.size() != first) {
            let name = words::quoted(&anim.name);
            let other = odd.place.rect.size();
            let cause = format!("cannot play {name}: Babylon.js would stretch its {other} frame to {first}");
            return Err(cx.refuse(&cause, "pad its frames to one `size` with `align`").for_frame(odd.name));
        }
    }
    Ok(())
}
