//! Lists of thousands of globs. The benchmark measures their speed.

use serde_json::json;

use crate::kit::{Project, keys, solid};

#[test]
fn each_of_thousands_of_globs_matches_its_own_files() {
    let frames = json!([{"files": "**/*", "exclude": "*/[a-z]_{0..4999}.???"}]);
    let project = Project::with_spec(json!({"ignore": "**/d{0..4999}/f1*", "frames": frames}));
    for name in
        ["d0/f1.png", "a/d4999/f12.PNG", "d17/f1/deep.png", "d5000/f1.png", "d3/f2.png", "a/b_77.png", "b_77.png"]
    {
        project.art(name, &solid(0x102030));
    }
    assert_eq!(keys(&project.pack()["frames"]), ["b_77", "d3/f2", "d5000/f1"]);
}

#[test]
fn the_one_glob_in_a_long_list_that_matches_nothing_is_named() {
    let project = Project::with_spec(json!({"frames": [{"files": "**/d{0..49}/*.png"}]}));
    for folder in (0..50).filter(|&folder| folder != 37) {
        project.art(&format!("d{folder}/a.png"), &solid(0x102030));
    }
    assert_eq!(project.codes("pack", 2), ["missing-file"]);
    project.refuses("pack", &["matches `**/d37/*.png`"]);
}

#[test]
fn too_many_globs_are_refused_with_the_limit() {
    let project = Project::with_spec(json!({"ignore": "d{0..10000}/*", "frames": ["a"]}));
    project.refuses("pack", &["10,001 globs", "the limit is 10,000"]);
}
