//! Writes small files of each editor. The tests in `tests/cli` and the benchmarks include this file too.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

pub const EXTENSIONS: [&str; 7] = ["pxo", "piskel", "pyxel", "kra", "xcf", "psd", "ora"];

#[derive(Clone, Default)]
pub struct Drawing {
    /// Up to 64x64, if it has paint.
    pub size: [u32; 2],
    /// Bottom first.
    pub layers: Vec<Layer>,
    /// As a layer's `extra`, for the whole file. In Photoshop, resources. In Krita, elements.
    pub extra: Vec<u8>,
    /// RGBA.
    pub merged: Option<Vec<u8>>,
    /// Further files in its zip archive.
    pub parts: Vec<(String, Vec<u8>)>,
}

#[derive(Clone, Default)]
pub struct Layer {
    pub name: String,
    pub is_hidden: bool,
    /// Its opacity, counted down from 255.
    pub fade: u8,
    /// RGBA for each frame. A group has none.
    pub frames: Vec<Vec<u8>>,
    pub children: Vec<Layer>,
    /// A value for each pixel, in Krita, GIMP and Photoshop.
    pub mask: Option<Vec<u8>>,
    /// More settings, as the format has them: a JSON object, XML attributes, properties or blocks.
    pub extra: Vec<u8>,
    /// In Photoshop: the blend mode, and whether it is clipped.
    pub mode: Option<([u8; 4], bool)>,
}

impl Layer {
    pub fn new(name: &str, frames: &[&[u8]]) -> Self {
        Self { name: name.to_owned(), frames: frames.iter().map(|frame| frame.to_vec()).collect(), ..Self::default() }
    }

    pub fn group(name: &str, children: Vec<Self>) -> Self {
        Self { children, ..Self::new(name, &[]) }
    }

    pub fn with(self, extra: impl AsRef<[u8]>) -> Self {
        Self { extra: extra.as_ref().to_vec(), ..self }
    }

    fn opacity(&self) -> f64 {
        f64::from(255 - self.fade) / 255.0
    }
}

impl Drawing {
    pub fn new(size: [u32; 2], layers: Vec<Layer>) -> Self {
        Self { size, layers, ..Self::default() }
    }

    pub fn file(&self, extension: &str) -> Vec<u8> {
        match extension {
            "pxo" => self.pixelorama(),
            "piskel" => self.piskel(),
            "pyxel" => self.pyxel(),
            "kra" => self.krita(),
            "xcf" => self.gimp(),
            "psd" => self.photoshop(),
            _ => self.openraster(),
        }
    }

    /// Top first, each group before what it holds, with the index of its own group and its depth.
    fn listed(&self) -> Vec<(&Layer, Option<usize>, usize)> {
        let mut waiting: Vec<_> = self.layers.iter().map(|layer| (layer, None, 0)).collect();
        let mut all = Vec::new();
        while let Some((layer, parent, depth)) = waiting.pop() {
            waiting.extend(layer.children.iter().map(|child| (child, Some(all.len()), depth + 1)));
            all.push((layer, parent, depth));
        }
        all
    }

    fn archive(&self, mut parts: Vec<(String, Vec<u8>)>) -> Vec<u8> {
        parts.extend(self.merged.iter().map(|merged| ("mergedimage.png".to_owned(), png(self.size, merged))));
        zip(&[parts, self.parts.clone()].concat())
    }

