//! Reads a BMP or a TGA.

use std::io::Cursor;

use anyhow::{Result, anyhow};
use image::codecs::bmp::BmpDecoder;
use image::codecs::tga::TgaDecoder;
use image::{DynamicImage, ImageDecoder, ImageError};

use super::decoded::DecodedImage;
use super::signature::{self, FileKind};
use crate::raster::{Image, Size};

pub fn measure(bytes: &[u8], kind: FileKind) -> Result<Size> {
    Ok(open(bytes, kind)?.1)
}

pub fn decode(bytes: &[u8], kind: FileKind) -> Result<DecodedImage> {
    let (decoder, size) = open(bytes, kind)?;
    let pixels = DynamicImage::from_decoder(decoder).map_err(explain)?.into_rgba8();
    Image::from_bytes(size, pixels.into_raw()).map(DecodedImage::still)
}

fn open(bytes: &[u8], kind: FileKind) -> Result<(Box<dyn ImageDecoder + '_>, Size)> {
    signature::expect(bytes, kind)?;
    let decoder: Box<dyn ImageDecoder> = match kind {
        FileKind::Bmp => Box::new(BmpDecoder::new(Cursor::new(bytes)).map_err(explain)?),
        _ => Box::new(TgaDecoder::new(Cursor::new(bytes)).map_err(explain)?),
    };
    let (w, h) = decoder.dimensions();
    Image::check_size(Size::new(w, h))?;
    Ok((decoder, Size::new(w, h)))
}

fn explain(error: ImageError) -> anyhow::Error {
    match error {
        ImageError::IoError(_) => anyhow!("it is cut short"),
        other => anyhow!("it is damaged, or of a rare kind: {other}"),
    }
}
