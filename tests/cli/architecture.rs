//! The rules of docs/architecture.md that a test can hold.

use crate::support::{files_in, repo};

#[rustfmt::skip]
const MODULES: &[&str] = &[
    "limits", "ids", "cache", "progress", "diagnostic", "syntax", "fs", "raster", "codec", "fingerprint", "palette", "geometry", "effect",
    "spec", "source", "placeholder", "frames", "layout", "atlas", "import", "bake", "export", "lint", "project",
    "web", "diff", "colors", "preview", "schema", "build", "plan", "write", "commands", "api", "cli",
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
