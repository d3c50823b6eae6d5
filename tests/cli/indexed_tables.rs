//! Palette PNGs whose table is given by a file.

use std::io::Cursor;

use image::RgbaImage;
use serde_json::{Value, json};

use crate::aseprite_writer::indexed_row;
use crate::ramps::aseprite_palette;
use crate::support::{Project, Watching, color, png, solid};

/// Blue, an invisible magenta, grey twice, and green. Seventeen entries make an index a whole byte.
fn table() -> String {
    format!("0000ff\nff00ff00\n6a6a6a\n6a6a6a\n{}", "00ff00\n".repeat(13))
}

fn project_with(mut spec: Value) -> Project {
    spec["indexed"] = "table.hex".into();
    let project = Project::with_spec(spec);
    project.write("table.hex", table());
    project.art("a.png", &solid(0x6a6a6a));
    project
}

/// A PNG's colours, alphas and stored pixels.
fn stored(project: &Project, file: &str) -> (Vec<u8>, Vec<u8>, Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(std::fs::read(project.path(file)).unwrap())).read_info().unwrap();
    let mut indexes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut indexes).unwrap();
    let info = reader.info();
    (info.palette.as_deref().unwrap().to_vec(), info.trns.as_deref().unwrap_or_default().to_vec(), indexes)
}

/// 16 pixels square.
fn indexed_png(colors: &[u8], alphas: &[u8], index: u8) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 16, 16);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(colors);
    encoder.set_trns(alphas);
    encoder.write_header().unwrap().write_image_data(&[index; 256]).unwrap();
    file
}

#[test]
fn entries_keep_their_places_and_a_variant_recolours_them() {
    let project = project_with(json!({"columns": 2}));
    project.palette(json!({"variants": {"red": {"map": {"#6a6a6a": "#ff0000", "#00f": "#010101"}}}}));
    project.pack();
    let (colors, alphas, indexes) = stored(&project, "sheet.png");
    assert_eq!(colors[..12], [0, 0, 255, 255, 0, 255, 106, 106, 106, 106, 106, 106]);
    assert_eq!((colors.len(), alphas), (17 * 3, vec![255, 0]));
    assert_eq!(indexes, [[2; 16], [1; 16]].concat().repeat(16));
    let (colors, _, red_indexes) = stored(&project, "sheet.red.png");
    assert_eq!(colors[..12], [1, 1, 1, 255, 0, 255, 255, 0, 0, 255, 0, 0]);
    assert_eq!(red_indexes, indexes);
    project.run("check", 0);
}

#[test]
fn a_clear_entry_is_added_only_if_needed() {
    for (columns, alphas) in [(1, vec![]), (2, vec![255, 255, 0])] {
        let project = project_with(json!({"columns": columns}));
        project.write("table.hex", "0000ff\n6a6a6a");
        project.pack();
        assert_eq!(stored(&project, "sheet.png").1, alphas);
    }
}

#[test]
fn images_and_aseprite_files_give_tables() {
    let (grey, blue) = ([106, 106, 106], [0, 0, 255]);
    let swatches = RgbaImage::from_fn(12, 4, |x, _| color(if x < 8 { 0x0000ff } else { 0x6a6a6a }));
    for (file, bytes, alphas) in [
        ("t.png", png(&swatches), vec![]),
        ("t.png", indexed_png(&[blue, blue, grey].concat(), &[255, 9], 0), vec![255, 9]),
        ("t.ase", aseprite_palette(&[[0, 0, 255, 255], [0, 0, 255, 255], [106, 106, 106, 255]]), vec![0]),
    ] {
        let project = project_with(json!({}));
        project.spec(json!({"indexed": file, "columns": 1}));
        project.write(file, bytes);
        project.pack();
        let found = stored(&project, "sheet.png");
        assert_eq!((found.0, found.1), ([blue, blue, grey].concat(), alphas));
    }
}

