//! The contact sheet of `diff --image`.

use image::{Rgba, RgbaImage, imageops};
use serde_json::{Value, json};

use crate::support::{Project, color, noise, placed, png, solid};

const CHANGED: u32 = 0xff2d95;
const RING: u32 = 0xffe14d;
const RED: u32 = 0xc80000;
const GREEN: u32 = 0x00c800;
const BLUE: u32 = 0x0000c8;

/// Writes `<side>.json` and `<side>.png`, as a flat atlas.
fn side(project: &Project, side: &str, image: &RgbaImage, atlas: Value) {
    project.write(&format!("{side}.png"), png(image));
    project.write(&format!("{side}.json"), atlas.to_string());
}

fn one_frame(project: &Project, name: &str, image: &RgbaImage) {
    side(project, name, image, json!({"frames": {"hero": {"x": 0, "y": 0, "w": image.width(), "h": image.height()}}}));
}

fn picture_of(project: &Project, code: i32) -> RgbaImage {
    project.run("diff old.json new.json --image diff.png", code);
    project.image("diff.png")
}

fn compared(before: &RgbaImage, after: &RgbaImage) -> RgbaImage {
    let project = Project::new();
    one_frame(&project, "old", before);
    one_frame(&project, "new", after);
    picture_of(&project, i32::from(before != after))
}

pub fn count(picture: &RgbaImage, rgb: u32) -> usize {
    let wanted = color(rgb);
    picture.pixels().filter(|&&pixel| pixel == wanted).count()
}

/// The left, top, width and height of all that has a colour.
pub fn extent(picture: &RgbaImage, rgb: u32) -> [u32; 4] {
    let found: Vec<_> = picture.enumerate_pixels().filter(|&(_, _, pixel)| *pixel == color(rgb)).collect();
    let (xs, ys) = (found.iter().map(|&(x, _, _)| x), found.iter().map(|&(_, y, _)| y));
    let (x, y) = (xs.clone().min().expect("the colour is there"), ys.clone().min().unwrap());
    [x, y, xs.max().unwrap() + 1 - x, ys.max().unwrap() + 1 - y]
}

pub fn with_pixel(image: &RgbaImage, x: u32, y: u32, rgb: u32) -> RgbaImage {
    let mut image = image.clone();
    image.put_pixel(x, y, color(rgb));
    image
}

#[test]
fn one_pixel_is_a_hard_square_in_each_panel_with_a_ring_around_it() {
    let picture = compared(&with_pixel(&solid(BLUE), 3, 9, RED), &with_pixel(&solid(BLUE), 3, 9, GREEN));
    let ([art_x, art_y, ..], before, after) = (extent(&picture, BLUE), extent(&picture, RED), extent(&picture, GREEN));
    let [x, y, w, h] = extent(&picture, CHANGED);
    assert_eq!(before, [art_x + 3 * 16, art_y + 9 * 16, 16, 16]);
    assert_eq!(after, [(before[0] + x) / 2, before[1], 16, 16]);
    assert_eq!([y, w, h], [before[1], 16, 16]);
    assert_eq!(count(&picture, BLUE), 2 * 255 * 16 * 16);
    for (x, y) in [(x - 5, y), (x + w + 4, y), (x, y - 5), (x, y + h + 4)] {
        assert_eq!(*picture.get_pixel(x, y), color(RING));
    }
}

#[test]
fn one_pixel_of_a_large_frame_is_enlarged_wherever_it_is() {
    let large = RgbaImage::from_pixel(832, 1344, color(BLUE));
    for (x, y) in [(0, 0), (400, 700), (831, 1343)] {
        let picture = compared(&large, &with_pixel(&large, x, y, GREEN));
        assert_eq!([count(&picture, GREEN), count(&picture, CHANGED)], [64, 64]);
    }
}

#[test]
fn far_apart_pixels_survive_the_reduction_of_a_huge_frame() {
    let wide = RgbaImage::from_pixel(16_384, 3, color(BLUE));
    let picture = compared(&wide, &with_pixel(&with_pixel(&wide, 1, 1, GREEN), 16_383, 2, GREEN));
    assert!(picture.width() <= 4200);
    assert_eq!(count(&picture, CHANGED), 2);
}

#[test]
fn translucent_art_shows_the_checkerboard() {
    let black = |alpha| RgbaImage::from_pixel(16, 16, Rgba([0, 0, 0, alpha]));
    let picture = compared(&black(0), &black(128));
    for square in [0xa9bcd0, 0x98adc4, 0x545e68, 0x4c5662] {
        assert_eq!(count(&picture, square), 256 * 256 / 2, "{square:x}");
    }
    assert!(picture.pixels().all(|pixel| pixel[3] == 255));
}

#[test]
fn a_resized_frame_marks_what_only_one_side_has() {
    let picture = compared(&RgbaImage::from_pixel(1, 1, color(BLUE)), &RgbaImage::from_pixel(2, 1, color(BLUE)));
    assert_eq!([count(&picture, BLUE), count(&picture, CHANGED)], [3 * 32 * 32, 32 * 32]);
}

#[test]
fn no_difference_is_a_small_picture_with_no_art() {
    let picture = compared(&solid(BLUE), &solid(BLUE));
    assert!(picture.height() < 120 && count(&picture, 0xeef0f5) > 0);
    assert_eq!(count(&picture, BLUE), 0);
}

