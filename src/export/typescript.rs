//! The atlas as a TypeScript module, in which a misspelt name does not compile.

use serde_json::{Map, Value, json};

use super::code::{Language, literal};
use super::context::{short_ms, step_times};
use super::{ExportContext, ExportFile, ExportFormat, Exporter};
use crate::diagnostic::Diagnostic;

pub(super) const FORMAT: ExportFormat = ExportFormat::new("typescript", |_| Some(Box::new(TypeScript)));

/// `check` fails once a formatter has changed the file.
const HEAD: &str = "// Written by bakesheet. Change the art or the spec, not this file.
// biome-ignore-all format: generated
// deno-fmt-ignore-file
";

const TYPES: &str = "
export interface Rect {
  readonly x: number;
  readonly y: number;
  readonly w: number;
  readonly h: number;
}

export interface Frame extends Rect {
  readonly page: number;
  /** Where the stored pixels belong in the whole frame, and the whole frame's size. */
  readonly trim?: Rect;
  /** As shares of the whole frame's width and height. */
  readonly pivot?: readonly [x: number, y: number];
  readonly nine_slice?: readonly [left: number, top: number, right: number, bottom: number];
  readonly content?: readonly [left: number, top: number, right: number, bottom: number];
  /** In pixels of the whole frame. */
  readonly boxes?: Readonly<Record<string, readonly [x: number, y: number, w: number, h: number]>>;
  readonly points?: Readonly<Record<string, readonly [x: number, y: number]>>;
  readonly data?: unknown;
}

export interface Anim {
  readonly frames: readonly FrameName[];
  /** Milliseconds for each step. */
  readonly durations: readonly number[];
  readonly loop: boolean;
  readonly events?: readonly { readonly step: number; readonly name: string }[];
  readonly data?: unknown;
}

export interface Page {
  readonly image: string;
  readonly w: number;
  readonly h: number;
  readonly variants: Readonly<Record<VariantName, string>>;
  readonly companions?: Readonly<Record<string, string>>;
  readonly premultiplied?: true;
}
";

struct TypeScript;

impl Exporter for TypeScript {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        let atlas = cx.sheet.atlas;
        let mut text = HEAD.to_owned();
        text += &union("FrameName", atlas.frames.keys().map(String::as_str));
        text += &union("AnimName", atlas.anims.keys().map(String::as_str));
        text += &union("VariantName", atlas.variants());
        text += TYPES;

        text += "\nexport const pages: readonly Page[] = [\n";
        for index in 0..atlas.pages.len() {
            text += &format!("  {},\n", expression(&page(cx, index)));
        }
        text += "];\n\nexport const frames: Readonly<Record<FrameName, Frame>> = {\n";
        for (name, place) in &atlas.frames {
            let mut frame = json!(place);
            frame["page"] = place.page.into();
            text += &line(name, &frame);
        }
        text += "};\n\nexport const anims: Readonly<Record<AnimName, Anim>> = {\n";
        for (anim, described) in cx.sheet.anims().iter().zip(atlas.anims.values()) {
            let durations: Vec<f64> = step_times(anim).into_iter().map(short_ms).collect();
            let mut value = json!({ "frames": described.frames, "durations": durations, "loop": anim.looping });
            if !anim.events.is_empty() {
                value["events"] = json!(anim.events);
            }
            if let Some(data) = &anim.data {
                value["data"] = data.clone();
            }
            text += &line(&anim.name, &value);
        }
        text += "};\n\nexport const autotiles = {\n";
        for (name, tiles) in &atlas.autotiles {
            text += &line(name, &json!(tiles));
        }
        text += "} as const;\n";
        // Prettier has no such line for a whole file.
        Ok(vec![cx.file(0, None, "ts", text.replace("\nexport ", "\n// prettier-ignore\nexport "))])
    }
}

fn union<'a>(name: &str, members: impl Iterator<Item = &'a str>) -> String {
    let members: String = members.map(|member| format!("\n  | {}", literal(member, Language::Json))).collect();
    format!("\nexport type {name} ={};\n", if members.is_empty() { " never" } else { &members })
}

fn page(cx: &ExportContext<'_>, index: usize) -> Value {
    let size = cx.sheet.atlas.pages[index].size;
    let variants = cx.sheet.atlas.variants().map(|name| (name.to_owned(), json!(cx.image(index, Some(name)))));
    let mut page =
        json!({ "image": cx.image(index, None), "w": size.w, "h": size.h, "variants": Map::from_iter(variants) });
    for name in cx.sheet.companions() {
        page["companions"][name] = json!(cx.companion(index, name));
    }
    if cx.is_premultiplied() {
        page["premultiplied"] = true.into();
    }
    page
}

fn line(name: &str, value: &Value) -> String {
    format!("  {},\n", member(name, value))
}

fn member(name: &str, value: &Value) -> String {
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let key = match name {
        // As a plain key, it would set the object's prototype.
        "__proto__" => "[\"__proto__\"]".to_owned(),
        _ if is_word => name.to_owned(),
        _ => literal(name, Language::Json),
    };
    format!("{key}: {}", expression(value))
}

fn expression(value: &Value) -> String {
    match value {
        Value::String(text) => literal(text, Language::Json),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(expression)).join(", ")),
        Value::Object(members) if !members.is_empty() => {
            format!("{{ {} }}", Vec::from_iter(members.iter().map(|(name, value)| member(name, value))).join(", "))
        }
        _ => value.to_string().trim_end_matches(".0").to_owned(),
    }
}
