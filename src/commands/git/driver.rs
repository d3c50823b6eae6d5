//! Merges one file that both sides changed. Git calls this before the work tree has the merged sources, so an output
//! keeps one side, and a hook packs later.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{FileFrames, record_of, setup_around, sheets_in};
use crate::atlas::with_merged_record;
use crate::codec::file::{FileKind, file_kind};
use crate::codec::png::{banded, edited};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::fingerprint::{Examined, Fingerprint, examine};
use crate::fs::{DISK, Files};
use crate::git::{self, CommitFiles, Setup};
use crate::merge::{self, Piece, Versions, picture};
use crate::project::ProjectSheet;
use crate::raster::{Image, Size};
use crate::syntax::{name, text};

#[derive(Default)]
pub struct Merged {
    pub is_clean: bool,
    /// What the user needs to know, with the file's path in it.
    pub note: Option<String>,
}

/// The file as one side has it.
struct Side {
    blob: String,
    /// As a checkout gives it. What git stores may be a pointer of Git LFS.
    bytes: Vec<u8>,
}

struct Merge<'a> {
    setup: Setup,
    /// From the top of the work tree, which is the current folder.
    path: &'a str,
    sides: Versions<Side>,
    head: Arc<CommitFiles>,
    sheets: Vec<ProjectSheet>,
}

/// What goes in place of our side's file, if anything does.
type Outcome = (Merged, Option<Vec<u8>>);

/// `files` hold the versions as git stores them. The result goes into ours.
pub fn merge(files: &Versions<&str>, marker_size: &str, path: &str) -> Result<Merged, Diagnostic> {
    let setup = setup_around(Path::new("."))?;
    let repository = setup.repository.clone();
    let sides = files.try_map(|file| {
        let blob = repository.ask_line(&["hash-object", "-w", "--no-filters", "--", file], b"")?;
        Ok(Side { bytes: repository.ask(&["cat-file", "--filters", "--path", path, &blob], b"")?, blob })
    })?;
    let head = Arc::new(CommitFiles::of(repository.clone(), "HEAD")?);
    let merge = Merge { sheets: sheets_in(&setup, &*head), setup, path, sides, head };

    let (mut merged, result) = merge.output()?.map_or_else(|| merge.art(), Ok)?;
    if let Some(bytes) = result {
        let stored = repository.ask(&["cat-file", "blob", &repository.store(path, &bytes)?], b"")?;
        git::write(Path::new(files.ours), &stored)?;
    } else if file_kind(Path::new(path)).is_none() {
        let labels = ["merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--marker-size", marker_size];
        let as_git_does = repository.git(labels.into_iter().chain([files.ours, files.base, files.theirs]))?;
        merged.is_clean = as_git_does.status.success();
    }
    Ok(merged)
}

