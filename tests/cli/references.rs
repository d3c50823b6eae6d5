//! References to things that do not exist. The wording is in `fixtures/cases/error-*`.

use serde_json::json;

use crate::kit::{Project, noise, png};

#[test]
fn a_fault_that_a_pattern_repeats_is_named_a_few_times() {
    let project = Project::with_spec(json!({
        "vars": {"n": "{1..50}"}, "frames": "a", "variants": "look{1..50}",
        "anims": {"walk{n}": {"frames": "a", "durations": [1, 2]}, "left{n}": {"copy": "wlak{n}"}},
    }));
    assert_eq!(project.codes("pack", 2), [["invalid-value"; 3], ["unknown-name"; 3], ["unknown-name"; 3]].concat());
    project.spec(json!({"frames": "a"}));
    project.palette(json!({"variants": {"pale": {"map": {}, "only": "b{1..50}*"}}}));
    assert_eq!(project.codes("pack", 0), ["unmatched-filter"; 3]);
}

#[test]
fn every_missing_file_is_named_but_only_the_first_get_a_guess() {
    // Names of very different lengths are quick to rule out.
    let project = Project::with_spec(
        json!({"vars": {"n": "{1..1000}"}, "frames": [{"name": "f{n}", "from": "elsewhere{n}/and/far/away/1.png"}]}),
    );
    let dot = png(&noise(1, 1, 1));
    (0..1000).for_each(|file| project.write(&format!("source/{file}.png"), &dot));
    let answer = project.json("pack", 2);
    let found = answer["diagnostics"].as_array().unwrap();
    assert_eq!(found.len(), 1000);
    assert_eq!([0, 999].map(|at| found[at].to_string().contains("did you mean")), [true, false]);
}
