//! The server of `watch --serve`, over sockets. tests/browser looks at the page itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Project, noise, png, solid};

/// Shorter than the server's own time-out, so that a test cannot pass just because other clients timed out.
const READ_TIMEOUT: Duration = Duration::from_secs(8);

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(project: &Project) -> Self {
        let mut command = project.bakesheet("watch --serve --port 0 --json");
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Self { child: command.spawn().unwrap(), address: String::new() };
        let line = BufReader::new(server.child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].take();
        server.address = url.as_str().unwrap().trim_start_matches("http://").trim_end_matches('/').to_owned();
        server
    }

    fn send(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(READ_TIMEOUT)).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    /// The head and the body of the answer.
    fn ask(&self, text: &str) -> (String, Vec<u8>) {
        let mut bytes = Vec::new();
        self.send(text).read_to_end(&mut bytes).unwrap();
        let body = bytes.split_off(bytes.windows(4).position(|four| four == b"\r\n\r\n").unwrap() + 4);
        (String::from_utf8(bytes).unwrap(), body)
    }

    fn get(&self, path: &Value) -> Vec<u8> {
        let (head, body) = self.ask(&request("GET", path.as_str().unwrap()));
        assert!(head.starts_with("HTTP/1.1 200"), "{head}");
        body
    }

    fn json(&self, path: &Value) -> Value {
        serde_json::from_slice(&self.get(path)).unwrap()
    }

    /// The path of `part`, once it is no longer `old`.
    fn newer(&self, part: &str, old: &Value) -> Value {
        let polls = (0..1200).map(|_| {
            std::thread::sleep(Duration::from_millis(25));
            self.json(&json!("/latest"))[part].take()
        });
        polls.into_iter().find(|path| path != old).expect("the server has nothing new")
    }

    /// Of the first sheet.
    fn images(&self, project: &Value) -> Value {
        self.json(&self.json(project)["sheets"][0][1])["sheet"]["variants"][0][1].take()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn request(method: &str, path: &str) -> String {
    format!("{method} {path} HTTP/1.1\r\nHost: localhost\r\n\r\n")
}

#[test]
fn it_serves_the_page_on_loopback_and_nothing_from_the_disk() {
    let project = Project::with_spec(json!({"frames": ["a"]}));
    project.art("a.png", &solid(1));
    let server = Server::start(&project);
    assert!(server.address.starts_with("127.0.0.1:"));
    let page = server.get(&json!("/"));
    let (head, body) = server.ask(&request("HEAD", "/"));
    assert!(page.starts_with(b"<!doctype html>") && body.is_empty());
    assert!(head.contains(&format!("Content-Length: {}\r\n", page.len())));

    let files = ["/bakesheet.json", "/../bakesheet.json", "/source/a.png", "/sheet.png", "/%2e%2e/"];
    for (text, status) in files.map(|path| (request("GET", path), 404)).into_iter().chain([
        (request("GET", "/").replace("localhost", "other.example"), 403),
        (request("POST", "/") + &"body".repeat(5000), 405),
        (request("GET", &"/a".repeat(30_000)), 431),
        ("nonsense\r\n\r\n".to_owned(), 400),
    ]) {
        let (head, _) = server.ask(&text);
        assert!(head.starts_with(&format!("HTTP/1.1 {status} ")), "{text:.40}");
    }
}

#[test]
fn a_save_renames_only_the_images_that_it_changes_and_an_error_keeps_them() {
    let project = Project::with_spec(json!({"frames": ["a", "b"], "max_size": 16}));
    project.art("a.png", &solid(1));
    let server = Server::start(&project);
    let first = server.newer("project", &Value::Null);
    let (old, no_errors) = (server.images(&first), server.newer("errors", &Value::Null));
    project.write("source/.b", png(&solid(2)));
    std::fs::rename(project.path("source/.b"), project.path("source/b.png")).unwrap();
    let second = server.newer("project", &first);
    let new = server.images(&second);
    assert_eq!(new[0], old[0]);
    assert_ne!(new[1], old[1]);
    assert_eq!(image::load_from_memory(&server.get(&new[1])).unwrap().into_rgba8(), solid(2));

    project.write("source/b.png", "half a save");
    let errors = server.json(&server.newer("errors", &no_errors));
    assert!(errors[0]["message"].as_str().unwrap().contains("source/b.png"));
    assert_eq!(server.newer("project", &first), second);
}

#[test]
fn idle_and_slow_clients_do_not_block_others() {
    let project = Project::with_spec(json!({"frames": ["a"], "cell": 1400, "columns": 1}));
    project.art("a.png", &noise(1, 1400, 1400));
    let server = Server::start(&project);
    let image = server.images(&server.newer("project", &Value::Null))[0].take();
    // One says nothing, one half a request, and one never reads an answer that is too large for the system to hold.
    let openings = [String::new(), "GET / HT".to_owned(), request("GET", image.as_str().unwrap())];
    let mut held: Vec<TcpStream> = openings.iter().cycle().take(150).map(|text| server.send(text)).collect();
    assert!(server.get(&image).len() > 4 << 20);
    assert_eq!(held[0].read(&mut [0]).unwrap(), 0, "the oldest connection was closed");
}

#[test]
fn a_busy_port_is_an_error_that_says_what_to_do() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let project = Project::with_spec(json!({"frames": ["a"]}));
    project.refuses(&format!("watch --serve --port {port}"), &[&format!("port {port}"), "in use", "--port 0"]);
    project.refuses("watch --port 0", &["--serve"]);
}
