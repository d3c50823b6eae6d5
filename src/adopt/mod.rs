//! Turns paint on a sheet's images into art files. Nothing here changes a file.
//!
//! [`paint`] finds the frames that were painted on, and [`drawings`] works out the files that give those pixels.

mod drawings;
mod origin;
mod paint;

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

pub use drawings::ArtFile;

use crate::build::BuiltSheet;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::frames::{Frame, SheetArt};
use crate::fs::{FileStamp, Files};
use crate::ids::FrameId;
use crate::plan::Plan;
use crate::project::{ProjectSheet, SheetChoice};
use crate::raster::{Image, SparseImage};
use paint::{PaintedImage, Slot};

/// What the user asks for.
pub struct Request<'a> {
    /// The frames to take, in which `*` is any text. None stands for all that were painted on.
    pub frames: &'a [String],
    /// Drop the paint that is not taken.
    pub force: bool,
}

/// What is taken from one sheet's images.
pub struct Adoption {
    /// In the sheet's order.
    pub drawings: Vec<Drawing>,
    pub files: Vec<ArtFile>,
    /// The images that hold no work once `files` are saved, as they were when they were read.
    pub images: Vec<(PathBuf, Option<FileStamp>)>,
    /// The fingerprint of each frame's art, by its name. A placeholder has none.
    old_art: IndexMap<String, Option<u128>>,
}

/// A frame as it must come out.
pub struct Drawing {
    pub name: String,
    frame: FrameId,
    /// Its art, and then each of its companions.
    layers: Vec<Image>,
    /// The first image on which it was painted.
    painted_on: PathBuf,
}

impl Adoption {
    pub fn new(
        sheet: &ProjectSheet,
        built: &BuiltSheet,
        plan: &Plan<'_>,
        request: &Request<'_>,
        files: &dyn Files,
    ) -> Result<Self, Diagnostic> {
        let art = &built.sheet.art;
        let choice = SheetChoice::new(request.frames);
        let mut drawings = IndexMap::new();
        let mut images = Vec::new();
        for image in PaintedImage::find_all(sheet, built, plan, files)? {
            let differing = image.differing_frames(art);
            let mut taken = differing.clone();
            taken.retain(|slot| choice.includes(&slot.name));
            if let Some([x, y]) = image.stray_pixel(art).filter(|_| !request.force) {
                let message = format!("{} has paint outside every frame, at ({x}, {y})", words::path(image.path));
                let help = "erase it, or declare a frame for it; or add `--force` to drop that paint";
                return Err(fault(message, image.path, help));
            }
            let is_proved = image.is_as_written_without(&taken, art) && !image.shows_another_layout(&differing, art);
            let path = words::path(image.path);
            if !is_proved && request.frames.is_empty() && !differing.is_empty() {
                let message = format!(
                    "the paint on {path} cannot be told from an older drawing; these frames differ from the art: {}",
                    names(&differing)
                );
                return Err(fault(message, image.path, "name each frame that you painted with `--frame NAME`"));
            }
            if !is_proved && taken.len() < differing.len() && !request.force {
                let left: Vec<_> = differing.iter().copied().filter(|slot| !choice.includes(&slot.name)).collect();
                let message = format!("{path} may also have paint on {}", names(&left));
                let help = "take it with `--frame NAME`, or add `--force` to drop it";
                return Err(Diagnostic::error(Code::Overwrite, message).in_file(image.path).with_help(help));
            }
            for slot in taken {
                let Some(frame) = slot.frame else {
                    let message = format!("{path} shows the frame {}, which is gone", words::quoted(&slot.name));
                    return Err(fault(message, image.path, "declare it again, or leave it out of `--frame`"));
                };
                let drawing = drawings.entry(frame).or_insert_with(|| Drawing::unpainted(art, frame, image.path));
                image.add_paint(slot, art, drawing)?;
            }
            images.push((image.path.to_owned(), image.stamp));
        }
        drawings.sort_keys();
        for drawing in drawings.values_mut() {
            drawings::reshape_undrawn_companions(drawing, &sheet.spec, art);
        }
        let files = drawings::files_for(&drawings, &sheet.spec, art, files)?;
        let art_of = |frame: &Frame| (frame.name.clone(), (!frame.is_placeholder).then_some(frame.sprite.fingerprint));
        let old_art = art.frames.iter().map(art_of).collect();
        Ok(Self { drawings: drawings.into_values().collect(), files, images, old_art })
    }

