//! `unpack`: every format gives the same frames, and nothing lands where it should not.

use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use crate::compare::{assert_contains, assert_same_files};
use crate::support::{Project, crop, files_in, items, noise, png, repo};

pub const ATLASES: [&str; 10] = [
    "hash.json",
    "array.json",
    "linked-1.json",
    "phaser.json",
    "starling.xml",
    "gdx-old.atlas",
    "gdx-new.atlas",
    "generic.xml",
    "cocos-2.plist",
    "cocos-3.plist",
];

fn samples() -> Project {
    Project::copy_of(&repo("fixtures/atlases"))
}

#[track_caller]
fn assert_unpacks(project: &Project, atlas: &str) {
    let answer = project.json(&format!("unpack {atlas} --out out"), 0);
    assert_eq!((items(&answer["written"]).len(), &answer["diagnostics"]), (4, &json!([])), "{atlas}");
    for frame in ["plain", "walk/step_0", "walk/step_1"] {
        assert_eq!(project.image(&format!("out/{frame}.png")), project.image("whole.png"), "{atlas}: {frame}");
    }
    assert_eq!(project.image("out/blank.png"), RgbaImage::new(8, 9), "{atlas}");
}

/// `t.json` names no image, so it means `t.png`.
fn with_frames(frames: impl IntoIterator<Item = Value>) -> Project {
    let project = Project::new();
    project.write("t.png", png(&noise(1, 4, 4)));
    project.write("t.json", format!("{:#}", json!({"frames": Value::from_iter(frames)})));
    project
}

fn with_names(names: &[&str]) -> Project {
    with_frames(names.iter().map(|name| json!({"filename": name, "frame": {"x": 0, "y": 0, "w": 2, "h": 2}})))
}

