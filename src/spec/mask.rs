//! The kinds of autotile map, and what the bits of their masks mean.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TileKind {
    /// N=1 E=2 S=4 W=8.
    Edge16,
    /// N=1 NE=2 E=4 SE=8 S=16 SW=32 W=64 NW=128.
    Blob47,
    /// NE=1 SE=2 SW=4 NW=8.
    Corner16,
}

impl TileKind {
    pub const NAMES: [(&'static str, Self); 3] =
        [("edge16", Self::Edge16), ("blob47", Self::Blob47), ("corner16", Self::Corner16)];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// Every mask that a game may look up.
    pub fn keys(self) -> std::ops::RangeInclusive<u8> {
        if self == Self::Blob47 { 0..=255 } else { 0..=15 }
    }

    /// The mask whose tile is drawn for `key`: a blob's corner counts only with both its sides.
    pub fn tile_for(self, key: u8) -> u8 {
        const SIDES: u8 = 0b0101_0101;
        let sides = key & SIDES;
        if self == Self::Blob47 { sides | key & sides.rotate_left(1) & sides.rotate_right(1) } else { key }
    }

    /// The masks that have a tile of their own, in rising order.
    pub fn tiles(self) -> impl Iterator<Item = u8> {
        self.keys().filter(move |&key| self.tile_for(key) == key)
    }

    /// The bits that `mask` sets among N, NE, E, SE, S, SW, W and NW.
    pub fn compass(self, mask: u8) -> [bool; 8] {
        std::array::from_fn(|point| match self {
            Self::Blob47 => mask >> point & 1 == 1,
            Self::Edge16 => point % 2 == 0 && mask >> (point / 2) & 1 == 1,
            Self::Corner16 => point % 2 == 1 && mask >> (point / 2) & 1 == 1,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::TileKind;

    #[test]
    fn a_blob_has_47_tiles_and_drops_lone_corners() {
        assert_eq!(TileKind::Blob47.tiles().count(), 47);
        assert_eq!([130, 7, 3, 193, 255].map(|key| TileKind::Blob47.tile_for(key)), [0, 7, 1, 193, 255]);
    }
}
