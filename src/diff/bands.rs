//! Loads only those rows of two sheets in which a difference can be. One repainted frame costs a band, and not a page.

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

use super::pixels::FramePair;
use super::{BothPages, ImageSet, Snapshot};
use crate::atlas::AtlasFrame;
use crate::bake::BandPainter;
use crate::codec::png::band_reader::BandReader;
use crate::diagnostic::{Diagnostic, damaged};
use crate::parallel;
use crate::raster::{Image, Rect, Rgba, Size};

/// A page whose pixels may not be known yet.
pub(super) struct OpenPage<'a> {
    pub bands: Bands<'a>,
    /// What each translucent pixel becomes.
    pub round: Option<fn(Rgba) -> Rgba>,
    /// How the pixels are stored. It is part of each band's key.
    pub is_premultiplied: bool,
}

pub(super) enum Bands<'a> {
    /// With no bands that could be told apart.
    Whole(Cow<'a, Image>),
    /// The path is only for messages.
    Stored(BandReader, PathBuf),
    Built(BandPainter<'a>),
}

/// For each row of a page, whether it is meant. No row past the end is.
#[derive(Clone, Default)]
pub(super) struct RowSet(Vec<bool>);

/// The part of one [`ImageSet`] that may differ.
pub(super) struct PagesToCompare<'a> {
    /// Outside `rows`, they may be left clear.
    pub pages: BothPages,
    /// For each page: rows that hold all that differs, and all of `pairs`.
    pub rows: Vec<RowSet>,
    /// All other frames are known to be alike.
    pub pairs: Vec<FramePair<'a>>,
}

impl<'a> PagesToCompare<'a> {
    /// The frames that are `is_needed` are loaded even if they are alike.
    pub fn load(
        sides: [&Snapshot<'_>; 2],
        set: ImageSet<'_>,
        pairs: &[FramePair<'a>],
        is_needed: impl Fn(&str) -> bool,
    ) -> Result<Self, Diagnostic> {
        let (old, new) = parallel::join(|| sides[0].open(set), || sides[1].open(set));
        let (old, new) = (old?, new?);
        let unlike: Vec<RowSet> =
            (0..old.len().max(new.len())).map(|page| unlike_rows(old.get(page), new.get(page))).collect();
        let is_touched =
            |frame: &AtlasFrame| unlike.get(frame.page).is_some_and(|rows| rows.has_any(rows_of(frame.rect)));
        let may_differ = |pair: &FramePair<'_>| {
            pair.has_moved() || !pair.has_one_shape() || is_touched(pair.new) || is_needed(pair.name)
        };
        let pairs: Vec<_> = pairs.iter().copied().filter(may_differ).collect();

        let mut rows = unlike.clone();
        let touched = sides.iter().flat_map(|side| side.atlas.frames.values()).filter(|frame| is_touched(frame));
        for frame in touched.chain(pairs.iter().flat_map(|pair| [pair.old, pair.new])) {
            rows[frame.page].add(rows_of(frame.rect));
        }
        let load = |pages: Vec<OpenPage<'_>>| {
            let loaded = parallel::map(pages.into_iter().zip(&rows), |(page, rows)| page.load(Some(rows)));
            loaded.into_iter().collect::<Result<Vec<_>, _>>()
        };
        Ok(Self { pages: [load(old)?, load(new)?], rows, pairs })
    }
}

fn unlike_rows(old: Option<&OpenPage<'_>>, new: Option<&OpenPage<'_>>) -> RowSet {
    let height = [old, new].into_iter().flatten().map(|page| page.size().h).max().unwrap_or(0);
    let mut unlike = RowSet(vec![true; height as usize]);
    if let (Some(old), Some(new)) = (old, new)
        && old.is_premultiplied == new.is_premultiplied
    {
        let bands = old.rows().iter().zip(new.rows()).enumerate();
        let alike = parallel::map(bands, |(band, (rows, others))| {
            (rows == others && old.key(band) == new.key(band)).then_some(rows)
        });
        for rows in alike.into_iter().flatten() {
            unlike.0[rows.start as usize..rows.end as usize].fill(false);
        }
    }
    unlike
}

fn rows_of(rect: Rect) -> Range<u32> {
    rect.y..rect.bottom()
}

impl RowSet {
    pub fn has(&self, y: u32) -> bool {
        self.0.get(y as usize) == Some(&true)
    }

    fn has_any(&self, mut rows: Range<u32>) -> bool {
        rows.any(|y| self.has(y))
    }

    fn add(&mut self, rows: Range<u32>) {
        self.0.resize(self.0.len().max(rows.end as usize), false);
        self.0[rows.start as usize..rows.end as usize].fill(true);
    }
}

impl OpenPage<'_> {
    pub fn size(&self) -> Size {
        match &self.bands {
            Bands::Whole(image) => image.size(),
            Bands::Stored(reader, _) => reader.size(),
            Bands::Built(painter) => painter.size,
        }
    }

    fn rows(&self) -> &[Range<u32>] {
        match &self.bands {
            Bands::Whole(_) => &[],
            Bands::Stored(reader, _) => reader.rows(),
            Bands::Built(painter) => &painter.rows,
        }
    }

    fn key(&self, band: usize) -> u128 {
        match &self.bands {
            Bands::Whole(_) => unreachable!("it has no bands"),
            Bands::Stored(reader, _) => reader.key(band),
            Bands::Built(painter) => painter.key(band),
        }
    }

    /// With `wanted`, other rows may be left clear. Memory that is never written to costs nothing.
    pub fn load(self, wanted: Option<&RowSet>) -> Result<Image, Diagnostic> {
        let round = |pixels: &mut [Rgba]| {
            let Some(round) = self.round else { return };
            for pixel in pixels.iter_mut().filter(|pixel| (1..255).contains(&pixel.alpha())) {
                *pixel = round(*pixel);
            }
        };
        if let Bands::Whole(image) = self.bands {
            let mut image = image.into_owned();
            round(image.pixels_mut());
            return Ok(image);
        }
        let mut image = Image::new(self.size());
        let mut rest = image.pixels_mut();
        let mut bands = Vec::new();
        for (band, rows) in self.rows().iter().enumerate() {
            let pixels = rest.split_off_mut(..rows.len() * self.size().w as usize).expect("the bands make up the page");
            if wanted.is_none_or(|wanted| wanted.has_any(rows.clone())) {
                bands.push((band, pixels));
            }
        }
        let load_band = |(band, pixels): (usize, &mut [Rgba])| {
            match &self.bands {
                Bands::Whole(_) => {}
                Bands::Stored(reader, path) => {
                    let fault = || damaged(path, &[], &anyhow::anyhow!("its compressed pixels are damaged"));
                    reader.decode(band, pixels).ok_or_else(fault)?;
                }
                Bands::Built(painter) => painter.paint(band, pixels),
            }
            round(pixels);
            Ok(())
        };
        parallel::map(bands, load_band).into_iter().collect::<Result<(), Diagnostic>>()?;
        Ok(image)
    }
}
