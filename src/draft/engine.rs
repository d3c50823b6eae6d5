//! Tells a game's engine from its project file.

use std::path::Path;

use serde_json::Value;

use crate::fs::Files;

#[derive(Clone, Copy)]
pub struct Engine {
    pub export: &'static str,
    /// The file that shows it.
    pub project_file: &'static str,
    /// The package that this file must name, if other projects have the file too.
    package: Option<&'static str>,
    /// Whether its games keep a small sheet for each character.
    pub has_small_sheets: bool,
    /// The folder from which the game loads files. It is empty if any will do.
    pub served_folder: &'static str,
    /// Folders of other people's files, and of build products.
    pub never_art: &'static [&'static str],
}

const NATIVE: Engine =
    Engine { export: "", project_file: "", package: None, has_small_sheets: true, served_folder: "", never_art: &[] };
const WEB: Engine = Engine {
    project_file: "package.json",
    has_small_sheets: false,
    served_folder: "public",
    never_art: &["build", "dist"],
    ..NATIVE
};

/// The first that fits counts.
const ENGINES: &[Engine] = &[
    Engine { export: "godot", project_file: "project.godot", never_art: &["addons"], ..NATIVE },
    Engine { export: "defold", project_file: "game.project", never_art: &["build"], ..NATIVE },
    Engine { export: "bevy", project_file: "Cargo.toml", package: Some("bevy"), served_folder: "assets", ..NATIVE },
    Engine { export: "phaser", package: Some("phaser"), ..WEB },
    Engine { export: "pixi", package: Some("pixi.js"), ..WEB },
    Engine { export: "babylon", package: Some("@babylonjs/core"), ..WEB },
    Engine { export: "babylon", package: Some("babylonjs"), ..WEB },
    Engine { export: "typescript", package: Some("typescript"), served_folder: "", ..WEB },
];

impl Engine {
    /// Looks in `dir` and then above it, as far as the top of its repository.
    pub fn of(dir: &Path, files: &dyn Files) -> Option<Self> {
        for folder in files.real_path(dir).ancestors() {
            let found = ENGINES.iter().find(|engine| engine.is_in(folder, files));
            if found.is_some() || files.has(&folder.join(".git")) {
                return found.copied();
            }
        }
        None
    }

    fn is_in(&self, folder: &Path, files: &dyn Files) -> bool {
        let path = folder.join(self.project_file);
        let Some(package) = self.package else { return files.is_file(&path) };
        let Ok(file) = files.read_text(&path) else { return false };
        match serde_json::from_str::<Value>(&file.text) {
            Ok(json) => ["dependencies", "devDependencies"].iter().any(|list| json[list].get(package).is_some()),
            // In TOML, it is `bevy = …`, `bevy.workspace = …` or `[dependencies.bevy]`.
            Err(_) => file.text.lines().any(|line| {
                let key = line.split(['=', '#']).next().unwrap_or_default();
                key.split(['.', '[', ']']).any(|part| part.trim() == package)
            }),
        }
    }
}
