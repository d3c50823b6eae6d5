//! The rules of docs/architecture.md that a test can hold.

use crate::kit::{files_in, repo};

#[rustfmt::skip]
const ROOMS: [&str; 20] = [
    "limits", "memo", "progress", "diagnostic", "syntax", "fs", "pixels", "palette", "spec", "art", "layout", "atlas", "bake",
    "export", "output", "review", "schema", "project", "api", "cli",
];

#[test]
fn a_room_imports_only_rooms_above_it() {
    let rank = |text: &str| ROOMS.iter().position(|room| text.split(|c: char| !c.is_alphabetic()).next() == Some(room));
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
