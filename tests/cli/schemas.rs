//! The JSON Schemas, under a real validator.

use std::fs;

use jsonc_parser::ast;
use serde_json::{Value, json};

use crate::support::{Project, files_in, noise, repo};

struct Schema {
    compiled: boon::Schemas,
    index: boon::SchemaIndex,
}

impl Schema {
    /// Compiling also checks it against its draft.
    fn of(file: &str) -> Self {
        let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
        compiler.add_resource("urn:bakesheet", printed(file)).unwrap();
        let index = compiler.compile("urn:bakesheet", &mut schemas).unwrap();
        Self { compiled: schemas, index }
    }

    fn fault(&self, value: &Value) -> Option<String> {
        self.compiled.validate(value, self.index).err().map(|error| format!("{error:#}"))
    }
}

fn printed(file: &str) -> Value {
    serde_json::from_str(&Project::new().run(&format!("schema {file}"), 0).stdout).unwrap()
}

fn without_comments(bytes: &[u8]) -> Value {
    fn plain(value: ast::Value<'_>) -> Value {
        match value {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(flag) => flag.value.into(),
            ast::Value::NumberLit(number) => number.value.parse().unwrap(),
            ast::Value::StringLit(text) => text.value.into(),
            ast::Value::Array(list) => list.elements.into_iter().map(plain).collect(),
            ast::Value::Object(object) => {
                object.properties.into_iter().map(|member| (member.name.into_string(), plain(member.value))).collect()
            }
        }
    }
    let text = str::from_utf8(bytes).unwrap();
    plain(jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).unwrap().value.unwrap())
}

#[test]
fn the_sample_the_examples_the_cases_and_the_starter_are_valid() {
    for (kind, name, sample) in
        [("spec", "bakesheet.json", ""), ("palette", "palette.json", ""), ("atlas", "sheet.json", "sheets/")]
    {
        let starter = Project::new();
        starter.run("init", 0);
        starter.run("pack", 0);
        let mut files = vec![(name.to_owned(), fs::read(repo(sample).join(name)).unwrap())];
        for folder in [repo("examples"), repo("fixtures/cases"), starter.path("")] {
            let before = files.len();
            files.extend(files_in(&folder).into_iter().filter(|(path, _)| {
                // An atlas among the inputs is another tool's.
                let is_foreign = kind == "atlas" && path.contains("/input/");
                path.rsplit('/').next() == Some(name) && !path.starts_with("error-") && !is_foreign
            }));
            assert!(files.len() > before, "no {name} in {}", folder.display());
        }
        let schema = Schema::of(kind);
        for (path, bytes) in files.iter() {
            assert_eq!(schema.fault(&without_comments(bytes)), None, "{path}");
        }
    }
}

#[test]
fn every_key_is_described() {
    fn count_described(shape: &Value) -> usize {
        let keys = shape["properties"].as_object().into_iter().flatten();
        let own = keys.inspect(|(key, value)| assert!(value["description"].is_string(), "`{key}` has no description"));
        let members = shape.as_object().into_iter().flat_map(|members| members.values());
        own.count() + members.chain(shape.as_array().into_iter().flatten()).map(count_described).sum::<usize>()
    }
    for file in ["spec", "palette", "atlas"] {
        assert!(count_described(&printed(file)) >= 10);
    }
}

