//! The JSON in which Pixelorama, Piskel and Pyxel Edit describe their layers.

use anyhow::{Context, Result, anyhow};
use serde_json::Value;

use super::checked_text;
use crate::raster::Size;

pub fn parse(text: &[u8]) -> Result<Value> {
    serde_json::from_slice(checked_text(text, *b",[{")?).map_err(|cause| anyhow!("its JSON is damaged: {cause}"))
}

/// Piskel saves some numbers as text, and Godot saves whole numbers with a fraction.
pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

/// `None` also for a negative number.
pub fn index(value: &Value) -> Option<usize> {
    number(value).filter(|&number| number >= 0.0).map(|number| number as usize)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn size(width: &Value, height: &Value) -> Result<Size> {
    let sides = number(width).zip(number(height)).context("it is damaged: it states no size")?;
    Ok(Size::new(sides.0 as u32, sides.1 as u32))
}
