//! The whole pipeline, from a sheet's spec to what its files should hold. It writes nothing.

mod arrange;
mod built;

pub use built::{BuiltSheet, Summary};

use crate::atlas::names;
use crate::bake::{BandCache, Sheet};
use crate::cache::Cache;
use crate::diagnostic::{Report, Stopped};
use crate::export;
use crate::frames::{Art, FrameCaches};
use crate::fs::Files;
use crate::layout::Layout;
use crate::lint::{self, LintFlags};
use crate::output::SheetFolder;
use crate::progress::Progress;
use crate::project::ProjectSheet;
use crate::source::{OwnOutputs, SourceIndex};

/// What a build needs beside its spec.
pub struct BuildContext<'a> {
    pub files: &'a dyn Files,
    pub caches: &'a Caches,
    pub progress: &'a Progress,
    pub lints: &'a LintFlags,
    /// Lay a stable sheet out anew.
    pub compact: bool,
}

/// A denied lint is reported, but does not stop the build. The images are encoded later, as they are needed.
pub fn build(input: &ProjectSheet, cx: &BuildContext<'_>, report: &mut Report) -> Result<BuiltSheet, Stopped> {
    let (spec, folder, before) = (&input.spec, input.folder(), report.error_count());
    let sources = scan(input, &folder, cx.files, report)?;
    let art = Art::build(spec, sources, cx.files, &cx.caches.frames, cx.progress, before, report)?;

    let settings = spec.settings.with_layout_for(art.default_size, art.source_columns);
    let arranged = report.require(arrange::arrange(input, &art, &settings, cx))?;
    let mut sheet = Sheet::new(&settings, art, arranged.items, arranged.layout);

    sheet.atlas.export_files = input.exports.iter().filter_map(|export| Some(export.file()?.to_owned())).collect();
    let exports = export::run(&sheet, &input.exports, report);
    report.stop_if_errors_since(before)?;
    sheet.atlas.files.extend(exports.iter().map(|file| file.name.clone()));

    lint::run(spec, &input.exports, &sheet.art, cx.lints, cx.files, report);
    Ok(BuiltSheet::new(sheet, folder, exports, input.lock_path(), arranged.old_lock))
}

/// The images under `source`, with the sheet's own outputs marked.
pub fn scan(
    input: &ProjectSheet,
    folder: &SheetFolder,
    files: &dyn Files,
    report: &mut Report,
) -> Result<SourceIndex, Stopped> {
    let spec = &input.spec;
    let includes = |file: &str| {
        let variants = spec.baked_variants().map(|variant| variant.name.as_str());
        folder.lists(file) || names::is_page_image(file, &spec.settings.name, variants)
    };
    SourceIndex::scan(spec, &OwnOutputs { folder: &folder.real, includes: &includes }, files, report)
}

/// The work that one build can spare the next. The default one keeps only what a single build reuses.
#[derive(Default)]
pub struct Caches {
    frames: FrameCaches,
    layouts: Cache<Layout>,
    pub bands: BandCache,
}

impl Caches {
    pub fn persistent() -> Self {
        Self { frames: FrameCaches::persistent(), layouts: Cache::persistent(), bands: BandCache::persistent() }
    }

    /// Forgets what the last build did not use.
    pub fn sweep(&self) {
        self.frames.sweep();
        self.layouts.sweep();
        self.bands.sweep();
    }
}
