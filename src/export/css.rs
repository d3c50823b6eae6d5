//! One stylesheet: a class for the sheet, and one for each variant, frame and animation.
//!
//! It is plain ASCII, so the encoding that it is served in does not matter.

use base64::prelude::{BASE64_STANDARD, Engine};
use rustc_hash::FxHashMap;

use super::context::{short_ms, step_times};
use super::nine_slice::NineSlice;
use super::{ExportContext, ExportFile, ExportFormat, Exporter, SheetFrame};
use crate::bake::Channel;
use crate::codec::png::banded::encode;
use crate::diagnostic::{Diagnostic, words};
use crate::fingerprint::DATA_URL_START;
use crate::frames::{Anim, Variant};
use crate::limits;
use crate::raster::Image;
use crate::syntax::json_schema::text;

pub(super) const FORMAT: ExportFormat = ExportFormat {
    options: || vec![("prefix", "What each class name starts with. Default: the sheet's name.", text())],
    ..ExportFormat::new("css", |options| Some(Box::new(Css { prefix: options.text("prefix") })))
};

struct Css {
    prefix: Option<String>,
}

struct Stylesheet<'a> {
    cx: &'a ExportContext<'a>,
    prefix: &'a str,
    /// The kind and name of what each class stands for.
    owners: FxHashMap<String, (&'static str, &'a str)>,
}

impl Exporter for Css {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        cx.refuse_premultiplied("a browser")?;
        let sheet_name = cx.sheet.name.replace(' ', "-");
        let prefix = self.prefix.as_deref().unwrap_or(&sheet_name);
        if prefix.is_empty() || prefix.contains(|c: char| c == ' ' || c.is_control()) {
            let cause = format!("cannot use the prefix {}, which is not one class name", words::quoted(prefix));
            return Err(cx.refuse(&cause, "set `prefix` to a word, such as `icon`"));
        }
        let mut css = Stylesheet { cx, prefix, owners: FxHashMap::default() };
        let class = identifier(prefix);
        let images = css.images(None);
        let first_page = css.property(0);
        // Padding takes the place of what was trimmed, so the image is kept to the content box.
        let mut text = format!(
            ".{class} {{\n  {images}\n  display: inline-block;\n  box-sizing: content-box;\n  \
             background: var({first_page}) no-repeat content-box;\n  image-rendering: pixelated;\n}}\n"
        );
        let mut variants = Vec::new();
        for variant in cx.sheet.variants() {
            let class = css.class("variant", "--", &variant.name)?;
            text += &format!(".{class} {{ {} }}\n", css.images(Some(&variant.name)));
            variants.push((class, variant));
        }
        for frame in cx.sheet.frames() {
            let class = css.class("frame", "-", frame.name).map_err(|error| error.for_frame(frame.name))?;
            match NineSlice::of(frame) {
                Some(nine_slice) => css.add_nine_slice(&mut text, &class, frame, nine_slice, &variants)?,
                None => text += &format!(".{class} {{ {} }}\n", css.declarations(frame, ExtraProperties::of(&[frame]))),
            }
        }
        for anim in cx.sheet.anims() {
            let class = css.class("animation", "-anim-", &anim.name)?;
            text += &css.animation(&class, anim);
        }
        Ok(vec![cx.file(0, None, "css", text)])
    }
}

/// Which of the rarer properties a rule sets. An animation sets on every step whatever one of them needs.
#[derive(Clone, Copy)]
struct ExtraProperties {
    page: bool,
    trim: bool,
    pivot: bool,
}

impl ExtraProperties {
    fn of(frames: &[SheetFrame<'_>]) -> Self {
        Self {
            page: frames.iter().any(|frame| frame.place.page > 0),
            trim: frames.iter().any(|frame| frame.place.trim.is_some()),
            pivot: frames.iter().any(|frame| frame.place.geometry.pivot.is_some()),
        }
    }
}

impl<'a> Stylesheet<'a> {
    /// The escaped class for a name. A space would end a class in HTML, so it becomes `-`.
    fn class(&mut self, kind: &'static str, separator: &str, name: &'a str) -> Result<String, Diagnostic> {
        let class = format!("{}{separator}{}", self.prefix, name.replace(' ', "-"));
        let Some((other_kind, other)) = self.owners.insert(class.clone(), (kind, name)) else {
            return Ok(identifier(&class));
        };
        let [class, name, other] = [&class, name, other].map(words::quoted);
        let cause = format!("would give the class {class} to both the {other_kind} {other} and the {kind} {name}");
        Err(self.cx.refuse(&cause, "rename one"))
    }

    /// Each page's image is a custom property, so that one rule changes them all to a variant's.
    fn images(&self, variant: Option<&str>) -> String {
        let image = |page| format!("{}: url(\"{}\");", self.property(page), url(self.cx.image(page, variant)));
        (0..self.cx.sheet.atlas.pages.len()).map(image).collect::<Vec<_>>().join(" ")
    }

    fn property(&self, page: usize) -> String {
        identifier(&format!("--{}-page{page}", self.prefix))
    }

