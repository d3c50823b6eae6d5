//! The live preview's server. It listens on loopback only, and reads nothing from the disk.
//!
//! `/` is the page, which polls `/latest` for the paths of the sheet's data and of the errors. Those files, and the
//! images that the data names, are named by a hash of their content. So a browser never fetches an unchanged file twice.

mod http;
pub mod request;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use super::watch::Outcome;
use crate::bake::PageEncoder;
use crate::diagnostic::{Code, Diagnostic};
use crate::preview::{Preview, errors_json, live_html};
use crate::progress::Progress;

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

    /// Shows a build with its lints, or the errors of a failed one over the last good sheet.
    pub fn show(&self, Outcome { success, diagnostics, .. }: &Outcome<'_>) {
        let progress = &Progress::default();
        let preview = success.as_ref().map(|success| {
            let encoder = PageEncoder { sheet: &success.built.sheet, cache: success.cache, progress };
            Preview::bake(&success.project.spec, &encoder, diagnostics)
        });
        match preview.transpose() {
            Ok(preview) => self.site.publish(preview, errors_json(diagnostics)),
            Err(error) => self.site.publish(None, errors_json(&[error])),
        }
    }
}

const JSON: &str = "application/json";

pub struct File {
    pub kind: &'static str,
    pub bytes: Vec<u8>,
    /// No other content will ever have its path.
    pub is_permanent: bool,
}

/// Some JSON, and the files that it names.
#[derive(Default)]
struct BuildFiles {
    path: Option<String>,
    files: FxHashMap<String, Arc<File>>,
}

impl BuildFiles {
    fn add(&mut self, extension: &str, kind: &'static str, bytes: Vec<u8>) -> String {
        let path = format!("/{:032x}.{extension}", xxh3_128(&bytes));
        self.files.insert(path.clone(), Arc::new(File { kind, bytes, is_permanent: true }));
        path
    }

    fn of(describe: impl FnOnce(&mut Self) -> Value) -> Self {
        let mut edition = Self::default();
        let data = describe(&mut edition).to_string();
        edition.path = Some(edition.add("json", JSON, data.into_bytes()));
        edition
    }
}

/// The edition before the newest stays, for a page that is halfway through fetching it.
#[derive(Default)]
struct RecentBuilds {
    newest: BuildFiles,
    before: BuildFiles,
}

impl RecentBuilds {
    fn put(&mut self, edition: BuildFiles) {
        if edition.path != self.newest.path {
            self.before = std::mem::replace(&mut self.newest, edition);
        }
    }
}

#[derive(Default)]
pub struct Site {
    /// The sheet and the errors. Never held while a client is read or written.
    shelves: Mutex<[RecentBuilds; 2]>,
}

impl Site {
    /// With no preview, the last good one stays.
    pub fn publish(&self, preview: Option<Preview<'_>>, errors: Value) {
        let sheet = preview.map(|preview| {
            BuildFiles::of(|edition| {
                preview.data(|pngs| Some(pngs.into_iter().map(|png| edition.add("png", "image/png", png)).collect()))
            })
        });
        let editions = [sheet, Some(BuildFiles::of(|_| errors))];
        for (recent, edition) in self.shelves().iter_mut().zip(editions) {
            edition.into_iter().for_each(|edition| recent.put(edition));
        }
    }

    pub fn get(&self, path: &str) -> Option<Arc<File>> {
        let passing = |kind, text: String| Some(Arc::new(File { kind, bytes: text.into_bytes(), is_permanent: false }));
        match path {
            "/" => passing("text/html; charset=utf-8", live_html()),
            "/latest" => {
                let [sheet, errors] = &*self.shelves();
                passing(JSON, json!({"sheet": sheet.newest.path, "errors": errors.newest.path}).to_string())
            }
            _ => {
                let shelves = self.shelves();
                let mut editions = shelves.iter().flat_map(|recent| [&recent.newest, &recent.before]);
                editions.find_map(|edition| edition.files.get(path)).cloned()
            }
        }
    }

    fn shelves(&self) -> MutexGuard<'_, [RecentBuilds; 2]> {
        self.shelves.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
