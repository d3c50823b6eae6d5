//! The projects in this repository: the sample, the examples, and those that a release stored.
//! The folders in `fixtures/formats` are frozen: a change that breaks this test breaks users' projects.

use serde_json::json;

use crate::compare::file_differences;
use crate::support::{Project, color, files_in, items, keys, output_of, png, repo, solid};

/// Gives the bytes that some editor would save for a text.
type Encoder<'a> = &'a dyn Fn(&str) -> Vec<u8>;

const TEXT_INPUTS: [&str; 5] = ["bakesheet.json", "palette.json", "bakesheet.lock", "ramps/red.gpl", "ramps/blue.txt"];

#[test]
fn a_version_1_project_is_current_and_its_atlas_reads_whole() {
    let project = Project::copy_of(&repo("fixtures/formats/1"));
    project.run("check --deny warnings", 0);
    project.run("pack --force --out again", 0);
    project.run("diff out/sheet.json again/sheet.json", 0);
    let atlas = project.read_json("out/sheet.json");
    let unpacked = project.json("unpack out/sheet.json --out frames", 0);
    assert_eq!(items(&unpacked["written"]).len(), keys(&atlas["frames"]).len());
    assert_eq!(atlas["meta"]["version"], json!(1));
}

#[test]
fn stored_fingerprints_still_tell_outputs_from_paint() {
    let stored = repo("fixtures/formats/1-fingerprints");
    let project = Project::copy_of(&stored);
    assert_eq!(project.json("pack --deny warnings", 0)["written"], json!([]));
    project.run("pack --force", 0);
    assert_eq!(project.read("out/sheet.json"), Project::copy_of(&stored).read("out/sheet.json"));

    // Each image vouches for itself, and the atlas for every file.
    for lost in [&["out/sheet.json", "out/sheet.css"][..], &[]] {
        let project = Project::copy_of(&stored);
        lost.iter().for_each(|file| project.remove(file));
        project.write("art/coin.png", png(&solid(0x6a6a6a)));
        project.run("pack", 0);
    }
    let project = Project::copy_of(&stored);
    project.paint("out/sheet.red.png", [0, 0, 1, 1], color(0xff00ff));
    project.refuses("pack", &["out/sheet.red.png", "painted on"]);
}

#[test]
fn a_version_1_project_is_current_in_any_text_encoding() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    let encoders: [Encoder<'_>; 6] = [
        &|text| format!("\u{feff}{text}").into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
        &|text| text.replace("6a6a6a", "6A6A6A").replace("FF2A5AA8", "ff2a5aa8").into(),
        &|text| {
            text.replace("ramps/", "ramps\\\\")
                .replace("art/main", "art\\\\main")
                .replace("strips/", "strips\\\\")
                .into()
        },
    ];
    for encode in encoders {
        let project = Project::copy_of(&repo("fixtures/formats/1"));
        let before = project.files();
        for file in TEXT_INPUTS {
            project.write(file, encode(&project.read(file)));
        }
        assert!(project.files() != before, "no file changed");
        project.run("check --deny warnings", 0);
    }
}

#[test]
fn the_sample_and_every_example_pack_to_what_is_committed() {
    let examples = std::fs::read_dir(repo("examples")).unwrap().map(|entry| entry.unwrap().path());
    let examples: Vec<_> = examples.filter(|path| path.is_dir()).collect();
    assert!(!examples.is_empty());
    for folder in examples.iter().chain([&repo("")]) {
        let output = output_of(Project::new().bakesheet("check --deny warnings").arg(folder));
        assert_eq!((output.code, output.stderr.as_str()), (0, ""), "{}", output.stdout);
    }
    for folder in examples {
        let project = Project::copy_of(&folder);
        for output in items(&project.json("pack", 0)["unchanged"]) {
            project.remove(output.as_str().unwrap());
        }
        // The maze shows a game that has no art yet.
        project.run(if folder.ends_with("maze") { "pack" } else { "pack --deny placeholder" }, 0);
        let label = format!("{}: ", folder.file_name().unwrap().display());
        assert_eq!(file_differences(&project.files(), &files_in(&folder), &label, false), [""; 0]);
    }
}
