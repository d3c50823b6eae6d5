//! The plan for a sheet's files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::claims::{folders_of, last_part};
use super::known::FileKey;
use super::rule::{Listing, State, state_of, state_of_unwanted};
use super::{KnownFiles, Plan, PlannedJournal, Step, refusal};
use crate::atlas::FoundAtlas;
use crate::build::{BuiltSheet, Output, Previous};
use crate::diagnostic::{Diagnostic, words};
use crate::parallel;
use crate::progress::Progress;
use crate::proof;
use crate::syntax::name;

/// The result of [`KnownFiles::art_keys`]. Most runs remove no file, and never need it.
type ArtKeys = OnceLock<FxHashSet<FileKey>>;

impl KnownFiles {
    /// One for each of `sheets`, whose outputs have been claimed.
    pub fn plan_sheets<'s>(&self, sheets: &'s [BuiltSheet], progress: &Progress) -> Vec<Result<Plan<'s>, Diagnostic>> {
        progress.start("comparing", sheets.len());
        let art = ArtKeys::new();
        parallel::map(sheets, |built| {
            progress.advance(1);
            self.plan_sheet(built, &art).map_err(|error| built.about(error))
        })
    }

    fn plan_sheet<'s>(&self, built: &'s BuiltSheet, art: &ArtKeys) -> Result<Plan<'s>, Diagnostic> {
        let previous = &*built.previous;
        let old_files: BTreeSet<&String> = previous.listed().chain(&previous.journal.not_art).collect();
        let unwanted = parallel::map(old_files, |file| Some((file, self.step_of_unwanted(built, file, art)?)));
        let unwanted: Vec<(&String, Step<'s>)> = unwanted.into_iter().flatten().collect();

        let pages = built.sheet.atlas.files.len() - built.images.len() - built.exports.len();
        let left = unwanted.iter().filter(|(_, step)| step.state == State::Left).map(|&(file, _)| file);
        let is_in_source =
            |file: &&String| built.art_folders.holding(&self.real_path(&built.path(file))).next().is_some();
        // A page is known by its name.
        let not_art: Vec<String> =
            built.sheet.atlas.files[pages..].iter().chain(left).filter(is_in_source).cloned().collect();

        let outputs = built.outputs(&not_art)?;
        let mut journal = previous.journal.clone();
        for (file, output) in built.sheet.atlas.files.iter().zip(&outputs) {
            journal.add(file, Some(output.fingerprint));
        }
        journal.not_art.extend(not_art.iter().cloned());
        let mut steps: Vec<Step<'s>> = parallel::map(outputs, |output| self.step_of(output, previous));
        self.allow_migration(built, &mut steps);
        let is_drawing =
            |step: &&Step<'_>| step.state == State::Foreign && self.named_like_pages.contains(&self.key(&step.path));
        if let Some(Step { path, .. }) = steps.iter().find(is_drawing) {
            let message = format!(
                "the output {} would replace an image among the art that bakesheet did not write",
                words::path(path)
            );
            return Err(refusal(message, path, "rename or delete that image, or change `name` or `out`"));
        }
        steps.extend(unwanted.into_iter().map(|(_, step)| step));

        let paths = &built.sheet.paths;
        let needed = folders_of(built.files(), paths);
        let mut plan = Plan { steps, not_art, ..Plan::default() };
        for folder in folders_of(journal.files.keys().chain([&paths.atlas]), paths).into_iter().rev() {
            let path = name::followed(paths.out(), &folder);
            if self.stays_inside(&folder, paths) {
                plan.old_folders.extend((!needed.contains(&folder)).then(|| path.clone()));
                plan.folders.push(path);
            }
        }
        for atlas in built.gone.iter() {
            self.plan_gone(atlas, built, art, &mut plan);
        }
        plan.folders.extend(journal.folders.iter().map(PathBuf::from));
        let path = previous.journal_path.clone();
        plan.journal = Some(PlannedJournal { path, content: journal, exists: previous.was_killed });
        Ok(plan)
    }

    pub(super) fn step_of<'s>(&self, output: Output<'s>, previous: &Previous) -> Step<'s> {
        let path = output.path.clone();
        let stamp = self.files.stamp(&path);
        let mut state = state_of(&output, self.listings.get(&self.key(&path)), previous, &*self.files);
        if state != State::Missing && !state.needs_force() && self.is_miscased(&path) {
            state = State::Miscased;
        }
        Step { path, output: Some(output), state, stamp }
    }

    /// `None` if the old file is still wanted, is gone, or has become art.
    fn step_of_unwanted(&self, built: &BuiltSheet, file: &str, art: &ArtKeys) -> Option<Step<'static>> {
        let path = built.path(file);
        if !built.sheet.paths.allows(file) || !self.is_unwanted(&path, art) {
            return None;
        }
        let stamp = self.files.stamp(&path);
        let state = if self.may_remove(built, file) { State::LeftOver } else { State::Left };
        Some(Step { path, output: None, state, stamp })
    }

    fn is_unwanted(&self, path: &Path, art: &ArtKeys) -> bool {
        let key = self.key(path);
        // Another sheet may have taken it over.
        let is_wanted = self.outputs.get(&key).is_some_and(|claim| last_part(&claim.file) == name::of_file(path));
        !is_wanted
            && self.files.is_file(path)
            && !self.is_miscased(path)
            && !self.is_input(path)
            && !art.get_or_init(|| self.art_keys()).contains(&key)
    }

    pub(super) fn may_remove(&self, built: &BuiltSheet, file: &str) -> bool {
        let (path, paths) = (built.path(file), &built.sheet.paths);
        let listing = self.listings.get(&self.key(&path)).filter(|_| built.previous.lists(file));
        let bound = paths.bound_of(&paths.seen_from_out(file));
        bound.is_some_and(|bound| self.is_inside(path.parent().unwrap_or(&path), bound))
            && listing.is_some_and(|listing| state_of_unwanted(&path, listing, &*self.files) == State::LeftOver)
    }

    /// Clears away a sheet whose file is gone. Its atlas stays as long as any output does, so that none becomes art.
    fn plan_gone(&self, atlas: &FoundAtlas, built: &BuiltSheet, art: &ArtKeys, plan: &mut Plan<'_>) {
        let paths = &built.sheet.paths;
        let bounds = [&*atlas.searched, paths.out(), paths.spec_folder()];
        let bound_of =
            |path: &Path| bounds.into_iter().find(|bound| self.is_inside(path.parent().unwrap_or(path), bound));
        let names: BTreeSet<&String> = atlas.record.files.iter().chain(&atlas.record.not_art).collect();
        let names = names.into_iter().filter(|file| name::path_fault(file.trim_start_matches("../")).is_none());
        let listed = names.map(|file| atlas.path_of(file)).filter(|path| *path != atlas.path);
        let mut is_any_left = false;
        let mut folders = BTreeSet::new();
        for path in listed.chain([atlas.path.clone()]).filter(|path| self.is_unwanted(path, art)) {
            let stamp = self.files.stamp(&path);
            let holds_no_work = || match self.listings.get(&self.key(&path)) {
                _ if path == atlas.path => !is_any_left,
                listing => {
                    state_of_unwanted(&path, listing.unwrap_or(&Listing::default()), &*self.files) == State::LeftOver
                }
            };
            let bound = bound_of(&path).filter(|_| holds_no_work());
            is_any_left |= bound.is_none();
            if let Some(bound) = bound {
                let is_below = |folder: &&Path| *folder != bound && folder.starts_with(bound);
                folders.extend(path.ancestors().skip(1).take_while(is_below).map(Path::to_owned));
            }
            let state = if bound.is_some() { State::LeftOver } else { State::Left };
            plan.steps.push(Step { path, output: None, state, stamp });
        }
        plan.old_folders.extend(folders.into_iter().rev());
    }

    /// For a file that exists: whether its folder spells its name in another case.
    fn is_miscased(&self, path: &Path) -> bool {
        let own = name::nfc(name::of_file(path));
        let alike = self.files.names_like(path.parent().unwrap_or(path), &own);
        !alike.is_empty() && !alike.into_iter().any(|found| name::nfc(found) == own)
    }

    /// A game's old atlas and its images may go, if the new sheet is proved to take their place.
    fn allow_migration(&self, built: &BuiltSheet, steps: &mut [Step<'_>]) {
        let mut proved = FxHashSet::default();
        for old_files in self.proofs(built, steps).flatten() {
            proved.extend(old_files.iter().map(|path| self.key(path)));
        }
        for step in steps.iter_mut().filter(|step| step.state == State::Foreign) {
            if proved.contains(&self.key(&step.path)) {
                step.state = State::Differs;
            }
        }
    }

    /// The proof for each text in the way that is not ours.
    fn proofs(
        &self,
        built: &BuiltSheet,
        steps: &[Step<'_>],
    ) -> impl Iterator<Item = Result<Vec<PathBuf>, Vec<String>>> {
        let is_text = |step: &&Step<'_>| step.output.as_ref().and_then(Output::as_text).is_some();
        let foreign = steps.iter().filter(|step| step.state == State::Foreign).filter(is_text);
        foreign.map(move |step| proof::replaceable_files(&step.path, built, &*self.files))
    }

    /// Fails if a sheet's plan would replace someone's work.
    pub fn refuse_without_force(&self, built: &BuiltSheet, plan: &Plan<'_>) -> Result<(), Diagnostic> {
        let mut other_way = "change `name` or `out`, or move away what you want to keep".to_owned();
        if let Some(found) = self.proofs(built, &plan.steps).filter_map(Result::err).find(|found| !found.is_empty()) {
            let found = proof::first_few(&found);
            other_way = format!(
                "the new sheet is not the old one: {found}. `bakesheet unpack` saves the old art; or {other_way}"
            );
        }
        plan.refuse_without_force("packing", &other_way).map_err(|error| built.about(error))
    }
}
