//! Carries out plans. No other module changes a file.

mod folder_lock;
mod new_folders;
mod transaction;

use std::collections::BTreeSet;
use std::path::Path;

pub use folder_lock::FolderLock;
pub use transaction::Transaction;

use crate::bake::BandCache;
use crate::build::{Content, Output};
use crate::diagnostic::Diagnostic;
use crate::fs::FileStamp;
use crate::parallel;
use crate::plan::{Action, Plan, PlannedJournal, State, Step};
use crate::progress::Progress;
use new_folders::NewFolders;
use transaction::Change;

/// How plans are carried out.
pub struct Writer<'a> {
    /// It holds the plans' folders.
    pub lock: &'a FolderLock,
    /// Write each output even if it is right.
    pub rewrites_all: bool,
    pub cache: &'a BandCache,
    pub progress: &'a Progress,
}

impl Writer<'_> {
    /// Writes every file under a temporary name, so that one fault changes nothing.
    pub fn stage(&self, plans: Vec<Plan<'_>>) -> Result<Transaction, Diagnostic> {
        for folder in BTreeSet::from_iter(plans.iter().flat_map(|plan| &plan.folders)) {
            self.lock.sweep(folder);
        }
        let mut transaction = Transaction::default();
        let mut new_folders = NewFolders::default();
        let mut outputs_of_plans = Vec::new();
        for plan in plans {
            let changed = plan.steps.iter().find(|step| step.action(self.rewrites_all) != Action::Keep);
            match (plan.journal, changed) {
                (Some(journal), Some(step)) if !is_known_without(&journal, &plan.steps) => {
                    transaction.open_journal(&journal, &step.path)?
                }
                (Some(journal), None) if journal.exists => transaction.remove_last(journal.path),
                _ => {}
            }
            let mut outputs = Vec::new();
            for step in plan.steps {
                let action = step.action(self.rewrites_all);
                if action == Action::Remove || step.state == State::Miscased {
                    transaction.remove(&step.path);
                }
                if action != Action::Keep {
                    transaction.expect(&step.path, step.stamp);
                }
                if let Some(output) = step.output.filter(|_| action == Action::Write) {
                    new_folders.add_folder_of(&output.path)?;
                    outputs.push(output);
                }
            }
            outputs_of_plans.push(outputs);
            transaction.remove_if_emptied(plan.old_folders);
        }

        self.progress.start("writing", outputs_of_plans.iter().map(Vec::len).sum());
        let stage_all = |outputs| self.stage_outputs(outputs, &new_folders);
        let staged: Vec<Vec<_>> = parallel::map(outputs_of_plans, stage_all);
        // An atlas must not refer to a file that is not there yet.
        transaction.extend(new_folders.into_changes());
        for change in staged.into_iter().flatten() {
            transaction.extend(change?);
        }
        Ok(transaction)
    }

    /// In order. A page's images are done together, so that what they share is soon freed.
    fn stage_outputs(
        &self,
        outputs: Vec<Output<'_>>,
        new_folders: &NewFolders,
    ) -> Vec<Result<Option<Change>, Diagnostic>> {
        let stage = |output: Output<'_>| {
            let staged = new_folders.stage(&output.path, |file| output.encode(self.cache, file));
            self.progress.advance(1);
            staged
        };
        let page_of =
            |output: &Output<'_>| if let Content::Page(image) = &output.content { Some(image.page) } else { None };
        let mut staged = Vec::new();
        let mut outputs = outputs.into_iter().peekable();
        while let Some(first) = outputs.next() {
            let page = page_of(&first);
            if let Content::Page(image) = &first.content {
                image.prepare_shared(self.cache);
            }
            let others = std::iter::from_fn(|| outputs.next_if(|next| page_of(next) == page));
            staged.extend(parallel::map([first].into_iter().chain(others), stage));
        }
        staged
    }
}

/// A new sheet's only image vouches for itself, and its atlas comes last. So a kill leaves nothing to look up.
fn is_known_without(journal: &PlannedJournal, steps: &[Step<'_>]) -> bool {
    let [image, atlas] = steps else { return false };
    let is_page = matches!(image.output, Some(Output { content: Content::Page(_), .. }));
    is_page
        && [image.state, atlas.state] == [State::Missing; 2]
        && !journal.exists
        && journal.content.folders.is_empty()
}

pub fn create_folder(path: &Path) -> Result<(), Diagnostic> {
    std::fs::create_dir_all(path).map_err(|error| Diagnostic::io("create", path, &error))
}

/// New bytes for a file of the user's. `None` removes it.
pub struct Replacement<'a> {
    pub path: &'a Path,
    /// Nothing is written if the file has been saved since this was taken.
    pub stamp: Option<FileStamp>,
    pub bytes: Option<&'a [u8]>,
}

/// Changes all the files, or none.
pub fn replace_files(files: &[Replacement<'_>]) -> Result<(), Diagnostic> {
    let _folders = FolderLock::to_write(files.iter().filter_map(|file| file.path.parent()))?;
    let mut transaction = Transaction::default();
    for &Replacement { path, stamp, bytes } in files {
        transaction.expect(path, stamp);
        match bytes {
            Some(bytes) => transaction.write(path, bytes)?,
            None => transaction.remove(path),
        }
    }
    transaction.commit()
}