#[test]
fn added_removed_and_team_only_changes_are_drawn() {
    let project = Project::with_spec(json!({"frames": ["ant", "gone"], "out": "old"}));
    project.palette(json!({"teams": {"red": {"body_mid": "#a83228"}}}));
    for (name, rgb) in [("ant.png", 0x6a6a6a), ("gone.png", RED), ("fresh.png", GREEN)] {
        project.art(name, &solid(rgb));
    }
    project.run("pack", 0);
    project.spec(json!({"frames": ["fresh", "ant"], "out": "new"}));
    project.palette(json!({"teams": {"red": {"body_mid": "#ff8000"}}}));
    project.run("pack", 0);
    project.run("diff old/sheet.json new/sheet.json --image diff.png", 1);
    let picture = project.image("diff.png");
    assert_eq!([RED, GREEN, 0xa83228, 0xff8000, CHANGED].map(|rgb| count(&picture, rgb)), [256 * 256; 5]);
}

#[test]
fn a_change_without_pixels_is_written_out() {
    let project = Project::new();
    let frames = json!({"hero": {"x": 0, "y": 0, "w": 16, "h": 16}});
    let atlas = |fps| json!({"frames": frames, "anims": {"walk": {"frames": ["hero"], "fps": fps}}});
    side(&project, "old", &solid(BLUE), atlas(8));
    let [faster, fastest] = [12, 24].map(|fps| {
        side(&project, "new", &solid(BLUE), atlas(fps));
        picture_of(&project, 1)
    });
    assert!(faster != fastest, "the two speeds give the same picture");
}

/// Each of the frames has one pixel turned green.
fn many_changes(frames: u32) -> Project {
    let project = Project::new();
    let corners = (0..frames).map(|index| (index % 64 * 16, index / 64 * 16));
    let entries: serde_json::Map<_, _> =
        corners.clone().map(|(x, y)| (format!("at_{x}_{y}"), json!({"x": x, "y": y, "w": 16, "h": 16}))).collect();
    let mut sheet = RgbaImage::new(1024, frames.div_ceil(64) * 16);
    imageops::tile(&mut sheet, &noise(1, 16, 16));
    side(&project, "old", &sheet, json!({"frames": entries}));
    for (x, y) in corners {
        sheet.put_pixel(x + 5, y + 7, color(GREEN));
    }
    side(&project, "new", &sheet, json!({"frames": entries}));
    project
}

#[test]
fn five_hundred_changes_are_all_shown_and_the_same_on_any_thread_count() {
    let project = many_changes(500);
    let picture = picture_of(&project, 1);
    assert_eq!([count(&picture, GREEN), count(&picture, CHANGED)], [500 * 16; 2]);
    project.run("diff old.json new.json --image again.png --jobs 1", 1);
    let files = project.files();
    assert_eq!(files["diff.png"], files["again.png"]);
}

#[test]
fn thousands_of_changes_stay_within_bounds() {
    let picture = picture_of(&many_changes(4000), 1);
    assert!(picture.width().max(picture.height()) <= 16_384 && picture.width() * picture.height() <= 32_000_000);
    assert!((500..=1200).contains(&(count(&picture, CHANGED) / 16)));
}

#[test]
fn a_trimmed_frame_on_a_later_page_is_shown_whole() {
    let project = Project::new();
    project.write("first.png", png(&solid(BLUE)));
    for (name, rgb) in [("old", RED), ("new", GREEN)] {
        let gem = json!({"x": 0, "y": 0, "w": 2, "h": 2, "page": 1, "trim": {"x": 4, "y": 4, "w": 16, "h": 16}});
        let own = format!("{name}-gem.png");
        let pages = ["first.png", &own].map(|image| json!({"image": image, "w": 16, "h": 16}));
        let atlas = json!({"frames": {"gem": gem}, "meta": {"version": 1, "pages": pages}});
        project.write(&own, png(&placed(&RgbaImage::from_pixel(2, 2, color(rgb)), [16, 16], [0, 0])));
        project.write(&format!("{name}.json"), atlas.to_string());
    }
    let picture = picture_of(&project, 1);
    let [x, y, ..] = extent(&picture, 0xa9bcd0);
    assert_eq!(extent(&picture, RED), [x + 64, y + 64, 32, 32]);
    assert_eq!([GREEN, CHANGED, BLUE].map(|rgb| count(&picture, rgb)), [32 * 32, 32 * 32, 0]);
}

#[test]
fn several_sheets_share_one_picture_even_if_git_has_none_of_them() {
    let project = Project::new();
    assert!(project.git("init -q") && project.git("commit -q --allow-empty -m start"));
    for (folder, rgb) in [("a", RED), ("b", GREEN)] {
        project.write(&format!("{folder}/bakesheet.json"), "{}");
        project.write(&format!("{folder}/source/hero.png"), png(&solid(rgb)));
    }
    project.run("pack a b", 0);
    project.run("diff --project a --project b --image diff.png", 1);
    let picture = project.image("diff.png");
    assert_eq!([RED, GREEN].map(|rgb| count(&picture, rgb)), [256 * 256; 2]);
    assert!(extent(&picture, RED)[1] + 256 < extent(&picture, GREEN)[1]);
}
