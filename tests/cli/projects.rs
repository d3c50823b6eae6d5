//! The projects that the repository ships are packed, current and free of warnings.

use crate::kit::{BINARY, Project, repo, said};

#[test]
fn the_sample_project_is_current() {
    let said = said(Project::new().command(BINARY).args(["check", "--deny", "warnings"]).arg(repo("")));
    assert_eq!((said.code, said.stderr.as_str()), (0, ""), "{}", said.stdout);
}
