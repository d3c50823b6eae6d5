//! Adds one line to a git hook, and takes it out again. The line does nothing in a clone that is not set up.

use std::fs;
use std::path::{Path, PathBuf};

use super::{read, without_lines, write};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::syntax::name;

const MARK: &str = "# bakesheet git-setup";
/// Ends the name of a hook that is no shell script, once ours has taken its place.
const MOVED: &str = ".before-bakesheet";

pub fn calls_us(hook: &Path) -> bool {
    read(hook).is_ok_and(|text| String::from_utf8_lossy(&text).contains(MARK))
}

/// Returns whether a hook of the user's was there.
pub fn add(hook: &Path) -> Result<bool, Diagnostic> {
    if calls_us(hook) {
        return Ok(false);
    }
    let text = read(hook)?;
    let first_line = text.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    // Many hooks go by their own name and folder, so one is moved only if it must be.
    if is_shell(first_line) && !hook.is_symlink() && is_executable(hook) {
        write(hook, &[first_line, call(hook).as_bytes(), &text[first_line.len()..]].concat())?;
        return Ok(true);
    }
    let was_there = hook.symlink_metadata().is_ok();
    if was_there {
        rename(hook, &moved(hook))?;
    }
    write(hook, own_hook(hook).as_bytes())?;
    #[cfg(unix)]
    fs::set_permissions(hook, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .map_err(|error| Diagnostic::io("write", hook, &error))?;
    Ok(was_there)
}

pub fn remove(hook: &Path) -> Result<(), Diagnostic> {
    if !calls_us(hook) {
        return Ok(());
    }
    let text = read(hook)?;
    if text != own_hook(hook).as_bytes() {
        return write(hook, &without_lines(&text, MARK));
    }
    write(hook, b"")?;
    if moved(hook).symlink_metadata().is_ok() { rename(&moved(hook), hook) } else { Ok(()) }
}

/// It leaves the hook's input unread, and cannot make it fail.
fn call(hook: &Path) -> String {
    let run = r#""$(git rev-parse --git-common-dir)/bakesheet/run""#;
    format!("[ ! -f {run} ] || sh {run} hook {} \"$@\" </dev/null || true {MARK}\n", name::of_file(hook))
}

fn own_hook(hook: &Path) -> String {
    format!("#!/bin/sh\n{}[ ! -x \"$0{MOVED}\" ] || exec \"$0{MOVED}\" \"$@\"\n", call(hook))
}

fn moved(hook: &Path) -> PathBuf {
    hook.with_file_name(name::of_file(hook) + MOVED)
}

fn rename(from: &Path, to: &Path) -> Result<(), Diagnostic> {
    if to.symlink_metadata().is_ok() {
        let message = format!("cannot move the hook {}, since {} is there", words::path(from), words::path(to));
        return Err(Diagnostic::error(Code::Git, message).in_file(to).with_help("delete the one that you do not need"));
    }
    fs::rename(from, to).map_err(|error| Diagnostic::io("move", from, &error))
}

fn is_shell(first_line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(first_line);
    let mut words = line.split([' ', '/', '\r', '\n']);
    line.starts_with("#!") && line.ends_with('\n') && words.any(|word| ["sh", "bash", "dash", "zsh"].contains(&word))
}

/// Git does not run any other hook.
fn is_executable(hook: &Path) -> bool {
    #[cfg(unix)]
    return fs::metadata(hook).is_ok_and(|found| std::os::unix::fs::MetadataExt::mode(&found) & 0o100 != 0);
    #[cfg(not(unix))]
    return hook.is_file();
}
