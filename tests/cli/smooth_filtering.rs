//! `bleed` and `premultiply`.

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::support::{Project, color, placed, png};

const CLEAR: Rgba<u8> = Rgba([0; 4]);

fn bled(rgb: u32) -> Rgba<u8> {
    let [red, green, blue, _] = color(rgb).0;
    Rgba([red, green, blue, 0])
}

fn dot(rgb: u32, at: [i64; 2]) -> RgbaImage {
    placed(&RgbaImage::from_pixel(1, 1, color(rgb)), [3, 3], at)
}

#[test]
fn a_clear_pixel_takes_its_first_visible_neighbour() {
    let project = Project::with_spec(json!({"cell": 3, "columns": 1, "bleed": true}));
    let order = [[1, 0], [0, 1], [2, 1], [1, 2], [0, 0], [2, 0], [0, 2], [2, 2]];
    for first in 0..order.len() {
        let mut art = RgbaImage::new(3, 3);
        for (index, &[x, y]) in order.iter().enumerate().skip(first) {
            art.put_pixel(x, y, color(index as u32 + 1));
        }
        project.art(&format!("{first}.png"), &art);
    }
    assert_eq!(project.pack()["meta"]["bleed"], true);
    let sheet = project.image("sheet.png");
    for first in 0..8 {
        assert_eq!(sheet[(1, 3 * first + 1)], bled(first + 1));
    }
}

#[test]
fn colour_bleeds_into_the_padding_in_every_team_but_never_into_another_frame() {
    let project = Project::with_two_teams(json!({"cell": 3, "columns": 2, "padding": [0, 1], "bleed": true}));
    project.art("a.png", &dot(0x6a6a6a, [2, 2]));
    project.art_each(&["b.png", "c.png"], &dot(0x0000ff, [2, 0]));
    project.pack();
    let red = project.image("sheet.red.png");
    assert_eq!([red[(1, 2)], red[(2, 3)], red[(3, 2)], red[(0, 0)]], [bled(0xa83228), bled(0xa83228), CLEAR, CLEAR]);
}

#[test]
fn colour_bleeds_across_the_edge_of_a_band() {
    let project = Project::with_spec(json!({"cell": [4096, 7], "columns": 1, "padding": 1, "bleed": true}));
    project.art("a.png", &RgbaImage::new(4096, 7));
    project.art("b.png", &RgbaImage::from_pixel(4096, 7, color(0x123456)));
    project.pack();
    let sheet = project.image("sheet.png");
    assert_eq!([sheet[(9, 6)], sheet[(9, 7)]], [CLEAR, bled(0x123456)]);
}

#[test]
fn only_with_bleed_does_a_clear_pixels_colour_make_a_page_stale() {
    for bleed in [true, false] {
        let project = Project::with_spec(json!({"cell": 3, "bleed": bleed}));
        project.art("a.png", &dot(0xffffff, [1, 1]));
        project.pack();
        let mut sheet = project.image("sheet.png");
        project.write("sheet.png", png(&sheet));
        project.run("check", 0);
        sheet.put_pixel(0, 0, bled(0x010203));
        project.write("sheet.png", png(&sheet));
        project.run("check", bleed.into());
    }
}

#[test]
fn colours_are_premultiplied_after_the_swap_and_loose_frames_stay_straight() {
    let project = Project::with_two_teams(json!({"cell": 1, "premultiply": true, "exports": ["frames", "libgdx"]}));
    let art = RgbaImage::from_pixel(1, 1, Rgba([0x6a, 0x6a, 0x6a, 128]));
    project.art("a.png", &art);
    assert_eq!(project.pack()["meta"]["premultiplied"], true);
    assert_eq!(project.image("sheet.png")[(0, 0)], Rgba([53, 53, 53, 128]));
    assert_eq!(project.image("sheet.red.png")[(0, 0)], Rgba([84, 25, 20, 128]));
    assert_eq!(project.image("sheet/base/a.png"), art);
    project.write("sheet.red.png", png(&project.image("sheet.red.png")));
    project.run("check", 0);
    for atlas in ["json", "atlas"] {
        project.run(&format!("unpack sheet.{atlas} --out {atlas}"), 0);
        assert_eq!(project.image(&format!("{atlas}/a.png")), art);
    }
}

#[test]
fn keys_that_do_not_go_together_are_refused() {
    for (spec, words) in [
        (json!({"bleed": true, "premultiply": true}), ["`premultiply`", "`bleed`"]),
        (json!({"bleed": true, "indexed": true}), ["`bleed`", "`indexed`"]),
        (json!({"premultiply": true, "indexed": true}), ["`premultiply`", "`indexed`"]),
        (json!({"premultiply": true, "exports": ["lut"]}), ["`premultiply`", "lut"]),
    ] {
        let project = Project::with_two_teams(spec);
        project.art("a.png", &RgbaImage::from_pixel(16, 16, color(0x6a6a6a)));
        project.refuses("pack", &words);
    }
}
