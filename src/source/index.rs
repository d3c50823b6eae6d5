//! The images under `source`, and finding them by the names that people type.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rayon::slice::ParallelSliceMut;
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::{DirEntry, WalkDir};

use crate::codec::file::{EXTENSIONS, FileKind, rank_of};
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::spec::{SOURCE_FOLDER, Spec};
use crate::syntax::name;

/// Extensions of image files, and of editors' own files, that bakesheet does not read.
const UNREAD_EXTENSIONS: &[&str] = &[
    "afdesign",
    "afphoto",
    "ai",
    "apng",
    "avif",
    "bmp",
    "clip",
    "cur",
    "dds",
    "dib",
    "eps",
    "exr",
    "flc",
    "fli",
    "gal",
    "hdr",
    "heic",
    "heif",
    "ico",
    "iff",
    "ilbm",
    "j2k",
    "jfif",
    "jp2",
    "jpe",
    "jpeg",
    "jpg",
    "jxl",
    "kra",
    "krz",
    "ktx",
    "ktx2",
    "lbm",
    "mdp",
    "mng",
    "ora",
    "pam",
    "pbm",
    "pcx",
    "pdn",
    "pgm",
    "piskel",
    "pixil",
    "pmp",
    "pnm",
    "ppm",
    "procreate",
    "psb",
    "psd",
    "pspimage",
    "pxd",
    "pxm",
    "pxo",
    "pyxel",
    "qoi",
    "sai",
    "sai2",
    "svg",
    "svgz",
    "tga",
    "tif",
    "tiff",
    "xbm",
    "xcf",
    "xpm",
];

#[derive(Debug)]
pub struct SourceFile {
    /// As seen from the current folder.
    pub path: PathBuf,
    /// The path under `source`, in NFC and with forward slashes.
    pub relative: String,
    /// An index into [`EXTENSIONS`].
    pub rank: usize,
    /// The project wrote it, so it is art only if the spec asks for it by name.
    pub is_output: bool,
    /// Its name in the output folder, if that is where it really is.
    pub name_in_out: Option<String>,
    pub is_used: bool,
    /// It was asked for without an extension, so it may hide a file of another kind.
    pub is_found_by_stem: bool,
    /// The name by which it was found, if that differs in case.
    pub found_as: Option<String>,
}

impl SourceFile {
    pub fn kind(&self) -> FileKind {
        EXTENSIONS[self.rank].1
    }

    /// The name of the frame that it stands for.
    pub fn stem(&self) -> &str {
        &self.relative[..self.relative.len() - ".".len() - EXTENSIONS[self.rank].0.len()]
    }
}

/// An image of a kind that is not read, such as `hero.psd`.
#[derive(Debug)]
pub struct UnreadFile {
    /// As in [`SourceFile::path`].
    pub path: PathBuf,
    /// As in [`SourceFile::relative`].
    pub relative: String,
    /// In lower case, without the dot.
    pub extension: &'static str,
}

impl UnreadFile {
    /// The name of the frame that it would stand for.
    pub fn stem(&self) -> &str {
        &self.relative[..self.relative.len() - ".".len() - self.extension.len()]
    }

    /// How to make a file of it that is read.
    pub fn help(&self) -> String {
        let (file, png) = (words::quoted(&self.relative), words::quoted(&format!("{}.png", self.stem())));
        if self.extension == "apng" {
            format!("rename {file} to {png}: an animated PNG is read only under that extension")
        } else {
            format!("export {file} as {png}")
        }
    }
}

/// How to tell the project's own outputs, should they lie among its art.
pub struct OwnOutputs<'a> {
    /// The output folder, with links resolved.
    pub folder: &'a Path,
    pub includes: &'a dyn Fn(&str) -> bool,
}

#[derive(Debug, Default)]
pub struct SourceIndex {
    /// In natural order.
    pub files: Vec<SourceFile>,
    /// Whether the output folder is `source`, or is under it.
    pub holds_out: bool,
    /// Sorted by path.
    pub unread: Vec<UnreadFile>,
    /// As seen from the current folder, and ignored ones too: one may be the atlas of a sheet among the art.
    pub json_files: FxHashSet<PathBuf>,
    by_folded_stem: FxHashMap<String, Vec<usize>>,
}

