//! Waits until the inputs may have changed, and have then been still for a moment.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use notify::event::{ModifyKind, RemoveKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::inputs::{Folders, Stamps};
use crate::codec::file::is_image;
use crate::diagnostic::{Code, Diagnostic, Report, words};
use crate::output::real_path;

/// One save is several events; they are one change once none has come for this long.
const DEBOUNCE: Duration = Duration::from_millis(50);
/// A file that never stops changing, such as a log beside the spec, holds a build up no longer than this.
const LONGEST_DEBOUNCE: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(300);

enum Signal {
    Event(notify::Result<Event>),
    Stop,
}

pub struct InputWatcher {
    sender: Sender<Signal>,
    receiver: Receiver<Signal>,
    polls: bool,
    watching: Option<(RecommendedWatcher, Folders)>,
    /// Images whose bytes the system saw written. A coarse clock can hide that from their stamps.
    written: Vec<PathBuf>,
    /// Why events had to be given up, until a build has said so.
    complaint: Option<Diagnostic>,
}

impl InputWatcher {
    /// With `polls`, it looks at the inputs again and again instead of trusting the system's events.
    pub fn new(polls: bool) -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { sender, receiver, polls, watching: None, written: Vec::new(), complaint: None }
    }

    /// A function that ends the watch once the build in hand is done.
    pub fn stopper(&self) -> impl Fn() + Send + use<> {
        let sender = self.sender.clone();
        move || drop(sender.send(Signal::Stop))
    }

    /// Listens to just these folders. Returns whether that is new, in which case events may have been missed.
    pub(super) fn cover(&mut self, folders: &Folders) -> bool {
        if self.polls || self.watching.as_ref().is_some_and(|watching| watching.1 == *folders) {
            return false;
        }
        self.watching = None;
        match self.listen(folders) {
            Ok(watcher) => self.watching = Some((watcher, folders.clone())),
            Err(cause) => {
                let message = format!(
                    "cannot listen for changes, so they are polled for: {}",
                    words::printable(&cause.to_string())
                );
                self.complaint = Some(Diagnostic::warning(Code::Io, message));
                self.polls = true;
            }
        }
        true
    }

    pub(super) fn complain(&mut self, report: &mut Report) {
        report.extend(self.complaint.take());
    }

    fn listen(&self, folders: &Folders) -> notify::Result<RecommendedWatcher> {
        let sender = self.sender.clone();
        // Not opens and reads, or each build would wake the next.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(move |event| drop(sender.send(Signal::Event(event))), config)?;
        for (folder, &is_tree) in folders {
            let watched =
                watcher.watch(folder, if is_tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive });
            // One that has just gone is noticed by the survey that follows.
            watched.or_else(|error| if folder.exists() { Err(error) } else { Ok(()) })?;
        }
        Ok(watcher)
    }

    pub(super) fn saw_write_to(&self, stamps: &Stamps) -> bool {
        let is_surveyed = |written: &PathBuf| {
            stamps.iter().any(|(path, _)| path.file_name() == written.file_name() && real_path(path) == *written)
        };
        self.written.iter().take(16).any(is_surveyed)
    }

    /// Returns false when it is time to stop. `look` is only for polling.
    pub(super) fn wait(&mut self, look: impl Fn() -> Stamps, built_from: Option<&Stamps>) -> bool {
        self.written.clear();
        if self.polls { self.poll(look, built_from) } else { self.wait_for_events() }
    }

    /// Waits a moment. Returns false when it is time to stop.
    pub(super) fn pause(&mut self) -> bool {
        match self.receiver.recv_timeout(DEBOUNCE) {
            Ok(Signal::Event(event)) => self.note(event),
            Err(RecvTimeoutError::Timeout) => {}
            Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return false,
        }
        true
    }

    fn wait_for_events(&mut self) -> bool {
        let mut signal = self.receiver.recv().ok();
        let first = Instant::now();
        while let Some(Signal::Event(event)) = signal {
            self.note(event);
            if first.elapsed() > LONGEST_DEBOUNCE {
                return true;
            }
            signal = self.receiver.recv_timeout(DEBOUNCE).ok();
        }
        signal.is_none()
    }

    fn note(&mut self, event: notify::Result<Event>) {
        let is_watched = |path: &PathBuf| self.watching.as_ref().is_some_and(|watching| watching.1.contains_key(path));
        match event {
            Ok(Event { kind: EventKind::Modify(ModifyKind::Data(_)), paths, .. }) => {
                self.written.extend(paths.into_iter().filter(|path| is_image(path)))
            }
            // The system's hold on a folder ends with the folder, even if another takes its name.
            Ok(Event {
                kind:
                    EventKind::Remove(RemoveKind::Folder | RemoveKind::Any | RemoveKind::Other)
                    | EventKind::Modify(ModifyKind::Name(_)),
                paths,
                ..
            }) if paths.iter().any(is_watched) => self.watching = None,
            Ok(event) if !event.need_rescan() => {}
            _ => self.watching = None,
        }
    }

    fn poll(&mut self, look: impl Fn() -> Stamps, built_from: Option<&Stamps>) -> bool {
        let mut unsettled: Option<(Stamps, Instant)> = None;
        loop {
            match self.receiver.recv_timeout(if unsettled.is_some() { DEBOUNCE } else { POLL_INTERVAL }) {
                Ok(Signal::Event(_)) | Err(RecvTimeoutError::Timeout) => {}
                _ => return false,
            }
            let now = look();
            unsettled = match unsettled {
                Some((before, since)) if before == now || since.elapsed() > LONGEST_DEBOUNCE => return true,
                Some((_, since)) => Some((now, since)),
                None => (Some(&now) != built_from).then(|| (now, Instant::now())),
            };
        }
    }
}
