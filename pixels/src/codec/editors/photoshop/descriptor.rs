//! Descriptors: the trees of named values in which Photoshop keeps effects and animation. They are read as JSON.

use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value};

use crate::codec::cursor::Cursor;
use crate::limits;

/// One that starts with its version.
pub fn read(mut fields: Cursor<'_>) -> Result<Value> {
    ensure!(fields.be_u32()? == 16, "it has a descriptor of an unknown version");
    value(b"Objc", &mut fields, 0)
}

/// UTF-16, after its length.
pub fn text(fields: &mut Cursor<'_>) -> Result<String> {
    let length = fields.be_u32()? as usize;
    let units: Vec<u16> =
        fields.take(length.saturating_mul(2))?.as_chunks().0.iter().map(|&unit| u16::from_be_bytes(unit)).collect();
    Ok(String::from_utf16_lossy(&units).trim_end_matches('\0').to_owned())
}

fn key(fields: &mut Cursor<'_>) -> Result<String> {
    let length = fields.be_u32()? as usize;
    Ok(String::from_utf8_lossy(fields.take(if length == 0 { 4 } else { length })?).into_owned())
}

fn value(kind: &[u8; 4], fields: &mut Cursor<'_>, depth: usize) -> Result<Value> {
    ensure!(depth <= limits::NESTING, "it has a descriptor that is too deep");
    Ok(match kind {
        b"Objc" | b"GlbO" => {
            let (_name, _class) = (text(fields)?, key(fields)?);
            let mut object = Map::new();
            for _ in 0..fields.be_u32()? {
                object.insert(key(fields)?, value(&fields.array()?, fields, depth + 1)?);
            }
            Value::Object(object)
        }
        b"VlLs" => {
            let mut list = Vec::new();
            for _ in 0..fields.be_u32()? {
                list.push(value(&fields.array()?, fields, depth + 1)?);
            }
            Value::Array(list)
        }
        b"bool" => (fields.u8()? != 0).into(),
        b"long" => fields.be_i32()?.into(),
        b"comp" => i64::from_be_bytes(fields.array()?).into(),
        b"doub" => f64::from_be_bytes(fields.array()?).into(),
        b"UntF" => {
            let _unit = fields.take(4)?;
            f64::from_be_bytes(fields.array()?).into()
        }
        b"TEXT" => text(fields)?.into(),
        b"enum" => {
            let _kind = key(fields)?;
            key(fields)?.into()
        }
        b"tdta" => fields.be_part().map(|_| Value::Null)?,
        _ => bail!("it has a descriptor with a value of an unknown kind"),
    })
}
