//! Reads the files of a commit, also those in its submodules and in Git LFS, without touching the work tree.

mod amend;
mod ask;
mod commit;
mod files;
mod merging;
mod objects;
mod repository;
mod revisions;
mod setup;

pub use amend::FileChange;
pub use files::CommitFiles;
pub use repository::Repository;
pub use revisions::Revisions;
pub use setup::{Rule, Setup, write};
