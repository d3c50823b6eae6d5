//! The `tpsheet` export, against its format, and the text of the `love` export. tests/engines runs the latter in LÖVE.

use serde_json::json;

use crate::support::{Project, noise, placed, rect};

/// The fields of each sprite's line.
fn sprites(text: &str) -> Vec<Vec<&str>> {
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with(['#', ':']));
    lines.map(|line| line.split(';').collect()).collect()
}

#[test]
fn tpsheet_counts_from_the_bottom_and_puts_trim_in_the_pivot() {
    let frames = json!([{"name": "feet", "pivot": [0.5, 1]}, "plain", {"name": "panel", "nine_slice": [1, 2, 3, 4]}]);
    let project =
        Project::with_two_teams(json!({"layout": "tight", "trim": true, "frames": frames, "exports": ["tpsheet"]}));
    project.art_each(&["feet.png", "plain.png", "panel.png"], &placed(&noise(1, 4, 8), [16, 16], [2, 2]));
    let atlas = project.pack();
    let [width, height] = ["w", "h"].map(|side| atlas["meta"]["pages"][0][side].as_u64().unwrap() as u32);
    let place = |name: &str| {
        let [x, y, w, h] = rect(&atlas["frames"][name]);
        format!("{name};{x};{};{w};{h}", height - y - h)
    };
    let [feet, plain, panel] = ["feet", "plain", "panel"].map(place);
    let expected = format!(
        "# Written by bakesheet, for the TexturePacker Importer in Unity.
:format=40300
:texture=sheet.red.png
:size={width}x{height}
:pivotpoints=enabled
:borders=enabled
:alphahandling=ClearTransparentPixels

{feet}; 1.5;-0.75; 0;0;0;0
{plain}; 1.5;0.25; 0;0;0;0
{panel}; 0.5;0.5; 1;3;2;4
"
    );
    assert_eq!(project.read("sheet.red.tpsheet"), expected);
}

#[test]
fn tpsheet_has_a_file_for_each_page_and_escapes_names() {
    let frames = json!(["#a;1", ":size=1x1", "50%3B", "ui/é"]);
    let project = Project::with_spec(json!({"frames": frames, "max_size": [32, 16], "exports": ["tpsheet"]}));
    project.run("pack", 0);
    let pages = ["sheet.tpsheet", "sheet.page1.tpsheet"].map(|file| project.read(file));
    assert!(pages[1].contains(":texture=sheet.page1.png\n") && pages[1].contains(":borders=disabled\n"));
    let lines = pages.iter().flat_map(|text| sprites(text));
    let found = Vec::from_iter(lines.map(|fields| (fields[0], fields.len())));
    assert_eq!(found, ["%23a%3B1", "%3Asize=1x1", "50%253B", "ui/é"].map(|name| (name, 11)));

    Project::with_spec(json!({"frames": ["a/b", "a-b"], "exports": ["tpsheet"]})).refuses("pack", &["`a/b`", "`a-b`"]);
}

#[test]
fn tpsheet_says_how_alpha_is_stored() {
    for (key, word) in [("bleed", "ReduceBorderArtifacts"), ("premultiply", "PremultiplyAlpha")] {
        let project = Project::with_spec(json!({"frames": ["a"], key: true, "exports": ["tpsheet"]}));
        project.run("pack", 0);
        assert!(project.read("sheet.tpsheet").contains(&format!(":alphahandling={word}\n")));
    }
}

#[test]
fn tpsheet_names_the_normal_map_for_every_team() {
    let project = Project::with_two_teams(json!({"companions": {"normal": {"suffix": "_n"}}, "exports": ["tpsheet"]}));
    project.art_each(&["a.png", "a_n.png"], &noise(1, 16, 16));
    project.run("pack", 0);
    assert!(project.read("sheet.red.tpsheet").contains(":texture=sheet.red.png\n:normalmap=sheet.normal.png\n"));
}

#[test]
fn love_has_a_line_for_each_frame_and_lists_every_file() {
    let anims = json!({"1up": {"frames": ["end", "a\"]]"], "fps": 2.5, "loop": false}});
    let spec = json!({"frames": ["end", "a\"]]"], "columns": 2, "anims": anims, "exports": ["love", "libgdx"]});
    let project = Project::with_spec(spec);
    project.run("pack", 0);
    let expected = r#"-- Written by bakesheet. As in the JSON atlas, `page` and `step` count from 0.
return {
  cell = 16,
  frames = {
    ["end"] = { x = 0, y = 0, w = 16, h = 16 },
    ["a\"]]"] = { x = 16, y = 0, w = 16, h = 16 },
  },
  anims = {
    ["1up"] = { frames = { "end", "a\"]]" }, fps = 2.5, loop = false },
  },
  meta = {
    version = 1,
    pages = { { image = "sheet.png", w = 32, h = 16, variants = {} } },
    placeholders = { "end", "a\"]]" },
    files = { "sheet.png", "sheet.atlas", "sheet.lua" },
  },
}
"#;
    assert_eq!(project.read("sheet.lua"), expected);
}
