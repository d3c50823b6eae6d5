//! Does what the page of `open` asks for, between two builds.
//!
//! A request is one line of JSON, and then the bytes of an upload, if it has one. It is answered only once the next
//! build has been published, so that the page then finds the result.

mod history;
mod trial;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};

use serde::Deserialize;
use serde_json::{Value, json};

use super::server::{Answer, Server};
use super::{InputWatcher, WatchedProject};
use crate::cache::key_of;
use crate::commands::adopt::adopt;
use crate::commands::init::init;
use crate::commands::{Options, Run};
use crate::diagnostic::{Code, Diagnostic, Report, Stopped, words};
use crate::edit::{Edit, Subject, describe_colors, describe_sheet, first_picture};
use crate::fs::{DISK, FileStamp, Files};
use crate::preview::errors_json;
use crate::progress::Progress;
use crate::project;
use history::{FileChange, History, check_writable};

#[derive(Deserialize)]
struct Request {
    action: Action,
    /// Without one, the first sheet is meant.
    sheet: Option<String>,
    /// The revision that the page shows.
    #[serde(default)]
    seen: String,
    /// What the page calls this step.
    #[serde(default)]
    label: String,
    /// Edits of one gesture, such as a drag of a slider, are undone together.
    gesture: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Describe,
    Colors,
    Picture(String),
    Init,
    Edit(Edit),
    /// With the names of the painted frames, if they must be given.
    Adopt(Vec<String>),
    Undo,
    Redo,
}

pub struct Editor {
    pub server: Server,
    requests: Receiver<(Vec<u8>, Sender<Answer>)>,
    wake: Box<dyn Fn()>,
    /// It waits for the build that shows its edit.
    unsent: Option<(Answer, Sender<Answer>)>,
    history: History,
    /// Changes whenever a file of the project does.
    revision: String,
    /// What `init` would write, while there is no spec.
    draft: Option<Value>,
}

impl Editor {
    /// With no `port`, it takes the usual one, or any free one if that is in use.
    pub fn start(port: Option<u16>, watcher: &InputWatcher) -> Result<Self, Diagnostic> {
        let (sender, requests) = mpsc::channel();
        let wake = watcher.waker();
        let server = Server::start_editing(port, move |body| {
            let (reply, answer) = mpsc::channel();
            sender.send((body, reply)).ok()?;
            wake();
            answer.recv().ok()
        })?;
        let wake = Box::new(watcher.waker());
        Ok(Self {
            server,
            requests,
            wake,
            unsent: None,
            history: History::default(),
            revision: String::new(),
            draft: None,
        })
    }

    /// Tells the page how things stand, and takes its next request. The project has just caught up with the disk.
    pub(super) fn serve(&mut self, project: &WatchedProject<'_>) {
        let revision = format!("{:032x}", key_of(&project.built_from));
        if revision != self.revision {
            self.draft = project.lacks_spec().then(|| trial::show_draft(project, &self.server));
            self.revision = revision;
        }
        let [undo, redo] = self.history.labels();
        let (revision, draft, mends) = (&self.revision, &self.draft, mends(project));
        self.server
            .show_editor(json!({"revision": revision, "undo": undo, "redo": redo, "draft": draft, "mends": mends}));
        if let Some((answer, reply)) = self.unsent.take() {
            let _ = reply.send(answer);
        }
        let Ok((body, reply)) = self.requests.try_recv() else { return };
        let mut report = Report::default();
        let answer = self.answer(&body, project, &mut report).unwrap_or_else(|Stopped| {
            Answer::Json(json!({"refused": errors_json(&report.into_diagnostics(), project.folder())}))
        });
        self.unsent = Some((answer, reply));
        (self.wake)();
    }

    fn answer(&mut self, body: &[u8], project: &WatchedProject<'_>, report: &mut Report) -> Result<Answer, Stopped> {
        let mut parts = body.splitn(2, |&byte| byte == b'\n');
        let request = serde_json::from_slice(parts.next().unwrap_or_default()).map_err(|error| {
            Diagnostic::error(Code::InvalidValue, format!("this is no value that can be saved: {error}"))
        });
        let Request { action, sheet, seen, label, gesture } = report.require(request)?;
        let upload = parts.next().unwrap_or_default();
        let subject = subject(project, sheet.as_deref());
        let changes = match action {
            Action::Describe => return Ok(Answer::Json(describe_sheet(&report.require(subject)?))),
            Action::Colors => return report.require(subject.and_then(|it| describe_colors(&it))).map(Answer::Json),
            Action::Picture(file) => {
                return report.require(subject.and_then(|it| first_picture(&file, upload, &it))).map(Answer::Png);
            }
            Action::Undo | Action::Redo => {
                let has_paint = project.errors.iter().any(|error| error.kind() == Code::Overwrite);
                let paths = self.history.go(matches!(action, Action::Undo), has_paint, project.folder());
                return Ok(saved(&report.require(paths)?, &[], project));
            }
            _ if seen != self.revision => return Err(report.stop(history::changed_on_disk("the project"))),
            Action::Init => start_project(project, report)?,
            Action::Adopt(frames) => take_paint(&report.require(subject)?, &frames, project, report)?,
            Action::Edit(edit) => {
                let files = trial::choose(edit, upload, &report.require(subject)?, project, report)?;
                report.require(history::save(files, |path| stamp_in_build(project, path), project.folder()))?
            }
        };
        let paths = Vec::from_iter(changes.iter().filter(|change| !change.is_output).map(|change| change.path.clone()));
        let replaced = changes.iter().filter(|change| change.replaces_a_drawing());
        let replaced = Vec::from_iter(replaced.map(|change| change.path.clone()));
        self.history.add(label, gesture, changes);
        Ok(saved(&paths, &replaced, project))
    }
}