#[test]
fn a_page_is_stale_if_its_indices_or_its_table_differ() {
    let project = project_with(json!({"columns": 1}));
    project.pack();
    let (colors, alphas, _) = stored(&project, "sheet.png");
    for (file, code) in [
        (indexed_png(&colors, &alphas, 2), 0),
        (indexed_png(&colors, &alphas, 3), 1),
        (indexed_png(&colors[..12], &alphas, 2), 1),
        (png(&solid(0x6a6a6a)), 1),
    ] {
        project.write("sheet.png", file);
        project.run("check", code);
        project.pack();
        assert_eq!(stored(&project, "sheet.png"), (colors.clone(), alphas.clone(), vec![2; 256]));
    }
}

#[test]
fn placeholders_take_the_nearest_entries_and_follow_the_art() {
    let project = project_with(json!({"frames": ["a", "missing"]}));
    project.palette(json!({"variants": {"red": {"map": {"#6a6a6a": "#ff0000"}, "only": "a"}}}));
    project.pack();
    assert!(project.frame("missing", None).pixels().any(|&pixel| pixel == color(0x6a6a6a)));
    assert!(project.frame("missing", Some("red")).pixels().any(|&pixel| pixel == color(0xff0000)));
}

#[test]
fn what_does_not_fit_is_named() {
    let project = project_with(json!({"columns": 3}));
    let mut art = solid(0x6a6a6a);
    art.put_pixel(5, 9, color(0x6a6a6b));
    project.art("b.png", &art);
    project.refuses("pack", &["`b` has #6a6a6b at (5, 9)", "table.hex", "nearest is #6a6a6a"]);

    project.art("b.png", &solid(0x6a6a6a));
    project.palette(json!({"variants": {"red": {"map": {"#6a6a6a": "#ff0000"}, "only": "a"}}}));
    project.refuses("pack", &["`red`", "#ff0000 in `a`", "#6a6a6a in `b`"]);

    for (count, words) in [(256, "no entry for clear pixels"), (257, "257 colours")] {
        project.write("table.hex", "6a6a6a\n".repeat(count));
        project.refuses("pack", &["table.hex", words]);
    }
    project.remove("table.hex");
    project.refuses("pack", &["table.hex", "does not exist"]);
}

#[test]
fn the_file_is_never_overwritten() {
    let project = project_with(json!({"columns": 1}));
    project.pack();
    project.spec(json!({"indexed": "sheet.png"}));
    let before = project.files();
    project.refuses("pack --force", &["sheet.png"]);
    assert_eq!(project.files(), before);
}

#[test]
fn watch_follows_the_table_and_a_swaps_file() {
    let project =
        project_with(json!({"columns": 1, "frames": [{"name": "a", "swap": {"from": ["#6a6a6a"], "to": "to.hex"}}]}));
    project.write("to.hex", "0000ff");
    let watching = Watching::start(&project, &[]);
    watching.written();
    for (file, text, index) in [("to.hex", "00ff00".to_owned(), 4), ("table.hex", format!("000000\n{}", table()), 5)] {
        project.write(file, text);
        watching.written();
        assert_eq!(stored(&project, "sheet.png").2, [index; 256]);
    }
}

/// Four pixels in a row, with the table's first four entries and one more grey.
fn row_of_indexes(kind: &str, indexes: [u8; 4]) -> Vec<u8> {
    let colors: [[u8; 3]; 5] = [[0, 0, 255], [255, 0, 255], [106; 3], [106; 3], [106; 3]];
    let mut file = Vec::new();
    match kind {
        "png" => {
            let mut encoder = png::Encoder::new(&mut file, 4, 1);
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(colors.as_flattened());
            encoder.set_trns(&[255, 0][..]);
            encoder.write_header().unwrap().write_image_data(&indexes).unwrap();
        }
        "gif" => {
            let mut encoder = gif::Encoder::new(&mut file, 4, 1, colors.as_flattened()).unwrap();
            encoder.write_frame(&gif::Frame::from_indexed_pixels(4, 1, indexes, Some(1))).unwrap();
        }
        "bmp" => {
            let mut encoder = image::codecs::bmp::BmpEncoder::new(&mut file);
            encoder.encode_with_palette(&indexes, 4, 1, image::ExtendedColorType::L8, Some(&colors)).unwrap();
        }
        "tga" => {
            file.extend([0, 1, 1, 0, 0, 5, 0, 24, 0, 0, 0, 0, 4, 0, 1, 0, 8, 0]);
            file.extend(colors.iter().flat_map(|&[red, green, blue]| [blue, green, red]).chain(indexes));
        }
        _ => file = indexed_row(&colors, 1, &indexes),
    }
    file
}

