//! New frames, dropped images and cuts, saved in `frames` and under `source`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use super::entries::{Cut, EntryWriter, add_entry, new_entry};
use super::section::Section;
use super::{Proposal, Subject, refusal, taken, unknown};
use crate::build::{self, BuiltSheet};
use crate::codec::file::{EXTENSIONS, file_kind, is_working_file};
use crate::diagnostic::{Code, Diagnostic, damaged, words};
use crate::draft::NewFile;
use crate::draft::fold::escape;
use crate::source::{SourceFile, SourceIndex, stem_of};
use crate::syntax::name;

/// An image that is uploaded, or that is under `source` already.
#[derive(Deserialize)]
pub struct ImageEdit {
    /// Its path under `source`.
    file: String,
    is_upload: bool,
    /// The frame that it becomes the drawing of. It is then named for that frame.
    frame: Option<String>,
    /// How to take it, if not as it is.
    cut: Option<Cut>,
}

/// Frames that are still to be drawn. Several are numbered.
pub(super) fn declare(name: String, count: usize, subject: &Subject<'_>) -> Result<Proposal, Diagnostic> {
    let name = name::nfc(name);
    name::check_frame(&name)?;
    let old = Vec::from_iter(subject.built.iter().flat_map(|built| built.sheet.atlas.frames.keys().cloned()));
    let (entry, first) = match count {
        0 | 1 => (escape(&name), name),
        _ => (format!("{}_{{0..{}}}", escape(&name), count - 1), format!("{name}_0")),
    };
    if old.contains(&first) {
        return Err(taken("a frame", &first));
    }
    let section = Section::own("frames", subject)?;
    let has_art = scan(subject).is_some_and(|sources| sources.files.iter().any(|file| !file.is_output));
    let changed = section.file.after(|editor| add_entry(editor, &section, &json!(entry), has_art, subject));
    Ok(Proposal::new([changed], move |_, built| {
        old.iter().chain([&first]).all(|name| built.sheet.atlas.frames.contains_key(name))
    }))
}

pub(super) fn scan(subject: &Subject<'_>) -> Option<Arc<SourceIndex>> {
    build::scan_all(&[subject.sheet], subject.files).pop()?.sources.ok()
}

impl ImageEdit {
    pub(super) fn propose(self, upload: &[u8], subject: &Subject<'_>) -> Result<Proposal, Diagnostic> {
        let sources = scan(subject);
        let art = Vec::from_iter(sources.iter().flat_map(|sources| &sources.files).filter(|file| !file.is_output));
        let wanted = self.wanted_file(subject)?;
        if subject.sheet.spec.ignore.covers(&wanted) {
            let message = format!("the spec's `ignore` covers {}, so it would not be packed", words::quoted(&wanted));
            return Err(refusal(message, "drop a file of another kind or name, or change `ignore` in a text editor"));
        }
        let known = art.iter().find(|known| name::folded(&known.relative) == name::folded(&wanted));
        let (file, path) = match known {
            Some(known) => (known.relative.clone(), known.path.clone()),
            None if self.is_upload => (wanted.clone(), new_path(&wanted, subject)?),
            None => return Err(unknown("image", &wanted)),
        };
        let mut saved: Vec<NewFile> = Vec::new();
        if self.is_upload {
            check_image(&path, upload)?;
            saved.push((path.clone(), upload.to_vec()));
        }
        if let Some(frame) = self.frame {
            return for_frame(frame, path, saved, known.is_some(), subject);
        }
        if matches!(self.cut, Some(Cut::Grid { .. })) {
            check_still(&path, upload, subject)?;
        }

        let section = Section::own("frames", subject)?;
        let writer = EntryWriter { section: &section, file: &file, subject };
        let mut attempts = Vec::from_iter(self.cut.is_none().then(|| Some(saved.clone())));
        let sizes: &[_] = if self.cut.is_some() { &[None, Some("auto")] } else { &[None] };
        let has_other_art = art.iter().any(|other| other.path != path);
        for takes_name in [true, false] {
            for &size in sizes {
                let entry = new_entry(&file, self.cut.as_ref(), size);
                let changed = section.file.after(|editor| writer.write(editor, entry, takes_name, has_other_art));
                attempts.push(changed.map(|spec| [spec, saved.clone()].concat()));
            }
        }
        let message = format!("the sheet would not use {}", words::path(&path));
        let no_effect = refusal(message, "another file has that name: give it another name");
        let image = Some(path.clone());
        let proposal = Proposal::new(attempts, move |_, built| uses(built, &path));
        Ok(Proposal { no_effect, image, is_for_any_sheet: self.cut.is_none(), ..proposal })
    }

