//! From a spec to a sheet that is ready to bake. Every command that builds goes through here.

use std::borrow::Cow;
use std::path::PathBuf;

use super::{Project, Run, Summary};
use crate::art::{Art, OwnOutputs, Sources, selected_variants};
use crate::atlas::names;
use crate::bake::Sheet;
use crate::diagnostic::{Report, Stopped};
use crate::export;
use crate::output::Folder;
use crate::review::lint;
use crate::spec::LayoutKind;

pub struct Built {
    pub sheet: Sheet,
    pub folder: Folder,
    /// The exports and the lock.
    texts: Vec<(PathBuf, String)>,
}

impl Built {
    pub fn atlas_path(&self) -> PathBuf {
        self.folder.path_of(&self.folder.atlas_name)
    }

    /// Every output but the PNGs, the atlas last.
    pub fn texts(&self) -> impl Iterator<Item = (PathBuf, Cow<'_, str>)> {
        let texts = self.texts.iter().map(|(path, text)| (path.clone(), text.into()));
        texts.chain([(self.atlas_path(), self.sheet.atlas.to_json().into())])
    }

    pub fn summary(&self) -> Summary {
        Summary::of(&self.sheet, self.atlas_path())
    }
}

impl Project {
    /// The images under `source`.
    pub(super) fn scan(&self, report: &mut Report) -> Result<Sources, Stopped> {
        let folder = Folder::open(self.out(), &self.spec.settings.name);
        let includes = |file: &str| self.is_own_output(&folder, file);
        Sources::scan(&self.spec, &OwnOutputs { folder: &folder.real, includes: &includes }, report)
    }

    fn is_own_output(&self, folder: &Folder, file: &str) -> bool {
        let variants = selected_variants(&self.spec).map(|variant| variant.name.as_str());
        folder.lists(file) || names::is_page_image(file, &self.spec.settings.name, variants)
    }

    /// A denied lint is reported, but does not stop the build.
    pub fn build(&self, run: &mut Run<'_>) -> Result<Built, Stopped> {
        let (spec, settings) = (&self.spec, &self.spec.settings);
        let mut folder = Folder::open(&settings.out, &settings.name);
        let includes = |file: &str| self.is_own_output(&folder, file);
        let own = OwnOutputs { folder: &folder.real, includes: &includes };
        let art = Art::build(spec, &own, &run.memory.art, run.progress, run.report)?;
        let mut settings = settings.clone();
        if art.sizes_are_free {
            settings.packing.kind = LayoutKind::Tight;
        }
        let (cutouts, layout) =
            run.report.require(self.arrange(&art, &settings, run.options.compact, &run.memory.layouts))?;
        let mut sheet = Sheet::new(&settings, art, cutouts, layout);
        let before = run.report.error_count();
        let exported = export::run(&mut sheet, &spec.exports, run.report);

        self.protect_inputs(&mut folder);
        folder.is_among_art |= sheet.art.sources.holds_out;
        let inputs = sheet.art.sources.files.iter().filter(|file| file.is_used || !file.is_output);
        inputs.filter_map(|file| file.name_in_out.as_ref()).for_each(|file| folder.protect_name(file));
        folder.check_targets(&sheet.atlas.files, run.report);
        run.report.stop_if_errors_since(before)?;

        lint::run(spec, &sheet.art, &run.options.lints, run.report);
        let lock = sheet.layout.lock.iter().map(|lock| (self.lock_path(), lock.to_string()));
        let texts = exported.into_iter().map(|file| (folder.path_of(&file.name), file.text)).chain(lock).collect();
        Ok(Built { sheet, folder, texts })
    }
}
