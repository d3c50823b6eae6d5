//! The folder of pictures that `diff --pictures` saves.

use std::path::{Path, PathBuf};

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
    let mut paths = paths(folder);
    outputs.push(Output::picture(paths.remove(0), &run.report.require(for_comment(sheets))?));
    let mut paths = paths.into_iter();
    for (Gif { body, fingerprint }, path) in run.report.require(gifs(sheets))?.into_iter().zip(&mut paths) {
        outputs.push(Output { path, fingerprint, content: Content::Animation(body) });
    }
    run.save(outputs, &Vec::from_iter(paths))?;
    Ok(())
}

/// The picture of the frames, and then the GIFs. Those have numbers, since a name may be unfit for a file or a link.
pub fn paths(folder: &Path) -> Vec<PathBuf> {
    let gifs = (1..=MOST_GIFS).map(|number| folder.join(format!("animation-{number:02}.gif")));
    [folder.join("frames.png")].into_iter().chain(gifs).collect()
}
