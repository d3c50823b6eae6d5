//! The `lut` export must give the baked sheets' pixels.

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::support::{Project, color, noise};

/// Team grey, also half clear, beside gold and a clear pixel.
fn unit() -> RgbaImage {
    let colors = [color(0x6a6a6a), Rgba([0x6a, 0x6a, 0x6a, 90]), color(0xe8c14a), Rgba([0; 4])];
    RgbaImage::from_fn(16, 16, |x, y| colors[(x + y) as usize % 4])
}

fn with_units(spec: serde_json::Value) -> Project {
    let project = Project::with_two_teams(spec);
    project.art("unit.png", &unit());
    project.art("rock.png", &unit());
    project
}

#[test]
fn the_table_has_the_colours_that_change_even_if_no_team_is_baked() {
    let project =
        with_units(json!({"variants": [], "exports": [{"format": "lut", "variants": "*", "transpose": true}]}));
    assert_eq!(project.pack()["meta"]["lut"], json!(["base", "red", "blue"]));
    let expected = RgbaImage::from_fn(3, 1, |x, _| color([0x6a6a6a, 0xa83228, 0x2a5aa8][x as usize]));
    assert_eq!(project.image("sheet.lut.png"), expected);
    project.spec(json!({}));
    assert_eq!((project.pack()["meta"].get("lut"), project.path("sheet.lut.png").exists()), (None, false));
}

#[test]
fn an_index_sheet_tells_two_results_of_a_colour_apart_on_every_page() {
    let mut spec = json!({"frames": ["unit", {"name": "rock", "team": false}], "extrude": 1, "max_size": 18, "dedupe": true, "exports": ["lut"]});
    let project = with_units(spec.clone());
    project.refuses("pack", &["#6a6a6a", "`red`", "`rock`", "`index`"]);
    spec["exports"] = json!([{"format": "lut", "index": true}]);
    project.spec(spec.clone());
    project.pack();
    let table = project.image("sheet.lut.png");
    assert_eq!(table.dimensions(), (256, 3));
    for page in ["sheet", "sheet.page1"] {
        for (row, variant) in (0..).zip(["", ".red", ".blue"]) {
            let mut drawn = project.image(&format!("{page}.index.png"));
            for pixel in drawn.pixels_mut().filter(|pixel| pixel[3] > 0) {
                let [r, g, b, _] = table.get_pixel(pixel[0].into(), row).0;
                *pixel = Rgba([r, g, b, pixel[3]]);
            }
            assert_eq!(drawn, project.image(&format!("{page}{variant}.png")), "{page}{variant}");
        }
    }
    // Equal frames stay apart, although no baked sheet shows why.
    spec["variants"] = json!([]);
    spec["exports"][0]["variants"] = json!("*");
    project.spec(spec);
    project.pack();
    assert_ne!(project.image("sheet.index.png"), project.image("sheet.page1.index.png"));
}

#[test]
fn a_change_of_alpha_and_too_many_colours_are_refused() {
    let project = with_units(json!({"exports": [{"format": "lut", "index": true}]}));
    project.art("photo.png", &noise(1, 16, 16));
    project.refuses("pack", &["256 colours"]);
    project.remove("source/photo.png");
    project.palette(json!({"variants": {"ghost": {"map": {"#e8c14aff": "#e8c14a80"}}}}));
    project.refuses("pack", &["alpha", "`ghost`", "`rock`"]);
}
