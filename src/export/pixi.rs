//! PixiJS spritesheets, one for each page and look. The forge engine loads them too.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{self, Aliases, Anims, Entry};
use super::packer_json::{self as json, member};
use super::{File, Job, step_times};
use crate::atlas::{Atlas, names};
use crate::diagnostic::{Code, Diagnostic, suggest, words};
use crate::spec::TileKind;
use crate::syntax::json::string;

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

/// One page, less what depends on the look.
struct Contents<'a> {
    entries: Vec<Entry<'a>>,
    /// Each animation's name, whether it loops, and its steps as indices into `entries`.
    anims: Vec<(&'a str, bool, Vec<usize>)>,
}

pub(super) fn files(job: &Job<'_>) -> Result<Vec<File>, Diagnostic> {
    let atlas = &job.sheet.atlas;
    check_links(job)?;
    entries::refuse_reserved_frames(job, &[PROTOTYPE])?;
    if atlas.anims.contains_key(PROTOTYPE) {
        let cause = format!("cannot hold an animation called `{PROTOTYPE}`, a name that its loader reserves");
        return Err(job.refuse(&cause, "rename the animation"));
    }
    let mut aliases = Aliases::new(atlas);
    let pages: Vec<Contents<'_>> = (entries::frames_by_page(atlas).into_iter().zip(entries::anims_by_page(job)?))
        .map(|(frames, anims)| Contents::new(atlas, frames, anims, &mut aliases))
        .collect();
    if job.export.options.prefix_variants {
        refuse_prefix_clash(job, &pages)?;
    }
    let walls = job.export.options.forge_walls.as_ref().map(|map| forge_walls(job, map)).transpose()?;
    let walls = walls.as_deref().unwrap_or_default();
    let mut files = Vec::new();
    for look in atlas.base_and_variants() {
        let links: Vec<String> =
            (0..pages.len()).map(|page| string(&names::file(&job.sheet.name, page, look, ENDING))).collect();
        for (page, contents) in pages.iter().enumerate() {
            files.push(job.file(page, look, ENDING, contents.text(job, page, look, walls, &links)));
        }
    }
    Ok(files)
}

fn check_links(job: &Job<'_>) -> Result<(), Diagnostic> {
    let (pages, variants) = (job.sheet.atlas.pages.len(), job.sheet.atlas.base_and_variants().count());
    let links = pages.saturating_mul(pages.saturating_sub(1)).saturating_mul(variants);
    if links <= MOST_LINKS {
        return Ok(());
    }
    let [pages, links, limit] = [pages, links, MOST_LINKS].map(words::number);
    let message = format!(
        "the pixi export links each of {pages} pages to all the others: {links} links in all, and the limit is {limit}"
    );
    let help = "raise `max_size` to get fewer pages, choose fewer `variants`, or split the sheet";
    Err(Diagnostic::error(Code::Limit, message).at(&job.export.span).with_help(help))
}

