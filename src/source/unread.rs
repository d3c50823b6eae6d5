//! Images of kinds that bakesheet does not read, which an artist should still hear of.

use std::path::{Path, PathBuf};

use crate::diagnostic::words;

/// Extensions of image files, and of editors' own files.
const EXTENSIONS: &str = "afdesign afphoto ai apng avif bmp clip cur dds dib eps exr flc fli gal hdr heic heif ico iff \
    ilbm j2k jfif jp2 jpe jpeg jpg jxl kra krz ktx ktx2 lbm mdp mng ora pam pbm pcx pdn pgm piskel pixil pmp pnm ppm \
    procreate psb psd pspimage pxd pxm pxo pyxel qoi sai sai2 svg svgz tga tif tiff xbm xcf xpm";

#[derive(Debug)]
pub struct UnreadFile {
    /// As in [`super::SourceFile::path`].
    pub path: PathBuf,
    /// As in [`super::SourceFile::relative`].
    pub relative: String,
    /// In lower case, without the dot.
    pub extension: &'static str,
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
        let (file, png) = (words::quoted(&self.relative), words::quoted(&format!("{}.png", self.stem())));
        if self.extension == "apng" {
            format!("rename {file} to {png}: an animated PNG is read only under that extension")
        } else {
            format!("export {file} as {png}")
        }
    }
}