#[test]
fn vars_and_rare_options_suit_both_the_parser_and_the_schemas() {
    let spec = json!({
        "$schema": "./spec.schema.json", "layout": "tight", "trim": true, "indexed": true, "max_size": [32, 32],
        "vars": {"turn": [90], "role": {"ant": {
            "fps": 4, "size": [8, 8], "x": 0.5, "side": "left", "glyph": "bug", "slice": {"size": 8}, "ms": [50, 70],
        }}},
        "frames": [
            {"name": "{role}_{0..1}", "from": "ant.png", "slice": "{role.slice}", "size": "{role.size}",
             "pivot": ["{role.x}", 1], "align": "top-{role.side}"},
            {"name": "{role}_{turn}", "rotate": "{turn}", "size": 32, "placeholder": "{role.glyph}"},
            {"files": "{*x}_strip{*n}.png", "slice": {"count": ["{*n}", 1], "pad_edges": true}, "pivot": {"px": [-1, 9]},
             "tags": {"name": "{tag}", "only": "*", "except": ["a"], "once": "_", "untagged": "{*x}"}},
            {"name": "bar", "from": "ant.png", "slice": {"rects": [[0, 0, 3, 2]]}},
            {"name": "egg", "size": 32, "placeholder": {"glyph": "item", "color": "#fff"}},
        ],
        "anims": {"{role}": {"frames": "{role}_{0..1}", "fps": "{role.fps}", "durations": "{role.ms}", "loop": false},
                  "b": {"fps": 2}},
        "overrides": {"{role}_*": {"pivot": ["{role.x}", 0], "boxes": {"hit": null}, "points": null, "nine_slice": 1, "team": null}},
    });
    let palette = json!({
        "$schema": "./palette.schema.json", "neutral": ["333", "#999999"], "anchor": 1,
        "vars": {"hue": {"red": {"stops": ["#200", "#c00", "#fee"], "map": {"#333": "#300"}}}},
        "teams": {"{hue}": {"gradient": "{hue.stops}"}},
        "variants": {"dark_{hue}": [{"map": "{hue.map}", "match": "nearest"}, {"map": {}, "match": "exact"}]},
    });
    let project = Project::with_spec(spec.clone());
    project.palette(palette.clone());
    project.art_each(&["ant.png", "b_strip2.png"], &noise(1, 16, 8));
    for (kind, file) in [("atlas", project.pack()), ("spec", spec), ("palette", palette)] {
        assert_eq!(Schema::of(kind).fault(&file), None, "{kind}");
    }
}

#[test]
fn wrong_specs_and_palettes_are_refused_as_by_the_parser() {
    let specs = [
        json!({"colums": 4}),
        json!({"cell": 0}),
        json!({"cell": [1, 2, 3]}),
        json!({"cell": "{role.size}"}),
        json!({"layout": "loose"}),
        json!({"lints": {"seam": "forbid"}}),
        json!({"lints": {"seams": "deny"}}),
        json!({"exports": ["unity"]}),
        json!({"exports": ["template"]}),
        json!({"exports": [{"format": "css", "bpp": 2}]}),
        json!({"frames": [{"size": 8}]}),
        json!({"frames": [{"name": "a", "rotate": 45}]}),
        json!({"frames": [{"name": "a", "pivot": [8, 16]}]}),
        json!({"frames": [{"name": "a", "placeholder": "dragon"}]}),
        json!({"frames": [{"name": "a", "swap": {"only": "a"}}]}),
        json!({"frames": [{"name": "a", "layers": [{"from": "a.png", "slice": {"gap": 1}}]}]}),
        json!({"frames": "a", "anims": {"walk": {"frames": "a", "fps": "8"}}}),
        json!({"frames": "a", "autotiles": {"walls": {"kind": "edge15", "frames": "wall_{mask}"}}}),
    ];
    let palettes = [
        json!({"team": {}}),
        json!({"shared": {"gold": "#12345"}}),
        json!({"teams": {"red": 3}}),
        json!({"teams": {"red": {"gradient": ["#000", "#fff"]}}}),
        json!({"variants": {"pale": [{"map": {}, "match": "closest"}]}}),
    ];
    for (kind, name, files) in [("spec", "bakesheet.json", &specs[..]), ("palette", "palette.json", &palettes[..])] {
        let schema = Schema::of(kind);
        for file in files {
            assert!(schema.fault(file).is_some(), "{file}");
            let project = Project::with_spec(json!({"frames": "a"}));
            project.write(name, file.to_string());
            project.refuses("pack", &[name]);
        }
    }
}

#[test]
fn an_atlas_may_have_a_pivot_outside_its_frame() {
    let mut atlas = without_comments(&fs::read(repo("sheets/sheet.json")).unwrap());
    atlas["frames"]["nest"]["pivot"] = json!([-0.25, 1.25]);
    assert_eq!(Schema::of("atlas").fault(&atlas), None);
}

#[test]
fn wrong_atlases_are_refused() {
    let (schema, atlas) = (Schema::of("atlas"), without_comments(&fs::read(repo("sheets/sheet.json")).unwrap()));
    for (place, wrong) in [
        ("/frames/nest", json!({"x": 0, "y": 0, "w": 16})),
        ("/frames/nest/x", json!(-1)),
        ("/anims", json!({"walk": {"frames": "nest", "fps": 8}})),
        ("/wall_tiles/0", json!(3)),
        ("/meta/version", json!(2)),
    ] {
        let mut atlas = atlas.clone();
        *atlas.pointer_mut(place).unwrap() = wrong;
        assert!(schema.fault(&atlas).is_some(), "{place}");
    }
}
