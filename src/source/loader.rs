//! Reads and decodes source files in parallel, each one once.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::grid::SliceCells;
use super::{SourceFile, SourceIndex, layers};
use crate::cache::{BuildNumbers, Cache, key_of};
use crate::codec::decoded::{FullPalette, Metadata, NamedSlice, SparseFrames};
use crate::codec::file::Decoded;
use crate::codec::layered::{Document, LayerInfo};
use crate::diagnostic::{Diagnostic, Report, Stopped, damaged, flawed, words};
use crate::fs::Files;
use crate::ids::FileId;
use crate::limits;
use crate::parallel;
use crate::progress::Progress;
use crate::raster::{Size, Sprite};
use crate::spec::{CompanionSpec, LayerChoice, LayerOrSlice, LayerPart};

/// A file's pictures, with any layers merged.
#[derive(Debug)]
pub struct SourceImage {
    /// At least one, all of one size.
    pub frames: Vec<Arc<Sprite>>,
    pub metadata: Metadata,
}

enum FileContent {
    Flat(SourceImage),
    Layered(LayeredFile),
}

struct LayeredFile {
    document: Box<Document>,
    /// What each merge of its layers takes.
    pixels: u64,
    /// Of its bytes.
    fingerprint: u128,
}

/// A file that some frame needs.
#[derive(Clone, Copy)]
pub struct ImageRequest<'a> {
    pub file: FileId,
    pub layers: &'a LayerChoice,
    /// The frame that an error names.
    pub frame: Option<&'a str>,
    /// One glob may match files that do not all have the same layers.
    pub by_glob: bool,
}

/// Decoded files, by their bytes. The default one keeps nothing.
#[derive(Default)]
pub struct SourceCaches {
    /// Without it, a rebuild of 20,000 frames takes 1.2x the processor time.
    files: Cache<Arc<FileContent>>,
    /// Without it, a rebuild of 4,000 Aseprite files takes 2x.
    merges: Cache<Arc<SourceImage>>,
}

/// In both maps, `None` stands for a fault that has been reported.
pub struct Loader<'a> {
    pub sources: &'a SourceIndex,
    files: &'a dyn Files,
    caches: &'a SourceCaches,
    progress: &'a Progress,
    decoded: FxHashMap<FileId, Option<Arc<FileContent>>>,
    /// By [`LayerChoice::key`].
    merged: FxHashMap<FileId, FxHashMap<u128, Option<Arc<SourceImage>>>>,
    pixels: u64,
    /// The layers that the sheet's companions are painted on. No picture has them.
    companion_layers: Vec<String>,
    /// If set, indexed art is also drawn in it, for [`Sprite::indexes`].
    pub palette_of_indexes: Option<FullPalette>,
    /// The grids that took a look at the pixels to lay out.
    pub(super) grids: Cache<Result<Arc<SliceCells>, Diagnostic>>,
}

impl SourceImage {
    fn new(image: SparseFrames, indexes: Option<SparseFrames>) -> Self {
        let mut indexes = indexes.into_iter().flat_map(|indexes| indexes.frames);
        let frames = image.frames.into_iter().map(|frame| Sprite::with_indexes(frame, indexes.next()));
        Self { frames: frames.collect(), metadata: image.metadata }
    }

    pub fn size(&self) -> Size {
        self.frames[0].image.size()
    }
}

impl SourceCaches {
    pub fn persistent() -> Self {
        Self { files: Cache::persistent(), merges: Cache::persistent() }
    }

    pub fn sweep(&self, builds: &BuildNumbers) {
        self.files.sweep(builds);
        self.merges.sweep(builds);
    }
}

impl<'a> Loader<'a> {
    pub fn new(
        sources: &'a SourceIndex,
        files: &'a dyn Files,
        caches: &'a SourceCaches,
        progress: &'a Progress,
    ) -> Self {
        Self {
            sources,
            files,
            caches,
            progress,
            decoded: FxHashMap::default(),
            merged: FxHashMap::default(),
            pixels: 0,
            companion_layers: Vec::new(),
            palette_of_indexes: None,
            grids: Cache::persistent(),
        }
    }

    pub fn without_layers_of(self, companions: &[CompanionSpec]) -> Self {
        let layers = companions.iter().filter_map(|companion| companion.layer.as_ref());
        Self { companion_layers: layers.map(|layer| layer.name.clone()).collect(), ..self }
    }

    /// Whether it was read, and is of a kind that has no layers.
    pub fn is_flat(&self, file: FileId) -> bool {
        matches!(self.decoded.get(&file).and_then(Option::as_deref), Some(FileContent::Flat(_)))
    }

