//! A file that a command wants to write.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;

use crate::bake::{BandCache, PageImage, Sheet};
use crate::codec::png::banded::EncodedPng;
use crate::export::ImageContent;
use crate::fingerprint::{Fingerprint, Format, ReadableFile, stamp};
use crate::raster::Image;

pub struct Output<'a> {
    pub path: PathBuf,
    pub fingerprint: Fingerprint,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    Page(Box<PageImage<'a>>),
    /// An export's image.
    Image(Sheet<'a>, &'a dyn ImageContent),
    Text(Cow<'a, str>),
    Atlas(String),
    Lock(String),
    /// Of a diff, or of the art's colours.
    Picture(EncodedPng),
    /// Of a diff: a GIF without its ending.
    Animation(Vec<u8>),
    /// It may be the only copy of a drawing, so it carries no fingerprint, and is never taken for an old output.
    Art(EncodedPng),
}

impl<'a> Output<'a> {
    pub fn text(path: PathBuf, text: &'a str) -> Self {
        Self { path, fingerprint: Fingerprint::of_text(text), content: Content::Text(text.into()) }
    }

    pub(super) fn of_string(path: PathBuf, text: String, content: fn(String) -> Content<'a>) -> Self {
        Self { path, fingerprint: Fingerprint::of_text(&text), content: content(text) }
    }

    /// HTML or Markdown that ends in a line end.
    pub fn document(path: PathBuf, text: String) -> Self {
        let fingerprint = Fingerprint::of_text(&text);
        Self { path, fingerprint, content: Content::Text((text + &stamp::text_ending(fingerprint)).into()) }
    }

    pub fn picture(path: PathBuf, image: &Image) -> Self {
        Self { path, fingerprint: Fingerprint::of_image(image), content: Content::Picture(EncodedPng::of(image)) }
    }

    pub fn art(path: PathBuf, image: &Image) -> Self {
        Self { path, fingerprint: Fingerprint::of_image(image), content: Content::Art(EncodedPng::of(image)) }
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            Content::Atlas(text) | Content::Lock(text) => Some(text),
            Content::Page(_) | Content::Image(..) | Content::Picture(_) | Content::Animation(_) | Content::Art(_) => {
                None
            }
        }
    }

    pub fn format(&self) -> Format {
        match &self.content {
            Content::Page(_) | Content::Picture(_) | Content::Art(_) => Format::Png,
            Content::Image(_, image) => image.format(),
            Content::Animation(_) => Format::Gif,
            Content::Text(_) | Content::Atlas(_) | Content::Lock(_) => Format::Text,
        }
    }

    pub fn encode(&self, cache: &BandCache, out: &mut dyn Write) -> io::Result<()> {
        match &self.content {
            Content::Page(page) => page.write(cache, out),
            Content::Image(sheet, image) => image.encode(*sheet, self.fingerprint, out),
            Content::Text(text) => out.write_all(text.as_bytes()),
            Content::Atlas(text) | Content::Lock(text) => out.write_all(text.as_bytes()),
            Content::Picture(png) => stamp::write_png(png, self.fingerprint, out),
            Content::Animation(body) => stamp::write_gif(body, self.fingerprint, out),
            Content::Art(png) => out.write_all(&png.to_vec()),
        }
    }

    /// Whether a file is already right, however it is compressed.
    pub fn matches(&self, bytes: &[u8], found: ReadableFile) -> bool {
        if (found.format, found.fingerprint) != (self.format(), self.fingerprint) || found.is_flawed {
            return false;
        }
        match &self.content {
            Content::Page(page) => page.is_stored_in(bytes),
            Content::Image(sheet, image) => !found.is_sealed || image.is_stored_in(*sheet, bytes),
            _ => true,
        }
    }
}
