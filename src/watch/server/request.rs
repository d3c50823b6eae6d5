//! Reads the head of an HTTP request from bytes, and decides whether to answer it.

pub const MOST_BYTES: usize = 32 << 10;
const MOST_HEADERS: usize = 100;
/// An upload of 32 MiB, and the line that says what to do with it.
const MOST_BODY_BYTES: usize = 33 << 20;

#[derive(Debug, PartialEq, Eq)]
pub struct Request<'a> {
    /// Without its query.
    pub path: &'a str,
    pub method: Method,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Method {
    Get,
    Head,
    /// It comes from a page of this server. Its body is at this range of the connection's bytes.
    Post(std::ops::Range<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Malformed,
    ForeignHost,
    ForeignOrigin,
    NoSecret,
    NotFound,
    Method,
    TooLarge,
    BodyTooLarge,
}

impl Refusal {
    pub fn status(self) -> &'static str {
        match self {
            Self::Malformed => "400 Bad Request",
            Self::ForeignHost | Self::ForeignOrigin | Self::NoSecret => "403 Forbidden",
            Self::NotFound => "404 Not Found",
            Self::Method => "405 Method Not Allowed",
            Self::TooLarge => "431 Request Header Fields Too Large",
            Self::BodyTooLarge => "413 Content Too Large",
        }
    }
}

/// `None` if more bytes are needed. From [`MOST_BYTES`] on, an unfinished head is refused instead.
/// `POST` is refused unless the server `takes_edits`.
pub fn parse(bytes: &[u8], takes_edits: bool) -> Result<Option<Request<'_>>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut head = httparse::Request::new(&mut headers);
    let head_length = match head.parse(&bytes[..bytes.len().min(MOST_BYTES)]) {
        Ok(httparse::Status::Complete(length)) => length,
        Ok(httparse::Status::Partial) if bytes.len() < MOST_BYTES => return Ok(None),
        Ok(httparse::Status::Partial) | Err(httparse::Error::TooManyHeaders) => return Err(Refusal::TooLarge),
        Err(_) => return Err(Refusal::Malformed),
    };
    let only_header = |name: &str| {
        let mut all = head.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        all.next().filter(|_| all.next().is_none()).map(|header| str::from_utf8(header.value).unwrap_or_default())
    };
    let host = only_header("host").ok_or(Refusal::Malformed)?;
    if !is_loopback(host) {
        return Err(Refusal::ForeignHost);
    }
    let target = head.path.filter(|target| target.starts_with('/')).ok_or(Refusal::Malformed)?;
    let path = target.split_once('?').map_or(target, |(path, _)| path);
    let method = match head.method {
        Some("GET") => Method::Get,
        Some("HEAD") => Method::Head,
        Some("POST") if takes_edits => {
            if only_header("origin").and_then(|origin| origin.strip_prefix("http://")) != Some(host) {
                return Err(Refusal::ForeignOrigin);
            }
            let length: usize =
                only_header("content-length").and_then(|text| text.parse().ok()).ok_or(Refusal::Malformed)?;
            if length > MOST_BODY_BYTES {
                return Err(Refusal::BodyTooLarge);
            }
            Method::Post(head_length..head_length + length)
        }
        _ => return Err(Refusal::Method),
    };
    Ok(Some(Request { path, method }))
}

/// A web site can point its own name at this machine. The browser then sends that name as the host, which is refused.
/// Any port is accepted, because ports may be forwarded.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|own| name.eq_ignore_ascii_case(own))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_taken_only_when_it_is_whole() {
        let bytes = b"HEAD /latest?x=/y HTTP/1.1\r\nhOsT: LocalHost:80\r\n\r\n";
        for length in 0..bytes.len() {
            assert_eq!(parse(&bytes[..length], false), Ok(None), "{length} bytes");
        }
        assert_eq!(parse(bytes, false), Ok(Some(Request { path: "/latest", method: Method::Head })));
    }

    #[test]
    fn only_this_machines_names_are_answered() {
        let refusal = |host: &str| parse(format!("GET / HTTP/1.1\r\nHost: {host}\r\n\r\n").as_bytes(), false).err();
        for own in ["127.0.0.1", "127.0.0.1:7", "[::1]", "[::1]:7"] {
            assert_eq!(refusal(own), None, "{own}");
        }
        for foreign in ["", "a.example", "localhost.a.example", "127.0.0.1.a.example:7", "localhost:7@a.example"] {
            assert_eq!(refusal(foreign), Some(Refusal::ForeignHost), "{foreign}");
        }
    }

    #[test]
    fn each_fault_has_its_refusal() {
        for (text, refusal) in [
            ("GET / HTTP/1.0\r\n\r\n".to_owned(), Refusal::Malformed),
            ("GET / HTTP/1.1\r\nHost: localhost\r\nHost: a.example\r\n\r\n".to_owned(), Refusal::Malformed),
            ("GET http://a.example/ HTTP/1.1\r\nHost: localhost\r\n\r\n".to_owned(), Refusal::Malformed),
            ("\u{16}\u{3}\u{1}".to_owned(), Refusal::Malformed),
            ("POST / HTTP/1.1\r\nHost: localhost\r\n\r\n".to_owned(), Refusal::Method),
            (format!("GET /{}", "a".repeat(MOST_BYTES)), Refusal::TooLarge),
            (format!("GET / HTTP/1.1\r\n{}\r\n", "A: b\r\n".repeat(MOST_HEADERS + 1)), Refusal::TooLarge),
        ] {
            assert_eq!(parse(text.as_bytes(), false), Err(refusal), "{text:.60}");
        }
    }
}
