//! Errors that must say the true cause, and a fix that works.

use image::RgbaImage;
use serde_json::json;

use crate::support::{Project, color, noise, placed, solid};

#[test]
fn a_wrong_size_says_when_it_is_not_the_files_own() {
    let project = Project::with_spec(json!({"frames": [{"name": "a", "effects": [{"pad": 1}]}]}));
    project.art("a.png", &solid(0xffffff));
    project.refuses("pack", &["18x18 after `effects`"]);

    let project = Project::with_spec(json!({"frames": [{"files": "*", "nine_slice": "guides"}]}));
    let mut guides = placed(&noise(1, 8, 8), [10, 10], [1, 1]);
    guides.put_pixel(4, 0, color(0));
    project.art("panel.9.png", &guides);
    project.refuses("pack", &["8x8 inside the guides", "resize its canvas to 18x18"]);
}

#[test]
fn an_engines_name_leads_to_its_export() {
    for (engine, export) in [("Unity", "`tpsheet`"), ("lua", "`love`")] {
        Project::with_spec(json!({"frames": ["a"], "exports": [engine]})).refuses("pack", &[export]);
    }
}

#[test]
fn an_export_with_the_atlass_name_is_told_from_two_names_that_differ_in_case() {
    for (file, cause) in [("sheet.json", "the atlas and another output"), ("Sheet.json", "the outputs `")] {
        Project::with_spec(json!({"frames": ["a"], "exports": [{"format": "pixi", "file": file}]}))
            .refuses("pack", &[cause]);
    }
}

#[test]
fn a_name_that_xml_cannot_hold_is_refused() {
    for format in ["sparrow", "tiled"] {
        Project::with_spec(json!({"frames": ["a\u{ffff}"], "exports": [format]}))
            .refuses("pack", &["cannot hold \\u{ffff}"]);
    }
}

#[test]
fn a_companion_with_no_art_beside_it_asks_for_the_art() {
    let project = Project::with_spec(json!({"frames": ["a_n"], "companions": {"normal": {"suffix": "_n"}}}));
    project.art("a_n.png", &RgbaImage::new(16, 16));
    let warning = project.run("pack", 0).stderr;
    assert!(warning.contains("a file such as `a.png`"), "{warning}");
}

#[test]
fn the_summary_tells_loose_files_of_one_name_apart() {
    let project = Project::with_two_teams(
        json!({"frames": ["a"], "variants": [], "exports": [{"format": "frames", "variants": "red"}]}),
    );
    let summary = project.run("pack", 0).stdout;
    assert!(summary.contains("sheet/base/a.png, sheet/red/a.png"), "{summary}");
}
