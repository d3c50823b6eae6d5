//! The projects that the repository ships are packed, current and free of warnings.

use crate::kit::{BINARY, Project, files_in, repo, said};

#[test]
fn the_sample_and_every_example_pack_to_what_is_committed() {
    let examples = std::fs::read_dir(repo("examples")).unwrap().map(|entry| entry.unwrap().path());
    let examples: Vec<_> = examples.filter(|path| path.is_dir()).collect();
    assert!(!examples.is_empty());
    for folder in examples.iter().chain([&repo("")]) {
        let said = said(Project::new().command(BINARY).args(["check", "--deny", "warnings"]).arg(folder));
        assert_eq!((said.code, said.stderr.as_str()), (0, ""), "{}", said.stdout);
    }
    for folder in examples {
        let project = Project::copy_of(&folder);
        std::fs::remove_dir_all(project.path("sheets")).unwrap();
        project.run("pack --deny placeholder", 0);
        assert!(project.files() == files_in(&folder), "{} packs to other bytes", folder.display());
    }
}
