//! PixiJS spritesheets, one for each page and variant. The forge engine loads them too.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::context::{short_ms, step_times};
use super::keys::{self, Changed, ChosenKeys};
use super::packer_json::{self, EventsAndData, FrameAliases, NamedFrame, PackerFrame, PackerImage};
use super::{ExportContext, ExportFile, ExportFormat, Exporter, OptionReader};
use crate::diagnostic::{Code, Diagnostic, suggest, words};
use crate::frames::Anim;
use crate::spec::TileKind;
use crate::syntax::JsonNode;
use crate::syntax::json_lines::{Spacing, to_text};
use crate::syntax::json_schema::{KeyWithSchema, boolean, text};
use crate::syntax::name;

pub(super) const FORMAT: ExportFormat =
    ExportFormat { options, repeats_for_variants: true, ..ExportFormat::new("pixi", read) };

const ENDING: &str = "pixi.json";

/// A game may load any page first, so each page's file links to all the others. That grows by the square of the pages.
const MOST_LINKS: usize = 4_000_000;

/// Assigning to this key changes an object's prototype.
const PROTOTYPE: &str = "__proto__";

/// The blob mask that forge's autotiler draws with the frame `wat_<column>_<row>`. It skips one cell.
#[rustfmt::skip]
const FORGE_WALLS: [[i16; 12]; 4] = [
    [16, 20, 84, 80, 213,  92, 116,  87, 28, 125, 124, 112],
    [17, 21, 85, 81,  29, 127, 253, 113, 31, 119,  -1, 245],
    [ 1,  5, 69, 65,  23, 223, 247, 209, 95, 255, 221, 241],
    [ 0,  4, 68, 64, 117,  71, 197,  93,  7, 199, 215, 193],
];

const PARTS: &[&str] = &["file", "page", "frames"];

struct Pixi {
    keys: ChosenKeys,
    prefix_variants: bool,
    forge_walls: Option<String>,
}

fn options() -> Vec<KeyWithSchema> {
    vec![
        ("prefix_variants", "In a variant's file, names look like red/walk_0.", boolean()),
        ("forge_walls", "A blob47 map whose tiles also get the names that forge's autotiler wants.", text()),
        keys::option(PARTS),
    ]
}

fn read(options: &mut OptionReader<'_>) -> Option<Box<dyn Exporter>> {
    let forge_walls = options.text("forge_walls");
    let prefix_variants = options.read("prefix_variants", JsonNode::boolean).unwrap_or(false);
    Some(Box::new(Pixi { keys: ChosenKeys::read(options, PARTS), prefix_variants, forge_walls }))
}

#[derive(Serialize)]
struct Document<'a> {
    frames: IndexMap<String, Changed<'a, PackerFrame<'a>>>,
    animations: IndexMap<String, Vec<String>>,
    meta: Changed<'a, Meta<'a>>,
}

#[derive(Serialize)]
struct Meta<'a> {
    #[serde(flatten)]
    image: PackerImage<'a>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    companions: &'a IndexMap<String, String>,
    play_once: Vec<String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    anims: IndexMap<String, EventsAndData<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_multi_packs: Vec<&'a String>,
}

fn spacing(path: &[&str]) -> Spacing {
    match path {
        [] | [_] | ["meta", "play_once" | "anims"] => Spacing::Lines,
        ["frames", _, _, ..] | ["meta", "size"] | ["meta", "anims", _, _, ..] => Spacing::Compact,
        _ => Spacing::Spaced,
    }
}

/// What one page's files have in common, in every variant.
struct PageContents<'a> {
    frames: Vec<NamedFrame<'a>>,
    /// Each animation, with its steps as indices into `frames`.
    anims: Vec<(&'a Anim, Vec<usize>)>,
}

