//! One stylesheet: a class for the sheet, and one for each variant, frame and animation.
//!
//! It is plain ASCII, so the encoding that it is served in does not matter.

use rustc_hash::FxHashMap;

use super::{File, Job, entries, step_times};
use crate::atlas::{Atlas, AtlasAnim, AtlasFrame};
use crate::diagnostic::{Diagnostic, words};

struct Stylesheet<'a> {
    job: &'a Job<'a>,
    atlas: &'a Atlas,
    prefix: &'a str,
    /// The kind and name of what each class stands for.
    owners: FxHashMap<String, (&'static str, &'a str)>,
}

pub(super) fn files(job: &Job<'_>) -> Result<Vec<File>, Diagnostic> {
    let (atlas, prefix) = (&job.sheet.atlas, job.export.options.prefix.as_deref().unwrap_or(&job.sheet.name));
    if prefix.is_empty() || prefix.contains(|c: char| c == ' ' || c.is_control()) {
        let cause = format!("cannot use the prefix {}, which is not one class name", words::quoted(prefix));
        return Err(job.refuse(&cause, "set `prefix` to a word, such as `icon`"));
    }
    let mut css = Stylesheet { job, atlas, prefix, owners: FxHashMap::default() };
    // Padding stands in for what was trimmed, so the image is kept to the content box.
    let mut text = format!(
        ".{} {{\n  {}\n  display: inline-block;\n  box-sizing: content-box;\n  \
         background: {} no-repeat content-box;\n  image-rendering: pixelated;\n}}\n",
        identifier(prefix),
        css.images(None),
        css.image_on(0),
    );
    for variant in atlas.variants() {
        text += &format!(".{} {{ {} }}\n", css.claim("variant", "--", variant)?, css.images(Some(variant)));
    }
    for (name, region) in &atlas.frames {
        let class = css.claim("frame", "-", name).map_err(|error| error.for_frame(name))?;
        text += &format!(".{class} {{ {} }}\n", css.declarations(region, Needs::of([region])));
    }
    for (name, clip) in &atlas.anims {
        let class = css.claim("animation", "-anim-", name)?;
        text += &css.animation(&class, clip);
    }
    Ok(vec![job.file(0, None, "css", text)])
}

/// Which of the rarer properties a rule sets. An animation sets on every step whatever one of them needs.
#[derive(Clone, Copy, Default)]
struct Needs {
    page: bool,
    trim: bool,
    pivot: bool,
}

impl Needs {
    fn of<'a>(regions: impl IntoIterator<Item = &'a AtlasFrame>) -> Self {
        regions.into_iter().fold(Self::default(), |needs, region| Self {
            page: needs.page || region.page > 0,
            trim: needs.trim || region.trim.is_some(),
            pivot: needs.pivot || region.geometry.pivot.is_some(),
        })
    }
}

impl<'a> Stylesheet<'a> {
    /// The escaped class for a name. A space would end a class in HTML, so it becomes `-`.
    fn claim(&mut self, kind: &'static str, joint: &str, name: &'a str) -> Result<String, Diagnostic> {
        let class = format!("{}{joint}{}", self.prefix, name.replace(' ', "-"));
        let Some((other_kind, other)) = self.owners.insert(class.clone(), (kind, name)) else {
            return Ok(identifier(&class));
        };
        let [class, name, other] = [&class, name, other].map(words::quoted);
        let cause = format!("would give the class {class} to both the {other_kind} {other} and the {kind} {name}");
        Err(self.job.refuse(&cause, "rename one"))
    }

    /// Each page's image is a custom property, so that one rule changes them all to a variant's.
    fn images(&self, look: Option<&str>) -> String {
        let each = self.atlas.pages.iter().enumerate().map(|(number, page)| {
            format!("{}: url(\"{}\");", self.property(number), url(page.image_of(look).unwrap_or(&page.image)))
        });
        each.collect::<Vec<_>>().join(" ")
    }

    fn property(&self, page: usize) -> String {
        identifier(&format!("--{}-page{page}", self.prefix))
    }

    fn image_on(&self, page: usize) -> String {
        format!("var({})", self.property(page))
    }

    fn declarations(&self, region: &AtlasFrame, needs: Needs) -> String {
        let (rect, whole) = (region.rect, region.whole());
        let [x, y] = [rect.x, rect.y].map(|at| -i64::from(at));
        let mut text = format!("width: {}px; height: {}px; background-position: {x}px {y}px;", rect.w, rect.h);
        if needs.page {
            text += &format!(" background-image: {};", self.image_on(region.page));
        }
        if needs.trim {
            let (right, bottom) = (whole.w - whole.x - rect.w, whole.h - whole.y - rect.h);
            text += &format!(" padding: {}px {right}px {bottom}px {}px;", whole.y, whole.x);
        }
        if needs.pivot {
            let [x, y] = region.geometry.pivot.unwrap_or([0.5, 0.5]).map(percent);
            text += &format!(" transform-origin: {x}% {y}%;");
        }
        text
    }

    /// A keyframe at each step's start, held by `step-end`. With the animation off, the class shows the first step.
    fn animation(&self, class: &str, clip: &AtlasAnim) -> String {
        let regions: Vec<&AtlasFrame> = clip.frames.iter().map(|frame| &self.atlas.frames[frame]).collect();
        let (needs, times) = (Needs::of(regions.iter().copied()), step_times(clip));
        let total: f64 = times.iter().sum();
        let mut text = format!(
            ".{class} {{ {} animation: {class} {}ms step-end {}; }}\n@keyframes {class} {{\n",
            self.declarations(regions[0], needs),
            entries::short_ms(total),
            if clip.looping { "infinite" } else { "forwards" },
        );
        let mut start = 0.0;
        for (step, (region, time)) in regions.iter().zip(times).enumerate() {
            let end = if step + 1 == regions.len() { ", 100%" } else { "" };
            text += &format!("  {}%{end} {{ {} }}\n", percent(start / total), self.declarations(region, needs));
            start += time;
        }
        text + "}\n"
    }
}

fn percent(share: f64) -> f64 {
    (share * 1e8).round() / 1e6
}

fn identifier(name: &str) -> String {
    let mut text = String::with_capacity(name.len());
    for c in name.chars() {
        let leads = matches!(text.as_str(), "" | "-");
        match c {
            'a'..='z' | 'A'..='Z' | '_' => text.push(c),
            '0'..='9' if !leads => text.push(c),
            '-' if name != "-" => text.push(c),
            _ if c.is_ascii_punctuation() => text.extend(['\\', c]),
            _ => text += &format!("\\{:x} ", u32::from(c)),
        }
    }
    text
}

fn url(file: &str) -> String {
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"._-".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    file.bytes().map(escape).collect()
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
