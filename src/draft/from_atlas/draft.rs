//! The spec for an old atlas, and the few choices in it that the proof decides.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::{Facts, entries, export};
use crate::atlas::{AtlasAnim, names};
use crate::draft::frame_sets::{anim_lines, autotile_lines};
use crate::draft::spec_text::{self, SpecText, VarTable, can_be_data, can_be_label, quoted};
use crate::import::plain::Keys;
use crate::import::{AtlasFormat, PREMULTIPLIED_KEYS};
use crate::spec::{LayoutKind, PALETTE_FILE};
use crate::syntax::name;

#[derive(Clone)]
pub struct AtlasDraft<'a> {
    pub facts: &'a Facts<'a>,
    pub name: String,
    /// The old atlas's file name, if the draft replaces that file.
    file: Option<String>,
    layout: LayoutKind,
    pub max_size: u32,
    uses_globs: bool,
    /// The file for the palette of the old teams, if it is to be written.
    pub palette: Option<String>,
    /// The export's option of that name.
    pub keys: Keys,
}

impl<'a> AtlasDraft<'a> {
    /// Its sheet has the old files' names, as far as a sheet can have them.
    pub fn taking_over(facts: &'a Facts<'a>) -> Self {
        let imported = &facts.old.imported;
        let stem = name::nfc(name::stem_of_file(&imported.pages[0].image));
        let is_grid = imported.format == AtlasFormat::Flat && facts.layout.is_grid();
        let has_palette = !facts.files.names_like(facts.dir, PALETTE_FILE).is_empty();
        Self {
            facts,
            name: if name::check_sheet(&stem).is_ok() { stem } else { facts.free_name() },
            file: Some(name::of_file(imported.path())).filter(|file| name::check_file(file).is_ok()),
            layout: if is_grid { LayoutKind::Grid } else { LayoutKind::Tight },
            max_size: facts.layout.max_size(),
            uses_globs: !is_grid,
            palette: (!has_palette && !facts.teams.is_empty()).then(|| PALETTE_FILE.to_owned()),
            keys: Keys::new(),
        }
    }

    // Each of the next four returns whether it changed the draft.

    /// In place of a palette that was there already.
    pub fn use_learned_palette(&mut self) -> bool {
        if self.palette.is_some() || self.facts.teams.is_empty() {
            return false;
        }
        let is_free = |stem: &str| !self.facts.files.has(&self.facts.dir.join(format!("{stem}.json")));
        self.palette = Some(format!("{}.json", name::first_free("palette", "", is_free)));
        true
    }

    /// A stable sheet starts from the places in a flat atlas. Another atlas's frames can stay only if they fill a grid.
    pub fn keep_places(&mut self) -> bool {
        if self.facts.layout.is_grid() {
            self.layout = if self.layout == LayoutKind::Grid { LayoutKind::Stable } else { LayoutKind::Grid };
        }
        self.facts.layout.is_grid()
    }

    /// Several pages would otherwise become one, if they fit.
    pub fn keep_page_size(&mut self) -> bool {
        let side = self.facts.layout.longest_side();
        self.facts.old.pages.len() > 1 && std::mem::replace(&mut self.max_size, side) != side
    }

    pub fn list_every_frame(&mut self) -> bool {
        std::mem::take(&mut self.uses_globs)
    }

    /// Gives the sheet a name of its own.
    pub fn leave_old_files(&mut self) {
        self.name = self.facts.free_name();
        self.file = None;
        if self.layout == LayoutKind::Stable {
            self.layout = LayoutKind::Grid;
        }
        // These would say of the new image what is true only of the old one.
        let is_straight = !export::can_premultiply(self.facts.old);
        for keys in self.keys.values_mut().filter_map(|keys| keys.as_object_mut()) {
            keys.retain(|key, _| {
                !(key == "image" || key == "imagePath" || is_straight && PREMULTIPLIED_KEYS.contains(&&**key))
            });
        }
        self.keys.retain(|_, keys| *keys != json!({}));
    }