impl Exporter for Pixi {
    fn files(&self, cx: &ExportContext<'_>) -> Result<Vec<ExportFile>, Diagnostic> {
        check_links(cx)?;
        self.keys.check(cx, &["frames", "meta"])?;
        packer_json::refuse_reserved_frames(cx, &[PROTOTYPE])?;
        if cx.sheet.atlas.anims.contains_key(PROTOTYPE) {
            let cause = format!("cannot hold an animation called `{PROTOTYPE}`, a name that its loader reserves");
            return Err(cx.refuse(&cause, "rename the animation"));
        }
        let mut pages = Vec::new();
        let mut aliases = FrameAliases::new(cx);
        for (frames, anims) in packer_json::frames_by_page(cx).into_iter().zip(packer_json::anims_by_page(cx)?) {
            pages.push(PageContents::new(cx, frames, &anims, &mut aliases));
        }
        if self.prefix_variants {
            refuse_prefix_clash(cx, &pages)?;
        }
        let walls = self.forge_walls.as_ref().map(|name| forge_walls(cx, name)).transpose()?.unwrap_or_default();
        let mut files = Vec::new();
        for variant in cx.sheet.atlas.base_and_variants() {
            let beside = |page| name::of_file(cx.file_name(page, variant, ENDING).as_ref());
            let names: Vec<String> = (0..pages.len()).map(beside).collect();
            for (page, contents) in pages.iter().enumerate() {
                let related_multi_packs = names[..page].iter().chain(&names[page + 1..]).collect();
                let meta = Meta {
                    image: PackerImage::new(cx, page, variant),
                    companions: &cx.sheet.atlas.pages[page].companions,
                    play_once: Vec::new(),
                    anims: IndexMap::new(),
                    related_multi_packs,
                };
                let meta = Changed(meta, self.keys.of_page(page, variant));
                let document = contents.document(meta, variant.filter(|_| self.prefix_variants), &walls, &self.keys);
                let document = Changed(document, self.keys.of_file());
                files.push(cx.file(page, variant, ENDING, to_text(&document, spacing)));
            }
        }
        Ok(files)
    }
}

fn check_links(cx: &ExportContext<'_>) -> Result<(), Diagnostic> {
    let pages = cx.sheet.atlas.pages.len();
    let variants = cx.sheet.atlas.base_and_variants().count();
    let links = pages.saturating_mul(pages.saturating_sub(1)).saturating_mul(variants);
    if links <= MOST_LINKS {
        return Ok(());
    }
    let [pages, links, limit] = [pages, links, MOST_LINKS].map(words::number);
    let message = format!(
        "the pixi export links each of {pages} pages to all the others: {links} links in all, and the limit is {limit}"
    );
    let help = "raise `max_size` to get fewer pages, choose fewer `variants`, or split the sheet";
    Err(Diagnostic::error(Code::Limit, message).at(&cx.export.span).with_help(help))
}

impl<'a> PageContents<'a> {
    /// In PixiJS, a name has one duration. So a frame keeps its first duration, and gets an alias for each other one.
    fn new(
        cx: &ExportContext<'a>,
        mut frames: Vec<NamedFrame<'a>>,
        anims: &[&'a Anim],
        aliases: &mut FrameAliases,
    ) -> Self {
        let position: FxHashMap<_, _> = frames.iter().enumerate().map(|(at, named)| (named.frame.id, at)).collect();
        let mut alias_positions = FxHashMap::default();
        let mut with_steps = Vec::new();
        for &anim in anims {
            let mut steps = Vec::new();
            for (&id, ms) in anim.frames.iter().zip(step_times(anim)) {
                let mut at = position[&id];
                let ms = short_ms(ms);
                if *frames[at].duration.get_or_insert(ms) != ms {
                    at = *alias_positions.entry((id, ms.to_bits())).or_insert_with(|| {
                        frames.push(aliases.make(cx.sheet.frame(id), &format!("{ms}ms"), Some(ms)));
                        frames.len() - 1
                    });
                }
                steps.push(at);
            }
            with_steps.push((anim, steps));
        }
        Self { frames, anims: with_steps }
    }

    fn document<'d>(
        &'d self,
        mut meta: Changed<'d, Meta<'d>>,
        prefix: Option<&str>,
        walls: &[NamedFrame<'d>],
        keys: &'d ChosenKeys,
    ) -> Document<'d> {
        let prefixed = |name: &str| prefix.map_or_else(|| name.to_owned(), |prefix| format!("{prefix}/{name}"));
        let mut frames: IndexMap<_, _> =
            self.frames.iter().map(|named| (prefixed(&named.name), member(named, keys))).collect();
        // forge's autotiler uses no prefix. A tile may already have the name that it wants.
        for wall in walls {
            frames.entry(wall.name.to_string()).or_insert_with(|| member(wall, keys));
        }
        let mut animations = IndexMap::new();
        for (anim, steps) in &self.anims {
            animations.insert(prefixed(&anim.name), steps.iter().map(|&at| prefixed(&self.frames[at].name)).collect());
            if !anim.looping {
                meta.0.play_once.push(prefixed(&anim.name));
            }
            if let Some(found) = EventsAndData::of(anim) {
                meta.0.anims.insert(prefixed(&anim.name), found);
            }
        }
        Document { frames, animations, meta }
    }
}

