//! Reads and decodes source files in parallel, each one once.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Sources, Sprite};
use crate::diagnostic::{Diagnostic, Report, Stopped, words};
use crate::limits;
use crate::pixels::png;
use crate::progress::Progress;
use crate::syntax::text;

pub(super) struct Library<'a> {
    /// By index among the sources. `None` for a file whose fault has been reported.
    loaded: FxHashMap<usize, Option<Arc<Sprite>>>,
    pixels: u64,
    pub progress: &'a Progress,
}

impl<'a> Library<'a> {
    pub fn new(progress: &'a Progress) -> Self {
        Self { loaded: FxHashMap::default(), pixels: 0, progress }
    }

    pub fn get(&self, file: usize) -> Option<&Arc<Sprite>> {
        self.loaded.get(&file)?.as_ref()
    }

    /// Loads each file, given with the name of a frame that needs it, and reports every one that is damaged.
    pub fn load(
        &mut self,
        mut wanted: Vec<(usize, &str)>,
        sources: &Sources,
        report: &mut Report,
    ) -> Result<(), Stopped> {
        wanted.retain(|(file, _)| !self.loaded.contains_key(file));
        wanted.sort_by_key(|wanted| wanted.0);
        wanted.dedup_by_key(|wanted| wanted.0);
        let path = |file: usize| sources.files[file].path.as_path();
        self.progress.start("reading", wanted.len() * 2);

        // All the headers first, so that too much art is refused before any of it is decoded.
        let opened: Vec<_> =
            wanted.par_iter().map(|&(file, _)| open(path(file))).inspect(|_| self.progress.step()).collect();
        for (&(file, _), opened) in wanted.iter().zip(&opened) {
            self.pixels += opened.as_ref().map_or(0, |opened| opened.1);
            if self.pixels > limits::PIXELS {
                return Err(report.stop(too_many_pixels(path(file))));
            }
        }

        let decode = |(&(file, _), opened): (&(usize, &str), Result<Opened, Diagnostic>)| {
            let (bytes, _) = opened?;
            png::decode(&bytes).map(Sprite::new).map_err(|cause| damaged(path(file), &bytes, &cause))
        };
        let decoded: Vec<_> = wanted.par_iter().zip(opened).map(decode).inspect(|_| self.progress.step()).collect();
        for (&(file, frame), decoded) in wanted.iter().zip(decoded) {
            self.loaded.insert(file, report.take(decoded.map_err(|error| error.for_frame(frame))));
        }
        Ok(())
    }
}

/// A file's bytes, and how many pixels they will decode to.
type Opened = (Vec<u8>, u64);

fn open(path: &Path) -> Result<Opened, Diagnostic> {
    let bytes = text::read_bytes(path, limits::IMAGE_BYTES).map_err(|error| Diagnostic::io("read", path, &error))?;
    let size = png::size(&bytes).map_err(|cause| damaged(path, &bytes, &cause))?;
    Ok((bytes, size.area()))
}

pub fn damaged(path: &Path, bytes: &[u8], cause: &anyhow::Error) -> Diagnostic {
    let help = if text::is_lfs_pointer(bytes) {
        text::LFS_HELP
    } else {
        "export it again from the editor, or restore it from git"
    };
    let cause = words::printable(&cause.to_string()).into_owned();
    Diagnostic::error("bad-image", format!("cannot read {}: {cause}", words::path(path))).in_file(path).with_help(help)
}

fn too_many_pixels(path: &Path) -> Diagnostic {
    let message =
        format!("with {}, the art is past the limit of {} pixels", words::path(path), words::number(limits::PIXELS));
    Diagnostic::error("limit", message)
        .in_file(path)
        .with_help("split the sheet in two, or `ignore` images that are not its art")
}
