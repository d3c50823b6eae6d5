//! Sheets as they are really saved: with gaps, spare edges, several templates, and in old formats.

use image::{DynamicImage, ImageFormat, RgbaImage, imageops};
use serde_json::{Value, json};

use crate::support::{Project, color, crop, keys, noise, placed, rect, repo};

fn saved(image: &RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    DynamicImage::from(image.clone()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn blank_pieces_and_a_clear_leftover_strip_are_left_out() {
    let entry = json!({"name": "{a,b}", "from": "tiles.png", "slice": {"skip_blank": true}});
    let project = Project::with_spec(json!({"frames": [entry]}));
    let mut sheet = placed(&noise(1, 16, 16), [53, 20], [0, 0]);
    imageops::replace(&mut sheet, &noise(2, 16, 16), 32, 0);
    project.art("tiles.png", &sheet);
    project.pack();
    assert_eq!(project.frame("b", None), noise(2, 16, 16));

    imageops::replace(&mut sheet, &noise(3, 1, 1), 50, 3);
    project.art("tiles.png", &sheet);
    project.refuses("pack", &["tiles.png", "53x20"]);
    project.spec(json!({"frames": [{"from": "tiles.png", "slice": {"columns": 3}}]}));
    assert_eq!(keys(&project.pack()["frames"]).len(), 3);
}

#[test]
fn the_grid_can_be_as_wide_as_its_source() {
    let project = Project::with_spec(json!({"columns": "source", "frames": [{"from": "map.png", "slice": {}}]}));
    project.art("map.png", &noise(1, 48, 32));
    assert_eq!(rect(&project.pack()["frames"]["map_4"]), [16, 16, 16, 16]);
    assert_eq!(project.image("sheet.png"), noise(1, 48, 32));
    project.spec(json!({"columns": "source", "frames": ["hero"]}));
    project.refuses("pack", &["columns"]);
}

#[test]
fn at_picks_one_template_of_many() {
    let tile = |template: serde_json::Value, art: &RgbaImage| {
        let project = Project::with_spec(
            json!({"autotiles": {"t": {"kind": "edge16", "frames": "t_{mask}", "template": template}}}),
        );
        project.art("a2.png", art);
        project.pack();
        project.frame("t_5", None)
    };
    let all = noise(1, 96, 96);
    let alone = tile(json!({"from": "a2.png", "layout": "rpgmaker"}), &crop(&all, [64, 48, 32, 48]));
    assert_eq!(tile(json!({"from": "a2.png", "layout": "rpgmaker", "at": [2, 1]}), &all), alone);
}

#[test]
fn bmp_and_tga_are_read_only_where_they_are_spelt_out() {
    let project =
        Project::with_spec(json!({"frames": [{"name": "x", "from": "a.bmp"}, {"files": "*.tga"}, {"files": "*"}]}));
    project.write("source/a.bmp", saved(&noise(1, 16, 16), ImageFormat::Bmp));
    project.write("source/b.TGA", saved(&noise(2, 16, 16), ImageFormat::Tga));
    project.write("source/sketch.bmp", "not even an image");
    project.art("c.png", &noise(3, 16, 16));
    assert_eq!(keys(&project.pack()["frames"]), ["x", "b", "c"]);
    assert_eq!([project.frame("x", None), project.frame("b", None)], [noise(1, 16, 16), noise(2, 16, 16)]);
    for (file, format) in [("a.bmp", ImageFormat::Bmp), ("b.TGA", ImageFormat::Tga)] {
        project.write(&format!("source/{file}"), &saved(&noise(1, 16, 16), format)[..300]);
        project.refuses("pack", &[file]);
    }
}

#[test]
fn a_jpeg_is_read_and_a_cut_one_is_refused() {
    for (file, expected) in [("ramp.jpg", [200, 120, 40]), ("ramp-grey.jpg", [135; 3])] {
        let bytes = std::fs::read(repo(&format!("pixels/fixtures/{file}"))).unwrap();
        let project = Project::with_spec(json!({"cell": 64, "frames": [{"files": "*.jpg"}]}));
        project.write("source/a.jpg", &bytes);
        project.pack();
        let [r, g, b, alpha] = project.frame("a", None).get_pixel(50, 30).0;
        assert!([r, g, b].into_iter().zip(expected).all(|(found, wanted)| found.abs_diff(wanted) < 4), "{r} {g} {b}");
        assert_eq!(alpha, 255);
        project.write("source/a.jpg", &bytes[..bytes.len() - 100]);
        project.refuses("pack", &["a.jpg", "cut short"]);
    }
}

#[test]
fn layers_whose_rows_differ_need_columns_unless_they_hold_the_same_pieces() {
    let stack = |names: &str, layers: Value, slice: Value| json!({"frames": [{"name": names, "layers": layers, "slice": slice}]});
    let project = Project::with_spec(stack("a{0..3}", json!(["narrow.png", "wide.png"]), json!({})));
    let wide = noise(2, 48, 32);
    project.art("narrow.png", &noise(1, 32, 32));
    project.art("wide.png", &wide);
    project.refuses("pack", &["source/narrow.png has 2 pieces", "source/wide.png has 3", r#""columns": 2"#]);

    project.art("narrow.png", &RgbaImage::new(32, 32));
    let own = |file: &str, columns: u32| json!({"from": file, "slice": {"columns": columns}});
    project.art("tall.png", &RgbaImage::new(32, 48));
    for (names, layers, slice, [x, y]) in [
        ("{b,c,a}", json!(["narrow.png", "wide.png"]), json!({"columns": 2}), [0, 16]),
        ("{b,c,a}", json!([own("narrow.png", 2), own("wide.png", 3)]), json!({}), [32, 0]),
        ("{b,c,a}", json!(["tall.png", "wide.png"]), json!({}), [32, 0]),
        ("{b,a}", json!(["narrow.png", "wide.png"]), json!({}), [16, 0]),
    ] {
        project.spec(stack(names, layers, slice));
        project.pack();
        assert_eq!(project.frame("a", None), crop(&wide, [x, y, 16, 16]));
    }
}

#[test]
fn a_count_gives_the_size_of_the_pieces() {
    let project =
        Project::with_spec(json!({"layout": "tight", "companions": {"glow": {"suffix": "_glow"}}, "frames": [
        {"files": "{*x}_strip{*n}.png", "name": "{*x}", "slice": {"count": "{*n}"}},
        {"files": "grid{*c}x{*r}.png", "slice": {"count": ["{*c}", "{*r}"], "margin": 1, "spacing": 2}}]}));
    project.art("run_strip3.png", &noise(1, 30, 7));
    project.art("run_strip3_glow.png", &noise(4, 30, 7));
    project.art("hit_strip02.png", &noise(2, 8, 9));
    project.art("grid3x2.png", &noise(3, 21, 12));
    let atlas = project.pack();
    assert_eq!(keys(&atlas["frames"]).len(), 2 + 3 + 6);
    assert_eq!(project.frame("hit_1", None), crop(&noise(2, 8, 9), [4, 0, 4, 9]));
    assert_eq!(project.frame("grid3x2_5", None), crop(&noise(3, 21, 12), [15, 7, 5, 4]));
    assert_eq!(
        crop(&project.image("sheet.glow.png"), rect(&atlas["frames"]["run_2"])),
        crop(&noise(4, 30, 7), [20, 0, 10, 7])
    );

    for (file, word) in [("a_strip7.png", "7 equal columns"), ("a_strip0.png", "`0`"), ("a_stripes.png", "`es`")] {
        project.art(file, &noise(1, 30, 7));
        project.refuses("pack", &[file, word]);
        project.remove(&format!("source/{file}"));
    }
}

#[test]
fn rectangles_have_their_own_sizes_and_short_edges_are_padded() {
    let art = noise(1, 32, 31);
    let with = |slice: serde_json::Value| {
        let project = Project::with_spec(json!({"frames": [{"from": "a.png", "slice": slice}]}));
        project.art("a.png", &art);
        project
    };
    let corner = placed(&crop(&art, [16, 16, 16, 15]), [16, 16], [0, 0]);
    for (slice, last, wanted) in [
        (json!({"rects": [[0, 0, 20, 3], [5, 9, 4, 6]]}), "a_1", &crop(&art, [5, 9, 4, 6])),
        (json!({"rects": [[16, 16, 16, 16]], "pad_edges": true}), "a", &corner),
        (json!({"pad_edges": true}), "a_3", &corner),
        (json!({"pad_edges": true, "skip_blank": true}), "a_3", &corner),
        (json!({"count": [2, 2], "pad_edges": true}), "a_3", &corner),
    ] {
        let project = with(slice);
        assert_eq!(keys(&project.pack()["frames"]).last(), Some(&last));
        assert_eq!(&project.frame(last, None), wanted);
    }
    for (slice, word) in [
        (json!({}), "pad_edges"),
        (json!({"rects": [[16, 16, 16, 16]]}), "need 32x32"),
        (json!({"rects": [[40, 0, 1, 1]], "pad_edges": true}), "need 41x31"),
        (json!({"rects": [0, 0, 4, 4]}), "a list of `[x, y, w, h]`"),
        (json!({"rects": []}), "at least one"),
        (json!({"rects": [[0, 0, 4, 4]], "margin": 1}), "`margin` cannot"),
        (json!({"count": 2, "size": 16}), "`size` cannot"),
        (json!({"count": "{*n}"}), "capture it"),
    ] {
        with(slice).refuses("pack", &[word]);
    }
}

#[test]
fn a_glob_does_not_cut_up_the_file_that_replaces_a_piece() {
    for slice in [json!({"count": 2}), json!({"rects": [[0, 0, 8, 8], [8, 0, 8, 8]]})] {
        let project = Project::with_spec(json!({"layout": "tight", "frames": [{"files": "*", "slice": slice}]}));
        project.art_each(&["a.png", "a_0.png"], &noise(1, 16, 8));
        let [x, y, ..] = rect(&project.pack()["frames"]["a_1"]);
        project.paint("sheet.png", [x, y, 1, 1], color(0x123456));
        project.run("adopt", 0);
        project.run("check --deny warnings", 0);
        assert_eq!(keys(&project.atlas()["frames"]), ["a_0", "a_1", "a_0_0", "a_0_1"]);
        assert_eq!(*project.frame("a_1", None).get_pixel(0, 0), color(0x123456));
    }
}
