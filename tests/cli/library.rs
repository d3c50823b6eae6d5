//! The library gives what the command line gives.

use bakesheet::{Layout, MemoryFiles, Options};
use serde_json::json;

use crate::support::{Project, files_in, noise, placed, png, rect, repo};

fn in_memory(project: &Project) -> MemoryFiles {
    project.files().into_iter().fold(MemoryFiles::default(), |files, (path, bytes)| files.with(path, bytes))
}

#[test]
fn every_example_builds_in_memory_to_its_committed_bytes() {
    let mut outputs = 0;
    for folder in std::fs::read_dir(repo("examples")).unwrap().map(|entry| entry.unwrap().path()) {
        let committed = files_in(&folder);
        let inputs = committed.iter().filter(|(path, _)| !path.starts_with("sheets/"));
        let files = inputs.fold(MemoryFiles::default(), |files, (path, bytes)| files.with(path, bytes));
        for output in
            Options::default().build_from(&files, ".").unwrap().sheets.iter().flat_map(|sheet| sheet.outputs())
        {
            let path = output.path.to_str().unwrap().replace('\\', "/");
            assert!(committed[&path] == output.bytes, "{}: {path}", folder.display());
            outputs += 1;
        }
    }
    assert!(outputs > 20);
}

#[test]
fn a_sheet_has_the_atlas_and_the_pixels_that_pack_writes_with_the_same_flags() {
    let hero = json!({"name": "hero_{0..1}", "team": true, "pivot": [0.5, 1], "boxes": {"hit": [1, 2, 3, 4]}, "data": {"hp": 3}});
    let project = Project::with_two_teams(json!({
        "frames": [hero, "gem"],
        "anims": {"walk": {"frames": "hero_*", "loop": false, "events": {"step": 1}}},
        "autotiles": {"road": {"tiles": {"across": "gem"}}},
        "companions": {"glow": {"suffix": "_glow"}},
    }));
    project.art("gem.png", &placed(&noise(1, 5, 6), [16, 16], [2, 3]));
    project.art("gem_glow.png", &placed(&noise(2, 5, 6), [16, 16], [2, 3]));
    let files = in_memory(&project);
    project.run("pack --layout tight --trim --padding 1x2 --export pixi", 0);

    let mut options = Options::default();
    options.layout = Some(Layout::Tight);
    options.trim = Some(true);
    options.padding = Some([1, 2]);
    options.exports = vec!["pixi".into()];
    let built = options.build_from(&files, "bakesheet.json").unwrap();
    assert_eq!(built.inputs, ["bakesheet.json", "palette.json", "source"].map(std::path::PathBuf::from));
    let [sheet] = &built.sheets[..] else { panic!("there is one sheet") };
    for output in sheet.outputs() {
        assert!(project.files()[output.path.to_str().unwrap()] == output.bytes, "{}", output.path.display());
    }

    let [first, _, gem] = &sheet.frames()[..] else { panic!("there are three frames") };
    assert_eq!((gem.rect, gem.trim), (rect(&project.atlas()["frames"]["gem"]), Some([2, 3, 16, 16])));
    assert_eq!(
        (first.pivot, first.boxes["hit"], first.data.as_deref()),
        (Some([0.5, 1.0]), [1, 2, 3, 4], Some(r#"{"hp":3}"#))
    );
    assert!(first.is_placeholder && !gem.is_placeholder);
    let walk = &sheet.anims()[0];
    assert_eq!((walk.looping, &*walk.frames[walk.events[0].step]), (false, "hero_1"));
    assert_eq!(sheet.autotiles()["road"]["across"], "gem");
    assert_eq!(sheet.variants(), ["red", "blue", "glow"]);
    for (variant, file) in [(None, "sheet.png"), (Some("red"), "sheet.red.png"), (Some("glow"), "sheet.glow.png")] {
        assert!(sheet.page_pixels(0, variant).unwrap().rgba == *project.image(file), "{file}");
    }
    assert!(sheet.frame_pixels("hero_1", Some("blue")).unwrap().rgba == *project.frame("hero_1", Some("blue")));
    assert!(sheet.frame_pixels("gem", Some("glow")).unwrap().rgba == *project.image("source/gem_glow.png"));
    assert_eq!([sheet.page_pixels(1, None), sheet.frame_pixels("gem", Some("green"))], [None, None]);
}

#[test]
fn bad_options_and_bad_art_are_errors() {
    let files = MemoryFiles::default().with("art/a.png", png(&noise(1, 4, 4))).with("bad/b.png", "no image");
    let code = |path: &str, set: fn(&mut Options)| {
        let mut options = Options::default();
        set(&mut options);
        options.build_from(&files, path).err().map(|error| error.diagnostics[0].code().to_owned())
    };
    assert_eq!(code("art", |_| {}), None);
    assert_eq!(code("bad", |_| {}).unwrap(), "bad-image");
    assert_eq!(code("gone", |_| {}).unwrap(), "io");
    assert_eq!(code("art", |options| options.cell = Some([4, 0])).unwrap(), "invalid-value");
    assert_eq!(code("art", |options| options.exports = vec!["pixie".into()]).unwrap(), "unknown-name");
    assert_eq!(code("art", |options| options.deny = vec!["everything".into()]).unwrap(), "unknown-name");
    assert_eq!(code("art", |options| options.sheets = vec!["ui".into()]).unwrap(), "unknown-name");
}

#[test]
fn pack_and_check_work_on_the_disk() {
    let project = Project::with_spec(json!({"frames": ["hero_{0..3}"]}));
    assert_eq!(bakesheet::check(project.path("")).unwrap().stale.len(), 2);
    assert_eq!(
        bakesheet::pack(project.path("")).unwrap().written,
        ["sheet.png", "sheet.json"].map(|file| project.path(file))
    );
    project.run("check", 0);
}