    /// `art` was built with the files of all the sheets. Fails unless it has the same frames and each drawing exactly, and
    /// no new file has taken the place of other art.
    pub fn verify(&self, art: &SheetArt, all_files: &[&ArtFile]) -> Result<(), Diagnostic> {
        if let Some(first) = self.files.first()
            && !art.frames.iter().map(|frame| &frame.name).eq(self.old_art.keys())
        {
            let message = format!("saving {} would change which frames the sheet has", words::path(&first.path));
            return Err(fault(message, &first.path, "give the frames names of their own in `frames`"));
        }
        self.check_namesakes(art, all_files)?;
        for drawing in &self.drawings {
            for (layer, wanted) in drawing.layers.iter().enumerate() {
                let found = &*layer_of(art, drawing.frame, layer).whole();
                if found != wanted {
                    return Err(drawing.inexact(first_difference(found, wanted).unwrap_or_default()));
                }
            }
        }
        Ok(())
    }

    /// A new file replaces the frame of its name in every sheet that has this `source`.
    fn check_namesakes(&self, art: &SheetArt, all_files: &[&ArtFile]) -> Result<(), Diagnostic> {
        let new_files = all_files.iter().filter(|file| file.stamp.is_none());
        let painted_over: FxHashMap<&Path, u128> = new_files.map(|file| (&*file.path, file.painted_over)).collect();
        for frame in &art.frames {
            let Some(path) = frame.named_art.file.map(|file| art.sources.path(file)) else { continue };
            let old_art = self.old_art.get(&frame.name).copied().flatten();
            if painted_over.get(path).zip(old_art).is_some_and(|(&painted_over, old)| painted_over != old) {
                let name = words::quoted(&frame.name);
                let message = format!("{} would also replace this sheet's {name}, which differs", words::path(path));
                let help = "give each sheet's frames names of their own, or paint in the art's file";
                return Err(fault(message, path, help));
            }
        }
        Ok(())
    }
}

impl Drawing {
    fn unpainted(art: &SheetArt, frame: FrameId, painted_on: &Path) -> Self {
        let layers = (0..=art.companions.len()).map(|layer| layer_of(art, frame, layer).whole().into_owned()).collect();
        Self { name: art.frames[frame].name.clone(), frame, layers, painted_on: painted_on.to_owned() }
    }

    fn inexact(&self, [x, y]: [u32; 2]) -> Diagnostic {
        let help = "its entry changes the art in a way that cannot be undone: paint in the frame's own file";
        self.fault(&format!("no file would give its pixel at ({x}, {y})"), help)
    }

    fn fault(&self, cause: &str, help: &str) -> Diagnostic {
        let name = words::quoted(&self.name);
        let path = words::path(&self.painted_on);
        fault(format!("cannot take the frame {name} from {path}: {cause}"), &self.painted_on, help)
            .for_frame(&self.name)
    }
}

fn names(slots: &[&Slot]) -> String {
    let names: IndexSet<String> = slots.iter().map(|slot| words::quoted(&slot.name)).collect();
    words::list(&Vec::from_iter(names), 20)
}

/// As in [`Drawing::layers`].
fn layer_of(art: &SheetArt, frame: FrameId, layer: usize) -> &SparseImage {
    let frame = &art.frames[frame];
    &layer.checked_sub(1).map_or(&frame.sprite, |companion| &frame.companions[companion]).image
}

/// Each pixel's place, in reading order.
fn places(image: &Image) -> impl Iterator<Item = [u32; 2]> + use<> {
    let size = image.size();
    (0..size.h).flat_map(move |y| (0..size.w).map(move |x| [x, y]))
}

fn first_difference(one: &Image, other: &Image) -> Option<[u32; 2]> {
    places(one).chain(places(other)).find(|&[x, y]| one.get(x, y) != other.get(x, y))
}

fn fault(message: String, file: &Path, help: &str) -> Diagnostic {
    Diagnostic::error(Code::Adopt, message).in_file(file).with_help(help)
}