    /// `None` if it was not loaded, or is damaged.
    pub fn get(&self, file: FileId, layers: &LayerChoice) -> Option<&SourceImage> {
        match &**self.decoded.get(&file)?.as_ref()? {
            FileContent::Flat(image) => Some(image),
            FileContent::Layered(_) => self.merged.get(&file)?.get(&layers.key())?.as_deref(),
        }
    }

    /// `None` for a file with no layers.
    pub fn document(&self, file: FileId) -> Option<&Document> {
        match &**self.decoded.get(&file)?.as_ref()? {
            FileContent::Layered(layered) => Some(&layered.document),
            FileContent::Flat(_) => None,
        }
    }

    /// Whether the events of each layer count for this choice.
    pub fn layers_with_events(&self, file: FileId, choice: &LayerChoice) -> Vec<bool> {
        let all = self.document(file).into_iter().flat_map(|document| &document.layers);
        all.enumerate().map(|(index, layer)| layers::gives_events(index, layer, choice)).collect()
    }

    /// As in [`layers::parts`], of the layers that this choice shows. None for a flat file.
    pub fn layer_parts(&self, file: FileId, choice: &LayerChoice, by_groups: bool) -> Vec<(LayerPart, &LayerInfo)> {
        let Some(document) = self.document(file) else { return Vec::new() };
        let shown = layers::shown(&document.layers, choice, &self.companion_layers, self.sources.path(file), true);
        shown.map_or(Vec::new(), |shown| layers::parts(&document.layers, &shown, by_groups))
    }

    /// The names of a file's slices, or of its layers and groups. `None` if it could not be read.
    pub fn names_of_parts(&self, file: FileId, kind: LayerOrSlice) -> Option<Vec<&str>> {
        let FileContent::Layered(layered) = &**self.decoded.get(&file)?.as_ref()? else { return Some(Vec::new()) };
        let mut names = Vec::new();
        match kind {
            LayerOrSlice::Slice => names.extend(self.slices(file)?.iter().map(|slice| slice.name.as_str())),
            LayerOrSlice::Layer => {
                for layer in &layered.document.layers {
                    names.push(layer.name.as_str());
                    names.extend(layers::names(layer).map(|(_, name)| name));
                }
            }
        }
        Some(names)
    }

    pub fn has_layer(&self, file: FileId, name: &str) -> bool {
        self.names_of_parts(file, LayerOrSlice::Layer).is_some_and(|names| names.contains(&name))
    }

    /// In the file's order.
    pub fn slices_named(&self, file: FileId, name: &str) -> impl Iterator<Item = &NamedSlice> {
        self.slices(file).unwrap_or_default().iter().filter(move |slice| slice.name == name)
    }

    /// Every merge of a file has the same ones.
    fn slices(&self, file: FileId) -> Option<&[NamedSlice]> {
        self.merged.get(&file)?.values().flatten().next().map(|image| &image.metadata.slices[..])
    }

    /// Loads what is not loaded yet, and reports every file that is damaged.
    pub fn load(&mut self, mut requests: Vec<ImageRequest<'_>>, report: &mut Report) -> Result<(), Stopped> {
        requests.sort_by_key(|request| (request.file, request.layers.key()));
        requests.dedup_by_key(|request| (request.file, request.layers.key()));
        let mut unread = requests.clone();
        unread.retain(|request| !self.decoded.contains_key(&request.file));
        unread.dedup_by_key(|request| request.file);
        self.decode(&unread, report)?;
        requests.retain(|request| {
            self.merged.get(&request.file).is_none_or(|merges| !merges.contains_key(&request.layers.key()))
        });
        self.merge(&requests, report)
    }

