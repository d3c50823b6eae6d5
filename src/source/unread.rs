//! Images of kinds that bakesheet does not read, which an artist should still hear of.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::cache::key_of;
use crate::codec::file::{any_rank_of, is_image};
use crate::diagnostic::words;
use crate::spec::{FileRef, NamedFrame, Selection, Spec, Tiles};
use crate::syntax::{Globs, name};

/// Extensions of image files, and of editors' own files.
const EXTENSIONS: &str = "afdesign afphoto ai apng avif clip cur dds dib eps exr flc fli gal hdr heic heif ico iff ilbm \
    j2k jfif jp2 jpe jxl krz ktx ktx2 lbm mdp mng pam pbm pcx pdn pgm pixil pmp pnm ppm procreate psb pspimage pxd pxm \
    qoi sai sai2 svg svgz tif tiff xbm xpm";

#[derive(Debug)]
pub struct UnreadFile {
    /// As in [`super::SourceFile::path`].
    pub path: PathBuf,
    /// As in [`super::SourceFile::relative`].
    pub relative: String,
    /// In lower case, without the dot.
    pub extension: &'static str,
}

/// The files that are read only if a path or a glob spells them out: BMP, TGA, JPEG and editors' working files, and
/// those of tools.
pub(super) struct OptInFiles<'a> {
    /// The names in those paths and globs that start with a dot.
    pub dotted_names: BTreeSet<&'a str>,
    folded_paths: FxHashSet<String>,
    globs: Vec<&'a Globs>,
}

impl<'a> OptInFiles<'a> {
    pub fn of(spec: &'a Spec) -> Self {
        let mut paths: Vec<&FileRef> = Vec::new();
        let mut globs: Vec<&Globs> = Vec::new();
        for entry in spec.entries.iter() {
            match &entry.selection {
                Selection::Names(frames) => {
                    paths.extend(
                        frames.chunk_by(NamedFrame::shares_options).flat_map(|alike| alike[0].options.origin.files()),
                    );
                }
                Selection::Whole(rules) => paths.extend(rules.iter().flat_map(|rule| rule.options.origin.files())),
                Selection::Files { globs: of_entry, .. } => globs.extend(of_entry),
            }
        }
        for autotile in &spec.autotiles {
            if let Tiles::Masked { template: Some(template), .. } = &autotile.tiles {
                paths.push(&template.file);
            }
        }
        // So that the sheets of one `each` all ask for the same files, and share one scan.
        if let Some(each) = &spec.each {
            globs.push(&each.globs);
            paths.retain(|file| file.path != each.path || file.path.split('/').any(name::is_hidden));
        }
        let written = globs.iter().flat_map(|globs| &globs.written).map(|(glob, _)| glob);
        let names = paths.iter().map(|file| &file.path).chain(written).flat_map(|path| path.split('/'));
        let dotted_names = names.filter(|part| name::is_hidden(part)).collect();

        let is_opt_in = |text: &str| any_rank_of(text.as_ref()).is_some() && !is_image(text.as_ref());
        globs.retain(|globs| globs.written.iter().any(|(glob, _)| is_opt_in(glob)));
        paths.retain(|file| is_opt_in(&file.path));
        let folded_paths = paths.into_iter().map(|file| name::folded(&file.path)).collect();
        Self { dotted_names, folded_paths, globs }
    }

    /// Equal for two specs that ask for the same files in the same words.
    pub fn key(&self) -> u128 {
        let mut paths: Vec<&String> = self.folded_paths.iter().collect();
        paths.sort_unstable();
        let globs: Vec<&String> = self.globs.iter().flat_map(|globs| &globs.written).map(|(glob, _)| glob).collect();
        key_of(&(paths, globs, &self.dotted_names))
    }

    /// `file` is a path under `source`.
    pub fn includes(&self, file: &str) -> bool {
        self.folded_paths.contains(&name::folded(file))
            || self.globs.iter().any(|globs| !globs.matching_by_extension(file).is_empty())
    }
}

pub(super) fn extension_of(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?;
    EXTENSIONS.split(' ').find(|known| extension.eq_ignore_ascii_case(known))
}

impl UnreadFile {
    /// The name of the frame that it would stand for.
    pub fn stem(&self) -> &str {
        &self.relative[..self.relative.len() - ".".len() - self.extension.len()]
    }

    /// How to make a file of it that is read.
    pub fn help(&self) -> String {
        let file = words::quoted(&self.relative);
        let png = words::quoted(&format!("{}.png", self.stem()));
        if self.extension == "apng" {
            format!("rename {file} to {png}: an animated PNG is read only under that extension")
        } else {
            format!("export {file} as {png}")
        }
    }
}
