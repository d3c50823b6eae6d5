//! The fields of an Aseprite file, as bytes. `tests/cli/aseprite_writer.rs` includes this file too.

pub fn u16s(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn u32s(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn text(text: &str) -> Vec<u8> {
    [&u16s(&[text.len() as u16]), text.as_bytes()].concat()
}

pub fn chunk(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [u32s(&[body.len() as u32 + 6]), u16s(&[kind]), body].concat()
}

pub fn user_text(typed: &str) -> Vec<u8> {
    chunk(0x2020, &[&u32s(&[1]), &text(typed)])
}