    /// Its JSON, and each cel with its name.
    fn pixelorama_parts(&self) -> (Vec<u8>, Vec<(String, Vec<u8>)>) {
        let listed = self.listed();
        let count = listed.iter().map(|(layer, ..)| layer.frames.len()).max().unwrap_or(1);
        let layers = listed.iter().rev().map(|&(layer, parent, _)| {
            let parent = parent.map_or(-1, |parent| (listed.len() - 1 - parent) as i64);
            let kind = u8::from(layer.frames.is_empty());
            let fields = json!({"name": layer.name, "visible": !layer.is_hidden, "opacity": layer.opacity(), "parent": parent, "type": kind});
            joined(fields, &layer.extra)
        });
        let frames = vec![json!({"cels": vec![json!({"opacity": 1}); listed.len()], "duration": 1}); count];
        let [w, h] = self.size;
        let file = json!({"pxo_version": 4, "size_x": w, "size_y": h, "fps": 8, "layers": layers.collect::<Value>(), "frames": frames});
        let mut cels = Vec::new();
        for frame in 0..count {
            for ((layer, ..), number) in listed.iter().rev().zip(1..) {
                let name = format!("image_data/frames/{}/layer_{number}", frame + 1);
                cels.extend(layer.frames.get(frame).map(|cel| (name, cel.clone())));
            }
        }
        (joined(file, &self.extra).to_string().into_bytes(), cels)
    }

    fn pixelorama(&self) -> Vec<u8> {
        let (text, cels) = self.pixelorama_parts();
        self.archive([vec![("data.json".to_owned(), text)], cels].concat())
    }

    /// As Pixelorama 0.x saves it: as it is, or in zstd frames of this many bytes.
    pub fn old_pixelorama(&self, block: Option<usize>) -> Vec<u8> {
        let (text, cels) = self.pixelorama_parts();
        let stream = [text, vec![b'\n'], cels.into_iter().flat_map(|(_, cel)| cel).collect()].concat();
        let Some(block) = block else { return stream };
        let frame = |start: usize| {
            let part = &stream[start..stream.len().min(start + block)];
            [b"\x28\xb5\x2f\xfd\0\x10", &(part.len() << 3 | 1).to_le_bytes()[..3], part].concat()
        };
        let frames: Vec<_> = (0..=stream.len()).step_by(block).map(frame).collect();
        let numbers = [2, block, stream.len()].into_iter().chain(frames.iter().map(Vec::len));
        [b"GCPF".to_vec(), numbers.flat_map(|number| (number as u32).to_le_bytes()).collect(), frames.concat()].concat()
    }

    fn piskel(&self) -> Vec<u8> {
        let [w, h] = self.size;
        let layers = self.layers.iter().map(|layer| {
            let count = layer.frames.len();
            let column = BASE64_STANDARD.encode(png([w, h * count as u32], &layer.frames.concat()));
            let chunk =
                json!({"layout": [Vec::from_iter(0..count)], "base64PNG": format!("data:image/png;base64,{column}")});
            let fields =
                json!({"name": layer.name, "opacity": layer.opacity(), "frameCount": count, "chunks": [chunk]});
            joined(fields, &layer.extra).to_string()
        });
        let sprite = json!({"width": w, "height": h, "fps": 8, "layers": layers.collect::<Value>()});
        json!({"modelVersion": 2, "piskel": joined(sprite, &self.extra)}).to_string().into_bytes()
    }

    fn pyxel(&self) -> Vec<u8> {
        let (mut parts, mut layers) = (Vec::new(), json!({}));
        for (index, (layer, parent, _)) in self.listed().into_iter().enumerate() {
            let kind = if layer.frames.is_empty() { "group_layer" } else { "tile_layer" };
            let fields = json!({"name": layer.name, "hidden": layer.is_hidden, "alpha": 255 - layer.fade, "type": kind, "parentIndex": parent});
            layers[index.to_string()] = joined(fields, &layer.extra);
            parts.extend(layer.frames.first().map(|cel| (format!("layer{index}.png"), png(self.size, cel))));
        }
        let file = json!({"canvas": {"width": self.size[0], "height": self.size[1], "layers": layers}});
        parts.push(("docData.json".to_owned(), joined(file, &self.extra).to_string().into_bytes()));
        self.archive(parts)
    }

    fn openraster(&self) -> Vec<u8> {
        let mut parts = Vec::new();
        let [w, h] = self.size;
        let text =
            format!("\u{feff}<image w='{w}' h='{h}'><stack>{}</stack></image>", self.stack(&self.layers, &mut parts));
        parts.push(("stack.xml".to_owned(), text.into_bytes()));
        self.archive(parts)
    }

