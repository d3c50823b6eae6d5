//! `diff` skips the bands that two sheets have in common. That must never show in its answer.

use image::RgbaImage;
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{Project, color, png, seeded};

/// A few colours, the teams' grey among them.
fn stripes(seed: u32) -> RgbaImage {
    RgbaImage::from_fn(64, 64, |x, y| match (x / (2 + seed % 7) + y / (3 + seed / 7) + seed) % 5 {
        0 => image::Rgba([0; 4]),
        1 => color(0x6a6a6a),
        2 => image::Rgba([200, 90, 10, 120]),
        other => color(0x203040 * other),
    })
}

fn settings() -> Vec<Value> {
    vec![
        json!({}),
        json!({"padding": 2, "margin": 3, "extrude": 1}),
        json!({"layout": "tight", "trim": true, "extrude": 2}),
        json!({"indexed": true}),
        json!({"premultiply": true}),
        json!({"bleed": true, "max_size": 512}),
    ]
}

fn answer(project: &Project, arguments: &str) -> (i32, Vec<String>) {
    let said = project.try_run(arguments);
    assert!(said.code < 2, "{}", said.stderr);
    (said.code, said.stdout.replace("sheet.json", "").replace("new/", "").lines().map(str::to_owned).collect())
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_answer_is_that_of_whole_images(
        mut spec in prop::sample::select(settings()),
        edits in vec((0..5u8, 0..80u32), 1..3),
    ) {
        spec["cell"] = json!(64);
        spec["out"] = json!("new");
        let project = Project::with_two_teams(spec);
        let file = |frame: u32| format!("f{frame:02}.png");
        for frame in 0..80 {
            project.art(&file(frame), &stripes(frame));
        }
        project.run("pack --out old", 0);
        project.commit();
        for (edit, frame) in edits {
            match edit {
                0 | 1 => project.art(&file(frame), &stripes(frame + 100)),
                2 => project.art(&file(frame + 80), &stripes(frame + 200)),
                3 => drop(std::fs::remove_file(project.path(&format!("source/{}", file(frame))))),
                _ => project.palette(json!({"teams": {"red": {"body_mid": "#a83229"}, "green": {"body_mid": "#2aa85a"}}})),
            }
        }
        project.run("pack", 0);
        let by_bands = answer(&project, "diff old/sheet.json new/sheet.json");
        prop_assert_eq!(by_bands.0, 1);
        prop_assert_eq!(&answer(&project, "diff --from-source"), &by_bands);

        // Another encoder's files have no bands.
        for name in project.files().into_keys().filter(|name| name.starts_with("old/") && name.ends_with(".png")) {
            project.write(&name, png(&project.image(&name)));
        }
        prop_assert_eq!(answer(&project, "diff old/sheet.json new/sheet.json"), by_bands);
    }
}

#[test]
fn a_sheet_that_is_damaged_alike_on_both_sides_is_an_error() {
    let project = Project::with_spec(json!({"cell": 64}));
    project.numbered_art((0..40).map(stripes));
    project.pack();
    let mut bytes = std::fs::read(project.path("sheet.png")).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    project.write("sheet.png", bytes);
    project.commit();
    project.refuses("diff", &["cannot read", "sheet.png"]);
}
