//! A diff as one self-contained page.

use super::Comparison;
use crate::diagnostic::Diagnostic;

pub fn html(_sheets: &[Comparison<'_>]) -> Result<String, Diagnostic> {
    Ok(String::new())
}
