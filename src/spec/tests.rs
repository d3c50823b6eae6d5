use std::path::Path;

use super::{Overrides, Spec, SpecDocument, anim, autotile, companion, file_keys, options, origin, overrides, tags};
use crate::diagnostic::{Report, SourceText};
use crate::fs::MemoryFiles;

fn parse(text: &str, report: &mut Report) -> SpecDocument {
    SpecDocument::parse(&SourceText::new(Path::new("bakesheet.json"), text.to_owned()), report).unwrap()
}

#[test]
fn one_document_gives_the_sheets_of_the_files_that_it_is_resolved_against() {
    let report = &mut Report::default();
    let document = parse(r#"{"cell": 8, "sheets": {"{*x}": {"source": "art/{*x}"}}}"#, report);
    for folders in [&["ant"][..], &["bee", "fly"]] {
        let files = folders.iter().fold(MemoryFiles::default(), |files, x| files.with(format!("art/{x}/a.png"), ""));
        let specs = document.resolve(&Overrides::default(), &files, report).unwrap();
        assert_eq!(Vec::from_iter(specs.iter().map(|spec| &spec.settings.name)), folders);
    }
    assert_eq!(report.error_count(), 0);
}

/// A key with a row and no reader would be ignored in silence.
#[test]
fn every_key_refuses_a_wrong_value() {
    // For each table: a spec with `@` in place of the object's keys, and the keys that make the object whole.
    let tables: [(&[_], &str, &[&str]); _] = [
        (&file_keys(), "{@}", &[]),
        (options::KEYS, r#"{"frames": [{@}]}"#, &[r#""name": "a""#]),
        (options::PLACEHOLDER_KEYS, r#"{"frames": [{"name": "a", "placeholder": {@}}]}"#, &[]),
        (origin::LAYER_KEYS, r#"{"frames": [{"name": "a", "layers": [{@}]}]}"#, &[r#""from": "a.png""#]),
        (origin::SLICE_KEYS, r#"{"frames": [{"name": "a", "slice": {@}}]}"#, &[]),
        (overrides::KEYS, r#"{"overrides": {"a": {@}}}"#, &[]),
        (tags::KEYS, r#"{"frames": [{"from": "a", "tags": {@}}]}"#, &[]),
        (anim::KEYS, r#"{"anims": {"a": {@}}}"#, &[r#""frames": "a""#]),
        (anim::KEYS, r#"{"anims": {"a": {@}}}"#, &[r#""copy": "b""#]),
        (autotile::KEYS, r#"{"autotiles": {"a": {@}}}"#, &[r#""kind": "edge16""#, r#""frames": "a{mask}""#]),
        (
            autotile::TEMPLATE_KEYS,
            r#"{"autotiles": {"a": {"kind": "edge16", "frames": "a{mask}", "template": {@}}}}"#,
            &[r#""from": "a.png""#, r#""layout": "rpgmaker""#],
        ),
        (companion::KEYS, r#"{"companions": {"a": {@}}}"#, &[]),
    ];
    for (keys, spec, needed) in tables {
        // The first two take any value, and the `export` module reads the third.
        for key in keys.iter().filter(|key| !["$schema", "data", "exports"].contains(&key.name)) {
            let start = format!(r#""{}": "#, key.name);
            let others: String =
                needed.iter().filter(|other| !other.starts_with(&start)).flat_map(|other| [other, ", "]).collect();
            let text = spec.replace('@', &format!("{others}{start}\n[[true]]\n"));
            let report = &mut Report::default();
            let _ = parse(&text, report).resolve(&Overrides::default(), &MemoryFiles::default(), report);
            assert!(report.iter().any(|error| error.span().is_some_and(|span| span.line() == 2)), "{text}");
        }
    }
}

#[test]
fn bytes_that_are_not_utf8_are_an_error_only_outside_comments() {
    let errors = |spec: &[u8], palette: &[u8]| {
        let files = MemoryFiles::default().with("bakesheet.json", spec).with("palette.json", palette);
        let mut report = Report::default();
        let _ = Spec::read(Path::new("bakesheet.json"), &Overrides::default(), &files, &mut report);
        report.iter().map(ToString::to_string).collect::<String>()
    };
    assert_eq!(errors(b"// gr\xfcn\n{/* \xe9 */}", b"{} // \xe9t\xe9"), "");
    for spec in [&b"// \xe9\n{\"name\": \"//\xe9\"}"[..], b"// \xe9\n{\x93name\x94: 1}"] {
        assert!(errors(spec, b"{}").contains("bakesheet.json: line 2 is not UTF-8"));
    }
    assert!(errors(b"{}", b"{\"shared\": {\"gr\xfcn\": \"0f0\"}}").contains("palette.json: line 1 is not UTF-8"));
    assert!(errors(b"// \xe9\n{'a'; 1} \n// \xe9", b"{}").contains("not valid JSON"));
}