#[test]
fn every_format_gives_whole_upright_frames_in_every_encoding() {
    for atlas in ATLASES {
        let text = samples().read(atlas);
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for bytes in [text.into(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into_bytes()] {
            let project = samples();
            project.write(atlas, bytes);
            assert_unpacks(&project, atlas);
        }
    }
}

#[test]
fn an_image_may_be_in_another_folder() {
    let project = samples();
    project.write("data/a.json", project.read("hash.json").replace("page.png", r"..\\page.png"));
    assert_unpacks(&project, "data/a.json");
}

#[test]
fn our_own_pages_unpack_to_their_art() {
    let project = Project::with_spec(json!({"max_size": 32}));
    for index in 0..6 {
        project.art(&format!("a/f{index}.png"), &noise(index, 16, 16));
    }
    assert_eq!(items(&project.pack()["meta"]["pages"]).len(), 2);
    project.run("unpack sheet.json --out one --jobs 1", 0);
    assert_eq!(project.run("unpack sheet.json --out many --jobs 4 --quiet", 0).stdout, "");
    for index in 0..6 {
        assert_eq!(project.image(&format!("one/a/f{index}.png")), noise(index, 16, 16));
    }
    assert_same_files(&files_in(&project.path("one")), &files_in(&project.path("many")));
}

#[test]
fn one_run_names_every_unusable_name() {
    let long = "x".repeat(252);
    let project = with_names(&[
        "fine", "../up", "..\\back", "/root", "C:drive", "a//b", "dir/NUL", "dot./a", "f", "F.png/a", &long,
    ]);
    let causes = ["../up", "back", "/root", "C:drive", "a//b", "device", "dot./a", "a folder of", "255"];
    project.refuses("unpack t.json --out out --force", &causes);
    assert!(!project.path("out").exists());
}

#[test]
fn only_force_replaces_a_file_and_nothing_replaces_the_atlas() {
    let project = with_names(&["a"]);
    project.write("out/a.png", "mine");
    project.refuses("unpack t.json --out out", &["out/a.png", "--force"]);
    project.run("unpack t.json --out out --force", 0);
    assert_eq!(project.image("out/a.png").dimensions(), (2, 2));
    with_names(&["a", "t"]).refuses("unpack t.json --out . --force", &["t.png", "part of the atlas"]);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_outside_the_folder_through_a_link() {
    let project = with_names(&["link/deep/a"]);
    project.write("elsewhere/b.png", "mine");
    project.write("out/notes.txt", "");
    std::os::unix::fs::symlink("../elsewhere", project.path("out/link")).unwrap();
    project.refuses("unpack t.json --out out --force", &["out/link", "through a link"]);
    assert!(!project.path("elsewhere/deep").exists());

    std::os::unix::fs::symlink("../elsewhere/b.png", project.path("out/b.png")).unwrap();
    project.write("t.json", with_names(&["b"]).read("t.json"));
    project.run("unpack t.json --out out --force", 0);
    assert_eq!(project.read("elsewhere/b.png"), "mine");
}

#[test]
fn a_fault_on_a_later_page_leaves_nothing() {
    let project = samples();
    project.write("phaser.json", project.read("phaser.json").replace("plain", "deep/er/plain"));
    project.write("page.png", "version https://git-lfs");
    project.refuses("unpack phaser.json --out out", &["page.png", "LFS"]);
    assert!(!project.path("out").exists());
}

#[test]
fn impossible_frames_are_errors_and_empty_ones_warnings() {
    let frame =
        |name: &str, x: u32, side: u32| json!({"filename": name, "frame": {"x": x, "y": 0, "w": side, "h": side}});
    with_frames([frame("out", 3, 2), frame("vast", 0, 99_999)])
        .refuses("unpack t.json --out out", &["t.json", "`out` reaches outside t.png", "99999"]);
    with_frames((0..5).map(|index| frame(&format!("f{index}"), 0, 16_384)))
        .refuses("unpack t.json --out out", &["t.json", "limit"]);
    let project = with_frames([frame("none", 0, 0)]);
    assert_eq!(project.codes("unpack t.json --out out", 0), ["wrong-size"]);
    assert_eq!(project.image("out/none.png"), RgbaImage::new(1, 1));
}

#[test]
fn a_damaged_atlas_is_named_and_never_crashes_it() {
    for atlas in ATLASES {
        let (project, mut refused) = (samples(), 0);
        let bytes = project.read(atlas).into_bytes();
        for at in (0..bytes.len()).step_by(37) {
            for damaged in [bytes[..at].to_vec(), [&bytes[..at], b"-9", &bytes[at + 1..]].concat()] {
                project.write(atlas, damaged);
                let output = project.try_run(&format!("unpack {atlas} --out out --force"));
                let is_named =
                    output.code == 2 && (output.stderr.contains(atlas) || output.stderr.contains("cannot read"));
                assert!(output.code == 0 || is_named, "{atlas} at {at}: {}", output.stderr);
                refused += usize::from(is_named);
            }
        }
        assert!(refused > 0, "{atlas}");
    }
}

#[test]
fn what_a_killed_unpack_staged_is_cleared_from_every_folder() {
    let project = Project::with_spec(json!({"frames": ["a", "deep/down/b"]}));
    project.pack();
    project.write_each(&["out/.bakesheet-staged-1-1", "out/deep/down/.bakesheet-staged-1-1"], "half");
    project.run("unpack sheet.json --out out", 0);
    assert_eq!(Vec::from_iter(files_in(&project.path("out")).into_keys()), ["a.png", "deep/down/b.png"]);
}

#[test]
fn a_very_long_or_network_path_falls_back_to_the_file_beside_the_atlas() {
    let project = Project::new();
    project.write("u.png", png(&noise(1, 4, 4)));
    let page = |name: &str, meta| json!({"frames": {name: {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}}, "meta": meta});
    let meta =
        json!({"image": "a/".repeat(100_000) + "u.png", "related_multi_packs": ["//server.invalid/share/v.json"]});
    project.write("u.json", page("a", meta).to_string());
    project.write("v.json", page("b", json!({"image": "u.png"})).to_string());
    assert_eq!(project.json("unpack u.json --out out", 0)["written"], json!(["out/a.png", "out/b.png"]));
}

fn rect(x: u32, y: u32, w: u32, h: u32) -> Value {
    json!({"x": x, "y": y, "w": w, "h": h})
}

/// `art` on a clear image.
fn placed(art: &RgbaImage, [x, y]: [i64; 2], [w, h]: [u32; 2]) -> RgbaImage {
    let mut whole = RgbaImage::new(w, h);
    imageops::replace(&mut whole, art, x, y);
    whole
}

/// Unpacks `atlas`, whose image is `t.png`, into `out`. Also gives the codes of the warnings.
#[track_caller]
fn unpacked(atlas: impl AsRef<[u8]>, page: &RgbaImage) -> (Project, Vec<String>) {
    let project = Project::new();
    project.write("t.png", png(page));
    project.write("t.txt", atlas);
    let codes = project.codes("unpack t.txt --out out", 0);
    (project, codes)
}

#[test]
fn premultiplied_alpha_is_undone_where_the_atlas_states_it() {
    let row = |pixels: [[u8; 4]; 4]| RgbaImage::from_raw(4, 1, pixels.concat()).unwrap();
    let stored = row([[40, 20, 10, 51], [64, 1, 0, 128], [9, 8, 7, 255], [90, 0, 0, 60]]);
    let straight = row([[200, 100, 50, 51], [128, 2, 0, 128], [9, 8, 7, 255], [255, 0, 0, 60]]);
    let whole = rect(0, 0, 4, 1);
    for (flag, expected) in [(true, &straight), (false, &stored)] {
        let list = json!([{"filename": "a", "frame": whole}]);
        let pages = json!([{"image": "t.png", "w": 4, "h": 1}]);
        for atlas in [
            format!("t.png\nsize: 4, 1\npma: {flag}\na\nbounds: 0, 0, 4, 1\n"),
            format!(
                r#"<TextureAtlas pma="{flag}"><SubTexture name="a" x="0" y="0" width="4" height="1"/></TextureAtlas>"#
            ),
            json!({"frames": list, "meta": {"premultipliedAlpha": flag}}).to_string(),
            json!({"textures": [{"frames": list, "premultiplyAlpha": flag}]}).to_string(),
            json!({"textures": [{"frames": list}], "meta": {"pma": flag}}).to_string(),
            json!({"frames": {"a": whole}, "meta": {"version": 1, "pages": pages, "premultiplied": flag}}).to_string(),
        ] {
            let (project, _) = unpacked(&atlas, &stored);
            assert_eq!(&project.image("out/a.png"), expected, "{atlas}");
        }
    }
    let (project, _) =
        unpacked("t.png\npma: true\na\nbounds: 0,0,4,1\n\nt.png\nsize: 4,1\nb\nbounds: 0,0,4,1\n", &stored);
    assert_eq!([project.image("out/a.png"), project.image("out/b.png")], [straight, stored]);
}

#[test]
fn flips_are_applied_to_the_whole_frame() {
    let art = noise(1, 3, 2);
    let whole = placed(&art, [1, 0], [6, 5]);
    for (turn, page) in [("", art.clone()), (r#"rotated="true""#, imageops::rotate90(&art))] {
        for (flip, expected) in [
            (r#"flipX="true""#, imageops::flip_horizontal(&whole)),
            (r#"flipY="true""#, imageops::flip_vertical(&whole)),
            (r#"flipX="true" flipY="true""#, imageops::rotate180(&whole)),
        ] {
            let (w, h) = page.dimensions();
            let place = format!(r#"width="{w}" height="{h}" frameX="-1" frameY="0" frameWidth="6" frameHeight="5""#);
            let (project, _) = unpacked(
                format!(r#"<TextureAtlas><SubTexture name="a" {place} {turn} {flip}/></TextureAtlas>"#),
                &page,
            );
            assert_eq!(project.image("out/a.png"), expected, "{turn} {flip}");
        }
    }
}

#[test]
fn a_frame_grows_only_for_art_that_overhangs_it() {
    let xml = r#"<TextureAtlas><SubTexture name="a" width="4" height="4" frameX="2" frameY="-1" frameWidth="4" frameHeight="4"/></TextureAtlas>"#;
    let art = noise(1, 4, 4);
    let (project, codes) = unpacked(xml, &art);
    assert_eq!(project.image("out/a.png"), placed(&art, [0, 1], [6, 5]));
    assert_eq!(codes, ["wrong-size"]);

    let art = noise(1, 2, 3);
    let (project, codes) = unpacked(xml, &placed(&art, [2, 0], [4, 4]));
    assert_eq!(project.image("out/a.png"), placed(&art, [0, 1], [4, 4]));
    assert_eq!(codes, [""; 0]);
}

fn plist(keys: &str) -> String {
    format!("<plist><dict><key>frames</key><dict><key>a</key><dict>{keys}</dict></dict></dict></plist>")
}

#[test]
fn nothing_outside_a_polygon_is_unpacked() {
    let page = noise(1, 5, 4);
    let inside = RgbaImage::from_fn(4, 4, |x, y| if x + y < 4 { page[(x + 1, y)] } else { image::Rgba([0; 4]) });
    let frame = json!({"frame": rect(1, 0, 4, 4), "verticesUV": [[1, 0], [5, 0], [1, 4]], "triangles": [[0, 1, 2]]});
    for atlas in [
        json!({"frames": {"a": frame}}).to_string(),
        plist(
            "<key>textureRect</key><string>{{1,0},{4,4}}</string><key>verticesUV</key><string>1 0 5 0 1 4</string>\
             <key>triangles</key><string>2 1 0</string>",
        ),
        r#"<TextureAtlas><sprite n="a" x="1" y="0" w="4" h="4"><verticesUV>1 0 5 0 1 4</verticesUV>
           <triangles>0 1 2</triangles></sprite></TextureAtlas>"#
            .to_owned(),
        ":format=40300\n:size=5x4\na;1;0;4;4; 0.5;0.5; 0;0;0;0; 3;0;4;4;4;0;0; 1;0;1;2\n".to_owned(),
    ] {
        assert_eq!(unpacked(&atlas, &page).0.image("out/a.png"), inside, "{atlas}");
    }
}

#[test]
fn a_plists_sprite_size_wins_over_its_rectangle() {
    let art = noise(1, 6, 4);
    let atlas = plist(
        "<key>textureRect</key><string>{{0,0},{4,6}}</string><key>textureRotated</key><true/>\
         <key>spriteSize</key><string>{6,4}</string>",
    );
    assert_eq!(unpacked(atlas, &imageops::rotate90(&art)).0.image("out/a.png"), art);
}

#[test]
fn a_page_may_be_a_bmp_or_a_tga() {
    let art = noise(1, 4, 4);
    for image in ["t.bmp", "t.tga"] {
        let project = Project::new();
        art.save(project.path(image)).unwrap();
        project.write(
            "t.json",
            json!({"frames": {"a": {"frame": rect(0, 0, 4, 4)}}, "meta": {"image": image}}).to_string(),
        );
        project.run("unpack t.json --out out", 0);
        assert_eq!(project.image("out/a.png"), art, "{image}");
    }
}

#[test]
fn our_own_tpsheet_is_unpacked() {
    let frames = json!(["a;#%", {"name": "b", "nine_slice": [1, 2, 3, 4]}]);
    let project = Project::with_spec(json!({"columns": 1, "frames": frames, "exports": ["tpsheet"]}));
    project.pack();
    project.run("unpack sheet.tpsheet --out theirs", 0);
    project.run("unpack sheet.json --out ours", 0);
    assert_same_files(&files_in(&project.path("theirs")), &files_in(&project.path("ours")));
}

#[test]
fn aseprites_inner_padding_is_dropped() {
    let art = noise(1, 6, 4);
    let page = placed(&art, [3, 2], [11, 8]);
    for (trimmed, [x, y], [w, h]) in [(false, [0, 0], [6, 4]), (true, [4, 5], [16, 12])] {
        let frame = json!({
            "filename": "a", "frame": rect(1, 0, 10, 8), "trimmed": trimmed, "duration": 100,
            "spriteSourceSize": rect(x, y, 6, 4), "sourceSize": {"w": w, "h": h},
        });
        for frames in [json!({"a": frame}), json!([frame])] {
            for meta in [json!({"app": "https://www.aseprite.org/"}), json!({})] {
                let (project, codes) = unpacked(json!({"frames": frames, "meta": meta}).to_string(), &page);
                assert_eq!(project.image("out/a.png"), placed(&art, [x.into(), y.into()], [w, h]), "{frames}");
                assert_eq!(codes, [""; 0]);
            }
        }
    }
    let frame = json!({"frame": rect(1, 0, 10, 8), "trimmed": false, "spriteSourceSize": rect(0, 0, 6, 4)});
    let (project, _) = unpacked(json!({"frames": {"a": frame}, "meta": {"app": "another"}}).to_string(), &page);
    assert_eq!(project.image("out/a.png"), crop(&page, [1, 0, 10, 8]));
}

#[test]
fn an_atlas_that_was_renamed_with_its_image_takes_that_image() {
    let json =
        |image: &str| json!({"frames": {"a": {"frame": rect(0, 0, 4, 4)}}, "meta": {"image": image}}).to_string();
    let gdx = "old.png\nsize: 4, 4\na\nbounds: 0, 0, 4, 4\n";
    let xml =
        r#"<TextureAtlas imagePath="old.png"><SubTexture name="a" x="0" y="0" width="4" height="4"/></TextureAtlas>"#;
    for (atlas, text, image) in [
        ("new.json", json("art/old.png"), "new.png"),
        ("new.v2.xml", xml.into(), "new.v2.png"),
        ("new.atlas.txt", gdx.into(), "new.png"),
        ("new.json", json("old.png?v=2"), "old.png"),
    ] {
        let project = Project::new();
        project.write(&format!("game/{atlas}"), text);
        project.refuses(&format!("unpack game/{atlas} --out out"), &["old.png"]);
        project.write(&format!("game/{image}"), png(&noise(1, 4, 4)));
        let output = project.run(&format!("unpack game/{atlas} --out out"), 0).stderr;
        assert_contains(&output, &["warning[missing-file]", &format!("game/{image} is used")]);
        assert_eq!(project.image("out/a.png"), noise(1, 4, 4));
    }

    // The image that the atlas names comes first, in any case.
    let project = Project::new();
    project.write("new.json", json("old.png"));
    project.write("new.png", png(&noise(1, 4, 4)));
    project.write("Old.PNG", png(&noise(2, 4, 4)));
    project.run("unpack new.json --out out", 0);
    assert_eq!(project.image("out/a.png"), noise(2, 4, 4));
    // Of several pages, none is more likely than another.
    project.write("new.atlas", format!("{gdx}\nlost.png\nsize: 4, 4\nb\nbounds: 0, 0, 4, 4\n"));
    project.refuses("unpack new.atlas --out other", &["lost.png"]);
}

#[test]
fn an_atlas_image_may_have_any_format_that_art_may_have() {
    let project = with_names(&["a"]);
    let whole = png(&noise(1, 4, 4));
    project.write("t.png", &whole[..whole.len() - 12]);
    assert_eq!(project.codes("unpack t.json --out out", 0), ["bad-image"]);
    assert_eq!(project.image("out/a.png"), noise(1, 2, 2));

    project.write("t.json", json!({"frames": {"b": {"frame": rect(0, 0, 8, 8)}}, "image": "t.webp"}).to_string());
    project.write("t.webp", std::fs::read(repo("pixels/fixtures/blink.webp")).unwrap());
    assert_eq!(project.codes("unpack t.json --out out", 0), [""; 0]);
    assert_eq!(project.image("out/b.png"), image::open(repo("pixels/fixtures/blink.png")).unwrap().into_rgba8());
}

#[test]
fn frames_that_would_be_one_file_are_numbered() {
    let names = ["a", "a", "a_2", "A.jpg"];
    let project =
        with_frames(names.iter().zip(0..).map(|(name, x)| json!({"filename": name, "frame": rect(x, 0, 1, 4)})));
    assert_eq!(project.codes("unpack t.json --out out", 0), ["duplicate"; 2]);
    for (file, x) in ["a", "a_3", "a_2", "A_4"].iter().zip(0..) {
        assert_eq!(project.image(&format!("out/{file}.png")), crop(&noise(1, 4, 4), [x, 0, 1, 4]), "{file}");
    }
}

#[test]
fn a_fault_after_a_repeated_key_has_its_true_column() {
    let atlas = r#"{"frames": {"é": {}, "é": {"frame": {"x": 0, "y": 0, "w": "wide", "h": 1}}}}"#;
    let project = with_names(&["a"]);
    project.write("t.json", atlas);
    let column = atlas.split(r#""wide""#).next().unwrap().chars().count() + 1;
    project.refuses("unpack t.json --out out", &[&format!("t.json:1:{column}")]);
}

#[test]
fn small_faults_that_engines_accept_are_unpacked() {
    let page = noise(1, 4, 4);
    let (wanted, other) = (rect(0, 1, 2, 3), rect(0, 0, 1, 1));
    let xml =
        |attributes: &str| format!(r#"<TextureAtlas><SubTexture width="2" height="3" {attributes}/></TextureAtlas>"#);
    let loose =
        json!({"frame": {"x": "0", "y": "1", "w": "2", "h": 3}, "rotated": 0, "trimmed": "true", "sourceSize": null});
    let latin = |text: String| text.chars().map(|letter| letter as u8).collect::<Vec<u8>>();
    let atlases: [(Vec<u8>, &str, &[&str]); 9] = [
        (json!({"frames": {"a": loose}, "meta": null}).to_string().into(), "a", &[]),
        (json!({"frames": [{"frame": wanted}]}).to_string().into(), "0", &[]),
        (json!({"frames": [{"name": "a", "frame": wanted}]}).to_string().into(), "a", &[]),
        (json!({"frames": {"note": {}, "a": {"frame": wanted}}}).to_string().into(), "a", &["missing-key"]),
        (
            format!(r#"{{"frames": {{"é": {{"frame": {other}}}, "é": {{"frame": {wanted}}}}}}}"#).into(),
            "é",
            &["duplicate"],
        ),
        (format!("<game>{}</game>", xml(r#"name="a" y="1" frameX="""#)).into(), "a", &[]),
        (xml(r#"name="a" x="0.25" y="0.75""#).into(), "a", &["wrong-size"]),
        (latin(format!("<!-- été -->{}", xml(r#"name="a" y="1""#))), "a", &[]),
        (latin(format!("{} // été", json!({"frames": {"a": {"frame": wanted}}}))), "a", &[]),
    ];
    for (atlas, name, expected) in atlases {
        let (project, codes) = unpacked(&atlas, &page);
        assert_eq!(codes, expected, "{}", String::from_utf8_lossy(&atlas));
        assert_eq!(files_in(&project.path("out")).len(), 1);
        assert_eq!(project.image(&format!("out/{name}.png")), crop(&page, [0, 1, 2, 3]));
    }
    let in_json = json!({"frames": {"épée": {"frame": wanted}}}).to_string();
    for atlas in [xml(r#"name="épée" y="1""#), "t.png\r\nsize: 4,4\r\népée\r\nbounds: 0,1,2,3".into(), in_json] {
        let project = Project::new();
        project.write("t.png", png(&page));
        project.write("t.txt", latin(atlas));
        project.refuses("unpack t.txt --out out", &["t.txt", "is not UTF-8", "save it as UTF-8"]);
    }
}
