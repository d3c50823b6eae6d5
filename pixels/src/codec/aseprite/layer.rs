//! Layers and the groups around them.

use anyhow::{Context, Result, bail, ensure};

use super::blend::BlendMode;
use super::cel::Cel;
use super::container::AsepriteHeader;
use crate::codec::cursor::Cursor;
use crate::codec::layered::Node;
use crate::limits;
use crate::words;

const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LayerKind {
    Image,
    Group,
    Tilemap { tileset: u32 },
}

pub struct AsepriteLayer {
    pub path: String,
    pub kind: LayerKind,
    /// The indexes of the groups around it, outermost first.
    pub groups: Vec<usize>,
    /// How many layers and groups lie under it in its own group.
    pub rank: usize,
    pub mode: BlendMode,
    pub opacity: u8,
    pub is_background: bool,
    pub is_reference: bool,
    is_visible: bool,
}

impl AsepriteLayer {
    pub fn read(mut chunk: Cursor, header: &AsepriteHeader, earlier: &[Self]) -> Result<Self> {
        let (flags, kind, level) = (chunk.u16()?, chunk.u16()?, usize::from(chunk.u16()?));
        chunk.take(4)?;
        let (mode, [opacity, ..]) = (chunk.u16()?, chunk.array::<4>()?);
        let name = chunk.text()?;
        let kind = match kind {
            0 => LayerKind::Image,
            1 => LayerKind::Group,
            2 => LayerKind::Tilemap { tileset: chunk.u32()? },
            _ => bail!("its layer {} is of an unknown kind", words::quoted(&name)),
        };

        ensure!(earlier.len() < limits::LAYERS, "it is damaged: it has more layers than Aseprite can save");
        ensure!(level <= limits::NESTING, "its groups are more than {} deep", limits::NESTING);
        // The previous layer and its groups, outermost first. This layer is in the first `level` of them, and lies
        // just above the next.
        let previous = earlier.last().map_or(Vec::new(), |last| [&last.groups[..], &[earlier.len() - 1]].concat());
        let groups: Vec<_> = previous.iter().copied().take(level).filter(|&index| earlier[index].is_group()).collect();
        let rank = previous.get(level).map_or(0, |&under| earlier[under].rank + 1);
        ensure!(groups.len() == level, "it is damaged: its layer {} is in a group that it lacks", words::quoted(&name));
        let path = groups.last().map_or(String::new(), |&group| format!("{}/", earlier[group].path)) + &name;
        let limit = words::number(limits::NAME_BYTES);
        ensure!(path.len() <= limits::NAME_BYTES, "a layer's name, with its groups, is longer than {limit} bytes");

        let is_background = flags & BACKGROUND != 0 && kind != LayerKind::Group;
        let blends = if kind == LayerKind::Group { header.composes_groups } else { !is_background };
        let mode = BlendMode::from_number(if blends { mode } else { 0 })
            .with_context(|| format!("its layer {} has an unknown blend mode", words::quoted(&path)))?;
        Ok(Self {
            path,
            kind,
            groups,
            rank,
            mode,
            opacity: if blends && header.has_layer_opacity { opacity } else { 255 },
            is_background,
            is_reference: flags & REFERENCE != 0,
            is_visible: flags & VISIBLE != 0,
        })
    }

    pub fn is_group(&self) -> bool {
        self.kind == LayerKind::Group
    }

    pub fn can_hold(&self, cel: &Cel) -> bool {
        !self.is_group() && (self.kind == LayerKind::Image) == cel.tile_bits.is_none()
    }
}

pub fn nodes(layers: &[AsepriteLayer]) -> Vec<Node> {
    let node = |layer: &AsepriteLayer| {
        let parent = layer.groups.last().copied();
        let start = parent.map_or(0, |group| layers[group].path.len() + "/".len());
        Node {
            name: layer.path[start..].to_owned(),
            parent,
            is_group: layer.is_group(),
            is_visible: layer.is_visible,
            is_reference: layer.is_reference,
        }
    };
    layers.iter().map(node).collect()
}
