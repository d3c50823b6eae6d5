//! Which frames and animations a spec and its files declare, and what a mirrored frame takes from its original.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::support::{Project, crop, items, keys, noise, repo, solid};

/// An Aseprite file of one layer, whose frames last 250 ms.
#[derive(Default)]
struct AsepriteFile {
    frames: Vec<RgbaImage>,
    /// Each tag's name, first frame and last frame.
    tags: Vec<(&'static str, u16, u16)>,
    /// The side and the pivot of a square slice called `s`, in the top left corner.
    slice: Option<(u32, [u32; 2])>,
}

impl AsepriteFile {
    /// Frame `n` is the noise of `seed + n`.
    fn animated(seed: u64, count: u64) -> Self {
        Self { frames: (0..count).map(|step| noise(seed + step, 16, 16)).collect(), ..Self::default() }
    }

    fn save(&self, project: &Project, name: &str) {
        let u16s = |values: &[u16]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
        let u32s = |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
        let text = |text: &str| [u16s(&[text.len() as u16]), text.into()].concat();
        let chunk = |kind: u16, parts: &[Vec<u8>]| {
            let body = parts.concat();
            [u32s(&[body.len() as u32 + 6]), u16s(&[kind]), body].concat()
        };

        let mut tags = u16s(&[self.tags.len() as u16, 0, 0, 0, 0]);
        for &(name, first, last) in &self.tags {
            tags.extend([u16s(&[first, last]), vec![0; 13], text(name)].concat());
        }
        let mut chunks = vec![chunk(0x2004, &[u16s(&[1, 0, 0, 0, 0, 0, 255, 0]), text("art")]), chunk(0x2018, &[tags])];
        if let Some((side, [x, y])) = self.slice {
            chunks.push(chunk(0x2022, &[u32s(&[1, 2, 0]), text("s"), u32s(&[0, 0, 0, side, side, x, y])]));
        }
        let [w, h] = [self.frames[0].width() as u16, self.frames[0].height() as u16];
        let mut file = u16s(&[0, 0, 0xa5e0, self.frames.len() as u16, w, h, 32, 1]);
        file.resize(128, 0);
        for image in &self.frames {
            chunks.push(chunk(0x2005, &[vec![0; 6], vec![255], vec![0; 9], u16s(&[w, h]), image.to_vec()]));
            file.extend(chunk(0xf1fa, &[u16s(&[chunks.len() as u16, 250, 0, 0, 0]), chunks.concat()]));
            chunks.clear();
        }
        let length = u32s(&[file.len() as u32]);
        file[..4].copy_from_slice(&length);
        project.write(&format!("source/{name}"), file);
    }
}

fn steps(atlas: &Value, anim: &str) -> usize {
    items(&atlas["anims"][anim]["frames"]).len()
}

#[test]
fn one_animation_never_replaces_a_step_of_another() {
    for spec in [
        json!({}),
        json!({"frames": [{"from": "attack_2.ase"}, {"from": "attack.ase"}]}),
        json!({"frames": [{"name": "attack_{0..3}", "from": "attack.ase"}, {"files": "*"}]}),
    ] {
        let project = Project::with_spec(spec.clone());
        AsepriteFile::animated(0, 4).save(&project, "attack.ase");
        AsepriteFile::animated(10, 3).save(&project, "attack_2.ase");
        project.run("pack --deny warnings", 0);
        assert_eq!(["attack", "attack_2"].map(|anim| steps(&project.atlas(), anim)), [4, 3], "{spec}");
        assert_eq!(project.frame("attack_2", None), noise(2, 16, 16), "{spec}");
        assert_eq!(project.frame("attack_2_0", None), noise(10, 16, 16), "{spec}");
    }
}

#[test]
fn an_animated_file_of_any_kind_replaces_no_derived_frame() {
    for kind in ["gif", "png", "webp"] {
        let template = json!({"from": "tiles.png", "layout": "minitiles"});
        let project = Project::with_spec(json!({
            "cell": 8,
            "frames": ["e", {"name": "copy", "copy": "e"}, {"name": "cut", "from": "tiles.png", "slice": {}}],
            "anims": {"e": {"frames": "e"}, "w": {"copy": "e", "flip": "x"}},
            "autotiles": {"walls": {"kind": "edge16", "frames": "wall_{mask}", "template": template}},
        }));
        project.art("e.png", &noise(1, 8, 8));
        project.art("tiles.png", &noise(2, 40, 8));
        project.pack();
        let blink = std::fs::read(repo(&format!("pixels/fixtures/blink.{kind}"))).unwrap();
        for frame in ["copy", "cut", "w_0", "wall_5"] {
            project.write(&format!("source/{frame}.{kind}"), &blink);
        }
        assert_eq!(project.codes("check", 0), ["unused-source"; 4], "{kind}");
    }
}

#[test]
fn one_sliced_file_never_replaces_a_piece_of_another() {
    let project = Project::with_spec(json!({"cell": 16, "frames": [{"files": "*", "slice": {}}]}));
    project.art("run.png", &noise(1, 32, 16));
    project.art("run_1.png", &noise(2, 32, 16));
    assert_eq!(keys(&project.pack()["frames"]), ["run_0", "run_1", "run_1_0", "run_1_1"]);
    assert_eq!(project.frame("run_1", None), crop(&noise(1, 32, 16), [16, 0, 16, 16]));
}

fn with_range(pattern: &str) -> Project {
    let fx = json!({"a": {"first": 1, "last": 2, "half": 1}, "b": {"first": 1, "last": 0, "half": 2.5}});
    let vars = json!({"n": 2, "wide": "02", "word": "many", "below": -1, "span": "0..3", "fx": fx});
    Project::with_spec(json!({"vars": vars, "frames": [pattern]}))
}

#[test]
fn a_range_may_start_or_end_in_a_var() {
    for (pattern, expected) in [
        ("{0..{n}}", "0 1 2"),
        ("{{n}..0}", "2 1 0"),
        ("{00..{n}}", "00 01 02"),
        ("{1..{wide}}", "01 02"),
        ("{fx}{0..{fx.last}}", "a0 a1 a2 b0"),
        ("{{fx.first}..{fx.last}}{fx}", "1a 2a 1b 0b"),
        ("{{1..{n}},wait...}", "1 2 wait..."),
    ] {
        assert_eq!(keys(&with_range(pattern).pack()["frames"]).join(" "), expected, "{pattern}");
    }
}

#[test]
fn a_range_follows_the_var_that_an_animations_key_binds() {
    let project = Project::with_spec(json!({
        "vars": {"fx": {"a": {"last": 2}, "b": {"last": 1}}},
        "frames": ["{fx}_{0..{fx.last}}"],
        "anims": {"{fx}": {"frames": "{fx}_{0..{fx.last}}"}},
    }));
    let atlas = project.pack();
    assert_eq!([steps(&atlas, "a"), steps(&atlas, "b")], [3, 2]);
}

#[test]
fn a_malformed_range_is_an_error_not_plain_text() {
    for (pattern, words) in [
        ("{0..{word}}", "the var `word` gives `many`"),
        ("{{below}..3}", "the var `below` gives `-1`"),
        ("{fx}{0..{fx.half}}", "`b` in the var `fx` gives `2.5`"),
        ("{0..{fx}}", "the var `fx` gives `a`"),
        ("{0..n}", "`{0..{last}}`"),
        ("{0..{1,2}}", "neither a whole number nor a var"),
        ("{0..{n}..2}", "neither a whole number nor a var"),
        ("{0..1{n}}", "neither a whole number nor a var"),
        ("{0..3,7}", "braces of its own"),
        ("{x,0..{n}}", "braces of its own"),
        ("{{span}}", "a whole range from a var"),
    ] {
        with_range(pattern).refuses("pack", &[words]);
    }
}

#[test]
fn unused_frames_of_a_file_are_reported_once() {
    for (frames, used) in [
        (json!([{"name": "boom", "from": "boom.ase"}, {"name": "icon", "from": "boom.ase"}]), "one is"),
        (json!([{"name": "b{0..5}", "from": "boom.ase"}]), "6 are"),
        (json!([{"name": "b{0..1}", "layers": ["ground.png", "boom.ase"]}]), "2 are"),
        (json!([{"name": "b{0..7}", "from": "boom.ase", "size": 8, "slice": {}}]), "2 are"),
    ] {
        let project = Project::with_spec(json!({"frames": frames, "lints": {"unused-source": "allow"}}));
        project.art("ground.png", &solid(0x102030));
        AsepriteFile::animated(0, 7).save(&project, "boom.ase");
        let answer = project.json("pack", 0);
        let [found] = items(&answer["diagnostics"]) else { panic!("{answer}") };
        assert_eq!(found["code"], "skipped-frames");
        let start = found["message"].as_str().unwrap().split(';').next().unwrap();
        assert_eq!(start, format!("source/boom.ase has 7 frames, and only {used} used"));
    }
}

#[test]
fn unused_frames_are_not_reported_if_no_art_is_lost() {
    let icon = json!({"name": "icon", "from": "boom.ase"});
    let allowed = json!({"name": "icon", "from": "boom.ase", "lints": {"skipped-frames": "allow"}});
    let mut still_corner = AsepriteFile { slice: Some((4, [0, 0])), ..AsepriteFile::animated(0, 3) };
    for frame in &mut still_corner.frames {
        image::imageops::replace(frame, &noise(9, 4, 4), 0, 0);
    }
    let blank_end = AsepriteFile { frames: vec![noise(1, 16, 16), RgbaImage::new(16, 16)], ..AsepriteFile::default() };
    for (frames, file) in [
        (json!([icon, {"from": "boom.ase"}]), AsepriteFile::animated(0, 3)),
        (json!([icon, {"name": "b{0..2}", "layers": ["boom.ase"]}]), AsepriteFile::animated(0, 3)),
        (json!([allowed]), AsepriteFile::animated(0, 3)),
        (json!([{"name": "icon", "from": "boom.ase", "slice": "s", "size": 4}]), still_corner),
        (json!([icon]), blank_end),
    ] {
        let project = Project::with_spec(json!({"frames": frames}));
        file.save(&project, "boom.ase");
        assert_eq!(project.codes("pack", 0), [""; 0], "{frames}");
    }
}

fn pivot(atlas: &Value, frame: &str) -> [f64; 2] {
    [0, 1].map(|axis| atlas["frames"][frame]["pivot"][axis].as_f64().unwrap())
}

#[test]
fn a_slices_pivot_follows_its_layer() {
    let layers = json!(["ground.png", {"from": "x.ase", "slice": "s", "offset": [3, -1]}]);
    for (mut entry, pixels) in [
        (json!({}), [17.0, 19.0]),
        (json!({"flip": "x"}), [15.0, 19.0]),
        (json!({"rotate": 90}), [13.0, 17.0]),
        (json!({"align": "bottom-right"}), [25.0, 27.0]),
        (json!({"align": "top-left", "flip": "y"}), [9.0, 5.0]),
    ] {
        (entry["name"], entry["layers"]) = (json!("a"), layers.clone());
        let project = Project::with_spec(json!({"cell": 32, "frames": [entry]}));
        project.art("ground.png", &solid(0x102030));
        AsepriteFile { slice: Some((8, [2, 8])), ..AsepriteFile::animated(0, 1) }.save(&project, "x.ase");
        assert_eq!(pivot(&project.pack(), "a").map(|share| share * 32.0), pixels, "{entry}");
        project.art("a.png", &noise(1, 32, 32));
        assert_eq!(pivot(&project.pack(), "a").map(|share| share * 32.0), pixels, "{entry}, replaced");
    }
}

fn with_mirror(frames: &Value) -> Project {
    let anims = json!({"e": {"frames": "e_0"}, "w": {"copy": "e", "flip": "x"}});
    let project = Project::with_two_teams(json!({"cell": 16, "frames": frames, "anims": anims}));
    project.art("e_0.png", &solid(0x0000ff));
    project
}

#[test]
fn a_mirrored_frame_follows_its_original_however_it_is_declared() {
    let entry = |key: &str, pattern: &str| json!({key: pattern, "team": true, "pivot": [0.25, 1], "lints": {"no-ramp": "allow"}});
    for frames in [
        json!([entry("name", "e_0")]),
        json!([entry("files", "*")]),
        json!([{"files": "*", "size": "auto", "team": true}, entry("name", "e_0")]),
    ] {
        let project = with_mirror(&frames);
        project.art("w_0.png", &solid(0x00ff00));
        project.run("pack --deny warnings", 0);
        assert_eq!(pivot(&project.atlas(), "w_0"), [0.75, 1.0], "{frames}");
        assert_eq!(project.frame("w_0", None), solid(0x00ff00));
        project.art("w_0.png", &noise(1, 64, 64));
        project.refuses("pack", &["w_0.png is 64x64", "16x16", "the frame that it mirrors"]);
    }
}

#[test]
fn a_mirrored_frames_file_is_sized_by_its_originals_rule() {
    for (frames, size) in [
        (json!([{"name": "e_0", "size": "auto"}]), 8),
        (json!([{"name": "e_0", "size": "auto"}, {"files": "*"}]), 8),
        (json!(["e_0", {"name": "w_0", "size": 8}]), 8),
        (json!([{"name": "e_0", "align": "bottom-left"}]), 16),
    ] {
        let project = with_mirror(&frames);
        project.art("w_0.png", &noise(1, 8, 8));
        assert_eq!(project.pack()["frames"]["w_0"]["w"], size, "{frames}");
        assert_eq!(crop(&project.frame("w_0", None), [size - 8, size - 8, 8, 8]), noise(1, 8, 8), "{frames}");
    }
}

#[test]
fn a_mirrored_frame_keeps_a_pivot_that_is_meant_for_it_alone() {
    for (frames, expected) in [
        (json!([{"name": "e_0", "pivot": [0.25, 1]}, {"name": "w_0", "pivot": [0.5, 0]}]), [0.5, 0.0]),
        (json!([{"name": "e_0", "pivot": [0.25, 1]}, "w_0"]), [0.75, 1.0]),
        (json!([{"name": "{e,w}_0", "pivot": [0.25, 1]}]), [0.75, 1.0]),
        (json!([{"files": "*", "slice": {}, "pivot": [0.25, 1]}]), [0.75, 1.0]),
    ] {
        let project = with_mirror(&frames);
        project.art("w_0.png", &noise(1, 16, 16));
        assert_eq!(pivot(&project.pack(), "w_0"), expected, "{frames}");
    }
}

#[test]
fn drawn_frames_that_would_mirror_each_other_are_not_a_cycle() {
    let project = Project::with_spec(json!({"anims": {"e": {"frames": "w_{1,0}"}, "w": {"copy": "e", "flip": "x"}}}));
    project.art("w_0.png", &noise(0, 16, 16));
    project.art("w_1.png", &noise(1, 16, 16));
    assert_eq!(project.pack()["anims"]["w"]["frames"], json!(["w_0", "w_1"]));
}

#[test]
fn a_repeated_tag_is_numbered_past_the_names_of_other_tags() {
    let project = Project::with_spec(json!({}));
    let tags = vec![("Tag", 0, 0), ("Tag", 1, 1), ("Tag", 2, 2), ("Tag_3", 3, 3), ("Tag_3", 4, 4)];
    AsepriteFile { tags, ..AsepriteFile::animated(0, 5) }.save(&project, "a.ase");
    let atlas = project.pack();
    let names = ["a_Tag", "a_Tag_2", "a_Tag_4", "a_Tag_3", "a_Tag_3_2"];
    assert_eq!(keys(&atlas["anims"]), names);
    for (step, name) in names.iter().enumerate() {
        assert_eq!(atlas["anims"][name]["frames"], json!([format!("a_{step}")]));
    }
}

#[test]
fn a_frame_plays_only_in_the_animation_that_its_name_gives() {
    let anims = json!({"{*x}": {"frames": "{*x}_*"}, "all": {"frames": "hero_*"}});
    let anims = Project::with_spec(json!({"frames": "hero_{0,run_0,run_1,1}", "anims": anims})).pack()["anims"].take();
    assert_eq!(anims["hero"]["frames"], json!(["hero_0", "hero_1"]));
    assert_eq!(anims["hero_run"]["frames"], json!(["hero_run_0", "hero_run_1"]));
    assert_eq!(anims["all"]["frames"], json!(["hero_0", "hero_run_0", "hero_run_1", "hero_1"]));
}

#[test]
fn a_files_own_animation_wins_over_one_from_a_capture() {
    let anims = json!({"{*x}": {"frames": "{*x}_*"}, "{*x}_w": {"copy": "{*x}_e", "flip": "x"}});
    let project = Project::with_spec(json!({"anims": anims}));
    AsepriteFile::animated(0, 2).save(&project, "cop_e.ase");
    AsepriteFile::animated(10, 3).save(&project, "cop_w.ase");
    project.art("mine_0.png", &noise(1, 16, 16));
    let atlas = project.pack();
    assert_eq!(["cop_e", "cop_w", "mine"].map(|anim| atlas["anims"][anim]["fps"].clone()), [4, 4, 8]);
    assert_eq!(steps(&atlas, "cop_w"), 3);
}

/// Many entries use an index of the paths, and one entry alone does not.
#[test]
fn a_glob_takes_the_same_files_among_many_entries_as_alone() {
    let project = Project::new();
    let files = ["top.png", "a/top.PNG", "a/b/top.png", "a/b/old.png", "Big/é[1].png", "x{y}.png", "ab/tap.png"];
    project.art_each(&files, &solid(0x102030));
    project.art("other/z.png", &solid(0x102030));
    let packed = |glob: &str, others: usize| {
        let mut frames = vec![json!({"files": glob, "exclude": "**/old.*"})];
        frames.extend(vec![json!({"files": "other/*"}); others]);
        project.spec(json!({"frames": frames}));
        keys(&project.pack()["frames"]).join(" ")
    };
    for glob in [
        "**/top.png",
        "a/**/top.png",
        "./a/*.png",
        "a/**",
        "top.PNG",
        "**/t?p.png",
        "[ab]*/t[!o]p.png",
        "Big/é\\[1\\].png",
        "x\\{y\\}.*",
        "{ab,a/b}/*",
    ] {
        assert_eq!(packed(glob, 20), packed(glob, 1), "{glob}");
    }
}