impl SourceIndex {
    pub fn scan(spec: &Spec, own: &OwnOutputs<'_>, report: &mut Report) -> Result<Self, Stopped> {
        let mut sources = Self::default();
        let Some(real_root) = report.require(real_root(spec))? else { return Ok(sources) };
        sources.holds_out = own.folder.starts_with(&real_root);
        let root = name::openable(&spec.settings.source);
        let relative = |path: &Path| name::nfc(words::slashed(path.strip_prefix(root).unwrap_or(path)));
        let is_skipped = |path: &Path| {
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
                || !spec.ignore.written.is_empty() && spec.ignore.covers(&relative(path))
        };

        let mut problems = Vec::new();
        // For each folder on the way down, whether it is the output folder.
        let mut is_out: Vec<bool> = Vec::new();
        let walk = WalkDir::new(root).follow_links(true).into_iter().filter_entry(|entry| {
            if entry.path().extension().is_some_and(|extension| extension == "json") {
                sources.json_files.insert(name::tidy(entry.path()));
            }
            entry.depth() == 0 || !is_skipped(entry.path())
        });
        for entry in walk {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    is_out.truncate(entry.depth());
                    is_out.push(entry.path().canonicalize().is_ok_and(|real| real == own.folder));
                    sources.holds_out |= is_out[entry.depth()];
                }
                Ok(entry) if let Some(extension) = unread_extension(entry.path()) => {
                    let (path, relative) = (name::tidy(entry.path()), relative(entry.path()));
                    sources.unread.push(UnreadFile { path, relative, extension });
                }
                Ok(entry) => match describe(&entry, root, is_out[entry.depth() - 1], own) {
                    Ok(file) => sources.files.extend(file),
                    Err(problem) => problems.push(problem),
                },
                Err(error) if error.depth() > 0 && error.path().is_some_and(is_skipped) => {}
                Err(error) => problems.extend(explain(&error, root)),
            }
        }
        problems.sort_by(|a, b| a.file().cmp(&b.file()));
        report.extend(problems);
        sources.unread.sort_by(|a, b| a.path.cmp(&b.path));

        sources.files.par_sort_unstable_by(|a, b| {
            name::natural_order(a.stem(), b.stem()).then_with(|| (a.rank, &a.path).cmp(&(b.rank, &b.path)))
        });
        for (index, file) in sources.files.iter().enumerate() {
            sources.by_folded_stem.entry(name::folded(file.stem())).or_default().push(index);
        }
        Ok(sources)
    }

    /// How many images were skipped because of their kind, for each extension in lower case. Sorted by extension.
    pub fn skipped_kinds(&self) -> Vec<(String, usize)> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for file in &self.unread {
            *counts.entry(file.extension).or_default() += 1;
        }
        counts.into_iter().map(|(extension, count)| (extension.to_owned(), count)).collect()
    }

    /// Advice on the first `.apng` file whose path `is_meant`.
    pub fn apng_help(&self, is_meant: impl Fn(&str) -> bool) -> Option<String> {
        self.unread.iter().find(|file| file.extension == "apng" && is_meant(&file.relative)).map(UnreadFile::help)
    }

    /// The files whose stem is `stem`, ignoring case.
    pub fn named_like(&self, stem: &str) -> &[usize] {
        self.by_folded_stem.get(&name::folded(stem)).map_or(&[], Vec::as_slice)
    }

    /// The file that `stem` names among those that `fits`: exactly, or else in one way only ignoring case.
    pub fn find(&mut self, stem: &str, fits: impl Fn(usize, &SourceFile) -> bool) -> Result<Option<usize>, Diagnostic> {
        let mut found: Vec<usize> =
            self.named_like(stem).iter().copied().filter(|&id| fits(id, &self.files[id])).collect();
        if found.iter().any(|&id| self.files[id].stem() == stem) {
            found.retain(|&id| self.files[id].stem() == stem);
        }
        let Some(&first) = found.first() else { return Ok(None) };
        let file = &self.files[first];
        let rivals = found[1..].iter().map(|&id| &self.files[id]);
        if let Some(rival) = { rivals }.find(|other| other.rank == file.rank || other.stem() != file.stem()) {
            let (one, other) = (words::path(&file.path), words::path(&rival.path));
            return Err(Diagnostic::error(
                Code::Duplicate,
                format!("{one} and {other} could both be {}", words::quoted(stem)),
            )
            .in_file(&rival.path)
            .with_help("their names differ only in case or in how an accent is stored: remove or rename one"));
        }
        let file = &mut self.files[first];
        file.is_used = true;
        if file.stem() != stem {
            file.found_as = Some(stem.to_owned());
        }
        Ok(Some(first))
    }
}

