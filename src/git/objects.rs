//! Reads any number of git's objects through one `git cat-file --batch`.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread::{self, JoinHandle};

use super::repository::{Repository, cannot_run, cause_in};
use crate::diagnostic::Diagnostic;

/// Names the revision whose `.gitattributes` count. Before 2.41, git knows only those of the work tree.
pub const ATTRIBUTE_SOURCE: &str = "GIT_ATTR_SOURCE";

pub struct ObjectReader {
    git: Child,
    answers: BufReader<ChildStdout>,
    /// Gathers what git and its filters say, so that they never wait for a full pipe.
    complaints: Option<JoinHandle<Vec<u8>>>,
}

impl ObjectReader {
    /// Gives files as they are stored.
    pub fn plain(repository: &Repository) -> Result<Self, Diagnostic> {
        // `%(rest)` lets a request have a path, as it must with filters.
        Self::start(repository.command().args(["cat-file", "--batch=%(rest)."]))
    }

    /// Gives files as a checkout of `revision` would write them, such as those in Git LFS.
    pub fn filtering(repository: &Repository, revision: &str) -> Result<Self, Diagnostic> {
        let mut command = repository.command();
        // If a filter fails that is not required, git gives the stored bytes as if they were the file.
        let keys = repository.git(["config", "--name-only", "--get-regexp", r"^filter\..*\.(smudge|process)$"])?;
        for (filter, _) in String::from_utf8_lossy(&keys.stdout).lines().filter_map(|key| key.rsplit_once('.')) {
            command.arg("-c").arg(format!("{filter}.required=true"));
        }
        Self::start(command.args(["cat-file", "--batch", "--filters"]).env(ATTRIBUTE_SOURCE, revision))
    }

    fn start(command: &mut Command) -> Result<Self, Diagnostic> {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut git = command.spawn().map_err(|error| cannot_run(&error))?;
        let answers = BufReader::with_capacity(1 << 16, git.stdout.take().expect("it is piped"));
        let mut stderr = git.stderr.take().expect("it is piped");
        let complaints = thread::spawn(move || {
            let mut said = Vec::new();
            let _ = stderr.read_to_end(&mut said);
            said
        });
        Ok(Self { git, answers, complaints: Some(complaints) })
    }

    /// `path` chooses the filters. A long object is cut short after more than `most` bytes. After that, or after an
    /// error, the reader is of no more use.
    pub fn read(&mut self, object: &str, path: OsString, most: u64) -> io::Result<Vec<u8>> {
        // Git tells a file's size as it is stored, and not as it is filtered. So a request for a name that cannot exist
        // marks the end. No file holds that name, since none holds its own id.
        let mark = format!("..{object}..");
        let mut request = format!("{object} ").into_bytes();
        request.extend(path.into_encoded_bytes().into_iter().map(|byte| if byte == b'\n' { b' ' } else { byte }));
        request.extend(format!("\n{mark}\n").bytes());
        self.git.stdin.as_ref().ok_or(io::ErrorKind::BrokenPipe)?.write_all(&request)?;

        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        if header.ends_with(" missing\n") {
            return Err(io::ErrorKind::NotFound.into());
        }
        let end = format!("\n{mark} missing\n").into_bytes();
        let stored_size = header.trim_end().rsplit(' ').next().and_then(|size| size.parse().ok()).unwrap_or(0);
        let mut bytes = Vec::with_capacity(most.min(stored_size) as usize + end.len());
        while !bytes.ends_with(&end) && bytes.len().saturating_sub(end.len()) as u64 <= most {
            let length = self.answers.fill_buf()?.len();
            if length == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            bytes.extend_from_slice(self.answers.buffer());
            self.answers.consume(length);
        }
        bytes.truncate(bytes.len() - end.len());
        Ok(bytes)
    }

    /// Ends git, and tells the first fault that it named. That may be empty.
    pub fn into_cause(mut self) -> String {
        self.finish();
        cause_in(&self.complaints.take().and_then(|thread| thread.join().ok()).unwrap_or_default())
    }

    fn finish(&mut self) {
        self.git.stdin = None;
        let _ = io::copy(&mut self.answers, &mut io::sink());
        let _ = self.git.wait();
    }
}

impl Drop for ObjectReader {
    fn drop(&mut self) {
        self.finish();
    }
}