#[test]
fn indexed_art_keeps_an_index_at_which_the_table_has_its_colour() {
    for kind in ["png", "gif", "bmp", "tga", "ase"] {
        let project = project_with(json!({"cell": [4, 1], "columns": 1, "frames": [{"from": format!("b.{kind}")}]}));
        project.write(&format!("source/b.{kind}"), row_of_indexes(kind, [3, 2, 4, 0]));
        project.pack();
        // Entry 4 of the table is green.
        assert_eq!(stored(&project, "sheet.png").2, [3, 2, 2, 0], "{kind}");
        project.run("check", 0);

        project.write(&format!("source/b.{kind}"), row_of_indexes(kind, [2, 3, 4, 0]));
        project.run("check", 1);
        project.pack();
        assert_eq!(stored(&project, "sheet.png").2, [2, 3, 2, 0], "{kind}");
    }
}

#[test]
fn an_index_follows_its_pixel() {
    let to_green = json!({"map": {"#6a6a6a": "#00ff00"}});
    for (mut entry, expected) in [
        (json!({"from": "b.png", "flip": "x"}), vec![3, 0, 2, 3]),
        (json!({"from": "b.png", "slice": {"size": [2, 1], "at": [1, 0]}}), vec![0, 3]),
        (json!({"from": "b.png", "swap": to_green}), vec![4, 4, 0, 4]),
        (json!({"layers": ["b.png", "c.png"]}), vec![3, 3, 0, 2]),
        (json!({"layers": ["b.png", "grey.png"]}), vec![2; 4]),
        (json!({"from": "c.png"}), vec![3, 1, 2]),
    ] {
        entry["name"] = "x".into();
        let project = project_with(json!({"layout": "tight", "trim": true, "padding": 0, "frames": [entry]}));
        project.write("source/b.png", row_of_indexes("png", [3, 2, 0, 3]));
        project.write("source/c.png", row_of_indexes("png", [1, 3, 1, 2]));
        project.art("grey.png", &RgbaImage::from_pixel(4, 1, color(0x6a6a6a)));
        project.pack();
        assert_eq!(stored(&project, "sheet.png").2, expected, "{entry}");
    }
}

#[test]
fn frames_share_a_place_only_if_their_indices_are_equal_and_variants_keep_them() {
    let project = project_with(json!({"layout": "tight", "dedupe": true, "frames": ["b", "c", "d"]}));
    project.palette(json!({"variants": {"red": {"map": {"#6a6a6a": "#ff0000"}}}}));
    for (name, index) in [("b", 2), ("c", 3), ("d", 4)] {
        project.write(&format!("source/{name}.png"), row_of_indexes("png", [index; 4]));
    }
    let frames = &project.pack()["frames"];
    assert_eq!(frames["b"], frames["d"]);
    assert_ne!(frames["b"], frames["c"]);
    let indexes = stored(&project, "sheet.png").2;
    assert_eq!([2, 3].map(|wanted| indexes.iter().filter(|&&index| index == wanted).count()), [4, 4]);
    assert_eq!(stored(&project, "sheet.red.png").2, indexes);
}

#[test]
fn a_second_invisible_entry_is_kept() {
    let project = project_with(json!({"cell": [4, 1], "columns": 1, "frames": ["b"]}));
    project.write("table.hex", format!("00000000\n{}", &table()[7..]));
    project.write("source/b.png", row_of_indexes("png", [1, 2, 1, 2]));
    project.pack();
    assert_eq!(stored(&project, "sheet.png").2, [1, 2, 1, 2]);
}
