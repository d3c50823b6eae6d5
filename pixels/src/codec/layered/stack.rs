//! What a reader says of its file's layers, so that one painter can merge those of any editor.
//!
//! Pixels stay compressed until a merge needs them. So a layer that nobody wants costs nothing, and does no harm.

use std::fmt;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::blend::Blend;
use super::{CelText, Document, Node, UserText};
use crate::codec::decoded::{DecodedImage, Metadata};
use crate::raster::{Image, Rgba, Size};
use crate::{limits, words};

#[derive(Default)]
pub struct Stack {
    pub canvas: Size,
    pub frames: usize,
    /// Layers and groups. Those of one group are listed bottom first.
    pub layers: Vec<Layer>,
    pub metadata: Metadata,
    /// The editor's own merge of the visible layers, for each frame. It may be missing.
    pub flattened: Vec<Arc<Picture>>,
    /// Its translucent pixels are mixed with white, so it is exact only if it has none.
    pub flattened_is_matted: bool,
    /// Each cel's frame, layer and text, in that order. For a reader that lists all layers bottom first.
    pub cel_texts: Vec<(usize, usize, Arc<str>)>,
    /// The lowest layer that is drawn, in the file or in a group, ignores its blend mode.
    pub lowest_is_normal: bool,
}

/// A layer or a group.
pub struct Layer {
    pub node: Node,
    pub blend: Blend,
    /// In the order of their frames. Each holds until the next.
    pub cels: Vec<Cel>,
    /// Of a group: what it holds is blended straight onto what lies under it.
    pub passes_through: bool,
    /// It is painted only on the next layer down that is not clipped, and is blended with that as one.
    pub is_clipped: bool,
    /// The editor may round it in another way, so its own merge is better if there is one.
    pub prefers_flattened: bool,
    /// What keeps it from being drawn, in words that follow its name: `has a layer effect`.
    pub obstacle: Option<String>,
}

/// What a layer or a group is like from one frame on.
#[derive(Clone)]
pub struct Cel {
    pub frame: usize,
    pub is_shown: bool,
    pub picture: Option<Arc<Picture>>,
    /// Moves the picture, but not the mask.
    pub offset: [i64; 2],
    /// Only its alpha counts.
    pub mask: Option<Arc<Picture>>,
    pub opacity: f32,
    /// How many layers further up it is drawn.
    pub z_index: i32,
}

/// Pixels that are still to be decoded.
pub struct Picture {
    /// How many, at most.
    pub(super) pixels: u64,
    pub(super) decode: Box<dyn Fn() -> Result<Patch> + Send + Sync>,
}

/// Pixels, and their place on the canvas.
pub struct Patch {
    pub image: Image,
    pub corner: [i64; 2],
    /// The colour of all that lies outside the image.
    pub around: Rgba,
}

/// The error for a wanted layer that cannot be drawn as its editor draws it. The file is not damaged.
#[derive(Debug)]
pub struct Undrawable {
    pub(super) layer: String,
    pub(super) obstacle: String,
}

impl Stack {
    pub fn new(canvas: Size, frames: usize) -> Result<Self> {
        DecodedImage::check_size(canvas, frames)?;
        let most = limits::LAYER_PIXELS;
        ensure!(canvas.area() <= most, "it is {canvas}, and the limit is {} pixels", words::number(most));
        Ok(Self { canvas, frames, ..Self::default() })
    }

    /// Gives the layer's index.
    pub fn push(&mut self, layer: Layer) -> Result<usize> {
        ensure!(self.layers.len() < limits::LAYERS, "it has more than {} layers", words::number(limits::LAYERS));
        self.layers.push(layer);
        Ok(self.layers.len() - 1)
    }

    /// For a reader that has pushed the top layer first.
    pub fn turn_over(&mut self) {
        self.layers.reverse();
        let count = self.layers.len();
        for layer in &mut self.layers {
            // An index that is past the end stays so.
            layer.node.parent = layer.node.parent.map(|parent| count.wrapping_sub(parent).wrapping_sub(1));
        }
    }

    pub fn into_document(mut self) -> Result<Document> {
        let nodes = self.layers.iter_mut().map(|layer| std::mem::take(&mut layer.node)).collect();
        let texts = std::mem::take(&mut self.cel_texts);
        let mut document = Document::new(nodes, std::mem::take(&mut self.metadata), Box::new(self))?;
        for (frame, node, text) in texts {
            let layer = document.tree.layers.binary_search(&node).ok();
            document.texts.of_cels.extend(layer.map(|layer| CelText { frame, layer, text: UserText::Text(text) }));
        }
        Ok(document)
    }
}

impl Layer {
    /// One that is in the normal mode, and is alike in every frame.
    pub fn new(name: &str, parent: Option<usize>, is_visible: bool, cel: Cel) -> Self {
        Self {
            node: Node { name: name.to_owned(), parent, is_visible, ..Node::default() },
            blend: Blend::default(),
            cels: vec![cel],
            passes_through: false,
            is_clipped: false,
            prefers_flattened: false,
            obstacle: None,
        }
    }

    /// Notes an obstacle. The first one is reported.
    pub fn refuse(&mut self, obstacle: &str) {
        self.obstacle.get_or_insert_with(|| obstacle.to_owned());
    }

    /// `None` is a mode that cannot be drawn, which the file calls `name`.
    pub fn set_blend(&mut self, blend: Option<Blend>, name: &str) {
        match blend {
            Some(blend) => self.blend = blend,
            None => self.refuse(&format!("has the blend mode {}", words::quoted(name))),
        }
    }

    pub(super) fn cel(&self, frame: usize) -> Option<&Cel> {
        self.cels[..self.cels.partition_point(|cel| cel.frame <= frame)].last().filter(|cel| cel.is_shown)
    }
}

impl Cel {
    pub fn new(picture: Option<Arc<Picture>>, opacity: f64) -> Self {
        // Unlike `clamp`, this also makes a number of NaN.
        let opacity = if opacity > 0.0 { opacity.min(1.0) as f32 } else { 0.0 };
        Self { frame: 0, is_shown: true, picture, offset: [0; 2], mask: None, opacity, z_index: 0 }
    }
}

impl Picture {
    pub fn new(pixels: u64, decode: Box<dyn Fn() -> Result<Patch> + Send + Sync>) -> Arc<Self> {
        Arc::new(Self { pixels, decode })
    }
}

impl Patch {
    pub fn new(image: Image, corner: [i64; 2]) -> Self {
        Self { image, corner, around: Rgba::CLEAR }
    }

    /// One colour everywhere.
    pub fn plain(color: Rgba) -> Self {
        Self { image: Image::new(Size::default()), corner: [0; 2], around: color }
    }

    #[inline]
    pub(super) fn get(&self, x: i64, y: i64) -> Rgba {
        let (x, y, size) = ((x - self.corner[0]) as u64, (y - self.corner[1]) as u64, self.image.size());
        let is_inside = x < size.w.into() && y < size.h.into();
        if is_inside { self.image.pixels()[(y * u64::from(size.w) + x) as usize] } else { self.around }
    }
}

impl fmt::Display for Undrawable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "its layer {} {}, which bakesheet cannot draw", words::quoted(&self.layer), self.obstacle)
    }
}

impl std::error::Error for Undrawable {}
