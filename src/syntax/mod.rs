//! The forms that users' text takes: encodings, JSON with spans, names and patterns.

pub mod dotted;
mod fields;
mod glob;
mod index;
pub mod json;
#[cfg(feature = "cli")]
pub mod json_edit;
pub mod json_lines;
pub mod json_schema;
pub mod name;
mod name_pattern;
mod pattern;
mod reader;
mod repeated_list;
pub mod text;
mod vars;

pub use fields::JsonObject;
pub use glob::Globs;
pub use index::{NameIndex, PathIndex};
pub use json::{JsonNode, Value};
pub use name_pattern::{Captures, NamePattern};
pub use reader::{NameBudget, NameMap, NamePatternReader};
pub use repeated_list::repeated_list;
pub use vars::{BoundVars, UNBOUND, Vars};
