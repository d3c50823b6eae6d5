//! The live preview's server. It listens on loopback only, and reads nothing from the disk.
//!
//! `/` is the page, which polls `/latest` for the paths of the project and of the errors. The project lists the paths
//! of its sheets, and a sheet those of its images. All these files are named by a hash of their content. So a browser
//! never fetches an unchanged file twice.

mod http;
pub mod request;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use super::{BuildOutcome, BuildSuccess};
use crate::diagnostic::{Code, Diagnostic};
use crate::preview::{SheetPreview, errors_json, lints_json, live_html};

pub struct Server {
    pub url: String,
    site: Arc<Site>,
}

impl Server {
    /// Serves until the process ends. Port 0 stands for any free one.
    pub fn start(port: u16) -> Result<Self, Diagnostic> {
        Self::listen(port).map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::AddrInUse => "it is in use, perhaps by another `bakesheet watch`".to_owned(),
                kind => kind.to_string(),
            };
            Diagnostic::error(Code::Io, format!("cannot serve the preview on port {port}: {cause}"))
                .with_help("choose another with `--port N`, or any free one with `--port 0`")
        })
    }

    fn listen(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let server = Self { url: format!("http://{}/", listener.local_addr()?), site: Arc::default() };
        let site = Arc::clone(&server.site);
        thread::Builder::new().spawn(move || http::answer_all(&listener, &site))?;
        Ok(server)
    }

    /// Shows a build with its lints, or the errors of a failed one over the last good sheets.
    pub fn show(&self, BuildOutcome { success, diagnostics, .. }: &BuildOutcome<'_>) {
        let errors = match success.as_ref().map(|success| self.site.publish(success)) {
            Some(Err(error)) => errors_json(&[error]),
            _ => errors_json(diagnostics),
        };
        self.site.latest().errors.replace(&errors, ServedFiles::default());
    }
}

const JSON: &str = "application/json";

struct ServedFile {
    content_type: &'static str,
    bytes: Vec<u8>,
    /// No other content will ever have its path.
    is_permanent: bool,
}

/// Files by their paths.
type ServedFiles = FxHashMap<String, Arc<ServedFile>>;

/// Adds a file under a path that is made from its content, and returns that path.
fn add_file(files: &mut ServedFiles, extension: &str, content_type: &'static str, bytes: Vec<u8>) -> String {
    let path = format!("/{:032x}.{extension}", xxh3_128(&bytes));
    files.insert(path.clone(), Arc::new(ServedFile { content_type, bytes, is_permanent: true }));
    path
}

/// A JSON file that each build replaces, with the images that it names.
#[derive(Default)]
struct LiveJson {
    path: Option<String>,
    files: ServedFiles,
    /// The files of the version before, for a page that is still fetching them.
    old_files: ServedFiles,
}

impl LiveJson {
    fn replace(&mut self, json: &Value, mut files: ServedFiles) {
        let path = Some(add_file(&mut files, "json", JSON, json.to_string().into_bytes()));
        if path != self.path {
            self.path = path;
            self.old_files = std::mem::replace(&mut self.files, files);
        }
    }

    fn get(&self, path: &str) -> Option<Arc<ServedFile>> {
        self.files.get(path).or(self.old_files.get(path)).cloned()
    }
}

#[derive(Default)]
struct LatestBuild {
    project: LiveJson,
    /// By their names.
    sheets: FxHashMap<String, LiveJson>,
    errors: LiveJson,
}

/// All that the server has to give.
#[derive(Default)]
struct Site {
    /// Never held while a client is read or written.
    latest: Mutex<LatestBuild>,
}

impl Site {
    fn publish(&self, success: &BuildSuccess<'_>) -> Result<(), Diagnostic> {
        let mut changed = Vec::new();
        for (sheet, built) in &success.built {
            let mut images = ServedFiles::default();
            let mut add_png = |png| add_file(&mut images, "png", "image/png", png);
            let preview = SheetPreview::bake(&sheet.spec, built.sheet.view(), success.cache)?;
            let data = preview.data(|_, pngs| Some(pngs.into_iter().map(&mut add_png).collect()));
            changed.push((&sheet.spec.settings.name, data, images));
        }
        let lints = lints_json(&success.lints, success.sheets);

        let LatestBuild { project, sheets, .. } = &mut *self.latest();
        for (name, data, images) in changed {
            sheets.entry(name.clone()).or_default().replace(&data, images);
        }
        // What is left in `old` has been removed from the project.
        let mut old = std::mem::take(sheets);
        let mut paths = Vec::new();
        for (name, sheet) in success.sheets.iter().filter_map(|sheet| old.remove_entry(&sheet.spec.settings.name)) {
            paths.push(json!([name, sheet.path]));
            sheets.insert(name, sheet);
        }
        project.replace(&json!({"sheets": paths, "lints": lints}), ServedFiles::default());
        Ok(())
    }

    fn get(&self, path: &str) -> Option<Arc<ServedFile>> {
        let LatestBuild { project, sheets, errors } = &*self.latest();
        let (content_type, text) = match path {
            "/" => ("text/html; charset=utf-8", live_html()),
            "/latest" => (JSON, json!({"project": project.path, "errors": errors.path}).to_string()),
            _ => return [project, errors].into_iter().chain(sheets.values()).find_map(|json| json.get(path)),
        };
        Some(Arc::new(ServedFile { content_type, bytes: text.into_bytes(), is_permanent: false }))
    }

    fn latest(&self) -> MutexGuard<'_, LatestBuild> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
