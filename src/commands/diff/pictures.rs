//! The folder of pictures that `diff --pictures` saves.

use std::path::Path;

use crate::build::{Content, Output};
use crate::commands::Run;
use crate::diagnostic::Stopped;
use crate::diff::Comparison;
use crate::diff::picture::animation::{Gif, MOST_GIFS, gifs};
use crate::diff::picture::for_comment;

/// Saves them together with `outputs`, and removes the further GIFs of an earlier run.
pub fn save(
    sheets: &[Comparison<'_>],
    folder: &Path,
    mut outputs: Vec<Output<'static>>,
    run: &mut Run<'_>,
) -> Result<(), Stopped> {
    outputs.push(Output::picture(folder.join("frames.png"), &run.report.require(for_comment(sheets))?));
    // Numbers, since an animation's name may be unfit for a file or a link.
    let mut paths = (1..=MOST_GIFS).map(|number| folder.join(format!("animation-{number:02}.gif")));
    for (Gif { body, fingerprint }, path) in run.report.require(gifs(sheets))?.into_iter().zip(&mut paths) {
        outputs.push(Output { path, fingerprint, content: Content::Animation(body) });
    }
    run.save(outputs, &Vec::from_iter(paths))?;
    Ok(())
}
