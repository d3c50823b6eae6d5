//! Writes small Aseprite files.

#[path = "../../pixels/src/codec/aseprite/test_bytes.rs"]
mod test_bytes;

use image::RgbaImage;
use test_bytes::{chunk, text, u16s, u32s, user_text};

#[derive(Default)]
pub struct Aseprite {
    layers: Vec<(String, bool, Vec<RgbaImage>)>,
    slices: Vec<Vec<u8>>,
    /// Each with the layer and the frame of its cel.
    user_data: Vec<([usize; 2], Vec<u8>)>,
}

impl Aseprite {
    /// A layer with an image for each frame, each as large as the canvas. Its name may be a path, such as `left/arm`.
    pub fn layer(mut self, name: &str, is_visible: bool, frames: &[RgbaImage]) -> Self {
        self.layers.push((name.to_owned(), is_visible, frames.to_vec()));
        self
    }

    /// Each tag is its name, its first and last frame, and its direction: 0 is forward, 1 reverse and 2 ping-pong.
    pub fn tags(mut self, tags: &[(&str, u16, u16, u8)]) -> Self {
        let row = |&(name, first, last, direction): &(&str, u16, u16, u8)| {
            [u16s(&[first, last]), vec![direction], vec![0; 12], text(name)].concat()
        };
        let rows: Vec<u8> = tags.iter().flat_map(row).collect();
        self.slices.push(chunk(0x2018, &[&u16s(&[tags.len() as u16, 0, 0, 0, 0]), &rows]));
        self
    }

    /// `bounds` is x, y, w and h. So is `centre`, within the slice.
    pub fn slice(mut self, name: &str, bounds: [u32; 4], centre: Option<[u32; 4]>) -> Self {
        let key: Vec<u32> = [0].into_iter().chain(bounds).chain(centre.into_iter().flatten()).collect();
        self.slices.push(chunk(0x2022, &[&u32s(&[1, centre.is_some().into(), 0]), &text(name), &u32s(&key)]));
        self
    }

    /// A slice that changes. Each key is its first frame, x, y, w and h, and the x and y of its pivot.
    pub fn moving_slice(mut self, name: &str, keys: &[[u32; 7]]) -> Self {
        self.slices.push(chunk(0x2022, &[&u32s(&[keys.len() as u32, 2, 0]), &text(name), &u32s(keys.as_flattened())]));
        self
    }

    /// The user data of a cel on the newest layer.
    pub fn cel_text(mut self, frame: usize, text: &str) -> Self {
        self.user_data.push(([self.layers.len() - 1, frame], user_text(text)));
        self
    }

    /// Likewise, but it ends before its text.
    pub fn damaged_cel_text(mut self, frame: usize) -> Self {
        self.user_data.push(([self.layers.len() - 1, frame], chunk(0x2020, &[&u32s(&[1])])));
        self
    }

    /// The user data of the newest slice.
    pub fn slice_text(mut self, text: &str) -> Self {
        self.slices.push(user_text(text));
        self
    }

    /// Each frame lasts 100 ms.
    pub fn bytes(&self) -> Vec<u8> {
        let frames = &self.layers[0].2;
        let size = [frames[0].width() as u16, frames[0].height() as u16];
        let mut file = u16s(&[0, 0, 0xa5e0, frames.len() as u16, size[0], size[1], 32, 1, 0, 100]);
        file.resize(128, 0);
        let mut heads = Vec::new();
        let mut positions = Vec::new();
        let mut previous = Vec::new();
        for (path, is_visible, _) in &self.layers {
            let names: Vec<&str> = path.split('/').collect();
            let open = names[..names.len() - 1].iter().zip(&previous).take_while(|(a, b)| a == b).count();
            for (level, name) in names.iter().enumerate().skip(open) {
                let is_group = level + 1 < names.len();
                let head = u16s(&[(*is_visible || is_group).into(), is_group.into(), level as u16, 0, 0, 0, 255, 0]);
                heads.push(chunk(0x2004, &[&head, &text(name)]));
            }
            positions.push(heads.len() as u16 - 1);
            previous = names;
        }
        for frame in 0..frames.len() {
            let mut chunks = Vec::new();
            if frame == 0 {
                chunks.append(&mut heads);
                chunks.extend(self.slices.clone());
            }
            for (index, (_, _, images)) in self.layers.iter().enumerate() {
                let place = u16s(&[positions[index], 0, 0]);
                chunks.push(chunk(0x2005, &[&place, &[255], &[0; 9], &u16s(&size), images[frame].as_raw()]));
                let own = self.user_data.iter().filter(|(cel, _)| *cel == [index, frame]);
                chunks.extend(own.map(|(_, data)| data.clone()));
            }
            file.extend(chunk(0xf1fa, &[&u16s(&[chunks.len() as u16, 100, 0, 0, 0]), &chunks.concat()]));
        }
        let length = u32s(&[file.len() as u32]);
        file[..4].copy_from_slice(&length);
        file
    }
}

/// An indexed file that is one row of pixels.
pub fn indexed_row(colors: &[[u8; 3]], transparent_index: u16, indexes: &[u8]) -> Vec<u8> {
    let (width, count) = (indexes.len() as u16, colors.len() as u32);
    let entries: Vec<u8> = colors.iter().flat_map(|&[red, green, blue]| [0, 0, red, green, blue, 255]).collect();
    let chunks = [
        chunk(0x2019, &[&u32s(&[count, 0, count - 1, 0, 0]), &entries]),
        chunk(0x2004, &[&u16s(&[1, 0, 0, 0, 0, 0, 255, 0]), &text("art")]),
        chunk(0x2005, &[&[0; 6], &[255], &[0; 9], &u16s(&[width, 1]), indexes]),
    ];
    let mut file = u16s(&[0, 0, 0xa5e0, 1, width, 1, 8, 1, 0, 100, 0, 0, 0, 0, transparent_index]);
    file.resize(128, 0);
    file.extend(chunk(0xf1fa, &[&u16s(&[chunks.len() as u16, 100, 0, 0, 0]), &chunks.concat()]));
    let length = u32s(&[file.len() as u32]);
    file[..4].copy_from_slice(&length);
    file
}
