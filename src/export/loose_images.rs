//! What `frames`, `strips` and `gif` share: an image for each frame or animation, in each variant, at a `path`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::image_path::ImagePath;
use super::images::{ImageContent, NamedVariant, VariantChoice};
use super::{ExportContext, ExportFile, FileContent};
use crate::diagnostic::{Diagnostic, words};
use crate::syntax::name;

/// What each image shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FrameOrAnim {
    Frame,
    Animation,
}

/// Which images an export writes, and where.
pub(super) struct LooseImages {
    pub subject: FrameOrAnim,
    /// Its words are `sheet`, `variant`, `name` and, for an animation, `count`.
    pub path: ImagePath,
    pub variants: VariantChoice,
}

/// The name and the variant of each image so far, by folded path.
type TakenPaths<'a> = FxHashMap<String, (&'a str, &'a str)>;

impl LooseImages {
    /// How many there would be, found without listing them.
    pub fn count(&self, cx: &ExportContext<'_>) -> usize {
        self.variants.base_and_variants(cx).map_or(0, |variants| variants.len() * self.names(cx).len())
    }

    /// `content` gets the index of each frame or animation, with each variant.
    pub fn list(
        &self,
        cx: &ExportContext<'_>,
        content: impl Fn(usize, NamedVariant<'_>) -> Result<Box<dyn ImageContent>, Diagnostic>,
    ) -> Result<Vec<ExportFile>, Diagnostic> {
        let is_frame = self.subject == FrameOrAnim::Frame;
        let names = self.names(cx);
        let stems = if is_frame { stems(&names) } else { Vec::new() };
        let mut images = Vec::new();
        let mut taken = TakenPaths::default();
        for variant @ (variant_name, _) in self.variants.base_and_variants(cx)? {
            for (index, &name) in names.iter().enumerate() {
                let path = if is_frame {
                    self.path.fill(&[cx.sheet.name, variant_name, stems[index]])
                } else {
                    self.path.fill(&[
                        cx.sheet.name,
                        variant_name,
                        name,
                        &cx.sheet.anims()[index].frames.len().to_string(),
                    ])
                };
                self.take_path(cx, &path, (name, variant_name), &mut taken)
                    .map_err(|error| if is_frame { error.for_frame(name) } else { error })?;
                images.push(ExportFile {
                    name: cx.sheet.paths.name_of(&path),
                    content: FileContent::Image(content(index, variant)?),
                });
            }
        }
        Ok(images)
    }

    fn names<'a>(&self, cx: &ExportContext<'a>) -> Vec<&'a str> {
        match self.subject {
            FrameOrAnim::Frame => cx.sheet.frames().map(|frame| frame.name).collect(),
            FrameOrAnim::Animation => cx.sheet.anims().iter().map(|anim| &*anim.name).collect(),
        }
    }

    /// Fails if the path is taken, or would not work on every system.
    fn take_path<'a>(
        &self,
        cx: &ExportContext<'_>,
        path: &str,
        (name, variant): (&'a str, &'a str),
        taken: &mut TakenPaths<'a>,
    ) -> Result<(), Diagnostic> {
        if let Some(fault) = name::path_fault(path) {
            let cause = format!("cannot write {} to {}: {fault}", words::quoted(name), words::quoted(path));
            let kind = if self.subject == FrameOrAnim::Frame { "frame" } else { "animation" };
            return Err(cx.refuse(&cause, &format!("rename the {kind} or the variant, or change `path`")));
        }
        let Some(first) = taken.insert(name::folded(path), (name, variant)) else { return Ok(()) };
        let shown = |(name, variant)| format!("{} in {}", words::quoted(name), words::quoted(variant));
        let cause =
            format!("would write both {} and {} to {}", shown(first), shown((name, variant)), words::quoted(path));
        let help = if first.0 == name {
            "put `{variant}` in `path`, or set the export's `variants` to `[]`"
        } else if name::folded(first.0) == name::folded(name) {
            "rename one: on Windows and macOS, names that differ only in case are one file"
        } else {
            "put `{name}` in `path`, with a `/` between it and `{variant}`"
        };
        Err(cx.refuse(&cause, help))
    }
}

/// What `{name}` stands for in the path of a frame. A frame `a.png` gives `a`, unless there is a frame `a` too.
fn stems<'a>(frames: &[&'a str]) -> Vec<&'a str> {
    let names: FxHashSet<String> = frames.iter().map(|frame| name::folded(frame)).collect();
    let is_free = |stem: &&str| !stem.is_empty() && !stem.ends_with('/') && !names.contains(&name::folded(stem));
    frames.iter().map(|frame| frame.strip_suffix(".png").filter(is_free).unwrap_or(frame)).collect()
}