    /// The frame's own file, if that is of the upload's kind. Or else a file that is named for the frame.
    fn wanted_file(&self, subject: &Subject<'_>) -> Result<String, Diagnostic> {
        let file = name::nfc(self.file.clone());
        let Some(frame) = &self.frame else { return Ok(file) };
        // Only a build tells a frame's own drawing from a strip that it is cut from.
        match own_file(subject.built()?, frame).filter(|own| Some(own.kind()) == file_kind(Path::new(&file))) {
            Some(own) => Ok(own.relative.clone()),
            None => Ok(format!("{frame}{}", file[stem_of(&file).len()..].to_lowercase())),
        }
    }
}

fn own_file<'b>(built: &'b BuiltSheet, frame: &str) -> Option<&'b SourceFile> {
    let art = &built.sheet.art;
    Some(&art.sources.files[art.frames.iter().find(|found| found.name == frame)?.named_art.file?])
}

fn uses(built: &BuiltSheet, path: &Path) -> bool {
    let art = &built.sheet.art;
    art.usage.used().any(|file| art.sources.path(file) == path)
}

fn for_frame(
    frame: String,
    path: PathBuf,
    saved: Vec<NewFile>,
    replaces: bool,
    subject: &Subject<'_>,
) -> Result<Proposal, Diagnostic> {
    let shown = words::path(&path);
    let is_own =
        |built: &BuiltSheet, frame: &str, path: &Path| own_file(built, frame).is_some_and(|own| own.path == path);
    let built = subject.built()?;
    if replaces && uses(built, &path) && !is_own(built, &frame, &path) {
        let message = format!("{shown} is there already, and is not this frame's own drawing");
        return Err(refusal(message, "drop the image beside the sheet to replace that file"));
    }
    let message = format!("{shown} would not become the drawing of {}", words::quoted(&frame));
    let no_effect = match own_file(built, &frame).filter(|own| is_working_file(&own.path)) {
        Some(own) => refusal(message, format!("the spec takes {}, so draw in that file", words::path(&own.path))),
        None => refusal(message, "drop a PNG that is not animated"),
    };
    Ok(Proposal {
        no_effect,
        image: Some(path.clone()),
        ..Proposal::new([Some(saved)], move |_, built| is_own(built, &frame, &path))
    })
}

/// A path under `source` that nothing has yet.
fn new_path(file: &str, subject: &Subject<'_>) -> Result<PathBuf, Diagnostic> {
    let path = name::tidy(&subject.sheet.spec.settings.source.join(file));
    let cause = match name::path_fault(file) {
        Some(cause) => cause,
        None if file.split('/').any(name::is_hidden) => "a name in it starts with a dot".to_owned(),
        None if subject.files.has(&path) => "that file is there already, and is not this sheet's art".to_owned(),
        None => return Ok(path),
    };
    let message = format!("the image cannot be saved as {}: {cause}", words::quoted(file));
    Err(Diagnostic::error(Code::InvalidName, message).with_help("give it another name"))
}

fn check_image(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let kind = file_kind(path).ok_or_else(|| {
        let kinds = EXTENSIONS.map(|(extension, _)| format!(".{extension}"));
        let message = format!("{} is not an image that bakesheet reads", words::quoted(&name::of_file(path)));
        refusal(message, format!("the kinds are {}", words::list(&kinds, kinds.len())))
    })?;
    kind.measure(bytes).map(drop).map_err(|cause| damaged(path, bytes, &cause))
}

/// The page shows only a file's first picture, and pieces have none of its animations.
fn check_still(path: &Path, upload: &[u8], subject: &Subject<'_>) -> Result<(), Diagnostic> {
    let bytes = if upload.is_empty() { &subject.files.read_bytes(path)? } else { upload };
    if file_kind(path).and_then(|kind| kind.measure(bytes).ok()).is_none_or(|(_, frames)| frames == 1) {
        return Ok(());
    }
    let message = format!("{} is animated, and its pieces would lose its animations", words::path(path));
    Err(refusal(message, "keep it whole, or give its entry a `slice` in a text editor"))
}