    pub fn text(&self) -> String {
        let Facts { old, art, teams, layout, source, out, files, .. } = self.facts;
        let is_flat = old.imported.format == AtlasFormat::Flat;
        let mut spec = SpecText::default();
        match source {
            Some(source) => spec.set("source", quoted(if source.is_empty() { "." } else { source })),
            None => spec.comment("Art goes in source/, one PNG for each frame."),
        }
        spec.set_output(out, &self.name);
        let usual = names::atlas(&self.name);
        match &self.file {
            Some(file) if is_flat && *file != usual => spec.set("atlas", quoted(file)),
            // A libGDX skin has a `.json` of its own beside the atlas.
            _ if !is_flat && files.has(&old.imported.path().with_file_name(&usual)) => {
                spec.set("atlas", quoted(&format!("{}.bakesheet.json", self.name)));
            }
            _ => {}
        }
        export::write(old, &self.name, self.file.as_deref(), &self.keys, &mut spec);
        if let Some(file) = self.palette.as_ref().filter(|&file| file != PALETTE_FILE) {
            spec.set("palette", quoted(file));
        }
        if old.is_ours() && self.palette.is_none() && files.has(&self.facts.dir.join(PALETTE_FILE)) {
            // The palette may have teams that this sheet does not bake.
            let baked = old.imported.pages[0].variants.keys().filter(|name| teams.has(name));
            spec.set("variants", spec_text::json(baked.collect::<Vec<_>>()));
        }
        layout.write(self.layout, self.max_size, &mut spec);
        if !art.companions.is_empty() {
            let companions = art.companions.iter().map(|(name, suffix)| (name.clone(), json!({"suffix": suffix})));
            spec.set("companions", spec_text::json(companions.collect::<Keys>()));
        }

        let mut vars = VarTable::default();
        let new_names: FxHashMap<&String, &String> =
            art.frames.iter().map(|frame| (&frame.old_name, &frame.name)).collect();
        let anims = playable_anims(&old.imported.atlas.anims, &new_names);
        let anim_lines = anim_lines(&anims, &mut vars);
        let cell = layout.cell.filter(|_| self.layout != LayoutKind::Tight);
        let entries = entries::lines(self.facts, cell, self.uses_globs, &mut vars);
        vars.write(&mut spec);
        spec.block("frames", ['[', ']'], &entries);
        if !anims.is_empty() && matches!(old.imported.format, AtlasFormat::Pixi | AtlasFormat::Libgdx { .. }) {
            spec.comment("Where the old atlas gave no speed, `fps` is the default.");
        }
        spec.block("anims", ['{', '}'], &anim_lines);
        let mut autotiles = old.imported.atlas.autotiles.clone();
        autotiles.retain(|name, tiles| {
            can_be_label(name)
                && tiles.iter().all(|(key, frame)| can_be_label(key) && new_names.get(frame) == Some(&frame))
        });
        spec.block("autotiles", ['{', '}'], &autotile_lines(&autotiles));
        spec.finish()
    }
}

impl Facts<'_> {
    /// A name like the atlas's, which no file beside it starts with.
    fn free_name(&self) -> String {
        const MOST_LETTERS: usize = 20;
        let atlas = self.old.imported.path();
        let stem = name::nfc(name::stem_of_file(atlas));
        let stem: String =
            stem.chars().take(MOST_LETTERS).map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect();
        let neighbours = self.files.names_in(atlas.parent().unwrap_or(Path::new("")));
        let taken: FxHashSet<String> =
            neighbours.iter().map(|file| name::folded(file.split('.').next().unwrap_or_default())).collect();
        name::first_free(&format!("{stem}-new"), "", |name| !taken.contains(&name::folded(name)))
    }
}

/// The animations with the draft's names for their frames, and without what no spec can say.
fn playable_anims(
    old: &IndexMap<String, AtlasAnim>,
    new_names: &FxHashMap<&String, &String>,
) -> IndexMap<String, AtlasAnim> {
    let mut anims = IndexMap::new();
    for (name, anim) in old {
        let steps = anim.frames.iter().map(|step| new_names.get(step).map(|&new| new.clone()));
        let Some(frames) = steps.collect::<Option<Vec<String>>>() else { continue };
        let is_timed = anim.fps > 0.0 && anim.durations.as_ref().is_none_or(|steps| steps.len() == frames.len());
        if frames.is_empty() || !is_timed || !can_be_label(name) {
            continue;
        }
        let mut anim = AtlasAnim { frames, ..anim.clone() };
        anim.data.take_if(|data| !can_be_data(data));
        anim.events.retain(|event| event.step < anim.frames.len() && can_be_label(&event.name));
        // A spec lists each name once, so two names have the same order at every step.
        anim.events.sort_by_key(|event| event.step);
        let names: IndexSet<String> = anim.events.iter().map(|event| event.name.clone()).collect();
        anim.events.sort_by_key(|event| (event.step, names.get_index_of(&event.name)));
        anim.events.dedup();
        anims.insert(name.clone(), anim);
    }
    anims
}
