//! Writes small RGBA Aseprite files.

use image::RgbaImage;

#[derive(Default)]
pub struct Aseprite {
    layers: Vec<(String, bool, Vec<RgbaImage>)>,
    slices: Vec<Vec<u8>>,
}

impl Aseprite {
    /// A layer with an image for each frame, each as large as the canvas.
    pub fn layer(mut self, name: &str, is_visible: bool, frames: &[RgbaImage]) -> Self {
        self.layers.push((name.to_owned(), is_visible, frames.to_vec()));
        self
    }

    /// `bounds` is x, y, w and h. So is `centre`, within the slice.
    pub fn slice(mut self, name: &str, bounds: [u32; 4], centre: Option<[u32; 4]>) -> Self {
        let key: Vec<u32> = [0].into_iter().chain(bounds).chain(centre.into_iter().flatten()).collect();
        self.slices.push(chunk(0x2022, &[&u32s(&[1, centre.is_some().into(), 0]), &text(name), &u32s(&key)]));
        self
    }

    /// Each frame lasts 100 ms.
    pub fn bytes(&self) -> Vec<u8> {
        let frames = &self.layers[0].2;
        let size = [frames[0].width() as u16, frames[0].height() as u16];
        let mut file = u16s(&[0, 0, 0xa5e0, frames.len() as u16, size[0], size[1], 32, 1, 0, 100]);
        file.resize(128, 0);
        for frame in 0..frames.len() {
            let mut chunks = Vec::new();
            if frame == 0 {
                for (name, is_visible, _) in &self.layers {
                    chunks.push(chunk(0x2004, &[&u16s(&[(*is_visible).into(), 0, 0, 0, 0, 0, 255, 0]), &text(name)]));
                }
                chunks.extend(self.slices.clone());
            }
            for (index, (_, _, images)) in self.layers.iter().enumerate() {
                let place = u16s(&[index as u16, 0, 0]);
                chunks.push(chunk(0x2005, &[&place, &[255], &[0; 9], &u16s(&size), images[frame].as_raw()]));
            }
            file.extend(chunk(0xf1fa, &[&u16s(&[chunks.len() as u16, 100, 0, 0, 0]), &chunks.concat()]));
        }
        let length = u32s(&[file.len() as u32]);
        file[..4].copy_from_slice(&length);
        file
    }
}

fn u16s(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn u32s(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [&u16s(&[text.len() as u16]), text.as_bytes()].concat()
}

fn chunk(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [u32s(&[body.len() as u32 + 6]), u16s(&[kind]), body].concat()
}
