//! What a frame resolves to. A recipe says what to paint, and no longer why: whether a file replaces the frame, whether
//! it is a mirrored step and whether its art has guides are all settled.

use std::borrow::Cow;

use crate::diagnostic::{Code, Diagnostic, LintLevels, Span, words};
use crate::effect::{Effect, SizeAndGeometry};
use crate::frames::table::Declaration;
use crate::frames::template::Tile;
use crate::geometry::FrameGeometry;
use crate::ids::{FileId, FrameId, GroupId};
use crate::limits::IMAGE_SIDE;
use crate::raster::Size;
use crate::source::Piece;
use crate::spec::Layer;

/// All that the painter knows of a frame.
pub(super) struct FrameRecipe<'a> {
    /// A swap's `only` and `except` go by it.
    pub name: &'a str,
    pub group: GroupId,
    pub art: Art<'a>,
    pub effects: Cow<'a, [Effect]>,
    pub fit: Fit,
    /// Of the finished frame.
    pub geometry: FrameGeometry,
}

/// The pixels that a frame starts from.
pub(super) enum Art<'a> {
    Placeholder,
    Piece(Piece<'a>),
    /// One piece for each layer, bottom first.
    Layers {
        pieces: Vec<Piece<'a>>,
        layers: &'a [Layer],
        canvas: Size,
    },
    Tile {
        template: Piece<'a>,
        tile: Tile,
        size: Size,
    },
    /// Another frame, as it is finished.
    Copy(FrameId),
}

/// The size of the finished frame, and where smaller art goes in it.
#[derive(Clone, Copy, Hash)]
pub(super) struct Fit {
    pub size: Size,
    /// As in [`crate::spec::ALIGNS`].
    pub align: Option<[u32; 2]>,
    /// Whether the spec decides the size, and not the art.
    pub is_set: bool,
}

/// A frame as its entry describes it. It is measured, and then becomes a [`FramePlan`].
pub(super) struct Draft<'a> {
    pub frame: &'a Declaration,
    /// The place of its entry.
    pub span: &'a Span,
    pub art: Art<'a>,
    /// Before the effects.
    pub shape: SizeAndGeometry,
    pub effects: Cow<'a, [Effect]>,
    pub traits: Traits,
}

/// A frame's recipe, with what its copies and the lints need to know beside that.
pub(super) struct FramePlan<'a> {
    pub frame: &'a Declaration,
    pub recipe: FrameRecipe<'a>,
    /// The art that its entry gives, if a file takes the place of that.
    pub replaced: Option<Box<Art<'a>>>,
    pub traits: Traits,
    /// As in [`crate::frames::NamedArt::is_marked`].
    pub is_marked: bool,
    /// The area of the largest image that painting it needs.
    pub pixels: u64,
}

/// What a frame passes on to its copies, beside its pixels and geometry.
pub(super) struct Traits {
    /// The names of its boxes that are `"art"`.
    pub art_boxes: Vec<String>,
    /// At least the length of its `data` as JSON.
    pub data_bytes: usize,
    /// Whether the cels of its files give events.
    pub has_events: bool,
    // The rest are as in `Frame`.
    pub file: Option<FileId>,
    pub upper_layers: Vec<FileId>,
    pub team: Option<bool>,
    pub lints: LintLevels,
    pub is_placeholder: bool,
}

impl<'a> Art<'a> {
    /// One for each file that it reads.
    pub fn pieces(&self) -> &[Piece<'a>] {
        match self {
            Self::Piece(piece) | Self::Tile { template: piece, .. } => std::slice::from_ref(piece),
            Self::Layers { pieces, .. } => pieces,
            Self::Placeholder | Self::Copy(_) => &[],
        }
    }

    /// Each piece, with the place of its top left pixel on the canvas.
    pub fn placed_pieces(&self) -> impl Iterator<Item = (&Piece<'a>, [i64; 2])> {
        self.pieces().iter().enumerate().map(move |(index, piece)| match self {
            Self::Layers { layers, canvas, .. } => (piece, layers[index].corner(piece.size, *canvas)),
            _ => (piece, [0; 2]),
        })
    }

    pub fn copied(&self) -> Option<FrameId> {
        if let Self::Copy(original) = *self { Some(original) } else { None }
    }
}

impl Fit {
    /// What brings art of this size to the frame's.
    pub fn padding(self, art: Size) -> Effect {
        Effect::pad_for_align(art, self.size, self.align.unwrap_or_default())
    }
}

impl Draft<'_> {
    /// The position of the first `crop` that is not measured yet.
    pub fn open_crop(&self) -> Option<usize> {
        self.effects.iter().position(|effect| matches!(effect, Effect::Crop(None)))
    }

    /// The shape after the first `count` effects, and the most pixels that the art has on the way.
    pub fn shape_after(&self, count: usize) -> Result<(SizeAndGeometry, u64), Diagnostic> {
        let mut shape = self.shape.clone();
        let mut pixels = shape.size.area();
        for effect in &self.effects[..count] {
            shape = effect.shape(shape);
            pixels = pixels.max(shape.size.area());
            if !shape.size.fits_in(Size::square(IMAGE_SIDE)) {
                let name = words::quoted(&self.frame.name);
                let most = words::number(IMAGE_SIDE);
                let message =
                    format!("its effects make the frame {name} {}, and the limit is {most} px a side", shape.size);
                let error = Diagnostic::error(Code::Limit, message).at(self.span).for_frame(&self.frame.name);
                return Err(error.with_help("lower its `scale` or `pad`"));
            }
        }
        Ok((shape, pixels))
    }
}

impl<'a> FramePlan<'a> {
    /// The art that its entry gives, whether or not the frame shows it.
    pub fn entry_art(&self) -> &Art<'a> {
        self.replaced.as_deref().unwrap_or(&self.recipe.art)
    }
}