    fn stack(&self, layers: &[Layer], parts: &mut Vec<(String, Vec<u8>)>) -> String {
        let element = |layer: &Layer| {
            let (extra, visibility) =
                (String::from_utf8_lossy(&layer.extra), if layer.is_hidden { "hidden" } else { "visible" });
            let fields =
                format!("{extra} name='{}' opacity='{}' visibility='{visibility}'", layer.name, layer.opacity());
            let Some(cel) = layer.frames.first() else {
                return format!("<stack {fields}>{}</stack>", self.stack(&layer.children, parts));
            };
            parts.push((format!("data/{}.png", parts.len()), png(self.size, cel)));
            format!("<layer {fields} src='data/{}.png'/>", parts.len() - 1)
        };
        layers.iter().rev().map(element).collect()
    }

    fn krita(&self) -> Vec<u8> {
        let mut parts = Vec::new();
        let ([w, h], extra) = (self.size, String::from_utf8_lossy(&self.extra));
        let layers = self.krita_layers(&self.layers, &mut parts);
        let text = format!(
            "<DOC><IMAGE width='{w}' height='{h}' colorspacename='RGBA' profile='sRGB built-in'>{layers}{extra}</IMAGE></DOC>"
        );
        parts.push(("maindoc.xml".to_owned(), text.into_bytes()));
        self.archive(parts)
    }

    /// A layer with several frames has a key at every second time.
    fn krita_layers(&self, layers: &[Layer], parts: &mut Vec<(String, Vec<u8>)>) -> String {
        let element = |layer: &Layer| {
            let mut inside = self.krita_layers(&layer.children, parts);
            let mut add = |suffix: &str, bytes| {
                parts.push((format!("art/layers/f{}{suffix}", parts.len()), bytes));
                format!("f{}", parts.len() - 1)
            };
            let files: Vec<_> = layer.frames.iter().map(|cel| add("", self.krita_tile(cel, &[2, 1, 0, 3]))).collect();
            let mut fields = files
                .first()
                .map_or("nodetype='grouplayer'".to_owned(), |file| format!("nodetype='paintlayer' filename='{file}'"));
            if files.len() > 1 {
                let keys: String = files
                    .iter()
                    .zip(0..)
                    .map(|(file, index)| format!("<keyframe time='{}' frame='{file}'/>", 2 * index))
                    .collect();
                let text = format!("<keyframes><channel name='content'>{keys}</channel></keyframes>");
                fields += &format!(" keyframes='{}'", add("", text.into_bytes()));
            }
            if let Some(mask) = &layer.mask {
                let file = add(".pixelselection", self.krita_tile(mask, &[0]));
                inside += &format!("<masks><mask nodetype='transparencymask' filename='{file}'/></masks>");
            }
            let (extra, visible, opacity) =
                (String::from_utf8_lossy(&layer.extra), u8::from(!layer.is_hidden), 255 - layer.fade);
            format!(
                "<layer {extra} {fields} name='{}' visible='{visible}' opacity='{opacity}'>{inside}</layer>",
                layer.name
            )
        };
        format!("<layers>{}</layers>", layers.iter().rev().map(element).collect::<String>())
    }

    fn krita_tile(&self, pixels: &[u8], channels: &[usize]) -> Vec<u8> {
        let mut planes = vec![0; 4096 * channels.len()];
        for (at, pixel) in pixels.chunks(channels.len()).enumerate() {
            for (plane, &channel) in channels.iter().enumerate() {
                planes[plane * 4096 + at / self.size[0] as usize * 64 + at % self.size[0] as usize] = pixel[channel];
            }
        }
        let lzf = runs(&planes, |value, count| match count {
            0..10 => [vec![count - 1], vec![value; count.into()]].concat(),
            _ => vec![0, value, 7 << 5, count - 10, 0],
        });
        let head = format!(
            "VERSION 2\nTILEWIDTH 64\nTILEHEIGHT 64\nPIXELSIZE {}\nDATA 1\n0,0,LZF,{}\n\x01",
            channels.len(),
            lzf.len() + 1
        );
        [head.into_bytes(), lzf].concat()
    }

