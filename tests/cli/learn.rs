//! `learn`, `colors`, and the recipe of docs/recolouring.md.

use image::{Rgba, RgbaImage};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::compare::{assert_contains, assert_same_image};
use crate::support::{Project, color, items, keys, noise, png, repo, seeded, solid};

fn docs_image(name: &str) -> RgbaImage {
    image::open(repo(&format!("docs/images/{name}.png"))).unwrap().into_rgba8()
}

fn knight(team: &str) -> RgbaImage {
    docs_image(&format!("knights/{team}"))
}

fn row(pixels: &[u32]) -> RgbaImage {
    RgbaImage::from_fn(pixels.len() as u32, 1, |x, _| Rgba(pixels[x as usize].to_be_bytes()))
}

fn learned(base: &[u32], copy: &[u32]) -> Value {
    let project = Project::new();
    project.write("base.png", png(&row(base)));
    project.write("copy.png", png(&row(copy)));
    project.json("learn base.png copy.png", 0)["palette"]["variants"]["copy"].take()
}

#[test]
fn the_recipe_gives_what_the_manual_shows() {
    let manual = std::fs::read_to_string(repo("docs/recolouring.md")).unwrap().replace('\r', "");
    let blocks = |language: &str| -> Vec<&str> {
        manual.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).collect()
    };
    let [spec, variants, palette] = blocks("json\n")[..] else { panic!("the recipe has three JSON blocks") };
    let [colors, learn, pack] = blocks("sh\nbakesheet ")[..] else { panic!("the recipe has three commands") };
    let [ramp, warning] = blocks("text\n")[..] else { panic!("the page shows two messages") };
    let project = Project::new();
    project.write("bakesheet.json", spec);
    for (folder, team) in [("source", "blue"), ("old", "red"), ("old", "green")] {
        project.write(&format!("{folder}/{team}.png"), png(&knight(team)));
    }

    assert_contains(&project.run(colors, 0).stdout, &[ramp.trim_end()]);
    assert_same_image(&project.image("colors.png"), &docs_image("knight-colors"), "knight-colors");
    assert_eq!(project.run(learn, 0).stdout, variants);
    project.write("palette.json", palette);
    assert_eq!(project.run(pack, 0).stderr, "");
    let teams = ["", ".red", ".green", ".gold", ".purple", ".teal", ".pink", ".black"];
    let sheets = teams.map(|team| project.image(&format!("sheets/sheet{team}.png")));
    assert_eq!(sheets[..3], ["blue", "red", "green"].map(knight));
    let shown = RgbaImage::from_fn(8 * 96, 96, |x, y| *sheets[x as usize / 96].get_pixel(x % 96 / 4, y / 4));
    assert_same_image(&shown, &docs_image("knight-teams"), "knight-teams");

    let mut drifted = knight("red");
    drifted.put_pixel(11, 13, color(0xd8443b));
    project.write("old/red.png", png(&drifted));
    assert_contains(&project.run(learn, 1).stderr, &[warning]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_learned_palette_packs_to_the_copy(targets in prop::collection::vec(0..7usize, 7)) {
        let colors = [0, 0x102030ff, 0x10203080, 0x10203040, 0x405060ff, 0x40506080, 0x70809080];
        let copy = row(&targets.iter().map(|&target| colors[target]).collect::<Vec<_>>());
        let project = Project::with_spec(json!({"cell": [7, 1], "columns": 1}));
        project.art("a.png", &row(&colors));
        project.write("copy.png", png(&copy));
        project.write("palette.json", project.run("learn source/a.png copy.png", 0).stdout);
        project.pack();
        prop_assert_eq!(project.frame("a", Some("copy")), copy);
    }
}

#[test]
fn a_key_has_an_alpha_only_where_it_matters() {
    let base = [0x111111ff, 0x11111180, 0x222222ff];
    assert_eq!(learned(&base, &base), json!([]));
    assert_eq!(learned(&base, &[0xaa0000ff, 0xaa000080, 0x222222ff]), json!({"map": {"#111111": "#aa0000"}}));
    assert_eq!(learned(&base, &[0x111111ff, 0xaa000080, 0x222222ff]), json!({"map": {"#11111180": "#aa0000"}}));
    assert_eq!(learned(&base, &[0, 0, 0x22222280]), json!({"map": {"#111111": "#00000000", "#222222": "#22222280"}}));
}

#[test]
fn strays_are_counted_over_a_whole_folder() {
    let project = Project::new();
    project.write_each(&["grey/a.png", "grey/sub/b.png", "same/a.png", "same/sub/b.png"], png(&solid(0x6a6a6a)));
    let mut copy = solid(0xc03028);
    project.write("red/a.png", png(&copy));
    copy.put_pixel(5, 9, color(0xc03029));
    copy.put_pixel(2, 10, Rgba([0; 4]));
    project.write("red/sub/b.png", png(&copy));
    let answer = project.json("learn grey red/ ./same", 1);
    assert_eq!(answer["palette"], json!({"variants": {"red": {"map": {"#6a6a6a": "#c03028"}}, "same": []}}));
    let [found] = items(&answer["diagnostics"]) else { panic!("{answer}") };
    assert_contains(found["message"].as_str().unwrap(), &["2 pixels", "(5, 9) in red/sub/b.png"]);
    let second = json!(
        {"variant": "red", "file": "red/sub/b.png", "x": 2, "y": 10, "color": "#00000000", "expected": "#c03028"}
    );
    assert_eq!(answer["strays"][1], second);
}

