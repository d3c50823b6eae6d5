//! Works out the files that give each frame its painted pixels.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::{Drawing, layer_of, places};
use crate::codec::file::{FileKind, decode_still, file_kind};
use crate::diagnostic::{Diagnostic, damaged, words};
use crate::effect::{self, Effect};
use crate::frames::{FLAT_NORMAL, SheetArt};
use crate::fs::{FileStamp, Files};
use crate::ids::{FileId, FrameId};
use crate::raster::{Image, Rgba, Size};
use crate::spec::{CompanionSpec, Spec};
use crate::syntax::name;

/// A PNG under `source`.
pub struct ArtFile {
    pub path: PathBuf,
    pub image: Image,
    /// From before the old file was read.
    pub stamp: Option<FileStamp>,
    /// The fingerprint of its frame's art before the paint.
    pub(super) painted_over: u128,
}

/// A normal map that nobody has drawn is flat wherever the art is. So it takes the shape of the painted art.
pub(super) fn reshape_undrawn_companions(drawing: &mut Drawing, spec: &Spec, art: &SheetArt) {
    let old_art = layer_of(art, drawing.frame, 0).whole();
    for (companion, layer) in spec.companions.iter().zip(1..) {
        let before = layer_of(art, drawing.frame, layer).whole();
        if *before == undrawn(companion, &old_art) {
            let after = undrawn(companion, &drawing.layers[0]);
            let image = &mut drawing.layers[layer];
            for [x, y] in places(&before) {
                if image.get(x, y) == before.get(x, y) {
                    image.set(x, y, after.get(x, y));
                }
            }
        }
    }
}

/// What a frame gets that has no file for a companion.
fn undrawn(companion: &CompanionSpec, art: &Image) -> Image {
    let flat = if companion.is_normal_map() { FLAT_NORMAL } else { Rgba::CLEAR };
    Image::from_fn(art.size(), |x, y| if art.get(x, y).is_visible() { flat } else { Rgba::CLEAR })
}

pub(super) fn files_for(
    drawings: &IndexMap<FrameId, Drawing>,
    spec: &Spec,
    art: &SheetArt,
    files: &dyn Files,
) -> Result<Vec<ArtFile>, Diagnostic> {
    let mut all = Vec::new();
    for drawing in drawings.values() {
        // With `dedupe`, a copy is painted with its original. It stays a copy.
        let follows = |original: &Drawing| original.layers == drawing.layers;
        let named = &art.frames[drawing.frame].named_art;
        if !named.plain_copy_of.and_then(|original| drawings.get(&original)).is_some_and(follows) {
            all.extend(FrameFiles { drawing, spec, art, files }.all()?);
        }
    }
    Ok(all)
}

struct FrameFiles<'a> {
    drawing: &'a Drawing,
    spec: &'a Spec,
    art: &'a SheetArt,
    files: &'a dyn Files,
}

