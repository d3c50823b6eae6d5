//! The options of the command line, for a program.

use std::path::PathBuf;

use crate::commands;
use crate::diagnostic::{Code, Diagnostic, LintLevel, suggest, words};
use crate::export::format_names;
use crate::limits::IMAGE_SIDE;
use crate::lint::LintFlags;
use crate::raster::Size;
use crate::spec::{LayoutKind, Overrides};

/// Each field is the flag of the same name, and wins over the spec. A pair is a width and a height.
///
/// Start from `Options::default()`, and set the fields that you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Work only on these sheets of the spec. `*` is any text.
    pub sheets: Vec<String>,
    /// The output folder.
    pub out: Option<PathBuf>,
    /// The outputs' base name.
    pub name: Option<String>,
    /// The palette file.
    pub palette: Option<PathBuf>,
    /// The size of a cell.
    pub cell: Option<[u32; 2]>,
    /// The grid's width in cells.
    pub columns: Option<u32>,
    /// How frames are arranged.
    pub layout: Option<Layout>,
    /// The largest page.
    pub max_size: Option<[u32; 2]>,
    /// Pixels between frames.
    pub padding: Option<[u32; 2]>,
    /// Pixels around the page.
    pub margin: Option<[u32; 2]>,
    /// Edge pixels to repeat around each frame.
    pub extrude: Option<u32>,
    /// Cut off each frame's clear border.
    pub trim: Option<bool>,
    /// Store equal frames once.
    pub dedupe: Option<bool>,
    /// Formats such as `"pixi"`. If there are any, they replace the spec's `exports`.
    pub exports: Vec<String>,
    /// Lints that are errors. `"warnings"` stands for all that would warn.
    pub deny: Vec<String>,
    /// Lints that keep silent.
    pub allow: Vec<String>,
    /// Lay a stable sheet out anew.
    pub compact: bool,
    /// Write every output, also over files that hold someone's work.
    pub force: bool,
}

/// How frames are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// In cells, in the order of the spec.
    Grid,
    /// In cells that each frame keeps.
    Stable,
    /// As closely as they fit.
    Tight,
    /// In cells, with a row for each animation.
    Rows,
}

impl Options {
    pub(super) fn checked(&self) -> Result<commands::Options, Diagnostic> {
        if let Some(wrong) = self.exports.iter().find(|format| !format_names().any(|known| known == *format)) {
            let error = Diagnostic::error(Code::UnknownName, format!("there is no export {}", words::quoted(wrong)));
            return Err(error.with_help(suggest::one_of(wrong, format_names())));
        }
        let size = |option, pair: Option<[u32; 2]>, least| {
            pair.map(|[w, h]| Ok::<_, Diagnostic>(Size::new(within(option, w, least)?, within(option, h, least)?)))
        };
        let overrides = Overrides {
            out: self.out.clone(),
            name: self.name.clone(),
            palette: self.palette.clone(),
            cell: size("cell", self.cell, 1).transpose()?,
            columns: self.columns.map(|columns| within("columns", columns, 1)).transpose()?,
            max_size: size("max_size", self.max_size, 1).transpose()?,
            layout: self.layout.map(|layout| match layout {
                Layout::Grid => LayoutKind::Grid,
                Layout::Stable => LayoutKind::Stable,
                Layout::Tight => LayoutKind::Tight,
                Layout::Rows => LayoutKind::Rows,
            }),
            padding: size("padding", self.padding, 0).transpose()?,
            margin: size("margin", self.margin, 0).transpose()?,
            extrude: self.extrude.map(|extrude| within("extrude", extrude, 0)).transpose()?,
            trim: self.trim,
            dedupe: self.dedupe,
            exports: self.exports.clone(),
        };
        let mut lints = LintFlags::default();
        for (names, level) in [(&self.allow, LintLevel::Allow), (&self.deny, LintLevel::Deny)] {
            for name in names {
                lints.set(name, level)?;
            }
        }
        Ok(commands::Options {
            overrides,
            lints,
            sheets: self.sheets.clone(),
            compact: self.compact,
            force: self.force,
        })
    }
}

fn within(option: &str, value: u32, least: u32) -> Result<u32, Diagnostic> {
    if (least..=IMAGE_SIDE).contains(&value) {
        return Ok(value);
    }
    let error = Diagnostic::error(Code::InvalidValue, format!("the option `{option}` cannot be {value}"));
    Err(error.with_help(format!("give a number from {least} to {IMAGE_SIDE}")))
}
