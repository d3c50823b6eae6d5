//! The entries of `exports`.

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Report, SourceText, Span, Stopped};
use crate::fs::Files;
use crate::spec::Spec;
use crate::syntax::{Bindings, Fields, Node, Reader, Wildcard, name};

/// What `bpp` may be.
pub const BIT_DEPTHS: [u32; 3] = [1, 2, 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pixi,
    Phaser,
    Babylon,
    Aseprite,
    Libgdx,
    Css,
    Tiled,
    Godot,
    PixelRoot32,
    Template,
}

impl Format {
    pub const NAMES: &'static [(&'static str, Self)] = &[
        ("pixi", Self::Pixi),
        ("phaser", Self::Phaser),
        ("babylon", Self::Babylon),
        ("aseprite", Self::Aseprite),
        ("libgdx", Self::Libgdx),
        ("css", Self::Css),
        ("tiled", Self::Tiled),
        ("godot", Self::Godot),
        ("pixelroot32", Self::PixelRoot32),
        ("template", Self::Template),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Pixi => &["format", "prefix_variants", "forge_walls"],
            Self::Phaser => &["format", "texture"],
            Self::Css => &["format", "prefix"],
            Self::PixelRoot32 => &["format", "namespace", "bpp", "rows"],
            Self::Template => &["format", "template", "ext"],
            _ => &["format"],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Export {
    pub format: Format,
    /// Nowhere, if a flag asked for it.
    pub span: Span,
    pub options: ExportOptions,
}

/// Only those among its format's [`Format::keys`] can be set.
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// In a variant's file, call frames and animations `red/walk_0`.
    pub prefix_variants: bool,
    /// A `blob47` map whose tiles also get the names that the forge engine's autotiler asks for.
    pub forge_walls: Option<String>,
    /// The texture key that the game loads the sheet under.
    pub texture: Option<String>,
    /// What every class name starts with.
    pub prefix: Option<String>,
    pub namespace: Option<String>,
    /// 1, 2 or 4.
    pub bpp: Option<u32>,
    /// Named icon states, from empty to full.
    pub rows: Vec<(String, Span, Vec<Wildcard>)>,
    pub template: Option<Arc<SourceText>>,
    /// Words joined by dots.
    pub ext: Option<String>,
}

/// `flags` replace the spec's list; a format in both keeps the spec's options.
fn choose(in_spec: Vec<Export>, flags: &[Format]) -> Result<Vec<Export>, Diagnostic> {
    if flags.is_empty() {
        return Ok(in_spec);
    }
    let mut chosen: Vec<Export> = in_spec.into_iter().filter(|export| flags.contains(&export.format)).collect();
    for &format in flags {
        if chosen.iter().any(|export| export.format == format) {
            continue;
        }
        if format == Format::Template {
            return Err(
                Diagnostic::error(Code::MissingKey, "the template export has no template").with_help(TEMPLATE_HELP)
            );
        }
        chosen.push(Export { format, span: Span::default(), options: ExportOptions::default() });
    }
    Ok(chosen)
}

const TEMPLATE_HELP: &str =
    "list it in the spec's `exports`, as `{\"format\": \"template\", \"template\": \"names.jinja\", \"ext\": \"ts\"}`";

/// The spec's exports, or those that flags choose.
pub fn read(spec: &Spec, files: &dyn Files, report: &mut Report) -> Result<Vec<Export>, Stopped> {
    let folder = spec.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let mut budget = spec.budget.clone();
    let mut cx = Context { reader: Reader { vars: &spec.vars, budget: &mut budget }, files, report };
    let in_spec =
        spec.exports.iter().flat_map(Node::one_or_many).filter_map(|node| read_one(node, folder, &mut cx)).collect();
    let named = |name: &String| Format::NAMES.iter().find(|(known, _)| known == name).map(|&(_, format)| format);
    let flags: Vec<Format> = spec.exports_by_flag.iter().filter_map(named).collect();
    let exports = report.take(choose(in_spec, &flags)).unwrap_or_default();
    if budget.is_spent() { Err(Stopped) } else { Ok(exports) }
}

struct Context<'a> {
    reader: Reader<'a>,
    files: &'a dyn Files,
    report: &'a mut Report,
}

impl Export {
    /// A file that it reads.
    pub fn input(&self) -> Option<&Path> {
        Some(&self.options.template.as_ref()?.path)
    }
}

fn read_one(node: &Node, folder: &Path, cx: &mut Context<'_>) -> Option<Export> {
    let named = cx.report.take(if node.is_object() { node.require("format") } else { Ok(node) })?;
    let format = cx.report.take(named.choice(Format::NAMES))?;
    let options = match node.is_object() {
        true => read_options(&Fields::new(node, format.keys(), cx.report)?, folder, cx)?,
        false => ExportOptions::default(),
    };
    if format == Format::Template && (options.template.is_none() || options.ext.is_none()) {
        let missing = if options.template.is_none() { "template" } else { "ext" };
        return cx.report.take(Err(node.lacks(missing).with_help(TEMPLATE_HELP)));
    }
    Some(Export { format, span: named.span.clone(), options })
}

fn read_options(fields: &Fields<'_>, folder: &Path, cx: &mut Context<'_>) -> Option<ExportOptions> {
    let before = cx.report.error_count();
    let rows = fields.get("rows").map(|rows| cx.reader.map(rows, &Bindings::new(), "a row", cx.report));
    let rows = rows.into_iter().flat_map(|rows| rows.into_entries());
    let rows = rows
        .filter_map(|(name, span, (node, bound))| {
            Some((name, span, cx.report.take(cx.reader.references(node, &bound))?))
        })
        .collect();
    let [forge_walls, texture, prefix, namespace] = ["forge_walls", "texture", "prefix", "namespace"]
        .map(|key| fields.read(key, cx.report, Node::text).map(str::to_owned));
    let options = ExportOptions {
        prefix_variants: fields.read("prefix_variants", cx.report, Node::boolean).unwrap_or(false),
        forge_walls,
        texture,
        prefix,
        namespace,
        bpp: fields.read("bpp", cx.report, |node| {
            node.whole(1..=4).ok().filter(|bpp| BIT_DEPTHS.contains(bpp)).ok_or_else(|| node.must_be("1, 2 or 4"))
        }),
        rows,
        template: fields.read("template", cx.report, |node| {
            cx.files.read_text(&name::path_from(folder, node.text()?)).map_err(|error| error.at(&node.span))
        }),
        ext: fields.read("ext", cx.report, |node| {
            let ext = node.text()?.trim_start_matches('.');
            ext.split('.')
                .try_for_each(|word| name::check_word(word, "an extension"))
                .map_err(|error| error.at(&node.span))?;
            Ok(ext.to_owned())
        }),
    };
    (cx.report.error_count() == before).then_some(options)
}
