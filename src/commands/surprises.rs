//! What a `pack` does to a stored sheet that nobody may have meant: frames that move, or that lose their art.

use rustc_hash::FxHashSet;

use crate::atlas::Atlas;
use crate::build::BuiltSheet;
use crate::diagnostic::{Code, Diagnostic, words};

/// Frame names, in the new sheet's order.
#[derive(Debug, Default)]
pub struct Surprises {
    pub moved: Vec<String>,
    /// They had art, and are placeholders now.
    pub lost_art: Vec<String>,
}

impl Surprises {
    /// `old` is the stored atlas: none if it is lost or unchanged, or both sides of a merge conflict.
    pub(super) fn of(built: &BuiltSheet, old: &[Atlas]) -> Self {
        let new = &built.sheet.atlas;
        let mut moved: FxHashSet<&str> = FxHashSet::default();
        if let (Some(lock), Some(old_lock)) = (&built.sheet.layout.lock, &built.old_lock) {
            moved.extend(lock.moved_since(old_lock));
        }
        let mut had_art = FxHashSet::default();
        for old in old {
            let placeholders: FxHashSet<&String> = old.placeholders.iter().collect();
            for (name, was) in &old.frames {
                let Some(now) = new.frames.get(name) else { continue };
                if (was.page, was.rect.x, was.rect.y) != (now.page, now.rect.x, now.rect.y) {
                    moved.insert(name);
                }
                if !placeholders.contains(name) {
                    had_art.insert(name);
                }
            }
        }
        Self {
            moved: new.frames.keys().filter(|name| moved.contains(name.as_str())).cloned().collect(),
            lost_art: new.placeholders.iter().filter(|name| had_art.contains(name)).cloned().collect(),
        }
    }

    /// Only a stable layout promises that frames stay, so only there is a move worth a warning.
    pub(super) fn warning(&self, built: &BuiltSheet) -> Option<Diagnostic> {
        let first = self.moved.first().filter(|_| built.sheet.layout.lock.is_some())?;
        let names: Vec<String> = self.moved.iter().map(|name| words::quoted(name)).collect();
        let message = format!("{} moved: {}", words::count(names.len(), "frame"), words::list(&names, 5));
        let help = "maps that were saved with the old tile ids now show other tiles; update them, or undo the change";
        let warning = Diagnostic::warning(Code::Moved, message);
        Some(warning.in_file(&built.lock_path).for_frame(first).with_help(help))
    }
}
