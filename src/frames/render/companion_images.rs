//! Loads the companion files and layers of each image that frames are cut from.

use indexmap::IndexMap;

use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::frames::resolve::Resolved;
use crate::frames::table::Declaration;
use crate::ids::FileId;
use crate::source::{ImageRequest, Loader, Piece};
use crate::spec::{CompanionSpec, LayerChoice};

/// By a file and the [`LayerChoice::key`] of its picture: for each companion, where it is drawn.
#[derive(Default)]
pub(super) struct CompanionImages(IndexMap<(FileId, u128), Vec<Option<CompanionImage>>>);

struct CompanionImage {
    file: FileId,
    layers: LayerChoice,
}

impl CompanionImages {
    /// The frames' own files are loaded already.
    pub fn load(
        companions: &[CompanionSpec],
        resolved: &Resolved,
        loader: &mut Loader<'_>,
        report: &mut Report,
    ) -> Result<Self, Stopped> {
        if companions.is_empty() {
            return Ok(Self::default());
        }
        let frames = &resolved.table.frames;
        let usage = &resolved.usage;
        let pictures: IndexMap<(FileId, u128), ImageRequest<'_>> = frames
            .iter()
            .flat_map(Declaration::image_requests)
            .map(|art| ((art.file, art.layers.key()), art))
            .collect();
        // Which layers to take from a companion's file depends on those that it has.
        let with_files = |art: &ImageRequest<'_>| usage[art.file].companions.iter().flatten().copied();
        let request = |file, layers| ImageRequest { file, layers, frame: None, by_glob: true };
        let files = pictures.values().flat_map(with_files).map(|file| request(file, LayerChoice::visible()));
        loader.load(files.collect(), report)?;

        let mut all = Self::default();
        for (&key, art) in &pictures {
            let find = |(index, companion)| {
                CompanionImage::find(companion, art, usage[art.file].companions.get(index).copied().flatten(), loader)
            };
            all.0.insert(key, companions.iter().enumerate().map(find).collect());
        }
        let images = all.0.values().flatten().flatten();
        loader.load(images.map(|image| request(image.file, &image.layers)).collect(), report)?;
        for (art, images) in pictures.values().zip(all.0.values()) {
            for image in images.iter().flatten() {
                report.take(image.check_size(art, loader));
            }
        }

        // With no layered file at all, the art may still be to come. A lint then tells of the companion.
        let mut layered: Vec<FileId> = pictures.keys().map(|&(file, _)| file).collect();
        layered.retain(|&file| !loader.is_flat(file));
        layered.sort_unstable();
        layered.dedup();
        for companion in companions.iter().filter(|companion| companion.suffix.is_none()) {
            if let Some(layer) = &companion.layer {
                report.take(super::marks::require_part(layer, &layered, loader));
            }
        }
        Ok(all)
    }

    /// Whether any image has a file or a layer for the companion at this index.
    pub fn has_any(&self, companion: usize) -> bool {
        self.0.values().any(|images| images[companion].is_some())
    }

    /// What goes with a piece of the art.
    pub fn piece<'a>(&self, companion: usize, art: &Piece<'a>, loader: &'a Loader<'_>) -> Option<Piece<'a>> {
        let image = self.0.get(&(art.file, art.layers.key()))?[companion].as_ref()?;
        let piece = art.of_image(loader.get(image.file, &image.layers)?)?;
        // A frame in which the layer is empty is one that has no companion.
        (image.file != art.file || piece.image().visible_bounds().is_some()).then_some(piece)
    }
}

impl CompanionImage {
    /// `file` is the one that has the companion's suffix, if there is one.
    fn find(
        companion: &CompanionSpec,
        art: &ImageRequest<'_>,
        file: Option<FileId>,
        loader: &Loader<'_>,
    ) -> Option<Self> {
        let layer_in = |file: FileId, name: &str| {
            loader.has_layer(file, name).then(|| Self {
                file,
                layers: if file == art.file { art.layers.beside(name) } else { LayerChoice::named(name) },
            })
        };
        let own_layer_in = |file: FileId| layer_in(file, &companion.layer.as_ref()?.name);
        let Some(file) = file else { return own_layer_in(art.file) };
        let Some(part) = &art.layers.part else {
            return own_layer_in(file).or_else(|| Some(Self { file, layers: art.layers.clone() }));
        };
        // The two files need not have their layers in the same order.
        let same_layer = layer_in(file, &part.path);
        same_layer.or_else(|| own_layer_in(file)).or_else(|| Some(Self { file, layers: LayerChoice::default() }))
    }

    fn check_size(&self, art: &ImageRequest<'_>, loader: &Loader<'_>) -> Result<(), Diagnostic> {
        let (Some(found), Some(wanted)) = (loader.get(self.file, &self.layers), loader.get(art.file, art.layers))
        else {
            return Ok(());
        };
        let path = loader.sources.path(self.file);
        let own = words::path(path);
        let other = words::path(loader.sources.path(art.file));
        let (message, help) = if found.size() != wanted.size() {
            (
                format!("{own} is {}, but it goes with {other}, which is {}", found.size(), wanted.size()),
                format!("resize its canvas to {}; if it is no companion, rename it", wanted.size()),
            )
        } else if found.frames.len() != wanted.frames.len() {
            let frames = words::count(found.frames.len(), "frame");
            (
                format!("{own} has {frames}, but it goes with {other}, which has {}", wanted.frames.len()),
                "give it one frame for each frame of the art; if it is no companion, rename it".to_owned(),
            )
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(Code::WrongSize, message).in_file(path).with_help(help))
    }
}
