//! A progress bar, shown only on a terminal and only once a run has proved long.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::progress::Progress;

const DELAY: Duration = Duration::from_millis(300);
const REDRAW: Duration = Duration::from_millis(60);

pub fn shown_during<T>(is_wanted: bool, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !is_wanted || !std::io::stderr().is_terminal() {
        return work(progress);
    }
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let is_running_after = |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !is_running_after(DELAY) {
                return;
            }
            let style = ProgressStyle::with_template("{msg:>10} [{bar:30}] {percent:>3}%");
            let bar = ProgressBar::new(1)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "));
            while is_running_after(REDRAW) {
                let (stage, done, steps) = progress.now();
                bar.set_length(steps.max(1));
                bar.set_position(done);
                bar.set_message(stage);
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work(progress)
    })
}