    fn gimp(&self) -> Vec<u8> {
        let listed = self.listed();
        let mut file =
            [b"gimp xcf v022\0", &be(&self.size)[..], &be(&[0, 150, 17, 1]), &[1], &self.extra, &be(&[0, 0])].concat();
        let list = file.len();
        file.resize(list + 8 * listed.len() + 16, 0);
        let put = |file: &mut Vec<u8>, parts: &[&[u8]]| {
            let place = (file.len() as u64).to_be_bytes();
            file.extend(parts.concat());
            place
        };
        let hierarchy = |file: &mut Vec<u8>, pixels: &[u8], depth: usize| {
            let packed = (0..depth)
                .flat_map(|channel| runs(&plane(pixels, channel, depth), |value, count| vec![count - 1, value]));
            let tile = put(file, &[&packed.collect::<Vec<_>>()]);
            let level = put(file, &[&be(&self.size), &tile, &[0; 8]]);
            put(file, &[&be(&self.size), &be(&[depth as u32]), &level, &[0; 8]])
        };
        for (index, &(layer, _, depth)) in listed.iter().enumerate() {
            let pixels = layer.frames.first().map_or([0; 8], |cel| hierarchy(&mut file, cel, 4));
            let mask = layer.mask.as_ref().map_or([0; 8], |mask| {
                let pixels = hierarchy(&mut file, mask, 1);
                put(&mut file, &[&be(&self.size), &[0; 12], &pixels])
            });
            let mut settings =
                vec![6, 4, (255 - layer.fade).into(), 8, 4, (!layer.is_hidden).into(), 30, 4 * depth as u32 + 4];
            settings.extend(vec![0; depth + 1]);
            settings.extend(if layer.frames.is_empty() { &[29, 0][..] } else { &[] });
            let name = sized(&[layer.name.as_bytes(), &[0]].concat());
            let place = put(
                &mut file,
                &[&be(&self.size), &be(&[1]), &name, &be(&settings), &layer.extra, &[0; 8], &pixels, &mask, &[0; 8]],
            );
            file[list + 8 * index..][..8].copy_from_slice(&place);
        }
        file
    }

    fn photoshop(&self) -> Vec<u8> {
        let mut records = Vec::new();
        self.records(&self.layers, &mut records);
        let (heads, channels): (Vec<_>, Vec<_>) = records.into_iter().unzip();
        let list = [(-(heads.len() as i16)).to_be_bytes().to_vec(), heads.concat(), channels.concat()].concat();
        let merged: Vec<u8> =
            self.merged.iter().flat_map(|merged| (0..4).flat_map(|channel| plane(merged, channel, 4))).collect();
        let header =
            [b"8BPS\0\x01\0\0\0\0\0\0\0\x04", &be(&[self.size[1], self.size[0]])[..], &[0, 8, 0, 3, 0, 0, 0, 0]]
                .concat();
        [header, sized(&self.extra), sized(&sized(&list)), vec![0, 0], merged].concat()
    }

    /// Each layer's record, and its channels.
    fn records(&self, layers: &[Layer], all: &mut Vec<(Vec<u8>, Vec<u8>)>) {
        for layer in layers {
            if layer.frames.is_empty() {
                all.push(self.record(&Layer::default(), &block(b"lsct", &be(&[3]))));
                self.records(&layer.children, all);
            }
            all.push(self.record(layer, &block(b"lsct", &be(&[layer.frames.is_empty().into()]))));
        }
    }

