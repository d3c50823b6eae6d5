//! Inputs that fuzzing found.

use serde_json::json;

use crate::kit::Project;

#[test]
fn a_pattern_is_refused_at_its_first_overlong_name() {
    let project = Project::with_spec(json!({"frames": ["flag"]}));
    let teams = format!("{}é{}", "{a,b}".repeat(8), "x".repeat(3000));
    project.palette(json!({"neutral": ["#6a6a6a"], "teams": {teams: ["#a83228"]}}));
    assert_eq!(project.codes("pack", 2), ["invalid-name"]);
    project.refuses("pack", &["palette.json", "longer than 1,024 bytes"]);
}
