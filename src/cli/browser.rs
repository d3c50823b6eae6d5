//! Opens an address in the user's browser.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::diagnostic::{Code, Diagnostic, words};

const SYSTEMS_OWN: &str = if cfg!(windows) {
    "rundll32 url.dll,FileProtocolHandler"
} else if cfg!(target_os = "macos") {
    "open"
} else {
    "xdg-open"
};

/// `BROWSER` is a list like `PATH`, of which the first that starts is used. The error is only a warning.
pub fn open(url: &str) -> Result<(), Diagnostic> {
    let chosen = std::env::var("BROWSER").ok().filter(|chosen| !chosen.is_empty());
    let chosen = chosen.as_deref().unwrap_or(SYSTEMS_OWN);
    if std::env::split_paths(chosen).any(|browser| start(&browser.to_string_lossy(), url).is_ok()) {
        return Ok(());
    }
    let help = "copy the address into your browser, or set `BROWSER`";
    Err(Diagnostic::warning(Code::Io, format!("cannot start {}", words::quoted(chosen))).with_help(help))
}

/// `browser` is a program, or a command in which `%s` may stand for the address.
fn start(browser: &str, url: &str) -> io::Result<()> {
    let line = if Path::new(browser).is_file() { vec![browser] } else { browser.split_whitespace().collect() };
    let (program, arguments) = line.split_first().ok_or(io::ErrorKind::NotFound)?;
    let mut command = Command::new(program);
    command.args(arguments.iter().map(|word| word.replace("%s", url))).args((!browser.contains("%s")).then_some(url));
    // Ctrl-C must not close a browser that this has started.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut started = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::thread::spawn(move || started.wait());
    Ok(())
}
