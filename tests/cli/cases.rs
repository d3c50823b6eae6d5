//! Runs every folder in `fixtures/cases`; its README says how to add one.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::support::{Project, files_in, repo};

const TRANSCRIPT: &str = "transcript.txt";

#[test]
fn every_case_gives_what_it_expects() {
    let cases: Vec<_> = fs::read_dir(repo("fixtures/cases"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
        .collect();
    assert!(!cases.is_empty());
    let failures: Vec<String> = cases.iter().flat_map(|case| run(case)).collect();
    assert!(
        failures.is_empty(),
        "{}\nIf this is intended, run again with BLESS=1 and review the diff.",
        failures.join("\n")
    );
}

fn run(case: &Path) -> Vec<String> {
    let project = Project::copy_of(&case.join("input"));
    let before = project.files();
    let expected = fs::read_to_string(case.join(TRANSCRIPT)).unwrap_or_else(|_| "$ bakesheet pack\n".to_owned());
    let mut transcript = String::new();
    for arguments in expected.lines().filter_map(|line| line.strip_prefix("$ bakesheet ")) {
        let said = project.attempt(arguments);
        transcript += &format!("$ bakesheet {arguments}\n{}{}[exit {}]\n", said.stderr, said.stdout, said.code);
    }
    let mut changed = project.files();
    assert!(before.keys().all(|input| changed.contains_key(input)), "{} lost an input", case.display());
    changed.retain(|name, bytes| before.get(name) != Some(bytes));

    let mut failures = differences(&files_in(&case.join("expected")), &changed);
    if transcript != expected {
        failures.push(format!("the transcript is now:\n{transcript}"));
    }
    // Blessing still fails the run, so that it cannot pass by accident.
    if !failures.is_empty() && std::env::var_os("BLESS").is_some() {
        fs::write(case.join(TRANSCRIPT), transcript).unwrap();
        let _ = fs::remove_dir_all(case.join("expected"));
        for (name, bytes) in changed {
            let path = case.join("expected").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }
    failures.iter().map(|failure| format!("{}: {failure}", case.display())).collect()
}

/// PNGs compare by their decoded pixels.
fn differences(expected: &BTreeMap<String, Vec<u8>>, actual: &BTreeMap<String, Vec<u8>>) -> Vec<String> {
    if !expected.keys().eq(actual.keys()) {
        return vec![format!("wrote {:?}, not {:?}", actual.keys(), expected.keys())];
    }
    let pixels = |bytes: &[u8]| image::load_from_memory(bytes).unwrap().into_rgba8();
    let differs = |name: &&String| match name.ends_with(".png") {
        true => pixels(&expected[*name]) != pixels(&actual[*name]),
        false => expected[*name] != actual[*name],
    };
    expected.keys().filter(differs).map(|name| format!("{name} differs")).collect()
}