fn member<'a>(named: &NamedFrame<'a>, keys: &'a ChosenKeys) -> Changed<'a, PackerFrame<'a>> {
    let member = PackerFrame { anchor: named.pivot(), borders: named.borders(), ..named.as_member() };
    Changed(member.with_boxes_points_and_data(named.frame), keys.of_frame(named.frame.name))
}

/// PixiJS keeps the frame names of all loaded sheets in one cache.
fn refuse_prefix_clash(cx: &ExportContext<'_>, pages: &[PageContents<'_>]) -> Result<(), Diagnostic> {
    let all = || pages.iter().flat_map(|page| &page.frames).map(|named| &*named.name);
    let (names, variants): (FxHashSet<&str>, FxHashSet<&str>) = (all().collect(), cx.sheet.atlas.variants().collect());
    for name in all() {
        if let Some((variant, rest)) = name.split_once('/')
            && variants.contains(variant)
            && names.contains(rest)
        {
            let [shown, rest, variant] = [name, rest, variant].map(words::quoted);
            let cause = format!("would give one name to the frame {shown} and to {rest} in the variant {variant}");
            return Err(cx.refuse(&cause, "rename one, or turn `prefix_variants` off").for_frame(name));
        }
    }
    Ok(())
}

/// The tiles of a blob map, under the names that forge's autotiler asks for.
fn forge_walls<'a>(cx: &ExportContext<'a>, name: &str) -> Result<Vec<NamedFrame<'a>>, Diagnostic> {
    let atlas = cx.sheet.atlas;
    let blobs = cx.sheet.autotiles().iter().filter(|autotile| autotile.kind == Some(TileKind::Blob47));
    let Some(autotile) = blobs.clone().find(|autotile| autotile.name == name) else {
        let cause = format!("needs a `blob47` map for `forge_walls`, and {} is not one", words::quoted(name));
        return Err(cx.refuse(&cause, &suggest::one_of(name, blobs.map(|autotile| autotile.name.as_str()))));
    };
    if atlas.pages.len() > 1 {
        let cause = format!("has `forge_walls`, but forge reads only one of the sheet's {} pages", atlas.pages.len());
        return Err(cx.refuse(&cause, "raise `max_size`, or split the sheet"));
    }
    let mut walls = Vec::new();
    for (row, masks) in FORGE_WALLS.iter().enumerate() {
        for (column, &mask) in masks.iter().enumerate() {
            let Ok(mask) = usize::try_from(mask) else { continue };
            let (_, id) = autotile.tiles[mask];
            let wall = format!("wat_{column}_{row}");
            let tile = cx.sheet.frame(id).name;
            if wall != tile && atlas.frames.contains_key(&wall) {
                let cause = format!("needs the name `{wall}` for {}, but another frame has it", words::quoted(tile));
                return Err(cx.refuse(&cause, "rename that frame, or remove `forge_walls`").for_frame(&wall));
            }
            walls.push(NamedFrame { name: wall.into(), frame: cx.sheet.frame(id), duration: None });
        }
    }
    Ok(walls)
}
