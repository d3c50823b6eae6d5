//! The live preview's server. It listens on loopback only, and reads nothing from the disk.
//!
//! `/` is the page, which polls `/latest` for the paths of the project and of the errors. The project lists the paths
//! of its sheets, and a sheet those of its images. All these files are named by a hash of their content. So a browser
//! never fetches an unchanged file twice.
//!
//! For `open`, every path starts with a secret, and the page posts its edits to `edit`. Other users of the machine can
//! read a program's arguments. So the browser is started with a ticket, which leads to the secret only once.

mod http;
pub mod request;

use std::hash::{BuildHasher, RandomState};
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
use crate::web::PageKind;
use request::Refusal;

pub const USUAL_PORT: u16 = 7316;

#[derive(Clone)]
pub struct Server {
    pub url: String,
    site: Arc<Site>,
}

/// What the page gets for an edit or a question.
pub enum Answer {
    Json(Value),
    Png(Vec<u8>),
}

/// Takes the body of a request. It gives `None` if the program is about to end.
type AnswerEdit = dyn Fn(Vec<u8>) -> Option<Answer> + Send + Sync;

impl Server {
    /// Serves until the process ends. Port 0 stands for any free one.
    pub fn start(port: u16) -> Result<Self, Diagnostic> {
        Self::listen(bind(port), Site::new("/".to_owned(), None), port)
    }

    /// With no `port`, it takes the usual one, or any free one if that is in use.
    pub(super) fn start_editing(
        port: Option<u16>,
        answer: impl Fn(Vec<u8>) -> Option<Answer> + Send + Sync + 'static,
    ) -> Result<Self, Diagnostic> {
        let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        Self::listen(listener, Site::new(secret_path(), Some(Box::new(answer))), port.unwrap_or(USUAL_PORT))
    }

    fn listen(listener: io::Result<TcpListener>, site: Site, port: u16) -> Result<Self, Diagnostic> {
        let start = |listener: TcpListener| {
            let server = Self { url: format!("http://{}{}", listener.local_addr()?, site.root), site: Arc::new(site) };
            let site = Arc::clone(&server.site);
            thread::Builder::new().spawn(move || http::answer_all(&listener, &site))?;
            Ok(server)
        };
        listener.and_then(start).map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::AddrInUse => "it is in use, perhaps by another `bakesheet watch`".to_owned(),
                kind => kind.to_string(),
            };
            Diagnostic::error(Code::Io, format!("cannot serve the preview on port {port}: {cause}"))
                .with_help("choose another with `--port N`, or any free one with `--port 0`")
        })
    }

    /// An address that leads to the page once.
    pub fn new_ticket(&self) -> String {
        let ticket = secret_path();
        let url = format!("{}{ticket}", self.url.strip_suffix(&self.site.root).unwrap_or_default());
        self.site.latest().ticket = Some(ticket);
        url
    }

    /// Shows a build with its lints and errors. A sheet that has an error keeps its last good build.
    pub fn show(&self, BuildOutcome { success, diagnostics, folder, .. }: &BuildOutcome<'_>) {
        let errors = match success.as_ref().map(|success| self.site.publish(success)) {
            Some(Err(error)) => errors_json(&[error], folder),
            _ => errors_json(diagnostics, folder),
        };
        self.site.latest().errors.replace(&self.site.root, &errors, ServedFiles::default());
    }

    /// Adds the editor's status to each poll.
    pub(super) fn show_editor(&self, status: Value) {
        self.site.latest().editor = Some(status);
    }
}

fn secret_path() -> String {
    // The standard library takes this hash's key of 128 bits from the system's source of random numbers.
    let random = RandomState::new();
    format!("/{:016x}{:016x}/", random.hash_one(0), random.hash_one(1))
}

/// The rest of a path that starts with a secret. How long this takes does not tell how much of the secret is right.
fn after_secret<'p>(secret: &str, path: &'p str) -> Result<&'p str, Refusal> {
    let (start, rest) = path.split_at_checked(secret.len()).ok_or(Refusal::NoSecret)?;
    let difference = start.bytes().zip(secret.bytes()).fold(0, |all, (given, own)| all | (given ^ own));
    if difference == 0 { Ok(rest) } else { Err(Refusal::NoSecret) }
}

