//! Writes a tileset as TSX.

use std::fmt::Display;

use quick_xml::escape::escape;

use super::{Properties, Property, Tile, Tileset, WangSet};
use crate::export::cells::Cells;
use crate::raster::Size;
use crate::spec::TileKind;

type Attributes<'a> = &'a [(&'a str, &'a dyn Display)];

struct Xml {
    text: String,
    depth: usize,
}

pub(super) fn write(tileset: &Tileset, cells: &Cells<'_>, image: &str, size: Size) -> String {
    let mut xml = Xml { text: "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned(), depth: 0 };
    let attributes: Attributes<'_> = &[
        ("version", &"1.8"),
        ("name", &image.trim_end_matches(".png")),
        ("tilewidth", &cells.size.w),
        ("tileheight", &cells.size.h),
        ("spacing", &cells.gap.w),
        ("margin", &cells.margin.w),
        ("tilecount", &tileset.size_in_cells.area()),
        ("columns", &tileset.size_in_cells.w),
    ];
    xml.parent("tileset", attributes, |xml| {
        xml.properties(&tileset.properties);
        xml.leaf("image", &[("source", &image), ("width", &size.w), ("height", &size.h)]);
        for (id, tile) in &tileset.tiles {
            xml.parent("tile", &[("id", id)], |xml| {
                xml.properties(&tile.properties);
                xml.objects(tile);
                xml.list("animation", &tile.animation, |xml, (id, ms)| {
                    xml.leaf("frame", &[("tileid", id), ("duration", ms)]);
                });
            });
        }
        xml.list("wangsets", &tileset.wang_sets, Xml::wang_set);
    });
    xml.text
}

impl Xml {
    fn properties(&mut self, properties: &Properties) {
        self.list("properties", properties, |xml, (name, property)| {
            let (kind, value): (&str, &dyn Display) = match property {
                Property::Text(text) => return xml.leaf("property", &[("name", name), ("value", text)]),
                Property::Whole(number) => ("int", number),
                Property::Number(number) => ("float", number),
                Property::Flag(flag) => ("bool", flag),
            };
            xml.leaf("property", &[("name", name), ("type", &kind), ("value", value)]);
        });
    }

    /// Tiled 1.8 drops `class`, and every version reads `type`.
    fn objects(&mut self, Tile { boxes, points, .. }: &Tile) {
        if boxes.is_empty() && points.is_empty() {
            return;
        }
        self.parent("objectgroup", &[("draworder", &"index")], |xml| {
            for (id, (name, [x, y, w, h])) in (1..).zip(boxes.iter()) {
                let place: Attributes<'_> = &[("id", &id), ("name", name), ("type", &"box"), ("x", x), ("y", y)];
                xml.leaf("object", &[place, &[("width", w), ("height", h)]].concat());
            }
            for (id, (name, [x, y])) in (boxes.len() + 1..).zip(points.iter()) {
                let place: Attributes<'_> = &[("id", &id), ("name", name), ("type", &"point"), ("x", x), ("y", y)];
                xml.parent("object", place, |xml| xml.leaf("point", &[]));
            }
        });
    }

    fn wang_set(&mut self, set: &WangSet) {
        let kind = match set.kind {
            TileKind::Edge16 => "edge",
            TileKind::Corner16 => "corner",
            TileKind::Blob47 => "mixed",
        };
        let icon = set.tiles.last().map_or(-1, |&(id, _)| i64::from(id));
        let [r, g, b] = set.color;
        self.parent("wangset", &[("name", &set.name), ("type", &kind), ("tile", &icon)], |xml| {
            let color = format!("#{r:02x}{g:02x}{b:02x}");
            xml.leaf("wangcolor", &[("name", &set.name), ("color", &color), ("tile", &icon), ("probability", &1)]);
            for (id, joins) in &set.tiles {
                let colors = joins.map(|is_joined| if is_joined { "1" } else { "0" }).join(",");
                xml.leaf("wangtile", &[("tileid", id), ("wangid", &colors)]);
            }
        });
    }

    /// An element around `items`, unless there are none.
    fn list<T>(&mut self, name: &str, items: &[T], write: impl Fn(&mut Self, &T)) {
        if !items.is_empty() {
            self.parent(name, &[], |xml| {
                for item in items {
                    write(xml, item);
                }
            });
        }
    }

    fn parent(&mut self, name: &str, attributes: Attributes<'_>, children: impl FnOnce(&mut Self)) {
        self.tag(name, attributes, ">");
        self.depth += 1;
        children(self);
        self.depth -= 1;
        self.tag(&format!("/{name}"), &[], ">");
    }

    fn leaf(&mut self, name: &str, attributes: Attributes<'_>) {
        self.tag(name, attributes, "/>");
    }

    fn tag(&mut self, name: &str, attributes: Attributes<'_>, end: &str) {
        self.text.extend([&" ".repeat(self.depth), "<", name]);
        for (key, value) in attributes {
            self.text.extend([" ", key, "=\"", &escape(value.to_string()), "\""]);
        }
        self.text.extend([end, "\n"]);
    }
}
