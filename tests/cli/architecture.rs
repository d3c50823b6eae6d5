//! The rules of docs/architecture.md that a test can hold.

use crate::support::{files_in, repo};

#[rustfmt::skip]
const MODULES: &[&str] = &[
    "limits", "parallel", "raster", "codec", "ids", "cache", "progress", "diagnostic", "syntax", "fs", "fingerprint", "palette", "geometry", "effect",
    "spec", "source", "placeholder", "frames", "layout", "atlas", "import", "bake", "export", "lint", "project",
    "git", "merge", "web", "diff", "colors", "preview", "schema", "build", "proof", "plan", "adopt", "draft", "edit", "write",
    "commands", "watch", "api", "cli",
];

#[test]
fn a_module_imports_only_modules_above_it() {
    let rank =
        |text: &str| MODULES.iter().position(|module| text.split(|c: char| !c.is_alphabetic()).next() == Some(module));
    let mut imports = 0;
    for (file, bytes) in files_in(&repo("src")) {
        let Some(own) = rank(&file).filter(|_| file.ends_with(".rs")) else { continue };
        for path in String::from_utf8(bytes).unwrap().split("crate::").skip(1) {
            assert!(
                rank(path).is_some_and(|other| other <= own),
                "{file} uses crate::{}",
                path.lines().next().unwrap()
            );
            imports += 1;
        }
    }
    assert!(imports > 0);
}

#[test]
fn only_the_edge_touches_the_disk() {
    let edge = ["fs/", "git/", "write/", "commands/", "watch/", "cli/", "api/mod.rs", "main.rs"];
    let mut core_files = 0;
    for (file, bytes) in files_in(&repo("src")) {
        let text = String::from_utf8_lossy(&bytes);
        let code = text.split("#[cfg(test)]\nmod ").next().unwrap().lines().filter(|line| !line.starts_with("//!"));
        if file.ends_with(".rs") && !file.ends_with("tests.rs") && !edge.iter().any(|start| file.starts_with(start)) {
            for line in code {
                let words = ["std::fs", "std::env", "std::process", "DISK", "Disk", ".exists()", ".is_dir()"];
                assert!(!words.iter().any(|word| line.contains(word)), "{file}: {line}");
            }
            core_files += 1;
        }
    }
    assert!(core_files > 100);
}