    fn decode(&mut self, requests: &[ImageRequest<'_>], report: &mut Report) -> Result<(), Stopped> {
        let sources = self.sources;
        let progress = self.progress;
        progress.start("reading", requests.len() * 2);
        // All are measured first, so that too much art is refused before any of it is decoded.
        let pixels_so_far = AtomicU64::new(self.pixels);
        let measured = parallel::map(requests, |request| {
            progress.advance(1);
            let mut file = MeasuredFile::read(&sources.files[request.file], self.files)?;
            if pixels_so_far.fetch_add(file.pixels.min(limits::PIXELS), Ordering::Relaxed) > limits::PIXELS {
                file.bytes = Vec::new();
            }
            Ok::<_, Diagnostic>(file)
        });

        for file in measured.iter().flatten() {
            report.require(self.count_pixels(file.pixels, &file.source.path))?;
        }

        // Held poses and blank frames are often one file under several names.
        let equal_files = Cache::persistent();
        let decoded = parallel::map(measured, |file| {
            progress.advance(1);
            file?.decode(self.palette_of_indexes.as_ref(), &equal_files, self.caches)
        });
        for (request, content) in requests.iter().zip(decoded) {
            // The flaw is kept with the pixels, so a file that was decoded for an earlier build warns again.
            if let Ok(FileContent::Flat(image)) = content.as_deref()
                && let Some(flaw) = image.metadata.flaw
            {
                report.push(flawed(sources.path(request.file), flaw));
            }
            let content = content.map_err(|error| match request.frame {
                Some(frame) => error.for_frame(frame),
                None => error,
            });
            self.decoded.insert(request.file, report.take(content));
        }
        Ok(())
    }

    fn merge(&mut self, requests: &[ImageRequest<'_>], report: &mut Report) -> Result<(), Stopped> {
        let mut jobs = Vec::new();
        let mut last_file = None;
        for request in requests {
            let Some(content) = self.decoded[&request.file].clone() else { continue };
            let FileContent::Layered(layered) = &*content else { continue };
            // The first merge of a file was counted when it was measured.
            if self.merged.contains_key(&request.file) || last_file == Some(request.file) {
                report.require(self.count_pixels(layered.pixels, self.sources.path(request.file)))?;
            }
            last_file = Some(request.file);
            jobs.push((request, content));
        }
        let merged = parallel::map(&jobs, |(request, content)| {
            let FileContent::Layered(LayeredFile { document, fingerprint, .. }) = &**content else { return Ok(None) };
            let path = self.sources.path(request.file);
            let shown = layers::shown(&document.layers, request.layers, &self.companion_layers, path, request.by_glob)?;
            let palette = self.palette_of_indexes.as_ref();
            let render = || {
                let indexes = palette.map(|palette| document.render_with_palette(&shown, palette)).transpose()?;
                anyhow::Ok(Arc::new(SourceImage::new(document.render(&shown)?, indexes.flatten())))
            };
            let image = self.caches.merges.get_or_try(|| key_of(&(fingerprint, &shown, palette)), render);
            image.map(Some).map_err(|cause| damaged(path, &[], &cause))
        });
        for ((request, _), image) in jobs.iter().zip(merged) {
            let merges = self.merged.entry(request.file).or_default();
            merges.insert(request.layers.key(), report.take(image).flatten());
        }
        Ok(())
    }

    fn count_pixels(&mut self, pixels: u64, path: &Path) -> Result<(), Diagnostic> {
        self.pixels = self.pixels.saturating_add(pixels);
        Diagnostic::check_pixels(self.pixels, || format!("with {}, the art is", words::path(path))).map_err(|error| {
            error.in_file(path).with_help("split the sheet in two, or `ignore` images that are not its art")
        })
    }
}

struct MeasuredFile<'a> {
    source: &'a SourceFile,
    bytes: Vec<u8>,
    pixels: u64,
}

impl<'a> MeasuredFile<'a> {
    fn read(source: &'a SourceFile, files: &dyn Files) -> Result<Self, Diagnostic> {
        let bytes = files.read_bytes(&source.path)?;
        let (size, frames) = source.kind().measure(&bytes).map_err(|cause| damaged(&source.path, &bytes, &cause))?;
        Ok(Self { source, bytes, pixels: size.area() * frames as u64 })
    }

    fn decode(
        self,
        palette_of_indexes: Option<&FullPalette>,
        equal_files: &Cache<Arc<FileContent>>,
        caches: &SourceCaches,
    ) -> Result<Arc<FileContent>, Diagnostic> {
        let kind = self.source.kind();
        let pixels = self.pixels;
        let fingerprint = xxh3_128_with_seed(&self.bytes, self.source.rank as u64);
        let decode = || match kind.decode(&self.bytes)? {
            Decoded::Flat(image) => {
                let indexes = palette_of_indexes.map(|palette| kind.decode_with_palette(&self.bytes, palette));
                Ok(Arc::new(FileContent::Flat(SourceImage::new(image, indexes.transpose()?.flatten()))))
            }
            Decoded::Layered(document) => {
                Ok(Arc::new(FileContent::Layered(LayeredFile { document, pixels, fingerprint })))
            }
        };
        let key = || key_of(&(fingerprint, palette_of_indexes));
        let content = equal_files.get_or_try(|| fingerprint, || caches.files.get_or_try(key, decode));
        content.map_err(|cause| damaged(&self.source.path, &self.bytes, &cause))
    }
}
