//! A running `open`, and the requests that its page makes.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Project;

pub struct Opened {
    child: Child,
    /// `127.0.0.1:7316`.
    pub host: String,
    /// `/SECRET/`.
    pub root: String,
}

impl Opened {
    pub fn start(project: &Project) -> Self {
        Self::with(project.bakesheet("open --port 0").env("BROWSER", "no-such-browser"))
    }

    pub fn with(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (_, address) = line.split_once("http://").unwrap();
        let (host, root) = address.split_at(address.find('/').unwrap());
        Self { child, host: host.to_owned(), root: root.to_owned() }
    }

    /// The status and the body of the answer. `head` has no blank line at its end.
    pub fn send(&self, head: &str, body: &[u8]) -> (u16, Vec<u8>) {
        let (head, body) = self.exchange(head, body);
        (head[9..12].parse().unwrap(), body)
    }

    fn exchange(&self, head: &str, body: &[u8]) -> (String, Vec<u8>) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(&[head.as_bytes(), b"\r\n\r\n", body].concat()).unwrap();
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let body = bytes.split_off(bytes.windows(4).position(|four| four == b"\r\n\r\n").unwrap() + 4);
        (String::from_utf8(bytes).unwrap(), body)
    }

    /// The head of the answer to a `GET`.
    pub fn head_of(&self, path: &str) -> String {
        self.exchange(&format!("GET {path} HTTP/1.1\r\nHost: {}", self.host), b"").0
    }

    pub fn get(&self, path: &str) -> (u16, Vec<u8>) {
        self.send(&format!("GET {path} HTTP/1.1\r\nHost: {}", self.host), b"")
    }

    pub fn post_head(&self, length: usize) -> String {
        let Self { host, root, .. } = self;
        format!("POST {root}edit HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\nContent-Length: {length}")
    }

    pub fn post(&self, request: &Value, upload: &[u8]) -> Value {
        let body = [request.to_string().as_bytes(), b"\n", upload].concat();
        let (status, answer) = self.send(&self.post_head(body.len()), &body);
        assert_eq!(status, 200);
        serde_json::from_slice(&answer).unwrap()
    }

    /// The editor's status, once it has caught up with the disk.
    pub fn status(&self) -> Value {
        self.post(&json!({"action": "describe"}), b"");
        let (_, latest) = self.get(&format!("{}latest", self.root));
        serde_json::from_slice::<Value>(&latest).unwrap()["editor"].take()
    }

    /// As a page does that is up to date.
    pub fn act(&self, sheet: Option<&str>, action: Value, upload: &[u8]) -> Value {
        self.post(&json!({"sheet": sheet, "seen": self.status()["revision"], "action": action}), upload)
    }

    #[track_caller]
    pub fn saves(&self, sheet: Option<&str>, action: Value, upload: &[u8]) {
        let answer = self.act(sheet, action.clone(), upload);
        assert!(answer["saved"].is_array(), "{action}: {answer}");
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        let _ = self.child.kill();
        self.child.wait().unwrap();
    }
}

pub fn mark(frames: &[&str], kind: &str, name: &str, value: Value) -> Value {
    json!({"edit": {"mark": {"frames": frames, "kind": kind, "name": name, "value": value}}})
}

pub fn anim(name: &str, change: Value) -> Value {
    json!({"edit": {"anim": {"name": name, "change": change}}})
}

pub fn team(name: &str, change: Value) -> Value {
    json!({"edit": {"team": {"name": name, "change": change}}})
}

pub fn upload(file: &str, frame: Option<&str>) -> Value {
    json!({"edit": {"image": {"file": file, "is_upload": true, "frame": frame}}})
}
