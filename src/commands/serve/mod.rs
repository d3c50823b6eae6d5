//! The live preview's server. It listens on loopback only, and reads nothing from the disk.

mod http;
pub mod request;
mod site;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::thread;

use super::watch::Outcome;
use crate::bake::PageEncoder;
use crate::diagnostic::{Code, Diagnostic};
use crate::preview::{Preview, errors_json};
use crate::progress::Progress;
use site::Site;

pub struct Server {
    pub url: String,
    site: Arc<Site>,
}

impl Server {
    /// Serves until the process ends. Port 0 stands for any free one.
    pub fn start(port: u16) -> Result<Self, Diagnostic> {
        Self::listen(port).map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::AddrInUse => "it is in use, perhaps by another `bakesheet watch`".to_owned(),
                kind => kind.to_string(),
            };
            Diagnostic::error(Code::Io, format!("cannot serve the preview on port {port}: {cause}"))
                .with_help("choose another with `--port N`, or any free one with `--port 0`")
        })
    }

    fn listen(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let server = Self { url: format!("http://{}/", listener.local_addr()?), site: Arc::default() };
        let site = Arc::clone(&server.site);
        thread::Builder::new().spawn(move || http::answer_all(&listener, &site))?;
        Ok(server)
    }

    /// Shows a build with its lints, or the errors of a failed one over the last good sheet.
    pub fn show(&self, Outcome { success, diagnostics, .. }: &Outcome<'_>) {
        let progress = &Progress::default();
        let preview = success.as_ref().map(|success| {
            let encoder = PageEncoder { sheet: &success.built.sheet, cache: success.cache, progress };
            Preview::bake(&success.project.spec, &encoder, diagnostics)
        });
        match preview.transpose() {
            Ok(preview) => self.site.publish(preview, errors_json(diagnostics)),
            Err(error) => self.site.publish(None, errors_json(&[error])),
        }
    }
}