fn saved(paths: &[PathBuf], replaced: &[PathBuf], project: &WatchedProject<'_>) -> Answer {
    let shown = |paths: &[PathBuf]| -> Value {
        paths.iter().map(|path| words::path(path.strip_prefix(project.folder()).unwrap_or(path))).collect()
    };
    Answer::Json(json!({"saved": shown(paths), "replaced": shown(replaced)}))
}

fn subject<'a>(project: &'a WatchedProject<'_>, name: Option<&str>) -> Result<Subject<'a>, Diagnostic> {
    let mut others = Vec::from_iter(project.sheets.iter().map(|sheet| (sheet, project.kept.build_of(sheet))));
    let index = others.iter().position(|(sheet, _)| name.is_none_or(|name| sheet.name() == name));
    let index = index.filter(|_| !project.lacks_spec()).ok_or_else(|| {
        Diagnostic::error(Code::UnknownName, "the project has no such sheet now").with_help("mend its errors first")
    })?;
    let (sheet, built) = others.remove(index);
    Ok(Subject { spec_path: project::spec_at(&project.path, &DISK), sheet, built, others, files: &DISK })
}

/// `None` also for a file that the last build did not know of.
fn stamp_in_build(project: &WatchedProject<'_>, path: &Path) -> Option<FileStamp> {
    project.built_from.iter().flatten().find(|(known, _)| known == path).and_then(|(_, stamp)| *stamp)
}

/// The errors that the page can offer to mend: paint on a sheet, and an image that is too large to be one frame.
fn mends(project: &WatchedProject<'_>) -> Value {
    let mend = |error: &Diagnostic| {
        let sheet = project.sheets.iter().find(|sheet| sheet.spec.sheet_name() == error.sheet())?;
        let file = error.subject().or(error.file())?;
        match error.kind() {
            Code::Overwrite if error.help()?.contains("adopt") => Some(json!({"sheet": sheet.name(), "file": null})),
            Code::WrongSize => {
                let file = words::slashed(file.strip_prefix(&sheet.spec.settings.source).ok()?);
                Some(json!({"sheet": sheet.name(), "file": file}))
            }
            _ => None,
        }
    };
    project.errors.iter().filter_map(mend).collect()
}

fn start_project(project: &WatchedProject<'_>, report: &mut Report) -> Result<Vec<FileChange>, Stopped> {
    let progress = Progress::default();
    let draft = init(project.folder(), None, &mut Run::new(project.options, &progress, &project.caches, report))?;
    Ok(draft.written.into_iter().map(|path| FileChange::since(path, None, false)).collect())
}

/// The sheet's outputs are part of the step, so that undoing it gives the paint back.
fn take_paint(
    subject: &Subject<'_>,
    frames: &[String],
    project: &WatchedProject<'_>,
    report: &mut Report,
) -> Result<Vec<FileChange>, Stopped> {
    let name = subject.sheet.name();
    let read = |path: &Path| (path.to_owned(), DISK.read_bytes(path).ok());
    let outputs = Vec::from_iter(project.outputs.get(name).into_iter().flatten().map(|path| read(path)));
    let mut art = Vec::new();
    let options = Options { sheets: vec![name.to_owned()], ..project.options.clone() };
    let progress = Progress::default();
    let run = &mut Run::new(&options, &progress, &project.caches, report);
    let mut before_saving = |path: &Path| check_writable(path, project.folder()).map(|()| art.push(read(path)));
    adopt(std::slice::from_ref(&project.path), frames, &mut before_saving, run)?;
    if art.is_empty() {
        return Ok(Vec::new());
    }
    let art = art.into_iter().map(|(path, before)| FileChange::since(path, before, false));
    Ok(art.chain(outputs.into_iter().map(|(path, before)| FileChange::since(path, before, true))).collect())
}
