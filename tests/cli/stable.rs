//! The stable layout and its lock.

use serde_json::json;

use crate::kit::Project;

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
fn one_pack_mends_a_merge_in_either_conflict_style() {
    for style in ["merge", "diff3"] {
        let project = Project::with_spec(json!({"layout": "stable"}));
        for (name, seed) in ["m", "x", "y"].into_iter().zip(0..) {
            assert!(name == "m" || project.git(&format!("checkout -b {name} main")));
            project.art(&format!("{name}.png"), &crate::kit::noise(seed, 16, 16));
            project.pack();
            project.commit();
        }
        assert!(!project.git(&format!("-c merge.conflictStyle={style} merge x")));
        project.run("check", 1);
        project.pack();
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