/// `None` if the usual folder is not there yet: git keeps no empty folder, and a project may have no art so far.
fn real_root(spec: &Spec) -> Result<Option<PathBuf>, Diagnostic> {
    let root = name::openable(&spec.settings.source);
    let default = spec.path.as_ref().map(|path| name::tidy(&path.with_file_name(SOURCE_FOLDER)));
    let place = spec.settings.place_of(&["source"]);
    match root.canonicalize() {
        Ok(real) if real.is_dir() => Ok(Some(real)),
        Ok(_) => Err(Diagnostic::error(Code::Io, format!("{} is a file, not a folder", words::path(root)))
            .at(&place)
            .with_help("`source` names the folder that holds the art")),
        Err(_) if default.as_deref() == Some(root) && root.symlink_metadata().is_err() => Ok(None),
        Err(error) => Err(Diagnostic::io("open the art folder", root, &error)
            .at(&place)
            .with_help("correct `source`, or create the folder")),
    }
}

pub fn file_kind(path: &Path) -> Option<FileKind> {
    rank_of(path).map(|rank| EXTENSIONS[rank].1)
}

pub fn is_image(path: &Path) -> bool {
    rank_of(path).is_some()
}

fn unread_extension(path: &Path) -> Option<&'static str> {
    let extension = path.extension().filter(|_| !is_image(path))?;
    UNREAD_EXTENSIONS.iter().copied().find(|known| extension.eq_ignore_ascii_case(known))
}

fn describe(
    entry: &DirEntry,
    root: &Path,
    in_out: bool,
    own: &OwnOutputs<'_>,
) -> Result<Option<SourceFile>, Diagnostic> {
    let Some(rank) = rank_of(entry.path()) else { return Ok(None) };
    let path = name::tidy(entry.path());
    let Some(relative) = entry.path().strip_prefix(root).ok().and_then(Path::to_str) else {
        return Err(Diagnostic::error(
            Code::InvalidName,
            format!("the name of {} is not valid Unicode", words::path(&path)),
        )
        .in_file(&path)
        .with_help("rename it, or add it to `ignore`"));
    };
    let text = |name: &OsStr| name.to_string_lossy().into_owned();
    let own_name = in_out.then(|| text(entry.file_name()));
    let is_output = own_name.as_deref().is_some_and(own.includes);
    let target = entry.path_is_symlink().then(|| path.canonicalize().ok()).flatten();
    let linked_name =
        target.filter(|real| real.parent() == Some(own.folder)).and_then(|real| real.file_name().map(text));
    let relative = name::nfc(relative.replace(std::path::MAIN_SEPARATOR, "/"));
    Ok(Some(SourceFile {
        path,
        relative,
        rank,
        is_found_by_stem: false,
        is_output,
        name_in_out: linked_name.or(own_name),
        is_used: false,
        found_as: None,
    }))
}

fn explain(error: &walkdir::Error, root: &Path) -> Option<Diagnostic> {
    let path = name::tidy(error.path().unwrap_or(root));
    let link = |fault: &str| {
        let help = "mend or remove the link, or add it to `ignore`";
        Diagnostic::error(Code::Io, format!("{} is a link {fault}", words::path(&path))).in_file(&path).with_help(help)
    };
    match error.io_error() {
        None => Some(link("to a folder that it is itself in")),
        // With no extension it may have led to a folder of art.
        Some(_) if path.is_symlink() && !path.exists() => {
            (path.extension().is_none() || rank_of(&path).is_some()).then(|| link("that leads nowhere"))
        }
        Some(cause) => Some(Diagnostic::io("read", &path, cause)),
    }
}
