//! A scratch project, ways to run the program in it, and ways to make images.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, SystemTime};

use image::{Rgba, RgbaImage, imageops};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::compare::{FileMap, assert_contains, assert_same_files};

pub const BINARY: &str = env!("CARGO_BIN_EXE_bakesheet");

pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A folder that is removed when this is dropped.
pub struct Project {
    folder: tempfile::TempDir,
}

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap() }
    }

    pub fn with_spec(spec: Value) -> Self {
        let project = Self::new();
        project.spec(spec);
        project
    }

    /// With a palette of red and blue teams over the default neutral ramp.
    pub fn with_two_teams(spec: Value) -> Self {
        let project = Self::with_spec(spec);
        project.palette(json!({"teams": {"red": {"body_mid": "#a83228"}, "blue": {"body_mid": "#2a5aa8"}}}));
        project
    }

    pub fn copy_of(folder: &Path) -> Self {
        let project = Self::new();
        for (name, bytes) in files_in(folder) {
            project.write(&name, bytes);
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn write_each(&self, names: &[&str], bytes: impl AsRef<[u8]>) {
        for name in names {
            self.write(name, &bytes);
        }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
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

    pub fn art(&self, name: &str, image: &RgbaImage) {
        self.write(&format!("source/{name}"), png(image));
    }

    pub fn art_each(&self, names: &[&str], image: &RgbaImage) {
        for name in names {
            self.art(name, image);
        }
    }

    /// Saves the images as `f0.png`, `f1.png` and so on.
    pub fn numbered_art(&self, images: impl IntoIterator<Item = RgbaImage>) {
        for (index, image) in images.into_iter().enumerate() {
            self.art(&format!("f{index}.png"), &image);
        }
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path());
        for name in "GITHUB_ACTIONS GITHUB_WORKSPACE CLICOLOR_FORCE GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE".split(' ') {
            command.env_remove(name);
        }
        command.env("GIT_CONFIG_GLOBAL", self.path("no-such-file")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.env("GIT_CEILING_DIRECTORIES", self.folder.path().parent().unwrap());
        for who in ["GIT_AUTHOR", "GIT_COMMITTER"] {
            command.env(format!("{who}_NAME"), "test").env(format!("{who}_EMAIL"), "test@example.com");
        }
        command
    }

    /// The arguments are split at spaces.
    pub fn bakesheet(&self, arguments: &str) -> Command {
        let mut command = self.command(BINARY);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn try_run(&self, arguments: &str) -> Output {
        output_of(&mut self.bakesheet(arguments))
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, code: i32) -> Output {
        let output = self.try_run(arguments);
        assert_eq!(output.code, code, "`{arguments}`:\n{}{}", output.stdout, output.stderr);
        output
    }

    #[track_caller]
    pub fn json(&self, arguments: &str, code: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"), code).stdout).unwrap()
    }

    /// The codes of the diagnostics of a run.
    #[track_caller]
    pub fn codes(&self, arguments: &str, code: i32) -> Vec<String> {
        let answer = self.json(arguments, code);
        items(&answer["diagnostics"]).iter().map(|found| found["code"].as_str().unwrap().to_owned()).collect()
    }

    /// The command exits 2, says each of `words`, and changes no file.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        let before = self.files();
        assert_contains(&self.run(arguments, 2).stderr, words);
        assert_same_files(&self.files(), &before);
    }

    #[track_caller]
    pub fn pack(&self) -> Value {
        self.run("pack", 0);
        self.atlas()
    }

    pub fn atlas(&self) -> Value {
        self.read_json("sheet.json")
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

    /// Fills a rectangle of an image, and saves it as an editor does.
    pub fn paint(&self, file: &str, [x, y, w, h]: [u32; 4], with: Rgba<u8>) {
        let mut image = self.image(file);
        imageops::replace(&mut image, &RgbaImage::from_pixel(w, h, with), x.into(), y.into());
        self.write(file, png(&image));
    }

    /// Runs git with no settings of the user's, and tells whether it succeeded.
    pub fn git(&self, arguments: &str) -> bool {
        output_of(self.command("git").args(arguments.split_whitespace())).code == 0
    }

    pub fn commit(&self) {
        for step in ["init --quiet --initial-branch main", "add --all", "commit --message art"] {
            assert!(self.git(step), "git {step}");
        }
    }

    /// The top left corner of each frame.
    pub fn places(&self) -> Value {
        let atlas = self.atlas();
        let frames = atlas["frames"].as_object().unwrap();
        frames.iter().map(|(name, at)| (name.clone(), json!([at["x"], at["y"]]))).collect()
    }

    pub fn files(&self) -> FileMap {
        files_in(self.folder.path())
    }
}

/// A running `watch --json`, which is stopped when this is dropped.
pub struct Watching {
    pub child: Child,
    builds: Receiver<Value>,
    caught_up: Receiver<SystemTime>,
}

impl Watching {
    pub fn start(project: &Project, flags: &[&str]) -> Self {
        let mut command = project.bakesheet("watch --json --tell-caught-up");
        let mut child = command.args(flags).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (send_build, builds) = channel();
        let (send_time, caught_up) = channel();
        std::thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                let mut said: Value = serde_json::from_str(&line).unwrap();
                match said.get_mut("caught_up") {
                    Some(time) => _ = send_time.send(serde_json::from_value(time.take()).unwrap()),
                    None => _ = send_build.send(said),
                }
            }
        });
        Self { child, builds, caught_up }
    }

    /// Waits until `watch` has dealt with all changes so far.
    #[track_caller]
    pub fn catch_up(&self, project: &Project) {
        let now = SystemTime::now();
        let has_caught_up = (0..600).any(|_| {
            // It looks only when something wakes it.
            project.write("wake", "");
            project.remove("wake");
            std::iter::from_fn(|| self.caught_up.recv_timeout(Duration::from_millis(100)).ok()).any(|time| time > now)
        });
        assert!(has_caught_up);
    }

    #[track_caller]
    pub fn assert_no_build(&self, project: &Project) {
        self.catch_up(project);
        assert_eq!(self.builds.try_recv().ok(), None);
    }

    /// The next build. The time-out only keeps a failure from hanging.
    #[track_caller]
    pub fn build(&self) -> Value {
        self.builds.recv_timeout(Duration::from_secs(60)).expect("no build came")
    }

    /// The next build that writes something. A busy machine can split one change into two builds.
    #[track_caller]
    pub fn written(&self) -> Value {
        loop {
            let written = self.build()["written"].take();
            if written != json!([]) {
                return written;
            }
        }
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.child.kill();
        self.child.wait().unwrap();
    }
}

pub fn output_of(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Output { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn files_in(folder: &Path) -> FileMap {
    let entries = walkdir::WalkDir::new(folder).into_iter().filter_entry(|entry| entry.file_name() != ".git");
    let files = entries.flatten().filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    files.map(|file| (name(file.path()), fs::read(file.path()).unwrap())).collect()
}

pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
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
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(16),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

/// A clear image of some size, with `art` at a place in it.
pub fn placed(art: &RgbaImage, [width, height]: [u32; 2], [x, y]: [i64; 2]) -> RgbaImage {
    let mut image = RgbaImage::new(width, height);
    image::imageops::replace(&mut image, art, x, y);
    image
}