#[test]
fn variants_get_names_that_a_palette_accepts() {
    let project = Project::with_spec(json!({}));
    project.write_each(&["source/a.png", "red/a.png", "red.png", "a.dark.png", "page2.png"], png(&solid(1)));
    project.write("palette.json", project.run("learn source/a.png red/a.png a.dark.png page2.png", 0).stdout);
    assert_eq!(keys(&project.pack()["meta"]["pages"][0]["variants"]), ["red", "a_dark", "page_2"]);
    project.refuses("learn source/a.png red/a.png red.png", &["red/a.png and red.png", "rename"]);
}

#[test]
fn copies_that_do_not_match_are_named() {
    let project = Project::new();
    project.write_each(&["base/a.png", "base/b.png", "short/a.png"], png(&solid(1)));
    project.write("wide.png", png(&noise(1, 17, 16)));
    project.write_each(&["broken.png", "empty/notes.txt"], "text");
    project.refuses("learn base short", &["there is no short/b.png", "same file names"]);
    project.refuses("learn short base", &["there is no short/b.png"]);
    project.refuses("learn base empty", &["empty holds no images"]);
    project.refuses("learn base wide.png", &["base is a folder, but wide.png is not"]);
    project.refuses("learn base/a.png wide.png broken.png", &["wide.png is 17x16", "cannot read broken.png"]);
    project.refuses("learn base/a.png gone.png", &["gone.png", "does not exist"]);
    assert_eq!(project.run("learn base short", 2).stdout, "");
}

#[test]
fn colors_covers_every_sheet_but_no_placeholder() {
    let project = Project::with_spec(json!({"sheets": {"one": {"frames": ["a", "gone"]}, "two": {"frames": ["b"]}}}));
    project.art("a.png", &solid(0x6a6a6a));
    let mut b = solid(0x6a6a6a);
    b.put_pixel(0, 0, color(0xc03028));
    b.put_pixel(1, 0, Rgba([0xc0, 0x30, 0x28, 9]));
    b.put_pixel(2, 0, Rgba([0; 4]));
    project.art("b.png", &b);
    let expected =
        json!([{"color": "#6a6a6a", "pixels": 509, "frames": 2}, {"color": "#c03028", "pixels": 2, "frames": 1}]);
    assert_eq!(project.json("colors", 0)["colors"], expected);
    assert_eq!(items(&project.json("colors --sheet one", 0)["colors"]).len(), 1);
}

#[test]
fn the_printed_ramps_work_in_a_palette() {
    let project = Project::with_spec(json!({"cell": 24}));
    project.art("knight.png", &knight("blue"));
    project.palette(json!({"shared": {"blue": "#00f"}}));
    let printed = project.run("colors", 0).stdout;
    let (_, lines) = printed.split_once("For palette.json:").unwrap();
    let rest = r##""shared": {"blue": "#00f"}, "variants": {"x": {"from": "blue_2", "to": ["#100", "#200", "#300", "#400"]}}"##;
    project.write("palette.json", format!("{{{lines}, {rest}}}"));
    project.pack();
    assert_eq!(*project.frame("knight", Some("x")).get_pixel(11, 13), color(0x330000));
}

#[test]
fn a_picture_of_colours_replaces_only_a_file_of_ours() {
    let project = Project::with_spec(json!({}));
    project.art("a.png", &solid(1));
    project.pack();
    project.run("colors --image colors.png", 0);
    project.run("diff sheet.json sheet.json --image diff.png", 0);
    project.art("a.png", &solid(2));
    project.run("colors --image colors.png", 0);
    assert!(project.image("colors.png").pixels().any(|&pixel| pixel == color(2)));

    project.write("mine.png", png(&solid(3)));
    project.run("colors --image diff.png", 0);
    project.refuses("colors --image mine.png", &["mine.png", "--force"]);
    project.run("colors --image mine.png --force", 0);
    for used in ["source/a.png", "sheet.png", "bakesheet.json"] {
        project.refuses(&format!("colors --image {used} --force"), &[used]);
    }
}

#[test]
fn init_prints_the_learn_commands() {
    let project = Project::new();
    for team in ["blue", "green", "red"] {
        project.art(&format!("knight_{team}.png"), &knight(team));
        project.art(&format!("{team}/left.png"), &image::imageops::flip_horizontal(&knight(team)));
        project.art(&format!("{team}/fallen.png"), &image::imageops::rotate90(&knight(team)));
    }
    // These are no recolours.
    project.art_each(&["step_0.png", "step_1.png"], &image::imageops::rotate180(&knight("blue")));
    project.numbered_art([solid(1), solid(2), noise(1, 16, 16), noise(2, 16, 16)]);
    let printed = project.run("init", 0).stdout;
    let commands: Vec<&str> = printed.lines().filter_map(|line| line.strip_prefix("  bakesheet learn ")).collect();
    let files = "source/knight_blue.png source/knight_green.png source/knight_red.png";
    assert_eq!(commands, ["source/blue source/green source/red", files]);
    for arguments in commands {
        project.run(&format!("learn {arguments}"), 0);
    }
}

#[test]
fn a_photo_is_refused_at_the_limit_on_colours() {
    let project = Project::new();
    project.write("a.png", png(&noise(1, 740, 700)));
    project.write("b.png", png(&noise(2, 740, 700)));
    project.refuses("learn a.png b.png", &["b.png", "limit of 500,000"]);
}
