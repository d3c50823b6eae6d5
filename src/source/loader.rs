//! Reads and decodes source files in parallel, each one once.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::{FrameCaches, SourceIndex, layers};
use crate::cache::{Cache, key_of};
use crate::codec::decoded::{DecodedImage, Metadata};
use crate::codec::file::{Decoded, Document, FileKind};
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::limits;
use crate::progress::Progress;
use crate::raster::{Size, Sprite};
use crate::spec::LayerChoice;
use crate::syntax::text;

/// A file's pictures, with any layers merged.
#[derive(Debug)]
pub struct SourceImage {
    /// At least one, all of one size.
    pub frames: Vec<Arc<Sprite>>,
    pub metadata: Metadata,
}

pub enum Content {
    Flat(SourceImage),
    /// With the pixels that each merge of it takes, and a hash of its bytes.
    Layered(Document, u64, u128),
}

/// A file that some frame needs.
#[derive(Clone, Copy)]
pub struct Need<'a> {
    pub file: usize,
    pub layers: &'a LayerChoice,
    pub frame: Option<&'a str>,
    /// One glob may match files that do not all have the same layers.
    pub by_glob: bool,
}

/// In both maps, `None` stands for a fault that has been reported.
pub struct Loader<'a> {
    files: FxHashMap<usize, Option<Arc<Content>>>,
    merged: FxHashMap<usize, FxHashMap<String, Option<Arc<SourceImage>>>>,
    pixels: u64,
    pub memory: &'a FrameCaches,
    progress: &'a Progress,
}

impl SourceImage {
    fn new(decoded: DecodedImage) -> Self {
        Self { frames: decoded.frames.into_iter().map(Sprite::new).collect(), metadata: decoded.metadata }
    }

    pub fn size(&self) -> Size {
        self.frames[0].image.size()
    }
}

impl<'a> Loader<'a> {
    pub fn new(memory: &'a FrameCaches, progress: &'a Progress) -> Self {
        Self { files: FxHashMap::default(), merged: FxHashMap::default(), pixels: 0, memory, progress }
    }

    pub fn get(&self, file: usize, layers: &LayerChoice) -> Option<&SourceImage> {
        match &**self.files.get(&file)?.as_ref()? {
            Content::Flat(footage) => Some(footage),
            Content::Layered(..) => self.merged.get(&file)?.get(&layers.key)?.as_deref(),
        }
    }

    /// Loads what is not loaded yet, and reports every file that is damaged.
    pub fn load(
        &mut self,
        mut needs: Vec<Need<'_>>,
        sources: &SourceIndex,
        report: &mut Report,
    ) -> Result<(), Stopped> {
        needs.sort_by_key(|need| (need.file, &need.layers.key));
        needs.dedup_by_key(|need| (need.file, &need.layers.key));
        let mut unread: Vec<Need<'_>> =
            needs.iter().filter(|need| !self.files.contains_key(&need.file)).copied().collect();
        unread.dedup_by_key(|need| need.file);
        self.decode(&unread, sources, report)?;
        needs.retain(|need| self.merged.get(&need.file).is_none_or(|merges| !merges.contains_key(&need.layers.key)));
        self.merge(&needs, sources, report)
    }

