//! Runs every folder in `fixtures/cases`; its README says how to add one.

use std::fs;
use std::path::Path;

use crate::compare::file_differences;
use crate::support::{Project, files_in, repo};

const TRANSCRIPT: &str = "transcript.txt";

#[test]
fn every_case_gives_what_it_expects() {
    let entries = fs::read_dir(repo("fixtures/cases")).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    assert!(!cases.is_empty());
    let failures: Vec<String> = cases.iter().flat_map(|case| run(case)).collect();
    let advice = "If this is intended, run again with BLESS=1 and review the diff.";
    assert!(failures.is_empty(), "{}\n{advice}", failures.join("\n"));
}

fn run(case: &Path) -> Vec<String> {
    let project = Project::copy_of(&case.join("input"));
    let before = project.files();
    let expected = fs::read_to_string(case.join(TRANSCRIPT)).unwrap_or_else(|_| "$ bakesheet pack\n".to_owned());
    let mut transcript = String::new();
    for arguments in expected.lines().filter_map(|line| line.strip_prefix("$ bakesheet ")) {
        let output = project.try_run(arguments);
        transcript += &format!("$ bakesheet {arguments}\n{}{}[exit {}]\n", output.stderr, output.stdout, output.code);
    }
    let mut changed = project.files();
    assert!(before.keys().all(|input| changed.contains_key(input)), "{} lost an input", case.display());
    changed.retain(|name, bytes| before.get(name) != Some(bytes));

    let label = format!("{}: ", case.file_name().unwrap().display());
    let mut failures = file_differences(&changed, &files_in(&case.join("expected")), &label, true);
    if transcript != expected {
        failures.push(format!("{label}the transcript is now:\n{transcript}"));
    }
    // A run with BLESS still fails, so that it cannot pass by accident.
    if !failures.is_empty() && std::env::var_os("BLESS").is_some() {
        fs::write(case.join(TRANSCRIPT), transcript).unwrap();
        let _ = fs::remove_dir_all(case.join("expected"));
        for (name, bytes) in changed {
            let path = case.join("expected").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }
    failures
}
