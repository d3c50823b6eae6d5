//! The texturepacker and sparrow exports, and libGDX's filter. tests/engines loads the first two in real engines.

use serde_json::{Value, json};

use crate::compare::assert_contains;
use crate::support::{Project, keys, noise, placed};

/// One trimmed frame with a pivot, which an animation plays twice.
fn with_exports(exports: Value) -> Project {
    let frames = json!([{"name": "a&b", "size": [8, 6], "pivot": [0.25, 1]}]);
    let anims = json!({"go": {"frames": ["a&b", "a&b"]}});
    let spec = json!({"layout": "tight", "trim": true, "frames": frames, "anims": anims, "exports": exports});
    let project = Project::with_two_teams(spec);
    project.art("a&b.png", &placed(&noise(1, 4, 3), [8, 6], [1, 2]));
    project.pack();
    project
}

#[test]
fn texturepacker_is_a_hash_or_an_array() {
    let mut frame = json!({
        "frame": {"x": 0, "y": 0, "w": 4, "h": 3}, "rotated": false, "trimmed": true,
        "spriteSourceSize": {"x": 1, "y": 2, "w": 4, "h": 3}, "sourceSize": {"w": 8, "h": 6},
        "pivot": {"x": 0.25, "y": 1},
    });
    let hash = with_exports(json!(["texturepacker"])).read_json("sheet.red.texturepacker.json");
    assert_eq!(hash["frames"], json!({"a&b": frame}));
    assert_eq!(hash["meta"]["image"], "sheet.red.png");
    let array = with_exports(json!([{"format": "texturepacker", "array": true}])).read_json("sheet.texturepacker.json");
    frame["filename"] = json!("a&b");
    assert_eq!(array["frames"], json!([frame]));
}

#[test]
fn texturepacker_gives_no_pivot_to_a_frame_without_one() {
    let project = Project::with_spec(json!({"frames": ["a"], "exports": ["texturepacker"]}));
    project.pack();
    let frames = &project.read_json("sheet.texturepacker.json")["frames"];
    assert_eq!(keys(&frames["a"]), ["frame", "rotated", "trimmed", "spriteSourceSize", "sourceSize"]);
}

#[test]
fn sparrow_lists_each_frame_and_each_step() {
    let place = r#"x="0" y="0" width="4" height="3" frameX="-1" frameY="-2" frameWidth="8" frameHeight="6""#;
    let lines = ["a&amp;b", "go@0000", "go@0001"]
        .map(|name| format!("  <SubTexture name=\"{name}\" {place} pivotX=\"2\" pivotY=\"6\"/>\n"));
    let head = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<TextureAtlas imagePath=\"sheet.red.png\">\n";
    let expected = format!("{head}{}</TextureAtlas>\n", lines.concat());
    assert_eq!(with_exports(json!(["sparrow"])).read("sheet.red.xml"), expected);
}

#[test]
fn sparrow_keeps_starling_from_copying_a_pivot_to_frames_of_the_same_stem() {
    let frames = json!([{"name": "run_1", "pivot": [0.5, 1]}, {"name": "run_2", "pivot": [0, 0]}, "run_dust", "rune"]);
    let project = Project::with_spec(json!({"frames": frames, "exports": ["sparrow"]}));
    project.pack();
    let xml = project.read("sheet.xml");
    let pivots = xml.lines().filter(|line| line.contains("<SubTexture")).map(|line| line.split("\"16\" pivot").nth(1));
    let corner = Some(r#"X="0.0001" pivotY="0"/>"#);
    assert_eq!(Vec::from_iter(pivots), [Some(r#"X="8" pivotY="16"/>"#), corner, corner, None]);
}

#[test]
fn sparrow_refuses_a_frame_that_would_play_as_a_step() {
    let spec = json!({"frames": ["a", "go@2x"], "anims": {"go": {"frames": "a"}}, "exports": ["sparrow"]});
    Project::with_spec(spec).refuses("pack", &["`go@2x`", "animation `go`"]);
}

#[test]
fn libgdx_takes_a_filter() {
    assert_contains(&with_exports(json!(["libgdx"])).read("sheet.atlas"), &["filter: Nearest, Nearest\n"]);
    let project = with_exports(json!([{"format": "libgdx", "filter": "linear"}]));
    assert_contains(&project.read("sheet.atlas"), &["filter: Linear, Linear\n"]);
    project.spec(json!({"exports": [{"format": "libgdx", "filter": "liner"}]}));
    project.refuses("pack", &["linear"]);
}
