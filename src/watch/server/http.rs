//! Answers one request on each connection, on a thread of its own.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::Site;
use super::request::{self, Method, Refusal, Request};

const MOST_CLIENTS: usize = 64;
/// For a whole request to arrive, and for each part of an answer to be taken.
const TIMEOUT: Duration = Duration::from_secs(10);
const COMMON_HEADERS: &str = "Allow: GET, HEAD\r\nConnection: close\r\nX-Content-Type-Options: nosniff\r\n\
                              Cross-Origin-Resource-Policy: same-origin\r\n";
const USE_PRINTED_ADDRESS: &[u8] = b"This address is old or wrong. Use the one that bakesheet shows in its window.";

struct Client {
    stream: TcpStream,
    is_being_answered: AtomicBool,
}

/// Never returns. At the limit a new client replaces an old one, so idle connections cannot block the page.
pub(super) fn answer_all(listener: &TcpListener, site: &Arc<Site>) {
    let mut clients: VecDeque<Weak<Client>> = VecDeque::new();
    for stream in listener.incoming() {
        let Ok(stream) = stream else {
            // Such an error does not last: for example, no file handle is left.
            thread::sleep(Duration::from_millis(50));
            continue;
        };
        clients.retain(|client| client.strong_count() > 0);
        if clients.len() >= MOST_CLIENTS {
            drop_one_client(&mut clients);
        }
        let client = Arc::new(Client { stream, is_being_answered: false.into() });
        let site = Arc::clone(site);
        clients.push_back(Arc::downgrade(&client));
        // If no thread can start, the connection closes, and the page asks again.
        let _ = thread::Builder::new().spawn(move || client.answer(&site));
    }
}

/// Closes the oldest idle connection. The newer half is kept, because their requests may be on the way.
fn drop_one_client(clients: &mut VecDeque<Weak<Client>>) {
    let is_idle = |client: &Weak<Client>| client.upgrade().is_none_or(|client| !client.is_being_answered.load(Relaxed));
    let index = clients.iter().take(MOST_CLIENTS / 2).position(is_idle).unwrap_or(0);
    if let Some(client) = clients.remove(index).and_then(|client| client.upgrade()) {
        let _ = client.stream.shutdown(Shutdown::Both);
    }
}

impl Client {
    fn answer(&self, site: &Site) -> io::Result<()> {
        let deadline = Instant::now() + TIMEOUT;
        let mut bytes = Vec::new();
        let (found, wants_body) = loop {
            match request::parse(&bytes, site.takes_edits()) {
                Ok(None) => self.read_more(&mut bytes, deadline)?,
                Ok(Some(Request { path, method: Method::Post(body) })) => {
                    if let Err(refusal) = site.check_edit_path(path) {
                        break (Err(refusal), true);
                    }
                    while bytes.len() < body.end {
                        self.read_more(&mut bytes, deadline)?;
                    }
                    self.is_being_answered.store(true, Relaxed);
                    break (site.edit(bytes[body].to_vec()), true);
                }
                Ok(Some(Request { path, method: Method::Get })) if site.takes_ticket(path) => {
                    let head = format!("HTTP/1.1 303 See Other\r\nLocation: {}\r\nContent-Length: 0\r\n", site.root);
                    return self.send(&head, &[], deadline);
                }
                Ok(Some(Request { path, method })) => break (site.get(path), method == Method::Get),
                Err(refusal) => break (Err(refusal), !bytes.starts_with(b"HEAD ")),
            }
        };
        let (status, kind, caching, body) = match &found {
            Ok(file) if file.is_permanent => ("200 OK", file.content_type, "max-age=86400, immutable", &file.bytes[..]),
            Ok(file) => ("200 OK", file.content_type, "no-store", &file.bytes[..]),
            Err(Refusal::NoSecret) => (Refusal::NoSecret.status(), "text/plain", "no-store", USE_PRINTED_ADDRESS),
            Err(refusal) => (refusal.status(), "text/plain", "no-store", refusal.status().as_bytes()),
        };
        let length = body.len();
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\nCache-Control: {caching}\r\n"
        );
        self.send(&head, if wants_body { body } else { &[] }, deadline)
    }

    fn send(&self, head: &str, body: &[u8], deadline: Instant) -> io::Result<()> {
        self.is_being_answered.store(true, Relaxed);
        let mut stream = &self.stream;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(TIMEOUT))?;
        stream.write_all(format!("{head}{COMMON_HEADERS}\r\n").as_bytes())?;
        stream.write_all(body)?;
        stream.shutdown(Shutdown::Write)?;
        self.is_being_answered.store(false, Relaxed);
        // Closing with bytes unread would reset the connection, and the client could lose the answer.
        while self.read_more(&mut Vec::new(), deadline).is_ok() {}
        Ok(())
    }

    /// Fails at the deadline, and at the end of the stream.
    fn read_more(&self, bytes: &mut Vec<u8>, deadline: Instant) -> io::Result<()> {
        let left = deadline.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
        self.stream.set_read_timeout(Some(left))?;
        let mut chunk = [0; 4096];
        let count = (&self.stream).read(&mut chunk)?;
        bytes.extend(&chunk[..count]);
        if count == 0 { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(()) }
    }
}
