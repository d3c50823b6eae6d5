//! The stable layout and its lock.

use serde_json::json;

use crate::compare::file_differences;
use crate::support::{Project, noise};

fn declare(project: &Project, frames: &str) {
    project.spec(json!({"layout": "stable", "cell": 1, "frames": frames}));
}

#[test]
fn frames_keep_their_cells_until_compacted() {
    let project = Project::new();
    declare(&project, "{b,c,d}");
    project.pack();
    declare(&project, "{a,b,d}");
    project.pack();
    assert_eq!(project.places(), json!({"a": [3, 0], "b": [0, 0], "d": [2, 0]}));
    project.refuses("pack --columns 8", &["--compact"]);
    project.run("pack --compact", 0);
    assert_eq!(project.places(), json!({"a": [0, 0], "b": [1, 0], "d": [2, 0]}));
    project.remove("bakesheet.lock");
    assert_eq!(project.json("check", 1)["stale"], json!(["bakesheet.lock"]));
}

#[test]
fn a_frame_that_returns_gets_its_cell_back() {
    let project = Project::new();
    declare(&project, "{a,b,c}");
    project.pack();
    let lock = project.read("bakesheet.lock");
    declare(&project, "b");
    project.pack();
    assert_eq!(project.read("bakesheet.lock"), lock);

    // Neither a new frame nor one that grows takes the cell of one that is gone.
    project.spec(json!({"layout": "stable", "cell": 1, "frames": [{"name": "b", "size": [2, 1]}, "d"]}));
    assert_eq!(project.codes("pack", 0), ["moved"]);
    project.spec(json!({"layout": "stable", "cell": 1, "frames": ["a", {"name": "b", "size": [2, 1]}, "c", "d"]}));
    assert_eq!(project.codes("pack", 0), [""; 0]);
    assert_eq!(project.places(), json!({"a": [0, 0], "b": [3, 0], "c": [2, 0], "d": [5, 0]}));

    declare(&project, "c");
    assert_eq!(project.codes("pack --compact", 0), ["moved"]);
    assert_eq!(project.read("bakesheet.lock"), "bakesheet-lock 1\ncolumns 16\n\"c\" 0,0\n");
}

#[test]
fn a_lost_lock_is_made_again_from_the_atlas() {
    let settings = [
        json!({}),
        json!({"columns": 5, "padding": 1, "margin": 3, "extrude": 2}),
        json!({"power_of_two": true, "padding": 1}),
        json!({"max_size": [6, 4]}),
    ];
    for mut spec in settings {
        let project = Project::new();
        (spec["layout"], spec["cell"]) = (json!("stable"), json!(2));
        for frames in [json!(["m{0..19}"]), json!([{"name": "big", "size": 4}, "a", "m{0..19}"])] {
            spec["frames"] = frames;
            project.spec(spec.clone());
            project.pack();
        }
        let stored = project.files();
        project.remove("bakesheet.lock");
        assert_eq!(project.json("pack", 0)["written"], json!(["bakesheet.lock"]), "{spec}");
        project.write("bakesheet.lock", "");
        project.pack();
        assert_eq!(file_differences(&project.files(), &stored, "", false), [""; 0], "{spec}");
    }
}

#[test]
fn pack_says_which_frames_moved() {
    let project = Project::with_spec(json!({"frames": ["b"]}));
    project.pack();
    project.spec(json!({"frames": ["a", "b"]}));
    let output = project.run("pack --deny warnings", 0);
    assert!(output.stdout.contains("moved 1 frame: b") && output.stderr.is_empty(), "{}", output.stdout);

    // If the sheet is not committed, the lock is enough to find the move.
    project.spec(json!({"layout": "stable", "frames": ["a", "b"]}));
    assert_eq!(project.codes("pack", 0), [""; 0]);
    project.remove("sheet.json");
    project.spec(json!({"layout": "stable", "frames": [{"name": "a", "size": 32}, "b"]}));
    assert!(project.run("pack", 0).stderr.contains("1 frame moved: `a`"));
}

#[test]
fn one_pack_mends_a_merge_in_either_conflict_style() {
    for style in ["merge", "diff3"] {
        let project = Project::with_spec(json!({"layout": "stable"}));
        for (name, seed) in ["m", "x", "y"].into_iter().zip(0..) {
            assert!(name == "m" || project.git(&format!("checkout -b {name} main")));
            project.art(&format!("{name}.png"), &noise(seed, 16, 16));
            project.pack();
            project.commit();
        }
        assert!(!project.git(&format!("-c merge.conflictStyle={style} merge x")));
        project.run("check", 1);
        assert!(project.run("pack", 0).stderr.contains("1 frame moved: `y`"));
        assert_eq!(project.places(), json!({"m": [0, 0], "x": [16, 0], "y": [32, 0]}));
        project.run("check", 0);
    }
}

#[test]
fn a_lock_that_cannot_be_read_is_never_replaced_in_silence() {
    let project = Project::new();
    declare(&project, "a");
    project.write("bakesheet.lock", "bakesheet-lock 1\ncolumns 16\n\"a\" left\n");
    project.refuses("pack", &["bakesheet.lock:3", "--compact"]);
    project.run("pack --compact", 0);
    project.write("bakesheet.lock", "bakesheet-lock 2\n");
    project.refuses("pack", &["newer"]);
    project.write("bakesheet.lock", "someone else's\n");
    project.refuses("pack --compact", &["not a bakesheet lock"]);
}

#[test]
fn a_lock_may_skip_pages_but_not_thousands() {
    let project = Project::new();
    declare(&project, "a");
    project.write("bakesheet.lock", "bakesheet-lock 1\ncolumns 16\n\"a\" 0,0 page1025\n");
    project.refuses("pack", &["bakesheet.lock:3", "1,025 pages", "--compact"]);
    project.write("bakesheet.lock", "bakesheet-lock 1\ncolumns 16\n\"a\" 0,0 page3\n");
    assert_eq!(project.pack()["frames"]["a"]["page"], 3);
}
