//! Waits until the inputs may have changed, and have then been still for a moment.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};

use notify::event::{ModifyKind, RemoveKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::FxHashSet;

use super::inputs::{FileStamps, InputSnapshot, WatchedFolders};
use crate::codec::file::file_kind;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::fs::real_path;

/// One save is several events; they are one change once none has come for this long.
const DEBOUNCE: Duration = Duration::from_millis(50);
/// The inputs are looked at after this much of the debounce. If no further event comes, that look still holds at its end.
const QUIET_BEFORE_LOOK: Duration = Duration::from_millis(10);
/// A file that never stops changing, such as a log beside the spec, delays a build by at most this.
const LONGEST_DEBOUNCE: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(300);

enum Signal {
    Event(notify::Result<Event>),
    /// The page has a request, or has just saved a file.
    Wake,
    Stop,
}

struct Listener {
    _watcher: RecommendedWatcher,
    folders: WatchedFolders,
}

pub struct InputWatcher {
    /// Is told a time, once every change from before that time has been dealt with.
    pub on_caught_up: fn(SystemTime),
    sender: Sender<Signal>,
    receiver: Receiver<Signal>,
    polls: bool,
    listener: Option<Listener>,
    /// Images whose bytes the system saw written. A coarse clock can hide that from their stamps.
    written: FxHashSet<PathBuf>,
    /// Why it had to change to polling. The next build reports this.
    warning: Option<Diagnostic>,
}

impl InputWatcher {
    /// With `polls`, it looks at the inputs again and again instead of trusting the system's events.
    pub fn new(polls: bool) -> Self {
        let (sender, receiver) = mpsc::channel();
        Self {
            on_caught_up: |_| {},
            sender,
            receiver,
            polls,
            listener: None,
            written: FxHashSet::default(),
            warning: None,
        }
    }

    /// A function that ends the watch once the current build is done.
    pub fn stopper(&self) -> impl Fn() + Send + use<> {
        let sender = self.sender.clone();
        move || drop(sender.send(Signal::Stop))
    }

    /// A function that ends the current wait, or else the next one.
    pub(super) fn waker(&self) -> impl Fn() + Send + Sync + use<> {
        let sender = self.sender.clone();
        move || drop(sender.send(Signal::Wake))
    }

    /// Listens to just these folders. Returns true if it had to start anew, in which case events may have been missed.
    pub(super) fn listen_to(&mut self, folders: &WatchedFolders) -> bool {
        if self.polls || self.listener.as_ref().is_some_and(|listener| listener.folders == *folders) {
            return false;
        }
        self.listener = None;
        match self.start_listener(folders) {
            Ok(listener) => self.listener = Some(listener),
            Err(cause) => {
                let cause = words::printable(&cause.to_string()).into_owned();
                let message = format!("cannot listen for changes, so they are polled for: {cause}");
                self.warning = Some(Diagnostic::warning(Code::Io, message));
                self.polls = true;
            }
        }
        true
    }

    pub(super) fn take_warning(&mut self) -> Option<Diagnostic> {
        self.warning.take()
    }

    fn start_listener(&self, folders: &WatchedFolders) -> notify::Result<Listener> {
        let sender = self.sender.clone();
        // Events for opening and reading are left out, or each build would start another.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(move |event| drop(sender.send(Signal::Event(event))), config)?;
        for (folder, &is_tree) in folders {
            let watched =
                watcher.watch(folder, if is_tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive });
            // If the folder has just gone, the next snapshot notices that.
            watched.or_else(|error| if folder.exists() { Err(error) } else { Ok(()) })?;
        }
        Ok(Listener { _watcher: watcher, folders: folders.clone() })
    }

    /// The positions in `stamps` of the images that were written during the last wait. Sorted.
    pub(super) fn written_inputs(&self, stamps: &FileStamps) -> Vec<usize> {
        let names: FxHashSet<_> = self.written.iter().map(|path| path.file_name()).collect();
        let is_written = |path: &Path| names.contains(&path.file_name()) && self.written.contains(&real_path(path));
        (0..stamps.len()).filter(|&input| is_written(&stamps[input].0)).collect()
    }

    /// Gives a look at the inputs as they are after the wait, or `None` when it is time to stop.
    pub(super) fn wait(
        &mut self,
        look: impl Fn() -> InputSnapshot,
        built_from: Option<&FileStamps>,
    ) -> Option<InputSnapshot> {
        self.written.clear();
        if self.polls { self.poll(look, built_from) } else { self.wait_for_events(look) }
    }

    /// Waits a moment. Returns false when it is time to stop.
    pub(super) fn pause(&mut self) -> bool {
        match self.receiver.recv_timeout(DEBOUNCE) {
            Ok(Signal::Event(event)) => self.note(event),
            Ok(Signal::Wake) | Err(RecvTimeoutError::Timeout) => {}
            Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return false,
        }
        true
    }

    fn wait_for_events(&mut self, look: impl Fn() -> InputSnapshot) -> Option<InputSnapshot> {
        let mut signal = self.receiver.recv().ok();
        let first = Instant::now();
        while let Some(Signal::Event(event)) = signal {
            self.note(event);
            if first.elapsed() > LONGEST_DEBOUNCE {
                return Some(look());
            }
            let last = Instant::now();
            signal = self.receiver.recv_timeout(QUIET_BEFORE_LOOK).ok();
            if signal.is_none() {
                let snapshot = look();
                signal = self.receiver.recv_timeout(DEBOUNCE.saturating_sub(last.elapsed())).ok();
                if signal.is_none() {
                    return Some(snapshot);
                }
            }
        }
        (!matches!(signal, Some(Signal::Stop))).then(look)
    }

    fn note(&mut self, event: notify::Result<Event>) {
        let is_watched = |path: &PathBuf| self.listener.as_ref().is_some_and(|it| it.folders.contains_key(path));
        match event {
            Ok(Event { kind: EventKind::Modify(ModifyKind::Data(_)), paths, .. }) => {
                self.written.extend(paths.into_iter().filter(|path| file_kind(path).is_some()))
            }
            // The system stops watching a folder that is removed or renamed, even if a new one takes its name.
            Ok(Event {
                kind:
                    EventKind::Remove(RemoveKind::Folder | RemoveKind::Any | RemoveKind::Other)
                    | EventKind::Modify(ModifyKind::Name(_)),
                paths,
                ..
            }) if paths.iter().any(is_watched) => self.listener = None,
            Ok(event) if !event.need_rescan() => {}
            _ => self.listener = None,
        }
    }

    fn poll(&mut self, look: impl Fn() -> InputSnapshot, built_from: Option<&FileStamps>) -> Option<InputSnapshot> {
        let mut unsettled: Option<(FileStamps, Instant)> = None;
        loop {
            match self.receiver.recv_timeout(if unsettled.is_some() { DEBOUNCE } else { POLL_INTERVAL }) {
                Ok(Signal::Event(_)) | Err(RecvTimeoutError::Timeout) => {}
                signal => return matches!(signal, Ok(Signal::Wake)).then(look),
            }
            let now = look();
            if Some(&now.stamps) == built_from {
                (self.on_caught_up)(now.taken);
            }
            unsettled = match unsettled {
                Some((before, since)) if before == now.stamps || since.elapsed() > LONGEST_DEBOUNCE => {
                    return Some(now);
                }
                Some((_, since)) => Some((now.stamps, since)),
                None => (Some(&now.stamps) != built_from).then(|| (now.stamps, Instant::now())),
            };
        }
    }
}
