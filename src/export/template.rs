use super::{File, Job};
use crate::diagnostic::Diagnostic;

pub(super) fn files(job: &Job<'_>) -> Result<Vec<File>, Diagnostic> {
    Err(job.refuse("is not written yet", "remove it"))
}