impl<'a> Contents<'a> {
    /// A duration belongs to a name, so a frame's first speed goes on its own name, and each other on an alias.
    fn new(atlas: &'a Atlas, mut entries: Vec<Entry<'a>>, anims: Anims<'a>, aliases: &mut Aliases) -> Self {
        let own: FxHashMap<_, _> = entries.iter().enumerate().map(|(at, entry)| (entry.name.clone(), at)).collect();
        let mut timed = FxHashMap::default();
        let mut entry_for = |frame: &'a str, duration: f64| {
            *timed.entry((frame, duration.to_bits())).or_insert_with(|| {
                if entries[own[frame]].duration.is_none() {
                    entries[own[frame]].duration = Some(duration);
                    return own[frame];
                }
                let alias = aliases.make(frame, &format!("{duration}ms"));
                entries.push(Entry::new(alias, &atlas.frames[frame]).persistent(duration));
                entries.len() - 1
            })
        };
        let anims = anims.into_iter().map(|(name, clip)| {
            let steps = clip.frames.iter().zip(step_times(clip));
            (name, clip.looping, steps.map(|(frame, ms)| entry_for(frame, entries::short_ms(ms))).collect())
        });
        Self { anims: anims.collect(), entries }
    }

    /// `links` holds the file name of every page, as JSON.
    fn text(&self, job: &Job<'_>, page: usize, look: Option<&str>, walls: &[Entry<'_>], links: &[String]) -> String {
        let prefix = look.filter(|_| job.export.options.prefix_variants);
        let named = |name: &str| prefix.map_or_else(|| name.to_owned(), |prefix| format!("{prefix}/{name}"));
        let line = |name: &str, entry: &Entry<'_>| json::keyed(name, entry, &json::pivot("anchor", entry.region));
        // The autotiler knows of no prefix. Without one, a tile may have its name already.
        let walls = walls.iter().filter(|wall| prefix.is_some() || !job.sheet.atlas.frames.contains_key(&*wall.name));
        let frames = self.entries.iter().map(|entry| line(&named(&entry.name), entry));
        let frames = frames.chain(walls.map(|wall| line(&wall.name, wall)));
        let anims = self.anims.iter().map(|(name, _, steps)| {
            member(&named(name), json::row(steps.iter().map(|&step| string(&named(&self.entries[step].name)))))
        });

        let pages = &job.sheet.atlas.pages;
        let mut meta = json::about(&pages[page], look);
        let once = self.anims.iter().filter(|(_, looping, _)| !looping).map(|(name, ..)| string(&named(name)));
        meta.push(member("play_once", json::array(2, once)));
        if pages.len() > 1 {
            let others = links[..page].iter().chain(&links[page + 1..]);
            meta.push(member("related_multi_packs", json::row(others)));
        }
        json::document([
            member("frames", json::object(1, frames)),
            member("animations", json::object(1, anims)),
            member("meta", json::object(1, meta)),
        ])
    }
}

/// Every frame name of every loaded sheet goes into one cache.
fn refuse_prefix_clash(job: &Job<'_>, pages: &[Contents<'_>]) -> Result<(), Diagnostic> {
    let all = || pages.iter().flat_map(|page| &page.entries).map(|entry| &*entry.name);
    let (names, variants): (FxHashSet<&str>, FxHashSet<&str>) = (all().collect(), job.sheet.atlas.variants().collect());
    for name in all() {
        if let Some((variant, rest)) = name.split_once('/')
            && variants.contains(variant)
            && names.contains(rest)
        {
            let [shown, rest, variant] = [name, rest, variant].map(words::quoted);
            let cause = format!("would give one name to the frame {shown} and to {rest} in the variant {variant}");
            return Err(job.refuse(&cause, "rename one, or turn `prefix_variants` off").for_frame(name));
        }
    }
    Ok(())
}

/// The tiles of a blob map, under the names that forge's autotiler asks for.
fn forge_walls<'a>(job: &Job<'a>, name: &str) -> Result<Vec<Entry<'a>>, Diagnostic> {
    let (atlas, art) = (&job.sheet.atlas, &job.sheet.art);
    let blobs = art.autotiles.iter().filter(|map| map.kind == Some(TileKind::Blob47));
    let Some(map) = blobs.clone().find(|map| map.name == name) else {
        let cause = format!("needs a `blob47` map for `forge_walls`, and {} is not one", words::quoted(name));
        return Err(job.refuse(&cause, &suggest::one_of(name, blobs.map(|map| map.name.as_str()))));
    };
    if atlas.pages.len() > 1 {
        let cause = format!("has `forge_walls`, but forge reads only one of the sheet's {} pages", atlas.pages.len());
        return Err(job.refuse(&cause, "raise `max_size`, or split the sheet"));
    }
    let mut walls = Vec::new();
    for (row, masks) in FORGE_WALLS.iter().enumerate() {
        for (column, &mask) in masks.iter().enumerate() {
            let Ok(mask) = usize::try_from(mask) else { continue };
            let (wall, tile) = (format!("wat_{column}_{row}"), &art.frames[map.tiles[mask].1].name);
            if wall != *tile && atlas.frames.contains_key(&wall) {
                let cause = format!("needs the name `{wall}` for {}, but another frame has it", words::quoted(tile));
                return Err(job.refuse(&cause, "rename that frame, or remove `forge_walls`").for_frame(&wall));
            }
            walls.push(Entry::new(wall, &atlas.frames[tile]));
        }
    }
    Ok(walls)
}
