//! Points at the pixels of a copy that its swap does not give.

use std::path::{Path, PathBuf};

use super::inputs::{BaseAndCopies, path_in, read_frames};
use crate::colors::LearnedSwap;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::raster::Rgba;

/// For each copy. With more than these, it is another drawing.
const MOST_STRAYS: u64 = 100;
const MOST_IN_HELP: usize = 8;

pub struct StrayPixel {
    pub file: PathBuf,
    /// From 0, if the file has several.
    pub frame: Option<usize>,
    pub x: usize,
    pub y: usize,
    pub color: Rgba,
    /// What the swap gives.
    pub expected: Rgba,
}

/// The first few, in reading order. It reads the images again, since they were not kept.
pub fn find(inputs: &BaseAndCopies<'_>, copy: &Path, swap: &LearnedSwap) -> Result<Vec<StrayPixel>, Diagnostic> {
    let wanted = swap.strays.min(MOST_STRAYS) as usize;
    let mut strays = Vec::new();
    for image in &inputs.images {
        if strays.len() == wanted {
            break;
        }
        let file = path_in(copy, image);
        let (base, _) = read_frames(&path_in(inputs.base, image), inputs.files)?;
        let (frames, _) = read_frames(&file, inputs.files)?;
        for (index, (base, copy)) in base.iter().zip(&frames).enumerate() {
            let width = base.size().w as usize;
            let frame = (frames.len() > 1).then_some(index);
            let pixels = base.pixels().iter().map(|&color| swap.of(color)).zip(copy.pixels()).enumerate();
            let wrong = pixels.filter(|(_, (expected, color))| expected != *color).take(wanted - strays.len());
            for (at, (expected, &color)) in wrong {
                strays.push(StrayPixel { file: file.clone(), frame, x: at % width, y: at / width, color, expected });
            }
        }
    }
    Ok(strays)
}

/// `None` if there are no strays.
pub fn warning(variant: &str, strays: &[StrayPixel], count: u64) -> Option<Diagnostic> {
    let (first, rest) = strays.split_first()?;
    let name = |color: Rgba| if color.is_visible() { color.to_string() } else { "clear".to_owned() };
    let message = format!(
        "no swap explains {} of {}: {} in {} is {}, where the swap gives {}",
        words::count(count as usize, "pixel"),
        words::quoted(variant),
        first.place(),
        words::path(&first.file),
        name(first.color),
        name(first.expected),
    );
    let mut help = "repaint the copy there, or keep it as a drawing of its own".to_owned();
    if !rest.is_empty() {
        let place = |stray: &StrayPixel| match &stray.file {
            file if *file == first.file => stray.place(),
            file => format!("{} in {}", stray.place(), words::path(file)),
        };
        let places: Vec<String> = rest.iter().take(MOST_IN_HELP).map(place).collect();
        help += &format!("; see also {}", words::list(&places, MOST_IN_HELP));
    }
    if rest.len() > MOST_IN_HELP {
        help += &format!("; `--json` lists up to {MOST_STRAYS}");
    }
    Some(Diagnostic::warning(Code::NotASwap, message).in_file(&first.file).with_help(help))
}

impl StrayPixel {
    fn place(&self) -> String {
        let frame = self.frame.map(|frame| format!(" of frame {frame}")).unwrap_or_default();
        format!("({}, {}){frame}", self.x, self.y)
    }
}
