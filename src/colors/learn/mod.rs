//! Finds the swaps that turn one drawing, or one folder of them, into each of its copies.

mod inputs;
mod strays;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub use strays::StrayPixel;

use crate::colors::{ColorCounts, LearnedSwap, MapEntry, PairCounts};
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::fs::Files;
use crate::limits;
use crate::parallel;
use crate::progress::Progress;
use crate::raster::Image;
pub use inputs::read_frames;
use inputs::{BaseAndCopies, variant_names};

/// The limit on pairs of colours is checked this often.
const PIXELS_AT_A_TIME: usize = 1 << 18;

pub struct LearnedVariant {
    pub name: String,
    /// As it was given, and each of its images.
    pub copy: PathBuf,
    pub images: Vec<PathBuf>,
    /// Empty for a copy that equals the base.
    pub map: Vec<MapEntry>,
    /// The first of the pixels that the map does not give.
    pub strays: Vec<StrayPixel>,
}

impl LearnedVariant {
    /// As a palette has it. A short map is one line, and a longer one has a line for each colour.
    pub fn swap_text(&self) -> String {
        const MOST_ON_A_LINE: usize = 4;
        let pairs: Vec<String> = self.map.iter().map(|(from, to)| format!("\"{from}\": \"{to}\"")).collect();
        match pairs.len() {
            0 => "[]".to_owned(),
            1..=MOST_ON_A_LINE => format!("{{ \"map\": {{ {} }} }}", pairs.join(", ")),
            _ => format!("{{ \"map\": {{\n  {}\n}} }}", pairs.join(",\n  ")),
        }
    }
}

pub fn learn(
    base: &Path,
    copies: &[PathBuf],
    files: &dyn Files,
    progress: &Progress,
    report: &mut Report,
) -> Result<Vec<LearnedVariant>, Stopped> {
    let inputs = BaseAndCopies::find(base, copies, files, report)?;
    let names = variant_names(&inputs, report)?;
    let (counts, pairs) = compare(&inputs, progress, report)?;
    let ramps = counts.ramps();
    let mut variants = Vec::new();
    let swaps: Vec<LearnedSwap> = pairs.iter().map(LearnedSwap::new).collect();
    let all_strays = parallel::map(copies.iter().zip(&swaps), |(copy, swap)| strays::find(&inputs, copy, swap));
    for (((name, copy), swap), strays) in names.into_iter().zip(copies).zip(&swaps).zip(all_strays) {
        let strays = report.require(strays)?;
        report.extend(strays::warning(&name, &strays, swap.strays));
        let images = inputs.images.iter().map(|image| inputs::path_in(copy, image)).collect();
        variants.push(LearnedVariant { name, copy: copy.clone(), images, map: swap.map(&ramps), strays });
    }
    Ok(variants)
}

/// The base's colours, and each copy's pairs. Only one image of the base, and one of a copy for each thread, are in
/// memory at a time.
fn compare(
    inputs: &BaseAndCopies<'_>,
    progress: &Progress,
    report: &mut Report,
) -> Result<(ColorCounts, Vec<PairCounts>), Stopped> {
    let before = report.error_count();
    let mut counts = ColorCounts::default();
    let mut pairs: Vec<PairCounts> = inputs.copies.iter().map(|_| PairCounts::default()).collect();
    progress.start("comparing", inputs.images.len() * inputs.copies.len());
    for image in &inputs.images {
        let base_path = inputs::path_in(inputs.base, image);
        let Some((base, flaw)) = report.take(read_frames(&base_path, inputs.files)) else { continue };
        let count_copy = |(copy, pairs): (&PathBuf, &mut PairCounts)| {
            progress.advance(1);
            let path = inputs::path_in(copy, image);
            let (frames, flaw) = read_frames(&path, inputs.files)?;
            check_sizes((&base_path, &base), (&path, &frames))?;
            for (base, copy) in base.iter().zip(&frames) {
                for (base, copy) in base.pixels().chunks(PIXELS_AT_A_TIME).zip(copy.pixels().chunks(PIXELS_AT_A_TIME)) {
                    pairs.count(base, copy);
                    if pairs.len() > limits::COLOR_PAIRS {
                        return Err(too_many_colors(&base_path, &path));
                    }
                }
            }
            Ok(flaw)
        };
        let results: Vec<Result<_, Diagnostic>> = parallel::map(inputs.copies.iter().zip(&mut pairs), count_copy);
        report.extend(flaw);
        report.extend(results.into_iter().filter_map(|result| result.unwrap_or_else(Some)));
        if pairs.iter().any(|pairs| pairs.len() > limits::COLOR_PAIRS) {
            break;
        }
        // The base has no more colours than a copy has pairs, so this too stays within the limit.
        if report.error_count() == before {
            counts.add(ColorCounts::of_all(&base, |image| Cow::Borrowed(image)));
        }
    }
    report.stop_if_errors_since(before)?;
    Ok((counts, pairs))
}

fn too_many_colors(base: &Path, copy: &Path) -> Diagnostic {
    let limit = words::number(limits::COLOR_PAIRS);
    let message =
        format!("{} and {} have more than the limit of {limit} pairs of colours", words::path(base), words::path(copy));
    let help = "a swap suits art with few colours, and not a photo: leave this image out";
    Diagnostic::error(Code::Limit, message).in_file(copy).with_help(help)
}

fn check_sizes((base_path, base): (&Path, &[Image]), (path, copy): (&Path, &[Image])) -> Result<(), Diagnostic> {
    let describe = |frames: &[Image]| match frames.len() {
        1 => frames[0].size().to_string(),
        count => format!("{count} frames of {}", frames[0].size()),
    };
    if base.len() == copy.len() && base[0].size() == copy[0].size() {
        return Ok(());
    }
    let shown = words::path(path);
    let base_shown = words::path(base_path);
    let message = format!("{shown} is {}, but {base_shown} is {}", describe(copy), describe(base));
    let help = "a copy must match its base pixel for pixel: export it again at the base's size, or leave it out";
    Err(Diagnostic::error(Code::WrongSize, message).in_file(path).with_help(help))
}
