//! JSON Schemas for editors, made from the parsers' own tables of keys.
//!
//! They hold the shape of a file. Whether its names exist and its options agree is for the parser to say.

mod atlas;

use serde_json::{Value, json};

use crate::export;
use crate::palette;
use crate::spec::{self, InSheets};
use crate::syntax::json_schema::{map, merged, one_or_many, record, with_vars};

pub fn atlas() -> Value {
    document("bakesheet atlas", atlas::shape())
}

pub fn palette() -> Value {
    commented_document("bakesheet palette", record(palette::KEYS))
}

pub fn spec() -> Value {
    let mut shape = record(&spec::file_keys());
    let mut sheet = record(&spec::sheet_keys());
    // The table of keys cannot give the shapes of `exports` and `sheets`, since it does not know the formats.
    for object in [&mut shape, &mut sheet] {
        add_shape(object, "exports", one_or_many(export::schema()));
    }
    add_shape(&mut shape, "sheets", map(with_vars(sheet)));

    // Only with `sheets` may a setting be a var, as in `"cell": "{map.cell}"`.
    let loose = with_vars(shape.clone());
    let mut strict = json!({});
    for (_, key) in spec::KEYS.iter().filter(|(rule, _)| matches!(rule, InSheets::Setting | InSheets::TextSetting)) {
        let with_var = &loose["properties"][key.name];
        if *with_var != shape["properties"][key.name] {
            strict[key.name] = std::mem::replace(&mut shape["properties"][key.name], with_var.clone());
        }
    }
    shape["if"] = json!({"required": ["sheets"]});
    shape["else"] = json!({"properties": strict});
    commented_document("bakesheet spec", shape)
}

fn add_shape(object: &mut Value, key: &str, shape: Value) {
    let described = &mut object["properties"][key];
    *described = merged(described.take(), shape);
}

/// Draft 7 is the newest that editors widely understand.
fn document(title: &str, shape: Value) -> Value {
    merged(json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": title}), shape)
}

/// For a file that people write. The two `allow` keys stop VS Code from marking what bakesheet accepts.
fn commented_document(title: &str, shape: Value) -> Value {
    let swap = palette::swap_definition();
    let extras = json!({"allowComments": true, "allowTrailingCommas": true, "definitions": {"swap": swap}});
    merged(document(title, shape), extras)
}
