//! A scratch project, and ways to make and compare images.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use image::{Rgba, RgbaImage, imageops};
use serde_json::{Value, json};

pub const BINARY: &str = env!("CARGO_BIN_EXE_bakesheet");

pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Project(tempfile::TempDir);

pub struct Said {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_spec(spec: Value) -> Self {
        let project = Self::new();
        project.spec(spec);
        project
    }

    pub fn copy_of(folder: &Path) -> Self {
        let project = Self::new();
        files_in(folder).iter().for_each(|(name, bytes)| project.write(name, bytes));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub fn spec(&self, spec: Value) {
        self.write("bakesheet.json", format!("{spec:#}"));
    }

    pub fn palette(&self, palette: Value) {
        self.write("palette.json", format!("{palette:#}"));
    }

    /// Red and blue teams over the usual neutral ramp.
    pub fn two_teams(&self) {
        self.palette(json!({"teams": {"red": {"body_mid": "#a83228"}, "blue": {"body_mid": "#2a5aa8"}}}));
    }

    pub fn art(&self, name: &str, image: &RgbaImage) {
        self.write(&format!("source/{name}"), png(image));
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        for name in
            ["GITHUB_ACTIONS", "GITHUB_WORKSPACE", "CLICOLOR_FORCE", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"]
        {
            command.env_remove(name);
        }
        command.env("GIT_CONFIG_GLOBAL", self.path("no-such-file")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.env("GIT_CEILING_DIRECTORIES", self.0.path().parent().unwrap());
        for who in ["GIT_AUTHOR", "GIT_COMMITTER"] {
            command.env(format!("{who}_NAME"), "test").env(format!("{who}_EMAIL"), "test@example.com");
        }
        command
    }

    /// Runs bakesheet with arguments that are split at spaces.
    pub fn attempt(&self, arguments: &str) -> Said {
        said(self.command(BINARY).args(arguments.split_whitespace()))
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, code: i32) -> Said {
        let said = self.attempt(arguments);
        assert_eq!(said.code, code, "`{arguments}`:\n{}{}", said.stdout, said.stderr);
        said
    }

    #[track_caller]
    pub fn json(&self, arguments: &str, code: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"), code).stdout).unwrap()
    }

    /// The codes of the diagnostics of a run.
    #[track_caller]
    pub fn codes(&self, arguments: &str, code: i32) -> Vec<String> {
        let answer = self.json(arguments, code);
        answer["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .map(|found| found["code"].as_str().unwrap().to_owned())
            .collect()
    }

    /// The command exits 2, says each of `words`, and changes no file.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        let before = self.files();
        let said = self.run(arguments, 2);
        assert!(words.iter().all(|word| said.stderr.contains(word)), "{words:?} are not all in:\n{}", said.stderr);
        assert!(self.files() == before, "a file changed");
    }

    #[track_caller]
    pub fn pack(&self) -> Value {
        self.run("pack", 0);
        self.atlas()
    }

    pub fn atlas(&self) -> Value {
        serde_json::from_str(&self.read("sheet.json")).unwrap()
    }

    pub fn image(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// A frame at its full size, as an engine would show it.
    pub fn frame(&self, name: &str, variant: Option<&str>) -> RgbaImage {
        let atlas = self.atlas();
        let frame = &atlas["frames"][name];
        let page = &atlas["meta"]["pages"][frame["page"].as_u64().unwrap_or(0) as usize];
        let file = variant.map_or(&page["image"], |variant| &page["variants"][variant]);
        let patch = crop(&self.image(file.as_str().unwrap()), rect(frame));
        let [x, y, w, h] = frame.get("trim").map_or([0, 0, patch.width(), patch.height()], rect);
        let mut whole = RgbaImage::new(w, h);
        imageops::replace(&mut whole, &patch, x.into(), y.into());
        whole
    }

    /// Runs git with no settings of the user's, and tells whether it succeeded.
    pub fn git(&self, arguments: &str) -> bool {
        said(self.command("git").args(arguments.split_whitespace())).code == 0
    }

    pub fn commit(&self) {
        assert!(
            self.git("init --quiet --initial-branch main") && self.git("add --all") && self.git("commit --message art")
        );
    }

    /// The top left corner of each frame.
    pub fn places(&self) -> Value {
        let atlas = self.atlas();
        atlas["frames"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, at)| (name.clone(), json!([at["x"], at["y"]])))
            .collect()
    }

    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_in(self.0.path())
    }
}

pub fn said(command: &mut Command) -> Said {
    let output = command.output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Said { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().filter_entry(|entry| entry.file_name() != ".git");
    let files = entries.flatten().filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    files.map(|file| (name(file.path()), fs::read(file.path()).unwrap())).collect()
}

pub fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

pub fn rect(object: &Value) -> [u32; 4] {
    ["x", "y", "w", "h"].map(|side| object[side].as_u64().unwrap() as u32)
}

pub fn crop(image: &RgbaImage, [x, y, w, h]: [u32; 4]) -> RgbaImage {
    assert!(x + w <= image.width() && y + h <= image.height(), "the rectangle leaves the image");
    imageops::crop_imm(image, x, y, w, h).to_image()
}

pub fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn color(rgb: u32) -> Rgba<u8> {
    Rgba((rgb << 8 | 255).to_be_bytes())
}

pub fn solid(rgb: u32) -> RgbaImage {
    RgbaImage::from_pixel(16, 16, color(rgb))
}

/// Opaque, asymmetric, and different for each seed.
pub fn noise(seed: u64, width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        color(xxhash_rust::xxh3::xxh3_64_with_seed(&[x.to_le_bytes(), y.to_le_bytes()].concat(), seed) as u32)
    })
}

/// The same cases on every run, so that a failure can be repeated.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(16);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Default::default()
    }
}