    fn decode(&mut self, needs: &[Need<'_>], sources: &SourceIndex, report: &mut Report) -> Result<(), Stopped> {
        let progress = self.progress;
        progress.start("reading", needs.len() * 2);
        // All are measured first, so that too much art is refused before any of it is decoded.
        let measured = AtomicU64::new(self.pixels);
        let opened = needs.par_iter().map(|need| {
            let mut opened = Opened::new(&sources.files[need.file].path, sources.files[need.file].kind())?;
            if measured.fetch_add(opened.pixels.min(limits::PIXELS), Ordering::Relaxed) > limits::PIXELS {
                opened.bytes = Vec::new();
            }
            Ok::<_, Diagnostic>(opened)
        });
        let opened: Vec<_> = opened.inspect(|_| progress.advance(1)).collect();
        for opened in opened.iter().flatten() {
            report.require(self.spend(opened.pixels, opened.path))?;
        }
        // Held poses and blank frames are often one file under several names.
        let twins = Cache::persistent();
        let decoded: Vec<_> = opened
            .into_par_iter()
            .map(|opened| opened?.decode(&twins, self.memory))
            .inspect(|_| progress.advance(1))
            .collect();
        for (need, decoded) in needs.iter().zip(decoded) {
            // The flaw is kept with the pixels, so a file that was decoded for an earlier build warns again.
            if let Ok(Content::Flat(footage)) = decoded.as_deref()
                && let Some(flaw) = footage.metadata.flaw
            {
                report.push(flaw.warning(&sources.files[need.file].path));
            }
            self.files.insert(
                need.file,
                report.take(decoded.map_err(|error| need.frame.into_iter().fold(error, Diagnostic::for_frame))),
            );
        }
        Ok(())
    }

    fn merge(&mut self, needs: &[Need<'_>], sources: &SourceIndex, report: &mut Report) -> Result<(), Stopped> {
        let mut jobs: Vec<(&Need<'_>, Arc<Content>)> = Vec::new();
        for need in needs {
            let Some(content) = self.files[&need.file].clone() else { continue };
            let Content::Layered(_, pixels, _) = *content else { continue };
            // The first merge of a file was paid for when it was opened.
            if self.merged.contains_key(&need.file) || jobs.last().is_some_and(|last| last.0.file == need.file) {
                report.require(self.spend(pixels, &sources.files[need.file].path))?;
            }
            jobs.push((need, content));
        }
        let merged = jobs.par_iter().map(|(need, content)| {
            let (path, Content::Layered(document, _, hash)) = (&sources.files[need.file].path, &**content) else {
                return Ok(None);
            };
            let shown = layers::shown(&document.layers, need.layers, path, need.by_glob)?;
            let render = || document.render(&shown).map(|decoded| Arc::new(SourceImage::new(decoded)));
            self.memory
                .merges
                .get_or_try(|| key_of(&(hash, &shown)), render)
                .map(Some)
                .map_err(|cause| damaged(path, &[], &cause))
        });
        for ((need, _), footage) in jobs.iter().zip(merged.collect::<Vec<_>>()) {
            self.merged.entry(need.file).or_default().insert(need.layers.key.clone(), report.take(footage).flatten());
        }
        Ok(())
    }

    fn spend(&mut self, pixels: u64, path: &Path) -> Result<(), Diagnostic> {
        self.pixels = self.pixels.saturating_add(pixels);
        if self.pixels <= limits::PIXELS {
            return Ok(());
        }
        let message = format!(
            "with {}, the art is past the limit of {} pixels",
            words::path(path),
            words::number(limits::PIXELS)
        );
        Err(Diagnostic::error(Code::Limit, message)
            .in_file(path)
            .with_help("split the sheet in two, or `ignore` images that are not its art"))
    }
}

/// A file that is read and measured.
struct Opened<'a> {
    path: &'a Path,
    kind: FileKind,
    bytes: Vec<u8>,
    pixels: u64,
}

impl<'a> Opened<'a> {
    fn new(path: &'a Path, kind: FileKind) -> Result<Self, Diagnostic> {
        let bytes = text::read_bytes(path, limits::IMAGE_BYTES)?;
        let (size, frames) = kind.measure(&bytes).map_err(|cause| damaged(path, &bytes, &cause))?;
        let pixels = size.area() * frames as u64;
        Ok(Self { path, kind, bytes, pixels })
    }

    fn decode(self, twins: &Cache<Arc<Content>>, memory: &FrameCaches) -> Result<Arc<Content>, Diagnostic> {
        let hash = xxh3_128_with_seed(&self.bytes, self.kind as u64);
        let decode = || match self.kind.decode(&self.bytes) {
            Ok(Decoded::Flat(decoded)) => Ok(Arc::new(Content::Flat(SourceImage::new(decoded)))),
            Ok(Decoded::Layered(document)) => Ok(Arc::new(Content::Layered(document, self.pixels, hash))),
            Err(cause) => Err(damaged(self.path, &self.bytes, &cause)),
        };
        twins.get_or_try(|| hash, || memory.files.get_or_try(|| hash, decode))
    }
}

pub fn damaged(path: &Path, bytes: &[u8], cause: &anyhow::Error) -> Diagnostic {
    let help = if text::is_lfs_pointer(bytes) {
        text::LFS_HELP
    } else {
        "export it again from the editor, or restore it from git"
    };
    let cause = words::printable(&cause.to_string()).into_owned();
    Diagnostic::error(Code::BadImage, format!("cannot read {}: {cause}", words::path(path)))
        .in_file(path)
        .with_help(help)
}
