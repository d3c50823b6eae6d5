//! The file that each frame is unpacked to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, ImportedAtlas, stem_of};
use crate::atlas::AtlasFrame;
use crate::diagnostic::{Code, Diagnostic, Report, words};
use crate::geometry::guides::Guides;
use crate::geometry::{Borders, FrameGeometry};
use crate::raster::{Image, Size};
use crate::syntax::name;

/// The longest file name that common file systems take.
const FILE_NAME_BYTES: usize = 255;

pub struct ArtFile<'a> {
    /// The frame's name in the atlas.
    pub name: &'a String,
    pub entry: &'a Entry,
    pub frame: &'a AtlasFrame,
    /// Its path under the output folder, without its ending.
    pub stem: String,
    pub guides: Option<Guides>,
}

impl ArtFile<'_> {
    pub fn ending(&self) -> &'static str {
        if self.guides.is_some() { ".9.png" } else { ".png" }
    }

    pub fn path(&self) -> String {
        format!("{}{}", self.stem, self.ending())
    }

    /// What the file holds, given the image of each page.
    pub fn cut_from(&self, pages: &[Image]) -> Image {
        let art = self.frame.cut_from(&pages[self.frame.page]);
        self.guides.map(|guides| guides.draw_around(&art)).unwrap_or(art)
    }

    /// The names that no other file may have. `pack` takes `a.9.png` for the frame `a`, so that claims `a.png` too.
    fn claims(&self) -> [String; 2] {
        [name::folded(&self.path()), name::folded(&format!("{}.png", self.stem))]
    }
}

/// The ring that a frame's file gets. `None` unless the frame is a nine-slice that a ring can describe.
pub fn guides_of(geometry: &FrameGeometry, size: Size) -> Option<Guides> {
    // A mark needs a pixel between the two borders.
    let has_room = |axis: Option<[u32; 2]>, length| axis.is_none_or(|[near, far]| near + far < length);
    let can_draw = |borders: &Borders| {
        borders.across.or(borders.down).is_some() && has_room(borders.across, size.w) && has_room(borders.down, size.h)
    };
    let nine_slice = geometry.nine_slice.filter(|borders| size.area() > 0 && can_draw(borders))?;
    Some(Guides { nine_slice, content: geometry.content.filter(can_draw) })
}

/// A frame whose name cannot be used is reported and left out.
pub fn name_files<'a>(imported: &'a ImportedAtlas, report: &mut Report) -> Vec<ArtFile<'a>> {
    let mut files = Vec::new();
    for (name, entry, frame) in imported.frames() {
        let slashed = name::nfc(entry.name.replace('\\', "/"));
        let stem = stem_of(slashed.trim_start_matches("./")).to_owned();
        let file = ArtFile { name, entry, frame, stem, guides: guides_of(&frame.geometry, frame.whole().size()) };
        match check_path(&file) {
            Ok(()) => files.push(file),
            Err(error) => report.push(error.at(&entry.span).for_frame(&entry.name)),
        }
    }
    number_repeats(&mut files, report);
    let owners: FxHashMap<String, &Entry> = files.iter().map(|file| (name::folded(&file.path()), file.entry)).collect();
    for file @ ArtFile { entry, .. } in &files {
        let path = name::folded(&file.path());
        if let Some(other) = path.match_indices('/').find_map(|(end, _)| owners.get(&path[..end])) {
            let [first, second] = [&other.name, &entry.name].map(|name| words::quoted(name));
            let message = format!("the frames {first} and {second} need a file and a folder of one name");
            let error = Diagnostic::error(Code::Duplicate, message).at(&entry.span).for_frame(&entry.name);
            report.push(error.with_help("rename one in the atlas; case does not tell files apart on every system"));
        }
    }
    files
}

/// Of frames that would be one file on some system, the first keeps the name. The others get `_2`, `_3` and so on.
fn number_repeats(files: &mut [ArtFile<'_>], report: &mut Report) {
    let mut taken: FxHashSet<String> = files.iter().flat_map(ArtFile::claims).collect();
    // For each name, the frame that keeps it and the last number that was tried.
    let mut firsts: FxHashMap<String, (&Entry, usize)> = FxHashMap::default();
    for file in files {
        let wanted = file.claims();
        let clash = wanted.iter().find(|&claim| firsts.contains_key(claim));
        let Some((first, number)) = clash.and_then(|claim| firsts.get_mut(claim)) else {
            firsts.extend(wanted.map(|claim| (claim, (file.entry, 1))));
            continue;
        };
        let stem = file.stem.clone();
        while file.claims().iter().any(|claim| taken.contains(claim)) {
            *number += 1;
            file.stem = format!("{stem}_{number}");
        }
        taken.extend(file.claims());
        let [first, second, path] = [&first.name, &file.entry.name, &file.path()].map(|name| words::quoted(name));
        let message = format!("the frames {first} and {second} would be one file, so the second is {path}");
        let warning = Diagnostic::warning(Code::Duplicate, message).at(&file.entry.span).for_frame(&file.entry.name);
        report.push(warning.with_help("rename that file, or one of the frames in the atlas"));
    }
}

fn check_path(art @ ArtFile { entry, stem, .. }: &ArtFile<'_>) -> Result<(), Diagnostic> {
    name::check_label(&entry.name, "a file")?;
    let file = art.path();
    let has_drive = matches!(stem.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let fault = if has_drive || stem.starts_with('/') || stem.split('/').any(|part| part == "..") {
        "it leads out of the folder"
    } else if stem.split('/').any(|part| matches!(part, "" | ".")) {
        "a part of it is empty or `.`"
    } else if file.split('/').any(name::is_windows_device) {
        "Windows keeps that name for a device"
    } else if file.split('/').any(|part| part.ends_with(['.', ' '])) {
        "Windows drops a dot or a space from the end of a folder's name"
    } else if cfg!(windows) && file.contains([':', '*', '?', '"', '<', '>', '|']) {
        "it holds a character that Windows forbids"
    } else if file.split('/').any(|part| part.len() > FILE_NAME_BYTES) {
        "a part of it is longer than 255 bytes"
    } else {
        return Ok(());
    };
    Err(name::invalid(&entry.name, "a file", fault).with_help("rename the frame in the atlas"))
}