    fn declarations(&self, frame: SheetFrame<'_>, needs: ExtraProperties) -> String {
        let rect = frame.place.rect;
        let whole = frame.place.whole();
        let [x, y] = [rect.x, rect.y].map(|at| -i64::from(at));
        let mut text = format!("width: {}px; height: {}px; background-position: {x}px {y}px;", rect.w, rect.h);
        if needs.page {
            text += &format!(" background-image: var({});", self.property(frame.place.page));
        }
        if needs.trim {
            let (right, bottom) = (whole.w - whole.x - rect.w, whole.h - whole.y - rect.h);
            text += &format!(" padding: {}px {right}px {bottom}px {}px;", whole.y, whole.x);
        }
        if needs.pivot {
            let [x, y] = frame.place.geometry.pivot.unwrap_or([0.5, 0.5]).map(percent);
            text += &format!(" transform-origin: {x}% {y}%;");
        }
        text
    }

    /// `border-image` cannot take a part of a page, so the frame's pixels go into the stylesheet. They go in again for
    /// each variant that changes them.
    fn add_nine_slice(
        &self,
        text: &mut String,
        class: &str,
        frame: SheetFrame<'_>,
        nine_slice: NineSlice,
        variants: &[(String, &Variant)],
    ) -> Result<(), Diagnostic> {
        let sheet = self.cx.sheet;
        let as_drawn = sheet.frame_pixels(frame.id, Channel::Art(None));
        *text += &format!(".{class} {{ {} }}\n", nine_slice_declarations(frame, nine_slice, &as_drawn));
        for (variant_class, variant) in variants {
            if !sheet.changes(frame.id, Some(variant)).is_empty() && text.len() as u64 <= limits::TEXT_BYTES {
                let image = sheet.frame_pixels(frame.id, Channel::Art(Some(variant)));
                *text += &format!(".{variant_class}.{class} {{ border-image-source: {}; }}\n", data_url(&image));
            }
        }
        if text.len() as u64 > limits::TEXT_BYTES {
            let cause = "holds each nine-slice's pixels for each variant, and is past the limit of 64 MiB";
            return Err(self.cx.refuse(cause, "choose fewer with `variants`, or split the sheet in two"));
        }
        Ok(())
    }

    /// A keyframe at each step's start, held by `step-end`. With the animation off, the class shows the first step.
    fn animation(&self, class: &str, anim: &Anim) -> String {
        let steps = self.cx.sheet.steps(anim);
        let needs = ExtraProperties::of(&steps);
        let times = step_times(anim);
        let total: f64 = times.iter().sum();
        let mut text = format!(
            ".{class} {{ {} animation: {class} {}ms step-end {}; }}\n@keyframes {class} {{\n",
            self.declarations(steps[0], needs),
            short_ms(total),
            if anim.looping { "infinite" } else { "forwards" },
        );
        let mut start = 0.0;
        for (step, (&frame, time)) in steps.iter().zip(times).enumerate() {
            let end = if step + 1 == steps.len() { ", 100%" } else { "" };
            text += &format!("  {}%{end} {{ {} }}\n", percent(start / total), self.declarations(frame, needs));
            start += time;
        }
        text + "}\n"
    }
}

/// The element's own border only keeps its contents in place. The image's borders have their own widths.
fn nine_slice_declarations(frame: SheetFrame<'_>, nine_slice: NineSlice, image: &Image) -> String {
    let clockwise = |[left, top, right, bottom]: [u32; 4], unit: &str| {
        [top, right, bottom, left].map(|side| format!("{side}{unit}")).join(" ")
    };
    let size = image.size();
    let borders = nine_slice.borders_around_a_centre();
    let mut text = format!("width: {}px; height: {}px; box-sizing: border-box; background: none;", size.w, size.h);
    let content = clockwise(nine_slice.content.unwrap_or(nine_slice.borders), "px");
    text += &format!(" border-style: solid; border-width: {content};");
    if let Some([x, y]) = frame.place.geometry.pivot.map(|pivot| pivot.map(percent)) {
        text += &format!(" transform-origin: {x}% {y}%;");
    }
    let slices = clockwise(borders, "");
    let widths = clockwise(borders, "px");
    text + &format!(" border-image: {} {slices} fill / {widths} stretch;", data_url(image))
}

fn data_url(image: &Image) -> String {
    format!("{DATA_URL_START}{}\")", BASE64_STANDARD.encode(encode(image)))
}

fn percent(share: f64) -> f64 {
    (share * 1e8).round() / 1e6
}

fn identifier(name: &str) -> String {
    let mut text = String::with_capacity(name.len());
    for c in name.chars() {
        let is_at_start = matches!(text.as_str(), "" | "-");
        match c {
            'a'..='z' | 'A'..='Z' | '_' => text.push(c),
            '0'..='9' if !is_at_start => text.push(c),
            '-' if name != "-" => text.push(c),
            _ if c.is_ascii_punctuation() => text.extend(['\\', c]),
            _ => text += &format!("\\{:x} ", u32::from(c)),
        }
    }
    text
}

fn url(file: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._-/".contains(&byte);
    file.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}

#[cfg(test)]
mod tests {
    use super::identifier;

    #[test]
    fn identifiers_are_escaped_where_css_needs_it() {
        let escaped = ["a-1", "8bit", "-1", "-", "--1", "ui/é</style>"].map(identifier);
        assert_eq!(escaped, ["a-1", r"\38 bit", r"-\31 ", r"\-", "--1", r"ui\/\e9 \<\/style\>"]);
    }
}