fn bind(port: u16) -> io::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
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
fn add_file(
    files: &mut ServedFiles,
    root: &str,
    extension: &str,
    content_type: &'static str,
    bytes: Vec<u8>,
) -> String {
    let path = format!("{root}{:032x}.{extension}", xxh3_128(&bytes));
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
    fn replace(&mut self, root: &str, json: &Value, mut files: ServedFiles) {
        let path = Some(add_file(&mut files, root, "json", JSON, json.to_string().into_bytes()));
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
    editor: Option<Value>,
    ticket: Option<String>,
}

/// All that the server has to give.
struct Site {
    /// What each path starts with. It ends in `/`.
    root: String,
    answer_edit: Option<Box<AnswerEdit>>,
    /// Never held while a client is read or written.
    latest: Mutex<LatestBuild>,
}

impl Site {
    fn new(root: String, answer_edit: Option<Box<AnswerEdit>>) -> Self {
        Self { root, answer_edit, latest: Mutex::default() }
    }

    fn publish(&self, success: &BuildSuccess<'_>) -> Result<(), Diagnostic> {
        let mut changed = Vec::new();
        for (sheet, built) in &success.built {
            let mut images = ServedFiles::default();
            let mut add_png = |png| add_file(&mut images, &self.root, "png", "image/png", png);
            let preview = SheetPreview::bake(&sheet.spec, built.sheet.view(), success.cache)?;
            let data = preview.data(|_, pngs| Some(pngs.into_iter().map(&mut add_png).collect()));
            changed.push((&sheet.spec.settings.name, data, images));
        }
        let lints = lints_json(&success.lints, success.sheets);

        let LatestBuild { project, sheets, .. } = &mut *self.latest();
        for (name, data, images) in changed {
            sheets.entry(name.clone()).or_default().replace(&self.root, &data, images);
        }
        // What is left in `old` has been removed from the project.
        let mut old = std::mem::take(sheets);
        let mut paths = Vec::new();
        for (name, sheet) in success.sheets.iter().filter_map(|sheet| old.remove_entry(&sheet.spec.settings.name)) {
            paths.push(json!([name, sheet.path]));
            sheets.insert(name, sheet);
        }
        project.replace(&self.root, &json!({"sheets": paths, "lints": lints}), ServedFiles::default());
        Ok(())
    }

    /// Whether `path` is the ticket, which is then used up.
    fn takes_ticket(&self, path: &str) -> bool {
        self.latest().ticket.take_if(|ticket| after_secret(ticket, path).is_ok()).is_some()
    }

    fn get(&self, path: &str) -> Result<Arc<ServedFile>, Refusal> {
        let LatestBuild { project, sheets, errors, editor, .. } = &*self.latest();
        let (content_type, text) = match after_secret(&self.root, path)? {
            "" => (
                "text/html; charset=utf-8",
                live_html(if self.takes_edits() { PageKind::Editor } else { PageKind::Preview }),
            ),
            "latest" => (JSON, json!({"project": project.path, "errors": errors.path, "editor": editor}).to_string()),
            _ => {
                let mut all = [project, errors].into_iter().chain(sheets.values());
                return all.find_map(|json| json.get(path)).ok_or(Refusal::NotFound);
            }
        };
        Ok(Arc::new(ServedFile { content_type, bytes: text.into_bytes(), is_permanent: false }))
    }

    fn takes_edits(&self) -> bool {
        self.answer_edit.is_some()
    }

    fn check_edit_path(&self, path: &str) -> Result<(), Refusal> {
        if after_secret(&self.root, path)? == "edit" { Ok(()) } else { Err(Refusal::NotFound) }
    }

    /// Waits for the answer.
    fn edit(&self, body: Vec<u8>) -> Result<Arc<ServedFile>, Refusal> {
        let (content_type, bytes) = match self.answer_edit.as_ref().and_then(|answer| answer(body)) {
            Some(Answer::Json(json)) => (JSON, json.to_string().into_bytes()),
            Some(Answer::Png(png)) => ("image/png", png),
            None => return Err(Refusal::NotFound),
        };
        Ok(Arc::new(ServedFile { content_type, bytes, is_permanent: false }))
    }

    fn latest(&self) -> MutexGuard<'_, LatestBuild> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
