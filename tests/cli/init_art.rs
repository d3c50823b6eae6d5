//! What `init` drafts for a folder of art.

use image::RgbaImage;
use serde_json::json;

use crate::aseprite_writer::Aseprite;
use crate::support::{Project, color, keys, noise, placed};

/// Runs `init` and `pack`, which must report nothing, and gives the draft.
#[track_caller]
fn draft(project: &Project) -> String {
    for command in ["init", "pack"] {
        assert_eq!(project.json(command, 0)["diagnostics"], json!([]), "{}", project.read("bakesheet.json"));
    }
    project.read("bakesheet.json")
}

fn with_art(names: impl IntoIterator<Item = String>) -> Project {
    let project = Project::new();
    for name in names {
        project.art(&format!("{name}.png"), &noise(1, 8, 8));
    }
    project
}

fn ringed() -> RgbaImage {
    let mut image = placed(&noise(1, 8, 8), [10, 10], [1, 1]);
    image.put_pixel(4, 0, color(0));
    image.put_pixel(0, 3, color(0));
    image
}

#[test]
fn many_runs_become_one_capture() {
    let runs = (b'a'..=b'z').flat_map(|who| ["idle", "run"].map(|act| format!("{}_{act}", char::from(who))));
    let frames = runs.flat_map(|run| (0..11).map(move |step| format!("{run}_anim_f{step}")));
    let project = with_art(frames.chain(["wall_left".to_owned()]));
    let text = draft(&project);
    assert_eq!(text.matches("\"fps\"").count(), 1, "{text}");
    let anims = &project.read_json("sheets/sheet.json")["anims"];
    assert_eq!((keys(anims).len(), &anims["z_run"]["frames"][10]), (52, &json!("z_run_anim_f10")));
}

#[test]
fn no_capture_takes_a_frame_that_is_not_in_its_run() {
    let names = "hero_0 hero_1 hero_run_0 hero_run_1 hero_dead orc_run_0 orc_run_1 fx/a1 fx/a2 fx/b/0 fx/b/1 lone_7";
    let project = with_art(names.split(' ').map(str::to_owned).chain((0..99).map(|tile| format!("tile_{tile}"))));
    assert!(draft(&project).contains("{*x}_run_*"));
    let anims = &project.read_json("sheets/sheet.json")["anims"];
    let mut found = keys(anims);
    found.sort_unstable();
    assert_eq!(found, ["fx/a", "fx/b", "hero", "hero_run", "orc_run"]);
    assert_eq!(anims["hero"]["frames"], json!(["hero_0", "hero_1"]));
}

#[test]
fn files_with_a_ring_get_guides() {
    let project = with_art(["icon", "version.9"].map(str::to_owned));
    project.art("ui/panel.9.png", &ringed());
    project.write("source/bar.9.still.ase", Aseprite::default().layer("a", true, &[ringed()]).bytes());
    draft(&project);
    let frames = &project.read_json("sheets/sheet.json")["frames"];
    assert_eq!(keys(frames), ["bar", "ui/panel", "icon", "version.9"]);
    assert_eq!(
        json!([frames["bar"]["nine_slice"], frames["ui/panel"]["nine_slice"]]),
        json!([[3, 2, 4, 5], [3, 2, 4, 5]])
    );
}

#[test]
fn folders_that_plainly_differ_are_sheets() {
    for (face, is_split) in [(8, false), (24, true)] {
        let project = Project::new();
        for (folder, size) in [("art/tiles", 8), ("art/faces", face), ("art", 5)] {
            for name in ["a", "b", "c"] {
                project.write(&format!("{folder}/{name}.png"), crate::support::png(&noise(1, size, size)));
            }
        }
        assert_eq!(draft(&project).contains("\"sheets\": {"), is_split);
        if is_split {
            let cells = ["tiles", "faces", "sheet"]
                .map(|name| project.read_json(&format!("sheets/{name}.json"))["cell"].clone());
            assert_eq!(json!(cells), json!([8, 24, 5]));
        }
    }
}
