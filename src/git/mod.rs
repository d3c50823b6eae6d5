//! Reads the files of a commit, also those in its submodules and in Git LFS, without touching the work tree.

mod commit;
mod files;
mod objects;
mod repository;

pub use files::CommitFiles;
