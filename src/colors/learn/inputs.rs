//! The images that `learn` compares, and the names of its variants.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::codec::file::{FileKind, file_kind, is_working_file};
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, damaged, flawed, words};
use crate::fs::{Files, WalkFault};
use crate::limits;
use crate::raster::Image;
use crate::syntax::name;

pub struct BaseAndCopies<'a> {
    pub base: &'a Path,
    pub copies: &'a [PathBuf],
    /// The paths under each folder, sorted. If the base is an image, there is one empty path.
    pub images: BTreeSet<PathBuf>,
    pub files: &'a dyn Files,
    are_folders: bool,
}

impl<'a> BaseAndCopies<'a> {
    pub fn find(
        base: &'a Path,
        copies: &'a [PathBuf],
        files: &'a dyn Files,
        report: &mut Report,
    ) -> Result<Self, Stopped> {
        if copies.len() > limits::VARIANTS {
            let message = format!("a palette has at most {} variants", words::number(limits::VARIANTS));
            return Err(report.stop(Diagnostic::error(Code::Limit, message).with_help("name fewer copies")));
        }
        let before = report.error_count();
        let are_folders = report.require(is_folder(base, files))?;
        let mut inputs = Self { base, copies, images: BTreeSet::from([PathBuf::new()]), files, are_folders };
        if are_folders {
            inputs.images = report.require(inputs.images_in(base))?;
        }
        report.extend(copies.iter().filter_map(|copy| inputs.check_copy(copy).err()));
        report.stop_if_errors_since(before)?;
        Ok(inputs)
    }

    fn check_copy(&self, copy: &Path) -> Result<(), Diagnostic> {
        if is_folder(copy, self.files)? != self.are_folders {
            let (folder, file) = if self.are_folders { (self.base, copy) } else { (copy, self.base) };
            let message = format!("{} is a folder, but {} is not", words::path(folder), words::path(file));
            let help = "name only images, or only folders";
            return Err(Diagnostic::error(Code::Usage, message).in_file(copy).with_help(help));
        }
        if self.are_folders {
            let images = self.images_in(copy)?;
            check_none_missing(self.images.difference(&images), copy, self.base)?;
            check_none_missing(images.difference(&self.images), self.base, copy)?;
        }
        Ok(())
    }

    fn images_in(&self, folder: &Path) -> Result<BTreeSet<PathBuf>, Diagnostic> {
        // The copies' folders may lie inside the base's.
        let mut is_skipped = |path: &Path| {
            let is_named =
                |copy: &PathBuf| copy.file_name() == path.file_name() && name::tidy(copy) == name::tidy(path);
            path.file_name().is_some_and(name::is_hidden)
                || file_kind(path).is_none() && self.copies.iter().any(is_named)
        };
        let mut images = BTreeSet::new();
        for found in self.files.walk(folder, &mut is_skipped) {
            let path = match found {
                Ok(file) => file.path,
                // If it has an image's name, reading it gives the error.
                Err(WalkFault::BrokenLink(path) | WalkFault::Loop(path)) => path,
                Err(WalkFault::Unreadable(error)) => return Err(error),
            };
            // A working file lies beside its export, and only in the base.
            if file_kind(&path).is_some() && !is_working_file(&path) {
                images.extend(name::tidy(&path).strip_prefix(name::tidy(folder)).map(Path::to_owned));
            }
        }
        if images.is_empty() {
            let error = Diagnostic::error(Code::MissingFile, format!("{} holds no images", words::path(folder)));
            return Err(error.in_file(folder).with_help("name the folder that holds the art"));
        }
        Ok(images)
    }

    /// The copy's stem, or its folder's name if it is a folder or has the base's stem.
    fn name_of(&self, copy: &Path) -> String {
        let named = if self.are_folders {
            Some(copy)
        } else {
            copy.parent().filter(|_| copy.file_stem() == self.base.file_stem())
        };
        name::nfc(match named {
            // `.` and `..` have no name of their own.
            Some(folder) if folder.file_name().is_none() => name::of_file(&self.files.real_path(folder)),
            Some(folder) => name::of_file(folder),
            None => name::stem_of_file(copy),
        })
    }
}

fn is_folder(path: &Path, files: &dyn Files) -> Result<bool, Diagnostic> {
    files.is_folder(path).map_err(|error| Diagnostic::io("read", path, &error))
}

fn check_none_missing<'a>(
    mut missing: impl Iterator<Item = &'a PathBuf>,
    folder: &Path,
    other: &Path,
) -> Result<(), Diagnostic> {
    let Some(first) = missing.next() else { return Ok(()) };
    let path = path_in(folder, first);
    let other = path_in(other, first);
    let more = match missing.count() {
        0 => String::new(),
        count => format!("; {} lacks {} too", words::path(folder), words::count(count, "more image")),
    };
    let message = format!("there is no {} to compare with {}{more}", words::path(&path), words::path(&other));
    let help = "the folders must hold the same file names: add what is missing, or move the extra images out";
    Err(Diagnostic::error(Code::MissingFile, message).in_file(&path).with_help(help))
}

/// The path of one of [`BaseAndCopies::images`], in the base or in a copy.
pub fn path_in(root: &Path, image: &Path) -> PathBuf {
    name::tidy(&root.join(image))
}

/// A name for each copy, which a palette accepts.
pub fn variant_names(inputs: &BaseAndCopies<'_>, report: &mut Report) -> Result<Vec<String>, Stopped> {
    let before = report.error_count();
    let mut names = Vec::new();
    let mut owners = FxHashMap::default();
    for copy in inputs.copies {
        let given = inputs.name_of(copy);
        let shown = words::path(copy);
        let name = usable_name(&given);
        if let Err(error) = name::check_file_name_part(&name, "a variant") {
            report.push(error.in_file(copy).with_help("rename the copy"));
        } else if let Some(first) = owners.insert(name::folded(&name), copy) {
            let first = words::path(first);
            let name = words::quoted(&name);
            let message = format!("{first} and {shown} would both give the variant {name}");
            report.push(Diagnostic::error(Code::Duplicate, message).in_file(copy).with_help("rename one of them"));
        } else if name != given {
            let name = words::quoted(&name);
            let given = words::quoted(&given);
            let message = format!("the variant for {shown} is called {name}, since no variant can be called {given}");
            report.push(Diagnostic::warning(Code::InvalidName, message).in_file(copy));
        }
        names.push(name);
    }
    report.stop_if_errors_since(before).map(|()| names)
}

/// `knight_red` for `knight.red`, and `page_2` for `page2`, which is how further pages are named.
fn usable_name(given: &str) -> String {
    if name::is_page_word(&name::folded(given)) {
        let (page, number) = given.split_at("page".len());
        format!("{page}_{number}")
    } else if name::check_file_name_part(given, "").is_ok() {
        given.to_owned()
    } else {
        let parts = given.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_")
    }
}

/// Every frame of an image file as a viewer shows it, and a warning if the file has a flaw.
pub fn read_frames(path: &Path, files: &dyn Files) -> Result<(Vec<Image>, Option<Diagnostic>), Diagnostic> {
    let bytes = files.read_bytes(path)?;
    let decoded = file_kind(path).unwrap_or(FileKind::Png).decode_visible(&bytes);
    let image = decoded.map_err(|cause| damaged(path, &bytes, &cause))?;
    Ok((image.frames, image.metadata.flaw.map(|flaw| flawed(path, flaw))))
}
