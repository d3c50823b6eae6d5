//! The forms that users' text takes: encodings, JSON with spans, names and patterns.

mod claims;
mod fields;
mod glob;
mod glob_index;
pub mod json;
pub mod json_lines;
pub mod name;
mod name_index;
mod path_index;
mod pattern;
mod reader;
pub mod text;
mod vars;
mod wildcard;

pub use claims::NameMap;
pub use fields::Fields;
pub use glob::Globs;
pub use json::{Node, Value};
pub use name_index::NameIndex;
pub use path_index::PathIndex;
pub use reader::{Budget, Reader};
pub use vars::{Bindings, Vars};
pub use wildcard::{Captures, Wildcard};
