//! The `defold` export, against its format, and the paths and refusals of `bevy`. tests/engines compiles the latter.

use serde_json::{Value, json};

use crate::compare::{assert_contains, assert_same_image};
use crate::support::{Project, crop, noise};

fn exporting(export: &str, mut spec: Value) -> Project {
    spec["exports"] = json!([export]);
    Project::with_two_teams(spec)
}

/// The value of each field of this name, in order.
fn fields<'a>(text: &'a str, name: &str) -> Vec<&'a str> {
    text.lines().filter_map(|line| line.trim().strip_prefix(name)?.strip_prefix(": ")).collect()
}

#[test]
fn defold_cuts_the_frames_of_each_animation() {
    let gaps = [json!({}), json!({"margin": 1, "padding": 3, "extrude": 2}), json!({"padding": 4})];
    for mut spec in gaps {
        let anims = json!({
            "a \"b\"?": {"frames": "f{1..4}", "durations": [83, 83, 84, 83]},
            "back": {"frames": "f{2..3}", "direction": "reverse", "loop": false},
            "swing": {"frames": "f{3..6}", "direction": "pingpong", "fps": 5},
        });
        spec.as_object_mut().unwrap().extend(
            [("cell", json!([6, 5])), ("columns", json!(3)), ("anims", anims)]
                .map(|(key, value)| (key.to_owned(), value)),
        );
        let project = exporting("defold", spec);
        project.numbered_art((0..7).map(|seed| noise(seed, 6, 5)));
        project.pack();
        let text = project.read("sheet.red.tilesource");
        assert_eq!(fields(&text, "image"), ["\"/sheet.red.png\""]);
        assert_eq!(fields(&text, "id"), [r#""a \"b\"?""#, "\"back\"", "\"swing\""]);
        assert_eq!(fields(&text, "fps"), ["12", "8", "5"]);
        let playbacks = ["PLAYBACK_LOOP_FORWARD", "PLAYBACK_ONCE_BACKWARD", "PLAYBACK_LOOP_PINGPONG"];
        assert_eq!(fields(&text, "playback"), playbacks);

        let numbers = |name| Vec::from_iter(fields(&text, name).iter().map(|value| value.parse::<u32>().unwrap()));
        let [w, h, margin, spacing] =
            ["tile_width", "tile_height", "tile_margin", "tile_spacing"].map(|name| numbers(name)[0]);
        let page = project.image("sheet.png");
        let pitch = |side| side + spacing + 2 * margin;
        let columns = (page.width() + spacing) / pitch(w);
        assert!((page.height() + spacing) / pitch(h) >= 3);
        for (tile, seed) in [numbers("start_tile"), numbers("end_tile")].concat().into_iter().zip([1, 2, 3, 4, 3, 6]) {
            let area = [margin + (tile - 1) % columns * pitch(w), margin + (tile - 1) / columns * pitch(h), w, h];
            assert_same_image(&crop(&page, area), &noise(seed, 6, 5), "tile");
        }
    }
}

#[test]
fn image_paths_start_where_the_engine_starts_them() {
    let project = Project::with_spec(json!({"frames": ["a"], "out": "game/assets/ui", "exports": ["defold", "bevy"]}));
    let paths = |defold: &str, bevy: &str| {
        project.run("pack", 0);
        assert_eq!(fields(&project.read("game/assets/ui/sheet.tilesource"), "image"), [defold]);
        assert_contains(&project.read("game/assets/ui/sheet.rs"), &[bevy]);
    };
    paths("\"/game/assets/ui/sheet.png\"", "\"sheet.png\"");
    project.write_each(&["game/game.project", "game/Cargo.toml"], "");
    paths("\"/assets/ui/sheet.png\"", "\"ui/sheet.png\"");
}

#[test]
fn the_file_may_lie_apart_from_its_image() {
    let project = Project::new();
    project.write_each(&["game/game.project", "Cargo.toml"], "");
    let exports =
        json!([{"format": "bevy", "file": "../src/sheet.rs"}, {"format": "typescript", "file": "../src/sheet.ts"}]);
    project.spec(json!({"frames": ["a"], "out": "assets", "exports": exports}));
    project.run("pack", 0);
    assert_contains(&project.read("src/sheet.rs"), &["IMAGE: &str = \"sheet.png\""]);
    assert_contains(&project.read("src/sheet.ts"), &["image: \"../assets/sheet.png\""]);
    project.spec(json!({"frames": ["a"], "exports": [{"format": "defold", "file": "game/a.tilesource"}]}));
    project.refuses("pack", &["sheet.png", "outside the game's folder"]);
}

#[test]
fn what_they_cannot_hold_is_refused() {
    let playing = |anim: Value| json!({"frames": ["a", "b", "c"], "anims": {"x": anim}});
    let cases = [
        ("defold", json!({"frames": ["a"], "layout": "tight"}), "needs a grid"),
        ("defold", json!({"frames": ["a"], "padding": [1, 2]}), "one number"),
        ("defold", json!({"frames": ["a"], "margin": 1}), "twice `margin`"),
        ("defold", json!({"frames": ["a"], "premultiply": true}), "`premultiply`"),
        ("defold", json!({"frames": [{"name": "a", "size": 8}]}), "`a` is 8x8"),
        ("defold", playing(json!({"frames": "{a,c}"})), "those of `x` do not"),
        ("defold", playing(json!({"frames": "{a,b,b}"})), "those of `x` do not"),
        ("defold", playing(json!({"frames": "{a,b}", "durations": [100, 300]})), "step of 100 ms"),
        ("defold", playing(json!({"frames": "{a,b}", "fps": 0.5})), "\"fps\": 1"),
        // The page gets wider, so Defold counts a tile between the two rows.
        (
            "defold",
            json!({"frames": ["f{0..3}"], "columns": 3, "power_of_two": true, "anims": {"x": {"frames": "*"}}}),
            "do not",
        ),
        ("bevy", json!({"frames": ["a", "b"], "max_size": 16}), "one page"),
        ("bevy", json!({"frames": ["a"], "premultiply": true}), "`premultiply`"),
        ("bevy", json!({"frames": ["a-b", "a_b"]}), "both become `AB`"),
    ];
    for (export, spec, cause) in cases {
        exporting(export, spec).refuses("pack", &[export, cause]);
    }
}