impl FrameFiles<'_> {
    fn all(&self) -> Result<Vec<ArtFile>, Diagnostic> {
        let Self { drawing, spec, art, .. } = *self;
        let frame = &art.frames[drawing.frame];
        let named = &frame.named_art;
        let own = self.png(named.file);
        let stem = named.file.filter(|_| own.is_some()).map_or(&*frame.name, |file| art.sources.files[file].stem());
        let is_painted = |layer: usize| drawing.layers[layer] != *layer_of(art, drawing.frame, layer).whole();
        if frame.is_placeholder && !is_painted(0) {
            return Err(drawing.fault("it is still a placeholder", "draw the frame before its companions"));
        }

        let size = frame.sprite.image.size();
        let mut effects = named.effects.clone();
        let mut canvas = effects.iter().rfold(size, |size, effect| effect.size_before(size));
        let mut is_patched = false;
        if let Some(path) = own {
            let own_size = self.read(path)?.size();
            let unpadded = effects.iter().fold(own_size, |size, effect| effect.size(size));
            // A drawing that is smaller than its frame grows to take the paint, if no geometry depends on its size.
            let is_plain = effects.is_empty() && !named.is_marked;
            if unpadded == size || !is_plain {
                effects.push(Effect::pad_for_align(unpadded, size, named.align));
                canvas = own_size;
                is_patched = true;
            }
        }
        let origins = origins(canvas, &effects);

        let mut all = Vec::new();
        for layer in (0..drawing.layers.len()).filter(|&layer| is_painted(layer) || !is_patched) {
            let mut old = own;
            let mut new_stem = Some(stem.to_owned());
            if let Some(index) = layer.checked_sub(1) {
                let of_own = named.file.and_then(|file| art.usage[file].companions.get(index).copied().flatten());
                old = self.png(of_own).filter(|_| own.is_some());
                new_stem = spec.companions[index].stems_for(stem).into_iter().next();
                if old.is_none() && drawing.layers[layer] == undrawn(&spec.companions[index], &drawing.layers[0]) {
                    continue;
                }
            }
            let path = old.map_or_else(|| self.new_path(new_stem), |path| Ok(path.to_owned()))?;
            let stamp = self.files.stamp(&path);
            let old = old.filter(|_| is_patched).map(|path| self.read(path)).transpose()?;
            let before = old.as_ref().map(|_| layer_of(art, drawing.frame, layer));
            let mut image = old.unwrap_or_else(|| Image::new(canvas));
            let wanted = &drawing.layers[layer];
            for [x, y] in places(wanted).filter(|&[x, y]| before.is_none_or(|old| old.get(x, y) != wanted.get(x, y))) {
                // A pixel that has no origin is found when the sheet is built again.
                if let Some(origin) = origins.get(x, y).bits().checked_sub(1) {
                    let recolors = effects.iter().filter(|_| layer == 0);
                    let color = recolors.rfold(wanted.get(x, y), |color, effect| effect.source_of(color, &frame.name));
                    image.set(origin % canvas.w, origin / canvas.w, color);
                }
            }
            all.push(ArtFile { path, image, stamp, painted_over: frame.sprite.fingerprint });
        }
        Ok(all)
    }

    /// A file that is there already is never one to write to: it is the source of something else.
    fn new_path(&self, stem: Option<String>) -> Result<PathBuf, Diagnostic> {
        let Some(file) = stem.map(|stem| format!("{stem}.png")) else {
            let help = "give the companion a `suffix`, or paint in the frame's own file";
            return Err(self.drawing.fault("its companion comes from a layer, and has no file", help));
        };
        let path = name::tidy(&self.spec.settings.source.join(&file));
        let taken =
            || self.files.has(&path).then(|| "that file is there already, and is not this frame's own".to_owned());
        let is_sheet = self.spec.each.as_ref().is_some_and(|each| each.also_takes(&file));
        let own_sheet = is_sheet.then(|| "`each` would give that file a sheet of its own".to_owned());
        match name::path_fault(&file).or_else(taken).or(own_sheet) {
            Some(cause) => {
                let cause = format!("it cannot be saved as {}: {cause}", words::path(&path));
                Err(self.drawing.fault(&cause, "rename the frame or that file"))
            }
            None => Ok(path),
        }
    }

    fn png(&self, file: Option<FileId>) -> Option<&Path> {
        Some(self.art.sources.path(file?)).filter(|path| file_kind(path) == Some(FileKind::Png))
    }

    fn read(&self, path: &Path) -> Result<Image, Diagnostic> {
        let bytes = self.files.read_bytes(path)?;
        decode_still(&bytes).map(|(image, _)| image).map_err(|cause| damaged(path, &bytes, &cause))
    }
}

/// For each pixel that `effects` make of a canvas: 1 more than its index on that canvas, or 0 if it has none.
fn origins(canvas: Size, effects: &[Effect]) -> Image {
    let numbered = Image::from_fn(canvas, |x, y| Rgba::from_bits(1 + y * canvas.w + x));
    effect::moved(effects, numbered)
}
