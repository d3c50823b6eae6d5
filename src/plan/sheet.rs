//! The plan for a sheet's files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::claims::{folders_of, last_part};
use super::known::FileKey;
use super::rule::{State, state_of, state_of_unwanted};
use super::{KnownFiles, Plan, PlannedJournal, Step, refusal};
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
            |file: &&String| built.art_folders.holding(&self.real_path(&built.out.join(file))).next().is_some();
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

        let needed = folders_of(built.files());
        let mut plan = Plan { steps, not_art, ..Plan::default() };
        for folder in folders_of(journal.files.keys()).into_iter().rev() {
            let path = built.out.join(folder);
            if self.is_inside(&path, &built.out) {
                plan.old_folders.extend((!needed.contains(folder)).then(|| path.clone()));
                plan.folders.push(path);
            }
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
        let path = built.out.join(file);
        let key = self.key(&path);
        // Another sheet may have taken it over.
        let is_wanted = self.outputs.get(&key).is_some_and(|claim| last_part(&claim.file) == last_part(file));
        if is_wanted || name::path_fault(file).is_some() || !self.files.is_file(&path) || self.is_miscased(&path) {
            return None;
        }
        if self.is_input(&path) || art.get_or_init(|| self.art_keys()).contains(&key) {
            return None;
        }
        let stamp = self.files.stamp(&path);
        let state = if self.may_remove(built, file) { State::LeftOver } else { State::Left };
        Some(Step { path, output: None, state, stamp })
    }

    pub(super) fn may_remove(&self, built: &BuiltSheet, file: &str) -> bool {
        let path = built.out.join(file);
        let listing = self.listings.get(&self.key(&path)).filter(|_| built.previous.lists(file));
        self.is_inside(path.parent().unwrap_or(&path), &built.out)
            && listing.is_some_and(|listing| state_of_unwanted(&path, listing, &*self.files) == State::LeftOver)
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
