//! Patterns and globs that stand for very many names. The wording of the errors is in `fixtures/cases/error-*`.

use serde_json::json;

use crate::support::{Project, items, keys, noise, png, solid};

#[test]
fn an_error_that_a_pattern_repeats_is_reported_three_times_at_most() {
    let project = Project::with_spec(json!({
        "vars": {"n": "{1..50}"}, "frames": "a", "variants": "team{1..50}",
        "anims": {"walk{n}": {"frames": "a", "durations": [1, 2]}, "left{n}": {"copy": "wlak{n}"}},
    }));
    assert_eq!(project.codes("pack", 2), [["invalid-value"; 3], ["unknown-name"; 3], ["unknown-name"; 3]].concat());
    project.spec(json!({"frames": "a"}));
    project.palette(json!({"variants": {"pale": {"map": {}, "only": "b{1..50}*"}}}));
    assert_eq!(project.codes("pack", 0), ["unmatched-filter"; 3]);
}

#[test]
fn every_missing_file_is_named_but_only_the_first_ones_get_a_suggestion() {
    // Names of very different lengths are quick to rule out.
    let spec =
        json!({"vars": {"n": "{1..1000}"}, "frames": [{"name": "f{n}", "from": "elsewhere{n}/and/far/away/1.png"}]});
    let project = Project::with_spec(spec);
    let dot = png(&noise(1, 1, 1));
    for file in 0..1000 {
        project.write(&format!("source/{file}.png"), &dot);
    }
    let answer = project.json("pack", 2);
    let found = items(&answer["diagnostics"]);
    assert_eq!(found.len(), 1000);
    assert_eq!([0, 999].map(|at| found[at].to_string().contains("did you mean")), [true, false]);
}

#[test]
fn a_pattern_is_refused_at_its_first_overlong_name() {
    let project = Project::with_spec(json!({"frames": ["flag"]}));
    let teams = format!("{}é{}", "{a,b}".repeat(8), "x".repeat(3000));
    project.palette(json!({"neutral": ["#6a6a6a"], "teams": {teams: ["#a83228"]}}));
    assert_eq!(project.codes("pack", 2), ["invalid-name"]);
    project.refuses("pack", &["palette.json", "longer than 1,024 bytes"]);
}

#[test]
fn each_of_thousands_of_globs_matches_its_own_files() {
    let frames = json!([{"files": "**/*", "exclude": "*/[a-z]_{0..4999}.???"}]);
    let project = Project::with_spec(json!({"ignore": "**/d{0..4999}/f1*", "frames": frames}));
    project.art_each(&["d0/f1.png", "a/d4999/f12.PNG", "d17/f1/deep.png", "a/b_77.png"], &solid(0x102030));
    project.art_each(&["d5000/f1.png", "d3/f2.png", "b_77.png"], &solid(0x102030));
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

#[test]
fn a_list_in_a_key_and_in_its_value_is_refused_with_the_var_to_write() {
    let frames = json!(["{idle,walk}_{0..1}"]);
    let project = Project::with_spec(json!({"frames": frames, "anims": {"{idle,walk}": {"frames": "{walk,idle}_*"}}}));
    project.refuses("pack", &["each animation gets all", r#""vars": {"x": "{idle,walk}"}"#]);
    project.spec(json!({"vars": {"x": "{idle,walk}"}, "frames": frames, "anims": {"{x}": {"frames": "{x}_*"}}}));
    assert_eq!(project.pack()["anims"]["walk"]["frames"], json!(["walk_0", "walk_1"]));

    project.spec(json!({"frames": frames, "anims": {"skin_{0..1}": {"frames": "idle_{0..1}"}}}));
    assert_eq!(project.codes("pack", 0), ["pattern"]);
    project.palette(json!({"variants": {"{idle,walk}": {"map": {"#000": "#fff"}, "only": "{idle,walk}_*"}}}));
    project.refuses("pack", &["each swap gets all"]);
    project.remove("palette.json");
    project.spec(json!({"sheets": {"{idle,walk}": {"frames": frames}}}));
    project.refuses("pack", &["each sheet gets all"]);
}