impl Merge<'_> {
    /// `None` if the file is no output.
    fn output(&self) -> Result<Option<Outcome>, Diagnostic> {
        let real = self.head.real_path(Path::new(self.path));
        let is_atlas = self.sheets.iter().any(|sheet| self.head.real_path(&sheet.atlas_path()) == real);
        let ours = recorded(&self.sheets, &real, &*self.head);
        if !is_atlas && ours.is_none() {
            return Ok(None);
        }
        let path = words::printable(self.path);
        let left_to_git = |note: String| Ok(Some((Merged { is_clean: false, note: Some(note) }, None)));
        if !self.setup.has_hooks() {
            return left_to_git(format!(
                "a hook is gone, so {path} would stay stale. Run `bakesheet git-setup` again."
            ));
        }
        if is_atlas {
            let texts = self.sides.map(|side| text::decode(&side.bytes).unwrap_or_default());
            let Some(atlas) = with_merged_record(&texts.base, &texts.ours, &texts.theirs) else { return Ok(None) };
            self.setup.repository.note_unpacked(&self.setup.repository.store(self.path, atlas.as_bytes())?)?;
            let note = format!("{path} must be packed again. If that does not follow, run `bakesheet pack`.");
            return Ok(Some((Merged { is_clean: true, note: Some(note) }, Some(atlas.into_bytes()))));
        }

        let Versions { ours: our_side, theirs: their_side, .. } = &self.sides;
        if !is_as_packed(our_side, || Ok(ours))? || !is_as_packed(their_side, || self.recorded_with(their_side, &real))?
        {
            let help = "take the painted one with `git checkout --ours` or `--theirs`, and run `bakesheet adopt`";
            let help = if file_kind(&real).is_some() { help } else { "`bakesheet check` then tells what to do" };
            return left_to_git(format!("someone changed {path} after it was packed: {help}."));
        }
        // With ours, a commit that only packs would come out empty, and stop a cherry-pick.
        let is_theirs_unchanged = fingerprint_of(their_side) == fingerprint_of(&self.sides.base);
        let kept = if is_theirs_unchanged { our_side } else { their_side };
        Ok(Some((Merged { is_clean: true, note: None }, Some(kept.bytes.clone()))))
    }

    /// What the atlas beside this version of the file records for it. Git does not tell a driver the other commit.
    fn recorded_with(&self, side: &Side, real: &Path) -> Result<Option<Record>, Diagnostic> {
        let found = self.setup.repository.commit_with(&name::of_file(real), std::slice::from_ref(&side.blob))?;
        let Some((commit, _)) = found else { return Ok(None) };
        let files = CommitFiles::of(self.setup.repository.clone(), &commit)?;
        Ok(recorded(&sheets_in(&self.setup, &files), real, &files))
    }

    fn art(&self) -> Result<Outcome, Diagnostic> {
        let conflict = Ok((Merged::default(), None));
        let Some(kind) = file_kind(Path::new(self.path)) else { return conflict };
        let used = FileFrames::of(Path::new(self.path), &self.sheets, Arc::clone(&self.head) as _);
        // Both sides may have added the file.
        let decode = |side: &Side| match &side.bytes[..] {
            [] => Ok(Vec::new()),
            bytes => kind.decode_visible(bytes).map(|decoded| decoded.frames),
        };
        let Ok(frames) = self.sides.try_map(decode) else { return conflict };
        if used.whole.is_empty() && used.pieces.is_empty() {
            return conflict;
        }
        let nothing = Image::new(Size::square(1));
        let frame = |index: usize| frames.map(|frames| frames.get(index).unwrap_or(&nothing));

        let is_plain = |side: &Side| side.bytes.is_empty() || edited::can_be_saved_again(&side.bytes);
        let Versions { base, ours, theirs } = &self.sides;
        if kind == FileKind::Png && [base, ours, theirs].into_iter().all(is_plain) {
            let images = frame(0);
            if !images.is_conflict() {
                let kept = if images.merged() == &images.ours { ours } else { theirs };
                return Ok((Merged { is_clean: true, note: None }, Some(kept.bytes.clone())));
            }
            if used.whole.is_empty()
                && let Some((image, conflicts)) = merge::merge_pieces(&images, &used.pieces)
            {
                return self.by_pieces(&image, &conflicts, &images);
            }
        }

        let is_changed =
            |&index: &usize| frame(index).base != frame(index).ours || frame(index).base != frame(index).theirs;
        let count = frames.ours.len().max(frames.theirs.len());
        let label = |index| format!("{}, frame {} of {count}", name::of_file(Path::new(self.path)), index + 1);
        let rows = (0..count).filter(is_changed).map(|index| (label(index), frame(index).map(|&image| image.clone())));
        let names: Vec<&String> = used.whole.iter().chain(used.pieces.iter().map(|piece| &piece.name)).collect();
        Ok((self.conflict("the file of ", &names, rows)?, None))
    }

    fn by_pieces(&self, image: &Image, conflicts: &[Piece], images: &Versions<&Image>) -> Result<Outcome, Diagnostic> {
        let bytes = edited::encode(image, &self.sides.ours.bytes, &self.sides.theirs.bytes).map_err(|error| {
            Diagnostic::error(Code::BadImage, format!("cannot save {}: {error}", words::printable(self.path)))
        })?;
        if conflicts.is_empty() {
            return Ok((Merged { is_clean: true, note: None }, Some(bytes)));
        }
        let names: Vec<&String> = conflicts.iter().map(|piece| &piece.name).collect();
        let rows = conflicts.iter().map(|piece| (piece.name.clone(), images.map(|image| piece.cut_from(image))));
        Ok((self.conflict("", &names, rows)?, Some(bytes)))
    }

    /// The picture is kept out of the work tree, where it could become art.
    fn conflict(
        &self,
        what: &str,
        names: &[&String],
        rows: impl Iterator<Item = (String, Versions<Image>)>,
    ) -> Result<Merged, Diagnostic> {
        let names: Vec<_> = names.iter().map(|name| words::printable(name)).collect();
        let mut note = format!("{}: both sides changed {what}{}.", words::printable(self.path), words::list(&names, 8));
        let rows: Vec<_> = rows.take(picture::MOST_ROWS).collect();
        if !rows.is_empty() {
            let saved: PathBuf =
                self.setup.path("conflicts").join(format!("{}.png", self.path.trim_end_matches(".png")));
            git::write(&saved, &banded::encode(&picture::draw(&rows)))?;
            let shown = saved.strip_prefix(DISK.real_path(Path::new("."))).unwrap_or(&saved);
            note += &format!(" See base, ours and theirs in {}", words::path(shown));
        }
        Ok(Merged { is_clean: false, note: Some(note) })
    }
}

/// What an atlas says of a file that it lists.
struct Record {
    fingerprints: Vec<Fingerprint>,
    /// The atlas has no fingerprints at all.
    is_unproven: bool,
}

fn recorded(sheets: &[ProjectSheet], real: &Path, files: &dyn Files) -> Option<Record> {
    sheets.iter().find_map(|sheet| {
        let previous = record_of(sheet, files);
        let is_the_file = |file: &&String| {
            Path::new(file).file_name() == real.file_name() && files.real_path(&sheet.paths().path(file)) == real
        };
        let file = previous.listed().find(is_the_file)?;
        Some(Record {
            fingerprints: previous.journal.files[file].clone(),
            is_unproven: previous.unproven.contains(file),
        })
    })
}

/// Whether nothing is lost if this version goes.
fn is_as_packed(side: &Side, record: impl FnOnce() -> Result<Option<Record>, Diagnostic>) -> Result<bool, Diagnostic> {
    if examine(&side.bytes).vouches_for_itself() {
        return Ok(true);
    }
    let is_in = |record: Record| {
        fingerprint_of(side).is_some_and(|own| record.is_unproven || record.fingerprints.contains(&own))
    };
    Ok(record()?.is_some_and(is_in))
}

fn fingerprint_of(side: &Side) -> Option<Fingerprint> {
    if let Examined::Readable(file) = examine(&side.bytes) { Some(file.fingerprint) } else { None }
}