    fn record(&self, layer: &Layer, section: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let mut planes: Vec<(i16, Vec<u8>)> = Vec::new();
        planes.extend(
            layer
                .frames
                .first()
                .into_iter()
                .flat_map(|cel| [0, 1, 2, -1].into_iter().zip((0..4).map(|at| plane(cel, at, 4)))),
        );
        planes.extend(layer.mask.clone().map(|mask| (-2, mask)));
        let rectangle = be(&[0, 0, self.size[1], self.size[0]]);
        let (mut head, mut data) = ([&rectangle[..], &[0, planes.len() as u8]].concat(), Vec::new());
        for (id, values) in planes {
            let rows: Vec<_> = values
                .chunks(self.size[0] as usize)
                .map(|row| runs(row, |value, count| vec![1_u8.wrapping_sub(count), value]))
                .collect();
            let channel =
                [vec![0, 1], rows.iter().flat_map(|row| (row.len() as u16).to_be_bytes()).collect(), rows.concat()]
                    .concat();
            head.extend([&id.to_be_bytes()[..], &be(&[channel.len() as u32])].concat());
            data.extend(channel);
        }
        let mask = layer.mask.as_ref().map_or(Vec::new(), |_| [&rectangle[..], &[0; 4]].concat());
        let units: Vec<u16> = layer.name.encode_utf16().collect();
        let name = block(
            b"luni",
            &[be(&[units.len() as u32]), units.iter().flat_map(|unit| unit.to_be_bytes()).collect()].concat(),
        );
        let (mode, is_clipped) = layer.mode.unwrap_or((*b"norm", false));
        let extra = sized(&[&sized(&mask)[..], &[0; 8], &name, section, &layer.extra].concat());
        (
            [
                &head[..],
                b"8BIM",
                &mode,
                &[255 - layer.fade, is_clipped.into(), 2 * u8::from(layer.is_hidden), 0],
                &extra,
            ]
            .concat(),
            data,
        )
    }
}

/// The object, with the keys of the JSON text `more`.
fn joined(mut object: Value, more: &[u8]) -> Value {
    if !more.is_empty() {
        object.as_object_mut().unwrap().append(&mut serde_json::from_slice(more).unwrap());
    }
    object
}

fn plane(pixels: &[u8], channel: usize, depth: usize) -> Vec<u8> {
    pixels.iter().skip(channel).step_by(depth).copied().collect()
}

/// `spell` gets a value and a count of up to 127.
fn runs(values: &[u8], spell: fn(u8, u8) -> Vec<u8>) -> Vec<u8> {
    values.chunk_by(u8::eq).flat_map(|run| run.chunks(127)).flat_map(|run| spell(run[0], run.len() as u8)).collect()
}

pub fn be(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

/// After their length.
pub fn sized(bytes: &[u8]) -> Vec<u8> {
    [&be(&[bytes.len() as u32]), bytes].concat()
}

/// One of Photoshop's. With a resource's id and two zeros as its key, it is a resource.
pub fn block(key: &[u8; 4], bytes: &[u8]) -> Vec<u8> {
    [b"8BIM", key, &sized(bytes)[..], &vec![0; bytes.len() % 2]].concat()
}

pub fn png([w, h]: [u32; 2], rgba: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, w, h);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(rgba).unwrap();
    file
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut buffer = vec![0; zlib_rs::compress_bound(bytes.len())];
    zlib_rs::compress_slice(&mut buffer, bytes, zlib_rs::DeflateConfig::default()).0.to_vec()
}

pub fn zip(parts: &[(String, Vec<u8>)]) -> Vec<u8> {
    let le = |values: &[usize]| values.iter().flat_map(|&value| (value as u32).to_le_bytes()).collect::<Vec<_>>();
    let (mut file, mut list) = (Vec::new(), Vec::new());
    for (name, bytes) in parts {
        let packed = zlib(bytes);
        let packed = &packed[2..packed.len() - 4];
        let numbers = le(&[0, zlib_rs::crc32::crc32(0, bytes) as usize, packed.len(), bytes.len(), name.len()]);
        let fields = [&[20, 0, 0, 0, 8, 0], &numbers[..]].concat();
        list.extend([b"PK\x01\x02\x14\0", &fields[..], &[0; 10], &le(&[file.len()]), name.as_bytes()].concat());
        file.extend([b"PK\x03\x04", &fields[..], name.as_bytes(), packed].concat());
    }
    let end = le(&[0, parts.len() * 0x1_0001, list.len(), file.len()]);
    [file, list, b"PK\x05\x06".to_vec(), end, vec![0, 0]].concat()
}
