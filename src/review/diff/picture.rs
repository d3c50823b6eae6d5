//! A diff as a labelled contact sheet.

use super::Comparison;
use crate::diagnostic::Diagnostic;
use crate::pixels::{Image, Size};

pub fn picture(_sheets: &[Comparison<'_>]) -> Result<Image, Diagnostic> {
    Ok(Image::new(Size::square(1)))
}
